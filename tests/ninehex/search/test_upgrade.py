"""A run stored by release 0.1.0 gains what it lacks when the same job is run again."""

import shutil

import pytest

from enumerator import InputError, open_tablebase
from enumerator.ninehex.search.job import NineHexJob
from enumerator.runner.driver import run_job
from enumerator.store.records import MANIFEST, commit_name
from tests.store.excerpt import SAMPLES


def shard_files(database):
    return {path: path.read_bytes() for path in database.glob("shards/**/*.*")}


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(SAMPLES / "format-1", tmp_path / "db")


def test_a_finished_run_gains_its_best_moves_and_keeps_its_shards(old):
    with open_tablebase(old) as tables:
        assert "best_move" not in tables.lookup(123456789).column_names
        with pytest.raises(InputError, match="ninehex run"):
            tables.table("distances")
    before, figures = shard_files(old), tables.verdict()
    run = run_job(NineHexJob(tables.reading), old, in_process=True)
    assert shard_files(old) == before
    assert run.summary["by_removed"] == figures["by_removed"]
    assert sum(run.read("distances")["positions"].to_pylist()) == figures["positions"]
    with open_tablebase(old) as tables:
        rows = tables.table("starts").drop_null().to_pylist()
        assert len(rows) == figures["solvable"] - 9
        for row in rows[::50]:
            solution = tables.solve(tables.start(row["arrangement"], row["removed"]))
            assert (str(solution.moves[0]), len(solution.moves)) == (row["best_move"], row["moves"])


def test_an_unfinished_run_merges_old_shards_with_new(old):
    with open_tablebase(old) as tables:
        solvable = tables.verdict()["solvable"]
    for name in (MANIFEST, commit_name(4)):
        (old / name).unlink()
    run = run_job(NineHexJob(tables.reading), old, in_process=True)
    assert len(run.read("starts").drop_null()) == solvable - 9
