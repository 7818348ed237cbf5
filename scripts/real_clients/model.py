"""A scripted model on loopback, which speaks Messages, Responses and Chat Completions as streams."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count


@contextmanager
def serving(script):
    """Yields the server's URL. `script` turns a request's body into words and an optional (tool, arguments)."""
    numbers = count(1)

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            speak = _PROTOCOLS.get(self.path.partition("?")[0])
            self.send_response(200 if speak else 404)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in speak(*script(body), next(numbers), body["model"]) if speak else ():
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _messages(words, call, number, model):
    usage = {"input_tokens": 100, "output_tokens": 20}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": words})] if words else []
    if call:
        start = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(call[1])}))
    for index, (start, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(words, call, number, model):
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    items = []
    if words:
        content, phase = [{"type": "output_text", "text": words}], "commentary" if call else "final_answer"
        items.append(
            {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content, "phase": phase}
        )
    if call and isinstance(call[1], str):
        items.append({"type": "custom_tool_call", "call_id": f"call_{number}", "name": call[0], "input": call[1]})
    elif call:
        namespace, _, name = call[0].rpartition(".")
        named = {"name": name, "namespace": namespace or None, "arguments": json.dumps(call[1])}
        items.append({"type": "function_call", "call_id": f"call_{number}", **named})
    for item in items:
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}"}}


def _chat_completions(words, call, number, model):
    deltas = [{"role": "assistant", "content": words}]
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        deltas.append({"tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]})
    for delta in [*deltas, {}]:
        finish = None if delta else "tool_calls" if call else "stop"
        yield {
            "id": f"chat_{number}",
            "model": model,
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
        }


_PROTOCOLS = {"/v1/messages": _messages, "/v1/responses": _responses, "/v1/chat/completions": _chat_completions}
