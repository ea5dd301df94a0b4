"""What speaks against a step that was not proved. This gathers it; `policy` weighs it."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from itertools import product

from symbound.kernel.normal import same
from symbound.notes.elaborate import conventions
from symbound.notes.elaborate.premises import connected, convention, plain_domain
from symbound.notes.elaborate.rounding import allowing_for_rounding
from symbound.notes.elaborate.unsaid import special_matrices
from symbound.notes.verdict.proofs import Prover, consistent, terms_of
from symbound.notes.verdict.trials import Trial
from symbound.notes.verdict.tried import Tried
from symbound.prover.repair import find_repair
from symbound.refute.counterexample import Counterexample
from symbound.refute.points import PointSearch, has_point
from symbound.refute.witnesses import judge
from symbound.refute.worlds import find_world
from symbound.refute.worlds.linear import Setting
from symbound.refute.worlds.weights import totals
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import REAL
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.vectors.notation import frobenius

_ROUNDING = 0.02  # of the two sides together
_LOOKS = 400


class Evidence(Tried):
    """The counterexamples, and how broadly it fails."""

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
        on_atoms = connected(plain, obligation.plain.premises(claim, premises))
        if claimed and obligation.plain.atoms:  # claims of different cases may clash once their quantities are numbers
            kept = consistent([premise for premise in on_atoms if premise.fact], self.budget)
            on_atoms = [p for p in on_atoms if p in kept or not p.fact or p.fact.kind not in ("claim", "mention")]
        given = self._without_outsiders(terms_of(on_atoms), plain) + plain_domain(plain)
        if not (is_scalar(plain) and (found := PointSearch(plain, given).run(self.budget.afresh(0.15), _LOOKS))):
            return None
        atoms = [term for term, atom in obligation.plain.atoms.items() if atom in plain.free]
        has_sides_alike = len({frozenset(side.free & {*obligation.plain.atoms.values()}) for side in plain.args}) == 1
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
            and not (claim.free or self.step.solves)
        ):
            return judge(n.Eq(*claim.left.arg.args), [], {}, self.budget.plus(0.1)) or found  # a rounded number
        names = {variable.name for variable in plain.free}
        return replace(found, values={name: value for name, value in found.values.items() if name in names})

    def _without_outsiders(self, given: list[Term], claim: Term) -> list[Term]:
        """A quantity that the claim lacks, and that has a formula, is put in: intervals could not confirm its value."""
        for atom in [x for x in self.obligation.plain.atoms.values() if x not in claim.free and x.sort == REAL]:
            values = [x.right for x in given if isinstance(x, n.Eq) and x.left is atom and atom not in x.right.free]
            given = [substitute(term, {atom: values[0]}) for term in given] if values else given
        return [term for term in given if not (isinstance(term, n.Eq) and same(term.left, term.right))]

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
        special = [*special_matrices(self.obligation)]
        norms = {x: frobenius(x.arg) for x in subterms(self.claim) if isinstance(x, n.OperatorNorm)}
        kinds = {part.text for part in self.obligation.tree.walk() if part.kind == "norm"}
        claims = [self.claim] * bool(special) + [self.claim.subs(norms)] * bool(norms and kinds == {""})
        return all(self._world(claim, *special) for claim in claims)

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
        given = terms_of(obligation.plain.premises(self.claim, premises))
        repair = (
            find_repair(obligation.plain(self.claim), given, self.budget.share(0.3, 0.2))
            if is_scalar(self.claim)
            else None
        )
        return " and ".join(repair.added) if repair else ""
