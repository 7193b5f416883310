"""Passes or refuses a tiling. It shares no geometry with the solvers, so their faults are not its own.

It works in cube coordinates (x, y, z) with x + y + z = 0. There the grid's symmetries are the
permutations of the axes, with or without a change of sign, and the even permutations are the rotations.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from enumerator.polyhex.model.puzzle import Placed, Puzzle

Cube = tuple[int, ...]

EVEN = ((0, 1, 2), (1, 2, 0), (2, 0, 1))
ODD = ((1, 0, 2), (0, 2, 1), (2, 1, 0))


def fault_in(puzzle: Puzzle, tiling: Iterable[Placed]) -> str | None:
    """Why this is no tiling of the puzzle, or None if it is one. `fewest` is not judged."""
    placed = [Placed(name, tuple((q, r) for q, r in cells)) for name, cells in tiling]
    checks = (_cover_faults, _stock_faults, _shape_faults, _zone_faults, _apart_faults)
    return next((fault for check in checks for fault in check(puzzle, placed)), None)


def _cover_faults(puzzle: Puzzle, tiling: Sequence[Placed]) -> Iterator[str]:
    covered = set()
    for name, cells in tiling:
        for cell in cells:
            if cell not in puzzle.region:
                yield f"{name} covers {cell}, which is outside the region."
            if cell in covered:
                yield f"The cell {cell} is covered twice."
            covered.add(cell)
    for cell in sorted(puzzle.region - covered):
        yield f"The cell {cell} is not covered."


def _stock_faults(puzzle: Puzzle, tiling: Sequence[Placed]) -> Iterator[str]:
    stock = Counter(piece.name for piece in puzzle.pieces)
    used = Counter(name for name, _ in tiling)
    for name in used - stock:
        yield f"The tiling has {used[name]} of {name}, but the puzzle has {stock[name]}."
    if puzzle.use == "all":
        for name in stock - used:
            yield f"{name} is left over."


def _shape_faults(puzzle: Puzzle, tiling: Sequence[Placed]) -> Iterator[str]:
    shapes = dict(puzzle.pieces)
    for name, cells in tiling:
        if not _congruent(shapes[name], cells, EVEN + ODD):
            yield f"The cells {list(cells)} do not have the shape of {name}."
        if not puzzle.flip and not _congruent(shapes[name], cells, EVEN):
            yield f"{name} is turned over, but pieces may not flip."


def _zone_faults(puzzle: Puzzle, tiling: Sequence[Placed]) -> Iterator[str]:
    for zone in puzzle.zones:
        for name, cells in tiling:
            if name in zone.pieces and not zone.cells.issuperset(cells):
                yield f"{name} leaves its zone."
            if name not in zone.pieces and not zone.cells.isdisjoint(cells):
                yield f"{name} enters a zone that is kept for other pieces."


def _apart_faults(puzzle: Puzzle, tiling: Sequence[Placed]) -> Iterator[str]:
    region = set(_cubes(puzzle.region))
    shy = [placed for placed in tiling if len(placed.cells) in puzzle.apart]
    owners = {cube: index for index, (_, cells) in enumerate(shy) for cube in _cubes(cells)}
    for cube, index in owners.items():
        for axes in EVEN + ODD:
            beside = tuple(cube[axis] + axes[axis] - 1 for axis in range(3))
            if beside not in region:
                yield f"{shy[index].piece} touches an edge of the region."
            if owners.get(beside, index) != index:
                yield f"{shy[index].piece} touches {shy[owners[beside]].piece}."


def _cubes(cells: Iterable[tuple[int, int]]) -> list[Cube]:
    return [(q, r, -q - r) for q, r in cells]


def _congruent(
    shape: Sequence[tuple[int, int]], cells: Sequence[tuple[int, int]], permutations: Iterable[Cube]
) -> bool:
    return any(
        _cornered([tuple(sign * cube[axis] for axis in axes) for cube in _cubes(shape)])
        == _cornered(_cubes(cells))
        for axes in permutations
        for sign in (1, -1)
    )


def _cornered(cubes: list[Cube]) -> set[Cube]:
    """The cubes, moved until the least of each coordinate is 0."""
    least = [min(axis) for axis in zip(*cubes, strict=True)]
    return {tuple(value - low for value, low in zip(cube, least, strict=True)) for cube in cubes}
