"""One reading of a step as a claim with its context."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbound.kernel.normal import same
from symbound.notes.discourse.definitions import INDICES, Definitions, filled
from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.discourse.generality import as_taken, indices_of
from symbound.notes.discourse.instances import (
    for_every_index,
    for_every_term,
    holds_in_each_round,
)
from symbound.notes.discourse.tuning import VALUE
from symbound.notes.elaborate import conventions
from symbound.notes.elaborate.atoms import PlainAlgebra
from symbound.notes.elaborate.chance import Translator
from symbound.notes.elaborate.conditions import Conditions, gives_conditional_mean
from symbound.notes.elaborate.entries import Entries
from symbound.notes.elaborate.information import Information
from symbound.notes.elaborate.laws import NamedLaws, NotClosed, is_named
from symbound.notes.elaborate.linear import ANY_DIRECTION
from symbound.notes.elaborate.premises import Premise, convention
from symbound.notes.elaborate.relevance import Relevance
from symbound.notes.elaborate.rounding import to_the_digits_shown
from symbound.notes.elaborate.senses import has_no_reals
from symbound.notes.elaborate.shapes import is_trace
from symbound.notes.elaborate.sizes import Sizes
from symbound.notes.elaborate.spelling import respelled
from symbound.notes.elaborate.symbols import Symbols, unaveraged
from symbound.support.errors import InputError
from symbound.syntax.extended.trees import (
    bases,
    is_identity,
    labels,
    name,
    number,
    show,
)
from symbound.syntax.grammar import FormulaError, Node, run
from symbound.syntax.meaning import check_depth
from symbound.terms import Term
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import BOOL, INT, VECTOR, is_number
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar, spine, subterms, variables


class Obligation:
    """`definitions` says how far the text's own definitions are put in; `closed`, whether a named law's means are."""

    claim: Term
    understood: set[str]

    def __init__(self, tree: Node, step: Step, definitions: Definitions, log_base: str, *, closed: bool = True) -> None:
        self.definitions, self.written = definitions, tree
        self.tree = definitions.unfold(self._as_relation(tree, step))
        self._stated_means = {fact.node.args[0]: fact for fact in step.facts if gives_conditional_mean(fact)}
        self._information = Information(self.tree, step.facts, definitions)
        self._conditions = Conditions(self._information.rewritten(self.tree), step.facts)
        self.tree = self.meant(self._as_relation(tree, step))
        self.step = step = replace(step, facts=tuple(dict.fromkeys([*step.facts, *self._information.facts(self.tree)])))
        self.unfolded = list(definitions.used)
        nodes = Relevance(step, tree, self.tree, definitions, self.meant).related()
        try:
            self._translate_beside([node for _, node in nodes], log_base, closed=closed)
        except InputError:  # another formula may have used a letter of it as something else
            if not (nodes or step.facts):
                raise
            self.step = replace(step, facts=tuple(fact for fact in step.facts if not _is_guess_of_shape(fact)))
            nodes = [(fact, node) for fact, node in nodes if fact.kind in ("hypothesis", "definition")]
            self._translate_beside([node for _, node in nodes], log_base, closed=closed)
        if tree.signs == ("≈",) and self.claim.free:
            raise FormulaError("an approximation", tree.at)
        if has_no_reals(self.tree, step.facts):
            raise FormulaError("complex numbers, or other things that are no reals", tree.at)
        self.needs = list(self.translator.needs)
        self.premises: dict[str, list[Premise]] = {"hypothesis": [], "claim": [], "mention": []}
        self.lost: list[Fact] = []  # they bear on the step, but have no term
        self.premises["hypothesis"] += [Premise(term, "") for term in self.translator.events.conditions()]
        for fact, node in nodes:
            kind = "hypothesis" if fact.kind == "definition" else fact.kind
            terms = [] if is_named(fact) else list(self._terms(fact, node))
            text = self._as_used(fact, node)
            self.premises[kind] += [Premise(term, text, fact) for term in terms if not same(term, n.TRUE)]
            if kind == "claim" and not fact.likely and bases(*unaveraged(node)) & self.symbols.random:
                may_be_sure = replace(fact, kind="mention")  # so a counterexample must meet it at every outcome
                sure = [term for term in self._terms(may_be_sure, node) if term not in terms]
                self.premises["mention"] += [Premise(term, str(fact), may_be_sure) for term in sure]
            self.lost += [] if terms or fact in self.unfolded else [fact]
        stated = {part for term in self.stated for part in conjuncts(term)}
        self.premises["claim"] = [replace(p, term=_without_conditions(p.term, stated)) for p in self.premises["claim"]]
        self._add_linear(step.facts)
        self.plain = PlainAlgebra(self.translator)

    def _as_used(self, fact: Fact, node: Node) -> str:
        """A verdict says if it took a line for other values than it was written for."""
        if fact.node.kind != "chain" or fact.kind == "definition":
            return str(fact)
        every = self._for_every_index(fact, node) if fact.kind == "claim" else node
        is_as_written = (every.args[1] if every.kind == "implies" else every) == self.meant(fact.node)
        return str(fact) if is_as_written else as_taken(fact, every)

    def _for_every_index(self, fact: Fact, node: Node) -> Node:
        is_pinned = fact.pinned & indices_of(fact.node)
        return node if is_pinned else for_every_index(node, self.tree, self.translator.limits, fact.limits)

    def _add_linear(self, facts: Sequence[Fact]) -> None:
        """Sizes, and what else the notation of vectors and matrices takes for granted."""
        translator, stated = self.translator, self.premises["hypothesis"]
        stated += [convention(term, words) for term, words in translator.implied.items()]
        self.premises["mention"] += [convention(term) for term in self._optimum()]
        declared = translator.declared_sizes(facts)
        terms = [self.claim, *[premise.term for kind in self.premises.values() for premise in kind]]
        sizes = self._sizes = Sizes(terms, {head: found[1] for head, found in declared.items()})
        self.claim = sizes.filled(self.claim)
        for kind in self.premises.values():
            kind[:] = [replace(premise, term=sizes.filled(premise.term)) for premise in kind]
        stated += [Premise(term, f"{term}" if head else "") for head, term in sizes.conditions()]
        curved = [x.term.left for x in stated if isinstance(x.term, n.Convex | n.Smooth) and x.fact]
        doubted = {fact.node.text for fact in facts if fact.kind == "unread"} | {x for f in self.lost for x in f.bases}
        self.understood |= {spine(function)[0].name for function in curved} - doubted
        self.understood |= {
            part.text
            for part in self.tree.walk()
            if is_trace(part) or (is_identity(part) and self.symbols.shape(part) == "matrix")
        } - doubted

    def _optimum(self) -> Iterator[Term]:
        """A star marks a minimiser and the least value, as far as a counterexample goes."""
        said = [premise.term for kind in self.premises.values() for premise in kind]
        letters = variables(self.claim, *said)
        stars = [x for x in letters if x.name.endswith("_star")]
        for f in (f for f in letters if f.sort == n.OBJECTIVE and re.fullmatch(r"[A-Za-z]+(_bf|_cal)?", f.name)):
            points = [x for x in stars if x.sort == VECTOR]
            values = [x for x in stars if x.name == f"{f.name}_star" and is_number(x.sort)]
            for point in (points or [n.Var("minimiser", VECTOR)] * bool(values))[:1]:
                yield from [n.Minimiser(point, f), *[n.Eq(value, f(point)) for value in values]]

    def _as_relation(self, tree: Node, step: Step) -> Node:
        """What a step says that is more than its two sides, or less."""
        if step.solves:
            return filled(step.solves, {VALUE.text: tree.args[1]})
        if step.entry is not None:
            unfold = self.definitions.unfold
            if step.entry >= len(equations := Entries(step.facts, unfold).equations(unfold(tree))):
                raise FormulaError("its sides are not alike in size", tree.at)
            tree = equations[step.entry]
        return to_the_digits_shown(tree)

    def meant(self, node: Node) -> Node:
        """With the text's definitions put in, and then the usual ones."""
        node = respelled(self._with_stated(self.definitions.unfold(node)))
        return self._conditions.rewritten(self._information.rewritten(node))

    def _with_stated(self, node: Node) -> Node:
        """With the value that a hypothesis gives a conditional mean, where that stands inside another mean."""
        if self.definitions.kept or node.kind != "chance":
            return node.mapped(self._with_stated) if self._stated_means else node
        return node.mapped(self._stated)

    def _stated(self, node: Node) -> Node:
        if fact := self._stated_means.get(node):
            self.definitions.used[fact] = None
            return fact.node.args[1]
        return node.mapped(self._stated)

    def _translate_beside(self, premises: Sequence[Node], log_base: str, *, closed: bool) -> None:
        self.symbols = Symbols(self.tree, premises, self.step.facts)
        try:
            self._translate(log_base, self.step.facts if closed else ())
        except NotClosed:
            self._translate(log_base, ())

    def _translate(self, log_base: str, laws: Sequence[Fact]) -> None:
        stages = self._conditions.stages(self.symbols.parts, self.symbols.random, self.symbols.laws)
        translator = self.translator = Translator(self.symbols, log_base, dict(_two_valued(self.step.facts)), stages)
        translator.named = NamedLaws(laws, translator, self.definitions.unfold)
        self.claim = check_depth(translator.term(self.tree))
        self.unfolded += translator.named.used
        translator.named.is_settled = True
        self._closed_forms = [f"{mean} = {value} (by its law)" for mean, value in translator.named.values.items()]
        exact = {fact.node.args[0].text for fact in translator.named.used} - bases(*unaveraged(self.tree))
        # The letters of which all is known that can bear on the step.
        self.understood = exact | self._information.understood(self.tree) | stages.algebras

    def claim_for(self, tree: Node) -> Term:
        """The term of another relation in the same context."""
        return self._sizes.for_another(self.translator.term(self.meant(self._as_relation(tree, self.step))))

    def _terms(self, fact: Fact, node: Node) -> Iterator[Term]:
        """What is said of a random letter holds inside an E or a P only if it is a hypothesis, and a sure one."""
        translator, is_sure = self.translator, fact.surely or (fact.kind != "claim" and not fact.likely)
        every = self._for_every_index(fact, node)
        if fact.conditions and fact.kind == "hypothesis":
            ranges = {part.args[1] for part in self.tree.walk() if part.kind == "big"}
            conditions = [x for x in fact.conditions if not (x.kind == "in" and ranges == {x.args[1]})]
            node, each = (
                _under([x for x in conditions if not holds_in_each_round(x, form)], node) for form in (node, every)
            )
            every = self._for_every_index(fact, each)
        is_random = bool(bases(*unaveraged(node)) & self.symbols.random)
        if is_random and self._makes_constant(node):
            return
        forms = (
            [(translator.term, node)]
            if every == node or labels(node) & INDICES <= labels(self.tree) | fact.general
            else []
        )
        if (is_random or every != node) and (is_sure or not is_random):
            forms.append((translator.surely, every))
        elif (
            is_sure
            and number(0) in node.args
            and not self.symbols.declared["unread"].keys() & labels(node)
            and (each := for_every_term(node, self.tree)) != node
        ):
            forms.append((translator.surely, each))
        for translate, form in forms:
            with suppress(InputError):
                if (term := translate(form)).sort == BOOL:
                    yield from conjuncts(_without_idle_index(term))
                    yield from self._under_integrals(fact, term)
                    yield from (
                        self._in_each_direction(term) if is_random or "chance" in {x.kind for x in node.walk()} else ()
                    )

    def _under_integrals(self, fact: Fact, term: Term) -> Iterator[Term]:
        """What is said of every t holds under an integral in t, as far as the text's conditions on t do."""
        bound = {part.var.name for part in subterms(self.claim) if isinstance(part, n.DefiniteIntegral)}
        for x in (x for x in variables(term) if x.name in bound & fact.general and len(term.free) > 1):
            about = [f.node for f in self.step.facts if f.kind == "hypothesis" and f.labels == {x.name}]
            yield n.ForAll(x, implies(all_of(map(self.translator.term, about)), term))

    def _in_each_direction(self, equation: Term) -> Iterator[Term]:
        """An equation of mean vectors, against each fixed vector of the step."""
        vectors = [x for x in subterms(self.claim) if x.sort == VECTOR and isinstance(x, n.Var | n.App | n.Gradient)]
        for vector in [x for x in vectors if x.free <= self.claim.free][:4] if ANY_DIRECTION in equation.free else ():
            yield substitute(equation, {ANY_DIRECTION: vector})

    def _makes_constant(self, node: Node) -> bool:
        """Whether it ties a random letter to one that the step takes for a constant, though it may not be one."""
        varying, symbols = [bases(*unaveraged(side)) for side in node.args], self.symbols
        is_lopsided = node.signs == ("=",) and any(side and not side & symbols.random for side in varying)
        return is_lopsided or any(letter in symbols.laws for side in varying for letter in side - symbols.random)

    # What is taken for granted

    @property
    def stated(self) -> list[Term]:
        return [premise.term for premise in self.premises["hypothesis"]]

    @property
    def moments(self) -> dict[Term, Term]:
        """The means and variances that the text has given names to, by those names."""
        named = [term for term in self.stated if isinstance(term, n.Eq) and isinstance(term.left, n.Expect)]
        return {term.right: term.left for term in named if term.right.free and not term.right.free & term.left.free}

    def conventions(self, claim: Term, premises: Sequence[Premise]) -> list[Premise]:
        terms = [*conventions.for_proof(claim, [p.term for p in premises], self.translator.sizes, self.symbols.senses)]
        return [*map(convention, terms + [need for need in self.needs if need.free <= claim.free])]

    @property
    def solves_an_equation(self) -> bool:
        """Whether it gives a value to a letter for which the text has set a formula to zero."""
        zeros = [x.left for x in self.stated if isinstance(x, n.Eq) and x.right is n.ZERO and is_scalar(x)]
        return any(self.claim.args[0] in x.free and self.claim.free <= x.free for x in zeros)

    def declarations(self, terms: Sequence[Term], *, modelled: bool) -> Iterator[str]:
        """What the sorts and laws in these terms assume, and the definitions that were put in."""
        translator, symbols = self.translator, self.symbols
        for variable in variables(*terms):
            if variable.sort == INT and variable.name in translator.integers:
                yield str(symbols.declared["integer"].get(variable.name) or f"{variable} is an integer (convention)")
        for letter, joint in translator.joints.items() if modelled else ():
            yield str(symbols.laws.get(letter) or Fact("random", name(letter), origin="convention", joint=joint))
        yield from (f"{letter} ranges over the reals (convention)" for letter in sorted(translator.over_reals))
        yield from (f"i runs from 1 to {count} (convention)" for count in translator.counted)
        if modelled and symbols.random:
            yield "the other letters are constants (convention)"
        if modelled and len(translator.own) > 1:
            yield f"{' and '.join(translator.own)} are independent of each other"
        yield from (str(fact) for letter, fact in translator.two_valued.items() if letter in translator.own)
        yield from map(str, [*self.unfolded, *(self.definitions.used if len(terms) > 1 else ())])
        yield from [*self._closed_forms, *self._conditions.assumed]


