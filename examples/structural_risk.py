"""Structural risk minimisation on the Wisconsin breast cancer data, with three bounds beside the held-out error.

The data are by Wolberg, Street and Mangasarian, and come with scikit-learn: `pip install scikit-learn`.
"""

import itertools

import numpy as np
from sklearn.datasets import load_breast_cancer

import symbound

DELTA = 0.05


def stumps(features, cuts):
    """A column of predictions for each feature, cut and direction."""
    above = np.where(features[:, None, :] > cuts, 1, -1).reshape(len(features), -1)
    return np.hstack([above, -above])


def nested_classes(features, cuts):
    """Each class's name, its predictions, and how many patterns it can have at most on n points."""
    for count in (1, 4, 10, 30):
        yield f"stumps on {count}", stumps(features[:, :count], cuts[:, :count]), lambda n, count=count: 2 * count * n
    coarse = stumps(features, cuts[2:7:2])
    first, second = np.triu_indices(coarse.shape[1], 1)
    both = np.minimum(coarse[:, first], coarse[:, second])
    yield "and pairs", np.hstack([stumps(features, cuts), both, -both]), lambda n: (60 * n) ** 2


def vc_dimension_at_most(patterns, size):
    """To shatter n points takes 2^n patterns."""
    return next(n for n in itertools.count(1) if 2**n > min(patterns(n), size)) - 1


def main():
    features, labels = load_breast_cancer(return_X_y=True)
    labels = 2 * labels - 1
    # The bounds need classes that are fixed before the sample is seen, so the cuts come from rows of their own.
    design, train, test = np.split(np.random.default_rng(0).permutation(len(labels)), [49, 399])
    classes = list(nested_classes(features, np.quantile(features[design], np.arange(1, 10) / 10, axis=0)))
    # By the union bound, one kind of guarantee holds for all classes at once if each gets its share of delta.
    shared = {"m": len(train), "delta": DELTA / len(classes)}

    print(f"{'class':14}{'size':>6}{'R_hat':>8}{'train':>8}{'held out':>10}{'Rademacher':>12}{'finite':>8}{'VC':>8}")
    guarantees = {}
    for name, predictions, patterns in classes:
        wrong, size = predictions != labels[:, None], predictions.shape[1]
        best = wrong[train].mean(axis=0).argmin()
        training, held_out = wrong[train, best].mean(), wrong[test, best].mean()
        complexity = symbound.rademacher(wrong[train], delta=shared["delta"], draws=4000)
        finite = symbound.eval("finite-agnostic-bound", H=size, **shared)
        vc = symbound.eval("vc-bound", d=vc_dimension_at_most(patterns, size), **shared)
        guarantees[name] = training + complexity.gap.value
        print(
            f"{name:14}{size:6}{complexity.value:8.3f}{training:8.3f}{held_out:10.3f}"
            f"{guarantees[name]:12.3f}{training + float(finite):8.3f}{training + float(vc):8.3f}"
        )
    choice = min(guarantees, key=guarantees.get)
    print(
        f"The Rademacher bound chooses {choice}: error at most {guarantees[choice]:.3f}, with probability {1 - DELTA}"
    )


if __name__ == "__main__":
    main()
