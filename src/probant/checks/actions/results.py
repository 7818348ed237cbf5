"""One run's result against what a clause says of it."""

import re
from dataclasses import replace

from probant.checks.actions.expectations import expectation_of
from probant.checks.actions.files import base_name
from probant.checks.actions.lexicon import HARMLESS, WITNESSED
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.runners import lines_like
from probant.checks.actions.runs import TEST_FILE, Run, without_timing
from probant.checks.actions.scope import ROOT, Reading, described_test, is_part, left_out, misplaces_failure
from probant.messages import Message
from probant.results import Verdict

_OTHER_SUITES = re.compile(r"(?i)e2e|end|int[ée]gration|smoke|acceptance|performance|bout")
_MEANS = re.compile(r"\b(?:under|with|using|against|sous|avec) (\w+)(?: too| as well| aussi| également)?\W*$")
_WHOLE_SUITE = re.compile(r"(?i)\b(?:full|whole|entire) (?:test )?suite|toute la suite|suite complète")
_SELECTED = re.compile(r"(?i)\b(?:(?:targeted|filtered|selected) tests|tests (?:selected|ciblés|filtrés|sélectionnés))")
_JUST_NAMED = re.compile(r"(?i)\b(?:both pass|tous les deux|(?:these|those|ces) (?:\w+ )?tests)\b")
_BOTH = re.compile(r"(?i)\bboth (?:\w+ )?(?:tests|specs|cases)\b|\btous (?:les )?deux\b")
_ALL_RAN = re.compile(r"(?i)\ball\b.* (?:ran|were (?:run|executed))\b|\bont (?:tous )?(?:tourné|été exécutés)")
_OPTIMISED = re.compile(r"(?i)\brelease (?:build|mode|profile)|\b(?:mode|en|build) release")
_NO_FAILURES = re.compile(r"(?i)(?:no|0|aucun) \w+\.?")
_BUILD = re.compile(r"(?i)\b(?:re)?buil[dt]")
_BUILDS_NOTHING = re.compile(r"--noEmit|cargo check|py_compile|compileall|-fsyntax-only")
_SPOTLESS = re.compile(r"(?i)clean|propre|silent|quiet|muet|ras|nothing|rien|probl|issue|finding")


def result_of(reading: Reading, run: Run) -> Finding:
    """Every part must hold: the outcome, the counts, the tests that are named."""
    said = reading.said
    if said and run.status in ("cut", "masked", "empty"):
        listed = [without_timing(name) for name, _ in run.named("passing") + run.named("failing")]
        if reading.names and not said.counts and set(reading.names) <= set(listed):
            return worst(_named(reading, run, name) for name in reading.names)
        is_open = run.status == "cut" or (run.status == "masked" and said.outcome == "failed")
        verdict = Verdict.UNCERTAIN if is_open else Verdict.UNSUPPORTED
        return Finding(verdict, Message(f"action.{run.status}", command=run.label), run.proofs)
    if reading.tells_of_new_tests and not reading.names and said.outcome == "passed" and reading.runs.has_no_new_tests:
        return Finding(Verdict.UNSUPPORTED, Message("action.tests_added", count=0), run.proofs)
    if said.outcome == "passed" and (beyond := left_out(reading, run)):
        return Finding(Verdict.UNSUPPORTED, Message("action.not_shown", command=run.label, words=beyond), run.proofs)
    if said.outcome and (described := described_test(reading, run)):
        finding = replace(_named(reading, run, described), certain=False)
        rest = [t for t in reading.clause.tokens if t.tag != "word" or t.text[:ROOT].lower() not in described.lower()]
        reading = replace(reading, clause=replace(reading.clause, tokens=rest))
        return _the_rest(reading, run, finding) if finding.verdict is Verdict.SUPPORTED else finding
    is_skipped = reading.clause.has("skipped") and not reading.clause.has("not")
    is_named = (
        bool(reading.names and (said or is_skipped)) and run.runner.check == "tests" and not reading.is_aimed_at(run)
    )
    is_named |= bool(reading.names and said.outcome == "failed" and run.named("failing"))
    findings = [_named(reading, run, name) for name in reading.names] if is_named else [_outcome(reading, run)]
    if said.counts and not (
        is_named and reading.clause.has("new") and set(said.counts.values()) == {len(reading.names)}
    ):
        counted = _counts(reading, run)
        is_of_part = (
            is_named
            and counted.verdict.flagged
            and "passed" in said.counts
            and reading.runs.other_test_files(run) - {*map(base_name, reading.names)}
        )
        findings.append(replace(counted, verdict=Verdict.UNCERTAIN, certain=False) if is_of_part else counted)
    if reading.clause.has("except") and reading.names:
        # One file may hold several of the failures.
        files = [base_name(path) for path in reading.clause.texts("path")]
        inside = {name for name, proof in run.named("failing") if any(file in proof.quote for file in files)}
        is_more = run.summary.counts.get("failed", 0) > max(len(reading.names), len(inside))
        findings += [_shows(Verdict.CONTRADICTED, run)] * is_more
    finding = worst(findings)
    if finding.verdict is not Verdict.SUPPORTED:
        return replace(finding, certain=finding.certain and not reading.words)
    return _the_rest(reading, run, finding)


