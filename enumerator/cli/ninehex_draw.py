"""The command `ninehex draw`."""

import sys
from typing import Annotated

import typer

from enumerator.cli.common import DEFAULT_DATABASE, Db
from enumerator.cli.start import Remove
from enumerator.ninehex.model.position import Position, start
from enumerator.ninehex.model.reading import GOAL, Reading, parse_arrangement, parse_reading

app = typer.Typer()


@app.command()
def draw(
    arrangement: Annotated[
        list[str] | None,
        typer.Argument(help="The hexagons in spaces 1 to 9, or a position's ID. Default: the whole cover."),
    ] = None,
    remove: Remove = None,
    box: Annotated[str | None, typer.Option(help="A box file or a box's name. Needs no database.")] = None,
    cover: Annotated[
        str | None, typer.Option(help="The facings of halves 1 to 9. Needs none either.")
    ] = None,
    db: Db = DEFAULT_DATABASE,
) -> None:
    """Print a start, a position or the whole cover as SVG."""
    from enumerator.draw.ninehex_svg import position_svg
    from enumerator.ninehex.query.answers import position_named
    from enumerator.ninehex.query.tablebase import Prober

    text = " ".join(arrangement or ())
    given = {part: value for part, value in {"box": box, "cover": cover}.items() if value is not None}
    if text and not given:
        position = position_named(Prober.open(db), text, remove)
    else:
        position = _laid_out(parse_reading(**given) if given else Prober.open(db).reading, text, remove)
    # An SVG file is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(f"{position_svg(position)}\n".encode())


def _laid_out(reading: Reading, arrangement: str, remove: int | None) -> Position:
    """With no tables to rank the removals, Rule 3 takes the highest hexagon that leaves a move."""
    if not arrangement:
        return start(reading, GOAL, remove or 0)
    starts = [start(reading, parse_arrangement(arrangement), n) for n in ([remove] if remove else GOAL[::-1])]
    return next((position for position in starts if position.moves()), starts[0])
