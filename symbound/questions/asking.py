"""One question as a user gives it, in text or terms, answered inside a worker process."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symbound.kernel import RuleError, Theorem
from symbound.proofs.claim import establishes
from symbound.prover.answer import CONTRADICTION
from symbound.prover.question import Formula, read_all
from symbound.questions.answer import Answer, NoAnswer
from symbound.questions.arguing import Arguer, Unproved
from symbound.questions.best import best_constants
from symbound.questions.comparison import comparisons
from symbound.questions.optimum import optima
from symbound.questions.region import Region
from symbound.questions.reply import Reply
from symbound.questions.threshold import thresholds
from symbound.refute.witnesses import tidy
from symbound.support.budget import TIMED_OUT, Budget, Limits, metered
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.syntax.formula import names_in, read_formula, read_name
from symbound.syntax.grammar import LETTER_FUNCTIONS
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import BOOL, INT, fits, is_number
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, declared_conditions, is_scalar, unfold_all, variables

_VERBS = {
    "best": "find the best",
    "minimise": "minimise over",
    "maximise": "maximise over",
    "solve": "solve for",
    "compare": "compare in",
}


def reply(
    kind: str, formulas: Sequence[Formula], letters: Sequence[str], given: Sequence[Formula], integers: Sequence[str],
    values: Mapping[str, str], limits: Limits, with_proof: bool,
) -> Reply:  # fmt: skip
    with metered(limits) as budget:
        terms = _read(formulas, given, integers)
        terms = _with_values(terms[: len(formulas)], terms[len(formulas) :], values)
        try:
            answer, theorem = proved(
                proposals(kind, terms[: len(formulas)], letters, terms[len(formulas) :], budget), budget
            )
        except NoAnswer as failure:
            found, words = failure.counterexample, [TIMED_OUT] * budget.timed_out + [str(failure)]
            return Reply(found.verdict if found else Verdict.UNKNOWN, tuple(words), counterexample=found)
    details = dict(answer.details)
    if kind in ("minimise", "maximise"):
        at = dict(zip(letters, map(str, answer.at), strict=False))
        details["at"] = at if len(at) > 1 else next(iter(at.values()), None)
    result = Reply(
        Verdict.REFUTED if answer.is_denial else Verdict.PROVED, answer.words, answer.value and str(answer.value),
        answer.exact and not answer.is_denial, details, str(answer.statement), tuple(map(str, answer.given)),
    )  # fmt: skip
    if not with_proof:
        return result
    from symbound.proofs.writing import proof_text

    text = proof_text({"name": kind, "source": ""}, theorem, answer.statement, answer.given)
    return replace(result, answer=replace(answer, proof=None), proof=text)


def _read(formulas: Sequence[Formula], given: Sequence[Formula], integers: Sequence[str]) -> list[Term]:
    """A letter that only ever stands before a bracket may be a function, of which nothing could be said."""
    places = ["the formula"] if len(formulas) == 1 else ["the first formula", "the second formula"]
    places += [f"hypothesis {place}" for place in range(1, len(given) + 1)]
    seen = []
    for place, each in zip(places, (*formulas, *given), strict=True):
        try:
            seen.append(names_in(each) if isinstance(each, str) else (set(), {x.name for x in each.free}))
        except InputError as error:
            raise InputError(f"in {place}, {error}") from None
    applied, alone = (set[str]().union(*side) for side in zip(*seen, strict=True))
    if doubtful := sorted(applied - alone - {*map(read_name, integers), *LETTER_FUNCTIONS}):
        raise InputError(f"{doubtful[0]} may be a function or a factor: for a factor, write \\cdot before the bracket")
    return read_all([*formulas, *given], integers)


def _with_values(formulas: Sequence[Term], given: Sequence[Term], values: Mapping[str, str]) -> list[Term]:
    if not values:
        return [*formulas, *given]
    given = [part for each in (*given, *declared_conditions([*formulas, *given])) for part in conjuncts(each)]
    changes = {}
    for name, text in values.items():
        x = next((x for x in variables(*formulas, *given) if x.name == read_name(name)), None)
        if x is None:
            raise InputError(f"{name} has a value, but is not a variable of either formula")
        value = read_formula(text)
        changes[x] = value = value if value.free else tidy(value)
        if not fits(value.sort, x.sort):
            raise InputError(f"{name} must be {'an integer' if x.sort == INT else 'a number'}, not {text}")
    kept = [substitute(condition, changes) for condition in given]
    for condition, there in zip(given, kept, strict=True):
        if not there.free and not Region([], []).may_hold(there, {}):
            raise InputError(f"these values break the hypothesis `{condition}`")
    return [*(substitute(formula, changes) for formula in formulas), *(each for each in kept if each.free)]


def proposals(
    kind: str, formulas: Sequence[Term], letters: Sequence[object], given: Sequence[Term], budget: Budget
) -> Iterator[Answer]:
    """The likeliest and strongest first. Raises `NoAnswer` when there are no more."""
    chosen = [letter_of(formulas, letter, kind) for letter in letters]
    if len({*chosen}) < len(chosen):
        raise InputError(f"a letter is named twice in {', '.join(map(str, chosen))}")
    for condition in given:
        if condition.sort != BOOL:
            raise InputError(f"the hypothesis `{condition}` states nothing: it needs a relation, such as <= or ==")
    for formula in formulas if kind not in ("best", "solve") else ():
        if not is_scalar(formula):
            raise InputError(f"cannot {kind} `{formula}`: it is not a formula in numbers alone")
        if not is_number(formula.sort):
            raise InputError(f"cannot {kind} `{formula}`: it is a condition, where a formula is needed")
    given = list(dict.fromkeys([*given, *declared_conditions([*formulas, *given])]))
    plain = [part for each in given for part in ([each] if is_scalar(each) else filter(is_scalar, conjuncts(each)))]
    if plain and not Region([], map(unfold_all, plain)).points:
        _require_consistent(plain, budget)
    # What was written with defined names is solved without them, and stated with them.
    named = {unfold_all(term): term for term in (*formulas, *plain)}
    (first, *rest), written, plain = map(unfold_all, formulas), plain, list(map(unfold_all, plain))
    if kind == "best":
        answers = best_constants(first, chosen[0], plain, budget)
    elif kind == "solve":
        answers = thresholds(first, chosen[0], plain)
    elif kind == "compare":
        answers = comparisons(first, rest[0], next(iter(chosen), None), plain)
    else:
        answers = optima(first, chosen, plain, n.Ge if kind == "minimise" else n.Le, budget)
    unused = [each for each in given if each not in written]
    bound = {"best": variables(*formulas), "minimise": chosen, "maximise": chosen}.get(kind, [])
    if ranging := [each for each in unused if not each.free.isdisjoint(bound)]:
        raise InputError(
            f"cannot {_VERBS[kind]} `{chosen[0]}`: the hypothesis `{ranging[0]}` is not about numbers alone"
        )
    for answer in answers:
        statement, *kept = (_with_names(term, named) for term in (answer.statement, *answer.given, *unused))
        kept += declared_conditions([statement, *kept])
        yield replace(answer, statement=statement, given=tuple(dict.fromkeys(kept)))


def _with_names(term: Term, named: Mapping[Term, Term]) -> Term:
    return named[term] if term in named else term.rebuild(*[_with_names(arg, named) for arg in term.args])


def letter_of(formulas: Sequence[Term], letter: object, kind: str) -> n.Var:
    found = next((x for x in variables(*formulas) if x.name == str(letter)), None)
    found = found or next((x for x in variables(*formulas) if x.name == read_name(str(letter))), None)
    shown = " or ".join(f"`{formula}`" for formula in formulas)
    if found is None:
        raise InputError(f"cannot {_VERBS[kind]} `{letter}`: it is not a variable of {shown}")
    if not all(map(is_scalar, formulas)):
        raise InputError(f"cannot {_VERBS[kind]} `{letter}`: {shown} is not a formula in numbers alone")
    return found


def _require_consistent(given: Sequence[Term], budget: Budget) -> None:
    try:
        Arguer(budget).assuming(all_of(given)).show(n.FALSE)
    except Unproved:
        raise NoAnswer("no values that meet the hypotheses were found: there may be none") from None
    raise InputError(CONTRADICTION)


def proved(answers: Iterator[Answer], budget: Budget) -> tuple[Answer, Theorem]:
    """The first answer that the kernel accepts. This is the only source of an answer's `proved`."""
    arguer, tried = Arguer(budget), list[Answer]()
    try:
        for answer in answers:
            assert answer.proof
            tried.append(answer)
            try:
                theorem = arguer.establish(answer.statement, answer.given, answer.proof)
            except (Unproved, RuleError):
                if budget.is_spent:
                    break
                continue
            if establishes(theorem, answer.statement, answer.given) and not theorem.citations:
                return answer, theorem
    except NoAnswer:
        if not tried:
            raise
    raise NoAnswer(f"it seems that {tried[0].words[0]}, but no proof was found" if tried else "no answer was found")
