"""The binomial law, and the exact interval for its chance."""

import math

import numpy as np

from symbound.simulation.estimate import Array


def log_choices(count: int, chosen: Array) -> Array:
    """The logarithm of the binomial coefficient, entry by entry."""
    lgamma = np.vectorize(math.lgamma, "d")
    return np.asarray(math.lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1))


def masses(count: int, chance: float) -> Array:
    """The probability of each number of successes from 0 to `count`."""
    successes = np.arange(count + 1)
    if chance in (0, 1):
        return np.asarray(successes == chance * count, float)
    logs = log_choices(count, successes) + successes * math.log(chance) + (count - successes) * math.log1p(-chance)
    weights = np.exp(logs)
    return np.asarray(weights / weights.sum())


def interval(successes: int, count: int, confidence: float) -> tuple[float, float]:
    """Clopper and Pearson's: each end is wrong with probability at most (1 - confidence) / 2."""
    miss = (1 - confidence) / 2
    return _lowest(successes, count, miss), 1 - _lowest(count - successes, count, miss)


def _lowest(successes: int, count: int, miss: float) -> float:
    """The chance under which so many successes, or more, have probability `miss`."""
    if not successes:
        return 0.0
    # The chance sought is below the frequency, so terms many deviations above `successes` add nothing.
    tail = np.arange(successes, min(count, successes + 40 + 10 * math.isqrt(count)) + 1)
    choices = log_choices(count, tail)
    low, high = 0.0, successes / count
    for _ in range(200):
        middle = (low + high) / 2
        if middle in (low, high):
            break
        probability = np.exp(choices + tail * math.log(middle) + (count - tail) * math.log1p(-middle)).sum()
        low, high = (middle, high) if probability < miss else (low, middle)
    return low
