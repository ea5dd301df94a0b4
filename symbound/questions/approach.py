"""A family of points that tends to an edge or to infinity, with a rate that is proved to get as small as one likes.

So a bound that is reached only in the limit is shown to be the best by inequalities in one variable alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import fmpq

from symbound.kernel import Theorem, logic
from symbound.questions.arguing import Arguer
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, fresh
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number
from symbound.theories.inference import with_witness
from symbound.theories.operators import ONE

_STARTS = (2, 4, 16, 256, 65536)


@dataclass(frozen=True)
class Rate:
    """A positive term that tends to zero, in a `small` one or in its reciprocal `large`."""

    of_small: Callable[[Term], Term]
    of_large: Callable[[Term], Term]
    reached_by: Callable[[Term], Term]  # how large is enough for the rate to be at most this


RATES = (
    Rate(lambda h: h, lambda x: ONE / x, lambda gap: ONE / gap),
    Rate(n.Sqrt, lambda x: ONE / n.Sqrt(x), lambda gap: ONE / gap**2),
    Rate(lambda h: ONE / n.Log(ONE / h), lambda x: ONE / n.Log(x), lambda gap: n.Exp(ONE / gap)),
    Rate(lambda h: ONE / n.Sqrt(n.Log(ONE / h)), lambda x: ONE / n.Sqrt(n.Log(x)), lambda gap: n.Exp(ONE / gap**2)),
    Rate(
        lambda h: ONE / n.Log(ONE + n.Log(ONE / h)),
        lambda x: ONE / n.Log(ONE + n.Log(x)),
        lambda gap: n.Exp(n.Exp(ONE / gap)),
    ),
)


@dataclass(frozen=True)
class Path:
    """`point` as `t` grows from `start`; or else as it falls from 1/`start` to zero."""

    t: n.Var
    grows: bool
    point: Mapping[n.Var, Term]
    is_costly: bool = False  # large values of t are out of reach
    start: int = _STARTS[0]

    @property
    def near(self) -> Term:
        return self.t >= self.start if self.grows else (self.t > 0) & (self.t <= n.Num(Fraction(1, self.start)))

    def rate(self, rate: Rate) -> Term:
        return (rate.of_large if self.grows else rate.of_small)(self.t)

    def steps(self) -> list[Number]:
        """Values of t, from the start to far along."""
        powers = range(1, 12) if self.is_costly else [*range(1, 9), 12, 16, 24, 40, 60, 80, 100]
        return [fmpq(2) ** (k if self.grows else -k) for k in powers if 2**k >= self.start]

    def tails(self) -> Iterator[Path]:
        return (tail for start in _STARTS if len((tail := replace(self, start=start)).steps()) > 2)

    def far_along(self, arguer: Arguer, rate: Rate, gap: Term, proof: Callable[[Arguer], Theorem]) -> Theorem:
        """What `proof` shows of any t that is near, and at which the rate is at most the positive `gap`."""
        g = fresh(n.Var("gap"), {self.t})
        enough, small = rate.reached_by(g), (self.rate(rate) > 0) & (self.rate(rate) <= g)
        if self.grows:
            past, witness = self.t >= enough, n.Max(self.start, n.Ceil(enough) if self.t.sort == INT else enough)
        else:
            past, witness = self.t <= ONE / enough, n.Min(n.Num(Fraction(1, self.start)), ONE / enough)
        some = n.Exists(self.t, self.near & small)

        def exists(positive: Arguer) -> Theorem:
            beyond = logic.instantiate(positive.show((self.near & past) >> small), {self.t: witness})
            there = positive.show(beyond.conclusion.left)
            both = logic.conjoin(logic.split(there)[0], logic.modus_ponens(beyond, there))
            return logic.modus_ponens(
                logic.exists_introduction(some, witness), logic.restate(both, body_at(some, witness))
            )

        existence = arguer.use(logic.instantiate(arguer.afresh().under(g > 0, exists), {g: gap}))
        return with_witness(existence, self.t, lambda chosen: proof(arguer.knowing(chosen)))
