"""Tells a run's own files from a user's, and deletes a run."""

import math
import re
from collections import deque
from typing import NamedTuple, NoReturn

from enumerator.errors import InputError
from enumerator.store.audit import read_plan, shard_files
from enumerator.store.read import NoRun, map_ahead, run_folders
from enumerator.store.records import COMMITS, LOCKS, LOG, MANIFEST, PLAN, SHARDS, sound_record
from enumerator.store.store import DRAFT_SUFFIX, Store


class Deletion(NamedTuple):
    files: int
    bytes: int
    # What is left directly in the folder.
    kept: list[str]


def merged_files(store: Store) -> set[str] | None:
    """The run's merged tables, finished or not. None if no sound record lists them."""
    planned = (sound_record(store, PLAN) or {}).get("merged")
    if manifest := sound_record(store, MANIFEST):
        return {*(planned or ()), *(entry["file"] for entry in manifest["tables"].values())}
    return None if planned is None else set(planned)


def is_shard_file(name: str, shards: float) -> bool:
    numbered = re.fullmatch(rf"{COMMITS}/(\d{{6,}})\.json|{SHARDS}/[^/]+/(\d{{6,}})\.parquet", name)
    return numbered is not None and int(numbered[1] or numbered[2]) < shards


def delete_drafts(store: Store) -> None:
    """Remove what killed writers left."""
    for name in [*store.files(), *dict(shard_files(store))]:
        if name.endswith(DRAFT_SUFFIX):
            store.delete(name)


def require_idle_run(store: Store) -> None:
    """Raises InputError unless a run is in this very folder, and no driver is at work on it."""
    folders = run_folders(store)
    if "" not in folders:
        below = f" Name one of those below it, such as {store.locate(folders[0])}." if folders else ""
        raise NoRun(f"There is no run in {store.address} itself.{below}")
    if store.is_locked():
        _refuse_as_running(store)


def _refuse_as_running(store: Store) -> NoReturn:
    raise InputError(f"The run in {store.address} is running. Stop it first.")


def delete_run(store: Store) -> Deletion:
    """Runs in folders below are left. If this is cut short, a second call ends it. Raises InputError."""
    require_idle_run(store)
    with store.locked(lambda: _refuse_as_running(store)):
        plan, top, merged = read_plan(store)[0] or {}, store.files(), merged_files(store) or set()
        delete_drafts(store)
        count = plan.get("shards", math.inf)
        shards = {name: size for name, size in shard_files(store) if is_shard_file(name, count)}
        # The records that say what belongs to the run go after it.
        stages = [
            {name: top[name] for name in merged & top.keys()},
            {name: size for name, size in shards.items() if not name.startswith(COMMITS)},
            {name: size for name, size in shards.items() if name.startswith(COMMITS)},
        ]
        records = {name: top[name] for name in (LOG, MANIFEST, PLAN) if name in top}
        for stage in stages:
            deque(map_ahead(store.delete, stage, store.readers), maxlen=0)
        for folder in [*(f"{SHARDS}/{folder}" for folder in store.folders(SHARDS)), SHARDS]:
            store.prune(folder)
        for name in records:
            store.delete(name)
    store.prune(LOCKS)
    kept = sorted([*store.files(), *store.folders()])
    if store.absolute.split("/")[-2] == plan.get("kind"):
        store.prune("")
    sizes = [size for stage in (*stages, records) for size in stage.values()]
    return Deletion(len(sizes), sum(sizes), kept)
