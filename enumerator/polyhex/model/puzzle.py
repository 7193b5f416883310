"""What a polyhex puzzle is. Every solver takes a Puzzle, and a tiling comes back as Placed pieces."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from enumerator.grid import Cell, Shape


class Piece(NamedTuple):
    name: str
    cells: Shape

    @property
    def order(self) -> int:
        return len(self.cells)


class Placed(NamedTuple):
    piece: str
    cells: Shape


class Zone(NamedTuple):
    """Part of the region that only the named pieces cover, and that they do not leave."""

    cells: frozenset[Cell]
    pieces: frozenset[str]


@dataclass(frozen=True)
class Puzzle:
    region: frozenset[Cell]
    # A piece given twice is two identical pieces: swapping them makes no new tiling.
    pieces: tuple[Piece, ...]
    use: Literal["all", "some"] = "all"
    flip: bool = True
    # Pieces of these orders touch neither one another nor any edge of the region.
    apart: frozenset[int] = frozenset()
    zones: tuple[Zone, ...] = ()
    # With use "some": only the tilings with the fewest pieces count.
    fewest: bool = False
    name: str = field(default="", compare=False)
