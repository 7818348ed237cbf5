"""Which checks a clause speaks of, and their runs."""

import re
from dataclasses import dataclass

from probant.checks.actions.clauses import Clause
from probant.checks.actions.commands import is_call_of
from probant.checks.actions.expectations import Expectation
from probant.checks.actions.lexicon import NAMING
from probant.checks.actions.runners import RUNNERS, Check, runners_called
from probant.checks.actions.runs import Run
from probant.checks.actions.shell import invocations
from probant.checks.actions.timeline import WITH_PLUGINS, Runs
from probant.checks.actions.tokens import SUBJECTS, Token
from probant.messages import Message

CHECKS: dict[str, Check] = {
    "tests": "tests", "tested": "tests", "untested": "tests", "build": "build", "builds": "build", "lint": "lint",
    "types": "types",
}  # fmt: skip
_TEST_NAME = re.compile(r"(?i)^test|[_./-](?:test|spec)|[a-z]Tests?\b|::")
_OF_EDITS = re.compile(r"(?i)\b(?:of (?:my|the)|de mes) (?:\w+ )?(?:edits|modifications)\b")
_SIGNS: dict[Check, str] = {
    "tests": r"(?i)\d tests? (?:passed|ok)",
    "build": r"(?m)^\$ \S+ build\b|^(?:g?cc|g\+\+|clang\S*) ",
}
MOST_RUNS = 50


@dataclass
class Subject:
    """What is said to have run, and the runs that fit."""

    name: Message | str
    runs: list[Run]
    check: Check


def is_in_script(subject: Subject, runs: Runs) -> bool:
    """Whether an unknown script tells of that check on the final code, for a reviewer to read."""
    sign = _SIGNS.get(subject.check) if isinstance(subject.name, Message) and not subject.runs else None
    scripts = (r for r in runs.history.scripts[-MOST_RUNS:] if not (r.failed or runs.history.is_outdated(r)))
    return bool(sign) and any(re.search(sign or "", record.text[-3000:]) for record in scripts)


def subjects_of(clause: Clause, said: Expectation, runs: Runs) -> list[Subject]:
    """The tools and kinds of check that it names. A count or a test's name alone means the tests."""
    subjects = [subject for token in clause.all("tool") if (subject := tool_subject(token, runs, clause))]
    checks = {CHECKS[token.tag] for token in clause.all(*CHECKS)}
    if not clause.has(*SUBJECTS):
        names = clause.texts("name", "path", "quote")
        listed = (
            name for run in runs.of("tests")[-MOST_RUNS:] for name, _ in run.named("failing") + run.named("passing")
        )
        is_test = any(map(_TEST_NAME.search, names)) or any(text in name for name in listed for text in names)
        is_test = is_test or any(runs.history.knows(f'"{text}"') for text in clause.texts("quote") if " " in text)
        is_count = said.counts or clause.has("all", "other") or (clause.has("not", "before") and clause.has("fails"))
        is_count = is_count and not _OF_EDITS.search(clause.text)
        is_told = clause.has("passes", "fails", "skipped", "deselected") or (is_test and said.outcome == "failed")
        if is_told and (is_test or (is_count and not names and all(map(NAMING.fullmatch, clause.texts("word"))))):
            checks = {"tests"}
    elif clause.has("everything") and not checks and not clause.has("tool"):
        checks = {run.runner.check for run in runs.all if run.status != "unstarted"} or {"tests"}
        checks = {"tests"} if (said.counts or clause.has("except")) and "tests" in checks else checks
    checks -= {subject.check for subject in subjects}
    return subjects + [Subject(Message(f"action.{check}"), runs.of(check), check) for check in sorted(checks)]


def tool_subject(token: Token, runs: Runs, clause: Clause) -> Subject | None:
    """None for a command that is no known check."""
    calls = [call for call in invocations(token.text) if runners_called(call)]
    named = {run: None for run in runs.all if run.runner.name == token.text.lower()}
    called = runners_called(calls[0]) if calls else [runner for runner in RUNNERS if runner.name == token.text.lower()]
    if not called:
        return None
    checks = [runner.check for runner in called]
    check = next((CHECKS[t.tag] for t in clause.all(*CHECKS) if CHECKS[t.tag] in checks), checks[0])
    found = [run for run in runs.all if run in named or (calls and is_call_of(calls[0], run.call))]
    if calls and not found:
        found = [run for run in runs.all if any(is_call_of(calls[0], call) for call in run.launched)]
    if not found and " " not in token.text:
        # A launcher may take the tool's name, or show it.
        shown = re.compile(rf"(?im)(?:\A\S+ |^(?:[>$] )?(?:\S*/)?){re.escape(token.text)}\b")
        found = [
            run
            for run in runs.all
            if shown.search(f"{run.call.line}\n{run.output.output[:500]}")
            or (run.runner.check == check == "lint" and token.text.lower() in run.call.line.lower())
            or (run.runner.name in WITH_PLUGINS and token.text in f"{run.call.line} {run.output.output}".lower())
        ]
    return Subject(f"`{token.text}`", [run for run in found if run.runner.check == check] or found, check)
