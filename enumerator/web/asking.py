"""What the routes share: the form of a question, and a bound on how many are worked on at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

Words = Annotated[str, Field(max_length=100)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Gate:
    """Refuses rather than queues, so that slow work never holds up the rest of the page."""

    def __init__(self, places: int, work: str) -> None:
        self._places, self._work = BoundedSemaphore(places), work

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise HTTPException(429, f"The server is busy with other {self._work}. Try again in a moment.")
        try:
            yield
        finally:
            self._places.release()
