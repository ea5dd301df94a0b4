"""A formula with its hypotheses: its variables, its arguments, and its values in NumPy."""

from __future__ import annotations

import difflib
import inspect
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound.numeric.enclosure import Point
from symbound.numeric.runtime import calls, operations, quadrature, special
from symbound.numeric.runtime.calls import Formula
from symbound.numeric.source import Writer, identifier, identifiers, string
from symbound.numeric.stable import stable_form
from symbound.numeric.values import as_fraction, constant_term, spelled
from symbound.support.budget import Limits, metered
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, is_number
from symbound.theories import operators as n
from symbound.theories.inspection import (
    conjuncts,
    declared_conditions,
    is_analytic,
    is_scalar,
    replace,
    subterms,
    unfold_all,
    variables,
)
from symbound.theories.sympy_bridge import as_term

if TYPE_CHECKING:
    from symbound.derive.derivation import Derivation

Values = Mapping[str, Any]
_FOR_CLOSED_FORM = 3  # effort


class ArgumentError(InputError, TypeError):
    """An argument is missing, or the function has none of that name."""


class GuardedFormula:
    """Call it for NumPy. With `least`, it is the least integer of that name that is at least the formula."""

    def __init__(
        self,
        formula: Term,
        given: Iterable[Term] = (),
        least: n.Var | None = None,
        name: str = "formula",
        theorem: Derivation | None = None,
    ) -> None:
        self.formula, self.least, self.name, self.theorem = _computable(as_term(formula)), least, name, theorem
        self.symbols = _by_name(variables(self.formula))
        self.variables = tuple(self.symbols)
        self.integers = tuple(name for name, symbol in self.symbols.items() if symbol.sort == INT)
        hypotheses = [unfold_all(condition) for condition in (*given, *declared_conditions([self.formula]))]
        parts = dict.fromkeys(part for hypothesis in hypotheses for part in conjuncts(hypothesis))
        own = self.formula.free | {least}
        self.given = tuple(part for part in parts if part.free <= own and _is_computable(part))
        self.term, self.guards = self.formula, self.given
        if least is not None:
            self.term, self.guards = _sample_size(least, self.formula, self.given)
        if is_analytic(self.term):
            from symbound.prover.analysis import closed_form

            with metered(Limits(_FOR_CLOSED_FORM)) as budget:
                self.term = closed_form(self.term, self.guards, budget)
        self.keywords = identifiers(self.variables)
        self.__name__ = identifier(name)
        self.__doc__ = self.description()
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY) for keyword in self.keywords.values()]
        )

    def __repr__(self) -> str:
        return f"<{self.__name__}({', '.join(self.keywords.values())}): {self.term}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.formula, self.given, self.least, self.name)

    def description(self) -> str:
        """What the function computes and where, as plain text."""
        theorem = self.theorem
        prose = [theorem.title, theorem.description] if theorem else []
        result = str(self.formula)
        if self.least is not None:
            result = f"the least integer {self.least} with {self.least} >= {result}"
            result += f" and {self.least} >= {self.term.right}" if isinstance(self.term, n.Max) else ""
        conditions = [*(f"{name} is an integer" for name in self.integers), *map(str, self.guards)]
        facts = [f"Computes: {result}", f"Hypotheses: {', '.join(conditions) or 'only that the formula has a value'}"]
        if is_analytic(self.formula) and not is_analytic(self.term):
            facts.append(f"In closed form, proved: {self.term}")
        facts += [f"Theorem {self.name}: {theorem.statement}"] if theorem else []
        facts += [f"Reference: {theorem.reference}"] if theorem and theorem.reference else []
        return "\n\n".join([*dict.fromkeys(filter(None, prose)), "\n".join(facts)])

    # NumPy

    def __call__(self, values: Values | None = None, /, **more: Any) -> Any:
        return self._compiled(self._arrays(values, more))

    def masked(self, values: Values | None = None, /, **more: Any) -> Any:
        """Floats, with NaN wherever a hypothesis fails or the formula has no value."""
        return self._compiled(self._arrays(values, more), masked=True)

    def _arrays(self, values: Values | None, more: Values) -> dict[str, Any]:
        return {
            self.keywords[name]: as_fraction(name, value) if _needs_reading(value) else value
            for name, value in self.arguments(_pairs(values, more)).items()
        }

    def writer(self) -> Writer:
        return Writer({symbol: self.keywords[name] for name, symbol in self.symbols.items()})

    def source(self, writer: Writer) -> list[str]:
        """The lines of a Python expression for the function's `runtime.calls.Formula`."""
        stable = stable_form(self.term)[0]
        lines = [f"written={writer.function(self.term)},"]
        lines += [f"stable={writer.function(stable)},"] if stable is not self.term else []
        whole = [self.keywords[name] for name in self.integers]
        given = {f"{name} must be an integer": f"lambda {name}: {writer.word('is_integer')}({name})" for name in whole}
        given |= {f"the hypothesis {guard} does not hold": writer.function(guard) for guard in self.guards}
        if given:
            lines += ["given={", *(f"    {string(failure)}: {test}," for failure, test in given.items()), "},"]
        kind = "Formula" if self.term.sort != INT else "IntegerFormula" if self.least is None else "SampleSize"
        return [f"{writer.word(kind)}(", *(f"    {line}" for line in lines), ")"]

    @cached_property
    def _compiled(self) -> Formula:
        writer = self.writer()
        source = "\n".join(self.source(writer))
        words = {**vars(calls), **vars(quadrature), **vars(special), **vars(operations)}
        words |= {"Fraction": Fraction, "abs": abs}
        words |= {alias: words[word] for alias, word in writer.aliases.items()}
        compiled: Formula = eval(compile(source, f"<{self.__name__}>", "eval"), words)  # our own text, as exported
        return compiled

    # Arguments

    def variable_named(self, spelling: str) -> str:
        """The variable that a keyword stands for."""
        by_keyword = {keyword: name for name, keyword in self.keywords.items()}
        if spelling in self.symbols or spelling in by_keyword:
            return spelling if spelling in self.symbols else by_keyword[spelling]
        alike = [name for name in self.variables if spelled(name) == spelled(spelling.rstrip("_"))]
        if len(alike) == 1:
            return alike[0]
        near = [
            name for name in self.variables if name.lower().startswith(spelling.lower()) or name == spelling.lower()
        ]
        near += difflib.get_close_matches(spelling, self.variables, 1)
        known = f"its variables are {', '.join(self.variables)}" if self.variables else "it has none"
        raise ArgumentError(f"{self.name} has no variable {spelling}: {f'did you mean {near[0]}?' if near else known}")

    def arguments(self, pairs: Iterable[tuple[str, Any]], without: str | None = None) -> dict[str, Any]:
        """The value of each variable, in order."""
        found: dict[str, Any] = {}
        for spelling, value in pairs:
            name = self.variable_named(str(spelling))
            if name in found or name == without:
                raise ArgumentError(
                    f"{name} is given twice" if name in found else f"{name} is solved for: give no value"
                )
            found[name] = value
        if missing := [name for name in self.variables if name not in found and name != without]:
            raise ArgumentError(f"{self.name} needs a value for {', '.join(missing)}")
        return {name: found[name] for name in self.variables if name != without}

    def point(self, values: Values | None, more: Values, without: str | None = None) -> Point:
        arguments = self.arguments(_pairs(values, more), without)
        return {self.symbols[name]: constant_term(name, value) for name, value in arguments.items()}


