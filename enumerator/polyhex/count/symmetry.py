"""The symmetries of a puzzle, and the two things they are used for.

Burnside's lemma: `distinct` is the mean, over the symmetries, of the tilings that each leaves
unchanged. Those solve the quotient: a smaller problem, whose cells are the orbits of cells.

Symmetry breaking: of each orbit of one piece's placements, one is enough.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from enumerator.polyhex.model.exact_cover import ExactCover, with_none
from enumerator.polyhex.model.placements import NONE, Ints, Placements


@dataclass(frozen=True, eq=False)
class Group:
    """Where each symmetry sends things. The identity comes first."""

    cells: Ints  # [symmetry, cell]
    placements: Ints  # [symmetry, placement]

    def __len__(self) -> int:
        return len(self.cells)


def group_of(table: Placements) -> Group:
    cells = table.symmetries
    # The images are the same rows in another order, so sorting both pairs them off.
    orders = [_row_order(table.kind, with_none(move)[table.covered]) for move in cells]
    images = np.empty((len(cells), len(table)), np.int32)
    for image, order in zip(images, orders, strict=True):
        image[order] = orders[0]
    return Group(cells, images)


def symmetry_breakers(cover: ExactCover, group: Group) -> list[int]:
    """The kinds that could break the symmetry, the likeliest first; or only NONE."""
    singles = np.flatnonzero((cover.copies == 1) & cover.required)
    if len(group) == 1 or not len(singles):
        return [NONE]
    # A piece that is hard to place is seldom used early, so insisting on that prunes the most.
    options = np.bincount(cover.kind, minlength=len(cover.copies))
    return sorted(singles.tolist(), key=lambda kind: (-cover.orders[kind], options[kind]))


def break_symmetry(cover: ExactCover, group: Group, breaker: int) -> ExactCover:
    """The cover with only the earliest of each orbit of that kind's placements, weighted to match."""
    if breaker == NONE:
        return cover
    options = np.flatnonzero(cover.kind == breaker)
    own = cover.placement[options]
    rank = np.zeros(group.placements.shape[1], np.int64)
    rank[own] = cover.anchor[options].astype(np.int64) * len(rank) + own
    images = group.placements[:, own]
    keep, weight = np.ones(len(cover.kind), np.bool_), cover.weight.copy()
    keep[options] = rank[images].min(axis=0) == rank[own]
    weight[options] = len(group) // (images == own).sum(axis=0)
    return replace(cover, breaker=breaker, weight=weight).only(keep)


def quotient(cover: ExactCover, group: Group, symmetry: int) -> tuple[ExactCover, Ints] | None:
    """The tilings that a symmetry leaves unchanged, and each cell's orbit; None if plainly there are none."""
    move = group.placements[symmetry]
    unmoved = np.bincount(cover.kind[move[cover.placement] == cover.placement], minlength=len(cover.copies))
    if not unmoved[(cover.copies == 1) & cover.required].all():
        return None
    leader, amount = (column[cover.placement] for column in _orbits(move))
    cell_leader, _ = _orbits(group.cells[symmetry])
    leaders, orbit, sizes = np.unique(cell_leader, return_inverse=True, return_counts=True)
    orbit_of = with_none(orbit.astype(np.int32))
    covered = np.sort(orbit_of[cover.covered], axis=1)
    covered[:, 1:][covered[:, 1:] == covered[:, :-1]] = NONE
    reduced = replace(cover, adjacent=orbit_of[cover.adjacent[leaders]], covered=covered, amount=amount)

    disjoint = np.append(sizes, 0)[covered].sum(axis=1) == amount * cover.orders[cover.kind]
    near = orbit_of[cover.near()][:, :, None]
    touching = ((near == covered[:, None, :]) & (near != NONE)).any(axis=(1, 2))
    affordable = (amount <= cover.copies[cover.kind]) & (reduced.spending <= cover.budgets).all(axis=1)
    reduced = reduced.only((leader == cover.placement) & disjoint & ~touching & affordable)
    return None if reduced.plainly_impossible() else (reduced, orbit_of[:NONE])


def _orbits(move: Ints) -> tuple[Ints, Ints]:
    """For each thing that a symmetry moves: the least of its images, and how many there are."""
    start = np.arange(len(move), dtype=np.int32)
    images = [start]
    # Every symmetry of the grid comes back to the start in 1, 2, 3 or 6 steps.
    for _ in range(5):
        images.append(move[images[-1]])
    return np.min(images, axis=0), (6 // (np.array(images) == start).sum(axis=0)).astype(np.int32)


def _row_order(kind: Ints, covered: Ints) -> NDArray[np.intp]:
    """Sorts placements by kind and set of cells, with three columns packed in each key for speed."""
    columns = [kind, *(np.sort(covered, axis=1).T + 1)]
    packed = [np.zeros(len(kind), np.int64) for _ in range(0, len(columns), 3)]
    for index, column in enumerate(columns):
        packed[index // 3] = packed[index // 3] << 21 | column
    return np.lexsort(packed)
