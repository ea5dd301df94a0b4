"""Terms as plain text. Scalar terms come out in the syntax that claims are written in."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import cast

from symbound.terms.base import Term
from symbound.terms.opaque import service
from symbound.terms.sorts import BOOL, INT, Fun
from symbound.theories import operators as n
from symbound.theories.inspection import spine
from symbound.theories.printing import (
    AND,
    ATOM,
    FACTOR,
    LOGIC,
    NOT,
    OR,
    PRODUCT,
    RELATION,
    SUM,
    Printed,
)
from symbound.theories.rates.notation import as_written
from symbound.theories.registry import TEXT, register

INFIX: dict[type[Term], tuple[str, int]] = {
    n.Implies: (" implies ", LOGIC), n.Iff: (" iff ", LOGIC), n.Or: (" or ", OR), n.And: (" and ", AND),
    n.Le: (" <= ", RELATION), n.Lt: (" < ", RELATION), n.Ge: (" >= ", RELATION), n.Gt: (" > ", RELATION),
    n.Eq: (" == ", RELATION), n.Ne: (" != ", RELATION),
    n.Add: (" + ", SUM), n.Sub: (" - ", SUM), n.Mul: ("*", PRODUCT), n.Div: ("/", PRODUCT),
}  # fmt: skip


@service
def plain(term: Term) -> str:
    return Plain().text(term)


def decimal_text(value: Fraction) -> str | None:
    """The number as an exact decimal, if it has one."""
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator != 1:
        return None
    sign, digits, _ = Decimal(scaled.numerator).as_tuple()  # str() refuses long integers
    return f"{Decimal((sign, digits, -places)):f}".rstrip("0").rstrip(".")


def _arity(head: Term) -> int:
    """How many arguments a name shows."""
    return sum(f"#{place}" in head.latex for place in range(1, 10)) if isinstance(head, n.Named) else 0


class Plain:
    infix = INFIX

    def text(self, term: Term, level: int = LOGIC) -> str:
        """The term, in brackets unless it holds together at `level`."""
        text, own = self.printed(term)
        return text if own >= level else f"({text})"

    def printed(self, term: Term) -> Printed:
        if isinstance(term, n.Quantifier | n.And) and (rate := as_written(term)):
            return f"{rate.kind.text.format(self.text(rate.f, SUM), self.text(rate.g, SUM))} as {rate.tendency}", LOGIC
        match term:
            case n.Var(name) | n.Named(name):
                return name, ATOM
            case n.Num(value):
                decimal = decimal_text(value)
                if decimal is None:
                    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}", PRODUCT
                return decimal, FACTOR if value < 0 else ATOM
            case n.Truth(value):
                return str(value).lower(), ATOM
            case n.Neg(arg):
                return "-" + self.text(arg, FACTOR), FACTOR
            case n.Not(arg):
                return "not " + self.text(arg, NOT), NOT
            case n.Binary(left, right) if type(term) in self.infix:
                sign, level = self.infix[type(term)]
                leftmost = level + (level in (LOGIC, RELATION))
                return self.text(left, leftmost) + sign + self.text(right, level + (level not in (AND, OR))), level
            case n.App():
                return self._application(term)
            case n.Range(low, high):
                return f"{self.text(low, ATOM)}..{self.text(high, ATOM)}", SUM
            case n.Support(law):
                return self.printed(law)
            case n.Lambda() | n.Quantifier():
                return self._binder(term)
        if not isinstance(entry := TEXT[type(term)], str):
            return cast(Printed, entry(self, term))
        return f"{entry}({', '.join(map(self.text, term.args))})" if term.args else entry, ATOM

    def _application(self, term: n.App) -> Printed:
        head, args = spine(term)
        if term.sort == BOOL and len(args) == 1 and not isinstance(head, n.Named):
            return f"{self.text(term.arg, SUM)} in {self.text(head, SUM)}", RELATION
        is_sequence = isinstance(term.function.sort, Fun) and term.function.sort.source == INT
        if is_sequence and (isinstance(head, n.Var) or len(args) > _arity(head)):
            return f"{self.text(term.function, ATOM)}[{self.text(term.arg)}]", ATOM
        return f"{self.text(head, ATOM)}({', '.join(map(self.text, args))})", ATOM

    def _binder(self, term: n.Binder) -> Printed:
        var, body = term.var.name, self.text(term.body)
        match term:
            case n.ForAll(_, n.Implies(condition, claim)) | n.Exists(_, n.And(condition, claim)):
                word = "for all" if isinstance(term, n.ForAll) else "there is"
                is_about = isinstance(condition, n.App) and condition.arg is term.var
                among = is_about and self.text(condition).startswith(f"{var} in ")
                return f"{word} {'' if among else f'{var} with '}{self.text(condition, OR)}: {self.text(claim)}", LOGIC
            case n.Quantifier():
                return f"{'for all' if isinstance(term, n.ForAll) else 'there is'} {var}: {body}", LOGIC
        return (f"{{{var}: {body}}}" if term.body.sort == BOOL else f"({var} -> {body})"), ATOM


register(n.Default, text="default", latex=r"\ast")
register(n.Indicator, "indicator", command=False)
register(n.If, "if", command=False)
