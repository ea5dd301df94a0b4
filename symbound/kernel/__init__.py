"""The trusted kernel: theorems, and the only rules that make them."""

from symbound.kernel.theorem import RuleError, Theorem

__all__ = ["RuleError", "Theorem"]
