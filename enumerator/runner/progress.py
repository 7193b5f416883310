"""Tells a person on stderr how far a run has come, and how long the rest should take."""

import sys
import time

# Work that is over sooner than this passes in silence.
_QUIET_SECONDS = 1.0
_WARM_UP_SECONDS = 20.0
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
        self._done, self._total, self._at_a_time = done, total, at_a_time
        self._began = time.monotonic()
        self._first_round_ends = done + at_a_time
        self._paced_from = (done, self._began)
        self._next_showing = self._began + _QUIET_SECONDS
        self._on_terminal = sys.stderr.isatty()
        self._shown = False

    def advance(self) -> None:
        self._done += 1
        now = time.monotonic()
        elapsed, is_last = now - self._began, self._done == self._total
        if self._done == self._first_round_ends and elapsed < _WARM_UP_SECONDS:
            # The workers' imports and compiling would swamp the pace of short shards.
            self._paced_from = (self._done, now)
            self._next_showing = now + (0 if self._on_terminal else _QUIET_SECONDS)
        left = self._seconds_left(now)
        is_news = self._on_terminal or left is not None or is_last or elapsed > _LOG_INTERVAL_SECONDS
        if (is_news and now >= self._next_showing and elapsed >= _QUIET_SECONDS) or (is_last and self._shown):
            line = f"Shards: {self._done:,} of {self._total:,} done in {describe_seconds(elapsed)}"
            self._show(f"{line}, about {describe_seconds(left)} left" if left else line, now)

    def _seconds_left(self, now: float) -> float | None:
        """Unknown until there has been a shard for each worker."""
        done_then, then = self._paced_from
        if self._done - done_then < self._at_a_time:
            return None
        return (now - then) * (self._total - self._done) / (self._done - done_then)

    def _show(self, line: str, now: float) -> None:
        print(f"\r{line}\033[K" if self._on_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)
        self._shown = True
        self._next_showing = now + (
            _TERMINAL_INTERVAL_SECONDS if self._on_terminal else _LOG_INTERVAL_SECONDS
        )

    def close(self) -> None:
        if self._shown and self._on_terminal:
            tell("")
