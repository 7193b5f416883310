"""Every way to lay one piece of a puzzle in its region, as arrays. This is all that a solver sees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from enumerator.cover.arrays import NONE, Flags, Ints
from enumerator.deadline import Deadline
from enumerator.errors import InputError
from enumerator.grids.grid import Cell, Grid, Shape
from enumerator.polyform.model.puzzle import Piece, Placed, Polyforms, Puzzle
from enumerator.polyform.model.stock import BLANK, NO_ZONE, Kind, stock_of
from enumerator.polyform.model.symmetries import CellMap, demanded_group, puzzle_symmetries, twins_of

Keys = NDArray[np.int64]

MAX_PLACEMENTS = 10_000_000
# Orientations times cells that are tried at once, which bounds the scratch arrays.
TRIALS_PER_BATCH = 200_000
# A cell's key has so many bits for each coordinate, once gaps wider than any piece are narrowed to this.
KEY_BITS, WIDEST_GAP = 21, 128


@dataclass(frozen=True, eq=False)
class Placements:
    """Cells are numbered by their place in `cells`, and kinds by theirs in `kinds`."""

    grid: Grid
    laid: tuple[Placed, ...]  # in every tiling; neither their cells nor their copies are listed below
    cells: tuple[Cell, ...]
    adjacent: Ints  # [cell, side]: the neighbour, or NONE at an edge
    zone: Ints  # [cell]: its zone, or NONE; no placement crosses from one to another
    symmetries: Ints  # [symmetry, cell]: the cell's image; the identity comes first
    demanded: Ints  # the same, for the subgroup that must leave a tiling unchanged
    reflections: Ints  # the same, for the further symmetries under which a piece stands for its twin
    twins: dict[str, str] | None  # by name; None unless each piece has one
    kinds: tuple[Piece, ...]
    copies: Ints  # [kind]
    required: Flags  # [kind]: a tiling uses every copy
    unlimited: Flags  # [kind]: it has more copies than a tiling could run out of
    apart: Flags  # [kind]: two placements of such kinds may not touch
    shapes: tuple[tuple[int, Shape], ...]  # each kind in each of its orientations
    shape: Ints  # [placement], ascending
    kind: Ints  # [placement], ascending
    covered: Ints  # [placement, largest order]: its cells, ascending, then NONE

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def is_symmetric(self) -> bool:
        """Whether only symmetric tilings count."""
        return len(self.demanded) > 1

    def placement(self, number: int) -> Placed:
        cells = tuple(self.cells[cell] for cell in self.covered[number].tolist() if cell != NONE)
        return Placed(self.kinds[self.kind[number]].name, cells)

    def placed(self, tiling: Iterable[int]) -> list[Placed]:
        """The whole tiling that these placement numbers stand for."""
        pieces = map(self.placement, self.with_images(tiling))
        return [*self.laid, *(placed for placed in pieces if placed.piece != BLANK.name)]

    def with_images(self, numbers: Iterable[int]) -> list[int]:
        """The placements, and the others that the demanded symmetry brings with them."""
        if not self.is_symmetric:
            return list(numbers)
        return sorted(set(self.demanded_images[:, list(numbers)].ravel().tolist()))

    @cached_property
    def demanded_images(self) -> Ints:
        return self.images(self.demanded)

    def images(self, moves: Ints, mirrored: bool = False) -> Ints:
        """[move, placement]: where each map of the cells sends it, as its piece's twin if `mirrored`."""
        if not mirrored and len(moves) == 1:
            return np.arange(len(self), dtype=np.int32)[None]
        # A placement is known by its shape and its first cell, and one example shows what becomes of a shape.
        number = np.empty((len(self.shapes), len(self.cells)), np.int32)
        number[self.shape, self.covered[:, 0]] = np.arange(len(self))
        # The identity goes first, and every move sends NONE past the cells.
        padded = np.full((1 + len(moves), 1 + len(self.cells)), len(self.cells), np.int32)
        padded[0, :NONE], padded[1:, :NONE] = self.symmetries[0], moves
        shapes = self._sorted_shapes(padded, mirrored)
        # The images are the same shapes in another sequence, so sorting both pairs them off.
        shape_image = np.empty((len(moves), len(self.shapes)), np.int32)
        shape_image[np.arange(len(moves))[:, None], shapes[1:]] = shapes[0]
        images, size = np.empty((len(moves), len(self)), np.int32), 1 + TRIALS_PER_BATCH // (1 + len(self))
        for batch in (slice(start, start + size) for start in range(0, len(moves), size)):
            first = reduce(np.minimum, (padded[1:][batch].take(column, axis=1) for column in self.covered.T))
            images[batch] = number[shape_image[batch].take(self.shape, axis=1), first]
        return images

    def _sorted_shapes(self, moves: Ints, mirrored: bool) -> Ints:
        """[move, :]: the shapes that fit somewhere, sorted by what it makes of their kinds and cells."""
        shapes = np.flatnonzero(np.bincount(self.shape)).astype(np.int32)
        examples = np.searchsorted(self.shape, shapes)
        moved = np.sort(moves[:, self.covered[examples]], axis=2)
        keys = np.append(_keys(self.cells), 0)[moved]
        steps = np.where(moved == len(self.cells), 0, keys - keys[:, :, :1])
        types = cell_types(self.grid, self.cells)[moved[:, :, 0]]
        kinds = self._kinds_at(self.kind[examples], moved[:, :, 0], mirrored)
        kinds[0] = self.kind[examples]
        return shapes[np.lexsort([*steps.transpose(2, 0, 1)[1:], types, kinds])]

    def _kinds_at(self, kinds: Ints, cells: Ints, mirrored: bool) -> Ints:
        """The kind that each kind's piece, or its twin, has at a cell. A zone's quota is a kind too."""
        number = {piece.name: index for index, piece in enumerate(self.kinds)}
        twins = self.twins if mirrored and self.twins else {}
        piece = np.array([number[name] for name, _ in self.kinds])
        image = np.array([number.get(twins.get(name, name), NONE) for name, _ in self.kinds])
        kind_in = np.empty((len(piece), self.zone.max() + 2), np.int32)
        # Without zones each piece is one kind, and the placements need not be read.
        if kind_in.shape[1] == 1:
            kind_in[:, 0] = piece
        else:
            kind_in[piece[self.kind], self.zone[self.covered[:, 0]]] = self.kind
        found: Ints = kind_in[image[kinds], self.zone[cells]]
        return found


