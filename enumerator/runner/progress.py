"""Tells a person on stderr how far a run has come, and how long the rest should take."""

import sys
import time

# Work that is over sooner than this passes in silence.
_QUIET_SECONDS = 1.0
_LOG_INTERVAL_SECONDS = 10.0
_TERMINAL_INTERVAL_SECONDS = 0.2


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def describe_seconds(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


class Progress:
    """Redraws one line on a terminal; elsewhere, adds a line now and then."""

    def __init__(self, done: int, total: int, at_a_time: int) -> None:
        self.done = self._reused = done
        self._total = total
        self._at_a_time = at_a_time
        self._began = time.monotonic()
        self._next_showing = self._began + _QUIET_SECONDS
        self._on_terminal = sys.stderr.isatty()
        self._shown = False

    def advance(self) -> None:
        self.done += 1
        now = time.monotonic()
        if now < self._next_showing and not (self._shown and self.done == self._total):
            return
        elapsed = now - self._began
        # Until each worker has finished a shard, the pace would seem many times too slow.
        knows_pace = self.done - self._reused >= self._at_a_time
        if not knows_pace and not self._on_terminal and elapsed < _LOG_INTERVAL_SECONDS:
            return
        line = f"Shards: {self.done:,} of {self._total:,} done in {describe_seconds(elapsed)}"
        if knows_pace and self.done < self._total:
            left = elapsed * (self._total - self.done) / (self.done - self._reused)
            line += f", about {describe_seconds(left)} left"
        print(f"\r{line}\033[K" if self._on_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)
        self._shown = True
        self._next_showing = now + (
            _TERMINAL_INTERVAL_SECONDS if self._on_terminal else _LOG_INTERVAL_SECONDS
        )

    def close(self) -> None:
        if self._shown and self._on_terminal:
            tell("")
