"""`symbound.rademacher` beside a float64 NumPy matrix product, at the same standard error.

Both sides get one thread and are timed in CPU seconds. Ours is the whole public call: checking the input, the pilot
draws, the upper bound and the closed forms. The baseline gets our sign generator, and blocks that suit the cache.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import math
import time
import tracemalloc

import numpy as np

from symbound import rademacher
from symbound.simulation.estimate import random_signs, signs_of

DRAWS, BLOCK = 50_000, 1000
rng = np.random.default_rng(0)


def timed(work, repeats=1):
    """The result, and the least time."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def report(label, plain_seconds, seconds):
    print(f"{label}: {plain_seconds:.3g} s against {seconds:.3g} s, {plain_seconds / seconds:.1f} times faster")


def monte_carlo(label, data, kind, suprema):
    def plain():
        blocks = [suprema(random_signs(rng, BLOCK, len(data)).astype(float)) for _ in range(DRAWS // BLOCK)]
        return np.concatenate(blocks) / len(data)

    values, plain_seconds = timed(plain)
    error = values.std(ddof=1) / math.sqrt(DRAWS)
    ours, seconds = timed(lambda: rademacher(data, kind, standard_error=error), 3)
    assert abs(ours.value - values.mean()) < 5 * math.hypot(error, ours.standard_error)
    # Whoever ends with the larger error is charged for the draws that would have closed the difference.
    report(label, plain_seconds, seconds * max(1, (ours.standard_error / error) ** 2))
    print(f"  {values.mean():.6f} ± {error:.2g} from {DRAWS:,} draws; ours", end=" ")
    print(f"{ours.value:.6f} ± {ours.standard_error:.2g} from {ours.draws:,}")


def exact(table):
    def plain():
        blocks = (signs_of(np.arange(start, start + 1024), 20).astype(float) for start in range(0, 2**20, 1024))
        return sum((signs @ table).max(axis=1).sum() for signs in blocks) / 2**20 / 20

    value, plain_seconds = timed(plain, 10)
    ours, seconds = timed(lambda: rademacher(table), 500)  # about as long in all, so that both meet the same noise
    assert ours.exact and math.isclose(ours.value, value)
    report("exact, 64 functions on 20 points", plain_seconds, seconds)


def memory(label, data, kind):
    peaks = []
    for draws in (5000, 50_000):
        tracemalloc.start()
        rademacher(data, kind, draws=draws)
        peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
        tracemalloc.stop()
    print(f"peak memory, {label}: {peaks[0]:.0f} MiB at 5,000 draws, {peaks[1]:.0f} MiB at 50,000")


def coverage(kind, data, runs=1000):
    truth = rademacher(data, kind, exact=True).value
    results = [rademacher(data, kind, draws=1000, seed=seed) for seed in range(runs)]
    near = np.mean([abs(result.value - truth) <= 1.96 * result.standard_error for result in results])
    below = np.mean([truth <= result.upper for result in results])
    print(f"coverage, {kind}: {near:.1%} within 1.96 standard errors, {below:.1%} under the upper bound")
    assert min(near, below) >= 0.95 - 3 * math.sqrt(0.95 * 0.05 / runs)


def main():
    table, features = rng.choice([-1.0, 1.0], (2000, 1000)), rng.normal(size=(2000, 10))
    norms = np.square(features).sum(axis=1)
    gram = np.exp(-(norms[:, None] + norms - 2 * features @ features.T) / 10)
    for kind in ("finite", "gram"):  # loads the theorems, which happens once in a process
        rademacher(np.eye(2), kind, draws=2)
    monte_carlo("1,000 functions on 2,000 points", table, "finite", lambda s: (s @ table).max(axis=1))
    monte_carlo("RBF Gram matrix on 2,000 points", gram, "gram", lambda s: np.einsum("ij,ij->i", s @ gram, s) ** 0.5)
    exact(rng.choice([-1.0, 1.0], (20, 64)))
    memory("the functions", table, "finite")
    memory("the RBF ball", features, "rbf")
    for kind in ("finite", "stumps", "linear", "rbf"):
        coverage(kind, features[:18, :4])


if __name__ == "__main__":
    main()
