"""What the benchmarks share: timing a command, and printing figures beside their targets."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Measured(NamedTuple):
    stdout: str
    seconds: float
    peak_bytes: int  # of the largest of its processes


def hexhaust(*arguments: object, watch_memory: bool = True) -> Measured:
    command = [sys.executable, "-m", "enumerator", *map(str, arguments)]
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                stdout, _ = process.communicate(timeout=0.1 if watch_memory else None)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _largest_process(process.pid))
    if process.returncode:
        sys.exit(f"Failed: {' '.join(command)}")
    return Measured(stdout, time.perf_counter() - began, peak)


def report(name: str, figure: str, target: str = "", is_met: bool | None = None) -> None:
    verdict = "" if is_met is None else "met" if is_met else "MISSED"
    print(f"{name:<44}{figure:<30}{target:<22}{verdict}".rstrip(), flush=True)


def _largest_process(pid: int) -> int:
    sizes = [0]
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
    return max(sizes)
