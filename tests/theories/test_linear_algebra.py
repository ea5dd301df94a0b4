"""Vectors, matrices and convex functions: what is routine is proved, and what is wrong has a small counterexample."""

from functools import partial

import pytest

from symbound import (
    REAL,
    VECTOR,
    Eq,
    InputError,
    between,
    convex,
    coordinate,
    definite,
    differentiable,
    entry,
    family,
    forall,
    frobenius,
    function,
    gradient,
    identity,
    index,
    inner,
    integers,
    inverse,
    invertible,
    latex,
    matrix,
    minimiser,
    nearest,
    norm,
    norm_1,
    norm_inf,
    operator_norm,
    outer,
    precedes,
    reals,
    semidefinite,
    sequence,
    smooth,
    sqrt,
    strongly_convex,
    symmetric,
    total,
    trace,
    vector,
    zero_vector,
)
from symbound.prover.decide import decide
from symbound.prover.general import prove_general
from symbound.refute.worlds import find_world, meet
from symbound.support.budget import Budget
from symbound.theories.inspection import declared_conditions

d, m, T = integers("d m T")
t = index("t", 1, T)
j = index("j", 1, d)
u, v, x, y = map(vector, "uvxy")
p, q = vector("p", d), vector("q", d)
w, g = sequence("w", VECTOR), sequence("g", VECTOR)
A, B, C = map(matrix, "ABC")
S, U = matrix("S", d), matrix("U", d)
X = matrix("X", m, d)
z = vector("z", m)
Id = identity(d)
eta, mu, L, c, R = reals("eta mu L c R")
f = function("f", VECTOR, REAL)
G = partial(gradient, f)
K = family("K", VECTOR)
H = X @ inverse(X.T @ X) @ X.T
op = operator_norm
TRUE = [
    (Eq(inner(u, v), inner(u, x) - eta * inner(u, u)), [Eq(v, x - eta * u)]),
    (Eq(inner(u, w[t + 1]), inner(u, w[t]) - eta * inner(u, g[t])), [forall[t](Eq(w[t + 1], w[t] - eta * g[t]))]),
    (Eq(norm(v) ** 2, norm(x) ** 2 - 2 * eta * inner(u, x) + eta**2 * norm(u) ** 2), [Eq(v, x - eta * u)]),
    (Eq(inner(u, v), 0), [Eq(norm(v), 0)]),
    (norm(u + v) <= norm(u) + norm(v), []),
    (norm(u - x) <= norm(u - v) + norm(v - x), []),
    (abs(norm(u) - norm(v)) <= norm(u - v), []),
    (norm(u + v + x) <= norm(u) + norm(v) + norm(x), []),
    (norm(v) <= norm(x) + eta * norm(u), [Eq(v, x - eta * u), eta > 0]),
    (inner(u, v) <= eta / 2 * norm(u) ** 2 + norm(v) ** 2 / (2 * eta), [eta > 0]),
    (norm(u + v) ** 2 <= (1 + eta) * norm(u) ** 2 + (1 + 1 / eta) * norm(v) ** 2, [eta > 0]),
    (norm(u + v + x) ** 2 <= 3 * (norm(u) ** 2 + norm(v) ** 2 + norm(x) ** 2), []),
    (inner(u, v - x) <= R * c, [norm(u) <= R, norm(v - x) <= c]),
    (total[t](inner(g[t], w[t])) <= total[t](norm(g[t]) * norm(w[t])), []),
    (norm(total[t](g[t])) <= T * R, [T >= 1, forall[t](norm(g[t]) <= R)]),
    (Eq(u, v), [Eq(norm(u - v), 0)]),
    (norm(c * u + (1 - c) * v) <= R, [between(0, c, 1), norm(u) <= R, norm(v) <= R]),
    (Eq(inner(u, x), total[t](inner(u, g[t]))), [Eq(x, total[t](g[t]))]),
    (Eq((A @ B).T, B.T @ A.T), []),
    (Eq(trace(A @ B @ C), trace(C @ A @ B)), []),
    (Eq(inner(u, A @ v), inner(v, A @ u)), [symmetric(A)]),
    (Eq(inverse(S) - inverse(U), inverse(S) @ (U - S) @ inverse(U)), [invertible(S), invertible(U)]),
    (Eq(inverse(S @ U), inverse(U) @ inverse(S)), [invertible(S), invertible(U), invertible(S @ U)]),
    (Eq(H @ H, H), [invertible(X.T @ X)]),
    (Eq(trace(H), d), [invertible(X.T @ X), d >= 1]),
    (Eq(norm(S @ p), norm(p)), [Eq(S.T @ S, Id)]),
    (Eq(inverse(X.T @ X + c * Id) @ X.T, X.T @ inverse(X @ X.T + c * identity(m))), [c > 0]),
    (semidefinite(A.T @ A), []),
    (semidefinite(B.T @ A @ B), [semidefinite(A)]),
    (inner(p, S @ p) >= mu * norm(p) ** 2, [precedes(mu * Id, S)]),
    (precedes(A, C), [precedes(A, B), precedes(B, C)]),
    (op(A @ B @ C) <= op(A) * op(B) * op(C), []),
    (norm(A @ u) <= frobenius(A) * norm(u), []),
    (inner(u, A @ v) <= op(A) * norm(u) * norm(v), []),
    (Eq(op(A.T), op(A)), []),
    (Eq(frobenius(outer(u, v)), norm(u) * norm(v)), []),
    (Eq(u.T @ A @ u, trace(A @ (u @ u.T))), []),
    (inner(p, q) <= norm_1(p) * norm_inf(q), [d >= 1]),
    (norm_1(p) <= sqrt(d) * norm(p), [d >= 1]),
    (Eq(norm(p) ** 2, total[j](coordinate(p, j) ** 2)), []),
    (Eq(trace(S), total[j](entry(S, j, j))), []),
    (f(x) - f(y) <= inner(G(x), x - y), [convex(f), differentiable(f)]),
    (inner(G(x) - G(y), x - y) >= mu * norm(x - y) ** 2, [strongly_convex(f, mu), differentiable(f)]),
    (f(x - eta * G(x)) <= f(x) - eta / 2 * norm(G(x)) ** 2, [smooth(f, L), L > 0, eta > 0, eta <= 1 / L]),
    (norm(G(x)) ** 2 <= 2 * L * (f(x) - f(y)), [smooth(f, L), L > 0, minimiser(y, f)]),
    (inner(G(x) - G(y), x - y) >= norm(G(x) - G(y)) ** 2 / L, [convex(f), smooth(f, L), L > 0]),
    (norm(G(x)) <= L * norm(x - y), [smooth(f, L), minimiser(y, f)]),
    (f(x) - f(y) >= mu / 2 * norm(x - y) ** 2, [strongly_convex(f, mu), differentiable(f), minimiser(y, f)]),
    (norm(G(x)) ** 2 >= 2 * mu * (f(x) - f(y)), [strongly_convex(f, mu), mu > 0, differentiable(f)]),
    (f((x + y) / 2) <= (f(x) + f(y)) / 2, [convex(f)]),
    (norm(u - y) <= norm(x - y), [nearest(u, K, x), convex(K), K(y)]),
    (norm(u - v) <= norm(x - y), [nearest(u, K, x), nearest(v, K, y), convex(K)]),
    (mu <= L, [strongly_convex(f, mu), smooth(f, L)]),
]
FALSE = [
    (Eq(A @ B, B @ A), []),
    (Eq(S @ U, U @ S), [symmetric(S), symmetric(U)]),
    (Eq(trace(A @ B @ C), trace(B @ A @ C)), []),
    (Eq(inner(u, A @ v), inner(v, A @ u)), []),
    (Eq(H, identity(m)), [invertible(X.T @ X)]),
    (Eq(trace(H), m), [invertible(X.T @ X), d >= 1, m >= 1]),
    (Eq(inverse(S @ U), inverse(S) @ inverse(U)), [invertible(S), invertible(U)]),
    (semidefinite(S @ U), [definite(S), definite(U)]),
    (precedes(S @ S, U @ U), [semidefinite(S), precedes(S, U)]),
    (Eq(S, S.T), [Eq(S.T @ S, Id)]),
    (frobenius(A) <= op(A), []),
    (op(A @ B) >= op(A) * op(B), []),
    (norm_1(p) <= norm(p), [d >= 1]),
    (inner(p, q) <= norm_inf(p) * norm_inf(q), [d >= 1]),
    (inner(p, S @ p) <= mu * norm(p) ** 2, [precedes(mu * Id, S), precedes(S, L * Id), mu > 0]),
    (f(x - eta * G(x)) <= f(x) - eta * norm(G(x)) ** 2, [smooth(f, L), L > 0, eta > 0, eta <= 1 / L]),
    (f(x) - f(y) >= inner(G(x), x - y), [convex(f)]),
    (f(x) - f(y) <= inner(G(x), x - y), [smooth(f, L)]),
    (norm(G(x)) ** 2 <= L * (f(x) - f(y)), [smooth(f, L), strongly_convex(f, mu), mu > 0, minimiser(y, f)]),
    (norm(u - y) >= norm(x - y), [nearest(u, K, x), convex(K), K(y)]),
    (
        norm(w[T + 1]) <= norm(w[1]),
        [T >= 1, eta > 0, forall[t](Eq(w[t + 1], w[t] - eta * G(w[t]))), convex(f), minimiser(zero_vector, f)],
    ),
]


