"""The public Nine-Hex classes: the model's own, able to draw themselves."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from enumerator.draw.ninehex_svg import animation_svg, position_svg
from enumerator.ninehex.model import position as model
from enumerator.ninehex.model.position import Move as Move
from enumerator.ninehex.model.reading import FACINGS, HEXAGONS
from enumerator.ninehex.query.tablebase import Prober


class Half(NamedTuple):
    piece: int  # 0 is a blank
    facing: str


class Position(model.Position):
    """Where the 16 halves stand. `str` gives an ID that `Tablebase.position` reads back."""

    def spaces(self) -> dict[int | str, tuple[Half, ...]]:
        """The halves in each of the spaces 1 to 9. One across spaces is under a key such as "5N"."""
        box = model.geometry(self)
        found: dict[int | str, tuple[Half, ...]] = dict.fromkeys(HEXAGONS, ())
        for half, piece in sorted(model.pieces(self).items(), key=lambda each: not each[1]):
            place = box.place(half)
            found[place] = (*found.get(place, ()), Half(piece, FACINGS[box.placements[half].facing]))
        return found

    def svg(self) -> str:
        """The board, as an SVG document."""
        return position_svg(self)

    _repr_svg_ = svg


@dataclass(frozen=True)
class Solution(model.Solution):
    """`status` is "solvable", "blocked" (no first move) or "unsolvable". Only the first has moves."""

    start: Position

    def positions(self) -> list[Position]:
        """The start, and the position after each move."""
        return model.replay(self.start, self.moves)

    def svg(self) -> str:
        """The moves, as an animated SVG document."""
        return animation_svg(self)

    _repr_svg_ = svg


class Tablebase(Prober):
    """The fewest moves from every position of one reading. Made by `open_tablebase`."""

    def start(self, arrangement: str | int, removed: int | None = None) -> Position:
        """A start such as "213456789". The leaflet's Rule 3 picks the removal unless you do.

        Raises InputError, naming the digit, unless each of 1 to 9 is there once.
        """
        return Position(**vars(super().start(arrangement, removed)))

    def position(self, identifier: str) -> Position:
        """The position whose `str` this is. Raises InputError if the reading has none such."""
        return Position(**vars(super().position(identifier)))

    def solve(self, position: model.Position) -> Solution:
        """A shortest solution, or the reason that there is none."""
        return Solution(**vars(super().solve(position)))


def open_tablebase(database: str | os.PathLike[str]) -> Tablebase:
    """Open the Nine-Hex tables in a folder or at an s3:// address.

    Raises InputError if there are none, and HexhaustError if they are damaged or of a newer format.
    """
    return Tablebase.open(database)
