"""The rules and axioms of limits and integrals, which finite worlds cannot test."""

from symbound.kernel.logic import AXIOMS
from symbound.kernel.theorem import RULES
from symbound.theories.integrals import definition as integrals
from symbound.theories.limits import definition as limits

NAMES = [name for name in (*RULES, *AXIOMS) if name in vars(limits) or name in vars(integrals)]
