"""Cutset conditioning, made to split puzzles that are small enough to check."""

import math
import pickle

import numpy as np
import pytest

from enumerator.cover.methods import cutset, slits
from enumerator.cover.methods.graph import FrontierGraph
from enumerator.cover.methods.meet import MeetInTheMiddle
from enumerator.cover.methods.method import NotApplicable
from enumerator.cover.prices import budget_of
from enumerator.cover.scans import following_scan, meeting_cost
from enumerator.cover.steps import Step
from enumerator.deadline import Deadline
from enumerator.load import load_puzzle
from enumerator.polyform.count.counting import count
from tests.cover.cases import instance_of, plan_count, random_puzzle, reference

IRREGULAR = "Polyhexes34TrilobedCrown2"


def test_cases_add_up_to_the_count_whatever_the_rules(monkeypatch):
    monkeypatch.setattr(cutset, "MAX_FRONTIERS", 500)
    monkeypatch.setattr(slits, "SCAN_STEPS", 0)
    monkeypatch.setattr(slits, "QUICK_SCAN_STEPS", 0)
    split = 0
    for seed in range(30):
        given = random_puzzle(seed)
        plan, searched = plan_count(given, "cutset"), count(given, "bitboard")
        assert plan.total(map(plan.run, plan.shards(3))) == (searched.tilings, searched.distinct), seed
        split += bool(searched.tilings and len(plan.methods[0].slit.cases) > 1)
    assert split > 5


def test_a_slit_region_in_shards(monkeypatch):
    monkeypatch.setattr(cutset, "MAX_FRONTIERS", 1e4)
    given, expected = reference(IRREGULAR)
    plan = pickle.loads(pickle.dumps(plan_count(given, "cutset")))
    assert len(plan.methods[0].slit.cases) > 3
    assert plan.total(map(plan.run, plan.shards(3))) == expected


@pytest.mark.parametrize(
    "limits", [{"MAX_CASE_EDGES": 3000}, {"MAX_READS_PER_BYTE": 1e-4, "MAX_READS_PER_EDGE": 0}]
)
def test_a_case_that_is_too_large_is_split_again(limits, monkeypatch):
    given, (tilings, _) = reference(IRREGULAR)
    method = instance_of(given, "cutset").planner.method
    built, graph = [], cutset.FrontierGraph
    monkeypatch.setattr(cutset, "FrontierGraph", lambda *arguments: built.append(1) or graph(*arguments))
    for name, limit in limits.items():
        monkeypatch.setattr(cutset, name, limit)
    assert sum(method.terms(0, 1)) == tilings
    assert len(built) > len(method.slit.cases) == 1


@pytest.mark.parametrize("refused", [1, 2, 3])
def test_a_case_gets_other_scans_before_it_is_split(refused, monkeypatch):
    given, (tilings, _) = reference(IRREGULAR)
    method, covers = instance_of(given, "cutset").planner.method, []

    def graph(cover, max_edges, deadline):
        covers.append(cover)
        return FrontierGraph(cover, max_edges if len(covers) > refused else 1, deadline)

    monkeypatch.setattr(cutset, "FrontierGraph", graph)
    assert sum(method.terms(0, 1)) == tilings
    assert len(covers) == refused + 1
    assert not np.array_equal(covers[1].covered, covers[0].covered)


def test_other_slits_give_the_same_count_from_other_cases(monkeypatch):
    monkeypatch.setattr(cutset, "MAX_FRONTIERS", 3e4)
    given, (tilings, _) = reference(IRREGULAR)
    methods = [cutset.CutsetConditioning(instance_of(given).problem, rank=rank) for rank in range(3)]
    assert [sum(method.terms(0, 1)) for method in methods] == [tilings] * 3
    assert len({method.fingerprint(1) for method in methods}) == 3
    assert all(len(method.slit.cases) > 1 for method in methods)


def test_a_trial_prices_the_parts_of_a_case_that_is_split_again(monkeypatch):
    problem = instance_of(reference(IRREGULAR)[0]).problem

    def scans_priced():
        offer = next(cutset.CutsetConditioning.offers(problem, budget_of(math.inf)))
        return offer.tried(problem, budget_of(math.inf)).steps[Step.SCAN_CELL]

    whole = scans_priced()
    monkeypatch.setattr(cutset, "MAX_CASE_EDGES", 3000)
    assert scans_priced() >= 3 * whole


def test_a_region_that_no_cutset_narrows_is_refused(monkeypatch):
    monkeypatch.setattr(cutset, "MAX_CASE_EDGES", 1)
    with pytest.raises(NotApplicable, match="too wide"):
        count(reference(IRREGULAR)[0], "cutset")


def test_the_parts_of_a_case_have_its_tilings_and_are_smaller():
    given, (tilings, _) = reference(IRREGULAR)
    slit = cutset.CutsetConditioning(instance_of(given).problem).slit
    parts = [part for half in slit.parts(slits.WHOLE) for part in slit.parts(half)]
    graphs = [FrontierGraph(slit.cover_of(part), 10**7, Deadline()) for part in parts]
    assert sum(sum(MeetInTheMiddle(graph).terms(0, 1)) for graph in graphs) == tilings
    assert len(parts) > 3 and all(len(slit.cover_of(part).kind) < len(slit.cover.kind) for part in parts)


def test_a_ring_is_scanned_through_its_slit():
    """A beam from one end misses this neck, and leaves many times the work."""
    problem = instance_of(load_puzzle("pentahexes-triangle-2")).problem
    slit = slits.ranked_slits(problem, math.inf)[0]
    slit.split(0, 16, Deadline())
    gains = []
    for case in slit.cases[:4]:
        adjacent = slit.cover_of(case, is_quick=True).adjacent
        shuffled = np.random.default_rng(0).permutation(len(adjacent)).astype(np.int32)
        plain = following_scan(adjacent, shuffled, slits.QUICK_SCAN_STEPS)
        gains.append(meeting_cost(adjacent, plain) / meeting_cost(adjacent))
    assert max(gains) > 5, gains
