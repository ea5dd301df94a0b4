"""The edits of a failing step that are worth trying, each read as a claim, the likeliest first."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symbound.notes.discourse.facts import Fact
from symbound.notes.elaborate.shapes import is_inverse
from symbound.notes.report import SIGN
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.likelihood import Likelihood
from symbound.notes.verdict.trials import Trial
from symbound.support.budget import Budget, spend
from symbound.support.errors import InputError
from symbound.syntax.edits import Edit, edits, letters_in, matrix_edits, multiples
from symbound.syntax.extended.parser import readings
from symbound.syntax.extended.trees import free_names, labels, number, relation, show
from symbound.syntax.grammar import RELATIONS, Node
from symbound.syntax.latex_tokens import is_letter, spell, tokenize
from symbound.terms import Term
from symbound.terms.sorts import MATRIX, REAL
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms

Candidate = tuple[int, Edit, Node, Term]  # its side, and the step as it then reads and as a claim
_OTHER_SIGNS = {"<=": (">=",), ">=": ("<=",), "<": (">", ">="), ">": ("<", "<="), "=": ("<=", ">=")}
_OTHER_SIGNS |= {"⪯": ("⪰",), "⪰": ("⪯",)}


class Candidates:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.obligation, self.budget = evidence, evidence.obligation, evidence.budget
        self.step, self.claim = evidence.step, evidence.claim

    def read(self, budget: Budget, *, as_excuses: bool) -> Iterator[Candidate]:
        return self.each_of([change for change in self.changes if self._only_excuses(*change) == as_excuses], budget)

    @cached_property
    def changes(self) -> list[tuple[int, Edit]]:
        """Each with its side."""
        if not (step := self.step).sides[0]:
            return []
        sides = (1,) if step.solves or step.tuned else (1, 0)
        sizes = [x.text for fact in step.facts if fact.kind in ("vector", "matrix") for x in fact.conditions]
        sizes = [size for size in sizes if is_letter(size)] * self.evidence.is_linear
        meant = [[*tokenize(" ".join(sizes)), *side] for side in step.sides[::-1]]
        changes = [(side, edit) for side in sides for edit in edits(step.sides[side], meant[side])]
        changes += [(1, edit) for edit in multiples(step.sides[1]) if step.sign == "=" and step.role == "claim"]
        changes += [(1, edit) for edit in (*self._right_digits(), *self._sizes_of_classes)]
        if any(part.sort == MATRIX for part in subterms(self.claim)):
            changes += [(side, edit) for side in sides for edit in matrix_edits(step.sides[side])]
        order = ("sign", "constant", "exponent", "limit", "direction", "form", "factor", "letter")
        changes += [
            (SIGN, Edit("direction", 0, 1, sign)) for sign in _OTHER_SIGNS.get(step.sign, ()) if not step.solves
        ]

        def rank(change: tuple[int, Edit]) -> tuple[float, int]:
            return self.likelihood.doubt(*change), order.index(change[1].kind)

        return sorted(changes, key=rank)

    def each_of(self, changes: Iterable[tuple[int, Edit]], budget: Budget) -> Iterator[Candidate]:
        step, written, seen = self.step, self.obligation.written, {self.claim}
        oddities = _oddities(written)
        for side, edit in changes:
            if budget.is_spent:
                return
            with suppress(InputError, RecursionError):
                if side == SIGN:
                    tree = replace(written, signs=(edit.new,))
                else:
                    spend(40 * len(step.sides[side]))
                    read = readings(edit.applied(step.sides[side]), step.usage, usual=not self._reading[side])
                    tree = replace(written, args=_with(written.args, side, read[: self._reading[side] + 1][-1]))
                if _oddities(tree) <= oddities and (claim := self.obligation.claim_for(tree)) not in seen:
                    seen.add(claim)
                    yield side, edit, tree, claim

    def restores(self, side: int, edit: Edit) -> bool:
        """A letter that only the right side has shows that the step uses more than its own text."""
        is_closed = self.claim.args[1].free <= self.claim.args[0].free
        return (is_closed and self.likelihood.restores(side, edit)) or self.restores_a_count(side, edit)

    @cached_property
    def likelihood(self) -> Likelihood:
        step, is_right_sound = self.step, False
        with suppress(InputError):
            if step.after and step.after[0] in RELATIONS and not step.link:
                _, link = self.onwards()
                is_right_sound = all(trial.holds(link) for trial in self.evidence.trials)
        has_mean = any(isinstance(part, n.Expect) for part in subterms(self.claim))  # which may vanish unsaid
        return Likelihood(step, may_vanish=has_mean, is_right_sound=is_right_sound)

    def onwards(self) -> tuple[Node, Term]:
        """The next line, and the link to it."""
        assert self.step.after
        last = readings(self.step.after[1], self.step.usage)[0]
        return last, self.obligation.claim_for(relation(self.obligation.written.args[1], self.step.after[0], last))

    def _right_digits(self) -> Iterator[Edit]:
        """For a decimal that is given as the value of a formula in numbers: that value, to as many places."""
        tokens = self.step.sides[1]
        if (decimal := re.fullmatch(r"-?(\d*)\.(\d{1,12})", spell(tokens))) and not self.claim.free:
            difference = self.obligation.claim_for(relation(self.obligation.written.args[0], "<", number(0)))
            if (value := Trial(0, difference, self.budget).value(difference.left)) is not None:
                digits = f"{float(value):.{len(decimal[2])}f}"
                yield Edit("constant", 0, len(tokens), digits if decimal[1] else re.sub(r"\b0\.", ".", digits))

    @cached_property
    def _reading(self) -> list[int]:
        """Which of its readings each side is taken in."""
        every = [readings(side, self.step.usage) for side in self.step.sides]
        taken = zip(every, self.obligation.written.args, strict=True)
        return [some.index(side) if side in some else 0 for some, side in taken]

    def _only_excuses(self, side: int, edit: Edit) -> bool:
        """Whether the policy would raise no flag over it, so that it matters only as a rival to another edit."""
        evidence, step = self.evidence, self.step
        if edit.kind not in ("letter", "factor") or step.solves or self._restores_a_letter(side, edit):
            return False
        is_unread = evidence.may_be_constrained or (evidence.unread and step.links == 1)
        return bool(is_unread or not (step.sign == "=" or self._may_restate)) or self._strays > 2

    def _restores_a_letter(self, side: int, edit: Edit) -> bool:
        """Whether it puts in as a factor a letter that only the other side has."""
        is_new = edit.kind == "factor" and edit.start == edit.end
        is_new = is_new and (is_scalar(self.claim) or self.restores_a_count(side, edit))
        return is_new and edit.new.strip() not in letters_in(self.step.sides[side])

    def restores_a_count(self, side: int, edit: Edit) -> bool:
        """Whether it puts in the number of terms on the left, which a bound on each of them was to be taken times."""
        if (side, edit.kind, edit.start) != (1, "factor", edit.end):
            return False
        left, right = self.claim.args[:2]
        scopes = [x.runs_over() for x in subterms(left) if isinstance(x, n.Fold | n.Sup)]
        ends = {str(x.high) for x in scopes if isinstance(x, n.Range)} - {x.name for x in right.free}
        said = [*self.obligation.stated, *[premise.term for premise in self.obligation.premises["claim"]]]
        is_bound = any(x.free & right.free and not is_scalar(x) for x in said)
        return (edit.new.strip() in ends or edit in self._sizes_of_classes) and is_bound

    @cached_property
    def _sizes_of_classes(self) -> list[Edit]:
        """To put |H| before the right side, if the left runs over H and the right does not have it."""
        left, right = (" ".join(token.text for token in side) for side in self.step.sides)
        found = re.search(r"(?:exists|sum|sup|max|cup)[^:]*?\bin ((?:\\math[a-z]+ )?(?:\{ [A-Z] \}|[A-Z]))", left)
        return [Edit("factor", 0, 0, f"|{found[1]}|")] if found and found[1] not in right else []

    @cached_property
    def _may_restate(self) -> bool:
        """Whether some of the text's claims could give an edit of it exactly: each letter that it lacks must cancel."""
        said: dict[Fact | None, frozenset[n.Var]] = {}
        for premise in (*self.evidence.extra, *self.obligation.premises["claim"]):
            lacking = frozenset(x for x in premise.term.free - self.claim.free if x.sort == REAL)
            said[premise.fact] = said.get(premise.fact, lacking) & lacking
        equations = [term.free for term in self.obligation.stated if isinstance(term, n.Eq)]
        mentions = Counter(x for letters in (*said.values(), *equations) for x in letters)
        return any(all(mentions[x] > 1 for x in letters) for letters in said.values())

    @cached_property
    def _strays(self) -> int:
        """The letters that stand once, and that no fact ties to another. One edit can account for two."""
        counts = Counter(part.text for part in free_names(self.obligation.written))
        tied = {base for fact in self.step.facts if len(fact.bases) > 1 for base in fact.bases}
        return sum(counts[x.name] == 1 and x.name not in tied for x in self.claim.free)


def _oddities(tree: Node) -> int:
    """Nobody meant to write the same thing twice, as in P(B and B) or x - x, or a sum that ends at -n or 1/n."""
    joining = [x for x in tree.walk() if x.kind in ("chain", "and", "or", "given") or x.signs == ("-",)]
    empty = sum(x.kind == "range" and show(x.args[1])[:1] == "-" != show(x.args[0])[:1] for x in tree.walk())
    ends = [y for x in tree.walk() if x.kind == "range" for y in x.args[1].walk()]
    empty += sum(y.kind == "transpose" or "/" in y.signs or is_inverse(y) for y in ends)
    unread = sum(x.kind == "opaque" for x in tree.walk())
    idle = sum(x.kind == "big" and show(x.args[0]) not in labels(x.args[2]) for x in tree.walk())
    return empty + unread + idle + sum(len(pair.args) == 2 and pair.args[0] == pair.args[1] for pair in joining)


def _with(sides: tuple[Node, ...], place: int, side: Node) -> tuple[Node, ...]:
    return (*sides[:place], side, *sides[place + 1 :])
