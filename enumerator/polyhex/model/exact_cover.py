"""A puzzle as the exact cover problem that every method solves.

A solution is a set of options that covers each cell once, takes at most `copies` of each kind, and
keeps within each budget. An option is a placement or, in a quotient, a placement with all its images.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from enumerator.polyhex.model.placements import NONE, Flags, Ints, Placements
from enumerator.polyhex.model.puzzle import Puzzle
from enumerator.polyhex.model.stock import stock_of


@dataclass(frozen=True, eq=False)
class ExactCover:
    area: int
    breaker: int  # the kind that keeps one placement of each orbit, to break the symmetry; or NONE
    adjacent: Ints  # [cell, direction]
    budgets: Ints  # [budget]
    costs: Ints  # [kind, budget]: of one copy
    orders: Ints  # [kind]
    copies: Ints  # [kind]
    required: Flags  # [kind]: every copy is used. This follows from the rest, so it only helps to prune.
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
    def unlimited(self) -> Flags:
        """[kind]: the region has no room for more copies than there are, so they need not be counted."""
        return self.copies >= self.area // self.orders

    @property
    def anchor(self) -> Ints:
        """[option]: its first cell."""
        anchor: Ints = self.covered.view(np.uint32).min(axis=1).view(np.int32)
        return anchor

    @property
    def spending(self) -> Ints:
        """[option, budget]"""
        return self.amount[:, None] * self.costs[self.kind]

    @property
    def depth(self) -> int:
        """The most options that a tiling can have."""
        return min(int(self.copies.sum()), self.cells)

    def near(self) -> Ints:
        """[option, :]: the cells beside an option whose kind keeps apart, and NONE."""
        apart = self.apart[self.kind]
        if not apart.any():
            return np.empty((len(apart), 0), np.int32)
        near = np.full((len(apart), self.covered.shape[1] * 6), NONE, np.int32)
        covered = self.covered[apart]
        beside = with_none(self.adjacent)[covered].reshape(len(covered), -1)
        for column in covered.T:
            beside[beside == column[:, None]] = NONE
        near[apart] = beside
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
        return replace(self, copies=self.copies * (self.required | self._has_option()))

    def reordered(self, cell_order: Ints) -> Self:
        """The same problem, with the cell `cell_order[n]` numbered n."""
        number = with_none(np.argsort(cell_order).astype(np.int32))
        return replace(self, adjacent=number[self.adjacent[cell_order]], covered=number[self.covered])

    def plainly_impossible(self) -> bool:
        """Whether some cell, or some kind that must be used, has no option."""
        reached = np.zeros(self.cells + 1, np.bool_)
        for column in self.covered.T:
            reached[column] = True
        return not (reached[:NONE].all() and self._has_option()[self.required].all())

    def _has_option(self) -> Flags:
        return np.bincount(self.kind, minlength=len(self.copies)) > 0


def with_none(table: Ints) -> Ints:
    """The lookup table, made to send NONE to NONE."""
    return np.concatenate([table, np.full((1, *table.shape[1:]), NONE, np.int32)])


def exact_cover_of(table: Placements, most_pieces: int | None) -> ExactCover:
    orders = np.array([piece.order for piece in table.kinds], np.int32)
    area, ones = len(table.cells), np.ones(len(table), np.int32)
    budgets, costs, usable = [], [], np.ones(len(orders), np.bool_)
    if table.required.any() and not table.required.all():
        # Once the others have had all that they may, only the required kinds can fill the region.
        budgets.append(area - int(orders @ (table.copies * table.required)))
        costs.append(orders * ~table.required)
    if most_pieces is not None:
        # A piece costs the cells by which it falls short of the largest, which prunes sooner than a tally.
        budgets.append(most_pieces * int(orders.max()) - area)
        costs.append(orders.max() - orders)
        usable = orders + np.sort(orders.repeat(table.copies))[::-1][: most_pieces - 1].sum() >= area
    cover = ExactCover(
        area=area,
        breaker=NONE,
        adjacent=table.adjacent,
        budgets=np.array(budgets, np.int32),
        costs=np.array(costs, np.int32).reshape(-1, len(orders)).T,
        orders=orders,
        copies=table.copies,
        required=table.required,
        apart=table.apart,
        covered=table.covered,
        kind=table.kind,
        amount=ones,
        weight=ones,
        placement=np.arange(len(table), dtype=np.int32),
    )
    return cover if usable.all() else cover.only(usable[table.kind])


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
