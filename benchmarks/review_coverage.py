"""How often the spot check's 95% interval holds the truth, summed over every likely outcome of a draw.

    python benchmarks/review_coverage.py [--configurations 20000]

A configuration has one to four strata of 2 to 2,000 claims, each with its own rate of errors, and 3 to 60 labels.
"""

import argparse
import itertools
import math
import random

from probant.results import Verdict
from probant.spotcheck.draws import allocate
from probant.spotcheck.intervals import Stratum, interval

# Rarer outcomes count as misses.
NEGLIGIBLE = 1e-5


def outcomes(size: int, errors: int, drawn: int) -> list[tuple[Stratum, float]]:
    ways = (math.comb(errors, found) * math.comb(size - errors, drawn - found) for found in range(drawn + 1))
    chances = (count / math.comb(size, drawn) for count in ways)
    return [(Stratum(size, drawn, found), chance) for found, chance in enumerate(chances) if chance > NEGLIGIBLE]


def coverage(sizes: dict[Verdict, int], errors: list[int], labels: int) -> float:
    shares, truth = allocate(sizes, labels), sum(errors) / sum(sizes.values())
    covered = 0.0
    for outcome in itertools.product(*map(outcomes, sizes.values(), errors, map(shares.__getitem__, sizes))):
        low, high = interval(stratum for stratum, _ in outcome)
        covered += math.prod(chance for _, chance in outcome) * (low <= truth <= high)
    return covered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--configurations", type=int, default=20_000)
    chance, found = random.Random(2), []
    for _ in range(parser.parse_args().configurations):
        sizes = {verdict: int(10 ** chance.uniform(0.31, 3.3)) for verdict in list(Verdict)[: chance.randint(1, 4)]}
        rates = [(0, 0), (1, 1), (0, 1), (0, 0.15), (0.85, 1)]
        errors = [round(size * chance.uniform(*chance.choice(rates))) for size in sizes.values()]
        labels = chance.choice([3, 5, 10, 20, 30, 60])
        found.append((coverage(sizes, errors, labels), list(sizes.values()), errors, labels))
    print(f"Under 95%: {sum(share < 0.95 for share, *_ in found)} of {len(found)}")
    print("Worst: {:.2%}, with sizes {}, errors {} and {} labels".format(*min(found)))


if __name__ == "__main__":
    main()
