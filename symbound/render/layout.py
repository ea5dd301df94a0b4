"""Sizing the brackets of a formula, and breaking it into lines.

Brackets get fixed sizes, not `\\left` and `\\right`: those grow too large around sums, and no line can break in them.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from symbound.render import atoms as tex
from symbound.render.atoms import Atom, Style

INDENT = 2.0  # of a continued line, in em
_LONG = 6.0  # em, beyond which brackets around other brackets are easier to match if they are larger
_LINE_COST, _DEPTH_COST, _OVERFLOW_COST = 25, 12, 1000
_FACTORS = tex.LARGE | tex.FUNCTIONS | tex.FRACTIONS | tex.FONTS | tex.GREEK | {r"\sqrt", "("}  # what one begins with
_TIMES = r"\times "


def sized(source: str, style: Style = Style.DISPLAY) -> str:
    """The formula with each pair of brackets as tall as what it holds."""
    for start, size in sorted(_sizes(tex.parse(source), style), reverse=True):
        source = source[:start] + size + source[start:]
    return source


def _sizes(atoms: list[Atom], style: Style) -> Iterator[tuple[int, str]]:
    opened: list[int] = []
    for place, atom in enumerate(atoms):
        for row, own in atom.inner(style):
            yield from _sizes(row, own)
        if atom.token in tex.OPENING:
            opened.append(place)
        elif atom.token in tex.CLOSING and opened:
            first, *inside = atoms[opened.pop() : place]
            nested = style is Style.DISPLAY and any(other.token in tex.OPENING for other in inside)
            size = max(tex.height(inside, style), nested and sum(tex.widths(inside, style)) > _LONG)
            if size and first.size is None and atom.size is None:
                first.size = atom.size = size
                yield from ((first.start, tex.SIZES[size] + "l"), (atom.start, tex.SIZES[size] + "r"))


def broken(source: str, first: float, rest: float) -> list[str]:
    """The formula as lines: one of width `first`, then any of width `rest`. It breaks where it binds most loosely."""
    atoms = tex.parse(source)
    reach = [0.0, *accumulate(tex.widths(atoms, Style.DISPLAY))]
    if reach[-1] <= first:
        return [source]
    breaks = {0: (0, ""), **_breaks(atoms), len(atoms): (0, "")}
    best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
    for end in list(breaks)[1:]:
        options = []
        for start, (cost, places) in best.items():
            spare = (rest if start else first) - (reach[end] - reach[start]) - tex.width(breaks[start][1]) - 0.5
            fit = _OVERFLOW_COST * (1 - spare) if spare < 0 else 10 * (spare / rest) ** 2
            options.append((cost + fit + _LINE_COST + breaks[end][0], places))
        cost, places = min(options)
        best[end] = cost, [*places, end]
    lines = pairwise(best[len(atoms)][1])
    return [breaks[start][1] + source[atoms[start].start : atoms[end - 1].end] for start, end in lines]


def _breaks(atoms: Sequence[Atom]) -> dict[int, tuple[int, str]]:
    """The places before which a line may break, each with its cost and the sign that the new line then needs."""
    found = {}
    for place, depth in enumerate(tex.depths(atoms)):
        token, before = atoms[place].token, atoms[place - 1].token
        if not place or before in tex.OPENING or token in tex.SPACES:
            continue
        if before in (r"\quad", r"\qquad") or token in tex.ARROWS or token == r"\text":
            cost, sign = 0, ""
        elif before in (",", ":", r"\colon"):
            cost, sign = 4, ""
        elif token in tex.RELATIONS:
            cost, sign = (30 if token in (r"\in", r"\sim", ":") else 6), ""
        elif tex.is_operation(atoms, place):
            cost, sign = (12 if token in "+-" else 24), ""
        elif before in tex.CLOSING | tex.FRACTIONS | {r"\sqrt"} and (token in _FACTORS or token.isalpha()):
            cost, sign = 30, _TIMES
        else:
            continue
        found[place] = cost + _DEPTH_COST * depth, sign
    return found
