r"""The bounded difference property.

From here on, $S$ is a sample of $m$ examples from the law $\mathcal{D}$. A hypothesis $f$ from the class $\mathcal{F}$
suffers the loss $\ell(f, z)$ on the example $z$, and $\mathcal{L}$ is the class of these loss functions.
"""

from symbound import sup, theorem, update

from ..setting import S, a, b, empirical_risk, f, gap, k, learning, loss, m, z

changed = update(S, k, z)


@theorem(abs(gap(changed) - gap(S)) <= (b - a) / m, given=learning, title="Bounded differences")
def bounded_difference(step):
    """Changing one point of the sample moves the largest gap by at most $(b - a)/m$."""
    for first, second in ((changed, S), (S, changed)):
        with step.claim(gap(first) - gap(second) <= (b - a) / m):
            step.le(
                sup[f](empirical_risk(f, second) - empirical_risk(f, first)), why="the supremum need not be attained"
            )
            step.eq(sup[f]((loss(f, second[k]) - loss(f, first[k])) / m), why="only one term differs")
            step.le((b - a) / m, why="the loss is bounded")
