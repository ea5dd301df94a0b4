"""What a world tells the interpreter, and what it is told about the theorem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from symbound.derive.derivation import Derivation
from symbound.derive.misprint import Misprint
from symbound.numeric.function import NumericFunction
from symbound.simulation.estimate import Array
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL, Fun, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, variables

Claim = Derivation | Misprint
Values = dict[str, Fraction]
Drawn = Mapping[str, Array]

LARGEST_SAMPLE = 10**6
_DELTA, _EPSILON = Fraction(1, 20), Fraction(1, 10)
_ROUND_NUMBERS = [digit * Fraction(10) ** power for power in range(-6, 1) for digit in (1, 2, 5)]
_TELLING = 0.2  # a tail bound below this says something


class Unknown(Exception):
    """The world has no value for a part of the theorem, so it is no world for that theorem."""


@dataclass(frozen=True)
class World:
    """`draw(rng, trials)` gives arrays whose first axis is the trial, under some of these names:

    point       which of the `weights` came up, for a theorem about one draw
    entries     [trial, i]: the sample, if its points are numbers
    statistic   a function of the sample
    event       whether an event holds for the hypothesis for which it is least likely to
    risk, empirical   [trial, class, hypothesis]: how often a hypothesis is wrong, under the law and on the sample
    complexity  [trial, class]: the empirical Rademacher average of being wrong

    The hypotheses need only include those on which a bound is tightest. In a world of hypotheses, all that matters
    of a point is whether the hypothesis is right on it, so `tables` has two entries for each function.
    """

    name: str
    description: str
    values: Values
    draw: Callable[[np.random.Generator, int], Drawn]
    width: int = 1  # roughly how many numbers one trial takes
    sequences: Mapping[str, Array] = field(default_factory=dict)
    tables: Mapping[str, Array] = field(default_factory=dict)  # functions of a point, which is the last axis
    weights: Array | None = None
    # Expectations over the sample: of `entries`, `statistic`, `complexity`, and the largest `gap`.
    # If the entries all have one law, they are also the values of a function `X` at the points, which has that mean.
    means: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    classes: tuple[str, ...] = ()  # the defined classes that its hypotheses make up
    first_is_fixed: bool = True  # the first hypothesis is the same in every trial
    doubt: float = 0.0  # how far the means may be off, where they are estimates
    size: int | None = None  # of the sample, if that is not the value of m
    request: "Request | None" = None  # the claim as this world has it, if it had to be rewritten
    letters: Mapping[str, str] = field(default_factory=dict)  # the user's, for those that were changed in it


@lru_cache(maxsize=1024)
def compiled(formula: Term) -> NumericFunction:
    return NumericFunction(formula)


def compute(formula: Term, values: Mapping[str, Any]) -> Any:
    function = compiled(formula)
    return function({name: values[name] for name in function.variables})


@dataclass(frozen=True)
class Request:
    """A claim that some event is rare, and the values that the user chose."""

    claim: Claim
    chosen: Values
    sample_size: NumericFunction | None = None  # the least m, if that is what the theorem gives

    @property
    def probability(self) -> tuple[n.Expect, Term, bool]:
        """The probability; its bound; and whether that is a lower one, so that the event is the good outcome."""
        parts = split_probability(self.claim.statement)
        assert parts is not None
        return parts

    @property
    def scalars(self) -> dict[str, n.Var]:
        return {x.name: x for x in variables(self.claim.statement, *self.claim.given) if is_number(x.sort)}

    @property
    def sequences(self) -> set[str]:
        return {x.name for x in variables(self.claim.statement, *self.claim.given) if x.sort == Fun(INT, REAL)}

    def count(self, name: str, usual: int, most: int) -> int:
        """A size that the user may choose, to build a world with."""
        value = self.chosen.get(name, Fraction(usual))
        if value < 1:
            raise InputError(f"{name} must be at least 1")
        return min(int(value), most)

    def exact_count(self, name: str, usual: int, most: int) -> int:
        """The same, where a smaller world would not do."""
        if self.chosen.get(name, usual) > most:
            raise InputError(f"{name} can be at most {most:,} in a simulation")
        return self.count(name, usual, most)

    def settle(self, **usual: Fraction | int) -> Values:
        """A value for each variable: the user's, else the world's, else one that makes the bound tell."""
        values = {name: Fraction(value) for name, value in {"delta": _DELTA, **usual}.items()} | self.chosen
        bound = self.probability[1]
        if "epsilon" in self.scalars and "epsilon" not in values:
            values["epsilon"] = _EPSILON
            if is_scalar(bound) and "epsilon" in compiled(bound).variables:
                _require(compiled(bound), values)
                telling = (size for size in _ROUND_NUMBERS if self._allowed(values | {"epsilon": size}) < _TELLING)
                values["epsilon"] = next(telling, _EPSILON)
        if self.sample_size is not None and "m" not in self.chosen:
            _require(self.sample_size, values)
            values["m"] = Fraction(self.sample_size({name: values[name] for name in self.sample_size.variables}))
        if not 1 <= values.get("m", 1) <= LARGEST_SAMPLE:
            raise InputError(f"a sample to simulate has from 1 to {LARGEST_SAMPLE:,} points, not {int(values['m']):,}")
        return values

    def _allowed(self, values: Values) -> float:
        _, bound, is_lower = self.probability
        return float(compute(n.ONE - bound if is_lower else bound, values))


def _require(function: NumericFunction, values: Values) -> None:
    for name in function.variables:
        if name not in values:
            raise Unknown(f"a value for {name}")


def split_probability(statement: Term) -> tuple[n.Expect, Term, bool] | None:
    statement = unfold(statement)
    if isinstance(statement, n.Le | n.Lt | n.Ge | n.Gt):
        chance = unfold(statement.left)
        if isinstance(chance, n.Expect) and isinstance(chance.body, n.Indicator):
            return chance, statement.right, isinstance(statement, n.Ge | n.Gt)
    return None
