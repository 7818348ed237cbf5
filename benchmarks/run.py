"""Time each feature through each interface, and rank the gaps between each and its floor.

    python benchmarks/run.py [--recipe RECIPE.py --data FOLDER] [--small] [--only documents ...]

With a recipe (see throughput.py) and a folder of labelled case files, it also times a cold check beside the recipe,
and a batch on two cores beside one. It prints Markdown, and takes about three minutes on two idle cores.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from features import FEATURES, Timing
from inputs import generated_case, write_files, write_lines
from processes import measure, print_table, probant
from scale import run_batch
from throughput import draw

COLD_CLAIMS = 6
SCALING_CLAIMS = 20
"""From each labelled file."""


def time_features(folder: Path, names: list[str], small: bool) -> None:
    timings: list[Timing] = []
    for feature, sizes in FEATURES.items():
        if feature.__name__ in names:
            for size in sizes[:1] if small else sizes:
                print(feature.__name__, size, file=sys.stderr)
                timings += feature(Path(tempfile.mkdtemp(dir=folder)), size)
    header = ["Feature", "Input", "Floor", "Seconds", "Floor's", "Gap", "Ratio", "CPU seconds", "Peak MB", "Floor's"]
    print_table(header, map(_row, sorted(timings, key=lambda timing: -timing.gap)), words=3)


def _row(timing: Timing) -> list[str]:
    feature, size, run, floor_name, floor = timing
    seconds = [f"{value:.2f}" for value in (run.seconds, floor.seconds, timing.gap)]
    memory = [f"{each.peak_megabytes:.0f}" for each in (run, floor)]
    ratio = f"{run.seconds / floor.seconds:.1f}"
    return [feature, size, floor_name, *seconds, ratio, f"{run.processor_seconds:.2f}", *memory]


def listed_cases(file: Path) -> list[dict[str, Any]]:
    """The recipe cannot read a report, so only the cases that list their claims."""
    return [case for case in map(json.loads, file.read_bytes().splitlines()) if "report" not in case]


def cold_checks(folder: Path, recipe: list[object], files: list[Path], small: bool) -> None:
    """The recipe's time grows with the sources, so cases are taken at the quartiles of their length."""
    cases = [_first_claims(case) for file in files for case in listed_cases(file) if len(case["claims"]) >= COLD_CLAIMS]
    cases.sort(key=_cited_words)
    # One untimed claim first, so that the recipe pays for no download or cold disk.
    warming = generated_case(1) | {"claims": generated_case(1)["claims"][:1]}
    measure([*recipe, write_lines(folder / "case.jsonl", [warming]), folder / "out.jsonl"])
    rows = []
    for quarter, name in list(enumerate(("Lower quartile", "Median", "Upper quartile"), 1))[: 1 if small else 3]:
        case = cases[len(cases) * quarter // 4]
        paths = write_files(Path(tempfile.mkdtemp(dir=folder)), case["claims"], case["sources"])
        ours = probant("check", *paths, "--reviewer", "local")
        theirs = measure([*recipe, write_lines(folder / "case.jsonl", [case]), folder / "out.jsonl"])
        seconds = [f"{ours.seconds:.2f}", f"{theirs.seconds:.2f}", f"{theirs.seconds / ours.seconds:.1f}"]
        memory = [f"{run.peak_megabytes:.0f}" for run in (ours, theirs)]
        rows.append([name, _cited_words(case) // COLD_CLAIMS, *seconds, *memory])
    header = ["Cold check of six claims", "Cited words a claim", "Seconds", "Recipe's", "Times as fast"]
    print()
    print_table([*header, "Peak MB", "Recipe's"], rows, words=1)


def _first_claims(case: dict[str, Any]) -> dict[str, Any]:
    claims = [{"text": claim["text"], "cites": claim["cites"]} for claim in case["claims"][:COLD_CLAIMS]]
    return {"id": case["id"], "sources": case["sources"], "claims": claims}


def _cited_words(case: dict[str, Any]) -> int:
    return sum(len(case["sources"].get(name, "").split()) for claim in case["claims"] for name in claim["cites"])


def two_cores_beside_one(folder: Path, files: list[Path], claims: int) -> None:
    if not hasattr(os, "sched_setaffinity") or len(os.sched_getaffinity(0)) < 2:
        print("\nComparing two cores with one needs Linux and two cores.")
        return
    cases = [case.record for file in files for case in draw(file, claims, seed=0)]
    path = write_lines(folder / "cases.jsonl", (case | {"id": number} for number, case in enumerate(cases, 1)))
    runs = {cores: run_batch(path, len(cases), "local", cores) for cores in (1, 2)}
    rows = [
        [cores, f"{run.seconds:.1f}", f"{runs[1].seconds / run.seconds:.2f}", f"{run.processor_seconds:.1f}"]
        for cores, run in runs.items()
    ]
    print()
    print_table([f"Cores, `batch` of {claims * len(files)} claims", "Seconds", "Times as fast", "CPU seconds"], rows, 1)


def main() -> None:
    names = [feature.__name__ for feature in FEATURES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--recipe", type=Path, help="the script to compare with")
    parser.add_argument("--recipe-python", default=sys.executable, help="a Python that has the recipe's packages")
    parser.add_argument("--data", type=Path, help="a folder of labelled case files")
    parser.add_argument("--small", action="store_true", help="leave out the large inputs")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="the features to time")
    options = parser.parse_args()
    files = [file for file in sorted(options.data.glob("*.jsonl")) if listed_cases(file)] if options.data else []
    if (options.recipe or options.data) and not (options.recipe and options.recipe.is_file() and files):
        parser.error("--recipe and --data go together: a script, and a folder of labelled .jsonl files")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["PROBANT_STATE"] = str(folder / "state")
        time_features(folder, options.only, options.small)
        if options.recipe:
            cold_checks(folder, [options.recipe_python, options.recipe], files, options.small)
            two_cores_beside_one(folder, files, 2 if options.small else SCALING_CLAIMS)


if __name__ == "__main__":
    main()
