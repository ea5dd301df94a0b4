"""The meaning of d/dx, and the mean value theorem. Trusted."""

from symbound.kernel.slopes import differentiate
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import nodes as n
from symbound.terms.base import Slope, Term
from symbound.terms.domain import all_of, defined, opened
from symbound.terms.sorts import REAL, Sort, SortError, is_number
from symbound.terms.substitution import body_at, fresh, substitute


class Derivative(n.Binder):
    """The derivative of `body` in `var`, taken at the point `at`."""

    __match_args__ = ("var", "at", "body")
    at: Term
    is_local = True

    def _check_body(self) -> Sort:
        self._binds(REAL)
        if not (is_number(self.at.sort) and is_number(self.body.sort)):
            raise SortError("only a real function of a real variable has a derivative")
        return REAL

    def needs(self) -> list[Term]:
        return [differentiable(self)]

    def slope(self, x: n.Var, *slopes: Term) -> Slope | None:
        (var, _, body), at = opened(self), self.at
        if x in body.free - {var}:
            return None
        # Where the body is smooth it is so nearby, and there this term is the body's slope.
        inner, moving = differentiate(body, var), differentiate(at, x)
        needs = tuple(substitute(condition, {var: at}) for condition in (defined(body), *inner.smooth))
        outer = differentiate(substitute(inner.value, {var: at}), x)
        return Slope(outer.value, needs + moving.smooth + outer.smooth, needs + outer.continuous)


def differentiable(term: Derivative) -> Term:
    """The condition that the difference quotients have a limit, which is then the derivative's value."""
    x, _, body = opened(term)
    used = term.free | defined(body).free | {x}
    slope, gap, near, step = (fresh(n.Var(name), used) for name in ("slope", "gap", "near", "step"))
    rise = body_at(term, term.at + step) - body_at(term, term.at)
    close = all_of([substitute(defined(body), {x: term.at + step}), abs(rise - slope * step) <= gap * abs(step)])
    nearby = n.Exists(near, (near > 0) & n.ForAll(step, (abs(step) < near) >> close))
    return n.Exists(slope, n.ForAll(gap, (gap > 0) >> nearby))


@rule
def mean_value(term: Term, x: n.Var, low: Term, high: Term) -> Theorem:
    """As x goes from `low` to `high`, the term changes at the rate that it has at some point in between."""
    require(isinstance(x, n.Var) and x.sort == REAL, "{} is not a real variable", x)
    c = fresh(n.Var(x.name), term.free | low.free | high.free)
    slope = differentiate(substitute(term, {x: c}), c)
    inside, closed = (low < c) & (c < high), (low <= c) & (c <= high)
    premises = (low < high) & n.ForAll(c, closed >> all_of(slope.continuous))
    premises &= n.ForAll(c, inside >> all_of(slope.smooth))
    change = substitute(term, {x: high}) - substitute(term, {x: low})
    somewhere = n.Exists(c, inside & n.Eq(change, slope.value * (high - low)))
    return _conclude(premises >> somewhere, fact="the mean value theorem")


@rule
def derivative_value(derivative: Derivative) -> Theorem:
    """The conditions for smoothness are open, so a body that is defined at such a point is defined around it."""
    require(isinstance(derivative, Derivative), "{} is not a derivative", derivative)
    x, _, body = opened(derivative)
    slope = differentiate(body, x)
    premises = substitute(all_of([defined(body), *slope.smooth]), {x: derivative.at})
    both = differentiable(derivative) & n.Eq(derivative, substitute(slope.value, {x: derivative.at}))
    return _conclude(premises >> both, fact="the rules of differentiation")
