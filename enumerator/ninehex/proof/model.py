"""The puzzle and the stored numbering, built a second time for the checker from docs/ninehex.md.

Nothing here comes from the generator. Halves are polygons, and a slide is legal if at its middle
and its end the half overlaps no other half and nothing outside the box.
"""

from collections.abc import Iterator
from itertools import permutations, product
from math import cos, pi, sin, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

Polygon = list[complex]

BEARINGS = ("E", "NE", "NW", "W", "SW", "SE")
# In the plane, with sides of length 1 and north up. Corner k lies at 60k - 30 degrees.
_RAYS = [complex(cos((2 * k - 1) * pi / 6), sin((2 * k - 1) * pi / 6)) for k in range(6)]
_SLACK = 1e-6


class Model:
    """Every way that a half can lie in the box, and the slides between them."""

    def __init__(self, inputs: dict[str, Any]) -> None:
        self.bearings = [BEARINGS.index(word) for word in inputs["cover"].split(",")]
        centres = [complex(sqrt(3) * (q + r / 2), -1.5 * r) for q, r in inputs["spaces"]]
        self._inside = {_key(triangle): triangle for centre in centres for triangle in _fan(centre)}
        self._bit = {key: 1 << index for index, key in enumerate(self._inside)}
        pivots = {_key([corner]): corner for triangle in self._inside.values() for corner in triangle}
        self._lies = [
            (bearing, pivots[key])
            for bearing in range(6)
            for key in sorted(pivots)
            if self._touched(bearing, pivots[key], pivots[key])
        ]
        self._number = {(bearing, _key([at])): index for index, (bearing, at) in enumerate(self._lies)}
        self.in_space = [
            [self._number[bearing, _key([centre])] for bearing in range(6)] for centre in centres
        ]
        whole = {lie for lies in self.in_space for lie in lies}
        self._stops = set(range(len(self._lies))) if inputs["rest"] == "free" else whole
        self._covers = [self._touched(bearing, at, at) for bearing, at in self._lies]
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

    def _steps_from(self, bearing: int, at: complex) -> Iterator[tuple[int, int]]:
        for ray in _RAYS:
            to = self._number.get((bearing, _key([at + ray])))
            if to is not None and (midway := self._touched(bearing, at + ray / 2, at)):
                yield to, midway | self._covers[to]

    def _touched(self, bearing: int, at: complex, near: complex) -> int:
        """The triangles that a half overlaps, as bits; 0 if one is outside. `near` is a grid point."""
        half = [at + _RAYS[(bearing + k) % 6] for k in (-1, 0, 1, 2)]
        around = {_key(triangle): triangle for ray in _RAYS for triangle in _fan(near + ray)}
        keys = [key for key, triangle in around.items() if _overlap(half, triangle)]
        return sum(self._bit[key] for key in keys) if all(key in self._bit for key in keys) else 0


class Columns:
    """The labellings of one removal, in stored order."""

    def __init__(self, bearings: list[int], removed: int) -> None:
        self._kept = {n: bearing for n, bearing in enumerate(bearings, 1) if n != removed}
        self.slot_bearings = sorted(
            b for bearing in self._kept.values() for b in (bearing, (bearing + 3) % 6)
        )
        groups = [[n for n in self._kept if self._kept[n] == bearing] for bearing in range(6)]
        slots = [[s for s, b in enumerate(self.slot_bearings) if b == bearing] for bearing in range(6)]
        choices = [list(permutations(slots[bearing], len(groups[bearing]))) for bearing in range(6)]
        self._digits = sorted(zip(groups, choices, strict=True), key=lambda digit: -len(digit[1]))
        self._ranks = [{choice: rank for rank, choice in enumerate(digit[1])} for digit in self._digits]
        self._shape = [len(ranks) for ranks in self._ranks]
        self.count = int(np.prod(self._shape))

    def renumbered(self, new_slots: tuple[int, ...]) -> NDArray[np.int32]:
        """Each column's new column, when the half in slot s takes slot `new_slots[s]`."""
        digits = [[ranks[tuple(new_slots[s] for s in choice)] for choice in ranks] for ranks in self._ranks]
        return np.arange(self.count, dtype=np.int32).reshape(self._shape)[np.ix_(*digits)].ravel()

    def whole_hexagons(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each order of the hexagons, cut by cut and then as they lie in the box; and its column."""
        by_cut = [[n for n in self._kept if self._kept[n] % 3 == cut] for cut in range(3)]
        orders, digits = [], []
        for lines in product(*map(permutations, by_cut)):
            slot = {
                n: self.slot_bearings.index(self._kept[n]) + i for line in lines for i, n in enumerate(line)
            }
            orders.append([n for line in lines for n in line])
            pairs = zip(self._ranks, self._digits, strict=True)
            digits.append([ranks[tuple(slot[n] for n in group)] for ranks, (group, _) in pairs])
        return np.array(orders), np.asarray(np.ravel_multi_index(tuple(np.array(digits).T), self._shape))


def _fan(at: complex) -> list[Polygon]:
    return [[at, at + _RAYS[k - 1], at + _RAYS[k]] for k in range(6)]


def _key(corners: Polygon) -> tuple[int, int]:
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
