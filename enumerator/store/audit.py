"""Tells what a run's folder holds: the shards done, the shards left, and the files that are wrong."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from enumerator.jsontype import Json
from enumerator.store.read import Run, Shard, map_ahead, open_shard
from enumerator.store.records import COMMITS, MANIFEST, PLAN, SHARDS, Damaged, commit_name, read_record
from enumerator.store.store import Store

# The shard, if its commit record is sound, and what is wrong with its files.
Inspection = tuple[Shard | None, list[str]]
Inspector = Callable[[Iterable[int]], Iterable[Inspection]]


class ShardTotals:
    """What a manifest says of all the shards together. They are added in the plan's order."""

    def __init__(self) -> None:
        self.cpu_seconds = 0.0
        self.tables: dict[str, dict[str, int]] = {}
        self._digest = hashlib.sha256()

    def add(self, shard: Shard) -> None:
        self.cpu_seconds += shard.cpu_seconds
        for name, table in sorted(shard.tables.items()):
            totals = self.tables.setdefault(name, {"files": 0, "rows": 0, "bytes": 0})
            totals["files"] += 1
            totals["rows"] += table.entry["rows"]
            totals["bytes"] += table.entry["bytes"]
            self._digest.update(table.entry["sha256"].encode())

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()


@dataclass
class Audit:
    totals: ShardTotals = field(default_factory=ShardTotals)
    # Shards that were never committed, and shards that must be made again.
    left: list[int] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    # The manifest, if it and all that it rests on are sound.
    manifest: Json | None = None


def inspect_shard(store: Store, run_id: str, index: int, *, checksums: bool = True) -> Inspection:
    try:
        shard = open_shard(store, run_id, index)
    except Damaged as damage:
        return None, [damage.finding]
    return shard, _check_tables(shard, checksums)


def inspector(store: Store, run_id: str, *, checksums: bool = True) -> Inspector:
    """Inspects shards in this process."""
    return partial(
        map_ahead, partial(inspect_shard, store, run_id, checksums=checksums), threads=store.readers
    )


def audit_shards(store: Store, plan: Json, inspect: Inspector) -> Audit:
    """With a manifest there, a shard without a commit record is a finding, and not only work left."""
    audit, count = Audit(), plan["shards"]
    indices: Iterable[int] = range(count)
    if store.get(MANIFEST) is None:
        commits = {f"{COMMITS}/{name}" for name in store.files(COMMITS)}
        audit.left = [index for index in indices if commit_name(index) not in commits]
        indices = [index for index in indices if commit_name(index) in commits]
    for index, (shard, findings) in zip(indices, inspect(indices), strict=True):
        if shard is None or findings:
            audit.left.append(index)
            audit.findings += findings
        else:
            audit.totals.add(shard)
    audit.left.sort()
    return audit


def inspect_merge(store: Store, run_id: str, *, checksums: bool = True) -> tuple[Json | None, list[str]]:
    """The manifest, if there is a sound one, and what is wrong with it or the merged tables."""
    try:
        manifest = read_record(store, MANIFEST)
    except Damaged as damage:
        return None, [damage.finding]
    if manifest is None:
        return None, []
    if manifest.get("run_id") != run_id:
        return None, [f"{store.locate(MANIFEST)} belongs to another run"]
    return manifest, _check_tables(Run(store, manifest, ""), checksums)


def audit_merge(store: Store, audit: Audit, manifest: Json | None, findings: list[str]) -> None:
    """Add the outcome of `inspect_merge` to an audit of the shards."""
    audit.findings += findings
    if manifest is None or audit.left or audit.findings:
        return
    if manifest["shards_sha256"] == audit.totals.sha256:
        audit.manifest = manifest
    else:
        audit.findings.append(f"{store.locate(MANIFEST)} was merged from other shards than those beside it")


def _check_tables(holder: Shard | Run, checksums: bool) -> list[str]:
    findings = []
    for table in holder.tables.values():
        try:
            table.check() if checksums else table.check_size()
        except Damaged as damage:
            findings.append(damage.finding)
    return findings


def shard_files(store: Store) -> Iterator[tuple[str, int]]:
    """The name and size of every file in the shards' folders."""
    for folder in store.folders(SHARDS):
        for name, size in store.files(f"{SHARDS}/{folder}").items():
            yield f"{SHARDS}/{folder}/{name}", size


def read_plan(store: Store) -> tuple[Json | None, list[str]]:
    """The plan record and what is wrong with it. The manifest, which repeats it, can stand in."""
    findings: list[str] = []
    for name in (PLAN, MANIFEST):
        try:
            record = read_record(store, name)
        except Damaged as damage:
            record, finding = None, damage.finding
        else:
            finding = f"{store.locate(name)} is missing"
        if record is not None:
            return record, findings
        findings.append(finding)
    return None, findings
