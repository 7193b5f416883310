"""How quickly the default Nine-Hex tables answer."""

import tempfile
import time
from statistics import median

import numpy as np
from measuring import hexhaust, report

from enumerator import open_tablebase

HARDEST = 198576243, 1


def seconds(function, *arguments) -> float:
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


def main(database: str) -> None:
    hexhaust("ninehex", "run", "--out", database)
    command = "ninehex", "solve", HARDEST[0], "--remove", HARDEST[1], "--db", database
    cold = median(hexhaust(*command, watch_memory=False).seconds for _ in range(11))
    report("ninehex solve, a new process, 82 moves", f"{cold:.2f} s", "1 s; aim 0.3 s", cold < 1)
    draws = np.random.default_rng(0)
    arrangements = draws.permuted(np.tile(np.arange(1, 10), (10**6, 1)), axis=1) @ 10 ** np.arange(9)
    removals = draws.integers(1, 10, 10**6)
    with open_tablebase(database) as tables:
        for call in ("first", "second"):
            took = seconds(tables.lookup, arrangements, removals)
            report(f"a million starts, {call} call", f"{took:.2f} s", "1 s", took < 1)
        starts = [tables.start(*start) for start in zip(arrangements[:1000], removals, strict=False)]
        for start in starts:
            tables.solve(start)
        usual = median(seconds(tables.solve, start) for start in starts)
        hardest = median(seconds(tables.solve, tables.start(*HARDEST)) for _ in range(21))
    for name, took in (("median of 1,000", usual), ("82 moves", hardest)):
        report(f"a solution when warm, {name}", f"{took * 1000:.1f} ms", "10 ms", took < 0.01)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
