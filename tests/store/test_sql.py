"""hexhaust sql, and the queries and columns in its manual."""

import csv
import io
import json
import re
import shutil
from unittest.mock import patch

import duckdb
import pyarrow.parquet as pq
import pytest

from enumerator.cli.rows import write_csv, write_json, write_parquet, write_table
from enumerator.errors import HexhaustError, InputError
from enumerator.ninehex.census import boxes
from enumerator.ninehex.model.box import load_box
from enumerator.queries import query
from enumerator.runner.driver import run_job
from enumerator.store import scan
from enumerator.store.read import open_run
from enumerator.store.records import Damaged
from tests.command import hexhaust, hexhaust_json
from tests.runner.fixtures import ROOT
from tests.runner.jobs import Faulty, Squares, files_in, flip_bit
from tests.store.excerpt import SAMPLES

MANUAL = (ROOT / "docs/sql.md").read_text()
QUERIES = re.search(r"```sql\n(.*?)```", MANUAL, re.DOTALL)[1].split("\n\n")


def ask(database, text):
    with query(database, text) as answer:
        return list(answer.rows)


def printed(write, database, text):
    file = io.StringIO(newline="")
    with query(database, text) as answer:
        write(answer.columns, answer.rows, file)
    return file.getvalue()


@pytest.fixture(scope="module")
def everything(clean_run, tmp_path_factory):
    """New runs of both puzzles, and samples of the kinds that take long to make."""
    database = tmp_path_factory.mktemp("everything")
    for name in ("ninehex", "polyhex"):
        clean_run(name).copy_to(database)
    kinds = "census boxes sweep hexagons polyhex-batch polyhex-design booklet booklet-survey"
    for kind in kinds.split():
        shutil.copytree(SAMPLES / "format-1" / kind, database / kind)
    shutil.copytree(SAMPLES / "format-2" / "search", database / "search")
    # The sample of boxes is older than some of its columns.
    with patch.object(boxes, "SAMPLED_COVERS", 1):
        run_job(boxes.BoxesJob("spaces", (load_box("cross"),)), database, in_process=True)
    return database


@pytest.mark.parametrize("number", range(10))
def test_the_manuals_queries_give_rows(everything, number):
    assert ask(everything, QUERIES[number])


def test_the_manuals_queries_agree_with_the_verdict(everything):
    verdict = open_run(everything).summary
    statuses = {
        status: verdict[status] for status in ("solvable", "blocked", "unsolvable") if verdict[status]
    }
    assert dict(ask(everything, QUERIES[0])) == statuses
    assert ask(everything, QUERIES[1])[0][2] == verdict["max_moves"]
    assert len(ask(everything, QUERIES[5])) == 9 * 8 // 2


def test_the_manuals_python_runs(everything, tmp_path, monkeypatch):
    (tmp_path / "hexhaust-db").symlink_to(everything)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    assert (len(names["starts"]), len(names["arrangements"])) == (3_265_920, 362_880)


def test_the_manual_gives_every_column(everything):
    documented = {
        view: set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|(.*?)\|", section))))
        for view, section in re.findall(r"### `(\w+)`\n(.*?)(?=\n#|\Z)", MANUAL, re.DOTALL)
    }
    documented |= {"booklet_survey": documented["booklet"], "wide_keys": documented["keys"]}
    actual = {
        view: set(columns)
        for _, _, view, columns, *_ in ask(everything, "SHOW ALL TABLES")
        if not view.startswith(("all_", "shipped_"))
    }
    actual["tilings"] &= {"I4", "J4", "family", "grid"}
    assert actual["starts"] == documented["starts"]
    documented = {view: columns for view, columns in documented.items() if not view.startswith("shipped_")}
    assert {view: columns - {"run"} for view, columns in actual.items()} == {
        view: columns - {"run"} for view, columns in documented.items()
    }


def test_runs_in_sub_folders_are_one_view(toy, tmp_path):
    database = toy.copy_to(tmp_path / "db")
    for job in (Squares(3, folder="squares/it's"), Squares(4, folder="squares/b")):
        run_job(job, database, in_process=True)
    with pytest.raises(HexhaustError):
        run_job(Faulty(Squares(folder="squares/half"), "raise", tmp_path / "sign"), database, in_process=True)
    assert ask(database, "SELECT * FROM squares WHERE n = 7") == [(7, 49)]
    done = hexhaust(
        "sql",
        "SELECT run, sum(sum) AS n FROM squares_sums GROUP BY run ORDER BY n",
        "--db",
        database,
        "--json",
    )
    assert json.loads(done.stdout) == [{"run": "squares/it's", "n": 5}, {"run": "squares/b", "n": 14}]
    assert "not finished" in done.stderr and "squares/half" in done.stderr
    assert ask(database / "squares/b", "SELECT count(*) FROM sums") == [(6,)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "SELEC 1",
        "SELECT nothing FROM sums",
        "FROM nowhere",
        "DELETE FROM sums",
        "DROP VIEW sums",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        "COPY sums TO '{folder}/sums.parquet'",
        "EXPLAIN ANALYZE COPY sums TO '{folder}/new.csv'",
        "ATTACH '{folder}/new.duckdb'",
        "EXPORT DATABASE '{folder}'",
        "FROM read_text('{folder}/manifest.json')",
        "FROM glob('{folder}/*')",
    ],
)
def test_all_but_a_query_of_the_tables_is_bad_input(toy, tmp_path, text):
    before = files_in(toy.copy_to(tmp_path))
    with pytest.raises(InputError):
        ask(tmp_path, text.format(folder=tmp_path))
    assert files_in(tmp_path) == before


