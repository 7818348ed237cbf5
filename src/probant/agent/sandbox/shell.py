"""The shell that tools are given."""

import copy
import os
import sys
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from probant.agent.sandbox import bubblewrap, seatbelt, toolchain
from probant.agent.sandbox.plan import Plan, Scratch
from probant.agent.sandbox.process import Outcome, run_process
from probant.agent.sandbox.redaction import redacted
from probant.agent.sandbox.survey import Survey, Surveyor
from probant.agent.tool import ToolError
from probant.agent.workspace import Workspace
from probant.messages import Message

ON_MACOS = sys.platform == "darwin"
PROGRAM = "sandbox-exec" if ON_MACOS else "bwrap"
_PROBE_SECONDS = 20


class Shell:
    """Runs commands in the workspace, in a sandbox if one can start. Threads may share it.

    Unless it is `confined`, a command runs with the user's own rights: the caller must have their consent.
    """

    def __init__(
        self, workspace: Workspace, *, sandbox: Literal["auto", "none"] = "auto", read_only: bool = False
    ) -> None:
        self.workspace = workspace
        self.read_only = read_only
        self.network = False
        self._runner = _Runner(workspace, sandbox == "auto", read_only)

    @property
    def confined(self) -> bool:
        """Whether a sandbox really started. The first call tries one."""
        return self._runner.wanted and self.problem is None

    @property
    def problem(self) -> Message | None:
        """Why a sandbox that was wanted cannot start, with the remedy."""
        return self._runner.probe()

    @property
    def repository_above(self) -> Path | None:
        """The repository that the workspace is a part of. The sandbox hides it: its history holds outside files."""
        root = self.workspace.root
        nearest = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
        return nearest if nearest != root and self.confined else None

    def with_network(self) -> Self:
        """The same shell, but its commands reach the network."""
        online = copy.copy(self)
        online.network = True
        return online

    def run(self, command: str, seconds: float = 120, network: bool = False) -> Outcome:
        """Run `command` with bash. Nothing that it started outlives the call. Raises ToolError if it cannot start."""
        try:
            return self._runner.run(command, seconds, network or self.network, self.confined)
        except (OSError, ValueError) as error:
            raise ToolError(f"The command could not start: {error}.") from error

    def interrupt(self) -> None:
        """Kill the commands that are running, from any thread, and wait for their end."""
        self._runner.interrupt()

    def close(self) -> None:
        """Interrupt, and remove the temporary files. A later command gets new ones."""
        self._runner.interrupt()
        self._runner.clean_up()


