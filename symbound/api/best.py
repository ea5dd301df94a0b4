"""`best`: the least or greatest constant that makes an inequality true."""

from symbound.api.asking import Query
from symbound.derive.derivation import Derivation


def best(
    claim: object, constant: object, given: object = (), integers: object = (), *, timeout: float | None = None
) -> Derivation:
    """The theorem that the claim holds with the constant `.formula`; if `.exact`, also that no better one does.

    The other arguments are as for `prove`. Raises `InputError` if no constant works, or if no proof is found.
    """
    return Query("best", [claim], constant, given, integers, timeout).theorem()
