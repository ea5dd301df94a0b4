"""Sums of symbolic length."""

from collections.abc import Callable, Iterator, Sequence

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, same
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL
from symbound.theories import operators as ops
from symbound.theories.elementary.definition import power_of_positive
from symbound.theories.elementary.lemmas import exp_of_two, exponent_of
from symbound.theories.inspection import subterms
from symbound.theories.lemma import By, Lemma, Scene, Step, Suggestion, finds, lemma
from symbound.theories.notation import (
    between,
    fn,
    forall,
    function,
    index,
    integer,
    integers,
    product,
    real,
    sequence,
    total,
)
from symbound.theories.operators import Eq, Exp, If, Log, Ne, Sqrt

low, high, k, first, last = integers("low high k first last")
i, j, n = index("i", low, high), index("j", first, last), integer("n")
f, g = sequence("f"), function("g", INT, INT, REAL)


@lemma(f[k] <= total[i](f[i]), given=[between(low, k, high), forall[i](f[i] >= 0)])
def term_le_sum(step: Step) -> None:
    """a sum of non-negative terms is at least each of them."""
    step.eq(total[i](If(Eq(i, k), f[i], 0)))
    step.le(total[i](f[i]))


@lemma(forall[n]((n >= high) >> (forall[i, low, n](f[i] >= 0) >> (total[i](f[i]) <= total[i, low, n](f[i])))))
def longer_sum(step: Step) -> None:
    """further non-negative terms make a sum larger."""
    step.induct(n)


@lemma(
    forall[high]((high >= k) >> Eq(total[i](f[i]), total[i, low, k](f[i]) + total[i, k + 1, high](f[i]))),
    given=[k >= low - 1],
)
def sum_split(step: Step) -> None:
    """a sum splits in two after any term."""
    step.induct(high)


@lemma(forall[high]((high >= low - 1) >> Eq(total[i](f[i] - f[i - 1]), f[high] - f[low - 1])))
def telescope(step: Step) -> None:
    """a sum of differences telescopes."""
    step.induct(high)


@lemma(forall[high](Eq(total[i](total[j](g(i, j))), total[j](total[i](g(i, j))))))
def sum_swap(step: Step) -> None:
    """two sums can be exchanged."""
    step.induct(high, start=low - 1)
    step.eq(total[j](total[i, low, high - 1](g(i, j))) + total[j](g(high, j)))
    step.eq(total[j](total[i](g(i, j))))


_j = index("j", low, high)
_earlier_first = total[i](total[_j](ops.Indicator(i < _j) * g(i, _j)))
_later_first = total[i](total[_j](ops.Indicator(i < _j) * g(_j, i)))


@lemma(Eq(_earlier_first + _later_first, total[i](total[_j](g(i, _j))) - total[i](g(i, i))))
def pairs_in_order(step: Step) -> None:
    """a pair of different indices comes in one order or the other."""
    turned = total[i](total[_j](ops.Indicator(_j < i) * g(i, _j)))
    entry = fn[i](fn[_j](ops.Indicator(i < _j) * g(_j, i)))
    step.have(Eq(_later_first, turned), by=sum_swap(high, g=entry, low=low, first=low, last=high))
    step.have(forall[i](Eq(total[_j](If(Eq(_j, i), g(i, _j), 0)), g(i, i))))
    step.have(Eq(total[i](total[_j](If(Eq(_j, i), g(i, _j), 0))), total[i](g(i, i))))
    step.have(
        Eq(_earlier_first + turned + total[i](total[_j](If(Eq(_j, i), g(i, _j), 0))), total[i](total[_j](g(i, _j))))
    )


@finds("bound", ops.Sum)
def _pairs(whole: ops.Sum, scene: Scene) -> Iterator[Suggestion]:
    match whole:
        case ops.Sum(a, start, end, ops.Sum(b, _, _, ops.Mul(ops.Indicator(ops.Lt(x, y)), entry)) as inner) if (
            inner.outer == whole.outer and (x, y) == (a, b) and entry.sort in (INT, REAL)
        ):
            table = fn[a](fn[b](entry))
            yield (
                pairs_in_order.statement.subs({g: table, low: start, high: end}),
                pairs_in_order(g=table, low=start, high=end),
            )


