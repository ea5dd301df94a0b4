"""What the text says in general, applied to a step's own terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations

from symbound.notes.discourse.definitions import INDICES, apart, filled
from symbound.notes.discourse.facts import COMPARISONS, Fact, bare
from symbound.notes.discourse.generality import is_fixed_enough
from symbound.syntax.extended.trees import (
    labels,
    match,
    name,
    number,
    offset,
    relation,
    shifted,
    show,
    symbols,
    unused_index,
)
from symbound.syntax.grammar import Node, call, run

_MOST_PAIRS, _MOST_USES = 3, 3
_ANY_POINT = re.compile(r"(?:[u-z]|theta)(?:_bf)?'?")


def instances(claim: Fact, step: Node, meant: Callable[[Node], Node]) -> Iterator[Node]:
    """The claim at those values of its general letters that make a side of it a part of the step."""
    indices = labels(*[arg for part in claim.node.walk() if part.kind == "name" for arg in part.args])
    letters = {x for x in (claim.general | (INDICES & (indices | claim.arbitrary))) - claim.pinned if x.isalpha()}
    sides = [side for side in claim.node.args if letters & labels(side) and sum(1 for _ in side.walk()) > 2]
    found = [values for side in sides for part in step.walk() if (values := match(side, part, letters))]
    found = [values for values in found if is_fixed_enough(claim, values, meant)]
    for values in [*found[:2], {}][: 2 + (not claim.conditions)]:
        summed = indices & INDICES - labels(step)
        changed = {old for old, new in values.items() if show(new) != old} | summed
        conditions = [condition for condition in claim.conditions if labels(condition) & claim.labels]
        conditions += [condition for condition in claim.provided if labels(condition) & changed]
        whole = Node("implies", (run("and", conditions), claim.node)) if conditions else claim.node
        yield filled(apart(whole, labels(*values.values()) - set(values)), values)


def for_every_index(
    node: Node, step: Node, limits: dict[str, tuple[Node, Node]], own: tuple[Node, Node] | None = None
) -> Node:
    """What is said of x_i, with no i at hand, is said of each that the step sums over, within its `own` limits."""
    ranges = {show(part.args[0]): part.args[1] for part in step.walk() if part.kind == "big"}
    arguments = labels(*[arg for part in node.walk() if part.kind in ("name", "apply", "inner") for arg in part.args])
    ranges = {label: among for label, among in ranges.items() if label in arguments & labels(node) - labels(step)}
    for part in node.walk():
        for label in labels(*part.args) & INDICES & labels(node) - labels(step) if part.kind == "name" else ():
            others = [big.args[1] for big in step.walk() if big.kind == "big" and _runs_over(big, part.text)]
            if among := Node("range", limits[part.text]) if part.text in limits else next(iter(others), None):
                ranges.setdefault(label, among)
    for label, among in ranges.items():
        node = Node("big", (name(label), Node("range", own) if own and _exceeds(among, own) else among, node), "forall")
    return node


def for_every_term(node: Node, step: Node) -> Node:
    """The sign that is given to w_i is that of each, though the step sums over i and has one w_i apart too."""
    entries = [side for side in node.args if side.kind == "name" and side.args]
    sums = [x for x in step.walk() if x.kind == "big" and entries and x.args[0] in entries[0].args]
    sums = [x for x in sums if entries[0] in x.args[2].walk()]
    return Node("big", (*sums[0].args[:2], node), "forall") if sums else node


def _exceeds(among: Node, limits: tuple[Node, Node]) -> bool:
    """Whether a range starts before these limits, or ends at another size. A running index is taken to be in them."""
    if among.kind != "range":
        return False
    (low, high), (first, last) = among.args, limits
    is_early = low.kind == first.kind == "number" and float(low.text) < float(first.text)
    return is_early or not labels(high) <= labels(last) | INDICES


def in_every_round(node: Node, step: Node) -> Iterator[Node]:
    """A recurrence from a_k to a_{k+1}, for each k that leads from the step's a_0 to its a_n."""
    entries = [part for part in node.walk() if part.kind == "name" and len(part.args) == 1]
    for later in entries if node.kind == "chain" else ():
        index, by = offset(later.args[0])
        if index is None or index.kind != "name" or replace(later, args=(shifted(index, by - 1),)) not in entries:
            continue
        ends = {part.args[0] for part in step.walk() if part.kind == "name" and part.text == later.text and part.args}
        first = [end for end in ends if end.kind == "number"]
        last = [end for end in ends if labels(end) and labels(end) <= labels(step)]
        if len(first) == len(last) == 1:
            rounds, each = Node("range", (shifted(first[0], 1 - by), shifted(last[0], -by))), unused_index(node, step)
            yield Node("big", (each, rounds, filled(node, {show(index): each})), "forall")
            return


def holds_in_each_round(condition: Node, rounds: Node) -> bool:
    """Whether `t >= 0`, say, leaves out none of those that a formula is said for."""
    least = re.fullmatch(r"[a-z] >= (\d)|(\d) <= [a-z]", show(condition))
    first = rounds.args[1].args[0] if rounds.text == "forall" and rounds.args[1].kind == "range" else None
    is_bound = not labels(condition) & labels(rounds)
    return bool(
        least and first and is_bound and show(first).isdigit() and int(show(first)) >= int(least[1] or least[2])
    )


