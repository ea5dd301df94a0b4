"""The trusted part of linear algebra and convexity, in random worlds whose quantifiers are sampled."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest
from flint import fmpq

from symbound import MATRIX, REAL, VECTOR, integer, matrix, real, total, variable, vector
from symbound.kernel import RuleError, logic
from symbound.kernel.normal import normal, same
from symbound.proofs.schema import kinds
from symbound.refute.worlds.evaluation import WorldEvaluator
from symbound.refute.worlds.linear import Setting, Tailor
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify
from symbound.theories.inspection import variables
from symbound.theories.worlds import Universe

AXIOMS = [
    "inner_definite", "identity_by_basis", "trace_nonnegative", "injective_is_invertible", "operator_norm_bounds",
    "operator_norm_is_least", "mean_value_on_segment",
]  # fmt: skip
NAMES = [*AXIOMS, "by_definition"]
A, B, u, v, c, d, i = matrix("A"), matrix("B"), vector("u"), vector("v"), real("c"), integer("d"), integer("i")
f, K = variable("f", n.OBJECTIVE), variable("K", n.REGION)
PALETTE = [fmpq(k, 2) for k in (-4, -2, -1, 0, 0, 1, 2, 4)]
SHARES = [fmpq(1, 10**6), fmpq(1, 100), fmpq(1, 2), fmpq(1)]
DIRECTIONS = [(a, b) for a in range(-4, 5) for b in range(-4, 5)]
POINTS = [(fmpq(a), fmpq(b)) for a, b in [(0, 0), (1, 0), (0, 1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-9, 20)]]


class Sampling(WorldEvaluator):
    """A quantifier runs over a few values, so it may miss a case."""

    def compute(self, term, values):
        if not isinstance(term, n.Quantifier):
            return super().compute(term, values)
        near = [x for x in values.values() if type(x) is tuple and len(x) == 2]
        grid = [(fmpq(a, 4), fmpq(b, 4)) for a, b in DIRECTIONS] if term.height == 1 and len(values) < 4 else POINTS
        cases = (
            SHARES
            if term.var.sort == REAL
            else [*grid, *[(x[0] + fmpq(k, 9), x[1]) for x in near[:1] for k in (1, -1)]]
        )
        cases = cases[1:] if term.var.name == "epsilon" else cases
        results = (self.value(term.body, {**values, term.var: case}) for case in cases)
        return any(results) if isinstance(term, n.Exists) else all(results)


def world(seed, term):
    random = Random(seed)
    tailor = Tailor(Setting(()), WorldEvaluator(Universe(dimension=2)), random, PALETTE)

    def drawn(sort):
        if sort in (REAL, INT):
            return fmpq(random.choice((1, 2, 2))) if sort == INT else abs(random.choice(PALETTE))
        return tailor.drawn(sort, [random.choice((1, 2, 2))] * 2)

    values = {x: drawn(x.sort) for x in variables(term)}
    if isinstance(term, n.Minimiser | n.Subgradient | n.Nearest) and seed % 2:
        values = tailor.mended(term, values, {}, []) or values
    return values


def value(term, values):
    with suppress(Uncertain, Undefined):
        return certify(lambda: Sampling(Universe(dimension=2)).value(term, values), [96])
    return None


@pytest.mark.parametrize("name", AXIOMS)
def test_no_world_refutes_the_axiom(name):
    formula, tested = logic.AXIOMS[name][0], 0
    for seed in range(120):
        values = certify(lambda seed=seed: world(seed, formula))
        if name == "operator_norm_is_least":  # a grid comes within a hundredth of the longest direction
            values[c] = values[c] + fmpq(1, 3)
        is_implication = isinstance(formula, n.Implies)
        if not is_implication or value(formula.left, values):
            result = value(formula.right if is_implication else formula, values)
            assert result is not False, values
            tested += result is True
    assert tested >= 10


CONDITIONS = [
    n.InDimension(v, d), n.HasShape(A, d, i), n.Precedes(A, B), n.Definite(A, d), n.Invertible(A, d),
    n.Differentiable(f), n.Convex(f, c), n.Smooth(f, c), n.Minimiser(v, f), n.Subgradient(u, f, v), n.ConvexSet(K),
    n.DiameterAtMost(K, c), n.Nearest(u, K, v),
]  # fmt: skip


@pytest.mark.parametrize("condition", CONDITIONS, ids=str)
def test_a_condition_is_true_in_a_world_just_where_its_formula_is(condition):
    formula, found = n.by_definition(condition).conclusion.right, []
    for seed in range(16):
        values = certify(lambda seed=seed: world(seed, condition))
        found.append((value(condition, values), value(formula, values)))
    assert (True, True) in found and (True, False) not in found
    assert found.count((False, True)) <= found.count((False, False)) / 3  # the samples may miss the case that fails


def test_each_condition_is_tested_and_nothing_else_has_a_definition():
    assert {*map(type, CONDITIONS)} == {*kinds(n.Property).values()}
    with pytest.raises(RuleError):
        n.by_definition(c > 0)


def expression(random, sort, depth):
    def part(of):
        return expression(random, of, depth - 1)

    if depth == 0:
        return random.choice({REAL: [c, n.Num(2)], VECTOR: [u, v, n.Basis(d)], MATRIX: [A, B, n.Identity(d)]}[sort])
    options = [lambda: part(sort) + part(sort), lambda: part(REAL) * part(sort), lambda: part(sort) - part(sort)]
    options += [lambda: total[i, 1, d]((i + 1) * part(sort))]
    options += (
        2
        * {
            REAL: [lambda: n.Inner(part(VECTOR), part(VECTOR)), lambda: n.Trace(part(MATRIX))],
            VECTOR: [lambda: part(MATRIX) @ part(VECTOR)],
            MATRIX: [
                lambda: part(MATRIX) @ part(MATRIX),
                lambda: part(MATRIX).T,
                lambda: n.Outer(part(VECTOR), part(VECTOR)),
            ],
        }[sort]
    )
    options += {REAL: [lambda: n.OperatorNorm(-2 * part(MATRIX))], MATRIX: [lambda: n.Inverse(part(MATRIX), 2)]}.get(
        sort, []
    )
    return random.choice(options)()


def test_the_normal_form_keeps_the_value():
    tested = 0
    for seed in range(400):
        random = Random(seed)
        term = expression(random, random.choice([REAL, VECTOR, MATRIX]), 3)
        values = {
            x: tuple(fmpq(random.randint(-5, 5)) for _ in range(size)) for x, size in {A: 4, B: 4, u: 2, v: 2}.items()
        }
        values |= {c: fmpq(3, 2), d: fmpq(random.randint(1, 2))}
        before, after = value(term, values), value(normal(term), values)
        if before is not None and after is not None:
            assert np.allclose(*[np.array(x, dtype=object).astype(float) for x in (before, after)]), term
            tested += 1
        assert normal(normal(term)) is normal(term)
    assert tested > 250


def test_products_keep_their_order():
    C = matrix("C")
    assert same((A @ B).T, B.T @ A.T) and same(n.Trace(A @ B @ C), n.Trace(C @ A @ B))
    assert not same(A @ B, B @ A) and not same((A @ B).T, A.T @ B.T)
    assert not same(n.Trace(A @ B @ C), n.Trace(B @ A @ C)) and not same(n.Inner(u, A @ v), n.Inner(v, A @ u))


def test_values_agree_with_numpy():
    entries = [[2, -1], [3, 5]]
    M, values = np.array(entries), {A: tuple(fmpq(x) for row in entries for x in row), u: (fmpq(1), fmpq(2))}
    for term, expected in {
        A @ A.T: M @ M.T, n.Inverse(A, 2): np.linalg.inv(M), A @ u: M @ [1, 2], n.OperatorNorm(A): np.linalg.norm(M, 2),
        n.Trace(A): 7, n.Outer(u, A @ u): np.outer([1, 2], M @ [1, 2]),
    }.items():  # fmt: skip
        assert np.allclose(np.array(value(term, values), dtype=object).astype(float), np.ravel(expected))
