"""The named laws, each with its density or mass function and its closed forms. Nothing here is trusted."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from typing import ClassVar

from symbound.kernel.normal import normal
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh
from symbound.theories import operators as n
from symbound.theories.notation import between


class NoClosedForm(Exception):
    """A mean under a named law is not one of those that have a formula here."""


def added(terms: Iterable[Term]) -> Term:
    kept = [term for term in terms if term is not n.ZERO]
    return reduce(operator.add, kept) if kept else n.ZERO


def times(*factors: Term | int) -> Term:
    kept = [term for factor in factors if (term := n.Num(factor) if isinstance(factor, int) else factor) is not n.ONE]
    return n.ZERO if n.ZERO in kept else reduce(operator.mul, kept) if kept else n.ONE


def raised(base: Term, power: int) -> Term:
    return n.ONE if power == 0 or base is n.ONE else base if power == 1 or base is n.ZERO else base**power


def _index(*terms: Term) -> n.Var:
    return fresh(n.Var("j", INT), frozenset().union(*[term.free for term in terms]))


class NamedLaw:
    is_discrete: ClassVar[bool] = False

    def conditions(self) -> list[Term]:
        """What its parameters must meet."""
        raise NotImplementedError

    def ends(self) -> tuple[Term | None, Term | None]:
        """Of its values; None where there is no end."""
        raise NotImplementedError

    def density(self, x: Term) -> Term:
        """Between the ends. Of a discrete law, the mass at the integer x."""
        raise NotImplementedError

    def moment(self, k: int) -> Term:
        raise NotImplementedError

    def mgf(self, s: Term) -> Term:
        raise NotImplementedError

    def mgf_needs(self, s: Term) -> list[Term]:
        return []

    def tilted(self, s: Term) -> NamedLaw:
        """The law whose density is this one's times exp(s x), normalised."""
        raise NoClosedForm

    def cdf(self, t: Term) -> Term:
        """P(X <= t); for a discrete law, t is an integer."""
        low, high = self.ends()
        if not self.is_discrete or low is None:
            raise NoClosedForm
        j = _index(t, self.density(n.ZERO))
        return n.Sum(j, low, t if high is None else n.Min(t, high), self.density(j))


