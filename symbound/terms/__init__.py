"""Terms: nodes, sorts, binders, substitution and domain conditions. Trusted, apart from printing and inspection."""

from symbound.terms.base import Term

__all__ = ["Term"]
