"""Which instances of the facts of linear algebra and of convexity bear on a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice, permutations, product

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import to_term
from symbound.prover.atoms import atoms, opaque_atoms, slack, weighted_sum
from symbound.prover.context import Context
from symbound.prover.search import Search
from symbound.terms import Term
from symbound.terms.sorts import INT, MATRIX, REAL, VECTOR
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.convexity import lemmas as convexity
from symbound.theories.inference import apply, congruent
from symbound.theories.inspection import conjuncts, is_scalar, subterms, unfold_all
from symbound.theories.lemma import Hint
from symbound.theories.vectors import definition as axioms
from symbound.theories.vectors import lemmas as vectors
from symbound.theories.vectors import matrix_lemmas as matrices
from symbound.theories.vectors.definition import letters_of, mirrored, parts_of, word_of
from symbound.theories.vectors.notation import norm_1, norm_inf
from symbound.theories.vectors.rewriting import Rewriter, is_equation, leaves

_MOST_POINTS, _MOST_NORMS, _MOST_FACTS = 4, 6, 16
_MATRIX = n.Var("?", MATRIX)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, Term] = {}
    for term in terms:
        found.setdefault(normal(term), term)
    return list(found.values())


def _atoms(forms: Sequence[Term]) -> list[Term]:
    """Outside binders, as written and in normal form."""
    return list(
        dict.fromkeys(atom for form in forms for way in (unfold_all(form), normal(form)) for atom in atoms(way))
    )


def _root(atom: Term) -> Term | None:
    """The vector or matrix whose squared norm the atom is."""
    match atom:
        case n.Inner(u, v) | n.Trace(n.MatMul(n.Transpose(u), v)) if same(u, v):
            return u
        case n.Inner(u, v) if letters_of(v)[-1] is u:
            ways, last = [letters_of(v)[:-1]], [u]
        case n.Trace(A):
            letters = letters_of(A)
            ways, last = [letters[k:] + letters[:k] for k in range(len(letters))], []
        case _:
            return None
    for way in ways:
        half = way[len(way) // 2 :]
        if same(word_of(mirrored(half) + half), word_of(way)):
            return word_of(half + last)
    return None


@lru_cache(maxsize=1 << 12)
def _gathered(square: Term) -> Term | None:
    """The vector whose squared norm has been multiplied out to this, if one of its terms has the factor 1."""
    summands = polynomial(square) if isinstance(square, n.Add) else {}
    for pivot in (_root(m[0][0]) for m, weight in summands.items() if weight == 1 and len(m) == 1 == m[0][1]):
        whole = pivot
        for monomial, weight in summands.items() if pivot is not None and pivot.sort == VECTOR else ():
            for atom in (atom for atom, _ in monomial if isinstance(atom, n.Inner) and atom.args.count(pivot) == 1):
                factor = to_term({tuple(x for x in monomial if x[0] is not atom): weight / 2})
                whole += factor * atom.args[atom.left is pivot]
        if whole is not None and whole.sort == VECTOR and same(n.Inner(whole, whole), square):
            return whole
    return None


def _ratio(u: Term, v: Term) -> Term | None:
    """The number that v must be multiplied by to give u, if its form shows one."""
    for monomial, weight in polynomial(v).items():
        if len(monomial) == 1:
            parts = [(*parts_of(other), c) for other, c in polynomial(u).items()]
            ratio = to_term({numbers: c / weight for numbers, atom, c in parts if atom is monomial[0][0]})
            return ratio if same(ratio * v, u) else None
    return None


def _is_in(point: Term, parts: Sequence[Term]) -> bool:
    return any(point.free <= part.free for part in parts)


def _square(x: Term) -> Theorem:
    return axioms.inner_nonnegative(x) if x.sort == VECTOR else axioms.trace_nonnegative(x)


class Facts:
    """`known` holds no 'for all', other than those behind defined conditions."""

    def __init__(self, search: Search, context: Context, known: Sequence[Theorem]) -> None:
        self._search, self._context, self.known = search, context, known
        self._facts = {normal(fact.conclusion): fact for fact in known}
        self._stated = [unfold(fact.conclusion) for fact in known]

    def _said_at(self, condition: Term, *values: Term) -> list[Theorem]:
        """What the 'for all' behind a condition says of these values, if its premises hold of them."""
        theorem = self._facts[normal(conjuncts(condition.formula())[-1])]
        for value in values:
            theorem = logic.specialise(theorem, value)
        if not isinstance(theorem.conclusion, n.Implies):
            return [theorem]
        premises = [self._premise(premise) for premise in conjuncts(theorem.conclusion.left)]
        return [apply(theorem, *filter(None, premises))] if all(premises) else []

    def _of_kind(self, kind: type[Term]) -> list[Term]:
        return [formula for formula in self._stated if isinstance(formula, kind)]

    def _by(self, hint: Hint) -> list[Theorem]:
        """A lemma at these values, if its hypotheses are known."""
        found = []
        for schema in self._search.schemas(hint, whole=True) if self._search.has_library else ():
            if instance := schema.instance(schema.start):
                premises = [self._premise(premise) for premise in conjuncts(instance.conclusion.left)]
                found += [apply(instance, *filter(None, premises))] if all(premises) else []
        return found

    def _premise(self, formula: Term) -> Theorem | None:
        if known := self._facts.get(normal(formula)):
            return known
        if isinstance(formula, n.InDimension):
            return self._search.solve(self._context, formula)
        return self._search.plainly(self._context, formula) if is_scalar(formula) else None

    def giving(self, goal: Term) -> Theorem | None:
        """A defined condition that follows from another."""
        if not (isinstance(goal, n.Invertible) and self._search.has_library):
            return None
        definite = self._search.solve(self._context, n.Definite(*goal.args))
        for schema in (
            self._search.schemas(matrices.definite_is_invertible(A=goal.left, d=goal.right)) if definite else ()
        ):
            instance = schema.instance(schema.start)
            return instance and definite and apply(instance, definite)
        return None

    def equations(self) -> Iterator[Theorem]:
        for x, f in (formula.args for formula in self._of_kind(n.Minimiser)):
            yield from self._by(convexity.gradient_vanishes(f=f, x=x))

    def in_stages(self, forms: Sequence[Term], rewriter: Rewriter) -> Iterator[list[Theorem]]:
        """`forms` are the goal as it was and as it is, and the facts near it. Later facts cost arithmetic more."""
        parts, own, goal = _atoms(forms), _atoms(forms[:2]), forms[1]
        yield [*self.signs(forms), *self._coordinates(forms, parts)]
        shapes = [
            *self._convexity(own if any(map(self._point, own)) else parts),
            *self._sets(own, forms[0]),
            *self._quadratic_forms(own),
        ]
        yield shapes
        yield list(self._completed_squares(goal))
        yield [*self._taken_apart(own, rewriter), *self._triangles(parts, own, rewriter)][:_MOST_FACTS]
        parts += _atoms([fact.conclusion for fact in shapes])
        yield list(islice(self._cauchy_schwarz(parts, own, rewriter), _MOST_FACTS))
        yield list(self._gradient_sizes(own, goal))

    # Signs and coordinates

    def signs(self, forms: Sequence[Term]) -> Iterator[Theorem]:
        parts = _atoms(forms)
        yield from map(_square, _distinct(filter(None, map(_root, parts))))
        for A in _distinct(atom.arg for atom in parts if isinstance(atom, n.OperatorNorm)):
            yield logic.split(axioms.operator_norm_bounds(A, n.ZeroVector()))[0]
        for (f, mu), (g, L) in product(*[[x.args for x in self._of_kind(kind)] for kind in (n.Convex, n.Smooth)]):
            if mu is not n.ZERO and same(f, g):
                yield from self._by(convexity.curvatures_are_ordered(f=f, mu=mu, L=L))
        for identity in self._identities(parts):
            yield from self._by(matrices.trace_of_identity(d=identity))

    def _identities(self, parts: Sequence[Term]) -> list[Term]:
        """The sizes of the identities that a trace may come to."""
        traces = [part for atom in parts if isinstance(atom, n.Trace) for part in subterms(atom)]
        sizes = [part.args[-1] for part in traces if isinstance(part, n.Identity | n.Inverse)]
        stated = [x.arg for formula in self._stated if traces and is_equation(formula) for x in formula.args
                  if isinstance(x, n.Identity)]  # fmt: skip
        return _distinct(sizes + stated)

    def _coordinates(self, forms: Sequence[Term], parts: Sequence[Term]) -> Iterator[Theorem]:
        """Where a binder runs over coordinates: inner products and traces as sums, and the norms compared."""
        binders = [atom for atom in parts if isinstance(atom, n.Binder)]
        runs = [(b, normal(b.runs_over())) for b in binders if any(isinstance(x, n.Basis) for x in subterms(b))]
        ends = [among.high for _, among in runs if isinstance(among, n.Range) and among.low is n.ONE]
        for size in _distinct(end for end in ends if end.sort == INT):
            expansion = axioms.identity_by_basis(size)
            for atom in _distinct(atom for atom in parts if isinstance(atom, n.Inner | n.Trace)):
                *others, last = atom.args
                inside = atom.rebuild(*others, n.MatMul(_MATRIX, last))
                yield congruent(expansion, inside, _MATRIX)
            measured = _distinct(
                x for b in binders for part in subterms(b) if isinstance(part, n.Inner) for x in part.args
                if x.free <= b.free and not isinstance(x, n.Basis)
            )  # fmt: skip
            present = frozenset().union(*map(opaque_atoms, forms))
            sums = [v for v in measured if opaque_atoms(norm_1(v, size)) <= present]
            maxima = [v for v in measured if opaque_atoms(norm_inf(v, size)) <= present]
            for v in _distinct(sums + maxima):
                yield from self._by(vectors.norms_compared(v=v, d=size))
            for u, v in ((u, v) for u in sums for v in maxima):
                yield from self._by(vectors.holder(u=u, v=v, d=size))

    # Functions and orders

    @staticmethod
    def _point(atom: Term) -> tuple[Term, Term] | None:
        """The function and the point of f(x), or of its gradient there."""
        is_value = isinstance(atom, n.App) and atom.function.sort == n.OBJECTIVE
        return (normal(atom.args[0]), atom.args[1]) if is_value or isinstance(atom, n.Gradient) else None

    def _pairs(self, f: Term, parts: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
        """A point where the gradient is spoken of, or vanishes, and another."""
        found = [(atom, at[1]) for atom in parts if (at := self._point(atom)) and at[0] is normal(f)]
        points = _distinct(x for _, x in found)[:_MOST_POINTS]
        sloped = {normal(x) for atom, x in found if isinstance(atom, n.Gradient)}
        return ((x, y) for x, y in permutations(points, 2) if normal(x) in sloped or len(points) == 2)

    def _convexity(self, parts: Sequence[Term]) -> Iterator[Theorem]:
        least = [f(x) for x, f in (each.args for each in self._of_kind(n.Minimiser)) if _is_in(x, parts)]
        for f, mu in (formula.args for formula in self._of_kind(n.Convex)):
            for x, y in self._pairs(f, [*parts, *least]):
                yield from self._by(convexity.above_tangent(f=f, mu=mu, x=x, y=y))
        for f, L in (formula.args for formula in self._of_kind(n.Smooth)):
            for x, y in self._pairs(f, parts):
                yield from self._by(convexity.descent_lemma(f=f, L=L, x=x, y=y))
        for condition in self._of_kind(n.Minimiser) + self._of_kind(n.Subgradient):
            values = [x for x in self._points(condition.args[1], parts) if not same(x, condition.args[0])]
            yield from (fact for y in values for fact in self._said_at(condition, y))
        for condition in self._of_kind(n.Convex):
            for z, x, y in permutations(self._points(condition.left, parts), 3):
                if x.digest < y.digest and (share := _ratio(z - y, x - y)) is not None:
                    yield from self._said_at(condition, x, y, share)

    def _points(self, f: Term, parts: Sequence[Term]) -> list[Term]:
        return _distinct(at[1] for atom in parts if (at := self._point(atom)) and at[0] is normal(f))[:_MOST_POINTS]

    def _sets(self, parts: Sequence[Term], goal: Term) -> Iterator[Theorem]:
        near = frozenset().union(*map(leaves, parts))

        def members(K: Term) -> list[Term]:
            stated = [formula.arg for formula in self._of_kind(n.App) if same(formula.function, K)]
            return [y for y in stated if leaves(y) <= near][:_MOST_POINTS]

        projections = [formula for formula in self._of_kind(n.Nearest) if leaves(formula.arg) <= near]
        for (p, K, x), (q, _, y) in combinations([formula.args for formula in projections], 2):
            yield from self._by(convexity.projection_is_nonexpansive(p=p, q=q, K=K, x=x, y=y))
        for condition in projections:
            p, K, x = condition.args
            for y in (y for y in members(K) if not same(y, p)):
                yield from self._by(convexity.projection_is_nearer(p=p, K=K, x=x, y=y))
                yield from self._by(convexity.obtuse_angle(p=p, K=K, x=x, y=y)) or self._said_at(condition, y)
        for condition in self._of_kind(n.DiameterAtMost):
            for x, y in combinations(members(condition.left), 2) if condition.right.free <= goal.free else ():
                yield from self._said_at(condition, x, y)
        for condition in self._of_kind(n.ConvexSet) if isinstance(goal, n.App) and goal.arg.sort == VECTOR else ():
            for x, y in combinations(members(condition.arg), 2):
                if (share := _ratio(goal.arg - y, x - y)) is not None:
                    yield from self._said_at(condition, x, y, share)

    def _gradient_sizes(self, parts: Sequence[Term], goal: Term) -> Iterator[Theorem]:
        least = [formula.args for formula in self._of_kind(n.Minimiser)]
        parts = [*parts, *[n.Gradient(f, x) for x, f in least]]
        for smooth in self._of_kind(n.Smooth):
            f, L = smooth.args
            for x, y in self._pairs(f, parts):
                yield from self._by(convexity.cocoercivity(f=f, L=L, x=x, y=y))
                yield from self._by(convexity.gradient_below_gap(f=f, L=L, x=x, y=y))
                if not any(isinstance(atom, n.App) and atom.sort == REAL for atom in opaque_atoms(goal)):
                    yield from self._said_at(smooth, x, y)
        for g, mu in (formula.args for formula in self._of_kind(n.Convex) if formula.right is not n.ZERO):
            for x, y in self._pairs(g, parts):
                is_divided = any(isinstance(part, n.Div) and part.right.free & mu.free for part in subterms(goal))
                form = convexity.gap_below_gradient if is_divided else convexity.gradient_above_gap
                yield from self._by(form(f=g, mu=mu, x=x, y=y))

    def bound_on_sum(self, x: Term) -> tuple[Term, list[Theorem]] | None:
        """For a multiple of a sum of vectors: the same multiple of the sum of their norms, which is no less."""
        match x:
            case n.Sum(i, low, high, body) if x.sort == VECTOR and low.sort == high.sort == INT:
                bound = n.Sum(i, low, high, n.Sqrt(n.Inner(body, body)))
                return bound, self._by(vectors.norm_of_sum(a=n.Lambda(i, body), low=low, high=high))
            case n.Mul(c, a) | n.Div(a, c) if inner := self.bound_on_sum(a):
                factor = c if isinstance(x, n.Mul) else 1 / c
                is_positive = self._premise(n.Ge(factor, 0))
                scaled = [*self._by(vectors.norm_of_multiple(c=factor, u=a)), *filter(None, [is_positive])]
                return (factor if is_positive else abs(factor)) * inner[0], inner[1] + scaled
        return None

    def _quadratic_forms(self, parts: Sequence[Term]) -> Iterator[Theorem]:
        """What the semidefinite order says at the vectors of the goal."""
        ends = []
        for atom in (atom for atom in parts if isinstance(atom, n.Inner)):
            letters = letters_of(atom.right)
            ends += [atom.left, *[word_of(letters[k:]) for k in range(1, len(letters))]]
        for v in _distinct(ends)[:_MOST_NORMS]:
            for condition in self._of_kind(n.Precedes):
                yield from self._said_at(condition, v)
            for A, d in (condition.args for condition in self._of_kind(n.Definite)):
                yield from self._by(matrices.definite_form(A=A, d=d, v=v))

    # Squares and norms

    def _completed_squares(self, goal: Term) -> Iterator[Theorem]:
        """The squares that a quadratic form with constant coefficients is the sum of, if it is semidefinite."""
        form: dict[tuple[Term, Term], Fraction] = {}
        for monomial, weight in polynomial(slack(goal) or n.ZERO).items():
            if len(monomial) == 1 == monomial[0][1] and isinstance(atom := monomial[0][0], n.Inner):
                u, v = (root, root) if (root := _root(atom)) else atom.args
                for pair in ((u, v), (v, u)):
                    form[pair] = form.get(pair, Fraction(0)) + weight / 2
        ends = list(dict.fromkeys(u for u, _ in form))[:_MOST_NORMS]
        for u, v in combinations(ends, 2) if len(ends) <= 4 else ():
            yield from (_square(u + v), _square(u - v))
        for place, pivot in enumerate(ends):
            if (size := form.get((pivot, pivot), 0)) > 0:
                row = {v: form.get((pivot, v), Fraction(0)) / size for v in ends[place:]}
                yield _square(weighted_sum([(n.Num(share), v) for v, share in row.items() if share]))
                form = {(u, v): form.get((u, v), Fraction(0)) - size * row[u] * row[v] for u in row for v in row}

    @staticmethod
    def _normed(parts: Sequence[Term]) -> list[Term]:
        """The vectors and matrices whose length is taken, and not only its square."""
        return _distinct(filter(None, (_root(x.arg) or _gathered(x.arg) for x in parts if isinstance(x, n.Sqrt))))

    def _taken_apart(self, parts: Sequence[Term], rewriter: Rewriter) -> Iterator[Theorem]:
        """Each norm of a sum, multiple or product, against those of its parts."""
        equations = [formula.args for formula in self._stated if is_equation(formula)]
        equations = [pair for pair in equations if not any(isinstance(x, n.Identity) for x in subterms(*pair))]
        equations = [pair for pair in equations if any(isinstance(x, n.MatMul) for x in pair)] or equations
        pending = [(x, False) for x in self._normed(parts)]
        pending += [(atom.arg, True) for atom in parts if isinstance(atom, n.OperatorNorm)]
        whole = {normal(x) for x, _ in pending}
        pending += [(unfold_all(b), is_operator) for x, is_operator in pending for pair in equations
                    for a, b in (pair, pair[::-1]) if same(a, x)]  # fmt: skip
        for A, v in product([x for x, is_operator in pending if is_operator], self._normed(parts)):
            if v.sort == VECTOR and any(same(sign * (A @ v), x) for x in whole for sign in (n.ONE, -n.ONE)):
                yield axioms.operator_norm_bounds(A, v)
        first = len(pending)
        for place, (x, is_operator) in enumerate(pending):
            if x.sort == MATRIX and not is_operator and normal(n.OperatorNorm(x)) in parts:
                yield from self._by(matrices.operator_norm_le_frobenius(A=x))
            if place < first or normal(x) not in whole:
                found, inside = self._operator_parts(x) if is_operator else self._parts(x)
                yield from found
                pending += [(y, is_operator or (y.sort == MATRIX and x.sort == VECTOR)) for y in inside]
            if is_operator and any(isinstance(atom, n.Trace) for atom in parts):
                yield from self._by(matrices.operator_norm_le_frobenius(A=x))

    def _parts(self, x: Term) -> tuple[list[Theorem], Sequence[Term]]:
        match x:
            case n.Add(a, b) | n.Sub(a, b):
                other = b if isinstance(x, n.Add) else -b
                is_vector = x.sort == VECTOR
                return self._by(
                    vectors.triangle(u=a, v=other) if is_vector else matrices.frobenius_of_sum(A=a, B=other)
                ), x.args
            case n.Neg(a):
                return [], [a]
            case n.Mul(c, a) | n.Div(a, c) if x.sort == VECTOR:
                return self._by(vectors.norm_of_multiple(c=c if isinstance(x, n.Mul) else 1 / c, u=a)), [a]
            case n.MatMul(A, v) if x.sort == VECTOR:
                return [axioms.operator_norm_bounds(A, v)], x.args
            case n.Sum() if found := self.bound_on_sum(x):
                return found[1], []
        return [], []

    def _operator_parts(self, x: Term) -> tuple[list[Theorem], Sequence[Term]]:
        signs = [logic.split(axioms.operator_norm_bounds(x, n.ZeroVector()))[0]]
        match x:
            case n.Add(a, b) | n.Sub(a, b):
                return self._by(matrices.operator_norm_of_sum(A=a, B=b if isinstance(x, n.Add) else -b)), x.args
            case n.Neg(a):
                return [], [a]
            case n.Mul(c, a) | n.Div(a, c):
                return self._by(matrices.operator_norm_of_multiple(c=c if isinstance(x, n.Mul) else 1 / c, A=a)), [a]
            case n.MatMul(a, b):
                return self._by(matrices.operator_norm_of_product(A=a, B=b)), x.args
            case n.Transpose(a):
                return [fact for y in (a, x) for fact in self._by(matrices.operator_norm_of_transpose(A=y))], [a]
        return signs, []

    def _triangles(self, parts: Sequence[Term], own: Sequence[Term], rewriter: Rewriter) -> Iterator[Theorem]:
        """Of three normed vectors, one of them in the goal, that add up to zero with the right signs."""
        ours, sides = {*map(normal, self._normed(own))}, [x for x in self._normed(parts) if x.sort == VECTOR]
        sides = _distinct(map(rewriter.result, sides))[:_MOST_NORMS]
        for a, b, c in combinations(sides, 3):
            for second, third in ((b, c), (b, -c), (-b, c), (-b, -c)):
                if not polynomial(a + second + third) and not ours.isdisjoint(map(normal, (a, b, c))):
                    for u, v in combinations((a, second, third), 2):
                        yield from self._by(vectors.triangle(u=u, v=v))

    def _cauchy_schwarz(self, parts: Sequence[Term], own: Sequence[Term], rewriter: Rewriter) -> Iterator[Theorem]:
        """At the inner products that the goal writes, or that it has multiplied out; failing those, at the facts'."""

        def written(some: Sequence[Term]) -> list[Term]:
            products = [atom for atom in some if isinstance(atom, n.Inner | n.Trace) and not _root(atom)]
            return [atom for atom in products if any(map(leaves, atom.args))]

        whole = [atom for atom in written(own) if normal(atom) is not atom]
        normed, present = [x for x in self._normed(parts) if x.sort == VECTOR][:_MOST_NORMS], {*map(normal, own)}
        pairs = [n.Inner(u, v) for u, v in combinations(normed, 2) if not isinstance(normal(n.Inner(u, v)), n.Inner)]
        whole += [pair for pair in pairs if opaque_atoms(pair) <= present]
        covered = frozenset().union(*map(opaque_atoms, whole))
        chosen = whole + [atom for atom in written(own) if atom not in covered]
        for atom in _distinct(chosen or written(parts))[:_MOST_POINTS]:
            match atom:
                case n.Inner(u, v):
                    yield from (*self._by(vectors.cauchy_schwarz(u=u, v=v)), _square(u), _square(v))
                    if any(isinstance(part, n.OperatorNorm) for part in parts):
                        yield from self._taken_apart([n.Sqrt(n.Inner(x, x)) for x in (u, v)], rewriter)
                case n.Trace(n.MatMul(A, B)):
                    A = normal(n.Transpose(A))
                    yield from (*self._by(matrices.cauchy_schwarz_for_matrices(A=A, B=B)), _square(A), _square(B))
