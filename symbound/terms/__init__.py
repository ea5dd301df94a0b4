"""Terms: nodes, sorts, binders, substitution and domain conditions. Trusted, apart from how they look to SymPy."""

from symbound.terms.base import Term

__all__ = ["Term"]
