"""Terms as plain text. Scalar terms come out in the syntax that claims are written in."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from symbound.terms.base import Term
from symbound.terms.opaque import service
from symbound.terms.sorts import BOOL, INT, Fun
from symbound.theories import operators as n

_LOGIC, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(10)
_INFIX: dict[type[Term], tuple[str, int]] = {
    n.Implies: (" implies ", _LOGIC), n.Iff: (" iff ", _LOGIC), n.Or: (" or ", _OR), n.And: (" and ", _AND),
    n.Le: (" <= ", _RELATION), n.Lt: (" < ", _RELATION), n.Ge: (" >= ", _RELATION), n.Gt: (" > ", _RELATION),
    n.Eq: (" == ", _RELATION), n.Ne: (" != ", _RELATION),
    n.Add: (" + ", _SUM), n.Sub: (" - ", _SUM), n.Mul: ("*", _PRODUCT), n.Div: ("/", _PRODUCT),
}  # fmt: skip
_CONSTANTS = {n.Pi: "pi", n.Euler: "e", n.FairSign: "signs", n.Default: "default"}


@service
def plain(term: Term) -> str:
    return _text(term)[0]


def decimal_text(value: Fraction) -> str | None:
    """The number as an exact decimal, if it has one."""
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator != 1:
        return None
    sign, digits, _ = Decimal(scaled.numerator).as_tuple()  # str() refuses long integers
    return f"{Decimal((sign, digits, -places)):f}".rstrip("0").rstrip(".")


def _within(term: Term, level: int) -> str:
    text, own = _text(term)
    return text if own >= level else f"({text})"


def _text(term: Term) -> tuple[str, int]:
    match term:
        case n.Var(name) | n.Named(name):
            return name, _ATOM
        case n.Num(value):
            decimal = decimal_text(value)
            if decimal is None:
                return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}", _PRODUCT
            return decimal, _SIGN if value < 0 else _ATOM
        case n.Truth(value):
            return str(value).lower(), _ATOM
        case n.Neg(arg):
            return "-" + _within(arg, _SIGN), _SIGN
        case n.Not(arg):
            return "not " + _within(arg, _NOT), _NOT
        case n.Pow(base, exponent):
            return f"{_within(base, _ATOM)}**{_within(exponent, _POWER)}", _POWER
        case n.Binary(left, right) if type(term) in _INFIX:
            sign, level = _INFIX[type(term)]
            leftmost = level + (level in (_LOGIC, _RELATION))
            return _within(left, leftmost) + sign + _within(right, level + (level not in (_AND, _OR))), level
        case n.App():
            return _application(term)
        case n.Range(low, high):
            return f"{_within(low, _ATOM)}..{_within(high, _ATOM)}", _SUM
        case n.Support(law):
            return _text(law)
        case n.Independent(laws, size):
            if isinstance(laws, n.Lambda) and laws.var not in laws.body.free:
                return f"{_within(laws.body, _ATOM)}^{_within(size, _ATOM)}", _ATOM
            return f"product({plain(laws)}, {plain(size)})", _ATOM
        case n.Binder():
            return _binder(term)
    if type(term) in _CONSTANTS:
        return _CONSTANTS[type(term)], _ATOM
    return f"{type(term).__name__.lower()}({', '.join(map(plain, term.args))})", _ATOM


def _application(term: n.App) -> tuple[str, int]:
    head, args = term.function, [term.arg]
    while isinstance(head, n.App):
        head, args = head.function, [head.arg, *args]
    if term.sort == BOOL and len(args) == 1 and not isinstance(head, n.Named):
        return f"{_within(term.arg, _SUM)} in {_within(head, _SUM)}", _RELATION
    is_sequence = isinstance(term.function.sort, Fun) and term.function.sort.source == INT
    if is_sequence and (isinstance(head, n.Var) or len(args) > _arity(head)):
        return f"{_within(term.function, _ATOM)}[{plain(term.arg)}]", _ATOM
    return f"{_within(head, _ATOM)}({', '.join(map(plain, args))})", _ATOM


def _arity(head: Term) -> int:
    """How many arguments a name shows."""
    return sum(f"#{place}" in head.latex for place in range(1, 10)) if isinstance(head, n.Named) else 0


def _binder(term: n.Binder) -> tuple[str, int]:
    var, body = term.var.name, plain(term.body)
    match term:
        case n.Fold():
            return f"{type(term).__name__}({body}, ({var}, {plain(term.low)}, {plain(term.high)}))", _ATOM
        case n.Expect(_, law, n.Indicator(event)):
            return f"P[{var} ~ {plain(law)}]({plain(event)})", _ATOM
        case n.Draw():
            return f"{'E' if isinstance(term, n.Expect) else 'integrable'}[{var} ~ {plain(term.law)}]({body})", _ATOM
        case n.Extremum():
            return f"{type(term).__name__.lower()}[{var} in {plain(term.among)}]({body})", _ATOM
        case n.Derivative():
            return f"d/d{var}({body})" + ("" if term.at is term.var else f"[{var} = {plain(term.at)}]"), _ATOM
        case n.ForAll(_, n.Implies(condition, claim)) | n.Exists(_, n.And(condition, claim)):
            word = "for all" if isinstance(term, n.ForAll) else "there is"
            is_about = isinstance(condition, n.App) and condition.arg is term.var
            among = is_about and plain(condition).startswith(f"{var} in ")
            return f"{word} {'' if among else f'{var} with '}{_within(condition, _OR)}: {plain(claim)}", _LOGIC
        case n.Quantifier():
            return f"{'for all' if isinstance(term, n.ForAll) else 'there is'} {var}: {body}", _LOGIC
    return (f"{{{var}: {body}}}" if term.body.sort == BOOL else f"({var} -> {body})"), _ATOM
