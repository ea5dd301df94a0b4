"""Theorems. Only a rule, here or in a theory's `definition.py`, can make one."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast, final

from symbound.terms import Term
from symbound.terms.sorts import BOOL

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
RULES: dict[str, Callable[..., Any]] = {}


class RuleError(Exception):
    """A rule was applied where its side condition fails."""


@final
class Theorem:
    """`conclusion` holds wherever `hypotheses` do, if the results in `citations` are right."""

    __slots__ = ("citations", "conclusion", "hypotheses", "origin", "uses")
    conclusion: Term
    hypotheses: frozenset[Term]
    citations: frozenset[Hashable]
    uses: frozenset[str]  # the facts behind it, in words; for people only
    origin: tuple[str, tuple[Any, ...], dict[str, Any], int]  # its rule, the arguments, and which of the results it is

    def __new__(cls, *args: object) -> Theorem:
        raise RuleError("only the kernel's rules make theorems")

    def __init_subclass__(cls) -> NoReturn:
        raise RuleError("only the kernel's rules make theorems")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise RuleError("a theorem cannot be changed")

    __delattr__ = __setattr__

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise RuleError("a theorem cannot be stored or copied; it has to be proved again")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(str, self.hypotheses)))} |- {self.conclusion}".lstrip()


def rule(function: _Rule) -> _Rule:
    """Lists a rule, and has it note on each theorem how that was made. No rule reads the note."""

    @wraps(function)
    def recording(*args: Any, **options: Any) -> Any:
        args = tuple([arg.copy() if isinstance(arg, (list, dict)) else arg for arg in args])  # they may be changed
        options = options and {name: x.copy() if isinstance(x, (list, dict)) else x for name, x in options.items()}
        made = function(*args, **options)
        for place, theorem in enumerate(made if type(made) is tuple else [made] if made else []):
            object.__setattr__(theorem, "origin", (function.__name__, args, options, place))
        return made

    RULES[function.__name__] = recording
    return cast(_Rule, recording)


def require(condition: bool, cause: str, *terms: object) -> None:
    """Enforces a side condition. The terms go into the `{}` of `cause`, and are printed only on failure."""
    if not condition:
        raise RuleError(cause.format(*[f"`{term}`" for term in terms]))


def _conclude(
    conclusion: Term,
    *premises: Theorem,
    hypotheses: frozenset[Term] | None = None,
    citation: Hashable = None,
    fact: str | None = None,
) -> Theorem:
    """The one place where a theorem is made. Unless told otherwise it inherits its premises' hypotheses."""
    require(isinstance(conclusion, Term) and conclusion.sort == BOOL, "{} is not a condition", conclusion)
    require(all(type(premise) is Theorem for premise in premises), "a premise is not a theorem")
    fields = {
        "conclusion": conclusion,
        "hypotheses": frozenset().union(*[p.hypotheses for p in premises]) if hypotheses is None else hypotheses,
        "citations": frozenset().union(*[p.citations for p in premises], () if citation is None else [citation]),
        "uses": frozenset([fact]) if fact else frozenset().union(*[p.uses for p in premises]),
    }
    theorem = object.__new__(Theorem)
    for name, value in fields.items():
        object.__setattr__(theorem, name, value)
    return theorem
