"""The error function, and the distribution function of the standard normal law."""

from symbound.terms.domain import Defined, X
from symbound.terms.nodes import ONE, TRUE, Unary
from symbound.theories.elementary.definition import Sqrt
from symbound.theories.special.definition import Erfc


class Erf(Unary, Defined):
    formula, domain = ONE - Erfc(X), TRUE


class Phi(Unary, Defined):
    formula, domain = Erfc(-X / Sqrt(2)) / 2, TRUE
