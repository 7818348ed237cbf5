"""How often each of the program's rules is right when it fires, on labelled claims. No model runs.

python benchmarks/rules.py CASES.jsonl ...
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from probant.cases import read_cases
from probant.checks.citations import Scope, scope_of
from probant.checks.findings import Findings
from probant.cli.streams import open_input
from probant.reports import listed_claims
from probant.sources.library import Library


def opinions(findings: Findings) -> Iterator[tuple[str, bool]]:
    """Each rule that fires, and whether it takes the claim for true."""
    if certain := findings.certainty():
        yield ("another value, beyond doubt", False) if certain.verdict.flagged else ("sentence repeated", True)
        return
    checks = findings.figures
    against = {
        "another value, probably": any(check.rival and check.absent for check in checks),
        "figure in the wrong place": any(check.rival and not check.absent for check in checks),
        "figure absent": any(check.lacking for check in checks),
        "name absent": findings.missing_names,
        "name altered": findings.altered_name,
        "word reversed": findings.reversed_word,
        "quotation altered": findings.has_altered_quotation,
        "quotation absent": findings.missing_quotations,
    }
    yield from ((rule, False) for rule, fires in against.items() if fires)
    if any(check.derivation and check.derivation.telling for check in checks):
        yield "figure derived", True
    if (firm := [check for check in checks if not check.figure.weak]) and all(check.confirmed for check in firm):
        yield "figures match", True


def main(files: list[Path]) -> None:
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for case in (case for file in files for case in read_cases(open_input(file), str(file), labelled=True)):
        library = Library.load(case.sources)
        for claim, label in zip(listed_claims(case.report, library.ids).claims, case.labels, strict=True):
            if label is not None and isinstance(scope := scope_of(claim, library, False), Scope):
                for rule, is_true in opinions(Findings(claim.statement, scope.regions)):
                    counts[rule][is_true == label] += 1
    for rule, count in sorted(counts.items()):
        print(f"{rule:28} {count[True]:4} right of {count.total():4}  {count[True] / count.total():4.0%}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
