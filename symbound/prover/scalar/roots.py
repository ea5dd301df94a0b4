"""Guessing where a term vanishes, and reading a variable's range from the facts. Nothing here proves anything."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symbound.kernel.enclosure import NoEnclosure, enclose
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.prover.scalar.context import Context, remembered
from symbound.prover.scalar.shapes import atoms, comparison, linear_in, number
from symbound.terms import Term
from symbound.theories import operators as n

Range = tuple[Fraction | None, Fraction | None]


def roots(term: Term, x: n.Var) -> Iterator[Term]:
    """Values of x that may make the term zero, found by undoing one operation at a time."""
    p = polynomial(term)
    varying = [atom for atom in atoms(p) if x in atom.free]
    if len(varying) == 1:
        yield from (root for value in _values(term, varying[0]) for root in _undone(varying[0], value, x))
    elif (
        len(varying) == 2 and (first := _coefficient(term, *varying)) and (second := _coefficient(term, *varying[::-1]))
    ):
        a, b = varying
        rest = normal(term - first * a - second * b)
        if isinstance(a, n.Exp) and isinstance(b, n.Exp) and rest is n.ZERO:
            yield from roots(a.arg - b.arg - n.Log(-second / first), x)
        elif isinstance(a, n.Log) and isinstance(b, n.Log) and normal(first + second) is n.ZERO:
            yield from roots(a.arg - b.arg * n.Exp(-rest / first), x)


def _coefficient(term: Term, atom: Term, other: Term) -> Term | None:
    p = polynomial(term)
    found = [dict(monomial) for monomial in p if atom in dict(monomial)]
    if any(powers[atom] > 1 or other in powers for powers in found):
        return None
    return to_term({tuple(f for f in m if f[0] is not atom): c for m, c in p.items() if atom in dict(m)})


def _values(term: Term, atom: Term) -> Iterator[Term]:
    """The roots of a polynomial in one atom, if it is quadratic or has just two powers."""
    by_power: dict[int, Term] = {}
    for monomial, c in polynomial(term).items():
        power = dict(monomial).get(atom, 0)
        by_power[power] = by_power.get(power, n.ZERO) + to_term({tuple(f for f in monomial if f[0] is not atom): c})
    low, high = min(by_power), max(by_power)
    if low:
        yield n.ZERO
    if len(by_power) == 2:
        ratio = -by_power[low] / by_power[high]
        root = ratio if high - low == 1 else n.Sqrt(ratio) if high - low == 2 else ratio ** (n.ONE / (high - low))
        yield from (root,) if (high - low) % 2 else (root, -root)
    elif high - low == 2:
        c, b, a = (by_power[low + k] for k in range(3))
        yield from ((-b + side * n.Sqrt(b**2 - 4 * a * c)) / (2 * a) for side in (1, -1))


def _undone(atom: Term, value: Term, x: n.Var) -> Iterator[Term]:
    match atom:
        case n.Var():
            yield normal(value)
        case n.Exp(a):
            yield from roots(a - n.Log(value), x)
        case n.Log(a):
            yield from roots(a - n.Exp(value), x)
        case n.Sqrt(a):
            yield from roots(a - value**2, x)
        case n.Div(_, a) if normal(value) is not n.ZERO:
            yield from roots(a - 1 / value, x)


@remembered
def ranges(context: Context) -> dict[Term, Range]:
    """Rational bounds on variables, from facts that are linear in them, each perhaps by way of the others' bounds."""
    found: dict[Term, Range] = {}
    compared = [pair[1] for formula in context.formulas if (pair := comparison(formula)) and pair[0] in (n.Ge, n.Gt)]
    for term in compared * 3:
        for x in atoms(polynomial(term)):
            line = linear_in(term, x) if isinstance(x, n.Var) else None
            if line and (slope := number(line[0])) and (most := _largest(line[1], found)) is not None:
                low, high = found.get(x, (None, None))
                end = -most / slope
                if slope > 0:
                    found[x] = (end if low is None else max(low, end)), high
                else:
                    found[x] = low, (end if high is None else min(high, end))
    return found


def _largest(term: Term, known: dict[Term, Range]) -> Fraction | None:
    total = Fraction(0)
    for monomial, c in polynomial(term).items():
        part = to_term({monomial: Fraction(1)})
        if not monomial:
            total += c
        elif not part.free:
            try:
                value = float(c) * float(enclose(part, {}))
                total += Fraction(f"{value + abs(value) / 1e6:.8g}")
            except (NoEnclosure, OverflowError, ValueError):
                return None
        elif (end := known.get(part, (None, None))[c > 0]) is not None:
            total += c * end
        else:
            return None
    return total
