"""`solve`: the values of a variable at which an inequality holds."""

from symbound.api.asking import Query
from symbound.derive.derivation import Derivation


def solve(
    inequality: object, unknown: object, given: object = (), integers: object = (), *, timeout: float | None = None
) -> Derivation:
    """The proved bound `.formula` on `unknown`: it is sufficient, and if `.exact` it cannot be improved.

    The other arguments are as for `prove`. Raises `InputError` if it never holds, or if no proof is found.
    """
    return Query("solve", [inequality], unknown, given, integers, timeout).theorem()
