"""The catalogue. Each file is written with the public API, as a user's would be."""

# In reading order: a file uses only those before it.
CHAPTERS = [
    "concentration.probability",
    "concentration.chernoff",
    "concentration.confidence",
    "concentration.hoeffding_lemma",
    "concentration.mcdiarmid",
    "concentration.hoeffding",
    "rademacher.bounded_difference",
    "rademacher.symmetrization",
    "rademacher.bounds",
    "rademacher.zero_one",
    "rademacher.classification",
    "rademacher.extreme_classes",
    "rademacher.massart",
    "rademacher.contraction",
    "rademacher.kernels",
    "learning.finite_classes",
    "learning.erm",
    "vc.sauer",
    "vc.bounds",
    "vc.sample_sizes",
    "vc.halfspaces",
    "errata.concentration",
    "errata.classes",
]
