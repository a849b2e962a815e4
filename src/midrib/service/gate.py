"""What a request must pass before its body is read."""

import hmac
import ipaddress
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from midrib.core.errors import MidribError

MIN_TOKEN_LENGTH = 8


@dataclass
class Limits:
    token: str | None
    queue: int
    max_bytes: int
    in_hand: int = 0

    @classmethod
    def for_host(cls, host: str, token: str | None, queue: int, max_bytes: int) -> "Limits":
        if not is_loopback(host) and len(token or "") < MIN_TOKEN_LENGTH:
            raise MidribError(
                f"Other machines can reach {host}, so it needs a token of at least "
                f"{MIN_TOKEN_LENGTH} characters. Set MIDRIB_TOKEN."
            )
        return cls(token, queue, max_bytes)


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


class Gate:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_work = scope.get("method") == "POST"
        if refusal := self._refusal(Headers(scope=scope), scope["path"], is_work):
            status, cause = refusal
            hints = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}
            await JSONResponse({"error": cause}, status, hints.get(status))(scope, receive, send)
            return
        self._limits.in_hand += is_work
        try:
            await self._app(scope, receive, send)
        finally:
            self._limits.in_hand -= is_work

    def _refusal(self, headers: Headers, path: str, is_work: bool) -> tuple[int, str] | None:
        limits, host = self._limits, headers.get("host", "")
        if limits.token:
            given, wanted = headers.get("authorization", ""), f"Bearer {limits.token}"
            if path != "/" and not hmac.compare_digest(given.encode("latin-1"), wanted.encode()):
                return 401, "Send the token, as 'Authorization: Bearer TOKEN'."
        # A page from elsewhere can make its visitor's browser call loopback.
        elif not _is_local(f"//{host}") or not _is_local(headers.get("origin", "//localhost")):
            return 403, "Without a token, only this machine's own pages and programs are served."
        if not is_work:
            return None
        if "transfer-encoding" in headers:
            return 411, "Send a Content-Length."
        if int(headers.get("content-length", 0)) > limits.max_bytes:
            return 413, f"The request is over the limit of {limits.max_bytes // 10**6} MB."
        if limits.in_hand >= limits.queue:
            return 503, "The queue is full. Try again."
        return None


def _is_local(address: str) -> bool:
    with suppress(ValueError):
        return is_loopback(urlsplit(address).hostname)
    return False
