"""`hexhaust serve`: the web page."""

import errno
import shlex
import socket
import sys
from ipaddress import ip_address
from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Db
from enumerator.errors import HexhaustError, InputError

app = typer.Typer()

NO_TABLES = (
    "{db} holds no Nine-Hex tables, so the default cover's are made now, and last until the server stops. "
    "To keep a set: hexhaust ninehex run --out {quoted}"
)


@app.command()
def serve(
    db: Db = DEFAULT_DATABASE,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 for any free one.")] = 8000,
) -> None:
    """Serve a page on which to play the puzzles and the games."""
    from rich.console import Console

    from enumerator.web.server import Server

    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        # A progress bar may have hidden the cursor.
        server = Server(db, host, before_exit=Console(stderr=True).show_cursor)
        name = "localhost" if ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
        print(f"Open http://{name}:{port}/ in a browser. Ctrl+C stops the server.", flush=True)
        if not ip_address(address).is_loopback:
            print("Anyone who can reach this machine can use the page: it has no login.", file=sys.stderr)
        if server.tables.make_if_missing():
            print(NO_TABLES.format(db=db, quoted=shlex.quote(db)), file=sys.stderr)
        server.run([listener])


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
        if why := {errno.EADDRINUSE: "in use", errno.EACCES: "reserved"}.get(getattr(error, "errno", 0)):
            raise HexhaustError(f"Port {port} of {host} is {why}. Choose another with --port.") from None
        raise stranger from None
    # Or each answer's body would wait for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
