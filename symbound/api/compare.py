"""`compare`: which of two formulas or named bounds is the smaller, and when."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from symbound.api.arguments import FilePath, is_name, several
from symbound.api.asking import Query
from symbound.questions.reply import Reply
from symbound.support.errors import InputError

if TYPE_CHECKING:
    from symbound.derive.derivation import Derivation

_AROUND = 30  # a plot reaches this many times below and above the last crossing


def compare(
    first: object,
    second: object,
    variable: object = None,
    given: object = (),
    integers: object = (),
    *,
    values: Mapping[str, Any] | None = None,
    plot: FilePath | None = None,
    timeout: float | None = None,
) -> Derivation:
    """The theorem that says for which values of `variable` each is the smaller. `.formula` is where that changes.

    Each is a formula, a theorem or its name. `values` fixes other letters, and `plot` names a file for a chart.
    """
    query = comparison(first, second, variable, given, integers, values or {}, timeout)
    theorem = query.theorem(reply := query.reply(with_proof=True))
    if plot is not None:
        draw(first, second, values or {}, reply, plot)
    return theorem


def comparison(
    first: object, second: object, variable: object, given: object, integers: object, values: Mapping[str, Any],
    timeout: float | None,
) -> Query:  # fmt: skip
    (a, needs_of_a), (b, needs_of_b) = map(_formula, (first, second))
    return Query("compare", [a, b], variable, [*needs_of_a, *needs_of_b, *several(given)], integers, timeout, values)


def _formula(what: object) -> tuple[object, tuple[object, ...]]:
    """A theorem stands for its closed form, and brings its hypotheses."""
    is_text = isinstance(what, str) and not is_name(what) and not re.search(r"\.py(:[^:/\\]+)?$", what)
    if is_text or hasattr(what, "free_symbols") or isinstance(what, int | float):
        return what, ()
    from symbound.api.numeric_function import numeric_function

    function = numeric_function(what)
    return function.formula, tuple(function.guards)


def draw(first: object, second: object, values: Mapping[str, Any], reply: Reply, output: FilePath) -> None:
    from symbound.api.plot import plot
    from symbound.numeric.values import value_term

    if not (over := reply.details.get("for")):
        raise InputError("to plot them, give all letters but one a value")
    crossing = value_term(over, reply.value or 0)
    middle = 0 if crossing.free else float(crossing.doit())
    around = {over: (f"{middle / _AROUND:.3g}", f"{middle * _AROUND:.3g}")} if middle > 0 else {}
    plot(first, second, over=over, values={**values, **around}, output=output, simulated=False)
