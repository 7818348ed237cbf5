"""Start a real OpenAI-compatible server on loopback, and talk to it through probant's client.

    pip install "transformers[serving]" accelerate
    python scripts/real_server.py [MODEL]

The default model is too small to give useful answers: this proves the protocol. Exits with 1 if a check fails.
"""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from probant.llm import open_chat
from probant.llm.chat import ChatError, ChatMessage, ChatModel, ContextFull, ToolCall, ToolSchema

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT_TOKENS = 160
START_SECONDS = 600
SYSTEM = "Answer in one short sentence."
QUESTION = ChatMessage("user", "What is the capital of France?")


@contextmanager
def serve(model: str) -> Iterator[str]:
    """Give the server's base URL once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--host=127.0.0.1", f"--port={port}", "--dtype=float32", f"--max-model-len={CONTEXT_TOKENS}"]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model, *options]
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    sys.exit(f"The server did not start:\n{log.read().decode(errors='replace')}")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def checks(chat: ChatModel) -> Iterator[tuple[str, bool, object]]:
    """Each check's name, whether it held, and what came back."""
    pieces: list[str] = []
    reply = chat.reply(SYSTEM, [QUESTION], on_text=pieces.append)
    yield "text streams in pieces", len(pieces) > 1 and "".join(pieces) == reply.text, reply.text
    yield "tokens are counted", bool(reply.input_tokens and reply.output_tokens), reply.input_tokens

    tool = ToolSchema("atlas", "Look a country up.", {"type": "object", "properties": {"name": {"type": "string"}}})
    call = ChatMessage("assistant", "", (ToolCall("call_1", "atlas", '{"name": "France"}'),))
    reply = chat.reply(SYSTEM, [QUESTION, call, ChatMessage("tool", "Capital: Paris", call_id="call_1")], [tool])
    yield "a tool's call and result are accepted", bool(reply.text or reply.calls), reply.text

    reply = chat.reply("", [ChatMessage("user", f"Write a very long story about {'a cat, ' * 35}and a dog.")])
    yield "a reply at the token limit is cut off", reply.stop == "length", reply.stop

    failure = None
    try:
        chat.reply(SYSTEM, [ChatMessage("user", "word " * 2 * CONTEXT_TOKENS)])
    except ChatError as error:
        failure = error
    yield "a long prompt overflows", isinstance(failure, ContextFull), str(failure)


def main(model: str = MODEL) -> int:
    with serve(model) as url, tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "recording.jsonl")
        live = list(checks(open_chat(f"openai:{model}", base_url=url, record=recording)))
        replayed = open_chat(f"replay:{recording}").reply(SYSTEM, [QUESTION]).text
    outcomes = [*live, ("the recording replays", replayed == live[0][2], replayed)]
    for name, held, seen in outcomes:
        print(f"{'ok' if held else 'FAILED':6} {name}: {seen!r}")
    return 0 if all(held for _, held, _ in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
