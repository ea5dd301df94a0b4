"""Terms handed to SymPy with the signs that they seem to have, and its results as a lecturer would write them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice, product
from typing import Any

import sympy

from symbound.questions.region import Region
from symbound.support.budget import spend
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms
from symbound.theories.solving import undo
from symbound.theories.sympy_bridge import as_term, to_sympy

_DEPTH = 3  # of the sums within sums that are tried in several forms
_LARGEST = 150  # operations in an expression that is still worth rewriting or solving
_MOST_BRANCHES = 8
_CALL = 20_000  # ticks for a call of SymPy


class Algebra:
    """A logarithm or a bracket that holds no unknown goes under a name, so that SymPy cannot take it apart."""

    def __init__(self, region: Region, *unknowns: n.Var) -> None:
        self._region, self._unknowns = region, frozenset(unknowns)
        self._terms: dict[Any, Term] = {}  # what each symbol stands for
        self._logs: dict[Any, Any] = {}  # the argument of each symbol that stands for a logarithm
        self._sums: dict[Any, Any] = {}
        self._shortest: dict[Any, Term] = {}

    # Into SymPy

    def symbol(self, term: Term) -> Any:
        name = term.name if isinstance(term, n.Var) else f"~{len(self._terms):03}"  # these come last in a product
        symbol = next((symbol for symbol, known in self._terms.items() if known is term), None)
        if symbol is None:
            symbol = sympy.Symbol(name, **{"positive" if self._region.sign(term) > 0 else "real": True})
            self._terms[symbol] = term
        return symbol

    def expression(self, term: Term, *, is_factor: bool = False) -> Any:
        is_fixed = self._unknowns.isdisjoint(term.free)
        if isinstance(term, n.Binder) and not is_fixed:
            return self._closed(term)
        if isinstance(term, n.Var | n.Binder) or (
            is_fixed and term.free and isinstance(term, n.Factorial | n.Binomial)
        ):
            return self.symbol(term)
        if is_fixed and isinstance(term, n.Log):
            return self._log(self._revealed(self.expression(term.arg)))
        args = [self.expression(arg, is_factor=isinstance(term, n.Mul | n.Div | n.Pow | n.Sqrt)) for arg in term.args]
        if any(arg.sort == n.TRUE.sort for arg in term.args):
            return to_sympy(term).xreplace({to_sympy(x): self.symbol(x) for x in term.free})
        if isinstance(term, n.Pow) and args[1].is_number and abs(args[1]) > _LARGEST:
            raise InputError(f"`{term}` is too large to work out")
        holes = [n.Var(f"%{place}") for place in range(len(args))]
        shape = to_sympy(term.rebuild(*holes) if args else term)
        if isinstance(shape, Term):
            raise InputError(f"`{term}` has no closed form")
        whole = shape.xreplace(dict(zip(map(to_sympy, holes), args, strict=True)))
        if is_factor and is_fixed and term.free and isinstance(term, n.Add | n.Sub) and self._region.sign(term) > 0:
            self._sums[self.symbol(term)] = self._revealed(whole)
            return self.symbol(term)
        return whole

    def _closed(self, term: Term) -> Any:
        """Of a sum or an integral whose body is a polynomial. For others SymPy may take very long."""
        shape = to_sympy(term).xreplace({to_sympy(x): self.symbol(x) for x in term.free})
        if not (isinstance(shape, sympy.Sum | sympy.Integral) and shape.function.is_polynomial(*shape.variables)):
            raise InputError(f"`{term}` has no closed form")
        return shape.doit()

    def _log(self, argument: Any) -> Any:
        """log(1/delta) for -log(delta)."""
        argument = sympy.factor(argument, deep=False) if argument.is_Add else argument
        if argument == 1 or argument == sympy.E or isinstance(argument, sympy.exp):
            return sympy.log(argument)
        side = self._region.sign(self.plain(argument) - 1) or 1
        symbol = self.symbol(n.Log(self._best(argument**side, 1)))
        self._logs[symbol] = argument**side
        return side * symbol

    def _revealed(self, expression: Any) -> Any:
        return expression.xreplace(self._sums)

    # Solving

    def solutions(self, left: Term, right: Term, x: n.Var) -> Iterator[Any]:
        """Expressions for x that may make the sides equal."""
        if x in right.free:
            left, right = (right, left) if x not in left.free else (left - right, n.ZERO)
        steps = undo(left, right, x) if sum(x in arg.free for arg in left.args) == 1 and not left.height else []
        for inner, target in steps:
            yield from self.solutions(inner, target, x) if x in inner.free else ()
        if not steps:
            with suppress(InputError):
                yield from self.roots(self.expression(left) - self.expression(right), self.symbol(x))

    def roots(self, expression: Any, x: Any) -> list[Any]:
        if sympy.count_ops(expression) > _LARGEST or expression.has(sympy.floor, sympy.ceiling, sympy.factorial):
            return []
        spend(_CALL)
        powers = [power.exp for power in expression.atoms(sympy.Pow) if power.base == x and power.exp.is_Rational]
        degree = math.lcm(*[power.q for power in powers]) if x.is_positive else 1
        top = sympy.fraction(sympy.together(expression.xreplace({x: x**degree})))[0]
        if top.is_polynomial(x):
            return [root**degree for root in _polynomial_roots(top, x)]
        if any(x in part.free_symbols for part in top.atoms(sympy.Abs, sympy.Max, sympy.Min, sympy.Piecewise)):
            return []
        try:
            return [
                root**degree for root in sympy.solve(top, x, check=False, simplify=False, cubics=False, quartics=False)
            ]
        except (NotImplementedError, TypeError, ValueError, sympy.PolynomialError):
            return []

    # Out of SymPy

    def plain(self, expression: Any) -> Term:
        """As it stands. Raises `InputError` if it is no closed form of ours."""
        names = {symbol: n.Var(symbol.name) for symbol in expression.free_symbols}
        return replace(as_term(expression, names.values()), {x: self._terms[symbol] for symbol, x in names.items()})

    def written(self, expression: Any) -> Term:
        """The shortest of several forms."""
        spend(_CALL)
        whole = self._revealed(expression.xreplace({name: sympy.log(arg) for name, arg in self._logs.items()}))
        kept = expression.replace(sympy.log, lambda argument: self._log(self._revealed(argument)))
        forms = dict.fromkeys(
            [kept, self._revealed(kept), whole.replace(sympy.log, self._split), *_rationalised(self._revealed(kept))]
        )
        if any(not power.exp.is_number for power in whole.atoms(sympy.Pow)):
            forms[_merged_powers(self._revealed(kept))] = None
        if whole.has(sympy.cosh, sympy.sinh, sympy.tanh) and whole.has(sympy.log):
            forms[whole.rewrite(sympy.exp).expand(log=False).replace(sympy.log, self._split)] = None
        return _shortest(self._best(form, 0) for form in forms)

    def _split(self, argument: Any) -> Any:
        """The logarithm as a sum, over the factors of its argument."""
        total = sympy.S.Zero
        for factor in sympy.Mul.make_args(sympy.factor(argument)):
            base, power = factor.as_base_exp()
            if base.is_Rational:
                total += power * sum(
                    k * self._log(sympy.Integer(p)) for p, k in sympy.factorrat(abs(base), limit=100).items()
                )
            else:
                total += power * self._log(-base if self._region.sign(self.plain(base)) < 0 else base)
        return total

    def _best(self, expression: Any, depth: int) -> Term:
        if expression not in self._shortest:
            forms = [expression]
            if depth < _DEPTH and expression.has(sympy.Add) and sympy.count_ops(expression) <= _LARGEST:
                spend(_CALL // 4)
                expanded = sympy.expand(expression, power_exp=False, log=False)
                forms += [expanded, sympy.factor_terms(expanded), _factored(expression), *self._joined(expanded)]
            self._shortest[expression] = _shortest(self._term(form, depth + 1) for form in dict.fromkeys(forms))
        return self._shortest[expression]

    def _joined(self, total: Any) -> Iterator[Any]:
        """The sum with one logarithm for all that have the same coefficient, up to a number."""
        logs = sorted(total.free_symbols & self._logs.keys(), key=lambda log: (self._logs[log].is_number, log.name))
        coefficients = {log: _factored(total.diff(log)) for log in logs}
        if not logs or any(coefficient.has(*logs) for coefficient in coefficients.values()):
            return
        groups: dict[Any, Any] = {}
        for log, coefficient in coefficients.items():
            for known in groups if self._logs[log].is_number else ():  # log(2) may belong to several
                if (share := sympy.expand(coefficient / known).as_coeff_Add()[0]).is_Integer and abs(share) < 9:
                    groups[known] *= self._logs[log] ** share
                    coefficient = _factored(coefficient - share * known)
            ratios = ((known, _factored(coefficient / known)) for known in groups)
            known, ratio = next(((k, r) for k, r in ratios if r.is_Integer and abs(r) < 9), (coefficient, 1))
            groups[known] = groups.get(known, 1) * self._logs[log] ** ratio
        rest = total.xreplace(dict.fromkeys(logs, sympy.S.Zero))
        joined = sympy.Add(rest, *[coefficient * self._log(argument) for coefficient, argument in groups.items()])
        yield from (joined, sympy.factor_terms(joined), sympy.together(joined))

    def _term(self, expression: Any, depth: int) -> Term:
        if expression.is_Add:
            parts = [_signed(self._term(part, depth)) for part in expression.as_ordered_terms()]
            (is_negative, first), *rest = sorted(parts, key=lambda part: (part[0], part[1] is not n.ONE))
            return reduce(lambda a, b: a - b[1] if b[0] else a + b[1], rest, _negated(first) if is_negative else first)
        if isinstance(expression, sympy.exp) and not expression.exp.is_Rational:
            return n.Exp(self._best(expression.args[0], depth))
        if not (expression.is_Mul or expression.is_Pow or expression.is_Rational or isinstance(expression, sympy.exp)):
            return self.plain(expression)
        number, powers = sympy.S.One, []
        for factor in expression.as_ordered_factors():
            is_power = factor.is_Pow or (isinstance(factor, sympy.exp) and factor.exp.is_Rational)
            base, power = factor.as_base_exp() if is_power else (factor, sympy.S.One)
            if base.is_Add and power.is_Integer and self._region.sign(self.plain(base)) < 0:
                number, base = number * (-1) ** power, -base
            if base.is_Rational and power.is_Rational:
                number *= factor
            else:
                powers.append((base, power))
        size = _shortest(self._products(abs(number), powers, depth))
        return _negated(size) if number < 0 else size

    def _products(self, number: Any, powers: list[tuple[Any, Any]], depth: int) -> Iterator[Term]:
        """sqrt(L/(2*m)) and 3*(T/2)**(2/3), besides the forms in which each factor has its own root."""
        ratio, surd = number.as_coeff_Mul()
        surds = [factor.as_base_exp() for factor in sympy.Mul.make_args(surd) if factor != 1]
        roots = [(base, power) for base, power in powers if power.is_Rational and power.q > 1]
        yield self._quotient(ratio, [*surds, *powers], depth)
        if roots or surds:
            whole = [pair for pair in powers if pair not in roots]
            degree = math.lcm(*[power.q for _, power in roots + surds])
            for top in dict.fromkeys([1, math.gcd(*[int(power * degree) for _, power in roots]) or 1]):
                share = sympy.Rational(top, degree)
                for inside in _under_root(number, share):
                    if roots or inside.q == 1:
                        radicand = self._quotient(inside, [(base, power / share) for base, power in roots], depth)
                        yield self._quotient(number / inside**share, [*whole, (radicand, share)], depth)

    def _quotient(self, ratio: Any, powers: list[tuple[Any, Any]], depth: int) -> Term:
        above: list[Term] = [n.Num(ratio.p)] * (ratio.p != 1)
        below: list[Term] = [n.Num(ratio.q)] * (ratio.q != 1)
        for base, power in powers:
            side, power = (below, -power) if power.could_extract_minus_sign() else (above, power)
            part = base if isinstance(base, Term) else self._best(base, depth)
            side.append(part if power == 1 else n.Sqrt(part) if 2 * power == 1 else part ** self._best(power, depth))
        top, bottom = (reduce(n.Mul, sorted(_factors(side), key=_rank) or [n.ONE]) for side in (above, below))
        return top / bottom if below else top


def branches(formula: Term, x: n.Var) -> list[Term]:
    """The smooth formulas of which it is made."""
    kinks = [part for part in subterms(formula) if isinstance(part, n.Abs | n.Min | n.Max) and x in part.free]
    if not kinks:
        return [formula]
    sides = (kinks[0].arg, -kinks[0].arg) if isinstance(kinks[0], n.Abs) else kinks[0].args
    found = (branch for side in sides for branch in branches(replace(formula, {kinks[0]: side}), x))
    return list(islice(found, _MOST_BRANCHES))


def rewritten(term: Term, region: Region) -> Term:
    algebra = Algebra(region)
    with suppress(InputError):
        return algebra.written(algebra.expression(term))
    return term


def _merged_powers(expression: Any) -> Any:
    merged = sympy.powsimp(sympy.powdenest(sympy.expand_power_base(expression), force=True), combine="exp")
    return merged.replace(sympy.Pow, lambda base, power: base ** _factored(power))


def _rationalised(expression: Any) -> Iterator[Any]:
    """Factored as a fraction in its root, if it has one and some letter can be written in terms of that."""
    expression = expression.replace(
        lambda part: part.is_Pow and part.base.is_Add, lambda power: sympy.factor_terms(power.base) ** power.exp
    )
    expression = sympy.expand_power_base(expression)
    roots = {power.base for power in expression.atoms(sympy.Pow) if power.exp.is_Rational and power.exp.q == 2}
    if len(sums := [root for root in roots if root.is_Add]) == 1:
        w, squares = sympy.Dummy(positive=True), {x: x**2 for x in roots if x.is_Symbol and x.is_positive}
        for x in sorted(sums[0].free_symbols - squares.keys(), key=str):
            if not (rise := sums[0].diff(x)).has(x):
                inside = expression.subs(sums[0], w**2).subs(x, (w**2 - sums[0].subs(x, 0)) / rise)
                factored = _factored(inside.xreplace(squares)).xreplace({x: sympy.sqrt(x) for x in squares})
                yield factored.xreplace({w: sympy.sqrt(sums[0])})


def _polynomial_roots(polynomial: Any, x: Any) -> Iterator[Any]:
    """Of each factor that is linear, quadratic or has two terms. The rest have no form that anyone would use."""
    for factor in sympy.Mul.make_args(_factored(polynomial)):
        match sympy.Poly(factor.as_base_exp()[0], x).all_coeffs() if factor.has(x) else []:
            case [a, *middle, c] if not any(middle):
                root = (-c / a) ** sympy.Rational(1, len(middle) + 1)
                yield from (root, -root) if len(middle) % 2 else (root,)
            case [a, b, c]:
                a, b, c = (-a, -b, -c) if a.could_extract_minus_sign() else (a, b, c)
                yield from ((side * sympy.sqrt(b**2 - 4 * a * c) - b) / (2 * a) for side in (1, -1))


def _factored(expression: Any) -> Any:
    try:
        return sympy.factor(expression)
    except sympy.PolynomialError:
        return expression


def _under_root(number: Any, share: Any) -> list[Any]:
    """Fractions whose power `share` is a rational multiple of the number."""
    primes = [p for factor in number.atoms(sympy.Pow) for p in sympy.factorrat(factor.base, limit=100)]
    choices = [[sympy.Integer(p) ** k for k in range(1 - share.q, share.q)] for p in sorted({*primes})[:2]]
    tried = [*[sympy.Mul(*some) for some in product(*choices)], number ** (1 / share)] if share.q < 9 else []
    return [inside for inside in tried if inside.is_Rational and (number / inside**share).is_Rational]


def _factors(parts: list[Term]) -> list[Term]:
    return [each for part in parts for each in (_factors([*part.args]) if isinstance(part, n.Mul) else [part])]


def _rank(factor: Term) -> int:
    """Numbers, letters, brackets, and then functions."""
    base = factor.left if isinstance(factor, n.Pow) and isinstance(factor.right, n.Num) else factor
    kinds = (n.Num, n.Euler | n.Pi, n.Var, n.Add | n.Sub)
    return next((place for place, kind in enumerate(kinds) if isinstance(base, kind)), len(kinds))


def _negated(term: Term) -> Term:
    """With the sign on the first factor, where it needs no bracket."""
    if isinstance(term, n.Mul | n.Div):
        return term.rebuild(_negated(term.left), term.right)
    return term.arg if isinstance(term, n.Neg) else -term


def _signed(term: Term) -> tuple[bool, Term]:
    first = term
    while isinstance(first, n.Mul | n.Div):
        first = first.left
    return (True, _negated(term)) if isinstance(first, n.Neg) else (False, term)


def _shortest(terms: Iterator[Term]) -> Term:
    """A second logarithm, or a fraction within a fraction, is harder to read than its length says."""

    def cost(term: Term) -> int:
        text = str(term)
        return (
            len(text)
            + 2 * text.count("log(")
            + text.count("/")
            + 4 * sum(isinstance(part, n.Div) and _has_fraction(part) for part in subterms(term))
        )

    return min(terms, key=cost)


def _has_fraction(term: Term) -> bool:
    return any(
        isinstance(arg, n.Div) or (isinstance(arg, n.Add | n.Sub | n.Mul | n.Neg) and _has_fraction(arg))
        for arg in term.args
    )
