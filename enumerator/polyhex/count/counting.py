"""Counts a puzzle's tilings, at once or in shards."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from enumerator.deadline import Clock, OutOfTime
from enumerator.errors import HexhaustError
from enumerator.jit import work_seconds
from enumerator.jsontype import Json
from enumerator.polyhex.count.planner import Counter, Problem, check_method
from enumerator.polyhex.model.exact_cover import piece_limits
from enumerator.polyhex.model.placements import area_mismatch
from enumerator.polyhex.model.puzzle import Puzzle

# Short shards keep the last workers from waiting, and lose little to a crash; but each costs a commit.
SECONDS_A_SHARD = 0.5
USUAL_SHARDS = 1_000
LONG_SHARD_SECONDS = 60
MAX_SHARDS = 20_000
# With `fewest`, a number of pieces that looks too small is ruled out while planning, if it is this cheap.
CHEAP_SECONDS = 1.0


@dataclass(frozen=True)
class Count:
    """`tilings` and `distinct` are exact, or None if the time ran out."""

    tilings: int | None
    distinct: int | None
    method: str
    cpu_seconds: float
    reason: str | None = None  # why there is no tiling, if the areas show it


@dataclass(frozen=True)
class CountPlan:
    """A count that is ready to run. It can be pickled."""

    # The first counts all tilings; each other, those that one symmetry leaves unchanged.
    counters: tuple[Counter, ...]
    symmetries: int
    most_pieces: int | None = None

    @property
    def method(self) -> str:
        return self.counters[0].method if self.counters else "areas"

    @property
    def seconds(self) -> float:
        return sum(counter.seconds for counter in self.counters)

    def shards(self, count: int | None = None) -> list[Json]:
        return shard_specs(self.counters, count or shards_for(self.seconds))

    def run(self, spec: Json, clock: Clock | None = None) -> Json:
        """One shard's part of each counter's sum. A part may be negative."""
        clock, sums = clock or Clock(), [0] * len(self.counters)
        for index, counter in enumerate(self.counters):
            for term in counter.terms(spec["part"], spec["parts"]):
                clock.check()
                sums[index] += term
        return {"tilings": sum(sums[:1]), "unchanged": sum(sums)}

    def total(self, summaries: Iterable[Json]) -> tuple[int, int]:
        """`tilings` and `distinct`, from the summaries of all the shards."""
        tilings = unchanged = 0
        for summary in summaries:
            tilings, unchanged = tilings + summary["tilings"], unchanged + summary["unchanged"]
        if unchanged % self.symmetries or not 0 <= tilings <= unchanged:
            raise HexhaustError("The shards' counts break Burnside's lemma: one is missing or wrong.")
        return tilings, unchanged // self.symmetries

    def here(self, clock: Clock | None = None) -> tuple[int, int]:
        """`tilings` and `distinct`, counted in this process."""
        return self.total([self.run({"part": 0, "parts": 1}, clock)])


def shards_for(seconds: float) -> int:
    usual = min(USUAL_SHARDS, seconds / SECONDS_A_SHARD)
    return max(1, math.ceil(min(MAX_SHARDS, max(usual, seconds / LONG_SHARD_SECONDS))))


def shard_specs(counters: Sequence[Counter], parts: int) -> list[Json]:
    """`cut` tells apart plans that split the same puzzle differently, whose shards must never mix."""
    cut = hashlib.sha256(b"".join(counter.fingerprint(parts) for counter in counters)).hexdigest()[:12]
    return [{"part": part, "parts": parts, "cut": cut} for part in range(parts)]


def plan_of(problem: Problem) -> CountPlan:
    return CountPlan(
        (problem.counter(), *problem.symmetric_counters()), len(problem.group), problem.most_pieces
    )


def problems(puzzle: Puzzle, method: str, clock: Clock) -> Iterator[Problem]:
    """What to solve in turn, until one has a tiling; nothing if the areas differ.

    There are several only with `fewest`, and those that are quickly seen to have no tiling are left out.
    """
    check_method(method)
    limits = [] if area_mismatch(puzzle) else piece_limits(puzzle)
    for most_pieces in limits:
        problem = Problem(puzzle, method, most_pieces, clock)
        if most_pieces != limits[-1] and not problem.search.sample.tilings:
            search = CountPlan((problem.search,), 1)
            if search.seconds < CHEAP_SECONDS and search.here(clock) == (0, 0):
                continue
        yield problem


def plan_count(puzzle: Puzzle, method: str = "auto") -> CountPlan:
    """The same on every machine. With `fewest`, a total of 0 rules out only up to `most_pieces` pieces."""
    problem = next(problems(puzzle, method, Clock()), None)
    return plan_of(problem) if problem else CountPlan((), 1)


def count(puzzle: Puzzle, method: str = "auto", time_limit: float | None = None) -> Count:
    """Count in this process, however long it takes. Raises InputError if the method cannot be used."""
    began, clock = work_seconds(), Clock(time_limit)
    tilings, distinct, used = 0, 0, "areas"
    try:
        for problem in problems(puzzle, method, clock):
            plan = plan_of(problem)
            used = plan.method
            tilings, distinct = plan.here(clock)
            if tilings:
                break
    except OutOfTime:
        return Count(None, None, method if used == "areas" else used, work_seconds() - began)
    return Count(tilings, distinct, used, work_seconds() - began, area_mismatch(puzzle))
