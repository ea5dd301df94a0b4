"""The role of one formula in its sentence: assumed, claimed, wished for or only mentioned."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from symbound.notes.discourse import roles
from symbound.notes.discourse.asides import Reach, reach_of
from symbound.notes.discourse.chains import is_declaration
from symbound.notes.discourse.chance import is_given_value
from symbound.notes.discourse.facts import Confidence, Fact, Role
from symbound.notes.discourse.formulas import Formula, read_formula
from symbound.notes.discourse.idioms import plainly
from symbound.notes.discourse.scope import Scope
from symbound.notes.source import Block
from symbound.syntax.extended.display import Parts, take_apart
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import labels
from symbound.syntax.latex_tokens import spell


@dataclass
class Said:
    """A formula in its sentence."""

    block: Block
    lead: str  # the words before it
    rule: roles.Rule | None
    parts: Parts
    stated: Formula
    rest: str = ""  # the words after it
    role: Role = "mention"
    reach: Reach | None = None  # how far it is assumed, if it is an aside
    confidence: Confidence | None = None
    is_plain: bool = False  # it only gives letters ranges or values


def read_said(block: Block, words: str, place: int, scope: Scope, usage: Callable[[Parts], Usage]) -> Said:
    """`place` is the formula's number among those of its sentence."""
    lead = re.sub(r"§\d+§", "§", words.partition(f"§{place}§")[0])[-roles.LONGEST_LEAD :]
    parts, rule = take_apart(block.tokens), roles.rule_for(lead)
    if block.kind == "display" and rule and rule.role in ("goal", "hedge"):
        rule = roles.rule_for(plainly(lead))
    if block.kind == "display" and rule and rule.id == "where" and roles.IS_SAID_TO_SATISFY.search(lead):
        rule = None
    stated = read_formula(block.tokens, usage(parts), parts)
    rest = re.sub(r"§\d+§", "§", words.partition(f"§{place}§")[2])
    each = Said(block, lead, rule, parts, stated, rest)
    each.is_plain = is_plain = all(is_declaration(fact, scope.facts) for fact in stated.relations)
    is_long = any(len(chain.signs) > 2 or "=" in spell(chain.signs[1:]) for chain in parts.chains)
    if rule and rule.id == "for-all" and block.kind == "inline" and re.match(r"[^=<>]*\^[^=<>]*=", spell(block.tokens)):
        each.role = "mention"  # as in: Newton's method for x^2 = a
    elif block.kind == "display" and roles.AND_SO.search(lead):
        each.rule, each.role = roles.rule_for("hence "), "claim"
    elif rule and rule.role in ("goal", "hedge"):
        each.role = "claim" if is_long and block.kind == "display" else rule.role
    elif block.kind == "display":
        is_led = rule and rule.role == "assume" and (rule.id == "suppose" or "§" not in lead[-12:] or is_plain)
        is_direct = re.search(rf"\b({rule.cue})\W*$", lead) if rule else None
        is_chosen = rule and rule.id in ("choice", "by-choice") and roles.AFTER_A_CHOICE.search(lead)
        is_outcome = is_chosen and all(fact.kind == "hypothesis" for fact in stated.relations)
        is_led = is_led and (is_plain or not roles.ONLY_PRESENTS.search(lead))
        is_assumed = (is_led and is_direct and not is_outcome) or roles.SUPPOSED_TO_SATISFY.search(lead)
        is_argument = is_long or any(chain.role in ("implies", "iff") for chain in parts.chains)
        each.role = "assume" if is_assumed and not is_argument else "claim"
    elif stated.relations and all(is_given_value(fact, lead, scope.facts) for fact in stated.relations):
        each.role = "assume"
    elif is_plain or (rule and rule.role == "assume"):
        is_value = all(fact.kind == "definition" for fact in stated.relations) and scope.kind != "theorem"
        is_result = rule and rule.id == "result" and "§" not in lead.rpartition(" then ")[2][-12:] and not is_value
        each.role = "claim" if is_result and stated.relations else "assume"
    elif (
        rule
        or scope.kind == "theorem"
        or (is_long and scope.kind != "definition")
        or (re.search(r"[a-z] $", lead) and any(map(_is_identity, stated.relations)))
    ):
        each.role = "claim"
    if each.role == "claim" and (block.kind == "inline" or not is_long) and roles.DEFINES_A_TERM.search(lead):
        each.role = "hedge"
    if each.role in ("claim", "goal") and block.kind == "display" and not is_long and roles.IS_DENIED.match(rest):
        each.role = "hedge"
    if each.role == "assume" and roles.IS_CONDITION_OF_A_TERM.search(lead):
        each.role = "mention"
    reach = reach_of(block, lead, rest, stated.relations)
    if reach not in ("named", "nowhere"):
        each.reach = None if scope.kind == "theorem" else reach
    elif each.role == "assume" or is_plain or (reach == "named" and not is_long):
        each.role = "mention"
    return each


def opens_a_clause(later: Said, shown: Said) -> bool:
    """Whether what is said of the later formula has no bearing on the other."""
    is_own = shown.block.kind == "display" and roles.OWN_CONDITION.match(later.lead.rpartition("§")[2])
    is_listed = later.lead.endswith("and for ") and later.lead.count("§") > shown.lead.count("§") + 1
    return bool(roles.NEW_CLAUSE.search(later.lead) or (is_own and not is_listed))


def is_case_of_equality(fact: Fact, trailing: Said, shown: Said) -> bool:
    """In any language, a clause that sets a = b or x = 1 after an inequality likely says where that is tight."""
    is_inequality = any(sign.text in ("<=", ">=") for chain in shown.parts.chains for sign in chain.signs)
    is_clause = len(re.findall(r"\w+", trailing.lead.rpartition("§")[2])) > 2
    is_case = bool(trailing.rule and trailing.rule.id in ("case", "for-all"))
    is_plain = fact.kind == "definition" and (fact.node.args[1].kind == "name" or not labels(fact.node.args[1]))
    return is_inequality and is_clause and is_case and is_plain


def _is_identity(fact: Fact) -> bool:
    """Whether an equation has the same letters on both sides, as no condition does."""
    return fact.node.signs == ("=",) and labels(fact.node.args[0]) == labels(fact.node.args[1])