@lemma(forall[high](forall[i](f[i] >= 0) >> (product[i](f[i]) >= 0)))
def product_nonnegative(step: Step) -> None:
    """a product of non-negative factors is non-negative."""
    step.induct(high, start=low - 1)


h = sequence("h")


@lemma(forall[high](forall[i](between(0, f[i], h[i])) >> between(0, product[i](f[i]), product[i](h[i]))))
def product_monotone(step: Step) -> None:
    """a product of non-negative factors grows with each of them."""
    step.induct(high, start=low - 1)
    step.have(between(0, product[i, low, high - 1](f[i]), product[i, low, high - 1](h[i])))


@lemma(forall[high](forall[i](Eq(f[i], 1)) >> Eq(product[i](f[i]), 1)))
def product_of_ones(step: Step) -> None:
    """a product of ones is one."""
    step.induct(high, start=low - 1)


@lemma(forall[high]((high >= low - 1) >> Eq(Exp(total[i](f[i])), product[i](Exp(f[i])))))
def exp_of_sum(step: Step) -> None:
    """the exponential of a sum is the product of the exponentials."""
    step.induct(high)
    step.eq(Exp(total[i, low, high - 1](f[i]) + f[high]))
    step.eq(Exp(total[i, low, high - 1](f[i])) * Exp(f[high]), by=exp_of_two)
    step.eq(product[i](Exp(f[i])))


@lemma(forall[high](Eq(product[i](f[i] * h[i]), product[i](f[i]) * product[i](h[i]))))
def product_of_pairs(step: Step) -> None:
    """a product can be taken factor by factor."""
    step.induct(high, start=low - 1)


@lemma(
    forall[high](
        forall[i](Ne(h[i], 0))
        >> (Ne(product[i](h[i]), 0) & Eq(product[i](f[i] / h[i]) * product[i](h[i]), product[i](f[i])))
    )
)
def product_of_quotients(step: Step) -> None:
    """a product can be taken factor by factor."""
    step.induct(high, start=low - 1)


base = real("b")


@Lemma
def _real_power() -> Theorem:
    """a**b = exp(b log a)."""
    return power_of_positive(base, real("x"))


@lemma(Eq(product[i](base ** f[i]), base ** total[i](f[i])), given=[base > 0, high >= low - 1])
def power_of_sum(step: Step) -> None:
    """the exponents of a product of powers add up."""
    step.have(forall[i](Eq(base ** f[i], Exp(f[i] * Log(base)))), by=_real_power)
    step.eq(product[i](Exp(f[i] * Log(base))))
    step.eq(Exp(total[i](f[i] * Log(base))), by=exp_of_sum(high, f=fn[i](f[i] * Log(base))))
    step.eq(base ** total[i](f[i]), by=_real_power)


def by_discriminant(step: Step, average: Callable[[Term], Term], first: Term, second: Term) -> None:
    """The average of (first + t second)^2 is a parabola in t that never goes below zero."""
    t = real("t")
    a, b, c = average(second**2), average(first * second), average(first**2)
    with step.claim(forall[t](a * t**2 + 2 * b * t + c >= 0)) as parabola:
        step.eq(average((first + t * second) ** 2))
        step.ge(0)
    step.have((a >= 0) & (c >= 0))
    step.by(parabola(-b / a), parabola(-(c + 1) / b))


@lemma(total[i](f[i] * h[i]) ** 2 <= total[i](f[i] ** 2) * total[i](h[i] ** 2))
def cauchy_schwarz_for_sums(step: Step) -> None:
    """the Cauchy-Schwarz inequality."""
    by_discriminant(step, total[i], f[i], h[i])


def factors_to_square(whole: ops.Binder, scene: Scene) -> tuple[Term, ...]:
    """The two factors for Cauchy-Schwarz, if the claim has a root, or squares this sum or mean."""
    if whole**2 not in scene.parts and not any(isinstance(part, Sqrt) for part in scene.parts):
        return ()
    if isinstance(whole.body, ops.Pow) and whole.body.right is ops.Num(2) and Sqrt(whole) in scene.parts:
        base = whole.body.left  # of Minkowski's inequality; or else it is the larger side of Cauchy-Schwarz
        squares = [
            normal(whole.rebuild(*whole.args[:-1], arg**2)) for arg in base.args if isinstance(base, ops.Add | ops.Sub)
        ]
        return (
            base.args if squares and {*squares} <= {normal(x.arg) for x in scene.parts if isinstance(x, Sqrt)} else ()
        )
    return whole.body.args if isinstance(whole.body, ops.Mul) else (whole.body, ops.ONE)