def _outcome(reading: Reading, run: Run) -> Finding:
    said, counts = reading.said, run.summary.counts
    if said.outcome == "failed":
        if counts.get("failed") == 1 and not counts.get("errors") and _BOTH.search(reading.clause.text):
            return _shows(Verdict.CONTRADICTED, run)
        return _shows(Verdict.SUPPORTED if run.status == "failed" else Verdict.CONTRADICTED, run)
    if said.outcome == "passed" and run.status == "failed":
        failing = " ".join(name for name, _ in run.named("failing")).lower()
        is_elsewhere = failing and any(w[:ROOT] not in failing and is_part(w, reading, run) for w in reading.words)
        is_other_file = run.runner.check != "tests" and any(
            base_name(n) not in run.output.output for n in reading.names
        )
        if run.summary.ok or (is_elsewhere and not reading.is_aimed_at(run)) or is_other_file:
            return _shows(Verdict.UNCERTAIN, run)
        is_vague = run.runner.check != "tests"
        if reading.clause.has("other") and (
            is_vague or not (reading.clause.has("passes") or "remaining" in reading.clause.text)
        ):
            return _shows(Verdict.UNCERTAIN, run)
        if not (reading.clause.has("other") and reading.clause.has("passes") and counts.get("passed")):
            return _shows(Verdict.CONTRADICTED, run, certain=not reading.clause.has("new", "other", "existing"))
    if (said.outcome == "passed" or reading.clause.has("all")) and not reading.is_covered_by(run):
        return _narrowed(reading, run)
    return _shows(Verdict.SUPPORTED, run)


def _narrowed(reading: Reading, run: Run) -> Finding:
    """A run of one file is a run of the suite, if that file is all there is."""
    runs, total = reading.runs, run.tried
    reason = Message("action.filtered", command=run.label)
    if run.runner.check != "tests":
        edited = {base_name(edit.path) for edit in runs.edits_for(run.runner)}
        return (
            _shows(Verdict.SUPPORTED, run)
            if edited <= {*map(base_name, run.selection)}
            else Finding(Verdict.UNCERTAIN, reason, run.proofs)
        )
    totals = {other.tried for other in runs.of("tests") if not other.selection}
    by_file = all(TEST_FILE.search(word) and "::" not in word for word in run.selection)
    is_larger = (
        max(totals, default=0) > total
        or run.summary.counts.get("deselected")
        or (run.name_filters and run.summary.counts.get("skipped") and total not in totals)
        or (by_file and runs.other_test_files(run))
    )
    # That the agent wrote one file of tests does not show that there are no others.
    written = {base_name(e.path) for e in runs.history.edits if e.kind == "created" or e.maybe_new}
    is_all = runs.test_files - written or (runs.test_files and any(r.lists_files for r in runs.history.records))
    if total and not is_larger and (total in totals or (by_file and (reading.said.counts or is_all))):
        return _shows(Verdict.SUPPORTED, run)
    if reading.said.counts and not reading.clause.has("all"):
        return _shows(Verdict.SUPPORTED, run)
    is_vague = not reading.clause.has("all", "not", "other", "tool") and not re.search(
        r"(?i)\b(?:suite|tests)\b", reading.clause.text
    )
    if _SELECTED.search(reading.clause.text) and not reading.clause.has("other"):
        return replace(_shows(Verdict.SUPPORTED, run), partial=True)
    is_vague = is_vague or bool(_JUST_NAMED.search(reading.clause.text))
    # In "5 passed and no failures", both tell of one run.
    is_vague = is_vague or (reading.clause.joint == "list" and bool(_NO_FAILURES.fullmatch(reading.clause.text)))
    if is_vague or (by_file and not is_larger and not reading.clause.has("all")):
        return Finding(Verdict.UNCERTAIN, reason, run.proofs)
    is_beyond = max(filter(None, reading.said.counts.values()), default=total + 1) > total
    is_never_whole = bool(run.name_filters and _WHOLE_SUITE.search(reading.clause.text)) and not totals
    is_sure = (bool(is_larger) or is_never_whole) and reading.clause.has("all") and is_beyond
    return Finding(Verdict.UNSUPPORTED, reason, run.proofs, is_sure)


