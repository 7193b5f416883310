"""A problem's symmetries, as permutations, and the two things they are used for.

Burnside's lemma: `distinct` is the mean, over the symmetries, of the tilings that each leaves
unchanged. Those solve the quotient: a smaller problem, whose cells are the orbits of cells.

Symmetry breaking: of each orbit of one piece's placements, one is enough.
"""

from dataclasses import dataclass, replace

import numpy as np

from enumerator.cover.arrays import NONE, Flags, Ints, with_none
from enumerator.cover.exact_cover import ExactCover


@dataclass(frozen=True, eq=False)
class Group:
    """Where each symmetry sends things. The identity comes first."""

    cells: Ints  # [symmetry, cell]
    placements: Ints  # [symmetry, placement]

    def __len__(self) -> int:
        return len(self.cells)

    def __add__(self, more: "Group") -> "Group":
        return Group(np.vstack([self.cells, more.cells]), np.vstack([self.placements, more.placements]))

    def identity(self, cells: int) -> "Group":
        """The group of a smaller problem that has these placements and no symmetry."""
        return Group(np.arange(cells, dtype=np.int32)[None], self.placements[:1])


def conjugacy_classes(group: Group) -> list[list[int]]:
    """All but the identity, with inverses joined. Those of one class leave equally many tilings unchanged."""
    number = {move.tobytes(): index for index, move in enumerate(group.cells)}
    if len(number) < len(group):
        # In a quotient, symmetries can move the orbits alike and the placements differently.
        return [[index] for index in range(1, len(group))]
    inverses = np.argsort(group.cells, axis=1).astype(np.int32)
    classes, seen, each = list[list[int]](), {0}, np.arange(len(group))[:, None]
    for index in range(len(group)):
        if index not in seen:
            both = group.cells[index], inverses[index]
            alike = (row for move in both for row in group.cells[each, move[inverses]])
            classes.append(sorted({number[row.tobytes()] for row in alike}))
            seen.update(classes[-1])
    return classes


def symmetry_breakers(cover: ExactCover, group: Group) -> list[int]:
    """The kinds that could break the symmetry, the likeliest first; or only NONE."""
    if len(group) == 1 or not len(singles := np.flatnonzero(_singles(cover, group.placements))):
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
    if not unmoved[_singles(cover, move[None])].all():
        return None
    reduced, orbit = _quotient(cover, _powers(group, symmetry))
    return None if reduced.plainly_impossible() else (_in_lots(reduced, cover.copies), orbit)


def symmetric_only(cover: ExactCover, demanded: Group) -> tuple[ExactCover, Ints]:
    """The tilings that a whole group leaves unchanged, and each cell's orbit."""
    return _quotient(cover, demanded)


def on_orbits(group: Group, demanded: Group, orbit: Ints) -> Group:
    """How symmetries that normalise `demanded` act on the quotient by it."""
    # Symmetries that differ by a demanded one act alike, so the first of each coset stands for it.
    cosets = [min(demanded.cells[:, move].tolist()) for move in group.cells]
    firsts = [index for index, coset in enumerate(cosets) if cosets.index(coset) == index]
    leaders = np.unique(orbit, return_index=True)[1]
    placements = demanded.placements.min(axis=0)[group.placements[firsts]]
    return Group(orbit[group.cells[firsts][:, leaders]], placements)


def _quotient(cover: ExactCover, subgroup: Group) -> tuple[ExactCover, Ints]:
    """An option is the least placement of an orbit, and stands for all of it."""
    images = subgroup.placements[:, cover.placement]
    orbit_size = len(subgroup) // (images == cover.placement).sum(axis=0, dtype=np.int32)
    leaders, orbit, sizes = np.unique(subgroup.cells.min(axis=0), return_inverse=True, return_counts=True)
    orbit_of = with_none(orbit.astype(np.int32))
    covered = np.sort(orbit_of[cover.covered], axis=1)
    covered[:, 1:][covered[:, 1:] == covered[:, :-1]] = NONE
    amount = orbit_size * cover.amount
    # Kinds that the subgroup exchanges become one, since an orbit of placements draws on them all alike.
    merged = _kind_images(cover, subgroup.placements).min(axis=0)
    reduced = replace(
        cover,
        adjacent=orbit_of[cover.adjacent[leaders]],
        copies=np.bincount(merged, cover.copies, len(merged)).astype(np.int32),
        required=cover.required & (merged == np.arange(len(merged))),
        covered=covered,
        kind=merged[cover.kind],
        amount=amount,
    )

    disjoint = np.append(sizes, 0)[covered].sum(axis=1) == orbit_size * (cover.covered != NONE).sum(axis=1)
    near = orbit_of[cover.near()][:, :, None]
    touching = ((near == covered[:, None, :]) & (near != NONE)).any(axis=(1, 2))
    affordable = (amount <= reduced.copies[reduced.kind]) & (reduced.spending <= cover.budgets).all(axis=1)
    is_least = images.min(axis=0) == cover.placement
    return reduced.only(is_least & disjoint & ~touching & affordable), orbit_of[:NONE]


def _in_lots(merged: ExactCover, copies: Ints) -> ExactCover:
    """Where kinds of so many `copies` became one, one of each is a copy. So two singles make a single."""
    lot = np.maximum(1, merged.copies // np.maximum(1, copies))
    return replace(
        merged,
        orders=merged.orders * lot,
        costs=merged.costs * lot[:, None],
        copies=merged.copies // lot,
        amount=merged.amount // lot[merged.kind],
    ).only_kinds(merged.copies > 0)


def _kind_images(cover: ExactCover, moves: Ints) -> Ints:
    """[move, kind], from [move, placement]. A symmetry may exchange kinds, such as mirror twins."""
    kind_of, example = np.empty(moves.shape[1], np.int32), np.full(len(cover.copies), NONE)
    kind_of[cover.placement], example[cover.kind] = cover.kind, cover.placement
    images = np.arange(len(example), dtype=np.int32)[None].repeat(len(moves), axis=0)
    images[:, example != NONE] = kind_of[moves[:, example[example != NONE]]]
    return images


def _singles(cover: ExactCover, moves: Ints) -> Flags:
    """[kind]: every tiling has just one copy of it, and no move makes another kind of it."""
    kept: Flags = (_kind_images(cover, moves) == np.arange(len(cover.copies))).all(axis=0)
    singles: Flags = (cover.copies == 1) & cover.required & kept
    return singles


def _powers(group: Group, symmetry: int) -> Group:
    """The cyclic group that one symmetry generates."""
    moves, images = [group.cells[0]], [group.placements[0]]
    while True:
        move, image = group.cells[symmetry][moves[-1]], group.placements[symmetry][images[-1]]
        # In a quotient, a power may fix every cell and yet move placements.
        if np.array_equal(move, moves[0]) and np.array_equal(image, images[0]):
            return Group(np.array(moves), np.array(images))
        moves.append(move)
        images.append(image)
