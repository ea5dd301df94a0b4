"""`maximise`: the greatest value of a formula."""

from symbound.api.asking import Query
from symbound.derive.derivation import Derivation


def maximise(
    term: object, over: object, given: object = (), integers: object = (), *, timeout: float | None = None
) -> Derivation:
    """The proved global maximum or supremum. Otherwise as `minimise`."""
    return Query("maximise", [term], over, given, integers, timeout).theorem()
