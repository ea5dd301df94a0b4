"""`eval` and `export` for the command line and Python: from a name, a file, a theorem or a formula to numbers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import sympy

from symbound.numeric.enclosure import DIGITS, Enclosure
from symbound.numeric.export import module_text
from symbound.numeric.function import NumericFunction, constant_bound, function_of
from symbound.numeric.solve import SAMPLE_SIZES
from symbound.numeric.vacuous import vacuity
from symbound.numeric.values import as_typed, spelled, value_term
from symbound.support.errors import InputError
from symbound.support.files import note_input, sparing_inputs, write_file
from symbound.syntax.formula import read_formula
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, variables
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.sympy_bridge import as_term

if TYPE_CHECKING:
    from symbound.derive.derivation import Derivation

_FILE = re.compile(r".*\.py(:[^:/\\]+)?", re.DOTALL)
_NAME = re.compile(r"[a-z]{2,}([-_][a-z]{2,})*")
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
    return _restricted(found, given, integers)[0]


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
        function = _restricted([function], [f"{name} >= 1"], [name])[0]
    function, point = with_values(function, pairs, name)
    return function.solve(name, as_typed(at_most), point, greatest=greatest, digits=digits)


@sparing_inputs()
def export(
    *what: Any, output: str | os.PathLike[str] | None = None, given: Iterable[Any] = (), integers: Iterable[str] = ()
) -> str:
    """The text of a module of NumPy functions, also written to `output` if given. With no argument, the catalogue's."""
    text = module_text(numeric_functions(what, given, integers))
    if output is not None:
        write_file(output, text)
    return text


def numeric_functions(
    what: Iterable[Any] = (), given: Iterable[Any] = (), integers: Iterable[str] = ()
) -> list[NumericFunction]:
    """Every function that the arguments stand for, once; with none, all of the catalogue's."""
    found = [function for each in what for function in _functions(each)] or _catalogue_functions()
    for theorem in filter(None, (function.theorem for function in found)):
        note_input(theorem.file)
    functions = list({(f.name, f.term, f.guards): f for f in found}.values())
    nameless = [function for function in functions if function.name == "formula" and function.theorem is None]
    numbers = {id(function): place for place, function in enumerate(nameless, 1) if len(nameless) > 1}
    functions = [
        NumericFunction(f.formula, f.guards, name=f"formula_{numbers[id(f)]}") if id(f) in numbers else f
        for f in functions
    ]
    return _restricted(functions, given, integers)


def _catalogue_functions() -> list[NumericFunction]:
    from symbound import catalogue

    return [function_of(theorem, check=False) for theorem in catalogue.derivations() if theorem.formula is not None]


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
    if _FILE.fullmatch(what) or ((len(what) > 1 or not what.isalpha()) and os.path.isdir(what)):
        return _from_path(what)
    if _NAME.fullmatch(what) and (theorem := _from_catalogue(what)):
        return [function_of(theorem, check=False)]
    if named := _NAMED_FORMULA.fullmatch(what):
        return [NumericFunction(read_formula(named[2].strip()), name=named[1])]
    return [NumericFunction(read_formula(what))]


def _from_catalogue(name: str) -> Derivation | None:
    """A word that is no theorem's name is a mistake, unless it reads as something like `epsilon-delta`."""
    from symbound import catalogue
    from symbound.syntax.names import LETTER_WORDS

    if set(re.split("[-_]", name)) <= {*LETTER_WORDS, "pi"}:
        return None
    return catalogue.get(name.replace("_", "-"))


def _from_path(path: str) -> list[NumericFunction]:
    from symbound import catalogue

    theorems = catalogue.select([path])
    if not theorems:
        raise InputError(f"{path} holds no theorem")
    with_formula = [theorem for theorem in theorems if theorem.formula is not None]
    with_formula = with_formula or [theorem for theorem in theorems if constant_bound(theorem)]
    return [function_of(theorem) for theorem in with_formula or theorems[-1:]]


def _restricted(
    functions: list[NumericFunction], given: Iterable[Any], integers: Iterable[str]
) -> list[NumericFunction]:
    """Each function with the further hypotheses that are about its variables."""
    conditions = [_condition(each) for each in ([given] if isinstance(given, str | sympy.Basic) else given)]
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

    def restricted(function: NumericFunction) -> NumericFunction:
        own = {spelled(x.name): x for x in function.symbols.values()}
        own |= {name: n.Var(x.name, INT, x.over) for name, x in own.items() if name in whole}
        written = [x for x in variables(function.formula, *parts) if spelled(x.name) in own]
        changes: dict[Term, Term] = {x: own[spelled(x.name)] for x in written}
        formula, *guards = (replace_terms(term, changes) for term in (function.formula, *function.given, *parts))
        return NumericFunction(formula, guards, function.least, function.name, function.theorem)

    return list(map(restricted, functions))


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
