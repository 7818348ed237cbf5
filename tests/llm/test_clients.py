"""Both SDKs against a loopback server."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from chat_server import Call, ChatServer, Fail, Raw, Say, call

from probant.errors import ModelError
from probant.llm import open_chat
from probant.llm.chat import ChatError, ChatMessage, ContextFull, Reply, ToolCall, ToolSchema, Unavailable

HELLO = [ChatMessage("user", "Héllo")]
BASH = [ToolSchema("bash", "Run a command.", {"type": "object", "properties": {"command": {"type": "string"}}})]
SENTENCE = "Le musée a reçu 310 visites samedi, et 290 dimanche."


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("probant.llm.served._FIRST_PAUSE", 0.01)


def ask(script, provider="openai", messages=HELLO, **options):
    with ChatServer(script) as server:
        return server.chat(provider).reply("Be brief.", messages, BASH, **options), server.requests


def test_text_and_calls_stream(provider):
    shown = []
    step = Say(SENTENCE, [call("bash", command="ls -l été"), call("bash")], usage=(120, 7), cached=100)
    reply, [request] = ask([step], provider, on_text=shown.append)
    assert len(shown) > 1 and "".join(shown) == reply.text == SENTENCE
    assert [json.loads(made.arguments) for made in reply.calls] == [{"command": "ls -l été"}, {}]
    assert (reply.stop, reply.input_tokens, reply.output_tokens) == ("finished", 120, 7)
    assert (request.system, request.prompts, request.tools) == ("Be brief.", ["Héllo"], ["bash"])


def test_missing_counts_are_none(provider):
    assert ask([Say("Hi", usage=None)], provider)[0] == Reply("Hi")


@pytest.mark.parametrize("stop", ["length", "refused"])
def test_an_unfinished_reply_says_so(provider, stop):
    assert ask([Say("All tests", stop=stop)], provider)[0].stop == stop


def test_malformed_arguments_reach_the_caller_but_not_the_server_again(provider):
    reply, _ = ask([Call("bash", '{"command": "l')], provider)
    assert reply.calls[0].arguments == '{"command": "l'
    result = ChatMessage("tool", "bad JSON \udce9", call_id=reply.calls[0].id, is_error=True)
    _, [request] = ask(["ok"], provider, [*HELLO, ChatMessage("assistant", "", reply.calls), result])
    assert request.results == ["bad JSON ?"]
    assert "command" not in json.dumps(request.body["messages"])


def test_missing_and_repeated_ids_are_mended(provider):
    earlier = ChatMessage("assistant", "", (ToolCall("a", "bash", "{}"),))
    history = [*HELLO, earlier, ChatMessage("tool", "", call_id="a")]
    reply, _ = ask([[Call("bash", {}, id) for id in ("", "", "a", "b", "b")]], provider, history)
    ids = [made.id for made in reply.calls]
    assert len({*ids, "a", ""}) == 7 and ids[3] == "b"


@pytest.mark.parametrize("fault", ["drop", "end", "garble", "error"])
def test_a_broken_stream_is_retried_without_showing_text_twice(provider, fault):
    shown = []
    reply, requests = ask([Say(SENTENCE[:20], fault=fault), SENTENCE], provider, on_text=shown.append)
    assert ("".join(shown), reply.text, len(requests)) == (SENTENCE, SENTENCE, 2)


def test_a_retry_that_differs_starts_a_new_line():
    shown = []
    ask([Say("I will read the file", fault="drop"), "I will read it all."], on_text=shown.append)
    assert "".join(shown) == "I will read the file\nI will read it all."


def test_a_stream_without_a_finish_reason_is_never_a_reply(provider):
    with pytest.raises(ChatError, match=r"broke off|did not finish"):
        ask(lambda request: Say("All tests pass.", fault="end"), provider, seconds=0.7)


def test_busy_servers_are_retried(provider):
    assert ask([Fail(429), Fail(529), "Hi"], provider)[0].text == "Hi"


def test_retries_end():
    with ChatServer(lambda request: Fail(500, "out of memory")) as server, pytest.raises(ChatError, match="of memory"):
        server.chat().reply("", HELLO)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": "3600"}, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, {"retry-after-ms": "3600000"}],
)
def test_a_wait_past_the_deadline_is_not_sat_out(headers):
    with pytest.raises(ChatError, match="limiting requests"):
        ask([Fail(429, headers=headers), "Hi"], seconds=60)


@pytest.mark.parametrize("fault", ["hang", "trickle"])
def test_the_time_out_covers_the_whole_reply(provider, fault):
    with ChatServer([Say("So", fault=fault), "next"]) as server:
        chat = server.chat(provider, timeout=1)
        with pytest.raises(ChatError, match="did not finish its reply in 1 s"):
            chat.reply("", HELLO, seconds=3600)
        assert chat.reply("", HELLO).text == "next"


@pytest.mark.parametrize(
    ("failure", "kind", "words"),
    [
        (Fail(400, "This model's maximum context length is 8192 tokens."), ContextFull, "too long"),
        (Fail(400, "prompt is too long: 210000 tokens > 200000 maximum"), ContextFull, "too long"),
        (Fail(500, "the request exceeds the available context size"), ContextFull, "too long"),
        (Fail(413), ContextFull, "too long"),
        (Fail(401, "Incorrect API key provided: sk-secret-123"), Unavailable, "_API_KEY"),
        (Fail(403, "sk-secret-123 may not\n\x1b[2Juse this"), Unavailable, "*** may not [2Juse this"),
        (Fail(404, "model: m"), Unavailable, "serves no model “m”"),
        (Fail(429, "insufficient_quota"), Unavailable, "no credit"),
        (Fail(429, "project_spend_limit_exceeded"), Unavailable, "spending limit"),
        (Fail(429, "You have reached your API usage limits: your organization"), Unavailable, "spending limit"),
        (Fail(400, "You have reached your specified API usage limits."), Unavailable, "spending limit"),
        (Fail(404, "This model is only supported in v1/responses"), Unavailable, "only supported in v1/responses"),
        (Fail(500, "broken", {"x-should-retry": "false"}), ChatError, "failed (broken)"),
        (Fail(307, headers={"Location": "/v1/messages"}), Unavailable, "redirects"),
        (Fail(400, "m does not support tools"), ChatError, "does not support tools"),
    ],
)
def test_a_lasting_failure_is_one_line_and_one_request(provider, monkeypatch, failure, kind, words):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "sk-secret-123")
    with ChatServer([failure, "Hi"]) as server, pytest.raises(ChatError) as raised:
        server.chat(provider).reply("", HELLO)
    said = str(raised.value)
    assert type(raised.value) is kind and len(server.requests) == 1
    assert words in said and said.isprintable() and "sk-secret" not in said


@pytest.mark.parametrize("body", [Raw("<html>Sign in</html>", "text/html"), Raw("[1]"), Raw("{")])
def test_something_else_than_a_model_is_named_so(provider, body):
    with pytest.raises(ChatError, match=r"not a model's reply|did not finish"):
        ask(lambda request: body, provider, seconds=0.3)


@pytest.mark.parametrize(("provider", "remedy"), [("openai", "start the"), ("anthropic", "start"), ("ollama", "serve")])
def test_a_closed_port_names_the_remedy(provider, remedy):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    chat = open_chat(f"{provider}:m", base_url=f"http://me:hunter2@127.0.0.1:{port}")
    with pytest.raises(Unavailable, match=remedy) as raised:
        chat.reply("", HELLO)
    assert str(port) in str(raised.value) and "hunter2" not in str(raised.value)


def test_loopback_skips_the_proxy(provider, monkeypatch):
    with ChatServer() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "" if name.lower() == "no_proxy" else proxy.url)
        assert ask(["Hi"], provider)[0].text == "Hi"
    assert proxy.paths == []


def test_threads_share_a_model(provider):
    with ChatServer(lambda request: request.prompts[0] * 9) as server, ThreadPoolExecutor(6) as pool:
        chat = server.chat(provider)
        texts = list(pool.map(lambda word: chat.reply("", [ChatMessage("user", word)]).text, map(str, range(12))))
    assert texts == [str(number) * 9 for number in range(12)]


def test_the_context_size_is_asked_once_and_only_when_wanted(provider):
    with ChatServer(["Hi"], context=9000) as server:
        chat = server.chat(provider)
        chat.reply("", HELLO)
        assert server.paths == []
        assert (chat.context_tokens, chat.context_tokens, len(server.paths)) == (9000, 9000, 1)
    with ChatServer(pages={"/v1/models": None, "/v1/models/m": None}) as server:
        assert server.chat(provider).context_tokens is None


def test_llama_cpp_gives_its_context_size():
    with ChatServer(pages={"/props": {"default_generation_settings": {"n_ctx": 2048}}}) as server:
        assert server.chat().context_tokens == 2048


def test_no_sdk_is_imported_until_it_is_used():
    loaded = "print(sorted({'openai', 'anthropic'} & set(sys.modules)))"
    code = f"import sys, probant.llm as l, probant.reviewers.llm; {loaded}; l.open_chat('ollama:m'); {loaded}"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["[]", "['openai']"]


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


@pytest.mark.parametrize("marks", [{}, {"index": 0}, {"index": 0, "id": "same"}])
def test_whole_calls_that_share_an_index_stay_apart(marks):
    chunks = [chunk(tool_calls=[{**marks, "function": {"name": "bash", "arguments": {"n": n}}}]) for n in (1, 2)]
    reply, _ = ask([Raw([*chunks, chunk("stop")])])
    assert [made.arguments for made in reply.calls] == ['{"n": 1}', '{"n": 2}']


def test_interleaved_calls_are_put_together():
    pieces = [(0, "a", '{"x"'), (1, "b", '{"y"'), (0, "a", ":1}"), (1, None, ":2}")]
    chunks = [chunk(tool_calls=[{"index": i, "function": {"name": n, "arguments": a}}]) for i, n, a in pieces]
    reply, _ = ask([Raw([*chunks, chunk("tool_calls")])])
    assert [(made.name, made.arguments) for made in reply.calls] == [("a", '{"x":1}'), ("b", '{"y":2}')]


def test_a_server_that_does_not_stream_is_understood(provider):
    whole = {
        "openai": {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 0}},
        "anthropic": {"type": "message", "content": [{"type": "text", "text": "Hi"}], "stop_reason": "end_turn"},
    }
    assert ask([Raw(json.dumps(whole[provider]))], provider)[0] == Reply("Hi")


@pytest.mark.parametrize("kind", ["application/json", "text/plain", "text/event-stream"])
def test_a_reply_that_is_seen_to_be_whole_needs_no_finish_reason(provider, kind):
    whole, stream = {
        "openai": ({"choices": [{"message": {"content": "Hi"}}]}, [json.dumps(chunk(content="Hi")), "[DONE]"]),
        "anthropic": (
            {"content": [{"type": "text", "text": "Hi"}]},
            ['{"content_block": {"type": "text", "text": "Hi"}}', '{"type": "message_stop"}'],
        ),
    }[provider]
    bodies = ["".join(f"data: {event}\n\n" for event in stream), *[json.dumps(whole)] * ("stream" not in kind)]
    for body in bodies:
        assert ask([Raw(body, kind)], provider)[0] == Reply("Hi")


@pytest.mark.parametrize("second", ["a", "b"])
def test_calls_in_pieces_with_neither_index_nor_id_stay_apart(second):
    pieces = [("a", ""), (None, '{"x"'), (None, ":1}"), (second, ""), (None, '{"y":2}')]
    chunks = [chunk(tool_calls=[{"function": {"name": n, "arguments": a}}]) for n, a in pieces]
    reply, _ = ask([Raw([*chunks, "[DONE]"])])
    assert [(made.name, made.arguments) for made in reply.calls] == [("a", '{"x":1}'), (second, '{"y":2}')]


def test_arguments_that_are_no_object_are_the_models_mistake_and_not_the_servers(provider):
    whole = {
        "openai": {"choices": [{"message": {"tool_calls": [{"function": {"name": "bash", "arguments": ["ls"]}}]}}]},
        "anthropic": {"content": [{"type": "tool_use", "name": "bash", "input": ["ls"]}]},
    }
    assert ask([Raw(json.dumps(whole[provider]))], provider)[0].calls[0].arguments == '["ls"]'


def test_reasoning_left_in_the_text_is_no_part_of_the_reply():
    assert ask(["<think>410?\nNo.</think>\n\n310, in <think>x</think>."])[0].text == "310, in <think>x</think>."


def test_a_model_that_may_not_stream_or_reason_with_tools_is_asked_otherwise():
    refusals = [
        "Your organization must be verified to stream this model.",
        "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. "
        "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
    ]
    whole = Raw(json.dumps({"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}))
    reply, requests = ask([*(Fail(400, words) for words in refusals), whole])
    options = {name: value for name, value in requests[-1].body.items() if name not in ("model", "messages", "tools")}
    assert (reply.text, options) == ("Hi", {"stream": False, "reasoning_effort": "none"})
    assert "reasoning_effort" not in requests[0].body


@pytest.mark.parametrize(("variable", "value"), [("all_proxy", "socks://127.0.0.1:9"), ("SSL_CERT_FILE", "none.pem")])
def test_a_network_setting_that_cannot_be_used_is_named(provider, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ModelError, match=variable.upper()):
        open_chat(f"{provider}:m", base_url="https://models.invalid")


def test_a_server_that_rejects_the_request_for_usage_is_asked_without():
    reply, requests = ask([Fail(422, "Extra inputs are not permitted: stream_options"), "Hi"])
    assert reply == Reply("Hi") and "stream_options" not in requests[1].body


def answered(reply):
    results = [ChatMessage("tool", "done", call_id=made.id) for made in reply.calls]
    return [*HELLO, ChatMessage("assistant", reply.text, reply.calls), *results]


def test_reasoning_goes_back_with_its_call():
    signed = {"index": 0, "id": "a", "function": {"name": "bash"}, "extra_content": {"signature": "s"}}
    reply, _ = ask([Raw([chunk(reasoning_content="Hmm"), chunk("tool_calls", tool_calls=[signed])])])
    sent = ask(["ok"], messages=answered(reply))[1][0].body["messages"][2]
    assert reply.text == ""
    assert (sent["reasoning_content"], sent["tool_calls"][0]["extra_content"]) == ("Hmm", {"signature": "s"})


def test_anthropic_gets_its_thinking_back_unless_it_refuses_it():
    thinking = {"type": "thinking", "thinking": "Hmm", "signature": "s"}
    content = [thinking, {"type": "tool_use", "id": "a", "name": "bash", "input": {}}]
    reply, _ = ask([Raw(json.dumps({"content": content, "stop_reason": "tool_use"}))], "anthropic")
    _, requests = ask([Fail(400, "Invalid signature in thinking block"), "ok"], "anthropic", answered(reply))
    assert [request.body["messages"][1]["content"] for request in requests] == [content, content[1:]]


def test_anthropic_gets_results_together_and_marks_for_its_cache():
    reply = Reply(" ", (ToolCall("functions.bash:0", "bash", "{}"), ToolCall("b", "bash", "{}")))
    history = [*answered(reply), ChatMessage("assistant", ""), ChatMessage("user", "Go on.")]
    body = ask(["ok"], "anthropic", history)[1][0].body
    kinds = [[block["type"] for block in turn["content"]] for turn in body["messages"]]
    assert kinds == [["text"], ["tool_use", "tool_use"], ["tool_result", "tool_result", "text"]]
    assert body["messages"][1]["content"][0]["id"] == body["messages"][2]["content"][0]["tool_use_id"]
    assert "cache_control" in body["system"][0] and "cache_control" in body["messages"][-1]["content"][-1]
    assert json.dumps(body).count("cache_control") <= 4


def test_anthropic_is_asked_for_no_more_than_the_model_writes():
    _, requests = ask([Fail(400, "max_tokens: 32000 > 8192, which is the maximum allowed"), "Hi"], "anthropic")
    assert requests[1].body["max_tokens"] == 8192


TRAINED = {"llama.context_length": 131072}


@pytest.mark.parametrize(
    ("pages", "size"),
    [
        ({}, 8192),
        ({"/api/ps": {"models": [{"name": "other:latest", "context_length": 9}]}}, 4096),
        ({"/api/ps": None, "/api/show": {"parameters": "stop x\nnum_ctx   16384", "model_info": TRAINED}}, 16384),
        ({"/api/ps": None, "/api/show": {"model_info": {"llama.context_length": 2048}}}, 2048),
        ({"/api/ps": None, "/api/show": {"remote_host": "cloud", "model_info": TRAINED}}, 131072),
    ],
)
def test_ollama_gives_the_size_in_force(pages, size):
    with ChatServer(context=8192, pages=pages) as server:
        assert server.chat("ollama").context_tokens == size


def test_ollama_is_asked_again_once_it_has_the_model():
    with ChatServer(context=8192) as server:
        chat, pages = server.chat("ollama"), server.pages
        server.pages = {}
        assert chat.context_tokens == 4096
        server.pages = pages
        assert chat.context_tokens == 8192


def test_ollama_is_never_sent_what_it_would_cut(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-123")
    with ChatServer(["Hi"], context=1000) as server:
        chat = server.chat("ollama")
        with pytest.raises(ContextFull, match="OLLAMA_CONTEXT_LENGTH"):
            chat.reply("", [ChatMessage("user", "1234567890" * 100)])
        chat.reply("", [ChatMessage("user", "word " * 600)])
    [request] = server.requests
    assert request.body["max_tokens"] <= 400 and "sk-secret" not in str(request.headers)


def test_a_model_that_ollama_lacks_is_to_be_pulled():
    with pytest.raises(Unavailable, match="ollama pull m"):
        ask([Fail(404, "model 'm' not found")], "ollama")


@pytest.mark.parametrize(
    "words",
    [
        "The prompt has 341 tokens, but the model takes at most 160, prompt and answer (`--max-model-len`)",
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096",
        "Input tokens exceed the configured limit of 272000 tokens",
    ],
)
def test_each_servers_words_for_an_overflow_are_known(words):
    with pytest.raises(ContextFull):
        ask([Fail(400, words)])


def test_two_turns_of_the_user_go_as_one(provider):
    _, [request] = ask(["Hi"], provider, messages=[*HELLO, ChatMessage("user", "Encore")])
    [prompt] = request.prompts
    assert prompt.startswith("Héllo") and prompt.endswith("Encore")
