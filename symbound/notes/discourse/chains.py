"""A chain of relations as steps, and as facts for what follows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.discourse.definitions import Definitions, is_update_rule
from symbound.notes.discourse.facts import Confidence, Fact, Kind, Step, bare, spelling_of
from symbound.notes.discourse.formulas import can_be_defined, parse, state, unread, with_readings
from symbound.notes.discourse.instances import in_every_round
from symbound.syntax.extended.display import ASSIGNS, DEFINES, Chain, split
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import ORDERS, is_symbol, labels, number, relation, show
from symbound.syntax.grammar import RELATIONS as SIGNS
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import is_any_letter, spaced, spell, standard

DEFINITION = "a definition"
_NO_CLAIM = {"~~": "an approximation", DEFINES: DEFINITION, "=:": DEFINITION}
_NO_CLAIM |= dict.fromkeys("⊆≼", "not a relation between numbers")
_USUAL_NUMBERS = frozenset(["n", "m", "k", "t", "lamda", "epsilon", "eta"])
_BARE_MEAN = re.compile(r"(?<![\\_^])(?<![_^]\{)(?<!bb\{)E\}?(?:[IS-Z]|(?:e|\\mathrm\{e\})\^|\\xi)")
_CHANCE = re.compile(r"(?:P|\\Pr)\}?(?:\\left)?(?:[(\[]|\\\{)[^=]*(?:[<>]|\\[lg]e)|E\}?(?:\\left)?\[|Var|-E[XYZ]")
_STRUCTURE = re.compile(r"[Ii]ndep|i\.?i\.?d|ymmetr")
_CONVOLUTION = re.compile(r"(?<![\^_{])\\ast *\\?[A-Za-z]")
_TIMES_100 = re.compile(r"(?:\\times|\\cdot|\*)100(?![\d.]|\\%)|(?<![\d.])100(?:\\times|\\cdot|\*|\(|\\frac)")
_SMALL = r"((?:\\(?:vec|mathbf) ?)?\{?(?<![A-Za-z\\_^])[a-z]\}?)"
_CROSS = re.compile(rf"{_SMALL}\\times ?{_SMALL}")
_DERIVATIVE = re.compile(r"(?:\}\{|/\(?)(?:\\mathrm\{)?(?:d|\\Delta)")
_START = re.compile(r"[_^]\{?\(?[01]")
_AROUND_D = (r"\left", r"\mathrm", r"\mathbf", "{", "}")
_MIXED_NUMBER = re.compile(r"(?<![\^_])\d\\[dt]?frac (\d\d|\{\d+\}\{\d+\})")


def usage_in(chains: Sequence[Chain], known: Sequence[Fact]) -> Usage:
    """Letters that have a range, or that arithmetic is done on, are numbers; those before an argument, functions."""
    functions = {label for fact in known for label in fact.functions}
    matrices = frozenset(fact.node.text for fact in known if fact.kind == "matrix")
    usage = Usage(matrices=matrices, has_bare_mean=_has_bare_mean(chains, known))
    numbers = set(_USUAL_NUMBERS - functions)
    for fact in known:
        is_compared = fact.kind in ("hypothesis", "definition") and fact.node.kind == "chain"
        numbers |= fact.subjects if fact.kind in ("integer", "real", "matrix") or is_compared else set()
    vectors = {fact.node.text for fact in known if fact.kind == "vector"}
    vectors |= {letter for fact in known if fact.kind == "definition" for letter in _iterates(fact.node)}
    for side in (side for chain in chains for side in chain.sides):
        if found := parse(
            side, replace(usage, numbers=frozenset(numbers), functions=frozenset(functions), carries_rates=True)
        ):
            numbers |= set.intersection(*map(_operands, found))
            vectors |= _iterates(found[0])
            functions |= set.intersection(
                *[{show(x.args[0]) for x in tree.walk() if x.kind == "apply"} for tree in found]
            )
    return replace(usage, numbers=frozenset(numbers), functions=frozenset(functions), vectors=frozenset(vectors))


def _has_bare_mean(chains: Sequence[Chain], known: Sequence[Fact]) -> bool:
    """Whether an E before a letter is a mean: the text is about chance, and says nothing else of E."""
    text = " ".join(spell(side) for chain in chains for side in chain.sides)
    if not _BARE_MEAN.search(text) or any(fact.node.text == "E" for fact in known):
        return False
    return bool(_CHANCE.search(text)) or any(fact.kind == "random" for fact in known)


def _iterates(node: Node) -> set[str]:
    """The usual letters for iterates, where they stand as vectors."""
    inside = [arg for part in node.walk() if part.kind in ("norm", "inner") for arg in part.args]
    inside += [arg for part in node.walk() if part.kind == "gradient" for arg in part.args[0].args[1:2]]
    inside += [arg for part in inside if part.kind == "terms" for arg in part.args]
    bare = [part.args[0] if part.kind == "power" else part for part in inside]
    return {part.text for part in bare if part.kind == "name" and re.fullmatch(r"([u-z]|theta|beta)(_bf)?", part.text)}


def _operands(node: Node) -> set[str]:
    arithmetic = [part for part in node.walk() if part.kind in ("terms", "factors", "negative", "call")]
    found = [arg for part in arithmetic for arg in part.args if part.text != "abs"]
    found += [part.args[0] for part in node.walk() if part.kind in ("power", "transpose")]
    found += [end for part in node.walk() if part.kind == "range" for end in part.args]
    return {show(arg) for arg in found if arg.kind == "name"}


def is_declaration(fact: Fact, known: Sequence[Fact]) -> bool:
    """Whether a relation only gives one letter a range, or a value, in terms of others."""
    if fact.node.kind != "chain":
        return True
    if fact.kind == "definition":
        if fact.node.args[0].kind == "apply" and fact.node.args[0].args[0].text.endswith("'"):
            return False  # a derivative is worked out, and not chosen
        return not any(old.kind == "definition" and not old.brief and old.subjects == fact.subjects for old in known)
    left, right = fact.node.args
    return any(
        bare(one).kind in ("name", "call") and is_symbol(bare(one)) and not labels(one) & labels(other)
        for one, other in ((left, right), (right, left))
    )


def _without_asides(chain: Chain) -> Chain:
    """Without dots for links left out, as in `a = ... = b`; what it is assigned to; and the law of its last side."""
    sides, signs = [*chain.sides], [*chain.signs]
    for place in reversed(range(1, len(signs))):
        if standard(spell(sides[place])) in (r"\dots", "...") and signs[place - 1].text == signs[place].text:
            del sides[place], signs[place - 1]
    sides[0] = split(sides[0], *ASSIGNS)[-1]
    if signs[-1].text == "=":
        sides[-1] = split(sides[-1], r"\sim")[0] or sides[-1]
    return Chain(chain.role, sides, signs)


def steps_of(chain: Chain, model: Step, beside: Sequence[Fact]) -> list[Step]:
    """`model` has what the links share. A reason on a link's own row bears on that link alone.

    But a condition on any row is one of the whole chain, and authors often set it a row early.
    """
    is_assigned = len(split(chain.sides[0], *ASSIGNS)) > 1
    steps, chain = list[Step](), _without_asides(chain)
    ends = [sign.at for sign in chain.signs[1:]] + [1 << 62]
    of_rows = [x for x in beside if x.kind == "hypothesis" and chain.signs[0].at <= x.at] if len(ends) > 1 else []
    has_convolution = any(_CONVOLUTION.search(spaced(side)) for side in chain.sides)  # so all its sides are functions
    for link, (sign, at) in enumerate(chain.signs):
        sides = tuple(chain.sides[link]), tuple(chain.sides[link + 1])
        own = [fact for fact in beside if not fact.brief or at <= fact.at < ends[link]]
        own += [x if x.at < at else replace(x, kind="mention") for x in of_rows if x not in own]
        after = (chain.signs[link + 1].text, tuple(chain.sides[link + 2])) if link + 1 < len(chain.signs) else None
        head = [fact for fact in asserted(steps[:1]) if fact.kind == "definition"]
        head += [*_unrolled(steps, sides), *_has_a_value(chain.sides[:link], model.usage)]
        step = replace(model, at=at, sign=sign, sides=sides, link=link, links=len(chain.signs), after=after)
        step = replace(step, facts=(*model.facts, *own, *head), excuse=_NO_CLAIM.get(sign, ""))
        step = replace(step, confidence=_confidence_of(chain, link, model.confidence))
        if link == 0 and step.role == "claim" and (rules := _rules_followed_back(step)):
            step = replace(step, facts=tuple(replace(x, kind="hypothesis") if x in rules else x for x in step.facts))
        elif link == 0 and not step.excuse and _defines(step):
            step = replace(step, role="define")
        elif (link or is_assigned) and step.role == "assume" and sign == "=":
            step = replace(step, role="claim")
        if len(chain.signs) == 1 and step.role == "claim" and sign == "=" and _is_assignment(step):
            step = replace(step, role="hedge")
        is_solved = after[0] == "~~" if after else link > 0
        if is_solved and step.role == "claim" and sign == "=" and spaced(sides[1]) == "0":
            step = replace(step, role="goal")  # a derivative, say, is set to zero
        if has_convolution or _is_no_plain_algebra(sides, model.facts):
            step = replace(step, role="hedge", excuse=step.excuse or "not a relation between numbers")
        steps.append(step)
    return steps


def _confidence_of(chain: Chain, link: int, whole: Confidence | None) -> Confidence | None:
    """It is the first link that may fail; or either, in a - r <= x <= a + r."""
    if whole and len(chain.signs) == 2:
        ends = [{token.text for token in chain.sides[end]} - {"+", "-"} for end in (0, 2)]
        if ends[0] == ends[1]:
            return replace(whole, is_two_sided=True)
    return None if link else whole


def _unrolled(earlier: Sequence[Step], sides: Sequence[Sequence[Token]]) -> list[Fact]:
    """What the chain has said so far, if that is a recurrence which this link follows back to its start."""
    if not earlier or not _START.search(spell(sides[1])):
        return []
    link = Node("list", tuple(tree for side in sides for tree in parse(side, earlier[0].usage)[:1]))
    return [fact for fact in asserted(earlier)[-1:] if fact.kind == "claim" and any(in_every_round(fact.node, link))]


def _rules_followed_back(step: Step) -> list[Fact]:
    """The update rule of a sequence, if the step gives an entry by the first. It is then used in every round."""
    left, right = (parse(side, step.usage)[:1] for side in step.sides)
    if step.sign != "=" or not (left and right and left[0].kind == "name" and labels(*left[0].args)):
        return []
    entries = {show(x.args[0]) for x in right[0].walk() if (x.kind, x.text) == ("name", left[0].text) and x.args}
    rules = [
        x for x in step.facts if x.kind == "definition" and is_update_rule(x) and x.node.args[0].text == left[0].text
    ]
    return rules[-1:] if entries in ({"0"}, {"1"}) else []


def _has_a_value(earlier: Sequence[Sequence[Token]], usage: Usage) -> list[Fact]:
    """An (m - l)! on an earlier line of the chain says that l is at most m."""
    trees = [tree for side in earlier if "!" in spell(side) for tree in parse(side, usage)[:1]]
    counts = [(x.args[0], tree) for tree in trees for x in tree.walk() if (x.kind, x.text) == ("call", "factorial")]
    signed = [relation(x, ">=", number(0)) for x, tree in counts if "-" in x.signs and labels(x) <= labels(tree)]
    return [Fact("hypothesis", node, origin="an earlier line has its factorial") for node in dict.fromkeys(signed)]


def _is_no_plain_algebra(sides: Sequence[Sequence[Token]], known: Sequence[Fact]) -> bool:
    """Whether it has a mixed number or a cross product, or is an equation of differentials."""
    if any(_MIXED_NUMBER.search(spaced(side)) for side in sides):
        return True
    if any(r"\%" in spell(one) and _TIMES_100.search(spell(other)) for one, other in (sides, sides[::-1])):
        return True  # the sign is a mere unit
    vectors = {fact.node.text for fact in known if fact.kind == "vector"}
    for first, second in (pair for side in sides for pair in _CROSS.findall(spaced(side))):
        if all(x in vectors or x.startswith((r"\vec", r"\mathbf")) for x in (first, second)):
            return True
    marks = [[*_after_each_d(side)] for side in sides]
    is_number = any(fact.subjects == {"d"} for fact in known if fact.kind in ("integer", "hypothesis", "definition"))
    return all(marks) and not is_number and len({*marks[0], *marks[1]}) > 1 and all(map(all, marks))


def _after_each_d(side: Sequence[Token]) -> Iterator[str]:
    """The letter or bracket that it would be the differential of; or nothing, where it cannot be one."""
    texts = ["", *[token.text for token in side if token.text not in _AROUND_D], ""]
    is_calculus = r"\int" in texts or _DERIVATIVE.search(spell(side))
    for before, text, after in zip(texts, texts[1:], texts[2:], strict=False):
        if text in ("d", r"\Delta") and before not in ("^", "_"):
            yield after * ((is_any_letter(after) or after == "(") and not is_calculus)


def with_reasons(steps: Sequence[Step], remarks: Sequence[Sequence[Token]]) -> list[Step]:
    """A reason such as "by independence" is a caveat on the link in whose row it stands. It may announce the next."""
    found = [*steps]
    for remark in (remark for remark in remarks if remark and _STRUCTURE.search(spell(remark))):
        link = max((k for k, step in enumerate(steps) if step.at <= remark[0].at), default=0)
        found[link : link + 2] = [replace(x, caveat=x.caveat or spell(remark)) for x in found[link : link + 2]]
    return found


def _is_assignment(step: Step) -> bool:
    left, right = (parse(side, step.usage) for side in step.sides)
    return bool(left and right) and left[0].kind == "name" and show(left[0]) in labels(right[0])


def _defines(step: Step) -> bool:
    left, right = (parse(side, step.usage) for side in step.sides)
    if not (step.sign == "=" and left and step.role in ("claim", "assume") and not step.source):
        return False
    known = Definitions(step.facts)
    if known.unfold(left[0]).kind == "derivative" or (right and show(left[0]) in labels(known.unfold(right[0]))):
        return False
    return left[0].kind in ("name", "apply") and can_be_defined(
        left[0], right[0] if right else Node("number", text="0")
    )


def asserted(steps: Sequence[Step]) -> list[Fact]:
    """What the first link says, and what the chain says from end to end."""
    facts = [fact for step in steps[:1] for fact in _said(step, step, step.sign)]
    signs = {step.sign for step in steps} - {"=", DEFINES} or {"="}
    if len(steps) > 1 and (signs <= {"<", "<="} or signs <= {">", ">="} or signs in ({"="}, {"⪯"}, {"⪰"})):
        ends = _said(replace(steps[0], role=steps[-1].role), steps[-1], min(signs))
        facts += [replace(fact, links=tuple(step.at for step in steps)) for fact in ends]
    return facts


def _said(first: Step, last: Step, sign: str) -> list[Fact]:
    left, right = parse(first.sides[0], first.usage), parse(last.sides[1], last.usage)
    if not (left and right) or sign not in (*SIGNS, *ORDERS, DEFINES, "=:"):
        return unread(first.sides[0], first.usage, first.at)
    spelling = spelling_of(first.sides[0], last.sides[1])
    if first.role in ("assume", "define") or sign not in (*SIGNS, *ORDERS):
        fact = with_readings([state(one, sign, other, last.at) for one in left for other in right])
        return [replace(fact, in_passing=first.role == "define" and sign == "=", spelling=spelling)]
    kind: Kind = (
        "claim" if first.role == "claim" and not (first.source and first.source.kind == "mention") else "mention"
    )
    facts = [Fact(kind, relation(one, sign, other), last.at, links=(last.at,)) for one in left for other in right]
    return [replace(with_readings(facts), spelling=spelling)]
