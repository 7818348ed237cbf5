"""How long `probant review` takes to open a large result, beside parsing its JSON.

    python benchmarks/review.py [--claims 100000] [--runs 5]

Both are whole processes. The review draws a new sample, and writes its claims with their evidence as a sheet.
The best processor time of the runs is given; `json.loads` is also timed alone, without the interpreter's start.
"""

import argparse
import json
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import PARSE_JSON_LINES, PROBANT, measure, python

import probant

VERDICTS = {"supported": 70, "uncertain": 15, "unsupported": 8, "contradicted": 5, "unchecked": 2}


def write_results(path: Path, claims: int, each: int) -> None:
    """Results of `each` claims, in the shape of a real one."""
    chance = random.Random(0)
    text = "The café in town {} had 410 visits on the first Saturday of the month."
    model = probant.check([text.format(1)], {"s1": text.format(1)}, reviewer="none").to_dict()
    with path.open("w", encoding="utf-8") as file:
        for first in range(0, claims, each):
            texts = [text.format(number) for number in range(first, min(claims, first + each))]
            verdicts = chance.choices(list(VERDICTS), list(VERDICTS.values()), k=len(texts))
            listed = [
                model["claims"][0] | {"text": claim, "statement": claim, "verdict": verdict, "by": "local"}
                for claim, verdict in zip(texts, verdicts, strict=True)
            ]
            record = model | {"id": first, "report": "\n".join(texts), "claims": listed}
            print(json.dumps(record, ensure_ascii=False, separators=(",", ":")), file=file)


def parsing_alone(path: Path) -> float:
    lines = path.read_text(encoding="utf-8").splitlines()
    start = time.process_time()
    parsed = [json.loads(line) for line in lines]
    taken = time.process_time() - start
    del parsed
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--claims", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    runs = range(arguments.runs)
    with TemporaryDirectory() as folder:
        for name, each in {"one result": arguments.claims, "batch of 10 a line": 10, "batch of 1 a line": 1}.items():
            path = Path(folder, f"{each}.jsonl")
            write_results(path, arguments.claims, each)
            command = (*PROBANT, "review", path, "--sample", 60, "--format", "csv", "--key")
            review = min(measure([*command, run]).processor_seconds for run in runs)
            parse = min(python(PARSE_JSON_LINES, path).processor_seconds for _ in runs)
            alone = min(parsing_alone(path) for _ in runs)
            print(
                f"{name} ({path.stat().st_size / 1e6:.0f} MB): review {review:.2f} s, parsing {parse:.2f} s "
                f"({review / parse:.2f} times), json.loads alone {alone:.2f} s ({review / alone:.2f} times)"
            )


if __name__ == "__main__":
    main()
