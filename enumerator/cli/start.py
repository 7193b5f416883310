"""The argument and the option that name a start of Nine-Hex."""

from typing import Annotated

import typer

Start = Annotated[
    list[str],
    typer.Argument(metavar="ARRANGEMENT", help="The hexagons in spaces 1 to 9, or a position's ID."),
]
Remove = Annotated[int | None, typer.Option(min=1, max=9, help="The hexagon to remove. Default: by Rule 3.")]
