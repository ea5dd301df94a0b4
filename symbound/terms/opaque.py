"""How a term looks to SymPy: an expression that it may carry about, but never rewrite or compute with."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn

import sympy

from symbound.support.errors import InputError

if TYPE_CHECKING:
    from symbound.terms.base import Term


def _refuse(*_: object, **__: object) -> NoReturn:
    """SymPy would take the term for a constant, and answer wrongly."""
    raise InputError(
        "SymPy cannot compute with symbound's terms: call .doit() on each, as in sympy.solve(f.doit(), t.doit())"
    )


class _Variables(set[Any]):
    def __contains__(self, symbol: object) -> bool:
        if isinstance(symbol, sympy.Symbol) and any(variable.name == symbol.name for variable in self):
            _refuse()
        return super().__contains__(symbol)


class Opaque(sympy.Expr):  # type: ignore[misc]
    _op_priority = 1000.0
    _iterable = False
    is_commutative = True
    is_number = False

    coeff = is_constant = series = nseries = has_free = has_xfree = _refuse
    _pythoncode = _numpycode = _mpmathcode = _ccode = _refuse
    _diff_wrt = property(_refuse)

    @property
    def func(self) -> Any:
        from symbound.terms.sympy_bridge import as_term

        return lambda *args: self.rebuild(*map(as_term, args))

    @property
    def free_symbols(self) -> set[Any]:
        return _Variables(self.free)

    def extract_multiplicatively(self, factor: object) -> None:
        """SymPy's functions ask this of their argument, with factors such as I that no term can hold."""

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self._label(), *self.args)

    def _sympystr(self, printer: object) -> str:
        return f"({self})" if self.args else str(self)

    def _latex(self, printer: object) -> str:
        import symbound  # the printer is in a higher layer, which the package loads on demand

        return str(symbound.latex(self))

    def doit(self: Any, **hints: object) -> Any:
        """Ordinary SymPy, which evaluates and so may forget where the term is defined."""
        from symbound.terms.inspection import is_scalar
        from symbound.terms.sympy_bridge import to_sympy

        return to_sympy(self).doit(**hints) if self.height and is_scalar(self) else to_sympy(self)

    def subs(self: Any, *args: Any, **options: object) -> Term:
        """Replace free variables or whole subterms, all at once and without capture."""
        from symbound.terms.substitution import replace, substitute
        from symbound.terms.sympy_bridge import as_term

        pairs = [args] if len(args) == 2 else args[0].items() if isinstance(args[0], Mapping) else args[0]
        by_name = {variable.name: variable for variable in self.free}
        named = (str, sympy.Symbol)
        changes = {by_name.get(str(old)) if isinstance(old, named) else as_term(old): new for old, new in pairs}
        if any(isinstance(new, sympy.Dummy) for new in changes.values()):  # this is how SymPy's solvers begin
            _refuse()
        values: dict[Any, Term] = {old: as_term(new) for old, new in changes.items() if old is not None}
        return substitute(self, values) if values.keys() <= self.free else replace(self, values)

    def _eval_subs(self, old: object, new: object) -> Term:
        return self.subs(old, new)

    def _xreplace(self, rule: Any) -> tuple[Term, bool]:
        result = self.subs({old: new for old, new in rule.items() if isinstance(old, Opaque)})
        return result, result is not self
