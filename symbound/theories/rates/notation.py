"""O, Omega, Theta, o, ~ and the like as formulas, and the way back from such a formula to its notation.

Each is made of one statement: in the end, one term is at most some multiple of another, or at most every multiple.
The multiple may depend on every free variable, but not on the one that tends to a limit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, subterms
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.limits.notation import Infinity, oo

_NEARNESS = "t_"  # begins the name of the variable that grows as another nears a point


@dataclass(frozen=True)
class Tendency:
    """x tends to a point from above (`side` 1), from below (-1) or from both sides (0); or to infinity."""

    x: n.Var
    at: Term | Infinity = oo
    side: int = 0

    def __post_init__(self) -> None:
        if not (isinstance(self.x, n.Var) and is_number(self.x.sort)):
            raise InputError(f"only a variable that is a number can tend to a limit, not `{self.x}`")
        if isinstance(self.at, Term) and self.x.sort == INT:
            raise InputError(f"the integer {self.x} can only tend to oo or -oo")
        if isinstance(self.at, Term) and self.x in self.at.free:
            raise InputError(f"{self.x} cannot tend to `{self.at}`, which depends on it")

    def __str__(self) -> str:
        return f"{self.x} -> {self.at}{('', '+', '-')[self.side]}"

    def sides(self) -> list[Tendency]:
        return [self] if self.side or isinstance(self.at, Infinity) else [replace(self, side=way) for way in (1, -1)]

    def along(self, t: Term) -> Term:
        """The value of x as t grows, on one side."""
        if isinstance(self.at, Term):
            return (n.Add if self.side > 0 else n.Sub)(self.at, n.ONE / t)
        moving = t if self.at.way > 0 else -t
        return n.Floor(moving) if self.x.sort == INT else moving


@dataclass(frozen=True)
class Dominance:
    """`small` is at most some positive multiple of `large`; or if `is_little`, at most every one."""

    small: Term
    large: Term
    is_little: bool = False
    hides_logs: bool = False  # the multiple may be a power of a logarithm; only an open reading can say this

    def statement(self, tendency: Tendency) -> Term:
        return all_of(map(self._from_one_side, tendency.sides()))

    def _from_one_side(self, tendency: Tendency) -> Term:
        x, is_near = tendency.x, isinstance(tendency.at, Term)
        others = (self.small.free | self.large.free | (tendency.along(n.ONE)).free) - {x}
        t = fresh(n.Var(_NEARNESS * is_near + x.name), others)
        c = fresh(n.Var("c" if self.is_little else "C"), others | {t, x})
        late = n.Eventually(t, substitute(self.small <= c * self.large, {x: tendency.along(t)}))
        return n.ForAll(c, (c > 0) >> late) if self.is_little else n.Exists(c, (c > 0) & late)


class Kind(NamedTuple):
    text: str
    latex: str
    parts: Callable[[Term, Term], list[Dominance]]

    def statement(self, f: Term, g: Term, tendency: Tendency) -> Term:
        return all_of(each for part in self.parts(f, g) for each in conjuncts(part.statement(tendency)))


THETA = Kind("{} == Theta({})", r"{} = \Theta({})", lambda f, g: [Dominance(abs(f), abs(g)), Dominance(abs(g), abs(f))])
BIG_O = Kind("{} == O({})", "{} = O({})", lambda f, g: [Dominance(abs(f), abs(g))])
OMEGA = Kind("{} == Omega({})", r"{} = \Omega({})", lambda f, g: [Dominance(abs(g), abs(f))])
EQUIVALENT = Kind("{} ~ {}", r"{} \sim {}", lambda f, g: [Dominance(abs(f - g), abs(g), True)])
LITTLE_O = Kind("{} == o({})", "{} = o({})", lambda f, g: [Dominance(abs(f), abs(g), True)])
LESSSIM = Kind("{} <~ {}", r"{} \lesssim {}", lambda f, g: [Dominance(f, g)])


class Late(NamedTuple):
    """One side of one dominance, with its terms in the growing `t`."""

    t: n.Var
    small: Term
    large: Term
    is_little: bool


def as_late(term: Term) -> Late | None:
    match term:
        case n.Exists(c, n.And(n.Gt(same, n.ZERO), late)) | n.ForAll(c, n.Implies(n.Gt(same, n.ZERO), late)):
            match late:
                case n.Eventually(t, n.Le(small, n.Mul(again, large))) if c is same is again is not t:
                    if c not in small.free | large.free:
                        return Late(t, small, large, isinstance(term, n.ForAll))
    return None


class Written(NamedTuple):
    kind: Kind
    f: Term
    g: Term
    tendency: Tendency


@lru_cache(maxsize=1 << 10)
def as_written(term: Term) -> Written | None:
    """The notation that gives exactly this formula, if there is one."""
    first = as_late(term.left if isinstance(term, n.And) else term)
    for tendency, small, large in _tendencies(first) if first else ():
        f, g = (each.arg if isinstance(each, n.Abs) else each for each in (small, large))
        pairs = [(f.left, g)] if isinstance(f, n.Sub) else []
        kinds = THETA, EQUIVALENT, BIG_O, LITTLE_O, LESSSIM
        for kind, (a, b), sided in product(
            kinds, [(f, g), *pairs, (small, large)], (tendency, replace(tendency, side=0))
        ):
            if kind.statement(a, b, sided) is term:
                return Written(kind, a, b, sided)
    return None


def _tendencies(late: Late) -> Iterator[tuple[Tendency, Term, Term]]:
    t, both = late.t, n.Le(late.small, late.large)
    options = [Tendency(n.Var(t.name, sort), end) for sort in (INT, t.sort) for end in (oo, -oo)]
    for part in subterms(both) if t.name.startswith(_NEARNESS) else ():
        if isinstance(part, n.Add | n.Sub) and part.right is n.ONE / t and t not in part.left.free:
            options.insert(
                0,
                Tendency(
                    fresh(n.Var(t.name[len(_NEARNESS) :]), both.free), part.left, 1 if isinstance(part, n.Add) else -1
                ),
            )
    for tendency in options:
        inner = replace_terms(both, {tendency.along(t): tendency.x})
        if tendency.x is t or t not in inner.free:
            yield tendency, inner.left, inner.right
