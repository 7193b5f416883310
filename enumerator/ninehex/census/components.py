"""Which starts can reach one another, with no search over positions.

A closed walk in the silhouette graph permutes the halves, and those permutations form a group.
Call its orbits **zones**: no half ever leaves its zone. Schreier-Sims gives the group's order. When that
is the product of the zones' factorials, the halves of each zone can be exchanged at will. Then a start
is solvable exactly if it is in the goal's component with each numbered half in the goal's zone for it.
"""

from functools import cache
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy.combinatorics import Permutation, PermutationGroup

from enumerator.errors import HexhaustError
from enumerator.jit import kernel
from enumerator.ninehex.model.geometry import geometry_of, halves
from enumerator.ninehex.model.patterns import EMPTY, Pattern, patterns, silhouette_of
from enumerator.ninehex.model.reading import Box
from enumerator.ninehex.model.silhouettes import Bytes, Indices, explore


class Standing(NamedTuple):
    """How a start's pattern stands in the graph of all those with the same cuts."""

    component: int
    blocked: bool
    # By space from 0, the zones of the halves that face `cut` and `cut + 3`.
    zones: tuple[tuple[int, ...], ...]


@cache
def standings(box: Box, rest: str, cuts: tuple[int, ...]) -> dict[Pattern, Standing]:
    """For each pattern of eight hexagons with these cuts, given in rising order."""
    geometry = geometry_of(box, rest)
    layouts = patterns(list(cuts))
    silhouettes = [silhouette_of(geometry, pattern) for pattern in layouts]
    graph = explore(geometry, silhouettes)
    roots = np.full(graph.size, -1, np.int32)
    frames = np.empty((graph.size, 16), np.uint8)
    loops = np.empty((len(graph.targets), 16), np.uint8)
    _walk(graph.first, graph.targets, graph.shuffles, roots, frames, loops)
    moving = np.flatnonzero((loops != np.arange(16, dtype=np.uint8)).any(axis=1))
    loop_roots = np.repeat(roots, np.diff(graph.first))[moving]
    full_order = prod(factorial(cuts.count(cut)) for cut in range(3)) ** 2
    zones = {root: _zones(loops[moving[loop_roots == root]], full_order) for root in set(roots.tolist())}
    found = {}
    for row, pattern in enumerate(layouts):
        root = int(roots[row])
        zone_at = dict(zip(halves(silhouettes[row]), zones[root][frames[row]].tolist(), strict=True))
        by_space = [
            (0, 0) if cut == EMPTY else tuple(zone_at[geometry.in_space(space, f)] for f in (cut, cut + 3))
            for space, cut in enumerate(pattern, 1)
        ]
        found[pattern] = Standing(root, bool(graph.first[row] == graph.first[row + 1]), tuple(by_space))
    return found


def standing_of(box: Box, rest: str, cuts: tuple[int, ...], empty: int) -> Standing:
    """For nine hexagons with these cuts in spaces 1 to 9, once the space `empty`, from 0, is cleared."""
    before, after = cuts[:empty], cuts[empty + 1 :]
    return standings(box, rest, tuple(sorted(before + after)))[(*before, EMPTY, *after)]


def _zones(loops: Bytes, full_order: int) -> NDArray[np.int64]:
    """Each slot's zone, named by the zone's first slot."""
    zones = np.arange(16)
    if len(loops):
        group = _generated(loops, full_order)
        if group.order() != prod(factorial(len(orbit)) for orbit in group.orbits()):
            raise HexhaustError(
                "The census cannot decide a box whose halves change places in only some orders."
            )
        for orbit in group.orbits():
            zones[list(orbit)] = min(orbit)
    return zones


def _generated(loops: Bytes, full_order: int) -> PermutationGroup:
    """The group of the loops. Few are needed, and Schreier-Sims is slow on thousands."""
    group = PermutationGroup([Permutation(15)])
    for loop in dict.fromkeys(map(bytes, loops)):
        permutation = Permutation(list(loop))
        if not group.contains(permutation):
            group = PermutationGroup([*group.generators, permutation])
            if group.order() == full_order:
                break
    return group


@kernel
def _walk(
    first: Indices, targets: Indices, shuffles: Bytes, roots: Indices, frames: Bytes, loops: Bytes
) -> None:
    """Carry each root's slots along a spanning tree, and give each edge the loop that it closes."""
    queue = np.empty(len(roots), np.int32)
    carried = np.empty(16, np.uint8)
    for root in range(len(roots)):
        if roots[root] >= 0:
            continue
        roots[root], queue[0], done, queued = root, root, 0, 1
        for slot in range(16):
            frames[root, slot] = slot
        while done < queued:
            row = queue[done]
            done += 1
            for edge in range(first[row], first[row + 1]):
                target, leaves, takes = targets[edge], shuffles[edge] // 16, shuffles[edge] % 16
                for slot in range(16):
                    closed_up = slot - (slot > leaves)
                    carried[takes if slot == leaves else closed_up + (closed_up >= takes)] = frames[row, slot]
                if roots[target] < 0:
                    roots[target], queue[queued] = root, target
                    queued += 1
                    for slot in range(16):
                        frames[target, slot] = carried[slot]
                for slot in range(16):
                    loops[edge, frames[target, slot]] = carried[slot]
