"""Terms for expectations, probabilities and random variables, on top of those for algebra."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from symbound.notes.algebra import OUTCOME, Algebra, successor
from symbound.notes.cast import PARAMETERS, Actor, averaged_over, own_draw
from symbound.notes.trees import bases, labels, name, renamed, show, symbols
from symbound.syntax.grammar import FormulaError, Node
from symbound.syntax.meaning import Meaning
from symbound.terms import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Law, Sort
from symbound.terms.substitution import substitute
from symbound.theories import notation
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms


class Translator(Algebra):
    def _source(self, letter: str) -> n.Var:
        actor = self.cast.actors[letter]
        if not self.cast.are_apart:
            return OUTCOME
        alike = [
            other for other, peer in self.cast.actors.items() if peer.joint == "iid" and _place(peer) == _place(actor)
        ]
        title = f"law of {' and '.join(alike) if actor.joint == 'iid' and actor.declaration else letter}"
        if not actor.is_sequence:
            return notation.draw(letter, n.FairSign() if actor.joint == "signs" else notation.law(title))
        if not actor.joint:
            return notation.draw(letter, notation.law(title, Fun(INT, REAL)))
        laws = {"signs": n.FairSign(), "iid": notation.law(title), "independent": notation.sequence(title, Law(REAL))}
        low, high = actor.limits or (Node("number", text="1"), name(f"number of the {letter}"))
        last = Meaning(labels(high)).term(renamed(high, {}))
        if show(low) not in "01" or last.sort != INT:
            raise FormulaError(f"the range of the `{letter}` is not read", high.at)
        size = last if show(low) == "1" else successor(last)
        return notation.sample(letter, laws[actor.joint], size)

    def _random(self, node: Node, sort: Sort) -> Term:
        source, actor = self._sources[node.text], self.cast.actors[node.text]
        indices = [self._argument(arg) for arg in node.args]
        if source is OUTCOME or sort != REAL or len(indices) != actor.is_sequence:
            label = node.text if source is OUTCOME and sort == REAL else f"the {node.text}"
            return self.unknown(label, [*indices, source], sort, indexed=source is OUTCOME)
        if not indices:
            return source
        index = indices[0]
        if isinstance(source.over, n.Independent):
            low, high = (self.term(end) for end in actor.limits) if actor.limits else (n.ONE, source.over.size)
            if self._ranges.get(index) is not n.Range(low, high):
                self.needs[notation.between(low, index, high)] = None
            index = index if low is n.ONE else successor(index)
        return source[index]

    def _event(self, node: Node) -> Term:
        if node.kind in ("and", "or", "list"):
            return reduce(n.Or if node.kind == "or" else n.And, map(self._event, node.args))
        if node.kind == "power" and show(node.args[1]) == "c":
            return ~self._event(node.args[0])
        if node.kind == "set" and len(node.args) == 1:
            return self._event(node.args[0])
        result = self.term(node)
        if result.sort != BOOL and node.kind != "name":
            raise FormulaError(f"`{show(node)}` is not an event", node.at)
        return result if result.sort == BOOL else result > 0

    def _chance(self, node: Node) -> Term:
        self._averaging += 1
        try:
            return self._or_opaque(node, self._average)
        finally:
            self._averaging -= 1

    def _average(self, node: Node) -> Term:
        body, drawn = node.args[0], own_draw(node)
        if body.kind == "opaque" or bases(body) & self.cast.others:
            raise FormulaError("not read", node.at)
        values: dict[str, Term] = {}
        sources = list(dict.fromkeys([*self._sources.values(), OUTCOME]))
        if drawn:
            letters = [item.text for item in averaged_over(node)]
            sources = [notation.draw("_".join(letters), self._opaque(drawn.args[1], Law(REAL)))]
            parts = [self.unknown(f"part {place}", sources) for place in range(len(letters))]
            values = dict(zip(letters, parts if len(parts) > 1 else sources, strict=True))
        elif node.args[1:] and self.cast.is_listed:
            sources = [self._sources[letter] for letter in self._sources if letter in bases(*averaged_over(node))]
        elif node.args[1:] and self.cast.has_subscripts_of_two_kinds:
            raise FormulaError("not read", node.at)

        is_vague = any(part.kind != "chance" and not self._is_constant(part) for part in symbols(body))

        def mean(term: Term) -> Term:
            if term.free.isdisjoint(sources) and (is_vague or not self._sources):
                raise FormulaError("nothing in it is known to be random", node.at)
            return reduce(
                lambda inner, source: _bind(partial(self._expect, source), source, inner), reversed(sources), term
            )

        with self._binding(values):
            if node.text == "P":
                return mean(n.Indicator(self._event(body)))
            if node.text == "E":
                return mean(self.term(body))
            terms = [self.term(arg) for arg in (body.args if body.kind == "list" else [body])]
        if len(terms) != 1 + (node.text == "Cov"):
            raise FormulaError("not read", node.at)
        centred = [term - mean(term) for term in terms]
        moment = mean(centred[0] * centred[1] if node.text == "Cov" else centred[0] ** 2)
        return n.Sqrt(moment) if node.text == "sd" else moment

    def _is_constant(self, part: Node) -> bool:
        return part.kind == "name" and show(part) not in self.bound and bool(PARAMETERS.fullmatch(part.text))

    def _expect(self, source: n.Var, point: n.Var, law: Term, body: Term) -> Term:
        """A function of a variable with two values is affine in it, so its mean follows from the variable's."""
        actor = self.cast.actors.get(source.name)
        if actor is None or actor.two_values is None or point.sort != REAL or body is point:
            return n.Expect(point, law, body)
        low, high = (self.term(option.args[1]) for option in actor.two_values.node.args)
        mean = n.Expect(point, law, point)
        self.written.setdefault(mean, f"E({point})")
        share = mean if (low, high) == (n.ZERO, n.ONE) else (mean - low) / (high - low)
        return n.Add((1 - share) * substitute(body, {point: low}), share * substitute(body, {point: high}))

    def surely(self, condition: Term) -> Term:
        return reduce(lambda inner, source: _bind(_always, source, inner), set(self._sources.values()), condition)


def _place(actor: Actor) -> int | None:
    return actor.declaration.at if actor.declaration else None


def _always(point: n.Var, law: Term, condition: Term) -> Term:
    return n.ForAll(point, n.Implies(belongs(point, law), condition))


def _bind(binder: Callable[[n.Var, Term, Term], Term], source: n.Var, body: Term) -> Term:
    """Draw `source` for `body`, if that uses it. Of a sample, only the one point that is used is drawn."""
    law = source.over
    if source not in body.free or law is None:
        return body
    entries = [part for part in subterms(body) if isinstance(part, n.App) and part.function is source]
    if isinstance(law, n.Independent) and len(entries) == 1:
        one = law.laws.body if isinstance(law.laws, n.Lambda) else law.laws[entries[0].arg]
        point = notation.draw(f"{source.name}_{entries[0].arg}", one)
        alone = replace(body, {entries[0]: point})
        if source not in alone.free:
            return binder(point, one, alone)
    return binder(source, law, body)
