"""Other ways to write a term for all large t, each with its proof, so that its leading term can be read off."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Protocol

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import to_term
from symbound.prover.analysis.proposals import Symbolic, antiderivative
from symbound.prover.analysis.setting import attempt, first, show, sign_of
from symbound.prover.scalar.context import Context, Failed, need
from symbound.prover.scalar.factoring import factor, product_of
from symbound.prover.scalar.shapes import COUNTING, number, size
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import identity, simplify
from symbound.support.budget import Budget, once
from symbound.terms import Term
from symbound.terms.domain import X
from symbound.terms.sorts import INT, REAL
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.elementary.definition import power_of_positive
from symbound.theories.inference import HOLE, apply, congruent, hence, sides, transitive
from symbound.theories.inspection import replace, subterms
from symbound.theories.integers.lemmas import binomial_by_factorials
from symbound.theories.limits.lemmas import T
from symbound.theories.special.lemmas import far_erfc, far_gamma, gamma_of_whole

_Z = n.Var("%z")


class Late(Protocol):
    """See `growth.Asymptotics`."""

    context: Context
    late: Context

    def soon(self, condition: Term) -> Theorem: ...
    def signed(self, f: Term) -> tuple[int, Theorem]: ...


def _given(late: Late, rule: Theorem) -> Theorem:
    return logic.modus_ponens(rule, late.soon(rule.conclusion.left))


def _throughout(f: Term, rewrite: Callable[[Term], Theorem | None]) -> Theorem:
    """f with each part that moves, outside binders, as `rewrite` has it."""
    equation = logic.evident(n.Eq(f, f))
    for _ in range(20):
        now = sides(equation)[1]
        moving = (part for part in subterms(now) if T in part.free and part.free <= now.free)
        if (step := next(filter(None, map(rewrite, moving)), None)) is None:
            break
        equation = transitive(equation, congruent(step, replace(now, {sides(step)[0]: HOLE})))
    return equation


def without_counts(late: Late, f: Term) -> Theorem:
    def rewrite(part: Term) -> Theorem | None:
        if not isinstance(part, n.Factorial | n.Binomial) or any(arg.sort != INT for arg in part.args):
            return None
        if isinstance(part, n.Binomial):
            return _given(late, binomial_by_factorials(*part.args))
        return hence(n.Eq(part, n.Gamma(part.arg + 1)), _given(late, gamma_of_whole(part.arg)))

    return _throughout(f, rewrite)


def needs_integers(context: Context, f: Term, x: n.Var) -> bool:
    for part in subterms(f):
        is_signed = (
            isinstance(part, n.Pow) and x in part.right.free - part.left.free and not shows(context, part.left > 0)
        )
        if is_signed or (isinstance(part, COUNTING) and x in part.free):
            return True
    return False


def rewritten(late: Late, f: Term) -> Theorem:
    """For an operator that has no leading term of its own."""
    match f:
        case n.Pow(a, b) if T in a.free or sign_of(late.context, a)[0] > 0:
            if T not in a.free or late.signed(a)[0] > 0:
                return _given(late, power_of_positive(a, b))
        case n.Pow(_, b):
            late.signed(b)
        case n.Min(a, b) | n.Max(a, b):
            way, known = late.signed(a - b)
            return hence(n.Eq(f, a if (way > 0) == isinstance(f, n.Max) else b), known)
        case n.If(condition, then, otherwise):
            cases = ((condition, then), (~condition, otherwise))
            return first(lambda c=c, v=v: hence(n.Eq(f, v), late.soon(c)) for c, v in cases)
        case n.Indicator(condition):
            return logic.evident(n.Eq(f, n.If(condition, 1, 0)))
        case n.Factorial() | n.Binomial():
            return _changed(without_counts(late, f))
        case n.Atan(a):
            way, known = late.signed(a)
            return apply(
                _fact((n.Num(way) * X > 0) >> n.Eq(n.Atan(X), n.Num(way) * n.Pi() / 2 - n.Atan(n.ONE / X)), a), known
            )
        case n.Erfc(a) if late.signed(a)[0] < 0:
            return _fact(n.Eq(n.Erfc(X), 2 - n.Erfc(-X)), a)
        case _ if (meaning := f.meaning()) is not None:
            return logic.evident(n.Eq(f, meaning))
    if not isinstance(f, n.Pow):
        raise Failed
    return _changed(simplify(late.late, f))


def _changed(equation: Theorem) -> Theorem:
    if same(*sides(equation)):
        raise Failed
    return equation


@once
def _general(formula: Term) -> Theorem | None:
    with attempt():
        return show(Context([], Budget(10)), formula, 5)
    return None


def _fact(formula: Term, value: Term) -> Theorem:
    return logic.instantiate(need(_general(formula)), {X: value})


def bound(late: Late, f: Term) -> tuple[Term, Theorem]:
    match f:
        case n.Sin(a) | n.Cos(a):
            return n.ONE, _fact(abs(f.rebuild(X)) <= 1, a)
        case n.If(_, a, b) if T not in a.free | b.free:
            return abs(a) + abs(b), hence(abs(f) <= abs(a) + abs(b))
        case n.Indicator():
            return n.ONE, hence(abs(f) <= 1)
    raise Failed


def far_form(f: Term, beyond_one: Theorem) -> tuple[Term, Theorem]:
    """An elementary m; and that f/m is within 1/x of 1, and that f is m times f/m."""
    known = apply((far_gamma if isinstance(f, n.Gamma) else far_erfc)(f.arg), beyond_one)
    return known.conclusion.right.right.left, known


def area_near(context: Context, whole: n.Sum) -> tuple[Term, Term]:
    """The integral of a sum's terms over its range, and how far from the sum it seems to be at most."""
    y = context.variable("y", whole)
    body = replace(whole.body, {whole.var: y})
    if T in body.free | whole.low.free:
        raise Failed
    primitive = antiderivative(Symbolic(context.assuming(whole.low <= y), y, body))
    first_term, last_term = (substitute(body, {y: end}) for end in whole.outer)
    return substitute(primitive, {y: whole.high}) - substitute(primitive, {y: whole.low}), first_term + last_term


