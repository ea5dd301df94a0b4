"""The norms of matrices, and definite matrices."""

from symbound.terms import Term
from symbound.theories.inference import apply, congruent
from symbound.theories.lemma import Fact, Step, lemma
from symbound.theories.notation import forall, integer, norm, real, vector
from symbound.theories.operators import (
    Definite,
    Eq,
    Identity,
    InDimension,
    Inner,
    Invertible,
    OperatorNorm,
    Outer,
    Trace,
)
from symbound.theories.vectors.definition import identity_by_basis, injective_is_invertible, operator_norm_is_least
from symbound.theories.vectors.lemmas import cauchy_schwarz, norm_of_multiple, said_at, triangle
from symbound.theories.vectors.notation import frobenius, matrix

A, B, u, v, x, c, d = matrix("A"), matrix("B"), vector("u"), vector("v"), real("x"), real("c"), integer("d")


def _least(step: Step, M: Term, bound: Term) -> None:
    """The operator norm is at most a bound that has been shown for every vector."""
    signed, each = step.have(bound >= 0), step.have(forall[v](norm(M @ v) <= bound * norm(v)))
    step.by(Fact(apply(operator_norm_is_least(M, bound), signed.theorem(), each.theorem())))


@lemma(OperatorNorm(A @ B) <= OperatorNorm(A) * OperatorNorm(B))
def operator_norm_of_product(step: Step) -> None:
    """the operator norm is submultiplicative."""
    with step.claim(forall[v](norm(A @ B @ v) <= OperatorNorm(A) * OperatorNorm(B) * norm(v))):
        step.have(norm(A @ (B @ v)) <= OperatorNorm(A) * norm(B @ v))
        step.have(norm(B @ v) <= OperatorNorm(B) * norm(v))
    _least(step, A @ B, OperatorNorm(A) * OperatorNorm(B))


@lemma(OperatorNorm(A + B) <= OperatorNorm(A) + OperatorNorm(B))
def operator_norm_of_sum(step: Step) -> None:
    """the triangle inequality."""
    with step.claim(forall[v](norm((A + B) @ v) <= (OperatorNorm(A) + OperatorNorm(B)) * norm(v))):
        step.le(norm(A @ v) + norm(B @ v), by=triangle(u=A @ v, v=B @ v))
        step.le((OperatorNorm(A) + OperatorNorm(B)) * norm(v))
    _least(step, A + B, OperatorNorm(A) + OperatorNorm(B))


@lemma(OperatorNorm(c * A) <= abs(c) * OperatorNorm(A))
def operator_norm_of_multiple(step: Step) -> None:
    """a factor comes out of a norm."""
    with step.claim(forall[v](norm((c * A) @ v) <= abs(c) * OperatorNorm(A) * norm(v))):
        step.eq(abs(c) * norm(A @ v), by=norm_of_multiple(u=A @ v))
        step.le(abs(c) * OperatorNorm(A) * norm(v))
    _least(step, c * A, abs(c) * OperatorNorm(A))


@lemma(OperatorNorm(A.T) <= OperatorNorm(A))
def operator_norm_of_transpose(step: Step) -> None:
    """a matrix and its transpose have the same norm."""
    with step.claim(forall[v](norm(A.T @ v) <= OperatorNorm(A) * norm(v))):
        w = A.T @ v
        step.have(abs(Inner(v, A @ w)) <= norm(v) * norm(A @ w), by=cauchy_schwarz(u=v, v=A @ w))
        step.have(norm(A @ w) <= OperatorNorm(A) * norm(w))
        step.have(Eq(norm(w) ** 2, Inner(v, A @ w)))
    _least(step, A.T, OperatorNorm(A))


def _paired(first: Term, second: Term) -> Term:
    return Trace(first.T @ second)


@lemma(abs(_paired(A, B)) <= frobenius(A) * frobenius(B))
def cauchy_schwarz_for_matrices(step: Step) -> None:
    """the Cauchy-Schwarz inequality."""
    squares = step.have(forall[x](_paired(A + x * B, A + x * B) >= 0))
    step.have((_paired(A, A) >= 0) & (_paired(B, B) >= 0))
    vertex, far = -_paired(A, B) / _paired(B, B), -(_paired(A, A) + 1) / _paired(A, B)
    step.have(_paired(A, B) ** 2 <= _paired(A, A) * _paired(B, B), by=[squares(vertex), squares(far)])


@lemma(frobenius(A + B) <= frobenius(A) + frobenius(B))
def frobenius_of_sum(step: Step) -> None:
    """the triangle inequality."""
    step.have(cauchy_schwarz_for_matrices.statement, by=cauchy_schwarz_for_matrices)
    step.have(frobenius(A + B) ** 2 <= (frobenius(A) + frobenius(B)) ** 2)


@lemma(OperatorNorm(A) <= frobenius(A))
def operator_norm_le_frobenius(step: Step) -> None:
    """the Frobenius norm bounds the operator norm."""
    with step.claim(forall[v](norm(A @ v) <= frobenius(A) * norm(v))):
        w = A @ v
        step.have(Eq(frobenius(Outer(w, v)), norm(w) * norm(v)))
        step.have(Inner(w, w) <= frobenius(A) * frobenius(Outer(w, v)), by=cauchy_schwarz_for_matrices(B=Outer(w, v)))
    _least(step, A, frobenius(A))


@lemma(Eq(Trace(Identity(d)), d), given=[d >= 0])
def trace_of_identity(step: Step) -> None:
    """the trace of the identity is its size."""
    step.by(Fact(congruent(identity_by_basis(d), Trace(A), A)))


@lemma((Inner(v, A @ v) >= 0) & ((Inner(v, Identity(d) @ v) > 0) >> (Inner(v, A @ v) > 0)), given=[Definite(A, d)])
def definite_form(step: Step) -> None:
    """the matrix is positive definite."""
    w = Identity(d) @ v
    positive = said_at(step, Definite(A, d), w)
    step.have(InDimension(w, d))
    step.have((Inner(w, w) > 0) >> (Inner(w, A @ w) > 0), by=positive)
    step.have(abs(Inner(w, A @ w)) <= norm(w) * norm(A @ w), by=cauchy_schwarz(u=w, v=A @ w))
    step.have(Inner(w, w) >= 0)
    step.have(Eq(Inner(w, A @ w), Inner(v, A @ v)))


@lemma(Invertible(A, d), given=[Definite(A, d)])
def definite_is_invertible(step: Step) -> None:
    """a definite matrix is invertible."""
    rule = injective_is_invertible(A, d)
    shaped, is_injective = rule.conclusion.left.args
    with step.claim(is_injective) as injective:
        step.have((Inner(v, v) > 0) >> (Inner(v, A @ v) > 0), by=said_at(step, Definite(A, d), v))
        step.have(abs(Inner(v, A @ v)) <= norm(v) * norm(A @ v), by=cauchy_schwarz(u=v, v=A @ v))
    step.by(Fact(apply(rule, step.have(shaped).theorem(), injective.theorem())))
