"""Suggestions that a step's shape alone gives, with no look at its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symbound import lemmas
from symbound.lemmas import convexity, moments
from symbound.lemmas.sums import product_monotone
from symbound.tactics.hints import By
from symbound.terms import Term
from symbound.terms.substitution import body_at, fresh
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms
from symbound.theories.notation import E, draw, fn, forall, norm

Suggestion = tuple[Term, By]  # a formula, and the theorem that may prove it


def exponent_of(term: Term) -> Term | None:
    is_exponential = isinstance(term, n.Exp) or (isinstance(term, n.Pow) and term.left is n.Euler())
    return term.args[-1] if is_exponential else None


def jensen(mean: n.Expect) -> Iterator[Suggestion]:
    expect, body, value_of = E[mean.var, mean.law], mean.body, fn[mean.var]
    if (exponent := exponent_of(body)) is not None:
        yield n.Exp(expect(exponent)) <= mean, lemmas.jensen_exp(X=value_of(exponent), D=mean.law)
    elif isinstance(body, n.Sqrt):
        yield mean <= n.Sqrt(expect(body.arg)), lemmas.jensen_sqrt(X=value_of(body.arg), D=mean.law)
    elif isinstance(body, n.Log):
        yield expect(body.arg) > 0, ()
        yield mean <= n.Log(expect(body.arg)), convexity.jensen_log(X=value_of(body.arg), D=mean.law)
    elif isinstance(body, n.Abs):
        yield n.Eq(expect(body**2), expect(body.arg**2)), ()
        yield mean**2 <= expect(body**2), convexity.jensen_square(X=value_of(body), D=mean.law)
        yield mean >= abs(expect(body.arg)), ()
    elif isinstance(body, n.Pow) and body.right is n.Num(2) and not body.height:
        yield expect(body.left) ** 2 <= mean, convexity.jensen_square(X=value_of(body.left), D=mean.law)


def cauchy_schwarz(parts: Sequence[Term]) -> Iterator[Suggestion]:
    inners = [part for part in parts if isinstance(part, n.Inner)]
    vectors = list(dict.fromkeys(arg for inner in inners for arg in inner.args))
    for u, v in list(combinations(vectors, 2))[:6]:
        yield abs(n.Inner(u, v)) <= norm(u) * norm(v), lemmas.cauchy_schwarz(u=u, v=v)
    squared = [part.left for part in parts if isinstance(part, n.Pow) and part.right is n.Num(2)]
    has_root = any(isinstance(part, n.Sqrt) for part in parts)
    for whole in (part for part in parts if isinstance(part, n.Sum | n.Expect) and (has_root or part in squared)):
        first, second = whole.body.args if isinstance(whole.body, n.Mul) else (whole.body, n.ONE)
        x, (square, other) = whole.var, (whole.rebuild(*whole.args[:-1], part**2) for part in (first, second))
        if isinstance(whole, n.Sum):
            by = moments.cauchy_schwarz_for_sums(u=fn[x](first), v=fn[x](second), low=whole.low, m=whole.high)
            yield whole**2 <= square * other, by
            if isinstance(first, n.Sqrt):
                yield n.Eq(square, whole.rebuild(*whole.args[:-1], first.arg)), ()
        elif isinstance(whole, n.Expect) and x in first.free & second.free:
            yield (
                whole**2 <= square * other,
                moments.cauchy_schwarz_for_means(V=fn[x](first), W=fn[x](second), law=whole.law),
            )


def maxima(parts: Sequence[Term]) -> Iterator[Suggestion]:
    """A maximum of non-negative terms is at most their sum, also in the mean."""
    for part in parts if any(isinstance(part, n.Sum) for part in subterms(*parts)) else ():
        largest = part.body if isinstance(part, n.Expect) else part
        if isinstance(largest, n.Sup) and isinstance(largest.among, n.Range):
            fold = n.Sum(largest.var, *largest.among.args, largest.body)
            k = fresh(fold.var, fold.free | {fold.var})
            each = forall[k, fold.low, fold.high](body_at(fold, k) <= fold)
            by = lemmas.term_le_sum(low=fold.low, high=fold.high)
            yield forall[part.var, part.law](each) if isinstance(part, n.Expect) else each, by
            if isinstance(part, n.Expect):
                yield part <= E[part.var, part.law](fold), ()


def _as_product(term: Term) -> n.Product | None:
    """A product as it is, and the exponential of a multiple of a sum as one."""
    match term, exponent_of(term):
        case n.Product(), _:
            return term
        case _, n.Sum(i, low, high, body):
            return n.Product(i, low, high, n.Exp(body))
        case _, n.Mul(factor, n.Sum(i, low, high, body)) if i not in factor.free:
            return n.Product(i, low, high, n.Exp(factor * body))
    return None


def products(parts: Sequence[Term]) -> Iterator[Suggestion]:
    """Exponentials of sums and means of independent factors as products; then products, factor by factor."""
    written = [part for part in parts if isinstance(part, n.Product)]
    derived: list[n.Product] = []
    for part in parts:
        if isinstance(part, n.Product) and (exponent := exponent_of(part.body)) is not None:
            yield n.Eq(n.Exp(n.Sum(part.var, part.low, part.high, exponent)), part), _exp_of_sum(part)
        elif written and part not in written and (fold := _as_product(part)):
            yield n.Eq(part, fold), _exp_of_sum(fold)
            derived.append(fold)
        elif isinstance(part, n.Expect) and isinstance(part.law, n.Independent) and (fold := _as_product(part.body)):
            if fold is not part.body:
                yield forall[part.var, part.law](n.Eq(part.body, fold)), _exp_of_sum(fold)
                yield n.Eq(part, E[part.var, part.law](fold)), ()
            x = draw("x", part.law.laws.body if isinstance(part.law.laws, n.Lambda) else part.law.laws[fold.var])
            factor = replace(fold.body, {part.var[fold.var]: x})
            derived.append(n.Product(fold.var, *fold.outer, E[x](factor)))
            by = lemmas.independent_product(f=fn[fold.var](fn[x](factor)))
            yield n.Eq(E[part.var, part.law](fold), derived[-1]), by
    for one, other in [*product(written, derived), *product(derived, written)]:
        if one.outer == other.outer:
            values = {"f": fn[one.var](one.body), "h": fn[other.var](other.body), "low": one.low}
            yield one <= other, product_monotone(one.high, **values)


def _exp_of_sum(fold: n.Product) -> By:
    return lemmas.exp_of_sum(fold.high, f=fn[fold.var](fold.body.args[-1]), low=fold.low)
