"""The rules of expectation. Linearity is in the normal form. Every function is taken to be measurable."""

from __future__ import annotations

from symbound.kernel.normal import normal
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of, belongs, bounded, class_of, opened
from symbound.terms.nodes import Eq, Expect, Integrable
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, fresh, unfold


def _require_kind(term: Term, kind: type[Term]) -> None:
    require(isinstance(term, kind), f"{{}} is not of the form {kind.__name__}", term)


@rule
def expectation_nonnegative(mean: Expect) -> Theorem:
    _require_kind(mean, Expect)
    z, inside, body = opened(mean)
    premises = Integrable(*mean.args) & n.ForAll(z, inside >> (body >= 0))
    return _conclude(premises >> (mean >= 0), fact="expectation is monotone")


def _iterated(z: n.Var, law: Term, inner: Expect) -> Term:
    """Tonelli's condition for the expectation over z of `inner` to be one over both."""
    each = n.ForAll(z, belongs(z, law) >> Integrable(*inner.args))
    return n.And(each, Integrable(z, law, Expect(inner.var, inner.law, abs(inner.body))))


@rule
def exchange(mean: Expect) -> Theorem:
    """Fubini's theorem, for an expectation whose body is another."""
    _require_kind(mean, Expect)
    x, _, inner = opened(mean)
    _require_kind(inner := unfold(inner), Expect)
    require(x not in inner.law.free, "the inner law {} depends on {}", inner.law, x)
    y, _, body = opened(inner, mean.free | {x})
    swapped = Expect(y, inner.law, Expect(x, mean.law, body))
    return _conclude(_iterated(x, mean.law, inner) >> Eq(mean, swapped), fact="exchanging expectations")


@rule
def resample(mean: Expect, place: Term) -> Theorem:
    """Drawing one point of a sample afresh changes neither an expectation nor whether it exists."""
    _require_kind(mean, Expect)
    _require_kind(law := unfold(mean.law), n.Independent)
    require(place.sort == INT, "the place {} is not an integer", place)
    S, _, _ = opened(mean, place.free)
    z = fresh(n.Var("z", S[place].sort), mean.free | place.free | {S})
    i = fresh(n.Var("i", INT), place.free | {S, z})
    inner = Expect(z, unfold(law.laws[place]), body_at(mean, n.Lambda(i, n.If(Eq(i, place), z, S[i]))))
    exists = Integrable(*mean.args)
    both = (exists >> Eq(mean, Expect(S, law, inner))) & (_iterated(S, law, inner) >> exists)
    return _conclude(belongs(place, n.Range(1, law.size)) >> both, fact="drawing one point afresh")


@rule
def sample_support(points: Term, law: n.Independent) -> Theorem:
    _require_kind(law, n.Independent)
    i = fresh(n.Var("i", INT), points.free | law.free)
    drawn, padding = belongs(points[i], law.laws[i]), Eq(points[i], n.Default(n.point_of(law.laws[i])))
    return _conclude(n.Iff(belongs(points, law), n.ForAll(i, n.If(belongs(i, n.Range(1, law.size)), drawn, padding))))


@rule
def sign_support(value: Term) -> Theorem:
    return _conclude(n.Iff(belongs(value, n.FairSign()), Eq(value, 1) | Eq(value, -1)))


@rule
def sign_expectation(mean: Expect) -> Theorem:
    _require_kind(mean, Expect)
    require(normal(mean.law) is n.FairSign(), "{} is not the law of a fair sign", mean.law)
    return _conclude(Eq(mean, (body_at(mean, n.ONE) + body_at(mean, -n.ONE)) / 2), fact="a fair sign")


@rule
def integrable_if_bounded(claim: Integrable) -> Theorem:
    _require_kind(claim, Integrable)
    z, _, body = opened(claim)
    return _conclude(bounded([(z, class_of(claim))], body) >> claim)


@rule
def integrable_if_dominated(claim: Integrable, larger: Term) -> Theorem:
    """`larger` is a function of the point drawn."""
    _require_kind(claim, Integrable)
    z, inside, body = opened(claim, larger.free)
    premises = Integrable(z, claim.law, larger(z)) & n.ForAll(z, inside >> (abs(body) <= larger(z)))
    return _conclude(premises >> claim)


def integrable_parts(claim: Integrable) -> list[Term] | None:
    """What makes a linear combination integrable; None if the body is not one."""
    z, _, body = opened(claim)
    match body := unfold(body):
        case _ if z not in body.free:
            return []
        case n.Add() | n.Sub() | n.Neg() | n.Abs() | n.Min() | n.Max():
            return [Integrable(z, claim.law, arg) for arg in body.args]
        case n.Mul(varying, fixed) | n.Div(varying, fixed) if z not in fixed.free:
            return [Integrable(z, claim.law, varying)]
        case n.Mul(fixed, varying) if z not in fixed.free:
            return [Integrable(z, claim.law, varying)]
        case n.Sum(_, low, high) if z not in low.free | high.free:
            i, inside, term = opened(body, claim.free | {z})
            return [n.ForAll(i, inside >> Integrable(z, claim.law, term))]
    return None


@rule
def integrable_by_parts(claim: Integrable) -> Theorem:
    _require_kind(claim, Integrable)
    parts = integrable_parts(claim)
    require(parts is not None, "the form of {} does not make it integrable", claim.body)
    return _conclude(all_of(parts or []) >> claim)
