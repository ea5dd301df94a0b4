"""Which tail bound a probability calls for, and at what values."""

from collections.abc import Iterator
from functools import reduce

from symbound.kernel.normal import normal, same
from symbound.terms import Term
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import exponent_of
from symbound.theories.inspection import replace, subterms, variables
from symbound.theories.lemma import THE_LAST, Scene, Suggestion, finds
from symbound.theories.notation import (
    E,
    P,
    fn,
    forall,
    total,
)
from symbound.theories.probability.lemmas import chebyshev
from symbound.theories.probability.moment_lemmas import ends_of, moments_of_sums, typical_point, with_stated_means
from symbound.theories.suprema.finite_lemmas import maximum_is_counted


@finds("bound", n.Expect)
def _by_shape(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    if scene.is_equation:
        return
    yield from _like_a_known_event(mean, scene)
    is_exponential = any(exponent_of(part) is not None for part in (mean.body, *scene.parts))
    for kind in (_tails, _bounded, _subgaussian) if is_exponential else (_chebyshev, _markov):
        yield from kind(mean, scene)
    if not any(isinstance(part, n.Expect) and _event(part) is not None for part in scene.parts):
        yield from _variance(mean, scene)


@finds("bound", n.Sum, n.Product)
def _term_by_term(fold: n.Fold, scene: Scene) -> Iterator[Suggestion]:
    general = [x for x in scene.given if isinstance(x, n.ForAll) and x.var.sort == fold.var.sort]
    others = [x for x in scene.given if all(y.name != fold.var.name for y in x.free)]
    inner = Scene(scene.claim, [*others, *[body_at(x, fold.var) for x in general]], scene.shipped)
    for mean in subterms(fold.body):
        if isinstance(mean, n.Expect) and mean.free <= fold.body.free and mean not in scene.parts:
            yield from ((forall[fold.var, fold.low, fold.high](formula), by) for formula, by in _by_shape(mean, inner))


@finds("bound", n.Expect)
def _of_a_maximum(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """The union bound, where the event is about the largest of finitely many numbers."""
    event, z, y = _event(mean), mean.var, n.Var("?")
    if scene.is_equation or not (isinstance(event, n.Ge | n.Gt) and isinstance(top := event.left, n.Sup)):
        return
    if isinstance(top.among, n.Range) and z not in top.among.free and top.var not in event.right.free:
        low, high = top.among.args
        count = n.Sum(top.var, low, high, n.Indicator(event.rebuild(top.body, event.right)))
        by = maximum_is_counted(A=fn[y](event.rebuild(y, event.right)), f=fn[top.var](top.body), low=low, high=high)
        yield forall[z, mean.law](mean.body <= count), by
        yield mean <= E[z, mean.law](count), ()


def _like_a_known_event(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """An event whose probability is bounded already may be this one, rescaled or shifted; or one of its two tails."""
    bounds = [
        x
        for x in map(_conclusion, scene.given)
        if isinstance(x, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(x.left, n.Expect)
    ]
    bounds = [x for x in bounds if _event(x.left) is not None and x.left.law is mean.law and not same(x.left, mean)]
    tails = [*dict.fromkeys(bound.left for bound in bounds[-2:] if isinstance(bound, n.Le | n.Lt))]
    if (event := _event(mean)) is None:
        return
    if len(tails) == 2 and any(isinstance(part, n.Abs | n.Or) for part in subterms(event)):
        yield mean <= tails[0] + tails[1], ()
    for bound in bounds[-2:]:
        yield (mean <= bound.left if isinstance(bound, n.Le | n.Lt) else mean >= bound.left), ()


def _tails(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """Hoeffding's inequality, for an event that is affine in the sum of a bounded sample."""
    event, law = _event(mean), mean.law
    if not (isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(law, n.Independent)):
        return
    (i, x), sample = typical_point(scene, law), mean.var
    value, level = event.args if sample in event.left.free else event.args[::-1]
    is_above, is_two_sided = isinstance(event, n.Ge | n.Gt) == (value is event.left), isinstance(value, n.Abs)
    whole, inner = total[i](sample[i]), normal(value.args[0] if is_two_sided else value)
    offset, at_one = (replace(inner, {normal(whole): end}) for end in (n.ZERO, n.ONE))
    ends = ends_of(scene, x.over or law, i)
    if ends is None or sample in offset.free | level.free:
        return
    slope, centre = normal(at_one - offset), total[i](E[x](x))
    is_falling = slope.doit().subs({letter.doit(): 1 for letter in variables(slope)}).is_negative
    if is_two_sided:
        name, deviation, distance = (
            "hoeffding-two-sided",
            abs(whole - centre),
            level / (-slope if is_falling else slope),
        )
    elif is_above != bool(is_falling):
        name, deviation, distance = "hoeffding", whole - centre, (level - offset) / slope - centre
    else:
        name, deviation, distance = "hoeffding-lower", centre - whole, centre - (level - offset) / slope
    yield from moments_of_sums(scene, law, squares=False)
    distance = with_stated_means(scene, distance, law)
    rare, squares = P[sample, law](deviation >= distance), total[i]((ends[1] - ends[0]) ** 2)
    yield (mean >= 1 - rare if is_two_sided and not is_above else mean <= rare), ()
    by = scene.theorem(name)(a=fn[i](ends[0]), b=fn[i](ends[1]), epsilon=distance, D=law.laws, m=law.size)
    yield rare <= (1 + is_two_sided) * n.Exp(-2 * distance**2 / squares), by


def _subgaussian(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """Each tail of a variable whose exponential moments the hypotheses bound by a Gaussian's."""
    event, x, law = _event(mean), mean.var, mean.law
    if not isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) or x in event.right.free:
        return
    level = event.right if isinstance(event, n.Ge | n.Gt) else -event.right
    tails: dict[Term, Suggestion] = {}
    for condition in scene.given:
        match condition:
            case n.ForAll(rate, n.Le(n.Expect(point, own, n.Exp(exponent)), n.Exp(bound))) if own is law:
                value = substitute(exponent, {rate: n.ONE, point: x})
                square, tail = normal(2 * substitute(bound, {rate: n.ONE})), P[x, law](value >= level)
                by = scene.theorem("subgaussian-tail")(X=fn[x](value), epsilon=level, sigma=n.Sqrt(square), D=law)
                tails[tail] = tail <= n.Exp(-(level**2) / (2 * square)), by
            case n.ForAll(rate, n.Implies(_, n.Le(n.Expect(point, own, n.Exp(exponent)), n.Exp(bound)))) if own is law:
                value = substitute(exponent, {rate: n.ONE, point: x})
                best = level / normal(2 * substitute(bound, {rate: n.ONE}))
                tilted, height = n.Exp(best * value), n.Exp(best * level)
                yield mean <= (rare := P[x, law](tilted >= height)), ()
                yield rare <= E[x, law](tilted) / height, scene.theorem("markov")(X=fn[x](tilted), epsilon=height)
                yield E[x, law](tilted) <= n.Exp(substitute(bound, {rate: best})), ()
    is_two_sided = isinstance(event.left, n.Abs) and bool(tails)
    yield from ((mean <= larger, ()) for larger in ([reduce(n.Add, tails)] if is_two_sided else tails))
    yield from tails.values()


def _chebyshev(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    event, x, law = _event(mean), mean.var, mean.law
    if not (isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(event.left, n.Abs)) or x in event.right.free:
        return
    value, level = event.left.arg, event.right
    rare = P[x, law](abs(value) >= level)
    yield (mean <= rare if isinstance(event, n.Ge | n.Gt) else mean >= 1 - rare), ()
    yield from moments_of_sums(scene, mean.law) if isinstance(mean.law, n.Independent) else ()
    yield rare <= E[x, law](value**2) / level**2, chebyshev(X=fn[x](value), x=level, D=law)
    # The bound may be written as a variance, about a mean that is yet to be shown equal to the event's centre.
    for other in (part for part in subterms(scene.claim) if isinstance(part, n.Expect) and part.law is law):
        if isinstance(other.body, n.Pow) and isinstance(centred := other.body.left, n.Sub) and other.var is x:
            yield forall[x, law](n.Eq(centred, value)), ()
            yield n.Eq(other, E[x, law](value**2)), THE_LAST


def _markov(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """For a strict event. The other kind matches the theorem as it stands."""
    if isinstance(event := _event(mean), n.Gt) and mean.var not in event.right.free:
        expect, (value, level) = E[mean.var, mean.law], event.args
        rare = expect(n.Indicator(value >= level))
        yield mean <= rare, ()
        yield rare <= expect(value) / level, scene.theorem("markov")(X=fn[mean.var](value), epsilon=level)


def _bounded(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """Hoeffding's lemma, for the exponential of one bounded variable."""
    expect, x, exponent = E[mean.var, mean.law], mean.var, exponent_of(mean.body)
    ends = ends_of(scene, mean.law, _index_of(mean.law))
    if exponent is not None and ends:
        rate = normal(substitute(exponent, {x: n.ONE}) - substitute(exponent, {x: n.ZERO}))
        by = scene.theorem("hoeffding-lemma")(V=fn[x](x - expect(x)), lam=rate, c=ends[1] - ends[0])
        centred = expect(n.Exp(rate * (x - expect(x))))
        at_mean, excess = substitute(exponent, {x: expect(x)}), rate**2 * (ends[1] - ends[0]) ** 2 / 8
        yield centred <= n.Exp(excess), by
        yield n.Eq(mean, n.Exp(at_mean) * centred), ()
        if n.Log(mean) in scene.parts:
            yield mean <= n.Exp(at_mean + excess), ()
            yield n.Log(mean) <= at_mean + excess, ()


def _variance(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """A variable between a and b has (b - x)(x - a) >= 0, which bounds its variance."""
    expect, x, ends = E[mean.var, mean.law], mean.var, ends_of(scene, mean.law, _index_of(mean.law))
    if ends and isinstance(mean.body, n.Pow):
        yield expect((ends[1] - x) * (x - ends[0])) >= 0, ()


def _conclusion(fact: Term) -> Term:
    return _conclusion(fact.right) if isinstance(fact, n.Implies) else fact


def _event(mean: n.Expect) -> Term | None:
    return mean.body.arg if isinstance(mean.body, n.Indicator) else None


def _index_of(law: Term) -> Term:
    return law.arg if isinstance(law, n.App) else n.ONE
