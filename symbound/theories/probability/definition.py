"""Laws and expectations. Trusted.

E is the integral, extended linearly to every function, and positive on those that an integrable one dominates.
`Integrable` says that a function is so dominated. Then only the rules in `INTEGRANDS` need anything to be measurable,
and `measurability.py` follows that through a proof. `needs` keeps the means that do not exist out of every verdict.
"""

from collections.abc import Callable
from fractions import Fraction

from symbound.kernel.logic import axiom
from symbound.kernel.normal import by_linearity, normal, polynomial
from symbound.kernel.polynomial import Monomial, constant, to_term
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import nodes as n
from symbound.terms.base import Polynomial, Term
from symbound.terms.domain import X, all_of, belongs, opened
from symbound.terms.nodes import Eq, point_of
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Law, Sort
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories.elementary.definition import Abs, Max, Min
from symbound.theories.sums.definition import Sum
from symbound.theories.suprema.definition import bounded


class FairSign(n.Total):
    """The law of +1 or -1, each with probability one half."""

    has_finitely_many = True

    def _check(self) -> Sort:
        return Law(REAL)


class Independent(n.Total):
    """The law of a sample whose entry i, for i in 1..size, is drawn from `laws[i]`, each on its own."""

    __match_args__ = ("laws", "size")
    laws: Term
    size: Term

    def _check(self) -> Sort:
        n.expect(self.size, INT)
        self.places = n.Range(1, self.size)
        self.has_finitely_many = isinstance(self.laws, n.Lambda) and self.laws.body is FairSign()
        return Law(Fun(INT, point_of(self.laws[self.size])))


class Draw(n.Binder):
    __match_args__ = ("var", "law", "body")
    law: Term

    def _check_body(self) -> Sort:
        self._binds(point_of(self.law))
        n.expect(self.body, REAL)
        return REAL if isinstance(self, Expect) else BOOL

    def runs_over(self) -> Term:
        return n.Support(self.law)


class Expect(Draw):
    keeps_bounded = True

    def needs(self) -> list[Term]:
        return [Integrable(*self.args)]

    def multiplied_out(self) -> Polynomial:
        return by_linearity(self, self._of_monomial)

    def _of_monomial(self, varying: Monomial) -> Polynomial | None:
        """The mean of a constant is that constant, and a sum comes outside."""
        for atom, _ in varying:
            if isinstance(atom, Sum) and self.var not in atom.low.free | atom.high.free:
                rest = to_term({tuple((a, k - (a is atom)) for a, k in varying if k - (a is atom)): Fraction(1)})
                i = fresh(n.Var("i", INT), atom.free | rest.free | self.law.free | {self.var})
                return polynomial(Sum(i, atom.low, atom.high, Expect(self.var, self.law, body_at(atom, i) * rest)))
        return None if varying else constant(1)


class Integrable(Draw, n.Total):
    """The condition that the body, if it is measurable, has a finite expectation."""


# For each rule that holds of measurable functions only: from its arguments, the draws with their ranges, and the body.
INTEGRANDS: dict[str, Callable[..., tuple[list[tuple[n.Var, Term]], Term]]] = {}


def integrand(mean: Term, depth: int) -> tuple[list[tuple[n.Var, Term]], Term]:
    draws, body = list[tuple[n.Var, Term]](), mean
    for _ in range(depth):
        binder = unfold(body)
        assert isinstance(binder, n.Binder)
        x, inside, body = opened(binder, mean.free | dict(draws).keys())
        draws.append((x, inside))
    return draws, body


INTEGRANDS["exchange"] = lambda mean: integrand(mean, 2)
INTEGRANDS["resample"] = lambda mean, place: integrand(mean, 1)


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
    _require_kind(law := unfold(mean.law), Independent)
    require(place.sort == INT, "the place {} is not an integer", place)
    S, _, _ = opened(mean, place.free)
    z = fresh(n.Var("z", S[place].sort), mean.free | place.free | {S})
    i = fresh(n.Var("i", INT), place.free | {S, z})
    inner = Expect(z, unfold(law.laws[place]), body_at(mean, n.Lambda(i, n.If(Eq(i, place), z, S[i]))))
    exists = Integrable(*mean.args)
    both = (exists >> Eq(mean, Expect(S, law, inner))) & (_iterated(S, law, inner) >> exists)
    return _conclude(belongs(place, n.Range(1, law.size)) >> both, fact="drawing one point afresh")


@rule
def sample_support(points: Term, law: Independent) -> Theorem:
    _require_kind(law, Independent)
    i = fresh(n.Var("i", INT), points.free | law.free)
    drawn, padding = belongs(points[i], law.laws[i]), Eq(points[i], n.Default(point_of(law.laws[i])))
    return _conclude(n.Iff(belongs(points, law), n.ForAll(i, n.If(belongs(i, n.Range(1, law.size)), drawn, padding))))


sign_support = axiom("sign_support", n.Iff(belongs(X, FairSign()), Eq(X, 1) | Eq(X, -1)))


@rule
def sign_expectation(mean: Expect) -> Theorem:
    _require_kind(mean, Expect)
    require(normal(mean.law) is FairSign(), "{} is not the law of a fair sign", mean.law)
    return _conclude(Eq(mean, (body_at(mean, n.ONE) + body_at(mean, -n.ONE)) / 2), fact="a fair sign")


@rule
def integrable_if_bounded(claim: Integrable) -> Theorem:
    _require_kind(claim, Integrable)
    z, _, body = opened(claim)
    return _conclude(bounded([(z, claim.runs_over())], body) >> claim)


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
        case n.Add() | n.Sub() | n.Neg() | Abs() | Min() | Max():
            return [Integrable(z, claim.law, arg) for arg in body.args]
        case n.Mul(varying, fixed) | n.Div(varying, fixed) if z not in fixed.free:
            return [Integrable(z, claim.law, varying)]
        case n.Mul(fixed, varying) if z not in fixed.free:
            return [Integrable(z, claim.law, varying)]
        case Sum(_, low, high) if z not in low.free | high.free:
            i, inside, term = opened(body, claim.free | {z})
            return [n.ForAll(i, inside >> Integrable(z, claim.law, term))]
    return None


@rule
def integrable_by_parts(claim: Integrable) -> Theorem:
    _require_kind(claim, Integrable)
    parts = integrable_parts(claim)
    require(parts is not None, "the form of {} does not make it integrable", claim.body)
    return _conclude(all_of(parts or []) >> claim)
