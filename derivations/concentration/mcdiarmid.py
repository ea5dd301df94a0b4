"""McDiarmid's inequality."""

from symbound import (
    REAL, E, Eq, Law, P, belongs, define, draw, exp, fn, forall, function, index, is_bounded, reals, sample, sequence,
    splice, theorem, total, update,
)  # fmt: skip
from symbound.lemmas import exchange, resample, telescope

from ..setting import Z, epsilon, i, k, m
from .hoeffding_lemma import hoeffding_lemma
from .probability import chernoff_bound

D = sequence("D", Law(Z))  # the points are independent, each with a law of its own
S, T, z, w = sample("S", D, m), sample("T", D, m), draw("z", D[k]), draw("z'", D[k])
g, c, n, (lam, limit) = function("g", S.sort, REAL), sequence("c"), index("n", 0, m), reals("lambda c")
past = define("conditional_mean", [k, S], E[T](g(splice(k, S, T))), r"G_{#1}(#2)")
V = define("martingale_difference", [k, S], past(k, S) - past(k - 1, S), r"V_{#1}(#2)")
deviation, squares = g(S) - E[T](g(T)), total[i](c[i] ** 2)
differences = [m >= 1, forall[k](forall[S](forall[z](abs(g(update(S, k, z)) - g(S)) <= c[k])))]


@theorem(is_bounded(g(S), S), given=differences, title="Bounded differences bound the function")
def differences_bound(step):
    """Any sample turns into any other by changing one point at a time."""
    step.obtain(T, belongs(T, T.over))
    with step.claim(forall[n](forall[S](abs(g(splice(n, S, T)) - g(T)) <= total[i, 1, n](c[i])))) as changed:
        step.induct(n)
        before = splice(n - 1, S, T)
        step.le(abs(g(update(before, n, S[n])) - g(before)) + abs(g(before) - g(T)))
        step.le(total[i, 1, n](c[i]))
    step.have(forall[S](abs(g(S) - g(T)) <= total[i](c[i])), by=changed(m))


adds_up = forall[S](Eq(total[k](V(k, S)), deviation))
centred = forall[k](forall[S](Eq(E[z](V(k, update(S, k, z))), 0)))
narrow = forall[k](forall[S](forall[z](forall[w](V(k, update(S, k, z)) - V(k, update(S, k, w)) <= c[k]))))


@theorem(adds_up & centred & narrow, given=differences, title="Martingale differences")
def martingale_differences(step):
    """They add up to the deviation. Given the past, each has mean zero and a range of length at most $c_k$."""
    step.have(is_bounded(g(S), S), by=differences_bound)
    with step.claim(adds_up):
        step.eq(past(m, S) - past(0, S), by=telescope(m, f=fn[k](past(k, S)), low=1))
        step.eq(deviation)
    with step.claim(centred):
        step.eq(E[z](E[T](g(splice(k - 1, S, update(T, k, z))))) - past(k - 1, S))
        step.eq(E[T](E[z](g(splice(k - 1, S, update(T, k, z))))) - past(k - 1, S), by=exchange)
        step.eq(0, by=resample)
    with step.claim(narrow):
        rest = splice(k, update(S, k, w), T)
        step.eq(past(k, update(S, k, z)) - past(k, update(S, k, w)), why="the past is the same")
        step.eq(E[T](g(update(rest, k, z)) - g(rest)))
        step.le(c[k], why="bounded differences")


@theorem(E[S](exp(lam * deviation)) <= exp(lam**2 * squares / 8), given=differences, title="Exponential moments")
def mcdiarmid_moments(step):
    """Peel off one martingale difference at a time, by Hoeffding's lemma."""
    step.have(is_bounded(g(S), S), by=differences_bound)
    known = define("exponential_so_far", [n, S], exp(lam * (past(n, S) - E[T](g(T)))), r"M_{#1}(#2)")
    with step.claim(forall[n](E[S](known(n, S)) <= exp(lam**2 * total[i, 1, n](c[i] ** 2) / 8))) as peeled:
        step.induct(n)
        last, earlier = exp(lam**2 * c[n] ** 2 / 8), total[i, 1, n - 1](c[i] ** 2)
        step.eq(E[S](E[z, D[n]](known(n, update(S, n, z)))), by=resample(k=n))
        step.eq(E[S](known(n - 1, S) * E[z, D[n]](exp(lam * V(n, update(S, n, z))))), why="the past is fixed")
        step.le(E[S](known(n - 1, S) * last), by=[hoeffding_lemma(c=c[n]), martingale_differences])
        step.le(exp(lam**2 * earlier / 8) * last, why="the induction hypothesis")
        step.eq(exp(lam**2 * total[i, 1, n](c[i] ** 2) / 8))
    step.eq(E[S](known(m, S)))
    step.le(exp(lam**2 * squares / 8), by=peeled(m))


@theorem(
    P[S](deviation >= epsilon) <= exp(-2 * epsilon**2 / squares),
    given=[*differences, epsilon > 0, squares > 0],
    title="McDiarmid's inequality, with a limit for each point",
    reference="C. McDiarmid, On the method of bounded differences, 1989",
)
def mcdiarmid_general(step):
    r"""Chernoff's bound at its best $\lambda$."""
    step.have(is_bounded(g(S), S), by=differences_bound)
    best = define("best_parameter", [], 4 * epsilon / squares, r"\lambda^*")
    step.le(exp(-best * epsilon) * E[S](exp(best * deviation)), by=chernoff_bound(lam=best))
    step.le(exp(-best * epsilon) * exp(best**2 * squares / 8), by=mcdiarmid_moments(lam=best))
    step.eq(exp(-2 * epsilon**2 / squares))


tail = exp(-2 * epsilon**2 / (m * limit**2))
one_limit = [condition.subs(c, fn[k](limit)) for condition in differences]
uniform = [*one_limit, epsilon > 0, limit > 0]


@theorem(P[S](deviation >= epsilon) <= tail, given=uniform, title="McDiarmid's inequality")
def mcdiarmid(step):
    """A function of independent points that no single point moves by more than $c$ is close to its mean."""
    step.have(is_bounded(g(S), S), by=differences_bound(c=fn[k](limit)))
    step.le(exp(-2 * epsilon**2 / total[i](limit**2)), by=mcdiarmid_general(c=fn[k](limit)))
    step.eq(tail)


@theorem(P[S](E[T](g(T)) - g(S) >= epsilon) <= tail, given=uniform, title="McDiarmid's inequality, lower tail")
def mcdiarmid_lower(step):
    """The same for $-g$."""
    step.have(is_bounded(g(S), S), by=differences_bound(c=fn[k](limit)))
    step.by(mcdiarmid(g=fn[S](-g(S))))
