"""What all terms share: they are SymPy expressions that never evaluate, and equal terms are one object."""

from __future__ import annotations

import atexit
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, ClassVar, Self, cast
from weakref import WeakValueDictionary
from zlib import crc32

from symbound.support.errors import InputError
from symbound.terms.opaque import Opaque
from symbound.terms.sorts import BOOL, Sort

_interned: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
atexit.register(_interned.clear)  # later on, comparing its keys would need modules that are gone
_CLASSES: dict[str, type[Term]] = {}


@lru_cache(maxsize=1 << 12)
def _checksum(label: str) -> int:
    return crc32(label.encode())


def _operator(name: str, *, swapped: bool = False) -> Callable[[Term, object], Term]:
    def apply(self: Term, other: object) -> Term:
        return _CLASSES[name](other, self) if swapped else _CLASSES[name](self, other)

    return apply


class Term(Opaque):
    """A formula as written. `==` compares written forms; write `Eq(a, b)` for an equation."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    args: tuple[Term, ...]
    sort: Sort
    free: frozenset[Any]  # of variables
    digest: int  # orders terms in the same way in every run
    height: int  # how deeply binders nest inside
    data: tuple[Any, ...] = ()  # what identifies a node besides its class and arguments

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _CLASSES.setdefault(cls.__name__, cls)

    def __new__(cls, *args: Any) -> Self:
        for arg in args:
            if not isinstance(arg, Term):
                args = tuple(map(_convert, args))
                break
        return cls._make((), args)

    @classmethod
    def _make(cls, data: tuple[Any, ...], args: tuple[Term, ...]) -> Self:
        key = (cls, data, *map(id, args))
        if (node := _interned.get(key)) is None:
            if cls.__subclasses__():  # the rules would take a bare Fold for a sum here and for a product there
                raise InputError(f"{cls.__name__} is a family of terms, not a term")
            node = Opaque.__new__(cls, *args)
            if len(data) + len(args) != len(cls.__match_args__):
                raise InputError(f"{cls.__name__} takes {len(cls.__match_args__)} arguments, not {len(args)}")
            node.__dict__.update(zip(cls.__match_args__, data + args, strict=True), data=data)
            node.free = frozenset().union(*[arg.free for arg in args])
            node.height = max([arg.height for arg in args], default=0)
            node.digest = hash((_checksum(node._label()), *[arg.digest for arg in args]))
            node.sort = node._check()
            node = _interned.setdefault(key, node)
        return cast(Self, node)

    def _label(self) -> str:
        return type(self).__name__

    def _check(self) -> Sort:
        """Refuse arguments of the wrong sort, and give the node's own."""
        raise NotImplementedError

    def rebuild(self, *args: Term) -> Term:
        """The same kind of node over other arguments."""
        return self._make(self.data, args)

    def __hash__(self) -> int:
        return self.digest

    __eq__, __ne__ = object.__eq__, object.__ne__

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return type(self)._make, (self.data, self.args)

    def __bool__(self) -> bool:
        if self.sort == BOOL:
            raise InputError(
                f"`{self}` is a formula, not True or False: join conditions with & and |, as in (0 < x) & (x < 1)"
            )
        return True

    __add__, __radd__ = _operator("Add"), _operator("Add", swapped=True)
    __sub__, __rsub__ = _operator("Sub"), _operator("Sub", swapped=True)
    __mul__, __rmul__ = _operator("Mul"), _operator("Mul", swapped=True)
    __truediv__, __rtruediv__ = _operator("Div"), _operator("Div", swapped=True)
    __pow__, __rpow__ = _operator("Pow"), _operator("Pow", swapped=True)
    __le__, __lt__, __ge__, __gt__ = _operator("Le"), _operator("Lt"), _operator("Ge"), _operator("Gt")
    __and__, __or__, __rshift__ = _operator("And"), _operator("Or"), _operator("Implies")
    __getitem__ = _operator("App")

    def __xor__(self, other: object) -> Term:
        raise InputError("`^` is not a power in Python: write `**`, as in x**2")

    __rxor__ = __xor__

    def __neg__(self) -> Term:
        return _CLASSES["Neg"](self)

    def __abs__(self) -> Term:
        return _CLASSES["Abs"](self)

    def __invert__(self) -> Term:
        return _CLASSES["Not"](self)

    def __call__(self, *arguments: object) -> Term:
        result = self
        for argument in arguments:
            result = _CLASSES["App"](result, argument)
        return result

    def __iter__(self) -> Iterator[Term]:
        # Without this, Python would index a sequence for ever.
        raise TypeError(f"`{self}` is a single term and cannot be unpacked")

    def __str__(self) -> str:
        from symbound.terms.text import plain

        return plain(self)

    __repr__ = __str__


def _convert(value: object) -> Term:
    from symbound.terms.sympy_bridge import as_term

    return as_term(value)
