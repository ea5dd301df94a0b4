"""Integrals, series and limits in notes, where their bodies are formulas."""

from __future__ import annotations

from collections.abc import Callable

from symbound.kernel.normal import normal
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.grammar import FormulaError, Node
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import INT, REAL, Sort
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts
from symbound.theories.limits.notation import Infinity, counts, fold_between, integral_between, limit_at

LINE = "law of the line"  # any with a positive density, so that an integral is a weighted mean
_INFINITIES = {"∞": Infinity(), "+∞": Infinity(), "-∞": Infinity(-1)}
_UNREAD = ("apply", "chance", "opaque", "dots", "norm", "inner", "transpose", "gradient", "list", "given", "matrix")


def _infinite(end: Node) -> Infinity | None:
    return _INFINITIES.get(end.text.replace(" ", "")) if end.kind == "opaque" else None


def is_analysis(node: Node) -> bool:
    among = node.args[1] if node.kind == "big" else node
    is_series = node.text in ("sum", "product") and among.kind == "range" and any(map(_infinite, among.args))
    return is_series or (node.kind == "big" and among.kind in ("interval", "approach"))


def is_explicit(node: Node) -> bool:
    """Whether its body is a formula in its variable. A body of other letters alone may depend on it unseen."""
    index, _, body = node.args
    is_unread = any(
        (part.kind in _UNREAD and not _infinite(part) and not _is_fixed_size(part, index))
        or (part.kind == "name" and show(index) in labels(*part.args))
        for part in body.walk()
    )
    return not is_unread and (show(index) in labels(body) or not labels(body))


def _is_fixed_size(part: Node, index: Node) -> bool:
    return part.kind == "norm" and show(index) not in labels(part)


def analysis_term(
    node: Node, term: Callable[[Node], Term], inside: Callable[[Sort], tuple[n.Var, Term]], is_count: bool
) -> Term:
    """`inside` gives a bound variable of a sort, and the body at it."""
    ends = [_infinite(end) or term(end) for end in node.args[1].args]
    x, body = inside(INT if node.text in ("sum", "product") else REAL)
    if node.text == "limit":
        if isinstance(ends[0], Infinity) and (is_count or counts(x, body)):
            x, body = inside(INT)
        if x not in body.free and body.free:
            raise FormulaError(f"it is not clear what depends on `{x}`", node.at)
        return limit_at(x, ends[0], body, {"+": 1, "-": -1}.get(node.args[1].text, 0))
    low, high = ends
    if node.text == "change":
        return n.Sub(_at_end(x, high, body, -1), _at_end(x, low, body, 1))
    if node.text == "integral":
        return integral_between(x, low, high, body)
    return fold_between(n.Sum if node.text == "sum" else n.Product, x, low, high, body)


def signed_within(x: n.Var, interval: Node, term: Callable[[Node], Term]) -> Term:
    """1 between its ends, or -1 if they are the wrong way round; 0 elsewhere."""
    low, high = (
        n.Num(int("-" not in show(end))) if _infinite(end) else n.Indicator(x <= term(end)) for end in interval.args
    )
    return high - low


def _at_end(x: n.Var, end: Term | Infinity, body: Term, side: int) -> Term:
    """Where a primitive has no value at an end, its limit from inside is meant."""
    if isinstance(end, Infinity) or any(
        normal(substitute(need, {x: end})) is n.FALSE or (isinstance(need, n.Or) and normal(end) is n.ZERO)
        for need in conjuncts(defined(body))
        if x in need.free
    ):
        return limit_at(x, end, body, side)
    return substitute(body, {x: end})
