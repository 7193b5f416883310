"""Estimates in words, with no more digits than they deserve."""

from enumerator.polyhex.count.estimate import Estimate
from enumerator.polyhex.count.methods.search import HUGE
from enumerator.polyhex.count.uncertainty import is_vague
from enumerator.runner.machine import describe_bytes
from enumerator.runner.progress import describe_seconds

YEAR = 365.25 * 86400
# Samples stop measuring a search about here.
MAX_YEARS, MAX_BYTES = 1e7, 1e18


def number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value < 1e9 else f"{value:.2e}".replace("e+", "e")


def duration(seconds: float) -> str:
    if seconds > MAX_YEARS * YEAR:
        return f"over {number(MAX_YEARS)} years"
    if seconds >= 2 * YEAR:
        return f"about {number(seconds / YEAR)} years"
    return f"about {describe_seconds(seconds)}" if seconds >= 0.1 else "under 0.1 s"


def size(count: float) -> str:
    return f"about {describe_bytes(count)}" if count < MAX_BYTES else f"over {describe_bytes(MAX_BYTES)}"


def tilings_of(guess: Estimate) -> str:
    if guess.reason:
        return f"There is no tiling. {guess.reason}"
    if guess.exhaustive:
        return f"Tilings: {guess.tilings:,.0f}, counted: the sample was the whole search."
    if not guess.tilings:
        return "Tilings: the samples met none. That does not show that there are none."
    if guess.tilings >= HUGE:
        return f"Tilings: estimated at over {number(HUGE)}."
    line = (
        f"Tilings: estimated at {number(guess.tilings)} +/- {guess.error / guess.tilings:.0%} "
        f"(one standard error), of which about {number(guess.distinct)} are distinct."
    )
    return line + " Few were met, so it may be far too low." * is_vague(guess.tilings, guess.error)


def counting_of(guess: Estimate) -> str:
    return f"Counting: {duration(guess.cpu_seconds)} of CPU time, by the {guess.method} method."


def listing_of(guess: Estimate, share: float = 1.0) -> str:
    disk = size(share * guess.disk_bytes) if guess.tilings or guess.exhaustive else "an unknown amount"
    return f"Listing: {duration(share * guess.listing_seconds)} of CPU time, and {disk} of disk."
