"""Opens finished runs. Imports neither Ray nor Numba, so that a query starts quickly."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from enumerator.errors import HexhaustError, InputError
from enumerator.jsontype import Json
from enumerator.store.records import COMMITS, MANIFEST, PLAN, SHARDS, Damaged, commit_name, read_record
from enumerator.store.store import Database, Result, Store, open_store
from enumerator.store.tables import StoredTable

Item = TypeVar("Item")


class NoRun(InputError):
    """The folder holds no finished run."""


class Unfinished(NoRun):
    """A run was started in the folder, and is under way or was stopped."""


class _Committed:
    """The tables that one record lists. Reading raises Damaged rather than give a wrong answer."""

    def __init__(self, store: Store, record: Json) -> None:
        self.store = store
        self.record = record
        self.summary: Json = record["summary"]
        self.cpu_seconds: float = record["cpu_seconds"]
        self.tables = {name: StoredTable(store, entry) for name, entry in record["tables"].items()}

    def _table(self, name: str) -> StoredTable:
        if name not in self.tables:
            raise HexhaustError(f"The run in {self.store.address} has no table named {name}.")
        return self.tables[name]

    def rows(self, name: str) -> int:
        return int(self._table(name).entry["rows"])

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self._table(name).read(columns)

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return self._table(name).batches(columns)

    def parquet(self, name: str) -> pq.ParquetFile:
        """The table's file, to read only some row groups from."""
        return self._table(name).parquet()


class Shard(_Committed):
    def __init__(self, store: Store, commit: Json) -> None:
        super().__init__(store, commit)
        self.index: int = commit["shard"]
        self.spec: Json = commit["spec"]


class Run(_Committed):
    """A finished run. `tables` are the merged ones; `read`, `batches` and `rows` take sharded ones too."""

    def __init__(self, store: Store, manifest: Json, folder: str) -> None:
        super().__init__(store, manifest)
        self.folder = folder
        self.kind: str = manifest["kind"]
        self.inputs: Json = manifest["inputs"]
        self.shard_count: int = manifest["shards"]
        self.sharded_tables: Json = manifest["sharded_tables"]

    def shard(self, index: int) -> Shard:
        return open_shard(self.store, self.record["run_id"], index)

    def shards(self) -> Iterator[Shard]:
        """In the plan's order."""
        return map_ahead(self.shard, range(self.shard_count), self.store.readers)

    def _is_sharded(self, name: str) -> bool:
        return name in self.sharded_tables and name not in self.tables

    def files(self, name: str) -> list[StoredTable]:
        """The one file of a merged table, or all those of a sharded one."""
        if self._is_sharded(name):
            return [shard.tables[name] for shard in self._holders(name)]
        return [self._table(name)]

    def _holders(self, name: str) -> Iterator[Shard]:
        return (shard for shard in self.shards() if name in shard.tables)

    def rows(self, name: str) -> int:
        return int(self.sharded_tables[name]["rows"]) if self._is_sharded(name) else super().rows(name)

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if self._is_sharded(name):
            return pa.concat_tables(shard.read(name, columns) for shard in self._holders(name))
        return super().read(name, columns)

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        if self._is_sharded(name):
            return (batch for shard in self._holders(name) for batch in shard.batches(name, columns))
        return super().batches(name, columns)


def open_run(database: Database, folder: str = "") -> Run:
    """Raises NoRun (or Unfinished, a kind of NoRun), Damaged or NewerFormat."""
    return _open(open_store(database), folder)


def find_runs(database: Database, kind: str | None = None) -> list[Run]:
    """The finished runs, the top one first. Raises Damaged or NewerFormat."""
    store, runs = open_store(database), []
    for folder in run_folders(store):
        try:
            runs.append(_open(store, folder))
        except NoRun:
            continue
    return [run for run in runs if kind in (None, run.kind)]


def _open(database: Store, folder: str) -> Run:
    store = database.inside(folder)
    try:
        manifest = read_record(store, MANIFEST)
    except Damaged:
        if _holds_run(store):
            raise
        manifest = None
    if manifest is not None:
        return Run(store, manifest, folder)
    if store.get(PLAN) is not None:
        raise Unfinished(f"The run in {store.address} is not finished.")
    raise NoRun(f"There is no run in {store.address}.")


def open_shard(store: Store, run_id: str, index: int) -> Shard:
    """Raises Damaged unless the shard is committed, and by this very run."""
    name = commit_name(index)
    commit = read_record(store, name)
    if commit is None:
        raise Damaged(store.locate(name), "is missing")
    if (commit.get("run_id"), commit.get("shard")) != (run_id, index):
        raise Damaged(store.locate(name), "belongs to another shard or another run")
    return Shard(store, commit)


def run_folders(store: Store, depth: int = 2) -> list[str]:
    """Where runs were started, finished or not: "" for the top, and then each KIND/LABEL."""
    found = [""] if _holds_run(store) else []
    for child in store.folders() if depth else ():
        if child != SHARDS and not child.startswith("."):
            found += [f"{child}/{rest}".rstrip("/") for rest in run_folders(store.inside(child), depth - 1)]
    return found


def _holds_run(store: Store) -> bool:
    """Other programs write a manifest.json too."""
    if store.get(PLAN) is not None or b'"plan_sha256"' in (store.get(MANIFEST) or b""):
        return True
    return bool(store.files(COMMITS))


def map_ahead(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """As `map`, with a few calls under way at once. Unlike `Executor.map`, its memory is flat."""
    if threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
