"""States a puzzle for the exact cover engine, which knows no grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator.cover.arrays import Ints
from enumerator.cover.exact_cover import ExactCover, exact_cover
from enumerator.cover.geometry import Geometry
from enumerator.cover.symmetry import Group
from enumerator.polyform.model.placements import Placements, cell_types
from enumerator.polyform.model.puzzle import Puzzle
from enumerator.polyform.model.stock import stock_of


def exact_cover_of(table: Placements, most_pieces: int | None) -> ExactCover:
    orders = np.array([piece.order for piece in table.kinds], np.int32)
    return exact_cover(
        table.adjacent,
        orders,
        table.copies,
        table.required,
        table.apart,
        table.kind,
        table.covered,
        most_pieces,
    )


def group_of(table: Placements) -> Group:
    return Group(table.symmetries, table.images(table.symmetries))


def demanded_of(table: Placements) -> Group | None:
    return Group(table.demanded, table.demanded_images) if table.is_symmetric else None


def reflections_of(table: Placements) -> Group | None:
    """None unless each piece has a twin."""
    if table.twins is None:
        return None
    moves = table.reflections
    return Group(
        moves, table.images(moves, mirrored=True) if len(moves) else np.empty((0, len(table)), np.int32)
    )


def scans_of(table: Placements) -> Ints:
    """[scan, step]: the cells in each of the grid's ways to go line by line, under each of its motions."""
    coordinates: Any = tuple(_near_origin(table).T)
    moved = np.array([motion.apply(coordinates) for motion in table.grid.motions]).transpose(1, 0, 2)
    return np.concatenate([np.lexsort(keys[::-1]) for keys in table.grid.scans(*moved)], dtype=np.int32)


def geometry_of(table: Placements) -> Geometry:
    grid = table.grid
    points = np.array(list(map(grid.centre, _near_origin(table).tolist())), np.float64)
    return Geometry(
        table.cells, grid.neighbours, cell_types(grid, table.cells), points, table.zone, table.shape
    )


def _near_origin(table: Placements) -> NDArray[np.int64]:
    """So that a puzzle is solved alike wherever it lies."""
    cells, shifted = np.array(table.cells), slice(table.grid.dimensions)
    cells[:, shifted] -= cells[0, shifted]
    return cells


def piece_limits(puzzle: Puzzle) -> list[int | None]:
    """With `fewest`, the numbers of pieces that the areas allow, ascending. Otherwise only None."""
    if not puzzle.fewest:
        return [None]
    _, cells, kinds = stock_of(puzzle)
    if not cells or all(kind.required for kind in kinds):
        return [None]
    orders, area = sorted(kind.piece.order for kind in kinds for _ in range(kind.copies)), len(cells)
    fewest = 1 + int((np.cumsum(orders[::-1]) < area).sum())
    most = int((np.cumsum(orders) <= area).sum())
    return list(range(fewest, max(fewest, most) + 1))
