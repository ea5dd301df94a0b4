"""Inner products."""

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import Theorem
from symbound.theories.lemma import Scene, Step, Suggestion, finds, lemma
from symbound.theories.notation import forall, norm, real, vector
from symbound.theories.operators import Inner
from symbound.theories.vectors.definition import inner_nonnegative

u, v, x = vector("u"), vector("v"), real("x")
_MOST_PAIRS = 6


@lemma(abs(Inner(u, v)) <= norm(u) * norm(v))
def cauchy_schwarz(step: Step) -> None:
    """the Cauchy-Schwarz inequality."""
    squares = step.have(forall[x](Inner(u + x * v, u + x * v) >= 0))
    step.have((Inner(u, u) >= 0) & (Inner(v, v) >= 0))
    vertex, far = -Inner(u, v) / Inner(v, v), -(Inner(u, u) + 1) / Inner(u, v)
    step.have(Inner(u, v) ** 2 <= Inner(u, u) * Inner(v, v), by=[squares(vertex), squares(far)])


@finds("bound", Inner)
def _pairs(_: Inner, scene: Scene) -> Iterator[Suggestion]:
    vectors = dict.fromkeys(arg for part in scene.parts if isinstance(part, Inner) for arg in part.args)
    for one, other in list(combinations(vectors, 2))[:_MOST_PAIRS]:
        yield abs(Inner(one, other)) <= norm(one) * norm(other), cauchy_schwarz(u=one, v=other)


@finds("sign", Inner)
def _square(atom: Inner) -> Iterator[Theorem]:
    if atom.args[0] is atom.args[1]:
        yield inner_nonnegative(atom.args[0])
