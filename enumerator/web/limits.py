"""What the routes share: the form of a request's body, and a bound on how many are worked on at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Annotated

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

MAX_SECONDS = 60

ShortText = Annotated[str, Field(max_length=100)]


class Body(BaseModel, extra="forbid", strict=True, allow_inf_nan=False):
    pass


def busy(work: str) -> HTTPException:
    return HTTPException(429, f"The server is busy with other {work}. Try again in a moment.")


class Capacity:
    """Refuses rather than queues, so that slow work never holds up the rest of the page."""

    def __init__(self, slots: int, work: str) -> None:
        self._slots, self._work = BoundedSemaphore(slots), work

    @contextmanager
    def slot(self) -> Iterator[None]:
        if not self._slots.acquire(blocking=False):
            raise busy(self._work)
        try:
            yield
        finally:
            self._slots.release()