def _under(conditions: Sequence[Node], node: Node) -> Node:
    return Node("implies", (run("and", conditions), node)) if conditions else node


def _without_conditions(claim: Term, stated: set[Term]) -> Term:
    """A claim of an earlier passage carries that passage's hypotheses, and some may hold here too."""
    if not isinstance(claim, n.Implies):
        return claim
    return implies(all_of(part for part in conjuncts(claim.left) if part not in stated), claim.right)


def _without_idle_index(term: Term) -> Term:
    """Identically distributed variables have one mean, whatever the index."""
    is_idle = isinstance(term, n.ForAll) and isinstance(term.body, n.Implies) and term.var not in term.body.right.free
    return term.body.right if is_idle and term.var.sort == INT else term


def _is_guess_of_shape(fact: Fact) -> bool:
    """A range makes a letter a number, and a capital that was a vector may now be a matrix."""
    if fact.kind == "vector":
        return fact.node.text.isupper()
    return fact.kind == "hypothesis" and fact.node.signs[:1] in (("<",), (">",)) and len(fact.labels) == 1


def _two_valued(facts: Sequence[Fact]) -> Iterator[tuple[str, Fact]]:
    for fact in facts:
        if fact.kind == "hypothesis" and fact.node.kind == "or" and len(fact.node.args) == 2:
            member = fact.node.args[0].args[0]
            if (
                member.kind == "name"
                and fact.bases <= {member.text, *INDICES}
                and labels(*member.args) == {*map(show, member.args)}
            ):
                yield member.text, fact
