"""Takes a job from its plan to its manifest, reusing every shard that is already done."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache, cached_property, partial

from enumerator.errors import HexhaustError, InputError
from enumerator.jsontype import Json
from enumerator.runner import machine
from enumerator.runner.claim import claim, delete_drafts, plan_record, refuse_if_taken
from enumerator.runner.job import Job
from enumerator.runner.progress import Progress, tell
from enumerator.runner.work import Pool, ThisProcess, Work
from enumerator.store.address import open_store
from enumerator.store.audit import Audit, Inspection, audit_run, read_plan, shard_files
from enumerator.store.read import Run, map_ahead
from enumerator.store.records import MANIFEST, SHARDS, commit_name
from enumerator.store.store import Database

# On a cluster, stored shards larger than this in all are checked by the workers.
DRIVER_CHECKS_BYTES = 256 << 20
_CHECKS_PER_ROUND = 1000


def run_job(
    job: Job,
    database: Database | None,
    *,
    address: str | None = None,
    workers: int | None = None,
    in_process: bool = False,
) -> Run:
    """Run what is left of `job` in its folder of `database`, merge it, and return the finished run.

    With no database nothing is kept, and only the run's summary and times can be read.
    Shards run in this process if `in_process`; else on the cluster at `address` or RAY_ADDRESS, or on
    the Ray that the caller has started; else on a Ray started for the purpose.
    Raises InputError if the folder holds another run or a shard cannot fit in memory.
    """
    if workers is not None and workers < 1:
        raise InputError(f"There must be at least one worker, not {workers}.")
    with ExitStack() as held:
        is_kept = database is not None
        if database is None:
            database = held.enter_context(tempfile.TemporaryDirectory(prefix="hexhaust-"))
        store = open_store(database).inside(job.folder)
        site = _Site(job, address or os.environ.get("RAY_ADDRESS"), workers, in_process)
        if not site.is_cluster and store.get(MANIFEST) is None:
            site.local_workers()
        specs = job.plan()
        plan = plan_record(job, specs)
        # Before the lock, so that a different job is refused at once.
        refuse_if_taken(store, plan)
        if is_kept:
            held.enter_context(store.locked(lambda: tell(f"Waiting for another run in {store.address}.")))
            refuse_if_taken(store, plan)
        return Run(store, _Driver(Work(job, store, plan), specs, site, is_kept).finish(), job.folder)


class _Site:
    """Where the shards run."""

    def __init__(self, job: Job, address: str | None, workers: int | None, in_process: bool) -> None:
        self.address, self.workers, self.in_process = address, workers, in_process
        ray_is_running = "ray" in sys.modules and sys.modules["ray"].is_initialized()
        self.is_cluster = not in_process and (address not in (None, "", "local") or ray_is_running)
        # Raises InputError if no shard fits. Asked at most once, since a job may take a while to tell.
        self.local_workers = cache(lambda: machine.local_workers(job.memory_needed(), workers))


class _Driver:
    def __init__(self, work: Work, specs: Sequence[Json], site: _Site, is_kept: bool) -> None:
        self._work, self._store, self._specs = work, work.store, specs
        self._site, self._is_kept = site, is_kept
        self._held = ExitStack()

    def finish(self) -> Json:
        """The run's manifest."""
        with self._held:
            audit = self._audit()
            if audit.manifest is not None:
                claim(self._store, self._work.plan)
                return audit.manifest
            # Joining the cluster comes first, so that a refusal leaves the folder as it was.
            merger = self._cluster if self._site.is_cluster else ThisProcess(self._work)
            spared = claim(self._store, self._work.plan)
            with self._advice_on_stopping():
                # No reader may trust the run while it is repaired.
                self._store.delete(MANIFEST)
                self._run_shards(audit)
                (manifest,) = merger.map(Work.merge, [(spared,)])
        delete_drafts(self._store)
        return manifest

    @cached_property
    def _cluster(self) -> Pool:
        from enumerator.runner.ray.cluster import cluster_pool

        return self._held.enter_context(cluster_pool(self._work, self._site.address, self._site.workers))

    def _audit(self) -> Audit:
        store, plan = self._store, self._work.plan
        delete_drafts(store)
        if self._site.is_cluster and sum(size for _, size in shard_files(store)) > DRIVER_CHECKS_BYTES:
            (merged,) = self._cluster.map(Work.inspect_merge, [()])
            audit = audit_run(store, plan, merged, self._inspect_on_cluster)
        else:
            inspect = partial(map_ahead, self._work.inspect_shard, threads=store.readers)
            audit = audit_run(store, plan, self._work.inspect_merge(), inspect)
        for finding in audit.findings + (read_plan(store)[1][:1] if SHARDS in store.folders() else []):
            tell(f"{finding}: making it again.")
        return audit

    def _inspect_on_cluster(self, indices: list[int]) -> Iterator[Inspection]:
        for start in range(0, len(indices), _CHECKS_PER_ROUND):
            batch = indices[start : start + _CHECKS_PER_ROUND]
            yield from sorted(self._cluster.map(Work.inspect_shard, zip(batch)))

    def _run_shards(self, audit: Audit) -> None:
        left, total = audit.left, len(self._specs)
        if not left:
            return
        if len(left) < total:
            tell(f"Reusing {total - len(left):,} of {total:,} shards from {self._store.address}.")
        if audit.findings:
            for index in left:
                self._store.delete(commit_name(index))
        with (
            self._pool(len(left)) as pool,
            closing(Progress(total - len(left), total, min(pool.width(), len(left)))) as progress,
        ):
            for _ in pool.map(Work.run_shard, ((index, self._specs[index]) for index in left)):
                progress.advance()

    @contextmanager
    def _pool(self, shards: int) -> Iterator[Pool]:
        if self._site.is_cluster:
            tell(f"Running {shards:,} shards on the cluster.")
            yield self._cluster
        elif self._site.in_process:
            yield ThisProcess(self._work)
        else:
            workers = min(self._site.local_workers(), shards)
            tell(f"Starting Ray on this machine (shards: {shards:,}, workers: {workers}).")
            from enumerator.runner.ray.local import local_ray
            from enumerator.runner.ray.pool import RayPool

            with local_ray(workers):
                yield RayPool(self._work, lambda: workers, backlog=workers)

    @contextmanager
    def _advice_on_stopping(self) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, HexhaustError):
            if self._is_kept:
                tell(
                    f"Stopped. The finished shards are kept in {self._store.address}. "
                    "To resume, run the same command again."
                )
            raise
