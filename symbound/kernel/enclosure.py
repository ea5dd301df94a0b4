"""The bridge to Arb: a term is positive on a box if it is so, in ball arithmetic, on every piece of the box.

Balls are right at any precision, so another thread that changes Arb's can only make a proof fail. Wherever a term
might be undefined, its ball is refused: the values that the logic gives to 1/0 and the like are never relied on.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from symbound.kernel.slopes import differentiate
from symbound.kernel.theorem import RuleError, Theorem, _conclude, require, rule
from symbound.support.budget import Budget, spend
from symbound.support.precision import precision
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import REAL, is_number
from symbound.terms.substitution import unfold

Box = Mapping[n.Var, tuple[Fraction, Fraction]]
Balls = dict[Term, Any]  # a ball for each variable, and for each term evaluated so far

_MAX_TERMS = 100_000


class NoEnclosure(Exception):
    """The term may be undefined here, or is of a kind that Arb cannot bound."""


def monotone(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """On a wide ball Arb gives up or overestimates, so go by the ends."""
    return lambda x: function(x.lower()).union(function(x.upper()))


def natural(x: Any) -> int:
    if not (x.is_integer() and 0 <= x <= _MAX_TERMS):
        raise NoEnclosure
    return int(x.unique_fmpz())


_FIELD: dict[type[Term], Callable[..., Any]] = {
    n.Add: operator.add, n.Sub: operator.sub, n.Mul: operator.mul, n.Neg: operator.neg,
    n.Div: lambda a, b: a * monotone(lambda end: 1 / end)(b) if b > 0 or b < 0 else arb.nan(),
}  # fmt: skip


def enclose(term: Term, balls: Balls) -> Any:
    """A finite ball that holds the term's value whenever each variable is in its ball. Adds to `balls` as it goes."""
    if term in balls:
        return balls[term]
    spend(4)
    if operation := _FIELD.get(type(term), type(term).ball):
        is_binder = isinstance(term, n.Binder)  # it is given itself and the balls, to enclose its own body
        ball = operation(term, balls) if is_binder else operation(*[enclose(arg, balls) for arg in term.args])
    elif isinstance(term, n.Num):
        ball = _ball(term.value)
    elif is_number(term.sort) and (meaning := term.meaning() or unfold(term)) is not term:
        ball = enclose(meaning, balls)
    else:
        raise NoEnclosure
    if not ball.is_finite():
        raise NoEnclosure
    balls[term] = ball
    return ball


def _ball(value: Fraction) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


def _taylor(term: Term, whole: Balls, centre: Balls, variables: list[n.Var], order: int) -> Any:
    """An enclosure by the mean value theorem, applied `order` times. Its error shrinks much faster with the box."""
    direct = enclose(term, whole)
    if order == 0 or direct > 0 or direct < 0:
        return direct
    try:
        ball = enclose(term, centre)
        for x in variables:
            slope = differentiate(term, x)
            if not all(_holds(condition, whole) for condition in slope.smooth):
                return direct
            ball += _taylor(slope.value, whole, centre, variables, order - 1) * (whole[x] - centre[x])
    except (NoEnclosure, RuleError):
        return direct
    return direct.intersection(ball)


def _holds(condition: Term, balls: Balls) -> bool:
    if isinstance(condition, n.Or):
        return _holds(condition.left, balls)
    if not isinstance(condition, n.Gt | n.Ne):
        return False
    difference = enclose(condition.left - condition.right, balls)
    return bool(difference > 0 or (isinstance(condition, n.Ne) and difference < 0))


def _is_positive(term: Term, box: Box) -> bool | None:
    """True if the term is certainly positive on the box; None if smaller boxes may tell."""
    whole: Balls = {x: _ball(low).union(_ball(high)) for x, (low, high) in box.items()}
    centre: Balls = {x: _ball((low + high) / 2) for x, (low, high) in box.items()} if box else whole
    try:
        if not enclose(term, centre) > 0:
            return False
    except NoEnclosure:
        return False
    try:
        return True if _taylor(term, whole, centre, list(box), 4 if len(box) == 1 else 1) > 0 else None
    except NoEnclosure:
        return None


@rule
def positive_on_box(term: Term, box: Box, pieces: int = 1, bits: int = 64, effort: int = 10_000) -> Theorem | None:
    """That the term is positive on the box, if that shows within `pieces`, and `effort` thousandths of a unit."""
    box = {x: (Fraction(low), Fraction(high)) for x, (low, high) in box.items()}
    require(is_number(term.sort), "{} is not a number", term)
    for x, (low, high) in box.items():
        require(isinstance(x, n.Var) and x.sort == REAL and low <= high, "{} is not a real variable with a range", x)
    pending, budget = [(box, 0)], Budget(effort / 1000)
    with precision(bits):
        while pending:
            piece, depth = pending.pop()
            pieces -= 1
            verdict = _is_positive(term, piece) if pieces >= 0 and not budget.is_spent else False
            if verdict is None and box:
                x = list(box)[depth % len(box)]
                low, high = piece[x]
                halves = (low, (low + high) / 2), ((low + high) / 2, high)
                pending += [({**piece, x: half}, depth + 1) for half in halves]
            elif not verdict:
                return None
    inside = all_of(end for x, (low, high) in box.items() for end in (n.Num(low) <= x, x <= n.Num(high)))
    return _conclude(implies(inside, term > 0), fact="interval arithmetic")
