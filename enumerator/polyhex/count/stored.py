"""Stores listed tilings as docs/counting.md describes, and reads them. Imports neither Ray nor Numba."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from enumerator.polyhex.files.identity import identity
from enumerator.polyhex.model.placements import NONE, Ints, Placements
from enumerator.polyhex.model.puzzle import Placed, Puzzle
from enumerator.store.read import NoRun, Run, find_runs

KIND = "polyhex"
TILINGS, PLACEMENTS, FAMILY = "tilings", "placements", "family"


def label(puzzle: Puzzle, *details: Any) -> str:
    """A folder's name, which differs whenever the puzzle or the details do."""
    name = re.sub(r"[^a-z0-9]+", "-", puzzle.name.lower())[:40].strip("-") or "puzzle"
    return f"{name}-{hashlib.sha256(json.dumps([identity(puzzle), *details]).encode()).hexdigest()[:8]}"


def tilings_table(found: Placements, columns: Ints, sizes: Ints) -> pa.Table:
    """`columns` is [piece, tiling]."""
    names = [
        piece.name if copy == 1 else f"{piece.name}_{copy}"
        for piece, copies in zip(found.kinds, found.copies.tolist(), strict=True)
        for copy in range(1, copies + 1)
    ]
    return pa.Table.from_arrays([*map(_column, columns), _column(sizes)], names=[*names, FAMILY])


def placements_table(found: Placements) -> pa.Table:
    inside = found.covered != NONE
    coordinates = np.array(found.cells, np.int32)[found.covered[inside]].ravel()
    cells = pa.ListArray.from_arrays(np.arange(0, len(coordinates) + 1, 2, dtype=np.int32), coordinates)
    return pa.table(
        {
            "placement": np.arange(len(found), dtype=np.int32),
            "piece": pa.array([piece.name for piece in found.kinds]).take(found.kind),
            "cells": pa.ListArray.from_arrays(
                np.append(0, inside.sum(axis=1).cumsum()).astype(np.int32), cells
            ),
        }
    )


def run_of(puzzle: Puzzle, database: str) -> Run:
    """The finished run that stored the most tilings of the puzzle. Raises NoRun."""
    runs = [run for run in find_runs(database, KIND) if run.inputs["puzzle"] == identity(puzzle)]
    if not runs:
        raise NoRun(f"{database} holds no finished listing of this puzzle. Make one with `polyhex run`.")
    return max(runs, key=lambda run: (run.summary["stored"], run.summary["complete"]))


def read_tilings(run: Run, skip: int = 0) -> Iterator[list[Placed]]:
    """The stored tilings in their order, after the first `skip`. Raises Damaged."""
    placements = run.read(PLACEMENTS)
    pieces, cells = placements["piece"], placements["cells"]
    for table in _tables(run, skip):
        for batch in table.drop_columns(FAMILY).to_batches(max_chunksize=256):
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                yield [
                    Placed(pieces[number].as_py(), tuple(map(tuple, cells[number].as_py())))
                    for number in row
                    if number is not None
                ]


def _tables(run: Run, skip: int) -> Iterator[pa.Table]:
    """Whole shards and row groups are skipped unread."""
    for shard in run.shards():
        if skip >= shard.rows(TILINGS):
            skip -= shard.rows(TILINGS)
            continue
        file = shard.parquet(TILINGS)
        for group in range(file.num_row_groups):
            rows = file.metadata.row_group(group).num_rows
            if skip < rows:
                yield file.read_row_group(group).slice(skip)
            skip = max(0, skip - rows)


def _column(values: NDArray[np.int32]) -> pa.Array:
    """NONE becomes null. Built from buffers, since `pa.array` would import pandas into every worker."""
    present = values != NONE
    validity = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(pa.int32(), len(values), [validity, pa.py_buffer(values)])
