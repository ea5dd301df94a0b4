"""A formula with its hypotheses, as a function of its variables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from symbound.numeric import enclosure, multiprecision
from symbound.numeric.enclosure import DIGITS, Enclosure
from symbound.numeric.guarded import GuardedFormula, Values
from symbound.numeric.values import constant_term
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import (
    is_analytic,
    is_scalar,
    replace,
)

if TYPE_CHECKING:
    from symbound.derive.derivation import Derivation
    from symbound.numeric.crosscheck import CrossCheck
    from symbound.numeric.solve import Solution


class NumericFunction(GuardedFormula):
    """Call it for NumPy. `mpmath`, `enclose` and `solve` take the same keywords, or a mapping of them."""

    def mpmath(self, values: Values | None = None, /, *, digits: int = 50, **more: Any) -> Any:
        """The value at one point as an `mpmath.mpf`, right to so many digits."""
        point = self.point(values, more)
        enclosure.require(self.guards, point)
        enclosure.require_value(self.term if is_analytic(self.formula) else self.formula, point)
        return multiprecision.evaluate(self.term, point, digits)

    def enclose(self, values: Values | None = None, /, *, digits: int = DIGITS, **more: Any) -> Enclosure:
        """The value at one point, between bounds that Arb certifies."""
        point = self.point(values, more)
        enclosure.require(self.guards, point)
        result = enclosure.enclose(self.term, point, digits)
        if self.least is not None and result.lower != result.upper:
            note = f"this {self.least} is large enough, but it cannot be shown to be the least"
            return Enclosure(result.upper, result.lower, result.upper, note, certified=False)
        return result

    def solve(
        self,
        variable: str,
        /,
        at_most: Any,
        values: Values | None = None,
        *,
        greatest: bool | None = None,
        digits: int = DIGITS,
        **more: Any,
    ) -> Solution:
        """Where `variable` meets the hypotheses and keeps the function at or below `at_most`."""
        from symbound.numeric.solve import solve

        name = self.variable_named(variable)
        point = self.point(values, more, without=name)
        return solve(self, self.symbols[name], constant_term("at_most", at_most), point, greatest, digits)

    def cross_check(self, points: int = 1000, seed: int = 0) -> CrossCheck:
        """Compare NumPy, mpmath and Arb at random points and at the edges of the domain."""
        from symbound.numeric.crosscheck import cross_check

        return cross_check(self, points, seed)

    def substituted(self, terms: Mapping[str, Term]) -> NumericFunction:
        """The function with formulas put for some variables, such as 1/m for c."""
        changes: dict[Term, Term] = {self.symbols[name]: term for name, term in terms.items()}
        whole = [n.Eq(n.Floor(new), new) for old, new in changes.items() if old.sort == INT and new.sort != INT]
        guards = [replace(guard, changes) for guard in (*self.given, *whole)]
        return NumericFunction(replace(self.formula, changes), guards, self.least, self.name, self.theorem)


def function_of(theorem: Derivation, check: bool = True) -> NumericFunction:
    """The function of a theorem's closed form. Unless `check` is off, the theorem must be proved or cited."""
    formula = theorem.formula or constant_bound(theorem)
    if formula is None:
        raise InputError(f"{theorem.name} has no closed form to compute: name one with @theorem(..., formula=...)")
    if check and not (verdict := theorem.check().verdict).holds:
        raise InputError(f"{theorem.name} is {verdict}, so it yields no function: `symbound check` shows why")
    return NumericFunction(formula, theorem.given, theorem.least, theorem.name, theorem)


def constant_bound(theorem: Derivation) -> Term | None:
    """The side of the statement that is a number such as 1/4. It is computed on request, but is no function to list."""
    statement = unfold(theorem.statement)
    sides = (statement.right, statement.left) if isinstance(statement, n.Relation) else ()
    return next((side for side in sides if is_number(side.sort) and not side.free and is_scalar(side)), None)
