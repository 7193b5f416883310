"""Listens on a port, and serves the page until it is interrupted."""

import errno
import os
import socket
import sys
from ipaddress import ip_address
from types import FrameType

import uvicorn

from enumerator.errors import HexhaustError, InputError
from enumerator.web.app import create_app
from enumerator.web.guard import is_wildcard


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # There is nothing to save, and a gentler exit would wait for every search to run out of time.
        os._exit(0)


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any free one. Raises InputError for a host that is not this machine."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    stranger = InputError(f"Cannot listen on {host!r}: --host takes an address or a name of this machine.")
    # An empty host would mean every interface.
    if not host.strip():
        raise stranger
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise HexhaustError(f"Port {port} of {host} is in use. Choose another with --port.") from None
        if number == errno.EACCES:
            raise HexhaustError(f"You may not use port {port}. Choose another with --port.") from None
        raise stranger from None
    # Or each answer's body would wait for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(database: str, host: str) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(database, host),
        log_level="warning",
        lifespan="off",
        ws="none",
        http="h11",
        proxy_headers=False,
        server_header=False,
    )
    return _Server(config)


def serve(database: str, host: str, port: int) -> None:
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        server = server_for(database, host)
        name = "localhost" if is_wildcard(host) else f"[{host}]" if ":" in host else host
        print(f"Open http://{name}:{port}/ in a browser. Ctrl+C stops the server.", flush=True)
        if not ip_address(address).is_loopback:
            print("Anyone who can reach this machine can use the page: it has no login.", file=sys.stderr)
        server.run([listener])
