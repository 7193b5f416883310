"""The HTTP server, which runs until it is interrupted."""

import os
from types import FrameType

import uvicorn

from enumerator.web.app import create_app


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # There is nothing to save, and a gentler exit would wait for every search to run out of time.
        os._exit(0)


def server_for(database: str, host: str) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(database, host),
        log_level="warning",
        lifespan="off",
        ws="none",
        http="h11",
        proxy_headers=False,
        server_header=False,
    )
    return _Server(config)
