"""Writes the catalogue as lecture notes, and checks those notes as anyone's would be.

Run it with `python benchmarks/generated_notes.py [SECONDS]`, the limit for each step.
"""

import sys
import tempfile
from pathlib import Path

import symbound
from symbound import catalogue
from symbound.render.tidy import tidied
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar


def printed(formula):
    """The same for a step and for what was read from the notes, where a definition has become a letter."""
    return symbound.latex(tidied(formula, lambda part: True))


def scalar_steps():
    """Each step that is a relation between numbers, and whether its proof was given earlier theorems."""
    for theorem in catalogue.derivations():
        for step in theorem.check().steps:
            formula = step.formula
            while isinstance(formula, n.ForAll | n.Implies):
                formula = formula.args[-1]
            if step.kind in ("link", "have", "induction") and isinstance(formula, n.Relation) and is_scalar(formula):
                yield theorem.name, formula, bool(step.by)


def main():
    with tempfile.TemporaryDirectory() as folder:
        symbound.latex(standalone=True, output=Path(folder) / "notes.tex")
        (notes,) = symbound.check(Path(folder) / "notes.tex", timeout=float(sys.argv[1]) if sys.argv[1:] else None)
    print("steps in the notes:", ", ".join(f"{count} {verdict}" for verdict, count in notes.counts.most_common()))
    print(f"alarms: {sum(step.verdict.is_alarm for step in notes.steps)}")
    proved = {printed(step.formula) for step in notes.steps if step.verdict.holds and step.formula is not None}
    steps = list(scalar_steps())
    left = [step for step in steps if printed(step[1]) not in proved]
    print(f"scalar steps proved again: {len(steps) - len(left)} of {len(steps)}")
    for name, formula, uses_theorems in left:
        print(f"  {name}{' (by an earlier theorem)' * uses_theorems}: {formula}")


if __name__ == "__main__":
    main()
