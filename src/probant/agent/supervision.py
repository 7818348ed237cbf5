"""Seeing a task through: the loop under a watch, then a report that is checked and sent back once if flagged."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace

from probant.agent import prompts
from probant.agent.loop import work
from probant.agent.worker import Halted, Worker
from probant.llm.chat import ChatError
from probant.results import Result
from probant.transcripts.events import End, Ending, Prompt

Check = Callable[[str, str], Result]
"""Takes an agent's name and its report."""

_WATCH_SECONDS = 0.1
# Time for a killed command to give its output. An executor has less, so that it ends before its parent.
_GRACE_SECONDS = 1.5
_EXECUTOR_GRACE_SECONDS = 0.75


@dataclass(frozen=True)
class Outcome:
    """`checked` is the last finished report, if any. `sent_back` counts the flagged claims returned to its author."""

    stop: Ending
    error: ChatError | None = None
    checked: Result | None = None
    sent_back: int = 0


def see_through(worker: Worker, prompt: Prompt | None, check: Check, *, always_revise: bool = True) -> Outcome:
    """Work until there is a checked report, or a reason why there is none.

    Without `always_revise`, a reply that called no tool is talk: it is checked, but not sent back.
    """
    outcome = _watch(worker, prompt)
    # Models do fall silent after a tool's result, and go on when a new message asks them to.
    if outcome.stop == "finished" and not worker.last_words.strip() and worker.has_turns:
        outcome = _watch(worker, Prompt(text=prompts.EMPTY_REPLY, from_user=False))
    if outcome.stop != "finished":
        return outcome
    first, turns = check(worker.name, worker.last_words), worker.turns
    if not (first.flagged and worker.has_turns and (always_revise or turns > 1)):
        return replace(outcome, checked=first)

    outcome = _watch(worker, Prompt(text=prompts.send_back(first.flagged), from_user=False))
    outcome = replace(outcome, sent_back=len(first.flagged))
    if outcome.stop == "finished" and (second := check(worker.name, worker.last_words)).claims:
        return replace(outcome, checked=second)
    # A bare "Sorry!" or a failed request corrects nothing: the first report stands, against all that is now known.
    idle = worker.turns == turns
    if outcome.stop == "finished" or (outcome.stop == "error" and idle):
        worker.transcript.add(End(agent=worker.name, reason="finished", report=first.report))
        outcome = replace(outcome, stop="finished")
    if not idle and outcome.stop != "interrupted":
        first = check(worker.name, first.report)
    return replace(outcome, checked=first)


def _watch(worker: Worker, prompt: Prompt | None) -> Outcome:
    """Run the loop in a thread, so that Ctrl-C and the time limit hold whatever a server or a tool is stuck in."""
    budget, done = worker.budget, Future[Ending]()

    def run() -> None:
        try:
            done.set_result(work(worker))
        except BaseException as error:
            done.set_exception(error)

    worker.begin(prompt)
    try:
        threading.Thread(target=run, name="probant-agent", daemon=True).start()
        while not done.done() and not budget.halted:
            wait([done], _WATCH_SECONDS)
    except KeyboardInterrupt:
        budget.interrupted = True
    for _ in range(round((_EXECUTOR_GRACE_SECONDS if worker.name else _GRACE_SECONDS) / _WATCH_SECONDS)):
        if not done.done():
            worker.toolbox.interrupt()
            wait([done], _WATCH_SECONDS)

    error = done.exception() if done.done() else Halted()
    if error is None and not budget.interrupted:
        outcome = Outcome(done.result())
    elif budget.halted and isinstance(error, Halted | ChatError | None):
        outcome = Outcome(budget.halted)
    elif isinstance(error, ChatError):
        outcome = Outcome("error", error)
    else:
        assert error
        raise error
    worker.end(outcome.stop)
    return outcome