def _sample_size(m: n.Var, formula: Term, given: Iterable[Term]) -> tuple[Term, tuple[Term, ...]]:
    """The least m that reaches the formula and any fixed minimum; and the other hypotheses, at that m."""
    size: Term = n.Ceil(formula)
    others = []
    for condition in given:
        match condition:
            case n.Ge(large, small) | n.Le(small, large) if large is m and (small is formula or not small.free):
                size = size if small is formula else n.Max(size, small if small.sort == INT else n.Ceil(small))
            case n.Gt(large, n.Num(minimum)) | n.Lt(n.Num(minimum), large) if large is m:
                size = n.Max(size, math.floor(minimum) + 1)
            case _:
                others.append(condition)
    return size, tuple(replace(condition, {m: size}) for condition in others)


def _pairs(values: Values | None, more: Values) -> list[tuple[str, Any]]:
    if values is not None and not isinstance(values, Mapping):
        raise ArgumentError("give the variables as keywords, as in delta=0.05")
    return [*(values or {}).items(), *more.items()]


def _needs_reading(value: Any) -> bool:
    return isinstance(value, str | Term) or hasattr(value, "_mpf_") or (hasattr(value, "evalf") and np.ndim(value) == 0)


def _is_computable(term: Term) -> bool:
    unknown = (n.Derivative, n.Default)
    return is_scalar(term) and not any(
        isinstance(part, unknown) or (isinstance(part, n.Var) and part.sort == BOOL) for part in subterms(term)
    )


def _computable(formula: Term) -> Term:
    if not is_number(formula.sort):
        raise InputError(f"`{formula}` is a {formula.sort}, where a formula for a number is needed")
    if not _is_computable(unfolded := unfold_all(formula)):
        raise InputError(f"`{formula}` cannot be computed from numbers alone")
    return unfolded


def _by_name(symbols: list[n.Var]) -> dict[str, n.Var]:
    named: dict[str, n.Var] = {}
    for symbol in symbols:
        if named.setdefault(symbol.name, symbol) is not symbol:
            raise InputError(f"two different variables are named {symbol.name}")
    return named
