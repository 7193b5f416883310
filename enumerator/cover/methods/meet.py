"""Counts tilings without listing them, by meeting in the middle of the frontier graph.

At each middle, a way to arrive and a way to leave make a tiling if their sets of pieces fit together. If all
the pieces are used, or the rest are discarded on the way, each set looks up its complement. If most are left
out, it is quicker to count the pairs that are disjoint. No term is negative, so a sample of the middles
estimates the count.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray

from enumerator.cover.methods.graph import LEAST_GRAPH, FrontierGraph, shared_graph
from enumerator.cover.methods.halves import (
    SETS,
    STEPS_PER_MIDDLE,
    WALK,
    Storing,
    forecast,
    halves_of,
    rounded,
    storing_of,
)
from enumerator.cover.methods.method import Method, NotApplicable
from enumerator.cover.methods.set_lists import (
    DIRECT,
    HASHED,
    MAX_DIRECT_LABELS,
    SLICED,
    SPARE,
    STEPS_PER_CALL,
    Layout,
    SetLists,
)
from enumerator.cover.pool import POOL_GB
from enumerator.cover.problem import Problem
from enumerator.cover.steps import MAX_STEPS, Budget, Step, Steps
from enumerator.deadline import Deadline
from enumerator.kernels.intrinsics import CACHE_LINE_BYTES

# The lists usually come to this share of their forecast, and seldom to less or more than these.
USUAL_SIZE, LEAST_SIZE, MOST_SIZE, MIN_POOL = 0.7, 0.3, 1.5, 100_000
READS = {DIRECT: Step.DIRECT_READ, HASHED: Step.HASHED_READ, SLICED: Step.SLICED_READ}
# A trial joins so many middles, on this share of its budget unless they outrun their forecast.
MIN_TRIED_MIDDLES, MAX_TRIED_MIDDLES, TRIAL_SHARE = 4, 200, 0.2
# A middle that a trial could not finish is taken to need this many times the steps that it got.
UNFINISHED = 3
# Draws store lists with at most this share of their budget. They are given up at this many times the budget.
DRAW_STORING_SHARE, MAX_DRAW_OVERRUN, MAX_DRAWS, MAX_MIDDLES_PER_DRAW = 0.3, 2, 1000, 2000


class MeetInTheMiddle(Method):
    name, turn = "meet", 30

    def __init__(self, frontiers: FrontierGraph, discarding: bool = True, pool_gb: float = POOL_GB) -> None:
        """With `discarding`, sets look up their complements."""
        table = SLICED if not discarding else DIRECT if frontiers.labels <= MAX_DIRECT_LABELS else HASHED
        self._layout, self._weight = Layout(table, frontiers.labels), frontiers.weight
        halves = halves_of(frontiers.exhaustive if discarding else frontiers.plain)
        self._graph, middles, _ = halves
        entry_bytes = self._layout.dtype.itemsize
        shape = self._layout.merged, CACHE_LINE_BYTES // entry_bytes
        storing, steps, entries = storing_of(halves, *shape)
        self._pool = int(min(pool_gb * 1e9 / entry_bytes, MIN_POOL + MOST_SIZE * entries.max(initial=0)))
        fitting, ready = np.searchsorted(entries, [self._pool / USUAL_SIZE, self._pool / LEAST_SIZE])
        self._storing = Storing(*(column[:ready].copy() for column in storing))
        self._storing_steps = float(steps[:fitting].max(initial=0))

        sides = forecast(halves, storing.nodes[:fitting], *shape)[middles]
        # A table should be small; but a set is tested against a whole sliced table, which should be full.
        swap = (sides[:, 0, SETS] > sides[:, 1, SETS]) != (table == SLICED)
        self._middles = np.where(swap[:, None], middles[:, ::-1], middles)
        held, streamed = np.where(swap[:, None, None], sides[:, ::-1], sides).transpose(1, 2, 0)
        self._sizes, self._pairs = rounded(held[SETS]), held[SETS] * streamed[SETS]
        passes = 1 if table == DIRECT else np.ceil(held[SETS] / self._layout.room)
        # [middle]: its steps, by the forecast.
        self._reads = STEPS_PER_MIDDLE + held[SETS] + held[WALK] + (streamed[SETS] + streamed[WALK]) * passes
        self._read = READS[table]
        self._correct(1.0)
        arrays = *self._graph, self._graph.first, self._graph.first, *self._storing
        self.memory_bytes = (
            self._pool * entry_bytes + self._layout.table_bytes + sum(each.nbytes for each in arrays)
        )

    def __getstate__(self) -> dict[str, Any]:
        """Each worker stores its own lists, which is quicker than sending them."""
        return {name: value for name, value in vars(self).items() if name != "_lists"}

    @classmethod
    def least_setup(cls, problem: Problem) -> Steps:
        return LEAST_GRAPH

    @classmethod
    def offers(cls, problem: Problem, budget: Budget) -> Iterator[Self]:
        frontiers = shared_graph(problem, budget)
        folding = {Step.FOLDED_EDGE: len(frontiers.exhaustive.target)}
        if budget.buys(folding, reused=True) < 1:
            raise NotApplicable("The graph is too large to divide within the budget.")
        for offer in cls.ways(frontiers, problem.pool_gb):
            budget.spend(folding)
            yield offer

    @classmethod
    def ways(cls, frontiers: FrontierGraph, pool_gb: float) -> Iterator[Self]:
        return (
            cls(frontiers, discarding, pool_gb) for discarding in (True, False)[: 1 + frontiers.leaves_pieces]
        )

    def tried(self, problem: Problem, budget: Budget) -> Self:
        """The forecast can be far out, so it is corrected by the steps of some middles."""
        stored = self._lists.storing_steps if "_lists" in vars(self) else 0
        if not len(self._middles) or budget.buys({self._read: self._storing_steps - stored}, reused=True) < 1:
            return self
        for _ in self._lists.store():
            problem.deadline.check()
        self._storing_steps = self._lists.storing_steps
        budget.spend({self._read: self._storing_steps - stored})
        # Some are picked evenly, since those with the least forecast may be the furthest out.
        chances = 0.8 * self._reads / self._total + 0.2 / len(self._reads)
        each = {self._read: self._correction * float((chances * self._reads).sum()), Step.CALL: 0.5}
        count = int(np.clip(TRIAL_SHARE * budget.buys(each), MIN_TRIED_MIDDLES, MAX_TRIED_MIDDLES))
        picked = np.searchsorted(chances.cumsum(), (default_rng(0).permutation(count) + 0.5) / count)
        left, taken, expected = budget.buys({self._read: 1}), 0.0, 0.0
        for middle in picked.tolist():
            pairs, steps = self._joined(middle, left, problem.deadline)
            budget.spend({self._read: steps})
            if pairs is None and steps < self._correction * self._reads[middle]:
                break
            taken += steps * (UNFINISHED if pairs is None else 1) / chances[middle]
            expected, left = expected + self._reads[middle] / chances[middle], left - steps
            if left <= 0:
                break
        self._correct(float(taken / expected) if expected else self._correction)
        return self

    def terms(self, part: int, parts: int) -> Iterator[int]:
        start, stop = self._bounds(parts)[part : part + 2]
        if start < stop:
            yield from (0 for _ in self._lists.store())
            for pairs, _ in self._lists.pairs(self._middles[start:stop], self._sizes[start:stop]):
                yield pairs * self._weight

    def fingerprint(self, parts: int) -> bytes:
        arrays = self._graph.label, self._middles, self._bounds(parts)
        return self.name.encode() + b"".join(each.tobytes() for each in arrays)

    def draws(self, budget: Budget, least: int, deadline: Deadline) -> list[float]:
        """Importance sampling of middles. A middle's tilings go roughly with its pairs of sets."""
        if not len(self._middles):
            return []
        promise = self._pairs / np.sqrt(self._reads)
        chances = 0.9 * promise / promise.sum() + 0.1 * self._reads / self._total
        each = {self._read: self._correction * float((chances * self._reads).sum()), Step.CALL: 0.5}
        if budget.buys(each) * MAX_DRAW_OVERRUN < least:
            return []
        for _ in self._lists.store():
            deadline.check()
            if budget.buys({self._read: self._lists.storing_steps}) * DRAW_STORING_SHARE < 1:
                break
        size = int(np.clip(budget.buys(each) / least / 2, 1, MAX_MIDDLES_PER_DRAW))
        draws, spent, ends = list[float](), 0.0, chances.cumsum()
        while len(draws) < least or (spent < 1 - DRAW_STORING_SHARE and len(draws) < MAX_DRAWS):
            # Draws that are far behind are given up early, which leaves time for other samples.
            total, allowed = 0.0, MAX_DRAW_OVERRUN * min(1, (len(draws) + 2) / (least + 4))
            for middle in np.searchsorted(ends, default_rng(len(draws)).random(size) * ends[-1]).tolist():
                left = (allowed - spent) * budget.buys({self._read: 1})
                pairs, steps = self._joined(middle, left, deadline)
                budget.spend({self._read: steps})
                if pairs is None:
                    # To drop only this draw would favour the quick ones.
                    return []
                total += pairs / chances[middle]
                spent += 1 / budget.buys({self._read: steps, Step.CALL: 0.5})
            draws.append(float(total) * self._weight / size)
        return draws

    def _joined(self, middle: int, most_steps: float, deadline: Deadline) -> tuple[int | None, int]:
        """One middle's pairs, or None if they take over `most_steps`; and the steps taken."""
        total, taken, one = 0, STEPS_PER_MIDDLE, slice(middle, middle + 1)
        pause = int(np.clip(most_steps, 1, STEPS_PER_CALL))
        for pairs, steps in self._lists.pairs(self._middles[one], self._sizes[one], pause):
            deadline.check()
            total, taken = total + pairs, taken + steps
            if steps >= pause and taken > most_steps:
                return None, taken
        return total, taken

    def _correct(self, correction: float) -> None:
        self._correction, self._total = correction, float(self._reads.cumsum().max(initial=0))
        self.steps = {self._read: min(MAX_STEPS, self._storing_steps + self._total * correction)}

    def _bounds(self, parts: int) -> NDArray[np.intp]:
        """A part is a run of middles, since neighbours read the same lists."""
        return np.searchsorted(self._reads.cumsum(), self._total * (np.arange(parts + 1) / parts), "right")

    @cached_property
    def _lists(self) -> SetLists:
        pool = np.empty(1 + self._pool + SPARE, self._layout.dtype)
        return SetLists(self._graph, self._layout, self._storing, pool)

    def store_in(self, memory: NDArray[np.uint8]) -> None:
        """Use this for the pool. Fresh memory can take longer to map than to fill."""
        self._lists = SetLists(self._graph, self._layout, self._storing, memory.view(self._layout.dtype))
