"""The sum in Sauer's lemma."""

from symbound import Eq, between, binomial, e, forall, index, integers, real, theorem, total

from .setting import m

d, n = integers("d n")
t = real("t")


def partial_row(row, last):
    return total[index("i", 0, last)](binomial(row, index("i", 0, last)))


@theorem(forall[d]((d >= 0) >> Eq(partial_row(0, d), 1)), title="The first row")
def first_row(step):
    """The empty set has one subset."""
    step.induct(d)


@theorem(
    forall[d]((d >= 0) >> Eq(partial_row(m + 1, d), partial_row(m, d) + partial_row(m, d - 1))),
    given=m >= 0,
    title="Pascal's rule for partial rows",
)
def pascal_sum(step):
    """Add up Pascal's rule along the row."""
    step.induct(d)
    step.have(Eq(binomial(m + 1, d), binomial(m, d) + binomial(m, d - 1)), why="Pascal's rule")


@theorem(
    forall[n]((n >= 0) >> forall[d]((d >= 0) >> (t**d * partial_row(n, d) <= (1 + t) ** n))),
    given=[0 < t, t <= 1],
    title="A partial row against the binomial theorem",
)
def weighted_row(step):
    """Each new row multiplies the weighted sum by at most $1 + t$."""
    before = step.induct(n, by=first_row(d))
    with step.case(Eq(d, 0)):
        step.have(Eq(partial_row(n, d), 1))
    step.have(Eq(t**d, t * t ** (d - 1)))
    step.eq(t**d * partial_row(n - 1, d) + t * (t ** (d - 1) * partial_row(n - 1, d - 1)), by=pascal_sum(d, m=n - 1))
    step.le((1 + t) ** (n - 1) + t * (1 + t) ** (n - 1), by=[before(d), before(d - 1)])
    step.eq((1 + t) ** n)


@theorem(partial_row(m, d) <= (e * m / d) ** d, given=between(1, d, m), title="Sauer's sum")
def sauer_sum(step):
    """The number of subsets of at most $d$ points grows as a polynomial in $m$."""
    step.le((m / d) ** d * (1 + d / m) ** m, by=weighted_row(m, d, t=d / m))
    step.le((e * m / d) ** d)
