"""The command `ninehex draw`."""

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Db
from enumerator.cli.start import Remove, Start

app = typer.Typer()


@app.command()
def draw(arrangement: Start, remove: Remove = None, db: Db = DEFAULT_DATABASE) -> None:
    """Print one start or position as SVG."""
    from enumerator.api.ninehex import open_tablebase
    from enumerator.draw.ninehex_svg import position_svg
    from enumerator.ninehex.query.answers import position_named

    print(position_svg(position_named(open_tablebase(db), " ".join(arrangement), remove)))
