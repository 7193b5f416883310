"""A run's log: a line for each start, repair, stop and finish."""

from contextlib import suppress
from datetime import UTC, datetime

from enumerator.errors import HexhaustError
from enumerator.store.records import LOG
from enumerator.store.store import Store

MAX_LINES = 200
_MAX_EVENT_LENGTH = 500


def read_log(store: Store) -> list[str]:
    return (store.get(LOG) or b"").decode(errors="replace").splitlines()


def append_to_log(store: Store, *events: str) -> None:
    """A log is not worth a failure or a wait, least of all when the store's failure is the event."""
    store, now = store.without_retries(), datetime.now(UTC)
    added = [f"{now:%Y-%m-%dT%H:%M:%SZ} {' '.join(event.split())[:_MAX_EVENT_LENGTH]}" for event in events]
    with suppress(HexhaustError, OSError):
        lines = [*read_log(store), *added][-MAX_LINES:]
        store.put(LOG, "\n".join([*lines, ""]).encode(errors="backslashreplace"))
