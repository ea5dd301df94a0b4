"""`plot` for the command line and Python: bounds against one of their variables."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from symbound.api.numeric_function import numeric_functions, with_values
from symbound.derive.derivation import Derivation
from symbound.numeric.function import NumericFunction
from symbound.numeric.solve import SAMPLE_SIZES
from symbound.numeric.values import as_fraction, as_typed, spelled, value_term
from symbound.render import document
from symbound.render.atoms import Style
from symbound.render.formula import Printer
from symbound.render.layout import sized
from symbound.render.notation import Notation, usual_symbol
from symbound.render.plot import FORMATS, Curve, Numbers, chart, image, inset
from symbound.support.errors import InputError
from symbound.support.files import sparing_inputs, write_file

_RANGES = {"m": (10, 10**6), "n": (10, 10**6), "delta": (1e-6, 1), "epsilon": (0.01, 1), "H": (2, 10**9)}
_PREFERRED = ("epsilon", "m", "n", "delta")  # for the axis
_USUAL_RANGE = (1, 100)
_USUAL_VALUES = {"delta": "0.05", "a": "0", "c": "0.001", "d": "10", "trace": "m"} | dict.fromkeys("HNm", "1000")
_POINTS, _SIMULATED_POINTS = 300, 6
_LARGEST_SAMPLE = 10**4  # that is simulated
_CEILING = 1e200  # beyond it, the margins of an axis overflow
_RAREST = 1e-3  # a simulation would not see an event with a smaller bound


@sparing_inputs()
def plot(
    *what: Any,
    over: str,
    values: Mapping[str, Any] | None = None,
    output: str | os.PathLike[str] | None = None,
    simulated: bool = True,
    log: bool | None = None,
    seed: int = 0,
    **more: Any,
) -> Figure:
    """A Matplotlib figure of bounds against the variable `over`, also saved to `output` (PNG, SVG or PDF) if given.

    Each of `what` is a theorem, its name, a file or a formula. The other variables need values, as keywords or in
    `values`; `over` may have a range, as in `m=(10, 1000)` or `m="10..1000"`. Simulated values are added where there
    are any. With `log` unset, an axis is logarithmic if it spans decades.
    """
    kind = None if output is None else Path(output).suffix.lower().lstrip(".")
    if kind is not None and kind not in FORMATS:
        raise InputError(f"cannot tell what to write to {output}: the name must end in .png, .svg or .pdf")
    if not what:
        raise InputError("say what to plot: the name of a theorem, a file or a formula")
    settings = {spelled(name): value for name, value in {**(values or {}), **more}.items()}
    figure = _figure(numeric_functions(what), spelled(over), settings, simulated, log, seed, Notation())
    if output is not None and kind:
        write_file(output, image(figure, kind))
    return figure


def figure_for(theorem: Derivation, notation: Notation) -> document.Figure | None:
    """A plot of a theorem's closed form at usual values, if it has one and they meet its hypotheses."""
    if theorem.formula is None:
        return None
    try:
        function = NumericFunction(theorem.formula, theorem.given, theorem.least, theorem.name, theorem)
        only = function.variables if len(function.variables) == 1 else ()
        over = next(name for name in (*_PREFERRED, *only) if name in function.variables)
        values = {spelled(name): _USUAL_VALUES.get(name, "1") for name in sorted(function.variables) if name != over}
        figure = _figure([function], spelled(over), values, simulated=False, log=None, seed=0, notation=notation)
    except (InputError, StopIteration):
        return None
    formula = document.Math(sized(Printer(notation)(theorem.formula), Style.TEXT))
    return document.Figure(
        inset(figure), [formula, " against ", document.Math(notation.chosen(over) or usual_symbol(over))]
    )


