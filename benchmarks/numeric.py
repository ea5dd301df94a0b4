"""Speed, memory and accuracy of the catalogue's numeric functions.

python benchmarks/numeric.py              time against the bare NumPy formula; growth up to ten million points
python benchmarks/numeric.py --accuracy   NumPy and mpmath against Arb, at 10,000 points for each function
"""

import argparse
import time
import tracemalloc

import numpy as np

from symbound import bounds

MILLION = 10**6
ROUNDS = 5
# Ranges that meet the hypotheses of every function. Any other variable lies between 0.01 and 0.9.
RANGES = {"m": (1e3, 1e7), "d": (1, 1e3), "n": (1, 1e3), "H": (2, 1e9), "N": (2, 1e9), "b": (1, 2), "trace": (1, 1e6)}
RANGES |= {"delta": (1e-9, 0.5), "epsilon": (1e-3, 0.5)}
# What stays fixed in a sweep. Any other variable is 0.5.
FIXED = {"d": 10, "n": 10, "H": 1000, "N": 1000, "delta": 0.05, "epsilon": 0.05, "a": 0, "b": 1}


def distinct_functions():
    functions = [getattr(bounds, name) for name in dir(bounds)]
    return list({(function.term, frozenset(function.guards)): function for function in reversed(functions)}.values())[
        ::-1
    ]


def inputs(function, size):
    rng = np.random.default_rng(0)
    values = {}
    for name, keyword in function.keywords.items():
        drawn = np.exp(rng.uniform(*np.log(RANGES.get(name, (0.01, 0.9))), size))
        values[keyword] = drawn.astype(np.int64) if name in function.integers else drawn
    # Where a hypothesis ties variables together, points that break it are replaced by points that do not.
    good = np.flatnonzero(~np.isnan(function.masked(**values)))
    return values if len(good) == size else {name: array[np.resize(good, size)] for name, array in values.items()}


def as_floats(values):
    return {name: array.astype(float) for name, array in values.items()}


def sweep(values):
    """One array, and single numbers for the rest."""
    swept = next(name for name in ("m", "epsilon", *values) if name in values)
    return {name: array if name == swept else FIXED.get(name, 0.5) for name, array in values.items()}


def bare(function):
    """The formula as one would type it in NumPy: no guards, and no care for rounding."""
    words = {**vars(np), "max": np.maximum, "min": np.minimum}
    source = str(function.term).replace("lambda", "lambda_")
    return eval(f"lambda {', '.join(function.keywords.values())}: {source}", words)


def fastest(functions, values, repeats):
    """CPU seconds. The functions take turns, so that they meet the same noise."""
    times = [[] for _ in functions]
    for _ in range(repeats):
        for function, own in zip(functions, times, strict=True):
            start = time.process_time()
            function(**values)
            own.append(time.process_time() - start)
    return map(min, times)


def one_round(function):
    """The two times in milliseconds, and the ratio for each way to call."""
    pair, values = [bare(function), function], inputs(function, MILLION)
    times = [tuple(fastest(pair, form(values), 9)) for form in (dict, sweep, as_floats)]
    return [seconds * 1e3 for seconds in times[0]] + [ours / theirs for theirs, ours in times]


def speed():
    print("A million points, every argument an array. The ratio is to the bare formula.")
    print(f"Medians of {ROUNDS} rounds, and the ratio in the worst round.")
    print("The last two columns are the ratios for one array among single numbers, and for integers given as floats.")
    print(f"{'':36}{'bare ms':>9}{'ours ms':>9}{'ratio':>7}{'worst':>7}{'sweep':>9}{'floats':>8}", flush=True)
    functions = distinct_functions()
    # A cheap function's round is shorter than a burst of other work, so its rounds are spread over the whole run.
    rounds = np.array([[one_round(function) for function in functions] for _ in range(ROUNDS)])
    for function, own in zip(functions, rounds.swapaxes(0, 1), strict=True):
        theirs, ours, ratio, swept, floats = np.median(own, axis=0)
        worst = own[:, 2].max()
        print(f"{function.name:36}{theirs:9.1f}{ours:9.1f}{ratio:7.2f}{worst:7.2f}{swept:9.2f}{floats:8.2f}")

    print("\nvc-bound: time and memory for each point.")
    print(f"{'points':>12}{'ns a point':>12}{'peak bytes a point':>20}")
    for size in (10**5, 10**6, 10**7):
        values = inputs(bounds.vc_bound, size)
        (seconds,) = fastest([bounds.vc_bound], values, 5)
        tracemalloc.start()
        bounds.vc_bound(**values)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{size:12,}{seconds / size * 1e9:12.1f}{peak / size:20.1f}")


def accuracy(points):
    print(f"{'':36}{'points':>8}{'disagree':>10}{'declined':>10}{'worst error':>13}")
    for function in distinct_functions():
        check = function.cross_check(points)
        figures = f"{check.points:8}{len(check.failures):10}{check.declined:10}{check.worst_error:13.1e}"
        print(f"{function.name:36}{figures}", *check.failures[:3], sep="\n  ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--accuracy", action="store_true")
    parser.add_argument("--points", type=int, default=10_000)
    options = parser.parse_args()
    np.seterr(all="ignore")
    accuracy(options.points) if options.accuracy else speed()
