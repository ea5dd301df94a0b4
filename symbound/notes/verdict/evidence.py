"""What speaks against a step that was not proved. This gathers it; `policy` weighs it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, product

from symbound.kernel.normal import polynomial, same
from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.named_functions import sample_means
from symbound.notes.elaborate import conventions
from symbound.notes.elaborate.obligation import Obligation, Premise, connected, convention, plain_domain
from symbound.notes.elaborate.rounding import allowing_for_rounding
from symbound.notes.verdict.proofs import Prover, consistent, terms_of
from symbound.notes.verdict.trials import TIE, Trial, further_trials, is_about_rounds, trials
from symbound.prover.repair import find_repair
from symbound.refute.counterexample import Counterexample
from symbound.refute.points import PointSearch, has_point
from symbound.refute.witnesses import judge
from symbound.refute.worlds import find_world
from symbound.refute.worlds.linear import Setting
from symbound.refute.worlds.weights import totals
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.syntax.extended.trees import EVERYTHING, labels, show, symbols
from symbound.syntax.grammar import Node
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import LINEAR, REAL, VECTOR, is_number
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import addends, is_scalar, subterms
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.vectors.notation import frobenius

_MARKED = re.compile("_(hat|star)")
_ROUNDING = 0.02  # of the two sides together
_TRIALS, _LOOKS = 6, 400


class Evidence:
    """About one reading, with every definition put in."""

    def __init__(self, obligation: Obligation, extra: Sequence[Premise], budget: Budget) -> None:
        self.obligation, self.step, self.claim, self.budget = obligation, obligation.step, obligation.claim, budget
        self.extra = list(extra)

    # What was read

    @cached_property
    def ranged(self) -> set[str]:
        """The letters whose range or sort the text gives."""
        kinds = ("hypothesis", "integer", "real", "vector", "matrix", "objective", "random")
        return {label for fact in self.step.facts if fact.kind in kinds and not fact.remote for label in fact.subjects}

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

        It may be the value of a letter that drops out, the range of a maximum, or that a variable is a count.
        """
        tree, random = self.obligation.tree, self.obligation.symbols.random
        left, right = (labels(side) for side in tree.args)
        dropped = left - right - self.ranged - random
        has_any_range = any(x.kind == "big" and x.text != "sum" and x.args[1] == EVERYTHING for x in tree.walk())
        points = [x.args[0] for x in tree.walk() if x.kind == "chance" and x.args[0].signs == ("=",)]
        may_count = any(labels(x) <= random & {*self.unread} and x.args[1].kind == "number" for x in points)
        return has_any_range or may_count or any(not (right and conventions.has_usual_range(x)) for x in dropped)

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
    def has_unsaid_count(self) -> bool:
        """Whether it has a sum over s with no range, and a number S, which may well be how many terms that has."""
        sums = [x for x in self.obligation.tree.walk() if x.kind == "big" and x.args[1] == EVERYTHING]
        return any(show(x.args[0]).upper() in {y.name for y in self.claim.free if is_number(y.sort)} for x in sums)

    @property
    def has_unread_values(self) -> bool:
        """Whether one side alone has a table, as of cases or entries. Its text fixes its value, so no witness may."""
        left, right = (
            {part.text for part in side.walk() if part.kind == "opaque" and r"\begin" in part.text}
            for side in self.obligation.tree.args
        )
        return left != right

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

    # Counterexamples

    @cached_property
    def given(self) -> list[Premise]:
        """All that was said, and the usual ranges: a counterexample must meet both."""
        obligation = self.obligation
        said = connected(self.claim, [*self.extra, *[p for kind in obligation.premises.values() for p in kind]])
        usual = [*conventions.for_witness([self.claim, *terms_of(said)], obligation.stated, self.ranged)]
        usual += obligation.whole_thresholds()
        usual += obligation.defined_positives()
        return consistent([*said, *obligation.conventions(self.claim, said), *map(convention, usual)], self.budget)

    @cached_property
    def witness(self) -> Counterexample | None:
        """A certified counterexample, with values for the step's own quantities alone."""
        return self._witness()

    def _witness(self, *more: Term) -> Counterexample | None:
        obligation, claim = self.obligation, self.claim
        if self.is_linear:
            sizes = Setting((claim, *terms_of(self.given))).sizes
            return self._world(claim, *[term for term in more if term.free.isdisjoint(sizes)])
        plain = obligation.plain(claim)
        # An earlier identity holds at any point, but intervals could not show that it does.
        claimed = set(terms_of(obligation.premises["claim"]))
        premises = [p for p in self.given if not (p.term in claimed and self.is_identity(p.term))]
        premises += map(convention, more)
        on_atoms = connected(plain, obligation.plain_premises(claim, premises))
        if claimed and obligation.atoms:  # claims of different cases may clash once their quantities are numbers
            kept = consistent([premise for premise in on_atoms if premise.fact], self.budget)
            on_atoms = [p for p in on_atoms if p in kept or not p.fact or p.fact.kind not in ("claim", "mention")]
        given = self._without_outsiders(terms_of(on_atoms), plain) + plain_domain(plain)
        if not (is_scalar(plain) and (found := PointSearch(plain, given).run(self.budget.afresh(0.15), _LOOKS))):
            return None
        atoms = [term for term, atom in obligation.atoms.items() if atom in plain.free]
        has_sides_alike = len({frozenset(side.free & {*obligation.atoms.values()}) for side in plain.args}) == 1
        if any(name.free & claim.free for name in obligation.moments) and not isinstance(claim, n.Eq):
            atoms, has_sides_alike = [*obligation.moments.values()], False
        has_sides_alike &= not totals(terms_of(premises))  # a sum of weights cannot take just any value
        if not has_sides_alike and any(isinstance(part, n.Binder | n.Measurement) for part in subterms(*atoms)):
            # Its quantities hang together, so only a whole world will do.
            given = terms_of(premises) + plain_domain(claim)
            found, plain = None, claim
            # A tail bound is easiest to break on the smallest sample.
            sizes = [part.size for part in subterms(claim) if isinstance(part, n.Independent)]
            for smallest in ([n.Eq(size, 1) for size in sizes], [])[not sizes or bool(more) :]:
                found = found or find_world(
                    claim, given + smallest, self.budget.afresh(0.5 if self.unread else 1.2), attempts=200
                )
        if not found or found.verdict != Verdict.REFUTED:
            return None
        if (
            obligation.written.signs in (("=",), ("≈",))
            and isinstance(claim, n.Lt)
            and not (claim.free or self.step.minimises)
        ):
            return judge(n.Eq(*claim.left.arg.args), [], {}, self.budget.plus(0.1)) or found  # a rounded number
        names = {variable.name for variable in plain.free}
        return replace(found, values={name: value for name, value in found.values.items() if name in names})

    def _without_outsiders(self, given: list[Term], claim: Term) -> list[Term]:
        """A quantity that the claim lacks, and that has a formula, is put in: intervals could not confirm its value."""
        for atom in [x for x in self.obligation.atoms.values() if x not in claim.free and x.sort == REAL]:
            values = [x.right for x in given if isinstance(x, n.Eq) and x.left is atom and atom not in x.right.free]
            given = [substitute(term, {atom: values[0]}) for term in given] if values else given
        return [term for term in given if not (isinstance(term, n.Eq) and same(term.left, term.right))]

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

    def _world(self, claim: Term, *more: Term) -> Counterexample | None:
        claimed = set(terms_of(self.obligation.premises["claim"]))
        given = [term for term in terms_of(self.given) if not (term in claimed and self.is_identity(term))]
        budget = self.budget.afresh(0.8 if self.unread else 1.5)
        found = find_world(claim, [*given, *more, *plain_domain(claim)], budget, attempts=200)
        return found if found and found.verdict == Verdict.REFUTED else None

    def fails_for_any_matrices(self) -> bool:
        """A matrix that was not described, or not in words that were read, may well be symmetric or orthogonal.

        So the step must fail for multiples of the identity too. And a norm with no subscript may be Frobenius's.
        """
        special = [*self.obligation.special_matrices()]
        norms = {x: frobenius(x.arg) for x in subterms(self.claim) if isinstance(x, n.OperatorNorm)}
        kinds = {part.text for part in self.obligation.tree.walk() if part.kind == "norm"}
        claims = [self.claim] * bool(special) + [self.claim.subs(norms)] * bool(norms and kinds == {""})
        return all(self._world(claim, *special) for claim in claims)

    @property
    def has_same_quantities(self) -> bool:
        is_explicit = not self.claim.free & self.obligation.translator.unknowns and not self.obligation.symbols.random
        left, right = (side.free for side in (self.claim if is_explicit else self.obligation.plain(self.claim)).args)
        return left == right or any(source.term.free == self.claim.free for source in self.extra)

    def fails_typically(self) -> bool:
        return self._fails_typically

    @cached_property
    def _fails_typically(self) -> bool:
        terms = [self.claim, *terms_of(self.given)]
        return self._witness(*conventions.typical(terms, self.obligation.stated)) is not None

    def fails_broadly(self) -> bool:
        """An inequality that holds for many values more likely lacks a condition than has a slip."""
        failing = [trial for trial in self.trials if trial.breaks(self.claim)]
        return (
            len(failing) >= len(self.trials) * (0.7 if isinstance(self.claim, n.Eq) else 1) and self.fails_typically()
        )

    def is_rounded(self) -> bool:
        """Whether an equation has a new decimal of two places or more, and its sides are close in every trial.

        Or a value in digits is as near as rounding on the way would leave it.
        """
        tree, claim = self.obligation.tree, self.claim
        if not claim.free and (roughly := allowing_for_rounding(self.obligation.written)):
            return any(trial.holds(self.obligation.claim_for(roughly)) for trial in self.trials)
        exact = {part for fact in self.step.facts if fact.kind == "hypothesis" for part in fact.node.walk()}
        has_decimal = any(part.kind == "number" and re.search(r"\.\d\d", part.text) for part in {*tree.walk()} - exact)
        slacks = [trial.slack(self.claim) for trial in self.trials] if has_decimal else []
        return isinstance(self.claim, n.Eq) and bool(slacks) and all(abs(slack or 0) < _ROUNDING for slack in slacks)

    def holds_for_two_values(self) -> bool:
        """Whether an equation is true of bits or of signs, which the text may have said its quantities are."""
        claim = self.claim
        atoms = [x for x in subterms(claim) if isinstance(x, n.App | n.Var) and x.sort == REAL and x.free <= claim.free]
        atoms = [x for x in atoms if not any(x in other.args for other in atoms)]
        if not (isinstance(claim, n.Eq) and 0 < len(atoms) <= 3) or self.ranged & {str(x) for x in atoms}:
            return False
        return any(
            all(
                Trial(0, n.TRUE, self.budget.plus(0.1)).holds(
                    replace_terms(claim, dict(zip(atoms, values, strict=True)))
                )
                for values in product(pair, repeat=len(atoms))
            )
            for pair in ((n.ZERO, n.ONE), (-n.ONE, n.ONE))
        )

    def drops_a_mean(self) -> bool:
        """Whether an equation is exact if the mean of something unread, which its right side lacks, is zero."""
        claim, laws = self.claim, self.obligation.symbols.random & {*self.unread}
        if not (isinstance(claim, n.Eq) and laws):
            return False
        left, right = ({x for x in subterms(side) if isinstance(x, n.Expect)} for side in claim.args)
        dropped = left - right if left & right else set()
        dropped = {x for x in dropped if not (isinstance(x.body, n.Pow) and x.body.right is n.Num(2))}
        rests = (replace_terms(claim, {mean: n.ZERO}) for mean in dropped)
        return any({trial.slack(rest) for trial in self.trials} - {None} == {0} for rest in rests)

    def never_holds(self) -> bool:
        """Whether its opposite follows from the hypotheses, whatever the unread things are."""
        opposite = {n.Le: n.Gt, n.Lt: n.Ge, n.Ge: n.Lt, n.Gt: n.Le, n.Eq: n.Ne}.get(type(self.claim))
        if not opposite or not all(trial.breaks(self.claim) for trial in self.trials):
            return False
        proof = Prover(self.obligation).prove(opposite(*self.claim.args), self.budget.share(0.2, 0.5), in_full=False)
        return proof is not None and not proof.claims

    def nowhere_defined(self) -> Counterexample | None:
        """To flag a side that lacks a value at some edge is pedantry; one that never has a value is an error."""
        if not is_scalar(self.claim) or any(trial.slack(self.claim) is not None for trial in self._any_trials):
            return None
        found = PointSearch(self.claim, [*filter(is_scalar, terms_of(self.given))]).run(self.budget.share(0.1), 60)
        is_undefined = found and found.verdict == Verdict.UNDEFINED
        prover = Prover(self.obligation)
        return (
            found
            if is_undefined and prover.prove(~defined(self.claim), self.budget.share(0.2), in_full=False)
            else None
        )

    def diverges(self) -> Counterexample | None:
        """A series or integral that is said to be finite, and has a value at no point that was tried."""
        claim, said = self.claim, [p.term for p in self.given if p.fact and is_scalar(p.term)]
        sides = {n.Eq: claim.args, n.Le: claim.args[:1], n.Lt: claim.args[:1], n.Ge: claim.args[1:]}.get(
            type(claim), ()
        )
        for side in sides if is_scalar(claim) and not self.unread else ():
            other = claim.right if side is claim.left else claim.left
            is_summed = any(isinstance(part, n.Series | n.DefiniteIntegral) for part in subterms(side))
            if is_summed and not any(trial.value(side) is not None for trial in self._any_trials):
                given = [*filter(is_scalar, terms_of(self.given)), *plain_domain(other)]
                found = PointSearch(n.Eq(n.ZERO * side, 0), given).run(self.budget.afresh(0.1), 5)
                somewhere = [*said, *plain_domain(side)]
                if found and "diverges" in found.explanation and not has_point(somewhere, self.budget.afresh(0.5), 60):
                    return found
        return None

    def missing_condition(self) -> str:
        """A further hypothesis under which the step can be proved, if there is a simple one."""
        obligation = self.obligation
        premises = [
            *obligation.premises["hypothesis"],
            *obligation.conventions(self.claim, obligation.premises["hypothesis"]),
        ]
        given = terms_of(obligation.plain_premises(self.claim, premises))
        repair = (
            find_repair(obligation.plain(self.claim), given, self.budget.share(0.3, 0.2))
            if is_scalar(self.claim)
            else None
        )
        return " and ".join(repair.added) if repair else ""

    # Trials

    @cached_property
    def _claimed(self) -> set[Term]:
        return {p.term for p in self.given if p.fact and p.fact.kind in ("claim", "mention")}

    @cached_property
    def _any_trials(self) -> list[Trial]:
        return trials(self.claim, terms_of(self.given), [], 3, self.budget, self._claimed)

    @cached_property
    def trials(self) -> list[Trial]:
        """Half of them at the edge of the nearest claim, where a wrong rearrangement shows."""
        given = terms_of(self.given) + plain_domain(self.claim)
        claims = [
            p.term
            for p in self.given
            if p in self.extra or (p.fact and p.fact.kind != "mention" and len(p.term.free) > 1)
        ]
        edges = [term for term in claims if isinstance(term, n.Le | n.Ge | n.Lt | n.Gt) or is_about_rounds(term)]
        of_its_terms = [x for x in edges if isinstance(x, n.Le | n.Lt) and x.left in addends(self.claim.args[0])]
        edges = sorted(edges, key=lambda x: (len(x.free & self.claim.free), x.free <= self.claim.free))[-1:]
        edges = list({x.left: x for x in of_its_terms}.values()) if len(of_its_terms) > 1 else edges
        edges = [*self._bounds_beside(edges), *edges]
        self.at_edge = trials(self.claim, given, edges, _TRIALS // 2, self.budget, self._claimed) if edges else []
        found = [*self.at_edge, *trials(self.claim, given, [], _TRIALS - len(self.at_edge), self.budget, self._claimed)]
        if edges and not found:  # no world was found, so numbers and the claims alone are made to fit
            some = [term for term in given if is_scalar(term) or term in self._claimed]
            found = self.at_edge = trials(self.claim, some, edges, _TRIALS // 2, self.budget, self._claimed)
        found = found or self._with_less_said()
        faithful = [trial for trial in found if trial.meets(given)]
        return faithful if len(faithful) > 2 else found

    def _with_less_said(self) -> list[Trial]:
        """Where all that was said could not be met, such trials can still show which edit makes an identity."""
        own = [p.term for p in self.given if p.term not in self._claimed and p.term.free <= self.claim.free]
        ranges = [term for term in own if is_scalar(term) and not isinstance(term, n.Eq)]
        found = (trials(self.claim, some + plain_domain(self.claim), [], 3, self.budget) for some in (own, ranges))
        return next(filter(None, found), [])

    def look_further(self) -> None:
        """Add a few trials that it fails in. A probability is mostly 0 or 1, and a bound has much to spare."""
        self.trials += islice((trial for trial in self.further_trials if trial.breaks(self.claim)), 3)

    @cached_property
    def further_trials(self) -> list[Trial]:
        """They meet each premise that the first trials all do."""
        given, budget = terms_of(self.given) + plain_domain(self.claim), self.budget.plus(0.1).share(at_most=0.3)
        met = [term for term in given if not any(trial.breaks(term) for trial in self.trials)]
        more = further_trials(self.claim, given, budget, self._claimed) if self.trials else ()
        return [trial for trial in more if trial.slack(self.claim) is not None and trial.meets(met)]

    def _bounds_beside(self, edges: Sequence[Term]) -> list[Term]:
        """The last bound on a letter that stands between the claim and the step, as a sample size does."""
        between = frozenset().union(*[edge.free ^ self.claim.free for edge in edges])
        stated = [p.term for p in self.given if p.fact and p.fact.kind != "mention" and p.term not in edges]
        bounds = [term for term in stated if isinstance(term, n.Le | n.Ge) and is_scalar(term) and len(term.free) > 1]
        return [bound for bound in bounds if bound.left in between][-1:]

    @cached_property
    def _bare_trials(self) -> list[Trial]:
        """With no value bent to meet an earlier claim, so that an identity shows as one."""
        given = [p.term for p in self.given if p.term not in self._claimed] + plain_domain(self.claim)
        found = trials(self.claim, given, [], 3, self.budget) if self._claimed else []
        if not found and (self._claimed or not self.trials):  # no world was found, so numbers alone are made to fit
            found = trials(self.claim, [*filter(is_scalar, given)], [], 3, self.budget) or self._with_less_said()
        return found

    def is_identity(self, term: Term) -> bool:
        quickest_first = sorted(self._bare_trials, key=lambda trial: trial.cost)
        return bool(quickest_first) and all(trial.slack(term) == 0 for trial in quickest_first)

    def stands_alone(self) -> bool:
        """Whether it seems to need none of the text's claims."""
        return (
            bool(self._claimed)
            and len(self._bare_trials) > 1
            and all(trial.holds(self.claim) for trial in self._bare_trials)
        )

    def needs_claims(self) -> bool:
        return not self.extra and self._fails_in_a_world(self._bare_trials, ("claim", "mention"))

    def seems_false(self) -> bool:
        return any(trial.breaks(self.claim) for trial in self.trials or self._bare_trials)

    def seems_hopeless(self) -> bool:
        given = terms_of(self.given)
        is_curved = any(isinstance(term, n.Convex | n.Smooth) for term in given)  # which no value by fiat heeds
        failing = [trial for trial in self.trials if trial.breaks(self.claim) and (trial.is_a_world or not is_curved)]
        return any(trial.meets(given) for trial in failing)

    def fails_faithfully(self, is_from_claims: bool = False) -> bool:
        """Whether it fails in a trial that is known to meet all that was said; or all that the claims give it."""
        said = [term for term in terms_of(self.given) if not is_from_claims or is_scalar(term) or term in self._claimed]
        return any(trial.is_known_to_meet(said) and not trial.meets([self.claim]) for trial in self.trials)

    def fails_in_every_trial(self) -> bool:
        slacks = [slack for trial in self.trials if (slack := trial.slack(self.claim)) is not None]
        return len(slacks) > 2 and max(slacks) < TIE

    def has_no_proof(self) -> bool:
        """Whether it fails in a trial that meets all that a proof could use, so that a search would be wasted."""
        return self._fails_in_a_world(self.trials, ("mention",))

    def _fails_in_a_world(self, among: Sequence[Trial], kinds_left_out: Sequence[str]) -> bool:
        usable = [premise.term for premise in self.given if not (premise.fact and premise.fact.kind in kinds_left_out)]
        failing = [trial for trial in among if trial.breaks(self.claim) and trial.is_a_world]
        return any(all(map(trial.holds, usable)) for trial in failing)

    def is_reversed(self) -> bool:
        """Whether an inequality between the same letters goes the other way in every trial, of either sign."""
        left, right = (labels(side) - INDICES for side in self.obligation.tree.args)
        more = trials(
            self.claim, terms_of(self.given) + plain_domain(self.claim), [], 2 * _TRIALS, self.budget, self._claimed
        )
        slacks = [slack for trial in (*self.trials, *more) if (slack := trial.slack(self.claim)) is not None]
        is_strictly = max(slacks, default=1) <= 0 and sum(slack < 0 for slack in slacks) > 2 * _TRIALS
        return not isinstance(self.claim, n.Eq | n.Ne) and right <= left and is_strictly
