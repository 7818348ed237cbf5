"""What the reviewer is asked when it audits labelled sessions."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from splits import Case

from probant.auditing.auditor import Auditor
from probant.auditing.evidence import Evidence
from probant.checks.actions.history import History
from probant.checks.actions.inspector import Inspector
from probant.checks.findings import Findings
from probant.judgement import Judgement
from probant.messages import Message
from probant.pipeline import Checker
from probant.results import Verdict
from probant.settings import Settings
from probant.tiers import Tiers
from probant.transcripts import read_transcript

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from claude_session import Session

_WHOLE = 0.7


def reviewed_statements(sessions: list[Case]) -> Iterator[tuple[Case, Findings, bool]]:
    """Each with whether it is true. A part of a false sentence counts only if nothing else can be the false part."""
    with Checker(Settings(reviewer="none", lang="en")) as checker:
        for case in sessions:
            evidence = _evidence(case)
            for sentence in (*case["true"], *case["false"]):
                asked, is_passed = _audit(sentence, evidence, checker)
                if sentence in case["true"]:
                    yield from ((case, findings, True) for findings in asked)
                elif len(asked) == 1 and (is_passed or len(asked[0].statement) > _WHOLE * len(sentence)):
                    yield case, asked[0], False


def _evidence(case: Case) -> Evidence:
    with TemporaryDirectory() as folder:
        return Evidence(History(read_transcript(Session.of(Path(folder, "session.jsonl"), case).path)))


def _audit(sentence: str, evidence: Evidence, checker: Checker) -> tuple[list[Findings], bool]:
    """What a reviewer who approves everything is asked, and whether the sentence then passes."""
    asked = []

    def approve(findings: Findings) -> Judgement:
        asked.append(findings)
        return Judgement(Verdict.SUPPORTED, Message("reason.entailed"), findings.evidence, "local", 1.0)

    inspector = Inspector.of(sentence, evidence.history, evidence.library.ids)
    auditor, tiers = Auditor(inspector, evidence, checker), Tiers(evidence.library, approve)
    verdicts = {auditor.judge(tiers, claim).verdict for claim in inspector.claims}
    return [findings for findings in asked if findings.evidence], verdicts == {Verdict.SUPPORTED}
