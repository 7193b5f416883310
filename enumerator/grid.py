"""The grid of hexagons that stand on a point, and its twelve symmetries.

Cells have axial coordinates (q, r): east is (1, 0) and south-east is (0, 1).
"""

from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from typing import NamedTuple

Cell = tuple[int, int]
Shape = tuple[Cell, ...]

# Anticlockwise from east.
DIRECTIONS: tuple[Cell, ...] = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))


class Symmetry(NamedTuple):
    turns: int
    reflected: bool

    def apply(self, cell: Cell) -> Cell:
        """Reflect top to bottom if asked, then turn anticlockwise."""
        q, r = cell
        if self.reflected:
            q, r = q + r, -r
        for _ in range(self.turns):
            q, r = q + r, -q
        return q, r


ROTATIONS = tuple(Symmetry(turns, False) for turns in range(6))
SYMMETRIES = ROTATIONS + tuple(Symmetry(turns, True) for turns in range(6))


def neighbours(cell: Cell) -> list[Cell]:
    """In the order of DIRECTIONS."""
    q, r = cell
    return [(q + 1, r), (q + 1, r - 1), (q, r - 1), (q - 1, r), (q - 1, r + 1), (q, r + 1)]


def shifted(cells: Iterable[Cell], by: Cell) -> Shape:
    return tuple((q + by[0], r + by[1]) for q, r in cells)


def normal(cells: Iterable[Cell]) -> Shape:
    """The cells, sorted, and shifted so that the first is (0, 0)."""
    ordered = sorted(cells)
    return shifted(ordered, (-ordered[0][0], -ordered[0][1]))


def orientations(cells: Iterable[Cell], flip: bool = True) -> list[Shape]:
    """The different normal shapes that the cells make when turned, and turned over if `flip`."""
    cells = tuple(cells)
    return sorted({normal(map(symmetry.apply, cells)) for symmetry in (SYMMETRIES if flip else ROTATIONS)})


def canonical(cells: Iterable[Cell], flip: bool = True) -> Shape:
    """One shape for all that are congruent to the cells."""
    return orientations(cells, flip)[0]


@cache
def polyhexes(order: int) -> tuple[Shape, ...]:
    """The canonical shapes of `order` cells, sorted."""
    if order == 1:
        return (((0, 0),),)
    grown = {
        normal((*shape, cell))
        for shape in polyhexes(order - 1)
        for member in shape
        for cell in neighbours(member)
        if cell not in shape
    }
    return tuple(sorted({canonical(shape) for shape in grown}))


def self_maps(cells: Iterable[Cell], flip: bool = True) -> dict[Symmetry, dict[Cell, Cell]]:
    """Each symmetry that, with a shift, maps the cells onto themselves, and where it sends each cell."""
    ordered = sorted(cells)
    members, total = set(ordered), (sum(q for q, _ in ordered), sum(r for _, r in ordered))
    maps = {}
    for symmetry in SYMMETRIES if flip else ROTATIONS:
        # The centre of the cells must stay where it is, which settles the shift.
        turned = symmetry.apply(total)
        dq, dr = (total[0] - turned[0]) // len(ordered), (total[1] - turned[1]) // len(ordered)
        images = ((q + dq, r + dr) for q, r in map(symmetry.apply, ordered))
        if len(inside := list(takewhile(members.__contains__, images))) == len(ordered):
            maps[symmetry] = dict(zip(ordered, inside, strict=True))
    return maps


def parts(cells: Iterable[Cell]) -> list[frozenset[Cell]]:
    """The connected parts, in the order of their first cells."""
    left = set(cells)
    found = []
    while left:
        part = [min(left)]
        left.remove(part[0])
        for cell in part:
            touching = left.intersection(neighbours(cell))
            left -= touching
            part.extend(touching)
        found.append(frozenset(part))
    return found


def column(cell: Cell) -> int:
    """How far east a cell lies, in half cells."""
    return 2 * cell[0] + cell[1]


def centre(cell: Cell) -> tuple[float, float]:
    """Where a cell is drawn, with y growing downwards and hexagon sides of length 1."""
    return 3**0.5 * (cell[0] + cell[1] / 2), 1.5 * cell[1]
