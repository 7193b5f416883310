"""The SQL functions `solution` and `distance`, over the Nine-Hex run at the top of a database."""

from collections.abc import Sequence
from functools import cache

import pyarrow as pa

from enumerator.errors import InputError
from enumerator.ninehex.query.tablebase import KIND, Prober
from enumerator.store.read import Run
from enumerator.store.sql import SqlFunction


def sql_functions(runs: Sequence[Run]) -> list[SqlFunction]:
    """Each gives null for a null argument, and where the goal cannot be reached."""

    @cache
    def tables() -> Prober:
        for run in runs:
            if run.kind == KIND and not run.folder:
                return Prober(run)
        raise InputError("solution() and distance() need Nine-Hex tables. `hexhaust ninehex run` makes them.")

    def moves(arrangement: str | int | None, removed: int | None) -> list[str] | None:
        if arrangement is None or removed is None:
            return None
        found = tables().solve(tables().start(arrangement, removed))
        return [str(move) for move in found.moves] if found.status == "solvable" else None

    def solution(arrangements: pa.Array, removals: pa.Array) -> pa.Array:
        return pa.array(map(moves, arrangements.to_pylist(), removals.to_pylist()), pa.list_(pa.string()))

    def distance(identifiers: pa.Array) -> pa.Array:
        positions = (None if text is None else tables().position(text) for text in identifiers.to_pylist())
        return pa.array([position and tables().distance(position) for position in positions], pa.int16())

    return [
        SqlFunction("solution", solution, ["BIGINT", "BIGINT"], "VARCHAR[]"),
        SqlFunction("distance", distance, ["VARCHAR"], "SMALLINT"),
    ]
