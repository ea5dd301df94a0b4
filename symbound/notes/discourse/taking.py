"""From one formula, whose role is settled, to its steps and to the facts that it leaves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbound.notes.discourse import roles
from symbound.notes.discourse.chains import asserted, steps_of, with_reasons
from symbound.notes.discourse.confidence import (
    accuracy_asked_of,
    as_solving,
    asked_of,
    is_set_below_the_risk,
)
from symbound.notes.discourse.facts import RELATIONS, Fact, Role, Step
from symbound.notes.discourse.named_functions import USUAL_MOMENTS
from symbound.notes.discourse.progress import Progress
from symbound.notes.discourse.ranges import at_indices, at_known_points, conditions_in, for_all
from symbound.notes.discourse.said import Said
from symbound.notes.discourse.tails import tails
from symbound.notes.discourse.tuning import at_the_best, last_side, purpose, tuned
from symbound.syntax.extended.display import Chain
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.grammar import Node
from symbound.syntax.latex_tokens import spell

_NEXT_TO = 120  # characters


def take(so_far: Progress, each: Said, words: str, beside: list[Fact], earlier: Sequence[Said]) -> None:
    """`beside` is what the rest of its sentence says of it, and `earlier` the formulas before it there."""
    asked = next((asked_of(tail, each, earlier) for tail in tails(so_far.scope.facts)[-1:]), None)
    asked = asked or (accuracy_asked_of(so_far.last, each, earlier) if so_far.last else None)
    if each.block.kind == "inline" and (each.role != "claim" or each.is_plain) and not asked:
        _take_facts(so_far, each, words, beside, earlier)
    else:
        _take_steps(so_far, each, words, beside, earlier, asked)


def _take_facts(so_far: Progress, each: Said, words: str, beside: list[Fact], earlier: Sequence[Said]) -> None:
    so_far.steps += filter(None, [_best_value(so_far, each, earlier)])
    before = earlier[-1:] if roles.RANGE_FIRST.search(each.lead) else ()
    ranges = [*beside, *[fact for other in before for fact in other.stated.relations]]
    facts = [at_indices(fact, ranges, words) for fact in so_far.facts_of(each, words)]
    chosen = earlier[-1].stated.items if earlier and roles.CHOSEN_FOR.search(each.lead) else ()
    stated = at_known_points(facts, so_far.scope.facts, [*chosen, *_special(so_far, earlier)])
    so_far.scope.add(stated, lasting=bool(roles.LASTING.search(words)))
    so_far.last = next((fact for fact in facts[-1:] if _is_equation_to_solve(fact, each.role)), so_far.last)
    so_far.last = next((replace(x, kind="mention") for x in facts if is_set_below_the_risk(x, each)), so_far.last)


def _special(so_far: Progress, earlier: Sequence[Said]) -> list[Node]:
    """The letters that a case in words is about."""
    return [x for other in earlier if so_far.is_case(other) and not other.stated.facts for x in other.stated.items]


def _take_steps(
    so_far: Progress, each: Said, words: str, beside: list[Fact], earlier: Sequence[Said], asked: Fact | None
) -> None:
    is_inline, first = each.block.kind == "inline", len(so_far.steps)
    special, best = _special(so_far, earlier), _best_value(so_far, each, earlier)
    so_far.scope.lapse(lambda fact: _is_spent_instance(fact, each.block.at))
    usage = so_far.usage(each.parts)
    chains = [chain for chain in each.parts.chains if chain.role != "condition" and chain.signs]
    for chain in chains[:1] if not is_inline else ():
        chain.sides[0] = chain.sides[0] or list(so_far.last_side)
    conditions = so_far.placed([*conditions_in(each.parts, usage)])
    remarks = " ".join(map(spell, each.parts.remarks))
    beside += so_far.cited(re.findall(r"ref\{([^{}]*)\}", remarks))
    if so_far.last and so_far.last.kind == "claim" and not so_far.last.likely and roles.AVERAGES.search(each.lead):
        beside.append(replace(so_far.last, surely=True))
    is_loose = roles.LOOSE.search(words) or roles.LOOSE_REMARK.search(remarks)
    is_likely = bool(roles.is_only_likely(words) or re.search(r"w\.?h?\.?p|prob", remarks)) or so_far.is_announced
    caveat = words if is_loose or (each.rule and each.rule.id == "doubt") else so_far.caveat
    is_conditional = roles.CONDITION_IN_WORDS.search(spell(each.block.tokens))  # and so it is no general law
    is_announced = not is_inline and each.role == "goal" and roles.ANNOUNCES.search(each.lead)  # and so not yet known
    own_role: Role = "claim" if is_announced else each.role
    if [len(chain.signs) for chain in chains] == [1] and roles.LEANS_ON_WORDS.search(words.strip()):
        caveat = words
    made: list[Fact] = []
    for chain, following in zip(chains, [*chains[1:], Chain()], strict=False):
        is_source = following.role in ("implies", "iff") and len(chain.signs) == 1
        role: Role = "goal" if chain.role == "if" or (is_source and not chain.role) else own_role
        known = so_far.functions.put_in([*so_far.given, *so_far.scope.results, *so_far.scope.facts, *beside])
        if is_inline and each.rule and each.rule.id == "reason" and earlier:  # what it is the reason for may use it
            known = tuple(x for x in known if x.kind != "claim" or not earlier[0].block.at <= x.at < each.block.at)
        is_hedged = is_loose and role == "claim" and len(chain.signs) == 1
        model = Step(0, "", ((), ()), role, "", known, usage, so_far.log_base, is_inline, caveat=caveat)
        model = replace(model, recalled=(*USUAL_MOMENTS, *so_far.descent.rules(chain, usage), *so_far.scope.recalled()))
        is_said = bool(each.rule and each.rule.role == "claim") or so_far.scope.kind == "theorem"
        model = _tied(so_far, model, chain, each.lead if chain is chains[0] else "")
        if asked and not (model.source and model.source.kind != "claim"):
            model = as_solving(model, *so_far.placed([asked]))
        elif role == "claim":
            model = replace(model, confidence=each.confidence)
        steps = with_reasons(steps_of(chain, replace(model, is_asserted=is_said), conditions), each.parts.remarks)
        if is_hedged and not (steps[0].role == "define" and "\\sum" in spell(chain.sides[1])):  # as of a sample mean
            steps = [replace(step, role="hedge") for step in steps]
        steps[0] = tuned(steps[0], each.lead, so_far.last, so_far.last_side)
        so_far.steps += [best] if best and steps[0].role in ("define", "goal") else steps
        bounded = {fact.node.args[0] for fact in so_far.scope.facts if fact.likely and fact.kind == "claim"}
        made = [replace(x, likely=is_likely or _bounds_one_of(x, bounded)) for x in so_far.placed(asserted(steps))]
        is_in_case = so_far.scope.is_in_case or bool(roles.IN_A_CASE.search(each.lead))
        made = [replace(fact, brief=is_in_case and fact.kind == "claim") for fact in made]
        made = [
            replace(x, kind="mention") if (is_conditional or is_announced) and x.kind == "claim" else x for x in made
        ]
        made = [for_all(fact, conditions, beside, _quantified(each, earlier)) for fact in made]
        made = at_known_points(made, so_far.scope.facts, special)
        so_far.scope.add(made)
        made = [*map(so_far.scope.as_kept, made)]
        so_far.last = made[-1] if made else None
        so_far.last_side = so_far.last_side if is_inline else tuple(chain.sides[-1])
    own = [
        fact
        for fact in conditions
        if fact.kind != "claim" and fact.at > max((s.at for s in so_far.steps[first:]), default=0)
    ]
    so_far.scope.add(
        [*own, *[fact for fact in so_far.facts_of(each, words) if fact.kind not in RELATIONS or not chains]]
    )
    for label in re.findall(r"\\label\{([^{}]*)\}", spell(each.block.tokens)):
        so_far.labelled[label] = made[-1:]
    if not is_inline:
        so_far.recent = so_far.shown = first
        so_far.displayed = [each]


def _tied(so_far: Progress, step: Step, chain: Chain, lead: str) -> Step:
    """A lone relation may be the one before it in another form."""
    last = so_far.last
    if not last or last.node.kind != "chain" or len(chain.signs) > 1:
        return step
    if chain.role:
        return replace(step, source=last, direction="both" if chain.role == "iff" else "forwards", role="claim")
    if last.kind == "mention" and roles.SUFFICES.search(lead):
        return replace(step, source=last, direction="backwards", role="claim")
    if roles.REARRANGES.search(lead):
        step = replace(step, source=last, role="claim")
        if last.kind == "mention" and last.node.signs != ("=",):  # a goal, which this must be enough for
            return replace(step, direction="both" if "equivalent" in lead else "backwards")
        is_threshold = "equivalent" in lead and len(chain.sides[0]) == 1 and chain.signs[0].text in (">=", ">")
        return step if last.kind == "definition" else replace(step, direction="both" if is_threshold else "either")
    return step


def _best_value(so_far: Progress, each: Said, earlier: Sequence[Said]) -> Step | None:
    """As in: the bound is smallest at eta = ..."""
    chains, before = each.parts.chains, [fact for other in earlier[-1:] for fact in other.stated.relations]
    if [len(chain.signs) for chain in chains] != [1] or not (said := purpose(each.lead, each.rest, before)):
        return None
    usage = so_far.usage(each.parts)
    led = [(chain, other.lead) for other in (*so_far.displayed, *earlier) for chain in other.parts.chains]
    formulas = [x for chain, cue in led if chain.role != "condition" for x in last_side(chain, cue, usage)]
    is_inline = each.block.kind == "inline"
    model = Step(0, "", ((), ()), "claim", "", tuple(so_far.scope.facts), usage, so_far.log_base, is_inline)
    return at_the_best(steps_of(chains[0], model, [])[0], said, formulas)


def _quantified(each: Said, earlier: Sequence[Said]) -> set[str]:
    """The letters of a plain "for all x, y" that leads straight to it."""
    is_led = earlier and roles.FOR_ALL_THEN.search(each.lead) and not earlier[-1].stated.facts
    return {show(item) for item in earlier[-1].stated.items if item.kind == "name"} if is_led else set()


def _bounds_one_of(fact: Fact, quantities: set[Node]) -> bool:
    return fact.kind == "claim" and fact.node.args[0] in quantities


def _is_spent_instance(fact: Fact, at: int) -> bool:
    """A value named in passing, as in the base of an induction, bears only on what stands next to it."""
    return fact.brief and fact.in_passing and not labels(*fact.node.args[1:]) and at - fact.at > _NEXT_TO


def _is_equation_to_solve(fact: Fact, role: Role) -> bool:
    return fact.kind in RELATIONS and len(fact.labels) > 1 and (role == "goal" or fact.kind == "definition")
