"""Time the local model on one core: loading, a pair at three lengths, and peak memory (Linux and macOS).

    python benchmarks/model.py [MODEL]

With an empty PROBANT_CACHE, loading includes the download and the preparation.
"""

import resource
import sys
import time

from probant.nli import NliModel, load_model


def milliseconds_a_pair(model: NliModel, tokens: int) -> float:
    """The best of several runs in thread time, which other work on the machine disturbs least."""
    premise = "a " * ((tokens - 3) // model.count_tokens("a"))
    times = []
    for _ in range(7):
        start = time.thread_time()
        model.logits(premise, "")
        times.append(time.thread_time() - start)
    return 1000 * min(times)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(name: str | None = None) -> None:
    start = time.perf_counter()
    model = load_model(name)
    print(f"{model.version}\nloading: {time.perf_counter() - start:.2f} s, peak {peak_megabytes():.0f} MB")
    for tokens in (40, 150, 500):
        print(f"{tokens} tokens: {milliseconds_a_pair(model, tokens):.1f} ms, peak {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
