"""General facts about sums, expectations and inner products, to offer with `by=`. Each is proved on first use."""

from symbound.lemmas.convexity import cauchy_schwarz, jensen, jensen_exp, jensen_sqrt
from symbound.lemmas.samples import (
    exchange,
    independent_pair,
    independent_product,
    marginal,
    resample,
    sign_flip,
    swap_pair,
)
from symbound.lemmas.sums import exp_of_sum, longer_sum, sum_swap, telescope, term_le_sum

__all__ = [
    "cauchy_schwarz",
    "exchange",
    "exp_of_sum",
    "independent_pair",
    "independent_product",
    "jensen",
    "jensen_exp",
    "jensen_sqrt",
    "longer_sum",
    "marginal",
    "resample",
    "sign_flip",
    "sum_swap",
    "swap_pair",
    "telescope",
    "term_le_sum",
]
