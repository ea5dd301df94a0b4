"""Limits and series, for the back ends."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import mpmath
import sympy

from symbound.kernel.normal import same
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL
from symbound.theories import operators as n
from symbound.theories.digits import Run, real
from symbound.theories.inspection import subterms
from symbound.theories.limits import values
from symbound.theories.limits.notation import Infinity, limit_at
from symbound.theories.printing import ATOM, LOGIC, RELATION, SUM, Printed, Typesetter, prefixed
from symbound.theories.registry import FROM_SYMPY, register
from symbound.theories.sympy_bridge import from_sympy
from symbound.theories.text import Plain
from symbound.theories.worlds import Values


def _is_downward(term: Term) -> bool:
    return same(term.way, -n.ONE)


def _target(term: Term, at: str, infinity: str, side: str) -> str:
    if isinstance(term, n.LimitAtInfinity):
        return "-" * _is_downward(term) + infinity
    return at + side.format("-" if _is_downward(term) else "+") * isinstance(term, n.OneSidedLimit)


def _limit_text(printer: Plain, term: n.Approach) -> Printed:
    if not (_is_downward(term) or same(term.way, n.ONE)):  # only a recorded proof can say this
        return f"{type(term).__name__}({', '.join(map(printer.text, term.args))})", ATOM
    target = _target(term, printer.text(term.outer[0]), "oo", ", '{}'")
    return f"Limit({printer.text(term.body)}, {printer.text(term.var)}, {target})", ATOM


def _limit_sign(tex: Typesetter, term: n.Approach, x: str) -> str:
    at = tex.small(term.outer[0], ATOM if isinstance(term, n.OneSidedLimit) else LOGIC)
    return r"\lim_{" + x + r" \to " + _target(term, at, r"\infty", "^{{{}}}") + "}"


def _limit_to_sympy(x: Any, *others: Any) -> Any:
    *at, way, body = others
    return sympy.Limit(body, x, *at, dir="+" if way > 0 else "-") if at else sympy.Limit(body, x, way * sympy.oo)


def end_from_sympy(value: Any, known: Mapping[str, n.Var], ranges: Mapping[Any, Any]) -> Term | Infinity:
    return Infinity(1 if value > 0 else -1) if value in (sympy.oo, -sympy.oo) else from_sympy(value, known, ranges)


def _limit_from_sympy(value: Any, known: Mapping[str, n.Var], ranges: Mapping[Any, Any]) -> Term:
    body, symbol, at, side = value.args
    x = n.Var(symbol.name, INT if symbol.is_integer and at.is_infinite else REAL)
    inside = from_sympy(body, {**known, symbol.name: x}, ranges)
    return limit_at(x, end_from_sympy(at, known, ranges), inside, {"+": 1, "-": -1}.get(str(side), 0))


def _limit_digits(run: Run, term: n.Approach, known: Values) -> Any:
    t = n.Var("%t")
    return mpmath.limit(lambda x: real(run.value(term.along(t), {**known, t: Fraction(int(x))})), mpmath.inf)


def _series_digits(run: Run, term: n.Series, known: Values) -> Any:
    low = int(run.value(term.low, known))
    is_steep = any(isinstance(part, n.Exp | n.Factorial | n.Binomial) for part in subterms(term))
    is_steep |= any(isinstance(part, n.Pow) and term.var in part.right.free for part in subterms(term))

    def each(k: Any) -> Any:
        return real(Run().value(term.body, {**known, term.var: Fraction(int(k))}))

    return mpmath.nsum(each, [low, mpmath.inf], method="richardson" + "+shanks" * is_steep)


for _kind, _value in {
    n.LimitAtInfinity: values.at_infinity,
    n.Limit: values.at_point,
    n.OneSidedLimit: values.at_point,
}.items():
    register(
        _kind,
        text=_limit_text,
        latex=prefixed(_limit_sign),
        sympy=_limit_to_sympy,
        evaluate=_value,
        mpmath=_limit_digits,
    )
FROM_SYMPY[sympy.Limit] = _limit_from_sympy

register(
    n.Series, evaluate=values.series, mpmath=_series_digits, numpy="series",
    text=lambda printer, term: ("Sum({2}, ({0}, {1}, oo))".format(*map(printer.text, term.args)), ATOM),
    latex=prefixed(lambda tex, term, k: rf"\sum_{{{k}={tex.small(term.low)}}}^{{\infty}}"),
    sympy=lambda k, low, body: sympy.Sum(body, (k, low, sympy.oo)),
)  # fmt: skip


def _statement_text(printer: Plain, term: n.Binder) -> Printed:
    t, body = printer.text(term.var), printer.text(term.body)
    if isinstance(term, n.Eventually):
        return f"for all large {t}: {body}", LOGIC
    return f"Limit({body}, {t}, oo) == {printer.text(term.value, SUM) if term.outer else 'oo'}", RELATION


def _statement_latex(tex: Typesetter, term: n.Binder, _: bool) -> Printed:
    with tex.inside(term) as t:
        body = tex.text(term.body, RELATION if isinstance(term, n.Eventually) else SUM)
    if isinstance(term, n.Eventually):
        return rf"{body} \text{{ for all large }} {t}", LOGIC
    value = tex.text(term.value, SUM) if term.outer else r"\infty"
    return rf"{body} \to {value} \text{{ as }} {t} \to \infty", LOGIC


for _statement in (n.Eventually, n.Tends, n.Unbounded):
    register(_statement, text=_statement_text, latex=_statement_latex, evaluate=values.statement)
