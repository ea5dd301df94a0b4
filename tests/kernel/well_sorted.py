"""Random well-sorted terms of every kind, and random worlds for them.

Few names are used, for free and bound variables alike and at more than one sort, so that capture shows.
"""

from fractions import Fraction
from random import Random

from symbound.refute.worlds.drawing import Drawer
from symbound.terms.domain import belongs
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Law, Space
from symbound.theories import operators as n
from symbound.theories.inspection import variables
from symbound.theories.worlds import World

Z, Y = Space("Z"), Space("Y")
POINTS = [Z, Z, REAL, INT]


class Terms(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.bound = []

    def var(self, sort):
        in_scope = [x for x in self.bound if x.sort == sort]
        return self.choice(in_scope) if in_scope and self.random() < 0.7 else n.Var(self.choice("xxy"), sort)

    def over(self, variable, sort=REAL, depth=2):
        """A term that is likely to mention the variable."""
        self.bound.append(variable)
        term = self.term(sort, depth)
        for _ in range(3):
            term = term if variable in term.free else self.term(sort, depth)
        self.bound.pop()
        return term

    def binder(self, kind, depth=2, point=None):
        point = point or self.choice(POINTS)
        x = self.var(INT if issubclass(kind, n.Fold) else REAL if kind is n.Derivative else point)
        if issubclass(kind, n.Fold):
            return kind(x, self.term(INT, 0), self.term(INT, min(depth, 1)), self.over(x, REAL, depth))
        if issubclass(kind, n.Quantifier):
            guard, body = belongs(x, self.finite(x.sort)), self.over(x, BOOL, depth)
            return kind(x, body if x.sort == Z else guard >> body if kind is n.ForAll else guard & body)
        if kind is n.Lambda:
            return n.Lambda(x, self.over(x, REAL, depth))
        if kind is n.Derivative:
            return n.Derivative(x, self.term(REAL, 0), self.smooth(x, depth))
        outer = self.term(Law(point), 1) if issubclass(kind, n.Draw) else self.finite(point)
        return kind(x, outer, self.over(x, REAL, depth))

    def finite(self, sort):
        """A class with finitely many members."""
        if sort == INT and self.random() < 0.7:
            return n.Range(self.term(INT, 0), self.term(INT, 0))
        return self.term(Fun(Z, BOOL), 1) if sort == Z and self.random() < 0.5 else n.Support(self.term(Law(sort), 1))

    def smooth(self, x, depth):
        """An elementary function of x."""
        if depth <= 0:
            return self.choice([x, x, x, n.Num(self.randint(1, 3)), x - 1])
        a, b, i = self.smooth(x, depth - 1), self.smooth(x, self.randrange(depth)), n.Var("i", INT)
        unary = [n.Exp, n.Log, n.Log2, n.Sqrt, n.Sinh, n.Cosh, n.Tanh, n.Abs, n.Neg]
        binary = [n.Add, n.Sub, n.Mul, n.Div, n.Min, n.Max, n.Pow]
        others = [a ** self.randint(-2, 3), n.Sum(i, 1, 2, a**i / (b + i)), n.Named("f", "f", n.Lambda(x, a))(b)]
        others.append(n.Derivative(x, b, a))
        return self.choice([*(kind(a) for kind in unary), *(kind(a, b) for kind in binary * 2), *others])

    def term(self, sort, depth=2):
        if depth <= 0 or self.random() < 0.1:
            return self._leaf(sort)

        def sub(of=sort):
            return self.term(of, depth - 1)

        def applied():
            source = self.choice([x.sort for x in self.bound] + POINTS)
            function = sub(Fun(source, sort)) if self.random() < 0.3 else self.var(Fun(source, sort))
            return function(sub(source) if self.random() < 0.3 else self.var(source))

        def bind(*kinds):
            return self.binder(self.choice(kinds), depth - 1)

        def fold(kind):
            i = self.var(INT)
            return kind(i, self.term(INT, 0), self.term(INT, 0), self.over(i, sort, depth - 1))

        def pair(kinds, of=sort):
            return self.choice(kinds)(sub(of), sub(of))

        makers = [lambda: n.If(sub(BOOL), sub(), sub()), lambda: n.Named("a", "a", sub())]
        if not isinstance(sort, Fun):
            makers += [applied] * 3
        if sort in (REAL, INT):
            makers += [lambda: pair([n.Add, n.Sub, n.Mul, n.Mul, n.Min, n.Max])] * 5
            makers += [
                lambda: self.choice([n.Neg, n.Abs])(sub()),
                lambda: self.choice([n.Floor, n.Ceil])(sub(REAL)),
                lambda: n.Indicator(sub(BOOL)),
                lambda: sub() ** self.randint(0, 3),
                lambda: fold(self.choice([n.Sum, n.Sum, n.Product])),
                lambda: self.choice([n.Factorial(self.term(INT, 0)), n.Binomial(self.term(INT, 0), self.term(INT, 0))]),
            ]
        if sort == REAL:
            makers += [lambda: pair([n.Div]), lambda: bind(n.Expect), lambda: bind(n.Expect, n.Sup, n.Inf)] * 2
            makers += [
                lambda: pair([n.Inner], VECTOR),
                lambda: sub() ** self.choice([-1, -2, Fraction(1, 2), self.var(INT)]),
                lambda: self.choice([n.Exp, n.Log, n.Log2, n.Sqrt, n.Sqrt, n.Sinh, n.Cosh, n.Tanh])(sub()),
                lambda: self.choice([n.Pi(), n.Euler(), n.Euler() ** sub(), bind(n.Derivative, n.Sum)]),
            ]
        if sort == BOOL:
            makers += [lambda: pair([n.Le, n.Lt, n.Ge, n.Gt, n.Eq, n.Ne], REAL)] * 5
            makers += [lambda: pair([n.And, n.Or, n.Implies, n.Iff]), lambda: bind(n.ForAll, n.Exists)] * 2
            makers += [
                lambda: ~sub(),
                lambda: pair([n.Eq, n.Ne], self.choice([Z, VECTOR, Fun(Z, REAL), Law(Z)])),
                lambda: bind(n.Integrable),
            ]
        if sort == VECTOR:
            makers += [lambda: pair([n.Add, n.Sub]), lambda: sub(REAL) * sub(), lambda: sub() / sub(REAL)]
            makers += [lambda: -sub(), lambda: fold(n.Sum)]
        if isinstance(sort, Fun):
            x = self.var(sort.source)
            makers += [lambda: n.Lambda(x, self.over(x, sort.target, depth - 1))] * 4
        if isinstance(sort, Law) and isinstance(sort.point, Fun):
            makers = [lambda: self.sample_law(sort.point.target)]
        return self.choice(makers)()

    def sample_law(self, point):
        return n.Independent(self.term(Fun(INT, Law(point)), 1), self.choice([n.Num(2), n.Num(1), self.var(INT)]))

    def _leaf(self, sort):
        chance = self.random()
        if sort in (REAL, INT) and chance < 0.35:
            return n.Num(self.choice([0, 1, 1, 2, 2, 3, -1] + [Fraction(1, 2)] * (sort == REAL)))
        if sort == REAL and chance < 0.5:
            return self.var(INT)
        if sort == Law(REAL) and chance < 0.3:
            return n.FairSign()
        return n.Default(sort) if chance > 0.96 else self.var(sort)

    def world(self, *terms):
        drawer = Drawer.of_size(2, [Z, Y], self)
        return World(drawer.universe, {x: drawer.variable(x.sort) for x in variables(*terms)})
