"""The order of a stored row's labellings, built a second time for the checker from docs/ninehex.md."""

from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray


class Columns:
    """The labellings of one removal, in stored order."""

    def __init__(self, bearings: list[int], removed: int) -> None:
        self._kept = {n: bearing for n, bearing in enumerate(bearings, 1) if n != removed}
        self.slot_bearings = sorted(
            b for bearing in self._kept.values() for b in (bearing, (bearing + 3) % 6)
        )
        groups = [[n for n in self._kept if self._kept[n] == bearing] for bearing in range(6)]
        slots = [[s for s, b in enumerate(self.slot_bearings) if b == bearing] for bearing in range(6)]
        choices = [list(permutations(slots[bearing], len(groups[bearing]))) for bearing in range(6)]
        self._digits = sorted(zip(groups, choices, strict=True), key=lambda digit: -len(digit[1]))
        self._ranks = [{choice: rank for rank, choice in enumerate(digit[1])} for digit in self._digits]
        self._shape = [len(ranks) for ranks in self._ranks]
        self.count = int(np.prod(self._shape))

    def renumbered(self, new_slots: tuple[int, ...]) -> NDArray[np.int32]:
        """Each column's new column, when the half in slot s takes slot `new_slots[s]`."""
        digits = [[ranks[tuple(new_slots[s] for s in choice)] for choice in ranks] for ranks in self._ranks]
        return np.arange(self.count, dtype=np.int32).reshape(self._shape)[np.ix_(*digits)].ravel()

    def whole_hexagons(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each order of the hexagons, cut by cut and then as they lie in the box; and its column."""
        by_cut = [[n for n in self._kept if self._kept[n] % 3 == cut] for cut in range(3)]
        orders, digits = [], []
        for lines in product(*map(permutations, by_cut)):
            slot = {
                n: self.slot_bearings.index(self._kept[n]) + i for line in lines for i, n in enumerate(line)
            }
            orders.append([n for line in lines for n in line])
            pairs = zip(self._ranks, self._digits, strict=True)
            digits.append([ranks[tuple(slot[n] for n in group)] for ranks, (group, _) in pairs])
        return np.array(orders), np.asarray(np.ravel_multi_index(tuple(np.array(digits).T), self._shape))
