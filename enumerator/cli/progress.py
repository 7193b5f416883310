"""Shows the package's log on stderr: the shards as a bar on a terminal, and plain lines elsewhere."""

import logging
import sys
from functools import cache
from typing import Any


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if not (hasattr(record, "shards") and sys.stderr and sys.stderr.isatty()):
            if record.levelno >= logging.INFO and sys.stderr:
                print(record.getMessage(), file=sys.stderr, flush=True)
        elif record.shards:
            done, total = record.shards
            _bar().update(_bar().task_ids[0], description=record.getMessage(), completed=done, total=total)
            _bar().start()
        else:
            _bar().stop()


@cache
def _bar() -> Any:
    # Imported late, to keep quick commands quick.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn("line"), BarColumn(20), "{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    return bar


def show_progress() -> None:
    log = logging.getLogger("enumerator")
    # Not propagated, or a library that sets up the root logger would have each line shown twice.
    log.handlers, log.propagate = [_Stderr()], False
    log.setLevel(logging.DEBUG)
