"""A value that is given in digits: what it claims, and how far off it may be without being a slip."""

from __future__ import annotations

import re
from fractions import Fraction

from symbound.syntax.extended.trees import divisors, labels, number, relation, show
from symbound.syntax.grammar import LETTER_FUNCTIONS, FormulaError, Node

_DIGITS = re.compile(r"-?(\d*)(?:\.(\d+))?")


def to_the_digits_shown(tree: Node) -> Node:
    """Rounded or cut short, a decimal is off by less than a unit of its last place. Any other relation stays."""
    if (unit := _unit(tree)) is not None:
        return _within(tree, unit, "<")
    if tree.signs == ("≈",):
        raise FormulaError("an approximation", tree.at)
    return tree


def allowing_for_rounding(tree: Node) -> Node | None:
    """The weaker claim that is left if the author rounded on the way. None if nothing can have been rounded."""
    if not (side := _given_value(tree)):
        return None
    others = [x.text for other in tree.args if other is not side for x in other.walk() if x.kind == "number"]
    text, unit = show(side).lstrip("-"), _unit(tree)
    if unit is None:  # a whole number
        has_decimal, digits = any("." in other for other in others), text.rstrip("0")
        if len(text) < 3:
            return _within(tree, Fraction(1, 2), "<") if has_decimal else None
        return _within(tree, Fraction(10 ** (len(text) - len(digits)) if has_decimal and digits[1:] else 1), "<")
    parts = [x for other in tree.args for x in other.walk()]
    is_exact = all(x.kind in ("number", "terms", "negative", "factors") and _divides_evenly(x) for x in parts)
    if is_exact and all(len(other.partition(".")[2]) < 2 for other in others):
        return None
    return _within(tree, max(unit * (Fraction(3, 2) if "." in text else 3), Fraction(text) / 100), "<=")


def _divides_evenly(node: Node) -> bool:
    """Whether it divides by nothing but powers of ten."""
    return all(re.fullmatch("10*", show(x)) for x in divisors(node))


def _given_value(tree: Node) -> Node | None:
    is_closed = tree.signs == ("≈",) or (tree.signs == ("=",) and labels(tree) <= {*LETTER_FUNCTIONS})
    return next((side for side in tree.args[::-1] if is_closed and _DIGITS.fullmatch(show(side))), None)


def _unit(tree: Node) -> Fraction | None:
    """None if the relation gives no value in digits, or an integer that is meant exactly."""
    side = _given_value(tree)
    whole, point, places = show(side).lstrip("-").partition(".") if side else ("", "", "")
    if point:
        return Fraction(1, 10 ** len(places))
    if not side or tree.signs == ("=",):
        return None
    zeros = len(whole) - len(whole.rstrip("0") or "0")
    return Fraction(10**zeros, 2)


def _within(tree: Node, slack: Fraction, sign: str) -> Node:
    gap = Node("call", (Node("terms", tree.args, signs=("-",)),), "abs")
    return relation(gap, sign, Node("factors", (number(slack.numerator), number(slack.denominator)), signs=("/",)))
