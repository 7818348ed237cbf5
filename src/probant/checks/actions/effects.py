"""What shell commands show of files, and what they do to them. Some agents have no other tool."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probant.checks.actions.patches import Patch, read_patches
from probant.checks.actions.shell import Invocation

SEARCHERS = frozenset(["grep", "egrep", "fgrep", "rg", "ag", "ack"])
VIEWERS = frozenset(["cat", "nl", "head", "tail", "sed", "bat", "less", "more", "type", "Get-Content"])
SPEAKERS = frozenset(["echo", "printf", "Write-Output", "Write-Host"])
SILENT = frozenset(["cd", "pushd", "popd", "export", "set", "source", ".", "sleep", "true", ":", "mkdir"])
HARMLESS = VIEWERS | SEARCHERS | SPEAKERS | SILENT | {
    "git", "gh", "ls", "find", "wc", "pwd", "which", "tree", "sort", "uniq", "cut", "diff", "file", "stat", "test", "[",
    "tee", "rm", "mv", "cp", "touch", "chmod", "apply_patch", "jq", "awk", "tr", "du", "date", "command",
}  # fmt: skip
"""Programs that run none of the project's code, and change no file but in ways that are read here."""
_INTERPRETER = re.compile(r"python[\d.]*|py|node|ruby|perl|php|deno|bun|Rscript|lua|julia|elixir")
_WRITES = re.compile(r"""write_(?:text|bytes)\(|writeFile|File\.write|open\([^()]{0,200},\s*(?:mode=)?['"][wax]""")
_LITERAL = re.compile(r"""(['"])((?:(?!\1)[^\\\n]|\\.){1,500}+)\1""")
_FILE_NAME = re.compile(r"[\w./-]*\w\.[A-Za-z]\w{0,9}")
_NUMBERED = re.compile(r" *(\d{1,9})(?:\t|$)(.*)")
_RANGE = re.compile(r"(\d{1,9})(?:,(\d{1,9}|\$))?p")
_MATCH = re.compile(r"(?:(?P<path>[^\s:]{1,300}):)?(?P<number>\d{1,9}):(?P<text>.*)")
_FORMATS = re.compile(
    r"(?:ruff format|black|isort|cargo fmt|rustfmt|go fmt)\b(?!.*--(?:check|diff))|\S+ .*--(?:fix|write)\b|gofmt .*-w"
    r"|(?:npm run|pnpm|yarn|make) (?:format|fmt)(?: |$)"
)
_REWRITES = re.compile(
    r"git (?:reset --hard|merge|pull|rebase|revert|cherry-pick|am|switch(?!.* -\w*[cC] )|checkout(?!.* -\w*[bB] ))\b"
)
_ONLY_LOOKS = re.compile(
    r"(?:php -l|ruby -w?c|perl -w?c|(?:ba)?sh -n|gofmt -[ld](?!.*-w)|valgrind|ps|lsof|curl(?!.* -\w*[oO]))\b"
    r"|.* --(?:check\S*|version|help|dry-run)(?: |$)"
)
_INSTALLS = re.compile(
    r"(?:(?:npm|pnpm|yarn) (?:i|install|add|remove|uninstall)|(?:cargo|uv|poetry) (?:add|remove)|go get) \w"
)


class Shown(NamedTuple):
    """Lines of a file by number; `whole` if these are all."""

    path: str
    lines: dict[int, str]
    whole: bool = False


def pipelines(calls: Sequence[Invocation]) -> list[list[Invocation]]:
    """The calls, grouped where one feeds the next."""
    groups: list[list[Invocation]] = []
    for call in calls:
        if groups and groups[-1][-1].joint == "|":
            groups[-1].append(call)
        else:
            groups.append([call])
    return groups


def speaking(calls: Sequence[Invocation]) -> list[list[Invocation]]:
    """The pipelines that may have written to the step's output."""
    return [
        pipe
        for pipe in pipelines(calls)
        if pipe[0].program not in SILENT and not pipe[-1].target and not _edits_in_place(pipe[0])
    ]


