"""Executors: the same loop with a fresh context, whose reports reach the orchestrator only once checked."""

import threading
from collections.abc import Callable

from probant.agent import prompts
from probant.agent.results import ExecutorReport
from probant.agent.supervision import Check, see_through
from probant.agent.tool import Tool, ToolError, ToolOutput, tool
from probant.agent.worker import Worker
from probant.auditing.tally import MANY_REPORTS, Tally
from probant.messages import Message
from probant.results import Verdict, summarise
from probant.transcripts.events import Delegation, Prompt

# One executor that goes round in circles must not use up the whole task's turns.
EXECUTOR_TURNS = 60


class Executors:
    """Those of one run. `hire` gives a worker for a name; `earlier` counts those of a run that is resumed."""

    def __init__(self, hire: Callable[[str], Worker], check: Check, earlier: int = 0) -> None:
        self.tally = Tally()
        self._hire, self._check = hire, check
        self._reports: dict[int, ExecutorReport] = {}
        self._hired = earlier
        self._lock = threading.Lock()

    @property
    def reports(self) -> list[ExecutorReport]:
        """In the order in which they began."""
        with self._lock:
            return [self._reports[number] for number in sorted(self._reports)]

    @property
    def warnings(self) -> list[Message]:
        """Of each model, and each executor, that answered many questions and never with "not found"."""
        return self.tally.warnings + [
            Message("run.never_not_found", executor=report.name, model=report.model, count=questions)
            for report in self.reports
            if min(questions := report.task.count("?"), len(report.claims)) >= MANY_REPORTS
            and not report.summary[Verdict.NOT_FOUND]
        ]

    def run(self, task: str) -> ToolOutput:
        with self._lock:
            self._hired = number = self._hired + 1
        worker = self._hire(f"executor {number}")
        outcome = see_through(worker, Prompt(text=task, from_user=False), self._check)
        claims = outcome.checked.claims if outcome.checked else []
        with self._lock:
            self._reports[number] = ExecutorReport(
                name=worker.name,
                model=worker.chat.name,
                task=task,
                stop=outcome.stop,
                sent_back=outcome.sent_back,
                claims=claims,
                summary=summarise(claims),
            )
            if outcome.checked:
                self.tally.add("executor", worker.chat.name, outcome.checked)
        # A model's error names its server and its key's variable, which are no business of another model.
        why = None if outcome.stop == "finished" else Message(f"run.stop_{outcome.stop}").say("en")
        text = prompts.executor_report(worker.name, outcome.checked, why)
        return ToolOutput(text, Delegation(executor=worker.name), failed=why is not None)


def delegate_tool(executors: Executors | None = None) -> Tool:
    """Without `executors`, it can only be listed."""

    # It changes nothing by itself: each of the executor's calls is judged as its parent's would be.
    @tool(effect="read", irreversible=False, exposes_secrets=False, concurrent=True)
    def delegate(task: str) -> ToolOutput:
        """Give a task to an executor with your other tools and a fresh context, and get its claims back, checked.

        Say all that it needs to know. Several calls in one turn run at once: do not have them edit the same file.
        """
        assert executors
        if not task.strip():
            raise ToolError("The task is empty: say what the executor must do or find.")
        return executors.run(task)

    return delegate
