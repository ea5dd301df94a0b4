"""Terms as LaTeX, in the form in which they were written and with no more brackets than that needs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import TypeGuard

from symbound.render import atoms as tex
from symbound.render import shapes
from symbound.render.notation import Notation, arity, script
from symbound.render.symbols import CONSTANTS, Symbols
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, Fun
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts
from symbound.theories.text import decimal_text

# How tightly a printed term holds together.
_LOGIC, _OR, _AND, _RELATION, _SUM, _SIGNED, _PRODUCT, _FACTOR, _POWER, _ATOM = range(10)
_Printed = tuple[str, int]

_RELATIONS = {n.Lt: "<", n.Gt: ">", n.Eq: "=", n.Ne: r"\ne"}
_FENCES = {n.Abs: ("lvert", "rvert"), n.Floor: ("lfloor", "rfloor"), n.Ceil: ("lceil", "rceil")}
_FUNCTIONS = {n.Log2: r"\log_2", n.Sinh: r"\sinh", n.Cosh: r"\cosh", n.Tanh: r"\tanh"}
_SHORT = 5.0  # em: as an argument, a quotient up to this width is set with a slash
_PLACE = re.compile(r"(?<!\\)#(\d)")


class Printer:
    """Prints terms that belong together.

    `laws` holds the variables whose law the surrounding text has stated, so that an expectation need not repeat it.
    Where there is no text, only the law of random signs goes without saying.
    """

    def __init__(
        self, notation: Notation, terms: Iterable[Term] = (), laws: Mapping[n.Var, Term] | None = None
    ) -> None:
        self.notation, self.laws = notation, laws
        self.symbols = Symbols(notation, terms)
        self._cramped = False

    def __call__(self, term: Term) -> str:
        with self.symbols.printing(term):
            return self._text(term)

    def inline(self, term: Term) -> str:
        """For a line of text, where `1/2` reads better than a fraction."""
        with self.symbols.printing(term):
            return self._part(term)

    def sign(self, relation: Term) -> str:
        return _RELATIONS.get(type(relation)) or self.notation.operator(type(relation).__name__.lower())

    def ranging(self, variable: n.Var, guard: Term | None) -> str:
        """A variable with its range, as in `x > 0` or `f \\in F`."""
        ends = guard is not None and shapes.interval(guard, variable)
        if not ends:
            return self(variable if guard is None else guard)
        lower, upper = ends
        if variable.sort == INT and isinstance(lower, n.Le) and isinstance(upper, n.Le):
            return self(n.Range(lower.left, upper.right)(variable))
        opening, closing = "[("[isinstance(lower, n.Lt)], "])"[isinstance(upper, n.Lt)]
        return rf"{self(variable)} \in {opening}{self(lower.left)}, {self(upper.right)}{closing}"

    # Places in which a term can stand

    def _text(self, term: Term, level: int = _LOGIC, *, followed: bool = False) -> str:
        """The term, in brackets unless it holds together at `level`. `followed` says that a factor comes next."""
        if isinstance(term, n.Mul | n.Neg) and level > (_SIGNED if shapes.is_signed(term) else _PRODUCT):
            followed = False  # by the closing bracket
        text, own = self._print(term, followed)
        if own >= level:
            return text
        return f"({self._argument(term) if self._cramped and _is_simple_quotient(term) else text})"

    @contextmanager
    def _shrunk(self) -> Iterator[None]:
        was, self._cramped = self._cramped, True
        try:
            yield
        finally:
            self._cramped = was

    def _small(self, term: Term, level: int = _LOGIC) -> str:
        """The term inside a script or a fraction."""
        with self._shrunk():
            return self._text(term, level)

    def _part(self, term: Term) -> str:
        """The term above or below the bar of a fraction."""
        with self._shrunk():
            return self._argument(term)

    def _argument(self, term: Term) -> str:
        """The term alone between brackets or in a script, where a short quotient takes a slash."""
        if _is_simple_quotient(term):
            above, below = self._text(term.left, _SIGNED, followed=True), self._text(term.right, _POWER)
            if self._cramped or ("(" not in above + below and tex.width(above + below) <= _SHORT):
                return f"{above}/{below}"
        return self._text(term)

    def _summand(self, term: Term, level: int) -> str:
        slashed = self._cramped and isinstance(term, n.Div) and not shapes.is_signed(term.left)
        return self._argument(term) if slashed else self._text(term, level)

    def _script(self, mark: str, *terms: Term) -> str:
        return script(mark, ",".join(map(self._part, terms)))

    def _base(self, term: Term, mark: str) -> str:
        """The term, ready to carry a subscript or a superscript."""
        text = self._text(term, _ATOM)
        last = tex.parse(text)[-1]
        if mark not in last.scripts:
            return text
        return f"{{{text}}}" if text.endswith("'") else f"({text})"

    # Kinds of term

    def _print(self, term: Term, followed: bool) -> _Printed:
        match term:
            case n.Var():
                return self.symbols[term], _ATOM
            case n.Num(value):
                if (decimal := decimal_text(abs(value))) is None:
                    decimal = rf"\frac{{{Decimal(abs(value.numerator))}}}{{{Decimal(value.denominator)}}}"
                return ("-" + decimal, _SIGNED) if value < 0 else (decimal, _FACTOR if "frac" in decimal else _ATOM)
            case n.App() | n.Named():
                return self._application(term)
            case n.Binder():
                return self._binder(term, followed)
            case _ if term.sort == BOOL:
                return self._condition(term)
            case n.Add(left, right) | n.Sub(left, right):
                sign = "+" if isinstance(term, n.Add) else "-"
                return f"{self._summand(left, _SUM)} {sign} {self._summand(right, _PRODUCT)}", _SUM
            case n.Neg(arg):
                return "-" + self._text(arg, _FACTOR, followed=followed), _SIGNED
            case n.Mul():
                return self._product(term, followed)
            case n.Div(above, below):
                return rf"\frac{{{self._part(above)}}}{{{self._part(below)}}}", _FACTOR
            case n.Pow(base, exponent):
                return self._base(base, "^") + self._script("^", exponent), _POWER
        return self._function(term, followed)

    def _product(self, term: n.Mul, followed: bool) -> _Printed:
        left, right = self._text(term.left, _SIGNED, followed=True), self._text(term.right, _FACTOR, followed=followed)
        last = tex.parse(left)[-1]
        mixed_number = right.startswith(r"\frac") and (last.token.isdigit() or last.token == r"\frac")
        word = last.token == r"\mathrm" or right.startswith((r"\mathrm", r"\mathbb", r"\mathbf"))
        joint = r" \cdot " if right[0].isdigit() or mixed_number else r" \, " if word else " "
        return left + joint + right, _SIGNED if left.startswith("-") else _PRODUCT

    def _function(self, term: Term, followed: bool) -> _Printed:
        match term:
            case n.Sqrt(arg):
                return rf"\sqrt{{{self._text(arg)}}}", _POWER
            case n.Exp(arg):
                name = self.notation.operator("exp")
                return (
                    ("e" + self._script("^", arg), _POWER) if name == "e" else (f"{name}({self._text(arg)})", _FACTOR)
                )
            case n.Log(arg) | n.Log2(arg) | n.Sinh(arg) | n.Cosh(arg) | n.Tanh(arg):
                name = _FUNCTIONS.get(type(term)) or self.notation.operator("log")
                bare = isinstance(arg, n.Var | n.Num | n.Pi | n.Euler) and self._print(arg, False)[1] == _ATOM
                return name + (f" {self._text(arg)}" if bare and not followed else f"({self._argument(arg)})"), _FACTOR
            case n.Abs(arg) | n.Floor(arg) | n.Ceil(arg):
                opening, closing = _FENCES[type(term)]
                return rf"\{opening} {self._text(arg)} \{closing}", _ATOM
            case n.Min() | n.Max():
                listed = ", ".join(map(self._text, shapes.operands(term)))
                return rf"\{type(term).__name__.lower()}({listed})", _FACTOR
            case n.Factorial(arg):
                return self._text(arg, _ATOM) + "!", _FACTOR
            case n.Binomial(above, below):
                return rf"\binom{{{self._small(above)}}}{{{self._small(below)}}}", _ATOM
            case n.Inner(left, right):
                return rf"\langle {self._text(left)}, {self._text(right)} \rangle", _ATOM
            case n.Indicator(event):
                return f"{self.notation.operator('indicator')}[{self._text(event)}]", _ATOM
            case n.If(condition, then, otherwise):
                cases = rf"{self._small(then)} & \text{{if }} {self._small(condition)} \\ {self._small(otherwise)}"
                return rf"\begin{{cases}} {cases} & \text{{otherwise}} \end{{cases}}", _SUM
            case n.Range(low, high):
                return rf"\{{{self._text(low)}, \dots, {self._text(high)}\}}", _ATOM
            case n.Support(law):
                signs = shapes.is_fair(law)
                return (self._text(law) if signs else rf"\operatorname{{supp}}({self._text(law)})"), _ATOM
            case n.Independent(laws, size):
                if each := shapes.common_law(term):
                    return self._base(each, "^") + self._script("^", size), _POWER
                first, last = (self._text(shapes.entry(laws, place), _POWER) for place in (n.ONE, size))
                return rf"{first} \times \dots \times {last}", _PRODUCT
            case n.FairSign():
                return r"\{\pm 1\}", _ATOM
        return CONSTANTS.get(term, r"\ast"), _ATOM  # the rest is the default value of a sort

    def _condition(self, term: Term) -> _Printed:
        match term:
            case n.Truth(value):
                return rf"\text{{{str(value).lower()}}}", _ATOM
            case n.Relation(left, right):
                return f"{self._text(left, _SUM)} {self.sign(term)} {self._text(right, _SUM)}", _RELATION
            case n.Not(n.App(among, member) as inside) if shapes.is_membership(inside):
                return rf"{self._text(member, _SUM)} \notin {self._text(among, _SUM)}", _RELATION
            case n.Not(arg):
                return rf"\neg {self._text(arg, _ATOM)}", _RELATION
            case n.And():
                runs = [self._chain(run) for run in shapes.chains(conjuncts(term) or [n.TRUE])]
                return r" \text{ and } ".join(runs), _AND if len(runs) > 1 else _RELATION
            case n.Or(left, right):
                sides = (self._text(side, _OR if isinstance(side, n.Or) else _RELATION) for side in (left, right))
                return r" \text{ or } ".join(sides), _OR
        arrow = r" \implies " if isinstance(term, n.Implies) else r" \iff "
        return arrow.join(self._text(side, _OR) for side in term.args), _LOGIC

    def _chain(self, run: list[Term]) -> str:
        rest = (f" {self.sign(link)} {self._text(link.args[1], _SUM)}" for link in run[1:])
        return self._text(run[0], _RELATION) + "".join(rest)

    def _application(self, term: Term) -> _Printed:
        head, arguments = shapes.spine(term)
        shown = arity(head.latex) if isinstance(head, n.Named) else 0
        if isinstance(head, n.Named) and len(arguments) <= shown:
            return self._template(head, arguments)
        assert isinstance(term, n.App)
        if term.sort == BOOL and (len(arguments) == shown + 1 or not _is_call(term.function)):
            return rf"{self._text(term.arg, _SUM)} \in {self._text(term.function, _SUM)}", _RELATION
        is_entry = not _is_call(term)
        run: list[Term] = []
        while isinstance(term, n.App) and _is_call(term) != is_entry and len(run) < len(arguments) - shown:
            term, run = term.function, [term.arg, *run]
        if not is_entry:
            inside = ", ".join(map(self._argument, run))
            is_tuple = len(run) == 1 and isinstance(run[0].sort, Fun) and _is_bracketed(inside)
            return self._text(term, _POWER) + (inside if is_tuple else f"({inside})"), _ATOM
        return self._base(term, "_") + self._script("_", *run), _ATOM

    def _template(self, named: n.Named, arguments: list[Term]) -> _Printed:
        template = self.symbols.renamed(self.notation.template(named), named.free)
        template = re.sub(r"(?<![\w}^])\{(#\d)\}(?=[_^])", r"\1", template)
        top = tex.parse(template)
        scripts = [row for atom in tex.walk(top) for row in atom.scripts.values()]
        in_script = {atom.start for row in scripts for atom in tex.walk(row)}

        def fill(place: re.Match[str]) -> str:
            if int(place[1]) > len(arguments):
                return r"{\cdot}"
            argument = arguments[int(place[1]) - 1]
            before = ["{", *tex.TOKEN.findall(template[: place.start()])][-1]
            after = [*tex.TOKEN.findall(template[place.end() :]), "}"][0]
            if before in ("_", "^"):
                return self._script(before, argument)[1:]
            if after in ("_", "^", "'"):
                return self._base(argument, "_" if after == "_" else "^")
            write = self._small if place.start() in in_script else self._text
            if before in _BEFORE_A_PART and after in _AFTER_A_PART:
                alone = before in ("(", ",", ";") and after in (")", ",", ";") and argument.sort != BOOL
                return self._argument(argument) if alone else write(argument, _SUM)
            return " " * before[1:].isalpha() + write(argument, _ATOM)

        return _PLACE.sub(fill, template), _level_of(top)

    def _binder(self, term: n.Binder, followed: bool) -> _Printed:
        if isinstance(term, n.Draw):
            return self._draw(term)
        if isinstance(term, n.Quantifier):
            guard, claim = shapes.guarded(term)
            with self.symbols.inside(term):
                word = r"\forall" if isinstance(term, n.ForAll) else r"\exists"
                return f"{word} {self.ranging(term.var, guard)} : {self._text(claim)}", _LOGIC
        if isinstance(term, n.Lambda):
            return self._lambda(term)
        with self.symbols.inside(term) as variable:
            body = self._text(term.body, _FACTOR if isinstance(term, n.Derivative) else _PRODUCT)
        match term:
            case n.Fold(low=low, high=high):
                word = r"\sum" if isinstance(term, n.Sum) else r"\prod"
                text = f"{word}_{{{variable}={self._small(low)}}}{self._script('^', high)} {body}"
            case n.Extremum(among=n.Range(low, high)):
                word, sign = r"\max" if isinstance(term, n.Sup) else r"\min", self.notation.operator("le")
                text = f"{word}_{{{self._small(low)} {sign} {variable} {sign} {self._small(high)}}} {body}"
            case n.Extremum(among=among):
                text = rf"\{type(term).__name__.lower()}_{{{self._among(variable, among)}}} {body}"
            case n.Derivative(at=at):
                text = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}} {variable}}} {body}"
                if at is not term.var:
                    return f"[{text}]_{{{variable} = {self._small(at)}}}", _FACTOR
        return text, _SUM if followed else _FACTOR

    def _among(self, variable: str, among: Term) -> str:
        if not isinstance(among, n.Lambda):
            return rf"{variable} \in {self._small(among, _SUM)}"
        with self.symbols.inside(among) as own:
            if own == variable:
                stated = shapes.is_range(among.body, among.var) or among.body is n.TRUE
                return (
                    variable if among.body is n.TRUE else ("" if stated else f"{variable} : ") + self._small(among.body)
                )
        return rf"{variable} \in {self._small(among)}"

    def _draw(self, term: n.Draw) -> _Printed:
        signs = shapes.is_fair(term.law) and term.var.over is term.law
        known = signs if self.laws is None else self.laws.get(term.var) is term.law
        law = "" if known else rf" \sim {self._small(term.law, _SUM)}"
        with self.symbols.inside(term) as variable:
            below = script("_", variable + law)
            if isinstance(term, n.Integrable):
                size = self._text(abs(term.body))
                return rf"{self.notation.operator('expectation')}{below}[{size}] < \infty", _RELATION
            if isinstance(term.body, n.Indicator):
                return f"{self.notation.operator('probability')}{below}[{self._text(term.body.arg)}]", _FACTOR
            body = f" {self._text(term.body)}" if isinstance(term.body, n.Expect) else f"[{self._text(term.body)}]"
            return self.notation.operator("expectation") + below + body, _FACTOR

    def _lambda(self, term: n.Lambda) -> _Printed:
        with self.symbols.inside(term) as variable:
            if image := shapes.image(term):
                source, guard, value = image
                with self.symbols.inside(source):
                    return rf"\{{{self._text(value)} : {self.ranging(source.var, guard)}\}}", _ATOM
            if term.body.sort == BOOL:
                return rf"\{{{variable} : {self._text(term.body)}\}}", _ATOM
            if term.var.sort == INT:
                return f"({self._text(term.body)}){script('_', variable)}", _ATOM
            return rf"{variable} \mapsto {self._text(term.body, _RELATION)}", _RELATION


_BEFORE_A_PART = tex.OPENING | tex.RELATIONS | {"{", ",", ";", "|", r"\|"}
_AFTER_A_PART = tex.CLOSING | tex.RELATIONS | {"}", ",", ";", "|", r"\|", r"\text"}


def _is_simple_quotient(term: Term) -> TypeGuard[n.Div]:
    if not isinstance(term, n.Div):
        return False
    parts = list(shapes.shown(*term.args))
    bases = [part.left for part in parts if isinstance(part, n.Pow) and not part.left.free]  # these come in brackets
    return all(part in bases for part in parts if isinstance(part, n.Div | n.Binder))


def _is_call(term: Term) -> bool:
    """Whether a function is applied with brackets, and not with a subscript as a sequence is."""
    return isinstance(term, n.App) and isinstance(term.function.sort, Fun) and term.function.sort.source != INT


def _is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.endswith(")") and list(tex.depths(tex.parse(text))).count(0) == 2


def _level_of(atoms: list[tex.Atom]) -> int:
    """How tightly a template holds together."""
    outermost = [atom.token for atom, depth in zip(atoms, tex.depths(atoms), strict=True) if not depth]
    if tex.RELATIONS.intersection(outermost) or (r"\text" in outermost and len(atoms) > 1):
        return _RELATION
    if (tex.OPERATIONS | tex.LARGE).intersection(outermost):
        return _SUM
    return _FACTOR if (tex.FRACTIONS | tex.FUNCTIONS | {r"\sqrt"}).intersection(outermost) else _ATOM
