import pickle
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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
    assert starts.column_names == ["arrangement", "removed", "status", "moves", "best_move"]
    assert starts.schema.types == [pa.int32(), pa.int8(), pa.string(), pa.int16(), pa.string()]
    assert np.all(np.diff(starts["arrangement"].to_numpy() * np.int64(10) + starts["removed"].to_numpy()) > 0)
    assert starts["moves"].null_count == 156_816


def test_solutions_replay_move_by_move_to_the_goal(tables):
    starts = tables.table("starts")
    for row in starts.take(random.Random(1).sample(range(len(starts)), 150)).to_pylist():
        position = tables.start(row["arrangement"], row["removed"])
        solution = tables.solve(position)
        assert (solution.status, len(solution.moves)) == (row["status"], row["moves"] or 0)
        assert row["best_move"] == next(map(str, solution.moves), None)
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


def test_best_moves_and_distances_agree_with_a_plain_search(parallel_db):
    tables = open_tablebase(parallel_db)
    plain = breadth_first(tables.reading, 5)
    counted = tables.table("distances").filter(pc.field("removed") == 5).to_pydict()
    assert dict(zip(counted["distance"], counted["positions"], strict=True)) == Counter(plain.values())
    starts = tables.table("starts")
    assert starts["best_move"].is_valid() == pc.greater(starts["moves"].fill_null(0), 0)
    for row in starts.filter((pc.field("removed") == 5) & (pc.field("moves") > 0))[:200].to_pylist():
        assert plain[tables.start(row["arrangement"], 5).play(row["best_move"])] == row["moves"] - 1


def test_the_distances_count_every_position(tables):
    by_removal = tables.table("distances").group_by("removed", use_threads=False)
    totals = by_removal.aggregate([("positions", "sum"), ("distance", "max")]).to_pylist()
    assert [(row["positions_sum"], row["distance_max"]) for row in totals] == [
        (row["positions"], row["radius"]) for row in tables.verdict()["by_removed"]
    ]


def test_threads_share_a_tablebase(default_db, tables):
    rows = tables.table("starts").take(random.Random(3).sample(range(3_265_920), 300)).to_pylist()
    with open_tablebase(default_db) as cold, ThreadPoolExecutor(8) as pool:

        def probe(row):
            cold.start(row["arrangement"])
            return cold.distance(cold.start(row["arrangement"], row["removed"]))

        assert list(pool.map(probe, rows)) == [row["moves"] for row in rows]


def test_a_tablebase_is_pickled_after_a_probe(tables):
    solution = tables.solve(tables.start(987654321))
    tables.lookup([987654321])
    pickled = pickle.dumps((tables, solution))
    copy, copied = pickle.loads(pickled)
    assert copy.solve(copied.start) == solution
    assert len(pickled) < 100_000


def test_a_position_tells_what_stands_in_each_space(tables):
    start = tables.start(213456789, 1)
    assert [start.spaces()[space] for space in (1, 2)] == [((2, "W"), (0, "E")), ()]
    moved = start.play("2:1-2")
    assert [[half.piece for half in moved.spaces()[space]] for space in (1, 2, 9)] == [[0], [2], [9, 0]]
    assert moved.svg() == moved._repr_svg_() != start.svg()


def test_a_half_across_spaces_is_listed_where_its_move_ends(parallel_db):
    start = open_tablebase(parallel_db).start(123456789, 5)
    move = next(move for move in start.moves() if isinstance(move.target, str))
    assert start.play(move).spaces()[move.target] == ((move.piece, move.facing),)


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


@pytest.mark.parametrize("kind", [list, np.array, pa.array, lambda texts: np.array(texts, object)])
def test_lookup_takes_text(tables, kind):
    found = tables.lookup(kind(["987654321", "2/13/456/78/9", " 1 2 3 4 5 6 7 8 9 "]))
    assert found == tables.lookup([987654321, 213456789, 123456789])
    assert tables.lookup("2,1,3,4,5,6,7,8,9") == found[1:2]


@pytest.mark.parametrize(
    ("arrangements", "removed"),
    [
        (["123456788"], 9),
        (["12345678"], 9),
        ([123456789, None], 9),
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
