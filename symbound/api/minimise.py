"""`minimise`: the least value of a formula."""

from symbound.api.asking import Query
from symbound.derive.derivation import Derivation


def minimise(
    term: object, over: object, given: object = (), integers: object = (), *, timeout: float | None = None
) -> Derivation:
    """The proved global minimum or infimum over one variable or several: it is `.formula`, reached at `.at`.

    The other arguments are as for `prove`. Raises `InputError` if there is none, or if no proof is found.
    """
    return Query("minimise", [term], over, given, integers, timeout).theorem()
