"""All that probant says to its agents' models."""

import json
import platform
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from probant.agent.outputs import DATA_NOTICE, defused, for_model
from probant.config import Mode
from probant.results import CheckedClaim, Result
from probant.transcripts.events import Step

_WORKING = """\
You work in the folder {workspace}, on {system}; paths are relative to it. {mode}
Read before you edit, change no more than the task needs, and run the relevant tests after your last edit. \
Make independent calls in the same turn. If a call is refused, do not try to get round the refusal: say so.
{data}"""

_REPORTING = """\
End with a short report, in the language of the task. A program checks each of its claims against what your \
tools returned; your own words are no evidence. Cite a source for each claim: [path:line] for a file that you \
read, [step N] for another tool result. Copy figures and names exactly. Say what failed or was left undone. \
"Not found" is a good answer: say it, and where you looked, rather than guess."""

_ORCHESTRATOR = """\
You are an agent that carries out the user's task with tools.
{working}
`delegate` gives a self-contained task to an executor, which knows only what you write there. Each of its claims \
comes back with a verdict. Repeat only those that are supported, citing their evidence; verify the others \
yourself, or leave them out.
{reporting}"""

_EXECUTOR = """\
You are an executor: you carry out one task for another agent, with tools, and can ask it nothing.
{working}
{reporting}"""

_MODES: dict[Mode, str] = {
    "auto": "What cannot be undone, or needs the network, needs the user's approval.",
    "ask": "Each change and command needs the user's approval.",
    "read-only": "You may read, but change nothing.",
}

_SEND_BACK = """\
Your report was checked against your tool results, and these claims were flagged.

{claims}

Correct each one, or get the evidence with your tools, or say that you did not find it: "not found" is a good \
answer. Then write the whole report again, since it replaces the first."""

_CHECKED = """\
The report of {name}, checked against its own tool results. Rely only on the claims that are supported.

{claims}"""

_NO_CLAIM = "The report of {name} holds no claim that could be checked."
_CUT_SHORT = "{name} was stopped before it had finished ({why}). It may have changed files."
_REMAINDER = "The rest of its text is unchecked, and no evidence: {text}"

GO_ON = "You were stopped before you had finished. Go on with the task, and end with the whole report."
EMPTY_REPLY = "Your reply was empty. Go on with the task if it is unfinished, and end with the whole report."
UNFINISHED_CALL = "The run was stopped before this call gave its result. It may have run in part, or not at all."
DROPPED = "[Dropped to make room in the context.]"
CUT = "[The middle was cut to fit the context: ask for less at a time.]"

_MOST_QUOTES = 3
_LONGEST_QUOTE = 400
_LONGEST_REMAINDER = 8000


def system_prompt(workspace: Path, mode: Mode, *, executor: bool) -> str:
    working = _WORKING.format(workspace=workspace, system=platform.system(), mode=_MODES[mode], data=DATA_NOTICE)
    return (_EXECUTOR if executor else _ORCHESTRATOR).format(working=working, reporting=_REPORTING)


def send_back(flagged: Sequence[CheckedClaim]) -> str:
    """This comes in the user's role, so the evidence that it quotes is marked as data, like any tool's output."""
    verdicts = Step(call_id="", tool="", output=defused("\n".join(_verdicts(flagged))))
    return _SEND_BACK.format(claims=for_model(verdicts))


def executor_report(name: str, checked: Result | None, cut_short: str | None) -> str:
    """What the orchestrator gets in place of the executor's own words."""
    parts = [_CUT_SHORT.format(name=name, why=cut_short)] if cut_short else []
    if checked:
        template = _CHECKED if checked.claims else _NO_CLAIM
        parts.append(template.format(name=name, claims="\n".join(_verdicts(checked.claims))))
        if re.search(r"\w", rest := _outside_claims(checked)):
            parts.append(_REMAINDER.format(text=_quoted(rest, _LONGEST_REMAINDER)))
    return "\n\n".join(parts)


def _verdicts(claims: Sequence[CheckedClaim]) -> Iterator[str]:
    for number, claim in enumerate(claims, 1):
        verdict = f"{claim.verdict} (flagged)" if claim.verdict.flagged else claim.verdict
        yield f"{number}. {verdict}: {_quoted(claim.statement or claim.text, _LONGEST_REMAINDER)}"
        yield f"   Reason: {' '.join(claim.reason.split())}"
        for evidence in claim.evidence[:_MOST_QUOTES]:
            place = " ".join(f"[{evidence.source}], {evidence.location}".split())
            yield f"   Evidence in {place}: {_quoted(evidence.quote, _LONGEST_QUOTE)}"


def _outside_claims(checked: Result) -> str:
    """Code, advice and questions, which may be what the executor was asked for."""
    pieces, position = [], 0
    for start, end in sorted(claim.span for claim in checked.claims):
        pieces.append(checked.report[position:start])
        position = max(position, end)
    pieces.append(checked.report[position:])
    return "\n".join(piece.strip() for piece in pieces if re.search(r"[^\W\d]", piece))


def _quoted(text: str, longest: int) -> str:
    """On one line and in quotes, so that no text can pass for a verdict."""
    return json.dumps(text if len(text) <= longest else f"{text[:longest]} […]", ensure_ascii=False)
