"""The sum in Sauer's lemma."""

from symbound import between, binomial, e, index, integer, theorem, total

from ..setting import m

d = integer("d")
i = index("i", 0, d)
subsets = total[i](binomial(m, i))


@theorem(subsets <= (e * m / d) ** d, given=between(1, d, m), title="Sauer's sum")
def sauer_sum(step):
    """The number of subsets of at most $d$ points grows as a polynomial in $m$."""
    weighted = binomial(m, i) * (m / d) ** (d - i)
    step.le(total[i](weighted), why="each factor is at least one")
    step.le(total[i, 0, m](weighted), why="the further terms are positive")
    step.eq((m / d) ** d * total[i, 0, m](binomial(m, i) * (d / m) ** i))
    step.eq((m / d) ** d * (1 + d / m) ** m, why="the binomial theorem")
    step.le((e * m / d) ** d)