class _Runner:
    """What a shell shares with its copies."""

    def __init__(self, workspace: Workspace, wanted: bool, read_only: bool) -> None:
        self.workspace, self.wanted, self.read_only = workspace, wanted, read_only
        self._surveyor = Surveyor(workspace)
        self._program = toolchain.trusted_program(PROGRAM, workspace.root)
        self._bash = toolchain.trusted_program("bash", workspace.root) or "/bin/sh"
        self._lock = threading.Condition()
        self._running = self._interruptions = 0
        self._scratch: Scratch | None = None
        self._readable: dict[bool, list[Path]] = {}
        self._worktree = toolchain.worktree_folder(workspace.root)
        self._with_proc = True
        self._probed = not wanted
        self._problem: Message | None = None
        self._baseline = Survey()

    def probe(self) -> Message | None:
        with self._lock:
            if not self._probed:
                self._problem, self._probed = self._try_sandbox(), True
            return self._problem

    def run(self, command: str, seconds: float, network: bool, confined: bool) -> Outcome:
        started = self._interruptions
        with self._lock:
            survey = self._surveyor.survey()
            # While another command runs, what it has just created is not yet the user's.
            if not self._running:
                self._baseline = survey
            baseline = self._baseline
            self._running += 1
        try:
            outcome = self._launch(command, seconds, network, survey if confined else None, started)
        finally:
            try:
                refused = self._surveyor.set_aside_new(baseline) if confined and not self.read_only else ()
            finally:
                with self._lock:
                    self._running -= 1
                    self._lock.notify_all()
        return replace(outcome, output=redacted(outcome.output, self._targets(survey.hidden)), refused=refused)

    def interrupt(self) -> None:
        with self._lock:
            self._interruptions += 1
            self._lock.wait_for(lambda: not self._running, timeout=5)

    def clean_up(self) -> None:
        with self._lock:
            if self._scratch and not self._running:
                self._scratch.remove()
                self._scratch = None

    def _try_sandbox(self) -> Message | None:
        if self._program is None:
            return Message("sandbox.no_seatbelt" if ON_MACOS else "sandbox.no_bubblewrap")
        detail = ""
        # Containers may refuse a fresh /proc, which most commands can do without.
        for with_proc in (True, False):
            self._with_proc = with_proc
            try:
                outcome = self._launch("true", _PROBE_SECONDS, False, Survey(), None)
            except OSError as error:
                detail = str(error)
                break
            if outcome.exit_code == 0:
                return None
            detail = outcome.output.strip()[:300]
        if ON_MACOS:
            return Message("sandbox.seatbelt_refused", detail=detail)
        return Message("sandbox.old_bubblewrap" if "Unknown option" in detail else "sandbox.refused", detail=detail)

    def _launch(self, command: str, seconds: float, network: bool, survey: Survey | None, since: int | None) -> Outcome:
        root = self.workspace.root
        # Given to bubblewrap itself: what --clearenv removes can still be read in /proc.
        environment = toolchain.environment(root, network or survey is None) | {"HOME": str(Path.home())}
        wrapper: list[str] = []
        descriptors: list[int] = []
        with ExitStack() as resources:
            if survey is not None:
                plan = self._plan(survey, network)
                environment["HOME"] = str(plan.scratch.home(network))
                environment["TMPDIR"] = str(plan.scratch.temp)
                if ON_MACOS:
                    options = seatbelt.arguments(plan)
                else:
                    options, descriptors = bubblewrap.arguments(plan, resources, with_proc=self._with_proc)
                wrapper = [str(self._program), *options]
            return run_process(
                [*wrapper, self._bash, "-c", command],
                root,
                environment,
                seconds,
                descriptors=descriptors,
                interrupted=lambda: since not in (None, self._interruptions),
                contained=survey is not None and not ON_MACOS,
            )

    def _plan(self, survey: Survey, network: bool) -> Plan:
        root = self.workspace.root
        with self._lock:
            if self._scratch is None:
                self._scratch = Scratch(root)
                # Settled before the first command, so that none can widen what the next one sees.
                self._readable = {online: toolchain.readable(root, online) for online in (False, True)}
            scratch = self._scratch
        hidden, protected = self._targets(survey.hidden), self._targets(list(survey.protected.values()))
        covered = {*hidden, *protected}
        scratch.keep_from_git(map(self.workspace.name, hidden))
        return Plan(
            root=root,
            scratch=scratch,
            read_only=self.read_only,
            network=network,
            readable=self._readable[network],
            hidden=hidden,
            protected=protected,
            pinned=[
                path for path in survey.pinned if root in path.parents and covered.isdisjoint((path, *path.parents))
            ],
            committed=self._committed(hidden),
        )

    def _committed(self, paths: list[Path]) -> list[Path]:
        """Looked up in the index's bytes: git itself would obey the repository's settings, outside the sandbox."""
        with suppress(ToolError, OSError):
            index = self._index() if paths else b""
            names = {path: os.fsencode(self.workspace.name(path)) for path in paths if path.is_file()}
            # Each name comes after its length, whose last byte is enough to tell `.env` from `test.env`.
            return [path for path, name in names.items() if bytes([len(name) % 256]) + name + b"\0" in index]
        return []

    def _index(self) -> bytes:
        own = self._worktree
        return (own / "index").read_bytes() if own else self.workspace.read_bytes(".git/index")

    def _targets(self, paths: list[Path]) -> list[Path]:
        """Where these paths lead. One that leaves the workspace needs no cover, nor one under another."""
        targets = set()
        for path in paths:
            with suppress(ToolError):
                targets.add(self.workspace.resolve(path))
        return sorted(path for path in targets if os.path.lexists(path) and targets.isdisjoint(path.parents))
