"""`eval`: a certified number from a theorem or a formula."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from symbound.api.numeric_function import numeric_function, restricted, with_values
from symbound.numeric.enclosure import DIGITS, Enclosure
from symbound.numeric.solve import SAMPLE_SIZES
from symbound.numeric.vacuous import vacuity
from symbound.numeric.values import as_typed
from symbound.support.errors import InputError


def eval(
    what: Any,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    solve: str | None = None,
    at_most: Any = None,
    greatest: bool | None = None,
    given: Iterable[Any] = (),
    integers: Iterable[str] = (),
    real: bool = False,
    digits: int = DIGITS,
    **more: Any,
) -> Enclosure:
    """The certified value of a theorem's closed form or of a formula; with `solve`, a `Solution` for that variable.

    A value is a number or text, such as "2**2000" or "1/m". A float is read as the decimal that was typed.
    In a formula, an `m` or `n` that is solved for is a positive integer, unless `real` is set.
    """
    function = numeric_function(what, given, integers)
    pairs = [(name, as_typed(value)) for name, value in [*(values or {}).items(), *more.items()]]
    if solve is None:
        if at_most is not None or greatest is not None:
            raise InputError("say which variable to solve for, as in --solve m --at-most 0.1")
        function, point = with_values(function, pairs)
        result = function.enclose(point, digits=digits)
        warning = vacuity(function, point, result)
        return replace(result, note="; ".join(filter(None, [result.note, warning])), vacuous=bool(warning))

    if (least := function.least) is not None:
        if solve == least.name and solve not in function.symbols:
            raise InputError(f"{function.name} already gives the least {solve}: leave out --solve and --at-most")
        if at_most is None and least.name in dict(pairs):  # the sample at hand is the limit
            at_most, pairs = dict(pairs)[least.name], [pair for pair in pairs if pair[0] != least.name]
    if at_most is None:
        raise InputError(f"say what the value may be at most, as in --solve {solve} --at-most 0.1")
    name = function.variable_named(solve)
    if name in SAMPLE_SIZES and function.theorem is None and name not in function.integers and not real:
        function = restricted([function], [f"{name} >= 1"], [name])[0]
    function, point = with_values(function, pairs, name)
    return function.solve(name, as_typed(at_most), point, greatest=greatest, digits=digits)
