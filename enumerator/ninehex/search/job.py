"""The main job: one backward search for each removed hexagon, merged into the verdict."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from enumerator.jsontype import Json
from enumerator.ninehex.model.labellings import Labellings
from enumerator.ninehex.model.reading import HEXAGONS, Reading
from enumerator.ninehex.query.tablebase import KIND, STARTS_PER_GROUP
from enumerator.ninehex.search import packing, starts, verdict
from enumerator.ninehex.search.distances import goal_graph, reached, search, search_bytes
from enumerator.runner.job import DoneShard, Job, Output

# Python, Numba, Arrow and the arrays of starts, in a worker.
WORKER_BYTES = 400_000_000


@dataclass(frozen=True)
class NineHexJob(Job):
    reading: Reading

    kind = KIND
    sharded_tables = ("positions",)

    @property
    def folder(self) -> str:
        return ""

    def inputs(self) -> Json:
        return self.reading.to_json()

    def plan(self) -> list[Json]:
        return [{"removed": removed} for removed in HEXAGONS]

    def memory_needed(self) -> int:
        shapes = ((goal_graph(self.reading, n), Labellings(self.reading.cover, n)) for n in HEXAGONS)
        return WORKER_BYTES + max(search_bytes(*shape) for shape in shapes)

    def run(self, spec: Json, output: Output) -> Json:
        removed = spec["removed"]
        table = search(self.reading, removed)
        outcomes = starts.outcomes(self.reading, removed, table)
        output.write("positions", packing.position_batches(table, removed), **packing.parquet_options(table))
        output.write("outcomes", pa.table({"outcome": outcomes}), compression="zstd")
        sizes = {"silhouettes": table.graph.size, "positions": reached(table), "radius": table.radius}
        return {"removed": removed, **sizes, **starts.tally(outcomes)}

    def merge(self, shards: Iterable[DoneShard], output: Output) -> Json:
        done = list(shards)
        outcomes = np.array([shard.read("outcomes")["outcome"].to_numpy() for shard in done])
        options = {**verdict.PARQUET_OPTIONS, "row_group_size": STARTS_PER_GROUP}
        output.write("starts", verdict.starts_table(outcomes), **options)
        output.write("arrangements", verdict.arrangements_table(outcomes), **options)
        return {
            **verdict.verdict(outcomes),
            "positions": sum(shard.summary["positions"] for shard in done),
            "by_removed": [shard.summary for shard in done],
            "reading": self.inputs(),
        }
