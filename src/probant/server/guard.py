"""Who may use the HTTP server, and how much of it."""

import hmac
import ipaddress
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from probant.errors import ProbantError
from probant.messages import Message

UPLOAD_SECONDS = 60


class Refusal(ProbantError):
    """A request that is answered with this status and one sentence."""

    def __init__(self, status: int, message: Message, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers


@dataclass
class Guard:
    """Used on the event loop only, so its count needs no lock."""

    token: str | None
    max_bytes: int
    max_queue: int
    _admitted: int = 0

    def authorise(self, request: Request) -> None:
        """Ask for the token. Where there is none, keep out the pages of other sites that a local browser shows."""
        if self.token is not None:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), self.token.encode()):
                raise Refusal(401, Message("server.no_token"), {"WWW-Authenticate": "Bearer"})
            return
        host = request.headers.get("host", "")
        # A site can point its own name at this machine, and is then its own origin.
        if not _names_loopback(host) or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            raise Refusal(403, Message("server.other_site"))

    @contextmanager
    def place(self) -> Iterator[None]:
        """A place in the queue. It is taken before the body is read, which bounds memory too."""
        if self._admitted >= self.max_queue:
            raise Refusal(429, Message("server.busy", count=self.max_queue), {"Retry-After": "1"})
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def body(self, request: Request) -> bytes:
        """The JSON that was sent, counted as it comes, since a length need not be declared."""
        too_large = Refusal(413, Message("server.too_large", megabytes=f"{self.max_bytes / 1e6:g}"))
        if int(request.headers.get("content-length", 0)) > self.max_bytes:
            raise too_large
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise Refusal(415, Message("server.not_json"))
        body = bytearray()
        try:
            with anyio.fail_after(UPLOAD_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > self.max_bytes:
                        raise too_large
        except (TimeoutError, ClientDisconnect):
            raise Refusal(408, Message("server.slow", seconds=UPLOAD_SECONDS)) from None
        return bytes(body)


class EarlyReply(Response):
    """Lets a refused client finish sending. Many read no reply before then, and would see only a broken pipe."""

    def __init__(self, request: Request, content: bytes, status: int, headers: Mapping[str, str] | None) -> None:
        super().__init__(content, status, headers, "application/json")
        self._request = request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        # RuntimeError says that the body was read to its end already.
        with anyio.move_on_after(UPLOAD_SECONDS), suppress(RuntimeError, ClientDisconnect):
            async for _ in self._request.stream():
                pass
        await send({"type": "http.response.body"})


def is_loopback(address: str) -> bool:
    """Whether only this machine can reach that IP address."""
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def _names_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return name == "localhost" or is_loopback(name)
