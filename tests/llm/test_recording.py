import pytest
from chat_server import ChatServer, Fail, call

from probant.errors import ProbantError
from probant.llm import open_chat
from probant.llm.chat import ChatError, ChatMessage, ContextFull, ToolSchema

TOOLS = [ToolSchema("bash", "Run a command.", {"type": "object"})]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "recording.jsonl"


def converse(chat, task, system, output):
    messages = [ChatMessage("user", task)]
    first = chat.reply(system, messages, TOOLS)
    messages += [ChatMessage("assistant", "", first.calls), ChatMessage("tool", output, call_id=first.calls[0].id)]
    return first, chat.reply(system, messages, TOOLS)


def question(chat, text):
    return chat.reply("Review.", [ChatMessage("user", text)])


def test_conversations_replay_in_any_order_whatever_their_tools_print(path):
    def script(request):
        return call("bash", command=request.prompts[0]) if request.turn == 1 else f"Fini : {request.prompts[0]}"

    with ChatServer(script, context=5000) as server:
        chat = server.chat(record=path)
        live = {task: converse(chat, task, "In /a", "1 passed in 0.1s") for task in ("un", "été\u2028")}
    replay = open_chat(f"replay:{path}")
    assert {task: converse(replay, task, "In /b", "1 passed in 0.7s") for task in reversed(live)} == live
    assert (chat.recorded, replay.recorded, replay.context_tokens) == (False, True, 5000)
    with pytest.raises(ChatError, match="holds no reply"):
        converse(replay, "another task", "In /a", "")


def test_a_question_replays_only_for_the_same_request(path):
    with ChatServer(["yes"]) as server:
        question(server.chat(record=path), "310 visits")
    replay = open_chat(f"replay:{path}")
    assert question(replay, "310 visits").text == "yes"
    with pytest.raises(ChatError, match="holds no reply"):
        question(replay, "410 visits")


def test_failures_replay_as_failures_and_keys_are_left_out(path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-123")
    with ChatServer([Fail(400, "context length, sk-secret-123"), "It is sk-secret-123"]) as server:
        chat = server.chat(record=path)
        with pytest.raises(ContextFull):
            question(chat, "q")
        question(chat, "q")
    assert "sk-secret" not in path.read_text(encoding="utf-8")
    replay = open_chat(f"replay:{path}")
    with pytest.raises(ContextFull, match="recorded call failed"):
        question(replay, "q")
    assert question(replay, "q").text == "It is ***"


def test_a_later_run_is_added_and_wins(path):
    with ChatServer(["old", "kept", "new"]) as server:
        first = server.chat(record=path)
        question(first, "a")
        question(first, "b")
        path.write_bytes(path.read_bytes().rstrip())
        question(server.chat(record=path), "a")
    replay = open_chat(f"replay:{path}")
    assert [question(replay, text).text for text in "ab"] == ["new", "kept"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_recording_saved_by_an_editor_replays(tmp_path, encoding):
    lines = '{"recording": 1, "model": "m"}\r\n\r\n{"prompt": "Vérifie", "turn": 1, "reply": {"text": "Déjà fait."}}'
    (tmp_path / "r").write_bytes(lines.encode(encoding))
    reply = open_chat(f"replay:{tmp_path / 'r'}").reply("", [ChatMessage("user", "Vérifie")], TOOLS)
    assert reply.text == "Déjà fait."


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("My notes", 1),
        ('{"recording": 2, "model": "m"}', 1),
        ('{"recording": 1, "model": "m"}\n{"reply": {"te', 2),
        ('{"recording": 1, "model": "m"}\n{"id": "r1"}', 2),
    ],
)
def test_another_kind_of_file_is_neither_replayed_nor_written_to(tmp_path, text, line):
    (path := tmp_path / "notes").write_text(text)
    for spec, record in ((f"replay:{path}", None), ("ollama:m", path)):
        with pytest.raises(ProbantError, match=f"Line {line} of"):
            open_chat(spec, record=record)
    assert path.read_text() == text


def test_an_unwritable_path_fails_before_any_request(tmp_path):
    with pytest.raises(ProbantError, match="Cannot write"):
        open_chat("ollama:m", record=tmp_path)
