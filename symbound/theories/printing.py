"""What the printers share: how tightly a printed term holds together, and what a theory may ask of the LaTeX one."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

from symbound.terms import Term
from symbound.terms import nodes as n

LOGIC, OR, AND, NOT, RELATION, SUM, SIGNED, PRODUCT, FACTOR, POWER, ATOM = range(11)
Printed = tuple[str, int]


class Typesetter(Protocol):
    """See `render.formula.Printer`."""

    def text(self, term: Term, level: int = LOGIC) -> str: ...
    def small(self, term: Term, level: int = LOGIC) -> str: ...
    def base(self, term: Term, mark: str) -> str: ...
    def script(self, mark: str, *terms: Term) -> str: ...
    def call(self, name: str, term: Term, followed: bool) -> Printed: ...
    def operator(self, name: str) -> str: ...
    def inside(self, binder: n.Binder) -> AbstractContextManager[str]: ...
    def among(self, variable: str, among: Term) -> str: ...
    def drawn(self, variable: n.Var, law: Term, usually_stated: bool) -> Callable[[str], str]: ...


def fenced(name: str) -> Callable[[Typesetter, Term, bool], Printed]:
    """Between the brackets \\lname and \\rname."""
    return lambda tex, term, _: (rf"\l{name} {', '.join(map(tex.text, term.args))} \r{name}", ATOM)


def template(form: str, level: int = RELATION, inner: int = SUM) -> Callable[[Typesetter, Term, bool], Printed]:
    """In `form`, #1, #2, ... stand for the arguments, each in brackets unless it holds together at `inner`."""
    return lambda tex, term, _: (re.sub(r"#(\d)", lambda k: tex.text(term.args[int(k[1]) - 1], inner), form), level)


def prefixed(head: Callable[[Typesetter, Any, str], str]) -> Callable[[Typesetter, n.Binder, bool], Printed]:
    """A binder whose sign, which `head` sets from the term and its variable, reaches to the end of a product."""

    def typeset(tex: Typesetter, term: n.Binder, followed: bool) -> Printed:
        with tex.inside(term) as variable:
            body = tex.text(term.body, PRODUCT)
        return f"{head(tex, term, variable)} {body}", SUM if followed else FACTOR

    return typeset
