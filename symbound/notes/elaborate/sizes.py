"""The size of each identity, inverse and norm in a step, from the declared sizes and from what must fit what."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from copy import copy
from functools import reduce
from itertools import count

from symbound.terms import Term
from symbound.terms.sorts import INT, LINEAR, MATRIX, Fun
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import spine, subterms, unfold_all

OPEN = "%size"  # begins the name of a size that is yet to be found
_Slot = Hashable  # a size, or a side of a variable


def _is_stated(slot: _Slot) -> bool:
    return isinstance(slot, Term) and not is_open(slot)


def is_open(size: Term) -> bool:
    return isinstance(size, n.Var) and size.name.startswith((OPEN, "number of"))


def _value_sort(head: Term) -> object:
    sort = head.sort
    while isinstance(sort, Fun):
        sort = sort.target
    return sort


class Sizes:
    def __init__(self, terms: Sequence[Term], declared: Mapping[Term, Sequence[Term]]) -> None:
        self._same: dict[_Slot, _Slot] = {}
        self._seen: dict[Term, list[_Slot]] = {}
        self._taken = {x.name for term in terms for x in term.free}
        for head, sizes in declared.items():
            for side, size in enumerate(sizes):
                self._join((head, side), size)
        for term in terms:
            self._slots(unfold_all(term))
        free = frozenset().union(*[term.free for term in terms])
        parts = list(subterms(*map(unfold_all, terms)))
        self._heads = [x for x in parts if isinstance(x, n.Var) and x in free and _value_sort(x) in LINEAR]
        stated = [size for head, sizes in declared.items() if head in free for size in sizes]
        self._has_identity = any(isinstance(part, n.Identity | n.Inverse | n.Definite) for part in parts)
        self._matter = self._has_identity or any(isinstance(part, n.Basis) for part in parts)
        self._matter |= any(size.free <= free for size in stated)
        self._gradients = [part for part in parts if isinstance(part, n.Gradient) and part.free <= free]
        for head in self._heads if self._matter else ():
            self._sides(head)

    def _root(self, slot: _Slot) -> _Slot:
        while slot in self._same:
            slot = self._same[slot]
        return slot

    def _join(self, *slots: _Slot) -> None:
        """Two stated sizes that differ stay apart."""
        first, second = sorted(map(self._root, slots), key=_is_stated)
        if first != second and not _is_stated(first):
            self._same[first] = second

    def _slots(self, term: Term) -> list[_Slot]:
        if term not in self._seen or isinstance(term, n.ZeroMatrix | n.ZeroVector):  # each zero has its own size
            self._seen[term] = self._found(term, [self._slots(arg) for arg in term.args])
        return self._seen[term]

    def _found(self, term: Term, args: list[list[_Slot]]) -> list[_Slot]:
        """Its rows and its columns, as far as it has any."""
        match term:
            case n.Identity(size):
                return [size, size]
            case n.Inverse(_, size) | n.Invertible(_, size) | n.Definite(_, size):
                for slot in args[0]:
                    self._join(slot, size)
                return args[0] if term.sort == MATRIX else []
            case n.Transpose():
                return args[0][::-1]
            case n.MatMul():
                self._join(args[0][1], args[1][0])
                return [args[0][0], *args[1][1:]]
            case n.Outer():
                return args[0] + args[1]
            case n.Trace() | n.Precedes():
                for slot in args[0] + args[-1]:
                    self._join(slot, args[0][0])
                return []
            case n.Sum(j, n.ONE, high) | n.Sup(j, n.Range(n.ONE, high)) if n.Basis(j) in self._seen:
                for slot in self._seen.pop(n.Basis(j)) if high.sort == INT else ():
                    self._join(slot, high)
                self._seen = {part: slots for part, slots in self._seen.items() if j not in part.free}
            case n.Basis():
                return [object()]
            case n.App(f, _) | n.Gradient(f, _) if f.sort == n.OBJECTIVE:
                self._join((spine(f)[0], 0), args[1][0])
                return args[1] if isinstance(term, n.Gradient) else []
        sides = range(LINEAR.index(term.sort) + 1 if term.sort in LINEAR else 0)
        if isinstance(term, n.Var | n.App) or not (arrays := [slots for slots in args if slots]):
            return [(spine(term)[0] if term.free else object(), side) for side in sides]
        for other in arrays[1:]:
            for pair in zip(arrays[0], other, strict=False):
                self._join(*pair)
        return arrays[0] if sides else []

    def _size(self, slot: _Slot) -> Term:
        """One that the text does not give gets a letter of its own."""
        if not _is_stated(root := self._root(slot)):
            letters = (letter + "'" * primes for primes in count() for letter in "dpq")
            letter = next(letter for letter in letters if letter not in self._taken)
            self._taken = self._taken | {letter}
            self._same[root] = root = n.Var(letter, INT)
        assert isinstance(root, Term)
        return root

    def _sides(self, head: Term) -> list[Term]:
        return [self._size((head, side)) for side in range(1 + (_value_sort(head) == MATRIX))]

    def filled(self, term: Term) -> Term:
        """With a size for each that was left open."""
        sizes = [x for x in sorted(term.free, key=str) if x.name.startswith(OPEN) or (is_open(x) and self._is_tied(x))]
        return substitute(term, {x: self._size(x) for x in sizes})

    def _is_tied(self, size: Term) -> bool:
        return size in self._same or size in self._same.values()

    def for_another(self, term: Term) -> Term:
        """The same for a further term, which must leave no trace."""
        other = copy(self)
        other._same, other._seen = dict(self._same), {}
        other._slots(unfold_all(term))
        return other.filled(term)

    def conditions(self) -> Iterator[tuple[Term | None, Term]]:
        """Each variable with the condition that gives its shape, if sizes bear on the step at all."""
        sizes: dict[Term, None] = {}
        for head in self._heads if self._matter else ():
            places, sort = list[n.Var](), head.sort
            while isinstance(sort, Fun):
                places, sort = [*places, n.Var(f"i{len(places) or ''}", sort.source)], sort.target
            sides = self._sides(head)
            sizes |= dict.fromkeys(sides)
            shape: Term = (n.HasShape if sort == MATRIX else n.InDimension)(head(*places), *sides)
            yield head, reduce(lambda inner, place: n.ForAll(place, inner), reversed(places), shape)
        for gradient in self._gradients if self._has_identity else ():
            yield None, n.InDimension(self.filled(gradient), self._size(self._slots(gradient)[0]))
        yield from ((None, size >= 1) for size in sizes if size.free)
