"""Integrals, for the back ends."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import mpmath
import sympy

from symbound.kernel.normal import same
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.arithmetic import Undefined
from symbound.theories.digits import Run, real
from symbound.theories.inspection import subterms
from symbound.theories.integrals import values
from symbound.theories.limits.backends import end_from_sympy
from symbound.theories.limits.notation import integral_between
from symbound.theories.printing import ATOM, FACTOR, LOGIC, PRODUCT, SUM, Printed, Typesetter
from symbound.theories.registry import FROM_SYMPY, register
from symbound.theories.sympy_bridge import from_sympy
from symbound.theories.text import Plain
from symbound.theories.worlds import Model, Values

KINDS = {
    n.Integral: "integral",
    n.IntegralFrom: "integral_from",
    n.IntegralUpTo: "integral_up_to",
    n.IntegralOverLine: "integral_over_line",
}


def _text(printer: Plain, term: n.DefiniteIntegral) -> Printed:
    low, high = (
        sign + "oo" if end is None else printer.text(end) for end, sign in zip(term.ends, ("-", ""), strict=True)
    )
    return f"Integral({printer.text(term.body)}, ({printer.text(term.var)}, {low}, {high}))", ATOM


def _latex(tex: Typesetter, term: n.DefiniteIntegral, followed: bool) -> Printed:
    low, high = (
        sign + r"\infty" if end is None else tex.small(end) for end, sign in zip(term.ends, ("-", ""), strict=True)
    )
    with tex.inside(term) as x:
        body = tex.text(term.body, PRODUCT)
    return rf"\int_{{{low}}}^{{{high}}} {body} \,\mathrm{{d}}{x}", SUM if followed else FACTOR


def _to_sympy(kind: type[n.DefiniteIntegral], x: Any, *others: Any) -> Any:
    parts = dict(zip(kind.__match_args__[1:], others, strict=True))
    return sympy.Integral(parts["body"], (x, parts.get("low", -sympy.oo), parts.get("high", sympy.oo)))


def _from_sympy(value: Any, known: Mapping[str, n.Var], ranges: Mapping[Any, Any]) -> Term:
    *inner, (symbol, *ends) = value.limits
    if len(ends) != 2:
        raise InputError(f"{value} needs both of its ends")
    x, body = n.Var(symbol.name), sympy.Integral(value.function, *inner) if inner else value.function
    if any(other.name == symbol.name and other != symbol for other in body.free_symbols):
        raise InputError(f"{value} uses two different variables named {symbol}")
    low, high = (end_from_sympy(end, known, ranges) for end in ends)
    return integral_between(x, low, high, from_sympy(body, {**known, symbol.name: x}, ranges))


def _digits(run: Run, term: n.DefiniteIntegral, known: Values) -> Any:
    ends = [
        way * mpmath.inf if end is None else real(run.value(end, known))
        for end, way in zip(term.ends, (-1, 1), strict=True)
    ]
    way, inside = 1 if ends[0] <= ends[1] else -1, []
    for point in values.corners(term):
        with suppress(ArithmeticError):
            inside.append(real(Run().value(point, known)))
    points = sorted({*ends, *(x for x in inside if min(ends) < x < max(ends))})

    def body(x: Any) -> Any:
        return 0 if x in points else real(Run().value(term.body, {**known, term.var: x}))

    return way * mpmath.quad(body, points, maxdegree=9) if points[1:] else mpmath.mpf(0)


def integral_of(condition: Term) -> n.DefiniteIntegral | None:
    """The integral that has a value under this condition."""
    match condition:
        case n.HasIntegral(x, n.If(inside, body, n.ZERO)):
            bounds = [part for part in subterms(inside) if isinstance(part, n.Lt) and x in part.args]
            low = next((part.left for part in bounds if part.right is x), None)
            whole = n.integral_over(x, low, next((part.right for part in bounds if part.left is x), None), body)
            return whole if same(n.has_integral(whole), condition) else None
    return None


def _exists(model: Model, term: n.HasIntegral, known: Values) -> bool:
    try:
        model.value(integral_of(term) or n.IntegralOverLine(*term.args), known)
    except Undefined:
        return False
    return True


for _kind, _word in KINDS.items():
    register(
        _kind,
        text=_text,
        latex=_latex,
        sympy=partial(_to_sympy, _kind),
        evaluate=values.integral,
        mpmath=_digits,
        numpy=_word,
    )
FROM_SYMPY[sympy.Integral] = _from_sympy
register(
    n.HasIntegral,
    evaluate=_exists,
    text=lambda printer, term: (
        f"{printer.text(integral_of(term) or n.IntegralOverLine(*term.args))} converges",
        LOGIC,
    ),
    latex=lambda tex, term, _: (
        rf"{tex.text(integral_of(term) or n.IntegralOverLine(*term.args))} \text{{ converges}}",
        LOGIC,
    ),
)
