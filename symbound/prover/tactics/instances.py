"""Finding the facts that bear on a goal: instances of hypotheses and hints, and what its atoms mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import value_of
from symbound.prover.atoms import atoms, free_standing, has_binder, is_quantified, opaque_atoms
from symbound.prover.context import Context
from symbound.prover.matching import Assignment
from symbound.prover.schema import Schema
from symbound.prover.search import Fit, Hints, Search
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT, Fun, is_number
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories import operators as n
from symbound.theories.inference import apply, parts
from symbound.theories.inspection import conjuncts
from symbound.theories.probability.definition import sign_expectation, sign_support
from symbound.theories.sums.definition import fold_recursion
from symbound.theories.sums.power_lemmas import equal_factors
from symbound.theories.vectors.definition import inner_nonnegative

_ROUNDS = 3  # an instance brings new atoms, which call for further instances
_SHORT_FOLD = 12  # sums up to this length are written out


def _targets(formulas: Sequence[Term]) -> list[Term]:
    return list(
        dict.fromkeys(atom for formula in formulas for form in (formula, normal(formula)) for atom in atoms(form))
    )


def _is_plain(premise: Term) -> bool:
    """Whether arithmetic can deal with a premise where it stands."""
    in_sample = any(
        isinstance(atom, n.App) and isinstance(atom.function, n.Support) and isinstance(atom.arg.sort, Fun)
        for atom in atoms(premise)
    )
    return not (has_binder(premise) or in_sample)


def discharged(
    search: Search, context: Context, instance: Theorem, hints: Sequence[Schema], eager: bool
) -> Theorem | None:
    """The instance, rid of the premises that need a proof of their own. Unless `eager`, plain ones stay."""
    premises = conjuncts(instance.conclusion.left)
    if not eager and any(normal(premise) is n.FALSE for premise in premises):  # such as a place outside its range
        return None
    proved, kept = [], []
    for premise in sorted(premises, key=lambda premise: not _is_plain(premise)):
        theorem = context.facts.get(normal(premise))
        if theorem is None and (eager or not _is_plain(premise)):
            theorem = search.solve(context, premise, hints)
        if theorem is not None:
            proved.append(theorem)
        elif _is_plain(premise) and not eager:
            kept.append(premise)
        else:
            search.unmet.append(premise)
            return None
    if not kept:
        return apply(instance, *proved)
    rest = logic.assume(all_of(kept))
    return logic.discharge(rest.conclusion, apply(instance, *proved, *parts(rest)))


def hinted(search: Search, context: Context, goal: Term, hints: Sequence[Schema]) -> Iterator[tuple[Schema, Theorem]]:
    """The instances of the hints that speak of the goal's atoms, and whose premises can be proved."""
    targets, wanted, seen = _targets([goal]), opaque_atoms(goal), set()
    in_scope = context.variables | goal.free
    if search.depth == 1:  # for the step itself, a hint may instead speak of an earlier fact
        wanted = wanted.union(*map(opaque_atoms, context.facts))
    for schema in hints:
        others = [other for other in hints if other is not schema]
        for state in schema.guesses(goal, targets, context.introduced, in_scope, context.schemas):
            if (instance := schema.instance(state)) is None:
                continue
            conclusion = instance.conclusion.right
            if normal(conclusion) in seen or not conclusion.free <= in_scope:
                continue
            own = opaque_atoms(conclusion)
            binders = {atom for atom in own if isinstance(atom, n.Binder) and not isinstance(atom, n.Lambda)}
            subject = binders or own
            is_fixed = not schema.start.open_in(schema.theorem.conclusion)
            if normal(conclusion) is n.TRUE or (subject and subject.isdisjoint(wanted) and not is_fixed):
                continue
            theorem = context.facts.get(normal(conclusion))
            theorem = theorem or discharged(search, context, instance, others, eager=True)
            if schema.hint and _bears_on(conclusion, goal, context, is_step=search.depth == 1):
                unmet = None if theorem else search.unmet[-1]
                search.fits.append(Fit(schema.hint, context, search.depth, same(conclusion, goal), unmet))
            if theorem:
                seen.add(normal(conclusion))
                yield schema, logic.restate(theorem, conclusion)


def with_hints(search: Search, context: Context, goal: Term, hints: Hints) -> list[tuple[Schema, Theorem]]:
    routine = search.schemas(search.routine(goal))
    return [*hinted(search, context, goal, hints), *hinted(search, context, goal, routine)]


def directly(search: Search, context: Context, goal: Term) -> Theorem | None:
    """A goal that needs no more than instances of what is known."""
    if isinstance(goal, n.ForAll):
        x = fresh(goal.var, context.variables | goal.free)
        theorem = search.recall(context, normal(goal)) or directly(search, context.introducing(x), body_at(goal, x))
        return theorem and (
            theorem if same(theorem.conclusion, goal) else search.remember(logic.generalise(x, theorem))
        )
    inner = saturated(search, context, [goal])
    facts = [fact for formula, fact in inner.facts.items() if not has_binder(formula)]
    theorem = search.arithmetic(goal, facts, "smt")
    return theorem and context.leave(inner, theorem)


def is_covered(context: Context, goal: Term) -> bool:
    """Whether the facts say something of each binder that the goal depends on."""
    return all(any(atom in opaque_atoms(fact) for fact in context.facts) for atom in free_standing(goal))