def viewed(call: Invocation) -> list[str]:
    """The files that a call such as `cat` prints."""
    if call.program not in VIEWERS or _edits_in_place(call):
        return []
    names = call.operands[1:] if call.program == "sed" else call.operands
    return [call.path(name) for name in names if not re.fullmatch(r"\+?\d+|a", name)]


def is_search(call: Invocation) -> bool:
    return call.program in SEARCHERS or call.line.startswith("git grep")


def shown_by(calls: Sequence[Invocation], output: str) -> list[Shown]:
    """The lines of files in a script's output, where their numbers can be told."""
    pipes = speaking(calls)
    if len(pipes) == 1 and is_search(pipes[0][0]):
        search = pipes[0][0]
        only = search.operands[-1] if len(search.operands) > 1 and search.has_option(r"-\w*n\w*|--line-number") else ""
        partial = search.has_option(r"-[a-zA-Z]*[co][a-zA-Z]*|--count|--only-matching")
        return [] if partial else [hit._replace(path=search.path(hit.path)) for hit in matches_in(output, only)]
    if not pipes or any(len(viewed(pipe[0])) != 1 for pipe in pipes):
        return []
    lines = output.splitlines()
    if all(pipe[0].program == "nl" or (pipe[0].program == "cat" and pipe[0].has_option("-n")) for pipe in pipes):
        return _numbered(pipes, lines)
    first, last = 1, None
    for call in pipes[0]:
        if not (window := _window(call)) or len(pipes) > 1:
            return []
        first, last = first + window[0] - 1, window[1] or last
    whole = first == 1 and (last is None or (len(lines) < last and len(pipes[0]) == 1))
    return [Shown(viewed(pipes[0][0])[0], dict(enumerate(lines, first)), whole)]


def matches_in(output: str, only: str = "") -> list[Shown]:
    """A search's `path:12:text` lines. Those without a path are from the file `only`."""
    files: dict[str, dict[int, str]] = {}
    for line in output.splitlines():
        if (hit := _MATCH.match(line)) and (path := hit["path"] or only):
            files.setdefault(path, {})[int(hit["number"])] = hit["text"]
    return [Shown(path, lines) for path, lines in files.items()]


def _numbered(pipes: list[list[Invocation]], lines: list[str]) -> list[Shown]:
    """Numbers that start again tell where the next file begins."""
    parts: list[dict[int, str]] = []
    last = None
    for row in filter(None, map(_NUMBERED.match, lines)):
        if last is None or (int(row[1]) != last + 1 and len(pipes) > 1):
            parts.append({})
        last = int(row[1])
        parts[-1][last] = row[2]
    skips_blanks = any(p[0].program == "nl" and "-ba" not in "".join(p[0].words) for p in pipes)
    if len(parts) != len(pipes) or skips_blanks:
        return []
    return [Shown(viewed(pipe[0])[0], part, len(pipe) == 1) for pipe, part in zip(pipes, parts, strict=True)]


def _window(call: Invocation) -> tuple[int, int | None] | None:
    """The first and last line of its input that a call lets through."""
    count = re.search(r" -(?:n ?)?(\+?\d{1,9})\b", call.line)
    if call.program == "cat":
        return 1, None
    if call.program == "head" and not call.has_option(r"-c\d*"):
        return 1, int(count[1]) if count else 10
    if call.program == "tail" and count and count[1].startswith("+"):
        return int(count[1]), None
    if call.program == "sed" and call.operands and (span := _RANGE.fullmatch(call.operands[0])):
        return int(span[1]), None if span[2] == "$" else int(span[2] or span[1])
    return None


def spoken(call: Invocation) -> str | None:
    """The text that a call merely repeats, as `echo` does."""
    if call.program in SPEAKERS:
        words = [word for word in call.words[1:] if not re.fullmatch(r"-[neE]+", word)]
        if call.program == "printf" and words and "%" in words[0]:
            form, values = words[0], iter(words[1:])
            filled = re.sub(r"%[-\d.]*[sdf]", lambda _: next(values, ""), form)
            words = ["\n".join([filled.removesuffix("\\n"), *values])]
        return " ".join(words).replace("\\n", "\n")
    return call.given if call.program in ("cat", "tee") else None


