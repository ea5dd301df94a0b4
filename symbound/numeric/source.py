"""Terms as Python source, in the words of `runtime`."""

from __future__ import annotations

import keyword
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from symbound.terms import Term
from symbound.terms.domain import Defined, X, Y
from symbound.theories import operators as n
from symbound.theories.inspection import variables
from symbound.theories.printing import (
    ATOM,
    FACTOR,
    LOGIC,
    OR,
    PRODUCT,
    RELATION,
    Printed,
)
from symbound.theories.registry import NUMPY
from symbound.theories.text import INFIX, Plain, decimal_text

_OUT_OF_RANGE = n.Var("%out of range")


def identifier(name: str, taken: Collection[str] = ()) -> str:
    """A Python name that is as close to `name` as can be, and not in `taken`."""
    letters = unicodedata.normalize("NFKC", name.replace("'", "_prime"))  # as Python itself reads names
    word = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in letters)
    if not word.isidentifier() or word.startswith("__"):
        word = f"x{word}"
    while keyword.iskeyword(word) or word in taken:
        word += "_"
    return word


def identifiers(names: Sequence[str], taken: Collection[str] = ()) -> dict[str, str]:
    """A different Python name for each. A name that can stay as it is does."""
    chosen = {name: name for name in names if identifier(name, taken) == name}
    for name in names:
        if name not in chosen:
            chosen[name] = identifier(name, {*taken, *chosen.values()})
    return {name: chosen[name] for name in names}


class Writer(Plain):
    """Writes terms whose variables go by `names`. Where one hides a runtime word, that word gets an alias."""

    infix = INFIX | {n.Iff: (" == ", RELATION), n.Mul: (" * ", PRODUCT), n.Div: (" / ", PRODUCT)}

    def __init__(self, names: Mapping[n.Var, str]) -> None:
        self.names = dict(names)
        self.aliases: dict[str, str] = {}

    def function(self, term: Term) -> str:
        parameters = ", ".join(self.names[variable] for variable in variables(term))
        return f"lambda{' ' * bool(parameters)}{parameters}: {self.text(term)}"

    def word(self, word: str) -> str:
        alias = identifier(word, self.names.values())
        if alias != word:
            self.aliases[alias] = word
        return alias

    def _call(self, word: str, *arguments: Term) -> Printed:
        return f"{self.word(word)}({', '.join(self.text(argument) for argument in arguments)})", ATOM

    def _exact(self, term: Term, level: int = LOGIC) -> str:
        """Never a Python int, since dividing one by another gives a float."""
        return self._call("Fraction", term)[0] if _is_python_int(term) else self.text(term, level)

    def printed(self, term: Term) -> Printed:
        match term:
            case n.Var() if term is _OUT_OF_RANGE:
                return self._call("out_of_range")
            case n.Var():
                return self.names[term], ATOM
            case n.Num(value) if value.denominator == 1:
                return (hex if value.numerator.bit_length() > 2000 else str)(value.numerator), FACTOR
            case n.Num(value):
                decimal = decimal_text(value)
                if decimal is not None and len(decimal) < 600:  # Python may refuse to read a longer one
                    return f'{self.word("Fraction")}("{decimal}")', ATOM
                return self._call("Fraction", n.Num(value.numerator), n.Num(value.denominator))
            case n.Truth(value):
                return str(value), ATOM
            case n.Implies(condition, consequence):
                return self.printed(~condition | consequence)
            case n.Add(left, n.Neg(right)):
                return self.printed(left - right)
            case n.Div(n.Log(), n.Log()):
                return self._call("log_ratio", *term.args)
            case n.Log(n.Add(n.ONE, arg)):
                return self._call("log1p", arg)
            case n.Sub(n.Exp(arg), n.ONE):
                return self._call("expm1", arg)
            case n.Pow(base, n.Num(2)):
                return f"{self.word('square')}({self._exact(base)})", ATOM
            case n.Min(left, right) | n.Max(left, right):
                return f"{self.word(NUMPY[type(term)])}({self._exact(left)}, {self._exact(right)})", ATOM
            case n.Div(left, right) if _is_python_int(left) and _is_python_int(right):
                return self._call("Fraction", left, right)
            case _ if isinstance(term, n.Neg | n.Not) or type(term) in self.infix:
                return super().printed(term)
            case n.Indicator(condition):
                return self.printed(n.If(condition, 1, 0))
            case n.If(condition, then, otherwise):
                test = self.text(condition, OR)
                return f"{self._exact(then, OR)} if {test} else {self._exact(otherwise)}", LOGIC
            case n.Binder():
                arguments = [self._lambda([term.var], term.body), *map(self.text, term.outer)]
                return f"{self.word(NUMPY[type(term)])}({', '.join(arguments)})", ATOM
            case Defined() if type(term) not in NUMPY:
                body = term.formula if term.domain is n.TRUE else n.If(term.domain, term.formula, _OUT_OF_RANGE)
                function = self._lambda([X, Y][: len(term.args)], body)
                return f"({function})({', '.join(map(self._exact, term.args))})", ATOM
        return self._call(NUMPY[type(term)], *term.args)

    def _lambda(self, bound: Sequence[n.Var], body: Term) -> str:
        outside = self.names
        for x in bound:
            name = identifier(x.name, self.names.values())
            self.names = _renamed(self.names, x, name) if x in self.names else self.names | {x: name}
        text = f"lambda {', '.join(self.names[x] for x in bound)}: {self.text(body)}"
        self.names = outside
        return text


def _renamed(names: dict[n.Var, str], variable: n.Var, name: str) -> dict[n.Var, str]:
    """`variable` under a new name, while its old one stays taken."""
    return names | {n.Var(f"{variable.name} before {name}"): names[variable], variable: name}


def _is_python_int(term: Term) -> bool:
    if isinstance(term, n.Num):
        return term.value.denominator == 1
    return isinstance(term, n.Neg | n.Abs | n.Add | n.Sub | n.Mul) and all(map(_is_python_int, term.args))


def string(text: str) -> str:
    """A string literal."""
    return '"' + _escaped(text).replace('"', r"\"").replace("\n", r"\n") + '"'


def docstring(text: str, indent: str = "") -> str:
    """A literal that stays text whatever `text` holds."""
    inside = _escaped(text.strip()).replace('"""', r"\"\"\"")
    return "\n".join(indent + line if line else "" for line in f'"""{inside}\n"""'.split("\n"))


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\")
    return "".join(letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text)
