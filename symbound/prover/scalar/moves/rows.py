"""Moves on sums along a row of Pascal's triangle.

Absorption takes a polynomial out of the summand. The binomial theorem or Vandermonde's identity sums what is left.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.prover.rearranging import is_fold, is_near, reindexed, slope, with_limits, written_out
from symbound.prover.rewriting import Rewriting
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.moves.bounds import Bound
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.moves.recursions import lower_powers
from symbound.prover.scalar.shapes import atoms, is_opaque, number, parts
from symbound.prover.scalar.signs import shows
from symbound.terms import Term
from symbound.terms.domain import opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.inference import apply, hence, sides, transitive
from symbound.theories.inspection import conjuncts
from symbound.theories.integers import row_lemmas


class _Row:
    """A sum of binomial(top, i) times other factors."""

    def __init__(self, context: Context, fold: n.Fold, entry: Term) -> None:
        self.context, self.fold, self.top = context, fold, entry.left
        self.i = context.variable("i", fold, INT)
        ((monomial, _),) = polynomial(body_at(fold, self.i)).items()
        self.factors = [atom for atom, power in monomial for _ in range(power)]
        self.factors.remove(normal(n.Binomial(self.top, self.i)))

    def without(self, *dropped: Term) -> Term:
        kept = list(self.factors)
        for factor in dropped:
            kept.remove(factor)
        return reduce(n.Mul, kept, n.ONE)


def _entry(fold: Term) -> Term | None:
    """The binomial that a sum runs along."""
    if not (is_fold(fold) and isinstance(fold, n.Sum)) or is_opaque(fold) or len(polynomial(fold.body)) != 1:
        return None
    found = [atom for atom in atoms(polynomial(fold.body)) if isinstance(atom, n.Binomial)]
    found = [atom for atom in found if atom.left.sort == INT and fold.var not in atom.left.free]
    # Of two, the other one says where the sum ends.
    return min(found, key=lambda atom: (atom.right is not fold.var, is_near(atom.left, fold.high)), default=None)


def summing(goal: Goal) -> Iterator[Step]:
    context = goal.context
    for fold in parts(goal.term):
        if (entry := _entry(fold)) is None or not is_fold(fold):
            continue
        if entry.right is fold.var:
            yield from _summing(goal, _Row(context, fold, entry))
        elif _reaches_end(fold, entry) and (equation := reindexed(partial(shows, context), fold)):
            yield _by(goal, partial(lambda known, _: known, equation))


def _reaches_end(fold: n.Fold, entry: Term) -> bool:
    return any(is_near(substitute(entry.right, {fold.var: end}), entry.left) for end in fold.outer)


def _by(goal: Goal, equation: Step) -> Step:
    def step(prove: Prove) -> Theorem:
        rewriting = Rewriting(goal.formula)
        need(rewriting.use(equation(prove)) or None)
        return rewriting.back(prove(goal.context, rewriting.exhaust(written_out).goal))

    return step


def _summing(goal: Goal, row: _Row) -> Iterator[Step]:
    context, fold, i, top = goal.context, row.fold, row.i, row.top
    rest = [factor for factor in row.factors if factor is not i and not same(factor, n.ONE / (i + 1))]
    others = [factor for factor in rest if isinstance(factor, n.Binomial)]
    convolution = _convolution(others[0], i) if len(others) == len(rest) == 1 else None
    ratios = [_ratio(factor, i) for factor in rest]
    is_complete = is_near(fold.high, top) or (convolution and is_near(fold.high, convolution[1]))
    if not (is_complete and is_near(fold.low, n.ZERO) and (convolution or None not in ratios)):
        return
    is_bare = rest == row.factors
    high = (convolution[1] if convolution else top) if is_bare else fold.high
    if not (fold.low is n.ZERO and same(fold.high, high)):
        if equation := with_limits(partial(shows, context), fold, n.ZERO, high):
            if is_near(fold.high, high) or convolution is None:
                yield _by(goal, lambda _: equation)
            else:
                yield _by(goal, partial(_padded, row, high, equation))
        elif convolution and not (shows(context, high >= fold.high) or shows(context, high < fold.high)):
            yield split(context, goal.formula, high >= fold.high)
    elif i in row.factors:
        rule = row_lemmas.absorbed(n.Lambda(i, row.without(i)), top, fold.high)
        unknown = [each for each in conjuncts(rule.conclusion.left) if not shows(context, each)]
        if not unknown:
            yield _by(goal, partial(by_rule, context, rule))
        elif not shows(context, ~unknown[0]):
            yield split(context, goal.formula, unknown[0])
    elif not is_bare:
        body = n.Binomial(top + 1, i + 1) / (top + 1) * row.without(normal(1 / (i + 1)))
        yield _by(goal, partial(_with_body, row, body))
    elif convolution:
        rule = row_lemmas.vandermonde(top, *convolution)
        yield _by(goal, partial(_summed, row, rule))
    else:
        yield _by(goal, partial(_summed, row, _geometric(row, [ratio for ratio in ratios if ratio])))


def _convolution(entry: Term, i: n.Var) -> tuple[Term, Term] | None:
    """The j and k for which the binomial is binomial(j, k - i), if need be by symmetry."""
    top, place = entry.args
    if i in top.free or not top.sort == place.sort == INT or (rise := number(slope(place, i) or i)) not in (1, -1):
        return None
    return top, normal((place if rise == -1 else top - place) + i)


def _ratio(factor: Term, i: n.Var) -> tuple[bool, Term] | None:
    """Whether a geometric factor is counted from the start of the row or from its end, and its ratio that way."""
    match factor:
        case n.Pow(base, exponent) if i not in base.free and (rise := slope(exponent, i)):
            is_forwards = (number(rise) or 1) > 0
            return is_forwards, base ** (rise if is_forwards else -rise)
        case n.Exp(exponent) if rise := slope(exponent, i):
            return True, n.Exp(rise)
        case n.Div(_, divisor) if found := _ratio(divisor, i):
            return found[0], n.ONE / found[1]
    return None


def _geometric(row: _Row, ratios: list[tuple[bool, Term]]) -> Theorem:
    i, f, g, x, y = row.i, n.ONE, n.ONE, n.ONE, n.ONE
    for factor, (is_forwards, ratio) in zip(row.factors, ratios, strict=True):
        if is_forwards:
            f, x = f * factor, x * ratio
        else:
            g, y = g * substitute(factor, {i: row.top - i}), y * ratio
    return row_lemmas.geometric_row(n.Lambda(i, f), n.Lambda(i, g), x, y, row.top)


def _summed(row: _Row, rule: Theorem, prove: Prove) -> Theorem:
    """The rule's closed form, for a sum whose terms may be written otherwise."""
    premises = [for_each(row.context, premise, prove) for premise in conjuncts(rule.conclusion.left)]
    equation = apply(rule, *premises)
    return transitive(_with_body(row, body_at(sides(equation)[0], row.i), prove), equation)


