"""Lemmas as inert data, what `by=` takes, and the index through which the prover finds lemmas unasked."""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from symbound.kernel import Theorem
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, unfold_all
from symbound.theories.sympy_bridge import as_term

Use = Literal["sign", "monotone", "rewrite", "convex", "bound"]
ROUTINE: tuple[Use, ...] = ("sign", "monotone", "rewrite")  # tried at each subgoal; the others once that has failed
Holds = Callable[[Term], object]  # whether a condition is known
Step = Any  # the `step` that a proof is written with, which the prover supplies
_Finder = TypeVar("_Finder", bound=Callable[..., Iterable[Any]])


class Usable:
    """Anything that stands for a theorem. Call it to fix variables: by name, or those of its 'for all' in order."""

    name: str
    title: str = ""
    use: Use | None = None

    @property
    def statement(self) -> Term:
        """What it concludes. This takes no proof."""
        raise NotImplementedError

    def theorem(self) -> Theorem:
        """Not for a lemma, which cannot prove itself: `prover.script.theorem_of` takes every kind."""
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
    """A general fact. Its proof is a function of `step` or, if nothing is `stated`, applies the kernel's rules."""

    proof: Callable[..., Any] = field(repr=False)
    stated: Term | None = None
    given: Sequence[Term] = ()
    use: Use | None = None

    def __post_init__(self) -> None:
        self.name = self.proof.__name__.replace("_", "-")
        self.words = (inspect.getdoc(self.proof) or self.name).partition("\n")[0].rstrip(".")
        WORDS[self.name] = self.words

    @property
    def statement(self) -> Term:
        assert self.stated is not None
        return self.stated


REGISTERED: list[Lemma] = []
WORDS: dict[str, str] = {}  # what each lemma is called in a text, by its name
_FINDERS: dict[tuple[str, type[Term]], list[Callable[..., Iterable[Any]]]] = defaultdict(list)


def lemma(statement: Term, given: Sequence[Term] = (), use: Use | None = None) -> Callable[[Callable[..., Any]], Lemma]:
    """A lemma written like a derivation. Its docstring describes it to users. With a `use` it needs no `by=`."""

    def declare(proof: Callable[[Step], None]) -> Lemma:
        declared = Lemma(proof, statement, given, use)
        if use:
            REGISTERED.append(declared)
        return declared

    return declare


def finds(use: Use | Literal["standard"], *heads: type[Term]) -> Callable[[_Finder], _Finder]:
    """Register a function that picks lemmas for terms with these operators, where matching a statement is not enough.

    For `sign` and `convex` it takes an atom, and for `monotone` all of a goal's atoms, and gives theorems for Z3.
    For `rewrite` it takes an atom and gives hints. For `bound` it takes a term and the `Scene`, and gives suggestions.
    For `standard` it takes an atom and `Holds`, and gives equations, each perhaps under a condition, that simplify it.
    """

    def register(finder: _Finder) -> _Finder:
        for head in heads:
            _FINDERS[use, head].append(finder)
            _FINDERS[use, head].sort(key=place_of)
        return finder

    return register


def finders(use: Use | Literal["standard"], term: Term) -> Sequence[Callable[..., Iterable[Any]]]:
    return _FINDERS.get((use, type(term)), ())


def place_of(function: Callable[..., object]) -> tuple[str, int]:
    """An order that does not depend on which module was imported first."""
    return function.__module__, function.__code__.co_firstlineno


Suggestion = tuple[Term, By]  # a formula that may help to prove a claim, and what may prove it
THE_LAST = Fact()  # stands for the suggestion before, if that was proved


@dataclass
class Scene:
    """A claim that routine did not prove."""

    claim: Term
    given: Sequence[Term]
    shipped: Mapping[str, Usable]  # the theorems of the catalogue that may be used here

    @cached_property
    def parts(self) -> list[Term]:
        return [part for part in subterms(unfold_all(self.claim)) if part.free <= self.claim.free]

    @property
    def is_equation(self) -> bool:
        return isinstance(self.claim, n.Eq)

    def theorem(self, name: str) -> Usable:
        if name not in self.shipped:
            raise InputError(f"{name} comes later in the catalogue")
        return self.shipped[name]
