"""What the letters of learning theory usually stand for, where the text does not say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symbound.notes.problem import SIZES, Premise, Problem
from symbound.terms import Term
from symbound.terms.sorts import INT, is_number
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, variables

_SUFFIX = r"(_\w+)?'*"
_POSITIVE = re.compile(rf"(epsilon|sigma|kappa|gamma|eta|B|L){_SUFFIX}")
_CONFIDENCE = re.compile(rf"delta{_SUFFIX}")
_SMALL = re.compile(rf"(epsilon|delta){_SUFFIX}")
_SMALL_IF_UNREAD = re.compile(rf"(epsilon|delta|p|q|eta|gamma|alpha|rho|mu){_SUFFIX}")


def _convention(term: Term) -> Premise:
    return Premise(term, f"{term} (convention)")


def is_usual(variable: n.Var) -> bool:
    """Whether the letter is one of the subject's usual parameters, which range over an interval."""
    return variable.sort == INT or bool(
        re.fullmatch(r"(epsilon|delta|lamda|eta|gamma|mu|sigma|[pqt])'*", variable.name)
        or re.fullmatch(r"(epsilon|delta|lamda|eta|gamma|mu|p)_\w+", variable.name)
    )


def is_fenced(variable: n.Var, premises: Sequence[Premise]) -> bool:
    """Whether the text puts a number on each side of the letter."""
    return all(_limits(variable, premises))


def _numbers(terms: Sequence[Term]) -> list[n.Var]:
    return [variable for variable in variables(*terms) if is_number(variable.sort) and variable.over is None]


def _limits(variable: n.Var, premises: Sequence[Premise]) -> tuple[list[Term], list[Term]]:
    """The numbers that the text puts below the variable, and above it."""
    below, above = [], []
    for term in (premise.term for premise in premises):
        if (
            isinstance(term, n.Relation)
            and term.free == {variable}
            and variable in term.args
            and not isinstance(term, n.Ne)
        ):
            other = term.right if term.left is variable else term.left
            is_below = isinstance(term, n.Gt | n.Ge) == (term.left is variable)
            below += [other] * (is_below or isinstance(term, n.Eq))
            above += [other] * (not is_below or isinstance(term, n.Eq))
    return below, above


def for_proof(problem: Problem, premises: Sequence[Premise]) -> Iterator[Premise]:
    counts = {
        letter
        for part in subterms(problem.claim)
        if isinstance(part, n.Fold) and not part.low.free
        for letter in part.high.free
    }
    thresholds = {
        part.arg.right
        for part in subterms(problem.claim)
        if isinstance(part, n.Indicator) and isinstance(part.arg, n.Ge | n.Gt)
    }
    for variable in _numbers([problem.claim, *[premise.term for premise in premises]]):
        if any(_limits(variable, premises)):
            continue
        if (
            variable in problem.translator.sizes
            or variable in counts
            or (SIZES.fullmatch(variable.name) and variable.sort == INT)
        ):
            yield _convention(variable >= 1)
        elif variable.name in problem.translator.kinds["real"]:
            continue
        elif _CONFIDENCE.fullmatch(variable.name):
            yield _convention(n.Lt(0, variable) & (variable < 1))
        elif variable in thresholds or _POSITIVE.fullmatch(variable.name) or SIZES.fullmatch(variable.name):
            yield _convention(variable > 0)
    for size in problem.translator.sizes:
        if not isinstance(size, n.Var) and size.free <= problem.claim.free:
            yield Premise(size >= 1, f"{problem.translator.written[size]} >= 1 (convention)")
    for extremum in (part for part in subterms(problem.claim) if isinstance(part, n.Extremum)):
        for variable in _numbers([problem.claim]):
            is_named_alike = variable.name.partition("_")[0].rstrip("'") == extremum.var.name.rstrip("'")
            if is_named_alike and isinstance(extremum.among, n.Var):
                yield _convention(extremum.among(variable))
    yield from (_convention(need) for need in problem.needs if need.free <= problem.claim.free)


def for_witness(problem: Problem, terms: Sequence[Term], read: set[str], *, typical: bool) -> Iterator[Premise]:
    """A witness is a point that the author would accept. `terms` begin with the claim.

    `typical` also keeps it clear of small cases.
    """
    valued = {subject for fact in problem.related if fact.node.signs == ("=",) for subject in fact.subjects}
    foreign = {*problem.atoms.values()} - terms[0].free
    for variable in _numbers(terms):
        below, above = _limits(variable, problem.premises)
        label, is_read = variable.name, variable.name in read
        is_size = variable in problem.translator.sizes or (SIZES.fullmatch(label) and variable.sort == INT)
        if variable in foreign:
            continue
        if label in valued and not (is_size or variable in problem.atoms.values()):
            continue
        if is_size:
            least = (100 if label[0] in "nmNT" else 2) if typical and not above and label not in valued else 1
            yield from [_convention(variable >= least)] * (least > 1 or all(end is n.ZERO for end in below))
        elif _SMALL.fullmatch(label) or (
            not is_read and (_SMALL_IF_UNREAD.fullmatch(label) or variable in problem.atoms.values())
        ):
            if all(end is n.ZERO for end in below) and not any(
                end is n.ZERO or isinstance(end, n.Neg) for end in above
            ):
                yield _convention(n.Lt(0, variable) & (variable < (n.Div(1, 4) if typical else 1)))
        elif not is_read:
            yield _convention(variable > 0)
