"""The catalogue's closed forms as functions, such as `vc_bound(d=10, m=10**5, delta=0.05)`.

Each is built from its theorem's statement on first use. Nothing is proved here: `symbound check` does that.
"""

from __future__ import annotations

from symbound import catalogue as _catalogue
from symbound.numeric import function as _function


def _theorems() -> list[str]:
    return [theorem.name for theorem in _catalogue.derivations() if theorem.formula is not None]


def __dir__() -> list[str]:
    return [name.replace("-", "_") for name in _theorems()]


def __getattr__(name: str) -> _function.NumericFunction:
    if name == "__all__":
        return __dir__()  # type: ignore[return-value]
    if name.startswith("_") or name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    function = globals()[name] = _function.function_of(_catalogue.get(name.replace("_", "-")), check=False)
    return function
