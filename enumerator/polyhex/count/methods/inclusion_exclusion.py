"""Counts tilings without listing them, by inclusion and exclusion over the frontier graph.

A path spends the area of all the single kinds, so if it has every label it has each exactly once,
and is a tiling. The paths that have a label are all the paths, less those of the graph without it.

outer   labels that are settled in that way, by trimming the graph
leaf    a graph with only inner labels left. Its paths are counted for each subset of those, 32
        subsets at a time in SIMD lanes, and the counts are added with alternating signs.

A leaf's answer lies between 0 and its number of paths. It is found modulo enough coprime numbers
to exceed that, so it is exact; the leaves are then added as Python integers.
"""

import math
import operator
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Self

import numpy as np

from enumerator.deadline import Deadline
from enumerator.jit import kernel
from enumerator.polyhex.count.cell_order import distinct_orders
from enumerator.polyhex.count.methods import simd
from enumerator.polyhex.count.methods.boards import U64s
from enumerator.polyhex.count.methods.graph import FREE, Graph, building_seconds, graph_of, trimmed
from enumerator.polyhex.count.methods.method import HOPELESS_SECONDS, CountingProblem, Method, NotApplicable
from enumerator.polyhex.count.methods.simd import LANE_BITS, LANES, add_masked, load, reduced, store
from enumerator.polyhex.model.exact_cover import ExactCover
from enumerator.polyhex.model.placements import Ints

INNER = LANE_BITS + 3
# Most leaves need only the first modulus, which costs nothing: sums wrap round by themselves.
FIRST_MODULUS, LARGEST_OTHER_MODULUS = 1 << 64, 1 << 63
# Subsets of outer labels differ in cost, so each share of the work gets at least 2**5 of them.
SUBSET_BITS_A_SHARE = 5
# A pass slows down as the counts that it must keep at hand outgrow the cache.
SECONDS_PER_EDGE, SECONDS_PER_UNCACHED_EDGE, CACHED_STATES = 6e-9, 1.5e-8, 50_000
SECONDS_PER_LEAF = 1e-4
# Far more than rounding can take from a sum of positive floats with at most 2**26 terms.
ROUNDING = 1.001
TUNING_WORTH_SECONDS, MAX_TUNING_SECONDS = 10.0, 0.5