def placements(puzzle: Puzzle, deadline: Deadline | None = None) -> Placements:
    """Of a puzzle whose areas agree. Raises InputError if there are too many, and OutOfTime."""
    laid, zone_of, kinds = stock_of(puzzle)
    symmetries, demanded = puzzle_symmetries(puzzle), demanded_group(puzzle)
    grid, twins = puzzle.grid, twins_of(puzzle)
    reflections = puzzle_symmetries(puzzle, twins) if twins and not puzzle.flip else []
    if not zone_of:
        # Solvers need a cell to cover. Leaving one open adds nothing to the laid pieces.
        zone_of, kinds = {grid.origins[0]: NO_ZONE}, [Kind(BLANK, 1, frozenset([NO_ZONE]), required=True)]
        symmetries = demanded = reflections = [{grid.origins[0]: grid.origins[0]}]
    cells, zone = tuple(zone_of), np.array(list(zone_of.values()), np.int32)
    apart = np.array([kind.piece.order in puzzle.apart and kind.piece != BLANK for kind in kinds], np.bool_)
    # [kind, zone] and [whether the kind keeps apart, cell]: where it may lie.
    zones = [*range(len(puzzle.zones)), NO_ZONE]
    welcome = np.array([[each in kind.zones for each in zones] for kind in kinds], np.bool_)
    clear = np.ones((2, len(cells)), np.bool_)
    if apart.any():
        clear[1] = _clear_of_edges(puzzle, laid, cells)

    shapes = tuple(
        (number, shape)
        for number, kind in enumerate(kinds)
        for shape in (
            [(cell,) for cell in grid.origins]
            if kind.piece == BLANK
            else _orientations(kind.piece, puzzle.forms)
        )
    )
    kind_of = np.array([number for number, _ in shapes], np.int32)
    shape_batches, covered_batches = [], []
    for shape, covered in _fitting(grid, tuple(shape for _, shape in shapes), cells):
        if puzzle.zones or puzzle.apart:
            filled = np.where(covered == NONE, covered[:, :1], covered)
            kind, home = kind_of[shape], zone[filled[:, 0]]
            usable = (zone[filled] == home[:, None]) & clear[apart[kind, None].astype(np.intp), filled]
            allowed = usable.all(axis=1) & welcome[kind, home]
            shape, covered = shape[allowed], covered[allowed]
        shape_batches.append(shape)
        covered_batches.append(covered)
        if sum(map(len, shape_batches)) > MAX_PLACEMENTS:
            raise InputError(f"The pieces can be laid in more ways than the limit of {MAX_PLACEMENTS:,}.")
        if deadline:
            deadline.check()
    shape = np.concatenate(shape_batches)
    moves = _numbered(symmetries, cells)
    return Placements(
        grid=grid,
        laid=laid,
        cells=cells,
        adjacent=_adjacent(grid, cells),
        zone=zone,
        symmetries=_array(moves, cells),
        demanded=_array(_numbered(demanded, cells), cells),
        reflections=_array(_numbered(reflections, cells) - moves, cells),
        twins=None if twins is None else dict(twins),
        kinds=tuple(kind.piece for kind in kinds),
        copies=np.array([kind.copies for kind in kinds], np.int32),
        required=np.array([kind.required for kind in kinds], np.bool_),
        unlimited=np.array([kind.unlimited for kind in kinds], np.bool_),
        apart=apart,
        shapes=shapes,
        shape=shape,
        kind=kind_of[shape],
        covered=np.concatenate(covered_batches),
    )