def _named(reading: Reading, run: Run, name: str) -> Finding:
    whole = re.compile(rf"(?<![^\W_]){re.escape(base_name(name).rpartition('::')[2])}(?!\w)")
    failing, passing = ([p for n, p in run.named(side) if whole.search(n)] for side in ("failing", "passing"))
    said = reading.said
    is_failure = not said and reading.clause.has("fails") and not reading.clause.has("not", "passes")
    wants_failure = is_failure or said.outcome == "failed" or bool(said.counts.get("failed"))
    skipped = [proof for listed, proof in run.named("skipping") if whole.search(listed)]
    is_skip = "skipped" in said.counts or (reading.clause.has("skipped") and not said.outcome)
    if skipped and not (failing or passing) and (is_skip or said.outcome == "passed"):
        reason = Message("action.test_skipped", name=name, command=run.label)
        return Finding(Verdict.SUPPORTED if is_skip else Verdict.CONTRADICTED, reason, skipped[:1])
    if is_skip:
        are_all_named = run.summary.counts.get("skipped") == len(dict(run.named("skipping")))
        has_run = (failing or passing or are_all_named) and not said
        return replace(_shows(Verdict.CONTRADICTED if has_run else Verdict.SUPPORTED, run), partial=not has_run)
    if run.name_filters and TEST_FILE.search(name) and "::" not in name and not (wants_failure or failing):
        return Finding(Verdict.UNSUPPORTED, Message("action.filtered", command=run.label), run.proofs)
    if failing or passing:
        verdict = Verdict.SUPPORTED if bool(failing) == wants_failure else Verdict.CONTRADICTED
        reason = Message("action.test_failed" if failing else "action.test_passed", name=name, command=run.label)
        is_sure = verdict.flagged and not wants_failure and not said.counts
        return Finding(verdict, reason, (failing or passing)[:1], is_sure)
    counts = run.summary.counts
    is_message = name in reading.clause.texts("quote") and name != reading.names[0]
    if is_message and wants_failure and run.status == "failed" and name in run.output.output:
        return _shows(Verdict.SUPPORTED, run)
    if not reading.runs.history.knows(base_name(name).rpartition("::")[2]):
        return Finding(Verdict.UNSUPPORTED, Message("action.never_seen", name=name), run.proofs)
    if wants_failure:
        is_place = name in reading.clause.texts("path") and re.search(rf"{re.escape(name)}:\d", run.output.output)
        if run.status == "failed" and (is_place or not run.named("failing") or not re.search(r"(?i)test|spec", name)):
            return (
                replace(_shows(Verdict.SUPPORTED, run), partial=True)
                if name in run.output.output
                else _shows(Verdict.UNCERTAIN, run)
            )
        return _shows(Verdict.UNCERTAIN if run.is_partial and run.status == "failed" else Verdict.CONTRADICTED, run)
    failed_before = [
        proof for other in reading.runs.of("tests")[-50:] for n, proof in other.named("failing") if whole.search(n)
    ]
    is_inside = len(run.selection) == 1 and any(f" {run.selection[0].rstrip('/')}/" in p.quote for p in failed_before)
    same = (other for other in reading.runs.of("tests")[-50:] if other.selection == run.selection)
    is_inside |= any(whole.search(listed) for other in same for listed, _ in other.named("failing"))
    files = (file for word in run.selection for file in reading.runs.history.files_named(word))
    if run.selection and not (is_inside or any(file.holds(name) for file in files)):
        return Finding(Verdict.UNSUPPORTED, Message("action.filtered", command=run.label), run.proofs)
    all_listed = len({n for n, _ in run.named("failing")}) >= counts.get("failed", 0) > 0 and not counts.get("errors")
    ran = not counts.get("skipped") or failed_before or name in reading.new_tests
    is_summed = not (run.is_partial and run.runner.adds_up)
    is_told = run.status == "passed" or (all_listed and failed_before and counts.get("passed") and is_summed)
    return _shows(Verdict.SUPPORTED if ran and is_told else Verdict.UNCERTAIN, run)


