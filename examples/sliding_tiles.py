"""A complete breadth-first search of the sliding-tile puzzle, with a sharded job for each depth.

    python examples/sliding_tiles.py 3 3 --out tiles-db

A position is a 64-bit number with four bits for each cell, in reading order: its tile, or 0 for the blank.
Shard N of a layer holds the positions whose blank is in cell N.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from enumerator import HexhaustError, InputError, Job, run_job

# 3 x 4 has 239,500,800 positions. The next size, 2 x 7, has 182 times as many.
MAX_CELLS = 12
# A smaller layer is searched in less time than Ray takes to start.
POSITIONS_WORTH_RAY = 5_000_000


@dataclass(frozen=True)
class Layer(Job):
    """The positions that are exactly `depth` moves from the goal."""

    rows: int
    columns: int
    depth: int
    earlier: list[Any]  # The finished runs of the two layers before this one.

    kind = "sliding-tiles"
    revision = 1
    sharded_tables = ("tiles",)

    @property
    def folder(self) -> str:
        return f"{self.kind}/{self.rows}x{self.columns}-depth-{self.depth:02}"

    def inputs(self) -> dict[str, int]:
        return {"rows": self.rows, "columns": self.columns, "depth": self.depth}

    def plan(self) -> list[dict[str, int]]:
        return [{"blank": cell} for cell in range(self.rows * self.columns)]

    def run(self, spec: dict[str, int], output: Any) -> dict[str, int]:
        found = self.expand(spec["blank"]) if self.depth else self.goal(spec["blank"])
        output.write("tiles", pa.table({"position": found}))
        return {"positions": len(found)}

    def merge(self, shards: Any, output: Any) -> dict[str, int]:
        summary = {"positions": sum(shard.summary["positions"] for shard in shards)}
        output.write("layers", pa.Table.from_pylist([self.inputs() | summary]))
        return summary

    def goal(self, blank: int) -> np.ndarray:
        """Tiles 1, 2, 3... in reading order, and then the blank."""
        last = self.rows * self.columns - 1
        goal = sum((cell + 1) << 4 * cell for cell in range(last))
        return np.array([goal] if blank == last else [], np.uint64)

    def expand(self, blank: int) -> np.ndarray:
        """The new positions that come of sliding the tile out of the cell `blank`."""
        reached = [np.empty(0, np.uint64)]
        for cell in self.neighbours(blank):
            positions = stored(self.earlier[-1], cell)
            tile = positions >> 4 * blank & 15
            reached.append(positions ^ tile << 4 * blank ^ tile << 4 * cell)
        # The graph is bipartite, so a move leads one layer on or one layer back.
        seen = stored(self.earlier[-2], blank) if self.depth > 1 else reached[0]
        return np.setdiff1d(np.concatenate(reached), seen)

    def neighbours(self, cell: int) -> list[int]:
        row, column = divmod(cell, self.columns)
        beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        return [r * self.columns + c for r, c in beside if 0 <= r < self.rows and 0 <= c < self.columns]


def stored(layer: Any, blank: int) -> np.ndarray:
    return np.asarray(layer.shard(blank).read("tiles")["position"])


def search(rows: int, columns: int, out: str, address: str | None, workers: int | None) -> dict[str, int]:
    if min(rows, columns) < 1 or rows * columns > MAX_CELLS:
        raise InputError(f"A board has from 1 to {MAX_CELLS} cells, not {rows} x {columns}.")
    layers, sizes = [], []
    while not sizes or sizes[-1]:
        job = Layer(rows, columns, len(sizes), layers[-2:])
        is_small = address is None and workers is None and sum(sizes[-1:]) < POSITIONS_WORTH_RAY
        layers.append(run_job(job, out, address=address, workers=workers, in_process=is_small))
        sizes.append(layers[-1].summary["positions"])
    # The last layer is the first empty one.
    return {"positions": sum(sizes), "max_moves": len(sizes) - 2}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Search every position of the sliding-tile puzzle.")
    parser.add_argument("rows", type=int)
    parser.add_argument("columns", type=int)
    parser.add_argument("--out", required=True, help="a folder or an s3:// address")
    parser.add_argument("--address", help="a Ray cluster's address")
    parser.add_argument("--workers", type=int, help="run every layer on Ray, so many shards at a time")
    try:
        print(json.dumps(search(**vars(parser.parse_args()))))
    except HexhaustError as error:
        parser.exit(2 if isinstance(error, InputError) else 1, f"Error: {error}\n")
    except KeyboardInterrupt:
        sys.exit(130)
