"""The format of a proof file, and its limits.

A file has three tables: sorts, terms and steps. A row is the name of a class or rule, then its arguments, and may refer
by number to the rows before it. What the arguments are is read off the annotations of the class or rule.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from functools import cache
from typing import Any, get_type_hints

from symbound import kernel
from symbound.kernel import Theorem
from symbound.kernel.theorem import RULES
from symbound.terms import Term
from symbound.terms.sorts import Sort

FORMAT, VERSION = "symbound proof", 1
Entry = Sort | Term | Theorem
TABLES: dict[type, str] = {Sort: "sorts", Term: "terms", Theorem: "steps"}

MAX_BYTES = 32 << 20
MAX_ROWS = 500_000  # in each table
MAX_DEPTH = 500  # of a term or sort
MAX_SIZE = 1_000_000  # the nodes of a term or sort, with nothing shared
MAX_TEXT = 1000  # characters of a name
MAX_DIGITS = 40_000  # of a numerator or denominator
MAX_EFFORT = 20_000_000  # and any other whole number that a rule takes


def entries(value: object) -> Iterator[Entry]:
    """The sorts, terms and theorems among some arguments."""
    if isinstance(value, Entry):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from entries(item)


@cache
def table_of(annotation: Any) -> str | None:
    """The table that holds the values of this type, if one does."""
    is_class = isinstance(annotation, type)
    return next((table for base, table in TABLES.items() if is_class and issubclass(annotation, base)), None)


def kinds(base: type) -> dict[str, type]:
    """The classes of terms, or of sorts, by name. One that has subclasses only groups them, and has no meaning."""
    below: list[type] = base.__subclasses__()
    return {name: kind for each in below for name, kind in kinds(each).items()} if below else {base.__name__: base}


@cache
def fields(kind: Any) -> dict[str, Any]:
    """The arguments of a class of terms or sorts, with their types."""
    hints: dict[str, Any] = {}
    for base in filter(table_of, reversed(kind.__mro__)):
        hints |= inspect.get_annotations(base, eval_str=True)
    return {name: hints[name] for name in getattr(kind, "__match_args__", ())}


@cache
def rules() -> dict[str, Any]:
    for module in pkgutil.iter_modules(kernel.__path__, f"{kernel.__name__}."):
        importlib.import_module(module.name)
    return RULES


@cache
def parameters(rule: str) -> dict[str, Any]:
    """The arguments of a rule, with their types."""
    hints = get_type_hints(rules()[rule])
    return {name: hint for name, hint in hints.items() if name != "return"}


@cache
def results(rule: str) -> int:
    """How many theorems a rule gives. If several, a step ends with the number of the one that it takes."""
    returned = get_type_hints(rules()[rule])["return"]
    return len(returned.__args__) if getattr(returned, "__origin__", None) is tuple else 1
