"""A formula in LaTeX as the row of atoms that TeX sees, with an estimate of the room that it takes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

TOKEN = re.compile(r"\\(?:begin|end)\{[a-z*]+\}|\\[A-Za-z]+|\\.|#\d|\S", re.DOTALL)


def commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho varrho sigma "
    "tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
ARROWS = commands("implies iff Longrightarrow Longleftrightarrow")
RELATIONS = {"=", "<", ">", ":", *ARROWS} | commands(
    "le leq leqslant ge geq geqslant ne neq in notin sim approx equiv subset subseteq supseteq to mapsto mid ll gg "
    "leftarrow rightarrow Rightarrow leftrightarrow gets"
)
OPERATIONS = {"+", "-"} | commands("cdot times circ cup cap setminus pm mp wedge vee land lor odot oplus otimes")
OPENING = {"(", "[", r"\{"} | commands("lvert lVert lfloor lceil langle")
CLOSING = {")", "]", r"\}"} | commands("rvert rVert rfloor rceil rangle")
LARGE = commands("sum prod bigcup bigcap int")
WITH_LIMITS = commands("sup inf max min lim Pr")
FUNCTIONS = WITH_LIMITS | commands("exp ln log lg sinh cosh tanh sin cos tan arcsin arccos arctan det dim arg")
WORDS = commands("text textrm mathrm mathit mathsf mathtt operatorname")
FONTS = commands("mathbb mathcal mathfrak mathbf boldsymbol")
ACCENTS = commands("hat widehat bar overline tilde widetilde vec")
FRACTIONS = commands("frac tfrac dfrac binom")
SIZES = ["", r"\big", r"\Big", r"\bigg", r"\Bigg"]
_SIZED = {size + side: level for level, size in enumerate(SIZES) if size for side in ("", "l", "r")}
ARITY = dict.fromkeys(WORDS | FONTS | ACCENTS | {r"\sqrt"}, 1) | dict.fromkeys(FRACTIONS, 2)
SPACES = {r"\,": 0.17, r"\:": 0.23, r"\;": 0.28, r"\!": -0.16, "\\ ": 0.34, "~": 0.34, r"\quad": 1, r"\qquad": 2}

# In em, after Computer Modern.
_WIDTHS = {
    token: width
    for width, tokens in {
        0.28: r", . ; ! ' | [ ] : \lvert \rvert \mid",
        0.39: r"i l t ( ) \langle \rangle",
        0.48: r"c e j o r s \ell \epsilon \varepsilon \delta \theta \lfloor \rfloor \lceil \rceil",
        0.5: r"0 1 2 3 4 5 6 7 8 9 / \{ \} \lVert \rVert \| b z",
        0.56: r"a d g k p q v y I \circ \eta \gamma \forall \exists",
        0.61: r"f h n u x \lambda \sigma \mu \pi \phi",
        0.68: r"J L S Z \alpha \beta \varphi \psi \omega \in \notin",
        0.92: r"m H K N X",
        1.0: r"\to \mapsto \leftarrow \rightarrow \leftrightarrow \gets \Rightarrow",
        1.2: r"M W \dots \ldots \cdots",
        2.4: r"\implies \iff \Longrightarrow \Longleftrightarrow",
    }.items()
    for token in tokens.split()
} | {r"\cdot": 0.28, **SPACES}
_USUAL_WIDTH = 0.8


class Style(IntEnum):
    DISPLAY, TEXT, SCRIPT, TINY = range(4)

    @property
    def scale(self) -> float:
        return (1, 1, 0.8, 0.7)[self]


@dataclass
class Atom:
    """A symbol, a command with its arguments, a group or an environment; with its scripts."""

    token: str
    start: int
    end: int
    text: str = ""  # the argument of a command that sets words
    size: int | None = None  # of a bracket whose size is written out
    groups: list[list[Atom]] = field(default_factory=list)
    scripts: dict[str, list[Atom]] = field(default_factory=dict)

    def inner(self, style: Style) -> Iterator[tuple[list[Atom], Style]]:
        """Each row inside the atom, with the style that it is set in."""
        shrinks = self.token in FRACTIONS or (self.token.startswith(r"\begin") and style is Style.DISPLAY)
        yield from ((group, Style(min(style + shrinks, Style.TINY))) for group in self.groups)
        yield from ((script, Style.SCRIPT if style < Style.SCRIPT else Style.TINY) for script in self.scripts.values())


class _Parser:
    """Takes any text: what is not well formed is read as plain symbols."""

    def __init__(self, source: str) -> None:
        self.source, self.pending, self.end = source, list(TOKEN.finditer(source))[::-1], 0

    def peek(self) -> str:
        return self.pending[-1][0] if self.pending else ""

    def take(self) -> str:
        if not self.pending:
            return ""
        found = self.pending.pop()
        self.end = found.end()
        return found[0]

    def row(self, closing: str = "") -> list[Atom]:
        atoms = []
        while self.peek() not in ("", closing):
            atom = self.nucleus()
            while self.peek() in ("_", "^", "'"):
                mark = self.take()
                added = [Atom(mark, self.end - 1, self.end)] if mark == "'" else self.argument()
                atom.scripts.setdefault("_" if mark == "_" else "^", []).extend(added)
                atom.end = self.end
            atoms.append(atom)
        self.take()
        return atoms

    def argument(self) -> list[Atom]:
        atom = self.nucleus()
        return atom.groups[0] if atom.token == "{" else [atom]

    def nucleus(self) -> Atom:
        token = self.take()
        atom = Atom(token, self.end - len(token), self.end)
        if token == "{" or token.startswith(r"\begin{"):
            atom.groups = [self.row(token.replace("begin", "end") if token != "{" else "}")]
        elif token == r"\left":
            self.take()
            atom.groups = [self.row(r"\right")]
            self.take()
        elif token in _SIZED:
            atom.token, atom.size = self.take(), _SIZED[token]
        elif token in WORDS:
            if self.peek() == "*":
                self.take()
            start = self.end
            self.argument()
            atom.text = self.source[start : self.end].lstrip().removeprefix("{").removesuffix("}")
        else:
            atom.groups = [self.argument() for _ in range(ARITY.get(token, 0))]
        atom.end = self.end
        return atom


def parse(source: str) -> list[Atom]:
    return _Parser(source).row()


def walk(atoms: Sequence[Atom]) -> Iterator[Atom]:
    """The atoms, and all that are inside them."""
    for atom in atoms:
        yield atom
        for row, _ in atom.inner(Style.DISPLAY):
            yield from walk(row)


def depths(atoms: Sequence[Atom]) -> Iterator[int]:
    """For each atom, how many brackets stand open around it. A bracket is outside itself."""
    depth = 0
    for atom in atoms:
        depth = max(depth - (atom.token in CLOSING), 0)
        yield depth
        depth += atom.token in OPENING


def is_operation(atoms: Sequence[Atom], place: int) -> bool:
    """Whether the atom joins two operands, and so is not a sign."""
    before = atoms[place - 1].token if place else "("
    return atoms[place].token in OPERATIONS and before not in _BEFORE_A_SIGN


_BEFORE_A_SIGN = OPERATIONS | RELATIONS | OPENING | LARGE | FUNCTIONS | {",", r"\text"}


def height(atoms: Sequence[Atom], style: Style) -> int:
    """The place in SIZES of the brackets that fit around the row."""
    return max((_height(atom, style) for atom in atoms), default=0)


def _height(atom: Atom, style: Style) -> int:
    inside = max((height(group, style) for group in atom.groups), default=atom.size or 0)
    if style > Style.TEXT:
        return 0
    if atom.token.startswith(r"\begin"):
        return 4
    if atom.token in FRACTIONS | LARGE:
        stacked = any(other.token in FRACTIONS for group in atom.groups for other in walk(group))
        return (3 if style is Style.DISPLAY else 1) + stacked
    if atom.token in WITH_LIMITS and atom.scripts:
        return 2 if style is Style.DISPLAY else 1
    return min(inside + 1, 4) if atom.token == r"\sqrt" and inside else inside


def widths(atoms: Sequence[Atom], style: Style) -> list[float]:
    """For each atom, its width in em with the space around it. The estimate errs on the wide side."""
    found = []
    for place, atom in enumerate(atoms):
        if atom.token in FUNCTIONS | LARGE | {r"\operatorname"}:
            space = 0.17 * (place > 0 and atoms[place - 1].token not in _BEFORE_A_SIGN)
            space += 0.17 * any(after.token not in OPENING for after in atoms[place + 1 : place + 2])
        elif style > Style.TEXT:
            space = 0
        else:
            space = 0.56 if atom.token in RELATIONS else 0.45 if is_operation(atoms, place) else 0
            space += 0.17 * (atom.token in (",", ";"))
        found.append(_width(atom, style) + space * style.scale)
    return found


def width(source: str, style: Style = Style.DISPLAY) -> float:
    return sum(widths(parse(source), style))


def text_width(text: str) -> float:
    """The width of upright words, in em."""
    narrow, wide = " iljftrs.,:;()-'", "mwMW"
    return sum(
        0.35 if c in narrow else 0.9 if c in wide else 0.52 if c.islower() or c.isdigit() else 0.75 for c in text
    )


def _width(atom: Atom, style: Style) -> float:
    inner = [sum(widths(row, own)) for row, own in atom.inner(style)]
    groups, scripts = inner[: len(atom.groups)], max(inner[len(atom.groups) :], default=0)
    token = atom.token
    if token.startswith(r"\begin"):
        return _table_width(atom.groups[0]) + 1.2
    if token in FRACTIONS:
        own = max(groups) + (1.75 if token == r"\binom" else 0.24)
    elif token == r"\sqrt":
        own = groups[0] + style.scale * (1 if _height(atom, style) or groups[0] > 2 else 0.84)
    elif token == r"\left":
        own = groups[0] + 1.9
    elif groups:
        own = groups[0]
    elif token in WORDS | FUNCTIONS:
        own = style.scale * text_width(atom.text if token in WORDS else token[1:])
    elif token in LARGE:
        own = 1.45 if style is Style.DISPLAY else 1.06
    else:
        own = style.scale * _WIDTHS.get(token, _USUAL_WIDTH) + 0.1 * (atom.size or 0)
    if style is Style.DISPLAY and token in LARGE | WITH_LIMITS:
        return max(own, scripts)
    return own + scripts + 0.05 * bool(atom.scripts)


def _table_width(atoms: Sequence[Atom]) -> float:
    columns: dict[int, float] = {}
    column, used = 0, 0.0
    for atom, own in zip(atoms, widths(atoms, Style.TEXT), strict=True):
        if atom.token in ("&", "\\\\"):
            column, used = column + 1 if atom.token == "&" else 0, 0
        else:
            used += own
            columns[column] = max(columns.get(column, 0), used)
    return sum(columns.values()) + len(columns) - 1
