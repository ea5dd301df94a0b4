"""What each back end knows of each operator. The theories fill these tables, with `register`. Nothing here is trusted.

Logic and the field operations, in `terms/nodes.py`, are the back ends' own business. Where a table has no entry for a
`Defined` operator, the back end works from its formula.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from symbound.run import workers
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import Defined, X, Y

T = TypeVar("T")
Hook = Callable[..., Any]
DX, DY = n.Var("dx"), n.Var("dy")  # the slopes of the arguments X and Y
WOBBLE = n.Var("wobble")  # some number between -1 and 1


class UnknownOperator(InputError):
    """A back end has met an operator that no theory told it about."""


class Table(dict[type[Term], T]):
    def __init__(self, holds: str) -> None:
        self.holds = holds

    def __missing__(self, kind: type[Term]) -> T:
        raise UnknownOperator(f"no {self.holds} is registered for the operator {kind.__name__}")


class OptionalTable(Table[T | None]):
    """For what a back end can do without. It gives None for an operator that is registered and has no entry."""

    def __missing__(self, kind: type[Term]) -> T | None:
        is_known = kind in REGISTERED or kind.__module__ == n.__name__ or issubclass(kind, Defined)
        return None if is_known else super().__missing__(kind)


class Increasing(NamedTuple):
    """A function of one argument that rises from `least` to `most`."""

    least: float = float("-inf")
    most: float = float("inf")
    is_even: bool = False  # it rises with the size of its argument
    domain: type[n.Gt | n.Ge] | None = None  # how its argument must compare with zero
    is_steep: bool = False  # like exp, so that Arb may give up on a large argument


REGISTERED: set[type[Term]] = set()
FUNCTIONS: dict[str, tuple[int, Callable[..., Term]]] = {}  # as a formula spells them, with their number of arguments
COMMANDS: set[str] = set()  # those of them that LaTeX spells as \name and as \operatorname{name}
CONSTANTS: dict[str, Term] = {}
FROM_SYMPY: dict[type, Hook] = {}  # SymPy's class -> ours, or (expression, known variables, ranges) -> term

# Each is filled by the argument of `register` that has its name. A string is the name of a function.
TEXT: Table[str | Hook] = Table("plain text")  # (printer, term) -> text, level
LATEX: Table[str | Hook] = Table("LaTeX")  # (typesetter, term, whether a factor follows) -> text, level
SYMPY: OptionalTable[Hook] = OptionalTable("SymPy expression")  # (*arguments); a class is also read back
VALUE: Table[Hook] = Table("certified value")  # (*numbers) -> number, as in `arithmetic`
EVALUATE: OptionalTable[Hook] = OptionalTable("certified value")  # (evaluator, term, values), for a binder
IN_WORLD: Table[Hook] = Table("value in a finite world")  # the same, where it takes a `worlds.Model`
FORM: OptionalTable[Hook] = OptionalTable("exact form")  # (*forms) -> form, as in `elementary.forms`
SLOPE: OptionalTable[Term] = OptionalTable("slope")  # in X, Y, DX and DY; it has no value at a corner or a jump
INVERSE: OptionalTable[Hook] = OptionalTable("inverse")  # (term, target, unknown) -> simpler equations, as pairs
INCREASING: OptionalTable[Increasing] = OptionalTable("range")
MPMATH: Table[Hook] = Table("value in mpmath")  # (run, *numbers); for a binder (run, term, values)
NUMPY: Table[str] = Table("NumPy source")  # a function of `numeric.runtime.operations`
Z3: OptionalTable[Hook] = OptionalTable("translation for Z3")  # (the module, *arguments); it must be exact
# For integrals, series and limits of an operator. Without them these have no certified value.
HOLOMORPHIC: OptionalTable[Hook] = OptionalTable("complex value")  # (strictly, *balls), as for Arb's quadrature
TAYLOR: OptionalTable[Hook] = OptionalTable("Taylor series")  # on Arb's power series
FAR: OptionalTable[tuple[Term | None, ...]] = OptionalTable("expansion")  # in X and WOBBLE, for X > 1 and for X < -1

_TABLES: dict[str, Table[Any]] = {
    "text": TEXT, "latex": LATEX, "sympy": SYMPY, "value": VALUE, "evaluate": EVALUATE, "in_world": IN_WORLD,
    "form": FORM, "slope": SLOPE, "inverse": INVERSE, "increasing": INCREASING, "mpmath": MPMATH, "numpy": NUMPY,
    "z3": Z3, "holomorphic": HOLOMORPHIC, "taylor": TAYLOR, "far": FAR,
}  # fmt: skip

FIELD: dict[type[Term], Hook] = {
    n.Add: operator.add, n.Sub: operator.sub, n.Mul: operator.mul, n.Div: operator.truediv, n.Neg: operator.neg,
}  # fmt: skip
RELATIONS: dict[type[Term], Hook] = {
    n.Le: operator.le, n.Lt: operator.lt, n.Ge: operator.ge, n.Gt: operator.gt, n.Eq: operator.eq, n.Ne: operator.ne,
}  # fmt: skip


def register(kind: type[Term], name: str = "", *, command: bool = True, **entries: Any) -> None:
    """Tell the back ends about an operator. A function or a constant is read and printed as `name`."""
    if strange := entries.keys() - _TABLES.keys():
        raise InputError(f"there is no back end named {min(strange)}: choose from {', '.join(_TABLES)}")
    if name:
        spell(name, len(kind.__match_args__), kind, command=command)
        entries = {"text": name, "latex": rf"\operatorname{{{name}}}"} | entries
    REGISTERED.add(kind)
    if not kind.__module__.startswith("symbound."):
        workers.IMPORTS.add(kind.__module__)
    for table, entry in entries.items():
        _TABLES[table][kind] = entry
    if isinstance(entries.get("sympy"), type):
        FROM_SYMPY[entries["sympy"]] = kind


def spell(name: str, arity: int, build: Callable[..., Term], *, command: bool = False) -> None:
    """Let formulas say `name(...)` for what `build` makes of the arguments."""
    if not (name.isascii() and name.isalnum() and name[0].isalpha()):
        raise InputError(f"the name of an operator is a letter, then letters and digits, not {name!r}")
    if name in FUNCTIONS or name in CONSTANTS:
        raise InputError(f"there is already an operator spelled {name}")
    if not arity:
        CONSTANTS[name] = build()
        return
    FUNCTIONS[name] = arity, build
    if command:
        COMMANDS.add(name)


def parameters(*arguments: T) -> dict[Term, T]:
    """The values of the variables in a definition."""
    return dict(zip((X, Y), arguments, strict=False))
