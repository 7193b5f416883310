"""Estimates a problem's tilings, and what counting or listing them would cost.

Three kinds of sample give the tilings, each unbiased: the counting method's own shards, if its terms are
never negative; else blind samples of the search; and if those are vague, guided ones.
"""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple, Self

import numpy as np

from enumerator.cover import prices
from enumerator.cover.counting import plan_of
from enumerator.cover.find.resampling import resampled_counts
from enumerator.cover.methods.method import Method
from enumerator.cover.methods.search import Sample, Search, sample, sample_for
from enumerator.cover.pace import machine_factor
from enumerator.cover.planner import Planner, price
from enumerator.cover.prices import budget_of, seconds_of
from enumerator.cover.steps import Step
from enumerator.cover.uncertainty import is_vague
from enumerator.deadline import Deadline
from enumerator.errors import InputError

# Independent samples, whose spread gives the error.
MIN_SAMPLES, MAX_SAMPLES = 10, 1_000
# The least guided sample takes a second on so many cells, and grows as their square.
GUIDED_CELLS = 600
# Stored tilings share their first pieces with their neighbours, so a piece takes far less than a byte.
BYTES_PER_PIECE = 0.25
LARGEST_FLOAT = 1e300
# What pricing the methods may take at most, which is for the largest frontier graph.
PLANNING_BYTES = 2_500_000_000


@dataclass(frozen=True)
class Estimate:
    """Estimated, not counted, unless `exhaustive`. An estimate of 0 means only that no sample met one.

    `error` is one standard error of `tilings`, and `seconds_error` of `listing_seconds`, from sampling
    alone. Times are standard CPU seconds, until `on_this_machine`. A number too large for
    a float is an int.
    """

    tilings: float
    error: float
    distinct: float  # unless `exhaustive`, as if no tiling were symmetric
    method: str  # that a count would use
    cpu_seconds: float  # to count
    listing_seconds: float
    seconds_error: float
    disk_bytes: float
    exhaustive: bool  # `tilings` and `distinct` are exact
    reason: str | None = None  # why there is no tiling, if that is seen without a search
    assumed_fewest: int | None = None  # samples with fewer pieces met no tiling, which proves nothing
    may_be_quicker: bool = False  # to count: with more effort, more methods would be priced
    distinct_with_reflections: int | None = None  # only if counted, and each kind has a twin

    @property
    def caveat(self) -> str | None:
        """What the figure and its error do not say."""
        if self.exhaustive:
            return None
        if not self.tilings:
            return "The samples met none. That does not show that there are none."
        unproved = f"That supposes {self.assumed_fewest} pieces to be the fewest, which is not proved."
        warnings = [unproved] * bool(self.assumed_fewest)
        warnings += ["Few were met, so it may be far too low."] * is_vague(self.tilings, self.error)
        return " ".join(warnings) or None

    def on_this_machine(self) -> Self:
        times = self.cpu_seconds, self.listing_seconds, self.seconds_error
        counting, listing, error = (_plain(Decimal(each) * Decimal(machine_factor())) for each in times)
        return replace(self, cpu_seconds=counting, listing_seconds=listing, seconds_error=error)

    def of_first(self, limit: int) -> Self:
        """With the time and disk to list only so many distinct tilings."""
        share = limit / Decimal(max(limit, self.distinct))
        seconds, size = (_plain(share * Decimal(whole)) for whole in (self.listing_seconds, self.disk_bytes))
        return replace(self, listing_seconds=seconds, disk_bytes=size)


class _Mean(NamedTuple):
    value: Decimal
    error: Decimal = Decimal(0)


class Allowance(NamedTuple):
    """What a count may be predicted to take, for it to be made in place of an estimate."""

    seconds: float = 0.0
    memory_bytes: int = PLANNING_BYTES


def check_effort(effort: float) -> None:
    if not 0 < effort < math.inf:
        raise InputError(f"The effort is a number of seconds above 0, not {effort:g}.")


def planning_seconds(effort: float, allowance: Allowance, slowness: float = 1.0) -> float:
    """The standard seconds that an estimate may spend on planning. Raises InputError."""
    check_effort(effort)
    own, for_count = (
        prices.FREE_PLANNING_SECONDS + prices.PLANNING_SHARE * each for each in (effort, allowance.seconds)
    )
    return max(_uncached(own, 1 / prices.UNCACHED_STEP_COST), for_count) / slowness


def _uncached(seconds: float, factor: float) -> float:
    """With the factor on the part of the planning that outgrows the caches."""
    return seconds + (factor - 1) * max(0, seconds - prices.CACHED_PLANNING_SECONDS)


def estimate_of(planner: Planner, effort: float, allowance: Allowance, slowness: float = 1.0) -> Estimate:
    """It counts where that is allowed, or where samples are vague or exhaustive and a count is as quick.

    The `effort` is in the seconds of a machine that takes `slowness` of them for a standard second.
    """
    method = planner.method
    plan = plan_of(planner) if price(method) < prices.FOR_EVER_SECONDS else None
    methods = plan.methods if plan else (method,)
    seconds = plan.seconds if plan and plan.memory_bytes <= allowance.memory_bytes else math.inf
    is_allowed = seconds * method.doubt <= allowance.seconds
    # Planning that went past its free time, the listing's included, has used up some of the effort.
    _listing_search(planner, method)
    planning = _uncached(planner.spent_seconds * slowness, prices.UNCACHED_STEP_COST)
    overrun = max(0, planning - prices.FREE_PLANNING_SECONDS)
    effort -= min(prices.PLANNING_SHARE * effort, overrun)
    guided = min(effort, prices.FREE_GUIDED_SECONDS + prices.GUIDED_SHARE * effort) / slowness
    blind = (1 - prices.GUIDED_SHARE) * effort / slowness
    guess = sampled(
        planner, methods, min(blind, prices.LISTING_SHARE * seconds + 1e-9) if is_allowed else blind
    )
    is_unclear = is_vague(guess.tilings, guess.error)
    if plan and (is_allowed or guess.exhaustive or (is_unclear and seconds <= guided)):
        counted = plan.here(planner.problem.deadline)
        exact = _with_tilings(guess, planner, _Mean(Decimal(counted.tilings or 0)))
        exact = replace(exact, distinct_with_reflections=counted.distinct_with_reflections)
        return replace(exact, tilings=counted.tilings or 0, distinct=counted.distinct or 0, exhaustive=True)
    return replace(sharpened(guess, planner, guided), may_be_quicker=planner.was_hurried)


