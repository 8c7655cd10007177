"""Listen on a port and run the app."""

from __future__ import annotations

import errno
import socket
import sys
from typing import TYPE_CHECKING

import uvicorn

from setvision.errors import SetvisionError, os_cause
from setvision.web.access import Access
from setvision.web.addresses import own_addresses
from setvision.web.app import create_app
from setvision.web.table_host import TableHost

if TYPE_CHECKING:
    from setvision.web.pairing import Pairing

_THREAD_SWITCH_SECONDS = 0.001  # A buzz crosses threads several times, and each waits this long for recognition.


class Server:
    """The port is taken when this is made, so that a clash is reported before anything is printed."""

    def __init__(self, port: int, lan: bool) -> None:
        try:
            self._socket = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else os_cause(error)
            raise SetvisionError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def access(self, pairing: Pairing | None) -> Access:
        name = socket.gethostname().lower().removesuffix(".local")
        hosts = [*map(str, own_addresses()), name, f"{name}.local"] if pairing else ["127.0.0.1"]
        return Access([*hosts, "localhost"], self._socket.getsockname()[1], pairing)

    def run(self, host: TableHost, access: Access) -> None:
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        config = uvicorn.Config(
            create_app(host, access, stopping=lambda: server.should_exit),
            ssl_certfile=access.pairing.certificate if access.pairing else None,
            log_level="error",  # An access log would hold tokens.
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
        server: uvicorn.Server = uvicorn.Server(config)
        server.run([self._socket])
