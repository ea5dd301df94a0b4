"""The search for one edit that makes a failing step provable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from statistics import fmean

from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import add, scale
from symbound.notes.elaborate.premises import Premise
from symbound.notes.report import SIGN
from symbound.notes.verdict.candidates import Candidate, Candidates
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.proofs import Proof, Prover, Use, terms_of
from symbound.notes.verdict.trials import Trial
from symbound.prover import atoms
from symbound.support.errors import InputError
from symbound.syntax.edits import Edit
from symbound.syntax.extended.trees import bases, relation
from symbound.syntax.grammar import Node
from symbound.terms import Term
from symbound.terms.base import Polynomial
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.inspection import subterms

_REVERSED = {"<=": ">=", ">=": "<=", "<": ">=", ">": "<="}
PLAIN_SLIPS = ("sign", "constant", "exponent", "limit", "direction")
_SMALL = ("sign", "constant", "exponent", "factor")
_CLOSE = 0.6  # of the two sides together, so one is at most four times the other
_SHARP = 20  # times less to spare than was lacking
_MOST_PROOFS, _NO_PROOF = 3, Proof((), (), ())
_MOST_COMBINED = 4
_SLACK_WEIGHT = 4  # against the doubt in an edit
_QUICK = 0.001  # effort for one value in a trial


@dataclass(frozen=True)
class Correction:
    side: int
    edit: Edit
    tree: Node  # the step as it then reads
    is_tight: bool  # its sides are then equal, or it is exactly the earlier claim
    proof: Proof | None  # with none, the sides are only known to be equal in every trial
    is_sharp: bool = False  # it leaves next to nothing to spare in a trial that the step broke by far
    is_close: bool = False  # it leaves little to spare in some trial, as the usual inequalities do
    is_reversal: bool = False  # it turns an inequality round
    restores: bool = False  # it puts back a part that the step has elsewhere

    @property
    def is_identity(self) -> bool:
        """Whether the sides are then equal by a plain slip mended, whatever the text has claimed."""
        is_plain = self.edit.kind in (*PLAIN_SLIPS, "form")
        return self.is_tight and self.tree.signs == ("=",) and is_plain and not self.claims

    @property
    def claims(self) -> list[Premise]:
        return self.proof.claims if self.proof else []


class Corrections:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.obligation, self.budget = evidence, evidence.obligation, evidence.budget
        self.step, self.claim = evidence.step, evidence.claim
        self._candidates = Candidates(evidence)
        self._faithful: dict[Trial, bool] = {}

    def bridges(self) -> bool:
        """Whether the next link fails too, and yet the line before this one leads to the line after it."""
        step, left = self.step, self.obligation.written.args[0]
        signs = {step.sign, step.after[0]} - {"="} or {"="} if step.after else set()
        if not step.after or not any(signs <= set(family) for family in (["="], ["<", "<="], [">", ">="])):
            return False
        with suppress(InputError):
            last, onwards = self._candidates.onwards()
            across = self.obligation.claim_for(relation(left, max(signs), last))
            has_unknowns = self.claim.right.free & self.obligation.translator.unknowns
            between, ends = (self.obligation.plain(x) if has_unknowns else x for x in (self.claim.right, across))
            if not between.free <= ends.free:
                return False  # the line between has a meaning of its own
            if any(trial.breaks(onwards) for trial in self.evidence.trials) and self._holds_in_trials(across):
                return self._proved(across) is not None
        return False

    def likeliest(self, would_speak: Callable[[Correction], bool]) -> Correction | None:
        """The likeliest single edit after which the step is proved. One that leaves nothing to spare comes first."""
        self.evidence.trials.sort(key=self._lateness)
        loose: list[Candidate] = []
        budget = self.budget.share(0.6)
        exact = self._exact(self._candidates.read(budget, as_excuses=False), loose)
        if exact and exact.proof:
            return exact
        if not (found := self._closest(loose, would_speak)):
            return exact or self.turned()
        excuse = self._exact(self._candidates.read(self.budget.share(0.6), as_excuses=True), [])
        return excuse if excuse and excuse.proof else found

    def _exact(self, candidates: Iterable[Candidate], loose: list[Candidate]) -> Correction | None:
        """The first that is proved, or else seems exact. Those that seem to hold with room to spare go to `loose`."""
        attempts, unproved = 0, None
        for side, edit, tree, claim in candidates:
            if self.evidence.is_identity(claim):
                if (attempts := attempts + 1) <= _MOST_PROOFS and (proof := self._proved(claim)):
                    return Correction(side, edit, tree, True, proof)
                unproved = unproved or self._if_exact(side, edit, tree, claim)
            elif self._is_said(claim) and (proof := self._proved(claim)):
                return Correction(side, edit, tree, True, proof)
            elif slacks := self._holds_in_trials(claim):
                at_edge = [slack for trial, slack in slacks if trial in self.evidence.at_edge]
                if any(tested := at_edge or [slack for _, slack in slacks]):
                    is_likely = side == SIGN or self._may_leave_slack(edit) or self._is_sharp(edit, slacks)
                    is_likely |= self._candidates.restores(side, edit)
                    loose += [(side, edit, tree, claim)] * (is_likely or self._is_close(edit, claim, slacks))
                elif (attempts := attempts + 1) <= _MOST_PROOFS and (proof := self._proved(claim)):
                    return Correction(side, edit, tree, True, proof)
                elif (
                    len(tested) > 1
                    and (self.step.links > 1 or self.step.is_asserted)
                    and self._is_chance_unlikely(edit)
                ):
                    unproved = unproved or self._if_exact(side, edit, tree, claim)
        return unproved

    def _is_chance_unlikely(self, edit: Edit) -> bool:
        """Trials are bent to meet the text's claims, and an equation may be exact through that alone."""
        return self.step.sign != "=" or (edit.kind == "constant" and not self.obligation.premises["claim"])

    def _closest(self, loose: Sequence[Candidate], would_speak: Callable[[Correction], bool]) -> Correction | None:
        """One of which nothing would be said is proved only as a rival to a later one."""
        closest = sorted(
            loose, key=lambda x: self._candidates.likelihood.doubt(*x[:2]) + _SLACK_WEIGHT * self._mean_slack(x[3])
        )
        forms = [(type(x[3]), *map(normal, x[3].args)) for x in closest]
        chosen = closest = [x for place, x in enumerate(closest) if forms.index(forms[place]) == place]
        if len(closest) > 2:
            further = [trial for trial in self.evidence.further_trials if self._is_faithful(trial)]
            best = [*islice((x for x in closest if x[0] != SIGN and not any(t.breaks(x[3]) for t in further)), 2)]
            chosen = [x for x in closest if x in best or x[0] == SIGN]
        rivals: list[tuple[Correction, Term]] = []
        from_claims = Proof((), tuple(self.obligation.premises["claim"]), ())
        for side, edit, tree, claim in chosen:
            slacks = self._holds_in_trials(claim)
            is_sharp, is_close = self._is_sharp(edit, slacks), self._is_close(edit, claim, slacks)
            is_reversal = side == SIGN and self.step.sign != "="
            restores = self._candidates.restores(side, edit)
            hoped = Correction(side, edit, tree, False, _NO_PROOF, is_sharp, is_close, is_reversal, restores)
            if side != SIGN and not would_speak(hoped):
                rivals.append((hoped, claim))
                continue
            may_use_claims = side == SIGN or would_speak(replace(hoped, proof=from_claims))
            if proof := self._proved(claim, "if needed" if may_use_claims else "never"):
                earlier = (replace(rival, proof=other) for rival, term in rivals if (other := self._proved(term)))
                return next(earlier, replace(hoped, proof=proof))
        return None

    def turned(self) -> Correction | None:
        """The other direction, if the text's claims or convexity give it. Trials meet those too roughly to tell."""
        sign, written = _REVERSED.get(self.step.sign), self.obligation.written
        is_curved = any(x.fact and x.fact.node.text in ("convex", "concave") for x in self.evidence.given)
        has_moments = any(isinstance(x, n.Eq) and isinstance(x.left, n.Expect) for x in self.obligation.stated)
        is_rough = (
            self.obligation.premises["claim"]
            or (has_moments and self.evidence.seems_false())
            or (is_curved and not self.evidence.is_linear)
        )
        if not (sign and self.step.sides[0] and is_rough) or self.step.solves:
            return None
        tree = replace(written, signs=(sign,))
        claim, given = self.obligation.claim_for(tree), terms_of(self.evidence.given)
        if any(trial.breaks(claim) and all(map(trial.holds, given)) for trial in self.evidence.trials):
            return None
        prover, budget = Prover(self.obligation, self.evidence.extra), self.budget.plus(0.3).share(at_most=0.6)
        use: Use = "always" if self.obligation.premises["claim"] else "never"
        proofs = (prover.prove(claim, budget.share(0.7), in_full=x, claims=use) for x in (False, True))
        if proof := next(filter(None, proofs), None):
            return Correction(SIGN, Edit("direction", 0, 1, sign), tree, False, proof, is_reversal=True)
        return None

    @cached_property
    def _said(self) -> list[Polynomial]:
        """What the text's inequalities have to spare."""
        claims = [premise.term for premise in self.obligation.premises["claim"]]
        return [*filter(None, (_spare(term.right if isinstance(term, n.Implies) else term) for term in claims))]

    def _is_said(self, claim: Term) -> bool:
        """Whether it is a multiple of one of them, or a sum of multiples of two, and asks less than the step does."""
        if not self._said or all((x.slack(claim) or 0) <= (x.slack(self.claim) or 0) for x in self.evidence.trials):
            return False
        ours = _spare(claim)
        ratios = ({ours[term] / theirs[term] for term in ours} for theirs in self._said if theirs.keys() == ours.keys())
        pairs = combinations(self._said[-_MOST_COMBINED:], 2)
        return any(len(each) == 1 and min(each) > 0 for each in ratios) or any(_is_sum(ours, *pair) for pair in pairs)

    def _if_exact(self, side: int, edit: Edit, tree: Node, claim: Term) -> Correction | None:
        """Sides that agree to twelve digits at random points hardly do so by chance."""
        is_plain = side != SIGN and edit.kind not in ("letter", "factor") and (edit.kind, edit.new) != ("constant", "0")
        is_plain &= (
            claim.free <= self.claim.free and not (self.claim.free - claim.free) & self.obligation.translator.unknowns
        )
        coarse = [x for x in subterms(self.claim) if isinstance(x, n.Indicator | n.Floor | n.Ceil | n.Min | n.Max)]
        is_coarse = any(x.free & self.claim.free or {y.sort for y in x.free} != {INT} for x in coarse)  # few values
        return Correction(side, edit, tree, True, None) if is_plain and not is_coarse else None

    def _lateness(self, trial: Trial) -> tuple[bool, int, float]:
        """Most edits fall at the first trial, so that is a quick one which the step breaks by far."""
        slack = trial.slack(self.claim) or 0
        return slack >= 0, int(trial.cost / _QUICK).bit_length(), slack

    def _is_sharp(self, edit: Edit, slacks: Sequence[tuple[Trial, float]]) -> bool:
        is_plain = edit.kind in ("constant", "exponent") and edit.new != "0"
        return is_plain and any(_SHARP * slack < -(trial.slack(self.claim) or 0) for trial, slack in slacks)

    def _is_close(self, edit: Edit, claim: Term, slacks: Sequence[tuple[Trial, float]]) -> bool:
        """With a letter that only the left side has, a bound is more likely about what went unread."""
        is_small = edit.kind in _SMALL and edit.new != "0" and (edit.kind, edit.new) != ("factor", "")
        is_root = edit.start == 0 and edit.new.startswith(r"\sqrt") and _is_of_squares(self.claim)
        if not ((is_small or is_root) and isinstance(claim, n.Le | n.Lt | n.Ge | n.Gt)):
            return False
        is_alike = claim.left.free == claim.right.free
        is_about_unread = not (claim.left.free <= claim.right.free or self.evidence.is_tied)
        if is_about_unread or (not is_alike and (edit.kind == "factor" or (self.step.inline and self.step.links == 1))):
            return False
        if len(self.obligation.symbols.random & bases(self.obligation.tree)) > 1 and not is_root:
            return False  # their independence may go unsaid
        is_chance = [(side.kind, side.text) == ("chance", "P") for side in self.obligation.tree.args]
        bounds = [trial.value(claim.args[is_chance[0]]) for trial, _ in slacks]
        is_telling = any(bound is not None and 0 < bound < 1 for bound in bounds) and (is_alike or edit.kind != "sign")
        if any(is_chance) and not is_telling:
            return False  # any probability is at most 1
        changed = [new for old, new in zip(self.claim.args, claim.args, strict=False) if old is not new]
        varies = all(len({str(trial.value(side)) for trial, _ in slacks}) > 1 for side in changed)
        return varies and any(slack < _CLOSE for _, slack in slacks) and self.evidence.witness is not None

    def _may_leave_slack(self, edit: Edit) -> bool:
        """Any bound can be made true by making it large, so only a plain slip among the same letters counts."""
        left, right = (side.free for side in self.claim.args)
        is_new_minus = edit.kind == "sign" and edit.start == edit.end
        is_flip = edit.kind == "sign" and edit.new in ("+", "-") and not is_new_minus and left <= right
        return (
            edit.kind in PLAIN_SLIPS
            and edit.new != "0"
            and (
                left == right or is_flip or self.evidence.is_general_link or not (self.evidence.unread or is_new_minus)
            )
        )

    def _holds_in_trials(self, claim: Term) -> list[tuple[Trial, float]]:
        """It may fail in a few that are not known to meet the premises, if it mends one in which the step fails."""
        slacks, excused, trials = [], 0, self.evidence.trials
        for trial in trials:
            slack = trial.slack(claim)
            if (slack or 0) < 0 or (slack is None and trial.slack(self.claim) is not None):
                excused += 1
                if isinstance(claim, n.Eq) or 2 * excused > len(trials) or self._is_faithful(trial):
                    return []
            elif slack is not None:
                slacks.append((trial, slack))
        return slacks if not excused or any(trial.breaks(self.claim) for trial, _ in slacks) else []

    def _mean_slack(self, claim: Term) -> float:
        return fmean(slack for _, slack in self._holds_in_trials(claim))

    def _is_faithful(self, trial: Trial) -> bool:
        if trial not in self._faithful:
            self._faithful[trial] = trial.is_known_to_meet(terms_of(self.evidence.given))
        return self._faithful[trial]

    def _proved(self, claim: Term, claims: Use = "if needed") -> Proof | None:
        usual = [premise for premise in self.evidence.given if not premise.fact and premise.text]
        is_turned = type(claim) is not type(self.claim)  # positive letters alone would make many a direction true
        unknowns = self.obligation.translator.unknowns
        usual = [premise for premise in usual if not (is_turned and premise.term.free & unknowns)]
        has_more = bool(usual) and not (is_turned and isinstance(self.claim, n.Eq))
        for extra in (self.evidence.extra, [*self.evidence.extra, *usual])[: 1 + has_more]:
            prover = Prover(self.obligation, extra)
            for in_full in (False, True):
                if proof := prover.prove(claim, self.budget.plus(0.6).share(0.5, 1.5), in_full=in_full, claims=claims):
                    return proof
        return None


def _is_of_squares(claim: Term) -> bool:
    """Whether its sides have the same letters and one alone has squares, as when the root over them was lost."""
    return (
        len({side.free for side in claim.args}) == 1
        and len({any(x is n.Num(2) or isinstance(x, n.Inner) for x in subterms(side)) for side in claim.args}) == 2
    )


def _spare(term: Term) -> Polynomial:
    gap = atoms.slack(term) if isinstance(term, n.Le | n.Lt | n.Ge | n.Gt) else None
    return {} if gap is None else polynomial(gap)


def _is_sum(whole: Polynomial, one: Polynomial, other: Polynomial) -> bool:
    """Whether positive multiples of the two add up to it, with some term cancelling."""
    for term in one.keys() & other.keys() - whole.keys():
        ratio = -one[term] / other[term]
        total = add([one, scale(other, ratio)])
        if ratio > 0 and whole and total.keys() == whole.keys():
            factors = {whole[key] / total[key] for key in whole}
            return len(factors) == 1 and min(factors) > 0
    return False
