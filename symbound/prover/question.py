"""One claim as a user gives it, in text, SymPy or terms, answered inside a worker process."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from symbound.errors import InputError
from symbound.prover.answer import Answer
from symbound.prover.decide import decide
from symbound.prover.repair import find_repair
from symbound.prover.serving import send
from symbound.read.formula import read_formula, read_name
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.inspection import variables
from symbound.terms.sorts import INT, REAL
from symbound.terms.substitution import substitute
from symbound.terms.sympy_bridge import as_term
from symbound.verdict import Verdict

_REPAIR_SHARE = 0.3  # of the time limit


def answer(claim: object, given: Sequence[object], integers: Sequence[str], seconds: float, repair: bool) -> Answer:
    start = time.monotonic()
    try:
        statement, *conditions = read_all([claim, *given], integers)
    except InputError as error:
        return Answer(Verdict.ERROR, reason=str(error))
    result = decide(statement, conditions, start + seconds - time.monotonic())
    if repair and result.verdict.is_alarm:
        send(result)  # the verdict stands even if the search for a repair has to be stopped
        deadline = min(start + seconds, time.monotonic() + _REPAIR_SHARE * seconds)
        result = replace(result, repair=find_repair(statement, conditions, deadline))
    return result


def read_all(formulas: Sequence[object], integers: Sequence[str]) -> list[Term]:
    """The claim and then its hypotheses as terms, in which one name is one variable."""
    whole = [read_name(name) for name in integers]
    terms = []
    for place, formula in enumerate(formulas):
        try:
            terms.append(read_formula(formula, whole) if isinstance(formula, str) else _built(formula))
        except InputError as error:
            raise InputError(f"in {f'hypothesis {place}' if place else 'the claim'}, {error}") from None
    # A name that is declared anywhere, as an integer or by a SymPy assumption, is that variable everywhere.
    declared: dict[str, n.Var] = {}
    for variable in [*variables(*terms), *[n.Var(name, INT) for name in whole]]:
        if variable is not n.Var(variable.name, REAL):
            other = declared.setdefault(variable.name, variable)
            if other is not variable and not (other.sort == INT and variable is n.Var(variable.name, INT)):
                raise InputError(f"`{variable}` is declared in two different ways")
    return [substitute(term, {v: declared.get(v.name, v) for v in term.free}) for term in terms]


def _built(formula: object) -> Term:
    term = as_term(formula)
    if isinstance(term, n.Truth) and term is not formula:
        raise InputError(f"SymPy has already turned the formula into {formula}: write it as text")
    return term
