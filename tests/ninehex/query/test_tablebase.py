import random
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from enumerator import InputError, open_tablebase
from enumerator.ninehex.model.position import goal
from enumerator.ninehex.search.starts import BLOCKED, UNSOLVABLE
from enumerator.ninehex.search.verdict import rule3_removal
from tests.ninehex.plain import breadth_first


@pytest.fixture(scope="module")
def tables(default_db):
    with open_tablebase(default_db) as opened:
        yield opened


def test_the_default_verdict(tables):
    known = {"solvable": 3_109_104, "blocked": 156_816, "unsolvable": 0, "max_moves": 82}
    assert {key: tables.verdict()[key] for key in known} == known


def test_the_folder_holds_every_position_in_three_bits(default_db, tables):
    size = sum(path.stat().st_size for path in default_db.rglob("*") if path.is_file())
    assert 8 * size <= 3 * tables.verdict()["positions"] == 3 * 104_697_360


def test_starts_parquet_is_sorted_and_typed(default_db):
    starts = pq.read_table(default_db / "starts.parquet")
    assert starts.column_names == ["arrangement", "removed", "status", "moves"]
    assert starts.schema.types == [pa.int32(), pa.int8(), pa.string(), pa.int16()]
    assert np.all(np.diff(starts["arrangement"].to_numpy() * np.int64(10) + starts["removed"].to_numpy()) > 0)
    assert starts["moves"].null_count == 156_816


def test_solutions_replay_move_by_move_to_the_goal(tables):
    starts = tables.table("starts")
    for row in starts.take(random.Random(1).sample(range(len(starts)), 150)).to_pylist():
        position = tables.start(row["arrangement"], row["removed"])
        solution = tables.solve(position)
        assert (solution.status, len(solution.moves)) == (row["status"], row["moves"] or 0)
        for move in solution.moves:
            position = position.play(str(move))
        assert (position == goal(tables.reading, row["removed"])) == (row["status"] == "solvable")


def test_mid_game_answers_agree_with_a_plain_search(parallel_db):
    tables = open_tablebase(parallel_db)
    plain = breadth_first(tables.reading, 5)
    for position in random.Random(2).sample(list(plain), 200):
        assert tables.distance(tables.position(str(position))) == plain[position]
        closer = [move for move in position.moves() if plain[position.play(move)] < plain[position]]
        assert tables.best_moves(position) == closer
    lost = tables.start(213456789, 5)
    assert (tables.solve(lost).status, tables.distance(lost), tables.best_moves(lost)) == (
        "unsolvable",
        None,
        [],
    )


def test_rule_3_keeps_hexagon_9_unless_it_is_blocked():
    outcomes = np.array(
        [
            [1, 5, 5, 5, 5, 5, 5, 5, 40],
            [1, 5, 5, 5, 5, 5, 5, 5, UNSOLVABLE],
            [BLOCKED, UNSOLVABLE, 9, 7, 7, 8, 8, 8, BLOCKED],
            [BLOCKED] * 4 + [UNSOLVABLE] + [BLOCKED] * 4,
            [BLOCKED] * 9,
        ],
        np.int16,
    )
    assert (rule3_removal(outcomes.T) + 1).tolist() == [9, 9, 4, 5, 9]


def test_lookup_keeps_the_order_given(tables):
    found = tables.lookup(np.array([987654321, 123456789, 213456789]), [1, 5, 9])
    assert found["moves"].to_pylist() == [74, 0, 20]
    assert tables.lookup([213456789])["removed"].to_pylist() == [9]
    assert len(tables.lookup([])) == 0


@pytest.mark.parametrize(
    ("arrangements", "removed"),
    [
        ([123456788], 9),
        ([999999999], 9),
        ([2**32 + 123456789], 9),
        ([123456789], 0),
        ([123456789], [1, 2]),
        ([123456789.5], 9),
        ([[123456789]], 9),
    ],
)
def test_lookup_refuses_what_is_not_a_start(tables, arrangements, removed):
    with pytest.raises(InputError):
        tables.lookup(arrangements, removed)


def test_a_position_of_another_reading_is_refused(tables, parallel_db):
    with pytest.raises(InputError, match="another reading"):
        tables.distance(open_tablebase(parallel_db).start(123456789))


def test_a_query_imports_neither_ray_nor_numba(default_db):
    program = (
        "import sys, enumerator.cli.main; db = enumerator.open_tablebase(sys.argv[1]);"
        "db.solve(db.start(987654321))._repr_svg_(); db.lookup([987654321]);"
        "print(sorted({'ray', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, default_db], text=True) == "[]\n"
