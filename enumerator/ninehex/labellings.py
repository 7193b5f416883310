"""Numbers the labellings, so that a position is a row (silhouette) and a column (labelling) of a table.

Slots run facing by facing. A labelling has one digit for each facing: the lexicographic rank of the
slots, within that facing, that hold its numbered halves. A move changes one digit only. Digits with
larger bases come first, so that most moves carry long runs of columns along together.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from math import perm, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.ninehex.reading import HEXAGONS, Cover


class Digit(NamedTuple):
    slots: range
    hexagons: tuple[int, ...]  # those whose numbered half has this facing
    base: int
    weight: int


class Labellings:
    def __init__(self, cover: Cover, removed: int) -> None:
        facings = {hexagon: cover[hexagon - 1] for hexagon in HEXAGONS if hexagon != removed}
        numbered = [tuple(n for n in facings if facings[n] == facing) for facing in range(6)]
        sizes = [len(numbered[facing] + numbered[facing - 3]) for facing in range(6)]
        bases = [perm(size, len(hexagons)) for size, hexagons in zip(sizes, numbered, strict=True)]
        order = sorted(range(6), key=lambda facing: -bases[facing])
        self.count = prod(bases)
        self.digits = [
            Digit(
                range(sum(sizes[:facing]), sum(sizes[: facing + 1])),
                numbered[facing],
                bases[facing],
                prod(bases[later] for later in order[order.index(facing) + 1 :]),
            )
            for facing in range(6)
        ]

    def column(self, silhouette: int, numbered: Sequence[int]) -> int:
        """The labelling whose numbered halves 1 to 9 are at these placements."""
        column = 0
        for digit, ranks in zip(self.digits, self._ranks, strict=True):
            slots = [(silhouette & (1 << numbered[n - 1]) - 1).bit_count() for n in digit.hexagons]
            column += digit.weight * ranks[tuple(slots)]
        return column

    def shuffled_runs(self, leaves: int, takes: int) -> tuple[NDArray[np.int64], int]:
        """Where each run of columns goes when a half moves from one slot to another, and the runs' length."""
        facing = next(facing for facing, digit in enumerate(self.digits) if leaves in digit.slots)
        digit, ranks = self.digits[facing], self._ranks[facing]
        order = [slot for slot in digit.slots if slot != leaves]
        order.insert(takes - digit.slots.start, leaves)
        new_slot = dict(zip(order, digit.slots, strict=True))
        moved = np.array([ranks[tuple([new_slot[slot] for slot in slots])] for slots in ranks])
        return np.add.outer(np.arange(0, self.count // digit.weight, digit.base), moved).ravel(), digit.weight

    @cached_property
    def _ranks(self) -> list[dict[tuple[int, ...], int]]:
        return [
            {slots: rank for rank, slots in enumerate(permutations(digit.slots, len(digit.hexagons)))}
            for digit in self.digits
        ]