def _runs_over(big: Node, base: str) -> bool:
    return any(part.kind == "name" and part.text == base and big.args[0] in part.args for part in big.args[2].walk())


def at_best_values(claim: Fact, facts: Sequence[Fact], step: Node) -> Fact:
    """A bound for any eta, at the eta* that the text then chooses, if the step no longer has eta."""
    chosen = [fact.node.args[0] for fact in facts if fact.kind == "definition" and fact.at > claim.at]
    values = {show(best).removesuffix("_star"): best for best in chosen if show(best).endswith("_star")}
    values = {letter: best for letter, best in values.items() if letter in claim.labels - labels(step) - claim.pinned}
    if not values or claim.kind != "claim":
        return claim
    ranges = [x.node for x in facts if x.kind == "hypothesis" and x.at < claim.at and x.labels & values.keys()]
    ranges = [x for x in ranges if not re.fullmatch(r"\w+ >=? 0|0 <=? \w+", show(x))]  # a best value has that sign
    conditions = tuple(filled(x, values) for x in (*claim.conditions, *ranges))
    origin = ", ".join([claim.origin, *[f"at {show(best)}" for best in values.values()]])
    return replace(claim, node=filled(claim.node, values), conditions=conditions, origin=origin)


def at_each_use(bound: Fact, step: Node) -> list[Fact]:
    """What is assumed of a function with no argument, as in 0 <= f <= 1, holds of each value that the step takes."""
    if bound.kind != "hypothesis" or bound.node.signs not in COMPARISONS or bound.conditions:
        return [bound]
    heads = [x for x in map(bare, bound.node.args) if x.kind == "name" and show(x) not in map(show, symbols(step))]
    uses = [x for x in dict.fromkeys(step.walk()) if x.kind == "apply" and x.args[0] in heads][:_MOST_USES]
    is_one = len({use.args[0] for use in uses}) == 1 and not any(x in heads for y in uses for x in y.args[1:])
    is_one = is_one and all(len(x.args) > 2 or re.fullmatch(r"[fgh]|ell|phi|psi", show(x.args[0])) for x in uses)
    return [replace(bound, node=filled(bound.node, {show(x.args[0]): x})) for x in uses] if is_one else [bound]


def tangents(said: Node, step: Node) -> Iterator[Node]:
    """A convex function lies above a line through its value at a mean; a concave one below, and at a mixture too."""
    function = said.args[0]
    values = [x for x in dict.fromkeys(step.walk()) if x.kind == "apply" and x.args[0] == function and len(x.args) == 2]
    averaged = {x for part in step.walk() if part.kind == "chance" for x in part.walk()}
    centres = [x for x in values if x.args[1].kind == "chance" and x not in averaged]
    if said.text == "concave" and not averaged:  # a convex one has its own rules for mixtures
        centres = [x for x in values if any(part.kind in ("terms", "big") for part in x.args[1].walk())][:1]
        averaged = {*values} - {*centres}
    for centre in centres:
        slope = Node("apply", (name(f"slope of {function.text}"), centre.args[1]))
        for value in (x for x in values if x in averaged):
            rise = run("factors", [slope, run("terms", [value.args[1], centre.args[1]], "-")], "*")
            yield relation(value, ">=" if said.text == "convex" else "<=", run("terms", [centre, rise], "+"))


def smoothness(said: Fact) -> Iterator[Node]:
    """A bound on the change of a gradient, at all pairs of points, is what smooth means."""
    gradients = [x.args[0] for x in said.node.walk() if x.kind == "gradient" and len(x.args) == 1]
    if said.node.signs == ("<=",) and len(gradients) == 2 and all(x.kind == "apply" for x in gradients):
        (f, *x), (g, *y), right = *[gradient.args for gradient in gradients], said.node.args[1]
        constant, (first, second) = right.args[0] if right.signs == ("*",) else number(1), [*map(show, gradients)]
        is_for_all = len(x) == len(y) == 1 and all(_ANY_POINT.fullmatch(show(z)) for z in x + y)
        ways = [f"{show(constant)}*||{show(a)} - {show(b)}||" for a, b in permutations(x + y, 2)]
        if (
            f == g
            and is_for_all
            and not said.is_limited
            and show(said.node.args[0]) == f"||grad {first} - grad {second}||"
        ):
            yield from [Node("property", (f, constant), "smooth")] * (show(right) in ways)


def lipschitz_bounds(said: Node, step: Node) -> Iterator[Node]:
    """At the step's own values of the function, and at its gradients."""
    (function, constant), parts = said.args, list(dict.fromkeys(step.walk()))
    values = [part for part in parts if part.kind == "apply" and part.args[0] == function and len(part.args) == 2]
    gradients = [part for part in parts if part.kind == "gradient" and len(part.args) == 1 and part.args[0] in values]
    yield from (relation(Node("norm", (gradient,)), "<=", constant) for gradient in gradients)
    for pair in islice(combinations(values, 2), _MOST_PAIRS):
        change, way = (run("terms", ends, "-") for ends in (pair, [value.args[1] for value in pair]))
        yield relation(call("abs", change, at=0), "<=", run("factors", [constant, Node("length", (way,))], "*"))
