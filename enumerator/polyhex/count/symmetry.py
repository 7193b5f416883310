"""The symmetries of a puzzle, and the two things they are used for.

Burnside's lemma: `distinct` is the mean, over the symmetries, of the tilings that each leaves
unchanged. Those are the tilings of a smaller cover, whose cells are the orbits of cells.

Breaking: of each family of a key's placements that are images of one another, one is enough.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from enumerator.grid import self_maps
from enumerator.polyhex.count.cell_order import ranked
from enumerator.polyhex.model.exact_cover import ExactCover, with_none
from enumerator.polyhex.model.placements import NONE, Ints, Placements
from enumerator.polyhex.model.puzzle import Puzzle


@dataclass(frozen=True, eq=False)
class Group:
    """Where each symmetry sends things. The identity comes first."""

    cells: Ints  # [symmetry, cell]
    placements: Ints  # [symmetry, placement]

    def __len__(self) -> int:
        return len(self.cells)


def group_of(puzzle: Puzzle, found: Placements) -> Group:
    number = {cell: index for index, cell in enumerate(found.cells)}
    zones = {(zone.cells & puzzle.region, zone.pieces) for zone in puzzle.zones}
    # A set, because a straight row of cells has reflections that move nothing.
    moves = {
        tuple(number[image[cell]] for cell in found.cells)
        for image in self_maps(found.cells, puzzle.flip).values()
        if zones == {(frozenset(image[cell] for cell in cells), pieces) for cells, pieces in zones}
    }
    cells = np.array(sorted(moves), np.int32)
    # The images are the same rows in another order, so sorting both pairs them off.
    orders = [_row_order(found.kind, with_none(move)[found.covered]) for move in cells]
    images = np.empty((len(cells), len(found)), np.int32)
    for image, order in zip(images, orders, strict=True):
        image[order] = orders[0]
    return Group(cells, images)


def keys(cover: ExactCover, group: Group) -> list[int]:
    """The kinds that could break the symmetry, the likeliest first; or only NONE."""
    singles = np.flatnonzero(cover.copies == 1)
    if len(group) == 1 or not cover.use_all or not len(singles):
        return [NONE]
    # A piece that is hard to place is seldom used early, so insisting on that prunes the most.
    options = np.bincount(cover.kind, minlength=len(cover.copies))
    return sorted(singles.tolist(), key=lambda kind: (-cover.orders[kind], options[kind]))


def broken(cover: ExactCover, group: Group, key: int) -> ExactCover:
    """The cover with only the earliest of each family of the key's placements, weighted to match."""
    if key == NONE:
        return cover
    options = np.flatnonzero(cover.kind == key)
    own = cover.placement[options]
    rank = np.zeros(group.placements.shape[1], np.int64)
    rank[own] = cover.anchor[options].astype(np.int64) * len(rank) + own
    images = group.placements[:, own]
    keep, weight = np.ones(len(cover.kind), np.bool_), cover.weight.copy()
    keep[options] = rank[images].min(axis=0) == rank[own]
    weight[options] = len(group) // (images == own).sum(axis=0)
    return replace(cover, key=key, weight=weight).only(keep)


def folded(cover: ExactCover, group: Group, symmetry: int, sweeps: Ints) -> ExactCover | None:
    """The cover of the tilings that a symmetry leaves unchanged, swept; None if plainly there are none."""
    move = group.placements[symmetry]
    unmoved = np.bincount(cover.kind[move[cover.placement] == cover.placement], minlength=len(cover.copies))
    if cover.use_all and not unmoved[cover.copies == 1].all():
        return None
    leader, amount = (column[cover.placement] for column in _orbits(move))
    cell_leader, _ = _orbits(group.cells[symmetry])
    leaders, orbit, sizes = np.unique(cell_leader, return_inverse=True, return_counts=True)
    orbit_of = with_none(orbit.astype(np.int32))
    covered = np.sort(orbit_of[cover.covered], axis=1)
    covered[:, 1:][covered[:, 1:] == covered[:, :-1]] = NONE
    fold = replace(cover, adjacent=orbit_of[cover.adjacent[leaders]], covered=covered, amount=amount)

    disjoint = np.append(sizes, 0)[covered].sum(axis=1) == amount * cover.orders[cover.kind]
    near = orbit_of[cover.near()][:, :, None]
    touching = ((near == covered[:, None, :]) & (near != NONE)).any(axis=(1, 2))
    affordable = (amount <= cover.copies[cover.kind]) & (fold.waste <= (cover.spare or 0))
    fold = fold.only((leader == cover.placement) & disjoint & ~touching & affordable)
    if fold.plainly_impossible():
        return None
    met = np.array([list(dict.fromkeys(sweep)) for sweep in orbit_of[sweeps].tolist()], np.int32)
    return fold.swept(ranked(met, fold.adjacent)[0])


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
