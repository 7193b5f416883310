"""The count of the 5x22 parallelogram, and its cross-checks. Each takes a minute or two."""

import pytest

from enumerator.deadline import Deadline
from enumerator.polyhex.count.counting import count
from enumerator.polyhex.count.estimate import estimate
from enumerator.polyhex.count.methods import inclusion_exclusion
from enumerator.polyhex.load import load_puzzle
from enumerator.polyhex.model.exact_cover import exact_cover_of
from enumerator.polyhex.model.placements import placements
from enumerator.resources import shipped

pytestmark = pytest.mark.slow

TILINGS = 212_121_874_086


@pytest.fixture
def puzzle():
    return load_puzzle(shipped("jobs") / "puzzles" / "pentahexes-5x22.toml")


def test_the_count(puzzle):
    counted = count(puzzle)
    assert (counted.tilings, counted.distinct) == (TILINGS, TILINGS // 2)


def test_another_cell_order_and_other_moduli(puzzle, monkeypatch):
    monkeypatch.setattr(inclusion_exclusion, "FIRST_MODULUS", 2**61 - 1)
    # Cells are numbered in straight columns; the count above fills zigzag ones.
    counter = inclusion_exclusion.InclusionExclusion(exact_cover_of(placements(puzzle), None), Deadline())
    assert len(counter.graph.target) == 201_516
    assert sum(counter.terms(0, 1)) == TILINGS


def test_sampling_the_search(puzzle):
    guess = estimate(puzzle, effort=30)
    assert abs(guess.tilings - TILINGS) < 3 * guess.error < 0.1 * TILINGS
