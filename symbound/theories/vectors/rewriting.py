"""Using equations between vectors or matrices from left to right, wherever a product holds the left side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import to_term
from symbound.support.budget import spend
from symbound.terms import Term
from symbound.terms.sorts import LINEAR, MATRIX, Sort
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inference import apply, carry, follows
from symbound.theories.inspection import replace, subterms, unfold_all
from symbound.theories.vectors.definition import letters_of, mirrored, parts_of, word_of

_HOLES: dict[Sort, n.Var] = {sort: n.Var("?", sort) for sort in LINEAR}
_MOST_STEPS, _MOST_EQUATIONS, _MOST_OVERLAPS = 120, 200, 60
_STEP = 400  # ticks


def is_leaf(term: Term) -> bool:
    """A vector or matrix that is not built from others."""
    return term.sort in LINEAR and isinstance(term, n.Var | n.App | n.Gradient)


@lru_cache(maxsize=1 << 14)
def leaves(term: Term) -> frozenset[Term]:
    return frozenset(filter(is_leaf, subterms(normal(term))))


def is_equation(formula: Term) -> bool:
    return isinstance(formula, n.Eq) and formula.left.sort in LINEAR


@dataclass(frozen=True)
class Rule:
    equation: Theorem  # its left side is an atom in normal form

    @property
    def old(self) -> Term:
        old: Term = self.equation.conclusion.left
        return old

    @property
    def hole(self) -> n.Var:
        return _HOLES[self.old.sort]

    def place_in(self, formula: Term) -> Term | None:
        """The formula with a hole where the left side stands. Its written form is kept if it can be."""
        if not is_leaf(self.old):
            return _with_hole(normal(formula), self.old) if self.old.free <= formula.free else None
        if self.old not in leaves(formula):
            return None
        for form in (unfold_all(formula), normal(formula)):
            alike = [part for part in subterms(form) if is_leaf(part) and normal(part) is self.old]
            if self.hole in (context := replace(form, dict.fromkeys(alike, self.hole))).free:
                return context
        return None


def _arrangements(atom: Term, old: Term) -> Iterator[Term]:
    """Ways to write it, in which each run of its letters begins some product."""
    yield atom
    if isinstance(atom, n.Inner) and isinstance(atom.right, n.MatMul) and old.sort != MATRIX:
        *between, v = letters_of(atom.right)
        yield n.Inner(v, word_of([*mirrored(between), atom.left]))
    elif isinstance(atom, n.Trace):
        letters = letters_of(atom.arg)
        yield from (n.Trace(word_of(letters[k:] + letters[:k])) for k in range(1, len(letters)))


@lru_cache(maxsize=1 << 16)
def _with_hole(term: Term, old: Term) -> Term | None:
    """Of a term in normal form."""
    hole, wanted = _HOLES[old.sort], letters_of(old)
    if term is old:
        return hole
    if not old.free <= term.free or (isinstance(term, n.Binder) and term.var in old.free):
        return None
    if isinstance(term, n.MatMul) and (letters := letters_of(term))[: len(wanted)] == wanted:
        return word_of([hole, *letters[len(wanted) :]])
    for form in _arrangements(term, old):
        for place, arg in enumerate(form.args):
            if not (isinstance(form, n.Binder) and place == 0) and (inner := _with_hole(arg, old)) is not None:
                return form.rebuild(*form.args[:place], inner, *form.args[place + 1 :])
    return None


def _rank(atom: Term) -> tuple[int, int, list[int]]:
    """An order that a product respects, so that rewriting towards the smaller ends."""
    letters = letters_of(atom)
    weights = [0 if isinstance(x, n.Identity) else len(list(subterms(x))) for x in letters]
    return sum(weights), len(letters), [letter.digest for letter in letters]


def _solved(equation: Theorem) -> Rule | None:
    """For a vector or matrix that stands alone on a side; or else for the longest product."""
    left, right = map(unfold, equation.conclusion.args)
    gap = polynomial(left - right)
    atoms = [parts_of(monomial)[1] for monomial in gap]
    alone = [x for x in map(normal, (left, right)) if is_leaf(x) and sum(x in leaves(a) for a in atoms) == 1]
    for atom in [*alone, *sorted(atoms, key=_rank)[-1:]]:
        if (weight := gap.get(((atom, 1),))) and atoms.count(atom) == 1:
            if same(atom, left) and atom not in map(normal, subterms(right)):
                return Rule(logic.restate(equation, n.Eq(atom, right)))
            rest = to_term({monomial: -c / weight for monomial, c in gap.items() if monomial != ((atom, 1),)})
            value = left if same(atom, right) and atom in alone else rest if rest.sort in LINEAR else 0 * atom
            theorem = follows(n.Eq(atom, value if value is left else normal(value)), equation)
            return theorem and Rule(theorem)
    return None


class Rewriter:
    """The rules that some equations give, each simplified by the others."""

    def __init__(self, equations: Iterable[Theorem]) -> None:
        self.rules: list[Rule] = []
        self._met: set[tuple[Rule, Rule, int]] = set()
        self._add(equations)

    def _add(self, equations: Iterable[Theorem]) -> None:
        pending = [logic.restate(equation, unfold(equation.conclusion)) for equation in equations]
        pending.sort(key=lambda equation: not any(map(is_leaf, equation.conclusion.args)))
        for _ in range(_MOST_EQUATIONS):
            if not pending:
                return
            equation = self.fact(pending.pop(0))
            if not is_equation(equation.conclusion) or (rule := _solved(equation)) is None:
                continue
            stale = [other for other in self.rules if _with_hole(other.old, rule.old) is not None]
            self.rules = [other for other in self.rules if other not in stale] + [rule]
            self.rules.sort(key=lambda rule: is_leaf(rule.old))
            pending += [other.equation for other in stale]
            if rule.old.sort == MATRIX and not is_leaf(rule.old):
                pending.append(_inside(rule.equation, n.Transpose(rule.hole)))

    def complete(self) -> bool:
        """Add what follows where two left sides overlap, as in a^-1 a b b^-1. Says whether anything does."""
        found, before = list[Theorem](), list(self.rules)
        words = [rule for rule in self.rules if not any(isinstance(x, n.Identity) for x in letters_of(rule.old))]
        for first, second in ((a, b) for a in words for b in words if a.old.sort == MATRIX):
            one, other = letters_of(first.old), letters_of(second.old)
            for shared in range(1, min(len(one), len(other))):
                if (
                    one[-shared:] == other[:shared]
                    and len(found) < _MOST_OVERLAPS
                    and (first, second, shared) not in self._met
                ):
                    self._met.add((first, second, shared))
                    equation = _inside(first.equation, word_of([first.hole, *other[shared:]]))
                    context = n.Eq(word_of([*one[:-shared], second.hole]), equation.conclusion.right)
                    found.append(carry(second.equation, context, equation, hole=second.hole))
        self._add(found)
        return self.rules != before

    def steps(self, formula: Term) -> Iterator[tuple[Rule, Term, Term]]:
        """Each rule that is used in turn, the place, and the formula after it."""
        seen: set[Term] = set()
        while formula not in seen and len(seen) < _MOST_STEPS:
            seen.add(formula)
            places = ((rule, rule.place_in(formula)) for rule in self.rules)
            if (found := next(((rule, place) for rule, place in places if place is not None), None)) is None:
                return
            spend(_STEP)
            rule, place = found
            formula = substitute(place, {rule.hole: rule.equation.conclusion.right})
            yield rule, place, formula

    def fact(self, theorem: Theorem) -> Theorem:
        for rule, place, _ in self.steps(theorem.conclusion):
            theorem = carry(rule.equation, place, theorem, hole=rule.hole)
        return theorem

    def result(self, term: Term) -> Term:
        return [term, *[after for _, _, after in self.steps(term)]][-1]


def undone(steps: Sequence[tuple[Rule, Term, Term]], theorem: Theorem) -> Theorem:
    """From what the steps made of a goal, the goal."""
    for rule, place, _ in reversed(steps):
        theorem = carry(rule.equation, place, theorem, hole=rule.hole, backwards=True)
    return theorem


def _inside(equation: Theorem, context: Term) -> Theorem:
    left, right = equation.conclusion.args
    return apply(logic.replace_equals(left, right, _HOLES[left.sort], context), equation)
