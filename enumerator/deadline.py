"""A time limit that long loops look at now and then, here or on another machine."""

import math
import time
from threading import Event

from enumerator.errors import HexhaustError, InputError


class OutOfTime(HexhaustError):
    """The limit passed. Nothing is known about the answer."""


class Deadline:
    def __init__(self, seconds: float | None = None, stop: Event | None = None) -> None:
        """Another thread can set `stop` to make the time run out at once."""
        if seconds is not None and not seconds > 0:
            raise InputError(f"A time limit is a number of seconds above 0, not {seconds:g}.")
        self._end = math.inf if seconds is None else time.time() + seconds
        self._stop = stop

    def left(self) -> float:
        return 0.0 if self._stop and self._stop.is_set() else self._end - time.time()

    def check(self) -> None:
        if self.left() <= 0:
            raise OutOfTime("Not found in the time.")
