"""Patterns: the cut in each space of a start, which is all that its silhouette shows."""

from functools import cache, lru_cache
from itertools import product

from enumerator.ninehex.model.geometry import Geometry
from enumerator.ninehex.model.reading import HEXAGONS

# The cut in each of the nine spaces, or EMPTY.
Pattern = tuple[int, ...]
EMPTY = 3


def patterns(cuts: list[int]) -> list[Pattern]:
    """Every way to lay eight hexagons with these cuts in the nine spaces."""
    return _patterns_by_cuts()[tuple(sorted(cuts))]


def silhouette_of(geometry: Geometry, pattern: Pattern) -> int:
    hexagons = _hexagon_bits(geometry)
    return sum([hexagons[space][cut] for space, cut in enumerate(pattern)])


@cache
def _patterns_by_cuts() -> dict[tuple[int, ...], list[Pattern]]:
    found: dict[tuple[int, ...], list[Pattern]] = {}
    for cuts in product(range(3), repeat=8):
        found.setdefault(tuple(sorted(cuts)), []).extend((*cuts[:at], EMPTY, *cuts[at:]) for at in range(9))
    return found


@lru_cache(maxsize=32)
def _hexagon_bits(geometry: Geometry) -> list[list[int]]:
    """By space and cut, the two placements of a whole hexagon; nothing for EMPTY."""
    return [
        [1 << geometry.in_space(space, cut) | 1 << geometry.in_space(space, cut + 3) for cut in range(3)]
        + [0]
        for space in HEXAGONS
    ]