def test_no_extension_can_be_fetched(toy):
    names = "'enable_external_access', 'autoinstall_known_extensions', 'autoload_known_extensions'"
    assert (
        ask(toy.database, f"SELECT value FROM duckdb_settings() WHERE name IN ({names})") == [("false",)] * 3
    )


def test_a_pivot_is_a_query(toy):
    assert ask(toy.database, "PIVOT (FROM squares WHERE n < 3) ON n USING sum(square)") == [(0, 1, 4)]


@pytest.mark.parametrize("checked_whole", [0, 1 << 20])
def test_a_damaged_table_is_named(toy, tmp_path, monkeypatch, checked_whole):
    monkeypatch.setattr(scan, "_WHOLE_TABLE_BYTES", checked_whole)
    flip_bit(toy.copy_to(tmp_path) / "shards/squares/000002.parquet", at=40)
    with pytest.raises(Damaged, match=r"000002\.parquet"):
        ask(tmp_path, "SELECT sum(n) FROM squares")
    assert ask(tmp_path, "SELECT sum(sum) FROM sums") == [(70210,)]


def test_json_keeps_every_value(toy):
    text = "SELECT 2::HUGEINT << 80 AS a, 1.5 AS a, 'nan'::DOUBLE AS b, "
    text += "[{'c': 'hi'::BLOB}] AS d, DATE '1923-01-01' AS e"
    assert json.loads(printed(write_json, toy.database, text)) == [
        {"a": 2**81, "a_1": 1.5, "b": None, "d": [{"c": "6869"}], "e": "1923-01-01"}
    ]
    assert json.loads(printed(write_json, toy.database, "FROM sums LIMIT 0")) == []


@pytest.mark.parametrize(
    ("kind", "number"),
    [
        ("HUGEINT", 10**38 - 1),
        ("HUGEINT", -(2**127) + 1),
        ("UHUGEINT", 7),
        ("UHUGEINT", 2**128 - 1),
        ("BIGNUM", 10**30 + 1),
        ("BIGNUM", 10**60 + 1),
        ("UBIGINT", 2**64 - 1),
        ("DECIMAL(38, 2)", "123456789012345678901234567890123456.78"),
    ],
)
def test_no_big_number_changes_on_its_way_out(toy, tmp_path, kind, number):
    text = f"SELECT n, [{{'n': n}}] AS n, 'x' FROM (SELECT '{number}'::{kind} AS n FROM range(2))"
    assert printed(write_csv, toy.database, text).count(str(number)) == 4
    assert printed(write_json, toy.database, text).count(str(number)) == 4
    with query(toy.database, text) as answer, (tmp_path / "out.parquet").open("wb") as file:
        assert write_parquet(answer.batches(), file) == 2
    for table in (pq.read_table(file.name), duckdb.read_parquet(file.name).to_arrow_table()):
        row = table.to_pylist()[0]
        assert str(row["n"]) == str(row["n_1"][0]["n"]) == str(number)
        assert isinstance(row["n"], str) == (len(str(number).strip("-").partition(".")[0]) > 38)


def test_a_parquet_copy_carries_its_reading_and_replaces_nothing(everything, tmp_path):
    copy = tmp_path / "copy.parquet"
    assert not hexhaust("sql", "FROM starts LIMIT 3", "--db", everything, "--parquet", copy).stderr
    reading = json.loads(pq.read_metadata(copy).metadata[b"hexhaust.reading"])
    assert reading["cover"] == open_run(everything).inputs["cover"]
    hexhaust("sql", "SELECT 1", "--db", everything, "--parquet", copy, code=2)
    assert pq.read_metadata(copy).num_rows == 3


def test_text_stays_text(toy):
    text = """SELECT '=1+1' AS "@a", -3 AS b, 'x,"y"' || chr(13) || chr(27) || '[2J' AS c, NULL AS d"""
    assert list(csv.reader(io.StringIO(printed(write_csv, toy.database, text), newline=""))) == [
        ["'@a", "b", "c", "d"],
        ["'=1+1", "-3", 'x,"y"\r\x1b[2J', ""],
    ]
    assert printed(write_table, toy.database, text).splitlines()[2] == r'=1+1  -3  x,"y"\r\x1b[2J  NULL'


def test_a_long_table_says_that_it_is_cut(toy):
    assert "the first 1,000 rows" in printed(write_table, toy.database, "FROM range(1001)")
    assert printed(write_table, toy.database, "FROM range(1000)").endswith("(1,000 rows)\n")


def test_the_command(everything, tmp_path):
    first = hexhaust_json("sql", "FROM starts LIMIT 1", "--db", everything)
    goal = {"arrangement": 123456789, "removed": 1, "status": "solvable", "moves": 0, "best_move": None}
    assert first == [goal]
    assert "ninehex run" in hexhaust("sql", "SELECT 1", "--db", tmp_path, code=2).stderr
