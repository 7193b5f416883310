"""The prize under one cover, and why, with no search over positions."""

from collections.abc import Iterable

from enumerator.jsontype import Json
from enumerator.ninehex.census.components import Family, family_of
from enumerator.ninehex.census.prizes import Failures, failures
from enumerator.ninehex.model.clues import cuts_of, fits_clues, sides_of
from enumerator.ninehex.model.reading import (
    GOAL,
    HEXAGONS,
    Arrangement,
    Reading,
    arrangement_number,
    parse_arrangement,
)

# Who picks the removal, and the removals that they may insist on.
_PICKS = {"challenger": HEXAGONS, "rule3": (9,), "solver": ()}


def cover_verdict(reading: Reading) -> Json:
    """Exact counts of winning arrangements, and an example for each reading of the offer."""
    prizes = count_prizes(reading)
    # Rule 3 fails if removing 9 leaves a move but no solution, or if it leaves no move and no removal works.
    by_nine, either = (int(_failures(reading, tried, [9], True).counts[0]) for tried in ([9], HEXAGONS))
    return {
        "reading": reading.to_json(),
        "fits_clues": fits_clues(reading.box, reading.rest, reading.cover),
        "blocked_start": has_blocked_start(reading),
        "prize_arrangements": prizes,
        "rule3_prize_arrangements": by_nine + prizes - either,
        "examples": {picker: winning_example(reading, picker) for picker in _PICKS},
    }


def has_blocked_start(reading: Reading) -> bool:
    return bool(_family(reading).blocked.any())


def count_prizes(reading: Reading) -> int:
    return int(_failures(reading, HEXAGONS, count=True).counts[0])


def winning_example(reading: Reading, picker: str) -> Json | None:
    """An arrangement that wins if `picker` picks the removal, and why each removal that matters fails."""
    for removed in _PICKS[picker]:
        if arrangement := unsolvable_start(reading, removed):
            return _explained(reading, arrangement, [removed])
    prize = _failures(reading, HEXAGONS).first[0]
    return _explained(reading, parse_arrangement(prize), HEXAGONS) if prize else None


def unsolvable_start(reading: Reading, removed: int) -> Arrangement | None:
    """An arrangement that has a first move with this hexagon removed, and no solution."""
    first = _failures(reading, [removed], [removed]).first[0]
    return parse_arrangement(first) if first else None


def obstacle(reading: Reading, arrangement: Arrangement, removed: int) -> str | None:
    """Why the start cannot be solved, or None if it can."""
    family = _family(reading)
    here = family.orders.index(tuple(reading.facing(n) % 3 for n in arrangement)), arrangement.index(removed)
    home = family.orders.index(cuts_of(reading.cover)), removed - 1
    if arrangement == GOAL:
        return None
    if family.blocked[here]:
        return "no half can move"
    if family.blocked[home]:
        return "no half can move in the goal, so no move can lead to it"
    if family.components[here] != family.components[home]:
        return "even with the numbers ignored, the halves can never stand as in the goal"
    sides = [facing // 3 for facing in reading.cover]
    spaces = [arrangement.index(hexagon) for hexagon in HEXAGONS]
    at_home = family.zones[here][:, spaces, sides] == family.zones[home][0, range(9), sides]
    if at_home.all(axis=1).any():
        return None
    for hexagon in sorted(HEXAGONS, key=arrangement.index):
        if not at_home[:, hexagon - 1].any():
            return f"whenever the halves stand as in the goal, half {hexagon} is outside space {hexagon}"
    return "each numbered half can reach its own space, but never all at once"


def _explained(reading: Reading, arrangement: Arrangement, removals: Iterable[int]) -> Json:
    why = [{"removed": removed, "reason": obstacle(reading, arrangement, removed)} for removed in removals]
    return {"arrangement": arrangement_number(arrangement), "why": why}


def _failures(
    reading: Reading, removals: Iterable[int], movable: Iterable[int] = (), count: bool = False
) -> Failures:
    family, sides = _family(reading), sides_of(reading.cover)
    goal = family.orders.index(cuts_of(reading.cover))
    return failures(family, goal, removals, movable, range(sides, sides + 1), count)


def _family(reading: Reading) -> Family:
    return family_of(reading.box, reading.rest, cuts_of(reading.cover))
