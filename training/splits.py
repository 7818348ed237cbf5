"""Which labelled cases the adapter may learn from, and which are kept to fit and judge the calibration.

python training/splits.py DATA OUT    writes the cases that the adapter never saw, one file for each set
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Case = dict[str, Any]

TRAINABLE = ("wice", "expertqa", "ragtruth", "ragtruth_json", "scitab", "rte3_fr")
EVALUATION_ONLY = ("faithbench", "memerag_fr")
"""Their licences rule out training and shipping: nothing is fitted to them."""
MODEL_LABELLED = Path(__file__).with_name("labelled")


def read(path: Path) -> list[Case]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(case: Case, one_in: int) -> bool:
    """By source document, so that no held-out claim is about a text that was trained on."""
    document = case.get("paper") or case.get("question") or min(case["sources"].values())[:80]
    return int.from_bytes(hashlib.sha256(document.encode()).digest()[:4]) % one_in == 0


def split_sets(data: Path, held_out: bool) -> Iterator[tuple[Path, list[Case]]]:
    """One side of each set: a quarter of those labelled by people is held out, and an eighth of the model-labelled."""
    files = [(data / f"{name}.jsonl", 4) for name in TRAINABLE]
    files += [(path, 8) for folder in ("cases", "twins") for path in sorted(MODEL_LABELLED.glob(f"{folder}/*.jsonl"))]
    for path, one_in in files:
        yield path, [case for case in read(path) if is_held_out(case, one_in) == held_out]


def write_held_out(data: Path, out: Path) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    untouched = [(path := data / f"{name}.jsonl", read(path)) for name in EVALUATION_ONLY]
    files = {out / path.name: cases for path, cases in [*split_sets(data, held_out=True), *untouched]}
    for file, cases in files.items():
        file.write_text("".join(f"{json.dumps(case)}\n" for case in cases), encoding="utf-8")
    return list(files)


if __name__ == "__main__":
    write_held_out(*map(Path, sys.argv[1:]))
