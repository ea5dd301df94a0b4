"""What `by=` takes: a theorem, with values for as many of its variables as the author cares to give."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

from symbound.kernel import Theorem, logic
from symbound.support.budget import once
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories.sympy_bridge import as_term


class Usable:
    """Anything that stands for a theorem. Call it to fix variables: by name, or those of its 'for all' in order."""

    name: str

    def theorem(self) -> Theorem:
        raise NotImplementedError

    def __call__(self, *values: object, **named: object) -> Hint:
        return Hint(self, tuple(map(as_term, values)), tuple((name, as_term(value)) for name, value in named.items()))


@dataclass(frozen=True)
class Hint:
    source: Usable
    values: tuple[Term, ...] = ()
    named: tuple[tuple[str, Term], ...] = ()


By = Usable | Hint | list["By"] | tuple["By", ...] | None


def as_hints(by: By) -> tuple[Hint, ...]:
    if by is None:
        return ()
    if isinstance(by, list | tuple):
        return tuple(hint for item in by for hint in as_hints(item))
    if isinstance(by, Usable | Hint):
        return (by if isinstance(by, Hint) else Hint(by),)
    raise InputError(f"`by=` takes theorems, not {by!r}; words for the reader go in `why=`")


@dataclass(eq=False)
class Fact(Usable):
    """Something shown earlier in the same proof."""

    proved: Theorem | None = None
    name: str = ""

    def theorem(self) -> Theorem:
        if self.proved is None:
            raise InputError("a claim cannot be used before its own proof has ended")
        return self.proved


@dataclass(eq=False)
class Lemma(Usable):
    """A theorem of the library, proved when it is first used."""

    prove: Callable[[], Theorem] = field(repr=False)
    name: str
    words: str
    code: CodeType = field(repr=False)  # says where it is written

    @cached_property
    def _proved(self) -> Theorem:
        return logic.label(once(self.prove)(), self.words)

    def theorem(self) -> Theorem:
        return self._proved


def words_of(function: Callable[..., object]) -> tuple[str, str]:
    """A lemma's name, and its docstring's first line as a phrase."""
    words = (inspect.getdoc(function) or function.__name__).partition("\n")[0].rstrip(".")
    return function.__name__.replace("_", "-"), words


def from_rules(prove: Callable[[], Theorem]) -> Lemma:
    """A lemma whose proof applies the kernel's rules directly."""
    return Lemma(prove, *words_of(prove), prove.__code__)
