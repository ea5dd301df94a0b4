"""How a step fares in trials that meet what the text has said."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from symbound.notes.discourse.definitions import INDICES
from symbound.notes.elaborate.premises import plain_domain
from symbound.notes.verdict.footing import Footing
from symbound.notes.verdict.proofs import terms_of
from symbound.notes.verdict.trials import TIE, Trial, further_trials, is_about_rounds, trials
from symbound.syntax.extended.trees import labels
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import addends, is_scalar

_TRIALS = 6


class Tried(Footing):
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

    def rules_out(self, other: Term) -> bool:
        """Whether another claim in the same context fails in a trial that meets all that a proof could use."""
        return self._fails_in_a_world(other, self.trials, ("mention",))

    def needs_claims(self) -> bool:
        return not self.extra and self._fails_in_a_world(self.claim, self._bare_trials, ("claim", "mention"))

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
        return self.rules_out(self.claim)

    def _fails_in_a_world(self, claim: Term, among: Sequence[Trial], kinds_left_out: Sequence[str]) -> bool:
        usable = [premise.term for premise in self.given if not (premise.fact and premise.fact.kind in kinds_left_out)]
        failing = [trial for trial in among if trial.breaks(claim) and trial.is_a_world]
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
