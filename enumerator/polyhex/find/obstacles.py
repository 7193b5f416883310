"""Reasons why a puzzle has no tiling that take no search to see."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from enumerator.grid import Cell, canonical, neighbours
from enumerator.polyhex.model.placements import NONE, Flags, Placements, area_mismatch
from enumerator.polyhex.model.puzzle import Puzzle

HOLED_HEXAHEX = canonical(neighbours((0, 0)))


class Obstacle(NamedTuple):
    reason: str
    cell: Cell | None = None  # that the reason names


def area_obstacle(puzzle: Puzzle) -> str | None:
    """A mismatch of areas in the whole region, or in one zone."""
    if mismatch := area_mismatch(puzzle):
        return mismatch
    for number, zone in enumerate(puzzle.zones, start=1):
        pieces = tuple(piece for piece in puzzle.pieces if piece.name in zone.pieces)
        if mismatch := area_mismatch(replace(puzzle, region=zone.cells, pieces=pieces, zones=())):
            return f"Zone {number} cannot be filled. {mismatch}"
    return None


def fillable(table: Placements) -> Flags:
    """[placement]: unless a monohex can fill it, the holed hexahex must lie round a hole in the region."""
    holed = np.array([piece.cells == HOLED_HEXAHEX for piece in table.kinds])
    has_monohex = any(piece.order == 1 for piece in table.kinds)
    # Its middle is east of its first cell.
    keep: Flags = has_monohex | ~holed[table.kind] | (table.adjacent[table.covered[:, 0], 0] == NONE)
    return keep


def placement_obstacle(puzzle: Puzzle, table: Placements) -> Obstacle | None:
    """A piece that fits nowhere, or a cell that nothing covers."""
    usable = fillable(table)
    places = np.bincount(table.kind[usable], minlength=len(table.kinds))
    if puzzle.use == "all" and not places.all():
        piece = table.kinds[places.argmin()]
        hint = " It must lie round a one-cell hole, or round a monohex." * (piece.cells == HOLED_HEXAHEX)
        return Obstacle(f"{piece.name} fits nowhere.{hint}")
    reached = np.zeros(len(table.cells) + 1, np.bool_)
    reached[table.covered[usable]] = True
    if not reached[:NONE].all():
        cell = table.cells[reached.argmin()]
        return Obstacle(f"No piece can cover the cell {cell}.", cell)
    return None
