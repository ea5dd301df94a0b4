"""One claim as a user gives it, in text or terms, answered inside a worker process."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from symbound.prover.answer import Answer
from symbound.prover.decide import decide
from symbound.prover.rates.claims import decide_rates
from symbound.prover.repair import find_repair
from symbound.prover.suggestion import EFFORT, find_suggestion
from symbound.run.serving import send
from symbound.support.budget import Budget, Limits, metered
from symbound.support.errors import InputError, within
from symbound.support.verdict import Verdict
from symbound.syntax.formula import names_in, read_formula, read_name, read_rates
from symbound.syntax.grammar import LETTER_FUNCTIONS
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import variables

Formula = str | Term
_MOST_DOUBTS = 4
_REPAIR_SHARE = 0.3  # of the effort that is left


def answer(claim: Formula, given: Sequence[Formula], integers: Sequence[str], limits: Limits, repair: bool) -> Answer:
    with metered(limits) as budget:
        return _answer(claim, given, integers, budget, repair)


def _answer(claim: Formula, given: Sequence[Formula], integers: Sequence[str], budget: Budget, repair: bool) -> Answer:
    try:
        with within(0):
            rates = read_rates(claim, integers) if isinstance(claim, str) else None
        if rates:
            return decide_rates(rates, read_all([n.TRUE, *given], integers)[1:], budget)
        letters = _possible_functions([claim, *given], integers)
        choices = [chosen for count in range(len(letters) + 1) for chosen in combinations(letters, count)]
        (statement, *conditions), *others = [read_all([claim, *given], integers, chosen) for chosen in choices]
    except InputError as error:
        return Answer(Verdict.ERROR, reason=str(error))
    result = decide(statement, conditions, budget.share(0.5 if others else 1))
    if others and result.verdict != Verdict.ERROR:
        holds = result and all(decide(first, rest, budget.share(0.7)) for first, *rest in others)
        return result if holds else Answer(Verdict.UNKNOWN, reason=_doubt(letters, result))
    if repair and result.verdict.is_alarm:
        send(result)  # the verdict stands even if the search for a repair has to be stopped
        result = replace(result, repair=find_repair(statement, conditions, budget.share(_REPAIR_SHARE)))
    if repair and result.verdict == Verdict.REFUTED:
        send(result)

        def proves(edited: Term, effort: Budget) -> bool:
            return decide(edited, conditions, effort).verdict == Verdict.PROVED

        result = replace(result, suggestion=find_suggestion(statement, conditions, budget.share(0.5, EFFORT), proves))
    return result


def _doubt(letters: Sequence[str], as_factors: Answer) -> str:
    """No alarm is raised, as the author may mean one particular function, such as the zeta function."""
    if operators := {*letters} & {"E_bb", "P_bb", "Var"}:
        return f"{min(operators)} may be a function, and a claim has no means or events: put this in notes for `check`"
    at = ", ".join(f"{name} = {value}" for name, value in (as_factors.witness or {}).items())
    return (
        f"{' and '.join(letters)} may be a function or a factor, and the claim is not proved in every reading. "
        f"With factors it is {as_factors.verdict}{f' at {at}' * bool(at)}; for that, write \\cdot before the bracket"
    )


def _possible_functions(formulas: Sequence[Formula], integers: Sequence[str]) -> list[str]:
    if len(letters := sorted(_before_brackets(formulas, integers) - {*LETTER_FUNCTIONS})) > _MOST_DOUBTS:
        raise InputError(f"{', '.join(letters)} may be functions or factors: write \\cdot after each factor")
    return letters


def _before_brackets(formulas: Sequence[Formula], integers: Sequence[str]) -> set[str]:
    """The letters that only ever stand before a bracket."""
    applied, alone = set[str](), {read_name(name) for name in integers}
    for place, formula in enumerate(formulas):
        with within(place):
            before, others = names_in(formula) if isinstance(formula, str) else (set(), {x.name for x in formula.free})
        applied, alone = applied | before, alone | others
    return applied - alone


def read_all(formulas: Sequence[Formula], integers: Sequence[str], functions: Sequence[str] = ()) -> list[Term]:
    """The claim and then its hypotheses as terms, in which one name is one variable."""
    terms, functions = [], [*functions, *_before_brackets(formulas, integers).intersection(LETTER_FUNCTIONS)]
    for place, formula in enumerate(formulas):
        with within(place):
            terms.append(read_formula(formula, integers, functions) if isinstance(formula, str) else formula)
    # Text takes its variables from the terms beside it, and `integers` makes a plain real variable whole.
    declared: dict[str, n.Var] = {}
    for variable in variables(*[formula for formula in formulas if isinstance(formula, Term)]):
        if declared.setdefault(variable.name, variable) is not variable:
            raise InputError(f"`{variable}` is declared in two different ways")
    for name in map(read_name, integers):
        if declared.setdefault(name, n.Var(name)) is n.Var(name):
            declared[name] = n.Var(name, INT)
        elif declared[name].sort != INT:
            raise InputError(f"`{name}` is declared in two different ways")
    return [substitute(term, {v: declared.get(v.name, v) for v in term.free}) for term in terms]
