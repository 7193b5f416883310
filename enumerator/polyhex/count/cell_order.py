"""Orders in which to fill a region's cells.

Work grows exponentially with the length of the frontier between filled and empty cells, so the
choice of order matters more than anything else: across the short side is some fifty times faster.
"""

import numpy as np

from enumerator.grid import SYMMETRIES, Cell, parts
from enumerator.polyhex.model.exact_cover import with_none
from enumerator.polyhex.model.placements import NONE, Ints

# How many times the work grows with each cell of frontier.
GROWTH = 3.0

_AXES = np.array([[symmetry.apply(axis) for axis in ((1, 0), (0, 1))] for symmetry in SYMMETRIES])


def line_orders(cells: tuple[Cell, ...], adjacent: Ints) -> Ints:
    """[order, step]: cell numbers, the likeliest order first. Each finishes a part before the next."""
    number = {cell: index for index, cell in enumerate(cells)}
    by_part = []
    for part in sorted(parts(cells), key=len):
        members = np.array(sorted(number[cell] for cell in part), np.int32)
        q0, r0 = min(part)
        lines = _line_by_line(np.array([(q - q0, r - r0) for q, r in sorted(part)]))
        inside = np.where(adjacent[members] == NONE, NONE, np.searchsorted(members, adjacent[members]))
        by_part.append(members[ranked(lines, inside)])
    return np.concatenate(by_part, axis=1)


def ranked(orders: Ints, adjacent: Ints) -> Ints:
    """The orders, from the shortest frontiers to the longest."""
    count, cells = orders.shape
    step = np.argsort(orders, axis=1)
    beside = np.concatenate([step, np.full((count, 1), cells)], axis=1)[:, adjacent]
    # A cell is on the frontier from the filling of its first neighbour until its own.
    joins = np.minimum(beside.min(axis=2), step) + np.arange(count)[:, None] * cells
    lengths = (np.bincount(joins.ravel(), minlength=count * cells).reshape(count, cells) - 1).cumsum(axis=1)
    work = np.rint(GROWTH ** np.minimum(lengths, 500)).sum(axis=1)
    return orders[np.argsort(work, kind="stable")]


def distinct_orders(orders: Ints, adjacent: Ints) -> list[Ints]:
    """The orders, less those that a symmetry makes the same as an earlier one."""
    first: dict[bytes, Ints] = {}
    for order in orders:
        number = with_none(np.argsort(order).astype(np.int32))
        first.setdefault(np.sort(number[adjacent[order]], axis=1).tobytes(), order)
    return list(first.values())


def _line_by_line(cells: Ints) -> Ints:
    """Along straight rows and along zigzag columns, under each of the twelve symmetries."""
    q, r = np.moveaxis(cells @ _AXES, 2, 0)
    lines = np.concatenate([q, (2 * q + r) // 2])
    return np.lexsort((np.concatenate([r, r]), lines)).astype(np.int32)
