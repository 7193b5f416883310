"""Estimates a puzzle's tilings, and what counting or listing them would cost."""

import math
import statistics
from dataclasses import dataclass, replace

import numpy as np

from enumerator.deadline import Deadline
from enumerator.errors import InputError
from enumerator.polyhex.count.counting import CountPlan, plan_of
from enumerator.polyhex.count.instance import Instance, first_with_tilings
from enumerator.polyhex.count.listing import SECONDS_PER_VALUE
from enumerator.polyhex.count.methods.search import HUGE, Sample, Search, sample, sample_for
from enumerator.polyhex.count.planner import AUTO
from enumerator.polyhex.count.uncertainty import is_vague
from enumerator.polyhex.find.resampling import resampled_counts
from enumerator.polyhex.model.puzzle import Puzzle
from enumerator.polyhex.model.stock import area_mismatch

# Independent samples, whose spread gives the error.
MIN_SAMPLES, MAX_SAMPLES = 10, 1_000
# Stored tilings share their first pieces with their neighbours, so a piece takes far less than a byte.
BYTES_PER_PIECE = 0.25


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


def estimate(puzzle: Puzzle, method: str = AUTO, effort: float = 1.0) -> Estimate:
    """Samples for about `effort` CPU seconds, with fixed seeds. Raises InputError."""
    if not 0 < effort < math.inf:
        raise InputError(f"The effort is a number of seconds above 0, not {effort:g}.")

    def work(instance: Instance) -> Estimate:
        return sharpened(estimate_of(instance, plan_of(instance), effort), instance, effort)

    guess = first_with_tilings(puzzle, method, Deadline(), work, lambda guess: guess.tilings)
    return guess or Estimate(0, 0, 0, "areas", 0, 0, 0, 0, exhaustive=True, reason=area_mismatch(puzzle))


def sharpened(guess: Estimate, instance: Instance, effort: float) -> Estimate:
    """If the blind samples met few tilings or none, guided ones of the same effort take their place."""
    if guess.exhaustive or not is_vague(guess.tilings, guess.error):
        return guess
    samples = resampled_counts(instance.table, instance.most_pieces, MIN_SAMPLES, effort, instance.deadline)
    tilings, error = _mean_and_error([min(HUGE, found) for found in samples])
    if not tilings:
        return guess
    distinct = tilings / len(instance.group)
    return replace(
        guess,
        tilings=tilings,
        error=error,
        distinct=distinct,
        disk_bytes=distinct * _bytes_a_tiling(instance),
    )


def estimate_of(instance: Instance, plan: CountPlan | None, effort: float, tuned: bool = True) -> Estimate:
    """Without a plan, the count is priced as a search. Only a `tuned` search prices a listing fairly."""
    search = instance.planner.search if tuned else instance.planner.first_search
    methods = plan.methods if plan else (search,)
    samples = _samples(search, effort, instance.deadline)
    tilings, error = _mean_and_error([found.tilings for found in samples])
    search_seconds, search_error = _mean_and_error([found.seconds for found in samples])
    distinct = tilings / len(instance.group)
    writing = float(instance.cover.copies.sum()) * SECONDS_PER_VALUE / len(instance.group)
    return Estimate(
        tilings=tilings,
        error=error,
        distinct=distinct,
        method=methods[0].name,
        cpu_seconds=sum(search_seconds if one is search else one.seconds for one in methods),
        listing_seconds=search_seconds + tilings * writing,
        seconds_error=search_error + error * writing,
        disk_bytes=distinct * _bytes_a_tiling(instance),
        exhaustive=samples[0].exhaustive,
    )


def _bytes_a_tiling(instance: Instance) -> float:
    cover = instance.cover
    return BYTES_PER_PIECE * cover.area / float(np.average(cover.orders, weights=cover.copies))


def _samples(search: Search, effort: float, deadline: Deadline) -> list[Sample]:
    first = search.sample
    if first.exhaustive:
        return [first]
    if first.spent * 2 < effort / MIN_SAMPLES:
        first = sample_for(search, effort / MIN_SAMPLES, deadline)
    if first.exhaustive:
        return [first]
    # The first only sets the size: it was picked for looking cheap, which would bias the mean.
    shrunk = int(first.population * effort / (MIN_SAMPLES * first.spent))
    population = min(first.population, max(search.first_population, shrunk))
    count = min(MAX_SAMPLES, max(2, round(effort / first.spent * first.population / population)))
    samples = [sample(search, population, deadline, seed) for seed in range(1, count + 1)]
    # The spread of only two or three samples is often far too small.
    if any(found.tilings for found in samples):
        samples += [sample(search, population, deadline, seed) for seed in range(count + 1, MIN_SAMPLES + 1)]
    return samples


def _mean_and_error(values: list[float]) -> tuple[float, float]:
    error = statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0.0
    return statistics.fmean(values), error
