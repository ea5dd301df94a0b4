"""What the letters of this subject usually stand for, where the text does not say. A verdict lists those it used."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product

from symbound.kernel.normal import polynomial
from symbound.notes.discourse.facts import Sense
from symbound.notes.elaborate.analysis import LINE
from symbound.notes.elaborate.senses import SIZES
from symbound.terms import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms, variables
from symbound.theories.notation import forall

_SUFFIX = r"(_\w+)?'*"
_POSITIVE = re.compile(rf"(epsilon|sigma|kappa|gamma|eta|B|L){_SUFFIX}")
_STEP_SIZE = re.compile(r"t|alpha|beta|mu")
_CONSTANT = re.compile(r"[CDGKMRW]|Lambda")
_CONFIDENCE = re.compile(rf"delta{_SUFFIX}")
_SMALL = re.compile(rf"(epsilon|delta){_SUFFIX}")
_SMALL_IF_UNREAD = re.compile(rf"(p|q|eta|gamma|alpha|rho|mu){_SUFFIX}")


def has_usual_range(letter: str) -> bool:
    return bool(SIZES.fullmatch(letter) or _SMALL.fullmatch(letter))


def limits(letter: n.Var, given: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The numbers that the text puts below the letter, and above it."""
    below, above = [], []
    for term in given:
        if isinstance(term, n.Le | n.Lt | n.Ge | n.Gt | n.Eq) and term.free == {letter} and letter in term.args:
            other = term.right if term.left is letter else term.left
            is_below = isinstance(term, n.Gt | n.Ge) == (term.left is letter)
            below += [other] if is_below or isinstance(term, n.Eq) else []
            above += [other] if not is_below or isinstance(term, n.Eq) else []
    return below, above


def _letters(terms: Sequence[Term]) -> list[n.Var]:
    return [variable for variable in variables(*terms) if is_number(variable.sort) and variable.over is None]


def _ratio_of(series: n.Series) -> set[n.Var]:
    """The letter x of a geometric series in x or in 1 - x. Whoever sums one takes it to converge."""
    parts = list(subterms(series.body))
    bases = [part.left for part in parts if isinstance(part, n.Pow) and series.var in part.right.free - part.left.free]
    letters = {x for base in bases for x in base.free if base is x or base is 1 - x}
    return set() if any(isinstance(part, n.Factorial) for part in parts) else letters


def _tilts(event: Term) -> set[n.Var]:
    """The s of exp(sX) >= exp(st). Whoever writes that takes it to be positive."""
    if not isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) or not all(isinstance(x, n.Exp | n.Pow) for x in event.args):
        return set()
    return {x for x in event.left.free & event.right.free if x.name in ("s", "t", "lamda", "theta")}


def _decay_of(integral: Term) -> set[n.Var]:
    """The t of exp(-t x) under an integral or a limit in x."""
    exponents = [part.args[-1] for part in subterms(integral) if isinstance(part, n.Exp | n.Pow)]
    terms = [[*p.items()] for exponent in exponents if len(p := polynomial(exponent)) == 1 and len(exponent.free) == 2]
    return {x for [(factors, weight)] in terms if weight < 0 for x, _ in factors if x in integral.free}


def _is_rest(base: Term) -> bool:
    """Whether it is 1 - x: a chance of failing, or a factor of contraction."""
    return isinstance(base, n.Sub) and base.left is n.ONE


def _step_sizes(parts: Sequence[Term]) -> set[n.Var]:
    """The usual letters for them and for curvatures, where they divide in a formula of squared norms."""
    divisors = [part.right for part in parts if isinstance(part, n.Div)]
    divisors *= any(isinstance(part, n.Inner) and part.left is part.right for part in parts)
    return {x for divisor in divisors for x in divisor.free if len(divisor.free) == 1 and _STEP_SIZE.fullmatch(x.name)}


def _starts_at_one(index: n.Var, parts: Sequence[Term]) -> bool:
    """Whether its sequence is traced back to x_1, and has no x_0."""
    sequences = {part.function for part in parts if isinstance(part, n.App) and part.arg is index}
    places = {part.arg for part in parts if isinstance(part, n.App) and part.function in sequences}
    return n.ONE in places and n.ZERO not in places


