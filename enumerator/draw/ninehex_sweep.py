"""A sweep's results in words."""

from enumerator.draw.ninehex_reports import several
from enumerator.jsontype import Json
from enumerator.ninehex.model.reading import CAVEAT


def sweep_text(sweep: Json) -> str:
    lines = [
        f"Box {sweep['box']}, rest {sweep['rest']}: every start of {several(sweep['covers'], 'cover')} "
        f"fitting the clues was searched, in {sweep['cpu_seconds']:,.0f} CPU seconds.",
        f"Covers with a prize arrangement: {sweep['with_prize_arrangement']:,}.",
    ]
    for key, title in (("max_moves", "Hardest start"), ("mean_moves", "Mean length")):
        low, median, high = (round(sweep[key][point], 1) for point in ("min", "median", "max"))
        lines.append(f"{title}: {low:g} to {high:g} moves, median {median:g}.")
    top = sweep["hardest"]
    lines.append(
        f"Hardest of all: {top['hardest_arrangement']} without {top['hardest_removed']}, "
        f"under cover {top['cover']}."
    )
    return "\n".join([*lines, CAVEAT])
