"""Reasons why a witness would not show that the author is wrong. Each is settled in the author's favour."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from symbound.kernel.normal import normal
from symbound.notes import conventions
from symbound.notes.cases import Case
from symbound.notes.context import quantities
from symbound.notes.facts import CLAIMS, RANDOM_VARIABLES, RELATION_ROLES, VECTORS
from symbound.notes.problem import Premise, Problem
from symbound.notes.trees import bases, labels, show
from symbound.terms import Term
from symbound.terms.sorts import VECTOR, Fun, Law
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms, variables

_MAY_BE_A_CONDITION = "it may be a condition, and not a claim"


class Doubt(Exception):
    """Its message is shown to the user."""


def ranges_read(problem: Problem) -> set[str]:
    """The letters of which the text says where they lie, or what they are."""
    read = {size.name for size in problem.translator.sizes if isinstance(size, n.Var)}
    used = [premise.fact for premise in problem.premises]
    for fact in problem.facts:
        if fact.role in ("real", "integer", "vector") or (fact.role in ("condition", "definition") and fact in used):
            sides = fact.node.args if fact.role in RELATION_ROLES else [fact.node]
            read |= fact.subjects | {side.text for side in sides if side.kind == "name" and side.args}
            if fact.role == "definition" and fact.node.args[1].kind == "chance":
                read |= bases(*sides)
        read |= labels(*fact.limits or ())
    return read | {variable.name for need in problem.needs for variable in need.free}


def is_identity(problem: Problem) -> bool:
    """Whether the step equates two expressions in the same quantities: then their ranges hardly matter."""
    left, right = _letters_by_side(problem, problem.plain(problem.claim))
    has_value = any(fact.role == "doubt" and fact.node.signs == ("=",) for fact in problem.related)
    return isinstance(problem.claim, n.Eq) and left == right and not has_value


def check_facts(problem: Problem) -> None:
    if any(fact.role == "unread" and fact.node == CLAIMS for fact in problem.facts):
        raise Doubt("the formulas here may be questions, or about other things than real numbers")
    for fact in problem.facts:
        if fact.role == "unread" and show(fact.node) in ("e", "pi") and fact.node in problem.step.walk():
            raise Doubt(f"{show(fact.node)} may not be the usual constant")
    for fact in problem.unfolded:
        if fact.loose and not any(part.kind == "derivative" for part in problem.step.walk()):
            raise Doubt(f"{show(fact.node)} ({fact.origin}) may not be a definition")
    about = quantities(problem.step)
    if parts := about & {f"{letter}_{mark}" for letter in about for mark in ("plus", "minus")}:
        raise Doubt(f"{min(parts)} may be the positive or negative part of another letter")
    for fact in problem.related:
        if fact.role == "doubt" and (fact.subjects & about or fact.labels <= about) and not is_identity(problem):
            raise Doubt(f"it may depend on {show(fact.node)} ({fact.origin}), which may no longer be assumed")


def check_letters(case: Case, problem: Problem, claim: Term, read: set[str]) -> bool:
    """Whether every range was read. If one was not, both sides must have the same letters."""
    left, right = _letters_by_side(problem, claim)
    letters, follows = left | right, is_rearranged(case, problem, claim)
    for premise in problem.premises:
        # A letter that is defined or bounded by others is only as well read as they are.
        is_about = premise.fact and premise.fact.subjects & (left | right)
        if premise.fact and is_about and (premise.fact.role == "definition" or (left != right and not follows)):
            letters |= _letters(premise.term)
    unread = letters & {show(fact.node) for fact in problem.facts if fact.role == "unread"}
    if len(unread) > ((left == right and is_identity(problem)) or (follows and isinstance(claim, n.Eq))):
        raise Doubt(f"what the text says of {min(unread)} was not read")
    if follows and letters == left | right:
        return letters <= read
    if case.refutable == "rearranged":
        raise Doubt(_MAY_BE_A_CONDITION)
    if letters - read and (left != right or case.refutable == "ranges read"):
        raise Doubt(f"the range of {min(letters - read)} was not read")
    if left != right and case.refutable == "same letters":
        raise Doubt(_MAY_BE_A_CONDITION)
    _check_ties(case, problem, left, right)
    return letters <= read


def is_rearranged(case: Case, problem: Problem, claim: Term) -> bool:
    """Whether the step is inferred from the relation just before it, in the same letters, as when that is solved."""
    last = max((fact.at for fact in case.facts if fact.role in RELATION_ROLES), default=-1)
    before = [one.term for one in problem.premises if one.fact and one.fact.at == last and is_scalar(one.term)]
    is_alike = [term.free == claim.free and isinstance(term, n.Eq) >= isinstance(claim, n.Eq) for term in before]
    return case.is_inferred and len(claim.free) > 1 and any(is_alike)


def is_unexplained_equation(case: Case, problem: Problem, claim: Term) -> bool:
    """Whether it is an equation that does not put in a chosen value, differentiate, or rearrange the one before."""
    is_derivative = isinstance(claim.args[0], n.Derivative) and claim.args[1].free
    is_worked = is_derivative or problem.unfolded or _letters(claim) & _chosen(problem).keys()
    return isinstance(claim, n.Eq) and not is_worked and not is_rearranged(case, problem, claim)


def _check_ties(case: Case, problem: Problem, left: set[str], right: set[str]) -> None:
    """A relation between letters that no hypothesis connects is a condition on them."""
    claim = problem.claim
    is_averaged = any(isinstance(part, n.Expect) for part in subterms(claim))
    bare = {side.name for side in claim.args if isinstance(side, n.Var)} - (left & right)
    is_equation = isinstance(claim, n.Eq) and bool(bare or (n.ZERO in claim.args and left | right and not is_averaged))
    terms = [one.term for one in problem.premises if not is_equation or (one.fact and one.fact.node.signs == ("=",))]
    ties = [{variable.name for variable in term.free} for term in terms if len(term.free) > 1]
    if is_equation or (bare and case.excuse) or (left - right and right - left and not is_averaged):
        start = reached = {min(bare)} if bare else (left - right or right - left)
        for _ in ties:
            reached = reached.union(*[tie for tie in ties if tie & reached])
        if not (reached - start) & (left | right) and not (is_averaged and reached != start):
            raise Doubt("nothing that was read ties its sides together")
    is_solution = is_equation and any(tie >= left | right for tie in ties)
    if bare and case.excuse and not is_solution and not is_averaged:
        raise Doubt(_MAY_BE_A_CONDITION)


def check_atoms(problem: Problem, premises: Sequence[Premise]) -> None:
    """Named quantities may take any values only if there is one, or if they are mere names in an identity."""
    claim = problem.plain(problem.claim)
    left, right = (side.free for side in _sides(claim))
    atoms: dict[Term, n.Var] = {term: atom for term, atom in problem.atoms.items() if atom in left | right}
    atoms |= {variable: variable for variable in left | right if variable in problem.translator.unknowns}
    if all(isinstance(term, n.Expect) and atom.name in _chosen(problem) for term, atom in atoms.items()):
        atoms = {}  # the text gives their values
    sizes = [variable for variable in claim.free if variable in problem.translator.sizes]
    if len(sizes) > 1 and not is_identity(problem):
        raise Doubt(f"how {min(map(str, sizes))} and {max(map(str, sizes))} are related was not read")
    are_names = all(isinstance(term, n.App) and not term.height for term in atoms) and is_identity(problem)
    for atom in atoms.values():
        if atom not in left & right or (len(atoms) > 1 and not are_names):
            raise Doubt(f"the meaning of {atom} was not read")
    foreign = {*problem.atoms.values(), *problem.translator.unknowns} - claim.free
    vague = [fact for fact in problem.lost if fact.role not in ("statement", "doubt")]
    letters = {label for fact in vague for label in fact.labels} & _letters(claim)
    for term in (one.term for one in premises if one.fact and isinstance(one.term, n.Eq) and one.term.free & foreign):
        # To say what an unexplained quantity comes to puts no limit on the letters in that formula.
        is_evaluated = any(
            one in foreign and other.args and not other.free & foreign for one, other in permutations(term.args)
        )
        tied = set() if is_evaluated else term.free & claim.free
        letters |= {letter.name for letter in tied if not conventions.is_fenced(letter, premises)}
    if letters and not is_identity(problem):
        raise Doubt(f"the value of {min(letters)} was not read")


def check_model(problem: Problem, terms: Sequence[Term]) -> None:
    """A finite model counts only if the text has introduced everything in it, in words that were all understood."""
    cast, free = problem.cast, variables(*terms)
    for variable in free:
        if variable in problem.translator.unknowns:
            raise Doubt(f"the meaning of {variable} was not read")
    unread = {fact.node.text for fact in problem.facts if fact.role == "unread"}
    if VECTORS.text in unread and any(part.sort == VECTOR for part in subterms(problem.claim)):
        raise Doubt("what the text says of the vectors was not read")
    for letter, actor in cast.actors.items():
        if not actor.declaration or unread & {letter, RANDOM_VARIABLES.text}:
            raise Doubt(f"the law of {letter} was not read")
        if actor.joint and not cast.are_apart:
            raise Doubt(f"how {letter} depends on the others was not read")
    if (cast.is_listed and len(cast.actors) > 1) or any(variable.over for variable in problem.claim.free):
        raise Doubt("what is averaged over was not read")
    for fact in problem.lost:
        is_idle = fact.role == "definition" and not fact.subjects & {variable.name for variable in free}
        if fact.role not in ("statement", "doubt") and not (is_idle and isinstance(problem.claim, n.Eq)):
            raise Doubt(f"{show(fact.node)} ({fact.origin}) was not understood")
    if any(not need.free <= set(free) for need in problem.needs):
        raise Doubt("an index may lie outside its sample")


def _chosen(problem: Problem) -> dict[str, Term]:
    """The letters that the text defines by a formula, and the means and variances that it states."""
    values = {}
    for premise in problem.premises:
        if premise.fact and isinstance(premise.term, n.Eq) and is_scalar(value := premise.term.right):
            is_meant = premise.fact.role == "definition" or premise.fact.node.args[0].kind == "chance"
            if is_meant and isinstance(side := problem.plain(premise.term.left), n.Var):
                values[side.name] = value
    return values


def _letters_by_side(problem: Problem, claim: Term) -> tuple[set[str], set[str]]:
    """A chosen value that stands on one side only counts as the letters in it, if both sides then have the same."""
    left, right = written = _letters(_sides(claim)[0]), _letters(_sides(claim)[1])
    values, sides = _chosen(problem), {side.name for side in claim.args if isinstance(side, n.Var)}
    for term in (one.term for one in problem.premises if isinstance(one.term, n.Eq) and not is_scalar(claim)):
        for moment, value in (term.args, term.args[::-1]):  # a stated mean or variance stands for the law
            values |= dict.fromkeys(
                _letters(value) if isinstance(moment, n.Expect) and len(value.free) == 1 else (), moment
            )
    while names := ((left ^ right) - sides) & values.keys():
        inside = _letters(values.pop(name := min(names)))
        left, right = ((side - {name}) | inside if name in side else side for side in (left, right))
    return (left, right) if left == right and left else written


def _sides(claim: Term) -> Sequence[Term]:
    """The sides; without the letters that cancel, if an equation then has the same ones on both."""
    left, right = map(normal, claim.args)
    return (left, right) if isinstance(claim, n.Eq) and left.free == right.free and left.free else claim.args


def _letters(term: Term) -> set[str]:
    """The names in a term, apart from the laws that stand behind its random variables."""
    values = {
        variable: variable.sort.target if isinstance(variable.sort, Fun) else variable.sort for variable in term.free
    }
    return {variable.name for variable, sort in values.items() if not isinstance(sort, Law)}
