"""Shows the package's log on stderr: the shards as a bar on a terminal, and plain lines elsewhere."""

import logging
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class _Stderr(logging.Handler):
    _bar: "Progress | None" = None

    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr is None:
            return
        if hasattr(record, "shards") and sys.stderr.isatty():
            self._draw(record.getMessage(), record.shards)
        elif record.levelno >= logging.INFO:
            print(record.getMessage(), file=sys.stderr, flush=True)

    def _draw(self, line: str, shards: tuple[int, int] | None) -> None:
        bar = self._bar = self._bar or _started_bar()
        if shards:
            bar.update(bar.task_ids[0], description=line, completed=shards[0], total=shards[1])
        else:
            bar.stop()
            self._bar = None


def _started_bar() -> "Progress":
    # Imported late, to keep quick commands quick.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn("line"), BarColumn(20), "{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar


_HANDLER = _Stderr()


def show_progress() -> None:
    log = logging.getLogger("enumerator")
    log.setLevel(logging.DEBUG)
    log.addHandler(_HANDLER)
    # Or a library that sets up the root logger would have each line shown twice.
    log.propagate = False
