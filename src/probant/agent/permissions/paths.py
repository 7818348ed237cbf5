"""Rules on paths. Patterns are those of `.gitignore`, from the workspace's root."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from probant.agent.permissions.decision import Reason, Verdict
from probant.agent.workspace import Workspace
from probant.config import Permissions, Rules
from probant.messages import Message


def guard_workspace(folder: Path, permissions: Permissions, own_files: Iterable[Path]) -> tuple[Workspace, Workspace]:
    """The workspace under the deny and ask rules, then under the deny rules alone.

    Searches and commands reach files that no argument names, so the workspace itself must know the rules.
    """
    bare = Workspace(folder)
    root = bare.root
    own = [
        "/" + re.sub(r"[^\w/.-]", r"\\\g<0>", name)
        for path in own_files
        for name in names_within(root, str(path.absolute()))
    ]
    # Only a rule that names a secret opens it: `.env.test` does, `config/` does not.
    allowed = [_rooted(pattern, root) for pattern in permissions.allow.paths]
    opened = [f"!{pattern}" for pattern in allowed if bare.hides(root / pattern.strip("/"))]

    def under(rules: Rules) -> Workspace:
        secrets, protected = ([_rooted(pattern, root) for pattern in each] for each in (rules.paths, rules.writes))
        return Workspace(root, secrets=[*opened, *secrets], protected=[*own, *protected])

    return under(permissions.deny + permissions.ask), under(permissions.deny)


def restrictions(permissions: Permissions, root: Path, names: Iterable[str], *, writing: bool) -> Iterator[Reason]:
    """The deny and ask rules that match any of `names`, which are relative to `root`."""
    verdicts: tuple[Verdict, ...] = ("deny", "ask")
    for name in names:
        for verdict in verdicts:
            for kind in ("paths", "writes") if writing else ("paths",):
                for pattern in getattr(getattr(permissions, verdict), kind):
                    # Some file systems ignore case and the form of accents. A name may be a folder's.
                    spec = _spec(_folded(_rooted(pattern, root)))
                    if name != "." and any(spec.match_file(_folded(name) + end) for end in ("", "/")):
                        yield Reason.by_rule(verdict, kind, pattern, scope=name)


def guards(workspace: Workspace, names: Iterable[str], *, writing: bool) -> Iterator[Reason]:
    """What the workspace itself refuses, for code that opens files without going through it."""
    for name in names:
        if workspace.is_secret(name) or (writing and workspace.is_protected(name)):
            yield Reason("deny", Message("permission.guarded", path=name))


def allowed_write(permissions: Permissions, root: Path, name: str) -> Reason | None:
    for kind in ("writes", "paths"):
        for pattern in getattr(permissions.allow, kind):
            if _spec(_rooted(pattern, root)).match_file(name):
                return Reason.by_rule("allow", kind, pattern)
    return None


def names_within(root: Path, path: str) -> list[str]:
    """What `path` is called from `root`: with its links resolved, then as written. Empty if it leads outside."""
    places = [Path(os.path.realpath(root / path)), Path(os.path.normpath(root / path))]
    if not places[0].is_relative_to(root):
        return []
    return list(dict.fromkeys(place.relative_to(root).as_posix() for place in places if place.is_relative_to(root)))


def _rooted(pattern: str, root: Path) -> str:
    """The pattern in `.gitignore`'s own form: people also write `./data` and whole paths."""
    whole = Path.home().as_posix() + pattern[1:] if pattern.startswith("~/") else pattern
    start = next((start for start in (f"{root.as_posix()}/", "./") if whole.startswith(start)), None)
    return "/" + (whole.removeprefix(start) or "**") if start else pattern


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


@cache
def _spec(pattern: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines([pattern])
