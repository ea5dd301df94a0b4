"""What a text does with its last formula by choosing a letter: it names the best value, or the best bound."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound.notes.discourse.definitions import INDICES, filled
from symbound.notes.discourse.facts import COMPARISONS, Fact, Step
from symbound.notes.discourse.formulas import parse
from symbound.syntax.extended.display import Chain
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import bases, free_names, labels, name, number, relation, show
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import tokenize

VALUE = name("%value")
_IS_BEST = re.compile(
    r"(?:(?:m(?:in|ax)imi[sz]ed|optimi[sz]ed|smallest|largest|(?<!at )least|(?:m(?:in|ax)|opt)imum(?: is| occurs)?)"
    r"(?: attained| achieved| reached)? (?:at|by|when|for)(?: choosing| taking| setting)?"
    r"|(?:m(?:in|ax)imi[sz]er|(?:best|optimal|m(?:in|ax)imi[sz]ing) (?:choice|value|§|[a-z]+ (?:size|rate)))"
    r"(?: of §)? is"
    r"|\b(?:m(?:in|ax)imi[sz]|optimi[sz])ing\b[^;]* (?:gives|yields|we (?:get|find|obtain)))[,:]? $"
)
_CHOOSING = re.compile(r"^ ?,? ?(?:which |to )?(?:m(?:in|ax)imi[sz]|optimi[sz])es? (?:this|it|the)\b")
_GREATEST = re.compile(r"maxim|largest")
_NARROWED = re.compile(
    r"up to|order|local|constrain|subject|restrict|with(?:out| no)|\b(?:on|in|within) §|rough|approx"
)
_ROUGHLY = re.compile("optim|best")  # these may mean: up to a factor
_SET_TO_ZERO = re.compile(
    r"\b(?:set|equat)\w* [^;]*?(?:to|equal|equal to) (?:zero|0|§)|first.order (?:optimality )?cond"
)
_OF_A_SLOPE = re.compile(r"derivative|gradient|differentiat|first.order|\bscore\b")
_TUNES = re.compile(r"\b(?:minimi[sz]|optimi[sz]|tun(?:e|ing)\b)|\b(?:optimal|best) (?:choice|value|§)|optimally")
_MARK = re.compile(r"_(?:star|hat|MLE?|MAP|opt|min)|\^(?:MLE?|MAP)")
_IMPLIED = {"n", "N", "I", *INDICES}  # a value may have these, though the formula does not
_PARAMETERS = {"lamda": r"\lambda", "eta": r"\eta", "theta": r"\theta", "gamma": r"\gamma", "alpha": r"\alpha"}
_PARAMETERS |= {"beta": r"\beta", "epsilon": r"\epsilon", "s": "s", "t": "t", "u": "u"}


class Purpose(NamedTuple):
    sign: str  # the formula is least there, or greatest; with "=", it or its slope is zero
    is_exact: bool = True
    is_of_a_slope: bool = False


class Shown(NamedTuple):
    """The last side of a chain."""

    value: Node
    is_slope: bool


def last_side(chain: Chain, lead: str, usage: Usage) -> list[Shown]:
    first, last = (parse(chain.sides[end], usage)[:1] for end in (0, -1))
    is_slope = any(map(_is_a_slope, first)) or bool(_OF_A_SLOPE.search(lead.rpartition("§")[2]))
    return [Shown(value, is_slope) for value in last if value.args]


def purpose(lead: str, rest: str, before: Sequence[Fact]) -> Purpose | None:
    """What the words round an equation say of its value. `before` is the formula before it, such as f'(x) = 0."""
    if any(x.node.signs == ("=",) and _is_a_slope(x.node.args[0]) and show(x.node.args[1]) == "0" for x in before):
        return Purpose("=", is_of_a_slope=True)
    if _SET_TO_ZERO.search(lead):
        return Purpose("=", is_of_a_slope=bool(_OF_A_SLOPE.search(lead)))
    found = _IS_BEST.search(lead) or _CHOOSING.match(rest)
    if not found or _NARROWED.search(re.sub(r"ing (?:\w+ ){0,3}in §", "ing", lead + rest)):
        return None
    return Purpose(">=" if _GREATEST.search(found[0]) else "<=", is_exact=not _ROUGHLY.search(found[0]))


def at_the_best(step: Step, said: Purpose, formulas: Sequence[Shown]) -> Step | None:
    """An equation that names a value, as a claim about the last of `formulas` that has its letter."""
    left, right = (parse(side, step.usage)[:1] for side in step.sides)
    if step.sign != "=" or not (left and right) or left[0].kind != "name":
        return None
    letter = name(_MARK.sub("", show(left[0])))
    if letter.text in labels(*right) or not (found := [x for x in formulas if letter.text in labels(x.value)]):
        return None
    formula, is_slope = found[-1]
    ours, theirs = bases(*right) - _IMPLIED, bases(formula) - _IMPLIED - {letter.text}
    if said.sign == "=":
        kind = "slope" if any(x.kind in ("norm", "inner", "transpose") for x in formula.walk()) else "derivative"
        zero = _at_value(formula, letter) if is_slope else Node(kind, (letter, formula, VALUE))
        claim, is_meant = relation(zero, "=", number(0)), is_slope or said.is_of_a_slope
    else:
        claim = relation(_at_value(formula, letter), said.sign, formula)
        is_meant = not is_slope and sum(part == letter for part in free_names(formula)) > 1
    # A letter that the value lacks may be another unknown, or a multiplier.
    caveat = "" if ours >= theirs - {"sigma"} else "the value lacks a letter of the formula"
    step = replace(step, role="claim", solves=claim, is_asserted=said.is_exact, caveat=caveat)
    return step if is_meant and ours <= theirs else None


def _at_value(formula: Node, letter: Node) -> Node:
    return filled(formula, {letter.text: VALUE})


def _is_a_slope(side: Node) -> bool:
    is_primed = side.kind == "apply" and side.args[0].text.endswith(("'", "/d"))
    return is_primed or side.kind in ("derivative", "gradient", "slope")


def tuned(step: Step, lead: str, last: Fact | None, bound: Sequence[Token]) -> Step:
    """After "minimising over lambda", the least value of the last bound stands for the quantity that it bounds."""
    if not (last and last.kind == "claim" and _TUNES.search(lead)) or last.node.signs not in COMPARISONS[:2]:
        return step
    left, right = (parse(side, step.usage)[:1] for side in step.sides)
    if step.sign != "<=" or left != [last.node.args[0]] or last.node.args[1] not in parse(bound, step.usage):
        return step
    gone = [*labels(last.node.args[1]) - labels(*left, *right)]
    if len(gone) != 1 or gone[0] not in _PARAMETERS or not _is_any_positive(gone[0], last, step.facts):
        return step
    opening, closing = (
        [Token(token.text, step.at) for token in tokenize(text)]
        for text in (rf"\inf_{{{_PARAMETERS[gone[0]]} > 0}}(", ")")
    )
    return replace(step, tuned=(last, (*opening, *[Token(token.text, step.at) for token in bound], *closing)))


def _is_any_positive(letter: str, claim: Fact, known: Sequence[Fact]) -> bool:
    said = [x.node for x in known if x.kind in ("hypothesis", "definition", "mention") and letter in x.labels]
    said += [x for x in claim.conditions if letter in labels(x)]
    return not claim.is_limited and all(re.fullmatch(rf"{letter} >=? 0|0 <=? {letter}", show(x)) for x in said)
