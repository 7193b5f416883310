"""Counts tilings without listing them, by meeting in the middle of the frontier graph.

Inclusion and exclusion doubles with each piece on offer. This grows only with the pieces that a tiling
uses, so it suits a small region and a large set.

middle      a state at which paths first reach the second part of the graph. Every path has just one.
beginning   the labels, as bits, of a path from the first state to a middle, if no label comes twice
ending      the same, from a middle to the last state

A tiling is a beginning and an ending that share their middle and no label.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from enumerator.deadline import Deadline
from enumerator.jit import kernel, lowest_bit
from enumerator.polyhex.count.methods import simd
from enumerator.polyhex.count.methods.boards import ONE, U64s
from enumerator.polyhex.count.methods.graph import FREE, Graph, building_seconds, graph_of
from enumerator.polyhex.count.methods.method import HOPELESS_SECONDS, CountingProblem, Method, NotApplicable
from enumerator.polyhex.count.methods.simd import LANES, bits_in, load, union
from enumerator.polyhex.model.exact_cover import ExactCover
from enumerator.polyhex.model.placements import Ints

Floats = NDArray[np.float64]

MAX_LABELS = 64
# One pass tests a path against this many others.
BLOCK = 64 * LANES
BATCH = 128 * BLOCK
STEPS_PER_BATCH = 20_000_000
CUTS_TRIED = 24
WORTH_SECONDS = 1.0
SECONDS_PER_MIDDLE, SECONDS_PER_PATH, SECONDS_PER_PASS = 1e-5, 1.5e-8, 8e-9


class _Split(NamedTuple):
    seconds: float
    cut: int  # the first state of the second part
    middles: Ints  # the costliest first, so that dealing them out makes even shares


class MeetInTheMiddle(Method):
    name, turn = "meet", 20

    def __init__(self, cover: ExactCover, deadline: Deadline, most_seconds: float = math.inf) -> None:
        """Raises NotApplicable if the graph would take too much memory, or over `most_seconds` to build."""
        cover = cover.without_idle_kinds()
        if (cover.copies == 1).sum() > MAX_LABELS:
            raise NotApplicable(f"The meet method takes at most {MAX_LABELS} different pieces. Use another.")
        self._depth = cover.depth + 2
        self._onward = graph_of(cover, most_seconds, deadline, with_tail=False)
        if self._onward.paths:
            self.seconds, self._cut, self._middles = _best_split(self._onward)
            self._backward = _reversed(self._onward, self._cut)
        else:
            self.seconds, self._cut, self._middles = 0.0, 0, np.empty(0, np.int32)

    @classmethod
    def offer(cls, problem: CountingProblem, to_beat: float) -> Self:
        if math.isfinite(to_beat) and (
            problem.cover.use_all or not WORTH_SECONDS < to_beat < HOPELESS_SECONDS
        ):
            raise NotApplicable("Meeting in the middle would gain nothing.")
        seconds = building_seconds(to_beat)
        return cls(problem.cover.reordered(problem.cell_orders[0]), problem.deadline, seconds)

    def terms(self, part: int, parts: int) -> Iterator[int]:
        last, table = len(self._onward.first) - 2, simd.rows(MAX_LABELS + 1)
        for middle in self._middles[part::parts].tolist():
            for beginnings in _paths(self._backward, middle, 0, self._depth):
                for endings in _paths(self._onward, middle, last, self._depth):
                    fewer, more = sorted((beginnings, endings), key=len)
                    yield _disjoint_pairs(fewer, more, table)

    def fingerprint(self, parts: int) -> bytes:
        return f"{self.name} {self._cut}".encode() + self._middles.tobytes() + self._onward.label.tobytes()


def _sources(graph: Graph) -> Ints:
    return np.repeat(np.arange(len(graph.first) - 1, dtype=np.int32), np.diff(graph.first))


def _reversed(graph: Graph, cut: int) -> Graph:
    """The edges that leave the states before the cut, turned round."""
    edges = graph.first[cut]
    order = np.argsort(graph.target[:edges], kind="stable")
    arrivals = np.bincount(graph.target[:edges], minlength=len(graph.first) - 1)
    return Graph(np.append(0, arrivals.cumsum()).astype(np.int32), _sources(graph)[order], graph.label[order])


def _best_split(graph: Graph) -> _Split:
    uses = np.bincount(graph.label[graph.label != FREE])
    # The chance that two edges have the same label.
    clash = float((uses @ uses) / max(1, uses.sum()) ** 2)
    states, sources = len(graph.first) - 1, _sources(graph)
    onward = sources, graph.target, graph.label, 0, states
    backward = graph.target[::-1], sources[::-1], graph.label[::-1], states - 1, states
    # A walk may go far before a label comes twice, so it is priced by all paths, and pairs by the rest.
    before, after = (
        np.array([_expected_paths(*edges, chance) for chance in (0.0, clash)]) for edges in (onward, backward)
    )
    # Most states lie where the region is widest, so cuts go by the logarithm of the paths that reach them.
    reached = np.log1p(before[0].cumsum())
    cuts = np.searchsorted(reached, np.linspace(0, reached[-1], CUTS_TRIED)).clip(1, states - 1)
    splits = []
    for cut in np.unique(cuts).tolist():
        crossing = np.flatnonzero(graph.target[: graph.first[cut]] >= cut)
        middles, which = np.unique(graph.target[crossing], return_inverse=True)
        arriving = [np.bincount(which, paths[sources[crossing]]) for paths in before]
        fewer, more = np.sort([arriving[1], after[1, middles]], axis=0)
        walked, passes = arriving[0] + after[0, middles], fewer * np.ceil(more / BLOCK)
        costs = (
            SECONDS_PER_MIDDLE
            + SECONDS_PER_PATH * walked * np.ceil(fewer / BATCH)
            + SECONDS_PER_PASS * passes
        )
        splits.append(_Split(float(costs.sum()), cut, middles[np.argsort(-costs, kind="stable")]))
    return min(splits, key=lambda split: split.seconds)


def _paths(graph: Graph, start: int, end: int, most_edges: int) -> Iterator[U64s]:
    """Batches of the labels of the paths that have no label twice. Each overwrites the last."""
    if start == end:
        yield np.zeros(1, np.uint64)
        return
    stack, depth, found = np.empty((most_edges, 3), np.uint64), 0, np.empty(BATCH, np.uint64)
    stack[0] = graph.first[start], graph.first[start + 1], 0
    while depth >= 0:
        depth, count = _list_paths(*graph[:3], end, stack, depth, found)
        yield found[:count]


@kernel
def _expected_paths(source: Ints, target: Ints, label: Ints, start: int, states: int, clash: float) -> Floats:
    """About how many paths with no label twice lead from `start` to each state. Edges come in order."""
    paths, labels = np.zeros(states), np.zeros(states)
    paths[start] = 1
    for edge in range(len(source)):
        if paths[source[edge]] > 0:
            held, adds = labels[source[edge]] / paths[source[edge]], label[edge] != FREE
            through = min(1e100, paths[source[edge]]) * max(0.5, 1 - clash * held * adds)
            paths[target[edge]] += through
            labels[target[edge]] += through * (held + adds)
    return paths


@kernel
def _list_paths(
    first: Ints, target: Ints, label: Ints, end: int, stack: U64s, depth: int, found: U64s
) -> tuple[int, int]:
    """Walk on for a while. Returns the depth to resume at (-1 at the end) and the paths found."""
    edge, stop, held = stack[depth, 0], stack[depth, 1], stack[depth, 2]
    count = 0
    for _ in range(STEPS_PER_BATCH):
        if count == len(found):
            break
        if edge == stop:
            depth -= 1
            if depth < 0:
                return depth, count
            edge, stop, held = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            continue
        state, bit = np.uint32(target[edge]), np.uint64(label[edge] != FREE) << np.uint64(label[edge] & 63)
        edge += ONE
        if held & bit:
            continue
        if state == end:
            found[count] = held | bit
            count += 1
        else:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = edge, stop, held
            edge, stop, held = np.uint64(first[state]), np.uint64(first[state + 1]), held | bit
            depth += 1
    stack[depth, 0], stack[depth, 1], stack[depth, 2] = edge, stop, held
    return depth, count


@kernel
def _disjoint_pairs(fewer: U64s, more: U64s, table: U64s) -> int:
    """A row of `table` has a bit for each path of a block that has that label. The last row stays empty."""
    pairs = 0
    for start in range(0, len(more), BLOCK):
        size = min(BLOCK, len(more) - start)
        table[:] = 0
        for index in range(size):
            labels = more[start + index]
            while labels:
                table[lowest_bit(labels), index >> 6] |= ONE << np.uint64(index & 63)
                labels &= labels - ONE
        for labels in fewer:
            clashing = load(table, MAX_LABELS)
            while labels:
                clashing = union(clashing, load(table, lowest_bit(labels)))
                labels &= labels - ONE
            pairs += size - bits_in(clashing)
    return pairs
