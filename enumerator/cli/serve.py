"""`hexhaust serve`: the web page."""

from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Db

app = typer.Typer()


@app.command()
def serve(
    db: Db = DEFAULT_DATABASE,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 for any free one.")] = 8000,
) -> None:
    """Serve a page on which to play the puzzles and the games."""
    from enumerator.web import server

    server.serve(db, host, port)
