"""Reasons why a puzzle has no tiling that take no search to see."""

from dataclasses import replace

import numpy as np

from enumerator.grid import canonical, neighbours
from enumerator.polyhex.model.placements import NONE, Placements, area_mismatch
from enumerator.polyhex.model.puzzle import Puzzle

HOLED_HEXAHEX = canonical(neighbours((0, 0)))


def area_obstacle(puzzle: Puzzle) -> str | None:
    """A mismatch of areas in the whole region, or in one zone."""
    if mismatch := area_mismatch(puzzle):
        return mismatch
    for number, zone in enumerate(puzzle.zones, start=1):
        pieces = tuple(piece for piece in puzzle.pieces if piece.name in zone.pieces)
        if mismatch := area_mismatch(replace(puzzle, region=zone.cells, pieces=pieces, zones=())):
            return f"Zone {number} cannot be filled. {mismatch}"
    return None


def without_sealed_cells(table: Placements) -> Placements:
    """Unless a monohex can fill it, the holed hexahex must lie round a hole in the region."""
    holed = [kind for kind, piece in enumerate(table.kinds) if piece.cells == HOLED_HEXAHEX]
    if not holed or any(piece.order == 1 for piece in table.kinds):
        return table
    # Its middle is east of its first cell.
    keep = (table.kind != holed[0]) | (table.adjacent[table.covered[:, 0], 0] == NONE)
    return replace(table, kind=table.kind[keep], covered=table.covered[keep])


def placement_obstacle(puzzle: Puzzle, table: Placements) -> str | None:
    """A piece that fits nowhere, or a cell that nothing covers."""
    places = np.bincount(table.kind, minlength=len(table.kinds))
    if puzzle.use == "all" and not places.all():
        piece = table.kinds[places.argmin()]
        if piece.cells == HOLED_HEXAHEX:
            return f"{piece.name} fits nowhere. It must lie round a one-cell hole, or round a monohex."
        return f"{piece.name} fits nowhere."
    reached = np.zeros(len(table.cells) + 1, np.bool_)
    reached[table.covered] = True
    if not reached[:NONE].all():
        return f"No piece can cover the cell {table.cells[reached.argmin()]}."
    return None
