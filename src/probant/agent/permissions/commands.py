"""The reasons to allow, ask about or deny one shell script."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from probant.agent.permissions import hazards
from probant.agent.permissions.decision import Reason, Verdict
from probant.agent.permissions.paths import allowed_write, guards, names_within, restrictions
from probant.agent.permissions.patterns import allows, may_restrict, pattern_words, restricts
from probant.agent.permissions.script import Part, Script, read_script
from probant.agent.permissions.words import Word, Words, operands, program
from probant.agent.undo.store import LARGEST_FILE
from probant.agent.workspace import Workspace
from probant.config import Permissions
from probant.messages import Message

_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/stdin", "/dev/zero", "/dev/urandom")
# These may share the network with an allowed command, as in `cd app && npm install | tail`.
_OFFLINE = ("cd", "echo", "head", "tail", "grep", "true", "wc", "pwd")
_EXCERPT = 80


@dataclass(frozen=True)
class CommandLine:
    """A script, in the place where it would run."""

    text: str
    permissions: Permissions
    workspace: Workspace
    confined: bool

    @cached_property
    def _script(self) -> Script:
        return read_script(self.text)

    @property
    def needs_network(self) -> bool:
        return any(map(hazards.needs_network, self._script.commands))

    def restrictions(self) -> Iterator[Reason]:
        """What stands against it in every mode."""
        yield from self._matching_rules("commands")
        for doubt in self._script.doubts[:1]:
            yield Reason("ask", Message("permission.not_understood", text=doubt[:_EXCERPT]))
        if hazards.runs_download(self._script.commands):
            yield Reason("ask", Message("permission.runs_download"))
        for words in self._script.commands:
            if hazards.is_irreversible(words, self._can_be_undone) and not self._is_named(words):
                line = " ".join(word.text for word in words)
                yield Reason("ask", Message("permission.irreversible_command", text=line[:_EXCERPT]))
        yield from self._file_restrictions()

    def network_reasons(self) -> Iterator[Reason]:
        """The whole script gets the network, so each of its commands must be allowed it."""
        yield from self._matching_rules("network")
        parts = [part for part in self._script.parts if not _is_offline(part)] or self._script.parts
        rules = [self._allowing("network", part) for part in parts]
        if rules and all(rules):
            yield from filter(None, rules)
        else:
            yield Reason("ask", Message("permission.network"), self.text)

    def allowances(self) -> list[Reason] | None:
        """The rules that allow each command and each file written, or None if one has no rule."""
        rules = [
            self._allowing("commands", part) or self._allowing("network", part)
            for part in self._script.parts
            if not self._is_move_within(part)
        ]
        for word in self._script.writes:
            if word.text not in _DEVICES:
                names = self._names(word) if word.kind == "exact" else []
                rules += [allowed_write(self.permissions, self.workspace.root, name) for name in names] or [None]
        return list(filter(None, rules)) if rules and all(rules) else None

    def _matching_rules(self, kind: str) -> Iterator[Reason]:
        verdicts: tuple[Verdict, ...] = ("deny", "ask")
        commands = self._script.commands
        for verdict in verdicts:
            for pattern in getattr(getattr(self.permissions, verdict), kind):
                if any(restricts(pattern, words) for words in commands):
                    yield Reason.by_rule(verdict, kind, pattern, self.text)
                elif any(may_restrict(pattern, words) for words in commands):
                    rule = Reason.by_rule(verdict, kind, pattern).rule
                    yield Reason("ask", Message("permission.may_match", rule=rule))

    def _allowing(self, kind: str, part: Part) -> Reason | None:
        for pattern in getattr(self.permissions.allow, kind):
            if any(allows(pattern, words) for words in part.spellings[: part.allowable]):
                return Reason.by_rule("allow", kind, pattern)
        return None

    def _is_named(self, words: Words) -> bool:
        """Only a rule that spells out an irreversible command allows it: `git push` does, `git` does not."""
        return any(
            allows(pattern, words, whole=True) and hazards.is_irreversible(pattern_words(pattern), self._can_be_undone)
            for pattern in (*self.permissions.allow.commands, *self.permissions.allow.network)
        )

    def _file_restrictions(self) -> Iterator[Reason]:
        root, script = self.workspace.root, self._script
        for word in script.writes:
            # Inside the sandbox, the worst that `> "$file"` can be is an edit of the workspace.
            if not (self._is_scratch(word) or (self.confined and word.kind == "unknown")):
                yield Reason("ask", Message("permission.writes_outside", path=word.text[:_EXCERPT]))
        written = [name for word in script.writes for name in self._names(word)]
        yield from restrictions(self.permissions, root, written, writing=True)
        if any(word.text.startswith(("/dev/tcp/", "/dev/udp/")) for word in script.reads) and not self.confined:
            yield Reason("ask", Message("permission.network"))
        # The sandbox hides these files from every program. Without one, all that can be done is to read the words.
        named = [] if self.confined else [word for words in script.commands for word in operands(words)]
        names = [name for word in dict.fromkeys([*named, *script.reads]) for name in self._existing(word)]
        yield from restrictions(self.permissions, root, names, writing=False)
        if not self.confined:
            yield from guards(self.workspace, names, writing=False)
            yield from guards(self.workspace, written, writing=True)

    def _names(self, word: Word) -> list[str]:
        places = self._script.places(word) if word.kind != "unknown" and "\0" not in word.text else []
        return [name for place in places for name in names_within(self.workspace.root, place)]

    def _existing(self, word: Word) -> list[str]:
        root, names = self.workspace.root, self._names(word)
        if word.kind == "glob":
            patterns = [re.sub(r"\*+", "*", name) for name in names if name != "."]
            names = [name for each in patterns for path in root.glob(each) for name in names_within(root, str(path))]
        return [name for name in names if posixpath.lexists(root / name)]

    def _can_be_undone(self, word: Word) -> bool:
        """`probant undo` keeps no copy of a very large file."""
        return self._is_scratch(word) and all(
            (self.workspace.root / name).lstat().st_size <= LARGEST_FILE for name in self._existing(word)
        )

    def _is_scratch(self, word: Word) -> bool:
        if word.kind == "unknown" or "\0" in word.text:
            return False
        return word.text in _DEVICES or all(
            names_within(self.workspace.root, place)
            or (self.confined and posixpath.normpath(place).startswith("/tmp/"))
            for place in self._script.places(word)
        )

    def _is_move_within(self, part: Part) -> bool:
        words = part.spellings[0]
        return len(words) == 2 and words[0] == Word("cd") and words[1].kind == "exact" and self._is_scratch(words[1])


def _is_offline(part: Part) -> bool:
    words = part.spellings[0]
    return program(words) in _OFFLINE and words[0].text in _OFFLINE
