"""Decides whose folder it is, so that a run never mixes with another or harms a user's files."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress

from enumerator.errors import InputError
from enumerator.jsontype import Json
from enumerator.runner.job import Job
from enumerator.store.audit import read_plan, shard_files
from enumerator.store.records import (
    COMMITS,
    MANIFEST,
    PLAN,
    SHARDS,
    Damaged,
    digest,
    plain,
    read_record,
    write_record,
)
from enumerator.store.store import DRAFT_SUFFIX, Store


def plan_record(job: Job, specs: Sequence[Json]) -> Json:
    """The run's identity. Each commit record carries its `run_id`."""
    digests = "".join(digest(plain(spec)) for spec in specs)
    identity = {
        "kind": job.kind,
        "inputs": plain(job.inputs()),
        "shards": len(specs),
        "plan_sha256": hashlib.sha256(digests.encode()).hexdigest(),
    }
    return {"run_id": digest(identity), **identity}


def refuse_if_taken(store: Store, plan: Json) -> None:
    """Raises InputError if the folder holds another run, or other files under a run's names."""
    owner = read_plan(store)[0] or _any_commit(store)
    if owner is not None:
        if owner["run_id"] != plan["run_id"]:
            held = _difference(owner, plan)
            raise InputError(f"{store.address} holds {held}. Nothing was changed. Choose another folder.")
    elif store.get(PLAN) is None:
        for name in {MANIFEST, SHARDS} & {*store.files(), *store.folders()}:
            raise InputError(f"{store.locate(name)} is not hexhaust's, and a run needs that name.")


def _any_commit(store: Store) -> Json | None:
    for name in store.files(COMMITS):
        with suppress(Damaged):
            return read_record(store, f"{COMMITS}/{name}")
    return None


def _difference(owner: Json, plan: Json) -> str:
    if "kind" not in owner:
        return "the shards of another run"
    if owner["kind"] != plan["kind"]:
        return f"a {owner['kind']} run"
    theirs, ours = owner["inputs"], plan["inputs"]
    changes = [
        f"{key} {_brief(theirs.get(key))}, not {_brief(ours.get(key))}"
        for key in {**theirs, **ours}
        if theirs.get(key) != ours.get(key)
    ]
    if changes:
        return f"a run with other inputs: {'; '.join(changes)}"
    return f"this job cut up by another shard plan ({owner['shards']:,} shards; this has {plan['shards']:,})"


def _brief(value: object) -> str:
    text = json.dumps(value, separators=(",", ":")).replace('"', "")
    return text if len(text) <= 60 else text[:57] + "..."


def claim(store: Store, plan: Json) -> list[str]:
    """Write the plan record if need be. Returns the user's Parquet files, which the merge must spare."""
    try:
        before = read_record(store, PLAN)
    except Damaged:
        before = None
    files = store.files()
    if before is not None:
        spared = [name for name in before["spared"] if name in files]
    elif PLAN in files or SHARDS in store.folders():
        spared = []
    else:
        spared = sorted(name for name in files if name.endswith(".parquet"))
    if before is None or spared != before["spared"]:
        write_record(store, PLAN, {**plan, "spared": spared})
    return spared


def delete_drafts(store: Store) -> None:
    """Remove what killed writers left."""
    for name in [*store.files(), *dict(shard_files(store))]:
        if name.endswith(DRAFT_SUFFIX):
            store.delete(name)