def cell_types(grid: Grid, cells: Shape) -> Ints:
    """[cell]: which of the grid's origins it is a shift of."""
    if len(grid.origins) == 1:
        return np.zeros(len(cells), np.int32)
    types = {origin[grid.dimensions :]: number for number, origin in enumerate(grid.origins)}
    return np.array([types[cell[grid.dimensions :]] for cell in cells], np.int32)


def _clear_of_edges(puzzle: Puzzle, laid: Iterable[Placed], cells: Iterable[Cell]) -> list[bool]:
    """For each cell, whether a piece that keeps apart may cover it."""
    harmless = puzzle.region.difference(*(taken for _, taken in laid if len(taken) in puzzle.apart))
    return [harmless.issuperset(puzzle.grid.neighbours(cell)) for cell in cells]


def _numbered(maps: Iterable[CellMap], cells: Shape) -> set[tuple[int, ...]]:
    """A set, because a straight row of cells has reflections that move nothing."""
    number = {cell: index for index, cell in enumerate(cells)}
    return {tuple(number[image[cell]] for cell in cells) for image in maps}


def _array(moves: set[tuple[int, ...]], cells: Shape) -> Ints:
    return np.array(sorted(moves), np.int32).reshape(-1, len(cells))


@cache
def _orientations(piece: Piece, forms: Polyforms) -> list[Shape]:
    return forms.orientations(piece.cells)


def _adjacent(grid: Grid, cells: Shape) -> Ints:
    keys = _keys(cells)
    by_type = [
        _reached(keys, _packed(np.subtract(grid.neighbours(origin), origin))) for origin in grid.origins
    ]
    return np.ascontiguousarray(np.array(by_type)[cell_types(grid, cells), :, np.arange(len(cells))])


@lru_cache(maxsize=1)
def _steps(grid: Grid, shapes: tuple[Shape, ...]) -> tuple[Keys, Ints, Ints]:
    """The steps from a shape's first cell to its others, the type of cell that each leaves, and each shape's.

    They are kept, since a batch lays the same pieces in many regions.
    """
    steps: dict[tuple[Cell, Cell], int] = {}
    rows = [[steps.setdefault((shape[0], cell), len(steps)) for cell in shape] for shape in shapes]
    width, (starts, ends) = max(map(len, shapes)), zip(*steps, strict=True)
    padded = np.array([row + [NONE] * (width - len(row)) for row in rows], np.int32)
    return _packed(np.subtract(ends, starts)), cell_types(grid, starts), padded


def _fitting(grid: Grid, shapes: tuple[Shape, ...], cells: Shape) -> Iterator[tuple[Ints, Ints]]:
    """Batches of shapes' numbers and cells: each shape, with its first cell on each cell where it fits."""
    steps, start_types, padded = _steps(grid, shapes)
    reached = _reached(_keys(cells), steps)
    reached[start_types[:, None] != cell_types(grid, cells)] = NONE
    reached = np.vstack([reached, np.full(len(cells), NONE, np.int32)])
    inside = reached != NONE
    inside[NONE] = True
    size = max(1, TRIALS_PER_BATCH // len(cells))
    for start in range(0, len(shapes), size):
        batch = padded[start : start + size]
        shape, first = np.nonzero(inside[batch].all(axis=1))
        yield (start + shape).astype(np.int32), reached[batch[shape], first[:, None]]


def _reached(keys: Keys, steps: Keys) -> Ints:
    """[step, cell]: the cell that the step leads to, or NONE."""
    wanted = keys + steps[:, None]
    number = np.searchsorted(keys[:-1], wanted)
    return np.where(keys[number] == wanted, number, NONE).astype(np.int32)


@lru_cache(maxsize=1)
def _keys(cells: Shape) -> Keys:
    """One number a cell, however far apart they lie. Keys sort as the cells do, and add as steps do."""
    rows = np.array(cells)
    rows -= rows.min(axis=0)
    for axis in rows.T if rows.max() >> KEY_BITS - 1 else ():
        values, index = np.unique(axis, return_inverse=True)
        axis[:] = np.diff(values, prepend=0).clip(max=WIDEST_GAP).cumsum()[index]
    return _packed(rows)


def _packed(rows: Keys) -> Keys:
    keys: Keys = rows @ (1 << KEY_BITS * np.arange(rows.shape[1])[::-1])
    return keys
