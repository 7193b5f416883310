"""Starts a Ray on this machine, for one run."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from enumerator.errors import HexhaustError
from enumerator.runner.ray.connection import connected
from enumerator.runner.ray.hooks import environment, private_nodes
from enumerator.runner.ray.pool import RayPool
from enumerator.runner.ray.scratch import kill_users_of, scratch_folder, watchdog
from enumerator.runner.work import Work

SETTINGS = {
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    # Ray's default lets any other program starve the workers.
    "RAY_worker_niceness": "0",
    # A busy machine can miss the default, and Ray would then start the worker afresh.
    "RAY_worker_register_timeout_seconds": "600",
    "OPENBLAS_NUM_THREADS": "1",
    # Silences a warning about GPUs in older releases.
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """No process and no file of this Ray outlives the block."""
    size = {"num_cpus": workers, "num_gpus": 0, "object_store_memory": 200 << 20}
    with private_nodes(), environment(**SETTINGS), scratch_folder() as scratch, ExitStack() as held:
        held.callback(kill_users_of, scratch)
        try:
            held.enter_context(connected(address="local", include_dashboard=False, _temp_dir=scratch, **size))
        except Exception as error:  # Ray raises plain ones.
            raise HexhaustError(
                "Ray could not start on this machine, which may be too busy, or short of memory or of "
                f"temporary disk space. Ray says: {error}"
            ) from error
        with watchdog(scratch):
            yield


@contextmanager
def local_pool(work: Work, workers: int) -> Iterator[RayPool]:
    with local_ray(workers):
        yield RayPool(work, lambda: workers, backlog=workers)
