"""Listen on a port and run the app."""

from __future__ import annotations

import asyncio
import errno
import socket
import sys
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from setvision.errors import SetvisionError, os_cause
from setvision.record.history import Shelf
from setvision.web.access import Access
from setvision.web.addresses import own_addresses
from setvision.web.app import create_app
from setvision.web.listener import accept_forever
from setvision.web.payloads import Terms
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

    def access(self, pairing: Pairing | None, address: str | None = None) -> Access:
        """`address` is the one to give out, in place of the default route's."""
        name = socket.gethostname().lower().removesuffix(".local")
        hosts = [address, *map(str, own_addresses()), name, f"{name}.local"] if pairing else ["127.0.0.1"]
        return Access([*dict.fromkeys(filter(None, hosts)), "localhost"], self._socket.getsockname()[1], pairing)

    def run(self, host: TableHost, access: Access, terms: Terms, shelf: Shelf) -> None:
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        config = uvicorn.Config(
            create_app(host, access, lambda: server.should_exit, terms, shelf),
            ssl_certfile=access.pairing.certificate if access.pairing else None,
            log_level="error",  # An access log would hold tokens.
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
        server: _Uvicorn = _Uvicorn(config, self._socket)
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve())


class _Uvicorn(uvicorn.Server):
    """It is handed its connections, and listens on nothing itself."""

    def __init__(self, config: uvicorn.Config, listening: socket.socket) -> None:
        super().__init__(config)
        self._listening = listening

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        self._accepting = asyncio.create_task(accept_forever(self._listening, self._protocol, self.config.ssl))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        await super().shutdown([self._listening])

    def _protocol(self) -> asyncio.Protocol:
        return H11Protocol(self.config, self.server_state, self.lifespan.state)
