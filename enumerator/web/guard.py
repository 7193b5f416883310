"""Turns away, before any route sees them, requests that are for another site, or from one."""

import json
import re
import socket
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 * 1024
MAX_ADDRESS_BYTES = 2048

SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def refusal(status: int, message: str) -> Response:
    # Escaped to ASCII, since a message may quote text that UTF-8 cannot hold.
    return Response(json.dumps({"error": message}), status, media_type="application/json")


class Guard:
    """`host` is the name or address that the server was told to listen on."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)
        self._everywhere = False
        with suppress(ValueError):
            self._everywhere = ip_address(host).is_unspecified
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        if self._everywhere:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFETY_HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_safely)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return refusal(400, "The Host header does not name this server.")
        # A picture on another site asks with no Origin, and could set the server to work.
        is_embedded = headers.get("sec-fetch-site") == "cross-site" and scope["path"].startswith("/api/")
        if is_embedded or headers.get("origin", host).lower().split("://")[-1] != host:
            return refusal(403, "This server answers only its own page.")
        if len(scope["path"]) + len(scope["query_string"]) > MAX_ADDRESS_BYTES:
            return refusal(414, "The address is too long.")
        return None

    def _is_ours(self, host: str) -> bool:
        """Any port will do, for tunnels. Another site can point its name at us, but not a bare address."""
        written = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([^:]+))(?::[0-9]{1,5})?", host)
        name = (written[1] or written[2]) if written else ""
        with suppress(ValueError):
            if self._everywhere and ip_address(name):
                return True
        return name in self._names
