"""A scripted loopback server that speaks Chat Completions, Anthropic's Messages and Ollama's endpoints.

    with ChatServer([call("bash", command="ls"), "Done."]) as server:
        chat = server.chat("anthropic")  # or --model openai:m --base-url {server.base_url}
        ...
        assert "README" in server.requests[1].results[0]

The script is a list of steps, used once each, or a function from a Request to a step. A step is a text,
a call, a list of calls, a `Say`, a `Fail` or a `Raw`.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from probant.llm import open_chat


@dataclass
class Call:
    """`arguments` may be a text, to send malformed JSON. Without an `id`, the server makes one."""

    name: str
    arguments: dict | str
    id: str | None = None

    @property
    def json(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


def call(name, /, **arguments):
    return Call(name, arguments)


@dataclass
class Say:
    """A reply. `stop` is finished, length or refused. `cached` tokens are part of the input in `usage`.

    After the text, the `fault` "drop" cuts the connection, "end" closes the stream cleanly, "garble" sends
    broken JSON, "error" sends an error event, "hang" goes silent and "trickle" sends comments for ever.
    """

    text: str = ""
    calls: list[Call] = field(default_factory=list)
    stop: str = "finished"
    usage: tuple[int, int] | None = (100, 10)
    cached: int = 0
    fault: str | None = None


@dataclass
class Fail:
    status: int = 500
    message: str = "scripted failure"
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Raw:
    """A text is the whole body. A list holds the events of a stream."""

    body: str | list[dict]
    content_type: str = "application/json"


HANG = Say(fault="hang")


@dataclass
class Request:
    """What the model was asked, in the same terms for both protocols."""

    path: str
    headers: dict
    body: dict

    @property
    def system(self):
        return _text(self.body.get("system")) + "".join(self._texts("system"))

    @property
    def prompts(self):
        """The user's messages, tool results aside."""
        return [text for text in self._texts("user") if text]

    @property
    def results(self):
        """Every tool result so far."""
        blocks = [b for m in self.body["messages"] if isinstance(m["content"], list) for b in m["content"]]
        return self._texts("tool") + [b["content"] for b in blocks if b["type"] == "tool_result"]

    @property
    def turn(self):
        """1 for the first request of a conversation."""
        return 1 + len(self._texts("assistant"))

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]

    @property
    def text(self):
        """The whole request, to look for a leak in."""
        return json.dumps(self.body, ensure_ascii=False)

    def _texts(self, role):
        return [_text(message["content"]) for message in self.body["messages"] if message["role"] == role]


def _text(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content or [])


