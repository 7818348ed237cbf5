import random
from typing import get_args

from probant.reviewers.calibration import calibration_for
from probant.reviewers.fitting import Example, fit
from probant.reviewers.reading import Feature


def drawn(rng, count, supported):
    """Scores one deviation apart on each side of 2, whose true log-odds are 2 × (score - 2)."""
    blank = dict.fromkeys(get_args(Feature), 0.0)
    scores = (rng.gauss(3 if supported else 1, 1) for _ in range(count))
    return [Example(blank | {"entailment": s, "name_absent": supported and s > 4}, supported) for s in scores]


def test_classes_weigh_the_same_signs_hold_and_the_cuts_keep_their_limits():
    rng = random.Random(0)
    fitted = fit([drawn(rng, 6000, True) + drawn(rng, 1000, False)], calibration_for("any", None))
    assert abs(fitted.weights["entailment"] - 2) < 0.2
    assert abs(fitted.bias + 4) < 0.4
    assert fitted.weights["name_absent"] == 0
    assert sum(fitted.support(e.features) >= fitted.pass_from for e in drawn(rng, 2000, False)) < 0.17 * 2000
    assert sum(fitted.support(e.features) < fitted.flag_below for e in drawn(rng, 2000, True)) < 0.12 * 2000
