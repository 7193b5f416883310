"""Makes a stored sample: `python -m tests.store.excerpt DATABASE` adds an excerpt of each run there.

Run it for a new kind of run or a new format version. Never remake a sample that is already kept.
"""

import sys
from pathlib import Path
from unittest.mock import patch

from enumerator.runner.driver import run_job
from enumerator.runner.job import Job
from enumerator.store.read import find_runs
from enumerator.store.records import FORMAT_VERSION, LOG

SAMPLES = Path(__file__).parent / "samples"
ROWS = 200
SMALL_BYTES = 5000


class Excerpt(Job):
    """A real run's records, with only the first rows of its large tables and only its first shards."""

    def __init__(self, run):
        self.source, self.kind, self.sharded_tables = run, run.kind, tuple(run.sharded_tables)
        self.merge_revision = run.merge_revision

    @property
    def folder(self):
        return self.source.folder

    def inputs(self):
        return self.source.inputs

    def plan(self):
        shards = [shard.spec for shard in self.source.shards()]
        # Nine-Hex queries need a shard for each removal.
        self.specs = shards if self.kind in ("ninehex", "polyhex") else shards[:1]
        return self.specs

    def run(self, spec, output):
        return self._copy(self.source.shard(self.specs.index(spec)), output)

    def merge(self, shards, output):
        return self._copy(self.source, output)

    def _copy(self, holder, output):
        for name, table in holder.tables.items():
            is_kept_whole = table.entry["bytes"] < SMALL_BYTES or name == "placements"
            rows = table.read() if is_kept_whole else next(table.batches())[:ROWS]
            output.write(name, rows)
        return holder.summary


if __name__ == "__main__":
    for run in find_runs(sys.argv[1]):
        # A sample says nothing of the machine that made it.
        with patch("enumerator.runner.claim.invocation", lambda: None):
            sample = run_job(Excerpt(run), SAMPLES / f"format-{FORMAT_VERSION}", in_process=True)
        sample.store.delete(LOG)
