"""The attempts to prove a step: first as plain algebra on its named quantities, then with what they mean."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from typing import Literal

from symbound.kernel import logic
from symbound.kernel.normal import same
from symbound.kernel.solver import arithmetic
from symbound.notes.elaborate.obligation import Obligation
from symbound.notes.elaborate.premises import Premise, connected, convention, plain_domain, whole_domain
from symbound.notes.elaborate.products import multiplied_out, what_is_lost
from symbound.notes.elaborate.unsaid import finite_moments
from symbound.prover.answer import Answer
from symbound.prover.decide import accept, decide
from symbound.prover.general import prove_general
from symbound.prover.measurable import assumed_measurable
from symbound.refute.points import has_point
from symbound.refute.worlds import find_world, has_world
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import is_number
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, declared_conditions, is_scalar, replace, subterms

Use = Literal["never", "if needed", "always"]
_DEFINED = "both sides are defined"


@dataclass(frozen=True)
class Proof:
    facts: tuple[str, ...]  # what the prover used, in words
    premises: tuple[Premise, ...]
    assumed: tuple[str, ...]

    @property
    def claims(self) -> list[Premise]:
        return [premise for premise in self.premises if premise.fact and premise.fact.kind == "claim"]


def terms_of(premises: Sequence[Premise]) -> list[Term]:
    return [premise.term for premise in premises]


class Prover:
    def __init__(self, obligation: Obligation, extra: Sequence[Premise] = ()) -> None:
        self.obligation, self.extra = obligation, list(extra)

    def prove(self, claim: Term, budget: Budget, *, in_full: bool, claims: Use = "if needed") -> Proof | None:
        """From the hypotheses; or else from as few of the text's earlier claims as will do."""
        attempt = self._in_full if in_full else self._as_algebra
        said = [] if claims == "never" else self.obligation.premises["claim"]
        proof = None if claims == "always" else attempt(claim, [], budget.share(0.6 if said else 1))
        if proof or not said or not (proof := attempt(claim, said, share := budget.share(0.7))):
            return proof
        cost = share.spent
        for fact in (needed := dict.fromkeys(premise.fact for premise in proof.claims)):
            fewer = [premise for premise in said if premise.fact != fact and premise.fact in needed]
            has_others = any(premise.fact != fact for premise in proof.claims)
            if has_others and budget.left > 8 * cost and (shorter := attempt(claim, fewer, budget.share(0.3))):
                proof, said = shorter, fewer
        return proof

    def _as_algebra(self, whole: Term, claims: list[Premise], budget: Budget) -> Proof | None:
        claim, share = self.obligation.plain(multiplied_out(whole)), 0.7
        domain = [convention(part, _DEFINED) for part in plain_domain(claim)]
        for premises in self._growing(whole, claim, claims) if is_scalar(claim) else ():
            answer = decide(claim, terms_of(premises), budget.share(share), is_shown=False)
            if domain and (answer.verdict == Verdict.UNDEFINED or "that it is defined" in answer.reason):
                premises = premises + domain
                answer = decide(claim, terms_of(premises), budget.share(share), is_shown=False)
            if answer.verdict == Verdict.ERROR:
                premises, clashing = consistent(premises, budget), premises
                if any(part in clashing and part not in premises for part in (*domain, *self.extra)):
                    return None
                answer = decide(claim, terms_of(premises), budget.share(share), is_shown=False)
            if answer.verdict == Verdict.PROVED and not answer.reason:  # the reason is that no point meets them
                return self._proof(answer, claim, premises, modelled=False)
            if answer.verdict == Verdict.UNKNOWN:
                share = 0.3
        return None

    def _growing(self, whole: Term, claim: Term, claims: list[Premise]) -> Iterator[list[Premise]]:
        """Ever larger sets of hypotheses, so that a proof is not said to assume much that it has no use for."""
        obligation, tried = self.obligation, []
        if isinstance(claim, n.Eq | n.Le | n.Ge) and same(claim.left, claim.right) and defined(claim) is n.TRUE:
            yield []
        for most in (None,) if claims else (1, len(claim.free), None):
            premises = [
                premise
                for premise in obligation.premises["hypothesis"]
                if most is None
                or (len(free := obligation.plain(multiplied_out(premise.term)).free) <= most and free <= claim.free)
            ] + [*claims, *self.extra]
            premises += obligation.conventions(whole, premises)
            lost = [Premise(term, "") for term in dict.fromkeys(what_is_lost(whole, *terms_of(premises)))]
            premises = [replace_fields(premise, term=multiplied_out(premise.term)) for premise in premises] + lost
            premises = connected(claim, obligation.plain.premises(multiplied_out(whole), premises))
            if premises not in tried and (not claims or any(p.fact and p.fact.kind == "claim" for p in premises)):
                tried.append(premises)
                yield premises

    def _in_full(self, claim: Term, claims: list[Premise], budget: Budget) -> Proof | None:
        obligation = self.obligation
        premises = connected(claim, [*obligation.premises["hypothesis"], *claims, *self.extra])
        if all(map(is_scalar, [claim, *terms_of(premises)])):
            return None
        premises += [*obligation.conventions(claim, premises), *finite_moments(obligation)]
        premises = [premise for premise in premises if not _is_never_met(premise.term, budget)]
        kept = consistent(premises, budget)
        if any(premise.term in obligation.needs for premise in premises if premise not in kept):
            return None  # a point lies outside its sample, and so has no law
        premises = kept + [convention(part, _DEFINED) for part in whole_domain(claim)]
        given = list(dict.fromkeys([*terms_of(premises), *declared_conditions([claim])]))
        if find_world(claim, given, budget.share(0.1, 0.04), attempts=12, is_shown=False):
            return None
        # Lemmas speak of a mean, and not of its name.
        named = [replace(term, obligation.moments) for term in (claim, *given)]
        forms = {claim: given, named[0]: [*given, *named[1:], *conjuncts(defined(named[0]))]}
        for place, (goal, facts) in enumerate(forms.items(), 1):
            facts = list(dict.fromkeys(fact for fact in facts if not _is_trivial(fact)))
            theorem = prove_general(goal, facts, budget.share(0.9 if place == len(forms) else 0.55))
            if theorem and (answer := accept(theorem, goal, facts)).verdict == Verdict.PROVED:
                break
        else:
            return None
        is_vacuous = not has_world(given, Budget(0.1)) and _are_contradictory(
            facts, goal, theorem.hypotheses, budget.spent
        )
        premises += [Premise(n.TRUE, f"measurable: {words}") for words in assumed_measurable(theorem, goal)]
        return None if is_vacuous else self._proof(answer, claim, premises, modelled=True)

    def _proof(self, answer: Answer, claim: Term, premises: list[Premise], *, modelled: bool) -> Proof:
        claimed = {premise.fact for premise in self.obligation.premises["claim"]}
        forms = ((p.fact, form) for p in premises for form in (p.term, replace(p.term, self.obligation.moments)))
        idle = claimed - {fact for fact, form in forms if form.digest in answer.used}
        premises = [premise for premise in premises if premise.fact not in idle]
        # A line is listed once: in a form that the proof used, and of those the most general.
        widest = {p.fact: p.text for p in sorted(premises, key=lambda p: (p.term.digest in answer.used, len(p.text)))}
        texts = [widest[p.fact] if p.fact and p.fact.node.kind == "chain" else p.text for p in premises if p.text]
        texts += self.obligation.declarations(
            [claim, *terms_of(premises)], modelled=modelled or bool(self.obligation.plain.atoms)
        )
        return Proof(answer.facts, tuple(premises), tuple(dict.fromkeys(texts)))


