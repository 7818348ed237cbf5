import itertools
import math
import random
from fractions import Fraction

import pytest
from made_results import claim

from probant.results import Verdict
from probant.spotcheck.draws import Rule, allocate, best_bound, draw, labels_needed
from probant.spotcheck.estimates import estimate
from probant.spotcheck.intervals import Stratum, interval, upper_limit

CLAIMS = 400
PATTERNS = {
    "none": lambda n, chance: False,
    "rare": lambda n, chance: n % 97 == 5,
    "periodic": lambda n, chance: n % 3 == 2,
    "clustered": lambda n, chance: 100 < n <= 130 or 300 < n <= 310,
    "common": lambda n, chance: chance.random() < 0.5,
}


def judged(errors, chance):
    """Verdicts from a machine that misses a third of the errors, and is sometimes unsure."""
    verdicts = ["supported", "contradicted", "unsupported", "uncertain", "unchecked"]
    weights = {True: [30, 20, 30, 15, 5], False: [80, 1, 4, 12, 3]}
    return [claim("", chance.choices(verdicts, weights[error])[0], by="local") for error in errors]


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize(("labels", "skips_errors"), [(10, False), (60, False), (30, True)])
def test_the_interval_covers_the_truth(pattern, labels, skips_errors):
    chance = random.Random(pattern)
    errors = [PATTERNS[pattern](n, chance) for n in range(1, CLAIMS + 1)]
    claims, truth, covered = judged(errors, chance), sum(errors) / CLAIMS, 0
    for key in range(200):
        made = draw(claims, Rule("sample", labels), str(key))
        found = estimate(made, {n: not errors[n - 1] for n in made.numbers if not (skips_errors and errors[n - 1])})
        covered += found.low <= truth <= found.high
    assert covered / 200 >= 0.94


def chances(size, errors, drawn):
    found = range(max(0, drawn - size + errors), min(drawn, errors) + 1)
    ways = {k: math.comb(errors, k) * math.comb(size - errors, drawn - k) for k in found}
    return {k: Fraction(count, math.comb(size, drawn)) for k, count in ways.items()}


@pytest.mark.parametrize(
    ("sizes", "errors", "labels"),
    [
        # Each of these defeats a simpler way of combining strata.
        ([8, 3, 15], [7, 0, 14], 20),
        ([17, 4, 22], [1, 1, 1], 20),
        ([25, 8], [1, 1], 10),
        ([1528, 1411, 17, 196], [95, 0, 17, 61], 10),
        ([141, 278], [104, 242], 3),
        ([567, 240], [14, 8], 20),
    ],
)
def test_exact_coverage_in_hard_cases(sizes, errors, labels):
    shares = allocate(dict(zip(Verdict, sizes, strict=False)), labels)
    drawn = [shares[verdict] for verdict in Verdict][: len(sizes)]
    coverage = 0
    for found in itertools.product(*(law.items() for law in map(chances, sizes, errors, drawn))):
        low, high = interval(map(Stratum, sizes, drawn, [count for count, _ in found]))
        coverage += math.prod(chance for _, chance in found) * (low <= sum(errors) / sum(sizes) <= high)
    assert coverage >= 0.95


def test_the_limit_is_the_last_count_that_the_test_keeps():
    for size, drawn in [(12, 5), (40, 39), (60, 20)]:
        for found in range(drawn + 1):
            tails = {n: sum(p for k, p in chances(size, n, drawn).items() if k <= found) for n in range(size + 1)}
            assert upper_limit(size, drawn, found) == max(n for n, tail in tails.items() if tail >= Fraction(1, 40))


@pytest.mark.parametrize(
    ("drawn", "errors", "limits"), [(10, 0, (0, 0.3085)), (20, 5, (0.0866, 0.491)), (100, 50, (0.3983, 0.6017))]
)
def test_among_many_claims_it_is_clopper_and_pearsons(drawn, errors, limits):
    assert interval([Stratum(10**7, drawn, errors)]) == pytest.approx(limits, abs=1e-4)


def test_reading_every_claim_leaves_no_doubt():
    assert interval([Stratum(6, 6, 1), Stratum(4, 4, 2)]) == (0.3, 0.3)


def test_strata_count_by_their_size():
    claims = [claim("", "supported" if n % 20 else "contradicted") for n in range(1000)]
    made = draw(claims, Rule("sample", 40), "key")
    found = estimate(made, {n: not claims[n - 1].verdict.flagged for n in made.numbers})
    assert found.unsupported > 2
    assert found.rate == pytest.approx(0.05)


def test_each_verdict_is_drawn_and_a_larger_sample_holds_a_smaller():
    claims = [claim("", verdict) for verdict in [*["supported"] * 500, *Verdict]]
    small, large = (draw(claims, Rule("sample", size), "key").numbers for size in (6, 30))
    assert {claims[n - 1].verdict for n in small} == set(Verdict)
    assert (len(small), len(large)) == (6, 30)
    assert set(small) < set(large) != set(draw(claims, Rule("sample", 30), "other").numbers)


def test_how_many_labels_a_bound_takes():
    assert labels_needed({Verdict.SUPPORTED: 10**6}, 0.05) == math.ceil(math.log(0.025, 0.95))
    sizes = {Verdict.SUPPORTED: 900, Verdict.UNCERTAIN: 100}
    needed = labels_needed(sizes, 0.1)
    assert best_bound(sizes, needed) < 0.1 <= best_bound(sizes, needed - 1)
    assert labels_needed({Verdict.SUPPORTED: 6}, 0.001) == 6


def test_each_tier_answers_for_its_own_decisions():
    kinds = [("supported", "local"), ("supported", "local"), ("unsupported", "local"), ("uncertain", "local")]
    claims = [claim("", verdict, by=by) for verdict, by in [*kinds, ("contradicted", "program")]]
    tiers = estimate(draw(claims, Rule("sample", 5), "k"), {1: True, 2: False, 3: True, 4: False, 5: False}).tiers
    assert (tiers["local"].labelled, tiers["local"].false_passes, tiers["local"].false_alarms) == (3, 1, 1)
    assert (tiers["local"].rate, tiers["program"].rate) == (2 / 3, 0)
