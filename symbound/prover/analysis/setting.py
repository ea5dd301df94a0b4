"""What is known of the parameters, and the quick questions that the search asks about them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.scalar import prove_scalar
from symbound.prover.scalar.context import Context, Failed, need
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import identity, simplified
from symbound.terms import Term
from symbound.terms.sorts import SortError, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import subterms

Result = TypeVar("Result")
SIGNS: dict[int, type[n.Relation]] = {1: n.Gt, -1: n.Lt, 0: n.Eq}


class Undecided(Exception):
    """The way on depends on the sign of this term, so the goal must be split into cases."""

    def __init__(self, term: Term) -> None:
        self.term = term


@contextmanager
def attempt() -> Iterator[None]:
    """A way that may lead nowhere."""
    with suppress(Failed, RuleError, SortError):
        yield


def first(ways: Iterable[Callable[[], Result]]) -> Result:
    """The result of the first way that works. Cases are asked for only if none does without."""
    cases = None
    for way in ways:
        try:
            with attempt():
                return way()
        except Undecided as undecided:
            cases = cases or undecided
    raise cases or Failed


def show(context: Context, formula: Term, effort: float = 1.0) -> Theorem:
    """A formula about numbers, by the scalar search."""
    if theorem := shows(context, formula, False):
        return theorem
    match unfold(formula):
        case n.And(p, q):
            return logic.restate(logic.conjoin(show(context, p, effort), show(context, q, effort)), formula)
        case n.Eq(a, b) if is_number(a.sort) and seems(context, formula):
            with attempt():
                return logic.restate(identity(context, a, b), formula)
    if not seems(context, formula):
        raise Failed
    return shows(context, formula) or need(prove_scalar(formula, context.facts, context.budget.share(0.7, effort)))


def seems(context: Context, formula: Term) -> bool:
    """Whether no sample speaks against it. They know nothing of derivatives."""
    return any(isinstance(part, n.Derivative) for part in subterms(formula)) or context.samples.allows(formula)


def sign_of(context: Context, term: Term) -> tuple[int, Theorem]:
    signs = context.samples.signs(term)
    for sign, relation in SIGNS.items():
        if signs <= {sign}:
            with attempt():
                return sign, show(context, relation(term, 0), 0.3)
    raise Undecided(term) if normal(term).free else Failed


def is_zero(context: Context, term: Term) -> Theorem | None:
    if not context.samples.signs(term) <= {0}:
        return None
    with attempt():
        return show(context, n.Eq(term, 0), 0.05)
    return None


def tidy(context: Context, term: Term) -> Term:
    """The standard form, if that is no longer. It is only a proposal."""
    return min(normal(term), simplified(context, term), key=lambda form: sum(1 for _ in subterms(form)))
