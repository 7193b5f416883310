"""The cores and the memory that this process may use, with a container's limits counted."""

import math
import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rich import filesize

from enumerator.errors import InputError

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
# Left for the driver, Ray's own processes and the system.
_USABLE_SHARE = 0.9


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for folder in _cgroup_folders("cpu"):
        share = _numbers(folder / "cpu.max") or [
            *_numbers(folder / "cpu.cfs_quota_us"),
            *_numbers(folder / "cpu.cfs_period_us"),
        ]
        if len(share) == 2:
            count = min(count, math.ceil(share[0] / share[1]))
    return count


def memory() -> int:
    """The bytes that shards may use between them."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for folder in _cgroup_folders("memory"):
        limits += _numbers(folder / "memory.max") + _numbers(folder / "memory.limit_in_bytes")
    return int(min(limits) * _USABLE_SHARE)


def local_workers(memory_needed: int, wanted: int | None) -> int:
    """How many shards to run at a time here. Raises InputError if not even one fits."""
    refuse_if_too_big(memory_needed, memory(), "this machine")
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            refuse_if_too_big(memory_needed, limit * _USABLE_SHARE, "a process under this ulimit")
    return min(wanted or cores(), memory() // max(memory_needed, 1))


def refuse_if_too_big(needed: int, available: float, place: str) -> None:
    if needed > available:
        raise InputError(
            f"This job needs {describe_bytes(needed)} of memory for one shard, "
            f"but {place} has {describe_bytes(available)} to give."
        )


def describe_bytes(count: float) -> str:
    return filesize.decimal(round(count))


def _cgroup_folders(controller: str) -> Iterator[Path]:
    """This process's control group and those above it, under version 1 or 2 of Linux's layout."""
    with suppress(OSError):
        for line in OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (CGROUPS / controllers / folder for folder in (own, *own.parents))


def _numbers(file: Path) -> list[int]:
    """A limit of "max" or -1 is no limit, and so gives no number."""
    try:
        return [int(word) for word in file.read_text().split() if word.isdigit()]
    except OSError:
        return []