class InclusionExclusion(Method):
    name, turn = "frontier", 30

    def __init__(self, cover: ExactCover, deadline: Deadline, most_seconds: float = math.inf) -> None:
        """Raises NotApplicable if the graph would take too much memory, or over `most_seconds` to build."""
        cover = cover.without_idle_kinds()
        self._labels = int((cover.copies == 1).sum())
        graph = graph_of(cover, most_seconds, deadline)
        # The commonest labels are the outer ones, since dropping them trims the most.
        by_use = np.argsort(np.bincount(graph.label + 1, minlength=self._labels + 1)[1:], kind="stable")
        label = np.append(np.argsort(by_use), FREE).astype(np.int32)[graph.label]
        self.graph = graph._replace(first=graph.first.copy(), target=graph.target.copy(), label=label)
        self._inner = min(INNER, self._labels)
        self.seconds = self._predicted_seconds()

    @classmethod
    def offer(cls, problem: CountingProblem, to_beat: float) -> Self:
        seconds = building_seconds(to_beat)
        return cls(problem.cover.reordered(problem.cell_orders[0]), problem.deadline, seconds)

    def tuned(self, problem: CountingProblem, to_beat: float) -> Self:
        best, cover = self, problem.cover
        if TUNING_WORTH_SECONDS < self.seconds < HOPELESS_SECONDS:
            for order in distinct_orders(problem.cell_orders, cover.adjacent)[1:5]:
                with suppress(NotApplicable):
                    seconds = min(MAX_TUNING_SECONDS, best.seconds / 200)
                    other = type(self)(cover.reordered(order), problem.deadline, seconds)
                    best = other if other.seconds < best.seconds else best
        return best

    def terms(self, part: int, parts: int) -> Iterator[int]:
        bits = min(self._labels - self._inner, (parts - 1).bit_length() + SUBSET_BITS_A_SHARE * (parts > 1))
        subsets = np.argsort(np.bitwise_count(np.arange(1 << bits)), kind="stable")
        open_labels = self._labels - bits
        for subset in subsets[part::parts].tolist():
            dropped = [open_labels + bit for bit in range(bits) if subset >> bit & 1]
            yield from self._terms(self._without(self.graph, dropped), open_labels, (-1) ** len(dropped))

    def fingerprint(self, parts: int) -> bytes:
        return f"{self.name} {INNER}".encode() + self.graph.label.tobytes()

    def _terms(self, graph: Graph, open_labels: int, sign: int) -> Iterator[int]:
        if not graph.paths:
            return
        if open_labels == self._inner:
            yield sign * self._leaf(graph)
        elif (graph.label == open_labels - 1).any():
            yield from self._terms(graph, open_labels - 1, sign)
            yield from self._terms(self._without(graph, [open_labels - 1]), open_labels - 1, -sign)

    def _without(self, graph: Graph, dropped: list[int]) -> Graph:
        allowed = np.ones(self._labels + 1, np.bool_)
        allowed[dropped] = False
        return trimmed(graph, allowed) if dropped else graph

    def _leaf(self, graph: Graph) -> int:
        """How many paths have all the inner labels."""
        masks, signs = _subsets(self._inner, self._labels)
        # A state's count is needed only until the earliest state that leads to it has been done.
        values, constants = simd.rows(1 << graph.longest_edge.bit_length()), simd.rows(2)
        constants[0] = 0
        answer, product = 0, 1
        for modulus in _moduli(_path_bound(graph)):
            constants[1] = modulus % (1 << 64)
            counts: list[int] = []
            for mask in masks:
                _count_paths(*graph[:3], mask, constants, values)
                counts += values[0].tolist()
            residue = sum(map(operator.mul, signs, counts))
            answer += product * ((residue - answer) * pow(product, -1, modulus) % modulus)
            product *= modulus
        return answer

    def _predicted_seconds(self) -> float:
        """From one leaf for each number of outer labels dropped."""
        if not self.graph.paths:
            return 0.0
        outer, graph = self._labels - self._inner, self.graph
        passes = 1 << max(0, self._inner - LANE_BITS)
        # From the middle outwards, so that the first few are typical.
        labels = sorted(range(self._inner, self._labels), key=lambda label: label * 0.618 % 1)
        seconds = 0.0
        for dropped in range(outer + 1):
            graph = self._without(graph, labels[dropped - 1 : dropped] if dropped else [])
            moduli = math.ceil(math.log2(min(graph.paths, 1e300) + 2) / 63)
            pace = SECONDS_PER_EDGE if graph.longest_edge < CACHED_STATES else SECONDS_PER_UNCACHED_EDGE
            leaf = SECONDS_PER_LEAF + len(graph.target) * (passes * moduli + 2) * pace
            seconds += math.comb(outer, dropped) * leaf
        return seconds


def _path_bound(graph: Graph) -> int:
    if math.isfinite(graph.paths * ROUNDING):
        return math.ceil(graph.paths * ROUNDING)
    first, target = graph.first.tolist(), graph.target.tolist()
    paths = [1] * (len(first) - 1)
    for state in reversed(range(len(paths) - 1)):
        paths[state] = sum(paths[onward] for onward in target[first[state] : first[state + 1]])
    return paths[0]


def _moduli(bound: int) -> Iterator[int]:
    """Coprime numbers whose product exceeds the bound."""
    yield FIRST_MODULUS
    modulus, product = LARGEST_OTHER_MODULUS, FIRST_MODULUS
    while product <= bound:
        if math.gcd(modulus, product) == 1:
            yield modulus
            product *= modulus
        modulus -= 1


@cache
def _subsets(inner: int, labels: int) -> tuple[list[U64s], list[int]]:
    """For each pass, [label + 1, lane]: all ones if that lane's subset allows it; and each subset's sign."""
    dropped = np.arange(max(LANES, 1 << inner)).reshape(-1, LANES)
    masks = [simd.rows(labels + 1) for _ in dropped]
    for mask, subsets in zip(masks, dropped, strict=True):
        mask[:] = ~np.uint64(0)
        mask[1 : inner + 1][subsets >> np.arange(inner)[:, None] & 1 == 1] = 0
    return masks, [(-1) ** subset.bit_count() for subset in range(1 << inner)]


@kernel
def _count_paths(first: Ints, target: Ints, label: Ints, masks: U64s, constants: U64s, values: U64s) -> None:
    """Leave each lane's paths in `values[0]`. `values` is a ring; `constants` are 0 and the modulus."""
    last, ring = len(first) - 2, len(values) - 1
    zero, modulus, wraps = load(constants, 0), load(constants, 1), constants[1, 0] == 0
    for lane in range(LANES):
        values[last & ring, lane] = 1
    for state in range(last - 1, -1, -1):
        total = zero
        for edge in range(np.uint32(first[state]), np.uint32(first[state + 1])):
            total = add_masked(total, load(values, target[edge] & ring), load(masks, label[edge] + 1))
            if not wraps:
                total = reduced(total, modulus)
        store(values, state & ring, total)