def _densities(claim: Term) -> Iterator[Term]:
    """The p(x) or f(x) by which each integral of an inequality is weighted is not negative."""
    integrals = [x for x in subterms(claim) if isinstance(x, n.Expect) and str(x.law) == LINE]
    weights = [
        {atom.function for monomial in polynomial(x.body) for atom, _ in monomial if isinstance(atom, n.App)}
        for x in integrals
    ]
    for density in set.intersection(*weights) if weights and not isinstance(claim, n.Eq) else ():
        if re.fullmatch(r"[pf](_\w)?", str(density)):
            yield n.ForAll(x := n.Var("x"), density(x) >= 0)


def _among_the_terms(claim: Term, given: Sequence[Term]) -> Iterator[Term]:
    """Beside a sum of the a_i, an a_j of which nothing is said is one of its terms."""
    parts = list(subterms(claim))
    folds = [part for part in parts if isinstance(part, n.Fold) and all(x.free <= claim.free for x in part.outer)]
    placing = [*filter(is_scalar, given), *[limit for fold in folds for limit in fold.outer]]
    indices = {x for x in claim.free if x.name in ("i", "j") and x.sort == INT}.difference(*[x.free for x in placing])
    for entry in (part for part in parts if isinstance(part, n.App) and part.arg in indices):
        ranges = [fold.outer for fold in folds if n.App(entry.function, fold.var) in subterms(fold.body)]
        if len({*ranges}) == 1:
            yield (ranges[0][0] <= entry.arg) & (entry.arg <= ranges[0][1])


def _common_factors(claim: Term) -> set[n.Var]:
    """A constant such as C or R that multiplies all of an inequality."""
    gap = polynomial(claim.left - claim.right) if isinstance(claim, n.Le | n.Ge) and is_number(claim.left.sort) else {}
    shared = set.intersection(*[{x for x, _ in monomial} for monomial in gap]) if len(gap) > 1 else set()
    return {x for x in shared if isinstance(x, n.Var) and _CONSTANT.fullmatch(x.name)}


def _weights(claim: Term) -> Iterator[Term]:
    """The log of any one term of a sum is taken, so each is positive."""
    parts = list(subterms(claim))
    entries = [part.arg for part in parts if isinstance(part, n.Log) and isinstance(part.arg, n.App)]
    for entry, fold in product(entries, [part for part in parts if isinstance(part, n.Sum)]):
        for index in (x for x in entry.free & claim.free if x.name in ("i", "j") and x not in fold.free):
            if index.sort == INT and fold.free <= claim.free and body_at(fold, index) is entry:
                yield from (belongs(index, fold.runs_over()), forall[fold.var, *fold.outer](fold.body > 0))


