"""Estimates, shard balance and limits."""

import json
import math
import os
import subprocess
import sys
from dataclasses import asdict
from itertools import islice
from statistics import fmean, stdev

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from enumerator.cover import estimate as estimating
from enumerator.cover.find import resampling
from enumerator.cover.find.resampling import resampled_counts
from enumerator.cover.methods.meet import MeetInTheMiddle
from enumerator.cover.steps import Step
from enumerator.deadline import Deadline
from enumerator.errors import HexhaustError, InputError
from enumerator.load import load_puzzle
from enumerator.polyform.count import wording
from enumerator.polyform.count.counting import count
from enumerator.polyform.count.estimate import estimate, estimate_here
from enumerator.polyform.count.instance import Instance
from enumerator.polyform.count.listing import tilings
from enumerator.polyform.model.checker import fault_in
from enumerator.polyform.model.stock import area_mismatch
from tests.cover.cases import METHODS, instance_of, plan_count, puzzle, random_puzzle, reference
from tests.cover.plain import all_tilings
from tests.runner.fixtures import ROOT


@pytest.mark.parametrize(
    ("name", "method"),
    [("Polyhexes1234_4x10", "auto"), ("Triplication_N5_0", "auto"), ("bench_hexagon37", "dlx")],
)
def test_an_estimate_is_within_its_error(name, method):
    given, (exact, _) = reference(name)
    guess = estimate(given, method, effort=0.2)
    assert not guess.exhaustive
    assert abs(guess.tilings - exact) < 4 * guess.error < exact / 2


def test_a_slow_machine_samples_less_to_keep_to_the_effort(monkeypatch):
    given, efforts = reference("bench_penta_6x10")[0], []
    sampled = estimating.sampled
    monkeypatch.setattr(estimating, "sampled", lambda *given: efforts.append(given[2]) or sampled(*given))
    for factor in (0.5, 1, 4):
        monkeypatch.setattr("enumerator.polyform.count.estimate.machine_factor", lambda factor=factor: factor)
        assert estimate_here(given, "bitboard", 0.04).tilings
    assert efforts[0] == efforts[1] == pytest.approx(5 / 1.6 * efforts[2])


def test_draws_that_are_given_up_count_against_the_effort(monkeypatch):
    given, efforts, samples = reference("bench_penta_6x10")[0], [], estimating._samples
    monkeypatch.setattr(estimating, "_samples", lambda *given: efforts.append(given[1]) or samples(*given))
    for steps in (0, 1e12):

        def draws(self, budget, least, deadline, steps=steps):
            budget.spend({Step.DIRECT_READ: steps})
            return []

        monkeypatch.setattr(MeetInTheMiddle, "draws", draws)
        assert estimate(given, "meet", 0.05).tilings
    assert efforts[1] < efforts[0] / 2


def test_the_least_effort_still_gives_an_error_from_many_samples(monkeypatch):
    sizes, mean = [], estimating._mean
    monkeypatch.setattr(
        estimating, "_mean", lambda values: sizes.append(len(all_ := list(values))) or mean(all_)
    )
    assert estimate(reference("Polyhexes1234_4x10")[0], effort=1e-4).tilings
    assert min(sizes) >= 10


@pytest.mark.parametrize("name", ["Polyhexes1234_4x10", "Triplication_N5_0", "bench_penta_6x10"])
def test_guided_samples_are_within_their_error(name):
    given, (exact, _) = reference(name)
    samples = resampled_counts(instance_of(given).problem, 30, 0.8)
    assert abs(fmean(samples) - exact) < 4 * stdev(samples) / len(samples) ** 0.5 < exact


def test_a_guided_sample_that_drops_nothing_is_the_count(monkeypatch):
    monkeypatch.setattr(resampling, "LESSONS", 1)
    monkeypatch.setattr(resampling, "LEARNING_WIDTH", resampling.MAX_WIDTH)
    for given in map(random_puzzle, range(150)):
        found = all_tilings(given)
        if not area_mismatch(given):
            most_pieces = min(map(len, found)) if given.fewest and found else None
            problem = Instance(given, most_pieces, Deadline()).problem
            assert resampled_counts(problem, 1, 1e-9) == [len(found)], given


def test_tilings_too_rare_for_blind_samples_are_estimated():
    guess = estimate(puzzle(shape=["parallelogram 5 5"] * 6, set="Hexnut"))
    assert 1e15 < guess.tilings < 1e17


@pytest.mark.slow
def test_fewest_is_estimated_at_the_true_minimum():
    # The areas allow 16 pieces, but no tiling has under 18.
    assert 5e11 < estimate(load_puzzle("snowflake-79"), effort=1).tilings < 5e12


def test_too_few_pieces_are_ruled_out_where_a_search_can_at_once():
    assert instance_of(load_puzzle("snowflake-79")).most_pieces == 18


