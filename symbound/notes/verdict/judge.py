"""The finding on one step. It runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from symbound.notes.discourse.chains import DEFINITION
from symbound.notes.discourse.definitions import Definitions, rules_in_its_letters
from symbound.notes.discourse.detached import Detached
from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.discourse.named_functions import sample_means
from symbound.notes.discourse.tails import scales, tails
from symbound.notes.elaborate.obligation import Obligation
from symbound.notes.report import Finding
from symbound.notes.verdict.citations import against_citation
from symbound.notes.verdict.constants import best_constant
from symbound.notes.verdict.entries import judged_by_entries
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.inversion import judged_by_tail
from symbound.notes.verdict.mends import find_mend
from symbound.notes.verdict.objectives import judged_by_objectives
from symbound.notes.verdict.policy import (
    EXCUSES,
    LEVELS,
    Judgement,
    among_many_readings,
    is_worth_a_second_look,
    judgement,
    loosened,
    on_its_form,
    on_second_look,
)
from symbound.notes.verdict.proving import base_of_log, directions, proved, source_as_premise
from symbound.notes.verdict.rates import judged_rate
from symbound.run import cache
from symbound.support.budget import TIMED_OUT, Budget, Limits, metered
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.syntax.extended.display import ORDER
from symbound.syntax.extended.parser import CARRIED, MOST_READINGS, readings
from symbound.syntax.extended.trees import has_plain_log, labels, relation, show
from symbound.syntax.grammar import RELATIONS, Node
from symbound.syntax.latex_tokens import spell
from symbound.syntax.rates import is_about_rates
from symbound.theories.inspection import is_scalar

_BEST_EFFORT, _RECALL_EFFORT, _SECOND_EFFORT, _RESTATED_EFFORT = 2.0, 1.0, 3.0, 3.0


def judge(step: Step, limits: Limits) -> Finding:
    detached = Detached(step)
    return detached.in_place(_finding(detached.step, limits))


def judge_and_keep(detached: Step, limits: Limits, store: cache.Cache | None, key: bytes) -> Finding:
    with cache.using(store):
        finding = _finding(detached, limits)
    if store and not finding.is_hurried:
        store.put(key, finding)
    return finding


def is_ready() -> bool:
    return True


def _finding(step: Step, limits: Limits) -> Finding:
    with metered(limits) as budget:
        try:
            finding = _judged(step, budget)
        except (InputError, RecursionError) as error:  # one step never stops the rest
            cause = str(error) if str(error).startswith("an a") else f"unread: {error}"
            finding = Finding(Verdict.SKIPPED, EXCUSES.get(step.role, cause))
    finding = replace(against_citation(step, finding), is_hurried=budget.timed_out)
    is_cut_short = budget.timed_out and not (finding.verdict.holds or finding.verdict.is_alarm or finding.suspect)
    return replace(finding, verdict=Verdict.UNKNOWN, reason=TIMED_OUT) if is_cut_short else finding


def trees_of(step: Step) -> list[Node]:
    """Each reading of the step, the usual one first."""
    left, right = (readings(side, step.usage) for side in step.sides)
    trees = [relation(one, step.sign, other) for one, other in product(left, right)]
    return trees[:1] + [tree for tree in trees[1:] if _two_faced(tree) <= _two_faced(trees[0])]


def _two_faced(tree: Node) -> set[Node]:
    """The letters that are a function on one side, and multiply a bracket on the other."""
    heads = [{part.args[0] for part in side.walk() if part.kind == "apply"} for side in tree.args]
    factors = [{x for part in side.walk() if part.kind == "factors" for x in part.args} for side in tree.args]
    return (heads[0] & factors[1]) | (heads[1] & factors[0])


def _judged(step: Step, budget: Budget) -> Finding:
    """A step may also be meant as an earlier bound in another form. Where words say so, that is tried first."""
    effort, is_said = budget.left, bool(step.confidence or step.tuned)
    restated = _restated(step, budget) if is_said else None
    if restated and restated.verdict.holds:
        return restated
    finding = _as_written(step, budget.afresh(effort))
    if finding.verdict.holds or finding.is_flagged:
        return finding
    restated = restated if is_said or step.role != "claim" else _restated(step, budget)
    return restated if restated and (restated.verdict.holds or restated.suspect) else finding


def _restated(step: Step, budget: Budget) -> Finding | None:
    if step.usage.has_rates or not (step.tuned or tails([*step.recalled, *step.facts]) or step.confidence):
        return None
    budget = budget.afresh(_RESTATED_EFFORT)
    return _at_least_value(step, budget) if step.tuned else judged_by_tail(trees_of(step), step, budget)


def _at_least_value(step: Step, budget: Budget) -> Finding | None:
    """The best of an earlier bound must be within the step's."""
    assert step.tuned
    bound, least = step.tuned
    facts = tuple(fact for fact in step.facts if fact.kind not in ("claim", "mention"))
    step = replace(step, sides=(least, step.sides[1]), facts=facts + scales(bound.node.args[1], facts), recalled=())
    with suppress(InputError):
        found = _as_numbers(step, trees_of(step), budget, is_loose=True)
        correction = found.correction if found.correction and found.correction[0] == 1 else None
        found = replace(found, assumed=(str(bound), *found.assumed), rests_on=frozenset(bound.links))
        return replace(found, correction=correction) if found.verdict.holds or correction else None
    return None


