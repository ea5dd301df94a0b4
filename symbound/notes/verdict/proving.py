"""The order in which a step's readings are put to the prover, and what each attempt may cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbound.notes.discourse.definitions import Definitions
from symbound.notes.discourse.facts import Step
from symbound.notes.elaborate.laws import is_named
from symbound.notes.elaborate.obligation import Obligation
from symbound.notes.elaborate.premises import Premise
from symbound.notes.report import Finding
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.proofs import Proof, Prover, Use
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.syntax.extended.trees import has_plain_log, show, symbols
from symbound.syntax.grammar import Node
from symbound.terms import Term
from symbound.theories.inspection import is_scalar

_MOST_READINGS = 4


def proved(
    trees: Sequence[Node], step: Step, whole: Obligation, evidence: Sequence[Evidence], budget: Budget
) -> Finding | None:
    """Plain algebra settles most steps sooner than trials could say whether a longer search has any hope."""
    obligations, budget = obligations_of(trees, whole, step), budget.share(0.85)
    if not (found := _proof(obligations, budget.share(0.6 if whole.premises["claim"] else 1), "never", in_full=False)):
        use: Use = "if needed"
        if not (_may_telescope(whole) or all(each.stands_alone() for each in evidence)):
            if all(each.has_no_proof() for each in evidence):
                obligations = [each for each in obligations if each.written is not trees[0]]
            budget = budget.share(0.25 if all(each.seems_hopeless() for each in evidence) else 1)
            use = "always" if obligations and len(trees) == 1 and evidence[0].needs_claims() else use
        found = _proof(obligations, budget, "always", in_full=False) or _proof(obligations, budget, use, in_full=True)
    if not found or _is_idle(found[0], budget):
        return None
    obligation, proof = found
    chosen = (f"of its readings, {show(obligation.written)} is meant",) * (len(trees) > 1)
    used = [premise.fact for premise in proof.premises if premise.fact] + [*obligation.unfolded]
    rests_on = frozenset(at for fact in used if fact.kind == "claim" for at in fact.links or [fact.at])
    assumed, reason = (*proof.assumed, *chosen, *base_of_log(evidence[0].obligation)), "; ".join(proof.facts)
    return Finding(Verdict.PROVED, reason, obligation.claim, show(obligation.written), assumed, rests_on=rests_on)


def _may_telescope(whole: Obligation) -> bool:
    """With a rule put in for x_{s+1}, a sum over s no longer does, and trials of that form show nothing."""
    sums = [part for part in whole.written.walk() if part.kind == "big" and whole.written.signs == ("=",)]
    ruled = [fact.node.args[0] for fact in whole.unfolded if fact.node.args[0].kind == "name"]
    return any(x.args and "+" in x.args[0].signs and x in total.walk() for x in ruled for total in sums)


def obligations_of(trees: Sequence[Node], whole: Obligation, step: Step) -> list[Obligation]:
    """Definitions are put in only as far as they must be. `whole` is the usual reading with all of them."""
    found: dict[Term, Obligation] = {}
    every = frozenset(fact.node.args[0] for fact in step.facts if fact.kind == "definition")
    for tree in trees[:_MOST_READINGS]:
        if tree is whole.written and not (whole.unfolded or any(map(is_named, step.facts))):
            found[whole.claim] = whole
            continue
        left, right = (frozenset(symbols(side)) for side in tree.args)
        for kept in (left | right | every, left & right, frozenset[Node]()):
            for closed in (False, True)[: 1 + any(map(is_named, step.facts))]:
                with suppress(InputError):
                    obligation = Obligation(tree, step, Definitions(step.facts, kept), step.log_base, closed=closed)
                    if not obligation.translator.named.of_sums:
                        found.setdefault(obligation.claim, obligation)
    return [*found.values()]


def _proof(
    obligations: Sequence[Obligation], budget: Budget, use: Use, *, in_full: bool
) -> tuple[Obligation, Proof] | None:
    for obligation in obligations:
        is_last = obligation is obligations[-1]
        share = budget.share(
            (1 if is_last else 0.3) if in_full else 0.9 if is_last and is_scalar(obligation.claim) else 0.5
        )
        is_both = obligation.step.direction == "both"  # then one direction may need claims, and the other none
        uses: Use = "if needed" if is_both and use == "always" else use
        proofs = (
            Prover(each, extra).prove(each.claim, share, in_full=in_full, claims=uses)
            for each, extra in directions(obligation)
        )
        found = list(proofs) if is_both else [next(proofs)]
        if all(found) and found[0]:
            return obligation, found[0]
    return None


def _is_idle(obligation: Obligation, budget: Budget) -> bool:
    """Whether a relation is only to be enough for one that holds without it, as any relation then is."""
    if obligation.step.direction != "backwards":
        return False
    [(goal, _)] = directions(obligation)
    return any(Prover(goal).prove(goal.claim, budget.afresh(0.3), in_full=in_full) for in_full in (False, True))


def directions(obligation: Obligation) -> Iterator[tuple[Obligation, list[Premise]]]:
    """What there is to show of a relation that rearranges another: each from the other, as the text has it."""
    step = obligation.step
    if step.source is None or step.direction != "backwards":
        yield obligation, source_as_premise(obligation)
    if step.source and step.direction != "forwards":
        source = replace(step.source, node=obligation.written, origin="this step")
        converse = replace(step, source=source, sides=((), ()), after=None, sign=step.source.node.signs[0])
        facts = [fact for fact in step.facts if fact.node != step.source.node]
        other = Obligation(step.source.node, replace(converse, facts=tuple(facts)), Definitions(facts), step.log_base)
        yield other, source_as_premise(other)


def source_as_premise(obligation: Obligation) -> list[Premise]:
    source = obligation.step.source
    return [Premise(obligation.claim_for(source.node), str(source), source)] if source else []


def base_of_log(obligation: Obligation) -> tuple[str, ...]:
    base = obligation.step.log_base
    return (f"log has base {base}" if base else "log is natural (convention)",) * has_plain_log(obligation.tree)
