"""The words that statements are written in: `E[z](...)`, `sup[h](...)`, `mean[i](...)` and their variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import permutations
from typing import Any

from symbound.support.errors import InputError
from symbound.terms.base import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Law, Sort
from symbound.terms.substitution import fresh
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, variables
from symbound.theories.suprema.definition import bounded
from symbound.theories.sympy_bridge import as_term

# Variables. One that is declared with a range and left free in a statement is assumed to lie in that range.


def variable(name: str, sort: Sort) -> n.Var:
    return n.Var(name, sort)


def real(name: str) -> n.Var:
    return n.Var(name, REAL)


def integer(name: str) -> n.Var:
    return n.Var(name, INT)


def reals(names: str) -> list[n.Var]:
    return [real(name) for name in names.replace(",", " ").split()]


def integers(names: str) -> list[n.Var]:
    return [integer(name) for name in names.replace(",", " ").split()]


def vector(name: str, size: object = None) -> n.Var:
    """A point of an inner product space; or of R^size."""
    v = n.Var("v", VECTOR)
    return n.Var(name, VECTOR, None if size is None else n.Lambda(v, n.InDimension(v, size)))


def function(name: str, *sorts: Sort) -> n.Var:
    """An arbitrary function: the sorts of its arguments, then that of its value."""
    return n.Var(name, reduce(lambda target, source: Fun(source, target), reversed(sorts)))


def sequence(name: str, entry: Sort = REAL) -> n.Var:
    return function(name, INT, entry)


def family(name: str, of: Sort) -> n.Var:
    """An arbitrary class of things of one sort."""
    return function(name, of, BOOL)


def law(name: str, point: Sort = REAL) -> n.Var:
    return n.Var(name, Law(point))


def where(x: n.Var, condition: Term) -> Term:
    """The class of the values of `x`, within its range, that meet the condition. `Eq(x, g)` lists it: g alone."""
    is_listed = isinstance(condition, n.Eq) and any(a is x and x not in b.free for a, b in permutations(condition.args))
    return unambiguous(n.Lambda(x, condition if x.over is None or is_listed else belongs(x, x.over) & condition))


def index(name: str, low: object, high: object) -> n.Var:
    return n.Var(name, INT, n.Range(low, high))


def member(name: str, among: Term) -> n.Var:
    if not (isinstance(among.sort, Fun) and among.sort.target == BOOL):
        raise InputError(f"`{among}` is not a class, so `{name}` cannot be a member of it")
    return n.Var(name, among.sort.source, among)


def draw(name: str, source: Term) -> n.Var:
    return n.Var(name, n.point_of(source), source)


def sample(name: str, source: Term, size: object) -> n.Var:
    """Independent points 1..size, all from one law, or each from its own entry of a sequence of laws."""
    laws = n.Lambda(fresh(integer("i"), source.free), source) if isinstance(source.sort, Law) else source
    return draw(name, n.Independent(laws, size))


def signs(name: str, size: object) -> n.Var:
    return sample(name, n.FairSign(), size)


# Binders


def unambiguous(term: Term) -> Term:
    """The term, unless a binder in it leaves free another variable of the same name: that would read as if bound."""
    for part in subterms(term):
        if isinstance(part, n.Binder) and any(x.name == part.var.name for x in part.body.free - {part.var}):
            raise InputError(f"`{part}` has two different variables named {part.var}; use the bound one, or rename it")
    return term


class Binding:
    """`word[x](body)` binds x over its declared range; `word[x, among](body)` over another."""

    def __init__(self, word: str, build: Callable[[n.Var, Any, Term], Term], *, needs_range: bool = True) -> None:
        self._word, self._build, self._needs_range = word, build, needs_range

    def __getitem__(self, key: Any) -> Callable[[object], Term]:
        variable, *where = key if isinstance(key, tuple) else (key,)
        variable = as_term(variable)
        if not isinstance(variable, n.Var):
            raise InputError(f"{self._word}[...] binds a variable, not `{variable}`: {self._usage([variable])}")
        among = n.Range(*where) if len(where) > 1 else as_term(where[0]) if where else variable.over
        if among is None and self._needs_range:
            raise InputError(
                f"{self._word}[{variable}] needs a range: declare `{variable}` with draw, sample, member or index"
            )
        return lambda body: unambiguous(self._build(variable, among, as_term(body)))

    def __call__(self, *arguments: object) -> Term:
        raise InputError(f"{self._word} needs the variable that it binds: {self._usage(arguments)}")

    def _usage(self, arguments: Sequence[object]) -> str:
        free = variables(*[term for term in arguments if isinstance(term, Term)])
        kind = n.Range if self._word in ("total", "product", "mean") else Term
        likely = [x for x in free if isinstance(x.over, kind)]
        return f"write {self._word}[{likely[0] if len(likely) == 1 else 'variable'}](...)"


def _limits(among: Term) -> tuple[Term, Term]:
    if not isinstance(among, n.Range):
        raise InputError(f"a sum or product runs over a range of integers, not over `{among}`")
    return among.low, among.high


def _mean(i: n.Var, among: Term, body: Term) -> Term:
    low, high = _limits(among)
    return n.ONE / (high if low is n.ONE else high - low + 1) * n.Sum(i, low, high, body)


def _quantify(quantifier: type[n.Quantifier], connective: type[Term]) -> Callable[[n.Var, Any, Term], Term]:
    def build(x: n.Var, among: Term | None, body: Term) -> Term:
        if among is not None and x in among.free:
            raise InputError(f"the range of `{x}` cannot mention `{x}`")
        is_bare = among is None or (connective is n.And and body is belongs(x, among))
        return quantifier(x, body if is_bare else connective(belongs(x, among), body))

    return build


def _as_class(among: Term) -> Term:
    return n.Support(among) if isinstance(among.sort, Law) else among


E = Binding("E", n.Expect)
P = Binding("P", lambda z, source, event: n.Expect(z, source, n.Indicator(event)))
integrable = Binding("integrable", n.Integrable)
sup = Binding("sup", lambda x, among, body: n.Sup(x, _as_class(among), body))
inf = Binding("inf", lambda x, among, body: n.Inf(x, _as_class(among), body))
total = Binding("total", lambda i, among, body: n.Sum(i, *_limits(among), body))
product = Binding("product", lambda i, among, body: n.Product(i, *_limits(among), body))
mean = Binding("mean", _mean)
forall = Binding("forall", _quantify(n.ForAll, n.Implies), needs_range=False)
exists = Binding("exists", _quantify(n.Exists, n.And), needs_range=False)
fn = Binding("fn", lambda x, _, body: n.Lambda(x, body), needs_range=False)


def is_bounded(term: Term, *over: n.Var) -> Term:
    """One number bounds |term| while the variables run over their ranges."""
    return bounded([(x, _as_class(x.over) if x.over else n.Lambda(x, n.TRUE)) for x in over], term)


# Definitions


def define(name: str, parameters: Sequence[n.Var], value: object, latex: str | None = None) -> Term:
    """A name for a term or, with parameters, for a function. In `latex`, #1, #2, ... stand for the arguments."""
    places = ", ".join(f"#{place + 1}" for place in range(len(parameters)))
    body = reduce(lambda inner, parameter: n.Lambda(parameter, inner), reversed(parameters), as_term(value))
    return n.Named(name, latex or (f"{name}({places})" if places else name), unambiguous(body))


def update(points: Term, place: object, value: object) -> Term:
    """The sequence with one entry replaced."""
    S, k, i = n.Var("S", points.sort), integer("k"), integer("i")
    z = n.Var("z", points[k].sort)
    return define("update", [S, k, z], n.Lambda(i, n.If(n.Eq(i, k), z, S[i])), r"{#1}^{#2 \to #3}")(
        points, place, value
    )


def splice(cut: object, first: Term, second: Term) -> Term:
    """The sequence that follows `first` up to place `cut`, and `second` from there on."""
    k, S, T, i = integer("k"), n.Var("S", first.sort), n.Var("T", first.sort), integer("i")
    spliced = n.Lambda(i, n.If(i <= k, S[i], T[i]))
    return define("splice", [k, S, T], spliced, r"({#2}_{\le #1}, {#3}_{> #1})")(cut, first, second)


def norm(vector: Term) -> Term:
    v = n.Var("v", vector.sort)
    return define("norm", [v], n.Sqrt(n.Inner(v, v)), r"\lVert #1 \rVert")(vector)


def between(low: object, value: object, high: object) -> Term:
    return n.Le(low, value) & n.Le(value, high)
