"""Laws, samples and expectations, for the back ends."""

import itertools
import math

from symbound.terms import Term
from symbound.terms.sorts import Fun
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Uncertain
from symbound.theories.printing import (
    ATOM,
    FACTOR,
    POWER,
    PRODUCT,
    RELATION,
    Printed,
    Typesetter,
)
from symbound.theories.registry import register
from symbound.theories.text import Plain
from symbound.theories.worlds import FAIR_SIGN, Distribution, Model, Table, Value, Values, remembering, whole

_LARGEST_LAW = 1 << 18


def common_law(law: Term) -> Term | None:
    """The law of every point of an i.i.d. sample."""
    match law:
        case n.Independent(n.Lambda(index, each)) if index not in each.free:
            return each
    return None


def is_fair(law: Term) -> bool:
    """Whether it is the law of one random sign or of a sample of them."""
    return isinstance(common_law(law) or law, n.FairSign)


def _expectation(model: Model, term: n.Draw, values: Values) -> Value:
    result = ZERO
    for point, weight in model.value(term.law, values).weights.items():
        share = model.calculate(n.Mul, weight, model.value(term.body, {**values, term.var: point}))
        result = model.calculate(n.Add, result, share)
    return result


def _integrable(model: Model, term: n.Integrable, values: Values) -> bool:
    _expectation(model, term, values)
    return True


def _independent(model: Model, term: n.Independent, values: Values) -> Value:
    laws, count, sort = model.value(term.laws, values), model.count(term.size, values), term.laws.sort
    assert isinstance(sort, Fun)
    model.spend(max(count, 0))
    if count > _LARGEST_LAW:
        raise Uncertain
    factors = [model.apply(laws, whole(place), sort).weights for place in range(1, count + 1)]
    outcomes = math.prod(map(len, factors))
    if outcomes > _LARGEST_LAW:
        raise Uncertain
    model.spend(outcomes * count)
    usual, weights = model.universe.default(n.point_of(term)).default, {}
    for row in itertools.product(*(factor.items() for factor in factors)):
        entries = {whole(place): point for place, (point, _) in enumerate(row, 1) if point != usual}
        weights[Table(entries, usual)] = math.prod((weight for _, weight in row), start=ONE)
    return Distribution(weights)


def _draw_text(printer: Plain, term: n.Draw) -> Printed:
    word, body = "E" if isinstance(term, n.Expect) else "integrable", term.body
    if word == "E" and isinstance(body, n.Indicator):
        word, body = "P", body.arg
    return f"{word}[{term.var.name} ~ {printer.text(term.law)}]({printer.text(body)})", ATOM


def _draw_latex(tex: Typesetter, term: n.Draw, _: bool) -> Printed:
    subscript = tex.drawn(term.var, term.law, is_fair(term.law) and term.var.over is term.law)
    with tex.inside(term) as variable:
        mean, body = tex.operator("expectation") + subscript(variable), term.body
        if isinstance(term, n.Integrable):
            return rf"{mean}[{tex.text(abs(body))}] < \infty", RELATION
        if isinstance(body, n.Indicator):
            return f"{tex.operator('probability')}{subscript(variable)}[{tex.text(body.arg)}]", FACTOR
        return mean + (f" {tex.text(body)}" if isinstance(body, n.Expect) else f"[{tex.text(body)}]"), FACTOR


def _sample_text(printer: Plain, term: n.Independent) -> Printed:
    if each := common_law(term):
        return f"{printer.text(each, ATOM)}^{printer.text(term.size, ATOM)}", ATOM
    return f"product({printer.text(term.laws)}, {printer.text(term.size)})", ATOM


def _sample_latex(tex: Typesetter, term: n.Independent, _: bool) -> Printed:
    if each := common_law(term):
        return tex.base(each, "^") + tex.script("^", term.size), POWER
    laws = term.laws
    ends = (body_at(laws, place) if isinstance(laws, n.Lambda) else laws[place] for place in (n.ONE, term.size))
    return r" \times \dots \times ".join(tex.text(end, POWER) for end in ends), PRODUCT


def _support_latex(tex: Typesetter, term: n.Support, _: bool) -> Printed:
    return tex.text(term.arg) if is_fair(term.arg) else rf"\operatorname{{supp}}({tex.text(term.arg)})", ATOM


register(n.Expect, text=_draw_text, latex=_draw_latex, in_world=remembering(_expectation))
register(n.Integrable, text=_draw_text, latex=_draw_latex, in_world=_integrable)
register(n.Independent, text=_sample_text, latex=_sample_latex, in_world=remembering(_independent))
register(n.FairSign, text="signs", latex=r"\{\pm 1\}", in_world=lambda *_: FAIR_SIGN)
register(n.Support, latex=_support_latex)
