"""The spot check in a browser, served on loopback to the one person who has its address."""

import hmac
import secrets
import threading
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from string import Template
from typing import Literal

import msgspec
from msgspec import Struct

from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.html import asset
from probant.render.plain import plain
from probant.spotcheck.exhibits import Exhibits
from probant.spotcheck.outcome import outcome
from probant.spotcheck.sitting import Sitting

LARGEST_REQUEST = 20_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_JSON = "application/json"


class _Action(Struct):
    """`claim` is the one that the page was showing."""

    action: Literal["supported", "unsupported", "skipped", "undo", "note", "source", "finish"]
    claim: int | None = None
    note: str = ""
    source: int = 0


class ReviewServer(ThreadingHTTPServer):
    """The secret is in the path. A cookie would also go to any other user's server on this machine."""

    # On Windows, this option would let another user bind the same port.
    allow_reuse_address = False

    def __init__(self, sitting: Sitting, lang: Language, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise ProbantError(Message("review.cannot_listen", port=port, detail=error)) from error
        self.sitting, self.lang, self.exhibits = sitting, lang, Exhibits(sitting.review, lang)
        self.secret = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self.secret}/"
        self.turn = threading.Lock()

    def server_bind(self) -> None:
        """Without the look-up of this machine's name that HTTPServer adds, which can take seconds."""
        TCPServer.server_bind(self)

    def resource(self, name: str) -> tuple[str, bytes] | None:
        """The type and content of what may be read."""
        match name:
            case "":
                page = Template(_own_asset("review.html"))
                words = {key: Message(f"web.{key}").say(self.lang) for key in page.get_identifiers() if key != "lang"}
                return "text/html", page.substitute({k: escape(v) for k, v in words.items()}, lang=self.lang).encode()
            case "review.css":
                return "text/css", (asset("theme.css") + _own_asset(name)).encode()
            case "review.js":
                return "text/javascript", _own_asset(name).encode()
            case "state":
                return _JSON, msgspec.json.encode(self._state())
        return None

    def act(self, request: _Action) -> tuple[HTTPStatus, object]:
        sitting, number = self.sitting, self.sitting.current
        # Another tab, or a key pressed twice, must not label a claim that nobody has read.
        if request.action != "finish" and request.claim != number:
            return HTTPStatus.CONFLICT, self._state()
        match request.action:
            case "source":
                if not number or request.source not in range(len(self.exhibits.exhibit(number).sources)):
                    return HTTPStatus.NOT_FOUND, {}
                return HTTPStatus.OK, self.exhibits.whole_source(number, request.source)
            case "finish":
                return HTTPStatus.OK, self._state(finished=True)
            case "undo":
                sitting.undo()
            case "note":
                sitting.note(request.note)
            case answer:
                sitting.answer(answer)
        return HTTPStatus.OK, self._state()

    def _state(self, finished: bool = False) -> dict[str, object]:
        sitting, lang = self.sitting, self.lang
        number, feedback = None if finished else sitting.current, sitting.feedback()
        ending = [] if number else [*outcome(sitting.review, lang).sentences, *(n.say(lang) for n in sitting.notices())]
        return {
            "exhibit": self.exhibits.exhibit(number) if number else None,
            "note": sitting.review.note(number) if number else "",
            "done": sitting.done,
            "total": sitting.total,
            "progress": Message("review.progress", position=sitting.done + 1, total=sitting.total).say(lang),
            "can_undo": sitting.can_undo,
            "feedback": plain(feedback.say(lang)) if feedback else "",
            "ending": [plain(sentence) for sentence in ending],
            "finished": finished,
        }


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def handle(self) -> None:
        """A browser may drop a connection at any time."""
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_GET(self) -> None:
        if (name := self._admitted()) is None:
            return self._reply(HTTPStatus.FORBIDDEN)
        with self.server.turn:
            found = self.server.resource(name)
        return self._reply(HTTPStatus.OK, *found) if found else self._reply(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if self._admitted() != "act" or self.headers.get_content_type() != _JSON:
            return self._reply(HTTPStatus.FORBIDDEN)
        try:
            if (length := int(self.headers.get("Content-Length", ""))) not in range(LARGEST_REQUEST):
                return self._reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            request = msgspec.json.decode(self.rfile.read(length), type=_Action)
        except (ValueError, msgspec.DecodeError, RecursionError):
            return self._reply(HTTPStatus.BAD_REQUEST)
        try:
            with self.server.turn:
                status, body = self.server.act(request)
        except ProbantError as error:
            status, body = HTTPStatus.INSUFFICIENT_STORAGE, {"error": plain(error.message.say(self.server.lang))}
        self._reply(status, _JSON, msgspec.json.encode(body))
        return self.server.shutdown() if request.action == "finish" else None

    def _admitted(self) -> str | None:
        """What follows the secret. None for a request without it, for another host name, or from another site."""
        host, prefix = self.headers.get("Host", ""), f"/{self.server.secret}/"
        # Any port: a tunnel may bring the page to another one.
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            return None
        if self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return None
        return (
            self.path[len(prefix) :]
            if hmac.compare_digest(self.path[: len(prefix)].encode(), prefix.encode())
            else None
        )

    def _reply(self, status: HTTPStatus, kind: str = "text/plain", body: bytes = b"") -> None:
        body = body or status.phrase.encode()
        self.send_response(status)
        for name, value in {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Nothing is logged: each path holds the secret."""


def _own_asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")
