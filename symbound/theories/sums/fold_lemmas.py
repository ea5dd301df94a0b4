"""The facts about sums and products that the search itself rests on, proved by induction on the upper limit."""

from collections.abc import Callable

from symbound.kernel import Theorem, logic
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import apply, by_induction, hence, schematic
from symbound.theories.notation import between, forall, integers
from symbound.theories.sums.definition import fold_recursion

# Each lemma runs from j to k.
_I, (_J, _K) = n.Var("i", INT), integers("j k")
_each = forall[_I, _J, _K]


def _by_peeling(each: Term, claim: Term, *folds: Term) -> Theorem:
    """`each`, said of every index, gives `claim`: by induction on the upper limit."""
    whole = each >> claim
    shorter = whole.subs(_K, _K - 1)
    rules = [fold_recursion(fold) for fold in folds]
    assumed = logic.assume(each)
    earlier = shorter.left.body
    inherited = logic.generalise(_I, hence(earlier, logic.specialise(assumed, _I)))
    known = [logic.assume(shorter), inherited, logic.specialise(assumed, _K), *rules]
    step = logic.discharge(shorter, logic.discharge(each, hence(claim, *known)))
    empty = hence((_K < _J) >> whole, *rules)

    def at(theorem: Theorem, high: Term) -> Theorem:
        return logic.instantiate(theorem, {_K: high})

    induction = logic.induction(_K, _J - 1, whole)
    base, forward = induction.conclusion.left.args
    steps = logic.generalise(_K, hence(forward.body, at(step, _K + 1)))
    rising = logic.specialise(apply(induction, hence(base, at(empty, _J - 1)), steps), _K)
    return hence(whole, rising, empty)


@once
def fold_sign(fold: type[n.Fold], sign: type[n.Relation]) -> Callable[..., Theorem]:
    """The lemma that terms f(j), ..., f(k), all positive or all non-negative, have such a sum or product."""

    @schematic("sums and products keep the sign of their terms")
    def proof(f: Term, j: Term, k: Term) -> Theorem:
        whole, each = fold(_I, j, k, f(_I)), _each(sign(f(_I), 0))
        has_terms = j <= k if (fold, sign) == (n.Sum, n.Gt) else n.TRUE
        theorem = _by_peeling(each, (whole >= 0) & (has_terms >> sign(whole, 0)), whole)
        return hence((each & has_terms) >> sign(whole, 0), theorem)

    return proof


@schematic("a sum with one term that is not zero")
def single_term(f: Term, j: Term, k: Term, m: Term) -> Theorem:
    whole, value = n.Sum(_I, j, k, f(_I)), n.If(between(j, m, k), f(m), 0)
    theorem = _by_peeling(_each(n.Ne(_I, m) >> n.Eq(f(_I), 0)), n.Eq(whole, value), whole)
    return hence((value.condition & theorem.conclusion.left) >> n.Eq(whole, f(m)), theorem)


@schematic("a sum of differences telescopes")
def telescoped(f: Term, j: Term, k: Term) -> Theorem:
    whole = n.Sum(_I, j, k, f(_I + 1) - f(_I))
    claim = (k >= j - 1) >> n.Eq(whole, f(k + 1) - f(j))
    return hence(claim, _by_peeling(n.ForAll(_I, n.TRUE), claim, whole))


@schematic("products of non-negative terms are monotone")
def smaller_product(f: Term, j: Term, k: Term, g: Term) -> Theorem:
    small, large = n.Product(_I, j, k, f(_I)), n.Product(_I, j, k, g(_I))
    return _by_peeling(_each((f(_I) >= 0) & (f(_I) <= g(_I))), (small >= 0) & (small <= large), small, large)


def terms_of(fold: Term) -> tuple[Term, Term, Term]:
    """The f, j and k of these lemmas."""
    return n.Lambda(fold.var, fold.body), fold.low, fold.high


def _from_start(k: n.Var, start: Term, claim: Term, folds: list[n.Fold]) -> Theorem:
    """A claim about folds up to k, if it takes no more than their recursion."""

    def peeled(place: Term) -> list[Theorem]:
        return [logic.instantiate(fold_recursion(fold), {k: place}) for fold in folds]

    step = hence((k >= start) >> (claim >> substitute(claim, {k: k + 1})), *peeled(k + 1))
    return by_induction(k, start, claim, hence(substitute(claim, {k: start}), *peeled(start)), step)


@once
def fold_split(fold: type[n.Fold]) -> Callable[..., Theorem]:
    @schematic("splitting a range")
    def proof(f: Term, j: Term, m: Term, k: n.Var) -> Theorem:
        whole, first, second = (fold(_I, low, high, f(_I)) for low, high in ((j, k), (j, m), (m + 1, k)))
        equation = n.Eq(whole, first + second if fold is n.Sum else first * second)
        return hence(
            ((m >= j - 1) & (k >= m)) >> equation, _from_start(k, m, (m >= j - 1) >> equation, [whole, second])
        )

    return proof


@once
def fold_shift(fold: type[n.Fold]) -> Callable[..., Theorem]:
    @schematic("shifting the index")
    def proof(f: Term, j: Term, k: n.Var, m: Term) -> Theorem:
        both = [fold(_I, j, k, f(_I)), fold(_I, j + m, k + m, f(_I - m))]
        return hence(n.Eq(*both), _from_start(k, j - 1, n.Eq(*both), both), *map(fold_recursion, both))

    return proof
