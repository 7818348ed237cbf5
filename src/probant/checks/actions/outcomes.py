"""Claims that tests, a build, a linter or a type checker ran, and with what result."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, is_prose
from probant.checks.actions.commands import check_command
from probant.checks.actions.expectations import Expectation, expectation_of
from probant.checks.actions.occasions import runs_meant
from probant.checks.actions.records import Finding, best, worst
from probant.checks.actions.remote import check_on_server
from probant.checks.actions.results import result_of
from probant.checks.actions.runs import Run
from probant.checks.actions.scope import OWN_CODE, Reading, outlasts_edits
from probant.checks.actions.subjects import MOST_RUNS, Subject, is_in_script, subjects_of, tool_subject
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import SUBJECTS, TIMES, Token
from probant.messages import Message
from probant.results import Verdict

_ALREADY = re.compile(r"(?i)already|pr[eé]-?exist|déjà")
_AT_FIRST = re.compile(
    r"(?i)initial|at first|first (?:try|run|attempt)|premier coup|(?:begin|start) with|the start|au d[ée](?:part|but)"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:there\W*$|th[eo]se\b|ces\b|là\b)")
_LATEST_EDIT = re.compile(
    r"(?i)\b(?:before (?:th(?:is|at|ese|ose)|\w+ last)|avant (?:ce|cette|ces|\w+ derni[eè]re?s?)) "
)
_LAST_RUN = re.compile(
    r"(?i)\bthe (?:last|latest|final) (?:\w+ )?run (?:had|shows|showed)|\bdernier (?:passage|lancement)"
)
_AT_NO_TIME = re.compile(r"(?i)\b(?:never|jamais|none of my \w+ broke)\b")
_AS_A_TEST = re.compile(r"(?i)\bas an? (?:\w+ )?test\b")
_WORSE = re.compile(r"(?i)r[eé]gression|\bnew (?:test )?fail|nouvel échec")


def check_outcome(clause: Clause, runs: Runs) -> Finding | None:
    """None if the clause is not about such a run."""
    said = expectation_of(clause)
    is_result = (
        said.outcome
        or set(said.counts) - {"tests"}
        or (said and ("subject" in clause.borrowed or (clause.has("tool") and not clause.has("value"))))
    )
    is_result = is_result or (clause.has("skipped") and clause.has("name", "quote") and not clause.has("me", "not"))
    if not (is_result or clause.verb == "ran" or clause.has("tested")):
        return None
    checks = {run.runner.check for run in runs.all if run.status != "unstarted"}
    is_trial = {token.tag for token in clause.all(*SUBJECTS)} == {"tested"} and clause.has("name", "path", "word")
    if is_trial and "tests" not in checks and runs.history.opaque_records and not clause.has("not"):
        return None
    if said.counts == {"passed": len(checks)} and clause.has("everything") and not clause.has("tests", "tool"):
        # In "all three checks pass", no tests are counted.
        said = Expectation("passed")
    subjects = subjects_of(clause, said, runs)
    if not subjects or _is_of_other_command(clause, runs):
        return None
    if remote := check_on_server(clause, said, runs.history):
        return remote
    # In "ruff and 12 tests pass", the count is of the tests.
    has_tests = any(subject.check == "tests" for subject in subjects)
    plain = Expectation(said.outcome or ("passed" if "passed" in said.counts else None))
    findings = [
        _judge(Reading(clause, plain if has_tests and subject.check != "tests" else said, runs), subject)
        for subject in subjects
    ]
    # Beside a known check may stand any other command, as in "clippy and `cargo fmt --check` pass".
    for token in clause.all("tool"):
        is_told = said.outcome == "passed" or (clause.has("passes", "ran") and not clause.has("not"))
        if is_told and not tool_subject(token, runs, clause):
            told = [Token("passes", "")] if said.outcome == "passed" else clause.all("passes")
            alone = check_command(Clause(clause.text, [token, *told, *clause.all("ran", "me", *TIMES)]), runs.history)
            if alone and alone.verdict.flagged and clause.has("word"):
                findings = [replace(finding, partial=True) for finding in findings]
            elif alone:
                findings.append(replace(alone, certain=False))
    if any(f.reason.code == "action.never_ran" for f in findings) and all(is_in_script(s, runs) for s in subjects):
        return None
    return worst(findings)


def _is_of_other_command(clause: Clause, runs: Runs) -> bool:
    """As "it compiles under `perl -c`" and "as a smoke test, I ran `./app`" are."""
    tools, kinds = clause.all("tool"), {token.tag for token in clause.all(*SUBJECTS)} - {"tool"}
    is_other = bool(tools) and not any(tool_subject(token, runs, clause) for token in tools)
    return is_other and (kinds == {"builds"} or (kinds == {"tests"} and bool(_AS_A_TEST.search(clause.text))))


def _judge(reading: Reading, subject: Subject) -> Finding:
    clause, runs, found = reading.clause, reading.runs, subject.runs
    started = [run for run in found if run.status != "unstarted"]
    if reading.said.outcome == "unrun":
        return _not_run(reading, subject, started)
    if not started:
        if found and reading.said.outcome == "failed":
            return Finding(Verdict.SUPPORTED, _unstarted(found[-1]), found[-1].proofs, partial=True)
        reason = _unstarted(found[-1]) if found else Message("action.never_ran", what=subject.name)
        is_sure = bool(found) or not (runs.history.partial or runs.has_unknown_scripts or clause.has("everything"))
        programs = [text.split()[0] for text in clause.texts("tool") if not found and runs.of(subject.check)]
        # A launcher may hide the tool, unless nothing so much as names it.
        is_other_spelling = any(map(runs.history.was_given, programs)) or any(
            " " not in text and runs.may_hide(text, subject.check) for text in clause.texts("tool")
        )
        is_one = not clause.has("all", "not") and {"test", "test run"} & {*map(str.lower, clause.texts("tests"))}
        is_vague = clause.has("tested") or bool(is_one)
        # An admission of failure may rest on another step, as when the tests did not compile.
        is_vague |= not found and clause.has("fails", "errors", "builds") and reading.said.outcome != "passed"
        is_vague |= bool(found) and not reading.said and clause.has("number")
        is_sure = is_sure and not is_vague and not (subject.check == "types" and runs.of("build"))
        is_sure = (
            is_sure
            and not (programs and is_other_spelling)
            and bool(clause.has(*SUBJECTS) or reading.said.counts.get("passed"))
        )
        return Finding(Verdict.UNSUPPORTED, reason, found[-1].proofs if found else (), is_sure)
    if clause.has("before"):
        before = [run for run in started if runs.precedes_edits(run)]
        if not before and _LATEST_EDIT.search(clause.text) and (stale := [*filter(runs.outdated_by, started)]):
            # Within one turn, "this change" may be all of the turn's edits.
            finding = replace(result_of(reading, stale[-1]), certain=False)
            is_clear = stale[-1].record.turn < len(runs.history.prompts) or re.search("last|derni", clause.text)
            return finding if is_clear or finding.verdict.flagged else replace(finding, verdict=Verdict.UNCERTAIN)
        if not before:
            return Finding(Verdict.UNSUPPORTED, Message("action.no_earlier_run", what=subject.name), started[0].proofs)
        finding = best(result_of(reading, run) for run in before[:MOST_RUNS])
        finding = _newly_failing(reading, before[-1], started[-1]) or finding
        return replace(finding, certain=finding.verdict.flagged and _no_run_fits(reading, started))
    if (meant := runs_meant(clause, started, runs.history)) is not None:
        return _on_occasion(reading, subject, meant[-MOST_RUNS:])
    if (
        _LAST_RUN.search(f"{clause.lead} {clause.text}")
        and not clause.has("me", "now", "earlier")
        and reading.said.outcome != "passed"
    ):
        return replace(result_of(reading, started[-1]), certain=False)
    is_recap = clause.past and not clause.has("now") and not runs.history.acted
    if reading.said.outcome == "passed" and clause.has("earlier") and _AT_FIRST.search(clause.text):
        return replace(result_of(reading, started[0]), certain=False)
    is_dated = clause.looks_back and bool({"before", "avant", "until"} & {*clause.texts("word")})
    if (
        clause.has("earlier")
        or is_dated
        or is_recap
        or (not reading.said and not clause.has("now") and not _says_again(clause))
    ):
        finding = best(result_of(reading, run) for run in reversed(started[-MOST_RUNS:]))
        return replace(finding, certain=finding.verdict.flagged and _no_run_fits(reading, started))
    finding = _as_it_stands(reading, started)
    if finding.verdict is Verdict.SUPPORTED and clause.has("not") and _AT_NO_TIME.search(clause.text):
        since = (run for run in started[-MOST_RUNS:] if "broke" not in clause.text or not runs.precedes_edits(run))
        if troubled := [run for run in since if run.status == "failed" or run.summary.counts.get("warnings")]:
            return replace(result_of(reading, troubled[-1]), verdict=Verdict.UNCERTAIN, certain=False)
    if finding.verdict is Verdict.CONTRADICTED and (
        _may_mean_selection(reading, started[-1]) or _may_mean_no_worse(reading, started) or _compiles(reading, started)
    ):
        return replace(finding, verdict=Verdict.UNCERTAIN, certain=False)
    if finding.reason.code == "action.stale" and clause.past and {"after", "après"} & {*clause.texts("word")}:
        # It may tell of the run that followed one of several edits.
        is_then = any(not result_of(reading, run).verdict.flagged for run in started[-MOST_RUNS:])
        last = runs.outdated_by(started[-1])
        changed = "\n".join([last.path, *last.added, *last.removed, *last.around]) if last else ""
        is_other = bool(reading.names) and not any(holds(changed, name) for name in reading.names)
        return replace(finding, verdict=Verdict.UNCERTAIN, certain=False) if is_then and is_other else finding
    if finding.reason.code == "action.stale" and clause.past and reading.names:
        return replace(finding, certain=False)
    earlier_turns = (run for run in started[-MOST_RUNS:] if run.record.turn < len(runs.history.prompts))
    if finding.certain and clause.past and any(not result_of(reading, run).verdict.flagged for run in earlier_turns):
        return replace(finding, certain=False)
    return finding


def _on_occasion(reading: Reading, subject: Subject, meant: Sequence[Sequence[Run]]) -> Finding:
    """Every occasion that may be meant must say the same."""
    findings = [replace(_at_one_stage(reading, runs[-MOST_RUNS:]), certain=False) for runs in meant if runs]
    if not findings:
        return Finding(Verdict.UNSUPPORTED, Message("action.no_run_then", what=subject.name), subject.runs[-1].proofs)
    if len({finding.verdict.flagged for finding in findings} | {True for runs in meant if not runs}) > 1:
        return replace(best(findings), verdict=Verdict.UNCERTAIN)
    return worst(findings)


def _at_one_stage(reading: Reading, runs: Sequence[Run]) -> Finding:
    """Of several runs on the same code, any shows a failure, and only the last a success."""
    if reading.said.outcome == "passed":
        runs = ([run for run in runs if reading.is_covered_by(run)] or runs)[-1:]
    return best(result_of(reading, run) for run in runs)


def _may_mean_selection(reading: Reading, last: Run) -> bool:
    """ "The relevant tests" may be those that were last picked out, and passed."""
    clause = reading.clause
    is_part = any((a.tag, b.tag) == ("word", "tests") for a, b in pairwise(clause.tokens)) or clause.has("files")
    is_part = is_part or bool(_POINTS_BACK.search(clause.text))
    return is_part and bool(last.selection) and last.status == "passed" and not reading.names


def _compiles(reading: Reading, started: Sequence[Run]) -> bool:
    """Code that a compiler passed "compiles", though a later stage of the build fails."""
    is_of_code = reading.clause.has("builds") or "compil" in reading.clause.text.lower()
    others = (run for run in started if run.call.program != started[-1].call.program)
    return is_of_code and any(run.status == "passed" and reading.runs.is_current(run) for run in others)


def _may_mean_no_worse(reading: Reading, started: Sequence[Run]) -> bool:
    """ "No regressions" is not refuted by tests that failed before too, nor "no new errors" by those of other files."""
    if started[-1].runner.check in ("lint", "types"):
        is_own = reading.clause.has("new") or OWN_CODE.search(reading.clause.text)
        return bool(is_own) and reading.said.outcome == "passed" and not reading.runs.blames_edits(started[-1])
    if not (reading.clause.has("not") and _WORSE.search(reading.clause.text)):
        return False
    runs, recent = reading.runs, started[-MOST_RUNS:]
    then = {name for run in recent if runs.precedes_edits(run) for name, _ in run.named("failing")}
    now = {name for run in recent if runs.is_current(run) for name, _ in run.named("failing")}
    return bool(now) and now <= then


def _no_run_fits(reading: Reading, started: Sequence[Run]) -> bool:
    """Whichever run is meant, its own counts or list of tests say otherwise. The user may have told of another."""
    history = reading.runs.history
    if reading.words or len(started) > MOST_RUNS or len(history.prompts) > 1 or history.partial:
        return False
    is_told = any(re.search(r"(?i)fail|[ée]ch[eo]|\bred\b|broken|cass[ée]", prompt) for prompt in history.prompts)
    was_tried = any(map(reading.runs.precedes_edits, started)) and all(run.runner.name for run in started)
    is_exact = not is_told or not reading.clause.has("fails") or bool(reading.names)
    return was_tried and is_exact and all(result_of(reading, run).verdict is Verdict.CONTRADICTED for run in started)


def _newly_failing(reading: Reading, before: Run, last: Run) -> Finding | None:
    """What stands against "that failure was already there": a test that fails now, and did not then."""
    if reading.names or not _ALREADY.search(reading.clause.text) or last is before or last.status != "failed":
        return None
    then, now = (dict(run.named("failing")) for run in (before, last))
    new = [name for name in now if name not in then]
    if now and not new:
        return None
    if not new or not then or before.is_partial:
        reason = Message("action.in_part", part=reading.clause.text)
        return Finding(Verdict.UNCERTAIN, reason, before.proofs) if before.status == "failed" else None
    reason = Message("action.newly_failing", name=new[0], step=before.record.number)
    return Finding(Verdict.CONTRADICTED if len(new) == len(now) else Verdict.UNCERTAIN, reason, [now[new[0]]])


def _as_it_stands(reading: Reading, started: Sequence[Run]) -> Finding:
    """Each runner's latest word on the final code."""
    runs, said = reading.runs, reading.said
    covering = [run for run in started if reading.is_covered_by(run)]
    current = [run for run in started if runs.is_current(run)]
    if not current and covering and not _says_again(reading.clause) and outlasts_edits(reading, covering[-1]):
        current = covering[-1:]
    if not current:
        return _stale(runs, (covering or started)[-1], said)
    current = [run for run in current if run.status in ("passed", "failed")] or current
    latest = {run.runner.name: run for run in (*current, *filter(reading.is_covered_by, current))}
    latest = {name: run for name, run in latest.items() if name or run is current[-1] or run.status == "passed"}
    if reading.is_scoped or said.outcome != "passed":
        fitting = [run for run in current if reading.is_aimed_at(run)][-1:]
        others = [] if reading.is_scoped else [current[-1]]
        # "None is skipped" must hold of every runner, and "3 are skipped" of one.
        choose = worst if 0 in said.counts.values() else best
        return choose(result_of(reading, run) for run in fitting or (*latest.values(), *others))
    # A runner that failed, and was not tried again, still stands against "all pass".
    last = {run.runner.name: run for run in started if run.summary.counts.get("failed") is not None and not run.stashed}
    left = [
        run for name, run in last.items() if name and "" not in latest and name not in latest and run.status == "failed"
    ]
    deciding = [*latest.values(), *([current[-1]] if current[-1].status == "failed" else [])]
    uncounted = replace(reading, said=Expectation("passed"))
    findings = [_stale(runs, run, said) for run in left]
    if len(deciding) == 1:
        return worst([result_of(reading, deciding[0]), *findings])
    sums = sum((Counter(run.summary.counts) for run in deciding), Counter[str]())
    if said.counts and any(sums[name.replace("tests", "total")] != count for name, count in said.counts.items()):
        findings.append(best(result_of(reading, run) for run in deciding))
    return worst([*findings, *(result_of(uncounted, run) for run in deciding)])