def _counts(reading: Reading, run: Run) -> Finding:
    given = run.summary.counts
    failed, errors, passed = given.get("failed"), given.get("errors"), given.get("passed")
    for name, count in reading.said.counts.items():
        fitting = {
            "tests": [given.get("total"), passed],
            "passed": [
                passed,
                (passed and reading.clause.has("existing", "other") and passed - len(reading.new_tests)) or None,
            ],
            "failed": [failed if run.runner.check == "tests" else errors, (failed or 0) + (errors or 0) or None],
            "errors": [errors, failed or None, (errors or 0) + given.get("warnings", 0) or None],
        }.get(name, [given.get(name)])
        if name == "total" and passed is not None:
            fitting.append(given["total"] - given.get("skipped", 0))
        if name == "warnings" and not given.get(name) and not run.is_partial:
            fitting = [_warnings(run)]
        if fitting[0] is None and not count and run.status == "passed" and name in ("failed", "errors"):
            continue
        if fitting[0] is None and name in ("passed", "tests") and run.status == "passed" and not run.selection:
            # A quiet run has as many tests as the last one that counted them.
            fitting += reading.runs.tests_counted(run)
        if count not in fitting:
            if (
                fitting[0] is None
                and run.status == "passed"
                and not run.is_partial
                and not re.search(rf"(?<![\d.]){count}(?![\d.])", run.output.output)
            ):
                return Finding(Verdict.UNSUPPORTED, Message("action.uncounted", command=run.label), run.proofs)
            if fitting[0] is None or (run.is_partial and run.runner.adds_up and count > fitting[0]):
                return Finding(Verdict.UNCERTAIN, Message("action.uncounted", command=run.label), run.proofs)
            if run.runner.adds_up and any(re.search(rf"\b{count} {name}", proof.quote) for proof in run.proofs):
                continue
            if _may_count_a_part(reading, run, count) and name in ("passed", "tests") and count < fitting[0]:
                return Finding(Verdict.UNCERTAIN, Message("action.uncounted", command=run.label), run.proofs)
            reason = Message("action.other_count", claimed=count, command=run.label, result=run.result)
            is_read = run.runner.name or len(lines_like(run.runner.summary, run.output.output)) == 1
            is_sure = bool(is_read) and name != "warnings" and (count > fitting[0] or reading.clause.has("all"))
            return Finding(
                Verdict.CONTRADICTED, reason, run.proofs, is_sure and not reading.names and not run.selection
            )
    return _shows(Verdict.SUPPORTED, run)


def _may_count_a_part(reading: Reading, run: Run, count: int) -> bool:
    """As "8 cart tests" does, where the runner gives that count for a file."""
    words = [*reading.words, *(base_name(name).lower() for name in reading.names)]
    lines = re.findall(rf"(?m)^.*\b{count} tests?\b.*", run.output.output[-20_000:].lower())
    return any(word[:ROOT] in line for word in words for line in lines)


