"""The generalization gap that a theorem gives for a class's empirical Rademacher average."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from symbound.simulation.experiment import summands
from symbound.simulation.tables.table import Table
from symbound.simulation.world import Claim, Request
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms

AVERAGE = n.Var("R_hat")
THEOREMS = {
    "losses": "empirical-rademacher-bound-sharp",
    "classifiers": "classification-bound",
    "scores": "margin-bound",
}
_ALWAYS = ("the points are drawn independently from one law", "the class was fixed before the data were seen")


@dataclass(frozen=True)
class Role:
    """What the functions of a class are, which decides the theorem."""

    name: str
    arguments: dict[str, float]
    claim: str  # what the gap bounds
    assumes: tuple[str, ...]


def gap_formula(theorem: Claim) -> Term:
    """What the theorem adds to the empirical risk, with `AVERAGE` for the empirical Rademacher average."""
    chance = Request(theorem, {}).probability[0]
    match chance.body:
        case n.Indicator(n.ForAll(hypothesis, n.Implies(_, n.Le(_, bound)))):
            averages = [x for x in subterms(bound) if isinstance(x, n.App) and x.arg is chance.var]
            bound = replace(bound, {x: AVERAGE for x in averages if hypothesis not in x.free})
            first, *rest = [x if sign > 0 else -x for x, sign in summands(bound, 1) if hypothesis not in x.free]
            return reduce(n.Add, rest, first)
    raise ValueError(f"{theorem.name} is not a bound for all hypotheses at once")


def role_of(
    name: str | None, table: Table | None, value_range: tuple[float, float] | None, margin: float | None
) -> Role:
    """`table` holds the functions' values, where they are at hand, and is checked against the role."""
    are_signs = table is not None and bool((np.abs(table.values) == 1).all())
    name = name or ("scores" if margin else "classifiers" if are_signs and value_range is None else "losses")
    if name not in THEOREMS:
        raise InputError(f"the role is one of {', '.join(THEOREMS)}, not {name!r}")
    if margin and name != "scores":
        raise InputError(f"a margin is for real-valued scores, not for {name}")
    if name == "scores":
        margin = margin or 1.0
        claim = f"error of the sign <= share of points with margin below {margin:g}"
        assumes = f"labels are ±1, and the margin {margin:g} was fixed before the data were seen"
        return Role(name, {"gamma": margin}, claim, (*_ALWAYS, assumes))
    if name == "classifiers":
        if table is not None:
            _refuse(table, np.abs(table.values) != 1, "a classifier's values are -1 and 1")
        return Role(name, {}, "error <= training error", (*_ALWAYS, "labels and predictions are ±1"))
    low, high = value_range or (0.0, 1.0)
    if table is not None:
        advice = "" if value_range else "; give the range that they can take with --range, or a --margin for scores"
        outside = (table.values < low) | (table.values > high)
        _refuse(table, outside, f"the losses are taken to lie in [{low:g}, {high:g}]{advice}")
    assumes = f"the functions are losses, in [{low:g}, {high:g}] on unseen points too"
    return Role(name, {"a": low, "b": high}, "risk <= empirical risk", (*_ALWAYS, assumes))


def _refuse(table: Table, wrong: np.ndarray, rule: str) -> None:
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(f"{table.place(row, column)}: the value is {table.values[row, column]:g}, but {rule}")