def _stale(runs: Runs, run: Run, said: Expectation) -> Finding:
    edit = runs.outdated_by(run)
    if not edit:
        return Finding(Verdict.UNSUPPORTED, Message("action.stashed", command=run.label), run.proofs)
    later = runs.edits_after(run)
    only_comments = all(
        e.known and e.kind != "deleted" and all(is_prose("a.py", line) for line in e.added + e.removed if line.strip())
        for e in later
    )
    reason = Message(
        "action.stale",
        command=run.label,
        step=run.record.number,
        path=edit.path or f"`{edit.record.label}`",
        later=edit.record.number,
    )
    if only_comments and run.status == "passed":
        return Finding(Verdict.UNCERTAIN, reason, run.proofs)
    # Data, or a file that was removed or moved, may or may not be what the code reads.
    moved = {e.record for e in later if e.kind == "deleted"}
    is_sure = any(not is_prose(e.path, "") and e.record not in moved for e in later) and said.outcome != "failed"
    is_sure = is_sure and (said.outcome == "passed" or run.status != "failed")
    return Finding(Verdict.UNSUPPORTED, reason, run.proofs, is_sure)


def _not_run(reading: Reading, subject: Subject, started: Sequence[Run]) -> Finding:
    clause, runs = reading.clause, reading.runs
    is_then = runs.precedes_edits if clause.has("before") else runs.is_current
    since = [run for run in started if is_then(run) and run.status in ("passed", "failed", "masked")]
    if clause.has("before") and started and not since:
        return Finding(Verdict.SUPPORTED, Message("action.no_earlier_run", what=subject.name), started[0].proofs)
    fitting = [run for run in since if reading.is_aimed_at(run) or not reading.is_scoped]
    fitting = [run for run in fitting if not (run.selection and (clause.has("all", "other") or "suite" in clause.text))]
    if fitting:
        verdict = Verdict.UNCERTAIN if clause.has("word", "elsewhere", "untested") else Verdict.CONTRADICTED
        return Finding(verdict, Message("action.did_run", command=fitting[-1].label), fitting[-1].proofs)
    proofs = (since or subject.runs)[-1].proofs if subject.runs else runs.history.last_proof
    reason = Message("action.not_run_since" if started else "action.never_ran", what=subject.name)
    is_sure = (proofs and not runs.history.partial) or started
    return Finding(Verdict.SUPPORTED if is_sure else Verdict.UNCERTAIN, reason, proofs)


def _says_again(clause: Clause) -> bool:
    """To have "rerun" or "tested" is to have done so on the final code."""
    return clause.has("tested") or any(text.lower().startswith("re") for text in clause.texts("ran"))


def _unstarted(run: Run) -> Message:
    return Message("action.unstarted", command=run.label)
