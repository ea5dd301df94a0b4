"""One reading of a step as a claim with its hypotheses, in full and as plain algebra on its named quantities."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from symbound.notes.cast import cast_of, unaveraged
from symbound.notes.context import INDICES, Definitions, generalised, instances, is_only_likely, related
from symbound.notes.facts import RELATION_ROLES, Fact
from symbound.notes.translate import Translator
from symbound.notes.trees import bases, chance, labels, name, number, relation, show, symbols
from symbound.support.errors import InputError
from symbound.syntax.grammar import Node
from symbound.syntax.meaning import check_depth
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import BOOL, INT, is_number
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar, subterms, variables
from symbound.theories.notation import between

SIZES = re.compile(r"[nmNMTd]'*(_\w+)?")
_WHOLE = re.compile(r"[nmNMTdk]'*(_\w+)?")
_MOST_PREMISES = 16


@dataclass(frozen=True)
class Premise:
    term: Term
    text: str
    fact: Fact | None = None  # a convention has none


class Problem:
    def __init__(self, step: Node, facts: Sequence[Fact], log_base: str, *, widely: bool = False) -> None:
        """`widely` takes in every fact that could matter, as a witness must; a proof needs only the nearest."""
        self.definitions = Definitions(facts, step)
        self.step = self.definitions.unfold(step)
        self.unfolded = list(self.definitions.used)
        independent = {fact.node.text for fact in facts if fact.role == "random" and fact.joint}
        self.facts = [
            replace(fact, node=self.definitions.unfold(fact.node), wording=show(fact.node))
            if fact.role in RELATION_ROLES
            else fact
            for fact in facts
            if fact not in self.definitions
            and not (fact.role == "unread" and fact.joint and fact.node.text in independent)
        ]
        if not widely:
            self.facts = [fact for fact in self.facts if not is_only_likely(fact, self.step)]
            self.facts += instances(self.step, self.facts)
        self.related = related(self.step, self.facts, widely=widely)
        if not widely:
            self.related = [fact for fact in self.related if fact.role != "doubt" and not _is_stray(fact, self.step)]
            self.related = self.related[-_MOST_PREMISES:]
        self.cast = cast_of(self.step, [fact.node for fact in self.related], self.facts)
        limits = {letter: actor.limits for letter, actor in self.cast.actors.items() if actor.limits}
        nodes = [generalised(fact, self.step, limits) for fact in self.related]
        self.translator = Translator([self.step, *nodes], self.cast, self._kinds(nodes), log_base)
        self.claim = check_depth(self.translator.term(self.step))
        self.needs = list(self.translator.needs)
        self.premises: list[Premise] = []
        self.lost: list[Fact] = []  # related, but with no term
        for fact, node in zip(self.related, nodes, strict=True):
            terms = [self._premise(fact, form) for form in dict.fromkeys([node, fact.node])]
            terms = terms if fact.labels & INDICES & labels(self.step) or terms[0] is None else terms[:1]
            self.premises += [Premise(term, str(fact), fact) for term in terms if term is not None]
            self.lost += [fact] * all(term is None for term in terms)
        self.atoms: dict[Term, n.Var] = {}

    def _kinds(self, nodes: Sequence[Node]) -> dict[str, set[str]]:
        kinds = {
            role: {show(fact.node) for fact in self.facts if fact.role == role}
            for role in ("integer", "vector", "set", "real")
        }
        parts = [part for node in (self.step, *nodes) for part in node.walk()]
        counted = [
            arg for part in parts if part.kind == "range" or part.text in ("binomial", "factorial") for arg in part.args
        ]
        counted += [arg for part in parts if part.kind == "name" for arg in part.args if labels(arg) <= INDICES]
        counted += [end for actor in self.cast.actors.values() for end in actor.limits or ()]
        kinds["integer"] |= {label for node in counted for label in _whole_parts(node)}
        relations = [fact for fact in self.facts if fact.role in RELATION_ROLES]
        kinds["defined"] = {
            subject
            for fact in relations
            if fact.role == "definition"
            for subject in fact.subjects
            if labels(fact.node.args[1])
        }
        capped = {
            show(fact.node.args[0])
            for fact in relations
            if fact.node.signs in (("<",), ("<=",)) and show(fact.node.args[1]) == "1"
        }
        solved = {show(side) for side in self.step.args if self.step.signs == ("=",)}
        valued = {subject for fact in relations if fact.role == "definition" for subject in fact.subjects}
        usual = {label for label in labels(self.step, *nodes) if _WHOLE.fullmatch(label)}
        kinds["integer"] |= usual - kinds["real"] - valued - capped - solved
        operands = [arg for part in parts if part.kind in ("terms", "factors", "chain") for arg in part.args]
        kinds["number"] = kinds["real"] | {show(arg) for arg in operands if arg.kind == "name"}
        kinds["variable"] = {"e", "pi"} & (kinds["real"] | kinds["integer"] | kinds["set"])
        return kinds

    def _premise(self, fact: Fact, node: Node) -> Term | None:
        """A relation on random variables counts only if it gives the range of one that the text introduces."""
        loose = bases(*unaveraged(node)) & set(self.cast.actors)
        is_range = fact.role == "condition" and all(self.cast.actors[letter].declaration for letter in loose)
        if loose and not (is_range and (fact.subjects or fact.universal)):
            return None
        with suppress(InputError):
            term = check_depth(self.translator.surely(self.translator.term(node)))
            return term if term.sort == BOOL else None
        return None

    def finite_moments(self) -> Iterator[Premise]:
        """Who writes of means and variances takes them to be finite."""
        averages = [part for node in (self.step, *[fact.node for fact in self.related]) for part in node.walk()]
        averages = [part for part in averages if part.kind == "chance" and part.text != "P"]
        for letter, actor in self.cast.actors.items():
            own = [part for part in averages if any(inner.text == letter for inner in symbols(part.args[0]))]
            if actor.is_function or not own or (actor.is_sequence and not actor.limits):
                continue
            variable = name(letter, *[name("i")] * actor.is_sequence)
            is_quadratic = any(part.text != "E" or _has_square(part, letter) for part in own)
            for moment in [variable, Node("power", (variable, number(2)))][: 1 + is_quadratic]:
                node = relation(chance("E", moment), "=", number(0))
                node = (
                    Node("big", (name("i"), Node("range", actor.limits or ()), node), "forall")
                    if actor.is_sequence
                    else node
                )
                with suppress(InputError):
                    yield Premise(defined(self.translator.term(node)), f"E({show(moment)}) is finite (convention)")

    def plain(self, term: Term) -> Term:
        """The term with a variable for each outermost part that is not algebra on numbers."""
        if (
            is_scalar(term)
            and term not in self.translator.sizes
            and not isinstance(term, n.Var)
            and not term.free & self._drawn
        ):
            return term
        is_atom = isinstance(term, n.Binder | n.App | n.Inner | n.Var) and is_number(term.sort)
        if isinstance(term, n.Var) and term not in self._drawn:
            return term
        if is_atom:
            if term not in self.atoms:
                label = self.translator.written.get(term, str(term))
                label += "'" * sum(atom.name.rstrip("'") == label for atom in self.atoms.values())
                self.atoms[term] = n.Var(label, term.sort)
            return self.atoms[term]
        return (
            term
            if isinstance(term, n.Binder) or not all(is_number(arg.sort) or arg.sort == BOOL for arg in term.args)
            else term.rebuild(*map(self.plain, term.args))
        )

    @cached_property
    def _drawn(self) -> frozenset[Term]:
        return frozenset(
            part
            for part in subterms(self.claim, *[p.term for p in self.premises])
            if isinstance(part, n.Var) and part.over
        )

    def plain_premises(self, premises: Sequence[Premise]) -> list[Premise]:
        """Those that are plain algebra on the atoms, and the ranges that atoms have by their nature."""
        found = [replace(premise, term=self.plain(premise.term)) for premise in premises]
        found = [premise for premise in found if is_scalar(premise.term)]
        used = variables(self.plain(self.claim), *[premise.term for premise in found])
        for term, atom in self.atoms.items():
            while isinstance(term, n.Expect):
                term = term.body
            is_event = isinstance(term, n.Indicator) or atom.name.startswith(("P(", "P["))
            is_square = isinstance(term, n.Abs | n.Exp) or (isinstance(term, n.Pow) and term.right is n.Num(2))
            if atom in used and (is_event or is_square or atom.name.startswith(("||", "Var("))):
                condition = between(0, atom, 1) if is_event else atom >= 0
                found.append(Premise(condition, ""))
        return found

    def declarations(self, terms: Sequence[Term], *, modelled: bool) -> Iterator[str]:
        """What the sorts and laws in these terms assume."""
        stated = {show(fact.node): fact for fact in self.facts if fact.role == "integer"}
        for variable in variables(*terms):
            if (
                variable.sort == INT
                and variable not in self.translator.sizes
                and variable.name in self.translator.integers
            ):
                yield str(stated.get(variable.name) or f"{variable} is an integer (convention)")
        for letter, actor in self.cast.actors.items() if modelled else ():
            yield str(
                actor.declaration or replace(Fact("random", name(letter), origin="convention"), joint=actor.joint)
            )
        if modelled and self.cast.are_apart and len(self.cast.actors) > 1:
            yield f"{' and '.join(self.cast.actors)} are independent of each other"
        yield from (str(actor.two_values) for actor in self.cast.actors.values() if actor.two_values)
        yield from map(str, self.unfolded)


def connected(claim: Term, premises: list[Premise]) -> list[Premise]:
    """Those that share a variable with the claim, or with one that does."""
    known = set(claim.free)
    for _ in premises:
        known = known.union(*[premise.term.free for premise in premises if premise.term.free & known])
    return [premise for premise in premises if premise.term.free & known]


def plain_domain(term: Term) -> list[Term]:
    """The conditions for the term to have a value, as far as they need no quantifier."""
    bodies = [body_at(part, part.at) for part in subterms(term) if isinstance(part, n.Derivative)]
    return [
        part
        for each in (term, *bodies)
        for part in conjuncts(defined(each))
        if is_scalar(part) and part.free <= term.free
    ]


def _is_stray(fact: Fact, step: Node) -> bool:
    """Whether the fact is about one value of an index that the step does not have."""
    subscripts = labels(*[arg for part in fact.node.walk() if part.kind == "name" for arg in part.args])
    return bool(fact.labels & {"i", "j"} - subscripts - labels(step))


def _has_square(node: Node, letter: str) -> bool:
    counts = {
        "power": lambda part: 2 * (show(part.args[1]) == "2" and letter in bases(part.args[0])),
        "factors": lambda part: sum(letter in bases(arg) for arg in part.args),
    }
    return any(counts[part.kind](part) > 1 for part in node.walk() if part.kind in counts)


def _whole_parts(node: Node) -> set[str]:
    """The letters that had better be integers if the node is to be one."""
    if node.kind == "name":
        return labels(node) & {show(node)}
    is_linear = node.kind in ("terms", "negative") or (
        node.kind == "factors" and len(labels(node)) == 1 and "/" not in node.signs
    )
    return set().union(*map(_whole_parts, node.args)) if is_linear else set()