def for_proof(claim: Term, given: Sequence[Term], sizes: set[Term], senses: Mapping[str, Sense]) -> Iterator[Term]:
    parts = list(subterms(claim))
    ends = [polynomial(part.high) for part in parts if isinstance(part, n.Fold) and not part.low.free]
    counts = {x for end in ends for monomial in end for x, power in monomial if power > 0} | sizes
    events = [part.arg for part in parts if isinstance(part, n.Indicator)]
    levels = {event.right for event in events if isinstance(event, n.Ge | n.Gt)}
    spans = [event.right for event in events if isinstance(event, n.Relation) and isinstance(event.left, n.Abs)]
    levels |= {x for event in events for x in _tilts(event)}
    levels |= {x for part in parts if isinstance(part, n.DefiniteIntegral | n.Approach) for x in _decay_of(part)}
    levels |= _step_sizes(parts) | _common_factors(claim)
    bounds = [x.right for x in subterms(*given) if isinstance(x, n.Le | n.Lt) and not is_scalar(x.left)]
    levels |= {x.left for x in bounds if isinstance(x, n.Pow) and x.right is n.Num(2)}  # the G of E|g|^2 <= G^2
    ratios = {x for part in parts if isinstance(part, n.Series) for x in _ratio_of(part)}
    rounds = {part.arg for part in parts if isinstance(part, n.App)} & {
        part.right for part in parts if isinstance(part, n.Pow)
    }
    rounds |= {part.right for part in parts if isinstance(part, n.Pow) and _is_rest(part.left)}
    yield from _among_the_terms(claim, given)
    yield from (*_densities(claim), *_weights(claim))
    deviations = [x for x in subterms(*spans) if isinstance(x, n.Sqrt) and isinstance(x.arg, n.Expect)]
    yield from (x.arg > 0 for x in deviations if x.free <= claim.free)  # a tail is measured in them
    for low, high in (part.outer for part in parts if isinstance(part, n.DefiniteIntegral) and len(part.outer) == 2):
        is_length = any(isinstance(part, n.Div) and part.right is high - low for part in parts)
        yield from [low < high] * (is_length and not any({low, high} <= term.free for term in given))
    for letter in _letters([claim, *given]):
        sense = senses.get(letter.name)
        if any(limits(letter, given)) or (sense in ("real", "other") and letter not in counts):
            continue
        if letter in counts or (SIZES.fullmatch(letter.name) and letter.sort == INT):
            yield letter >= 1
        elif letter in ratios and not _SMALL_IF_UNREAD.fullmatch(letter.name):
            yield n.Lt(-n.ONE, letter) & (letter < 1)
        elif _CONFIDENCE.fullmatch(letter.name) or letter in ratios:
            yield letter > 0 if sense == "magnitude" else n.Lt(0, letter) & (letter < 1)
        elif letter in levels or _POSITIVE.fullmatch(letter.name) or SIZES.fullmatch(letter.name):
            yield letter > 0
        elif letter in rounds and (letter.sort == INT or letter.name in ("t", "k")):
            yield letter >= (1 if _starts_at_one(letter, parts) else 0)
    for base, exponent in (part.args for part in parts if isinstance(part, n.Pow) and part.right.free):
        is_bare = isinstance(base, n.Var) and {*limits(base, given)[0]} <= {n.ZERO} and not exponent.free <= claim.free
        if base.free and base.free <= claim.free and (_is_rest(base) or (is_bare and exponent.sort != INT)):
            yield base >= 0 if exponent.sort == INT else base > 0
    yield from (size >= 1 for size in sizes if not isinstance(size, n.Var) and size.free <= claim.free)
    for among, bound in ((part.among, part.var) for part in parts if isinstance(part, n.Extremum)):
        for letter in variables(claim):  # h* is one of the h
            is_alike = letter.name.partition("_")[0].rstrip("'") == bound.name.rstrip("'") and letter.sort == bound.sort
            yield from [among(letter)] if is_alike and isinstance(among, n.Var) else []


def _is_capped(letter: n.Var, given: Sequence[Term]) -> bool:
    """As by lambda < 1/b, where it goes without saying that it is positive."""
    return any(isinstance(x, n.Le | n.Lt) and x.left is letter and isinstance(x.right, n.Div) for x in given)


def for_witness(terms: Sequence[Term], given: Sequence[Term], read: set[str]) -> Iterator[Term]:
    """A witness is a point that the author would accept. `read` are the letters whose range the text gives."""
    curved = [term for term in given if isinstance(term, n.Convex | n.Smooth) and term.right.free]
    for low, high in permutations(curved, 2):  # a counterexample in plain numbers would not know
        yield from [low.right <= high.right] * (
            low.left is high.left and (type(low), type(high)) == (n.Convex, n.Smooth)
        )
    factors = {x for part in subterms(*terms) if isinstance(part, n.Mul) for x in part.args}
    for letter in _letters(terms):
        below, above = limits(letter, given)
        is_weight = {letter, 1 - letter} <= factors  # as in t x + (1 - t) y
        is_small = _SMALL.fullmatch(letter.name) or (
            letter.name not in read and (is_weight or _SMALL_IF_UNREAD.fullmatch(letter.name))
        )
        if is_small and all(end is n.ZERO for end in below) and not any(end is n.ZERO for end in above):
            yield n.Lt(0, letter) & (letter < 1)
        elif letter.name not in read or (letter.name == "lamda" and not below and _is_capped(letter, given)):
            yield letter > 0


def typical(terms: Sequence[Term], given: Sequence[Term]) -> Iterator[Term]:
    """Far from small cases, which authors pass over."""
    for letter in _letters(terms):
        if not limits(letter, given)[1] or _SMALL.fullmatch(letter.name):
            if re.fullmatch(rf"[nmNTkd]{_SUFFIX}", letter.name) and letter.name[0] in "nmNT":
                yield letter >= 100
            elif letter.name in ("k", "d") or letter.name.startswith("|"):
                yield letter >= 3
                yield from [letter <= 10] * (letter.name in "kd" and not limits(letter, given)[0])
            elif _SMALL.fullmatch(letter.name):
                yield letter < n.ONE / 4
