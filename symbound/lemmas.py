"""General facts about sums, expectations and inner products, to offer with `by=`. Each is proved on first use."""

from symbound.theories.convexity.lemmas import above_tangent, cocoercivity, descent_lemma, obtuse_angle
from symbound.theories.laws.lemmas import mean_of_integral
from symbound.theories.lemma import Lemma
from symbound.theories.probability.lemmas import jensen, jensen_exp, jensen_log, jensen_sqrt, jensen_square
from symbound.theories.probability.sample_lemmas import (
    exchange,
    independent_pair,
    independent_product,
    marginal,
    resample,
    sign_flip,
    swap_pair,
)
from symbound.theories.sums.lemmas import (
    exp_of_sum,
    longer_sum,
    product_nonnegative,
    product_of_ones,
    sum_swap,
    telescope,
    term_le_sum,
)
from symbound.theories.vectors.lemmas import cauchy_schwarz, holder, triangle

__all__ = [
    "above_tangent",
    "cauchy_schwarz",
    "cocoercivity",
    "descent_lemma",
    "exchange",
    "exp_of_sum",
    "holder",
    "independent_pair",
    "independent_product",
    "jensen",
    "jensen_exp",
    "jensen_log",
    "jensen_sqrt",
    "jensen_square",
    "longer_sum",
    "marginal",
    "mean_of_integral",
    "obtuse_angle",
    "product_nonnegative",
    "product_of_ones",
    "resample",
    "sign_flip",
    "sum_swap",
    "swap_pair",
    "telescope",
    "term_le_sum",
    "triangle",
]


def named(name: str) -> Lemma | None:
    key = name.replace("-", "_")
    return globals()[key] if key in __all__ else None


def describe(name: str) -> str | None:
    """What the lemma of this name says, in words; None if there is no such lemma."""
    lemma = named(name)
    return lemma.words if lemma else None
