"""Times long polyhex jobs on Ray, as whole commands: the 5x22 count, scaling, and a listing's memory.

It needs two idle cores.
"""

import json
import tempfile
from pathlib import Path

from measuring import hexhaust, report

TILINGS_5X22 = 212_121_874_086
OVER_A_MINUTE = "heptiamond-2a"
LISTED = 15_000_000


def time_5x22():
    run = hexhaust("job", "pentahexes-5x22", "--workers", 2, "--json")
    answer = json.loads(run.stdout)
    assert answer["tilings"] == TILINGS_5X22
    report("5x22, two workers", f"{run.seconds:.0f} s", "5 minutes", run.seconds <= 300)
    report("5x22, CPU time", f"{answer['cpu_seconds']:.0f} s")
    report("5x22, largest process", f"{run.peak_bytes / 1e6:.0f} MB", "under 1 GB", run.peak_bytes < 1e9)


def measure_scaling():
    one, two = (
        hexhaust("polyhex", "count", OVER_A_MINUTE, "--workers", workers, "--json", watch_memory=False)
        for workers in (1, 2)
    )
    assert json.loads(one.stdout)["tilings"] == json.loads(two.stdout)["tilings"]
    report(f"{OVER_A_MINUTE}, one worker and two", f"{one.seconds:.0f} s and {two.seconds:.0f} s")
    gain = one.seconds / two.seconds
    report("Two workers against one", f"{gain:.2f} times as fast", "1.8 times", gain >= 1.8)


def measure_listing(folder):
    puzzle = folder / "puzzle.toml"
    puzzle.write_text('orders = [1, 2, 3, 4]\nshape = "parallelogram 5 8"\n')
    peaks = []
    for limit in (LISTED // 10, LISTED // 10, LISTED):  # The first fills the cache of compiled kernels.
        out = folder / f"db{len(peaks)}"
        run = hexhaust("polyhex", "run", puzzle, "--limit", limit, "--out", out, "--json")
        answer = json.loads(run.stdout)
        assert answer["stored"] == limit
        peaks.append(run.peak_bytes)
    size = sum(file.stat().st_size for file in out.rglob("*.parquet"))
    report("Listing", f"{LISTED / answer['cpu_seconds']:,.0f} tilings a CPU second")
    report("Disk", f"{size / LISTED:.1f} bytes a tiling")
    memory = f"{peaks[1] / 1e6:.0f} MB, then {peaks[2] / 1e6:.0f} MB"
    report(
        f"Memory for {LISTED // 10:,}, then {LISTED:,}",
        memory,
        "flat (within 15%)",
        peaks[2] < 1.15 * peaks[1],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure_listing(Path(scratch))
    time_5x22()
    measure_scaling()
