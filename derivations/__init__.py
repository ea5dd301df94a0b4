"""The catalogue. Each file is written with the public API, as a user's would be."""

# In reading order: a file uses only those before it.
CHAPTERS = [
    "probability",
    "chernoff",
    "confidence",
    "hoeffding_lemma",
    "mcdiarmid",
    "hoeffding",
    "bounded_difference",
    "symmetrization",
    "rademacher_bounds",
    "zero_one",
    "classification",
    "extreme_classes",
    "massart",
    "contraction",
    "kernels",
    "finite_classes",
    "erm",
    "sauer",
    "vc",
    "vc_sample_sizes",
    "halfspaces",
    "errata_concentration",
    "errata_classes",
]
