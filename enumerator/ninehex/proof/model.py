"""The puzzle, built a second time for the checker from docs/ninehex.md.

Nothing here comes from the generator. Halves are polygons, and a slide is legal if at its middle
and its end the half overlaps no other half and nothing outside the box.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from math import cos, pi, sin, sqrt

Polygon = list[complex]
Key = tuple[int, int]

BEARINGS = ("E", "NE", "NW", "W", "SW", "SE")
# In the plane, with sides of length 1 and north up. Corner k lies at 60k - 30 degrees.
_RAYS = [complex(cos((2 * k - 1) * pi / 6), sin((2 * k - 1) * pi / 6)) for k in range(6)]
_CORNERS = ("SE", "NE", "N", "NW", "SW", "S")
_SLACK = 1e-6


class Model:
    """Every way that a half can lie in the box, and the slides between them."""

    def __init__(self, spaces: Iterable[Sequence[int]], rest: str) -> None:
        self._centres = [_key([complex(sqrt(3) * (q + r / 2), -1.5 * r)]) for q, r in spaces]
        inside = [_plus(centre, triangle) for centre in self._centres for triangle in _HEXAGON]
        self._bit = {triangle: 1 << index for index, triangle in enumerate(inside)}
        pivots = sorted({_plus(centre, step) for centre in self._centres for step in [(0, 0), *_STEPS]})
        self._lies = [(b, at) for b in range(6) for at in pivots if self._bits(_touched(b, 0), at)]
        self._number = {lie: index for index, lie in enumerate(self._lies)}
        self.in_space = [[self._number[bearing, centre] for bearing in range(6)] for centre in self._centres]
        whole = {lie for lies in self.in_space for lie in lies}
        self._stops = set(range(len(self._lies))) if rest == "free" else whole
        self._covers = [self._bits(_touched(bearing, 0), at) for bearing, at in self._lies]
        self._steps = [list(self._steps_from(bearing, at)) for bearing, at in self._lies]

    def moves(self, lies: list[int]) -> Iterator[tuple[int, int]]:
        """Each legal move: the index in `lies` of the half that moves, and where it stops."""
        taken = sum([self._covers[lie] for lie in lies])
        for index, lie in enumerate(lies):
            blockers, seen, stack = taken - self._covers[lie], {lie}, [lie]
            while stack:
                for to, touched in self._steps[stack.pop()]:
                    if not touched & blockers and to not in seen:
                        seen.add(to)
                        stack.append(to)
                        if to in self._stops:
                            yield index, to

    def place(self, lie: int) -> str:
        """As a move writes it: a space, or else a corner of the first space that has that corner."""
        at = self._lies[lie][1]
        if at in self._centres:
            return str(self._centres.index(at) + 1)
        corners = product(enumerate(self._centres, 1), zip(_STEPS, _CORNERS, strict=True))
        return next(
            f"{space}{name}" for (space, centre), (step, name) in corners if _plus(centre, step) == at
        )

    def _steps_from(self, bearing: int, at: Key) -> Iterator[tuple[int, int]]:
        for ray, step in zip(_RAYS, _STEPS, strict=True):
            to = self._number.get((bearing, _plus(at, step)))
            if to is not None and (midway := self._bits(_touched(bearing, ray / 2), at)):
                yield to, midway | self._covers[to]

    def _bits(self, triangles: list[Key], at: Key) -> int:
        """The triangles, moved to a grid point, as bits; 0 if one is outside the box."""
        bits = [self._bit.get(_plus(at, triangle), 0) for triangle in triangles]
        return sum(bits) if all(bits) else 0


def bearings_of(cover: str) -> list[int]:
    return [BEARINGS.index(word) for word in cover.split(",")]


@cache
def _touched(bearing: int, at: complex) -> list[Key]:
    """The triangles that a half overlaps when it lies at or near the origin."""
    half = [at + _RAYS[(bearing + k) % 6] for k in (-1, 0, 1, 2)]
    around = {_key(triangle): triangle for ray in _RAYS for triangle in _fan(ray)}
    return [key for key, triangle in around.items() if _overlap(half, triangle)]


def _plus(first: Key, second: Key) -> Key:
    return first[0] + second[0], first[1] + second[1]


def _fan(at: complex) -> list[Polygon]:
    return [[at, at + _RAYS[k - 1], at + _RAYS[k]] for k in range(6)]


def _key(corners: Polygon) -> Key:
    """Names a point or a triangle, and sorts from north to south, then from west to east."""
    middle = sum(corners) / len(corners)
    return round(-6 * middle.imag), round(6 * middle.real / sqrt(3))


def _overlap(first: Polygon, second: Polygon) -> bool:
    """Convex polygons are apart if one lies wholly beyond a side of the other."""
    for polygon, other in ((first, second), (second, first)):
        for tail, head in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            if all(((corner - tail) / (head - tail)).imag < _SLACK for corner in other):
                return False
    return True


_STEPS = [_key([ray]) for ray in _RAYS]
_HEXAGON = [_key(triangle) for triangle in _fan(0)]
