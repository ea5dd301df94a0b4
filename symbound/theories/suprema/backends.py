"""Suprema and infima, for the back ends."""

from functools import partial, reduce

from symbound.terms.sorts import Fun
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Uncertain, Undefined
from symbound.theories.printing import ATOM, Printed, Typesetter, prefixed
from symbound.theories.registry import register
from symbound.theories.suprema.balls import closed_form
from symbound.theories.text import Plain
from symbound.theories.worlds import UNDECIDED, Model, Table, Value, Values, remembering

_MOST_AXES = 64


def _extremum(model: Model, term: n.Extremum, values: Values) -> Value:
    size = model.universe.dimension
    if size <= _MOST_AXES and (ball := closed_form(term, size)):
        has_members, extreme, axes = ball
        if not model.value(has_members, values):
            raise Undefined("runs over an empty class")
        units = {axis: tuple(ONE if i == j else ZERO for j in range(size)) for i, axis in enumerate(axes)}
        return model.value(extreme, {**values, **units})
    among, sort = model.value(term.among, values), term.among.sort
    assert isinstance(sort, Fun)

    def height(case: Value) -> Value:
        return model.value(term.body, {**values, term.var: case}) if model.apply(among, case, sort) else None

    listed = type(among) is Table and not among.default
    results = map(height, among.entries) if listed else (result for _, result in model.cases(sort.source, height))
    heights = []
    for result in results:
        if result is UNDECIDED:
            raise Uncertain
        if result is not None:
            heights.append(result)
    if not heights:
        raise Undefined("runs over an empty class")
    return reduce(partial(model.calculate, n.Max if type(term) is n.Sup else n.Min), heights)


def _text(printer: Plain, term: n.Extremum) -> Printed:
    variable, among, body = map(printer.text, term.args)
    return f"{type(term).__name__.lower()}[{variable} in {among}]({body})", ATOM


def _head(tex: Typesetter, term: n.Extremum, variable: str) -> str:
    if isinstance(among := term.among, n.Range):
        word, le = r"\max" if isinstance(term, n.Sup) else r"\min", tex.operator("le")
        return f"{word}_{{{tex.small(among.low)} {le} {variable} {le} {tex.small(among.high)}}}"
    return rf"\{type(term).__name__.lower()}_{{{tex.among(variable, among)}}}"


for _kind in (n.Sup, n.Inf):
    register(_kind, text=_text, latex=prefixed(_head), in_world=remembering(_extremum))
