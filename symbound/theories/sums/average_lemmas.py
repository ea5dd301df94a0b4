"""Jensen's inequality for weighted sums."""

from collections.abc import Iterator

from symbound.kernel.normal import normal, same
from symbound.kernel.slopes import differentiate
from symbound.terms import Term
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms
from symbound.theories.lemma import Scene, Step, Suggestion, finds, lemma
from symbound.theories.notation import fn, forall, index, integers, reals, sequence, total

low, high = integers("low high")
i, w, x, y = index("i", low, high), sequence("w"), sequence("x"), sequence("y")
centre, value, slope = reals("centre value slope")
_CURVED = (n.Exp, n.Log, n.Sqrt, n.Pow, n.Div)


@lemma(
    total[i](w[i] * y[i]) >= (value - slope * centre) * total[i](w[i]) + slope * total[i](w[i] * x[i]),
    given=[forall[i](w[i] >= 0), forall[i](y[i] >= value + slope * (x[i] - centre))],
)
def jensen_for_sums(step: Step) -> None:
    """Jensen's inequality for a weighted sum."""


@finds("bound", n.Sum)
def _jensen(whole: n.Sum, scene: Scene) -> Iterator[Suggestion]:
    """For a sum of weights times phi(x), by the tangent at which the claim has phi; else at the weighted mean."""
    if scene.is_equation or not any(isinstance(part, n.App) for part in subterms(whole)):
        return
    k, t, over = whole.var, n.Var("?"), total[whole.var, whole.low, whole.high]
    outside = [part for part in scene.parts if isinstance(part, _CURVED) and part not in subterms(whole)]
    for weight, curved in _weighted(whole.body, k) if outside else ():
        place = next(place for place, arg in enumerate(curved.args) if k in arg.free)
        phi, argument = curved.rebuild(*curved.args[:place], t, *curved.args[place + 1 :]), curved.args[place]
        alike = [part.args[place] for part in outside if type(part) is type(phi)]
        alike = [point for point in alike if substitute(phi, {t: point}) in outside and point.free]
        is_inverse = isinstance(phi, n.Exp | n.Log) and any(isinstance(part, n.Exp | n.Log) for part in outside)
        if k in phi.free or is_scalar(argument) or not (alike or is_inverse):
            continue
        point = max(alike, key=lambda point: point.height) if alike else over(weight * argument) / over(weight)
        if isinstance(argument, n.Div) and same(argument.right, weight):
            yield n.Eq(over(weight * argument), over(argument.left)), ()
        side = n.Num(-1 if _is_concave(phi) else 1)
        at_point, rise = (side * substitute(term, {t: point}) for term in (phi, differentiate(phi, t).value))
        by = jensen_for_sums(
            w=fn[k](weight), x=fn[k](argument), y=fn[k](side * curved), centre=point, value=at_point, slope=rise,
            low=whole.low, high=whole.high,
        )  # fmt: skip
        yield side * whole >= (at_point - rise * point) * over(weight) + rise * over(weight * argument), by


def _weighted(body: Term, k: n.Var) -> Iterator[tuple[Term, Term]]:
    """Each way to see the body as a weight times a curved function."""
    if isinstance(body, _CURVED) and k in body.free and not (isinstance(body, n.Div) and k in body.left.free):
        yield n.ONE, body
    elif isinstance(body, n.Mul):
        for one, other in (body.args, body.args[::-1]):
            yield from ((one * weight, curved) for weight, curved in _weighted(other, k))
    elif isinstance(body, n.Div):
        yield from ((weight / body.right, curved) for weight, curved in _weighted(body.left, k))
        yield from [(body.left, n.ONE / body.right)] if k in body.right.free else []


def _is_concave(phi: Term) -> bool:
    power = normal(phi.right) if isinstance(phi, n.Pow) else None
    return isinstance(phi, n.Log | n.Sqrt) or (isinstance(power, n.Num) and 0 < power.value < 1)
