"""Polyform puzzles from Python. Numba is imported only when something is solved or counted."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from enumerator.deadline import OutOfTime
from enumerator.draw.polyform_sheet import Sheet
from enumerator.draw.polyform_svg import puzzle_svg, tiling_svg
from enumerator.draw.polyform_text import region_text, tiling_text
from enumerator.errors import InputError
from enumerator.grids.cubes import CUBES
from enumerator.grids.grid import Cell, Grid, Shape
from enumerator.grids.hexagons import HEXAGONS
from enumerator.grids.squares import SQUARES
from enumerator.grids.triangles import TRIANGLES
from enumerator.load import load_puzzle
from enumerator.polyform.files.puzzle_file import as_toml, puzzle_from_keys
from enumerator.polyform.files.writer import puzzle_text
from enumerator.polyform.model.checker import fault_in
from enumerator.polyform.model.hint import next_piece
from enumerator.polyform.model.puzzle import Placed

if TYPE_CHECKING:
    import pyarrow as pa

    from enumerator.cover.estimate import Estimate
    from enumerator.polyform.analysis.stats import Statistics


class _Counts(NamedTuple):
    tilings: int
    distinct: int  # up to the region's own symmetries


class TilingCount(_Counts):
    """It unpacks, compares and prints as `tilings` and `distinct`."""

    # Up to all the region's symmetries, a mirrored piece standing for its twin. None unless each has one.
    distinct_with_reflections: int | None = None

    def __new__(cls, tilings: int, distinct: int, distinct_with_reflections: int | None = None) -> Self:
        self = super().__new__(cls, tilings, distinct)
        self.distinct_with_reflections = distinct_with_reflections
        return self


@dataclass(frozen=True)
class Tiling(Sequence[Placed]):
    """A sequence of `(piece, cells)` pairs, which prints as a picture and draws itself in a notebook."""

    pieces: tuple[Placed, ...]
    # The puzzle asks for the fewest pieces, and it is proved that no tiling has fewer than this one.
    minimal: bool = False
    # The cells that it leaves uncovered.
    open: Shape = ()
    # If the puzzle has placed pieces, the one to lay next.
    hint: Placed | None = field(default=None, compare=False)
    _grid: Grid = field(default=HEXAGONS, repr=False)

    @overload
    def __getitem__(self, index: int) -> Placed: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Placed]: ...

    def __getitem__(self, index: int | slice) -> Placed | Sequence[Placed]:
        return self.pieces[index]

    def __len__(self) -> int:
        return len(self.pieces)

    def __str__(self) -> str:
        return tiling_text(self.pieces, region=self.open, grid=self._grid)

    def svg(self) -> str:
        return tiling_svg(self.pieces, region=self.open, grid=self._grid)

    _repr_svg_ = svg


AnyPuzzle = TypeVar("AnyPuzzle", bound="PolyformPuzzle")


@dataclass(frozen=True)
class Design(Generic[AnyPuzzle]):
    """A puzzle that a search has found: a set of pieces, or pieces to lay in advance."""

    pieces: tuple[str, ...]
    placed: tuple[Placed, ...]
    tilings: int
    distinct: int
    # How often plain backtracking lays a piece, for each tiling that it finds; and whether that is counted.
    difficulty: float
    difficulty_exact: bool
    # From `clues`: whether it is proved that fewer placed pieces will not do.
    minimal: bool | None = None
    _pool: AnyPuzzle = field(kw_only=True, repr=False, compare=False)

    @property
    def puzzle(self) -> AnyPuzzle:
        return self._pool._designed(self)  # noqa: SLF001


@contextmanager
def _in_time(time_limit: float | None) -> Iterator[None]:
    try:
        yield
    except OutOfTime:
        raise TimeoutError(f"Not found in {time_limit} s.") from None


class PolyformPuzzle:
    """A region and the pieces to tile it with.

    Give a puzzle file or a name from `list`, or else a puzzle file's keys. Raises InputError if they make
    no puzzle on the class's grid.
    """

    _grid: ClassVar[Grid]

    def __init__(self, file_or_name: str | os.PathLike[str] | None = None, /, **keys: Any) -> None:
        if file_or_name is not None and keys:
            raise InputError("Give a file or a name, or else keys; not both.")
        if file_or_name is None:
            self._puzzle = puzzle_from_keys(keys, grid=self._grid)
        else:
            self._puzzle = load_puzzle(file_or_name, grid=self._grid)

    @property
    def cells(self) -> frozenset[Cell]:
        return self._puzzle.region

    @property
    def pieces(self) -> tuple[str, ...]:
        return tuple(piece.name for piece in self._puzzle.pieces + self._puzzle.unlimited)

    def solve(self, *, time_limit: float | None = None, seed: int = 0) -> Tiling | None:
        """One tiling, or None if it is proved that there is none.

        Raises TimeoutError if `time_limit` seconds pass before either is known.
        """
        from enumerator.polyform.solve import find_tiling

        finding = find_tiling(self._puzzle, float("inf") if time_limit is None else time_limit, seed)
        if finding.status == "timeout":
            raise TimeoutError(f"No tiling was found in {time_limit} s. There may be one.")
        return self._tiling(finding.tiling, finding.minimal) if finding.tiling else None

    def count(self, *, time_limit: float | None = None) -> TilingCount:
        """The exact counts, on one core. Raises TimeoutError if `time_limit` seconds pass first."""
        from enumerator.polyform.count.counting import count

        counted = count(self._puzzle, time_limit=time_limit)
        if counted.tilings is None or counted.distinct is None:
            raise TimeoutError(f"The tilings were not counted in {time_limit} s.")
        return TilingCount(counted.tilings, counted.distinct, counted.distinct_with_reflections)

    def estimate(self, *, effort: float = 3) -> "Estimate":
        """The number of tilings and the cost of counting them, from about `effort` seconds of sampling."""
        from enumerator.polyform.count.estimate import estimate_here

        return estimate_here(self._puzzle, effort=effort)

    def sample(self, count: int = 1, *, seed: int = 0, time_limit: float | None = None) -> list[Tiling]:
        """Tilings drawn uniformly at random and independently, or none if there is none.

        Raises InputError if they cannot be drawn uniformly, and TimeoutError.
        """
        from enumerator.polyform.analysis.sampling import sample

        return [
            self._tiling(each, self._puzzle.fewest) for each in sample(self._puzzle, count, seed, time_limit)
        ]

    def stats(self, *, time_limit: float | None = None) -> "Statistics":
        """In how many tilings each placement occurs. Raises InputError if too long, and TimeoutError."""
        from enumerator.polyform.analysis.stats import statistics

        return statistics(self._puzzle, time_limit)

    def export(self, format: str = "dlx") -> str:
        """Text for another solver, as "dlx" or "cnf". Raises InputError if the format cannot say it."""
        from enumerator.polyform.analysis.export import export

        return export(self._puzzle, format)

    def is_unique(self, *, time_limit: float | None = None) -> bool:
        """Whether there is just one distinct solution. It stops at the second. Raises TimeoutError."""
        from enumerator.polyform.count.counting import count

        counted = count(self._puzzle, time_limit=time_limit, limit=2)
        if counted.distinct is None and counted.at_least is None:
            raise TimeoutError(f"No second solution was found or ruled out in {time_limit} s.")
        return counted.distinct == 1

    def design(
        self,
        *,
        unique: bool = False,
        count: int | None = None,
        sort: str = "difficulty",
        time_limit: float | None = None,
        out: str | os.PathLike[str] | None = None,
        address: str | None = None,
    ) -> "list[Design[Self]]":
        """Every set of the pieces that tiles the region, the hardest first, found on one core.

        Given the database `out`, it runs as the command does: on Ray if it is long, and into a table there.
        Raises InputError and TimeoutError.
        """
        from enumerator.polyform.count.launch import Request
        from enumerator.polyform.design import job, sets

        sets.check_choice(sort, count)
        if address and out is None:
            raise InputError("A search on a cluster needs `out`, a database that all its machines can write.")
        with _in_time(time_limit):
            if out is None:
                table = sets.designs(self._puzzle, time_limit)
            else:
                request = Request(database=os.fspath(out), address=address, time_limit=time_limit)
                _, table = job.run_design(self._puzzle, request)
        rows = sets.rows_of(sets.chosen(table, unique, sort, count))
        return [Design(tuple(row.pop("pieces")), self._puzzle.placed, _pool=self, **row) for row in rows]

    def clues(self, count: int = 5, *, time_limit: float | None = 300) -> "list[Design[Self]]":
        """Up to `count` ways to lay the fewest pieces so that one tiling is left, no two symmetric.

        There are none if there is no tiling. Raises InputError and TimeoutError.
        """
        from enumerator.polyform.design.clues import fewest_clues

        with _in_time(time_limit):
            found, minimal = fewest_clues(self._puzzle, count, time_limit)
        return [
            Design(self.pieces, placed, 1, 1, size, exact, minimal, _pool=self)
            for placed, size, exact in found
        ]

    def sheet(
        self,
        cell_width: float = 15,
        *,
        followed_by: Iterable["PolyformPuzzle"] = (),
        cut_out: bool = False,
        svg: bool = False,
        paper: str = "a4",
        time_limit: float | None = None,
        seed: int = 0,
    ) -> str:
        """HTML to print at true size, with cells so many millimetres wide, and the answers at the back.

        Raises InputError if there is no tiling, and TimeoutError.
        """
        from enumerator.polyform.solve import answer_to

        puzzles = [each._puzzle for each in (self, *followed_by)]  # noqa: SLF001
        sheet = Sheet(puzzles, cell_width, paper, cut_out, svg)
        seconds = math.inf if time_limit is None else time_limit
        with _in_time(time_limit):
            return sheet.markup([answer_to(puzzle, seconds, seed) for puzzle in sheet.puzzles])

    def toml(self) -> str:
        """The text of a puzzle file."""
        return puzzle_text(self._puzzle)

    def tilings(self, *, distinct: bool = True) -> Iterator[Tiling]:
        """The tilings, found as they are asked for; with `distinct`, one of each orbit."""
        from enumerator.polyform.count.listing import tilings

        for placed in tilings(self._puzzle, distinct):
            yield self._tiling(placed, self._puzzle.fewest)

    def table(self, limit: int | None = None, *, distinct: bool = True) -> "pa.Table":
        """The first `limit` of `tilings()` as an Arrow table, with one row for each placed piece."""
        import pyarrow as pa

        rows = [
            {"tiling": number, "piece": piece, "cells": cells}
            for number, tiling in enumerate(islice(self.tilings(distinct=distinct), limit))
            for piece, cells in tiling
        ]
        columns = {"tiling": pa.int64(), "piece": pa.string(), "cells": pa.list_(pa.list_(pa.int32()))}
        return pa.Table.from_pylist(rows, pa.schema(columns))

    def fault_in(self, tiling: Iterable[tuple[str, Iterable[Cell]]]) -> str | None:
        """Why these `(piece, cells)` pairs are no tiling of the puzzle, or None if they are one."""
        return fault_in(self._puzzle, (Placed(piece, as_toml(tuple(cells))) for piece, cells in tiling))

    def svg(self) -> str:
        return puzzle_svg(self._puzzle)

    _repr_svg_ = svg

    def __str__(self) -> str:
        return region_text(self.cells, self._grid)

    def __repr__(self) -> str:
        name = f" {self._puzzle.name!r}" if self._puzzle.name else ""
        return f"<{type(self).__name__}{name}: {len(self.cells)} cells, {len(self.pieces)} pieces>"

    def _designed(self, design: Design[Self]) -> Self:
        from enumerator.polyform.design.sets import with_pieces

        made, pool = copy(self), replace(self._puzzle, placed=design.placed)
        made._puzzle = with_pieces(pool, design.pieces) if design.minimal is None else pool  # noqa: SLF001
        return made

    def _tiling(self, pieces: Iterable[Placed], minimal: bool) -> Tiling:
        puzzle, pieces = self._puzzle, tuple(sorted(pieces))
        uncovered = puzzle.region.difference(*(cells for _, cells in pieces)) if puzzle.open else ()
        hint = next_piece(puzzle, pieces) if puzzle.placed else None
        return Tiling(pieces, minimal, tuple(sorted(uncovered)), hint, puzzle.grid)


class PolyhexPuzzle(PolyformPuzzle):
    """A puzzle of hexagons, such as `PolyhexPuzzle(orders=[3, 4], shape="hexagon 4")`."""

    _grid = HEXAGONS


class PolyominoPuzzle(PolyformPuzzle):
    """A puzzle of squares, such as `PolyominoPuzzle(orders=[5], shape="rectangle 6 10")`."""

    _grid = SQUARES


class PolyiamondPuzzle(PolyformPuzzle):
    """A puzzle of triangles, such as `PolyiamondPuzzle(orders=[6], shape="parallelogram 6 6")`."""

    _grid = TRIANGLES


class PolycubePuzzle(PolyformPuzzle):
    """A puzzle of cubes, such as `PolycubePuzzle(set="Soma", shape="box 3 3 3")`."""

    _grid = CUBES