def test_a_sample_that_is_the_whole_search_says_so():
    given, (exact, _) = reference("TetrahexesCoin")
    guess = estimate(given)
    assert (guess.tilings, guess.error, guess.exhaustive) == (exact, 0, True)


def test_an_exhaustive_estimate_counts_symmetric_tilings_once():
    guess = estimate(puzzle(orders=[2], shape="parallelogram 1 2"))
    assert (guess.tilings, guess.distinct, guess.exhaustive) == (1, 1, True)


@pytest.mark.parametrize(("length", "method"), [(1300, "auto"), (1300, "bitboard"), (1600, "bitboard")])
def test_an_estimate_has_no_cap(length, method):
    # Dihexes in a strip are counted by Fibonacci's numbers. The second is beyond a float.
    guess = estimate(puzzle(shape=f"parallelogram 2 {length}", copies={"I2": length}), method, effort=0.05)
    digits = (length + 1) * math.log10((1 + 5**0.5) / 2) - math.log10(5) / 2
    assert math.log10(guess.tilings) == pytest.approx(digits, abs=1)
    assert guess.exhaustive != bool(guess.error)
    assert wording.tilings_of(guess) and json.dumps(asdict(guess), allow_nan=False)


def test_plans_and_estimates_repeat():
    given, _ = reference("bench_penta_6x10")
    assert plan_count(given).shards(5) == plan_count(given).shards(5)
    assert estimate(given, effort=0.05) == estimate(given, effort=0.05)


@pytest.mark.parametrize(
    "processor",
    [
        {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)},
        pytest.param({"NUMBA_CPU_NAME": "generic"}, marks=pytest.mark.slow),
    ],
)
def test_a_processor_without_simd_makes_the_same_plans(processor):
    code = f"from {__name__} import plans_of_each_method; print(plans_of_each_method())"
    other = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | processor)
    assert other.decode().strip() == str(plans_of_each_method())


def plans_of_each_method():
    puzzles = [reference(name)[0] for name in ("bench_hexagon37", "bench_penta_5x11", "Polyhexes1234_4x10")]
    puzzles.append(puzzle(shape="triangle 12", copies={"A3": "any", "I3": "any"}))
    return [(plan.method, f"{plan.seconds:.6g}", plan.shards(5)[0]) for plan in map(plan_count, puzzles)]


def test_a_strip_is_counted_by_its_frontiers_and_a_hexagon_by_search():
    assert plan_count(reference("Polyhexes1234_4x10")[0]).method == "frontier"
    assert plan_count(reference("Booklet_hexagon61_symmetric_A3_I3")[0]).method == "bitboard"


def test_a_few_pieces_from_a_large_set_meet_in_the_middle():
    assert plan_count(puzzle(shape="parallelogram 5 11", orders=[5], use="some")).method == "meet"
    assert plan_count(puzzle(shape="parallelogram 5 8", orders=[1, 2, 3, 4])).method == "frontier"
    with pytest.raises(InputError, match="at most 64"):
        count(puzzle(shape="parallelogram 3 6", orders=[6], use="some"), "meet")


def test_shards_are_balanced():
    plan = plan_count(reference("Polyhexes1234ElongatedHexagon13x2")[0], "bitboard")
    found = [plan.run(spec)["tilings"] for spec in plan.shards(8)]
    assert max(found) < 1.5 * min(found)


def test_a_missing_shard_is_noticed_by_burnsides_lemma():
    with pytest.raises(HexhaustError, match="Burnside"):
        plan_count(reference("TetrahexesCoin")[0]).total([{"tilings": 15, "unchanged": 15}])


@pytest.mark.parametrize("method", METHODS)
def test_running_out_of_time_gives_no_count(method):
    counted = count(puzzle(shape="parallelogram 5 15", orders=[5], use="some"), method, time_limit=0.3)
    assert (counted.tilings, counted.distinct) == (None, None)


def test_tilings_come_lazily():
    given = puzzle(shape="parallelogram 5 22", orders=[5])
    assert [fault_in(given, tiling) for tiling in islice(tilings(given), 3)] == [None] * 3


def test_a_region_too_wide_for_a_bitboard_falls_to_dancing_links():
    wide = puzzle(shape="parallelogram 20 20", pieces=["I5"] * 80)
    with pytest.raises(InputError, match="dlx"):
        count(wide, "bitboard")
    assert fault_in(wide, next(tilings(wide))) is None


def test_bad_requests():
    given, _ = reference("TetrahexesCoin")
    with pytest.raises(InputError, match=r"auto, bitboard, .*dlx, frontier"):
        count(given, "guess")
    with pytest.raises(InputError, match="without listing"):
        next(tilings(given, method="frontier"))
    with pytest.raises(InputError, match="time limit"):
        count(given, time_limit=float("nan"))
    with pytest.raises(InputError, match="effort"):
        estimate(given, effort=0)
