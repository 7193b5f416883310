"""hexhaust sql, as a shell runs it."""

import os
import signal
import subprocess
import time

import psutil
import pyarrow.parquet as pq
import pytest

from tests.command import COMMAND, hexhaust, hexhaust_json


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_a_query_from_stdin(toy, arguments):
    text = "\N{BYTE ORDER MARK}-- the seventh\r\nSELECT square\r\nFROM squares WHERE n = 7;\r\n"
    assert hexhaust_json("sql", *arguments, "--db", toy.database, input=text) == [{"square": 49}]


@pytest.mark.parametrize("limit", [0, 3])
def test_a_result_as_parquet(toy, tmp_path, limit):
    file, text = tmp_path / "out.parquet", f"SELECT n, square AS n FROM squares ORDER BY 1 LIMIT {limit}"
    assert hexhaust_json("sql", text, "--db", toy.database, "--parquet", file)["rows"] == limit
    assert pq.read_table(file).to_pydict() == {"n": [0, 1, 2][:limit], "n_1": [0, 1, 4][:limit]}


def test_parquet_overwrites_nothing_and_leaves_no_part(toy, tmp_path):
    (tmp_path / "old").write_text("mine")
    hexhaust("sql", "SELECT 1", "--db", toy.database, "--parquet", tmp_path / "old", code=2)
    fails_late = "SELECT if(range < 3000000, 1, error('late')) FROM range(3000001)"
    done = hexhaust("sql", fails_late, "--db", toy.database, "--parquet", tmp_path / "new", code=2)
    assert "late" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "mine"}


def test_ctrl_c_stops_a_long_query(default_db, tmp_path):
    text = "SELECT max(a.moves + b.moves) FROM starts a, starts b"
    command = [*COMMAND, "sql", text, "--db", default_db, "--parquet", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None and psutil.Process(process.pid).cpu_times().user < 2:
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())


def test_folder_names_that_are_not_utf8(toy, tmp_path):
    name = os.fsdecode(b"caf\xe9")
    toy.copy_to(tmp_path / name / "squares" / name)
    rows = hexhaust_json("sql", "SELECT run, square FROM squares WHERE n = 7", "--db", tmp_path / name)
    assert rows == [{"run": r"squares/caf\xe9", "square": 49}]
    hexhaust("sql", f"SELECT '{name}'", "--db", toy.database, code=2)


def test_output_that_the_terminal_cannot_show_is_spelt_out(toy):
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert r"\u2b21" in hexhaust("sql", "SELECT chr(11041)", "--db", toy.database, env=ascii_only).stdout


@pytest.mark.parametrize(("ending", "words"), [(">&-", "closed"), (">/dev/full", "No space"), ("| true", "")])
def test_output_that_goes_nowhere(toy, ending, words):
    command = [*COMMAND, "sql", "FROM range(1000000)", "--csv", "--db", toy.database]
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", f'"$@" {ending}', "-", *command], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert words in done.stderr and len(done.stderr.splitlines()) == bool(words)
