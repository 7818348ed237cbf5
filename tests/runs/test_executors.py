import threading
from pathlib import Path

import pytest
from chat_server import ChatServer, Fail, Say, call

READ = call("read_file", path="visits.txt")
TRUE = "Saturday had 310 visits [visits.txt:1]."
FALSE = "Saturday had 410 visits [visits.txt:1]."
ASK = call("delegate", task="Count the visits")


def team(orchestrator, executor):
    """Each agent's steps by turn. The last one repeats."""

    def script(request):
        steps = orchestrator if "delegate" in request.tools else executor
        return steps[min(request.turn, len(steps)) - 1]

    return ChatServer(script)


def to_orchestrator(server):
    return [request for request in server.requests if "delegate" in request.tools][1].results


def test_an_invented_figure_reaches_the_orchestrator_flagged(provider, agent):
    with team([ASK, "Done."], [READ, f"{FALSE} The café closes at noon [visits.txt:2]."]) as server:
        result = agent(server, "A private task", provider)
    asked = [request for request in server.requests if "delegate" not in request.tools]
    assert len(asked) == 3 and "410" in asked[2].prompts[-1]
    assert "A private task" not in asked[0].text and '"Not found" is a good answer' in asked[0].system
    [report] = to_orchestrator(server)
    assert '1. contradicted (flagged): "Saturday had 410 visits."' in report
    assert "Saturday had 310 visits" in report and "2. supported" in report
    assert [(e.name, e.sent_back, e.summary["contradicted"]) for e in result.executors] == [("executor 1", 1, 1)]
    assert result.usage.calls == 5


def test_an_executors_reads_are_evidence_for_the_final_report(agent):
    with team([ASK, TRUE], [READ, FALSE, TRUE]) as server:
        assert agent(server).exit_code() == 0
    assert "410" not in to_orchestrator(server)[0]


def test_an_executors_prose_is_no_evidence(agent):
    with team([ASK, "Sunday had 977 visits."], [READ, "Sunday had 977 visits."]) as server:
        assert agent(server).exit_code() == 1


def test_neither_its_task_nor_its_parents_reads_are_an_executors_evidence(agent):
    with team([READ, call("delegate", task=TRUE), "Done."], [TRUE]) as server:
        assert agent(server).executors[0].claims[0].verdict.flagged


def test_an_executor_cannot_delegate_or_do_more_than_its_parent(agent):
    with team([ASK, "Done."], [[ASK, call("write_file", path="new.txt", content="x")], "Done."]) as server:
        result = agent(server, mode="read-only")
    nested, write = server.requests[2].results
    assert "Unknown tool" in nested and "Refused" in write
    assert len(result.executors) == 1 and not Path("new.txt").exists()


def test_executors_run_at_once(agent):
    together = threading.Barrier(3, timeout=20)

    def script(request):
        if "delegate" in request.tools:
            return [ASK] * 3 if request.turn == 1 else "Done."
        together.wait()
        return "I found no log."

    with ChatServer(script) as server:
        result = agent(server)
    assert [report.summary["not_found"] for report in result.executors] == [1, 1, 1]
    assert [(row.model, row.reports, row.not_found) for row in result.executor_models] == [("openai:m", 3, 3)]


@pytest.mark.usefixtures("sandbox")
def test_a_model_that_never_says_not_found_is_warned_of(agent):
    with team([[ASK] * 10, "Done."], [READ, TRUE]) as server:
        [warning] = agent(server, executor_model="openai:small").warnings
    assert "openai:small" in warning and "not found" in warning


@pytest.mark.usefixtures("sandbox")
def test_so_is_one_executor_that_answers_many_questions(agent):
    with team([call("delegate", task="How many? " * 10), "Done."], [READ, f"{TRUE}\n\n" * 10]) as server:
        [warning] = agent(server).warnings
    assert "executor 1" in warning


def test_an_executor_that_is_cut_short_gives_no_report(agent):
    for last in (Say(FALSE, stop="length"), Fail(400)):
        with team([ASK, "Done."], [READ, last]) as server:
            assert agent(server).stop == "finished"
        [report] = to_orchestrator(server)
        assert "stopped before it had finished" in report and "410" not in report


def test_an_executor_in_a_rut_leaves_turns_to_its_parent(agent, monkeypatch):
    monkeypatch.setattr("probant.agent.session.EXECUTOR_TURNS", 3)
    with team([ASK, "Done."], [READ]) as server:
        result = agent(server)
    assert (result.stop, result.executors[0].stop, result.usage.calls) == ("finished", "turns", 5)


def test_text_that_is_no_claim_is_passed_on_as_unchecked(agent):
    with team([ASK, "Done."], [READ, f"{TRUE}\n\n```python\ntotal = sum(days)\n```"]) as server:
        agent(server)
    assert "total = sum(days)" in to_orchestrator(server)[0].partition("unchecked, and no evidence")[2]
