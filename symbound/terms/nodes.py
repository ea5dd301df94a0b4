"""Every kind of term, with the sorts that it takes and gives.

In the logic every term has a value (1/0, sqrt(-1) and a supremum of nothing are 0; log(-1) is some number). What is
proved for a user always includes `domain.defined`, so those values never reach a verdict.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Self

from symbound.terms.base import Term
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Law, Sort, SortError, fits, is_number, join


def _expect(term: Term, sort: Sort) -> Sort:
    if not fits(term.sort, sort):
        raise SortError(f"`{term}` is of sort {term.sort}, where {sort} is needed")
    return term.sort


def _linear(term: Term) -> Sort:
    return VECTOR if term.sort == VECTOR else _expect(term, REAL)


# Leaves


class Var(Term):
    """A variable. `over` is the law or class that notation such as `E[z]` fills in; the logic ignores it."""

    __match_args__ = ("name", "sort", "over")
    name: str
    over: Term | None

    def __new__(cls, name: str, sort: Sort = REAL, over: Term | None = None) -> Self:
        return cls._make((name, sort, over), ())

    def _label(self) -> str:
        return f"{self.name}:{self.sort}:{self.over and self.over.digest}"

    def _check(self) -> Sort:
        self.free = frozenset([self])
        return self.sort


class Num(Term):
    __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: int | Fraction) -> Self:
        if not isinstance(value, int | Fraction):
            raise SortError(f"{value!r} is not an exact number")
        return cls._make((Fraction(value),), ())

    def _label(self) -> str:
        return f"{self.value.numerator:x}/{self.value.denominator:x}"

    def _check(self) -> Sort:
        return INT if self.value.denominator == 1 else REAL


class Truth(Term):
    __match_args__ = ("value",)
    value: bool

    def __new__(cls, value: bool) -> Self:
        return cls._make((bool(value),), ())

    def _label(self) -> str:
        return str(self.value)

    def _check(self) -> Sort:
        return BOOL


class Default(Term):
    """One fixed value of a sort. A sample of size m holds it outside 1..m."""

    __match_args__ = ("sort",)

    def __new__(cls, sort: Sort) -> Self:
        return cls._make((sort,), ())

    def _label(self) -> str:
        return f"default {self.sort}"

    def _check(self) -> Sort:
        return self.sort


class _Real(Term):
    def _check(self) -> Sort:
        for arg in self.args:
            _expect(arg, REAL)
        return REAL


class _Whole(_Real):
    def _check(self) -> Sort:
        super()._check()
        return INT


class _Closed(_Real):
    """Gives an integer on integers."""

    def _check(self) -> Sort:
        super()._check()
        return INT if all(arg.sort == INT for arg in self.args) else REAL


class Unary(Term):
    __match_args__ = ("arg",)
    arg: Term


class Binary(Term):
    __match_args__ = ("left", "right")
    left: Term
    right: Term


# Arithmetic. Sums, multiples and quotients also work on vectors.


class Pi(_Real): ...


class Euler(_Real): ...


class Add(Binary):
    def _check(self) -> Sort:
        return join(_linear(self.left), _linear(self.right))


class Sub(Binary):
    def _check(self) -> Sort:
        return join(_linear(self.left), _linear(self.right))


class Neg(Unary):
    def _check(self) -> Sort:
        return _linear(self.arg)


class Mul(Binary):
    def _check(self) -> Sort:
        scalar = _expect(self.left, REAL)
        return VECTOR if self.right.sort == VECTOR else join(scalar, _expect(self.right, REAL))


class Div(Binary):
    def _check(self) -> Sort:
        _expect(self.right, REAL)
        return VECTOR if _linear(self.left) == VECTOR else REAL


class Pow(Binary, _Real):
    def _check(self) -> Sort:
        super()._check()
        natural = isinstance(self.right, Num) and self.right.sort == INT and self.right.value >= 0
        return self.left.sort if natural else REAL


class Exp(Unary, _Real): ...


class Log(Unary, _Real): ...


class Log2(Unary, _Real): ...


class Sqrt(Unary, _Real): ...


class Sinh(Unary, _Real): ...


class Cosh(Unary, _Real): ...


class Tanh(Unary, _Real): ...


class Abs(Unary, _Closed): ...


class Min(Binary, _Closed): ...


class Max(Binary, _Closed): ...


class Floor(Unary, _Whole): ...


class Ceil(Unary, _Whole): ...


class Factorial(Unary, _Whole): ...


class Binomial(Binary, _Whole): ...


class Inner(Binary):
    def _check(self) -> Sort:
        _expect(self.left, VECTOR)
        _expect(self.right, VECTOR)
        return REAL


# Conditions


class Relation(Binary):
    def _check(self) -> Sort:
        _expect(self.left, REAL)
        _expect(self.right, REAL)
        return BOOL


class Le(Relation): ...


class Lt(Relation): ...


class Ge(Relation): ...


class Gt(Relation): ...


class _Identity(Relation):
    def _check(self) -> Sort:
        join(self.left.sort, self.right.sort)
        return BOOL


class Eq(_Identity): ...


class Ne(_Identity): ...


class Connective(Term):
    def _check(self) -> Sort:
        for arg in self.args:
            _expect(arg, BOOL)
        return BOOL


class Not(Unary, Connective): ...


class And(Binary, Connective): ...


class Or(Binary, Connective): ...


class Implies(Binary, Connective): ...


class Iff(Binary, Connective): ...


class Indicator(Unary):
    def _check(self) -> Sort:
        _expect(self.arg, BOOL)
        return INT


class If(Term):
    __match_args__ = ("condition", "then", "otherwise")
    condition: Term
    then: Term
    otherwise: Term

    def _check(self) -> Sort:
        _expect(self.condition, BOOL)
        return join(self.then.sort, self.otherwise.sort)


# Functions, classes and laws


class App(Term):
    """A function at a point: also an entry of a sequence, and membership of a class."""

    __match_args__ = ("function", "arg")
    function: Term
    arg: Term

    def _check(self) -> Sort:
        sort = self.function.sort
        if not isinstance(sort, Fun):
            raise SortError(f"`{self.function}` is of sort {sort} and takes no argument")
        _expect(self.arg, sort.source)
        return sort.target


class Named(Term):
    """`value` under a name, which only changes how it prints. In `latex`, #1, #2, ... stand for its arguments."""

    __match_args__ = ("name", "latex", "value")
    name: str
    latex: str
    value: Term

    def __new__(cls, name: str, latex: str, value: Term) -> Self:
        return cls._make((name, latex), (value,))

    def _check(self) -> Sort:
        return self.value.sort


