"""The HTTP server, which runs until it is interrupted."""

import asyncio
import os
from collections.abc import Callable
from types import FrameType

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from enumerator.web.app import create_app
from enumerator.web.tables import SharedTables

REQUEST_SECONDS = 10
_TOO_SLOW = b"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class _TimedProtocol(H11Protocol):
    """Uvicorn itself would wait for ever for the end of a request's headers or body."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def handle_events(self) -> None:
        super().handle_events()
        self._watch()

    def _watch(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self._timer = self._timer or self.loop.call_later(REQUEST_SECONDS, self._give_up)
        elif self._timer:
            self._timer.cancel()
            self._timer = None

    def _give_up(self) -> None:
        if not self.transport.is_closing():
            self.transport.write(_TOO_SLOW)
            self.transport.close()


class Server(uvicorn.Server):
    def __init__(self, database: str, host: str, before_exit: Callable[[], object] = lambda: None) -> None:
        self._before_exit = before_exit
        app = create_app(database, host)
        self.tables: SharedTables = app.state.tables
        super().__init__(
            uvicorn.Config(
                app,
                log_level="warning",
                lifespan="off",
                ws="none",
                http=_TimedProtocol,
                proxy_headers=False,
                server_header=False,
            )
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # There is nothing to save, and a gentler exit would wait for every search to run out of time.
        self.tables.remove_scratch()
        self._before_exit()
        os._exit(0)