def _figure(
    functions: Sequence[NumericFunction],
    over: str,
    settings: Mapping[str, Any],
    simulated: bool,
    log: bool | None,
    seed: int,
    notation: Notation,
) -> Figure:
    known = list(dict.fromkeys(spelled(name) for function in functions for name in function.variables))
    for name in (over, *settings):
        if name not in known:
            owner = functions[0].name if len(functions) == 1 else "any of these"
            raise InputError(f"{name} is not a variable of {owner}; the variables are {', '.join(known) or 'none'}")
    low, high = _range(over, settings.get(over))
    fixed = {name: value for name, value in settings.items() if name != over}
    curves = [_curve(function, over, low, high, fixed, seed if simulated else None) for function in functions]
    sizes = {function.least.name if function.least is not None else "" for function in functions}
    least = sizes.pop() if len(sizes) == 1 else ""
    return chart(curves, over, {name: str(value) for name, value in fixed.items()}, least, log, notation)


def _range(name: str, given: Any) -> tuple[float, float]:
    if given is None:
        return _RANGES.get(name, _USUAL_RANGE)
    ends = given.split("..") if isinstance(given, str) else list(given) if np.ndim(given) == 1 else []
    if len(ends) != 2:
        raise InputError(f"{name} runs along the axis, so it takes a range such as {name}=10..1000, not {given}")
    exact = [as_fraction(name, as_typed(end)) for end in ends]
    if any(end and not Fraction(1, 10**300) < abs(end) < 10**300 for end in exact) or not exact[0] < exact[1]:
        raise InputError(f"the range of {name} must run upwards, between numbers that a float can hold")
    return float(exact[0]), float(exact[1])


def _curve(
    function: NumericFunction, over: str, low: float, high: float, fixed: Mapping[str, Any], seed: int | None
) -> Curve:
    own = {spelled(name): name for name in function.variables}
    x = np.geomspace(low, high, _POINTS) if low > 0 else np.linspace(low, high, _POINTS)
    if own.get(over) in function.integers:
        x = np.unique(np.round(x))
        x = x[(low <= x) & (x <= high)]
    values = {own[name]: as_typed(value) for name, value in fixed.items() if name in own}
    theorem = function.theorem
    function, constants = with_values(function, [*values.items()], own.get(over))
    along = {own[over]: x} if own.get(over) in function.variables else {}
    y = np.broadcast_to(np.asarray(function.masked(constants | along), dtype=float), x.shape)
    y = np.where(np.abs(y) < _CEILING, y, np.nan)
    if not np.isfinite(y).any():
        conditions = ", ".join(map(str, function.guards)) or "a value"
        raise InputError(f"{function.name} applies nowhere for {over} from {low:g} to {high:g}: it needs {conditions}")
    label = str(function.formula) if function.name.startswith("formula") and not theorem else function.name
    if seed is None or theorem is None or not along:
        return Curve(label, x, y)
    return Curve(label, x, y, _simulated(theorem, values, own[over], x[y >= _RAREST], seed))


def _simulated(
    theorem: Derivation, values: Mapping[str, Any], over: str, x: Numbers, seed: int
) -> list[tuple[float, float]]:
    """At a few of the points, where the theorem is about a probability and the sample is small enough to draw."""
    from symbound.api.simulate import simulated_value

    x = x[x <= _LARGEST_SAMPLE] if over in SAMPLE_SIZES else x
    points = []
    for at in np.unique(x[np.linspace(0, x.size - 1, _SIMULATED_POINTS).astype(int)]) if x.size else ():
        terms = {name: value_term(name, value) for name, value in {**values, over: f"{at:.6g}"}.items()}
        numbers = {spelled(name): term for name, term in terms.items() if not term.free}
        exact = {
            name: as_fraction(name, term.subs({v: numbers[spelled(v.name)] for v in term.free}))
            for name, term in terms.items()
        }
        if all(exact.get(size, 0) <= _LARGEST_SAMPLE for size in SAMPLE_SIZES):
            seen = simulated_value(theorem, exact, seed)
            points += [] if seen is None else [(float(at), seen)]
    return points