class Range(_Real):
    """The class of the integers from `low` to `high`."""

    __match_args__ = ("low", "high")
    low: Term
    high: Term

    def _check(self) -> Sort:
        super()._check()
        return Fun(INT, BOOL)


def point_of(law: Term) -> Sort:
    if not isinstance(law.sort, Law):
        raise SortError(f"`{law}` is of sort {law.sort}, where a law is needed")
    return law.sort.point


class Support(Unary):
    """The class of the points that a law can yield. It has probability one."""

    def _check(self) -> Sort:
        return Fun(point_of(self.arg), BOOL)


class FairSign(Term):
    """The law of +1 or -1, each with probability one half."""

    def _check(self) -> Sort:
        return Law(REAL)


class Independent(Term):
    """The law of a sample whose entry i, for i in 1..size, is drawn from `laws[i]`, each on its own."""

    __match_args__ = ("laws", "size")
    laws: Term
    size: Term

    def _check(self) -> Sort:
        _expect(self.size, INT)
        return Law(Fun(INT, point_of(self.laws[self.size])))


# Binders


class Binder(Term):
    """Binds `var` in `body`, the last argument. The arguments between them lie outside its scope."""

    var: Var
    body: Term

    @property
    def outer(self) -> tuple[Term, ...]:
        return self.args[1:-1]

    def _check(self) -> Sort:
        if not isinstance(self.var, Var):
            raise SortError(f"only a variable can be bound, not `{self.var}`")
        self.free = (self.body.free - {self.var}).union(*[arg.free for arg in self.outer])
        self.height = max([self.body.height + 1, *[arg.height for arg in self.outer]])
        return self._check_body()

    def _check_body(self) -> Sort:
        raise NotImplementedError

    def _binds(self, sort: Sort) -> None:
        if self.var.sort != sort:
            raise SortError(f"the bound variable `{self.var}` is of sort {self.var.sort}, where {sort} is needed")


class Lambda(Binder):
    __match_args__ = ("var", "body")

    def _check_body(self) -> Sort:
        return Fun(self.var.sort, self.body.sort)


class Quantifier(Binder):
    __match_args__ = ("var", "body")

    def _check_body(self) -> Sort:
        return _expect(self.body, BOOL)


class ForAll(Quantifier): ...


class Exists(Quantifier): ...


class Fold(Binder):
    """Runs over the integers from `low` to `high`; over none if `high < low`."""

    __match_args__ = ("var", "low", "high", "body")
    low: Term
    high: Term

    def _check_body(self) -> Sort:
        self._binds(INT)
        _expect(self.low, REAL)
        _expect(self.high, REAL)
        return _linear(self.body) if isinstance(self, Sum) else _expect(self.body, REAL)


class Sum(Fold): ...


class Product(Fold): ...


class Extremum(Binder):
    __match_args__ = ("var", "among", "body")
    among: Term

    def _check_body(self) -> Sort:
        _expect(self.among, Fun(self.var.sort, BOOL))
        _expect(self.body, REAL)
        return REAL


class Sup(Extremum): ...


class Inf(Extremum): ...


class Draw(Binder):
    __match_args__ = ("var", "law", "body")
    law: Term

    def _check_body(self) -> Sort:
        self._binds(point_of(self.law))
        _expect(self.body, REAL)
        return REAL if isinstance(self, Expect) else BOOL


class Expect(Draw): ...


class Integrable(Draw):
    """The condition that the body has a finite expectation."""


class Derivative(Binder):
    """The derivative of `body` in `var`, taken at the point `at`."""

    __match_args__ = ("var", "at", "body")
    at: Term

    def _check_body(self) -> Sort:
        self._binds(REAL)
        if not (is_number(self.at.sort) and is_number(self.body.sort)):
            raise SortError("only a real function of a real variable has a derivative")
        return REAL


TRUE, FALSE, ZERO, ONE = Truth(True), Truth(False), Num(0), Num(1)
