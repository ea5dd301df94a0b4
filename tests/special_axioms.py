"""The axioms of trigonometry and of the special functions. Finite worlds meet too few exact ties to test them."""

from symbound.kernel.logic import AXIOMS
from symbound.theories.special import definition as special
from symbound.theories.trigonometry import definition as trigonometry

NAMES = [name for name in AXIOMS if name in vars(special) or name in vars(trigonometry)]
