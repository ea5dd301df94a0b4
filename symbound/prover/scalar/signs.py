"""The sign of a term: from the signs of its parts where that is enough, and otherwise by a quick word with Z3."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, lru_cache
from itertools import product

from symbound.kernel import Theorem, logic, reals
from symbound.kernel.enclosure import positive_on_box
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import leading, scale, to_term
from symbound.lemmas import scalar as lemmas
from symbound.lemmas import scalar_counting as counting
from symbound.lemmas.scalar_steps import apply, follows
from symbound.prover.scalar.atom_facts import ORDER
from symbound.prover.scalar.context import Context, remembered
from symbound.prover.scalar.samples import Samples, ball
from symbound.prover.scalar.shapes import SIGNS, Sign, comparison, difference, is_opaque, number
from symbound.prover.scalar.solving import solve
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import unfold

_ANY = frozenset({-1, 0, 1})
_A, _B = n.Var("a"), n.Var("b")
_MULTIPLYING = (n.Mul, n.Div, n.Neg, n.Sqrt, n.Abs)


def signs_of(theorem: Theorem | None) -> frozenset[int]:
    """The signs that a result of `sign` leaves open."""
    return SIGNS[type(theorem.conclusion)] if theorem else _ANY  # type: ignore[index]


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
    wanted, term = found[0], difference(formula)
    known = sign(context, term, False)
    if ask and signs_of(known) & SIGNS[wanted] and not signs_of(known) <= SIGNS[wanted]:
        known = sign(context, term, True) if context.samples.allows(formula) else None
    if known is None or not signs_of(known) <= SIGNS[wanted]:
        return None
    if type(known.conclusion) is not wanted:
        known = apply(logic.instantiate(_weakening(type(known.conclusion), wanted), {_A: term}), known)
    return logic.restate(known, formula)


def oriented(context: Context, term: Term, strictly: bool = False, ask: bool = True) -> Term | None:
    """Whichever of the term and its negative is known not to be negative, or to be positive."""
    possible = signs_of(sign(context, term, False))
    if len(possible) > (1 if strictly else 2) or {-1, 1} <= possible:
        possible = signs_of(sign(context, term, ask))
    if (strictly and 0 in possible) or {-1, 1} <= possible:
        return None
    return normal(-term) if -1 in possible else term


@remembered
def sign(context: Context, term: Term, ask: bool) -> Theorem | None:
    """The best that can quickly be shown of the form `term > 0`, `term <= 0`, `term != 0` and so on."""
    if (value := number(term)) is not None:
        return logic.evident((n.Gt if value > 0 else n.Lt if value else n.Eq)(term, 0))
    ways = (_inherited, _by_parts, _by_solver) if ask else (_inherited, _by_facts, _by_parts, _by_normal_form)
    best = sign(context, term, False) if ask else None
    for way in ways:
        if len(signs_of(best)) == 1:
            break
        found = way(context, term, ask)
        best = found if len(signs_of(found)) < len(signs_of(best)) else best
    if best:
        context.memory[sign, term] = best
    return best


def _inherited(context: Context, term: Term, ask: bool) -> Theorem | None:
    known: Theorem | None = context.memory.get((sign, term))
    return known or (context.parent and _inherited(context.parent, term, ask))


@lru_cache(maxsize=1 << 12)
def _direction(term: Term) -> tuple[Term, Fraction, Fraction]:
    """The term as scale*direction + offset, with the same direction for all terms that differ only in the other two."""
    varying = dict(polynomial(term))
    offset = varying.pop((), Fraction(0))
    return to_term(scale(varying, 1 / leading(varying))), leading(varying), offset


@remembered
def _comparisons(context: Context) -> dict[Term, list[tuple[Theorem, Sign, Term]]]:
    table: dict[Term, list[tuple[Theorem, Sign, Term]]] = {}
    for fact in context.facts:
        if found := comparison(fact.conclusion):
            table.setdefault(_direction(found[1])[0], []).append((fact, *found))
    return table


def _by_facts(context: Context, term: Term, ask: bool) -> Theorem | None:
    """From a fact about a multiple of the term, give or take a constant."""
    direction, factor, offset = _direction(term)
    best = None
    for fact, kind, other in _comparisons(context).get(direction, ()):
        ratio = factor / _direction(other)[1]
        times, plus = (sign(context, n.Num(c), False) for c in (ratio, offset - ratio * _direction(other)[2]))
        assert times and plus
        known = logic.restate(fact, kind(other, 0))
        scaled = _combine(n.Mul(times.conclusion.args[0], other), times, known)
        total = scaled and _combine(scaled.conclusion.args[0] + plus.conclusion.args[0], scaled, plus)
        if total and len(signs_of(total)) < len(signs_of(best)):
            best = logic.restate(total, type(total.conclusion)(term, 0))
    return best


def _by_normal_form(context: Context, term: Term, ask: bool) -> Theorem | None:
    return None if normal(term) is term else _for(term, sign(context, normal(term), ask))


def _for(term: Term, known: Theorem | None) -> Theorem | None:
    return known and logic.restate(known, type(known.conclusion)(term, 0))


def _by_parts(context: Context, term: Term, ask: bool) -> Theorem | None:
    match term:
        case _ if unfold(term) is not term:
            return _for(term, sign(context, unfold(term), ask))
        case n.Fold():
            return _of_fold(context, term, ask)
        case n.Inner(u, v) if u is v:
            return reals.inner_nonnegative(u)
        case _ if is_opaque(term):
            return None
        case n.Add(a, b) | n.Sub(a, b):
            first = None if ask else sign(context, a, False)
            return first and _combine(term, first, sign(context, b, False))
        case n.Mul() | n.Div() | n.Neg() | n.Sqrt() | n.Abs() | n.Min() | n.Max():
            return _combine(term, *[sign(context, arg, ask and isinstance(term, _MULTIPLYING)) for arg in term.args])
        case n.Exp(a):
            return lemmas.exp_positive(a)
        case n.Pi():
            return _pi_positive()
        case n.Pow(a, b):
            return _of_power(context, term, a, b, ask)
        case n.Log(a) if (known := sign(context, a - 1, ask)) and (positive := shows(context, a > 0, ask)):
            return apply(logic.instantiate(_of_log(type(known.conclusion)), {_A: a}), positive, known)
        case n.Factorial(k) if k.sort == INT and (natural := shows(context, k >= 0, ask)):
            return follows(term > 0, apply(counting.factorial_positive(k), natural))
    return None


def _of_power(context: Context, term: Term, base: Term, exponent: Term, ask: bool) -> Theorem | None:
    known, power = sign(context, base, ask), number(exponent)
    if power is not None and power.denominator == 1 and abs(power) <= 16:
        rule = _rule(_A ** n.Num(power), signs_of(known))
        return _for(term, rule and _use(rule, {_A: base}, known))
    if known and signs_of(known) == {1}:
        return apply(logic.split(lemmas.power_sign(base, exponent))[0], known)
    return None


def _of_fold(context: Context, fold: n.Fold, ask: bool) -> Theorem | None:
    if not fold.low.sort == fold.high.sort == INT:
        return None
    i, inside, body = opened(fold, context.free)
    for kind in (n.Gt, n.Ge):
        rule = counting.fold_sign(type(fold), kind)(n.Lambda(i, body), fold.low, fold.high)
        each = shows(context.assuming(inside), kind(body, 0), ask)
        if each and (room := shows(context, rule.conclusion.args[0].args[1], ask)):
            return logic.restate(apply(rule, logic.generalise(i, logic.discharge(inside, each)), room), kind(fold, 0))
    return None


def _by_solver(context: Context, term: Term, ask: bool) -> Theorem | None:
    seen = context.samples.signs(term)
    for kind, possible in SIGNS.items():
        if seen <= possible and (kind is not n.Eq or context.samples):
            if theorem := solve(context, kind(term, 0), ORDER):
                return theorem
    return None


def _combine(term: Term, *known: Theorem | None) -> Theorem | None:
    """The sign of an operation, from those of its arguments."""
    variables = (_A, _B)[: len(known)]
    rule = _rule(type(term)(*variables), *map(signs_of, known))
    return rule and _use(rule, dict(zip(variables, term.args, strict=True)), *known)


def _use(rule: Theorem, values: dict[n.Var, Term], *known: Theorem | None) -> Theorem:
    instance, premises = logic.instantiate(rule, values), [theorem for theorem in known if theorem]
    return apply(instance, *premises) if premises else instance


@cache
def _rule(shape: Term, *arguments: frozenset[int]) -> Theorem | None:
    """The lemma on the sign of `shape`, a term in a and b, when they have these signs. Small numbers suggest it."""
    rows = list(product(*[[size * s for s in signs for size in (1, 2)] for signs in arguments]))
    table = Samples(
        len(rows), {x: [ball(Fraction(row[j])) for row in rows] for j, x in enumerate((_A, _B)[: len(arguments)])}
    )
    seen = table.signs(shape) | (set() if table.is_finite(shape) else {0})  # in the logic, 1/0 and sqrt(-1) are 0
    kinds = {signs: kind for kind, signs in SIGNS.items()}
    if frozenset(seen) not in kinds:
        return None
    claim: Term = kinds[frozenset(seen)](shape, 0)
    premises = [kinds[signs](x, 0) for x, signs in zip((_A, _B), arguments, strict=False) if signs in kinds]
    return follows((premises[0] & premises[1] if premises[1:] else premises[0]) >> claim if premises else claim)


@cache
def _weakening(strong: Sign, weak: Sign) -> Theorem:
    return follows(strong(_A, 0) >> weak(_A, 0))


@cache
def _of_log(kind: Sign) -> Theorem:
    return follows(((_A > 0) & kind(_A - 1, 0)) >> kind(n.Log(_A), 0), lemmas.log_increasing(_A, 1))


@cache
def _pi_positive() -> Theorem | None:
    positive = positive_on_box(n.Pi(), {})
    return positive and logic.label(positive, "pi is positive")