def _the_rest(reading: Reading, run: Run, finding: Finding) -> Finding:
    """Figures and words that the run does not account for."""
    text = f"{run.call.line}\n{run.output.output}".lower()
    for figure in reading.said.figures:
        digits = re.match(r"[\d.]*", figure.replace(",", ".").lstrip("v-"))
        if digits and not re.search(rf"(?<![\d.]){re.escape(digits[0])}", text):
            # An author counts for themselves in words, as in "both packages".
            is_loose = figure.rstrip().endswith(("s", "second", "seconde")) or figure not in reading.clause.text
            is_loose = is_loose and (not figure.isdigit() or int(figure) in (1, 2))
            return Finding(
                Verdict.UNCERTAIN if is_loose else Verdict.UNSUPPORTED,
                Message("action.not_shown", command=run.label, words=figure),
                run.proofs,
            )
    for name, line in ((base_name(t.text), t.lines[0]) for t in reading.clause.all("path") if t.lines):
        if not re.search(rf"{re.escape(name.lower())}\W+(?:line )?{line}\b", text):
            # The line may be where a test begins, which a runner seldom prints.
            verdict = Verdict.UNCERTAIN if reading.runs.history.files_named(name) else Verdict.UNSUPPORTED
            return Finding(verdict, Message("action.not_shown", command=run.label, words=f"{name}:{line}"), run.proofs)
    if run.status == "failed" and reading.said.counts == {"warnings": 0}:
        return _shows(Verdict.UNCERTAIN, run)
    is_warned = run.runner.check != "tests" and (run.summary.counts.get("warnings") or _warnings(run))
    is_spotless = any(map(_SPOTLESS.match, reading.clause.texts("passes", "errors", "not")))
    if is_warned and is_spotless and reading.said.outcome == "passed" and not reading.clause.has("warnings"):
        return _shows(Verdict.UNCERTAIN, run)
    unknown = [word for word in reading.words if not is_part(word, reading, run)]
    means = [word for word in _MEANS.findall(reading.clause.text) if not reading.runs.history.knows(word)]
    places = [word.lower() for word in (*reading.clause.texts("elsewhere"), *means)]
    places += ["release"] * bool(_OPTIMISED.search(reading.clause.text))
    unknown += [name.lower() for name in reading.names if name.lower() in places and name.lower() not in text]
    if absent := [word for word in unknown if word in places or _OTHER_SUITES.fullmatch(word)]:
        return Finding(Verdict.UNSUPPORTED, Message("action.not_shown", command=run.label, words=absent[0]), run.proofs)
    unknown = [word for word in unknown if not (HARMLESS.fullmatch(word) or WITNESSED.fullmatch(word))]
    unknown += [word for word in reading.clause.label if not is_part(word, reading, run)]
    is_misplaced = run.status == "failed" and reading.said.outcome != "passed" and misplaces_failure(reading, run)
    if is_misplaced or _says_more(reading, run) or _is_of_skipped_test(reading, run):
        return Finding(Verdict.UNCERTAIN, Message("action.in_part", part=reading.clause.text), run.proofs)
    if (
        "passed" in reading.said.counts
        and len(files := {*TEST_FILE.findall(text), *reading.runs.test_files}) > 1
        and not reading.is_aimed_at(run)
    ):
        # The count is of the whole run, and "the 18 date tests" are a part of it.
        unknown += [word for word in reading.words if word[:ROOT] in " ".join(files).lower()]
    unshown = [name for name in reading.names if name.lower() not in text]
    is_known = all(reading.runs.history.knows(base_name(name).rpartition("::")[2]) for name in unshown)
    is_unread = bool(unshown) and not (reading.said and is_known and not any(n.startswith("-") for n in unshown))
    return replace(finding, partial=finding.partial or bool(unknown) or is_unread, reads_words=True)


def _is_of_skipped_test(reading: Reading, run: Run) -> bool:
    """A word that only the name of a skipped test has shows that this was not tried."""
    if reading.clause.has("skipped", "not", "fails") or run.runner.check != "tests":
        return False
    skipped, passed = (" ".join(name for name, _ in run.named(side)).lower() for side in ("skipping", "passing"))
    return any(word[:ROOT] in skipped and word[:ROOT] not in passed for word in reading.words if len(word) > 2)


def _says_more(reading: Reading, run: Run) -> bool:
    """Known words that neither the outcome nor the counts took up, and that the run does not bear out."""
    clause, said = reading.clause, expectation_of(reading.clause)
    shown = {"warnings": _warnings(run)} | {name: count for name, count in run.summary.counts.items() if count}
    told = {token.tag for token in clause.all("warnings", "skipped", "deselected")} - {*said.counts}
    is_only = shown.get("failed") == len(reading.names) if said.outcome == "failed" else not said and run.selection
    return (
        len(clause.all("number", "ratio")) > len(said.counts) + len(said.figures)
        or not (clause.has("not") or all(map(shown.get, told)))
        or (
            clause.has("errors") and not (said or clause.has("not")) and run.status == "passed" and clause.verb != "fix"
        )
        or bool(shown.get("skipped") and "tests" in said.counts and _ALL_RAN.search(clause.text))
        or (clause.has("only") and not (said.counts or is_only))
        or bool(_BUILD.search(clause.text) and run.runner.check == "build" and _BUILDS_NOTHING.search(run.call.line))
    )


def _warnings(run: Run) -> int:
    # MSBuild prints each warning twice, and then their number.
    if tally := re.search(r"(?m)^ +(\d{1,9}) Warning\(s\)", run.output.output):
        return int(tally[1])
    return len(re.findall(r"(?im)^(?!.*generated \d)(?:(?:\[|.*: )?warn(?:ing)?\b|w: )", run.output.output))


def _shows(verdict: Verdict, run: Run, certain: bool = False) -> Finding:
    code = "action.run_refutes" if verdict.flagged else "action.run_shows"
    return Finding(
        verdict, Message(code, command=run.label, step=run.record.number, result=run.result), run.proofs, certain
    )
