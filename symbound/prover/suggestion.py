"""For a refuted relation, the one small edit after which it is proved. Values only choose which edits to try."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, takewhile

from flint import arb

from symbound.prover.answer import Suggestion
from symbound.refute.points import PointSearch
from symbound.refute.worlds.evaluation import TooCostly, WorldEvaluator
from symbound.refute.worlds.search import worlds_against
from symbound.support.budget import Budget, spend
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, VECTOR, SortError, is_number
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify
from symbound.theories.inspection import is_scalar, subterms, variables
from symbound.theories.worlds import Universe, World

Edit = tuple[float, Term, Term, Term]  # its oddity, a part, what replaces it, and the whole after that
EFFORT = 2.0  # the most that is worth spending on one relation
_DIRECTIONS: dict[type[Term], tuple[type[Term], ...]] = {
    n.Le: (n.Ge,), n.Ge: (n.Le,), n.Lt: (n.Le, n.Gt), n.Gt: (n.Ge, n.Lt), n.Eq: (n.Le, n.Ge), n.Ne: (n.Eq,),
}  # fmt: skip
# How odd a slip each edit undoes, on the scale of `_gap`. In a chain the left side is the older line, so less suspect.
_DIRECTION, _SIGN, _CONSTANT, _TWO, _LIMIT, _EXPONENT, _STRAY, _DROPPED = -0.3, 0.15, 0.15, 0.2, 0.2, 0.35, 0.4, 0.45
_WEAKENING, _LEFT = 0.5, 0.2
_MOST_LETTERS, _WORLDS, _LOOKS, _STEPS = 6, 5, 100, 20_000
_BUILDING = 30  # ticks for one new node


def find_suggestion(
    claim: Term, given: Sequence[Term], budget: Budget, proves: Callable[[Term, Budget], bool]
) -> Suggestion | None:
    """Edits that make the sides equal are tried first; then the plainer, and those that leave the sides closer."""
    if not (isinstance(claim, n.Relation) and is_number(claim.left.sort)):
        return None
    worlds = _breaking(claim, given, budget.share(0.15))
    worlds += islice(worlds_against(n.FALSE & claim, given, budget.share(0.15)), _WORLDS)
    numbers = [part.value for part in subterms(claim) if isinstance(part, n.Num)]
    listing, screening, seen, ranked = budget.share(0.2), budget.share(0.5), {claim}, []
    edits = takewhile(lambda _: not listing.is_spent, _edits(claim, variables(claim), numbers, None))
    for oddity, old, new, edited in sorted(edits, key=lambda edit: edit[0]):
        if screening.is_spent:
            break
        if edited in seen or edited.left is edited.right:  # to copy one side to the other corrects nothing
            continue
        seen.add(edited)
        if (gap := _gap(edited, worlds, screening)) == 0:  # small worlds often tie by chance
            worlds += _breaking(n.Eq(*edited.args), given, screening.share(0.1))
            gap = _gap(edited, worlds, screening)
        if gap is not None:
            ranked.append(((gap > 0, gap + oddity), old, new, edited))
    for _, old, new, edited in takewhile(lambda _: not budget.is_spent, sorted(ranked, key=lambda row: row[0])):
        if _gap(edited, worlds, budget) is None:
            continue
        if against := _breaking(edited, given, budget.share(0.1)):
            worlds = against + worlds
        elif proves(edited, budget.share(0.6)):
            return Suggestion(str(old), str(new), str(edited))
    return None


def _breaking(claim: Term, given: Sequence[Term], budget: Budget) -> list[World]:
    """A point or world at which the claim seems to fail, if one is found quickly."""
    if not all(map(is_scalar, [claim, *given])):
        return list(islice(worlds_against(claim, given, budget), 1))
    search, evaluator = PointSearch(claim, given), WorldEvaluator(Universe())
    with suppress(Uncertain):
        if search.run(budget, _LOOKS):
            return [World(Universe(), certify(lambda: {x: evaluator.value(v, {}) for x, v in search.point.items()}))]
    return []


def _gap(claim: Term, worlds: Sequence[World], budget: Budget) -> float | None:
    """How far apart the sides are, for their size, on average: from 0 to 1. None if the claim fails in one."""

    def gap_in(world: World) -> float | None:
        evaluator = WorldEvaluator(world.universe, budget, _STEPS)
        left, right = (evaluator.value(side, world.values) for side in claim.args)
        with suppress(Uncertain):  # a tie
            if not evaluator.compare(type(claim), left, right):
                return None
        return float(abs(arb(left - right)) / (abs(left) + abs(right))) if left - right != 0 else 0

    total = 0.0
    for world in worlds:
        try:
            gap = certify(lambda: gap_in(world), [128])  # noqa: B023
        except Undefined:
            return None
        except (Uncertain, TooCostly):
            gap = 1
        if gap is None:
            return None
        total += gap
    return total / len(worlds) if worlds else 1


def _edits(term: Term, letters: Sequence[Term], numbers: Sequence[Fraction], parent: Term | None) -> Iterator[Edit]:
    """Each edit of one place in the term. `letters` are the variables that have a meaning there."""
    for oddity, new in _changes(term, [x for x in letters if is_number(x.sort)][:_MOST_LETTERS], numbers, parent):
        spend(_BUILDING)
        yield oddity, term, new, new
    inner = [term.var, *letters] if isinstance(term, n.Binder) else letters
    for place in reversed(range(isinstance(term, n.Binder), 0 if isinstance(term, n.Named) else len(term.args))):
        before, (arg, *after) = term.args[:place], term.args[place:]
        if is_number(arg.sort) or arg.sort in (BOOL, VECTOR) or isinstance(arg, n.App | n.Lambda):
            for oddity, old, new, edited in _edits(arg, letters if after else inner, numbers, term):
                spend(_BUILDING)
                oddity += _LEFT if parent is None and not before else 0
                with suppress(SortError):
                    yield oddity, old, new, term.rebuild(*before, edited, *after)


def _changes(
    term: Term, letters: Sequence[Term], numbers: Sequence[Fraction], parent: Term | None
) -> Iterator[tuple[float, Term]]:
    """What may have been meant by this part, each with its oddity."""
    if isinstance(term, n.Relation) and is_number(term.left.sort):
        oddity = _WEAKENING if isinstance(term, n.Eq) else _DIRECTION if parent is None else _SIGN
        yield from ((oddity, relation(*term.args)) for relation in _DIRECTIONS[type(term)])
    if isinstance(term, n.Add | n.Sub):
        yield _SIGN, (n.Sub if isinstance(term, n.Add) else n.Add)(*term.args)
    if not is_number(term.sort):
        return
    match term:
        case n.Num(value):
            near = [2 * value, value / 2, value - 1, value + 1, *numbers, 4 * value, value / 4, value**2]
            idle = (0, 1) if isinstance(parent, n.Mul | n.Pow) else (0,) * isinstance(parent, n.Add | n.Sub)
            near = [x for x in near if x >= 0 and x.denominator <= value.denominator and x not in idle]
            yield from ((_CONSTANT, n.Num(x)) for x in near)
        case n.Mul(first, second) | n.Div(first, second):
            yield _STRAY if second.free else _CONSTANT, first
            rest = second if isinstance(term, n.Mul) else n.ONE / second
            yield _STRAY if first.free else _CONSTANT, _at_front(rest, _negated) if isinstance(first, n.Neg) else rest
            yield _EXPONENT, first / second if isinstance(term, n.Mul) else first * second
        case n.Add(first, n.Num()) | n.Sub(first, n.Num()) | n.Add(n.Num(), first):
            yield _LIMIT, first
        case n.Pow(first, _) | n.Sqrt(first):
            yield _EXPONENT, first
    is_base = isinstance(parent, n.Pow | n.Sqrt) and term is parent.args[0]
    if term.free and not is_base and not isinstance(term, n.Mul | n.Div | n.Neg | n.Pow | n.Sqrt):
        yield from ((_EXPONENT, term**2), (_EXPONENT, n.Sqrt(term)))
    if term.free and term.sort == INT and (isinstance(term, n.Var) or isinstance(parent, n.Fold)):
        yield from ((_LIMIT, term - 1), (_LIMIT, term + 1))
    if isinstance(parent, n.Mul | n.Neg) or (isinstance(parent, n.Div) and term is parent.left):
        return  # a product takes its sign and its factors as a whole
    if not (isinstance(parent, n.Add | n.Sub) and term is parent.right):
        yield _SIGN, _at_front(term, _negated)
    for factor in [n.Num(2)] * (not isinstance(term, n.Num)) + [x for x in letters if x not in term.free]:
        oddity = _DROPPED if factor.free else _TWO
        yield from ((oddity, _at_front(term, partial(_times, factor))), (oddity, term / factor))


def _at_front(term: Term, change: Callable[[Term], Term]) -> Term:
    """The product or quotient with its first factor changed, so that it needs no brackets."""
    return term.rebuild(_at_front(term.left, change), term.right) if isinstance(term, n.Mul | n.Div) else change(term)


def _negated(term: Term) -> Term:
    return term.arg if isinstance(term, n.Neg) else -term


def _times(factor: Term, term: Term) -> Term:
    return _times(-factor, term.arg) if isinstance(term, n.Neg) else factor if term is n.ONE else factor * term
