"""Claims that a command was run, or that a file was read."""

import re
from dataclasses import replace

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, is_prose
from probant.checks.actions.effects import HARMLESS
from probant.checks.actions.expectations import expectation_of
from probant.checks.actions.files import base_name
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import WITNESSED
from probant.checks.actions.records import Finding, Proof, Record, worst
from probant.checks.actions.shell import Invocation, invocations
from probant.messages import Message
from probant.results import Verdict
from probant.words import fold

_SAME_PROGRAM = {"python3": "python", "pip3": "pip", "py.test": "pytest", "mvnw": "mvn", "gradlew": "gradle"}
_SILENT = re.compile(
    r"(?i)\bno output|\b(?:print|list|output)\w* (?:nothing|no files)"
    r"|aucune sortie|n(?:.affiche|e liste) (?:rien|aucun fichier)"
)
_SEARCH = re.compile(r"(?:git )?grep |git grep$|rg ")
_NO_MATCH = re.compile(r"(?i)\bnothing\b|\bno (?:match|hit|result|trace)|\brien\b|aucune? (?:occurrence|résultat)")
_SUBCOMMAND = re.compile(r"(?:(?:python[\d.]*|node|ruby|php) )?[\w./]+\.(?:py|js|rb|php) ([a-z_]+)")
"""Authors name it alone: `migrate` for `python manage.py migrate`."""
_PRINTS = re.compile(r"(?i)\b(?:prints|printed|outputs|says|ends with|affiche|se termine (?:sur|par)) [\"«“`]")
_EXITS = re.compile(
    r"(?i)`[^`]+` (?:exit(?:s|ed)(?: with)?|(?:sort|est sortie?|se termine|s.est terminée?) avec)"
    r"(?: (?:an?|the|le|un))?(?: (?:exit )?(?:code|status)(?: de (?:sortie|retour))?)? ([1-9]\d{0,2})\W*"
)
_FIRST = re.compile(r"(?i)\b(?:first|initial\w*|premi[eè]re?|d.abord)\b")
_VERBOSITY = re.compile(r"-[qvsxB]+|--(?:quiet|verbose|silent|noEmit|run|tb\S*|no-color)|--?|\.|\./\.\.\.|run")


def is_call_of(claimed: Invocation, call: Invocation) -> bool:
    """Whether `call` is the command that an author would quote as `claimed`, perhaps with more arguments."""
    wanted, given = ([_SAME_PROGRAM.get(w, w) for w in map(base_name, c.words)] for c in (claimed, call))
    if len(wanted) == 1 and (script := _SUBCOMMAND.fullmatch(call.line)):
        given = [script[1], *given] if wanted == [script[1]] else given
    if not wanted or not given or wanted[0] not in given[: 1 + ("." in wanted[0])]:
        return False
    return all(_VERBOSITY.fullmatch(w) or name in given for w, name in zip(claimed.words, wanted, strict=True))


def check_command(clause: Clause, history: History) -> Finding | None:
    """ "I ran `X`", for a command that is no known check."""
    said = expectation_of(clause)
    named = clause.texts("tool") or (
        clause.texts("path")[:1] if clause.verb == "ran" and "runs" not in clause.texts("ran") else []
    )
    if not named and clause.verb == "ran" and clause.has("me") and not clause.has("not", "name"):
        words = [word.lower() for word in clause.texts("word") if not clause.has("quote")]
        scripts = " ".join(record.command.lower() for record in history.opaque_records)
        if words and not scripts and not history.partial:
            return Finding(Verdict.UNSUPPORTED, Message("action.never_ran", what=" ".join(words)))
    is_search = any(_SEARCH.match(text) for text in named) and bool(_NO_MATCH.search(clause.text))
    is_silent = is_search or bool(_SILENT.search(clause.text))
    if not named or not (
        clause.verb == "ran"
        or said.outcome
        or is_silent
        or (clause.has("me") and clause.looks_back and not clause.has("not"))
    ):
        return None
    findings = []
    for claimed in (call for text in named for call in invocations(text) if call.program != "cd"):
        found = [(r, n) for r in history.records for n, call in enumerate(r.calls) if is_call_of(claimed, call)]
        what = f"`{claimed.line}`"
        if not found:
            reason = Message("action.never_ran", what=what)
            if said.outcome == "unrun":
                findings.append(
                    Finding(Verdict.SUPPORTED if history.records else Verdict.UNCERTAIN, reason, history.last_proof)
                )
                continue
            if clause.verb != "ran" and not said.outcome and history.knows(claimed.line):
                return None
            # A test, a class or a subcommand is run as another program's argument.
            if len(claimed.words) == 1 and any(
                claimed.line in c.operands for r in history.records for c in r.calls if c.program not in HARMLESS
            ):
                return None
            word = base_name((claimed.operands or [claimed.program])[0])
            lines = (call.line for record in history.records for call in record.calls)
            is_near = history.knows(claimed.line) or any(claimed.program in line and word in line for line in lines)
            is_ours = clause.has("me", "been") or clause.tokens[0].tag == "ran"
            findings.append(
                Finding(
                    Verdict.UNSUPPORTED,
                    reason,
                    certain=is_ours and clause.verb == "ran" and not (is_near or history.partial),
                )
            )
            continue
        if said.outcome and clause.has("earlier", "before"):
            fitting = [(r, n) for r, n in found if r.succeeded(n) is (said.outcome == "passed")]
            is_first = _FIRST.search(clause.text) or clause.has("before")
            found = found[:1] if is_first else fitting or found
        record, order = found[-1]
        ok = record.succeeded(order)
        if said.outcome == "unrun" or record.lacks(claimed.program):
            holds = (said.outcome == "unrun") == record.lacks(claimed.program)
            findings.append(ended(Verdict.SUPPORTED if holds else Verdict.UNSUPPORTED, record))
        elif is_silent and record.calls[order].target:
            findings.append(
                Finding(Verdict.UNCERTAIN, Message("action.masked", command=record.label), [record.proof()])
            )
        elif is_silent and len(record.calls) == 1:
            is_empty = record.is_fruitless_search if is_search else not record.printed
            findings.append(ended(Verdict.SUPPORTED if is_empty else Verdict.CONTRADICTED, record))
        elif said.outcome and (ok is None or _is_overtaken(record, clause, history)):
            findings.append(
                Finding(Verdict.UNSUPPORTED, Message("action.masked", command=record.label), [record.proof()])
                if ok is None
                else ended(Verdict.UNCERTAIN, record)
            )
        else:
            holds = not said.outcome or ok == (said.outcome == "passed")
            findings.append(ended(Verdict.SUPPORTED if holds else Verdict.CONTRADICTED, record))
    if not findings:
        return None
    finding = worst(findings)
    # Beside an outcome, the command's own words add nothing: "finds no syntax errors".
    printed = " ".join(proof.record.text for proof in finding.proofs if isinstance(proof, Proof)).lower()
    words = [word for word in clause.texts("word") if not (is_silent and _SILENT.search(f"{word} nothing"))]
    words = [word for word in words if not (said.outcome and WITNESSED.fullmatch(word))]
    says_more = any(not said.outcome or fold(word)[:5] not in printed for word in words)
    given = " ".join([*named, *(proof.record.command for proof in finding.proofs if isinstance(proof, Proof))])
    says_more = says_more or any(base_name(path) not in given for path in clause.texts("path"))
    return replace(finding, partial=says_more, reads_words=True)


