"""Estimates a puzzle's tilings, and what counting or listing them would cost."""

from dataclasses import replace

from enumerator.cover.estimate import Allowance, Estimate, estimate_of, planning_seconds
from enumerator.cover.pace import machine_factor
from enumerator.cover.planner import AUTO
from enumerator.cover.pool import POOL_GB
from enumerator.cover.prices import MIN_SLOWNESS, SLOWNESS_PER_FACTOR
from enumerator.deadline import Deadline
from enumerator.polyform.count.counting import ruled_out_by_area
from enumerator.polyform.count.instance import Instance, first_with_tilings
from enumerator.polyform.model.puzzle import Puzzle
from enumerator.polyform.model.stock import stock_of


def estimate_here(
    puzzle: Puzzle, method: str = AUTO, effort: float = 1.0, pool_gb: float = POOL_GB
) -> Estimate:
    """With the effort and the times in this machine's seconds. A slow one takes fewer samples."""
    slowness = max(MIN_SLOWNESS, SLOWNESS_PER_FACTOR * machine_factor())
    return estimate(puzzle, method, effort, pool_gb=pool_gb, slowness=slowness).on_this_machine()


def estimate(
    puzzle: Puzzle,
    method: str = AUTO,
    effort: float = 1.0,
    allowance: Allowance | None = None,
    pool_gb: float = POOL_GB,
    slowness: float = 1.0,
) -> Estimate:
    """Samples for about `effort / slowness` standard seconds, alike on every machine. Raises InputError."""
    allowance = allowance or Allowance()
    planning = planning_seconds(effort, allowance, slowness)
    guesses: list[Estimate] = []

    def work(instance: Instance) -> Estimate:
        guess = estimate_of(instance.planner, effort, allowance, slowness)
        guesses.append(replace(guess, reason=instance.reason))
        if all(guess.exhaustive for guess in guesses[:-1]) or not instance.most_pieces:
            return guesses[-1]
        pieces = instance.most_pieces + len(stock_of(puzzle).laid) - puzzle.open
        return replace(guesses[-1], exhaustive=False, assumed_fewest=pieces)

    guess = first_with_tilings(
        puzzle, method, Deadline(), work, lambda guess: guess.tilings, planning, pool_gb
    )
    if guess:
        return guess
    none = ruled_out_by_area(puzzle)
    guess = Estimate(0, 0, 0, none.method, 0, 0, 0, 0, exhaustive=True, reason=none.reason)
    return replace(guess, distinct_with_reflections=none.distinct_with_reflections)
