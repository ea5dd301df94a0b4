"""Functions that stand for a formula in exp and log."""

from symbound.terms.domain import Defined, X
from symbound.terms.nodes import ONE, TRUE, Unary
from symbound.theories.elementary.definition import Exp, Log


class Log2(Unary, Defined):
    formula, domain = Log(X) / Log(2), X > 0


class Sinh(Unary, Defined):
    formula, domain = (Exp(X) - Exp(-X)) / 2, TRUE


class Cosh(Unary, Defined):
    formula, domain = (Exp(X) + Exp(-X)) / 2, TRUE


class Tanh(Unary, Defined):
    formula, domain = ONE - 2 / (Exp(X * 2) + 1), TRUE
