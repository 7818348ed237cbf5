import json
import random
import threading
from pathlib import Path

import pytest
from chat_server import HANG, ChatServer, Fail, Say, call

from probant.agent import prompts
from probant.agent.context import Context, size_of
from probant.llm.chat import ChatMessage, ToolCall

READ = call("read_file", path="visits.txt")
WRITE = call("write_file", path="new.txt", content="x")


@pytest.mark.parametrize(
    ("step", "options", "stop", "requests"),
    [
        (READ, {"max_turns": 3}, "turns", 3),
        (READ, {"max_tokens": 200}, "tokens", 2),
        (Say(calls=[READ], usage=None), {"max_tokens": 200}, "tokens", 1),
        (Say("The café closes at noon.", [WRITE], stop="length"), {}, "length", 1),
        (Say("No.", stop="refused"), {}, "refused", 1),
        (HANG, {"max_seconds": 1}, "time", 1),
    ],
)
def test_a_run_that_is_cut_short_says_why_and_has_no_report(agent, step, options, stop, requests):
    with ChatServer(lambda request: step) as server:
        result = agent(server, **options)
    assert (result.stop, result.exit_code(), result.claims, len(server.requests)) == (stop, 4, [], requests)
    assert result.problem and not Path("new.txt").exists()


def test_a_model_that_fails_on_the_way_cuts_the_run_short(agent):
    with ChatServer([READ, Fail(400, "bad day")]) as server:
        result = agent(server)
    assert (result.stop, result.exit_code(), "bad day" in result.problem) == ("error", 4, True)


@pytest.mark.usefixtures("sandbox")
def test_time_stops_an_executors_command_and_the_calls_after_it(agent):
    with ChatServer([call("delegate", task="Wait"), [call("bash", command="sleep 600"), WRITE]]) as server:
        assert agent(server, max_seconds=1.5).stop == "time"
    assert not Path("new.txt").exists()


def test_time_stops_a_run_whose_tool_never_returns(agent):
    release = threading.Event()

    def stuck() -> None:
        release.wait()

    with ChatServer([call("stuck")]) as server:
        result = agent(server, tools=[stuck], max_seconds=0.5)
    release.set()
    assert result.stop == "time"


def reading_pages(count):
    for page in range(count):
        Path(f"{page}.txt").write_text(f"Page {page} holds the word w{page}x.\n" + "Some more words.\n" * 150)
    return [*(call("read_file", path=f"{page}.txt") for page in range(count)), "Page 0 holds the word w0x [0.txt:1]."]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_old_output_leaves_the_prompt_but_is_still_evidence(agent, provider):
    with ChatServer(reading_pages(10), context=8000) as server:
        result = agent(server, "Read the pages", provider)
    last = server.requests[-1]
    assert last.results[0] == prompts.DROPPED and "w9x" in last.results[-1] and last.prompts == ["Read the pages"]
    assert result.exit_code() == 0


def test_a_server_that_hides_its_size_is_learnt_from(agent):
    steps = iter(reading_pages(10))
    full = Fail(400, "This model's maximum context length is 4096 tokens")
    with ChatServer(lambda request: full if len(request.text) > 20_000 else next(steps)) as server:
        assert agent(server).exit_code() == 0
    assert len(server.requests) <= 13


def test_one_output_larger_than_the_context_keeps_its_ends(agent):
    Path("big.txt").write_text("First.\n" + "Some more words.\n" * 900 + "Last.\n")
    with ChatServer([call("read_file", path="big.txt"), "Done."], context=4096) as server:
        assert agent(server, provider="ollama").stop == "finished"
    assert all(words in server.requests[1].results[0] for words in ("First.", prompts.CUT, "Last.", "</tool_output>"))


@pytest.mark.parametrize("seed", range(5))
def test_any_conversation_fits_and_stays_well_formed(seed):
    pick, context, window = random.Random(seed).choice, Context("Be brief.", []), 3000
    context.add(ChatMessage("user", "The task"))
    for turn in range(150):
        content = json.dumps({"content": "word " * pick([1, 200])})
        calls = tuple(ToolCall(f"{turn}.{n}", "write", content) for n in range(pick([1, 1, 3])))
        context.add(ChatMessage("assistant", "Hm. " * pick([0, 20]), calls))
        for made in calls:
            context.add(ChatMessage("tool", "word " * pick([1, 100, 4000]), call_id=made.id))
        context.fit(window)
        messages = context.messages
        assert sum(map(size_of, messages)) <= context.tokens <= window
        assert [c.id for m in messages for c in m.calls] == [m.call_id for m in messages if m.role == "tool"]
        assert (messages[0].text, messages[-1].call_id) == ("The task", calls[-1].id)
