"""Every way to lay one piece of a puzzle in its region, as arrays. This is all that a solver sees."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from enumerator.grid import DIRECTIONS, Cell, Shape, neighbours, orientations, parts, self_maps
from enumerator.polyhex.model.puzzle import Piece, Placed, Puzzle

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]

# Pads rows of cell numbers. As an index it reads the last entry, so lookup tables end with a spare one.
NONE = -1


@dataclass(frozen=True, eq=False)
class Placements:
    """Cells are numbered by their place in `cells`, and kinds by theirs in `kinds`."""

    cells: tuple[Cell, ...]
    adjacent: Ints  # [cell, direction]: the neighbour, or NONE at an edge
    zone: Ints  # [cell]: its zone, or NONE; no placement crosses from one to another
    symmetries: Ints  # [symmetry, cell]: the cell's image; the identity comes first
    kinds: tuple[Piece, ...]
    copies: Ints  # [kind]
    required: Flags  # [kind]: a tiling uses every copy
    unlimited: Flags  # [kind]: it has more copies than a tiling could run out of
    apart: Flags  # [kind]: two placements of such kinds may not touch
    kind: Ints  # [placement], ascending
    covered: Ints  # [placement, largest order]: its cells, ascending, then NONE

    def __len__(self) -> int:
        return len(self.kind)

    def placed(self, tiling: Iterable[int]) -> list[Placed]:
        """The pieces that these placement numbers stand for."""
        return [
            Placed(
                self.kinds[self.kind[number]].name,
                tuple(self.cells[cell] for cell in self.covered[number].tolist() if cell != NONE),
            )
            for number in tiling
        ]


def placements(puzzle: Puzzle) -> Placements:
    cells = tuple(sorted(puzzle.region))
    number = {cell: index for index, cell in enumerate(cells)}
    adjacent = np.array(
        [[number.get(other, NONE) for other in neighbours(cell)] for cell in cells], np.int32
    ).reshape(-1, len(DIRECTIONS))
    copies = Counter(puzzle.pieces)
    kinds = tuple(copies)
    apart = np.array([piece.order in puzzle.apart for piece in kinds], np.bool_)
    kind, covered = _fitting(kinds, puzzle.flip, number)
    at_edge = np.append((adjacent == NONE).any(axis=1), False)
    allowed = ~(apart[kind] & at_edge[covered].any(axis=1))
    if puzzle.zones:
        allowed &= _within_zones(puzzle, cells, kinds, kind, covered)
    zone_of = {cell: index for index, zone in enumerate(puzzle.zones) for cell in zone.cells}
    # A set, because a straight row of cells has reflections that move nothing.
    images = {tuple(number[image[cell]] for cell in cells) for image in symmetries(puzzle)}
    return Placements(
        cells=cells,
        adjacent=adjacent,
        zone=np.array([zone_of.get(cell, NONE) for cell in cells], np.int32),
        symmetries=np.array(sorted(images), np.int32),
        kinds=kinds,
        copies=np.array(list(copies.values()), np.int32),
        required=np.full(len(kinds), puzzle.use == "all"),
        unlimited=np.zeros(len(kinds), np.bool_),
        apart=apart,
        kind=kind[allowed],
        covered=covered[allowed],
    )


def symmetries(puzzle: Puzzle) -> list[dict[Cell, Cell]]:
    """Where each symmetry of the region and its zones sends each cell."""
    zones = {(zone.cells & puzzle.region, zone.pieces) for zone in puzzle.zones}
    return [
        image
        for image in self_maps(puzzle.region, puzzle.flip).values()
        if zones == {(frozenset(image[cell] for cell in cells), pieces) for cells, pieces in zones}
    ]


def area_mismatch(puzzle: Puzzle) -> str | None:
    """A sentence that proves from areas alone that there is no tiling, or None."""
    region, pieces = len(puzzle.region), sum(piece.order for piece in puzzle.pieces)
    if pieces < region or (pieces > region and puzzle.use == "all"):
        return f"The areas differ: the region has {region} cells and the pieces have {pieces}."
    totals = 1  # bit n is set if some of the pieces have n cells in all
    for piece in puzzle.pieces:
        totals |= totals << piece.order
    if not totals >> region & 1:
        return f"The areas differ: the region has {region} cells, and no choice of pieces has that many."
    for part in parts(puzzle.region):
        if not totals >> len(part) & 1:
            return (
                f"The areas differ: a separate part of the region has {len(part)} cells, "
                "and no choice of pieces has that many."
            )
    return None


@cache
def _orientations(cells: Shape, flip: bool) -> list[Shape]:
    return orientations(cells, flip)


def _fitting(kinds: tuple[Piece, ...], flip: bool, number: dict[Cell, int]) -> tuple[Ints, Ints]:
    """Each orientation of each kind, with its first cell on each cell of the region where it fits."""
    shapes = [(kind, shape) for kind, piece in enumerate(kinds) for shape in _orientations(piece.cells, flip)]
    width = max((piece.order for piece in kinds), default=1)
    steps: dict[Cell, int] = {}
    rows = [[steps.setdefault(cell, len(steps)) for cell in shape] for _, shape in shapes]
    padded = np.array([row + [NONE] * (width - len(row)) for row in rows], np.int32).reshape(-1, width)
    # Looked up by dictionary, since parts of a region may lie any distance apart.
    reached = np.full((len(steps) + 1, len(number)), NONE, np.int32)
    for (dq, dr), step in steps.items():
        reached[step] = [number.get((q + dq, r + dr), NONE) for q, r in number]
    inside = reached != NONE
    inside[NONE] = True
    shape, first = np.nonzero(inside[padded].all(axis=1))
    return np.array([kind for kind, _ in shapes], np.int32)[shape], reached[padded[shape], first[:, None]]


def _within_zones(
    puzzle: Puzzle, cells: tuple[Cell, ...], kinds: tuple[Piece, ...], kind: Ints, covered: Ints
) -> Flags:
    """A piece keeps out of the zones that do not name it, and inside one of those that do, if any."""
    trespasses, has_zone, at_home = np.zeros((3, len(kind)), np.bool_)
    for zone in puzzle.zones:
        named = np.array([piece.name in zone.pieces for piece in kinds], np.bool_)[kind]
        in_zone = np.array([*(cell in zone.cells for cell in cells), False])[covered]
        trespasses |= ~named & in_zone.any(axis=1)
        has_zone |= named
        at_home |= named & (in_zone | (covered == NONE)).all(axis=1)
    allowed: Flags = ~trespasses & (at_home | ~has_zone)
    return allowed
