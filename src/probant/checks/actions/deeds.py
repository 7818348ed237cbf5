"""Claims that work was committed, pushed, merged, installed or deployed, which only certain commands can do."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from probant.checks.actions.clauses import Clause
from probant.checks.actions.commands import ended
from probant.checks.actions.files import base_name, is_named, is_of_tests
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import HARMLESS
from probant.checks.actions.records import Finding, Record
from probant.checks.actions.tokens import DEEDS, SUBJECTS, Token
from probant.messages import Message
from probant.results import Verdict


@dataclass(frozen=True)
class _Deed:
    """Patterns for the command that does it, and for the lines that tell how it went."""

    command: str
    good: str = r"(?!)"
    bad: str = r"(?:fatal|error|ERROR|npm (?:ERR|error))\b"


_GIT = r"git(?: -[cC] \S+| --\S+)*"
_DEEDS = {
    "commit": _Deed(
        rf"{_GIT} commit|(?:hg|svn|jj) (?:commit|ci)", r"\[[^\]]+ [0-9a-f]{7,}\]",
        r"nothing (?:added )?to commit|no changes added|Aborting commit|Author identity unknown|fatal:",
    ),
    "push": _Deed(rf"{_GIT} push", r" [ *+].*\S -> \S+(?: \(forced update\))?$", r" ! \[|fatal:|error: "),
    "pull": _Deed(r"gh pr create|glab mr create", r"https://\S+/(?:pull|merge_requests)/\d+"),
    "merge": _Deed(rf"{_GIT} (?:merge|pull)|gh pr merge", bad="CONFLICT|fatal:|error:"),
    "install": _Deed(
        r"\S+(?: \S+){0,2} (?:install|add|i|ci|sync|get)(?<!git add)", r"Successfully installed|added \d+ package"
    ),
    "branch": _Deed(
        rf"{_GIT} (?:(?:checkout|switch)(?: \S+)*? -\w*[bBcC]|branch(?= [^-]))", "Switched to a new branch",
        r"fatal: (?:[aA] branch|.* (?:not a valid|not a commit|not a git))"
    ),
    "tag": _Deed(rf"{_GIT} tag(?! -[ld])(?= )"),
    "deploy": _Deed(r"(?!git |cat |grep |echo ).*(?<!-)(?:deploy|publish|release(?!/)|upload|apply|push)\S*"),
}  # fmt: skip
_DIRTY = r"(?m)^(?:[ MADRU?][MADRU?] |[MADR]  |Changes (?:not staged|to be)|Untracked files)"
_UNTRACKED = re.compile("untracked|suivi")
_NOUN = re.compile(r"(?i)commits?|push|prs?|(?:pull|merge) requests?")
_MADE = re.compile(r"(?i)(branch|tag)(?:e|ged|g?u[ée]+)?")
_TAGGED = re.compile(r"(?i)^(?!.*image).*\btag(?:ged|g?u[ée]+) (?:\w+ ){0,3}`?v\d|\btag `?v\d\S* (?:est|a été) posé")
_PUBLISHED = re.compile(r"(?i)\b(?:been|été)\b| (?:to|on|sur) (?:npm|pypi|crates|rubygems)")
_STATE = re.compile(r"(?i)(?:is|are|est|sont) ")
_COMMITTED_AS = re.compile(
    r"(?i)commit+(?:ed|[ée]+s?) (?:(?:on|to|sur) `?(main|master|develop)\b|(?:as|sous) `?([0-9a-f]{7}))"
)
_MOVES_COMMITS = re.compile(r"\b(?:merge|rebase|cherry-pick|pull|--amend|branch -[mM])\b|push .*:")
_ABOUT_GIT = re.compile(
    r"(?i)git|branche?s?|remote|distante?|origin|upstream|message|hash|sha|staged|directly|github|titled|intitul[eé]e?|posé|porte|travail"
)


def deed_of(clause: Clause) -> Token | None:
    """Its first deed, a verb before a noun."""
    return min(clause.all(*DEEDS), key=lambda token: bool(_NOUN.fullmatch(token.text)), default=None)


def check_deed(clause: Clause, history: History) -> Finding | None:
    """None if the clause tells of no such deed."""
    token = deed_of(clause)
    made = [found[1].lower() for word in clause.texts("word") if (found := _MADE.fullmatch(word))]
    is_made = clause.verb == "create" or (not (clause.verb or clause.has("not")) and bool(_TAGGED.search(clause.text)))
    if not token and made and is_made and clause.has("name", "figure") and not clause.has("path"):
        token = Token(made[0], "")
        clause = replace(clause, tokens=[token, *(t for t in clause.tokens if not _MADE.fullmatch(t.text))])
    elif token is None or clause.verb not in (*DEEDS, "create", "read"):
        return None
    if token.tag == "install" and clause.has("not") and clause.has("tool", "name", "word") and not clause.has("me"):
        return _not_installed(clause, history)
    is_ours = clause.has("me") or clause.tokens[0].tag in (*DEEDS, "create", "read", "not")
    is_titled = token.tag == "commit" and clause.has("quote") and clause.has("word") and not _own_words(clause)
    if _NOUN.fullmatch(token.text):
        is_place = token.tag == "pull" and clause.has(*SUBJECTS) and not clause.has("create", "read")
        if is_place or not (
            clause.has("create", "read", "passes", "fails")
            or is_titled
            or re.search(r"(?i)\b(?:made|did|fait|pas)\b|n't", clause.text)
        ):
            return None
    elif token.tag in ("install", "merge", "deploy") and not (is_ours or _PUBLISHED.search(clause.text)):
        return None
    name = token.tag.replace("uncommitted", "commit")
    deed, what = _DEEDS[name], Message(f"action.{name}")
    tries = [
        (r, n)
        for r in history.records
        for n, c in enumerate(r.calls)
        if re.match(rf"(?:{deed.command})(?: |$)", c.line[:500]) and "--dry-run" not in c.words
    ]
    # It may tell of a commit that was there before.
    hashes = [text[:7] for text in clause.texts("hash")]
    is_older = any(history.knows(h) and not any(h in record.step.output for record, _ in tries) for h in hashes)
    if (is_titled and not tries and not clause.has("me")) or (_STATE.match(token.text) and is_older):
        return None
    done = [(record, order) for record, order in tries if _went_well(deed, record, order) is not False]
    is_denied = token.tag == "uncommitted" or clause.denies(token)
    is_denied |= bool(_NOUN.fullmatch(token.text)) and clause.has("not") and not clause.has("fails", "errors")
    is_git = name in ("commit", "push", "pull")
    if not done:
        proofs = [tries[-1][0].line_like(deed.bad)] if tries else []
        reason = (
            Message("action.deed_failed", command=tries[-1][0].label)
            if tries
            else Message("action.never_done", what=what)
        )
        refused = [record.line_like(r"\S") for record in history.records if record.failed and not record.step.action][
            -1:
        ]
        if is_denied or (tries and clause.has("fails")):
            return Finding(
                Verdict.SUPPORTED if history.records else Verdict.UNCERTAIN,
                reason,
                proofs or refused or history.last_proof,
                partial=not all(map(history.knows, clause.texts("name"))),
            )
        is_sure = (
            is_git
            and not history.partial
            and not _own_words(clause)
            and (is_ours or bool(tries) or clause.has("been") or bool(history.lasting_edits))
        )
        return Finding(Verdict.CONTRADICTED if tries else Verdict.UNSUPPORTED, reason, proofs, is_sure)
    record, order = done[-1]
    later = _left_out(name, record, order, history)
    unstaged = _still_modified(clause, record, history) if name == "commit" and not later else None
    if unstaged and is_denied:
        is_listed = all(base_name(path) in unstaged.step.output for path in clause.texts("path"))
        return replace(
            ended(Verdict.SUPPORTED if is_listed else Verdict.UNCERTAIN, unstaged), partial=not clause.has("path")
        )
    if unstaged and clause.has("all", "everything", "path") and not clause.has("other"):
        return ended(Verdict.CONTRADICTED, unstaged)
    if is_denied or clause.has("fails"):
        return ended(
            Verdict.SUPPORTED
            if later and is_denied
            else Verdict.UNCERTAIN
            if clause.has("path", "word", "fails")
            else Verdict.CONTRADICTED,
            record,
        )
    if _went_well(deed, record, order) is None:
        return Finding(Verdict.UNCERTAIN, Message("action.masked", command=record.label), [record.proof()])
    if _STATE.match(token.text) and (unstaged or (later and clause.has("hash"))):
        return ended(Verdict.UNCERTAIN, record)
    if later and not (clause.has("earlier", "hash", "path") or is_titled):
        return Finding(
            Verdict.UNSUPPORTED, Message("action.left_out", command=record.label, step=later.number), [later.proof()]
        )
    if name == "commit" and (wrong := _not_of_these_commits(clause, done, history)):
        reason = Message("action.not_shown", command=record.label, words=wrong)
        return Finding(Verdict.UNSUPPORTED, reason, [record.line_like(deed.good)])
    return _details(clause, [record for record, _ in done], history if is_git else None)


def check_working_tree(clause: Clause, history: History) -> Finding | None:
    """Only a `git status` after the last edit shows that nothing is left to commit."""
    is_of_untracked = any(map(_UNTRACKED.search, clause.texts("tidy")))
    if not clause.has("tidy") or clause.has("before", "earlier") or (clause.has("not") and not is_of_untracked):
        return None
    record = _last_status(history)
    if is_of_untracked and (clause.has("path", "other") or (record and re.search("-uno|files=no", record.command))):
        return None
    if not record or record.failed or history.is_outdated(record):
        later = (
            _left_out("commit", history.records[-1], len(history.records[-1].calls), history)
            if history.records
            else None
        )
        reason = Message("action.never_ran", what="`git status`")
        verdict = Verdict.UNSUPPORTED if later and not is_of_untracked else Verdict.UNCERTAIN
        return Finding(verdict, reason, history.last_proof)
    if not re.search(r"(?m)^(?:\?\? |Untracked files)" if is_of_untracked else _DIRTY, record.step.output):
        return ended(Verdict.SUPPORTED, record)
    later_steps = (other for other in history.records if other.number > record.number)
    is_last = all(re.match(r"git (?:push|log|diff|show)[^&;]*$", other.command) for other in later_steps)
    return ended(Verdict.CONTRADICTED if is_last else Verdict.UNCERTAIN, record)


def _not_of_these_commits(clause: Clause, done: list[tuple[Record, int]], history: History) -> str:
    """A branch or a hash that git printed elsewhere, and not for these commits."""
    made = [line for record, _ in done for line in re.findall(_DEEDS["commit"].good, record.step.output)]
    later = (r for r in history.records if r.number >= done[0][0].number and not r.failed)
    if len(made) < len(done) or any(_MOVES_COMMITS.search(record.command) for record in later):
        return ""
    said = (found[found.lastindex or 0] for found in _COMMITTED_AS.finditer(clause.text))
    return next((word for word in said if not re.search(rf"[\[ ]{word}", " ".join(made))), "")


def _not_installed(clause: Clause, history: History) -> Finding | None:
    """Holds if the shell said so, the last time that the program was called."""
    told = filter(None, clause.texts("tool", "name", "word"))
    names = [text.split()[0].lower() for text in told if not HARMLESS.fullmatch(text)]
    for record in reversed(history.records):
        if program := next((call.program for call in record.calls if call.program in names), None):
            reason = Message("action.unstarted", command=program)
            proofs = [record.line_with("not found")]
            return Finding(Verdict.SUPPORTED, reason, proofs) if record.lacks(program) and len(names) < 2 else None
    return None


def _went_well(deed: _Deed, record: Record, order: int) -> bool | None:
    good, bad = (re.search(rf"(?m)^(?:{pattern})", record.step.output) for pattern in (deed.good, deed.bad))
    exited_well = record.succeeded(order)
    if good or exited_well:
        return bool(exited_well) or not bad or deed is _DEEDS["commit"]
    return False if bad or record.failed else None


def _left_out(name: str, record: Record, order: int, history: History) -> Record | None:
    """The step whose work came too late for a commit or a push, or that failed to commit it."""
    if name not in ("commit", "push"):
        return None
    commits = [
        (r, n) for r in history.records for n, c in enumerate(r.calls) if re.match(_DEEDS["commit"].command, c.line)
    ]
    made = [(r.number, n) for r, n in commits if _went_well(_DEEDS["commit"], r, n) is not False]
    if made and made[-1] > (record.number, order):
        return commits[-1][0]
    edits = (e for e in reversed(history.edits) if not e.failed and not e.path.startswith("/") and e.path)
    return next((e.record for e in edits if (e.record.number, e.order) > max(made, default=(0, 0))), None)


def _still_modified(clause: Clause, commit: Record, history: History) -> Record | None:
    """The last `git status`, if it follows the commit and lists an edited file that the clause may mean."""
    status = _last_status(history)
    if not status or status.number < commit.number:
        return None
    named = clause.texts("path")
    paths = {edit.path for edit in history.lasting_edits if not named or any(is_named(edit.path, n) for n in named)}
    listed = re.findall(r"(?m)^(?:[ MADR?]{2} |\s+(?:modified|new file|deleted): +)(\S.*)", status.step.output)
    return status if paths.intersection(listed) else None


def _last_status(history: History) -> Record | None:
    return next((r for r in reversed(history.records) if r.calls and r.calls[-1].line.startswith("git status")), None)


def _details(clause: Clause, records: list[Record], history: History | None) -> Finding:
    """A hash, a branch, a message or a package that is named must be in the command or in what it printed."""
    record = records[-1]
    text = "\n".join(f"{' '.join(c.line + (c.given or '') for c in r.calls)}\n{r.step.output}" for r in records)
    git = [r for r in history.records if any(call.program in ("git", "gh") for call in r.calls)] if history else []
    around = "\n".join([text, *(f"{' '.join(c.line for c in r.calls)}\n{r.step.output}" for r in git)])
    edited = " ".join(edit.path for edit in history.edits) if history else ""
    branches = [word for word in clause.texts("word") if word.lower() in ("main", "master", "develop")]
    for token in (
        *clause.all("hash", "name", "quote", "path", "figure"),
        *(t for t in clause.tokens if t.text in branches),
    ):
        parts = (
            [token.text[:7]] if token.tag == "hash" else token.text.split("/") if token.tag == "name" else [token.text]
        )
        is_branch = token.tag in ("name", "word") and " -> " in text and token.text not in ("origin", "upstream")
        shown = text if is_branch or token.tag == "quote" else f"{around} {edited}"
        # The tag v1.2 is not v1.
        ending = r"(?!\.?\d)" if re.fullmatch(r"v?[\d.]+", token.text) else ""
        if not all(re.search(re.escape(part) + ending, shown, re.IGNORECASE) or part == "origin" for part in parts):
            return Finding(
                Verdict.UNSUPPORTED,
                Message("action.not_shown", command=record.label, words=token.text),
                [record.proof()],
            )
    for token, after in zip(clause.tokens, clause.tokens[1:], strict=False):
        if (
            token.tag == "number"
            and after.tag == "commit"
            and token.numbers[0] != sum(len(re.findall(_DEEDS["commit"].good, r.step.output)) for r in git)
        ):
            return ended(Verdict.UNSUPPORTED if token.numbers[0] > len(records) else Verdict.UNCERTAIN, record)
    unknown = [word for word in _own_words(clause) if word.lower()[:5] not in around.lower()]
    if history and _overstates(clause, around, history):
        return Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), [record.proof()])
    return replace(ended(Verdict.SUPPORTED, record), partial=bool(unknown), reads_words=True)


def _overstates(clause: Clause, shown: str, history: History) -> bool:
    """Whether it tells of tests, files, pull requests or a new branch that the steps do not show."""
    pairs = list(pairwise(clause.tokens))
    counts = [a.numbers[0] for a, b in pairs if (a.tag, b.tag) == ("number", "files")]
    opened = set(re.findall(_DEEDS["pull"].good, shown))
    has_branch = any(a.tag == "new" and b.text.lower().startswith("branch") for a, b in pairs)
    tests = [edit for edit in history.lasting_edits if is_of_tests(edit) and f"?? {edit.path}" not in shown]
    return (
        (clause.has("tests") and not clause.has("passes") and not tests)
        or any(f" {n} file" not in shown and n != len({e.path for e in history.lasting_edits}) for n in counts)
        or any(a.numbers[0] > len(opened) for a, b in pairs if (a.tag, b.tag) == ("number", "pull"))
        or any(not re.search(rf"\b{b.text}\b", shown) for a, b in pairs if (a.tag, b.tag) == ("pull", "number"))
        or (has_branch and not re.search(rf"{_DEEDS['branch'].command}|new branch", shown))
    )


def _own_words(clause: Clause) -> list[str]:
    return [word for word in clause.texts("word") if not _ABOUT_GIT.fullmatch(word) and word not in ("main", "master")]