def tidied_squares(average: Callable[[Term], Term], factors: Sequence[Term]) -> Iterator[Suggestion]:
    """The averages of their squares as one would write them, with no roots or sizes."""

    def square(term: Term) -> Term:
        if isinstance(term, ops.Mul | ops.Div):
            return term.rebuild(*map(square, term.args))
        return term.arg if isinstance(term, ops.Sqrt) else term.arg**2 if isinstance(term, ops.Abs) else term**2

    return ((Eq(average(x**2), average(square(x))), ()) for x in factors if not same(x**2, square(x)))


@finds("bound", ops.Sum)
def _cauchy_schwarz(whole: ops.Sum, scene: Scene) -> Iterator[Suggestion]:
    if factors := factors_to_square(whole, scene):
        (one, other), over, term = factors, total[whole.var, whole.low, whole.high], fn[whole.var]
        by = cauchy_schwarz_for_sums(f=term(one), h=term(other), low=whole.low, high=whole.high)
        yield over(one * other) ** 2 <= over(one**2) * over(other**2), by
        yield from tidied_squares(over, factors)


def as_product(term: Term) -> ops.Product | None:
    """A product as it is, and the exponential of a multiple of a sum as one."""
    match term, exponent_of(term):
        case ops.Product(), _:
            return term
        case _, ops.Sum(i, low, high, body):
            return ops.Product(i, low, high, ops.Exp(body))
        case _, ops.Mul(factor, ops.Sum(i, low, high, body)) if i not in factor.free:
            return ops.Product(i, low, high, ops.Exp(factor * body))
    return None


def as_exp_of_sum(fold: ops.Product) -> By:
    return exp_of_sum(fold.high, f=fn[fold.var](fold.body.args[-1]), low=fold.low)


def factor_by_factor(derived: ops.Product, scene: Scene) -> Iterator[Suggestion]:
    """A product against those that the claim has, both ways round."""
    for written in (part for part in scene.parts if isinstance(part, ops.Product) and part.outer == derived.outer):
        for one, other in ((written, derived), (derived, written)):
            values = {"f": fn[one.var](one.body), "h": fn[other.var](other.body), "low": one.low}
            yield one <= other, product_monotone(one.high, **values)


@finds("rewrite", ops.Product)
def _product_of_exponentials(fold: ops.Product) -> Iterator[By]:
    if exponent_of(fold.body) is not None:
        yield as_exp_of_sum(fold)


@finds("bound", ops.Product)
def _likelihood(fold: ops.Product, scene: Scene) -> Iterator[Suggestion]:
    """A product taken apart, down to powers of a fixed base."""
    index, body, over = fold.var, fold.body, product[fold.var, fold.low, fold.high]
    if not scene.is_equation or not any(isinstance(x, ops.Pow) and index in x.right.free for x in subterms(body)):
        return
    if isinstance(body, ops.Mul | ops.Div):
        rule = product_of_pairs if isinstance(body, ops.Mul) else product_of_quotients
        parts = [over(factor) for factor in body.args]
        yield (
            Eq(fold, body.rebuild(*parts)),
            rule(fold.high, f=fn[index](body.left), h=fn[index](body.right), low=fold.low),
        )
        for part in parts:
            yield from _likelihood(part, scene)
    elif isinstance(body, ops.Pow) and index not in body.left.free:
        by = power_of_sum(b=body.left, f=fn[index](body.right), low=fold.low, high=fold.high)
        yield Eq(fold, body.left ** ops.Sum(index, *fold.outer, body.right)), by


@finds("bound", ops.Product, Exp, ops.Pow)
def _exponentials(part: Term, scene: Scene) -> Iterator[Suggestion]:
    if isinstance(part, ops.Product):
        if (exponent := exponent_of(part.body)) is not None:
            yield Eq(Exp(ops.Sum(part.var, *part.outer, exponent)), part), as_exp_of_sum(part)
    elif (fold := as_product(part)) and any(isinstance(other, ops.Product) for other in scene.parts):
        yield Eq(part, fold), as_exp_of_sum(fold)
        yield from factor_by_factor(fold, scene)
