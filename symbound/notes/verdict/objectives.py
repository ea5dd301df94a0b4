"""An equation of two argmins. It holds if one objective rises with the other, which the prover is asked to show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import islice, product

from symbound.notes.discourse.definitions import Definitions, filled
from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.discourse.optima import Problem, problem_in
from symbound.notes.elaborate.dependence import dependences
from symbound.notes.report import Finding
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.syntax.edits import Edit
from symbound.syntax.extended.trees import bases, labels, name, number, relation, show, symbols
from symbound.syntax.grammar import Node, call, run

Prove = Callable[[Step, Node, Budget], Finding | None]
_ONE, _ZERO = number(1), number(0)
_LOGS, _POWERS, _ROUND = {"log", "ln"}, {"exp", "e"}, re.compile(r"[kt]( [-+] 1)?")
_MOST_FACTORS, _EFFORT, _SIGN_EFFORT = 4, 1.0, 0.2


def judged_by_objectives(step: Step, budget: Budget, prove: Prove) -> Finding | None:
    """None unless both sides are such, over the same letters and set."""
    left, right = (problem_in(side, step.usage) for side in step.sides)
    if step.sign != "=" or not (left and right) or left.among != right.among:
        return None
    read_as = f"{left} = {right}"
    for is_rising, proof in islice(_comparisons(left, right, step, budget, prove), 1):
        if is_rising == (left.word == right.word):
            return replace(proof, read_as=read_as)
        reason = f"one objective {'rises' if is_rising else 'falls'} as the other rises, so these are opposite problems"
        words = [place for place, token in enumerate(step.sides[1]) if token.text == f"\\{right.word}"][:1]
        edits = [(1, Edit("form", k, k + 1, r"\max" if right.word == "min" else r"\min")) for k in words]
        flagged = replace(proof, verdict=Verdict.UNKNOWN, suspect=True, reason=reason, read_as=read_as)
        return replace(flagged, correction=next(iter(edits), None))
    return Finding(Verdict.UNKNOWN, "no proof was found", None, read_as)


def _comparisons(
    left: Problem, right: Problem, step: Step, budget: Budget, prove: Prove
) -> Iterator[tuple[bool, Finding]]:
    """Whether the right objective rises with the left, and the proof: up to a constant, it is a multiple."""
    letters, step = left.letters, replace(step, source=None)
    own = [fact for fact in step.facts if fact.kind == "definition" and fact.subjects & letters]
    step = replace(step, facts=tuple(fact for fact in step.facts if fact not in own))
    for is_rising, other in ((True, right.objective), (False, Node("negative", (right.objective,)))):
        if proof := prove(step, relation(left.objective, "=", other), budget.share(at_most=_EFFORT)):
            yield is_rising, proof
    definitions = Definitions(step.facts)
    objectives = [_iterates_apart(definitions.unfold(x.objective, bound=letters), letters) for x in (left, right)]
    hidden = {letter for letter, on in dependences(step.facts).items() if on & letters}
    hidden |= labels(*[fact.node.args[1] for fact in own if fact.node.args[1].kind == "list"])  # its components
    laws = [law for x in objectives for part in x.walk() if part.kind == "chance" for law in part.args[1:]]
    moved = {letter: name(f"{letter}''") for letter in letters}
    if hidden & labels(*objectives) or bases(*laws) & letters or not all(bases(x) & letters for x in objectives):
        return
    about = [fact for fact in step.facts if fact.subjects & letters and fact.kind not in ("claim", "mention")]
    step = replace(step, facts=(*step.facts, *[replace(x, node=filled(x.node, moved)) for x in about]))

    def forms(objective: Node, beside: Node) -> list[Node]:
        signs = (next(_signs(x, step, budget, prove), (False,))[0] for x in _coefficients(objective, letters))
        found = _orders_alike(objective, beside)
        return found if found[0] is objective or all(signs) else [objective]

    fixed = f"what does not show {', '.join(sorted(letters))} does not depend on it (convention)"
    for one, other in product(forms(*objectives), forms(*objectives[::-1])):
        ratios = (_ratio(*pair) for pair in product(*[_coefficients(x, letters) for x in (other, one)]))
        for factor in [*dict.fromkeys(ratios)][:_MOST_FACTORS]:
            before, after = (run("terms", [x, filled(x, moved)], "-") for x in (one, other))
            claim = relation(run("factors", [factor, before], "*"), "=", after)
            if not budget.is_spent and (proof := prove(step, claim, budget.share(at_most=_EFFORT))):
                assumed = (*map(str, definitions.used), *proof.assumed, fixed)
                for is_rising, sign in _signs(factor, step, budget, prove):
                    yield is_rising, replace(proof, assumed=tuple(dict.fromkeys([*assumed, *sign.assumed])))


def _signs(factor: Node, step: Step, budget: Budget, prove: Prove) -> Iterator[tuple[bool, Finding]]:
    """Whoever drops a factor of which nothing is said takes it to be positive."""
    told = {subject for fact in step.facts if fact.kind in ("hypothesis", "real") for subject in fact.subjects}
    unsaid = [x for x in dict.fromkeys(symbols(factor)) if show(x) not in told]
    usual = [Fact("hypothesis", relation(x, ">", _ZERO), origin="convention") for x in unsaid]
    for sign in "><":
        step_with = replace(step, facts=(*usual, *step.facts))
        if proof := prove(step_with, relation(factor, sign, _ZERO), budget.afresh(_SIGN_EFFORT)):
            yield sign == ">", proof


def _iterates_apart(node: Node, letters: Set[str]) -> Node:
    """The x_k beside an argmin over x is fixed, where a w_j is a coordinate of w."""
    is_iterate = node.kind == "name" and node.text in letters and _ROUND.fullmatch(" ".join(map(show, node.args)))
    if node.kind == "big" and _ROUND.fullmatch(show(node.args[0])):
        return node
    return name(show(node)) if is_iterate else node.mapped(lambda arg: _iterates_apart(arg, letters))


def _orders_alike(objective: Node, other: Node) -> list[Node]:
    """It, and what else is least just where it is. Whoever writes a logarithm beside it takes it to be positive."""
    ours, theirs = ({part.text for part in x.walk()} for x in (objective, other))
    if (theirs & _LOGS and not ours & _LOGS) or (ours & _POWERS and not theirs & _POWERS):
        return [call("log", objective, at=objective.at), objective]
    is_size = objective.kind == "norm" or (objective.kind == "call" and objective.text in ("abs", "sqrt"))
    return [objective, *[Node("power", (objective, number(2)))] * is_size]


def _varying(nodes: Sequence[Node], letters: Set[str]) -> list[Node]:
    return [node for node in nodes if bases(node) & letters]


def _coefficients(node: Node, letters: Set[str], in_logs: bool = False) -> list[Node]:
    """What each part that varies seems to be multiplied by. These are only proposals."""
    match node.kind, node.text:
        case "terms", _:
            signed = zip(node.args, ("+", *node.signs), strict=True)
            parts = [x if sign == "+" else Node("negative", (x,)) for x, sign in signed]
            return [found for x in _varying(parts, letters) for found in _coefficients(x, letters)]
        case "negative", _:
            return [Node("negative", (x,)) for x in _coefficients(node.args[0], letters)]
        case "factors", _ if in_logs:
            return [found for x in _varying(node.args, letters) for found in _coefficients(x, letters, True)]
        case "factors", _ if len(varying := _varying(node.args, letters)) == 1:
            inner = _coefficients(varying[0], letters)
            return [replace(node, args=tuple(x if arg is varying[0] else arg for arg in node.args)) for x in inner]
        case ("big", "sum") | ("big", "product"):
            inner = _coefficients(node.args[2], letters, in_logs)
            return [x if show(node.args[0]) not in labels(x) else _ONE for x in inner]
        case ("call", "log") | ("call", "ln"):
            return _coefficients(node.args[0], letters, True)
        case ("call", "exp") | ("power", _) if in_logs and not _varying(node.args[:-1], letters):
            return _coefficients(node.args[-1], letters)
    return [_ONE]


def _ratio(above: Node, below: Node) -> Node:
    return _ONE if above == below else run("factors", [above, below], "/")
