"""Every way to lay one piece of a puzzle in its region, as arrays. This is all that a solver sees."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from enumerator.grid import DIRECTIONS, Cell, Shape, orientations, parts, self_maps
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
    shapes: tuple[tuple[int, Shape], ...]  # each kind in each of its orientations
    shape: Ints  # [placement], ascending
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
    cells, copies = tuple(sorted(puzzle.region)), Counter(puzzle.pieces)
    zone_of = {cell: index for index, zone in enumerate(puzzle.zones) for cell in zone.cells}
    zone = np.array([zone_of.get(cell, NONE) for cell in cells], np.int32)
    adjacent = np.ascontiguousarray(_reached(cells, DIRECTIONS).T)
    apart = np.array([piece.order in puzzle.apart for piece in copies], np.bool_)
    shapes = tuple(
        (kind, shape)
        for kind, piece in enumerate(copies)
        for shape in _orientations(piece.cells, puzzle.flip)
    )
    shape, covered = _fitting([shape for _, shape in shapes], cells)
    kind = np.array([kind for kind, _ in shapes], np.int32)[shape]
    allowed = ~(apart[kind] & np.append((adjacent == NONE).any(axis=1), False)[covered].any(axis=1))
    if puzzle.zones:
        # [kind, zone]: a piece lies in a zone that names it, or outside them all if none does.
        named = np.array([[piece.name in each.pieces for each in puzzle.zones] for piece in copies])
        welcome, home = np.column_stack([named, ~named.any(axis=1)]), zone[covered[:, 0]]
        allowed &= welcome[kind, home] & ((zone[covered] == home[:, None]) | (covered == NONE)).all(axis=1)
    return Placements(
        cells=cells,
        adjacent=adjacent,
        zone=zone,
        symmetries=_symmetries(puzzle, cells),
        kinds=tuple(copies),
        copies=np.array(list(copies.values()), np.int32),
        required=np.full(len(copies), puzzle.use == "all"),
        unlimited=np.zeros(len(copies), np.bool_),
        apart=apart,
        shapes=shapes,
        shape=shape[allowed],
        kind=kind[allowed],
        covered=covered[allowed],
    )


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


def _symmetries(puzzle: Puzzle, cells: Shape) -> Ints:
    number = {cell: index for index, cell in enumerate(cells)}
    zones = {(zone.cells & puzzle.region, zone.pieces) for zone in puzzle.zones}
    # A set, because a straight row of cells has reflections that move nothing.
    images = {
        tuple(number[image[cell]] for cell in cells)
        for image in self_maps(cells, puzzle.flip).values()
        if zones == {(frozenset(map(image.get, zone)), pieces) for zone, pieces in zones}
    }
    return np.array(sorted(images), np.int32)


def _fitting(shapes: Sequence[Shape], cells: Shape) -> tuple[Ints, Ints]:
    """Each shape's number and cells, with its first cell on each cell of the region where it fits."""
    steps: dict[Cell, int] = {}
    rows = [[steps.setdefault(cell, len(steps)) for cell in shape] for shape in shapes]
    padded = np.array(list(zip_longest(*rows, fillvalue=NONE)), np.int32).T
    reached = np.vstack([_reached(cells, list(steps)), np.full(len(cells), NONE, np.int32)])
    inside = reached != NONE
    inside[NONE] = True
    shape, first = np.nonzero(inside[padded].all(axis=1))
    return shape.astype(np.int32), reached[np.ascontiguousarray(padded[shape]), first[:, None]]


def _reached(cells: Shape, steps: Sequence[Cell]) -> Ints:
    """[step, cell]: the cell that the step leads to, or NONE. The cells are sorted, and may lie far apart."""
    keys, moves = (np.array(pairs, np.int64) @ [1 << 32, 1] for pairs in (cells, steps))
    wanted = keys + moves[:, None]
    number = np.searchsorted(keys[:-1], wanted)
    return np.where(keys[number] == wanted, number, NONE).astype(np.int32)
