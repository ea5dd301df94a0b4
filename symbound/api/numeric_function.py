"""`numeric_function`: from a name, a file, a theorem or a formula to a function of numbers."""

import os
import re
from collections.abc import Iterable
from typing import Any

import sympy

from symbound.api.arguments import is_folder, is_name, several
from symbound.numeric.function import NumericFunction, constant_bound, function_of
from symbound.numeric.values import spelled, value_term
from symbound.support.errors import InputError
from symbound.support.files import note_input
from symbound.syntax.formula import read_formula
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, variables
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.sympy_bridge import as_term

_FILE = re.compile(r".*\.py(:[^:/\\]+)?", re.DOTALL)
_NAMED_FORMULA = re.compile(r"\s*([^\W\d][\w-]*)\s*=(?!=)(.*)", re.DOTALL)


def numeric_function(what: Any, given: Iterable[Any] = (), integers: Iterable[str] = ()) -> NumericFunction:
    """The function of a catalogue name, a `file.py` or `file.py:name`, a theorem, or a formula.

    A formula is text, a term or a SymPy expression. As text it may have a name: `gap = sqrt(d/m)`.
    `given` adds hypotheses, and `integers` names the variables that are integers.
    """
    found = _functions(what)
    if len(found) > 1:
        names = ", ".join(function.name for function in found)
        advice = "choose one with FILE.py:NAME" if len({f.name for f in found}) > 1 else "give each its own name"
        raise InputError(f"{what} holds several closed forms ({names}): {advice}")
    return restricted(found, given, integers)[0]


def numeric_functions(
    what: Iterable[Any] = (), given: Iterable[Any] = (), integers: Iterable[str] = ()
) -> list[NumericFunction]:
    """Every function that the arguments stand for, once; with none, all of the catalogue's."""
    found = [function for each in what for function in _functions(each)] or _from_catalogue()
    for theorem in filter(None, (function.theorem for function in found)):
        note_input(theorem.file)
    functions = list({(f.name, f.term, f.guards): f for f in found}.values())
    nameless = [function for function in functions if function.name == "formula" and function.theorem is None]
    numbers = {id(function): place for place, function in enumerate(nameless, 1) if len(nameless) > 1}
    functions = [
        NumericFunction(f.formula, f.guards, name=f"formula_{numbers[id(f)]}") if id(f) in numbers else f
        for f in functions
    ]
    return restricted(functions, given, integers)


def _from_catalogue(name: str | None = None) -> list[NumericFunction]:
    from symbound import catalogue

    theorems = [catalogue.get(name)] if name else [x for x in catalogue.derivations() if x.formula is not None]
    return [function_of(theorem, check=False) for theorem in theorems]


def _functions(what: Any) -> list[NumericFunction]:
    if isinstance(what, NumericFunction):
        return [what]
    if isinstance(what, sympy.Basic):
        return [NumericFunction(as_term(what))]
    if isinstance(what, os.PathLike):
        return _from_path(os.fspath(what))
    if hasattr(what, "statement") and hasattr(what, "formula"):
        return [function_of(what)]
    if not isinstance(what, str):
        raise InputError(f"{what!r} is not a name, a file, a theorem or a formula")
    if _FILE.fullmatch(what) or is_folder(what):
        return _from_path(what)
    if is_name(what):
        return _from_catalogue(what)
    if named := _NAMED_FORMULA.fullmatch(what):
        return [NumericFunction(read_formula(named[2].strip()), name=named[1])]
    return [NumericFunction(read_formula(what))]


def _from_path(path: str) -> list[NumericFunction]:
    from symbound import catalogue

    theorems = catalogue.select([path])
    with_formula = [theorem for theorem in theorems if theorem.formula is not None]
    with_formula = with_formula or [theorem for theorem in theorems if constant_bound(theorem)]
    return [function_of(theorem) for theorem in with_formula or theorems[-1:]]


def restricted(
    functions: list[NumericFunction], given: Iterable[Any], integers: Iterable[str]
) -> list[NumericFunction]:
    """Each function with the further hypotheses that are about its variables."""
    conditions = [_condition(each) for each in several(given)]
    parts = [part for condition in conditions for part in conjuncts(condition)]
    whole = {spelled(name) for name in (integers.replace(",", " ").split() if isinstance(integers, str) else integers)}
    if not parts and not whole:
        return functions
    spellings = [{spelled(name) for name in function.variables} for function in functions]
    if unused := whole.difference(*spellings):
        raise InputError(f"{min(unused)} is declared an integer, but is not a variable of the formula")
    for part in parts:
        if not any({spelled(x.name) for x in part.free} <= names for names in spellings):
            raise InputError(f"the hypothesis {part} mentions a variable that the formula does not have")

    def narrowed(function: NumericFunction) -> NumericFunction:
        own = {spelled(x.name): x for x in function.symbols.values()}
        own |= {name: n.Var(x.name, INT, x.over) for name, x in own.items() if name in whole}
        written = [x for x in variables(function.formula, *parts) if spelled(x.name) in own]
        changes: dict[Term, Term] = {x: own[spelled(x.name)] for x in written}
        formula, *guards = (replace_terms(term, changes) for term in (function.formula, *function.given, *parts))
        return NumericFunction(formula, guards, function.least, function.name, function.theorem)

    return list(map(narrowed, functions))


def _condition(given: Any) -> Term:
    condition = read_formula(given) if isinstance(given, str) else as_term(given)
    if condition.sort != BOOL:
        raise InputError(f"the hypothesis `{condition}` is not a condition")
    return condition


def with_values(
    function: NumericFunction, pairs: list[tuple[str, Any]], solved: str | None = None
) -> tuple[NumericFunction, dict[str, Term]]:
    """The values as terms. One that mentions other variables, such as c = 1/m, goes into the formula instead."""
    values = {name: value_term(name, value) for name, value in function.arguments(pairs, solved).items()}
    by_spelling = {spelled(name): symbol for name, symbol in function.symbols.items()}
    formulas = {}
    for name, term in values.items():
        for x in variables(term):
            other = by_spelling.get(spelled(x.name))
            if other is None:
                raise InputError(f"{name} must be a finite number, not `{term}`")
            if other.name in values and values[other.name].free:
                raise InputError(f"the value of {name} mentions {x}, which has no number for its value")
        if term.free:
            formulas[name] = replace_terms(term, {x: by_spelling[spelled(x.name)] for x in term.free})
    constants = {name: term for name, term in values.items() if name not in formulas}
    return (function.substituted(formulas) if formulas else function), constants
