"""Accept connections for uvicorn, so that one port takes both TLS and plain HTTP, and outlives an accept error."""

from __future__ import annotations

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress

_TLS_HANDSHAKE = b"\x16"
_FIRST_BYTE_SECONDS = 60
_PAUSE_SECONDS = 0.05


async def accept_forever(
    listening: socket.socket, protocol: Callable[[], asyncio.Protocol], tls: ssl.SSLContext | None
) -> None:
    """It needs a selector loop. Windows' default loop closes the listening socket on any accept error."""
    loop = asyncio.get_running_loop()
    greetings = set()
    listening.setblocking(False)
    while True:
        try:
            connection, _ = await loop.sock_accept(listening)
        except OSError:  # A phone gave up while it waited, or there is no descriptor to spare just now.
            await asyncio.sleep(_PAUSE_SECONDS)
            continue
        greetings.add(greeting := asyncio.create_task(_greet(connection, protocol, tls)))
        greeting.add_done_callback(greetings.discard)


async def _greet(
    connection: socket.socket, protocol: Callable[[], asyncio.Protocol], tls: ssl.SSLContext | None
) -> None:
    try:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        secure = tls is not None and await _first_byte(connection) == _TLS_HANDSHAKE
    except OSError:
        connection.close()
        return
    with suppress(OSError):  # A browser ends the handshake until its user accepts the certificate.
        await asyncio.get_running_loop().connect_accepted_socket(protocol, connection, ssl=tls if secure else None)


async def _first_byte(connection: socket.socket) -> bytes:
    """It stays there to be read."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, readable.set)
    try:
        await asyncio.wait_for(readable.wait(), _FIRST_BYTE_SECONDS)
    finally:
        loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)
