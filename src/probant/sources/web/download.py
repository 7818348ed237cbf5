"""One URL to its bytes, within limits.

`http.client` is used because it takes a socket that is already open: the address that was checked is the one
that is connected to, and no proxy, cookie or `.netrc` comes into play.
"""

import http.client
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import SplitResult, quote, urljoin, urlsplit

import truststore

from probant.errors import ProbantError
from probant.messages import Message
from probant.sources.web.addresses import is_public
from probant.version import __version__

_HEADERS = {"User-Agent": f"probant/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip", "Connection": "close"}
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Limits:
    """For one cited URL, with all its redirects."""

    seconds: float = 20
    size: int = 30_000_000
    redirects: int = 5
    allows: Callable[[str], bool] = is_public
    """Judges each IP address before it is connected to."""


class Download(NamedTuple):
    """What a server answered."""

    url: str
    """After redirects."""
    media_type: str
    charset: str | None
    data: bytes


def download(url: str, limits: Limits) -> Download:
    """Raises ProbantError, whose message has the code `fetch.missing` if the server says that there is no such page."""
    deadline, current = time.monotonic() + limits.seconds, url
    try:
        for _ in range(limits.redirects + 1):
            with _get(url, urlsplit(current), limits, deadline) as response:
                if response.status in _REDIRECTS and (location := response.headers.get("Location")):
                    current = urljoin(current, quote(location, safe=":/?#[]@!$&'()*+,;=%~", encoding="latin-1"))
                    continue
                data = _body(url, response, limits)
                if time.monotonic() >= deadline:  # A body that ends with its connection was cut short.
                    raise TimeoutError
                return Download(
                    current, response.headers.get_content_type(), response.headers.get_content_charset(), data
                )
    except (OSError, http.client.HTTPException, zlib.error, ValueError) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise _refusal("timed_out", url, seconds=f"{limits.seconds:g}") from error
        raise _refusal("failed", url, cause=getattr(error, "strerror", None) or type(error).__name__) from error
    raise _refusal("redirects", url, most=limits.redirects)


def _refusal(code: str, url: str, **values: object) -> ProbantError:
    return ProbantError(Message(f"fetch.{code}", url=url, **values))


@contextmanager
def _get(url: str, parts: SplitResult, limits: Limits, deadline: float) -> Iterator[http.client.HTTPResponse]:
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise _refusal("bad_url", url)
    host, usual_port = parts.hostname.encode("idna").decode(), 443 if parts.scheme == "https" else 80
    port = parts.port or usual_port
    addresses = _look_up(host, port, deadline)
    if not all(map(limits.allows, addresses)):
        raise _refusal("private", url)
    with _connect(addresses, port, deadline) as plain, _cut_at(deadline, plain):
        connection = http.client.HTTPConnection(host, port)
        connection.default_port, connection.sock = usual_port, plain
        try:
            if parts.scheme == "https":
                context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                connection.sock = context.wrap_socket(plain, server_hostname=host)
            target = (parts.path or "/") + f"?{parts.query}" * bool(parts.query)
            connection.request("GET", quote(target, safe=":/?[]@!$&'()*+,;=%~"), headers=_HEADERS)
            with connection.getresponse() as response:
                yield response
        finally:
            connection.close()


def _look_up(host: str, port: int, deadline: float) -> list[str]:
    """The resolver takes no time limit, so it is waited for from outside."""
    found: list[str] = []
    errors: list[OSError] = []

    def resolve() -> None:
        try:
            found.extend([str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)])
        except OSError as error:
            errors.append(error)

    thread = threading.Thread(target=resolve, daemon=True)
    thread.start()
    thread.join(deadline - time.monotonic())
    if not found:
        raise errors[0] if errors else TimeoutError
    return list(found)


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    *others, last = addresses[:4]
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), (deadline - time.monotonic()) / 3)
    return socket.create_connection((last, port), deadline - time.monotonic())


@contextmanager
def _cut_at(deadline: float, connection: socket.socket) -> Iterator[None]:
    """A socket's own time-out starts again with each byte, so a server that drips would never meet it."""
    connection.settimeout(max(0.001, deadline - time.monotonic()))
    with connection.dup() as twin:  # TLS takes the first one over.

        def cut() -> None:
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def _body(url: str, response: http.client.HTTPResponse, limits: Limits) -> bytes:
    status, too_large = response.status, _refusal("too_large", url, megabytes=f"{limits.size / 1e6:g}")
    if status not in (200, 203):
        raise _refusal(
            "missing" if status in (404, 410) else "denied" if status in (401, 402, 403) else "status",
            url,
            status=status,
        )
    if (response.length or 0) > limits.size:
        raise too_large
    data = response.read(limits.size + 1)
    is_whole = not response.length
    if len(data) <= limits.size and response.headers.get("Content-Encoding", "").lower() in (
        "gzip",
        "x-gzip",
        "deflate",
    ):
        expander = zlib.decompressobj(zlib.MAX_WBITS | 32)
        data, is_whole = expander.decompress(data, limits.size + 1), expander.eof
    if len(data) > limits.size:
        raise too_large
    if not is_whole:
        raise http.client.IncompleteRead(b"")
    return data