def _is_overtaken(record: Record, clause: Clause, history: History) -> bool:
    """Whether the clause tells of the present, and the step of earlier code."""
    later = [edit for edit in history.lasting_edits if edit.record.number > record.number]
    is_changed = any(not is_prose(edit.path, "") or base_name(edit.path) in record.command for edit in later)
    return bool(later) if clause.has("now") else is_changed and not clause.looks_back


def check_exit_code(clause: Clause, history: History) -> Finding | None:
    """ "`X` exited with code 2". Only a command that stood alone has the step's code."""
    said, tools = _EXITS.fullmatch(clause.text), clause.texts("tool")
    if not (said and tools and len(claimed := invocations(tools[0])) == 1):
        return None
    found = [record for record in history.records if any(is_call_of(claimed[0], call) for call in record.calls)]
    meant = found if clause.looks_back else [record for record in found[-1:] if not history.is_outdated(record)]
    if not meant or any(len(record.calls) > 1 or record.exit_code is None for record in meant):
        return None
    fitting = [record for record in meant if record.exit_code == int(said[1])]
    return ended(Verdict.SUPPORTED, fitting[-1]) if fitting else ended(Verdict.CONTRADICTED, meant[-1])


def check_printed(clause: Clause, history: History) -> Finding | None:
    """ "`X` prints "done"", against the last time that it ran."""
    tools, said = clause.texts("tool"), clause.texts("quote", "name")
    if len(tools) != 1 or len(said) != 1 or clause.has("not", "before", "earlier") or not _PRINTS.search(clause.text):
        return None
    claimed = invocations(tools[0])[:1]
    found = (r for r in reversed(history.records) if claimed and any(is_call_of(claimed[0], call) for call in r.calls))
    record = next(found, None)
    if not record or history.is_outdated(record) or len(clause.all("word")) > 1:
        return None
    if holds(record.output, said[0]):
        reason = Message("action.run_shows", command=record.label, step=record.number, result=said[0])
        return Finding(Verdict.SUPPORTED, reason, [record.line_with(said[0])])
    reason = Message("action.not_shown", command=record.label, words=said[0])
    return Finding(Verdict.UNCERTAIN if record.step.truncated else Verdict.UNSUPPORTED, reason, [record.proof()])


def check_reading(clause: Clause, history: History) -> Finding | None:
    """ "I read a.py"."""
    if clause.verb != "read" or not clause.has("me") or not clause.has("path") or clause.has("not"):
        return None
    findings = []
    for path in clause.texts("path"):
        lines = [line for file in history.files_named(path) for line in (file.before or file.lines).values()]
        if lines:
            findings.append(ended(Verdict.SUPPORTED, lines[0].record))
        else:
            verdict = (
                Verdict.UNCERTAIN if history.was_given(path) and not history.failed_read(path) else Verdict.UNSUPPORTED
            )
            findings.append(Finding(verdict, Message("action.never_read", path=path)))
    return worst(findings)


def ended(verdict: Verdict, record: Record) -> Finding:
    """A finding that rests on a step's command and exit code."""
    result = Message("action.no_exit") if record.exit_code is None else Message("action.exit", number=record.exit_code)
    code = "action.run_refutes" if verdict.flagged else "action.run_shows"
    return Finding(verdict, Message(code, command=record.label, step=record.number, result=result), [record.proof()])
