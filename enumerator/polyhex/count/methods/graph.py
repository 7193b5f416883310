"""The frontier graph: the partial tilings in one order of the cells, with the single pieces forgotten.

state   a frontier, with the copies left of kinds that have several. The first state is the empty
        region, the last is the end, and every edge leads to a later state.
label   the single kind that an edge places, or FREE
tail    states after the region is full, in which the singles that were not used are thrown away in
        a fixed order. So every path spends the area of all the singles, whatever `use` is.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.deadline import Deadline
from enumerator.jit import kernel
from enumerator.polyhex.count.methods import boards
from enumerator.polyhex.count.methods.boards import (
    AT,
    BLOCKED,
    OPTION,
    PARENT,
    STOCK,
    WINDOW,
    U64s,
)
from enumerator.polyhex.count.methods.method import NotApplicable
from enumerator.polyhex.model.exact_cover import ExactCover
from enumerator.polyhex.model.placements import Flags, Ints

# As an index it reads the last entry, which every table of labels keeps for it.
FREE = -1
MAX_EDGES = 25_000_000
SECONDS_PER_BUILT_EDGE = 1e-7
# Edges that wait for their targets to be numbered take most of the memory: 40 bytes each.
MAX_WAITING_EDGES = 8_000_000
BUILDING_SHARE, MIN_BUILDING_SECONDS = 0.3, 0.012
NODES_AT_ONCE = 4096
CLOSING_CELLS = 35


class Graph(NamedTuple):
    first: Ints  # [state]: its first edge; and one more entry
    target: Ints  # [edge]
    label: Ints  # [edge]
    paths: float = 0.0  # from the first state to the last
    longest_edge: int = 0  # in states passed


class _Edges(NamedTuple):
    source: Ints
    target: Ints
    label: Ints


class _Arrivals(NamedTuple):
    bare: U64s  # nodes, as their columns before PARENT
    target: Ints  # of some edges
    which: NDArray[np.intp]  # [node]: its edge among those


def graph_of(cover: ExactCover, most_seconds: float, deadline: Deadline, with_tail: bool = True) -> Graph:
    """Labels number the single kinds in order. Raises NotApplicable once `most_seconds` look too few."""
    tables = boards.tables_of(cover, forget_singles=True)
    label = np.where(cover.copies == 1, (cover.copies == 1).cumsum() - 1, FREE).astype(np.int32)[cover.kind]
    waiting: dict[int, list[_Arrivals]] = defaultdict(list)
    waiting[0].append(_Arrivals(boards.root(cover, tables)[:, :PARENT], np.empty(1, np.int32), np.arange(1)))
    levels: list[_Edges] = []
    states = edges = waiting_edges = 0
    for at in range(cover.cells):
        bare, arrived = _numbered(waiting.pop(at, []), states)
        waiting_edges, earlier_edges = waiting_edges - arrived, edges
        for start in range(0, len(bare), NODES_AT_ONCE):
            deadline.check()
            nodes = boards.restored(tables, bare[start : start + NODES_AT_ONCE])
            children, _ = boards.children_of(tables, nodes)
            source = states + start + children[:, PARENT].astype(np.int32)
            levels.append(_Edges(source, np.empty_like(source), label[children[:, OPTION]]))
            edges, waiting_edges = edges + len(source), waiting_edges + len(source)
            _check_size(edges, edges - earlier_edges, cover.cells - at, waiting_edges, most_seconds)
            _send_on(children, levels[-1].target, at, waiting)
        states += len(bare)
    full, _ = _numbered(waiting.pop(cover.cells, []), states)
    stocks = full[:, STOCK].tolist()
    tail, states = _tail(cover, stocks, states) if with_tail else _ends(len(stocks), states)
    source, target, labels = (np.concatenate(column) for column in zip(*levels, tail, strict=True))
    first = np.append(0, np.bincount(source, minlength=states).cumsum()).astype(np.int32)
    return trimmed(Graph(first, target, labels), np.ones(len(cover.copies) + 1, np.bool_))


def building_seconds(to_beat: float) -> float:
    """What may go on a graph that may not be used. Raises NotApplicable if that is too little."""
    if BUILDING_SHARE * to_beat <= MIN_BUILDING_SECONDS:
        raise NotApplicable("A graph would take longer to build than it could save.")
    return BUILDING_SHARE * to_beat


def trimmed(graph: Graph, allowed: Flags) -> Graph:
    """The graph with only the edges on some whole path of allowed labels."""
    first, target, label = (np.empty(len(column) + 1, np.int32) for column in graph[:3])
    paths, number = np.empty(len(graph.first) - 1), np.zeros(len(graph.first) - 1, np.int32)
    states, edges, longest = _trim(*graph[:3], allowed, paths, number, first, target, label)
    return Graph(first[: states + 1], target[:edges], label[:edges], float(paths[0]), longest)


def _check_size(edges: int, newest: int, cells_left: int, waiting: int, most_seconds: float) -> None:
    """Until the last cells, frontiers are seldom much fewer further on, so it is safe to give up early."""
    too_slow = (edges + newest * cells_left / 4) * SECONDS_PER_BUILT_EDGE > most_seconds
    too_large = edges + newest * max(0, cells_left - CLOSING_CELLS) / 4 > MAX_EDGES
    if too_slow or too_large or waiting > MAX_WAITING_EDGES:
        raise NotApplicable(
            "The region is too wide for its frontier graph to fit in memory. Use another method."
        )


def _send_on(children: U64s, target: Ints, at: int, waiting: dict[int, list[_Arrivals]]) -> None:
    """Put each child with those that wait at its first empty cell."""
    steps = (children[:, AT] - np.uint64(at)).astype(np.uint8)
    order, end = np.argsort(steps, kind="stable"), 0
    bare = children[:, :PARENT].copy()
    for step, count in enumerate(np.bincount(steps).tolist()):
        if count:
            which, end = order[end : end + count], end + count
            waiting[at + step].append(_Arrivals(bare.take(which, axis=0), target, which))


def _numbered(arrivals: list[_Arrivals], first_state: int) -> tuple[U64s, int]:
    """The different nodes, and how many arrived. Their edges are told the states' numbers."""
    nodes = np.concatenate([np.empty((0, PARENT), np.uint64), *(each.bare for each in arrivals)])
    number = np.empty(len(nodes), np.int32)
    count = _merge_equal(nodes, np.full(2 << len(nodes).bit_length(), -1, np.int32), number)
    number += first_state
    end = 0
    for _, target, which in arrivals:
        target[which] = number[end : end + len(which)]
        end += len(which)
    return nodes[:count], len(nodes)


