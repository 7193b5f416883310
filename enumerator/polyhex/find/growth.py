"""A tree of every way to grow a polyhex from one cell, by which a search lists the pieces that fit there.

Each node adds one cell to its parent's, and each polyhex through the root cell is at exactly one node
(Redelmeier's method). So where a cell is taken, one jump passes every polyhex that needs it.

A cell's slot is its place on the path from the root. A step, 8 * slot + direction, names a neighbour of
a cell on the path. A shape's code is the same wherever it is shifted to.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.grid import Cell, neighbours, normal
from enumerator.polyhex.find.beam_kernels import AFTER, BORDER, SHAPE
from enumerator.polyhex.model.pieces import MAX_ORDER
from enumerator.polyhex.model.placements import NONE, Ints, Placements

COLUMNS = BORDER + 2 * MAX_ORDER + 4


class Growth(NamedTuple):
    nodes: Ints  # in preorder; AFTER is the next node that is no descendant
    codes: NDArray[np.int64]  # [shape], ascending


@cache
def growth(order: int) -> Growth:
    rows: list[list[int]] = []
    _grow([], [((0, 0), 0)], {(0, 0)}, order, rows)
    nodes = np.array(rows, np.int64)
    codes, nodes[:, SHAPE] = np.unique(nodes[:, SHAPE], return_inverse=True)
    return Growth(nodes.astype(np.int32), codes)


def placement_numbers(table: Placements, tree: Growth) -> Ints:
    """[cell, shape]: the placement of that shape whose first cell it is, or NONE."""
    positions = np.array([_position(cell) for cell in table.cells])
    first = table.covered[:, 0]
    codes = np.zeros(len(table), np.int64)
    for cells in table.covered.T:
        codes |= 1 << np.where(cells == NONE, 0, positions[cells] - positions[first])
    numbers = np.full((len(table.cells), len(tree.codes)), NONE, np.int32)
    numbers[first, np.searchsorted(tree.codes, codes)] = np.arange(len(table))
    return numbers


def _grow(
    path: list[Cell], untried: list[tuple[Cell, int]], seen: set[Cell], order: int, rows: list[list[int]]
) -> None:
    for index, (cell, step) in enumerate(untried):
        cells = [*path, cell]
        row = _node(cells, step)
        rows.append(row)
        if len(cells) < order:
            fresh = {
                other: 8 * len(path) + direction
                for direction, other in enumerate(neighbours(cell))
                if other not in seen
            }
            _grow(cells, [*untried[index + 1 :], *fresh.items()], seen | fresh.keys(), order, rows)
        row[AFTER] = len(rows)


def _node(cells: list[Cell], step: int) -> list[int]:
    border: dict[Cell, int] = {}
    for slot, cell in enumerate(cells):
        for direction, other in enumerate(neighbours(cell)):
            if other not in cells:
                border[other] = border.get(other, 256 * (8 * slot + direction)) | 1 << (direction + 3) % 6
    code = sum(1 << _position(cell) for cell in normal(cells))
    row = [len(cells) - 1, step, 0, code, cells.index(min(cells)), BORDER + len(border), *border.values()]
    return row + [0] * (COLUMNS - len(row))


def _position(cell: Cell) -> int:
    """Within one piece these differ, ascend with the cells, and span less than 63."""
    return (2 * MAX_ORDER - 1) * cell[0] + cell[1]
