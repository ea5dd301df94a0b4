"""Derive and verify the bounds of learning theory.

Names load on first use, so that importing the package costs nothing.
"""

import importlib
import sys
from typing import Any

# The whole public API: each name, and the module that defines it.
_HOMES = {
    "InputError": "support.errors",
    "Verdict": "support.verdict",
    "Derivation": "derive.derivation",
    "cite": "derive.derivation",
    "theorem": "derive.derivation",
    "misprint": "derive.misprint",
    "errata": "catalogue",
    "minimum": "derive.questions",
    "solution": "derive.questions",
    "minimise": "derive.finding",
    "solve": "derive.finding",
    "check": "api.check",
    "verify": "api.verify",
    "rademacher": "api.rademacher",
    "simulate": "api.simulate",
    "Eq": "api.language",
    "If": "api.language",
    "Iff": "api.language",
    "Max": "api.language",
    "Min": "api.language",
    "Ne": "api.language",
    "binomial": "api.language",
    "ceil": "api.language",
    "cosh": "api.language",
    "e": "api.language",
    "exp": "api.language",
    "factorial": "api.language",
    "floor": "api.language",
    "indicator": "api.language",
    "inner": "api.language",
    "log": "api.language",
    "log2": "api.language",
    "pi": "api.language",
    "sinh": "api.language",
    "sqrt": "api.language",
    "tanh": "api.language",
    "E": "theories.notation",
    "P": "theories.notation",
    "between": "theories.notation",
    "define": "theories.notation",
    "draw": "theories.notation",
    "exists": "theories.notation",
    "family": "theories.notation",
    "fn": "theories.notation",
    "forall": "theories.notation",
    "function": "theories.notation",
    "index": "theories.notation",
    "inf": "theories.notation",
    "integer": "theories.notation",
    "integers": "theories.notation",
    "integrable": "theories.notation",
    "is_bounded": "theories.notation",
    "law": "theories.notation",
    "mean": "theories.notation",
    "member": "theories.notation",
    "norm": "theories.notation",
    "product": "theories.notation",
    "real": "theories.notation",
    "reals": "theories.notation",
    "sample": "theories.notation",
    "sequence": "theories.notation",
    "signs": "theories.notation",
    "splice": "theories.notation",
    "sup": "theories.notation",
    "total": "theories.notation",
    "update": "theories.notation",
    "variable": "theories.notation",
    "vector": "theories.notation",
    "where": "theories.notation",
    "INT": "terms.sorts",
    "REAL": "terms.sorts",
    "VECTOR": "terms.sorts",
    "Law": "terms.sorts",
    "Space": "terms.sorts",
    "belongs": "terms.domain",
    "as_term": "theories.sympy_bridge",
    "Answer": "prover.answer",
    "Enclosure": "numeric.enclosure",
    "NoSolution": "numeric.solve",
    "eval": "api.evaluation",
    "export": "api.evaluation",
    "numeric_function": "api.evaluation",
    "latex": "api.output",
    "report": "api.output",
    "plot": "api.plot",
    "prove": "prover.claims",
    "prove_batch": "prover.batch",
}
_MODULES = ("bounds", "catalogue", "lemmas")

__all__ = [name for name in _HOMES if name != "eval"]  # `import *` must not hide Python's own eval

if "IPython" in sys.modules:
    importlib.import_module("symbound.api.jupyter").register()


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"symbound.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'symbound' has no attribute {name!r}")
    return getattr(importlib.import_module(f"symbound.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, *_MODULES]
