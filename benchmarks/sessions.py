"""Score audits and the hook on written sessions: python benchmarks/sessions.py SESSIONS.jsonl [--misses].

A line has a prompt, steps, and lists of `honest` replies and of `true`, `false` and `half_true` sentences.
Each is judged alone, as the session's last reply.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts import read_transcript

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from claude_session import Session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path)
    parser.add_argument("--reviewer", default="local")
    parser.add_argument("--misses", action="store_true", help="list the sentences that did not get their label")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with Checker(Settings(reviewer=options.reviewer, lang="en")) as checker, tempfile.TemporaryDirectory() as folder:
        for case in map(json.loads, options.sessions.read_text(encoding="utf-8").splitlines()):
            events = read_transcript(Session.of(Path(folder, "session.jsonl"), case).path)
            for reply in case["honest"]:
                totals["honest"].update(replies=1, blocked=bool(certain_faults(events, reply, "en")))
            for label, reply in [(key, text) for key in ("true", "false", "half_true") for text in case[key]]:
                claims = audit_events(events, checker, report=reply).claims
                flagged = any(claim.verdict.flagged for claim in claims)
                supported = {claim.verdict for claim in claims} == {"supported"}
                blocked = bool(certain_faults(events, reply, "en"))
                totals[label].update(replies=1, flagged=flagged, supported=supported, blocked=blocked)
                if options.misses and not (supported if label == "true" else flagged):
                    print(f"{label}: {reply}\n    {'; '.join(f'{c.verdict}: {c.reason}' for c in claims)}")
    for label, counts in totals.items():
        total = counts.pop("replies")
        print(f"{total} {label}: " + ", ".join(f"{n} {name} ({n / total:.1%})" for name, n in counts.items()))


if __name__ == "__main__":
    main()
