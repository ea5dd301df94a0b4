"""A general theorem, ready to be instantiated at the terms of a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, count, islice, product

from symbound.kernel import Theorem, logic
from symbound.prover.atoms import atoms, is_quantified
from symbound.prover.matching import Assignment, match
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import SortError
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inference import follows, pushed_negation
from symbound.theories.inspection import conjuncts, spine, subterms, variables
from symbound.theories.lemma import Fact, Hint

_MOST_INSTANCES = 24


def plain_name(variable: n.Var) -> str:
    """As it is written in a call, where `lambda` cannot stand."""
    name = variable.name.lstrip("?")
    return "lam" if name in ("lambda", "lamda") else name


@dataclass(frozen=True, eq=False)
class Schema:
    theorem: Theorem  # premises imply conclusion; the unknowns are free
    start: Assignment
    quantified: tuple[n.Var, ...]
    hint: Hint | None = None  # what it was made from, if it was offered
    _matched: dict[Term, list[Assignment]] = field(default_factory=dict, init=False)
    _extended: dict[object, dict[Term, list[Assignment]]] = field(default_factory=dict, init=False)
    _instances: dict[object, Theorem | None] = field(default_factory=dict, init=False)

    @property
    def conclusion(self) -> Term:
        conclusion: Term = self.theorem.conclusion.right
        return conclusion

    @cached_property
    def triggers(self) -> list[Term]:
        """The parts to look for in a goal, those that settle most unknowns first."""
        kinds = n.App | n.Binder | n.Measurement
        found = [atom for atom in atoms(self.conclusion) if self.start.open_in(atom)]
        found = [atom for atom in found if isinstance(atom, kinds)] or found
        found += [
            atom for atom in atoms(self.theorem.conclusion.left) if isinstance(atom, n.App) and atom.sort == n.TRUE.sort
        ]
        found = [atom for atom in found if self.start.open_in(atom)]
        found = [atom for atom in found if not (self.start.polymorphic and self._has_unknown_head(atom))]
        return sorted(found, key=lambda atom: (self._has_unknown_head(atom), -len(self.start.open_in(atom))))

    @cached_property
    def is_guessed(self) -> bool:
        """Whether some unknown is in no trigger, so that any variable at hand is tried for it."""
        return bool(self.start.open_in(self.theorem.conclusion).difference(*[part.free for part in self.triggers]))

    def _has_unknown_head(self, atom: Term) -> bool:
        return spine(atom)[0] in self.start.open_in(atom)

    def instance(self, state: Assignment) -> Theorem | None:
        """The theorem at these values, if they fit together."""
        key = frozenset([*state.values.items(), *state.spaces.items()])
        if key not in self._instances:
            try:
                self._instances[key] = logic.instantiate(self.theorem, state.values, state.spaces)
            except SortError:
                self._instances[key] = None
        return self._instances[key]

    @cached_property
    def _covering(self) -> list[Term]:
        whole = self.start.open_in(self.theorem.conclusion)
        covering = [trigger for trigger in self.triggers if self.start.open_in(trigger) == whole]
        return [trigger for trigger in covering if not self._has_unknown_head(trigger)] or covering

    @cached_property
    def _kinds(self) -> set[type[Term]]:
        return set(map(type, self._covering))

    @cached_property
    def _variables(self) -> list[n.Var]:
        return variables(self.theorem.conclusion)

    def _matches_at(self, target: Term) -> list[Assignment]:
        if target not in self._matched:
            found = [state for trigger in self._covering for state in _matches(trigger, [target], self.start, False)]
            self._matched[target] = found
        return self._matched[target]

    def _extensions(self, state: Assignment, trigger: Term, targets: Sequence[Term]) -> Iterator[Assignment]:
        known = self._extended.setdefault((trigger, *state.values.items(), *state.spaces.items()), {})
        for target in targets:
            if (found := known.get(target)) is None:
                found = known[target] = _matches(trigger, [target], state, False)
            yield from found

    def exact_matches(self, targets: Sequence[Term], known: Sequence[n.Var]) -> Iterator[Assignment]:
        """Values at which parts of the schema are among `targets`. Unknowns in no such part range over `known`."""
        if self._covering:
            likely = (target for target in targets if type(target) in self._kinds)
            return iter([*islice(chain.from_iterable(map(self._matches_at, likely)), 2 * _MOST_INSTANCES)])
        else:
            states = [self.start]
            for trigger in self.triggers:
                alike = [target for target in targets if type(target) is type(trigger)]
                found = (self._extensions(s, trigger, alike) if s.open_in(trigger) else [s] for s in states)
                states = list(islice((state for some in found for state in some), _MOST_INSTANCES))
        return islice((full for state in states for full in self._completions(state, known, ())), _MOST_INSTANCES)

    def at_variables(self, known: Sequence[n.Var]) -> Iterator[Assignment]:
        return islice(self._completions(self.start, known, ()), _MOST_INSTANCES)

    def guesses(
        self,
        goal: Term,
        targets: Sequence[Term],
        local: Sequence[n.Var],
        scope: Iterable[n.Var],
        known: Sequence[Schema] = (),
    ) -> Iterator[Assignment]:
        """Values worth trying for a theorem that the author named.

        An unknown left over keeps its name or, if it is an end of a range, takes the end that is `known`.
        """
        states = [] if self.triggers and not self.start.open_in(self.conclusion) else [self.start]
        states += match(self.conclusion, goal, self.start, False)
        for trigger in self.triggers:
            for state in _matches(trigger, targets, self.start, False) or _matches(trigger, targets, self.start, True):
                states.append(state)
                for other in self.triggers:
                    if state.open_in(other):
                        states += _matches(other, targets, state, False)
        states += match(self.conclusion, goal, self.start, True)
        namesakes = list(scope)
        states = [ranged for state in states for ranged in self._with_ranges(state, known, namesakes)]
        return (full for state in states for full in islice(self._completions(state, local, namesakes), 6))

    @cached_property
    def has_quantified_premise(self) -> bool:
        return is_quantified(self.theorem.conclusion.left)

    @cached_property
    def _ranges(self) -> list[tuple[n.Var, Term, n.Var]]:
        """Each low <= term <= high that a premise asks for, where both ends are unknowns."""
        found = []
        for part in subterms(self.theorem.conclusion.left):
            match part:
                case n.And(n.Le(n.Var() as low, term), n.Le(again, n.Var() as high)) if term is again:
                    found += [(low, term, high)] if {low, high} <= self.start.unknowns else []
        return found

    def _with_ranges(self, state: Assignment, known: Sequence[Schema], scope: Sequence[n.Var]) -> Iterator[Assignment]:
        """The state, then the same with the ends that the hypotheses state. Failing those and names, 0 and 1."""
        yield state
        ranged, names = state, {x.name for x in scope}
        for low, pattern, high in self._ranges:
            if not ranged.open_in(pattern):
                term = substitute(pattern, state.values, state.spaces)
                for end, is_upper in ((low, False), (high, True)):
                    usual = None if end.name in names else n.ONE if is_upper else n.ZERO
                    if ranged.open_in(end) and (value := next(_limits(term, is_upper, known), usual)):
                        ranged = ranged.with_value(end, value) or ranged
        if ranged is not state:
            yield ranged

    def _completions(self, state: Assignment, local: Sequence[n.Var], scope: Sequence[n.Var]) -> Iterator[Assignment]:
        missing = [x for x in self._variables if x in state.unknowns and x not in state.values]
        options = []
        for unknown in missing:
            namesakes = [x for x in scope if x.name == unknown.name.lstrip("?") and state.with_value(unknown, x)]
            options.append(namesakes or [x for x in reversed(local) if x.sort == unknown.sort])
        for values in product(*options):
            full: Assignment | None = state
            for unknown, value in zip(missing, values, strict=True):
                full = full and full.with_value(unknown, value)
            if full:
                yield full


def _limits(term: Term, is_upper: bool, known: Sequence[Schema]) -> Iterator[Term]:
    """What general facts say that the term is at most, or at least."""
    for schema in known:
        for part in conjuncts(unfold(schema.conclusion)):
            if isinstance(part, n.Le | n.Lt | n.Ge | n.Gt):
                small, large = part.args if isinstance(part, n.Le | n.Lt) else part.args[::-1]
                options = [(small, large) if is_upper else (large, small)]
                options += [(small.arg, large if is_upper else -large)] if isinstance(small, n.Abs) else []
                for limited, limit in options:
                    for state in match(limited, term, schema.start, False):
                        if not state.open_in(limit):
                            yield substitute(limit, state.values)


def _matches(trigger: Term, targets: Sequence[Term], state: Assignment, lenient: bool) -> list[Assignment]:
    head, kind = spine(trigger)[0], type(trigger)
    is_rigid = isinstance(head, n.Var) and head not in state.unknowns
    alike = [t for t in targets if type(t) is kind and (not is_rigid or spine(t)[0] is head)]
    return [found for target in alike for found in match(trigger, target, state, lenient)]


@lru_cache(maxsize=1 << 12)
def schemas(theorem: Theorem, general: bool, deepest: int | None = None) -> tuple[Schema, ...]:
    """A theorem's conjuncts, opened up; past the first `deepest`, each 'for all' is left as it is.

    If `general`, its free variables and its spaces are unknowns too.
    """
    free = theorem.conclusion.free if general else frozenset()

    def opened(theorem: Theorem, premises: list[Term], quantified: tuple[n.Var, ...]) -> Iterator[Schema]:
        formula = unfold(theorem.conclusion)
        if isinstance(formula, n.ForAll) and len(quantified) != deepest:
            names = ("?" * marks + formula.var.name for marks in count(1))
            taken = {x.name for x in formula.free.union(quantified, *[h.free for h in theorem.hypotheses])}
            unknown = n.Var(next(name for name in names if name not in taken), formula.var.sort)
            yield from opened(logic.specialise(theorem, unknown), premises, (*quantified, unknown))
        elif isinstance(formula, n.Implies):
            premises = [*premises, formula.left]
            yield from opened(logic.modus_ponens(theorem, logic.assume(formula.left)), premises, quantified)
        elif isinstance(formula, n.And) and is_quantified(formula):
            for half in logic.split(theorem):
                yield from opened(half, premises, quantified)
        elif (pushed := pushed_negation(formula)) is not None and (restated := follows(pushed, theorem)):
            yield from opened(restated, premises, quantified)
        else:
            yield Schema(_gathered(premises, theorem), Assignment(free.union(quantified), general), quantified)

    return tuple(opened(theorem, [], ()))


def _gathered(premises: list[Term], theorem: Theorem) -> Theorem:
    """One implication from all the premises, in place of a hypothesis for each."""
    premises = [premise for premise in dict.fromkeys(premises) if premise is not n.TRUE]
    whole = rest = logic.assume(all_of(premises))
    for premise in premises:
        first, rest = logic.split(rest) if premise is not premises[-1] else (rest, rest)
        theorem = logic.modus_ponens(logic.discharge(premise, theorem), first)
    if n.TRUE in theorem.hypotheses:
        theorem = logic.modus_ponens(logic.discharge(n.TRUE, theorem), logic.evident(n.TRUE))
    return logic.discharge(whole.conclusion, theorem)


def variable_names(theorem: Theorem) -> list[str]:
    """The names under which a hint can give values to a general theorem."""
    return sorted({plain_name(unknown) for schema in schemas(theorem, True) for unknown in schema.start.unknowns})


def schemas_of(hint: Hint, theorem: Theorem, *, whole: bool = False) -> list[Schema]:
    """The hint's schemas, with the values that the author gave."""
    name, result = hint.source.name or "this fact", []
    unused = {key for key, _ in hint.named}
    found = schemas(theorem, not isinstance(hint.source, Fact), len(hint.values) if whole else None)
    if not whole and len(hint.values) > max(len(schema.quantified) for schema in found):
        raise InputError(f"{name} has fewer than {len(hint.values)} 'for all' variables; give the others by name")
    for schema in found:
        by_name = {plain_name(unknown): unknown for unknown in sorted(schema.start.unknowns, key=str, reverse=True)}
        given = [*zip(schema.quantified, hint.values, strict=False)]
        given += [(by_name[key], value) for key, value in hint.named if key in by_name]
        unused -= by_name.keys()
        state = schema.start
        for unknown, value in given:
            if (extended := state.with_value(unknown, value)) is None:
                raise InputError(
                    f"in {name}, {plain_name(unknown)} is of sort {unknown.sort}, but `{value}` is {value.sort}"
                )
            state = extended
        result.append(Schema(schema.theorem, state, schema.quantified, hint))
    if unused and not whole:
        names = sorted({plain_name(unknown) for schema in found for unknown in schema.start.unknowns})
        raise InputError(f"{name} has no variable {', '.join(sorted(unused))}; it has {', '.join(names) or 'none'}")
    return result
