"""The sign of a term: from the signs of its parts where that is enough, and otherwise by a quick word with Z3."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from typing import cast

from flint import arb

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import leading, scale
from symbound.prover.scalar import algebra
from symbound.prover.scalar.atom_facts import ORDER
from symbound.prover.scalar.context import Context, remembered
from symbound.prover.scalar.samples import Samples
from symbound.prover.scalar.shapes import SIGNS, Sign, comparison, difference, is_opaque, number, whose_existence
from symbound.prover.scalar.solving import solve
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.domain import all_of, implies, opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.calculus.definition import derivative_value
from symbound.theories.elementary import lemmas
from symbound.theories.inference import apply, hence
from symbound.theories.integers import lemmas as counting
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.vectors import definition as vectors

_ANY = frozenset({-1, 0, 1})
_KINDS = {signs: kind for kind, signs in SIGNS.items()}
_A, _B = n.Var("a"), n.Var("b")


@dataclass(frozen=True)
class Known:
    """The signs that a term may have. The proof is made only if asked for, as most signs lead nowhere."""

    term: Term
    signs: frozenset[int] = _ANY
    _prove: Callable[[], Theorem] | None = None

    def __bool__(self) -> bool:
        return self.signs != _ANY

    @cached_property
    def theorem(self) -> Theorem:
        """Of the form `term > 0`, `term <= 0`, `term != 0` and so on."""
        assert self._prove is not None
        return logic.restate(self._prove(), _KINDS[self.signs](self.term, 0))

    def of(self, term: Term) -> Known:
        """The same, for another way to write the term."""
        return Known(term, self.signs, lambda: self.theorem)


@remembered
def shows(context: Context, formula: Term, ask: bool = True) -> Theorem | None:
    """A proof that takes no search. `ask` allows the use of Z3."""
    if normal(formula) is n.TRUE:
        return logic.evident(formula)
    if fact := context.by_normal_form.get(normal(formula)):
        return logic.restate(fact, formula)
    found = comparison(formula)
    if found is None:
        return solve(context, formula, ORDER) if ask and context.samples.allows(formula) else None
    wanted, term = SIGNS[found[0]], difference(formula)
    known = sign(context, term, False)
    if ask and known.signs & wanted and not known.signs <= wanted and context.samples.allows(formula):
        known = sign(context, term, True)
    if not known.signs <= wanted:
        return None
    if known.signs == wanted:
        return logic.restate(known.theorem, formula)
    return logic.restate(apply(algebra.weakening(_KINDS[known.signs], found[0])(term), known.theorem), formula)


def if_shown(context: Context, rule: Theorem) -> Theorem | None:
    """The conclusion of an implication whose premise takes no search."""
    known = _each(context, rule.conclusion.args[0])
    return known and apply(rule, known)


def _each(context: Context, formula: Term) -> Theorem | None:
    match formula:
        case n.And(p, q):
            first = _each(context, p)
            second = first and _each(context, q)
            return first and second and logic.conjoin(first, second)
        case n.Implies(p, q):
            known = _each(context.assuming(p), q)
            return known and logic.discharge(p, known)
        case n.ForAll():
            x, _, body = opened(formula, context.free)
            known = _each(context, body)
            return known and logic.generalise(x, known)
        case n.Exists() if derivative := whose_existence(formula):
            both = if_shown(context, derivative_value(derivative))
            return both and logic.split(both)[0]
        case n.Or(p, q) if known := _each(context, p):
            return apply(algebra.either(p, q), known)
    return shows(context, formula)


def oriented(context: Context, term: Term, strictly: bool = False, ask: bool = True) -> Term | None:
    """Whichever of the term and its negative is known not to be negative, or to be positive."""
    known = sign(context, term, False)
    if len(known.signs) > (1 if strictly else 2) or {-1, 1} <= known.signs:
        known = sign(context, term, ask)
    if (strictly and 0 in known.signs) or {-1, 1} <= known.signs:
        return None
    if -1 not in known.signs:
        return term
    context.memory[Known, normal(-term)] = _combine(-term, known).of(normal(-term))
    return normal(-term)


def sign(context: Context, term: Term, ask: bool) -> Known:
    """The best that can be shown quickly. What Z3 has once shown is known from then on, here and in inner contexts."""
    best = _on_record(context, term)
    if len(best.signs) > 1:
        best = min(best, _worked_out(context, term, False), key=lambda known: len(known.signs))
    if ask and len(best.signs) > 1 and len((asked := _worked_out(context, term, True)).signs) < len(best.signs):
        context.memory[Known, term] = best = asked
    return best


def _on_record(context: Context | None, term: Term) -> Known:
    while context:
        if known := context.memory.get((Known, term)):
            return cast(Known, known)
        context = context.parent
    return Known(term)


@remembered
def _worked_out(context: Context, term: Term, ask: bool) -> Known:
    if (value := number(term)) is not None:
        signs = frozenset({(value > 0) - (value < 0)})
        return Known(term, signs, lambda: logic.evident(_KINDS[signs](term, 0)))
    best = Known(term)
    for way in (_by_parts, _by_solver) if ask else (_by_parts, _by_facts, _by_normal_form):
        best = min(best, way(context, term, ask), key=lambda known: len(known.signs))
        if len(best.signs) == 1:
            break
    return best


def _shown(theorem: Theorem) -> Known:
    kind = cast(Sign, type(theorem.conclusion))
    return Known(theorem.conclusion.args[0], SIGNS[kind], lambda: theorem)


def _direction(term: Term) -> tuple[Hashable, Fraction, Fraction]:
    """The term as scale*direction + offset, with the same direction for all terms that differ only in the other two."""
    varying = dict(polynomial(term))
    offset, size = varying.pop((), Fraction(0)), leading(varying)
    return frozenset(scale(varying, 1 / size).items()), size, offset


@remembered
def _comparisons(context: Context) -> dict[Hashable, list[Known]]:
    table: dict[Hashable, list[Known]] = {}
    for fact in context.facts:
        if found := comparison(fact.conclusion):
            known = Known(found[1], SIGNS[found[0]], partial(lambda theorem: theorem, fact))
            table.setdefault(frozenset(polynomial(found[1]).keys() - {()}), []).append(known)
    return table


def _by_facts(context: Context, term: Term, ask: bool) -> Known:
    """From a fact about a multiple of the term, give or take a constant."""
    found = [Known(term)]
    for fact in _comparisons(context).get(frozenset(polynomial(term).keys() - {()}), ()):
        (direction, size, offset), (its_direction, its_size, its_offset) = _direction(term), _direction(fact.term)
        if direction == its_direction:
            times, plus = n.Num(size / its_size), n.Num(offset - size / its_size * its_offset)
            scaled = fact if times is n.ONE else _combine(times * fact.term, sign(context, times, False), fact)
            found.append(scaled if plus is n.ZERO else _combine(scaled.term + plus, scaled, sign(context, plus, False)))
    return min(found, key=lambda known: len(known.signs)).of(term)


def _by_normal_form(context: Context, term: Term, ask: bool) -> Known:
    return Known(term) if normal(term) is term else sign(context, normal(term), ask).of(term)


def _by_parts(context: Context, term: Term, ask: bool) -> Known:
    positive = SIGNS[n.Gt]
    match term:
        case _ if unfold(term) is not term:
            return sign(context, unfold(term), ask).of(term)
        case n.Fold() if ask:
            return _of_fold(context, term)
        case n.Inner(u, v) if u is v:
            return _shown(vectors.inner_nonnegative(u))
        case _ if is_opaque(term):
            pass
        case n.Add(a, b) | n.Sub(a, b) if not ask and (first := sign(context, a, False)):
            return _combine(term, first, sign(context, b, False))
        case n.Min() | n.Max() if not ask:
            return _combine(term, *[sign(context, arg, False) for arg in term.args])
        case n.Mul() | n.Div() | n.Neg() | n.Sqrt() | n.Abs():
            return _combine(term, *[sign(context, arg, ask) for arg in term.args])
        case n.Exp(a):
            return Known(term, positive, lambda: lemmas.exp_positive(a))
        case n.Pi():
            return Known(term, positive, lemmas.pi_positive)
        case n.Pow(a, b) if (power := number(b)) is not None and power.denominator == 1 and abs(power) <= 16:
            return _by_rule(_A ** n.Num(power), term, sign(context, a, ask))
        case n.Pow(a, b) if (base := sign(context, a, ask)).signs == positive:
            return Known(term, positive, lambda: apply(logic.split(lemmas.power_sign(a, b))[0], base.theorem))
        case n.Log(a) if (excess := sign(context, a - 1, ask)) and (defined := shows(context, a > 0, ask)):
            rule = lemmas.log_sign(_KINDS[excess.signs])
            return Known(term, excess.signs, lambda: apply(rule(a), defined, excess.theorem))
        case n.Factorial(k) if k.sort == INT and (natural := shows(context, k >= 0, ask)):
            return Known(term, positive, lambda: hence(term > 0, apply(counting.factorial_positive(k), natural)))
    return Known(term)


def _of_fold(context: Context, fold: n.Fold) -> Known:
    for kind in (n.Gt, n.Ge) if fold.low.sort == fold.high.sort == INT else ():
        if theorem := if_shown(context, folds.fold_sign(type(fold), kind)(*folds.terms_of(fold))):
            return _shown(theorem).of(fold)
    return Known(fold)


def _by_solver(context: Context, term: Term, ask: bool) -> Known:
    seen, already = context.samples.signs(term), sign(context, term, False).signs
    for kind, possible in SIGNS.items():
        is_likely = seen <= possible < already and (bool(seen) or kind in (n.Gt, n.Ge, n.Lt, n.Ne) or context.samples)
        if is_likely and (theorem := solve(context, kind(term, 0), ORDER)):
            return _shown(theorem)
    return Known(term)


def _combine(term: Term, *arguments: Known) -> Known:
    """The sign of an operation, from those of its arguments."""
    return _by_rule(_shape(type(term), len(arguments)), term, *arguments)


@once
def _shape(operation: type[Term], count: int) -> Term:
    return operation(*(_A, _B)[:count])


def _by_rule(shape: Term, term: Term, *arguments: Known) -> Known:
    signs = tuple(known.signs for known in arguments)

    def prove() -> Theorem:
        values = {x: known.term for x, known in zip((_A, _B), arguments, strict=False)}
        instance, premises = logic.instantiate(_rule(shape, signs), values), [k.theorem for k in arguments if k]
        return apply(instance, *premises) if premises else instance

    return Known(term, _outcome(shape, signs), prove)


@once
def _outcome(shape: Term, arguments: tuple[frozenset[int], ...]) -> frozenset[int]:
    """The signs of `shape`, a term in a and b, when they have these signs. Small numbers show them all."""
    rows = list(product(*[[size * s for s in signs for size in (1, 2)] for signs in arguments]))
    columns: dict[Term, list[arb]] = {
        x: [arb(row[j]) for row in rows] for j, x in enumerate((_A, _B)[: len(arguments)])
    }
    table = Samples(len(rows), columns)
    return frozenset(table.signs(shape) | (set() if table.is_finite(shape) else {0}))  # 1/0 and sqrt(-1) are 0


@once
def _rule(shape: Term, arguments: tuple[frozenset[int], ...]) -> Theorem:
    claim = _KINDS[_outcome(shape, arguments)](shape, 0)
    premises = [_KINDS[signs](x, 0) for x, signs in zip((_A, _B), arguments, strict=False) if signs != _ANY]
    return hence(implies(all_of(premises), claim))
