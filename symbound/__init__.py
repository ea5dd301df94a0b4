"""Derive and verify the bounds of learning theory.

Names load on first use, so that importing the package costs nothing.
"""

import importlib
from typing import Any

# The whole public API: each name, and the module that defines it.
_HOMES = {
    "InputError": "errors",
    "Verdict": "verdict",
    "Answer": "prover.answer",
    "prove": "prover.claims",
    "prove_batch": "prover.batch",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbound' has no attribute {name!r}")
    return getattr(importlib.import_module(f"symbound.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
