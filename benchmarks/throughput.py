"""Time probant beside the usual recipe, as whole processes on the same sample of labelled claims.

    python benchmarks/throughput.py RECIPE.py CASES.jsonl ... [--claims 40] [--seed 0]

The recipe is run as `python RECIPE.py CASES.jsonl OUT.jsonl`, and writes a `support` for each claim.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import msgspec
from inputs import write_lines
from processes import PROBANT, VERDICT_CODES, measure

from probant.cases import Case, read_cases
from probant.cli.streams import open_input
from probant.errors import ProbantError
from probant.evaluation import reads_as_supported


class Drawn(NamedTuple):
    """A case cut down to its drawn claims. `record` is all that the checkers see."""

    file: Path
    record: dict[str, Any]
    labels: list[bool]


class Scored(NamedTuple):
    seconds: float
    peak_megabytes: float
    supports: list[list[float | None]]


def draw(file: Path, claims: int, seed: int) -> list[Drawn]:
    """Half of `claims` from each class, taken case by case in a random order so that cases stay together."""
    cases = list(read_cases(open_input(file), str(file), labelled=True))
    random.Random(seed).shuffle(cases)
    wanted = Counter({True: claims // 2, False: claims // 2})
    sample = []
    for case in cases:
        if not isinstance(case, Case):
            raise ProbantError(case.message(str(file)))
        kept, labels = [], []
        for claim, label in zip(case.report, case.labels, strict=True):
            if label is not None and wanted[label]:
                wanted[label] -= 1
                kept.append(msgspec.to_builtins(claim))
                labels.append(label)
        if kept:
            sample.append(Drawn(file, {"id": case.id, "sources": case.sources, "claims": kept}, labels))
    if wanted.total():
        sys.exit(f"{file} has fewer than {claims // 2} claims of one class: lower --claims.")
    return sample


def run(command: list[str], sample: list[Drawn], passing: tuple[int, ...]) -> Scored:
    """Run `command`, whose `{cases}` and `{out}` stand for its files, and require an exit code in `passing`."""
    with tempfile.TemporaryDirectory() as folder:
        files = {"{cases}": Path(folder, "cases.jsonl"), "{out}": Path(folder, "out.jsonl")}
        write_lines(files["{cases}"], (case.record for case in sample))
        timed = measure([files.get(part, part) for part in command], passing=passing)
        results = map(json.loads, files["{out}"].read_bytes().splitlines())
        supports = [[claim["support"] for claim in result["claims"]] for result in results]
    return Scored(timed.seconds, timed.peak_megabytes, supports)


def balanced_accuracy(sample: list[Drawn], supports: list[list[float | None]]) -> float:
    """The mean rate over every class of every file."""
    right = defaultdict(list)
    for case, scores in zip(sample, supports, strict=True):
        for label, support in zip(case.labels, scores, strict=True):
            right[case.file, label].append(reads_as_supported(support) == label)
    return fmean(map(fmean, right.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipe", help="the script to compare with")
    parser.add_argument("files", nargs="+", type=Path, help="labelled case files")
    parser.add_argument("--claims", type=int, default=40, help="claims drawn from each file, an even number")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--recipe-python", default=sys.executable, help="a Python that has the recipe's packages")
    arguments = parser.parse_args()
    if arguments.claims < 2 or arguments.claims % 2:
        parser.error("--claims must be an even number, at least 2")

    sample = [case for file in arguments.files for case in draw(file, arguments.claims, arguments.seed)]
    total = arguments.claims * len(arguments.files)
    probant = [*PROBANT, "batch", "{cases}", "-o", "{out}", "--reviewer", "local"]
    contenders = {
        "probant": (probant, VERDICT_CODES),
        "usual recipe": ([arguments.recipe_python, arguments.recipe, "{cases}", "{out}"], (0,)),
    }
    runs = {}
    for name, (command, passing) in contenders.items():
        # One untimed case first, so that neither pays for a download or a cold disk.
        run(command, [min(sample, key=lambda case: len(str(case.record)))], passing)
        runs[name] = run(command, sample, passing)

    print(f"{total} claims in {len(sample)} cases, {arguments.claims} from each file, seed {arguments.seed}")
    print(f"{'':12} {'seconds':>8} {'claims/s':>9} {'balanced accuracy':>18} {'peak MB':>8}")
    for name, (seconds, megabytes, supports) in runs.items():
        accuracy = balanced_accuracy(sample, supports)
        print(f"{name:12} {seconds:8.1f} {total / seconds:9.2f} {accuracy:18.1%} {megabytes:8.0f}")
    print(f"Throughput ratio: {runs['usual recipe'].seconds / runs['probant'].seconds:.1f}")


if __name__ == "__main__":
    try:
        main()
    except ProbantError as error:
        sys.exit(str(error))
