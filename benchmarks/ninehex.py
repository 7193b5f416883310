"""The Nine-Hex search beside scipy.sparse.csgraph on the same graph, then the whole jobs.

To time another solver in the same run, name its program. It is called as PROGRAM BOX REST COVER REMOVED,
and must print a JSON object with `positions` and `search_seconds`.
With --sweep, time the shared search beside the search of one cover at a time, and nothing else.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from itertools import groupby
from pathlib import Path

import numpy as np
from measuring import hexhaust, report
from scipy.sparse import csgraph, csr_array

from enumerator.ninehex.model.clues import cuts_of
from enumerator.ninehex.model.reading import DEFAULT_BOX, DEFAULT_COVER, HEXAGONS, parse_reading
from enumerator.ninehex.search.distances import Table, reached, search
from enumerator.ninehex.search.shared import search_goals
from enumerator.ninehex.search.shared_sweep import SharedSweepJob
from enumerator.ninehex.search.sweep import all_outcomes
from enumerator.ninehex.search.verdict import verdict
from enumerator.runner.driver import run_job

PEER_COVERS = 12


def position_graph(table: Table) -> csr_array:
    """A node for each position, and an edge for each move."""
    graph, width = table.graph, table.labellings.count
    columns = {}
    for shuffle in np.unique(graph.shuffles).tolist():
        runs, length = table.labellings.shuffled_runs(*divmod(shuffle, 16))
        columns[shuffle] = np.add.outer(runs * length, np.arange(length)).ravel().astype(np.int32)
    targets = [
        np.array(
            [graph.targets[edge] * width + columns[graph.shuffles[edge]] for edge in range(*edges)]
        ).T.ravel()
        for edges in zip(graph.first, graph.first[1:], strict=False)
    ]
    first = np.append(0, np.repeat(np.diff(graph.first), width).cumsum()).astype(np.int32)
    return csr_array((np.ones(first[-1]), np.concatenate(targets), first))


def cpu_seconds(function, *arguments, **options):
    began = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - began, result


def beside_scipy() -> None:
    ours, table = cpu_seconds(search, parse_reading(), 3)
    graph, goal = position_graph(table), int(table.distances.argmin())
    order, _ = cpu_seconds(csgraph.breadth_first_order, graph, goal, return_predecessors=False)
    dijkstra, distances = cpu_seconds(csgraph.dijkstra, graph, indices=goal, unweighted=True)
    assert np.array_equal(distances, table.distances.ravel())
    report(f"one table of {graph.shape[0]:,} positions", f"{ours:.3f} s")
    report("  csgraph.breadth_first_order", f"{order:.2f} s, {order / ours:.1f} times")
    report("  csgraph.dijkstra", f"{dijkstra:.2f} s, {dijkstra / ours:.1f} times")


def nine_searches(rest: str, program: str | None) -> float:
    """The other solver's seconds, or 0."""
    ours = theirs = 0.0
    for removed in HEXAGONS:
        seconds, table = cpu_seconds(search, parse_reading(rest=rest), removed)
        ours += seconds
        if program:
            answer = json.loads(
                subprocess.check_output([program, DEFAULT_BOX, rest, DEFAULT_COVER, str(removed)])
            )
            assert answer["positions"] == reached(table)
            theirs += answer["search_seconds"]
        del table
    report(f"nine searches, rest {rest}", f"{ours:.2f} s")
    if program:
        report(
            "  the other solver", f"{theirs:.1f} s, {theirs / ours:.1f} times", "8 times", theirs >= 8 * ours
        )
    return theirs


def whole_jobs(other_free_seconds: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # The first run fills the kernel cache.
        hexhaust("ninehex", "run", "--out", f"{folder}/warm")
        run = hexhaust("ninehex", "run", "--out", f"{folder}/spaces", "--json")
        size = sum(path.stat().st_size for path in Path(folder, "spaces").rglob("*") if path.is_file())
        bits = 8 * size / json.loads(run.stdout)["positions"]
        report("ninehex run", f"{run.seconds:.1f} s")
        report("  its folder", f"{size / 1e6:.1f} MB, {bits:.2f} bits each", "3 bits a position", bits <= 3)
        free = hexhaust("ninehex", "run", "--rest", "free", "--out", f"{folder}/free")
        report("ninehex run --rest free", f"{free.seconds:.1f} s")
        if other_free_seconds:
            share = free.seconds / other_free_seconds
            report("  of the other solver's search time", f"{share:.1%}", "25%", share <= 0.25)
        report("  its largest process", f"{free.peak_bytes / 1e9:.2f} GB", "1.5 GB", free.peak_bytes < 1.5e9)
        for rest in ("spaces", "free"):
            census = hexhaust("ninehex", "census", "--rest", rest, "--out", f"{folder}/spaces")
            report(f"ninehex census --rest {rest}", f"{census.seconds:.1f} s", "60 s", census.seconds <= 60)
        report(
            "verify --deep, rest spaces", f"{hexhaust('verify', f'{folder}/warm', '--deep').seconds:.1f} s"
        )


def like_beside_cover_by_cover() -> None:
    """The whole job, with its plan, files and merge, against the peer's searches and tallies alone."""
    reading = parse_reading()
    job = SharedSweepJob(reading.box, reading.rest, cuts_of(reading.cover))
    with tempfile.TemporaryDirectory() as folder:
        # Other cuts load the kernels, so that the timed job still has to build its own graphs.
        run_job(SharedSweepJob(reading.box, "spaces", (0, 0, 0, 0, 0, 1, 1, 1, 1)), None, in_process=True)
        seconds, run = cpu_seconds(run_job, job, folder, in_process=True)
        rows = run.read("sweep").to_pylist()
    ours, theirs = seconds / len(rows), 0.0
    all_outcomes(reading)
    for row in random.Random(0).sample(rows, PEER_COVERS):
        seconds, alone = cpu_seconds(
            lambda row: verdict(all_outcomes(parse_reading(cover=row["cover"]))), row
        )
        assert all(row[name] == alone[name] for name in row.keys() & alone.keys())
        theirs += seconds / PEER_COVERS
    report(f"sweep --like, {len(rows)} covers", f"{1000 * ours:.2f} ms a cover")
    figure = f"{1000 * theirs:.0f} ms, {theirs / ours:.0f} times"
    report(f"  cover by cover, {PEER_COVERS} of them", figure, "25 times", theirs >= 25 * ours)


def whole_diamond() -> None:
    """An estimate of the shards' time, from the first two goals of a seeded shard for each count of cuts."""
    reading, draws, total = parse_reading(), random.Random(0), 0.0
    plan = SharedSweepJob(reading.box, reading.rest).plan()
    for _, group in groupby((spec["goals"] for spec in plan), lambda goals: sorted(goals[0])):
        shards = list(group)
        goals = [tuple(map(int, goal)) for goal in draws.choice(shards)]
        found = search_goals(reading.box, reading.rest, goals)
        # The first goal's time includes building the shard's graph.
        times = [cpu_seconds(next, found)[0] for _ in goals[:2]]
        total += len(shards) * times[0] + (sum(map(len, shards)) - len(shards)) * times[-1]
    report("sweep --all, estimated", f"{total / 3600:.2f} CPU hours", "8 hours", total <= 8 * 3600)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?")
    parser.add_argument("--sweep", action="store_true")
    options = parser.parse_args()
    search(parse_reading(), 1)
    if options.sweep:
        like_beside_cover_by_cover()
        whole_diamond()
    else:
        beside_scipy()
        nine_searches("spaces", options.program)
        whole_jobs(nine_searches("free", options.program))


if __name__ == "__main__":
    main()