def _as_written(step: Step, budget: Budget) -> Finding:
    if step.role == "claim" and (by_objectives := judged_by_objectives(step, budget, _relation_proved)):
        return by_objectives
    carried, finding = _with_rates_carried(step), None
    if not (carried or step.usage.has_rates):
        trees = trees_of(step)
        return judged_by_entries(step, trees, budget, _as_numbers, _proved_anyhow) or _as_numbers(step, trees, budget)
    with suppress(*[InputError] * bool(carried)):
        if not is_about_rates((trees := trees_of(step))[0]):
            return _as_numbers(replace(step, usage=replace(step.usage, has_rates=False)), trees, budget)
        finding = judged_rate(trees, step, budget.share(0.6 if carried else 1))
    if not carried or (finding and (finding.verdict != Verdict.UNKNOWN or finding.suspect)):
        assert finding
        return finding
    other = _as_numbers(carried, trees_of(carried), budget, is_loose=True)
    return other if other.verdict.holds or other.suspect else finding or other


def _with_rates_carried(step: Step) -> Step | None:
    """The step with each O(...) as an unknown number, if each stands once on either side."""
    if not all(ORDER.search(text) or "poly" in text for text in map(spell, step.sides)):
        return None
    carried = replace(step, usage=replace(step.usage, has_rates=False, carries_rates=True))
    with suppress(InputError):
        left, right = (sorted(x.text for x in side.walk() if x.signs == CARRIED) for side in trees_of(carried)[0].args)
        return carried if left and left == right == sorted({*left}) and step.sign in RELATIONS else None
    return None


