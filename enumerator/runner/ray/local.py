"""Starts Ray on this machine alone: quickly, and so that it contacts nothing but loopback.

Ray has no settings for this, so private parts of it are replaced while it starts. That is why
its version is pinned, and why a test watches every address that a run connects to.
"""

import os
import re
import secrets
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ray._private import ray_constants, services, utils
from ray._private.node import Node
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

from enumerator.runner.ray.connection import connected

# Ray ships psutil, and puts it on the path when it is imported.
import psutil  # type: ignore[import-untyped]  # isort: skip

_LOOPBACK_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_LEAN_SETTINGS = {
    "RAY_enable_metrics_collection": "0",
    "RAY_enable_core_worker_ray_event_to_aggregator": "0",
    "RAY_enable_ray_event": "0",
    "RAY_task_events_report_interval_ms": "0",
    # Ray's default lets any other program starve the workers.
    "RAY_worker_niceness": "0",
    "RAY_gcs_grpc_initial_reconnect_backoff_ms": "10",
    "RAY_enable_pipe_based_agent_to_parent_health_check": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_AGENT_PORTS = re.compile(
    r"(--(metrics.agent.port|metrics_export_port|runtime_env_agent_port|dashboard_agent_listen_port))=.*"
)
# A socket's path is limited to about 100 characters, and Ray adds 70 to its folder's.
_LONGEST_TEMP_FOLDER = 15
_DYING_SECONDS = 5


def _nothing(*_: Any, **__: Any) -> None:
    return None


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray nodes started in this block stay on 127.0.0.1, and report to nobody."""
    with (
        patch.dict(os.environ, _LOOPBACK_SETTINGS),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
        # The API server asks the cloud metadata addresses where it is, whatever the settings.
        patch.object(Node, "start_api_server", _nothing),
    ):
        yield


@contextmanager
def lean_nodes() -> Iterator[Callable[[], None]]:
    """As `loopback_only`, and without the helper processes that only slow its start.

    Such nodes have no autoscaler, no metrics and no runtime environments.
    Their processes are killed when the block ends, or sooner by the function that it yields.
    """
    started: list[subprocess.Popen[bytes]] = []
    start_process = services.start_ray_process

    def start_lean_process(command: list[str], *arguments: Any, **options: Any) -> Any:
        if command[0] == services.RAYLET_EXECUTABLE:
            command = _lean_raylet(command, agents_port=unanswered.getsockname()[1])
        # A SIGTERM to the whole process group is then the driver's alone, which ends the rest in order.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        try:
            info = start_process(command, *arguments, **options)
            started.append(info.process)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        return info

    with (
        loopback_only(),
        socket.socket() as unanswered,
        patch.dict(os.environ, _LEAN_SETTINGS),
        patch.object(Node, "start_monitor", _nothing),
        patch.object(Node, "start_log_monitor", _nothing),
        # These two import web frameworks for half a second.
        patch.object(utils, "get_dashboard_dependency_error", _nothing),
        patch("ray.util.serialization_addons.apply", _nothing),
        patch.object(services, "start_ray_process", start_lean_process),
    ):
        unanswered.bind(("127.0.0.1", 0))
        try:
            yield lambda: _kill(started)
        finally:
            _kill(started)


def _kill(started: list[subprocess.Popen[bytes]]) -> None:
    """End these processes and all that they started, and wait until they are gone."""
    family = []
    for process in started:
        if process.poll() is None:
            # Stopped first, so that it starts nothing more.
            process.send_signal(signal.SIGSTOP)
            family += psutil.Process(process.pid).children(recursive=True)
    for member in [*family, *started]:
        with suppress(psutil.Error):
            member.kill()
    for process in started:
        process.wait()
    deadline = time.monotonic() + _DYING_SECONDS
    for member in family:
        with suppress(psutil.Error):
            while member.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)


def _lean_raylet(command: list[str], agents_port: int) -> list[str]:
    def lean(argument: str) -> str:
        flag = argument.partition("=")[0]
        if flag.endswith("_agent_command"):
            # The raylet insists on agents. Like them, this one lives until the raylet closes its input.
            return f'{flag}=sh -c "exec cat"'
        if flag == "--python_worker_command":
            launcher = subprocess.list2cmdline(["-P", str(Path(__file__).with_name("launch_worker.py"))])
            return re.sub(r'("[^"]*|[^ "]*)setup_worker\.py"?', lambda _: launcher, argument)
        # With port 0, the raylet would wait for the agents to choose theirs.
        return _AGENT_PORTS.sub(rf"\1={agents_port}", argument)

    return [*map(lean, command), f"--dashboard_agent_listen_port={agents_port}"]


@contextmanager
def own_token() -> Iterator[None]:
    """Keeps other users out of this Ray, without leaving a token in the home folder."""
    tokens = AuthenticationTokenLoader.instance()
    with patch.dict(os.environ, RAY_AUTH_TOKEN=secrets.token_hex(32)):
        tokens.reset_cache()
        try:
            yield
        finally:
            tokens.reset_cache()


@contextmanager
def scratch_folder() -> Iterator[str]:
    """For Ray's sockets and logs."""
    parent = tempfile.gettempdir()
    parent = parent if len(parent) <= _LONGEST_TEMP_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory(prefix="hexhaust-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield folder


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """A Ray of its own, of which no process and no file outlives the block."""
    with ExitStack() as held:
        scratch = held.enter_context(scratch_folder())
        kill_all = held.enter_context(lean_nodes())
        held.enter_context(own_token())
        # Ray's own way waits a second for the raylet, and does not wait for the workers.
        held.enter_context(patch.object(Node, "kill_all_processes", lambda *_, **__: kill_all()))
        size = {"num_cpus": workers, "num_gpus": 0, "object_store_memory": 200 << 20}
        with connected(address="local", include_dashboard=False, _temp_dir=scratch, **size):
            yield
