"""What a sentence brings to an end: its own cases and asides, and what was known of the letters that it introduces."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.notes.discourse import roles
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.said import Said
from symbound.notes.discourse.scope import Scope
from symbound.notes.discourse.sentences import PART
from symbound.notes.source import Block
from symbound.syntax.extended.trees import labels, show

_AFTERTHOUGHT = re.compile(
    r"(?!.*\b(?:case|consider|suppos|assum|setting|following|stud|analy))\w.* (?:if|when|whenever|pretends that) "
    r"§(\d+)§ and §\d+§ are (?:independent|disjoint|orthogonal)\W*$"
)
_CASE_TITLE = re.compile(
    r"case|the case whe|(?:the )?(?:base case|basis|induction (?:base|start))|(?:suppose|assume) first"
    r"|at (?:the |an? )?(?:optimum|convergence)"
)


def is_case(each: Said, scope: Scope) -> bool:
    is_titled = each.role == "assume" and bool(_CASE_TITLE.match(each.lead))
    opens = bool(each.rule and (each.rule.is_brief or is_titled))
    return (opens and scope.kind != "theorem") or each.reach == "case"


def end_asides(words: str, said: Sequence[Said], scope: Scope) -> None:
    """A case that is given in words, or settled in them (`for x > 1 it is trivial`), ends with its sentence."""
    for place, each in enumerate(said):
        rest = re.split(r"[,;] (?:so|hence|and so|thus)\b", words.partition(f"§{place}§")[2])[0]
        is_settled = "§" not in rest and len(rest.split()) > 1
        is_trailing = roles.TRAILING_CASE.search(each.lead) and not re.search(r"\bthen\b", rest)
        has_ended = is_case(each, scope) and (is_settled or is_trailing or _is_about_outcomes(said, scope))
        if has_ended or each.reach == "sentence":
            ended = {fact.at for fact in each.stated.facts} | {token.at for token in each.block.tokens}
            scope.lapse(lambda fact, ended=ended: fact.at in ended)  # type: ignore[misc]


def end_afterthought(words: str, said: Sequence[Said], scope: Scope) -> None:
    """As in: the covariance is zero when X and Y are independent."""
    if found := _AFTERTHOUGHT.match(words):
        own = [fact for fact in scope.facts if fact.at >= said[int(found[1])].block.at]
        scope.lapse(lambda fact: fact in own and fact.node.kind == "chain")
        scope.end_independence(own)


def is_special_value(fact: Fact) -> bool:
    """One with which terms drop out, of a letter or of a mean."""
    is_value = fact.node.signs == ("=",) and show(fact.node.args[1]) in ("0", "1", "1/2")
    is_plain = is_value and (fact.node.args[0].kind in ("chance", "norm", "terms") or not fact.node.args[0].args)
    return is_plain and fact.kind != "claim" and fact.at >= 0


def end_rival_values(said: Sequence[Said], scope: Scope) -> None:
    """A sentence that gives a letter two values, as in "the roots are x = 1 and x = 2", leaves it neither."""
    stated = [fact for each in said if each.block.kind == "inline" for fact in each.stated.relations]
    defined = [fact for fact in stated if fact.kind == "definition"]
    values = [fact for fact in defined if fact.node.args[1].kind == "name" or not labels(fact.node.args[1])]
    pairs = [(x, y) for x in defined for y in values if x.subjects == y.subjects and x.node != y.node]
    rivals = {z.at for x, y in pairs if x in values or x.node.args[0].kind == "apply" for z in (x, y)}
    scope.lapse(lambda fact: fact.at in rivals)


def end_item(item: Block, scope: Scope) -> None:
    """What an item of a list supposes for its own conclusion ends with it. So does all that a part (a) supposes."""
    own = [fact for fact in scope.facts if item.start <= fact.at < item.at]
    supposed = [fact for fact in own if _is_special_case(fact)]
    has_concluded = any(fact.kind == "claim" and fact.at > first.at for first in supposed[:1] for fact in own)
    if supposed and (has_concluded or item.text == PART) and scope.kind not in ("theorem", "definition"):
        scope.lapse(lambda fact: fact in supposed or (fact.kind == "claim" and fact in own))
        scope.end_independence(supposed)


def _is_special_case(fact: Fact) -> bool:
    is_value = fact.kind == "definition" and not labels(fact.node.args[1])
    return is_value or (fact.kind == "hypothesis" and fact.node.kind == "chain") or (fact.brief and bool(fact.joint))


def _is_about_outcomes(said: Sequence[Said], scope: Scope) -> bool:
    """As in: when X >= 0 we have |X| = X. It says nothing of the law of X."""
    facts = [fact for each in said for fact in each.stated.relations]
    random = {fact.node.text for fact in scope.facts if fact.kind == "random"}
    has_mean = any(part.kind == "chance" for fact in facts for part in fact.node.walk())
    return len(facts) > 1 and bool(facts[0].bases & random) and not has_mean


def end_examples(said: Sequence[Said], scope: Scope) -> None:
    """A value or a formula that a letter had in passing is void, once the letter is named as any of its kind."""
    named = [each.stated for each in said if roles.ANY_ONE.search(each.lead) and not each.stated.facts]
    scope.forget_passing([item for formula in named for item in formula.items])
    supposed = [each.stated for each in said if each.rule and each.rule.id in ("let", "suppose")]
    scope.forget_formulas([item for formula in supposed if not formula.relations for item in formula.items])


def renewed_by(said: Sequence[Said]) -> frozenset[str]:
    """The letters that start afresh."""
    fresh = [each for each in said if each.rule and each.rule.renews and each.block.kind == "inline"]
    fresh = [each for each in fresh if not (roles.REFERS.search(each.lead) or _is_about_others(each))]
    items = [item for each in fresh for item in each.stated.items]
    named = [x for each in fresh if not each.stated.facts for x in each.stated.items]
    return frozenset(map(show, [*items, *[x.args[0] for x in named if x.kind == "apply" and len(x.args) > 2]]))


def _is_about_others(each: Said) -> bool:
    """Whether it only compares letters that are known, as `for m >= d` does."""
    return any(
        len(fact.labels) > 1 and fact.kind == "hypothesis" and fact.node.kind == "chain" for fact in each.stated.facts
    ) and (each.rule is None or each.rule.id != "let")
