"""A step about matrices that are written out is judged one entry at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbound.kernel.normal import polynomial
from symbound.kernel.polynomial import value_of
from symbound.notes.discourse.definitions import Definitions
from symbound.notes.discourse.facts import Step
from symbound.notes.elaborate.entries import Entries
from symbound.notes.report import Finding
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.grammar import Node, run
from symbound.syntax.meaning import Meaning
from symbound.terms.domain import all_of

Judge = Callable[[Step, Sequence[Node], Budget], Finding]
Prove = Callable[[Step, Budget], Finding | None]
_MOST_MENDS, _LEAST_EFFORT = 2, 0.25


def judged_by_entries(step: Step, trees: Sequence[Node], budget: Budget, judge: Judge, prove: Prove) -> Finding | None:
    """None if it has no such matrices, or they cannot be worked out."""
    unfold = Definitions(step.facts).unfold
    equations = Entries(step.facts, unfold).equations(unfold(trees[0]))
    is_another_example = step.role == "define" and unfold(trees[0].args[0]).kind == "matrix"
    may_be_entrywise = any(token.text in ("*", r"\ast") for side in step.sides for token in side)
    if not equations or is_another_example or may_be_entrywise or step.solves:
        return None
    steps = [replace(step, entry=place, source=None) for place in range(len(equations))]
    effort = max(_LEAST_EFFORT, budget.left / len(steps))
    findings = [judge(each, trees, budget.afresh(effort)) for each in steps]
    flagged = [place for place, found in enumerate(findings) if found.is_flagged]
    for place in flagged[:_MOST_MENDS] * (not _may_be_of_bits(equations)):
        found, (left, right) = findings[place], map(labels, equations[place].args)
        is_mended = _mends_all(found, steps, lambda edited: prove(edited, budget.afresh(_LEAST_EFFORT)))
        is_odd_one = len(flagged) == 1 and bool(right) and right <= left and any(x.verdict.holds for x in findings)
        is_sure = is_mended or len(steps) == 1 or not left | right  # otherwise they may be a system to solve
        if is_sure or is_odd_one:
            where = f"entry {place + 1}, row by row, says {show(equations[place])}" * (len(steps) > 1)
            reason = "; ".join(filter(None, [found.reason * is_sure, where]))
            found = found if is_sure else replace(found, verdict=Verdict.UNKNOWN, suspect=True)
            return replace(found, reason=reason, correction=found.correction if is_mended else None)
    if flagged:
        return Finding(Verdict.UNKNOWN, "it does not follow from what was read", None, findings[0].read_as)
    if unproved := [found for found in findings if found.verdict != Verdict.PROVED]:
        return replace(
            unproved[0], condition="", reason=unproved[0].reason if len(steps) == 1 else "no proof was found"
        )
    return replace(
        findings[0],
        formula=all_of(found.formula for found in findings if found.formula is not None),
        reason="; ".join(dict.fromkeys(found.reason for found in findings if found.reason)),
        assumed=tuple(dict.fromkeys(text for found in findings for text in found.assumed)),
        rests_on=frozenset().union(*[found.rests_on for found in findings]),
    )


def _may_be_of_bits(equations: Sequence[Node]) -> bool:
    """Whether it has only zeros and ones, and holds modulo 2."""
    leaves = {show(part) for equation in equations for part in equation.walk() if not part.args}
    gaps = (value_of(polynomial(Meaning().term(run("terms", equation.args, "-")))) for equation in equations)
    return leaves <= {"0", "1"} and all(gap is not None and gap % 2 == 0 for gap in gaps)


def _mends_all(found: Finding, steps: Sequence[Step], prove: Callable[[Step], Finding | None]) -> bool:
    if not found.correction or len(steps) == 1:
        return bool(found.correction)
    side, edit = found.correction
    left, right = (edit.applied(tokens) if place == side else tokens for place, tokens in enumerate(steps[0].sides))
    return all(prove(replace(step, sides=(left, right))) for step in steps)
