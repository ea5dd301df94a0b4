"""Closed forms for the variable in `term = target`. They are proposals, which `solve` holds against its search."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, variables
from symbound.theories.solving import undo
from symbound.theories.sympy_bridge import as_term, to_sympy

_LARGEST = 80  # subterms that SymPy is given


def closed_forms(term: Term, x: n.Var, target: Term) -> Iterator[Term]:
    for inner, value in _peeled(term, x, target):
        known = variables(inner, value)
        if not (_is_tame(inner) and _is_tame(value)):
            yield from [value] if inner is x else []
            continue
        # Positive symbols let roots combine. Where that is wrong the search disagrees, and the form is dropped.
        positive = {to_sympy(variable): sympy.Symbol(variable.name, positive=True) for variable in known}
        left, right = (to_sympy(side).xreplace(positive) for side in (inner, value))
        for root in [right] if inner is x else _roots(left - right, positive[to_sympy(x)]):
            with suppress(InputError):
                yield as_term(root, known)


def _peeled(term: Term, x: n.Var, value: Term) -> Iterator[tuple[Term, Term]]:
    """Undoes operations from the outside for as long as x stands in one argument only."""
    is_alone = sum(x in arg.free for arg in term.args) == 1 and not isinstance(term, n.Floor | n.Ceil)
    steps = [(inner, target) for inner, target in undo(term, value, x) if x in inner.free] if is_alone else []
    if isinstance(term, n.Pow) and len(steps) == 1 and x in term.left.free:  # the exponent may turn out even
        steps.append((term.left, -steps[0][1]))
    if not steps:
        yield term, value
    for inner, target in steps:
        yield from _peeled(inner, x, target)


def _is_tame(term: Term) -> bool:
    """Whether SymPy can take it without working out something like 9**9**9."""
    parts = list(subterms(term))
    exponents = [part.right for part in parts if isinstance(part, n.Pow) and not part.right.free]
    small = all(
        not isinstance(part, n.Pow | n.Exp) and (not isinstance(part, n.Num) or part.value <= 4)
        for part in subterms(*exponents)
    )
    plain = not any(isinstance(part, n.Fold | n.Factorial | n.Binomial | n.If | n.Indicator) for part in parts)
    return small and plain and len(parts) <= _LARGEST and len(exponents) <= 4


def _roots(difference: Any, x: Any) -> list[Any]:
    """Where the equation is of degree one or two in x or in its root."""
    for power in (1, 2):
        numerator = sympy.fraction(sympy.together(difference.xreplace({x: x**power})))[0]
        if numerator.is_polynomial(x) and (polynomial := sympy.Poly(numerator, x)).degree() in (1, 2):
            *upper, c = polynomial.all_coeffs()
            if len(upper) == 1:
                return [(-c / upper[0]) ** power]
            a, b = upper
            return [((-b + sign * sympy.sqrt(b**2 - 4 * a * c)) / (2 * a)) ** power for sign in (1, -1)]
    return []
