"""Numbers the labellings, so that a position is a row (silhouette) and a column (labelling) of a table.

Slots run facing by facing. A labelling has one digit for each facing: the lexicographic rank of the
slots, within that facing, that hold its numbered halves. A move changes one digit only. Digits with
larger bases come first, so that most moves carry long runs of columns along together.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import permutations
from math import perm, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.ninehex.model.reading import HEXAGONS, Cover


class Digit(NamedTuple):
    slots: range
    hexagons: tuple[int, ...]  # those whose numbered half has this facing
    base: int
    weight: int


class Step(NamedTuple):
    """What a move does to a labelling, by the value of the one digit that it changes."""

    weight: int
    base: int
    shifts: list[int]  # what it adds to the labelling
    pieces: list[int]  # the number on the half that moves; 0 for a blank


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
            slots = [slot_of(silhouette, numbered[n - 1]) for n in digit.hexagons]
            column += digit.weight * ranks[tuple(slots)]
        return column

    def step(self, leaves: int, takes: int) -> Step:
        """For a half that moves from one slot to another."""
        digit, moved = self._moved(leaves, takes)
        moving = _choices(len(digit.slots), len(digit.hexagons)) == leaves - digit.slots.start
        shifts = (moved - np.arange(digit.base)) * digit.weight
        pieces = moving @ np.array(digit.hexagons, int)
        return Step(digit.weight, digit.base, shifts.tolist(), pieces.tolist())

    def shuffled_runs(self, leaves: int, takes: int) -> tuple[NDArray[np.int64], int]:
        """Where each run of columns goes when a half moves from one slot to another, and the runs' length."""
        digit, moved = self._moved(leaves, takes)
        runs = np.add.outer(np.arange(0, self.count // digit.weight, digit.base), moved)
        return runs.ravel(), digit.weight

    def _moved(self, leaves: int, takes: int) -> tuple[Digit, NDArray[np.intp]]:
        digit = next(digit for digit in self.digits if leaves in digit.slots)
        size, first = len(digit.slots), digit.slots.start
        order = [slot for slot in range(size) if slot != leaves - first]
        order.insert(takes - first, leaves - first)
        return digit, _ranks_after(tuple(order), len(digit.hexagons))

    @cached_property
    def _ranks(self) -> list[dict[tuple[int, ...], int]]:
        return [
            {slots: rank for rank, slots in enumerate(permutations(digit.slots, len(digit.hexagons)))}
            for digit in self.digits
        ]


def slot_of(silhouette: int, half: int) -> int:
    return (silhouette & (1 << half) - 1).bit_count()


@lru_cache(maxsize=128)
def _ranks_after(order: tuple[int, ...], numbered: int) -> NDArray[np.intp]:
    """What each value of a digit becomes when the facing's slots are put in this order."""
    choices = _choices(len(order), numbered)
    places = len(order) ** np.arange(numbered)[::-1]
    return np.searchsorted(choices @ places, np.argsort(order)[choices] @ places)


@cache
def _choices(slots: int, numbered: int) -> NDArray[np.intp]:
    return np.array(list(permutations(range(slots), numbered)), np.intp)
