"""The steps in which methods count their work, and the budgets that the planner gives them.

A method never sees a price or a clock, so every machine makes the same plan.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import Self

# More steps than this all mean "never", and would overflow when multiplied.
MAX_STEPS = 1e250


class Step(IntEnum):
    CALL = auto()  # a round of calls to NumPy or to a kernel
    MOVE = auto()  # a bitboard lays an option
    MOVE_WORD = auto()  # and looks up one word of the options that then fit
    LINK_UPDATE = auto()  # dancing links unlink an entry and link it again, in the cache
    SCAN_CELL = auto()  # the beam search for a scan adds a cell to one set
    EXPLORED_EDGE = auto()  # an edge of a frontier graph is found, and later minimised
    TRIMMED_EDGE = auto()  # is kept or dropped with its label
    SUBSETS_EDGE = auto()  # carries the counts for 32 subsets of the labels, in the cache
    FOLDED_EDGE = auto()  # is turned towards a meeting's divide, and its lists are forecast
    # A meeting reads a set or a cache line of sets, for each kind of table.
    DIRECT_READ = auto()
    HASHED_READ = auto()
    SLICED_READ = auto()
    TRANSFER_STATE = auto()  # a transfer matrix carries a state past a cell
    TRANSFER_MOVE = auto()  # and tries one move on it
    GUIDED_STATE = auto()  # a guided sample extends a state
    GUIDED_NODE = auto()  # and passes one node of the growth tree
    RANDOM_EDGE = auto()  # a random path takes an edge
    STATISTICS_EDGE = auto()  # an edge carries one subset's counts forwards and backwards
    ENDING = auto()  # a count by set reads one stored ending
    TALLIED_TILING = auto()  # or tallies a tiling that a search has met
    LISTED_PIECE = auto()  # a piece of a listed tiling is read
    STORED_PIECE = auto()  # or is compared with its images, and compressed


Steps = Mapping[Step, float]


def scaled(steps: Steps, times: float) -> dict[Step, float]:
    return {step: min(MAX_STEPS, count * times) for step, count in steps.items()}


@dataclass(frozen=True)
class Budget:
    """What a method may spend on being set up or priced."""

    _prices: Steps
    _seconds: float
    _reused_seconds: float = 0.0  # on work that the count would do anyway
    spent: Counter[Step] = field(default_factory=Counter)  # shared by all the budgets of one plan

    def __mul__(self, share: float) -> Self:
        return replace(self, _seconds=self._seconds * share, _reused_seconds=self._reused_seconds * share)

    def shared(self, ways: int) -> Self:
        """For one of so many samples, none of whose work the count keeps."""
        return replace(self, _seconds=self._seconds / ways, _reused_seconds=self._seconds / ways)

    def buys(self, steps: Steps, reused: bool = False) -> float:
        """How many times over."""
        return (self._reused_seconds if reused else self._seconds) / max(1e-12, self.weight(steps))

    def weight(self, steps: Steps) -> float:
        """Greater for dearer steps."""
        return sum(self._prices[step] * count for step, count in steps.items())

    def spend(self, steps: Steps) -> None:
        self.spent.update(steps)
