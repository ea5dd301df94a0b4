"""The catalogue's closed forms as functions, such as `vc_bound(d=10, m=10**5, delta=0.05)`.

Each is built from its theorem's statement on first use. Nothing is proved here: `symbound check` does that.
"""

from typing import Any as _Any

from symbound import catalogue as _catalogue
from symbound.numeric.function import function_of as _function_of
from symbound.support.errors import InputError as _InputError


def __dir__() -> list[str]:
    return [theorem.name.replace("-", "_") for theorem in _catalogue.derivations() if theorem.formula is not None]


def __getattr__(name: str) -> _Any:
    if name == "__all__":
        return __dir__()
    if name.startswith("_"):
        raise AttributeError(name)
    try:
        function = globals()[name] = _function_of(_catalogue.get(name), check=False)
    except _InputError as error:
        raise AttributeError(str(error)) from None
    return function
