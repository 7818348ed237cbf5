"""A run's events as what was run, read and changed, in order of time."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from probant.checks.actions import effects
from probant.checks.actions.code import holds, is_prose
from probant.checks.actions.files import Edit, File, base_name, is_named, lasting
from probant.checks.actions.patches import Patch, read_patches
from probant.checks.actions.records import Proof, Record
from probant.checks.actions.runners import runners_called
from probant.checks.actions.shell import Invocation, invocations
from probant.transcripts.events import Change, Command, Delegation, Event, Lookup, Prompt, Read, Speech, Start, Step

_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# What `grep`, `nl`, `git diff`, `git log` and `git commit` put before a line.
_DECORATION = re.compile(r"(?:[^\s:]+:(?:\d+:)?|\d+[:\t]|\+|\[[^\]]+\] |[0-9a-f]{7,40} (?:\([^)]*\) )?)\s*")
_COMMIT = re.compile(r"\[[^\]]+ [0-9a-f]{7,}\]|[0-9a-f]{7,40}(?= )")
_COMPLAINT = re.compile(r"(?im)^(?:\S{1,40}: |error\b).{0,300}(?:no such file|cannot|can't|denied|not found|fail).*")
_LEAST_OWN_WORDS = 3
_ENDING = 5


class History:
    """What one agent can answer for. The main agent answers for its sub-agents' steps too."""

    def __init__(self, events: Iterable[Event], agent: str = "") -> None:
        self.records: list[Record] = []
        self.prompts: list[str] = []
        self.files: dict[str, File] = {}
        self.edits: list[Edit] = []
        self.all_edits: list[Edit] = []
        """Other agents' too: they also leave a test run behind."""
        self.unreadable: dict[str, Record] = {}
        self.workspace = ""
        self.partial = False
        """Some steps are not in the events, or are of no known kind, so that silence proves little."""
        self._own_words: set[str] = set()
        self._own_endings: set[str] = set()
        """A quick way to pass over most lines of a long output."""
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._arguments: list[str] = []
        asked: dict[str, str] = {}
        delegated, heard, number = set(), set(), 0
        for event in events:
            self.partial |= isinstance(event, Start) and bool(event.damaged)
            if isinstance(event, Start) and event.workspace and not self.workspace:
                self.workspace = posixpath.normpath(event.workspace.replace("\\", "/"))
            elif isinstance(event, Prompt) and event.from_user and not event.agent:
                self.prompts.append(event.text)
            elif isinstance(event, Speech):
                asked.update((call.id, call.arguments) for call in event.calls)
            elif isinstance(event, Step):
                number += 1
                heard.add(event.agent)
                if event.action is None and not event.failed and event.call_id in asked:
                    self._arguments.append(asked[event.call_id])
                if not isinstance(event.action, Delegation):
                    self._take(Record(number, len(self.prompts), event), agent in ("", event.agent))
                elif agent in ("", event.agent) and not event.failed:
                    delegated.add(event.action.executor)
        self.partial |= bool(delegated - heard)

    def files_named(self, name: str) -> list[File]:
        return [file for path, file in self.files.items() if is_named(path, name)]

    def is_own(self, line: str) -> bool:
        """Whether the agent itself wrote these words, which are then no evidence of what they say."""
        if not self._own_words or line.rstrip()[-_ENDING:].lstrip() not in self._own_endings:
            return False
        line = line.strip()
        decoration = _DECORATION.match(line)
        return line in self._own_words or bool(decoration and line[decoration.end() :] in self._own_words)

    def knows(self, words: str) -> bool:
        """Whether these very words stand in a file, an output or a prompt."""
        texts = (*self.files, *self.prompts, *(record.output for record in self.records))
        return any(words in text for text in texts)

    def shows(self, code: str) -> bool:
        """Whether a command, an output or a prompt holds this code, however it is spaced."""
        steps = (text for record in self.records for text in (record.command, record.output))
        return any(holds(text, code) for text in (*self.prompts, *steps))

    def was_given(self, path: str) -> bool:
        """Whether a command, an edit, a call of another tool or a prompt names the file."""
        texts = (*self.prompts, *self._arguments, *(record.command for record in self.records))
        return any(base_name(path) in text for text in (*texts, *(edit.path for edit in self.edits)))

    def failed_read(self, name: str) -> Record | None:
        return next((record for path, record in self.unreadable.items() if is_named(path, name)), None)

    def is_outdated(self, record: Record) -> bool:
        """Whether a file changed after that step."""
        return bool(self.lasting_edits) and self.lasting_edits[-1].record.number > record.number

    def may_be_below(self, record: Record) -> bool:
        """Whether an earlier `cd`, as a step of its own, may have left the shell below the project's folder."""
        steps = (r.calls[0] for r in self.records if r.number < record.number and len(r.calls) == 1)
        return any(call.program == "cd" and self.path_of(call.words[-1]) != "." for call in steps)

    @property
    def acted(self) -> bool:
        """Whether a tool was used since the user last spoke."""
        return bool(self.records) and self.records[-1].turn == len(self.prompts)

    @property
    def last_proof(self) -> list[Proof]:
        """Where the run ends: all there is to show for something that it did not do."""
        return [record.proof() for record in self.records[-1:]]

    @cached_property
    def unauthored_files(self) -> list[File]:
        """Without the notes and data that the agent wrote."""
        written = {edit.path for edit in self.edits if is_prose(edit.path, "")}
        return [file for path, file in self.files.items() if path not in written]

    @cached_property
    def lasting_edits(self) -> list[Edit]:
        return [edit for edit in lasting(self.edits) if edit.stands and not edit.cosmetic]

    @cached_property
    def opaque_records(self) -> list[Record]:
        """The steps that ran a program which may have written any file."""
        return [
            record
            for record in self.records
            if record.exit_code != 127
            and any(
                call.words and call.program not in effects.HARMLESS and not runners_called(call)
                for call in record.calls
            )
        ]

    @cached_property
    def scripts(self) -> list[Record]:
        """The steps that ran a script, a generator or a package manager, which may do more than they show."""
        return [r for r in self.opaque_records if any(effects.may_write(c) and not runners_called(c) for c in r.calls)]

    @cached_property
    def is_all_known(self) -> bool:
        """Whether the steps show every line that was written."""
        is_shown = all(edit.path and (edit.known or edit.kind == "deleted") for edit in self.lasting_edits)
        return is_shown and not (self.partial or self.scripts)

    def _without_own_words(self, record: Record, output: str) -> str:
        echoed = {line.strip() for call in record.calls for line in _said_by(call).splitlines()}
        if not (echoed or self._own_words):
            return output
        return "\n".join(["" if line.strip() in echoed else self._unauthored(line) for line in output.split("\n")])

    def _unauthored(self, line: str) -> str:
        """The line without the agent's own words: a commit's hash stays, and its message goes."""
        if not self.is_own(line):
            return line
        commit = _COMMIT.match(line)
        return commit[0] if commit else ""

    def _take(self, record: Record, is_ours: bool) -> None:
        step, action = record.step, record.step.action
        output = _COLOUR.sub("", step.output).replace("\r\n", "\n")
        if isinstance(action, Command):
            record.calls = invocations(action.command, action.folder or "")
        edits = list(self._edits(record, output))
        self.all_edits += [edit for edit, _ in edits]
        self._note_own_words(record, [patch for _, patch in edits])
        if not is_ours:
            return
        self.records.append(record)
        for edit, patch in edits:
            self._change(edit, patch)
        self.partial |= action is None and not step.failed and bool(re.search(r"(?i)mcp|exec|shell|edit", step.tool))
        self._read(record, output, after_edit=bool(edits))
        if isinstance(action, Change) and not step.failed:
            output = ""
        elif not record.shows_files:
            output = self._without_own_words(record, output)
        diffs = [
            "\n".join([f"--- {e.path}", *(f"-{line}" for line in e.removed), *(f"+{line}" for line in e.added)])
            for e, _ in edits
            if e.known and e.kind != "deleted"
        ]
        record.output = "\n".join(filter(None, [output.rstrip(), *diffs]))
        record.printed = len(output.rstrip())

    def _edits(self, record: Record, output: str) -> Iterable[tuple[Edit, Patch]]:
        action = record.step.action
        if isinstance(action, Change):
            hunks = [hunk for patch in read_patches(action.diff or "", action.path) for hunk in patch.hunks or ()]
            patch = Patch(action.path, action.kind, hunks or None, None if hunks else action.text)
            yield Edit(record, 0, self.path_of(action.path), action.kind, record.failed), patch
        last = len(record.calls) - 1
        stopped = False
        for order, call in enumerate(record.calls):
            feeder = record.calls[order - 1] if order and record.calls[order - 1].joint == "|" else None
            for patch in effects.changes_by(call, feeder):
                complaints = _complaints(output)
                named = bool(patch.path) and posixpath.basename(patch.path) in complaints
                refused = named and (f"{call.program}:" in complaints or call.program in ("git", "apply_patch"))
                failed = stopped or refused or (order == last and record.failed and (not call.target or not order))
                yield Edit(record, order, self.path_of(patch.path), patch.kind, failed, patch.cosmetic), patch
            stopped = call.joint == "&&" and (stopped or (record.failed and f"{call.program}:" in _complaints(output)))

    def _change(self, edit: Edit, patch: Patch) -> None:
        self.edits.append(edit)
        if edit.failed or not edit.path:
            return
        if patch.restores:
            for earlier in self.edits:
                earlier.undone |= (
                    earlier.path == edit.path and earlier is not edit and earlier.record.turn == edit.record.turn
                )
            edit.undone = any(earlier.undone for earlier in self.edits if earlier.path == edit.path)
        if patch.text is not None and edit.path not in self.files:
            edit.maybe_new = True
        self.unreadable.pop(edit.path, None)
        self._file(edit.path).change(patch, edit)
        if patch.origin:
            edit.known, edit.removed = True, []
        if (origin := self.files.get(self.path_of(patch.origin))) and not origin.outdated and patch.kind == "created":
            self._file(edit.path).show({n: line.text for n, line in origin.lines.items()}, False, edit.record)

    def _read(self, record: Record, output: str, after_edit: bool) -> None:
        action, shown = record.step.action, []
        if isinstance(action, Read) and record.failed:
            self.unreadable[self.path_of(action.path)] = record
        elif isinstance(action, Read):
            shown = [effects.Shown(action.path, dict(enumerate(output.splitlines(), action.first_line)), action.whole)]
            record.shows_files = True
        elif isinstance(action, Lookup) and "://" not in action.query:
            shown = effects.matches_in(output)
        elif record.calls:
            paths = [path for call in record.calls for path in effects.viewed(call)]
            complaints = _complaints(output) if paths else ""
            missing = [path for path in paths if f"{posixpath.basename(path)}:" in complaints.replace("'", "")]
            self.unreadable.update((self.path_of(path), record) for path in missing)
            # Lines after a cut, or from before an edit in the same script, would get wrong numbers.
            reads_last = not after_edit or bool(effects.viewed(effects.pipelines(record.calls)[-1][0]))
            if not missing and not record.failed and not record.step.truncated and reads_last:
                shown = effects.shown_by(record.calls, output)
                record.shows_files = bool(shown and paths)
        if any(call.line.startswith("git diff") for call in record.calls) and not record.step.truncated:
            for patch in read_patches(output):
                file = self.files.get(self.path_of(patch.path))
                if file and file.outdated and patch.hunks:
                    file.learn(patch.hunks, [edit for edit in self.edits if edit.path == file.path and edit.stands])
        for path, lines, whole in shown:
            self.unreadable.pop(self.path_of(path), None)
            self._file(self.path_of(path)).show(lines, whole, record)

    def _note_own_words(self, record: Record, patches: Sequence[Patch]) -> None:
        for patch in patches:
            kept = {line for hunk in patch.hunks or () for line in hunk.side("- ")}
            file = self.files.get(self.path_of(patch.path))
            kept |= {line.text for line in file.lines.values()} if file and patch.text else set()
            written = (patch.text or "").splitlines() + [line for hunk in patch.hunks or () for line in hunk.side("+")]
            written += [part for script in patch.scripts for part in re.split(r"[/#|]|^[\d$]+[aic]\\?", script)[-2:]]
            for line in set(written) - kept:
                if is_prose(patch.path, line):
                    self._remember([line], 1)
                else:
                    self._remember(effects.literals(line))
        for call in record.calls:
            self._remember(effects.literals(effects.inline_code(call)))
            if call.line.startswith("git commit"):
                self._remember(call.operands[1:])

    def _remember(self, texts: Iterable[str], least_words: int = _LEAST_OWN_WORDS) -> None:
        for line in (line.strip() for text in texts for line in text.splitlines()):
            if len(line.split()) >= least_words and len(line) >= _ENDING and re.search(r"\w", line):
                self._own_words.add(line)
                self._own_endings.add(line[-_ENDING:].lstrip())

    def _file(self, path: str) -> File:
        if path not in self.files:
            self.files[path] = File(path)
        return self.files[path]

    def path_of(self, path: str) -> str:
        """One spelling for a file: from the workspace, or as first met where that is not known."""
        if not path:
            return ""
        path = posixpath.normpath(path.replace("\\", "/"))
        if self.workspace:
            return "." if path == self.workspace else path.removeprefix(f"{self.workspace}/")
        others = self._by_name[posixpath.basename(path)]
        for other in others[-20:]:
            short, long = sorted((path, other), key=len)
            if short == long or (long.startswith("/") and long.endswith(f"/{short}")):
                return other
        others.append(path)
        return path


@lru_cache(maxsize=1)
def _complaints(output: str) -> str:
    return " ".join(_COMPLAINT.findall(output[:5000]))


def _said_by(call: Invocation) -> str:
    return effects.spoken(call) or "\n".join(effects.literals(effects.inline_code(call)))
