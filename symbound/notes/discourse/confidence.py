"""What a sentence says of the probability with which it fails, and what it asks of the last tail bound."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbound.notes.discourse import roles
from symbound.notes.discourse.facts import Confidence, Fact, Step
from symbound.notes.discourse.formulas import parse
from symbound.notes.discourse.said import Said
from symbound.notes.discourse.scope import Scope
from symbound.notes.discourse.tails import Tail, complement, tails
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import labels, name, relation, show
from symbound.syntax.grammar import Node
from symbound.syntax.latex_tokens import spell

_SIZES = frozenset("nmNTdk")
_USUAL_RISK, _ACCURACY, _ROUNDS = "delta", name("epsilon"), frozenset("tTkKnN")
_IS_ENOUGH = re.compile(rf"{roles.SUFFICES.pattern}|as (?:soon|long) as")
_AT_ONCE = re.compile(r"simultaneous|uniformly (?:over|in|for)|at once")
_EVERY_ONE = re.compile(r"\b(?:all|every|each|any) (?!§)")
_IS_NOT_AT_LEAST = re.compile(r"(?:at most|exactly|(?<!no )(?<!not )(?:less|smaller) than|no more than) $")
_SETS_THE_BOUND = re.compile(
    r"\b(?:set|equat|mak|want|requir|for|choos|tak|bound)\w* (?:the |this |that )?"
    r"(?:(?:last |above |upper |failure )?(?:right|r\.?h\.?s|bound|probability|expression|quantity)|this|it)"
    r"[a-z. -]{0,40} $"
)
_OF_THE_BOUND = re.compile(r"\b(?:right|r\.?h\.?s|this|bound|squared)\b")
_AT_MOST = re.compile(r"(?:at most|(?:less|smaller|more|larger) than(?: or equal to)?|below|by) $")


def confidence_in(words: str, said: Sequence[Said], place: int, scope: Scope) -> Confidence | None:
    """That of one formula. It is stated since the last display, or else in running text before the next."""
    displays = [k for k, each in enumerate(said) if each.block.kind == "display"]
    start = max([k + 1 for k in displays if k < place], default=0)
    end = min([k for k in displays if k > place], default=len(said))
    stated = [k for k in [*reversed(range(start, place)), *range(place + 1, end)] if _rest_of_one(said[k])]
    if not stated or _IS_NOT_AT_LEAST.search(said[stated[0]].lead):
        return None
    risk = _rest_of_one(said[stated[0]])
    if not risk or not (roles.is_only_likely(words) or _USUAL_RISK in labels(risk)):
        return None
    after, parts = words.partition(f"§{stated[0]}§")[2], said[place].parts
    if sum(bool(chain.signs) and chain.role != "condition" for chain in parts.chains) > 1:
        return None  # they share the risk
    later = [k for k in range(stated[0] + 1, end) if k < place or said[k].rule]
    ranging = {x for k in (*later, place) for x in _ranged(said[k])} - labels(risk)
    is_uniform = _AT_ONCE.search(words) or _EVERY_ONE.search(after) or parts.remarks
    described = scope.wording.described
    chosen = [x for tail in tails(scope.facts) for x in tail.fact.labels if described.get(x, -1) > tail.fact.at]
    return Confidence(risk, frozenset(ranging), bool(is_uniform), frozenset(chosen))


def _rest_of_one(each: Said) -> Node | None:
    """The delta of a formula that is just 1 - delta, or says that something is at least that."""
    sides = [side for chain in each.parts.chains for side in chain.sides if side]
    is_lone = each.block.kind == "inline" and len(sides) == 1 and spell(sides[0]).startswith("1-")
    is_lone &= all(sign.text in (">", ">=") for chain in each.parts.chains for sign in chain.signs)
    return next(map(complement, parse(sides[0], Usage())), None) if is_lone else None


def _ranged(each: Said) -> set[str]:
    """The letters that it may quantify over."""
    chains = [chain for chain in each.parts.chains if each.block.kind == "inline" or chain.role == "condition"]
    letters = labels(*[tree for chain in chains for side in chain.sides for tree in parse(side, Usage())[:1]])
    letters = {letter for letter in letters if letter[0].islower()}
    if each.block.kind == "display" or (each.rule and each.rule.id == "for-all"):
        return letters
    return set() if each.rule else {x for x in letters - _SIZES if len(x) == 1 or x == "theta"}


def asked_of(tail: Tail, each: Said, earlier: Sequence[Said]) -> Fact | None:
    """The condition on the tail's bound that a formula is to solve, as after: setting the right side to delta."""
    if len(each.stated.relations) != 1 or (stated := each.stated.relations[0].node).kind != "chain":
        return None
    letter, value = stated.args[:: -1 if stated.signs[0] in ("<", "<=") else 1]
    if letter.kind != "name" or show(letter) not in labels(tail.bound) - labels(value):
        return None
    named = [x for x in earlier if _SETS_THE_BOUND.search(x.lead) and len(x.stated.items) == 1 and not x.stated.facts]
    risk = named[-1].stated.items[0] if named else each.confidence.risk if each.confidence else None
    if not risk or not labels(risk) <= labels(value) <= labels(risk, tail.bound) or labels(risk) & labels(tail.bound):
        return None
    at_another = [x for other in earlier for x in other.stated.items if x.kind == "factors" and x != risk]
    if at_another or tail.is_for_one_only(Confidence(risk, is_uniform=bool(_EVERY_ONE.search(each.lead)))):
        return None
    if stated.signs == ("=",):
        is_exact = bool(named) and not _AT_MOST.search(named[-1].lead)
        return Fact("definition", relation(risk, "=", tail.bound), tail.fact.at) if is_exact else None
    is_solved = show(letter) in _SIZES and (named or _IS_ENOUGH.search(each.lead))
    return Fact("mention", relation(tail.bound, "<=", risk), tail.fact.at) if is_solved else None