@dataclass(frozen=True)
class Normal(NamedLaw):
    mean: Term
    variance: Term

    def conditions(self) -> list[Term]:
        return [self.variance > 0]

    def ends(self) -> tuple[None, None]:
        return None, None

    def density(self, x: Term) -> Term:
        centred = x if self.mean is n.ZERO else x - self.mean
        return n.Exp(-(centred**2) / times(2, self.variance)) / n.Sqrt(times(2, n.Pi(), self.variance))

    def cdf(self, t: Term) -> Term:
        centred = t if self.mean is n.ZERO else t - self.mean
        return n.Phi(centred if self.variance is n.ONE else centred / n.Sqrt(self.variance))

    def moment(self, k: int) -> Term:
        return added(
            times(math.comb(k, j) * math.prod(range(1, j, 2)), raised(self.mean, k - j), raised(self.variance, j // 2))
            for j in range(0, k + 1, 2)
        )

    def mgf(self, s: Term) -> Term:
        return n.Exp(added([times(s, self.mean), times(s**2, self.variance) / 2]))

    def tilted(self, s: Term) -> NamedLaw:
        return Normal(added([self.mean, times(s, self.variance)]), self.variance)


@dataclass(frozen=True)
class Gamma(NamedLaw):
    """The exponential law has shape 1; chi-squared with k degrees of freedom has shape k/2 and rate 1/2."""

    shape: Term
    rate: Term

    def conditions(self) -> list[Term]:
        return [self.shape > 0, self.rate > 0]

    def ends(self) -> tuple[Term, None]:
        return n.ZERO, None

    def density(self, x: Term) -> Term:
        if self.shape is n.ONE:
            return self.rate * n.Exp(-self.rate * x)
        return self.rate**self.shape * x ** (self.shape - 1) * n.Exp(-self.rate * x) / n.Gamma(self.shape)

    def moment(self, k: int) -> Term:
        return normal(times(*[self.shape + j for j in range(k)])) / raised(self.rate, k) if k else n.ONE

    def mgf(self, s: Term) -> Term:
        ratio = self.rate / (self.rate - s)
        return ratio if self.shape is n.ONE else ratio**self.shape

    def mgf_needs(self, s: Term) -> list[Term]:
        return [s < self.rate]

    def tilted(self, s: Term) -> NamedLaw:
        return Gamma(self.shape, self.rate - s)

    def cdf(self, t: Term) -> Term:
        if self.shape is not n.ONE:
            raise NoClosedForm
        return n.ONE - n.Exp(-self.rate * n.Max(t, 0))


@dataclass(frozen=True)
class Uniform(NamedLaw):
    low: Term
    high: Term

    def conditions(self) -> list[Term]:
        return [self.low < self.high]

    def ends(self) -> tuple[Term, Term]:
        return self.low, self.high

    def density(self, x: Term) -> Term:
        return n.ONE / (self.high - self.low)

    def moment(self, k: int) -> Term:
        return added(times(raised(self.low, j), raised(self.high, k - j)) for j in range(k + 1)) / (k + 1)

    def mgf(self, s: Term) -> Term:
        return n.If(n.Eq(s, 0), 1, (n.Exp(s * self.high) - n.Exp(s * self.low)) / (s * (self.high - self.low)))

    def cdf(self, t: Term) -> Term:
        return (n.Min(n.Max(t, self.low), self.high) - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Die(NamedLaw):
    """Uniform on the integers from `low` to `high`."""

    is_discrete = True
    low: Term
    high: Term

    def conditions(self) -> list[Term]:
        return [self.low <= self.high]

    def ends(self) -> tuple[Term, Term]:
        return self.low, self.high

    def density(self, x: Term) -> Term:
        return n.ONE / (self.high if self.low is n.ONE else self.high - self.low + 1)

    def moment(self, k: int) -> Term:
        j = _index(self.low, self.high)
        return n.Sum(j, self.low, self.high, raised(j, k)) * self.density(j) if k else n.ONE

    def mgf(self, s: Term) -> Term:
        j = _index(self.low, self.high, s)
        return n.Sum(j, self.low, self.high, n.Exp(s * j)) * self.density(j)

    def cdf(self, t: Term) -> Term:
        return (n.Min(n.Max(t, self.low - 1), self.high) - self.low + 1) * self.density(t)


@cache
def _partitions(k: int, blocks: int) -> int:
    """Stirling's numbers of the second kind."""
    if not (k and blocks):
        return int(k == blocks)
    return blocks * _partitions(k - 1, blocks) + _partitions(k - 1, blocks - 1)


class _Count(NamedLaw):
    is_discrete = True

    def falling(self, k: int) -> Term:
        """The mean of X (X - 1) ... (X - k + 1), for k >= 1."""
        raise NotImplementedError

    def moment(self, k: int) -> Term:
        return added(times(_partitions(k, j), self.falling(j)) for j in range(1, k + 1)) if k else n.ONE


@dataclass(frozen=True)
class Binomial(_Count):
    count: Term
    bias: Term

    def conditions(self) -> list[Term]:
        return [self.count >= 0, between(0, self.bias, 1)]

    def ends(self) -> tuple[Term, Term]:
        return n.ZERO, self.count

    def density(self, x: Term) -> Term:
        return n.Binomial(self.count, x) * self.bias**x * (n.ONE - self.bias) ** (self.count - x)

    def falling(self, k: int) -> Term:
        return times(self.count, *[self.count - j for j in range(1, k)], raised(self.bias, k))

    def mgf(self, s: Term) -> Term:
        return (n.ONE - self.bias + self.bias * n.Exp(s)) ** self.count

    def tilted(self, s: Term) -> NamedLaw:
        return Binomial(self.count, self.bias * n.Exp(s) / (n.ONE - self.bias + self.bias * n.Exp(s)))


@dataclass(frozen=True)
class Poisson(_Count):
    mean: Term

    def conditions(self) -> list[Term]:
        return [self.mean > 0]

    def ends(self) -> tuple[Term, None]:
        return n.ZERO, None

    def density(self, x: Term) -> Term:
        return n.Exp(-self.mean) * self.mean**x / n.Factorial(x)

    def falling(self, k: int) -> Term:
        return raised(self.mean, k)

    def mgf(self, s: Term) -> Term:
        return n.Exp(self.mean * (n.Exp(s) - 1))

    def tilted(self, s: Term) -> NamedLaw:
        return Poisson(self.mean * n.Exp(s))


@dataclass(frozen=True)
class Geometric(_Count):
    """The number of trials up to the first success if `first` is 1, and of failures before it if `first` is 0."""

    bias: Term
    first: Term = n.ONE

    def conditions(self) -> list[Term]:
        return [self.bias > 0, self.bias <= 1]

    def ends(self) -> tuple[Term, None]:
        return self.first, None

    def density(self, x: Term) -> Term:
        return (n.ONE - self.bias) ** (x if self.first is n.ZERO else x - 1) * self.bias

    def falling(self, k: int) -> Term:
        return times(math.factorial(k), raised(n.ONE - self.bias, k - (self.first is n.ONE))) / raised(self.bias, k)

    def mgf(self, s: Term) -> Term:
        return times(self.bias, n.Exp(s) if self.first is n.ONE else 1) / (n.ONE - (n.ONE - self.bias) * n.Exp(s))

    def mgf_needs(self, s: Term) -> list[Term]:
        return [(n.ONE - self.bias) * n.Exp(s) < 1]

    def tilted(self, s: Term) -> NamedLaw:
        return Geometric(n.ONE - (n.ONE - self.bias) * n.Exp(s), self.first)

    def cdf(self, t: Term) -> Term:
        return n.ONE - (n.ONE - self.bias) ** n.Max(t if self.first is n.ONE else t + 1, 0)
