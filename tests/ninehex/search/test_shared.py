"""The shared search against the search of one cover, which test_search.py holds to plain code."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest

from enumerator.ninehex.model.box import load_box
from enumerator.ninehex.model.clues import cuts_of
from enumerator.ninehex.model.covers import cover_at, images
from enumerator.ninehex.model.patterns import EMPTY
from enumerator.ninehex.model.reading import DEFAULT_COVER, Reading, parse_cover
from enumerator.ninehex.search import shared, starts, sweep
from enumerator.ninehex.search.distances import search
from enumerator.ninehex.search.shared_sweep import SharedSweepJob
from enumerator.ninehex.search.verdict import verdict
from enumerator.runner.driver import run_job
from tests.ninehex.plain import LINE, TAILED, TWO_ROWS

DIAMOND = load_box("diamond")
slow = pytest.mark.slow


def assert_as_alone(box, rest, goal, figures, choices):
    empty = goal.index(EMPTY)
    for choice in choices:
        cover = [cut + 3 * (choice >> n & 1) for n, cut in enumerate(goal[:empty] + goal[empty + 1 :])]
        reading = Reading(box, (*cover[:empty], 0, *cover[empty:]), rest)
        outcomes = starts.outcomes(reading, empty + 1, search(reading, empty + 1))
        tally, found = starts.tally(outcomes), figures[choice]
        assert found.tolist()[:4] == tuple(tally[name] for name in shared.FIGURES[:4])
        assert outcomes[starts.arrangement_numbers() == found["hardest"]].tolist() == [tally["max_moves"]]


def assert_rows_as_alone(box, rows):
    for row in rows:
        cover = parse_cover(row["cover"])
        outcomes = sweep.all_outcomes(Reading(box, cover, "spaces"))
        alone = verdict(outcomes) | {"cover": row["cover"], "images": len(images(box, cover))}
        arrangement, removed = row.pop("hardest_arrangement"), row.pop("hardest_removed")
        assert row == {name: alone[name] for name in row}
        assert outcomes[removed - 1, starts.arrangement_numbers() == arrangement].tolist() == [
            row["max_moves"]
        ]


@pytest.mark.parametrize(
    ("box", "rest", "goals"),
    [
        # The last goal has no move.
        pytest.param(DIAMOND, "spaces", ["001012123", "210300121", "312001012"], id="3-3-2"),
        pytest.param(DIAMOND, "spaces", ["011312110"], id="5 parallel"),
        pytest.param(DIAMOND, "spaces", ["110311121"], id="6 parallel"),
        pytest.param(LINE, "spaces", ["111131121"], id="7 parallel, in a line"),
        pytest.param(TAILED, "spaces", ["102011203", "031021201"], id="tailed"),
        pytest.param(TWO_ROWS, "free", ["202201310"], id="free"),
        pytest.param(DIAMOND, "spaces", ["111311211"], id="7 parallel", marks=slow),
        pytest.param(load_box("staggered"), "free", ["001012123"], id="staggered free", marks=slow),
    ],
)
def test_a_shared_search_agrees_with_each_covers_own(box, rest, goals):
    goals, draws = [tuple(map(int, goal)) for goal in goals], random.Random(1)
    for goal, figures in zip(goals, shared.search_goals(box, rest, goals), strict=True):
        assert_as_alone(box, rest, goal, figures, [0, *draws.sample(range(256), 2)])


def test_eight_parallel_cuts_are_searched_cover_by_cover_in_little_memory(monkeypatch):
    monkeypatch.setattr(shared, "CHOICES", 4)
    goal = (1, 1, 1, 1, EMPTY, 1, 1, 1, 1)
    (figures,) = shared.search_goals(DIAMOND, "spaces", [goal])
    assert_as_alone(DIAMOND, "spaces", goal, figures, range(4))
    assert SharedSweepJob(DIAMOND, "spaces", (1,) * 9).memory_needed() < 1.5e9


def test_a_start_too_far_for_a_byte_is_not_called_unsolvable(monkeypatch):
    """With every move four long, each distance over 63 overflows."""
    contract = shared.contract

    def stretched(*arguments, **options):
        parts = contract(*arguments, **options)
        return [{n: {to: 4 * far for to, far in arcs.items()} for n, arcs in part.items()} for part in parts]

    monkeypatch.setattr(shared, "contract", stretched)
    monkeypatch.setattr(shared, "search_alone", lambda *_: (1, 2, 3, 4, 5))
    (figures,) = shared.search_goals(DIAMOND, "spaces", [(0, 0, 1, 0, 1, 2, 1, 2, EMPTY)])
    assert set(figures.tolist()) == {(1, 2, 3, 4, 5)}


@pytest.mark.parametrize(
    ("box", "cover"),
    [
        (DIAMOND, DEFAULT_COVER),
        pytest.param(TAILED, "SW,NE,E,SE,E,E,NE,NE,NW", marks=slow),
        pytest.param(DIAMOND, "NE,NE,E,NE,NW,NE,NE,E,NE", marks=slow),
        pytest.param(DIAMOND, "NE,NE,NE,NE,NW,NE,NE,NE,NE", marks=slow),
    ],
    ids=["default", "prizes", "6 parallel", "7 and 8 parallel"],
)
def test_a_sweep_of_like_covers_has_the_rows_of_their_own_searches(box, cover, tmp_path):
    cuts = cuts_of(parse_cover(cover))
    table = run_job(SharedSweepJob(box, "spaces", cuts), str(tmp_path), in_process=True).read("sweep")
    rows = table.to_pylist()
    assert table.schema == sweep.SCHEMA
    assert (
        len({row["cover"] for row in rows if cuts_of(parse_cover(row["cover"])) == cuts}) == len(rows) == 512
    )
    assert_rows_as_alone(box, random.Random(2).sample(rows, 2))


def test_the_whole_sweep_takes_one_of_each_set_of_images_that_fit():
    covers = SharedSweepJob(DIAMOND, "spaces")._covers()
    numbers = np.polyval(covers, np.int64(6))
    drawn = random.Random(3).sample(range(6**9), 300)
    taken = [sweep.representative(DIAMOND, "spaces", cover_at(index)) == cover_at(index) for index in drawn]
    assert np.isin(drawn, numbers).tolist() == taken
    assert 20 < sum(taken) < 60


@slow
def test_the_vectors_work_without_avx_512():
    test = f"{__file__}::test_a_shared_search_agrees_with_each_covers_own[3-3-2]"
    generic = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=generic, check=True)
