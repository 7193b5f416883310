"""Starts a Ray on this machine, for one run."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from enumerator.runner.ray.connection import connected
from enumerator.runner.ray.hooks import environment, private_nodes
from enumerator.runner.ray.pool import RayPool
from enumerator.runner.work import Work

SETTINGS = {
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    # Ray's default lets any other program starve the workers.
    "RAY_worker_niceness": "0",
    "OPENBLAS_NUM_THREADS": "1",
    # Silences a warning about GPUs in older releases.
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
# A socket's path is limited to about 100 characters, and Ray adds 70 to its folder's.
_LONGEST_TEMP_FOLDER = 15
_AGENT = re.compile(r"ray::\w+Agent|/agent(/main)?\.py")


@contextmanager
def scratch_folder() -> Iterator[str]:
    """For Ray's sockets and logs."""
    parent = tempfile.gettempdir()
    parent = parent if len(parent) <= _LONGEST_TEMP_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory(prefix="hexhaust-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield folder


@contextmanager
def _watchdog(scratch: str) -> Iterator[None]:
    """If this process is killed, ends Ray's agents, which would linger, and removes the scratch folder."""
    everyone = {each.pid: each.info for each in psutil.process_iter(["ppid", "cmdline"])}
    ours = {pid for pid, info in everyone.items() if info["ppid"] == os.getpid() and scratch in str(info)}
    agents = [str(pid) for pid, info in everyone.items() if info["ppid"] in ours and _AGENT.search(str(info))]
    command = ["sh", "-c", 'read _; kill -9 "$@"; sleep 2; rm -rf "$0"', scratch, *agents]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    ) as dog:
        try:
            yield
        finally:
            dog.kill()
            dog.wait()


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """No process and no file of this Ray outlives the block."""
    size = {"num_cpus": workers, "num_gpus": 0, "object_store_memory": 200 << 20}
    with (
        private_nodes(),
        environment(**SETTINGS),
        scratch_folder() as scratch,
        connected(address="local", include_dashboard=False, _temp_dir=scratch, **size),
        _watchdog(scratch),
    ):
        yield


@contextmanager
def local_pool(work: Work, workers: int) -> Iterator[RayPool]:
    with local_ray(workers):
        yield RayPool(work, lambda: workers, backlog=workers)