def inner_terms(f: Term) -> Iterator[tuple[n.Lambda, Term]]:
    """Each way to write f as a function, with no t, of one of its parts. The smallest part comes first."""
    for form in dict.fromkeys((f, normal(f))):
        for part in sorted((part for part in subterms(form) if T in part.free and part.sort == REAL), key=size):
            outer = replace(form, {part: _Z}) if part is not T and part.free <= form.free else form
            if T not in outer.free and _Z in normal(outer.subs(_Z, _Z + 1) - outer).free:
                yield n.Lambda(_Z, outer), part


@once
def _root_of_power(order: int) -> Theorem:
    return hence(n.Eq((_Z - X) ** order, 0) >> n.Eq(_Z, X))


def vanishes_with(order: int, argument: Term, at: Term, rest: Term, at_point: Theorem) -> Theorem:
    """That `rest`, a term in z which is zero at the point, is so at the argument if that power of the step is."""
    there = n.Eq((argument - at) ** order, 0)
    equal = apply(logic.instantiate(_root_of_power(order), {_Z: argument, X: at}), logic.assume(there))
    return logic.discharge(there, transitive(congruent(equal, rest, _Z), at_point))


# When leading terms cancel


def _in_powers(f: Term) -> tuple[int, Term]:
    """d and g, where f is t**d times g, and g has t only inside its other atoms."""
    p = polynomial(f)
    degree = max((dict(monomial).get(T, 0) for monomial in p), default=0)
    parts = [
        to_term({tuple(pair for pair in monomial if pair[0] is not T): c})
        * (n.ONE / T) ** (degree - dict(monomial).get(T, 0))
        for monomial, c in p.items()
    ]
    return degree, normal(reduce(n.Add, parts, n.ZERO))


def _pulled_out(late: Late, f: Term) -> Theorem:
    """Powers become exponentials, and the highest power of t comes out of each root, log and divisor."""

    def rewrite(part: Term) -> Theorem | None:
        if isinstance(part, n.Log) and isinstance(part.arg, n.Gamma):
            main, _ = far_form(part.arg, late.soon(part.arg.arg > 1))
            return show(late.late, n.Eq(part, main.arg + n.Log(part.arg / main)), 0.2)
        if isinstance(part, n.Pow) and (number(part.right) or Fraction(1, 2)).denominator != 1:
            arg = part.left if T not in part.right.free else None
            if arg is None or not _in_powers(arg)[0] or len(polynomial(arg)) == 1:
                return rewritten(late, part) if arg is None else None
        elif isinstance(part, n.Sqrt | n.Log | n.Div):
            arg = part.args[-1]
        else:
            return None
        degree, rest = _in_powers(arg)
        if not degree or (len(polynomial(arg)) == 1 and isinstance(part, n.Div | n.Sqrt)) or arg is T:
            return None
        late.signed(arg)
        match part:
            case n.Log():
                value = degree * n.Log(T) + n.Log(rest)
            case n.Sqrt():
                value = T ** (degree // 2) * n.Sqrt(T) ** (degree % 2) * n.Sqrt(rest)
            case n.Pow(_, power):
                value = T ** (degree * power) * rest**power
            case _:
                value = part.left * (n.ONE / T) ** degree / rest
        return show(late.late, n.Eq(part, value), 0.2)

    return _changed(_throughout(f, rewrite))


def _homogeneous(late: Late, f: Term) -> Theorem:
    degree, rest = _in_powers(f)
    if not degree:
        raise Failed
    return identity(late.late, f, T**degree * rest)


def _factored(late: Late, f: Term) -> Theorem:
    coefficient, factors = factor(normal(f))
    if sum(power for part, power in factors if T in part.free) < 2:
        raise Failed
    return identity(late.late, f, n.Num(coefficient) * product_of(factors))


def _multiplied_out(late: Late, f: Term) -> Theorem:
    if normal(f) is f:
        raise Failed
    return logic.evident(n.Eq(f, normal(f)))


def _vanishing(late: Late, f: Term) -> Theorem:
    if not late.late.samples.signs(f) <= {0}:
        raise Failed
    return show(late.late, n.Eq(f, 0), 0.1)


def _standard(late: Late, f: Term) -> Theorem:
    return _changed(simplify(late.late, f))


AFTER_CANCELLING = (_vanishing, _pulled_out, _factored, _homogeneous, _multiplied_out, _standard)
