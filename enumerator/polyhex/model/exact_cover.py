"""A puzzle as the exact-cover problem that every method solves.

option    a placement; or, when only symmetric tilings are wanted, a placement with all its images
anchor    an option's first cell. Cells are numbered in the order in which a sweep fills them.
single    a kind with one copy
waste     how many cells an option's pieces fall short of the largest order. A region takes a known
          number of pieces once its waste is known, so a cap on waste is a cap on pieces.
key       a single kind that keeps one placement of each symmetric family, to break the symmetry
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from enumerator.polyhex.model.placements import NONE, Flags, Ints, Placements
from enumerator.polyhex.model.puzzle import Puzzle


@dataclass(frozen=True, eq=False)
class ExactCover:
    area: int
    use_all: bool
    spare: int | None  # the cap on waste
    key: int  # a kind, or NONE
    adjacent: Ints  # [cell, direction]
    orders: Ints  # [kind]
    copies: Ints  # [kind]
    apart: Flags  # [kind]
    covered: Ints  # [option, largest order]: its cells, each once, and NONE
    kind: Ints  # [option]
    amount: Ints  # [option]: how many copies it takes
    weight: Ints  # [option]: how many tilings a tiling with this option stands for
    placement: Ints  # [option]: its number in Placements

    @property
    def cells(self) -> int:
        return len(self.adjacent)

    @property
    def anchor(self) -> Ints:
        anchor: Ints = self.covered.view(np.uint32).min(axis=1).view(np.int32)
        return anchor

    @property
    def waste(self) -> Ints:
        if self.spare is None:
            return np.zeros_like(self.amount)
        waste: Ints = self.amount * (self.orders.max() - self.orders[self.kind])
        return waste

    @property
    def depth(self) -> int:
        """The most options that a tiling can have."""
        return min(int(self.copies.sum()), self.cells)

    def near(self) -> Ints:
        """[option, :]: the cells beside an option whose kind keeps apart, and NONE."""
        shy = self.apart[self.kind]
        if not shy.any():
            return np.empty((len(shy), 0), np.int32)
        near = np.full((len(shy), self.covered.shape[1] * 6), NONE, np.int32)
        covered = self.covered[shy]
        beside = with_none(self.adjacent)[covered].reshape(len(covered), -1)
        near[shy] = np.where((beside[:, :, None] == covered[:, None, :]).any(axis=2), NONE, beside)
        return near

    def only(self, options: Flags | Ints) -> Self:
        return replace(
            self,
            covered=self.covered[options],
            kind=self.kind[options],
            amount=self.amount[options],
            weight=self.weight[options],
            placement=self.placement[options],
        )

    def without_idle_kinds(self) -> Self:
        """No copies are kept of a kind that has no option and need not be used."""
        has_option = np.bincount(self.kind, minlength=len(self.copies)) > 0
        return self if self.use_all else replace(self, copies=self.copies * has_option)

    def swept(self, sweep: Ints) -> Self:
        """The same problem, with the cell `sweep[n]` numbered n."""
        number = with_none(np.argsort(sweep).astype(np.int32))
        return replace(self, adjacent=number[self.adjacent[sweep]], covered=number[self.covered])

    def plainly_impossible(self) -> bool:
        """Whether some cell, or some kind that must be used, has no option."""
        if not np.bincount(self.covered.ravel() + 1, minlength=self.cells + 1)[1:].all():
            return True
        return self.use_all and not np.bincount(self.kind, minlength=len(self.copies)).all()


def with_none(table: Ints) -> Ints:
    """The lookup table, made to send NONE to NONE."""
    return np.concatenate([table, np.full((1, *table.shape[1:]), NONE, np.int32)])


def cover_of(puzzle: Puzzle, found: Placements, most_pieces: int | None) -> ExactCover:
    orders = np.array([piece.order for piece in found.kinds], np.int32)
    area, ones = len(found.cells), np.ones(len(found), np.int32)
    cover = ExactCover(
        area=area,
        use_all=puzzle.use == "all",
        spare=None if most_pieces is None else most_pieces * int(orders.max()) - area,
        key=NONE,
        adjacent=found.adjacent,
        orders=orders,
        copies=found.copies,
        apart=found.apart,
        covered=found.covered,
        kind=found.kind,
        amount=ones,
        weight=ones,
        placement=np.arange(len(found), dtype=np.int32),
    )
    if most_pieces is None:
        return cover
    others = sum(sorted((piece.order for piece in puzzle.pieces), reverse=True)[: most_pieces - 1])
    return cover.only(orders[found.kind] + others >= area)


def piece_limits(puzzle: Puzzle) -> list[int | None]:
    """The caps on pieces to try in turn, until one gives a tiling. None is no cap."""
    if not puzzle.fewest or puzzle.use == "all":
        return [None]
    orders, area = sorted(piece.order for piece in puzzle.pieces), len(puzzle.region)
    fewest = 1 + int((np.cumsum(orders[::-1]) < area).sum())
    most = int((np.cumsum(orders) <= area).sum())
    return list(range(fewest, max(fewest, most) + 1))
