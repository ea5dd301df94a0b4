"""Events that are only known by their names, as plain algebra.

The probability of any combination of a few events is a sum of those of their intersections. Values for these come from
a joint law just if each cell of the Venn diagram has a probability of at least 0, so no witness is spurious.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from symbound.notes.discourse.facts import Fact
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.grammar import Node
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.laws.closed_forms import times

CONNECTIVES = ("and", "or", "not")
_MOST_EVENTS = 4


def named_events(event: Node) -> list[Node] | None:
    """The names that it combines; None if it is more than that."""
    if event.kind not in CONNECTIVES:
        return [event] if event.kind == "name" else None
    parts = [named_events(arg) for arg in event.args]
    return None if None in parts else [leaf for part in parts for leaf in part or ()]


def _subsets(items: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (some for size in range(len(items) + 1) for some in combinations(items, size))


def _happens(event: Node, true: Sequence[str]) -> bool:
    if event.kind == "name":
        return show(event) in true
    truths = [_happens(arg, true) for arg in event.args]
    return all(truths) if event.kind == "and" else any(truths) if event.kind == "or" else not truths[0]


class Events:
    """It has no events unless every average of the step is the probability of a combination of names."""

    def __init__(self, step: Node, parts: Sequence[Node], indices: set[str], laws: Mapping[str, Fact]) -> None:
        def leaves(average: Node) -> list[Node] | None:
            found = named_events(average.args[0]) if average.text == "P" and len(average.args) == 1 else None
            return None if labels(*found or ()) & indices else found

        own = [leaves(part) for part in step.walk() if part.kind == "chance"]
        self.nodes = {show(leaf): leaf for some in own for leaf in some or ()}
        if not own or None in own or len(self.nodes) > _MOST_EVENTS:
            self.nodes = {}
        for some in (leaves(part) for part in parts if part.kind == "chance") if self.nodes else ():
            more = self.nodes | {show(leaf): leaf for leaf in some or ()}
            self.nodes = more if len(more) <= _MOST_EVENTS else self.nodes
        self._names = sorted(self.nodes)
        said = [laws.get(node.text) for node in self.nodes.values()]
        self.are_independent = all(law and law.joint == "independent" for law in said) and (
            len({law.at for law in said if law}) == 1
        )

    def covers(self, average: Node) -> bool:
        leaves = named_events(average.args[0]) if average.text == "P" and len(average.args) == 1 else None
        return leaves is not None and all(show(leaf) in self.nodes for leaf in leaves)

    def probability(self, event: Node) -> Term:
        return self._of_cells([true for true in _subsets(self._names) if _happens(event, true)])

    def _of_cells(self, cells: Sequence[tuple[str, ...]]) -> Term:
        """By inclusion and exclusion."""
        total: Term = n.ZERO
        for some in _subsets(self._names):
            weight = sum((-1) ** (len(some) - len(cell)) for cell in cells if set(cell) <= set(some))
            if weight:
                term = times(abs(weight), self._of_all(some))
                total = term if total is n.ZERO and weight > 0 else total + term if weight > 0 else total - term
        return total

    def _of_all(self, names: Sequence[str]) -> Term:
        if len(names) != 1 and (self.are_independent or not names):
            return times(*[self._of_all([one]) for one in names])
        return n.Var(f"P({' and '.join(names)})")

    def conditions(self) -> list[Term]:
        if self.are_independent:
            return [end for one in self._names for end in (self._of_all([one]) >= 0, self._of_all([one]) <= 1)]
        return [self._of_cells([cell]) >= 0 for cell in _subsets(self._names)] if self._names else []