def _as_numbers(step: Step, trees: Sequence[Node], budget: Budget, *, is_loose: bool = False) -> Finding:
    """`is_loose` says that the text may not mean all that is taken here, so only an exact edit tells against it."""
    whole = Obligation(trees[0], step, Definitions(step.facts), step.log_base)
    finding = Finding(Verdict.UNKNOWN, "", whole.claim, show(trees[0]))
    if step.role == "assume" or any(fact.kind == "hypothesis" and fact.node == trees[0] for fact in step.facts):
        return replace(finding, verdict=Verdict.SKIPPED, reason="a condition")
    if step.role == "define" and not (whole.unfolded or whole.premises["claim"] or whole.solves_an_equation):
        return replace(finding, verdict=Verdict.SKIPPED, reason=DEFINITION)
    evidence = [Evidence(obligation, extra, budget) for obligation, extra in directions(whole)]
    if finding_of_proof := proved(trees, step, whole, evidence, budget):
        return finding_of_proof
    means = [mean for mean in sample_means(whole.tree) if not whole.symbols.is_described(mean.node.args[0].text)]
    recalled, farther = None, (*means, *step.recalled)
    is_claimed = step.role == "claim" or (step.role == "goal" and step.link)
    needs_more = bool(farther and is_claimed) and not evidence[0].stands_alone()
    said = tuple(fact for fact in farther if fact.kind == "claim" and is_claimed)
    with suppress(InputError):
        # An old definition may be of an example, and only be in the way.
        is_apart = said and (said != farther or not needs_more)
        if is_apart and (from_claims := _proved_with(said, step, trees, budget.share(0.3))):
            return from_claims
        for rule in rules_in_its_letters(farther, whole.written) if needs_more else ():
            if from_rule := _proved_with([rule], step, trees, budget.share(0.15)):
                return from_rule
        if needs_more:
            wider = replace(step, facts=(*farther, *step.facts), recalled=())
            recalled = _as_numbers(wider, trees, budget.plus(_RECALL_EFFORT).share(0.6), is_loose=True)
    if recalled and recalled.verdict.holds:
        return recalled
    budget = budget.plus(_RECALL_EFFORT * bool(recalled))
    is_formula = all(labels(fact.node.args[1]) for fact in whole.unfolded if fact.remote)
    firm = None if is_loose and is_formula else _without_doubtful(whole, budget)
    found = _weighed(finding, trees, firm or evidence, budget, is_loose=is_loose)
    if firm and is_formula and not found.is_flagged and not (recalled and recalled.suspect):
        recalled = _weighed(finding, trees, evidence, budget, is_loose=True)
    has_few = len(trees) <= (4 if is_scalar(whole.claim) else 2)
    for tree in trees[1:] if has_few and step.link and not (found.is_flagged or is_loose or step.source) else ():
        with suppress(InputError):  # the slip may show only in another reading
            other = Evidence(Obligation(tree, step, Definitions(step.facts), step.log_base), [], budget)
            unusual = replace(finding, formula=other.claim, read_as=show(tree))
            unusual = _weighed(unusual, [tree, *[x for x in trees if x is not tree]], [other], budget, is_loose=True)
            recalled = unusual if unusual.suspect else recalled
    found = recalled if recalled and recalled.suspect and not found.is_flagged else found
    is_open = not found.is_flagged and (step.usage.carries_rates or not is_loose)
    found = (is_open and _on_second_look(found, trees, (firm or evidence)[0], budget.afresh(_SECOND_EFFORT))) or found
    if found.is_flagged or (verdict := on_its_form(trees, step)).level == "silent":
        return found
    return replace(found, suspect=True, reason=verdict.reason)


def _on_second_look(finding: Finding, trees: Sequence[Node], evidence: Evidence, budget: Budget) -> Finding | None:
    """The few likeliest edits are put to the prover as if the author had written them."""
    if not is_worth_a_second_look(evidence) or not (mend := find_mend(evidence, _proved_anyhow, budget)):
        return None
    if (verdict := on_second_look(evidence, mend)).level == "silent":
        return None
    flagged = replace(
        finding, verdict=Verdict.UNKNOWN, suspect=True, reason=verdict.reason, counterexample=verdict.witness
    )
    return replace(flagged, correction=(mend.side, mend.edit), assumed=mend.proof.assumed, rests_on=mend.proof.rests_on)


def _proved_anyhow(step: Step, budget: Budget) -> Finding | None:
    trees, claims = trees_of(step), tuple(fact for fact in step.recalled if fact.kind == "claim")
    proofs = (_proved_with(more, step, trees, budget) for more in dict.fromkeys([(), claims, step.recalled]))
    return next(filter(None, proofs), None)


def _relation_proved(step: Step, tree: Node, budget: Budget) -> Finding | None:
    with suppress(InputError):
        return _proved_with((), replace(step, sign=tree.signs[0]), [tree], budget)
    return None


def _proved_with(more: Sequence[Fact], step: Step, trees: Sequence[Node], budget: Budget) -> Finding | None:
    step = replace(step, facts=(*more, *step.facts), recalled=())
    whole = Obligation(trees[0], step, Definitions(step.facts), step.log_base)
    return proved(trees, step, whole, [Evidence(each, extra, budget) for each, extra in directions(whole)], budget)


def _without_doubtful(whole: Obligation, budget: Budget) -> list[Evidence] | None:
    """A value that is named in passing may be of an example, so no alarm may rest on it."""
    if not (doubtful := [fact for fact in whole.unfolded if fact.remote]):
        return None
    step = replace(
        whole.step, facts=tuple(replace(f, kind="mention") if f in doubtful else f for f in whole.step.facts)
    )
    firm = Obligation(whole.written, step, Definitions(step.facts), step.log_base)
    firm.lost += doubtful
    return [Evidence(obligation, extra, budget) for obligation, extra in directions(firm)]


