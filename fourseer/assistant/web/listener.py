"""One port for HTTP and HTTPS, so that an address works however it is typed."""

import asyncio
import errno
import socket
import ssl
from contextlib import suppress

from aiohttp import web

from fourseer.core.errors import FourseerError

USUAL_PORT = 8044
MAX_CONNECTIONS = 200
_SPARE_PORTS = 10
_GREETING_SECONDS = 10.0
_TLS_HANDSHAKE = b"\x16"
# What the system holds for a slow viewer is stale when it arrives, so let it hold little.
_SEND_BUFFER = 96 * 1024


def bind(lan: bool, port: int | None) -> socket.socket:
    """With no `port`, the usual one or the next that is free."""
    for number in range(USUAL_PORT, USUAL_PORT + _SPARE_PORTS) if port is None else (port,):
        try:
            return socket.create_server(("0.0.0.0" if lan else "127.0.0.1", number))
        except OSError as error:
            failure = error
    cause = "another program is using it" if failure.errno == errno.EADDRINUSE else "not permitted"
    raise FourseerError(
        f"Cannot listen on port {port or USUAL_PORT}: {cause}. Choose another with --port."
    ) from failure


async def accept(listener: socket.socket, server: web.Server, tls: ssl.SSLContext | None) -> None:
    """Hand connections to `server` until cancelled."""
    loop = asyncio.get_running_loop()
    greeting: set[asyncio.Task[None]] = set()
    listener.setblocking(False)
    while True:
        try:
            connection, _ = await loop.sock_accept(listener)
        except OSError:  # it hung up first, or we are out of files for now
            await asyncio.sleep(0.1)
            continue
        if len(greeting) + len(server.connections) >= MAX_CONNECTIONS:
            connection.close()
            continue
        task = asyncio.create_task(_greet(connection, server, tls))
        greeting.add(task)
        task.add_done_callback(greeting.discard)


async def _greet(connection: socket.socket, server: web.Server, tls: ssl.SSLContext | None) -> None:
    loop, handed_over = asyncio.get_running_loop(), False
    try:
        with suppress(OSError):  # silence, or a browser that distrusts the certificate
            async with asyncio.timeout(_GREETING_SECONDS):
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
                is_tls = await _first_byte(connection) == _TLS_HANDSHAKE
                if tls or not is_tls:
                    handed_over = True
                    await loop.connect_accepted_socket(
                        server, connection, ssl=tls if is_tls else None
                    )
    finally:
        if not handed_over:
            connection.close()


async def _first_byte(connection: socket.socket) -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)
