"""Shrinks a silhouette graph by node contraction, as route planners do with roads.

Most silhouettes have two or three moves. A node with so few arcs gives way to shortcuts between its
neighbours. What is left is the **core**. A shortest path from the core to any other silhouette
ends in one of that silhouette's few **access** arcs.
"""

from collections import deque
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import NamedTuple

from enumerator.ninehex.model.silhouettes import Graph

# The length of each arc, by the node that it leads to and the slot there of the half in each slot here.
Arcs = dict[tuple[int, bytes], int]

_IDENTITY = bytes(range(16))
_MOST_ARCS = 4


class Contraction(NamedTuple):
    core: dict[int, Arcs]
    access: dict[int, Arcs]  # for every node; one of the core has an empty arc to itself


def contract(graph: Graph, keep: Iterable[int]) -> Contraction:
    """The core holds the nodes in `keep`, and distances within it are those of the whole graph."""
    first, kept = graph.first.tolist(), set(keep)
    edges = list(zip(graph.targets.tolist(), map(_slots_after, graph.shuffles.tolist()), strict=True))
    core = {node: dict.fromkeys(edges[first[node] : first[node + 1]], 1) for node in range(graph.size)}
    contracted: dict[int, Arcs] = {}
    for most in range(1, _MOST_ARCS + 1):
        queue = deque(core)
        while queue:
            node = queue.popleft()
            arcs = core.get(node)
            # A loop may be taken any number of times, so no shortcut can stand for it.
            if arcs and len(arcs) <= most and node not in kept and all(to != node for to, _ in arcs):
                contracted[node] = core.pop(node)
                _bypass(node, arcs, core)
                queue.extend(to for to, _ in arcs)
    access = {node: {(node, _IDENTITY): 0} for node in core}
    for node, arcs in reversed(contracted.items()):
        access[node] = {}
        for (via, slots), length in arcs.items():
            for (to, onward), further in access[via].items():
                _offer(access[node], to, _then(slots, onward), length + further)
    return Contraction(core, access)


def _bypass(node: int, arcs: Arcs, core: dict[int, Arcs]) -> None:
    for to, slots in arcs:
        del core[to][node, _inverse(slots)]
    for (one, to_one), (other, to_other) in combinations(arcs, 2):
        length, across = arcs[one, to_one] + arcs[other, to_other], _then(_inverse(to_one), to_other)
        _offer(core[one], other, across, length)
        _offer(core[other], one, _inverse(across), length)


def _offer(arcs: Arcs, to: int, slots: bytes, length: int) -> None:
    arcs[to, slots] = min(length, arcs.get((to, slots), length))


def _then(first: bytes, second: bytes) -> bytes:
    return first.translate(second.ljust(256))


def _inverse(slots: bytes) -> bytes:
    return bytes.maketrans(slots, _IDENTITY)[:16]


@cache
def _slots_after(shuffle: int) -> bytes:
    leaves, takes = divmod(shuffle, 16)
    order = [slot for slot in range(16) if slot != leaves]
    order.insert(takes, leaves)
    return _inverse(bytes(order))
