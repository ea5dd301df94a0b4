"""Claims in one line each: `claim | hypothesis; hypothesis | integer variables`."""

from pathlib import Path

from symbound.kernel.logic import assume
from symbound.proofs.claim import with_definedness
from symbound.prover.scalar import prove_scalar
from symbound.support.budget import Budget
from symbound.syntax.formula import read_formula
from symbound.terms.domain import defined


def textbook():
    lines = (Path(__file__).parent / "cases" / "textbook.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def read(line):
    claim, given, integers = [*line.split("|"), "", ""][:3]
    texts = [claim, *filter(str.strip, given.split(";"))]
    goal, *conditions = [read_formula(text, integers.split()) for text in texts]
    return goal, conditions


def prove(goal, given, seconds, meanwhile=lambda: None):
    """The goal's theorem, if it is shown to be defined and true. Neither proof may rest on anything else."""
    allowed, budget = with_definedness(given), Budget(seconds)
    for formula in (defined(goal), goal):
        theorem = prove_scalar(formula, [assume(condition) for condition in allowed], budget, meanwhile)
        if theorem is None:
            return None
        assert theorem.conclusion is formula and theorem.hypotheses <= set(allowed) and not theorem.citations
    return theorem
