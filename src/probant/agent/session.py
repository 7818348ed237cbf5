"""A conversation with the orchestrator: its models, tools and transcript, kept from one task to the next."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from msgspec.structs import asdict, replace

from probant.agent import prompts
from probant.agent.checking import LateChecker, without_claims
from probant.agent.delegation import EXECUTOR_TURNS, Executors, delegate_tool
from probant.agent.limits import DEFAULT_LIMITS, Budget, Limits
from probant.agent.permissions import Approver
from probant.agent.permissions.paths import names_within
from probant.agent.plugins import ToolSource
from probant.agent.results import RunResult, usage_of
from probant.agent.supervision import Outcome, see_through
from probant.agent.toolbox import open_toolbox
from probant.agent.worker import Worker
from probant.config import Config, Permissions, Rules
from probant.errors import ProbantError
from probant.llm import open_chat
from probant.llm.chat import ChatModel, Unavailable
from probant.messages import Message, locale_language
from probant.settings import Settings
from probant.transcripts.events import End, Event, Prompt, Speech, Start
from probant.transcripts.own import Transcript, new_transcript_path, own_transcripts


@dataclass(kw_only=True)
class Session:
    """Enter it, then `ask`. With `resume`, it goes on with `transcript`, else with the workspace's latest run."""

    config: Config
    workspace: Path
    executor_model: str | None = None
    tools: Sequence[ToolSource] = ()
    limits: Limits = DEFAULT_LIMITS
    transcript: Path | None = None
    resume: bool = False
    record: Path | None = None
    approver: Approver | None = None
    on_event: Callable[[Event], None] | None = None
    on_text: Callable[[str], None] | None = None

    def __enter__(self) -> Self:
        config = self.config
        if not config.model:
            raise ProbantError(Message("run.no_model"))
        if not self.workspace.is_dir():
            raise ProbantError(Message("run.no_workspace", path=self.workspace))
        self.lang = config.lang or locale_language()
        self._root = self.workspace.resolve()
        self._budget = Budget(self.limits)
        self.chat = self._open_chat(config.model)
        self._executor_chat = self._open_chat(self.executor_model) if self.executor_model else self.chat
        with ExitStack() as resources:
            self._log = resources.enter_context(self._open_transcript())
            self.transcript = self._log.path
            self.toolbox = open_toolbox(self._root, self._guarded_config(), tools=self.tools, approver=self.approver)
            resources.callback(self.toolbox.close)
            self._checker = LateChecker(self._settings(), self._log, resources)
            earlier = len({event.agent for event in self._log.events} - {""})
            self._executors = Executors(self._hire, self._checker.check, earlier)
            self._all_tools = self.toolbox.with_tools(delegate_tool(self._executors))
            self._resources = resources.pop_all()
        self._started = False
        return self

    def __exit__(self, *exception: object) -> None:
        self._budget.interrupted = True
        self._resources.close()

    @property
    def notices(self) -> list[Message]:
        """What the user should know before the run."""
        return [*self.config.ignored, *self.toolbox.notices]

    @property
    def halted(self) -> bool:
        """Whether the task under way has been told to stop."""
        return self._budget.halted is not None

    @property
    def last_words(self) -> str | None:
        """The orchestrator's latest reply, if it has made one."""
        return next((e.text for e in reversed(self._log.events) if isinstance(e, Speech) and not e.agent), None)

    @property
    def unfinished(self) -> bool:
        """Whether the last task was cut short."""
        last = self._last_event
        return last is not None and not (isinstance(last, End) and last.reason == "finished")

    @property
    def _last_event(self) -> Event | None:
        return next((e for e in reversed(self._log.events) if not e.agent and not isinstance(e, Start)), None)

    def ask(self, task: str | None, *, talk: bool = False) -> RunResult:
        """Carry out a task within the limits. None goes on with the last one, or gives its result again.

        With `talk`, a reply that called no tool is not sent back. Raises ProbantError if the model cannot be had.
        """
        asked = [e.text for e in self._log.events if isinstance(e, Prompt) and e.from_user]
        if not (asked if task is None else task.strip()):
            raise ProbantError(Message("run.no_task"))
        self._budget = Budget(self.limits)
        unfinished = self.unfinished
        worker = self._orchestrator()
        try:
            if task is None and not unfinished and isinstance(end := self._last_event, End):
                outcome = Outcome("finished", checked=self._checker.check("", end.report or worker.last_words))
            else:
                # The same command again, with --resume, is no new task.
                prompt = None if task is None or (unfinished and task == asked[-1]) else Prompt(text=task)
                outcome = see_through(worker, prompt, self._checker.check, always_revise=not talk)
        finally:
            # Ending the record here keeps what the user changes between two tasks out of `probant undo`.
            changed = self.toolbox.checkpoint.finish() if self.toolbox.checkpoint else 0
        if outcome.error and outcome.stop == "error" and (isinstance(outcome.error, Unavailable) or not worker.turns):
            if self.last_words is None:
                self._log.discard()
                self._started = False
            raise outcome.error
        return self._result(outcome, changed)

    def _orchestrator(self) -> Worker:
        if not self._started:
            self._start("", self.chat)
            self._started = True
        return Worker(
            system=prompts.system_prompt(self._root, self.config.mode, executor=False),
            chat=self.chat,
            toolbox=self._all_tools,
            transcript=self._log,
            budget=self._budget,
            on_text=self.on_text,
        )

    def _hire(self, name: str) -> Worker:
        self._start(name, self._executor_chat)
        return Worker(
            name=name,
            system=prompts.system_prompt(self._root, self.config.mode, executor=True),
            chat=self._executor_chat,
            toolbox=self.toolbox,
            transcript=self._log,
            budget=self._budget,
            max_turns=EXECUTOR_TURNS,
        )

    def _start(self, agent: str, chat: ChatModel) -> None:
        where = str(self._root)
        self._log.add(
            Start(agent=agent, format=1, client="probant", model=chat.name, workspace=where, recorded=chat.recorded)
        )

    def _result(self, outcome: Outcome, changed: int) -> RunResult:
        events, checked = self._log.events, outcome.checked or without_claims()
        warnings = self._executors.warnings
        if outcome.error and outcome.stop == "finished":
            warnings.append(Message("run.not_revised", error=outcome.error.message))
        limits = asdict(self.limits) | {"max_seconds": f"{self.limits.max_seconds:g}"}
        problem = outcome.error.message if outcome.error else Message(f"run.why_{outcome.stop}", **limits)
        return RunResult(
            **asdict(replace(checked, usage=usage_of(events))),
            stop=outcome.stop,
            problem=None if outcome.stop == "finished" else problem.say(self.lang),
            model=self.chat.name,
            recorded=any(isinstance(event, Start) and event.recorded for event in events),
            transcript=str(self._log.path),
            changed=changed,
            sent_back=outcome.sent_back,
            executors=self._executors.reports,
            executor_models=self._executors.tally.rows,
            warnings=[warning.say(self.lang) for warning in warnings],
            reviewer_usage=self._checker.usage,
        )

    def _open_transcript(self) -> Transcript:
        if not self.resume:
            return Transcript(self.transcript or new_transcript_path(self._root), on_event=self.on_event)
        if not (path := self.transcript or next(iter(own_transcripts(self._root)), None)):
            raise ProbantError(Message("run.nothing_to_resume", path=self._root))
        with ExitStack() as on_failure:
            log = on_failure.enter_context(Transcript(path, resume=True, on_event=self.on_event))
            before = next(event.workspace for event in log.events if isinstance(event, Start))
            if before and Path(before).is_dir() and not self._root.samefile(before):
                raise ProbantError(Message("run.other_workspace", path=path, workspace=before))
            on_failure.pop_all()
        return log

    def _guarded_config(self) -> Config:
        """An agent that could read its transcript or its recording would turn its own words into evidence."""
        files = [str(path.absolute()) for path in (self.transcript, self.record) if path]
        names = [name for file in files for name in names_within(self._root, file)]
        hidden = Rules(paths=tuple("/" + re.sub(r"[^\w/.-]", "?", name) for name in names))
        return replace(self.config, permissions=self.config.permissions + Permissions(deny=hidden))

    def _open_chat(self, spec: str) -> ChatModel:
        return open_chat(spec, base_url=self._base_url(spec), timeout=self.config.timeout, record=self.record)

    def _base_url(self, spec: str) -> str | None:
        """The address is that of the agent's model: another provider's key and prompts must not go there."""
        providers = {name.partition(":")[0].strip().lower() for name in (spec, self.config.model or "")}
        return self.config.base_url if len(providers - {"replay"}) == 1 else None

    def _settings(self) -> Settings:
        reviewer = self.config.reviewer
        shared = {name: value for name, value in asdict(self.config).items() if name in Settings.__struct_fields__}
        record = str(self.record) if self.record and not reviewer.startswith("replay:") else None
        return replace(Settings(**shared), base_url=self._base_url(reviewer), lang=self.lang, record=record)