def _bears_on(conclusion: Term, goal: Term, context: Context, *, is_step: bool) -> bool:
    """Whether an instance is more than a wild guess, so that it is worth telling the author of."""
    subject = set(opaque_atoms(conclusion) or atoms(normal(conclusion)))
    formulas = [normal(goal), *(context.facts if is_step else ())]
    return not subject or any(not subject.isdisjoint(atoms(formula)) for formula in formulas)


def as_stated(search: Search, context: Context, goal: Term, hints: Sequence[Schema]) -> Theorem | None:
    """The goal, if it is just what a hint says. A 'for all' is best matched before it is taken apart."""
    for schema in hints:
        for state in schema.guesses(goal, [], (), context.variables):
            instance = schema.instance(state)
            if instance and same(instance.conclusion.right, goal):
                if theorem := discharged(search, context, instance, (), eager=True):
                    return logic.restate(theorem, goal)
                search.fits += [Fit(schema.hint, context, 0, True, search.unmet[-1])] if schema.hint else []
    return None


def saturated(search: Search, context: Context, formulas: Sequence[Term]) -> Context:
    """The context, with its general facts instantiated at the atoms of `formulas`."""
    done: set[Term] = set()
    targets = [fact for fact in context.facts if isinstance(fact, n.App) and not isinstance(fact.function, n.Support)]
    for _ in range(_ROUNDS):
        new = [atom for atom in _targets(formulas) if atom not in done]
        done.update(new)
        targets += new
        found = {theorem: theorem for theorem in _meanings(context, new)}
        for schema in context.schemas:
            if schema not in search.in_use:
                found |= _instances(search, context, schema, targets)
        extended = context.knowing(found.values(), found)
        if extended is context:
            break
        formulas = [fact.conclusion for key, fact in extended.facts.items() if key not in context.facts]
        context = extended
    return context


def with_witnesses(search: Search, context: Context) -> Context:
    """The context, with a name for whatever its general facts promise of the variables at hand."""
    found = []
    for schema in context.schemas:
        if isinstance(unfold(schema.conclusion), n.Exists):
            instances = filter(None, map(schema.instance, schema.at_variables(context.introduced)))
            for instance in instances:
                premises = [search.recall(context, normal(premise)) for premise in conjuncts(instance.conclusion.left)]
                if all(premises):
                    found.append(apply(instance, *filter(None, premises)))
    return context.knowing(found)


def _instances(search: Search, context: Context, schema: Schema, targets: Sequence[Term]) -> dict[Theorem, Theorem]:
    """Each new instance, and what is left of it once its premises are proved."""
    found: dict[Theorem, Theorem | None] = {}
    search.in_use.append(schema)  # so that no premise is proved from the very schema that needs it
    try:
        for state in schema.exact_matches(targets, context.introduced):
            instance = schema.instance(state)
            if (
                instance
                and instance not in context.instances
                and normal(instance.conclusion.right) not in context.facts
            ):
                needs_witness = isinstance(unfold(instance.conclusion.right), n.Exists)
                if _runs_away(context, schema, state, instance, needs_witness):
                    continue
                found[instance] = found.get(instance) or discharged(search, context, instance, (), eager=needs_witness)
    finally:
        search.in_use.pop()
    return {instance: theorem for instance, theorem in found.items() if theorem}


def _runs_away(context: Context, schema: Schema, state: Assignment, instance: Theorem, needs_witness: bool) -> bool:
    """A witness for a term built on a witness calls for the next; so does the proof of a mere guess's premises."""
    built = (value for value in state.values.values() if not isinstance(value, n.Var))
    if needs_witness and any(value.free & context.unnamed for value in built):
        return True
    premises = conjuncts(instance.conclusion.left) if schema.is_guessed or needs_witness else []
    return any(is_quantified(premise) and normal(premise) not in context.facts for premise in premises)


def _meanings(context: Context, targets: Sequence[Term]) -> Iterator[Theorem]:
    """What the kernel's rules say of these atoms."""
    present = {normal(atom) for atom in targets}.union(*map(opaque_atoms, context.facts))
    for atom in targets:
        match atom:
            case n.App(n.Support(n.FairSign()), value):
                yield sign_support(value)
            case n.Expect(_, law) if normal(law) is n.FairSign():
                yield sign_expectation(atom)
            case n.Inner(u, v) if u is v:
                yield inner_nonnegative(u)
            case n.Fold(i, low, high, body) if (
                normal(atom) is atom and low.sort == high.sort == INT and is_number(body.sort)
            ):
                empty, peeled = logic.split(fold_recursion(atom))
                if isinstance(atom, n.Product) and i not in body.free:
                    yield equal_factors(body, low, high)
                length = value_of(polynomial(high - low))
                if length is not None and 0 <= length < _SHORT_FOLD:
                    yield from _written_out(atom)
                    continue
                if normal(low <= high) not in context.facts:
                    yield empty
                if normal(atom.rebuild(i, low, high - 1, body)) in present:
                    yield peeled
                longer = atom.rebuild(i, low, high + 1, body)
                if normal(longer) in present:
                    yield logic.split(fold_recursion(longer))[1]


def _written_out(fold: n.Fold) -> Iterator[Theorem]:
    for dropped in range(int(value_of(polynomial(fold.high - fold.low)) or 0) + 2):
        yield fold_recursion(fold.rebuild(fold.var, fold.low, fold.high - dropped, fold.body))
