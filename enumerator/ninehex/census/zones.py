"""A group of permutations of the 16 halves, in a form that makes a test of membership cheap.

The group's transpositions part the halves into zones, and generate all that keeps each half in its zone.
That subgroup is normal, so the rest of the group only sends whole zones to one another. A permutation is
in the group exactly if it does to the zones what one of these few cosets does.
"""

from functools import lru_cache
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray
from sympy.combinatorics import Permutation, PermutationGroup

Slots = tuple[int, ...]

_SLOTS = range(16)


@lru_cache(maxsize=4096)
def zone_cosets(generators: tuple[Slots, ...]) -> NDArray[np.int8]:
    """By coset and slot, the zone that the slot's half is sent to. The identity's coset is first.

    A zone is named by its first slot.
    """
    orbits = [sorted(orbit) for orbit in _orbits(generators)]
    full_order = prod(factorial(len(orbit)) for orbit in orbits)
    group = _generated(generators, full_order)
    zone_of = {slot: orbit[0] for orbit in orbits for slot in orbit}
    if group.order() < full_order:
        zone_of = {a: next(b for b in _SLOTS if a == b or group.contains(_exchange(a, b))) for a in _SLOTS}
    cosets = [tuple(zone_of[slot] for slot in _SLOTS)]
    for coset in cosets:
        following = {tuple(coset[slot] for slot in generator) for generator in generators}
        cosets += sorted(following.difference(cosets))
    return np.array(cosets, np.int8)


def _orbits(generators: tuple[Slots, ...]) -> set[frozenset[int]]:
    orbit_of = {slot: frozenset([slot]) for slot in _SLOTS}
    for slot, image in {pair for generator in generators for pair in enumerate(generator)}:
        joined = orbit_of[slot] | orbit_of[image]
        orbit_of.update(dict.fromkeys(joined, joined))
    return set(orbit_of.values())


def _generated(generators: tuple[Slots, ...], full_order: int) -> PermutationGroup:
    """Few of the generators are needed, and Schreier-Sims is slow on thousands."""
    group = PermutationGroup([Permutation(15)])
    for permutation in map(Permutation, generators):
        if group.order() == full_order:
            break
        if not group.contains(permutation):
            group = PermutationGroup([*group.generators, permutation])
    return group


def _exchange(first: int, second: int) -> Permutation:
    return Permutation(first, second, size=16)
