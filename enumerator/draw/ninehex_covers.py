"""In words: what a sweep found, and the verdict on one cover."""

from enumerator.draw.ninehex_reports import several, verdict_text, why_lines
from enumerator.jsontype import Json
from enumerator.ninehex.model.box import Box


def cover_verdict_text(verdict: Json) -> str:
    """`verdict` has the figures of a search, and the census's reasons."""
    lines = [f"This cover {'fits' if verdict['fits_clues'] else 'does not fit'} the leaflet's clues."]
    if example := next(filter(None, map(verdict["examples"].get, ("solver", "rule3", "challenger"))), None):
        lines += [f"Why {example['arrangement']} fails:", *why_lines(example)]
    return "\n".join([*lines, verdict_text(verdict)])


def sweep_text(sweep: Json) -> str:
    box, like = Box.from_json(sweep), isinstance(sweep.get("cuts"), list)
    which = "with the same cuts, fitting the clues or not," if like else "fitting the clues"
    lines = [
        f"Box {box.title}, rest {sweep['rest']}: every start of {several(sweep['covers'], 'cover')} "
        f"{which} was searched, in {sweep['cpu_seconds']:,.0f} CPU seconds.",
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
    return "\n".join([*lines, box.caveat])
