"""From a parsed formula to a term."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import reduce
from typing import Any

from symbound.support.errors import InputError
from symbound.syntax.grammar import MAX_DEPTH, MAX_DIGITS, FormulaError, Node
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Sort
from symbound.theories import operators as n
from symbound.theories.limits.notation import Infinity, counts, fold_between, integral_between, is_infinite, limit_at
from symbound.theories.rates.relations import ORDERS, order
from symbound.theories.registry import CONSTANTS
from symbound.theories.registry import FUNCTIONS as FUNCTIONS

SIGNS: dict[str, type[Term]] = {
    "+": n.Add, "-": n.Sub, "*": n.Mul, "/": n.Div, "<": n.Lt, "<=": n.Le, ">": n.Gt, ">=": n.Ge, "=": n.Eq, "!=": n.Ne,
}  # fmt: skip
_PLAIN: dict[str, type[Term]] = {"negative": n.Neg, "power": n.Pow, "not": n.Not, "implies": n.Implies, "iff": n.Iff}
_LONGEST_RUN = 40  # a longer sum or product is grouped, so that the term stays shallow


class Meaning:
    """Gives each kind of node its term, by the method of that name."""

    def __init__(self, integers: Collection[str] = ()) -> None:
        self.integers = integers
        self.bound: dict[str, Term] = {}

    def term(self, node: Node) -> Term:
        try:
            if node.kind in _PLAIN:
                return _PLAIN[node.kind](*map(self.term, node.args))
            result: Term = getattr(self, f"_{node.kind}")(node)
        except FormulaError:
            raise
        except InputError as error:
            raise FormulaError(str(error), node.at) from None
        return result

    def under(self, name: str, value: Term, body: Node) -> Term:
        """The term of `body`, in which `name` stands for `value`."""
        outer, self.bound = self.bound, self.bound | {name: value}
        try:
            return self.term(body)
        finally:
            self.bound = outer

    def _number(self, node: Node) -> Term:
        digits, _, scale = node.text.lower().partition("e")
        if len(node.text) > MAX_DIGITS or abs(int(scale or 0)) + len(digits) > MAX_DIGITS:
            raise FormulaError(f"a number may have at most {MAX_DIGITS:,} digits", node.at)
        return n.Num(Fraction(node.text))

    def _truth(self, node: Node) -> Term:
        return n.Truth(node.text == "true")

    def _name(self, node: Node) -> Term:
        if node.text in self.bound:
            return self.bound[node.text]
        if node.text in CONSTANTS:
            return CONSTANTS[node.text]
        return n.Var(node.text, INT if node.text in self.integers else REAL)

    def _apply(self, node: Node) -> Term:
        return n.Var(node.text, Fun(REAL, REAL))(self.term(node.args[0]))

    def _terms(self, node: Node) -> Term:
        return _joined([self.term(arg) for arg in node.args], node.signs)

    _factors = _terms

    def _chain(self, node: Node) -> Term:
        if len(node.args) == 2 and any(map(infinite_way, node.args)):
            return self._against_infinity(node)
        sides = [self.term(arg) for arg in node.args]
        for side, arg in zip(sides, node.args, strict=True):
            if side.sort == BOOL:
                raise FormulaError("a relation compares numbers, and this is a condition", arg.at)
        return _nested(n.And, [SIGNS[sign](*sides[place : place + 2]) for place, sign in enumerate(node.signs)], node)

    def _and(self, node: Node) -> Term:
        return _nested(n.And if node.kind == "and" else n.Or, [self.term(arg) for arg in node.args], node)

    _or = _and

    def _call(self, node: Node) -> Term:
        name, args = (
            node.text.lower() if node.text in ("Abs", "Min", "Max") else node.text,
            [*map(self.term, node.args)],
        )
        if name in ORDERS and len(args) == 1:
            return order(name, args[0])
        if name in ORDERS:
            raise FormulaError(
                f"`{name}` takes one argument: end the claim with `as n -> oo` to name the variable", node.at
            )
        if name not in FUNCTIONS:
            near = get_close_matches(name.lower(), FUNCTIONS, 1, 0.8)
            hint = f"did you mean `{near[0]}`?" if near else f"for a product, write `{name}*(...)`"
            raise FormulaError(f"`{name}` is not a known function: {hint}", node.at)
        count, build = FUNCTIONS[name]
        if name == "log" and len(args) == 2:
            return n.Log2(args[0]) if args[1] is n.Num(2) else n.Log(args[0]) / n.Log(args[1])
        if name in ("min", "max") and len(args) > count:
            return reduce(build, args)
        if len(args) != count:
            raise FormulaError(f"`{name}` takes {count} argument{'s' * (count > 1)}, not {len(args)}", node.at)
        return build(*args)

    def _sum(self, node: Node) -> Term:
        index, low, high, body = node.args
        variable = _bound(index, INT, f"index of a {node.kind}")
        fold = n.Sum if node.kind == "sum" else n.Product
        return fold_between(fold, variable, self.end(low), self.end(high), self.under(index.text, variable, body))

    _product = _sum

    def _integral(self, node: Node) -> Term:
        letter, low, high, body = node.args
        x = _bound(letter, REAL, "variable of an integral")
        return integral_between(x, self.end(low), self.end(high), self.under(x.name, x, body))

    def _limit(self, node: Node) -> Term:
        letter, at, body = node.args
        x, end = _bound(letter, REAL, "variable of a limit"), self.end(at)
        if isinstance(end, Infinity) and (x.name in self.integers or counts(x, self.under(x.name, x, body))):
            x = n.Var(x.name, INT)
        return limit_at(x, end, self.under(x.name, x, body), {"+": 1, "-": -1}.get(node.text, 0))

    def _derivative(self, node: Node) -> Term:
        letter, body, at = node.args
        x = _bound(letter, REAL, "variable of a derivative")
        return n.Derivative(x, self.term(at), self.under(x.name, x, body))

    def end(self, node: Node) -> Term | Infinity:
        return Infinity(way) if (way := infinite_way(node)) else self.term(node)

    def _infinity(self, node: Node) -> Term:
        raise FormulaError("infinity is no number: it can end a range, or be the value of a limit or a series", node.at)

    def _against_infinity(self, node: Node) -> Term:
        """`... == oo`; or `... < oo`, which only says that it has a value."""
        (sign,), (finite, infinite) = node.signs, node.args
        if infinite_way(finite):
            sign, finite, infinite = {"<": ">", ">": "<"}.get(sign, sign), infinite, finite
        way, term = infinite_way(infinite), self.term(finite)
        if sign == "=":
            return is_infinite(term, way)
        return n.Eq(term, term) if sign == ("<" if way > 0 else ">") else self._infinity(infinite)


def infinite_way(node: Node) -> int:
    """1 for oo, -1 for -oo, and otherwise 0."""
    return -infinite_way(node.args[0]) if node.kind == "negative" else int(node.kind == "infinity")


def _bound(letter: Node, sort: Sort, role: str) -> n.Var:
    if letter.kind != "name" or letter.text in CONSTANTS:
        raise FormulaError(f"the {role} must be a variable", letter.at)
    return n.Var(letter.text, sort)


def _joined(parts: Sequence[Term], signs: Sequence[str]) -> Term:
    if len(parts) > _LONGEST_RUN:
        size = max(_LONGEST_RUN // 2, len(parts) // (_LONGEST_RUN // 2))
        groups = [parts[0]]
        for start in range(1, len(parts), size):
            first = parts[start]
            first = -first if signs[start - 1] == "-" else n.Div(1, first) if signs[start - 1] == "/" else first
            groups.append(_joined([first, *parts[start + 1 : start + size]], signs[start : start + size - 1]))
        return _joined(groups, ("+" if signs[0] in "+-" else "*") * (len(groups) - 1))
    result = parts[0]
    for sign, part in zip(signs, parts[1:], strict=True):
        result = SIGNS[sign](result, part)
    return result


def _nested(connective: Any, parts: list[Term], node: Node) -> Term:
    """Conditions joined from the right, however they were bracketed."""
    flat = []
    for part in parts:
        while isinstance(part, connective):
            flat.append(part.left)
            part = part.right
        flat.append(part)
    if len(flat) > MAX_DEPTH:
        raise FormulaError(f"at most {MAX_DEPTH} conditions can be joined", node.at)
    joined: Term = reduce(lambda rest, first: connective(first, rest), reversed(flat))
    return joined


def check_depth(term: Term, at: int = 0) -> Term:
    """Refuse a term so deep that working on it would exhaust Python's stack."""
    level = {term}
    for _ in range(MAX_DEPTH):
        level = {arg for part in level for arg in part.args}
        if not level:
            return term
    raise FormulaError(f"the formula has more than {MAX_DEPTH} operations inside one another", at)