def _are_contradictory(facts: list[Term], proved: Term, used: Collection[Term], effort: float) -> bool:
    """The search starts from a goal's own terms, so it is likeliest to show that on a goal of the same shape.

    Such are what it proved with any number added, and its opposite. Next comes a divisor that the facts make zero.
    """
    is_comparison = isinstance(proved, n.Eq | n.Le | n.Lt | n.Ge | n.Gt) and is_number(proved.left.sort)
    opposite = (n.Lt if isinstance(proved, n.Ge | n.Gt) else n.Gt)(*proved.args) if is_comparison else n.FALSE
    zeros = [n.Eq(*fact.args) for fact in facts if isinstance(fact, n.Ne) and fact in used and not is_scalar(fact)]
    shifted = [proved.rebuild(proved.left + n.Var("%anything"), proved.right)] if is_comparison else []
    attempts = [(n.FALSE, 0.2), *[(goal, 0.1 + effort) for goal in (*shifted, opposite, *zeros)]]
    return _clash_at_an_outcome(facts) or any(prove_general(goal, facts, Budget(most)) for goal, most in attempts)


def _clash_at_an_outcome(facts: Sequence[Term]) -> bool:
    """Every law has a point, and what is said of all its points must hold there together."""

    def at_one(term: Term) -> Term:
        match term:
            case n.ForAll(point, n.Implies(n.App(n.Support(law), _), _)):
                return at_one(body_at(term, n.Var(f"%point of {law.digest}", point.sort)).right)
        return term

    return arithmetic(n.FALSE, [logic.assume(at_one(fact)) for fact in facts]) is not None


def _is_never_met(term: Term, budget: Budget) -> bool:
    """Whether a condition on every outcome holds at none, as when its letter has been given another meaning."""
    match term:
        case n.ForAll(point, n.Implies(n.App(n.Support(), _), n.Relation() as condition)):
            values = [x for x in subterms(condition) if isinstance(x, n.App) and x.arg is point and is_number(x.sort)]
            plain = replace(condition, {x: n.Var(f"%{place}", x.sort) for place, x in enumerate([point, *values])})
            return (
                bool(values) and is_scalar(plain) and not has_point([plain], budget.plus(0.1).share(at_most=0.1), 200)
            )
    return False


def _is_trivial(term: Term) -> bool:
    return isinstance(term, n.Eq) and term.left is term.right


def consistent(premises: list[Premise], budget: Budget) -> list[Premise]:
    """Where premises clash, as when a letter is reused, a hypothesis beats a claim, and the later beats the earlier."""

    def can_be_met(some: list[Premise]) -> bool:
        terms = tuple(filter(is_scalar, terms_of(some)))
        if (key := (consistent, terms)) not in (known := budget.notes):
            known[key] = has_point(terms, budget.plus(0.1).share(at_most=0.1), 200)
        return bool(known[key])

    def rank(premise: Premise) -> tuple[int, int]:
        kinds = ("definition", "hypothesis", "claim", "mention")
        return (
            (max(1, kinds.index(premise.fact.kind)), -premise.fact.at)
            if premise.fact
            else (2 if premise.text else 0, 0)
        )

    if can_be_met(premises):
        return premises
    kept: list[Premise] = []
    for premise in sorted(premises, key=rank):
        kept += [premise] if not is_scalar(premise.term) or can_be_met([*kept, premise]) else []
    return [premise for premise in premises if premise in kept]