def _ends(count: int, first_state: int) -> tuple[_Edges, int]:
    """As `_tail`, but each state in which the region is full leads straight to the end."""
    source = np.arange(first_state, first_state + count, dtype=np.int32)
    end = first_state + count
    return _Edges(source, np.full_like(source, end), np.full_like(source, FREE)), end + 1


def _tail(cover: ExactCover, stocks: list[int], first_state: int) -> tuple[_Edges, int]:
    """The edges from the states in which the region is full, and how many states there are in all."""
    shifts = boards.stock_of(cover).shift
    orders, copies = cover.orders.tolist(), cover.copies.tolist()
    singles = [order for order, count in zip(orders, copies, strict=True) if count == 1]
    surplus = int(cover.orders @ cover.copies) - cover.area
    widest = min(max(0, surplus), sum(singles)) + 1

    def state(decided: int, area_to_throw_away: int) -> int:
        return first_state + len(stocks) + (decided + 1) * widest - 1 - area_to_throw_away

    edges = []
    for index, stock in enumerate(stocks):
        area = surplus - sum(
            order * (stock >> shifts[kind] & (1 << count.bit_length()) - 1)
            for kind, (order, count) in enumerate(zip(orders, copies, strict=True))
            if count > 1
        )
        if 0 <= area < widest:
            edges.append((first_state + index, state(0, area), FREE))
    for label, order in enumerate(singles):
        for area in reversed(range(widest)):
            edges.append((state(label, area), state(label + 1, area), FREE))
            if area >= order:
                edges.append((state(label, area), state(label + 1, area - order), label))
    return _Edges(*np.array(edges, np.int32).reshape(-1, 3).T), state(len(singles), 0) + 1


@kernel
def _merge_equal(nodes: U64s, buckets: Ints, number: Ints) -> int:
    """Move the first of each set of equal nodes to the front, and say where each node's is."""
    count, mask = 0, np.uint64(len(buckets) - 1)
    mix = np.uint64(0x9E3779B97F4A7C15)
    for node in range(len(nodes)):
        window, stock, blocked = nodes[node, WINDOW], nodes[node, STOCK], nodes[node, BLOCKED]
        bucket = ((blocked * mix + stock) * mix + window) * mix
        bucket = (bucket ^ bucket >> np.uint64(32)) * mix >> np.uint64(32) & mask
        while True:
            other = buckets[bucket]
            if other < 0:
                buckets[bucket] = number[node] = count
                for column in range(nodes.shape[1]):
                    nodes[count, column] = nodes[node, column]
                count += 1
                break
            if (
                nodes[other, WINDOW] == window
                and nodes[other, STOCK] == stock
                and nodes[other, BLOCKED] == blocked
            ):
                number[node] = other
                break
            bucket = bucket + np.uint64(1) & mask
    return count


@kernel
def _trim(
    first: Ints,
    target: Ints,
    label: Ints,
    allowed: Flags,
    paths: NDArray[np.float64],
    number: Ints,
    new_first: Ints,
    new_target: Ints,
    new_label: Ints,
) -> tuple[int, int, int]:
    """Count paths backwards to find the live states, then copy forwards those that can be reached."""
    last = len(paths) - 1
    paths[last] = 1
    for state in range(last - 1, -1, -1):
        total = 0.0
        for edge in range(np.uint32(first[state]), np.uint32(first[state + 1])):
            onward = paths[np.uint32(target[edge])]
            total += onward if allowed[label[edge]] else 0.0
        paths[state] = total
    states = edges = 0
    number[0] = 1
    for state in range(last + 1):
        if number[state]:
            number[state], new_first[states] = states, edges
            states += 1
            for edge in range(np.uint32(first[state]), np.uint32(first[state + 1])):
                live = allowed[label[edge]] & (paths[np.uint32(target[edge])] > 0)
                new_target[edges], new_label[edges] = target[edge], label[edge]
                number[np.uint32(target[edge])] |= live
                edges += live
    new_first[states] = edges
    longest = source = 0
    for edge in range(edges):
        # Every state but the last has an edge left.
        source += edge == new_first[source + 1]
        new_target[edge] = number[np.uint32(new_target[edge])]
        longest = max(longest, new_target[edge] - source)
    return states, edges, longest
