"""All 9! starts with one hexagon removed, at once: their silhouettes, labellings and outcomes.

An outcome is a number of moves, or BLOCKED, or UNSOLVABLE. Arrays run over arrangements in rising order.
"""

from functools import cache
from math import perm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator.ninehex.model.arrangements import ARRANGEMENTS, arrangement_numbers, arrangements
from enumerator.ninehex.model.geometry import Geometry, geometry_of
from enumerator.ninehex.model.labellings import Labellings
from enumerator.ninehex.model.patterns import EMPTY, patterns, silhouette_of
from enumerator.ninehex.model.reading import HEXAGONS, Reading
from enumerator.ninehex.model.silhouettes import Indices
from enumerator.ninehex.search.distances import Table

Outcomes = NDArray[np.int16]

UNSOLVABLE, BLOCKED = -1, -2
STATUSES = ("solvable", "unsolvable", "blocked")


def status_codes(outcomes: Outcomes) -> NDArray[np.int8]:
    """Indices into STATUSES."""
    return np.maximum(-outcomes, 0).astype(np.int8)


def locate(reading: Reading, removed: int, table: Table) -> tuple[Indices, Indices]:
    """Each start's row and column. One whose silhouette is not in the table has its outcome for a row."""
    geometry = geometry_of(reading.box, reading.rest)
    cuts = {hexagon: reading.facing(hexagon) % 3 for hexagon in HEXAGONS if hexagon != removed}
    layouts = patterns(list(cuts.values()))
    silhouettes = [silhouette_of(geometry, pattern) for pattern in layouts]
    found = table.graph.rows_of(silhouettes)
    for index in np.flatnonzero(found < 0):
        found[index] = UNSOLVABLE if geometry.has_move(silhouettes[index]) else BLOCKED
    row_by_code = np.zeros(4**9, np.int32)
    row_by_code[np.array(layouts) @ 4 ** np.arange(9)] = found
    spaces = _spaces()
    codes = sum(np.int32(cuts.get(hexagon, EMPTY)) << 2 * spaces[hexagon - 1] for hexagon in HEXAGONS)
    return row_by_code[codes], _columns(geometry, table.labellings)


def outcomes(reading: Reading, removed: int, table: Table) -> Outcomes:
    rows, columns = locate(reading, removed, table)
    distances = table.distances.ravel()[np.maximum(rows, 0) * np.int64(table.labellings.count) + columns]
    moves: Outcomes = distances.astype(np.int16)
    # A goal with no move is the only position of its graph; the rest of its row is blocked.
    moves[distances == table.unreached] = UNSOLVABLE if table.graph.size > 1 else BLOCKED
    np.copyto(moves, rows, where=rows < 0)
    return moves


def tally(results: Outcomes) -> dict[str, Any]:
    """One removal's outcomes in figures. The goal itself is always solvable."""
    spread = np.bincount(results - BLOCKED)
    by_moves = spread[-BLOCKED:]
    return {
        "solvable": int(by_moves.sum()),
        "blocked": int(spread[0]),
        "unsolvable": int(spread[1]),
        "max_moves": len(by_moves) - 1,
        "starts_at_max": int(by_moves[-1]),
        "first_hardest": int(arrangement_numbers()[results.argmax()]),
        "sum_moves": int(by_moves @ np.arange(len(by_moves))),
    }


def _columns(geometry: Geometry, labellings: Labellings) -> NDArray[np.int32]:
    """Each start's labelling. A half's slot is the number of parallel hexagons that lie before it."""
    turns = np.array([geometry.in_space(space, 0) for space in HEXAGONS], np.uint8)[_spaces()]
    columns = np.zeros(ARRANGEMENTS, np.int32)
    for facing, digit in enumerate(labellings.digits):
        parallel = digit.hexagons + labellings.digits[facing - 3].hexagons
        for done, hexagon in enumerate(digit.hexagons, 1):
            weight = np.int32(digit.weight * perm(len(parallel) - done, len(digit.hexagons) - done))
            for other in parallel[done:]:
                columns += weight * (turns[other - 1] < turns[hexagon - 1])
    return columns


@cache
def _spaces() -> NDArray[np.uint8]:
    """Row n holds the space, from 0, of hexagon n + 1."""
    spaces = np.empty((9, ARRANGEMENTS), np.uint8)
    for space, hexagons in enumerate(arrangements()):
        spaces[hexagons - 1, np.arange(ARRANGEMENTS)] = space
    return spaces
