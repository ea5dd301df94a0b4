"""Functions that stand for a formula in the floor."""

from symbound.terms.domain import Defined, X
from symbound.terms.nodes import TRUE, Unary
from symbound.theories.integers.definition import Floor


class Ceil(Unary, Defined):
    formula, domain = -Floor(-X), TRUE
