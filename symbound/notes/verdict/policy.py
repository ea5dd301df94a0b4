"""When to speak. All that decides between an alarm, a suspicion and silence is here.

A counterexample alone is not enough, since the text may say something that was not read. But most slips leave other
evidence.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from symbound.notes.discourse.chains import DEFINITION
from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.facts import Step
from symbound.notes.report import SIGN
from symbound.notes.verdict.corrections import PLAIN_SLIPS, Correction, Corrections
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.indices import stray_index
from symbound.notes.verdict.mends import Mend
from symbound.refute.counterexample import Counterexample
from symbound.syntax.extended.trees import bases, is_symbol, labels, show, symbols
from symbound.syntax.grammar import Node
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar

Level = Literal["silent", "suspect", "alarm"]
LEVELS = get_args(Level)
EXCUSES = {
    "assume": "a condition",
    "define": DEFINITION,
    "goal": "a goal",
    "hedge": "not asserted",
    "mention": "not asserted",
}
_SILENT: tuple[Level, str] = ("silent", "")
_LONG = 10  # nodes
_UNMISTAKABLE = ("sign", "constant", "exponent", "limit", "letter")


@dataclass(frozen=True)
class Judgement:
    level: Level
    reason: str = ""
    witness: Counterexample | None = None
    correction: Correction | None = None


def judgement(evidence: Evidence) -> Judgement:
    step = evidence.step
    if step.role not in ("claim", "define") and (step.role != "goal" or evidence.claim.free):
        return Judgement("silent")
    if _leans_on_the_unread(evidence) or evidence.is_identity(evidence.claim):
        return Judgement("silent", "no proof was found")
    if _is_derived(evidence) and not step.caveat and (found := evidence.nowhere_defined()):
        return Judgement("alarm", witness=found)
    if step.role == "claim" and not step.caveat and (found := evidence.diverges()):
        return Judgement("suspect" if found.values else "alarm", witness=found)
    if not evidence.seems_false() and _is_near(evidence):
        evidence.look_further()
    if not (evidence.seems_false() or ((_is_all_read(evidence) or is_scalar(evidence.claim)) and evidence.witness)):
        turned = Corrections(evidence).turned() if _is_derived(evidence) and not step.caveat else None
        if turned and turned.claims:
            return Judgement("suspect", "the other direction follows from what the text has said", None, turned)
        return Judgement("silent", "no proof was found")
    if evidence.is_rounded():
        return Judgement("silent", "its sides differ only as if a decimal was rounded")
    if step.caveat and step.links == 1 and (miscopied := _miscopied_identity(evidence)):
        return Judgement("suspect", "one edit makes it an identity", evidence.witness, miscopied)
    if (step.caveat and step.links == 1) or evidence.drops_a_mean():
        return Judgement("silent", "it does not follow from what was read")  # whatever else might be found

    def would_speak(correction: Correction) -> bool:
        return _by_correction(evidence, correction)[0] != "silent"

    correction = Corrections(evidence).likeliest(would_speak) if _is_near(evidence) else None
    level, reason = _by_correction(evidence, correction) if correction else _SILENT
    if level == "silent" and correction and (correction.edit.kind not in PLAIN_SLIPS or not correction.is_tight):
        correction = None
    if level != "alarm" and step.role != "define":
        level, reason = max((level, reason), _by_failure(evidence), key=lambda found: LEVELS.index(found[0]))
    if level != "silent" and step.caveat:
        level, reason = (
            ("suspect", "a condition in words may save it") if _outweighs_words(evidence, correction) else _SILENT
        )
    if level != "silent" and evidence.witness is None:
        level, reason = ("suspect", "it fails in trials") if _needs_no_witness(evidence, correction) else _SILENT
    if level != "silent" and not evidence.fails_for_any_matrices():
        is_plain = correction and correction.is_tight and correction.edit.kind in ("sign", "constant", "limit")
        is_plain = is_plain and correction and not correction.claims
        level, reason = ("suspect", "one edit makes it true of any matrices") if is_plain else _SILENT
    if level == "silent":
        return Judgement("silent", "it does not follow from what was read")
    return Judgement(level, reason, evidence.witness, correction)


def _miscopied_identity(evidence: Evidence) -> Correction | None:
    """Words may give a condition, but hardly one under which a long formula is a plain slip away from being exact."""
    tree = evidence.obligation.written
    left, right = (labels(side) for side in tree.args)
    is_long = sum(1 for _ in tree.walk()) > _LONG and left == right != set()
    if not (tree.signs == ("=",) and is_long and evidence.step.role == "claim" and not evidence.step.inline):
        return None
    found = Corrections(evidence).likeliest(lambda _: False)
    is_plain = found and found.is_identity and found.proof and found.edit.kind in ("sign", "constant", "exponent")
    return found if found and is_plain and found.edit.new != "0" and len({*found.tree.args}) == 2 else None


def _leans_on_the_unread(evidence: Evidence) -> bool:
    """As its form alone shows."""
    is_usual = evidence.may_be_markov or evidence.may_be_at_an_optimum
    return evidence.has_unread_values or evidence.is_stipulation or is_usual


def _outweighs_words(evidence: Evidence, correction: Correction | None) -> bool:
    """Whether a slip is likelier than that words near it, which were not understood, make the step true."""
    is_later = evidence.step.link > 0
    if correction and correction.is_tight:
        is_lost_factor = is_later and correction.edit.kind == "factor" and correction.edit.new and not correction.claims
        is_plain = evidence.step.links > 1 and (correction.edit.kind in PLAIN_SLIPS or is_lost_factor)
        if is_plain or (is_later and evidence.is_all_ranged and _is_all_read(evidence)):
            return True
    is_usual = correction and correction.is_close and len({frozenset(labels(x)) for x in correction.tree.args}) == 1
    return is_later and bool(is_usual or (is_scalar(evidence.claim) and evidence.is_reversed()))


def _needs_no_witness(evidence: Evidence, correction: Correction | None) -> bool:
    if correction and correction.is_tight:
        if correction.is_identity or evidence.fails_faithfully(bool(correction.claims)):
            return True
        if correction.claims and correction.edit.kind in PLAIN_SLIPS and evidence.fails_in_every_trial():
            return True
    return bool(correction and correction.is_reversal and (_is_derived(evidence) or evidence.step.links > 1))


def loosened(verdict: Judgement, *, is_derived: bool) -> Judgement:
    """Where the text may not mean all that was taken, as with a definition from an earlier section, or a rate."""
    correction = verdict.correction
    is_plain = correction and correction.edit.kind in _UNMISTAKABLE and correction.edit.new != "0"
    is_exact = is_plain and correction and correction.is_tight and correction.proof
    is_turned = correction and correction.is_reversal and is_derived and correction.claims
    is_turned = is_turned or (correction and correction.side == SIGN and correction.is_tight and correction.claims)
    if verdict.level == "silent" or not (is_exact or is_turned):
        return Judgement("silent", "it does not follow from what was read")
    reason = "one edit makes it exact" if is_exact else "the other direction follows"
    return Judgement("suspect", reason, verdict.witness, correction)


def is_worth_a_second_look(evidence: Evidence) -> bool:
    """Of a step about which the first look had nothing to say."""
    step = evidence.step
    is_stated = step.role in ("claim", "define") and not (step.solves or step.source)
    is_aside = step.inline and step.links == 1 and not step.is_asserted
    return is_stated and not (is_aside or _leans_on_the_unread(evidence))


def on_second_look(evidence: Evidence, mend: Mend) -> Judgement:
    """The step itself must seem false, or be beyond trials: one that holds with room to spare is merely weaker."""
    is_turned = mend.side == SIGN
    is_untried = all(trial.slack(evidence.claim) is None for trial in evidence.trials)
    left, right = evidence.obligation.written.args
    is_grounded = mend.proof.rests_on or (_is_of_an_event(left) and labels(right))  # as a tail bound is by its law
    is_bare = left.kind == "name"  # then either direction may be a condition on it
    if is_turned and (is_bare or not is_grounded or evidence.has_function_described_anew):
        return Judgement("silent")
    if evidence.step.sign == "=" and evidence.step.links == 1 and mend.edit.kind != "sign":
        return Judgement("silent")  # it may be a variant of an earlier rule
    if evidence.is_rounded() or evidence.drops_a_mean():
        return Judgement("silent")
    if not (evidence.seems_false() or evidence.witness or is_untried):
        return Judgement("silent")
    reason = (
        "the other direction is provable" if is_turned else "one edit makes it true, and as it is written elsewhere"
    )
    return Judgement("suspect", reason, evidence.witness)


def on_its_form(trees: Sequence[Node], step: Step) -> Judgement:
    """Of a step that neither a proof nor a trial has settled."""
    if step.role != "claim" or not all(strays := [stray_index(tree, step) for tree in trees]):
        return Judgement("silent")
    return Judgement("suspect", f"the index {strays[0]} of the left side has no sum on the right")


def among_many_readings(verdict: Judgement) -> Judgement:
    """Where there are too many to try them all."""
    if verdict.correction and verdict.correction.is_identity and verdict.correction.proof:
        return Judgement("suspect", "one edit makes it exact", verdict.witness, verdict.correction)
    return Judgement("silent", "it has too many readings")


def _by_failure(evidence: Evidence) -> tuple[Level, str]:
    """From where and how it fails."""
    step, is_bare = evidence.step, bool(evidence.unusual) and not evidence.step.source
    if _is_all_read(evidence):
        if evidence.is_all_ranged or (evidence.fails_broadly() if is_bare else evidence.fails_typically()):
            return ("suspect", "no range was read for its letters") if is_bare and step.links == 1 else ("alarm", "")
    elif step.solves:
        is_plain = not evidence.unread or (is_scalar(evidence.claim) and evidence.fails_broadly())
        is_sure = step.is_asserted and is_plain and evidence.fails_typically()
        return ("suspect", _unsolved(step.solves)) if is_sure else _SILENT
    if Corrections(evidence).bridges():
        return "alarm", "the next step fails too, but the line before this one leads to the line after it"
    left, right = evidence.sides
    if (
        (left >= right or evidence.obligation.translator.events.nodes)
        and not step.inline
        and _is_derived(evidence)
        and evidence.never_holds()
    ):
        return "alarm", "it holds for no values"
    if evidence.may_be_constrained or evidence.has_unsaid_count or evidence.holds_for_two_values():
        return _SILENT
    tree = evidence.obligation.tree
    is_worked_out = tree.args[0].kind == "derivative" or any(part.kind == "big" for part in tree.walk())
    is_placed = step.links > 1 or step.is_asserted or is_worked_out
    if evidence.has_same_quantities and is_placed and evidence.fails_broadly():
        return "suspect", "both sides have the same quantities, so only an unread condition could save it"
    new = {x.name for x in evidence.claim.right.free - evidence.claim.left.free}
    may_be_a_moment = not evidence.claim.right.free and isinstance(evidence.claim.left, n.Expect)
    if step.link > 0 and new <= INDICES and not may_be_a_moment and evidence.is_reversed():
        return "suspect", "the reverse holds in every trial"
    return _SILENT


def _by_correction(evidence: Evidence, correction: Correction) -> tuple[Level, str]:
    """From the edit that makes it provable."""
    step, kind, is_exact = evidence.step, correction.edit.kind, correction.is_tight
    if _may_be_to_solve(evidence):
        return _SILENT
    if not _is_telling(evidence, correction):
        is_sharp = correction.is_sharp and step.links > 1 and step.role == "claim" and not correction.claims
        is_copy = correction.restores and kind != "letter"
        if step.role == "claim" and (is_copy or (correction.is_close and not correction.claims)):
            return "suspect", "one edit makes it true"
        return ("suspect", "one edit makes it true, with next to nothing to spare") if is_sharp else _SILENT
    if not correction.proof:
        return ("suspect", "one edit makes it exact in every trial") if step.role == "claim" else _SILENT
    if correction.claims or step.role == "define":
        is_slip = kind in ("sign", "constant", "exponent") and (correction.restores or correction.is_close)
        is_near = is_exact or kind == "direction" or (is_slip and (step.is_asserted or step.links > 1))
        return ("suspect", "it is one edit from what the text has said") if is_near else _SILENT
    if step.solves:
        return "suspect", _unsolved(step.solves)
    if kind in PLAIN_SLIPS and (step.sign != "=" if kind == "direction" else is_exact):
        is_sure = step.sign == "=" and (step.links > 1 or kind != "exponent")
        is_sure |= not evidence.unranged or len(evidence.claim.free) > 1
        if evidence.unusual or evidence.unread:  # a range that was not read may be all that it lacks
            is_sure &= evidence.fails_broadly() and (is_exact or evidence.has_same_quantities)
        return "alarm" if is_sure else "suspect", ""
    return "suspect", "one edit makes it true"


def _unsolved(claim: Node) -> str:
    missed = {"<=": "another value gives a smaller bound", ">=": "another value gives more"}
    return missed.get(claim.signs[0], "the derivative is not zero there")


def _may_be_to_solve(evidence: Evidence) -> bool:
    """A strict inequality in one letter with no range, which no word asserts and which holds for some values."""
    step = evidence.step
    is_lone = step.sign in ("<", ">") and step.links == 1 and not _is_derived(evidence)
    return is_lone and len(evidence.claim.free) == 1 and bool(evidence.unranged) and not evidence.never_holds()


def _is_telling(evidence: Evidence, correction: Correction) -> bool:
    """Whether a right step would be unlikely to lie one such edit from a provable one."""
    step, edit, uses_claims = evidence.step, correction.edit, bool(correction.claims) or not correction.proof
    if step.solves:
        return True
    is_lone = step.links == 1 and (step.inline or not labels(evidence.obligation.written.args[1]))
    is_restated = uses_claims or step.role == "define"
    if is_restated and step.sign == "=" and (step.link > 0 if edit.kind == "direction" else is_lone):
        return False  # it may be one more equation of a system or of another example, or use one that went unread
    if edit.kind == "direction" and step.sign == "=" and (evidence.may_be_exact or (step.inline and evidence.unread)):
        return False
    if uses_claims and edit.kind != "direction" and not step.is_asserted and evidence.is_last_said(correction.tree):
        return False  # nobody repeats the last line, so this is a variant of it
    if edit.kind == "limit" and step.sign != "=" and not uses_claims and _merges_quantities(evidence, correction):
        return False  # the text may know which of the two is the larger
    if edit.kind == "sign" and edit.start == edit.end == 0 and step.sign != "=" and not correction.is_tight:
        return False  # any positive side is the larger, once the other is made negative
    if edit.kind == "direction" and uses_claims and step.links == 1 and evidence.has_function_described_anew:
        return False  # as in: if f is concave, it is the other way round
    if _without_laws(correction.tree) == _without_laws(evidence.obligation.written):
        return False  # what stands under an E is written in many ways
    if edit.kind == "factor" and edit.new == "I":
        return False  # that is the identity, in a step that was taken to be about numbers
    is_reduction = edit.kind == "letter" or (edit.kind == "factor" and not edit.new and not uses_claims)
    if is_reduction and not evidence.claim.args[1 - correction.side].free:
        return False  # it makes its side collapse
    if edit.kind == "direction":
        has_same_letters = len({side.free for side in evidence.claim.args}) == 1
        is_described = any(map(evidence.obligation.symbols.is_described, bases(evidence.obligation.written)))
        may_be_disjoint = is_described and _is_of_an_event(evidence.obligation.written.args[0], ("big", "or"))
        is_placed = step.link > 0 or (step.is_asserted and has_same_letters and not is_described)
        return step.sign != "=" or (is_placed and not may_be_disjoint)
    is_trivial = not evidence.claim.right.free or (edit.kind == "form" and not correction.is_tight)
    if step.sign != "=" and not uses_claims and evidence.obligation.symbols.random and is_trivial:
        return False  # any probability is at most 1
    if (
        edit.kind == "sign"
        and uses_claims
        and step.links == 1
        and correction.side == 0
        and evidence.obligation.symbols.random
    ):
        return False  # the same argument for -X
    if edit.kind == "constant" and edit.new == "0" and show(correction.tree.args[correction.side]) != "0":
        return False  # it makes a term vanish, as any unread reason might
    is_by_logic = edit.kind == "sign" and edit.start < edit.end and step.links > 1
    is_by_logic |= edit.kind == "constant" and correction.side == 1 and evidence.is_general_link
    is_related = is_by_logic or (edit.kind == "sign" and step.links > 1)
    is_related = evidence.is_tied or (is_related and not evidence.trades_letters)
    if step.sign != "=" and not (uses_claims or is_related or evidence.has_same_quantities):
        return False
    if edit.kind in ("letter", "factor"):  # one thing put for another is how a text uses what it knows
        has_law = bool(evidence.obligation.translator.named.values) and not evidence.unread
        is_conditional = not has_law and any(part.kind == "given" for part in correction.tree.walk())
        is_conditional |= evidence.may_be_constrained
        is_naming = step.sign == "=" and all(map(is_symbol, evidence.obligation.written.args))
        is_naming &= not any(isinstance(side, n.Trace) for side in evidence.claim.args)
        is_naming &= not (edit.kind == "factor" and all(map(_is_of_an_event, evidence.obligation.written.args)))
        return not (is_conditional or is_naming or (evidence.unread and step.links == 1)) and (
            step.sign == "=" or uses_claims
        )
    squared = _no_longer_squared(evidence, correction) if edit.kind == "exponent" and edit.new in ("", "1") else set()
    has_one_letter = len(evidence.claim.free) == 1 and bool(evidence.unranged)
    if edit.kind == "form" and step.links == 1 and evidence.holds_for_two_values():
        return False
    if squared and (has_one_letter or squared & evidence.obligation.symbols.random & {*evidence.unread}):
        return False  # it may be a bit
    # No unread condition is likely to undo a slip of logic, and a variable that is only called random has none.
    is_general = (is_by_logic and not uses_claims) or evidence.is_of_any_law
    fails = evidence.fails_broadly if evidence.unread and not is_general else evidence.fails_typically
    return correction.is_tight or (is_related and fails())


def _is_of_an_event(side: Node, kinds: tuple[str, ...] = ("chain",)) -> bool:
    return side.text == "P" and side.kind == "chance" and side.args[0].kind in kinds


def _without_laws(node: Node) -> Node:
    return (replace(node, args=node.args[:1]) if node.kind == "chance" else node).mapped(_without_laws)


def _merges_quantities(evidence: Evidence, correction: Correction) -> bool:
    return {*symbols(correction.tree)} < {*symbols(evidence.obligation.written)}


def _no_longer_squared(evidence: Evidence, correction: Correction) -> set[str]:
    """The single letters that the edit takes a square off."""
    before, after = (
        Counter(
            x.args[0].text
            for x in tree.walk()
            if x.kind == "power" and x.args[0].kind == "name" and x.args[1].text == "2"
        )
        for tree in (evidence.obligation.written, correction.tree)
    )
    return set(before - after)


def _is_derived(evidence: Evidence) -> bool:
    step = evidence.step
    return step.role == "claim" and (step.link > 0 or step.is_asserted or step.source is not None)


def _is_all_read(evidence: Evidence) -> bool:
    """Whether nothing that went unread can bear on it, and it is no condition or equation to solve."""
    step, claim, obligation = evidence.step, evidence.claim, evidence.obligation
    if step.role == "define" or step.solves or evidence.unread:
        return False
    if not claim.free:
        return True
    if evidence.may_settle_a_letter:
        return False
    if (
        obligation.symbols.random - obligation.understood
        and obligation.premises["claim"]
        and not evidence.has_same_quantities
    ):
        return False  # the text is at work on these variables, and knows more of them than their introduction says
    is_lone = step.links == 1 and not step.source
    if is_lone and isinstance(claim, n.Eq) and (evidence.unranged or not all(evidence.sides)):
        return False
    is_placed = step.is_asserted or not is_lone or not evidence.unusual
    return is_placed and evidence.is_tied and (not evidence.unranged or evidence.has_same_quantities)


def _is_near(evidence: Evidence) -> bool:
    """Whether one edit could make its sides about the same things."""
    left, right = (labels(side) for side in evidence.obligation.tree.args)
    facts = [premise.fact for premise in evidence.given if premise.fact]
    has_past = bool(evidence.obligation.unfolded) or any(fact.kind != "hypothesis" for fact in facts)
    told = {label for fact in facts for label in (*fact.labels, *fact.bases)}
    has_past |= evidence.obligation.solves_an_equation
    is_new = {label for label in right - left - told if label.partition("_")[0] not in told}
    return len(is_new) <= 2 and (evidence.step.role == "claim" or has_past)
