"""Estimates a puzzle's tilings, and what counting or listing them would cost."""

import math
import statistics
from dataclasses import dataclass, replace

import numpy as np

from enumerator.deadline import Clock
from enumerator.errors import InputError
from enumerator.polyhex.count.counting import CountPlan, plan_of, problems
from enumerator.polyhex.count.doubt import is_vague
from enumerator.polyhex.count.guided import guided_samples
from enumerator.polyhex.count.listing import SECONDS_A_VALUE
from enumerator.polyhex.count.methods.search import Sample, Search, sample, sample_for
from enumerator.polyhex.count.planner import Problem
from enumerator.polyhex.model.placements import area_mismatch
from enumerator.polyhex.model.puzzle import Puzzle

# Independent samples, whose spread gives the error.
MIN_SAMPLES, MAX_SAMPLES = 10, 1_000
# Stored tilings share their first pieces with their neighbours, so a piece takes far less than a byte.
BYTES_A_PIECE = 0.25


@dataclass(frozen=True)
class Estimate:
    """Estimated, not counted. A `tilings` of 0 means that the samples met none, unless `exhaustive`.

    `error` is one standard error of `tilings`, and `seconds_error` of `listing_seconds`, from
    sampling alone. Times are CPU seconds on a core like the one in docs/benchmarks.md.
    """

    tilings: float
    error: float
    distinct: float  # as if no tiling were symmetric
    method: str  # that a count would use
    cpu_seconds: float  # to count
    listing_seconds: float
    seconds_error: float
    disk_bytes: float
    exhaustive: bool  # the sample was the whole search
    reason: str | None = None  # why there is no tiling, if the areas show it


def estimate(puzzle: Puzzle, method: str = "auto", effort: float = 1.0) -> Estimate:
    """Samples for about `effort` CPU seconds, with fixed seeds. Raises InputError."""
    if not 0 < effort < math.inf:
        raise InputError(f"The effort is a number of seconds above 0, not {effort:g}.")
    problem = next(problems(puzzle, method, Clock()), None)
    if problem is None:
        return Estimate(0, 0, 0, "areas", 0, 0, 0, 0, exhaustive=True, reason=area_mismatch(puzzle))
    return sharpened(estimate_of(problem, plan_of(problem), effort), problem, effort)


def sharpened(guess: Estimate, problem: Problem, effort: float) -> Estimate:
    """If the blind samples met few tilings or none, guided ones of the same effort take their place."""
    if guess.exhaustive or not is_vague(guess.tilings, guess.error):
        return guess
    samples = guided_samples(problem.puzzle, problem.most_pieces, MIN_SAMPLES, effort, problem.clock)
    tilings, error = _mean_and_error(samples)
    if not tilings:
        return guess
    distinct = tilings / len(problem.group)
    return replace(
        guess, tilings=tilings, error=error, distinct=distinct, disk_bytes=distinct * _bytes_a_tiling(problem)
    )


def estimate_of(problem: Problem, plan: CountPlan | None, effort: float, tuned: bool = True) -> Estimate:
    """Without a plan, the count is priced as a search. Only a `tuned` search prices a listing fairly."""
    search = problem.search if tuned else problem.first_search
    counters = plan.counters if plan else (search,)
    samples = _samples(search, effort, problem.clock)
    tilings, error = _mean_and_error([found.tilings for found in samples])
    search_seconds, search_error = _mean_and_error([found.seconds for found in samples])
    distinct = tilings / len(problem.group)
    writing = float(problem.cover.copies.sum()) * SECONDS_A_VALUE / len(problem.group)
    return Estimate(
        tilings=tilings,
        error=error,
        distinct=distinct,
        method=counters[0].method,
        cpu_seconds=sum(search_seconds if one is search else one.seconds for one in counters),
        listing_seconds=search_seconds + tilings * writing,
        seconds_error=search_error + error * writing,
        disk_bytes=distinct * _bytes_a_tiling(problem),
        exhaustive=samples[0].exhaustive,
    )


def _bytes_a_tiling(problem: Problem) -> float:
    cover = problem.cover
    return BYTES_A_PIECE * cover.area / float(np.average(cover.orders, weights=cover.copies))


def _samples(search: Search, effort: float, clock: Clock) -> list[Sample]:
    searcher, first = search.searcher, search.sample
    if first.exhaustive:
        return [first]
    if first.spent * 2 < effort / MIN_SAMPLES:
        first = sample_for(searcher, effort / MIN_SAMPLES, clock)
    if first.exhaustive:
        return [first]
    # The first only sets the size: it was picked for looking cheap, which would bias the mean.
    shrunk = int(first.population * effort / (MIN_SAMPLES * first.spent))
    population = min(first.population, max(searcher.first_population, shrunk))
    count = min(MAX_SAMPLES, max(2, round(effort / first.spent * first.population / population)))
    samples = [sample(searcher, population, clock, seed) for seed in range(1, count + 1)]
    # The spread of only two or three samples is often far too small.
    if any(found.tilings for found in samples):
        samples += [sample(searcher, population, clock, seed) for seed in range(count + 1, MIN_SAMPLES + 1)]
    return samples


def _mean_and_error(values: list[float]) -> tuple[float, float]:
    error = statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0.0
    return statistics.fmean(values), error
