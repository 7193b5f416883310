"""Times long polyhex jobs on Ray, as whole commands: the 5x22 count, its scaling, and a listing's memory.

It needs two idle cores.
"""

import json
import tempfile
from pathlib import Path

from measuring import hexhaust, report

TILINGS_5X22 = 212_121_874_086
LISTED = 15_000_000


def time_5x22():
    runs = {workers: hexhaust("job", "pentahexes-5x22", "--workers", workers, "--json") for workers in (2, 1)}
    answers = [json.loads(run.stdout) for run in runs.values()]
    assert [answer["tilings"] for answer in answers] == [TILINGS_5X22] * 2
    one, two = runs[1], runs[2]
    report("5x22, two workers", f"{two.seconds:.0f} s", "5 minutes", two.seconds <= 300)
    report("5x22, CPU time", f"{answers[0]['cpu_seconds']:.0f} s")
    report("5x22, largest process", f"{two.peak_bytes / 1e6:.0f} MB", "under 1 GB", two.peak_bytes < 1e9)
    report("5x22, one worker", f"{one.seconds:.0f} s")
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