class ChatServer:
    """`context` is the context size that it announces. `pages` gives other paths their JSON, or None for a 404."""

    def __init__(self, script=(), context=None, pages=None):
        steps = None if callable(script) else iter(script)
        self.script = script if steps is None else lambda request: next(steps, Fail(400, "the script has ended"))
        self.requests = []
        self.paths = []
        self.closing = threading.Event()
        self.call_numbers = count(1)
        self.pages = {
            "/v1/models": {"data": [{"id": "m", "max_model_len": context}]},
            "/v1/models/m": {"id": "m", "max_input_tokens": context},
            "/api/show": {"model_info": {"llama.context_length": 131072}},
            "/api/generate": {"done": True, "done_reason": "load"},
            "/api/ps": {"models": [{"name": "m:latest", "context_length": context or 131072}]},
            **(pages or {}),
        }
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.base_url = f"{self.url}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def chat(self, provider="openai", **options):
        return open_chat(f"{provider}:m", base_url=self.base_url, **options)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self.server.owner.paths.append(self.path)
        page = self.server.owner.pages.get(self.path)
        self._send(404 if page is None else 200, json.dumps(page or {"error": "not found"}))

    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path not in ("/v1/chat/completions", "/v1/messages"):
            self.do_GET()
            return
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        owner.requests.append(request)
        match step := owner.script(request):
            case Fail():
                self._send(step.status, json.dumps(_error(step.message)), step.headers)
            case Raw(body=str()):
                self._send(200, step.body, {"Content-Type": step.content_type})
            case Raw():
                self._stream(step.body, [])
            case str():
                self._say(Say(step), request)
            case Call() | list():
                self._say(Say(calls=step if isinstance(step, list) else [step]), request)
            case Say():
                self._say(step, request)

    def _send(self, status, text, headers=None):
        self.send_response(status)
        fields = {"Content-Type": "application/json", "Content-Length": len(text.encode()), **(headers or {})}
        for name, value in fields.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def _say(self, say, request):
        ids = [f"call_{next(self.server.owner.call_numbers)}" if c.id is None else c.id for c in say.calls]
        events = _anthropic_events if request.path == "/v1/messages" else _openai_events
        self._stream(*events(say, ids, request), say.fault)

    def _stream(self, opening, ending, fault=None):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        faults = {"garble": ['{"choices": [{'], "error": [_error("Overloaded")]}
        for event in opening + (faults.get(fault, []) if fault else ending):
            name = event.get("type") if isinstance(event, dict) else "message_delta"
            line = f"event: {name}\n" if self.path == "/v1/messages" else ""
            self._chunk(f"{line}data: {event if isinstance(event, str) else json.dumps(event)}\n\n")
        while fault in ("hang", "trickle") and not self.server.owner.closing.wait(0.02):
            if fault == "trickle":
                self._chunk(": still here\n\n")
        self.close_connection = fault is not None
        if fault != "drop":
            self._chunk("")

    def _chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))


def _error(message):
    return {"type": "error", "error": {"type": "api_error", "message": message}}


def _pieces(text):
    return re.findall(r"(?s).{1,12}", text)


def _openai_events(say, ids, request):
    def chunk(finish=None, **delta):
        return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    opening = [chunk(role="assistant", content=""), *(chunk(content=piece) for piece in _pieces(say.text))]
    for index, (made, id) in enumerate(zip(say.calls, ids, strict=True)):
        opening.append(chunk(tool_calls=[{"index": index, "id": id, "function": {"name": made.name, "arguments": ""}}]))
        opening += [chunk(tool_calls=[{"index": index, "function": {"arguments": p}}]) for p in _pieces(made.json)]
    stops = {"finished": "tool_calls" if say.calls else "stop", "length": "length", "refused": "content_filter"}
    ending = [chunk(stops[say.stop])]
    if say.usage and request.body.get("stream_options", {}).get("include_usage"):
        ending.append({"choices": [], "usage": {"prompt_tokens": say.usage[0], "completion_tokens": say.usage[1]}})
    return opening, [*ending, "[DONE]"]


def _anthropic_events(say, ids, request):
    blocks = [({"type": "text", "text": ""}, "text_delta", "text", say.text)] if say.text else []
    for made, id in zip(say.calls, ids, strict=True):
        start = {"type": "tool_use", "id": id, "name": made.name, "input": {}}
        blocks.append((start, "input_json_delta", "partial_json", made.json))
    message = {"type": "message", "role": "assistant", "content": [], "stop_reason": None}
    stops = {"finished": "tool_use" if say.calls else "end_turn", "length": "max_tokens", "refused": "refusal"}
    last = {"type": "message_delta", "delta": {"stop_reason": stops[say.stop]}}
    if say.usage:
        fresh = say.usage[0] - say.cached
        message["usage"] = {"input_tokens": fresh, "cache_read_input_tokens": say.cached, "output_tokens": 1}
        last["usage"] = {"output_tokens": say.usage[1]}
    opening = [{"type": "message_start", "message": message}, {"type": "ping"}]
    for index, (start, kind, key, text) in enumerate(blocks):
        opening.append({"type": "content_block_start", "index": index, "content_block": start})
        opening += [
            {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: p}} for p in _pieces(text)
        ]
        opening.append({"type": "content_block_stop", "index": index})
    return opening, [last, {"type": "message_stop"}]
