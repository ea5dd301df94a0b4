"""What the text gives a step to stand on, and what of that went unread."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from symbound.kernel.normal import normal, polynomial
from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.facts import bare
from symbound.notes.discourse.named_functions import sample_means
from symbound.notes.elaborate import conventions
from symbound.notes.elaborate.obligation import Obligation
from symbound.notes.elaborate.premises import Premise, connected, convention
from symbound.notes.elaborate.unsaid import defined_positives, whole_thresholds
from symbound.notes.verdict.proofs import consistent, terms_of
from symbound.support.budget import Budget
from symbound.syntax.extended.trees import EVERYTHING, chance, labels, match, show, symbols
from symbound.syntax.grammar import Node
from symbound.terms.sorts import LINEAR, REAL, VECTOR, is_number
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms

_TABLE = re.compile(r"\\(?:begin|matrix|cases)")
_MARKED = re.compile("_(hat|star)")


class Footing:
    """Of one reading, with every definition put in."""

    def __init__(self, obligation: Obligation, extra: Sequence[Premise], budget: Budget) -> None:
        self.obligation, self.step, self.claim, self.budget = obligation, obligation.step, obligation.claim, budget
        self.extra = list(extra)

    @cached_property
    def given(self) -> list[Premise]:
        """All that was said, and the usual ranges: a counterexample must meet both."""
        obligation = self.obligation
        said = connected(self.claim, [*self.extra, *[p for kind in obligation.premises.values() for p in kind]])
        usual = [*conventions.for_witness([self.claim, *terms_of(said)], obligation.stated, self.ranged)]
        usual += whole_thresholds(obligation)
        usual += defined_positives(obligation)
        return consistent([*said, *obligation.conventions(self.claim, said), *map(convention, usual)], self.budget)

    @cached_property
    def is_linear(self) -> bool:
        """Whether it is about vectors or matrices, or functions of them, and not about chance."""
        parts = list(subterms(self.claim))
        return any(part.sort in LINEAR for part in parts) and not any(isinstance(part, n.Expect) for part in parts)

    @property
    def may_be_constrained(self) -> bool:
        """Whether a vector or matrix of it may solve an equation that went unread, which could do much to it."""
        arrays = {label for node in self.obligation.translator.arrays.values() for label in (node.text, show(node))}
        return self.is_linear and not arrays.isdisjoint(self.unread)

    @property
    def has_same_quantities(self) -> bool:
        is_explicit = not self.claim.free & self.obligation.translator.unknowns and not self.obligation.symbols.random
        left, right = (side.free for side in (self.claim if is_explicit else self.obligation.plain(self.claim)).args)
        return left == right or any(source.term.free == self.claim.free for source in self.extra)

    @cached_property
    def ranged(self) -> set[str]:
        """The letters whose range or sort the text gives."""
        kinds = ("hypothesis", "integer", "real", "vector", "matrix", "objective", "random")
        said = {label for fact in self.step.facts if fact.kind in kinds and not fact.remote for label in fact.subjects}
        return said | {show(bare(test.args[len(test.args) == 3])) for test in self._conditions_of_cases}

    @cached_property
    def _conditions_of_cases(self) -> list[Node]:
        return [x for part in self.obligation.tree.walk() if part.kind == "cases" for x in part.args[1::2]]

    @cached_property
    def unread(self) -> list[str]:
        """What the step is about, and the text explains in a way that was not understood, or not at all."""
        obligation, translator = self.obligation, self.obligation.translator
        letters = labels(obligation.tree) | {part.text for part in obligation.tree.walk() if part.kind == "name"}
        marked = [fact for fact in self.step.facts if fact.kind == "unread"] + obligation.lost
        found = [
            label for fact in marked for label in sorted(fact.subjects) if label in letters or fact.node.text in letters
        ]
        found += sorted(x.name for x in self.claim.free & translator.unknowns)
        found += sorted(
            letter for letter in obligation.symbols.random & letters if letter not in obligation.symbols.laws
        )
        found += sorted(letter for letter in letters - {*translator.own} if translator.joints.get(letter))
        if self.is_linear:  # a vector with a hat is an estimate, and one with a star a solution, of something
            said = [premise.term for kind in obligation.premises.values() for premise in kind]
            told = {x for term in said if not isinstance(term, n.InDimension) for x in term.free}
            found += sorted(x.name for x in self.claim.free - told if x.sort == VECTOR and _MARKED.search(x.name))
            if any(part.kind == "norm" and part.text for part in obligation.tree.walk()):  # norms differ by a dimension
                found += sorted(letters & {"n", "d"} - {x.name for term in said for x in term.free})
        found += [show(mean.node.args[0]) for mean in sample_means(obligation.tree)]
        # A+ is made of A: its pseudo-inverse, its positive part or its next value.
        found += sorted(x for x in letters if x.endswith(("^+", "^-")) and x[:-2] in letters)
        # With a start x^0, x^k is more likely an iterate than a power.
        found += [
            show(part.args[0]) for part in obligation.tree.walk() if part.kind == "power" and show(part.args[1]) == "0"
        ]
        understood = obligation.understood
        if self.is_linear:  # the round that an iterate is of has no bearing on it
            understood = understood | (INDICES - {x.name for x in self.claim.free})
        return [x for x in dict.fromkeys(found) if x not in understood and x.partition("_")[0] not in understood]

    @property
    def may_be_exact(self) -> bool:
        """Whether what went unsaid could make a bound an equation.

        As the value of a letter that drops out may, the range of a maximum, or a law on the integers or with no atoms.
        """
        tree, random = self.obligation.tree, self.obligation.symbols.random
        left, right = (labels(side) for side in tree.args)
        dropped = left - right - self.ranged - random
        has_any_range = any(x.kind == "big" and x.text != "sum" and x.args[1] == EVERYTHING for x in tree.walk())
        points = [x.args[0] for x in tree.walk() if x.kind == "chance" and x.args[0].signs == ("=",)]
        may_count = any(labels(x) <= random & {*self.unread} and x.args[1].kind == "number" for x in points)
        has_no_atoms = len({show(side).replace("<=", "<").replace(">=", ">") for side in tree.args}) == 1
        is_tuned = not right or any(not conventions.has_usual_range(x) for x in dropped)
        return has_any_range or may_count or has_no_atoms or is_tuned

    @property
    def may_settle_a_letter(self) -> bool:
        """Whether it sets a formula to a number, and no other equation that was read in full has all its letters."""
        if not isinstance(self.claim, n.Eq) or not is_scalar(self.claim):
            return False
        left, right = (normal(side).free for side in self.claim.args)
        equations = [term for term in terms_of(self.given) if isinstance(term, n.Eq) and is_scalar(term)]
        known = [term.free for term in equations if term.free.isdisjoint(self.obligation.translator.unknowns)]
        return not (left and right) and bool((left | right).difference(*known))

    @property
    def has_function_described_anew(self) -> bool:
        """Whether words that were not understood have spoken of one of its functions since the last claim."""
        heads = {part.args[0] for part in self.obligation.written.walk() if part.kind == "apply"}
        last = max((fact.at for fact in self.step.facts if fact.kind == "claim"), default=-1)
        return any(x.kind == "unread" and x.node in heads and last < x.at < self.step.at for x in self.step.facts)

    @property
    def trades_letters(self) -> bool:
        """Whether each side has a quantity that the other lacks, as where one is put for another."""
        left, right = (side.free for side in self.claim.args)
        return bool(left - right and right - left)

    def is_last_said(self, tree: Node) -> bool:
        """Whether this is the claim that the text made just before the step."""
        last = max((fact for fact in self.step.facts if fact.kind == "claim"), key=lambda fact: fact.at, default=None)
        said = [premise.term for premise in self.obligation.premises["claim"] if premise.fact == last]
        return bool(last and last.at < self.step.at) and self.obligation.claim_for(tree) in said

    @property
    def is_general_link(self) -> bool:
        """Whether it goes on with a chain and brings in no new number, so that it may hold by logic alone."""
        new = self.claim.right.free - self.claim.left.free
        is_sure = not (self.obligation.symbols.random or is_scalar(self.claim.right))  # independence may go unsaid
        return self.step.link > 0 and is_sure and not any(is_number(x.sort) for x in new)

    @property
    def is_of_any_law(self) -> bool:
        """Whether all that went unread is the law of one variable, of which the text says nothing more."""
        symbols = self.obligation.symbols
        return len(self.unread) == 1 and all(x in symbols.random and not symbols.is_described(x) for x in self.unread)

    @property
    def is_stipulation(self) -> bool:
        """Whether it says something of an unknown thing, as n >= 185 and sign(2x) = sign(x) do."""
        claim, (left, right) = self.claim, self.obligation.tree.args
        if left.kind == right.kind == "apply" and left.args[0] == right.args[0]:
            head, is_monotone = left.args[0].text, self.step.sign != "=" and not self.is_linear
            is_invariant = head in ("sign", "sgn", "rank") or (len(head) > 2 and self.step.links == 1)
            return (is_monotone or is_invariant) and head in self.unread and not self.obligation.premises["claim"]
        is_bound = isinstance(claim, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(claim.left, n.Var)
        is_size = (left.kind == "norm" or left.text == "abs") and left.args[0].kind == "name" and self.step.sign != "="
        if is_size and self.step.inline and self.step.links == 1 and not claim.right.free:
            return not any(premise.fact and premise.fact.kind != "mention" for premise in self.given)
        is_bare = isinstance(claim.right, n.Var) or (is_bound and claim.left in self.obligation.translator.unknowns)
        is_lone = not claim.right.free and not self.step.link
        return is_bound and (is_bare or is_lone) and not any(premise.fact for premise in self.given)

    @property
    def may_be_at_an_optimum(self) -> bool:
        """Whether it sets L(ĥ) against the least L(h). That says what ĥ or h* is, if the text has not."""
        small, large = self.obligation.written.args[:: -1 if ">" in self.step.sign else 1]
        rivals = [(large, "inf", small), (small, "sup", large)]
        rivals += [(other, kind, side) for side, kind, other in rivals] * (self.step.sign == "=")
        points = [
            show(point)
            for side, kind, other in rivals
            for best in side.walk()
            if (best.kind, best.text) == ("big", kind)
            for value in other.walk()
            for point in (match(best.args[2], value, {show(best.args[0])}) or {}).values()
            if point.kind == "name"
        ]
        told = {x for premise in self.given if premise.fact for x in premise.fact.labels}
        return any(_MARKED.search(point) and point not in told for point in points)

    @property
    def may_be_markov(self) -> bool:
        """Whether it is that inequality, for a variable whose description went unread, and so its sign too."""
        tail, bound = self.obligation.written.args
        if self.step.sign != "<=" or tail.text != "P" or tail.args[0].signs not in ((">=",), (">",)):
            return False
        variable, level = tail.args[0].args
        is_exact = bound.signs == ("/",) and bound.args == (chance("E", variable), level)
        return is_exact and show(variable) in self.unread and variable.text not in self.obligation.symbols.laws

    @property
    def has_unsaid_count(self) -> bool:
        """Whether it has a sum over s with no range, and a number S, which may well be how many terms that has."""
        sums = [x for x in self.obligation.tree.walk() if x.kind == "big" and x.args[1] == EVERYTHING]
        return any(show(x.args[0]).upper() in {y.name for y in self.claim.free if is_number(y.sort)} for x in sums)

    @property
    def has_unread_values(self) -> bool:
        """Whether one side alone has a table, as of cases or entries. Its text fixes its value, so no witness may."""
        left, right = (
            {show(x) for x in side.walk() if x.kind in ("matrix", "chances") or _TABLE.search(x.text)}
            for side in self.obligation.tree.args
        )
        compares_labels = any(x.signs == ("=",) and all(map(labels, x.args)) for x in self._conditions_of_cases)
        return left != right or compares_labels

    @cached_property
    def sides(self) -> list[set[str]]:
        """The quantities on each side."""
        return [{show(part) for part in symbols(side)} for side in self.obligation.tree.args]

    @property
    def unranged(self) -> set[str]:
        tree = self.obligation.tree
        letters = {show(part) for part in tree.walk() if part.kind == "name" and not part.args} & labels(tree)
        known = {label.partition("_")[0] for label in self.ranged}
        letters |= {part.text for part in tree.walk() if part.kind == "name" and part.args} - known
        letters -= self.obligation.understood
        return letters - self.ranged - self.obligation.symbols.counts - self.obligation.symbols.random - INDICES

    @property
    def unusual(self) -> set[str]:
        """Those of them that have no usual range either."""
        return {letter for letter in self.unranged if not conventions.has_usual_range(letter)}

    @property
    def is_all_ranged(self) -> bool:
        counts = self.obligation.symbols.counts & labels(self.obligation.tree)
        return not (self.unranged | counts - self.ranged - self.obligation.understood)

    @property
    def is_tied(self) -> bool:
        """Whether each letter is on both sides, or is bounded by the text in terms of the others or of numbers."""
        left, right = (side.free for side in self.claim.args)
        given = terms_of(self.given)
        stated = terms_of([premise for premise in self.given if premise.fact])
        loose = {x for x in left ^ right if not all(conventions.limits(x, stated))}
        loose -= {x for term in stated if len(term.free) > 1 for x in term.free}
        loose -= {x for term in self.obligation.translator.events.conditions() for x in term.free}
        if self.is_linear:  # a weight that both multiplies and divides, as in Young's inequality, is no bound
            factors = {atom for monomial in polynomial(self.claim.left - self.claim.right) for atom, _ in monomial}
            loose -= {x for x in loose & factors if x.sort == REAL and n.ONE / x in factors and x.name in self.ranged}
            loose -= {x for term in stated for x in term.free if x.sort in LINEAR}
        is_bounded_by_number = not (left and right) and not self.obligation.symbols.random
        return not loose or (is_bounded_by_number and bool(given))
