"""Starts Ray on this machine alone, so that it contacts nothing but loopback.

Ray has no settings for this, so private parts of it are replaced while it starts. That is why
its version is pinned, and why a test watches every address that a run connects to.
"""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import ray
from ray._private import ray_constants
from ray._private.node import Node

_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# The API server asks the cloud metadata addresses where it is. The other two are only slow.
_LEFT_OUT = ("start_api_server", "start_monitor", "start_log_monitor")


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray nodes started in this block stay on 127.0.0.1, and report to nobody."""
    with ExitStack() as changes:
        changes.enter_context(patch.dict(os.environ, _SETTINGS))
        changes.enter_context(patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False))
        changes.enter_context(patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False))
        for name in _LEFT_OUT:
            changes.enter_context(patch.object(Node, name, lambda *_, **__: None))
        yield


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """A Ray of its own, of which no process and no file outlives the block."""
    scratch = tempfile.mkdtemp(prefix="hexhaust-", dir="/tmp")
    try:
        with loopback_only():
            ray.init(
                address="local",
                num_cpus=workers,
                num_gpus=0,
                object_store_memory=200 << 20,
                include_dashboard=False,
                log_to_driver=False,
                logging_level=logging.ERROR,
                _temp_dir=scratch,
            )
        yield
    finally:
        ray.shutdown()
        shutil.rmtree(scratch, ignore_errors=True)