def _weighed(
    finding: Finding, trees: Sequence[Node], evidence: Sequence[Evidence], budget: Budget, *, is_loose: bool
) -> Finding:
    """The finding on a step that was not proved."""
    step, whole = evidence[0].step, evidence[0].obligation
    for each in evidence:
        each.budget = budget
    verdicts = [judgement(each) for each in evidence[: 1 if step.direction == "either" else 2]]
    against, verdict = max(zip(evidence, verdicts, strict=False), key=lambda pair: LEVELS.index(pair[1].level))
    if step.direction == "either" and not (
        evidence[-1].witness or (verdict.correction and verdict.correction.is_tight)
    ):
        verdict = Judgement("silent", "no proof was found")
    verdict = loosened(verdict, is_derived=step.links > 1) if is_loose else verdict
    if verdict.level != "silent":
        others = _other_readings(trees, against)
        verdict = among_many_readings(verdict) if len(others) > MOST_READINGS else verdict
        is_exact = bool(verdict.correction and verdict.correction.is_identity and verdict.correction.proof)
        fail = (_fails_too(against, *x, budget, is_exact=is_exact) for x in others[:MOST_READINGS])
        if verdict.level != "silent" and not all(fail):
            verdict = Judgement("silent", "it holds in another reading, or if log has another base")
    premises = [premise for premise in against.given if premise.text]
    if verdict.level == "silent":  # only a counterexample heeds what is merely mentioned, and the usual ranges
        premises = [premise for premise in premises if premise.fact and premise.fact.kind != "mention"]
    assumed = (
        *dict.fromkeys([*[p.text for p in premises], *against.obligation.declarations([whole.claim], modelled=True)]),
        *base_of_log(whole),
    )
    if verdict.level == "silent":
        if step.role != "claim":
            return replace(finding, verdict=Verdict.SKIPPED, reason=EXCUSES[step.role])
        condition = against.missing_condition() if not (step.inline or is_loose) else ""
        reason = f"it holds if {condition}" if condition else verdict.reason
        return replace(finding, reason=reason, assumed=assumed, condition=condition)
    correction, witness = verdicts[0].correction, verdict.witness
    correction = correction if correction and correction.proof else None  # only what is proved is suggested
    used = [premise.fact for premise in correction.claims if premise.fact] if correction else []
    reason = verdict.reason or (witness.explanation if witness else "")
    edited = (correction.side, correction.edit) if correction else None
    is_by_constant = not correction or (correction.edit.kind in ("constant", "direction") and not correction.is_tight)
    best = best_constant(against, edited, budget.share(0.6, _BEST_EFFORT)) if is_by_constant else None
    return replace(
        finding,
        verdict=witness.verdict if witness and verdict.level == "alarm" else Verdict.UNKNOWN,
        reason=f"{reason}; {best.words}".lstrip("; ") if best else reason,
        assumed=assumed,
        counterexample=witness,
        suspect=verdict.level == "suspect",
        rests_on=frozenset(at for fact in used for at in fact.links),
        correction=edited or ((best.side, best.edit) if best else None),
        condition="" if correction and step.sign == "=" else against.missing_condition(),
    )


def _other_readings(trees: Sequence[Node], evidence: Evidence) -> list[tuple[Node, Step, str]]:
    """Of the step, of what it rests on, and of `log`."""
    step = evidence.step
    used = [premise.fact for premise in evidence.given if premise.fact and premise.fact.kind != "mention"]
    doubtful = [fact for fact in (*used, *evidence.obligation.unfolded) if fact.others]
    steps = [
        step,
        *[
            replace(step, facts=tuple(replace(f, node=other) if f == fact else f for f in step.facts))
            for fact in doubtful
            for other in fact.others
        ],
    ]
    usual = ("", "2") if evidence.claim.free else ("", "2", "10")
    bases = usual if has_plain_log(evidence.obligation.tree) and not step.log_base else (step.log_base,)
    return list(product(trees if step.sides[0] else [evidence.obligation.written], steps, bases))[1:]


def _fails_too(evidence: Evidence, tree: Node, step: Step, base: str, budget: Budget, *, is_exact: bool) -> bool:
    """A reading in which it has no value was not meant. Beside an edit that `is_exact`, a failing trial will do."""
    with suppress(InputError):
        obligation = Obligation(tree, step, Definitions(step.facts), base)
        other = Evidence(obligation, source_as_premise(obligation), budget.plus(0.5))
        if any(trial.slack(other.claim) is not None for trial in other.trials):
            if is_exact or not evidence.witness:
                return other.seems_false()
            return bool(other.witness) or all(trial.breaks(other.claim) for trial in other.trials)
    return True
