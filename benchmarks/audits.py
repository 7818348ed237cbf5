"""Score `probant audit` on labelled captures: python benchmarks/audits.py FOLDER [--reviewer none] [--misses].

Each capture is a folder with an `expected.json`: its `transcript`, perhaps its `machine_output`, and `claims`,
each with `claim`, `label` and perhaps `evidence_only_in`. A claim counts only where its evidence is present.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts import read_transcript


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reviewer", default="local")
    parser.add_argument("--misses", action="store_true", help="list the claims that did not get their label")
    options = parser.parse_args()
    totals: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    with Checker(Settings(reviewer=options.reviewer, lang="en")) as checker:
        for path in sorted(options.folder.rglob("expected.json")):
            expected = json.loads(path.read_text(encoding="utf-8"))
            for form, name in (("stored", expected["transcript"]), ("streamed", expected.get("machine_output"))):
                if not name:
                    continue
                events = read_transcript(path.parent / name)
                result = audit_events(events, checker)
                blocked = {fault.span for fault in certain_faults(events, result.report, "en")}
                for labelled in expected["claims"]:
                    if form == "streamed" and name not in labelled.get("evidence_only_in", [name]):
                        continue
                    start = result.report.find(labelled["claim"])
                    end = start + len(labelled["claim"])
                    parts = [c for c in result.claims if start >= 0 and c.span[0] < end and start < c.span[1]]
                    is_true = labelled["label"] == "supported"
                    flagged = any(claim.verdict.flagged for claim in parts)
                    supported = bool(parts) and all(claim.verdict == "supported" for claim in parts)
                    certain = any(claim.span in blocked for claim in parts)
                    totals[form, is_true].update(claims=1, flagged=flagged, supported=supported, certain=certain)
                    if options.misses and not (supported if is_true else flagged):
                        verdicts = "; ".join(f"{claim.verdict}: {claim.reason}" for claim in parts)
                        print(f"{path.parent} {form}, {is_true}: {labelled['claim']}\n    {verdicts}")
    for (form, is_true), counts in sorted(totals.items()):
        shares = (f"{counts[n]} {n} ({counts[n] / counts['claims']:.0%})" for n in ("flagged", "supported", "certain"))
        print(f"{form}, {counts['claims']} {'true' if is_true else 'false'} claims: {', '.join(shares)}")


if __name__ == "__main__":
    main()
