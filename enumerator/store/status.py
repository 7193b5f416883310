"""The state of every run in a database, for `hexhaust status` and `hexhaust verify`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from enumerator.jsontype import Json
from enumerator.store.address import open_store
from enumerator.store.audit import audit_run, inspect_merge, inspect_shard, read_plan, shard_files
from enumerator.store.read import NoRun, Run, map_ahead, run_folders
from enumerator.store.records import MANIFEST, SHARDS, commit_name
from enumerator.store.store import Database, Store


@dataclass
class RunState:
    store: Store
    folder: str
    kind: str | None = None
    shards: int = 0
    left: list[int] = field(default_factory=list)
    cpu_seconds: float = 0.0
    findings: list[str] = field(default_factory=list)
    # The finished run, if nothing is wrong with it.
    run: Run | None = None

    @property
    def done(self) -> int:
        return self.shards - len(self.left)

    @property
    def state(self) -> str:
        return "damaged" if self.findings else "finished" if self.run else "unfinished"

    @property
    def cpu_seconds_left(self) -> float | None:
        """An estimate, from the mean of the shards done."""
        return self.cpu_seconds / self.done * len(self.left) if self.done else None

    @property
    def faults(self) -> list[str]:
        """A sentence for each file that is missing or wrong. An unfinished run has missing files."""
        if self.state != "unfinished":
            return self.findings
        absent = [MANIFEST, *map(commit_name, self.left)]
        return [f"{self.store.locate(name)} is missing" for name in absent]

    def as_json(self) -> Json:
        keys = ("folder", "kind", "state", "shards", "done", "left", "cpu_seconds", "cpu_seconds_left")
        return {key: getattr(self, key) for key in keys}


def survey(database: Database, *, checksums: bool) -> list[RunState]:
    """Without `checksums`, tables are only measured, not read. Raises NoRun or NewerFormat."""
    store = open_store(database)
    states = [_survey_run(store.inside(folder), folder, checksums) for folder in run_folders(store)]
    if not states:
        raise NoRun(f"There is no run in {store.address}: it has no {MANIFEST} of hexhaust's, and no shards.")
    return states


def _survey_run(store: Store, folder: str, checksums: bool) -> RunState:
    plan, findings = read_plan(store)
    if plan is None:
        return RunState(store, folder, findings=findings)
    # The manifest comes first: a run under way may write one at any moment.
    merged = inspect_merge(store, plan["run_id"], checksums=checksums)
    inspect = partial(inspect_shard, store, plan["run_id"], checksums=checksums)
    audit = audit_run(store, plan, merged, lambda indices: map_ahead(inspect, indices, store.readers))
    findings += [*audit.findings, *_strays(store, plan["shards"])]
    run = Run(store, audit.manifest, folder) if audit.manifest and not findings else None
    return RunState(
        store, folder, plan["kind"], plan["shards"], audit.left, audit.totals.cpu_seconds, findings, run
    )


def _strays(store: Store, shards: int) -> Iterator[str]:
    """Hexhaust ignores such files, but a program that reads a whole folder would count them."""
    for name, _ in shard_files(store):
        numbered = re.fullmatch(rf"{SHARDS}/[^/]+/(\d{{6,}})\.\w+", name)
        if name.endswith((".parquet", ".json")) and not (numbered and int(numbered[1]) < shards):
            yield f"{store.locate(name)} is no part of the run's plan (move it away)"