def inline_code(call: Invocation) -> str:
    """The program given to an interpreter on its command line or as a here-document."""
    if not _INTERPRETER.fullmatch(call.program):
        return ""
    return call.given or (call.operands[0] if call.has_option("-[cep]|--eval") and call.operands else "")


def literals(code: str) -> list[str]:
    """The strings in a piece of code."""
    return [found[2].replace("\\n", "\n") for found in _LITERAL.finditer(code)]


def changes_by(call: Invocation, feeder: Invocation | None) -> Iterator[Patch]:
    """What a call was to do to files. `feeder` is the call piped into it."""
    fed = call.given or (spoken(feeder) if feeder else None)
    names = call.operands[1:] if call.program == "git" else call.operands
    action = names and call.operands[0] if call.program == "git" else call.program
    if call.target and not call.target.startswith(("/dev/", "$")):
        yield Patch(call.path(call.target), text=spoken(call), appends=call.appends)
    if call.program in ("apply_patch", "applypatch", "patch") or re.match(r"git apply(?!.*--(check|stat))", call.line):
        patches = read_patches(fed or next(iter(names), "")) or [Patch("")]
        for patch in patches:
            patch.path = patch.path and call.path(patch.path)
        yield from patches
    elif _edits_in_place(call):
        scripts = [word for before, word in zip(call.words, call.words[1:], strict=False) if before == "-e"] or names[
            :1
        ]
        known = tuple(scripts) if call.program == "sed" and not call.has_option(r"-\w*[nEr]\w*") else ()
        files = [name for name in names if name not in scripts]
        yield from (Patch(_named(call, name), scripts=known) for name in files or [""])
    elif action == "tee":
        yield from (Patch(call.path(n), text=fed, appends=call.has_option("-a")) for n in names if n != "/dev/null")
    elif action == "touch":
        yield from (Patch(call.path(name), text="", appends=True) for name in names)
    elif action in ("rm", "unlink", "rmdir") and not call.has_option("--cached"):
        yield from (Patch(call.path(name), "deleted") for name in names)
    elif action in ("mv", "cp") and len(names) > 1:
        into_folder = names[-1].endswith("/") or len(names) > 2 or ("." in names[0] and "." not in names[-1][1:])
        for name in names[:-1]:
            new = posixpath.join(names[-1], posixpath.basename(name)) if into_folder else names[-1]
            yield Patch(call.path(new), "created", origin=call.path(name) if action == "mv" else "")
            yield from [Patch(call.path(name), "deleted", origin=call.path(name))] if action == "mv" else []
    elif action == "restore" or (
        action == "checkout" and ("--" in call.words or _FILE_NAME.fullmatch(names[-1] if names else ""))
    ):
        yield from (Patch(_named(call, name), restores=True) for name in names if not call.has_option("--staged"))
    elif _WRITES.search(code := inline_code(call)):
        files = [call.path(text) for text in literals(code) if _FILE_NAME.fullmatch(text)]
        yield Patch(files[0] if len(set(files)) == 1 else "")
    elif _REWRITES.match(call.line) or re.match(r"(?:find|xargs) .*(?:sed -i|perl -\w*i)", call.line):
        yield Patch("")
    elif _FORMATS.match(call.line) or _INSTALLS.match(call.line):
        yield Patch("", cosmetic=True)


def may_write(call: Invocation) -> bool:
    """Unless it is known to write no source file, as a syntax check, a request or a one-line trial is."""
    is_trial = bool(inline_code(call)) and not re.search(r"(?i)writ|save|dump|open|gen|copy|mov|rename", call.line)
    is_trial = is_trial and not call.given
    return bool(call.words) and not (call.program in HARMLESS or is_trial or _ONLY_LOOKS.match(call.line))


def _named(call: Invocation, name: str) -> str:
    return "" if name in ("", ".") or re.search(r"[*$?{]", name) else call.path(name)


def _edits_in_place(call: Invocation) -> bool:
    return call.program in ("sed", "perl") and call.has_option(r"-[0a-zE]{0,3}i\S*|--in-place\S*")
