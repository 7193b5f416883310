"""A search in many rounds: stopped and resumed, on Ray and on S3, and within its limits."""

import tracemalloc
from itertools import count
from pathlib import Path

import pytest

from enumerator.bfs.launch import run_search
from enumerator.bfs.limits import TooLarge
from enumerator.permutation.named import named_puzzle
from enumerator.permutation.proof.check import prove
from enumerator.permutation.solving import solve
from enumerator.store.records import Damaged
from enumerator.store.status import survey
from tests.bfs.small_shards import use_small_shards
from tests.command import hexhaust_json
from tests.permutation.plain import job_for, reference_distances, searched
from tests.runner.jobs import flip_bit

METHODS = ["dense", "sparse"]


class Stop(Exception):
    pass


def tables(database):
    return {str(path.relative_to(database)): path.read_bytes() for path in database.rglob("*.parquet")}


def watched(job, after_shard):
    def run(*arguments, run=job.run):
        summary = run(*arguments)
        after_shard()
        return summary

    job.run = run
    return job


@pytest.mark.parametrize("method", METHODS)
def test_stopped_in_every_round_it_resumes_to_the_same_bytes(method, tmp_path, monkeypatch):
    use_small_shards(monkeypatch, part_keys=200)
    puzzle, shards = named_puzzle("tiles-2x3" if method == "dense" else "pancake-6"), count()

    def stop_every_third():
        if next(shards) % 3 == 2:
            raise Stop

    whole = searched(puzzle, tmp_path / "whole", method)
    for stops in count():  # noqa: B007
        try:
            run_search(watched(job_for(puzzle, method), stop_every_third), tmp_path / "cut", in_process=True)
            break
        except Stop:
            pass
    assert stops >= len(whole.rounds) > 4
    assert tables(tmp_path / "cut") == tables(tmp_path / "whole")
    assert [state.faults for state in survey(tmp_path / "cut", checksums=True)] == [[]]


@pytest.mark.parametrize(("method", "table"), [("dense", "residues"), ("sparse", "keys")])
def test_a_damaged_table_answers_nothing_and_is_made_again(method, table, tmp_path, monkeypatch):
    use_small_shards(monkeypatch, part_keys=30)
    puzzle = named_puzzle("pancake-5")
    run, sound = searched(puzzle, tmp_path, method), tables(tmp_path)
    for file in run.files(table):
        flip_bit(Path(file.location))
    with pytest.raises(Damaged):
        solve(puzzle, "2,4,1,5,3", tmp_path)
    searched(puzzle, tmp_path, method)
    assert tables(tmp_path) == sound


@pytest.mark.parametrize("method", METHODS)
def test_the_disk_holds_only_a_few_layers(method, tmp_path, monkeypatch):
    use_small_shards(monkeypatch, part_keys=30)
    held = []
    job = job_for(named_puzzle("tiles-2x3"), method, keep_table=False)
    run = run_search(watched(job, lambda: held.append(len(tables(tmp_path)))), tmp_path, in_process=True)
    assert len(run.rounds) > 12
    assert max(held) <= 5 * max(map(len, run.rounds)) < len(held) + 10
    assert {name.split("/")[2] for name in tables(tmp_path)} <= {
        "chain.parquet",
        "hardest.parquet",
        "layers.parquet",
        "shards",
    }
    assert [name.split("/")[3] for name in tables(tmp_path) if "/shards/" in name] == ["furthest"]


@pytest.mark.parametrize(("name", "method"), [("pancake-11", "dense"), ("pancake-9", "sparse")])
def test_a_shard_keeps_within_its_memory(name, method, tmp_path, monkeypatch):
    # pathlib interns each name. Whenever Python rebuilds its table of those, that takes megabytes.
    monkeypatch.setattr("sys.intern", str)
    searched(named_puzzle("pancake-5"), tmp_path, method)
    job, peaks = job_for(named_puzzle(name), method, memory_gb=0.01, keep_table=False), []
    tracemalloc.start()
    try:
        watched(job, lambda: peaks.append(tracemalloc.get_traced_memory()[1]))
        run = run_search(job, tmp_path, in_process=True)
    finally:
        tracemalloc.stop()
    assert max(map(len, run.rounds)) > 1
    assert max(peaks) < 0.01e9


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("pancake-17", {"memory_gb": 100}, "355,687,428,096,000 positions.* TB of disk.* free"),
        ("tiles-4x4", {"memory_gb": 0.1}, r"would need 319\.3 MB of memory, not 0\.1 GB"),
        ("tiles-5x5", {}, r"7\.8e\+24 positions"),
        ("pancake-200", {}, r"at least 3\.4e\+38 positions"),
    ],
)
def test_a_search_that_cannot_fit_is_refused_and_writes_nothing(name, options, message, tmp_path):
    with pytest.raises(TooLarge, match=message):
        searched(named_puzzle(name), tmp_path / "db", **options)
    assert not (tmp_path / "db").exists()


def test_a_sparse_search_stops_before_the_disk_is_full_and_can_go_on(tmp_path, monkeypatch):
    use_small_shards(monkeypatch)
    free = [10**9, 10**9]
    with monkeypatch.context() as patch, pytest.raises(TooLarge, match=r"needs about .* of free disk"):
        patch.setattr("enumerator.bfs.launch._free_disk", lambda _: free.pop() if free else 100)
        searched(named_puzzle("pancake-7"), tmp_path, "sparse")
    assert searched(named_puzzle("pancake-7"), tmp_path, "sparse").summary["positions"] == 5040


@pytest.mark.cluster
def test_on_ray_a_search_gives_the_bytes_that_it_does_in_process(tmp_path):
    answer = hexhaust_json("search", "run", "pancake-11", "--workers", 2, "--out", tmp_path / "ray")
    assert answer["distances"] == reference_distances("pancake-11")
    searched(named_puzzle("pancake-11"), tmp_path / "here")
    assert tables(tmp_path / "ray") == tables(tmp_path / "here")


@pytest.mark.cluster
@pytest.mark.parametrize("method", METHODS)
def test_on_s3(method, bucket, monkeypatch):
    use_small_shards(monkeypatch)
    puzzle = named_puzzle("pancake-6")
    assert "720 positions" in prove(searched(puzzle, bucket, method))
    monkeypatch.setattr("enumerator.permutation.solving._search", None)
    assert len(solve(puzzle, "5,3,6,1,4,2", bucket).moves) == 7
