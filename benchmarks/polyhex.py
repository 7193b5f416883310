"""Counts four puzzles beside `xcover` and `dxz`, in CPU seconds on one core.

Everything is warm. Our times run from the puzzle to `tilings` and `distinct`, set-up included, and are
the median of five. The peers are handed their matrix ready made and run once, since they take a while.
"count" is the method chosen for the user; "search" is the bitboard search alone, which listing needs.
"""

import multiprocessing
import resource
import statistics
import sys
import time
import warnings
from pathlib import Path

import dxz
from measuring import report

from enumerator.polyhex.count.counting import count
from enumerator.polyhex.model.placements import NONE, placements

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.polyhex.count.cases import reference

CASES = ("hexagon37", "diamond_ring", "penta_5x11", "penta_6x10")
MEAN_TARGET, EACH_TARGET = 30, 10
DXZ_SECONDS, DXZ_BYTES = 40, 8 << 30


def options_of(puzzle):
    found = placements(puzzle)
    rows = zip(found.kind.tolist(), found.covered.tolist(), strict=True)
    return [[len(found.cells) + kind, *(cell for cell in cells if cell != NONE)] for kind, cells in rows]


def time_ours(puzzle, expected, method):
    runs = [count(puzzle, method) for _ in range(6)][1:]
    assert all((run.tilings, run.distinct) == expected for run in runs)
    return statistics.median(run.cpu_seconds for run in runs), runs[0].method


def time_xcover(options, expected):
    with warnings.catch_warnings(action="ignore"):
        import xcover

    list(xcover.covers([[0], [1]]))
    began = time.process_time()
    assert sum(1 for _ in xcover.covers(options)) == expected
    return time.process_time() - began


def run_dxz(options, expected, seconds):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (DXZ_SECONDS, DXZ_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (DXZ_BYTES, DXZ_BYTES))
    columns = 1 + max(map(max, options))
    matrix = [int(column in option) for option in options for column in range(columns)]
    began = time.process_time()
    assert dxz.dxz_count(len(options), columns, matrix) == expected
    seconds.value = time.process_time() - began


def time_dxz(options, expected):
    """Its seconds, and whether it finished. It runs apart, so that it can be held to limits."""
    context = multiprocessing.get_context("fork")
    seconds = context.Value("d", 0.0)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    process = context.Process(target=run_dxz, args=(options, expected, seconds))
    process.start()
    process.join()
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds.value or spent, process.exitcode == 0


def main():
    print(f"{'':14}{'xcover':>8}{'dxz':>8}{'count':>8}  {'by':9}{'search':>8}{'dlx':>8}")
    ratios, beats_dxz = {"count": [], "search": []}, {"count": True, "search": True}
    for case in CASES:
        puzzle, expected = reference(f"bench_{case}")
        options = options_of(puzzle)
        auto, method = time_ours(puzzle, expected, "auto")
        search, _ = time_ours(puzzle, expected, "bitboard")
        links = count(puzzle, "dlx")
        assert (links.tilings, links.distinct) == expected
        by_xcover = time_xcover(options, expected[0])
        by_dxz, finished = time_dxz(options, expected[0])
        dxz_text = f"{by_dxz:.2f}" if finished else f">{by_dxz:.0f}"
        ours = f"{auto:8.3f}  {method:9}{search:8.3f}{links.cpu_seconds:8.2f}"
        print(f"{case:14}{by_xcover:8.2f}{dxz_text:>8}{ours}", flush=True)
        for name, seconds in (("count", auto), ("search", search)):
            ratios[name].append(by_xcover / seconds)
            beats_dxz[name] &= seconds < by_dxz
    for name, each in ratios.items():
        mean = statistics.geometric_mean(each)
        print()
        report(f"{name} against xcover", ", ".join(f"{ratio:.0f}x" for ratio in each))
        report("  geometric mean", f"{mean:.0f}x", f"{MEAN_TARGET}x", mean >= MEAN_TARGET)
        report("  least", f"{min(each):.0f}x", f"{EACH_TARGET}x", min(each) >= EACH_TARGET)
        report("  against dxz", "", "faster on each", beats_dxz[name])


if __name__ == "__main__":
    main()
