"""Quick looks at a relation in a few random worlds. They choose what is worth proving, and are no evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from itertools import takewhile
from operator import is_not
from random import Random
from typing import Any

from flint import arb, fmpq

from symbound.kernel.normal import normal, same
from symbound.notes.elaborate.products import multiplied_out
from symbound.prover.stationary import stationary_points
from symbound.refute.worlds.evaluation import TooCostly, WorldEvaluator
from symbound.refute.worlds.linear import Setting, Tailor, is_about_arrays
from symbound.refute.worlds.moments import stated_moments, with_moments
from symbound.refute.worlds.weights import totals, with_weights
from symbound.support.budget import Budget, spend
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, LINEAR, REAL, VECTOR, Fun, Law, Sort, is_number
from symbound.terms.substitution import body_at, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify
from symbound.theories.convexity.values import quadratic
from symbound.theories.inspection import is_scalar, replace, spine, subterms, variables
from symbound.theories.solving import solutions
from symbound.theories.worlds import Distribution, Table, Universe, is_plain

TIE = -1e-9  # the slack of a strict inequality whose sides are equal
_UNIVERSE, _STEPS, _REDRAWS, _MISSES = Universe({}, 3), 8_000, 14, 2
_MOST_ROUNDS, _FURTHER_SEEDS = 5, range(100, 160)
_EFFORT, _MOST_EFFORT = 0.07, 0.5  # for each trial; and after which none is begun, though none was found
_PALETTE = [fmpq(k, 10) for k in (-13, -7, -3, 4, 6, 9, 11, 17)]
_GRID = [n.Num(3**k) / 27 for k in range(7)]
_NO_VALUE = (Uncertain, Undefined, TooCostly, ArithmeticError, KeyError)


@dataclass(frozen=True)
class _Noise:
    """A function with no pattern: its value follows from a hash of its argument."""

    seed: str
    sort: Fun
    signed: bool
    known: dict[str, Any] = field(default_factory=dict, compare=False)

    def at(self, argument: Any) -> Any:
        if (key := _rounded(argument)) not in self.known:
            self.known[key] = _drawn(f"{self.seed}({key})", self.sort.target, self.signed)
        return self.known[key]


def _rounded(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_rounded, value))
    if isinstance(value, Table):
        return _rounded(tuple(value.entries.values()))
    if not isinstance(value, fmpq | arb):
        raise Uncertain
    return f"{float(value):.9g}"


def _drawn(seed: str, sort: Sort, signed: bool) -> Any:
    spend(15)
    random = Random(seed)
    if isinstance(sort, Law):
        return Distribution.of((_drawn(f"{seed}{k}", sort.point, signed), fmpq(random.randint(1, 5))) for k in range(2))
    if sort == n.OBJECTIVE:  # so that it has a gradient, and a minimiser
        size = _UNIVERSE.dimension
        hessian = [fmpq(random.randint(-9, 9) + 30 * (i == j), 41) for i in range(size) for j in range(size)]
        return quadratic(tuple(hessian), _drawn(f"{seed} slope", VECTOR, signed))
    if isinstance(sort, Fun):
        is_class = sort.target == BOOL and sort.source in (REAL, VECTOR)
        members = {_drawn(f"{seed}{k}", sort.source, signed): True for k in range(2 * is_class)}
        return Table(members, False) if is_class else _Noise(seed, sort, signed)
    if sort in LINEAR:
        scale = 130 if seed.startswith(("1:", "4:")) else 23  # a wrong power shows only in long or only in short ones
        return tuple(fmpq(random.randint(-40, 40), scale) for _ in _UNIVERSE.default(sort))
    if sort != REAL:
        return random.random() < 0.5 if sort == BOOL else fmpq(random.randint(2, 3))
    return fmpq(random.randint(5, 96), 101) * (random.choice((-1, 1)) if signed else 1)


class Trial:
    """Values for every variable, and for some atoms, that were changed until the premises held."""

    def __init__(self, seed: int, claim: Term, budget: Budget, premises: Sequence[Term] = ()) -> None:
        self._seed, self._evaluator = seed, WorldEvaluator(_UNIVERSE, budget)
        self._values: dict[Term, Any] = {}
        self._set: dict[Term, Term] = {}  # atoms that were given a value, each with a variable for it
        self._known: dict[Term, tuple[list[Any], Any]] = {}  # a term's value, after those of its variables
        self._random, self._claim, self._sizes = Random(seed), claim, list[Term]()
        self._misses: Counter[Term] = Counter()  # how often a premise could not be mended
        self.cost = 0.0  # the effort of its costliest value
        self._may_differ = False  # whether those sizes do
        self._fixed: dict[Term, Term] | None = None  # the counts, once atoms are given values by fiat
        self._summed: set[n.Var] = set()
        self._met: set[Term] = set()  # what is said of every round, once each instance holds
        if isinstance(claim, n.Eq):  # the same supremum on both sides may as well be over a few points
            left, right = ({x.among for x in subterms(side) if isinstance(x, n.Extremum)} for side in claim.args)
            shared = {*map(normal, left)} & {*map(normal, right)}
            classes = [x for x in left | right if isinstance(x, n.Lambda) and normal(x) in shared]
            self._set = {x: n.Var(f"%{normal(x).digest}", x.sort) for x in classes}
        is_smooth = any(isinstance(x, n.Extremum) and stationary_points(x) for x in subterms(claim))
        self._has_grid = (is_smooth or isinstance(claim, n.Le | n.Lt | n.Ge | n.Gt)) and _on_grid(claim) is not claim
        counted = [part for part in subterms(claim) if isinstance(part, n.Fold | n.Independent)]
        self._counts = {x for part in counted for limit in part.args[1:3] for x in limit.free if x.sort == INT}
        self._counts |= {x for premise in premises if isinstance(premise, n.ForAll) for x in premise.body.left.free}

    @property
    def is_a_world(self) -> bool:
        """Whether each sum and expectation has the value that its parts give it."""
        is_own = all(isinstance(atom, n.App) and atom.function.sort != n.OBJECTIVE for atom in self._set)
        is_summed = any(spine(atom)[0] in self._summed for atom in self._set)  # where its value is not seen
        return is_own and not (self._has_grid or is_summed)

    def holds(self, relation: Term) -> bool:
        return (slack := self.slack(relation)) is not None and slack >= 0

    def breaks(self, relation: Term) -> bool:
        """A relation with no value is neither broken nor known to hold."""
        return (self.slack(relation) or 0) < 0

    def meets(self, premises: Sequence[Term]) -> bool:
        """The edge of a strict inequality will do."""
        return all((self.slack(premise) or 0) >= TIE for premise in premises)

    def is_known_to_meet(self, premises: Sequence[Term]) -> bool:
        return self.meets(premises) and all(self.slack(premise) is not None for premise in premises)

    def _draw(self, variable: n.Var, random: Random) -> Any:
        if variable in self._sizes:
            is_smaller = self._may_differ and (self._sizes.index(variable) + self._seed // 2) % 2
            return fmpq(_UNIVERSE.dimension - is_smaller)
        if variable.sort == INT:
            return fmpq(random.choice((2, 3, 3, 4) if variable in self._counts else (1, 2, 3, 5, 7, 12, 40, 150, 1000)))
        if variable.sort != REAL:
            return _drawn(f"{self._seed % 6}:{random.random()}", variable.sort, self._seed % 3 == 2)
        size = fmpq(random.randint(5, 96), 101) * random.choice((1, 1, 1, 7, 7, fmpq(1, 9), 60))
        return -size if self._seed % 3 == 2 and random.random() < 0.4 else size

    def value(self, term: Term) -> Any:
        """None if it has none."""
        term = _on_grid(term) if self._has_grid else term
        term = replace(self._spelled_out(term), self._set) if self._set else term
        for variable in term.free - self._values.keys():
            self._values[variable] = self._draw(variable, Random(f"{self._seed}{variable.name}"))
        values = [self._values[variable] for variable in term.free]
        old, result = self._known.get(term, (None, None))
        if old is None or any(map(is_not, old, values)):
            self._evaluator.steps_left, result, effort = _STEPS, None, Budget()
            with suppress(*_NO_VALUE):
                result = certify(lambda: self._evaluator.value(term, self._values), [96])
            self._known[term], self.cost = (values, result), max(self.cost, effort.spent)
        return result

    def slack(self, relation: Term) -> float | None:
        """By what share of its sides a relation holds: 0 if they are equal, and negative if it fails."""
        if relation in self._met:
            return 0.0
        if isinstance(relation, n.Eq | n.Precedes) and relation.left.sort in LINEAR:
            return self._distance(relation)
        if not (isinstance(relation, n.Relation) and is_number(relation.left.sort)):
            return None if (truth := self.value(relation)) is None else 1 if truth else -1
        left, right = (self.value(side) for side in relation.args)
        if left is None or right is None:
            return None
        size = abs(arb(left)) + abs(arb(right))
        gap = float(arb(right - left) / size) if size > 0 and 0 not in arb(right - left) else 0.0
        gap = 0.0 if not abs(gap) > 1e-12 else -gap if isinstance(relation, n.Ge | n.Gt) else gap
        if not gap and (rest := _without_shared(relation)) is not relation:  # which may dwarf the difference
            return self.slack(rest)
        if isinstance(relation, n.Ne | n.Lt | n.Gt) and not gap:
            return TIE
        return -abs(gap) if isinstance(relation, n.Eq) else abs(gap) if isinstance(relation, n.Ne) else gap

    def _distance(self, relation: Term) -> float | None:
        left, right = (self.value(side) for side in relation.args)
        if left is None or right is None:
            return None
        gap = max(float(abs(arb(a - b))) for a, b in zip(left, right, strict=True))
        gap /= max(float(abs(arb(x))) for x in (*left, *right)) or 1
        if gap < 1e-12:
            return 0.0
        holds = isinstance(relation, n.Precedes) and self.value(relation)
        return None if holds is None else gap if holds else -gap

    def _tailor(self, setting: Setting, premises: Sequence[Term]) -> list[Term]:
        """Change vectors, matrices and functions to meet what is said of them. Gives what is still unmet."""
        about = [x for x in premises if isinstance(x, n.Relation) and any(y.sort in LINEAR for y in subterms(x))]
        about = [x for x in dict.fromkeys([*filter(is_about_arrays, premises), *about]) if not _has_chance(x)]
        about = [x for x in about if is_about_arrays(x) or not any(isinstance(side, n.Var) for side in x.args)]
        tailor = Tailor(setting, self._evaluator, self._random, _PALETTE)
        for premise in about * 2:
            if self._misses[premise] >= _MISSES * (1 + 2 * is_about_arrays(premise)) or not self.breaks(premise):
                continue
            self._misses[premise] += 1
            keep = [other for other in about if self.holds(other)]
            with suppress(*_NO_VALUE):
                self._evaluator.steps_left = 5 * _STEPS
                mended = certify(partial(tailor.mended, premise, self._values, {}, keep), [96])
                self._values.update(mended or {})
                self._misses[premise] -= bool(mended)
        return [premise for premise in about if is_about_arrays(premise) and self.breaks(premise)]

    def _spelled_out(self, term: Term) -> Term:
        """With short sums written out and products multiplied out, so that each atom has one spelling."""
        if not self._fixed:
            return term if self._fixed is None else multiplied_out(term)
        term = _term_by_term(substitute(term, self._fixed))
        return term.rebuild(*map(normal, term.args)) if isinstance(term, n.Relation) else normal(term)

    def meet_by_fiat(self, claims: Sequence[Term], tight: Sequence[Term]) -> bool:
        """Vectors and sequences that meet many inequalities are slow to find, so atoms are just given values."""
        general = [claim for claim in claims if isinstance(claim, n.ForAll)]
        counts = {x: self.value(x) for claim in general for x in variables(claim.body.left) if x is not claim.var}
        if any(x.sort != INT or value is None or value > _MOST_ROUNDS for x, value in counts.items()):
            return False
        self._fixed, instances = {x: n.Num(int(value)) for x, value in counts.items()}, dict[Term, bool]()
        for claim in sorted(claims, key=lambda claim: claim not in tight):
            rounds = [body_at(claim, n.Num(k)) for k in range(_MOST_ROUNDS + 1)] if claim in general else []
            for each in [x.right for x in rounds if self.value(x.left)] if rounds else [claim]:
                instances.setdefault(self._spelled_out(each), claim in tight or isinstance(each, n.Eq))
        taken: set[Term] = set()
        for relation, is_exact in [*instances.items()] * 2:
            atoms = [atom for atom in _atoms(relation) if not isinstance(atom, n.Var)]
            if self.slack(relation) != 0 and (is_exact or self.breaks(relation)):
                aim = relation if is_exact else self._with_room(relation)
                any(self._solve_for(x, aim) for x in sorted(atoms, key=lambda x: (x in taken, _is_square(x))))
            taken.update(atoms)
        is_met = self.meets([*instances]) and all(abs(self.slack(x) or 0) < 1e-6 for x in instances if instances[x])
        self._met = {*general}
        return is_met

    def meet(self, premises: Sequence[Term], tight: Sequence[Term], budget: Budget) -> bool:
        """Those in `tight` are made to hold with nothing to spare."""
        solved = [
            *tight,
            *[premise for premise in premises if isinstance(premise, n.Eq) and is_number(premise.left.sort)],
        ]
        checked = [premise for premise in premises if is_scalar(premise)]
        setting = Setting((self._claim, *premises))
        self._sizes = setting.sizes
        self._summed = {x for part in subterms(self._claim, *premises) if isinstance(part, n.Fold) for x in part.free}
        is_sequence = any(head.sort not in LINEAR for head in setting.shapes)
        self._may_differ = self._seed % 2 == 1 and len(self._sizes) > 1 and not (is_sequence or setting.is_curved)
        options = [premise for premise in checked if isinstance(premise, n.Or) and isinstance(premise.right, n.Eq)]
        for attempt in range(_REDRAWS):
            if attempt and budget.is_spent:
                break
            taken: set[Term] = set()
            self._weigh(premises)
            for premise in filter(self.breaks, options):
                self._solve(self._random.choice([x for x in premise.args if isinstance(x, n.Eq)]), set())
            self._tailor(setting, premises if solved else [])  # before any inner product is given a value by fiat
            for premise in solved:
                if self.slack(premise) != 0:
                    self._solve(premise, taken, at_any_cost=premise in tight)
                taken.update(_atoms(premise) if premise in tight and len(tight) > 2 else ())
            unmet = [p for p in checked if (slack := self.slack(p)) is None or (slack < 0 and p not in solved)]
            if not (unmet := unmet or self._tailor(setting, premises)):
                for premise in premises:  # one about unknown things is met by giving one of them a value
                    if isinstance(premise, n.Le | n.Ge | n.Lt | n.Gt) and not (
                        premise in checked or self.meets([premise])
                    ):
                        self._solve(self._with_room(premise), taken)
                    elif isinstance(premise, n.App) and isinstance(among := self.value(premise.function), Table):
                        members = {member: True} if is_plain(member := self.value(premise.arg)) else {}
                        self._values[premise.function] = Table({**among.entries, **members}, False)
                return self.meets(checked) and all(abs(self.slack(premise) or 0) < 1e-6 for premise in tight)
            if self._may_differ and isinstance(unmet[0], n.Invertible):  # they are the wrong way round
                return False
            if self._turn_sign(unmet[0]) or (attempt and self._raise_size(unmet[0])):
                continue
            culprits = variables(*unmet[:2])
            for variable in variables(*culprits, *[premise for premise in solved if premise.free & {*culprits}]):
                self._values[variable] = self._draw(variable, self._random)
            if attempt > 3 and isinstance(unmet[0], n.Le | n.Ge):
                self._solve(unmet[0], taken)
        return False

    def _turn_sign(self, premise: Term) -> bool:
        """Few draws are negative, and solving a <= 0 would make the trial a special case."""
        letter, *others = premise.free or [n.ZERO]
        if others or letter.sort != REAL or not isinstance(premise, n.Le | n.Lt | n.Ge | n.Gt):
            return False
        if not (letter in premise.args and n.ZERO in premise.args and self._values[letter]):
            return False
        self._values[letter] = -self._values[letter]
        return True

    def _raise_size(self, premise: Term) -> bool:
        """Few draws meet a lower bound on a sample size."""
        if not isinstance(premise, n.Le | n.Lt | n.Ge | n.Gt):
            return False
        bound, size = premise.args if isinstance(premise, n.Le | n.Lt) else premise.args[::-1]
        if not isinstance(size, n.Var) or size in bound.free or size in self._counts or size in self._sizes:
            return False
        if not bound.free or not isinstance(least := self.value(n.Floor(abs(bound))), fmpq):
            return False
        self._values[size] = least + 1
        return True

    def _weigh(self, premises: Sequence[Term]) -> None:
        sums = [(function, total) for function, total in totals(premises) if self.value(total) is not None]
        moments = stated_moments(premises)
        for value in (value for stated in moments.values() for value in stated.values()):
            self.value(value)  # which draws its variables
        for mend in (partial(with_weights, sums), partial(with_moments, moments)):
            with suppress(*_NO_VALUE):
                self._values |= certify(partial(mend, self._values, self._evaluator, self._random), [96])

    def _with_room(self, relation: Term) -> Term:
        """The relation with its right side moved inwards, so that meeting it exactly leaves something to spare."""
        is_lowered = isinstance(relation, n.Le | n.Lt) == ((self.value(relation.right) or 0) > 0)
        return relation.rebuild(relation.left, relation.right * (3 if is_lowered else 5) / 4)

    def _solve(self, relation: Term, taken: set[Term], *, at_any_cost: bool = False) -> None:
        """A sum or an inner product follows from its parts, unless one of them occurs nowhere else."""
        atoms = _atoms(relation)
        self._random.shuffle(atoms)
        is_moment = isinstance(relation, n.Eq) and isinstance(relation.left, n.Expect)

        def is_bound(atom: Term) -> bool:
            others = [other for other in atoms if other is not atom and not isinstance(other, n.Var)]
            if unfold(atom) is not atom:  # a norm
                return True
            return not isinstance(atom, n.App) and atom.free <= frozenset().union(*[other.free for other in others])

        def is_spelled_otherwise(atom: Term) -> bool:
            """Then the claim would not see a value that it was given."""
            is_whole = isinstance(relation, n.Eq) and isinstance(atom, n.Binder)
            return is_whole and any(
                not is_number(x.sort) for x in atom.free & replace(self._claim, {atom: n.ZERO}).free
            )

        def rank(atom: Term) -> tuple[bool, bool, int, bool]:
            """A letter that names a moment follows from it. Otherwise what stands alone is solved for."""
            place = relation.args.index(atom) if atom in relation.args else 2
            place = 3 if is_moment and not place else place
            return is_bound(atom), is_spelled_otherwise(atom), place, isinstance(atom, n.Var)

        for atom in sorted(atoms, key=rank):
            may_be_set = at_any_cost or isinstance(atom, n.Var) or not is_bound(atom)
            if atom not in taken and may_be_set and self._solve_for(atom, relation):
                taken.update(atoms if len(atoms) < 3 else [atom])
                return

    def _solve_for(self, atom: Term, relation: Term) -> bool:
        unknown = atom if isinstance(atom, n.Var) else n.Var(f"%{atom.digest}")
        if atom.sort != REAL or (atom is not unknown and is_scalar(atom)):  # a formula has the value that it has
            return False
        left, right = (replace(side, {atom: unknown}) for side in relation.args)
        left = left.arg if isinstance(left, n.Abs) and unknown not in right.free else left
        for solution in solutions(left, right, unknown):
            if (value := self.value(solution)) is not None and not (_is_square(atom) and value < 0):
                self._values[unknown] = value
                alike = [x for x in _atoms(self._claim) if isinstance(x, n.Binder) and same(x, atom)]
                self._set |= {} if atom is unknown else dict.fromkeys([atom, *alike], unknown)
                return True
        return False


@lru_cache(maxsize=1 << 10)
def _on_grid(term: Term) -> Term:
    """With each supremum or infimum over numbers taken over a few of them, so that it has a value."""
    match term:
        case n.Extremum(among=n.Lambda(x, n.Gt(y, n.ZERO) | n.Ge(y, n.ZERO))) if x is y and x.sort == REAL:
            points = [*map(abs, stationary_points(term)), *_GRID]
        case n.Extremum(among=n.Lambda(_, n.TRUE)):
            points = [*stationary_points(term)]
        case _:
            points = []
    if points:
        return reduce(n.Max if isinstance(term, n.Sup) else n.Min, [body_at(term, at) for at in points])
    return term if isinstance(term, n.Binder) or not term.args else term.rebuild(*map(_on_grid, term.args))


@lru_cache(maxsize=1 << 10)
def _without_shared(relation: Term) -> Term:
    left, right = relation.args
    while type(left) is type(right) and isinstance(left, n.Add | n.Sub) and left.left is right.left:
        left, right = (side.right if isinstance(side, n.Add) else -side.right for side in (left, right))
    return relation if left is relation.left else relation.rebuild(left, right)


def _is_square(atom: Term) -> bool:
    return isinstance(atom, n.Inner) and atom.left is atom.right


def _term_by_term(term: Term) -> Term:
    if (
        isinstance(term, n.Sum)
        and is_number(term.sort)
        and isinstance(low := normal(term.low), n.Num)
        and isinstance(high := normal(term.high), n.Num)
    ):
        places = range(int(low.value), int(high.value) + 1)
        if len(places) <= _MOST_ROUNDS + 1:
            return reduce(n.Add, [n.ZERO, *[_term_by_term(body_at(term, n.Num(k))) for k in places]])
    return term if isinstance(term, n.Binder) or not term.args else term.rebuild(*map(_term_by_term, term.args))


def is_about_rounds(term: Term) -> bool:
    """Whether it ties several quantities together for each index of a range, and says nothing of single outcomes."""
    match term:
        case n.ForAll(k, n.Implies(among, n.Le() | n.Ge() | n.Lt() | n.Gt() | n.Eq() as relation)) if k.sort == INT:
            return is_scalar(among) and sum(not isinstance(x, n.Var) for x in _atoms(relation)) > 1
    return False


def _compares_products(term: Term) -> bool:
    if not isinstance(term, n.Le | n.Ge | n.Lt | n.Gt | n.Eq) or not is_number(term.left.sort):
        return False
    return any(arg.sort in LINEAR for atom in _atoms(term) for arg in atom.args)


def _has_chance(term: Term) -> bool:
    return any(isinstance(part, n.Expect) for part in subterms(term))


def _atoms(term: Term) -> list[Term]:
    if isinstance(term, n.Var | n.Binder | n.App | n.Measurement):
        return [term]
    return list(dict.fromkeys(atom for arg in term.args for atom in _atoms(arg)))


def trials(
    claim: Term,
    premises: Sequence[Term],
    tight: Sequence[Term],
    count: int,
    budget: Budget,
    claims: Collection[Term] = (),
) -> list[Trial]:
    """`claims` are those of the premises that the text has only claimed."""
    found, share = list[Trial](), budget.share(at_most=_EFFORT * count)
    most = budget.share(at_most=_MOST_EFFORT)
    by_fiat = _met_by_fiat(premises, claims)
    premises, edges = ([term for term in terms if term not in by_fiat] for terms in (premises, tight))
    for seed in range(2 * count):
        if len(found) == count or seed > 2 + 3 * len(found) or (share if found else most).is_spent:
            break
        trial = Trial(seed, claim, budget, by_fiat)
        found += [trial] * (trial.meet(premises, edges, share) and (not by_fiat or trial.meet_by_fiat(by_fiat, tight)))
    return found


def further_trials(claim: Term, premises: Sequence[Term], budget: Budget, claims: Collection[Term]) -> Iterator[Trial]:
    """With other seeds, for as long as the budget lasts."""
    by_fiat = _met_by_fiat(premises, claims)
    for seed in takewhile(lambda _: not budget.is_spent, _FURTHER_SEEDS):
        trial = Trial(seed, claim, budget, by_fiat)
        if trial.meet([term for term in premises if term not in by_fiat], [], budget):
            yield from [trial] * (not by_fiat or trial.meet_by_fiat(by_fiat, []))


def _met_by_fiat(premises: Sequence[Term], claims: Collection[Term]) -> list[Term]:
    return [x for x in premises if (x in claims and _compares_products(x)) or is_about_rounds(x)]
