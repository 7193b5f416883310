"""Runs a job's work as Ray tasks. Only shard numbers and small records pass through the driver."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import ray
from ray import exceptions

from enumerator.errors import HexhaustError, InputError
from enumerator.runner.work import Work
from enumerator.store.store import Result

# A task that loses its worker or its machine is tried again this often.
RETRIES = 20
_CANCELLING_SECONDS = 30

_works: dict[str, Work] = {}


class RayPool:
    def __init__(
        self,
        work: Work,
        width: Callable[[], int],
        backlog: int,
        *,
        memory: int = 0,
        marker: str | None = None,
    ) -> None:
        """Keeps `width()` tasks running and `backlog` more queued.

        `marker` names a file that a worker must see in the store before it writes there.
        """
        self.width, self._backlog = width, backlog
        # In a list, or Ray would unpickle the job for every task.
        self._shared = (uuid.uuid4().hex, [ray.put(work)], marker)
        self._task = ray.remote(num_cpus=1, memory=memory, max_retries=RETRIES)(_call)
        self._running: list[Any] = []

    def map(self, method: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        waiting = iter(calls)
        while True:
            for arguments in islice(waiting, max(0, self.width() + self._backlog - len(self._running))):
                self._running.append(self._task.remote(*self._shared, method, arguments))
            if not self._running:
                return
            ready, self._running = ray.wait(self._running, timeout=1)
            yield from map(result_of, ready)

    def cancel_unfinished(self) -> None:
        """End the tasks that a stopped `map` left. Leaving Ray does this too."""
        if self._running:
            # Asked by a worker, since Ray aborts a process that cancels its own task just as it finishes.
            ray.remote(num_cpus=0)(_cancel).remote(self._running)
            ray.wait(self._running, num_returns=len(self._running), timeout=_CANCELLING_SECONDS)


def _cancel(tasks: list[Any]) -> None:
    # The queued ones first, or they would start in place of those that end.
    for task in reversed(tasks):
        ray.cancel(task, force=True)


def result_of(task: Any) -> Any:
    try:
        outcome = ray.get(task)
    except exceptions.RayTaskError:
        raise
    except exceptions.RayError as error:
        cause = str(error).strip().partition("\n")[0]
        raise HexhaustError(f"Ray could not finish a shard: {cause}") from error
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def _call(
    key: str, shared: list[Any], marker: str | None, method: Callable[..., Any], arguments: tuple[Any, ...]
) -> Any:
    """Failures meant for the user are returned, since Ray would wrap a traceback round them."""
    try:
        if key not in _works:
            work: Work = ray.get(shared[0])
            if marker and work.store.get(marker) is None:
                raise unshared_folder(work.store.address, ray.util.get_node_ip_address())
            _works.clear()
            _works[key] = work
        return method(_works[key], *arguments)
    except (HexhaustError, OSError, MemoryError) as error:
        return error


def unshared_folder(address: str, machine: str) -> InputError:
    return InputError(
        f"The cluster's machine {machine} cannot see {address}. "
        "Give --out an s3:// address, or a folder that every machine mounts at the same path."
    )
