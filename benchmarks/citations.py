"""How many labelled sentences of raw answers come out with the right citations.

    python benchmarks/citations.py expertqa_reports.jsonl [--misses]

A line of the file is {"report", "sources", "claims": [{"span", "cites", "label"}]}. A sentence is right when
the claims that start in it, or that hold its middle, together cite exactly its sources.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from probant.reports import Finder, read_report
from probant.sources.library import Library


def finder(library: Library) -> Finder:
    return lambda name: [source.id for source in library.find(name)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reports", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each sentence that came out wrong")
    arguments = parser.parse_args()
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for line in arguments.reports.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        report = read_report(case["report"], finder(Library.load(case["sources"])))
        for sentence in case["claims"]:
            start, end = sentence["span"]
            middle = (start + end) // 2
            claims = [c for c in report.claims if start <= c.span[0] < end or c.span[0] <= middle < c.span[1]]
            cites = {citation.source for claim in claims for citation in claim.citations}
            kind = "labelled" if sentence["label"] else "other"
            total[kind] += 1
            if cites == set(sentence["cites"]):
                right[kind] += 1
            elif arguments.misses:
                print(kind, sentence["cites"], sorted(cites), repr(case["report"][start:end]))
    for kind, count in total.items():
        print(f"{kind} sentences: {right[kind]} of {count} ({right[kind] / count:.1%})")


if __name__ == "__main__":
    main()
