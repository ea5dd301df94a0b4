"""Which of the facts in scope bear on a step, and in which forms."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from symbound.notes.discourse import formulas, optima
from symbound.notes.discourse.definitions import INDICES, Definitions, filled
from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.discourse.generality import at_every_rate, both_ways_round, cases, indices_of
from symbound.notes.discourse.instances import (
    at_best_values,
    at_each_use,
    in_every_round,
    instances,
    lipschitz_bounds,
    smoothness,
    tangents,
)
from symbound.notes.elaborate.symbols import unaveraged
from symbound.syntax.extended.trees import (
    bases,
    chance,
    free_names,
    is_symbol,
    labels,
    relation,
    show,
    symbols,
)
from symbound.syntax.grammar import Node

_MOST = {"hypothesis": 14, "claim": 4, "mention": 6}


@dataclass(frozen=True)
class Relevance:
    step: Step
    written: Node
    tree: Node  # as it is meant
    definitions: Definitions
    meant: Callable[[Node], Node]

    def related(self) -> list[tuple[Fact, Node]]:
        """The facts that share something with the step, or with a hypothesis that does; the latest of each kind."""
        found: dict[Fact, list[Node]] = {}
        known, quantities = bases(self.tree, self.written), _quantities(self.tree)
        facts = [_of_each_point(fact, self.tree, self.step.facts) for fact in self.step.facts]
        facts = [x for fact in facts if not _is_of_a_namesake(fact, self.tree) for x in at_each_use(fact, self.tree)]
        facts = [at_best_values(fact, facts, self.written) if fact != self.step.source else fact for fact in facts]
        outside = {fact.node.args[0].args[0] for fact in facts if _is_outside(fact.node)}
        # Words that were not understood may be harmless, so a counterexample must meet the general statement too.
        doubted = [replace(fact, kind="mention", pinned=frozenset()) for fact in facts if fact.pinned]
        for fact in (*facts, *doubted):
            if fact.kind in ("claim", "mention") and fact != self.step.source:
                forms = [self.meant(node) for node in instances(fact, self.written, self.meant)]
                forms = [x for x in dict.fromkeys(forms) if self._bears(x, quantities)]
                rounds = (x for node in (self.meant(fact.node), fact.node) for x in self._in_all_rounds(fact, node))
                forms = [*islice(rounds, 1)] or forms
                forms = [*dict.fromkeys([*forms, *self._cases(fact, quantities, outside)])]
                found |= {fact: forms} if forms else {}
        same_as = [
            x.args for forms in found.values() for x in forms if x.signs == ("=",) and all(map(is_symbol, x.args))
        ]
        for fact in facts if same_as else ():  # a bound on what one of the step's quantities is equal to
            if fact.kind == "claim" and fact not in found and fact != self.step.source and not fact.conditions:
                said = self.meant(fact.node)
                found |= {fact: [said]} if any(said.args[0] in pair for pair in same_as) else {}
        nearest = sorted(found, key=lambda fact: (len(_quantities(found[fact][0]) & quantities), fact.at))
        found = {
            f: found[f] for kind in ("claim", "mention") for f in [f for f in nearest if f.kind == kind][-_MOST[kind] :]
        }
        known |= bases(*[node for fact in found if fact.kind == "claim" for node in found[fact]])
        known |= self.step.source.bases if self.step.source else set()
        stated = [f for f in facts if f.kind in ("hypothesis", "definition") and f != self.step.source]
        stated = [fact for fact in stated if fact.kind == "hypothesis" or not self.definitions.covers(fact)]
        stated = [fact for fact in stated if not (fact.in_passing and _is_an_event_of(self.written, fact.node))]
        unfolded = {fact: self.meant(fact.node) for fact in stated}
        for _ in range(2):
            near = [
                fact for fact in stated if bases(unfolded[fact]) & known - INDICES or labels(unfolded[fact]) <= known
            ]
            known |= bases(*[unfolded[fact] for fact in near if len(fact.labels) < 4])
        own = bases(self.tree) - INDICES  # what is said of these alone is the last to be left out
        closest = sorted(near, key=lambda fact: bases(unfolded[fact]) <= own)[-_MOST["hypothesis"] :]
        for fact in (fact for fact in near if fact in closest):
            match fact.node:
                case Node("property", _, "lipschitz"):
                    found[fact] = [*lipschitz_bounds(fact.node, self.tree)]
                case Node("property", _, "concave"):
                    found[fact] = [*tangents(fact.node, self.tree)]
                case Node("property", (_,), "convex") if lines := [*tangents(fact.node, self.tree)]:
                    found[fact] = [fact.node, *lines]
                case Node("property", (small, _) as both, formulas.INCLUSION):
                    events = [x.args[0] for x in self.tree.walk() if (x.kind, x.text) == ("chance", "P")]
                    same = relation(chance("P", Node("and", both)), "=", chance("P", small))
                    found[fact] = [same] * (labels(*both) <= labels(*events))
                case Node("property", _, optima.OPTIMUM):
                    found[fact] = [*map(self.meant, optima.what_it_attains(fact.node, self.written))]
                case _:
                    found[fact] = [unfolded[fact], *cases(fact, self.tree, self.meant, outside), *smoothness(fact)]
            found[fact] += self._in_all_rounds(fact, unfolded[fact])
        return [(fact, node) for fact, nodes in found.items() for node in nodes]

    def _in_all_rounds(self, fact: Fact, node: Node) -> Iterator[Node]:
        """Unless a condition on it could leave out the first or the last."""
        indices = indices_of(fact.node)
        conditions = [*fact.conditions, *[x for x in fact.provided if labels(x) & indices]]
        is_free = fact.kind != "definition" and not fact.pinned & indices
        for rounds in in_every_round(node, self.tree) if is_free else ():
            whole = rf"[a-z] >= [01]|[01] <= [a-z]|[a-z] > 0|[a-z] <= {re.escape(show(rounds.args[1].args[1]))}"
            yield from [rounds] * all(re.fullmatch(whole, show(x)) for x in conditions)

    def _cases(self, claim: Fact, quantities: set[str], outside: set[Node]) -> Iterator[Node]:
        if claim.kind == "claim" or claim.arbitrary:
            is_of_use = self.written.signs != ("=",) or claim.node.signs == ("=",)
            said = map(self.meant, cases(claim, self.written, self.meant, outside) if is_of_use else ())
            yield from (node for node in said if self._bears(node, quantities))
            yield from map(self.meant, (*at_every_rate(claim, self.written), *both_ways_round(claim, self.written)))

    def _bears(self, said: Node, quantities: set[str]) -> bool:
        is_near = _bears_on(_quantities(said), quantities) or self._is_inside(said) or self._has_side_of(said)
        return is_near or self._is_averaged(said) or self._is_of_a_like_event(said)

    def _is_of_a_like_event(self, said: Node) -> bool:
        """Whether it bounds a probability, as the step does, and in the same letters."""
        are_tails = all(x.signs == ("<=",) and x.args[0].text == "P" for x in (said, self.tree))
        is_alike = are_tails and bases(said.args[0]) - {*"ijkn"} == bases(self.tree.args[0]) - {*"ijkn"}
        return is_alike and bases(said) - {*"ijk"} <= bases(self.tree)

    def _is_averaged(self, said: Node) -> bool:
        """Whether it is about the outcomes of letters of which the step takes a mean."""
        means = [part for part in self.tree.walk() if part.kind == "chance"]
        is_random = any(letter[0].isupper() for letter in bases(*unaveraged(said)) & bases(*means))
        return is_random and bases(said) <= bases(self.tree)

    def _has_side_of(self, said: Node) -> bool:
        """Whether it bounds the very quantity that the step does."""
        sides = said.args[1].args if said.kind == "implies" else said.args
        return any(side in self.tree.args and is_symbol(side) and show(side) not in INDICES for side in sides)

    def _is_inside(self, said: Node) -> bool:
        """Whether it is a property of a letter of the step, equates two of its values, or rewrites a part of it."""
        if said.kind == "property":
            return said.args[0].text in bases(self.tree)
        if said.signs == ("=",) and all(side.kind == "apply" for side in said.args):
            return {*said.args} <= {*self.tree.walk()}
        if said.signs == ("=",) and said.args[0].kind == "chance" and said.args[0] in self.tree.walk():
            return True
        return said.signs == ("=",) and any(
            x.kind in ("norm", "inner") and said.args[0] in x.args for x in symbols(self.tree)
        )


def _is_an_event_of(step: Node, relation: Node) -> bool:
    """Whether the step takes the probability of that relation, or of its opposite. Then it is not sure."""
    bodies = [part.args[0] for part in step.walk() if (part.kind, part.text) == ("chance", "P")]
    return relation.kind == "chain" and any(x.kind == "chain" and {*x.args} == {*relation.args} for x in bodies)


def _is_outside(node: Node) -> bool:
    return node.kind == "not" and node.args[0].kind == "in"


def _of_each_point(fact: Fact, step: Node, known: Sequence[Fact]) -> Fact:
    """A moment that is assumed of a draw x from the data's law is that of each point x_i of the sample."""
    mean = fact.node.args[0] if fact.kind == "hypothesis" and fact.node.kind == "chain" else fact.node
    drawn = [x.args[0] for x in mean.args[1:] if x.kind == "drawn"] if (mean.kind, mean.text) == ("chance", "E") else []
    points = {x for part in step.walk() if part.kind == "chance" for x in part.walk() if x.kind == "name"}
    entries = [x for x in points if drawn and x.text == show(drawn[0]) and x.text.islower()]
    is_defined = any(x.kind == "definition" and x.node.args[0].text == show(y) for x in known for y in drawn)
    if len(drawn) != 1 or len(entries) != 1 or len(entries[0].args) != 1 or is_defined:
        return fact
    moment = chance("E", filled(mean.args[0], {entries[0].text: entries[0]}))
    origin = f"{fact.origin}, of each {show(entries[0])}"
    return replace(fact, node=replace(fact.node, args=(moment, *fact.node.args[1:])), origin=origin)


def _is_of_a_namesake(fact: Fact, step: Node) -> bool:
    """Whether it is about the mean of X where the step has only X_i, or the other way round."""
    ours = {(part.text, len(part.args)) for part in free_names(step)}
    wholes = {part.text for part in free_names(fact.node) if not part.args and part.text in ("X", "Y", "Z", "S")}
    if fact.kind == "mention" and any((x, 1) in ours and (x, 0) not in ours for x in wholes):
        return True
    averages = [part for part in fact.node.walk() if part.kind == "chance"]
    averages += fact.node.args[:1] if fact.node.text == "subgaussian" else ()
    theirs = {(part.text, len(part.args)) for average in averages for part in free_names(average)}
    return any(letter in bases(step) - {x for x, _ in theirs & ours} for letter, _ in theirs)


def _quantities(node: Node) -> set[str]:
    return {show(part) for part in symbols(node)} - INDICES


def _bears_on(theirs: set[str], ours: set[str]) -> bool:
    """Whether a claim is about the step's quantities, and few others."""
    return 2 * len(theirs & ours) >= min(len(theirs), 4) > 0
