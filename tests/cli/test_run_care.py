"""Following, resuming and deleting a run, and its log."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from enumerator.cli.resume import resume_command
from enumerator.errors import InputError
from enumerator.runner import claim
from enumerator.store import run_log
from enumerator.store.address import open_store
from enumerator.store.ownership import delete_run
from enumerator.store.records import LOG, MANIFEST, PLAN
from enumerator.store.status import survey
from tests.command import COMMAND, hexhaust, hexhaust_json
from tests.runner.jobs import TETRAHEXES, Faulty, Squares, files_in, flip_bit, wait_for
from tests.runner.running import run_here, stop_early


def test_status_tells_a_live_run_and_follows_it_to_its_end(tmp_path):
    database, sign = tmp_path / "db", tmp_path / "sign"
    with ThreadPoolExecutor() as threads:
        threads.submit(run_here, Faulty(Squares(), "hang", sign), database)
        wait_for(sign.exists)
        try:
            assert "It is running now." in hexhaust("status", "--db", database).stdout
            with pytest.raises(InputError, match="is running"):
                delete_run(open_store(database))
            command = [*COMMAND, "status", database, "--follow", "--json"]
            following = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
            assert following.stderr.readline() == f"{database}: running, 3 of 6 shards done\n"
        finally:
            sign.unlink()
    (run,) = json.loads(following.communicate(timeout=60)[0])
    assert (run["state"], run["running"], run["resume"]) == ("finished", False, None)


def test_status_gives_the_command_that_resumes_a_killed_script(toy, tmp_path):
    (folder := tmp_path / "it's $HERE").mkdir()
    (folder / "mine.py").write_text(
        "from tests.runner.jobs import Faulty, Squares\nfrom tests.runner.running import run_here\n"
        "run_here(Faulty(Squares(), 'die', 'sign'), 'db')"
    )
    assert subprocess.run([sys.executable, "mine.py"], cwd=folder).returncode == -9
    text = hexhaust("status", folder / "db").stdout
    assert " stopped " in text and "It is not running. To resume it:" in text
    subprocess.run(text.splitlines()[-1], shell=True, check=True)
    assert toy.matches(folder / "db")


def test_the_command_that_resumes_a_run_follows_it_when_it_is_moved(tmp_path):
    (tmp_path / "four.toml").write_text(TETRAHEXES)
    hexhaust("polyhex", "run", "four.toml", cwd=tmp_path, env={**os.environ, "HEXHAUST_DB": "db"})
    moved = shutil.move(tmp_path / "db", tmp_path / "moved")
    next(moved.rglob(MANIFEST)).unlink()
    (run,) = hexhaust_json("status", moved, cwd=tmp_path)
    assert run["resume"] == f"HEXHAUST_DB=db hexhaust polyhex run four.toml --out {moved}"


@pytest.mark.parametrize(
    ("submitted", "line"),
    [
        (False, "RAY_ADDRESS=auto hexhaust job prize"),
        (True, "ray job submit --address http://127.0.0.1:8265 -- hexhaust job prize"),
    ],
)
def test_a_run_on_a_cluster_is_resumed_there(tmp_path, monkeypatch, submitted, line):
    command = {"argv": ["hexhaust", "job", "prize"], "directory": str(Path.cwd()), "submitted": submitted}
    monkeypatch.setattr(claim, "invocation", lambda: {**command, "environment": {"RAY_ADDRESS": "auto"}})
    stop_early(Squares(), tmp_path / "db", tmp_path / "sign")
    assert resume_command(*survey(tmp_path / "db", checksums=False)) == line


def test_the_log_has_each_start_stop_repair_and_finish_and_stays_short(tmp_path, monkeypatch):
    database = tmp_path / "db"
    stop_early(Squares(), database, tmp_path / "sign")
    flip_bit(database / "shards/squares/000000.parquet")
    run_here(Squares(), database)
    ends = ["6 of 6 shards left.", "met a fault.", "4 of 6 shards left.", "its checksum.", "Finished."]
    lines = (database / LOG).read_text().splitlines()
    assert all(line.endswith(end) for line, end in zip(lines, ends, strict=True))
    monkeypatch.setattr(run_log, "MAX_LINES", 3)
    (database / MANIFEST).unlink()
    run_here(Squares(), database)
    assert len((database / LOG).read_text().splitlines()) == 3


@pytest.mark.parametrize("lost", [[], [MANIFEST], [PLAN]])
def test_delete_removes_a_runs_own_files_and_no_others(tmp_path, lost):
    (tmp_path / "before.parquet").write_text("mine")
    for job in (Squares(), Squares(folder="squares/below")):
        run_here(job, tmp_path)
    mine = [
        "after.parquet",
        "notes.txt",
        "shards/squares/000001 copy.parquet",
        "shards/squares/000006.parquet",
    ]
    for name in mine:
        (tmp_path / name).write_text("mine")
    for name in lost:
        (tmp_path / name).unlink()
    below = {f"squares/{name}" for name in files_in(tmp_path / "squares")}
    delete_run(open_store(tmp_path))
    assert files_in(tmp_path).keys() == {"before.parquet", *mine, *below}
    assert not (tmp_path / LOG).exists()


def test_delete_takes_only_folders_that_hold_a_run_themselves(tmp_path):
    folder = run_here(Squares(folder="squares/a"), tmp_path).store.path
    before = files_in(tmp_path)
    assert f"such as {folder}" in hexhaust("delete", folder, tmp_path, code=2).stderr
    assert files_in(tmp_path) == before
    (deleted,) = hexhaust_json("delete", folder, stdin=subprocess.DEVNULL)
    assert (deleted["files"], deleted["kept"], folder.exists()) == (16, [], False)
