"""Proves stored Nine-Hex tables right, sharing no geometry or search code with what made them.

It runs a breadth-first search from the goal, with its own moves. That gives the one numbering in which
only the goal is at 0, and every other position has a neighbour one closer and none closer than that.
Each stored depth must be that number modulo 3, each position not met must be stored as unreached,
and the merged tables and the verdict must say the same.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from enumerator.errors import HexhaustError
from enumerator.jit import kernel
from enumerator.ninehex.proof.model import Columns, Model
from enumerator.store.read import Run, Shard

Distances = NDArray[np.int16]
Integers = NDArray[np.int64]

_NEVER, _STUCK = -1, -2
_BYTES_PER_STEP = 1 << 22


def prove(run: Run) -> str:
    """What was proved. Raises HexhaustError, naming the file, at the first thing that is wrong."""
    model = Model(run.inputs)
    numbers = np.array(list(permutations(range(1, 10)))) @ 10 ** np.arange(8, -1, -1)
    results = np.empty((len(numbers), 9), np.int16)
    positions = 0
    for removed in range(1, 10):
        removal = _Removal(model, removed, run.shard(removed - 1))
        positions += removal.check_depths()
        for arrangements, values in removal.starts():
            results[np.searchsorted(numbers, arrangements), removed - 1] = values
    _agree(run, "starts", _starts(numbers, results))
    _agree(run, "arrangements", _arrangements(numbers, results))
    for key, value in {**_figures(results), "positions": positions}.items():
        if run.summary[key] != value:
            raise HexhaustError(f"manifest.json in {run.store.address} is wrong: {key} should be {value}.")
    return (
        f"Proved by a separate checker: all {positions:,} positions that can reach the goal are stored at "
        f"their true depth, no others are, and all {results.size:,} starts agree with them. "
        "This holds for the stored reading, whose geometry is a reconstruction."
    )


class _Removal:
    """One removal's stored rows, and the true distances of their positions."""

    def __init__(self, model: Model, removed: int, shard: Shard) -> None:
        self._model, self._removed = model, removed
        self._file = shard.tables["positions"].location
        self._columns = Columns(model.bearings, removed)
        self._stored = shard.read("positions")
        keys = [int.from_bytes(key) for key in self._stored["silhouette"].to_pylist()]
        if keys != sorted(set(keys)) or self._stored["removed"].unique().to_pylist() != [removed]:
            raise self._wrong(f"its rows are not those of removal {removed}, once each and in order")
        self._rows = {tuple(n for n in range(128) if key >> n & 1): row for row, key in enumerate(keys)}
        self._orders, self._order_columns = self._columns.whole_hexagons()
        self._distances = np.full((len(keys), self._columns.count), _NEVER, np.int16)
        self._walk()

    def check_depths(self) -> int:
        """Compare each stored depth with the truth, and count the positions that reach the goal."""
        width, reached = self._columns.count, 0
        step = max(1, _BYTES_PER_STEP // width)
        for first in range(0, len(self._distances), step):
            true = self._distances[first : first + step]
            rows = self._stored["depths"].slice(first, step).to_pylist()
            if {len(row) for row in rows} != {-(-width // 4)}:
                raise self._wrong(f"a row does not hold {width:,} labellings")
            packed = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
            stored = np.hstack([packed >> shift & 3 for shift in (0, 2, 4, 6)])[:, :width]
            for row, column in np.argwhere(stored != np.where(true < 0, 3, true % 3))[:1]:
                truth = f"is {true[row, column]} moves from" if true[row, column] >= 0 else "cannot reach"
                place = f"row {first + row}, labelling {column}"
                raise self._wrong(f"{place} has depth {stored[row, column]}, but {truth} the goal")
            reached += int(np.count_nonzero(true >= 0))
        return reached

    def starts(self) -> Iterator[tuple[Integers, Distances]]:
        """For each way to lay the cuts in the box: its arrangements, and their moves or _NEVER or _STUCK."""
        cuts = [bearing % 3 for bearing in self._model.bearings]
        cuts[self._removed - 1] = 3
        for layout in set(permutations(cuts)):
            lies, spaces = self._laid(layout)
            values = np.full(len(self._orders), _NEVER, np.int16)
            if lies in self._rows:
                values = self._distances[self._rows[lies], self._order_columns]
            if next(self._model.moves(list(lies)), None) is None:
                values[values != 0] = _STUCK
            places = 10 ** (8 - np.array(spaces))
            yield self._orders @ places + self._removed * 10 ** (8 - layout.index(3)), values

    def _laid(self, layout: tuple[int, ...]) -> tuple[tuple[int, ...], list[int]]:
        """The halves of whole hexagons with these cuts, and their spaces in slot order."""
        in_space = self._model.in_space
        halves = [(in_space[s][b], s) for s, cut in enumerate(layout) if cut < 3 for b in (cut, cut + 3)]
        lies, spaces = zip(*sorted(halves), strict=True)
        return lies, list(spaces[:8])

    def _walk(self) -> None:
        layout = tuple(3 if n == self._removed else b % 3 for n, b in enumerate(self._model.bearings, 1))
        lies, spaces = self._laid(layout)
        if lies not in self._rows:
            raise self._wrong("the goal is missing")
        column = self._order_columns[(self._orders == np.array(spaces) + 1).all(axis=1)][0]
        self._distances[self._rows[lies], column] = 0
        first, edges, renumberings = self._edges()
        level = np.array([[self._rows[lies], column]], np.int32)
        most_moves = int(np.diff(first).max())
        while len(level):
            following = np.empty((len(level) * most_moves, 2), np.int32)
            level = following[: _next_level(level, following, self._distances, first, edges, renumberings)]

    def _edges(self) -> tuple[Integers, Integers, NDArray[np.int32]]:
        """Each row's moves, as the row that they lead to and the way that they renumber its columns."""
        first, edges = [0], []
        shuffles = {tuple(range(16)): 0}
        for lies, row in self._rows.items():
            for index, to in self._model.moves(list(lies)):
                moved = [*lies[:index], to, *lies[index + 1 :]]
                target = tuple(sorted(moved))
                if target not in self._rows:
                    raise self._wrong(f"a legal move from row {row} leads to positions that are missing")
                shuffle = tuple([target.index(lie) for lie in moved])
                edges.append((self._rows[target], shuffles.setdefault(shuffle, len(shuffles))))
            first.append(len(edges))
        renumberings = np.array([self._columns.renumbered(shuffle) for shuffle in shuffles])
        return np.array(first), np.array(edges, np.int64).reshape(-1, 2), renumberings

    def _wrong(self, fault: str) -> HexhaustError:
        return HexhaustError(f"{self._file} is wrong: {fault}.")


@kernel
def _next_level(
    level: NDArray[np.int32],
    following: NDArray[np.int32],
    distances: Distances,
    first: Integers,
    edges: Integers,
    renumberings: NDArray[np.int32],
) -> int:
    found = 0
    for index in range(len(level)):
        row, column = level[index, 0], level[index, 1]
        for edge in range(first[row], first[row + 1]):
            to_row, to_column = edges[edge, 0], renumberings[edges[edge, 1], column]
            if distances[to_row, to_column] == _NEVER:
                distances[to_row, to_column] = distances[row, column] + 1
                following[found, 0], following[found, 1] = to_row, to_column
                found += 1
    return found


def _starts(numbers: Integers, results: Distances) -> dict[str, Any]:
    return {
        "arrangement": np.repeat(numbers, 9),
        "removed": np.tile(np.arange(1, 10), len(numbers)),
        "status": _statuses(results.ravel()),
        "moves": pa.array(results.ravel(), mask=results.ravel() < 0),
    }


def _arrangements(numbers: Integers, results: Distances) -> dict[str, Any]:
    best, fewest = np.full(len(numbers), 9), np.full(len(numbers), _STUCK)
    for removed, values in enumerate(results.T, 1):
        better = np.where((values >= 0) & (fewest >= 0), values < fewest, values > fewest)
        best[better], fewest[better] = removed, values[better]
    stuck = results[:, 8] == _STUCK
    by_rule3 = np.where(stuck, fewest, results[:, 8])
    return {
        "arrangement": numbers,
        "best_removed": pa.array(best, mask=fewest < 0),
        "best_moves": pa.array(fewest, mask=fewest < 0),
        "rule3_removed": np.where(stuck, best, 9),
        "rule3_status": _statuses(by_rule3),
        "rule3_moves": pa.array(by_rule3, mask=by_rule3 < 0),
    }


def _statuses(values: NDArray[Any]) -> pa.Array:
    return pa.array(["blocked", "unsolvable", "solvable"]).take(np.minimum(values, 0) - _STUCK)


def _figures(results: Distances) -> dict[str, Any]:
    return {
        "starts": results.size,
        "solvable": int((results >= 0).sum()),
        "blocked": int((results == _STUCK).sum()),
        "unsolvable": int((results == _NEVER).sum()),
        "prize_arrangements": int((results < 0).all(axis=1).sum()),
        "max_moves": int(results.max()),
        "starts_by_moves": np.bincount(results[results >= 0]).tolist(),
    }


def _agree(run: Run, name: str, columns: dict[str, Any]) -> None:
    stored, true = run.read(name), pa.table(columns)
    file = run.tables[name].location
    if stored.column_names != true.column_names or len(stored) != len(true):
        raise HexhaustError(f"{file} is wrong: it should have {len(true):,} rows of {', '.join(columns)}.")
    for column in columns:
        ours, theirs = true[column], stored[column].cast(true[column].type)
        if not ours.equals(theirs):
            same = pc.coalesce(pc.equal(ours, theirs), pc.and_(ours.is_null(), theirs.is_null()))
            row = pc.index(same, False).as_py()
            raise HexhaustError(f"{file} is wrong: row {row} has {column} {theirs[row]}, not {ours[row]}.")
