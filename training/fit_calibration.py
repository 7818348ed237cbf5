"""Fit the shipped calibration on the cases that the adapter never saw, and judge it leaving each file out.

python training/fit_calibration.py DATA    rewrites calibration.json and the reliability plot, and prints the scores
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import msgspec
from reliability import plot_reliability
from rich.console import Console
from splits import EVALUATION_ONLY, TRAINABLE, write_held_out

from probant.batch import check_cases
from probant.calibrating import examples
from probant.cases import Case, read_cases
from probant.cli.streams import open_input
from probant.evaluation import Tally, summarise_files
from probant.nli import load_model
from probant.pipeline import Checker
from probant.render.scores import show_scores
from probant.reviewers.calibration import SHIPPED, Calibration, calibration_for
from probant.reviewers.fitting import Example, fit_weights, with_cuts
from probant.settings import Settings

PLOT = Path(__file__).parents[1] / "docs/images/reliability.svg"
MOST_PASSED, MOST_FLAGGED = 0.075, 0.105
"""On the sets that the adapter knows. On others it passes more and flags fewer, which gives 15% and 10% overall."""


@contextmanager
def checker_with(calibration: Calibration) -> Iterator[Checker]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "calibration.json")).write_bytes(msgspec.json.encode(calibration))
        with Checker(Settings(calibration=str(file), lang="en")) as checker:
            yield checker


def fitted(found: dict[str, list[Example]], prior: Calibration, without: str = "") -> Calibration:
    """The model-labelled sets are the easier ones: they weigh as two sets together, and do not place the cuts."""
    by_people = [own for name, own in found.items() if name in TRAINABLE and name != without]
    others = [example for name, own in found.items() if name not in (*TRAINABLE, without) for example in own]
    weighed = fit_weights([*by_people, others[::2], others[1::2]], prior)
    return with_cuts(weighed, by_people, MOST_PASSED, MOST_FLAGGED)


def main(data: Path) -> None:
    model = load_model()
    model.logits = cache(model.logits)
    with tempfile.TemporaryDirectory() as folder:
        files = write_held_out(data, Path(folder))
        sets: dict[str, list[Case]] = {
            file.stem: list(read_cases(open_input(file), file.name, labelled=True)) for file in files
        }
    prior = calibration = msgspec.structs.replace(calibration_for("", None), model=model.version)
    # The calibration decides which claims get a second look, so the second round sees them as they will be.
    for _ in range(2):
        with checker_with(calibration) as checker:
            found = {name: list(examples(sets[name], checker)) for name in sets if name not in EVALUATION_ONLY}
        calibration = fitted(found, prior)
    SHIPPED.write_bytes(msgspec.json.format(msgspec.json.encode(calibration)) + b"\n")

    scores, outcomes = {}, {}
    for name, cases in sets.items():
        tally, outcomes[name] = Tally(), []
        with checker_with(fitted(found, prior, without=name)) as checker:
            for case, result in check_cases(cases, checker):
                tally.add(result.claims, case.labels)
                outcomes[name] += zip((claim.support or 0 for claim in result.claims), case.labels, strict=True)
        scores[name] = tally.scores(name)
    by_people = (*TRAINABLE, *EVALUATION_ONLY)
    for names in (by_people, [name for name in sets if name not in by_people]):
        show_scores(summarise_files([scores[name] for name in names]), Console(), "en")
    plot_reliability([outcomes[name] for name in by_people], PLOT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
