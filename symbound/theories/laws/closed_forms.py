"""The moments, generating functions and distribution functions of the named laws. Nothing here is trusted."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from typing import ClassVar

from symbound.kernel.normal import normal
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh
from symbound.theories import operators as n


class NoClosedForm(Exception):
    """A mean under a named law is not one of those that have a formula here."""


def added(terms: Iterable[Term]) -> Term:
    kept = [term for term in terms if term is not n.ZERO]
    return reduce(n.Add, kept) if kept else n.ZERO


def times(*factors: Term | int) -> Term:
    kept = [term for factor in factors if (term := n.Num(factor) if isinstance(factor, int) else factor) is not n.ONE]
    return n.ZERO if n.ZERO in kept else reduce(n.Mul, kept) if kept else n.ONE


def raised(base: Term, power: int) -> Term:
    return n.ONE if power == 0 or base is n.ONE else base if power == 1 or base is n.ZERO else base**power


def _index(*terms: Term) -> n.Var:
    return fresh(n.Var("j", INT), frozenset().union(*[term.free for term in terms]))


class ClosedForms:
    """Its fields are the parameters of the `operator`."""

    operator: ClassVar[type[n.NamedLaw]]

    @property
    def law(self) -> n.NamedLaw:
        return self.operator(*vars(self).values())

    def needs(self) -> list[Term]:
        return self.law.needs()

    def moment(self, k: int) -> Term:
        raise NotImplementedError

    def mgf(self, s: Term) -> Term:
        raise NotImplementedError

    def mgf_needs(self, s: Term) -> list[Term]:
        return []

    def tilted(self, s: Term) -> ClosedForms:
        """The law whose density is this one's times exp(s x), normalised."""
        raise NoClosedForm

    def cdf(self, t: Term) -> Term:
        """P(X <= t); for a discrete law, t is an integer."""
        low, high = self.law.ends
        if not self.law.is_discrete or low is None:
            raise NoClosedForm
        j = _index(t, self.law.density(n.ZERO))
        return n.Sum(j, low, t if high is None else n.Min(t, high), self.law.density(j))


@dataclass(frozen=True)
class Normal(ClosedForms):
    operator = n.NormalLaw
    mean: Term
    variance: Term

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

    def tilted(self, s: Term) -> ClosedForms:
        return Normal(added([self.mean, times(s, self.variance)]), self.variance)


@dataclass(frozen=True)
class Gamma(ClosedForms):
    """The exponential law has shape 1; chi-squared with k degrees of freedom has shape k/2 and rate 1/2."""

    operator = n.GammaLaw
    shape: Term
    rate: Term

    def moment(self, k: int) -> Term:
        return normal(times(*[self.shape + j for j in range(k)])) / raised(self.rate, k) if k else n.ONE

    def mgf(self, s: Term) -> Term:
        ratio = self.rate / (self.rate - s)
        return ratio if self.shape is n.ONE else ratio**self.shape

    def mgf_needs(self, s: Term) -> list[Term]:
        return [s < self.rate]

    def tilted(self, s: Term) -> ClosedForms:
        return Gamma(self.shape, self.rate - s)

    def cdf(self, t: Term) -> Term:
        if self.shape is not n.ONE:
            raise NoClosedForm
        return n.ONE - n.Exp(-self.rate * n.Max(t, 0))


