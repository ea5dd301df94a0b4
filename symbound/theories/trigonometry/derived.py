"""The tangent."""

from symbound.terms.domain import Defined, X
from symbound.terms.nodes import Ne, Unary
from symbound.theories.trigonometry.definition import Cos, Sin


class Tan(Unary, Defined):
    formula, domain = Sin(X) / Cos(X), Ne(Cos(X), 0)