def accuracy_asked_of(last: Fact, each: Said, earlier: Sequence[Said]) -> Fact | None:
    """That the last bound be at most epsilon, for a formula that says how many rounds are enough."""
    if last.kind != "claim" or last.node.signs != ("<=",) or len(each.stated.relations) != 1:
        return None
    stated, bound = each.stated.relations[0].node, last.node.args[1]
    if stated.signs not in ((">=",), (">",)) or show(stated.args[0]) not in labels(bound) & _ROUNDS:
        return None
    has_all = labels(stated) == labels(bound, _ACCURACY) != labels(bound)
    is_plain = all(x.kind == "name" for other in earlier for x in other.stated.items) and not any(
        other.stated.relations for other in earlier
    )
    is_square = last.node.args[0].kind == "power" and not _OF_THE_BOUND.search(each.lead)  # epsilon may be for its root
    is_asked = has_all and is_plain and not is_square and _IS_ENOUGH.search(each.lead)
    return Fact("mention", relation(bound, "<=", _ACCURACY), last.at) if is_asked else None


def is_set_below_the_risk(fact: Fact, each: Said) -> bool:
    """As in: setting exp(-m epsilon) <= delta. That is a wish, which what follows must be enough for."""
    is_bound = fact.kind == "hypothesis" and fact.node.signs in (("<=",), ("<",))
    return bool(is_bound and each.rule and each.rule.id == "choice") and labels(fact.node.args[1]) == {_USUAL_RISK}


def as_solving(step: Step, asked: Fact) -> Step:
    """What is left is plain algebra, on which nothing bears that was said of the tail."""
    facts = tuple(
        x for x in step.facts if not (x.at == asked.at or Tail.of(x) or (x.kind == "unread" and x.in_passing))
    )
    step = replace(step, facts=facts, recalled=(), source=asked, role="claim")
    return step if asked.kind == "definition" else replace(step, direction="backwards")
