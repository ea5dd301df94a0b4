"""Terms as Python source, in the words of `runtime`."""

from __future__ import annotations

import keyword
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import variables
from symbound.theories.text import decimal_text

_CHOICE, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _ATOM = range(9)
_INFIX: dict[type[Term], tuple[str, int]] = {
    n.Or: ("or", _OR), n.And: ("and", _AND), n.Iff: ("==", _RELATION), n.Eq: ("==", _RELATION),
    n.Ne: ("!=", _RELATION), n.Le: ("<=", _RELATION), n.Lt: ("<", _RELATION), n.Ge: (">=", _RELATION),
    n.Gt: (">", _RELATION), n.Add: ("+", _SUM), n.Sub: ("-", _SUM), n.Mul: ("*", _PRODUCT), n.Div: ("/", _PRODUCT),
}  # fmt: skip
_CALLS: dict[type[Term], str] = {
    n.Pi: "pi", n.Euler: "euler", n.Exp: "exp", n.Log: "log", n.Log2: "log2", n.Sqrt: "sqrt", n.Sinh: "sinh",
    n.Cosh: "cosh", n.Tanh: "tanh", n.Abs: "abs", n.Floor: "floor", n.Ceil: "ceil", n.Pow: "power",
    n.Min: "minimum", n.Max: "maximum", n.Factorial: "factorial", n.Binomial: "binomial",
}  # fmt: skip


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


class Writer:
    """Writes terms whose variables go by `names`. Where one hides a runtime word, that word gets an alias."""

    def __init__(self, names: Mapping[n.Var, str]) -> None:
        self.names = dict(names)
        self.aliases: dict[str, str] = {}

    def function(self, term: Term) -> str:
        parameters = ", ".join(self.names[variable] for variable in variables(term))
        return f"lambda{' ' * bool(parameters)}{parameters}: {self._text(term)[0]}"

    def word(self, word: str) -> str:
        alias = identifier(word, self.names.values())
        if alias != word:
            self.aliases[alias] = word
        return alias

    def _call(self, word: str, *arguments: Term) -> tuple[str, int]:
        return f"{self.word(word)}({', '.join(self._text(argument)[0] for argument in arguments)})", _ATOM

    def _within(self, term: Term, level: int) -> str:
        text, own = self._text(term)
        return text if own >= level else f"({text})"

    def _exact(self, term: Term, level: int = _CHOICE) -> str:
        """Never a Python int, since dividing one by another gives a float."""
        return self._call("Fraction", term)[0] if _is_python_int(term) else self._within(term, level)

    def _text(self, term: Term) -> tuple[str, int]:
        match term:
            case n.Var():
                return self.names[term], _ATOM
            case n.Num(value) if value.denominator == 1:
                return (hex if value.numerator.bit_length() > 2000 else str)(value.numerator), _SIGN
            case n.Num(value):
                decimal = decimal_text(value)
                if decimal is not None and len(decimal) < 600:  # Python may refuse to read a longer one
                    return f'{self.word("Fraction")}("{decimal}")', _ATOM
                return self._call("Fraction", n.Num(value.numerator), n.Num(value.denominator))
            case n.Truth(value):
                return str(value), _ATOM
            case n.Neg(arg):
                return f"-{self._within(arg, _SIGN)}", _SIGN
            case n.Not(arg):
                return f"not {self._within(arg, _NOT)}", _NOT
            case n.Implies(condition, consequence):
                return self._text(~condition | consequence)
            case n.Add(left, n.Neg(right)):
                return self._text(left - right)
            case n.Log(n.Add(n.ONE, arg)):
                return self._call("log1p", arg)
            case n.Sub(n.Exp(arg), n.ONE):
                return self._call("expm1", arg)
            case n.Pow(base, n.Num(2)):
                return f"{self.word('square')}({self._exact(base)})", _ATOM
            case n.Min(left, right) | n.Max(left, right):
                return f"{self.word(_CALLS[type(term)])}({self._exact(left)}, {self._exact(right)})", _ATOM
            case n.Div(left, right) if _is_python_int(left) and _is_python_int(right):
                return self._call("Fraction", left, right)
            case n.Binary(left, right) if type(term) in _INFIX:
                sign, level = _INFIX[type(term)]
                first = self._within(left, level + (level == _RELATION))
                return f"{first} {sign} {self._within(right, level + (level > _AND))}", level
            case n.Indicator(condition):
                return self._text(n.If(condition, 1, 0))
            case n.If(condition, then, otherwise):
                test = self._within(condition, _OR)
                return f"{self._exact(then, _OR)} if {test} else {self._exact(otherwise)}", _CHOICE
            case n.Fold():
                return self._fold(term), _ATOM
        if type(term) not in _CALLS:
            raise InputError(f"`{term}` cannot be computed from numbers alone")
        return self._call(_CALLS[type(term)], *term.args)

    def _fold(self, fold: n.Fold) -> str:
        head = self.word("total" if isinstance(fold, n.Sum) else "product")
        limits = ", ".join(self._text(limit)[0] for limit in fold.outer)
        outside = self.names
        index = identifier(fold.var.name, outside.values())
        self.names = outside | {fold.var: index} if fold.var not in outside else _renamed(outside, fold.var, index)
        body = self._text(fold.body)[0]
        self.names = outside
        return f"{head}(lambda {index}: {body}, {limits})"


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
