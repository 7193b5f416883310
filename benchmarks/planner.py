"""Holds the planner to its targets, on the puzzles of planner.toml.

python benchmarks/planner.py [counts] [estimates] [shards] [--only WORDS]

Times are CPU seconds on one core, without compiling. Prices are this machine's, as a user sees them.
"""

import argparse
import statistics
import tomllib
from contextlib import suppress
from pathlib import Path

from measuring import report

from enumerator.cover.counting import plan_of
from enumerator.cover.methods.method import NotApplicable
from enumerator.cover.pace import machine_factor
from enumerator.cover.planner import all_methods
from enumerator.deadline import Deadline, OutOfTime
from enumerator.grids import all_grids
from enumerator.kernels.jit import work_seconds
from enumerator.load import load_puzzle
from enumerator.polyform.count.estimate import estimate_here
from enumerator.polyform.count.instance import first_with_tilings
from enumerator.polyform.files.puzzle_file import puzzle_from_keys

LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
WIDE = "pentahexes-5x22", "pentahexes-hexagon-1", "pentahexes-triangle-6", "pentahexes-10x11"
EFFORTS, SHARDS = (0.5, 3), 64
SHARDED = {
    "dlx": {"shape": "parallelogram 5 7", "orders": [5], "use": "some"},
    "bitboard": {"shape": "parallelogram 5 9", "orders": [5], "use": "some"},
    "frontier": {"shape": "parallelogram 4 20", "orders": [5], "use": "some"},
    "meet": {"shape": "parallelogram 5 14", "orders": [5], "use": "some"},
}


class CpuDeadline(Deadline):
    def __init__(self, seconds):
        self._end = work_seconds() + seconds

    def left(self):
        return self._end - work_seconds()


def puzzles(only):
    for command, grid in all_grids().items():
        for entry in LISTED[command]:
            is_named = isinstance(entry, str)
            name = f"{command} {entry if is_named else ' '.join(map(str, entry.values()))}"
            if only in name:
                yield name, load_puzzle(entry, grid=grid) if is_named else puzzle_from_keys(entry, grid=grid)


def timed(work, *arguments):
    began = work_seconds()
    return work(*arguments), work_seconds() - began


def planned(puzzle, method, deadline):
    return first_with_tilings(puzzle, method, deadline, lambda it: (plan_of(it.planner), it.planner), bool)


def much_quicker(puzzle, chosen, tilings, seconds):
    """The methods that take under half the time, and a second less. Each is stopped there."""
    limit = min(seconds / 2, seconds - 1)
    for method in all_methods().keys() - {chosen} if limit > 0 else ():
        with suppress(NotApplicable, OutOfTime):
            deadline = CpuDeadline(limit)
            assert planned(puzzle, method, deadline)[0].here(deadline).tilings == tilings
            deadline.check()
            yield method


def counts(only):
    print(f"{'':70}{'method':10}{'plan':>7}{'count':>7}{'price':>7}")
    ratios, wrong, slow, total = [], [], [], 0
    for name, puzzle in puzzles(only):
        (plan, planner), planning = timed(planned, puzzle, "auto", Deadline())
        counted, counting = timed(plan.here)
        price, whole = (plan.seconds + planner.spent_seconds) * machine_factor(), planning + counting
        quicker = list(much_quicker(puzzle, plan.method, counted.tilings, whole))
        print(f"{name:70.69}{plan.method:10}{planning:7.2f}{counting:7.2f}{price:7.2f}", *quicker, flush=True)
        # A graph is part of the count that uses it, so planning is what naming the method would save.
        if planning > 2 and planning - timed(planned, puzzle, plan.method, Deadline())[1] > max(2, whole / 5):
            slow.append(name)
        ratios += [whole / price] * (whole > 1)
        wrong, total = wrong + [name] * bool(quicker), total + 1
    report("Twice the best method, or a second more", f"{total - len(wrong)} of {total}", "all", not wrong)
    report("Planning within a fifth, or 2 s", f"{total - len(slow)} of {total}", "all", not slow)
    if ratios:
        near = sum(1 / 3 <= ratio <= 3 for ratio in ratios)
        report(
            "Within a factor of 3 of the price", f"{near} of {len(ratios)}", "95%", near >= 0.95 * len(ratios)
        )
        report("Time over price", f"{min(ratios):.2f}, {statistics.median(ratios):.2f}, {max(ratios):.2f}")


def estimates(only):
    wide = [(name, load_puzzle(name)) for name in WIDE if only in name]
    for effort in EFFORTS:
        times = {
            name: timed(estimate_here, puzzle, "auto", effort)[1] for name, puzzle in [*puzzles(only), *wide]
        }
        name, target = max(times, key=times.get), effort + 2
        title = f"Longest of {len(times)} estimates, effort {effort}"
        report(title, f"{times[name]:.2f} s", f"{target} s", times[name] <= target)
        print(f"  ({name})")


def shards(only):
    for method in (method for method in SHARDED if only in method):
        puzzle = puzzle_from_keys(SHARDED[method])
        (whole, _), (split, _) = (planned(puzzle, method, Deadline()) for _ in range(2))
        counted, once = timed(whole.here)
        total, seconds = timed(split.total, map(split.run, split.shards(SHARDS)))
        assert total == (counted.tilings, counted.distinct)
        figure = f"{seconds:.1f} s over {once:.1f} s"
        report(f"{SHARDS} shards against one, by {method}", figure, "1.2 times", seconds <= 1.2 * once)


PARTS = {part.__name__: part for part in (counts, estimates, shards)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--only", default="", help="just the puzzles whose names have these words")
    arguments = parser.parse_args()
    report("This machine's factor", f"{machine_factor():.2f}")
    for part in arguments.parts:
        PARTS[part](arguments.only)
