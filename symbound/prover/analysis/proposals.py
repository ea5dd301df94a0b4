"""Antiderivatives and closed forms of sums, as SymPy proposes them. Nothing here is believed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_normal

from symbound.prover.analysis.setting import sign_of
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.hypotheses import prepared
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.sympy_limit import limited, ratio_of
from symbound.terms import Term
from symbound.terms.sorts import INT, is_number
from symbound.theories import operators as n
from symbound.theories.inference import sides
from symbound.theories.inspection import replace, subterms, unfold_all
from symbound.theories.sympy_bridge import from_sympy, to_sympy

_SPARE_DEGREES = 4


class Symbolic:
    """A body in SymPy, whose symbols carry the signs that the context shows. `inside` knows the variable's range."""

    def __init__(self, inside: Context, x: n.Var, body: Term) -> None:
        self.context, self.known = inside, dict[str, Any]()
        for equation in prepared(inside)[1]:
            body = replace(body, dict([sides(equation)]))
        body = unfold_all(body)
        strange = [part for part in subterms(body) if isinstance(part, n.Binder | n.App) and is_number(part.sort)]
        outermost = [part for part in strange if part.free <= body.free]
        if any(x in part.free for part in outermost):
            raise Failed
        self._names = {n.Var(f"%{place}"): part for place, part in enumerate(outermost)}
        body = replace(body, {part: name for name, part in self._names.items()})
        symbols = {to_sympy(v): self._symbol(v) for v in sorted(body.free | {x}, key=str) if is_number(v.sort)}
        self.x, self.body = symbols[to_sympy(x)], to_sympy(body).xreplace(symbols)
        self._variable = x

    def _symbol(self, variable: n.Var) -> Any:
        self.known[variable.name] = variable
        term = self._names.get(variable, variable)
        signs = {"positive": term > 0, "negative": term < 0, "nonnegative": term >= 0}
        sign = next((word for word, condition in signs.items() if shows(self.context, condition)), "real")
        return sympy.Symbol(variable.name, **{sign: True}, **{"integer": True} if variable.sort == INT else {})

    def term(self, expression: Any) -> Term:
        with limited():
            return replace(from_sympy(sympy.sympify(expression, strict=True), self.known, {}), self._names)

    def ask(self, question: Callable[[Any, Any], Any]) -> Any:
        with limited():
            if (answer := question(self.body, self.x)) is None:
                raise Failed
            return answer

    def sign(self, expression: Any) -> int:
        return sign_of(self.context, self.term(expression))[0]

    def checked(self, expression: Any) -> Term:
        """As a term, once each of its divisors is known not to vanish, with each log of something positive."""
        term = self.term(expression)
        for part in subterms(term):
            is_fixed = isinstance(part, n.Div) and self._variable not in part.right.free
            if is_fixed and not shows(self.context, n.Ne(part.right, 0)) and not sign_of(self.context, part.right)[0]:
                raise Failed
        logs = [part for part in subterms(term) if isinstance(part, n.Log)]
        return replace(term, {log: n.Log(-log.arg) for log in logs if self.context.samples.signs(log.arg) == {-1}})


def _as_exponential(f: Any, x: Any) -> tuple[Any, Any]:
    """A factor, and the exponent of the rest."""
    factor, exponent = sympy.S.One, sympy.S.Zero
    for part in sympy.Mul.make_args(f):
        base, power = part.as_base_exp()
        if power.has(x) and not base.has(x):
            exponent += power * sympy.log(base)
        else:
            factor *= part
    return factor, sympy.expand(exponent)


def by_exponent(f: Any, x: Any) -> dict[Any, Any]:
    """A sum of exponentials, each exponent with its factor."""
    groups: dict[Any, Any] = {}
    for summand in sympy.Add.make_args(sympy.expand(f, deep=False, power_exp=False, power_base=False, log=False)):
        factor, exponent = _as_exponential(summand, x)
        fixed, moving = exponent.as_independent(x, as_Add=True)
        groups[moving] = groups.get(moving, 0) + factor * sympy.exp(fixed)
    return groups


def _against_exponential(body: Symbolic, factor: Any, exponent: Any) -> Any:
    """Of a polynomial times the exponential of a quadratic: its degree is brought down, to leave a Gaussian."""
    x = body.x
    a, b = (sympy.factor(exponent.coeff(x, k)) for k in (2, 1))
    rate = sympy.Poly(2 * a * x + b if body.sign(a) else b if body.sign(b) else 0, x)
    rest, primitive = sympy.Poly(factor, x), sympy.Poly(0, x)
    if rate.is_zero:
        return rest.integrate().as_expr()
    while rest.degree() >= rate.degree():
        step = sympy.Poly(rest.LC() / rate.LC() * x ** (rest.degree() - rate.degree()), x)
        rest, primitive = sympy.Poly(sympy.expand((rest - step * rate - step.diff()).as_expr()), x), primitive + step
        if rest.degree() >= step.degree() + rate.degree():
            rest -= rest.LC() * x ** rest.degree()  # it is zero, in a form that SymPy does not see
    whole = primitive.as_expr() * sympy.exp(exponent)
    if rest.is_zero:
        return whole
    if body.sign(a) > 0:
        raise Failed
    root = sympy.sqrt(sympy.factor(-a))
    area = sympy.exp(sympy.factor(-(b**2) / (4 * a))) * sympy.sqrt(sympy.pi) / (2 * root)
    return whole + rest.as_expr() * area * sympy.erf(root * (x + sympy.factor(b / (2 * a))), evaluate=False)


def antiderivative(body: Symbolic) -> Term:
    def integrate(f: Any, x: Any) -> Any:
        groups = by_exponent(sympy.expand_log(f), x)
        if all(
            factor.is_polynomial(x) and power.is_polynomial(x) and sympy.degree(power, x) <= 2
            for power, factor in groups.items()
        ):
            return sum(_against_exponential(body, factor, power) for power, factor in groups.items())
        for options in ({"manual": True}, {"meijerg": False}):
            found = sympy.integrate(f, x, conds="none", **options)
            found = found.replace(sympy.Piecewise, lambda *cases: cases[0][0])
            if not found.has(sympy.Integral, sympy.I):
                return found
        return None

    return body.checked(body.ask(integrate))


def antidifference(body: Symbolic) -> Term:
    """g, where the body at k is g(k + 1) - g(k)."""

    def gosper(f: Any, k: Any) -> Any:
        """Gosper's algorithm, from the ratio: SymPy's own way to that is slow."""
        if (ratio := ratio_of(f, k)) is None:
            return None
        a, b, c = (part.as_expr() for part in gosper_normal(*ratio.as_numer_denom(), k))
        b, unknowns = b.subs(k, k - 1), sympy.symbols(f"c:{sympy.degree(c, k) + _SPARE_DEGREES}", cls=sympy.Dummy)
        x = sympy.Poly(unknowns[::-1], k).as_expr()
        for solution in sympy.linsolve(sympy.Poly(a * x.subs(k, k + 1) - b * x - c, k).coeffs(), unknowns):
            factor = sympy.factor(b * x.subs(zip(unknowns, solution, strict=True)).subs(dict.fromkeys(unknowns, 0)) / c)
            rational, others = rational_part(f, k)
            return sympy.factor(factor * rational) * others
        return None

    return body.checked(body.ask(gosper))


def rational_part(f: Any, k: Any) -> tuple[Any, Any]:
    """The factors that are rational in k, and the others."""
    rational, others = sympy.sift(sympy.Mul.make_args(f), lambda part: bool(part.is_rational_function(k)), binary=True)
    return sympy.Mul(*rational), sympy.Mul(*others)
