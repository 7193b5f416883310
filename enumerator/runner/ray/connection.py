"""This process's connection to Ray, made and ended so that Ctrl-C is safe at any moment."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import ray

_STOPS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def connected(**options: Any) -> Iterator[None]:
    """Calls `ray.init`. Within the block, SIGTERM (as from `ray job stop`) acts as Ctrl-C does."""
    stops: list[int] = []
    # Ray crashes if it is interrupted while it starts, so a stop waits for that to end.
    with _on_stop(lambda number, _: stops.append(number)):
        try:
            with (
                # Ray's own handlers of SIGTERM print a stack and abort, or exit halfway through the start.
                patch("ray._private.ray_constants.RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True),
                patch("ray._private.utils.set_sigterm_handler"),
            ):
                ray.init(log_to_driver=False, logging_level=logging.ERROR, **options)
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
