"""Drawing bounds. The numbers come from the caller."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from numpy.typing import NDArray

from symbound.render.atoms import GREEK
from symbound.render.notation import Notation, usual_symbol
from symbound.render.terminal import safe

FORMATS = ("png", "svg", "pdf")
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # safe for colour blindness
_DASHES = ("-", "--", "-.", ":")  # for print in grey, and for curves that coincide
_MARKS = "ox^+s"
_DECADES = 30  # the ratio beyond which an axis is logarithmic
_FLOOR = 1e-9  # a tail bound that falls further would flatten everything else
_UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Curve:
    """A bound, NaN where it does not apply; and what simulations of it gave."""

    label: str
    x: Numbers
    y: Numbers
    simulated: Sequence[tuple[float, float]] = ()


def chart(
    curves: Sequence[Curve], over: str, fixed: Mapping[str, str], least: str, log: bool | None, notation: Notation
) -> Figure:
    """The curves against the variable `over`. With `log` unset, an axis is logarithmic if it spans decades.

    `least` names the variable whose least value the curves are, if they are not bounds.
    """

    def symbol(name: str) -> str:
        return _symbol(name, notation)

    figure = Figure(figsize=(6.4, 3.8 + 0.2 * sum(1 + bool(curve.simulated) for curve in curves)), layout="constrained")
    axes = figure.add_subplot()
    for place, curve in enumerate(curves):
        colour = _COLOURS[place % len(_COLOURS)]
        axes.plot(curve.x, curve.y, _DASHES[place % len(_DASHES)], color=colour, label=_text(curve.label))
        if curve.simulated:
            x, y = zip(*curve.simulated, strict=True)
            axes.plot(x, y, _MARKS[place % len(_MARKS)], color=colour, fillstyle="none", label="simulated")
    across = np.concatenate([curve.x[np.isfinite(curve.y)] for curve in curves])
    up = np.concatenate([curve.y[np.isfinite(curve.y)] for curve in curves])
    if _spans_decades(across) if log is None else log and across.min() > 0:
        axes.set_xscale("log")
    if _spans_decades(up[up != 0]) if log is None else log and up.max() > 0:
        axes.set_yscale("log", nonpositive="mask")
        if up.min() < _FLOOR < up.max() / _DECADES:
            axes.set_ylim(_FLOOR, up.max() * 3)
    axes.set(xlabel=symbol(over), ylabel=f"least {symbol(least)}" if least else "bound")
    axes.set_title(
        ",  ".join(
            f"{symbol(name)} = {symbol(value) if value.isidentifier() else _text(value)}"
            for name, value in fixed.items()
        ),
        fontsize="medium",
    )
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    lines = axes.get_lines()
    figure.legend(lines, [str(line.get_label()) for line in lines], loc="outside lower center", frameon=False)
    return figure


def image(figure: Figure, kind: str) -> bytes:
    """The same bytes in every run."""
    buffer = io.BytesIO()
    with mpl.rc_context({"svg.hashsalt": "symbound", "pdf.fonttype": 42, "text.usetex": False}):
        figure.savefig(buffer, format=kind, dpi=200, metadata=_UNDATED[kind])
    return buffer.getvalue()


def inset(figure: Figure) -> str:
    """As a small SVG that has a caption in place of a legend. Fixed margins and few ticks make it quick to draw."""
    figure.legends.clear()
    figure.set_layout_engine(None)
    figure.set_size_inches(5.2, 2.8)
    figure.subplots_adjust(left=0.16, right=0.9, bottom=0.18, top=0.9)
    figure.axes[0].minorticks_off()
    return image(figure, "svg").decode()


def _spans_decades(values: Numbers) -> bool:
    return bool(values.size and values.min() > 0 and values.max() > _DECADES * values.min())


def _symbol(name: str, notation: Notation) -> str:
    if chosen := notation.chosen(name):
        try:
            MathTextParser("path").parse(f"${chosen}$")
        except ValueError:  # Matplotlib knows only a part of LaTeX
            return _text(chosen)
        return f"${chosen}$"
    simple = name.isascii() and all(len(x) == 1 or x.isdigit() or usual_symbol(x) in GREEK for x in name.split("_"))
    return f"${usual_symbol(name)}$" if simple and name.replace("_", "").isalnum() else _text(name)


def _text(text: str) -> str:
    return safe(text).replace("$", r"\$")
