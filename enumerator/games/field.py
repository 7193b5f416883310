"""The table on which the polyhex games are played, as arrays that find all moves at once.

set        the 34 pieces of orders 1 to 5. A group of pieces is a word with one bit for each
shape      a piece in one of its orientations
halo       the cells next to a shape, each with the number of edges that it shares
fit        a shape at an anchor
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from enumerator.games.kernels import Flags, Words, find_fits, survey
from enumerator.grid import Cell, Shape, neighbours, orientations, shifted
from enumerator.polyhex.model.pieces import pieces_of_orders
from enumerator.polyhex.model.puzzle import Placed
from enumerator.polyhex.model.regions import hexagon

PIECES = pieces_of_orders(range(1, 6))
WINDOW = "window"
BIT = {name: 1 << index for index, name in enumerate([*(piece.name for piece in PIECES), WINDOW])}
SHAPES = tuple(Placed(piece.name, cells) for piece in PIECES for cells in orientations(piece.cells))
SHAPE_BITS = np.array([BIT[shape.piece] for shape in SHAPES])
TRAY = hexagon(8)
# Without a tray, the arrays keep room beyond the figure for one more piece, its halo and a border.
MARGIN = 7


def of_orders(*orders: int) -> int:
    return sum(BIT[piece.name] for piece in PIECES if piece.order in orders)


def names(pieces: int) -> list[str]:
    return [name for name, bit in BIT.items() if bit & pieces]


def halo(cells: Shape) -> Counter[Cell]:
    return Counter(near for cell in cells for near in neighbours(cell) if near not in cells)


class Fits(NamedTuple):
    shapes: Words
    anchors: Words

    def where(self, keep: Flags) -> "Fits":
        return Fits(self.shapes[keep], self.anchors[keep])


class Contacts(NamedTuple):
    """For each fit. `touched` and `twice` are the pieces met along one edge or more, and two or more."""

    edges: Words
    holes: Words
    touched: Words
    twice: Words


class Layout:
    """The cells with |q| and |r| up to `reach`, laid out in one array, and the shapes as steps in it."""

    def __init__(self, reach: int) -> None:
        self.reach, self.side = reach, 2 * reach + 1
        reached = sorted({cell for shape in SHAPES for cell in shape.cells})
        self.steps = np.array([self.step(cell) for cell in reached])
        self.masks = np.array([sum(1 << reached.index(cell) for cell in shape.cells) for shape in SHAPES])
        rims = [[(self.step(cell), edges) for cell, edges in halo(shape.cells).items()] for shape in SHAPES]
        longest = max(map(len, rims))
        self.halos = np.array([rim + [(0, 0)] * (longest - len(rim)) for rim in rims])

    def step(self, cell: Cell) -> int:
        return cell[0] * self.side + cell[1]

    def index(self, cell: Cell) -> int:
        return self.step(cell) + self.side**2 // 2

    def cell(self, index: int) -> Cell:
        q, r = divmod(index, self.side)
        return q - self.reach, r - self.reach

    def flags(self, cells: frozenset[Cell]) -> Flags:
        flags = np.zeros(self.side**2, np.bool_)
        flags[[self.index(cell) for cell in cells]] = True
        return flags


layout_of = cache(Layout)


@dataclass(frozen=True, eq=False)
class Field:
    layout: Layout
    in_tray: bool
    placed: tuple[Placed, ...]
    # For each cell: whether a piece may cover it, the piece on it, the pieces next to it, and how many
    # of its edges meet no piece.
    empty: Flags
    owners: Words
    beside: Words
    open_edges: Words

    def with_piece(self, placed: Placed) -> "Field":
        if not self.in_tray and _reach_for(placed) > self.layout.reach:
            return open_field(*self.placed, placed)
        empty, owners = self.empty.copy(), self.owners.copy()
        beside, open_edges = self.beside.copy(), self.open_edges.copy()
        cells = np.array([self.layout.index(cell) for cell in placed.cells])
        rim = (cells[:, None] + _around(self.layout)).ravel()
        empty[cells] = False
        owners[cells] = BIT[placed.piece]
        beside[rim] |= BIT[placed.piece]
        np.subtract.at(open_edges, rim, 1)
        return Field(self.layout, self.in_tray, (*self.placed, placed), empty, owners, beside, open_edges)

    def next_to(self, pieces: int) -> Flags:
        return (self.beside & pieces).astype(np.bool_)

    def fits(self, pieces: int, allowed: Flags, wanted: Flags) -> Fits:
        """Where `pieces` lie wholly on allowed cells, and on at least one wanted cell."""
        shapes = np.flatnonzero(SHAPE_BITS & pieces)
        most = len(shapes) * min(np.count_nonzero(allowed), 5 * np.count_nonzero(wanted)) + 1
        shape, anchor = np.empty(most, np.int64), np.empty(most, np.int64)
        found = find_fits(allowed, wanted, self.layout.steps, self.layout.masks, shapes, shape, anchor)
        return Fits(shape[:found].copy(), anchor[:found].copy())

    def contacts(self, fits: Fits) -> Contacts:
        rows = np.empty((4, len(fits.shapes)), np.int64)
        survey(self.owners, self.open_edges, self.layout.halos, fits.shapes, fits.anchors, rows)
        return Contacts(*rows)

    def placement(self, fits: Fits, index: int) -> Placed:
        name, cells = SHAPES[fits.shapes[index]]
        return Placed(name, shifted(cells, self.layout.cell(int(fits.anchors[index]))))

    def covered(self) -> dict[Cell, str]:
        return {cell: name for name, cells in self.placed for cell in cells}

    def edges_shared(self, cells: Shape) -> Counter[str]:
        """How many edges the cells share with each piece on the field."""
        covered = self.covered()
        return Counter(covered[near] for cell in cells for near in neighbours(cell) if near in covered)


@cache
def empty_tray() -> Field:
    layout = layout_of(8)
    return _bare(layout, True, layout.flags(TRAY))


def open_field(*placed: Placed) -> Field:
    """A field with no edge: its arrays grow with the figure."""
    layout = layout_of(max(map(_reach_for, placed)))
    # The border stops a shape from wrapping round to the next row.
    field = _bare(layout, False, np.pad(np.ones((layout.side - 2,) * 2, np.bool_), 1).ravel())
    for piece in placed:
        field = field.with_piece(piece)
    return field


def _bare(layout: Layout, in_tray: bool, empty: Flags) -> Field:
    nothing = np.zeros(len(empty), np.int64)
    return Field(layout, in_tray, (), empty, nothing, nothing, nothing + 6)


def _reach_for(placed: Placed) -> int:
    """Rounded up, so that the arrays seldom have to grow."""
    return (max(abs(part) for cell in placed.cells for part in cell) + MARGIN + 3) // 4 * 4


@cache
def _around(layout: Layout) -> Words:
    return np.array([layout.step(cell) for cell in neighbours((0, 0))])
