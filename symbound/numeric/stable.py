"""Rewriting a formula so that floats lose fewer digits on it.

Each rule is a theorem: wherever its right side has a value, its left side has the same one. So a rule needs no
hypotheses, and a point at which the stable form has no value is simply computed from the written form.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts
from symbound.theories.operators import ONE, Exp, Log, Log2

Bindings = dict[n.Var, Term]
c, w, x, y, z = map(n.Var, "cwxyz")


@dataclass(frozen=True)
class Rewrite:
    written: Term
    stable: Term
    helps: Callable[[Bindings], bool] = lambda _: True

    def __str__(self) -> str:
        return f"{self.written} = {self.stable}"


def _varies(found: Bindings) -> bool:
    """Whether the exponent y can be large. A small fixed power does no harm."""
    exponent = found[y]
    return not isinstance(exponent, n.Num) or exponent.value > 100


def _both_vary(found: Bindings) -> bool:
    return _varies(found) and _varies({y: found[w]})


def _overflows(term: Term) -> bool:
    if isinstance(term, n.Mul | n.Div):
        return any(map(_overflows, term.args))
    return isinstance(term, Exp) or (isinstance(term, n.Pow) and _varies({y: term.right}))


def _part_overflows(found: Bindings) -> bool:
    return any(map(_overflows, found.values()))


# Code is generated with log1p for log(1 + x), and with expm1 for exp(x) - 1.
REWRITES = (
    Rewrite(n.Euler() ** x, Exp(x)),
    Rewrite(Log(x + 1), Log(1 + x), lambda found: found[x] is not ONE),
    Rewrite(Log(1 - x), Log(1 + -x)),
    Rewrite(ONE - Exp(x), -(Exp(x) - 1)),
    Rewrite((ONE + x) ** y, Exp(y * Log(1 + x)), _varies),
    Rewrite((x + 1) ** y, Exp(y * Log(1 + x)), _varies),
    Rewrite((ONE - x) ** y, Exp(y * Log(1 + -x)), _varies),
    Rewrite(x**y - 1, Exp(y * Log(x)) - 1, _varies),
    Rewrite(ONE - x**y, -(Exp(y * Log(x)) - 1), _varies),
    Rewrite(x**y * Exp(z), Exp(y * Log(x) + z), _varies),
    Rewrite(c * x**y * Exp(z), c * Exp(y * Log(x) + z), _varies),
    Rewrite(x**y * z**w, Exp(y * Log(x) + w * Log(z)), _both_vary),
    Rewrite(c * x**y * z**w, c * Exp(y * Log(x) + w * Log(z)), _both_vary),
    Rewrite(Log(1 / x), -Log(x)),
    Rewrite(Log2(1 / x), -Log2(x)),
    Rewrite(Log(Exp(x)), x),
    Rewrite(Log(x**y), y * Log(x), _varies),
    Rewrite(Log2(x**y), y * Log2(x), _varies),
    Rewrite(Log(x * z), Log(x) + Log(z), _part_overflows),
    Rewrite(Log(x / z), Log(x) - Log(z), _part_overflows),
)


def stable_form(term: Term) -> tuple[Term, tuple[Rewrite, ...]]:
    """The rewritten term, and the rules that it took."""
    used: dict[Rewrite, None] = {}

    @cache
    def rewritten(part: Term) -> Term:
        part = part.rebuild(*map(rewritten, part.args)) if part.args else part
        for rule in REWRITES:
            found: Bindings = {}
            if _matches(rule.written, part, found) and rule.helps(found):
                used[rule] = None
                return rewritten(substitute(rule.stable, found))
        return part

    return rewritten(term), tuple(used)


def _matches(pattern: Term, term: Term, found: Bindings) -> bool:
    if isinstance(pattern, n.Var):
        return found.setdefault(pattern, term) is term
    if not pattern.args:
        return pattern is term
    return type(pattern) is type(term) and all(
        _matches(part, arg, found) for part, arg in zip(pattern.args, term.args, strict=True)
    )


@cache
def is_proved(rule: Rewrite) -> bool:
    """Whether the kernel accepts a proof of the rule."""
    from symbound.kernel.logic import assume
    from symbound.prover.scalar import prove_scalar

    facts = [assume(condition) for condition in conjuncts(defined(rule.stable))]
    goals = [*conjuncts(defined(rule.written)), n.Eq(rule.written, rule.stable)]
    return all(prove_scalar(goal, facts, Budget(60)) is not None for goal in goals)
