"""Where the page listens: this machine's addresses, and one port for both HTTP and HTTPS."""

import asyncio
import errno
import ipaddress
import re
import socket
import ssl
import sys
from contextlib import suppress

import ifaddr
from aiohttp import web

from fourseer.core.errors import FourseerError

USUAL_PORT = 8044
MAX_CONNECTIONS = 200
_SPARE_PORTS = 10
_GREETING_SECONDS = 10.0
_TLS_HANDSHAKE = b"\x16"
# What the system holds for a slow viewer is stale when it arrives, so let it hold little.
_SEND_BUFFER = 96 * 1024
# Linux and macOS give an interface's name, and Windows a description of its adapter.
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|wg|zt)"
    r"|virtual|hyper-v|vmware|vpn|tunnel|tailscale|zerotier|bluetooth|loopback",
    re.IGNORECASE,
)


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, with those of real network cards first."""
    adapters = sorted(
        ifaddr.get_adapters(), key=lambda one: bool(_VIRTUAL_ADAPTER.search(one.nice_name))
    )
    found = [ipaddress.ip_address(str(ip.ip)) for one in adapters for ip in one.ips if ip.is_IPv4]
    return [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]


def firewall_advice() -> str | None:
    """What this system needs before a phone can connect, if anything."""
    if sys.platform != "win32":
        return None
    return (
        "If Windows asks, allow Python on private networks. A phone can connect only then, and "
        "only if Windows has this network as private."
    )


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
