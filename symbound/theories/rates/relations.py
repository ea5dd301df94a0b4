"""A relation with O(...) and the like among its terms, as in `f = g + O(h)`, reduced to dominances.

As in Knuth's reading, each such term is a set of functions. For every choice on the left there is one on the right.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

from symbound.kernel.enclosure import NoEnclosure, enclose
from symbound.kernel.normal import same
from symbound.kernel.slopes import times
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import REAL, Fun
from symbound.theories import operators as n
from symbound.theories.rates.notation import Dominance

ORDERS = ("O", "o", "Theta", "Omega", "omega", "O_tilde")
SIGNS = ("<~", ">~", "~", "><")  # the last says that each side is at most a multiple of the other
_HEADS = {n.Var(name, Fun(REAL, REAL)): name for name in ORDERS}
_UPPER, _LOWER = ("o", "O_tilde", "O", "Theta"), ("omega", "Omega", "Theta")  # of two factors the earlier prevails
_HIGHEST_POWER = 4


def order(name: str, size: Term) -> Term:
    """Stands for O(size) or the like until the relation is reduced. It is never part of a statement."""
    return next(head for head, known in _HEADS.items() if known == name)(size)


def has_order(term: Term) -> bool:
    return not term.free.isdisjoint(_HEADS)


class Order(NamedTuple):
    name: str
    size: Term
    way: int = 1  # whether it is added or subtracted
    factor: Term = n.ONE  # a part of `size` whose sign is not known. Apart from that, a lower bound is positive

    def times(self, factor: Term, size: Term) -> Order:
        """Multiplied or divided by an explicit term, which gives it that size."""
        sign = _sign(factor) if self.name in _LOWER else 1
        return Order(self.name, size, self.way * (sign or 1), self.factor if sign else times(self.factor, factor))

    @property
    def member(self) -> Term:
        """One of the functions that it stands for, before it is added or subtracted."""
        return abs(self.size) if self.factor is n.ONE else n.If(self.factor < 0, -abs(self.size), abs(self.size))


def _sign(term: Term) -> int:
    """That of a number, and 0 if it is not plain."""
    try:
        ball = enclose(term, {})
    except NoEnclosure:
        return 0
    return int(ball > 0) - int(ball < 0)


class Expansion(NamedTuple):
    """An explicit term, if there is one, and some that are known by their order alone."""

    explicit: Term | None
    orders: tuple[Order, ...] = ()

    def __neg__(self) -> Expansion:
        return Expansion(_minus(None, self.explicit), tuple(each._replace(way=-each.way) for each in self.orders))


def expansion(term: Term) -> Expansion:
    if not has_order(term):
        return Expansion(term)
    match term:
        case n.App(head, size) if head in _HEADS and not has_order(size):
            return Expansion(None, (Order(_HEADS[head], size),))
        case n.Neg(inner):
            return -expansion(inner)
        case n.Add(a, b) | n.Sub(a, b):
            first, second = expansion(a), expansion(b)
            orders = first.orders + (second if isinstance(term, n.Add) else -second).orders
            return Expansion((_plus if isinstance(term, n.Add) else _minus)(first.explicit, second.explicit), orders)
        case n.Mul(a, b):
            return _product(expansion(a), expansion(b))
        case n.Div(a, b) if not has_order(b):
            explicit, orders = expansion(a)
            return Expansion(None if explicit is None else explicit / b, tuple(o.times(b, o.size / b) for o in orders))
        case n.Pow(a, n.Num(count)) if count in range(1, _HIGHEST_POWER + 1):
            return reduce(_product, [expansion(a)] * int(count))
        case n.Sum(k, low, high, body) if not has_order(low + high):
            explicit, orders = expansion(body)
            # With one constant for all the terms, none of which may cancel a lower bound.
            if all(each.name in ("O", "Theta") and k not in each.factor.free for each in orders):
                summed = tuple(each._replace(size=n.Sum(k, low, high, abs(each.size))) for each in orders)
                return Expansion(None if explicit is None else n.Sum(k, low, high, explicit), summed)
    raise InputError(f"a rate can be added, multiplied, summed or put in an exponent, but not used as in `{term}`")


def _plus(a: Term | None, b: Term | None) -> Term | None:
    return a if b is None else b if a is None else a + b


def _minus(a: Term | None, b: Term | None) -> Term | None:
    return a if b is None else -b if a is None else a - b


def _product(one: Expansion, other: Expansion) -> Expansion:
    orders = [
        each.times(factor, factor if each.size is n.ONE else factor * each.size)
        for factor, rest in ((one.explicit, other), (other.explicit, one))
        for each in (rest.orders if factor is not None else ())
        if factor is not None
    ]
    for a, b in ((a, b) for a in one.orders for b in other.orders):
        names = {a.name, b.name}
        family = next((each for each in (_UPPER, _LOWER) if names <= {*each} and names != {"o", "O_tilde"}), None)
        if family is None:
            raise InputError(f"nothing is known of the product of {a.name}(...) and {b.name}(...)")
        name = min(names, key=family.index)
        factor = times(a.factor, b.factor) if name in _LOWER else n.ONE
        orders.append(Order(name, a.size * b.size, a.way * b.way, factor))
    is_explicit = one.explicit is not None and other.explicit is not None
    return Expansion(n.Mul(one.explicit, other.explicit) if is_explicit else None, tuple(orders))


def _total(terms: Sequence[Term]) -> Term:
    return reduce(n.Add, terms)


def _sizes(orders: Sequence[Order]) -> list[Term]:
    return [abs(each.size) for each in orders]


@dataclass(frozen=True)
class RateRelation:
    left: Term
    sign: str
    right: Term

    def __str__(self) -> str:
        return f"{self.left} {'==' if self.sign == '=' else self.sign} {self.right}"

    @property
    def is_in_exponent(self) -> bool:
        return isinstance(self.right, n.Exp | n.Pow) and has_order(self.right.args[-1]) and self.sign not in SIGNS

    @cached_property
    def sides(self) -> tuple[Expansion, Expansion]:
        """Where the rate on the right is in an exponent, those of the logarithms."""
        left, right = self.left, self.right
        if self.is_in_exponent:
            left, right = _logarithm(left), _logarithm(right)
        sides = expansion(left), expansion(right)
        if self.sign not in (*SIGNS, "=", "<=", ">=") or not (sides[1].orders or self.sign in SIGNS):
            raise InputError("a rate is a bound on what comes before it, so it belongs on the right of =, <= or >=")
        return sides

    def exact_part(self) -> Term | None:
        """If both sides have the same rates, the relation between the rest, which is enough."""
        (explicit, ours), (target, theirs) = self.sides
        are_alike = len(ours) == len(theirs) and all(
            a.name == b.name and a.way == b.way and same(a.size, b.size) and same(a.factor, b.factor)
            for a, b in zip(ours, theirs, strict=True)
        )
        relation = {"=": n.Eq, "<=": n.Le, ">=": n.Ge}.get(self.sign)
        return (
            relation(explicit, target)
            if relation and are_alike and explicit is not None and target is not None
            else None
        )

    def sufficient(self) -> list[Dominance] | None:
        """Dominances that together give the relation, if there are such."""
        ours, theirs = (side.orders for side in self.sides)
        is_by_size = self.sign not in SIGNS and not any(way for way, _ in self._bounds())
        factors = [each.factor for each in (ours if is_by_size else ours + theirs) if each.factor is not n.ONE]
        parts = self._if_factors_are_positive()
        return parts and parts + [Dominance(-factor, n.ZERO) for factor in factors]

    def _if_factors_are_positive(self) -> list[Dominance] | None:
        (explicit, ours), (target, theirs) = self.sides
        if self.sign in SIGNS:
            if self.sign == "~" and ours + theirs:
                return None
            allowed = {"<~": (_UPPER, _UPPER), ">~": (_LOWER, _LOWER), "><": (["Theta"], ["Theta"])}.get(
                self.sign, ((), ())
            )
            fits = all(
                o.name in names and o.way > 0 and o.name != "O_tilde"
                for names, some in zip(allowed, (ours, theirs), strict=True)
                for o in some
            )
            is_plain = not ours + theirs or all(side.explicit is None for side in self.sides if side.orders)
            return (
                self._by_sign(loosely=False)
                if fits and is_plain and not {"o", "omega"} & {o.name for o in theirs}
                else None
            )
        found = []
        for way, is_upper in self._bounds():
            gap = _minus(explicit, target) if way >= 0 else _minus(target, explicit)
            parts = self._above(gap, way) if is_upper else self._below(gap, way)
            if parts is None:
                return None
            found += parts
        return found or None

    def necessary(self, *, loosely: bool = False) -> list[Dominance]:
        """Dominances that follow from it. `loosely` reads ~ as no more than Theta."""
        if self.sign in SIGNS:
            return self._by_sign(loosely=loosely, is_weakest=True)
        (explicit, ours), (target, theirs) = self.sides
        # One member of each set on the left will do. They are of unequal sizes, so that they do not cancel.
        members = [
            o.member * (o.way * place) if (place, o.way) != (1, 1) else o.member
            for place, o in enumerate(ours, 1)
            if o.name not in ("o", "omega")
        ]
        instance, found = reduce(_plus, members, explicit), []
        for way, is_upper in self._bounds() if "omega" not in {each.name for each in ours} else ():
            gap = _minus(instance, target) if way >= 0 else _minus(target, instance)
            names = {each.name for each in theirs}
            if gap is not None and is_upper and names <= {*_UPPER}:
                found.append(
                    Dominance(gap if way else abs(gap), _total(_sizes(theirs)), names == {"o"}, "O_tilde" in names)
                )
            elif gap is not None and not is_upper and len(theirs) == 1:
                found.append(Dominance(abs(theirs[0].size), abs(gap), names == {"omega"}))
        return found

    def _bounds(self) -> list[tuple[int, bool]]:
        """What is bounded: the left side less the explicit right (1), its negative (-1) or its size (0); and whether
        from above."""
        target, theirs = self.sides[1]
        names, ways = {each.name for each in theirs}, {each.way for each in theirs}
        is_lower = bool(names & {*_LOWER})
        if self.sign == "=":
            way = -1 if ways == {-1} else int(self.is_in_exponent)  # 1/n is not n**Omega(1)
            return [(0, True)] * (not names & {"Omega", "omega"}) + [(way, False)] * is_lower
        way = 1 if self.sign[0] == "<" else -1
        if names <= {*_LOWER} and ways == {-way}:
            return [(-way, False)]
        # To say that f is at least O(g) is to say nothing, and the author means something else.
        return [(way, True)] if names <= {*_UPPER} and (way > 0 or target is not None or ways == {-1}) else []

    def _above(self, gap: Term | None, way: int) -> list[Dominance] | None:
        ours, theirs = (side.orders for side in self.sides)
        names = {each.name for each in theirs}
        if not way and "Theta" in names:
            theirs = tuple(each for each in theirs if each.name == "Theta")
        elif names != {"o"}:
            theirs = tuple(each for each in theirs if each.name != "o" and (each.name != "Theta" or each.way == way))
        is_little, hides_logs = names == {"o"}, {each.name for each in theirs} == {"O_tilde"}
        ours = tuple(each for each in ours if not (each.name in _LOWER and each.way == -way))
        # No choice makes a Theta vanish, so one that works against the bound must be outweighed too.
        ours += tuple(each for each in self.sides[1].orders if each.name == "Theta" and each.way == -way)
        if not theirs or any(o.name not in _UPPER or (o.name == "O_tilde" and not hides_logs) for o in ours):
            return None
        large = _total(_sizes(theirs))
        parts = [] if gap is None else [Dominance(gap if way else abs(gap), large, is_little, hides_logs)]
        return parts + [Dominance(abs(o.size), large, is_little and o.name != "o", hides_logs) for o in ours]

    def _below(self, gap: Term | None, way: int) -> list[Dominance] | None:
        """What may be large in the right direction must be so, and all else must be negligible beside it."""
        ours, theirs = (side.orders for side in self.sides)
        theirs = tuple(each for each in theirs if each.name in _LOWER)
        if len({each.way for each in theirs}) > 1:
            return None
        small, is_little = _total(_sizes(theirs)), any(each.name == "omega" for each in theirs)
        helping = [each for each in ours if each.name in _LOWER and each.way == (way or 1)]
        others = [each for each in ours if each not in helping]
        if any(each.name not in ("o", "O", "Theta") for each in others) or (gap is None and not helping):
            return None
        parts = [Dominance(abs(each.size), small, each.name != "o") for each in others]
        if helping and gap is not None:
            parts.append(Dominance(-gap, small, True))
        rest = [] if gap is None else [gap if way or helping else abs(gap)]
        is_given = bool(helping) and gap is None and all(each.name == "omega" for each in helping)
        return [*parts, Dominance(small, _total([*_sizes(helping), *rest]), is_little and not is_given)]

    def _by_sign(self, *, loosely: bool, is_weakest: bool = False) -> list[Dominance]:
        ours, theirs = (side.orders for side in self.sides)
        if is_weakest and any(
            o.name not in ("O", "Theta") or o.way < 0 or o.factor is not n.ONE for o in ours + theirs
        ):
            return []
        f, g = (_total([*([] if e is None else [e]), *_sizes(orders)]) for e, orders in self.sides)
        if self.sign == "~" and not (loosely or ours or theirs):
            return [Dominance(abs(f - g), abs(g), True)]
        pairs = [(f, g)] * (self.sign != ">~") + [(g, f)] * (self.sign != "<~")
        return [
            Dominance(a, abs(b) if loosely else b)
            for a, b in ([(abs(a), abs(b)) for a, b in pairs] if self.sign == "~" else pairs)
        ]


def _logarithm(term: Term) -> Term:
    if isinstance(term, n.Exp):
        return term.arg
    if isinstance(term, n.Pow) and has_order(term.right) and not has_order(term.left):
        return term.right if term.left is n.Euler() else n.Log(term.left) * term.right
    return n.Log(term)
