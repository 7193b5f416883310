"""Where a half can lie in a box, and how it can slide, derived from the triangle grid.

A point is (x, y): x counts half-widths of a hexagon to the east, and y half-sides to the south.
A half's point is the middle of its long side, which is the centre of the space that it lies in, if any.
A half is convex and slides along grid lines, so a slide passes over the smallest grid-aligned hexagon
that holds the half before and after.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from enumerator.ninehex.model.box import Box

Point = tuple[int, int]

# From a hexagon's centre to its corners, anticlockwise. These are also the six slides.
CORNERS: tuple[Point, ...] = ((1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2))
CORNER_NAMES = ("SE", "NE", "N", "NW", "SW", "S")


class Placement(NamedTuple):
    facing: int
    point: Point
    space: int  # 1 to 9, or 0 when the half lies across spaces
    triangles: int  # as bits


class Slide(NamedTuple):
    to: int
    crossed: int  # the triangles that must be empty, as bits


class Geometry:
    """A box's placements, numbered in order of facing, y and x. No box has more than 118."""

    def __init__(self, box: Box, rest: str) -> None:
        self.centres = [(2 * q + r, 3 * r) for q, r in box.spaces]
        triangles = [_triangle(centre, side) for centre in self.centres for side in range(6)]
        self._bits = {triangle: 1 << index for index, triangle in enumerate(triangles)}
        corners = {_moved(centre, corner) for centre in self.centres for corner in CORNERS}
        points = sorted(corners.union(self.centres), key=lambda point: point[::-1])
        spaces = {centre: space for space, centre in enumerate(self.centres, 1)}
        self.placements = [
            Placement(facing, point, spaces.get(point, 0), covered)
            for facing in range(6)
            for point in points
            if (covered := self._inside(_crossed(facing, (0, 0)), point))
        ]
        self.index = {(half.facing, half.point): index for index, half in enumerate(self.placements)}
        self.slides = [list(self._slides(half)) for half in self.placements]
        self.may_rest = [rest == "free" or half.space > 0 for half in self.placements]

    def in_space(self, space: int, facing: int) -> int:
        return self.index[facing, self.centres[space - 1]]

    def occupied(self, silhouette: int) -> int:
        return sum(self.placements[half].triangles for half in halves(silhouette))

    def routes(self, half: int, occupied: int) -> dict[int, int]:
        """Each placement that the half can slide to, and the one before it on a shortest way there."""
        others = occupied ^ self.placements[half].triangles
        before: dict[int, int] = {}
        reached = [half]
        for here in reached:
            for to, crossed in self.slides[here]:
                if not crossed & others and to not in reached:
                    before[to] = here
                    reached.append(to)
        return before

    def moves(self, silhouette: int) -> Iterator[tuple[int, int]]:
        """Each legal move, as the placements where it begins and ends."""
        standing = halves(silhouette)
        occupied = sum([self.placements[half].triangles for half in standing])
        for half in standing:
            for _, crossed in self.slides[half]:
                if not crossed & occupied:
                    yield from ((half, to) for to in self.routes(half, occupied) if self.may_rest[to])
                    break

    def has_move(self, silhouette: int) -> bool:
        return any(True for _ in self.moves(silhouette))

    def place(self, half: int) -> int | str:
        """A space's number; or for a half across spaces, the corner at its point, such as "5N"."""
        placement = self.placements[half]
        return placement.space or next(
            f"{space}{name}"
            for space, centre in enumerate(self.centres, 1)
            for name, corner in zip(CORNER_NAMES, CORNERS, strict=True)
            if _moved(centre, corner) == placement.point
        )

    def _slides(self, half: Placement) -> Iterator[Slide]:
        for step in CORNERS:
            if crossed := self._inside(_crossed(half.facing, step), half.point):
                yield Slide(self.index[half.facing, _moved(half.point, step)], crossed & ~half.triangles)

    def _inside(self, triangles: frozenset[Point], point: Point) -> int:
        """The triangles, moved to the point, as bits; 0 if any lies outside the box."""
        bits = [self._bits.get((x + 3 * point[0], y + 3 * point[1]), 0) for x, y in triangles]
        return sum(bits) if all(bits) else 0


@lru_cache(maxsize=32)
def geometry_of(box: Box, rest: str) -> Geometry:
    return Geometry(box, rest)


def halves(silhouette: int) -> list[int]:
    """The placements in a silhouette, in slot order."""
    found = []
    while silhouette:
        lowest = silhouette & -silhouette
        found.append(lowest.bit_length() - 1)
        silhouette ^= lowest
    return found


def outline(facing: int, point: Point = (0, 0)) -> list[Point]:
    """A half's four corners."""
    return [_moved(point, CORNERS[(facing + turn) % 6]) for turn in (-1, 0, 1, 2)]


def _moved(point: Point, step: Point) -> Point:
    return point[0] + step[0], point[1] + step[1]


def _triangle(point: Point, side: int) -> Point:
    """One of the six triangles round a point, named by the sum of its corners."""
    first, second = CORNERS[side], CORNERS[(side + 1) % 6]
    return 3 * point[0] + first[0] + second[0], 3 * point[1] + first[1] + second[1]


@cache
def _crossed(facing: int, step: Point) -> frozenset[Point]:
    """The triangles that a half at (0, 0) covers at some moment of a slide."""
    corners = outline(facing) + outline(facing, step)
    crossed = {_triangle(corner, side) for corner in corners for side in range(6)}
    for a, b in ((1, 0), (1, 1), (1, -1)):
        across = [3 * (a * x + b * y) for x, y in corners]
        low, high = min(across), max(across)
        crossed = {(x, y) for x, y in crossed if low < a * x + b * y < high}
    return frozenset(crossed)
