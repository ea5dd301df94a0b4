"""Derivatives, for the back ends."""

import sympy

from symbound.theories import operators as n
from symbound.theories.printing import ATOM, FACTOR, SUM, Printed, Typesetter
from symbound.theories.registry import register
from symbound.theories.text import Plain


def _text(printer: Plain, term: n.Derivative) -> Printed:
    x, at, body = map(printer.text, term.args)
    return f"d/d{x}({body})" + ("" if term.at is term.var else f"[{x} = {at}]"), ATOM


def _latex(tex: Typesetter, term: n.Derivative, followed: bool) -> Printed:
    with tex.inside(term) as x:
        text = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}} {x}}} {tex.text(term.body, FACTOR)}"
    if term.at is not term.var:
        return f"[{text}]_{{{x} = {tex.small(term.at)}}}", FACTOR
    return text, SUM if followed else FACTOR


register(
    n.Derivative, text=_text, latex=_latex, sympy=lambda x, at, body: sympy.diff(body, x).subs(x, at),
    evaluate=lambda model, term, values: model.slope(term.body, term.var, term.at, values),
)  # fmt: skip
