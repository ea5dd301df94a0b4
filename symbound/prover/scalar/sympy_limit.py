"""Asking SymPy for a proposal: a limit on its work, and the ratio from which Gosper's algorithm starts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

import sympy

from symbound.prover.scalar.context import Failed
from symbound.support.budget import spend

_MOST_CALLS, _CHARGE = 600_000, 30_000  # calls of Python functions that SymPy may make; ticks for one proposal


class _TooLong(BaseException):
    """SymPy catches every `Exception` somewhere."""


@contextmanager
def limited() -> Iterator[None]:
    """SymPy has no limit of its own. Calls are counted, not seconds, so that load changes nothing."""
    calls, outer = 0, sys.gettrace()

    def count(frame: FrameType, *_: object) -> None:
        nonlocal calls
        # A generator that is being closed would swallow the exception.
        if (calls := calls + 1) > _MOST_CALLS and not frame.f_code.co_flags & CO_GENERATOR:
            raise _TooLong

    spend(_CHARGE)
    sys.settrace(count)
    try:
        yield
    except _TooLong:
        spend(20 * _CHARGE)
        raise Failed from None
    except (
        ArithmeticError,
        AttributeError,
        NotImplementedError,
        TypeError,
        ValueError,
        sympy.polys.BasePolynomialError,
    ):
        raise Failed from None
    finally:
        sys.settrace(outer)


def ratio_of(f: Any, k: Any) -> Any:
    """Of a term to the one before it, if that is rational."""
    ratio = sympy.S.One
    for part in sympy.Mul.make_args(f):
        base, power = part.as_base_exp()
        if power.has(k) and not base.has(k):
            ratio *= base ** sympy.expand(power.subs(k, k + 1) - power)
        elif part.has(k):
            ratio *= part.subs(k, k + 1) / part
    ratio = sympy.factor(sympy.expand_func(ratio.rewrite(sympy.gamma)))
    return ratio if ratio.is_rational_function(k) else None
