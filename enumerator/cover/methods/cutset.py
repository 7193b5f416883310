"""Counts a region that is too wide for one frontier graph, by cutset conditioning.

Each case of a slit is counted by meeting in the middle of its own graph. A worker holds one at a time.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from enumerator.cover.exact_cover import ExactCover
from enumerator.cover.methods import slits
from enumerator.cover.methods.bitboard import Bitboard
from enumerator.cover.methods.exploration import TooLarge
from enumerator.cover.methods.graph import (
    MAX_LABELS,
    FrontierGraph,
    earlier_graph,
    with_symmetry_broken,
)
from enumerator.cover.methods.meet import MeetInTheMiddle
from enumerator.cover.methods.method import Method, NotApplicable
from enumerator.cover.methods.search import sample
from enumerator.cover.methods.slits import WHOLE, Case, Slit, ranked_slits, spread
from enumerator.cover.problem import Problem
from enumerator.cover.scans import all_frontiers
from enumerator.cover.steps import MAX_STEPS, Budget, Step, Steps, scaled
from enumerator.deadline import Deadline
from enumerator.kernels.intrinsics import CACHE_LINE_BYTES, aligned

# The plan's cases expect about so many frontiers at most.
MAX_FRONTIERS = 3e8
# A case gets another scan if its graph has too many edges, or its meeting too many reads for each edge.
# If that does not help it is split again, unless the reads are few enough for the pool's size.
MAX_CASE_EDGES, MAX_READS_PER_BYTE, MAX_READS_PER_EDGE = 25_000_000, 11, 1000
# The most memory that building and dividing a graph takes.
BYTES_PER_EDGE = 28
MAX_PARTS, MAX_TABLE_BITS = 20_000, 100_000_000
# A slit at best halves the frontier, so no cases can narrow a region that expects more frontiers than this.
MAX_REGION_FRONTIERS = 1e20
# Before a trial, the meetings' reads are guessed as the greater of two figures, fitted to the pentahexes:
# so many for each partial tiling with half the pieces, from a sample of this size; or for each frontier.
READS_PER_HALF_TILING, POPULATION, READS_PER_FRONTIER, UNTRIED_DOUBT = 0.3, 4000, 1000, 10.0
# A trial sets up so many cases, each for about these steps.
MIN_TRIED_CASES, MAX_TRIED_CASES = 3, 12
CASE_SCAN = {Step.SCAN_CELL: 3 * slits.QUICK_SCAN_STEPS + slits.SCAN_STEPS}
CASE_SETUP = CASE_SCAN | {Step.EXPLORED_EDGE: MAX_CASE_EDGES / 2, Step.FOLDED_EDGE: MAX_CASE_EDGES / 3}
TOO_WIDE = "The region is too wide for a cutset to narrow it enough."


class CutsetConditioning(Method):
    name, turn = "cutset", 40

    def __init__(self, problem: Problem, edges: float = 0, rank: int = 0) -> None:
        """Its one graph would have about so many `edges`. A slit of another `rank` can confirm a count."""
        cover, frontiers = problem.cover, all_frontiers(problem.cover.adjacent, problem.scans[0])
        if cover.cells * len(cover.kind) > MAX_TABLE_BITS or frontiers > MAX_REGION_FRONTIERS:
            raise NotApplicable(TOO_WIDE)
        if np.count_nonzero(cover.without_idle_kinds().copies == 1) > MAX_LABELS:
            raise NotApplicable(f"A frontier graph takes at most {MAX_LABELS} different pieces.")
        self._line = Slit(with_symmetry_broken(problem, problem.scans[0]))
        self._problem, self._pool_gb, self._edges, self._rank = problem, problem.pool_gb, edges, rank
        self.memory_bytes = BYTES_PER_EDGE * MAX_CASE_EDGES + int(self._pool_gb * 1e9)

    def __getstate__(self) -> dict[str, object]:
        """Workers are sent the slit and its cases, but no pool."""
        state = {"slit": self.slit} | vars(self)
        return {name: value for name, value in state.items() if name not in ("_problem", "_line", "_pool")}

    @classmethod
    def least_setup(cls, problem: Problem) -> Steps:
        """Where one graph fits, it serves better than any cases."""
        is_refused = isinstance(earlier_graph(problem), TooLarge)
        return scaled(CASE_SETUP, MIN_TRIED_CASES) if is_refused else {Step.CALL: math.inf}

    @classmethod
    def offers(cls, problem: Problem, budget: Budget) -> Iterator[Self]:
        """Finding the cases takes seconds, so the steps are at first only guessed."""
        edges = getattr(earlier_graph(problem), "edges", 0)
        offer = cls(problem, edges)
        offer.steps = {
            Step.EXPLORED_EDGE: edges,
            Step.FOLDED_EDGE: edges / 2,
            Step.DIRECT_READ: offer.guessed_reads(),
        }
        offer.doubt = UNTRIED_DOUBT
        yield offer

    def guessed_reads(self) -> float:
        cover, reads = self._line.cover, READS_PER_FRONTIER * self._line.expected(WHOLE).frontiers
        with suppress(NotApplicable):
            widths = sample(Bitboard(cover), POPULATION, self._problem.deadline).widths
            halves = widths[min(len(widths) - 1, round(cover.area / cover.orders.max() / 2))]
            reads = max(reads, READS_PER_HALF_TILING * halves)
        return min(MAX_STEPS, reads)

    def tried(self, problem: Problem, budget: Budget) -> Self:
        """Where a sampled case is split again, one part stands for all, as in Knuth's estimate of a tree."""
        if self.doubt == 1 or budget.buys(CASE_SETUP, reused=True) < MIN_TRIED_CASES:
            return self
        count = int(np.clip(budget.buys(CASE_SETUP), MIN_TRIED_CASES, MAX_TRIED_CASES))
        cases, steps, random = self.slit.cases, Counter[Step](), Random(0)
        for case in spread(cases, count):
            weight, parts = len(cases) / min(count, len(cases)), {case: 1}
            while parts:
                part = random.choices(list(parts), list(parts.values()))[0]
                weight *= sum(parts.values()) / parts[part]
                meeting, parts, setup = self._set_up(part, problem.deadline)
                budget.spend(setup)
                steps.update(scaled(setup, weight))
                if meeting:
                    steps.update(scaled(meeting.tried(problem, budget.shared(count)).steps, weight))
        self.steps, self.doubt = dict(steps), 1
        return self

    def terms(self, part: int, parts: int) -> Iterator[int]:
        waiting = self.slit.cases[part::parts]
        while waiting:
            meeting, smaller, _ = self._set_up(waiting.pop(), Deadline())
            waiting += smaller
            yield 0
            yield from meeting.terms(0, 1) if meeting else ()
            del meeting  # before the next is built

    def fingerprint(self, parts: int) -> bytes:
        settings, cover = f"{self.name} {self.slit.cutset} {self.slit.cases}".encode(), self.slit.cover
        return settings + cover.covered.tobytes() + cover.placement.tobytes()

    def shards_wanted(self) -> int:
        return max(1, min(MAX_PARTS, len(self.slit.cases)))

    @cached_property
    def slit(self) -> Slit:
        limit = MAX_FRONTIERS
        if self._edges:
            # On some grids a frontier has many edges.
            limit = min(limit, self._line.expected(WHOLE).frontiers * MAX_CASE_EDGES / self._edges)
        slit = ranked_slits(self._problem, limit)[self._rank]
        slit.split(limit, slits.MAX_CASES, self._problem.deadline)
        return slit

    def _set_up(
        self, case: Case, deadline: Deadline
    ) -> tuple[MeetInTheMiddle | None, dict[Case, int], Steps]:
        """The case's meeting, or else its parts; and the steps that it took to tell."""
        steps, meeting, edges = defaultdict[Step, float](float, CASE_SCAN), None, 0
        for is_retry, cover in enumerate(self.slit.covers_of(case)):
            other, other_edges = self._meeting(cover, MAX_CASE_EDGES - edges, steps, deadline)
            if _reads(other) < _reads(meeting):
                meeting, edges = other, other_edges
            if meeting and (is_retry or _reads(meeting) <= MAX_READS_PER_EDGE * edges):
                break
        most_reads = max(MAX_READS_PER_BYTE * self._pool_gb * 1e9, MAX_READS_PER_EDGE * edges)
        if case.cells < len(self.slit.cutset) and _reads(meeting) > most_reads:
            return None, self.slit.parts(case), steps
        if not meeting:
            raise NotApplicable(TOO_WIDE)
        meeting.store_in(self._pool)
        return meeting, {}, steps

    def _meeting(
        self, cover: ExactCover, max_edges: int, steps: dict[Step, float], deadline: Deadline
    ) -> tuple[MeetInTheMiddle | None, int]:
        """With the edges of its graph; or None and 0, if that is too large. Adds its work to `steps`."""
        try:
            graph = FrontierGraph(cover, max_edges, deadline)
        except TooLarge as refusal:
            steps[Step.EXPLORED_EDGE] += refusal.explored
            return None, 0
        steps[Step.EXPLORED_EDGE] += graph.explored_edges
        steps[Step.FOLDED_EDGE] += len(graph.exhaustive.target)
        return min(MeetInTheMiddle.ways(graph, self._pool_gb), key=_reads), graph.explored_edges

    @cached_property
    def _pool(self) -> NDArray[np.uint8]:
        return aligned((int(self._pool_gb * 1e9) // CACHE_LINE_BYTES + 4) * CACHE_LINE_BYTES)


def _reads(meeting: MeetInTheMiddle | None) -> float:
    return sum(meeting.steps.values()) if meeting else math.inf