def label(value):
    return "" if isinstance(value, list) else str(value)


@pytest.mark.parametrize(("claim", "given"), TRUE, ids=label)
def test_routine_steps_need_no_help(claim, given):
    assert decide(claim, given, Budget(4)).verdict == "proved"


@pytest.mark.parametrize(("claim", "given"), FALSE, ids=label)
def test_wrong_steps_are_refuted(claim, given):
    assert find_world(claim, given, Budget(4)).verdict == "refuted"


@pytest.mark.parametrize(("claim", "given"), FALSE, ids=label)
def test_wrong_steps_have_no_proof(claim, given):
    assert prove_general(claim, [*given, *declared_conditions([claim, *given])], Budget(0.5)) is None


def test_a_counterexample_has_the_declared_shapes():
    found = decide(Eq(H, identity(m)), [invertible(X.T @ X)], Budget(4)).counterexample
    assert found.values == {"X": "[[1], [0]]", "d": "1", "m": "2"}


def test_a_singular_matrix_has_no_inverse():
    assert decide(Eq(inverse(S) @ S, Id), [d >= 1], Budget(4)).verdict == "undefined"


def test_a_model_writes_a_matrix_by_its_rows():
    assert meet([invertible(X.T @ X)], Budget(2), {X: [[1], [2]], m: 2, d: 1})["X"] == "[[1], [2]]"
    with pytest.raises(InputError, match="not a value of sort matrix"):
        meet([symmetric(A)], Budget(2), {A: [[1, 2], [3]]})


def test_an_unknown_size_or_a_product_with_a_star_is_refused():
    with pytest.raises(InputError, match="size of `A` is not known"):
        inverse(A)
    with pytest.raises(InputError, match="`A` is of sort matrix"):
        A * B


@pytest.mark.parametrize(
    ("term", "typeset"),
    [
        (H, r"X (X^\top X)^{-1} X^\top"),
        ((A + B) @ (u - v), "(A + B) (u - v)"),
        (precedes(mu * Id, S), r"\mu I_d \preceq S"),
        (norm(G(x)) ** 2, r"\lVert \nabla f(x) \rVert^2"),
        (smooth(f, L), r"f \text{ is } L\text{-smooth}"),
        (coordinate(p, j) * norm_1(p), r"p_j \lVert p \rVert_1"),
    ],
    ids=str,
)
def test_latex(term, typeset):
    assert latex(term) == typeset
