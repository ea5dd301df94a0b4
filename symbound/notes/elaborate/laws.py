"""Means under named laws, by their closed forms. A verdict lists each one that it used."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.laws import NAMED
from symbound.notes.elaborate.algebra import Algebra
from symbound.syntax.extended.trees import bases, show
from symbound.syntax.grammar import Node
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.laws import closed_forms as laws
from symbound.theories.laws.closed_forms import ClosedForms, NoClosedForm

_FAMILIES: dict[str, Callable[..., ClosedForms]] = {
    "Normal": laws.Normal,
    "Exponential": lambda rate: laws.Gamma(n.ONE, rate),
    "Gamma": laws.Gamma,
    "ChiSquared": lambda count: laws.Gamma(count / 2, n.ONE / 2),
    "Uniform": laws.Uniform,
    "Bernoulli": lambda bias: laws.Binomial(n.ONE, bias),
    "Die": laws.Die,
    "Binomial": laws.Binomial,
    "Poisson": laws.Poisson,
    "Geometric": laws.Geometric,
    "Failures": lambda bias: laws.Geometric(bias, n.ZERO),
    "Listed": lambda *table: laws.Listed(table[::2], table[1::2]),
}


class NotClosed(Exception):
    """One mean of a letter has no closed form, so none of them may be given one: they would not hang together."""


def is_named(fact: Fact) -> bool:
    return fact.node.kind == "drawn" and fact.node.text == NAMED


class NamedLaws:
    def __init__(self, facts: Sequence[Fact], translator: Algebra, unfold: Callable[[Node], Node]) -> None:
        stated = [fact for fact in facts if fact.kind == "hypothesis" and is_named(fact) and not fact.conditions]
        # With a random parameter it is a law given that parameter.
        self._facts = [fact for fact in stated if not bases(fact.node.args[1]) & translator.symbols.random]
        self._translator, self._unfold = translator, unfold
        self.letters = {fact.node.args[0].text for fact in self._facts}
        self.used: dict[Fact, None] = {}
        self.values: dict[str, Term] = {}  # of the means, as the text spells them
        self.is_settled = False  # the step itself is translated, so a mean with no closed form is just unknown
        self.of_sums = False  # whether one was of a sum of independent terms, which a proof has to work out itself

    def _parameter(self, written: Node) -> Node:
        """An equation that gives it by the law's own moments does not define it."""
        unfolded = self._unfold(written)
        return written if bases(unfolded) & self.letters else unfolded

    def of(self, point: Term) -> ClosedForms:
        """The law of a letter, or of an entry of one."""
        letter, index = (point.function, point.arg) if isinstance(point, n.App) else (point, None)
        translator = self._translator
        for fact in reversed(self._facts):
            value, law = fact.node.args
            if value.text != str(letter) or len(value.args) != (index is not None):
                continue
            is_general = index is not None and show(value.args[0]) in {*INDICES, "n"}
            if index is None or is_general or translator.term(value.args[0]) is index:
                parameters = [self._parameter(arg) for arg in law.args]
                with translator.binding({show(value.args[0]): index} if is_general and index is not None else {}):
                    named = _FAMILIES[law.text](*map(translator.term, parameters))
                self.used[fact] = None
                translator.needs |= dict.fromkeys(term for term in named.needs() if term.free)
                return named
        raise NoClosedForm
