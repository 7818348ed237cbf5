"""What the two SDKs have in common: the HTTP client, streams and exceptions.

Requests go through each SDK's `post` as ready bytes, and events come back as plain values. The typed
`create` methods walk the whole conversation in Python at every turn, and validate nothing.
"""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx2
import msgspec

from probant.errors import ModelError
from probant.llm.endpoint import Endpoint
from probant.llm.failures import Failure
from probant.messages import Message

T = TypeVar("T")

PROBE_SECONDS = 5.0
_CONNECT_SECONDS = 10.0
_STREAM = "text/event-stream"
_DONE = "[DONE]"


def http_client(endpoint: Endpoint) -> httpx2.Client:
    """Follows no redirect, and uses no proxy for loopback: a prompt goes only where the user sent it."""
    try:
        return httpx2.Client(transport=httpx2.HTTPTransport() if endpoint.local else None)
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        raise ModelError(Message("llm.bad_proxy", model=endpoint.name)) from error
    except OSError as error:
        raise ModelError(Message("llm.bad_certificates", model=endpoint.name)) from error


def time_limit(seconds: float) -> httpx2.Timeout:
    return httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))


def encode(body: dict[str, Any]) -> bytes:
    """A lone surrogate, as in the name of a badly encoded file, becomes "?": servers reject it."""
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def events(response: httpx2.Response, end: T) -> Iterator[T]:
    """The reply's events, of the type of `end`, then `end` if the server shows that nothing is missing.

    The SDKs' own iterators do not tell `[DONE]` from a stream that stops, and drop events that have no name.
    """
    for data in _payloads(response):
        if data.strip() == _DONE:
            yield end
            return
        event = json.loads(data)
        if isinstance(event, dict) and event.get("error"):
            raise _refusal(event)
        yield msgspec.convert(event, type(end))


def _payloads(response: httpx2.Response) -> Iterable[str]:
    """Some servers do not stream, and some do not say what they send."""
    if not response.headers.get("content-type", "").startswith(_STREAM):
        body = response.read().decode(errors="replace")
        if not body.lstrip().startswith(("data:", "event:", ":")):
            return body, _DONE
        response.headers["content-type"] = _STREAM
    return (event.data for event in httpx2.EventSource(response, max_event_size=None) if event.data)


@contextmanager
def as_failures(sdk_error: type[Exception]) -> Iterator[None]:
    """Raise whatever an SDK, the network or a malformed event raises as a Failure."""
    try:
        yield
    except (sdk_error, httpx2.HTTPError, httpx2.StreamError) as error:
        cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            raise Failure("unreachable", str(cause) or type(cause).__name__) from None
        if isinstance(cause, httpx2.TimeoutException):
            raise Failure("timeout") from None
        if (response := getattr(error, "response", None)) is not None or getattr(error, "body", None):
            raise _refusal(getattr(error, "body", None), response) from None
        raise Failure("dropped") from None
    except (json.JSONDecodeError, UnicodeDecodeError, msgspec.ValidationError, RecursionError):
        raise Failure("garbled") from None


def _refusal(body: object, response: httpx2.Response | None = None) -> Failure:
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    failure = Failure("status", str(body or ""))
    if isinstance(body, dict):
        failure.detail = str(body.get("message") or body.get("detail") or body)
        failure.code = f"{body.get('code')} {body.get('type')} {body.get('details')}"
    if response is not None and not response.is_success:
        failure.status = response.status_code
        failure.retry_after = _seconds_to_wait(response.headers)
        failure.is_final = response.headers.get("x-should-retry") == "false"
    return failure


def _seconds_to_wait(headers: httpx2.Headers) -> float:
    """Azure gives milliseconds, and a gateway may give a date."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0