def sharpened(guess: Estimate, planner: Planner, effort: float) -> Estimate:
    """If the estimate is vague, guided samples take its place, unless they are vaguer still."""
    if (
        guess.exhaustive
        or not is_vague(guess.tilings, guess.error)
        or (planner.problem.cover.area / GUIDED_CELLS) ** 2 > effort
    ):
        return guess
    counts = resampled_counts(planner.problem, MIN_SAMPLES, effort)
    if not 0 < max(counts) < math.inf:
        return guess
    guided = _with_tilings(guess, planner, _mean(counts))
    return guess if guess.tilings and guess.error / guess.tilings < guided.error / guided.tilings else guided


def sampled(planner: Planner, methods: Sequence[Method], effort: float, for_listing: bool = True) -> Estimate:
    """From unguided samples alone. `exhaustive` says only that `tilings` is exact.

    The first method counts all the tilings. Unless it is a search or `for_listing`, the listing is priced
    roughly.
    """
    method, budget, deadline = methods[0], budget_of(effort), planner.problem.deadline
    draws = method.draws(budget, MIN_SAMPLES, deadline)
    if for_listing:
        search = _listing_search(planner, method)
    else:
        search = method if isinstance(method, Search) else planner.first_search
    left = max(prices.FALLBACK_SHARE * effort, effort - seconds_of(budget.spent))
    samples = _samples(search, prices.LISTING_SHARE * effort if draws else left, deadline)
    searching = _mean(seconds_of(each.steps) for each in samples)
    counting = searching.value if method is search else Decimal(price(method))
    guess = Estimate(
        tilings=0,
        error=0,
        distinct=0,
        method=method.name,
        cpu_seconds=_plain(counting + Decimal(planner.spent_seconds + sum(map(price, methods[1:])))),
        listing_seconds=_plain(searching.value),
        seconds_error=_plain(searching.error),
        disk_bytes=0,
        exhaustive=samples[0].exhaustive,
    )
    tilings = _mean(draws if draws and not guess.exhaustive else (each.tilings for each in samples))
    return _with_tilings(guess, planner, tilings)


def _listing_search(planner: Planner, method: Method) -> Search:
    # A count's search may break more symmetry than a listing's can.
    if isinstance(method, Search) and len(planner.problem.widest_group) == len(planner.problem.group):
        return method
    first = planner.first_search
    return planner.search if price(first) < prices.HOPELESS_SECONDS else first


def _with_tilings(guess: Estimate, planner: Planner, tilings: _Mean) -> Estimate:
    """The estimate with other tilings, and with the time and disk to write those."""
    cover, symmetries = planner.problem.cover, len(planner.problem.group)
    writing = Decimal(seconds_of({Step.STORED_PIECE: float(cover.copies.sum())}) / symmetries)
    pieces = cover.area / float(np.average(cover.orders, weights=cover.copies)) if cover.area else 0
    return replace(
        guess,
        tilings=_plain(tilings.value),
        error=_plain(tilings.error),
        distinct=_plain(tilings.value / symmetries),
        listing_seconds=_plain(
            Decimal(guess.listing_seconds) + (tilings.value - Decimal(guess.tilings)) * writing
        ),
        seconds_error=_plain(Decimal(guess.seconds_error) + (tilings.error - Decimal(guess.error)) * writing),
        disk_bytes=_plain(tilings.value / symmetries * Decimal(BYTES_PER_PIECE * pieces)),
    )


def _samples(search: Search, effort: float, deadline: Deadline) -> list[Sample]:
    first, effort = search.sample, effort / prices.SAMPLED_STEP_COST
    if not first.exhaustive and seconds_of(first.spent) * 2 < effort / MIN_SAMPLES:
        first = sample_for(search, budget_of(effort / MIN_SAMPLES), deadline)
    if first.exhaustive or first.abandoned:
        return [first]
    # The first only sets the size: it was picked for looking cheap, which would bias the mean.
    spent = seconds_of(first.spent)
    shrunk = int(first.population * effort / (MIN_SAMPLES * spent))
    population = min(first.population, max(search.first_population, shrunk))
    count = min(MAX_SAMPLES, max(2, round(effort / spent * first.population / population)))
    samples = [sample(search, population, deadline, seed) for seed in range(1, count + 1)]
    # The spread of only two or three samples is often far too small.
    if any(found.tilings for found in samples):
        samples += [sample(search, population, deadline, seed) for seed in range(count + 1, MIN_SAMPLES + 1)]
    return samples


def _mean(samples: Iterable[float | Decimal]) -> _Mean:
    values = list(map(Decimal, samples))
    error = statistics.stdev(values) / Decimal(len(values)).sqrt() if len(values) > 1 else Decimal(0)
    return _Mean(statistics.mean(values), error)


def _plain(value: Decimal) -> float:
    return float(value) if value < LARGEST_FLOAT else int(value)