@dataclass(frozen=True)
class Uniform(ClosedForms):
    operator = n.UniformLaw
    low: Term
    high: Term

    def moment(self, k: int) -> Term:
        return added(times(raised(self.low, j), raised(self.high, k - j)) for j in range(k + 1)) / (k + 1)

    def mgf(self, s: Term) -> Term:
        return n.If(n.Eq(s, 0), 1, (n.Exp(s * self.high) - n.Exp(s * self.low)) / (s * (self.high - self.low)))

    def cdf(self, t: Term) -> Term:
        return (n.Min(n.Max(t, self.low), self.high) - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Die(ClosedForms):
    """Uniform on the integers from `low` to `high`."""

    operator = n.DieLaw
    low: Term
    high: Term

    def moment(self, k: int) -> Term:
        j = _index(self.low, self.high)
        return n.Sum(j, self.low, self.high, raised(j, k)) * self.law.density(j) if k else n.ONE

    def mgf(self, s: Term) -> Term:
        j = _index(self.low, self.high, s)
        return n.Sum(j, self.low, self.high, n.Exp(s * j)) * self.law.density(j)

    def cdf(self, t: Term) -> Term:
        return (n.Min(n.Max(t, self.low - 1), self.high) - self.low + 1) * self.law.density(t)


@dataclass(frozen=True)
class Listed(ClosedForms):
    """It has no operator, and needs no formulas: any mean is a finite sum."""

    values: tuple[Term, ...]
    chances: tuple[Term, ...]

    def needs(self) -> list[Term]:
        return []


@cache
def _partitions(k: int, blocks: int) -> int:
    """Stirling's numbers of the second kind."""
    if not (k and blocks):
        return int(k == blocks)
    return blocks * _partitions(k - 1, blocks) + _partitions(k - 1, blocks - 1)


class _Count(ClosedForms):
    def falling(self, k: int) -> Term:
        """The mean of X (X - 1) ... (X - k + 1), for k >= 1."""
        raise NotImplementedError

    def moment(self, k: int) -> Term:
        return added(times(_partitions(k, j), self.falling(j)) for j in range(1, k + 1)) if k else n.ONE


@dataclass(frozen=True)
class Binomial(_Count):
    operator = n.BinomialLaw
    count: Term
    bias: Term

    def falling(self, k: int) -> Term:
        return times(self.count, *[self.count - j for j in range(1, k)], raised(self.bias, k))

    def mgf(self, s: Term) -> Term:
        each = n.ONE - self.bias + self.bias * n.Exp(s)
        return each if self.count is n.ONE else each**self.count

    def tilted(self, s: Term) -> ClosedForms:
        return Binomial(self.count, self.bias * n.Exp(s) / (n.ONE - self.bias + self.bias * n.Exp(s)))


@dataclass(frozen=True)
class Poisson(_Count):
    operator = n.PoissonLaw
    mean: Term

    def falling(self, k: int) -> Term:
        return raised(self.mean, k)

    def mgf(self, s: Term) -> Term:
        return n.Exp(self.mean * (n.Exp(s) - 1))

    def tilted(self, s: Term) -> ClosedForms:
        return Poisson(self.mean * n.Exp(s))


@dataclass(frozen=True)
class Geometric(_Count):
    """The number of trials up to the first success if `first` is 1, and of failures before it if `first` is 0."""

    operator = n.GeometricLaw
    bias: Term
    first: Term = n.ONE

    def falling(self, k: int) -> Term:
        return times(math.factorial(k), raised(n.ONE - self.bias, k - (self.first is n.ONE))) / raised(self.bias, k)

    def mgf(self, s: Term) -> Term:
        return times(self.bias, n.Exp(s) if self.first is n.ONE else 1) / (n.ONE - (n.ONE - self.bias) * n.Exp(s))

    def mgf_needs(self, s: Term) -> list[Term]:
        return [(n.ONE - self.bias) * n.Exp(s) < 1]

    def tilted(self, s: Term) -> ClosedForms:
        return Geometric(n.ONE - (n.ONE - self.bias) * n.Exp(s), self.first)

    def cdf(self, t: Term) -> Term:
        return n.ONE - (n.ONE - self.bias) ** n.Max(t if self.first is n.ONE else t + 1, 0)


def closed_forms(law: Term) -> ClosedForms:
    for kind in (Normal, Gamma, Uniform, Die, Binomial, Poisson, Geometric):
        if type(law) is kind.operator and (kind is not Geometric or law.args[1] in (n.ZERO, n.ONE)):
            return kind(*law.args)
    raise NoClosedForm
