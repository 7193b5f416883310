"""This process's connection to Ray, made and ended so that Ctrl-C is safe at any moment."""

import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

import ray

from enumerator.runner.ray.hooks import NO_SIGNAL_HANDLERS, job_config, replaced

_STOPS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def connected(**options: Any) -> Iterator[None]:
    """Calls `ray.init`. Within the block, SIGTERM (as from `ray job stop`) acts as Ctrl-C does."""
    stops: list[int] = []
    # Ray crashes if it is interrupted while it starts, so a stop waits for that to end.
    # And it prints its warnings on stdout, where the answer goes.
    with _on_stop(lambda number, _: stops.append(number)), redirect_stdout(sys.stderr):
        try:
            with replaced(NO_SIGNAL_HANDLERS), ExitStack() as undo:
                # Ray's processes inherit the mask, so a SIGTERM to the process group is the driver's alone.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
                ray.init(job_config=job_config(), log_to_driver=False, logging_level=logging.ERROR, **options)
            with _on_stop(signal.default_int_handler):
                if stops:
                    raise KeyboardInterrupt
                yield
        finally:
            ray.shutdown()
            if stops:
                raise KeyboardInterrupt


@contextmanager
def _on_stop(handler: Callable[[int, Any], Any]) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in _STOPS if is_main}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier or signal.SIG_DFL)