def _with_body(row: _Row, body: Term, prove: Prove) -> Theorem:
    rule = logic.equal_bodies(row.fold, n.Sum(row.i, *row.fold.outer, body))
    return apply(rule, for_each(row.context, rule.conclusion.left, prove))


def _padded(row: _Row, high: Term, equation: Theorem, prove: Prove) -> Theorem:
    """The sum up to another limit, where the terms between the two vanish."""
    stretches = [
        n.Sum(row.fold.var, first + 1, last, row.fold.body)
        for first, last in ((high, row.fold.high), (row.fold.high, high))
    ]
    stretch = next(each for each in stretches if normal(each) in parts(sides(equation)[1]))
    rule = logic.equal_bodies(stretch, stretch.rebuild(*stretch.args[:-1], n.ZERO))
    vanishes = apply(rule, for_each(row.context, rule.conclusion.left, prove))
    return hence(n.Eq(row.fold, n.Sum(row.fold.var, n.ZERO, high, row.fold.body)), equation, vanishes)


def for_each(context: Context, premise: Term, prove: Prove) -> Theorem:
    """Powers are lowered before the search sees them, as it would take the sign of each base as a case."""
    if not isinstance(premise, n.ForAll):
        return prove(context, premise)
    i, _, body = opened(premise, context.free)
    inside, claim = body.args
    inner = context.assuming(inside)
    rewriting = lower_powers(inner, claim)
    return logic.generalise(i, logic.discharge(inside, rewriting.back(prove(inner, rewriting.goal))))


def from_whole_rows(goal: Goal) -> Iterator[Bound]:
    """A stretch of a row is at most the whole row, if no term is negative."""
    context = goal.context
    for fold in atoms(polynomial(goal.term)):
        if (entry := _entry(fold)) and is_fold(fold) and entry.right is fold.var:
            whole = normal(n.Sum(fold.var, n.ZERO, entry.left, fold.body))
            is_near_whole = all(map(is_near, fold.outer, whole.outer)) if is_fold(whole) else True
            if not is_near_whole and (equation := with_limits(partial(shows, context), fold, n.ZERO, entry.left)):
                yield Bound(fold, whole - fold, partial(_the_rest, context, whole, equation))


def _the_rest(context: Context, whole: Term, equation: Theorem, prove: Prove) -> Theorem:
    fold, value = sides(equation)
    stretches = [prove(context, normal(stretch >= 0)) for stretch in atoms(polynomial(whole - value))]
    return hence(whole - fold >= 0, equation, *stretches)
