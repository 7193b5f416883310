"""The options that choose a reading of Nine-Hex."""

from typing import Annotated

import typer

BoxName = Annotated[str, typer.Option("--box", help="A box file, or the name of a shipped box.")]
CoverText = Annotated[str, typer.Option("--cover", help="The facings of halves 1 to 9: E NE NW W SW SE.")]
RestRule = Annotated[str, typer.Option("--rest", help="Where a move may end: spaces or free.")]
