"""From the tree of a step, or of a fact beside it, to a term.

What has no term of its own, such as `R(h)` or a conditional expectation, becomes a variable, or an arbitrary
function of whatever it depends on. A proof then holds for every meaning of it, but a witness means nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from symbound.notes.cast import Cast
from symbound.notes.context import INDICES
from symbound.notes.trees import EVERYTHING, bases, free_names, labels, name, renamed, show
from symbound.syntax.grammar import FormulaError, Node
from symbound.syntax.meaning import Meaning
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Sort, SortError
from symbound.terms.substitution import fresh
from symbound.theories import notation
from symbound.theories import operators as n

OUTCOME = notation.draw("outcome", notation.law("law of the outcome"))


class Algebra(Meaning):
    """All but chance, which a subclass adds."""

    def __init__(self, nodes: Sequence[Node], cast: Cast, kinds: dict[str, set[str]], log_base: str) -> None:
        """`nodes` is all that will be translated, the step first. `kinds` lists the integers, vectors and sets."""
        super().__init__(kinds["integer"])
        self.cast, self.kinds, self.log_base = cast, kinds, log_base
        self.written: dict[Term, str] = {}  # how the text spells a term that is not plain algebra
        self.unknowns: set[Term] = set()  # variables that stand for something with a meaning that was not read
        self.sizes: set[Term] = set()  # of sets
        self.needs: dict[Term, None] = {}  # that indices lie within their samples
        self._averaging = 0
        self._ranges: dict[Term, Term] = {}
        parts = [part for node in nodes for part in node.walk()]
        self._binders = [part for part in parts if part.kind == "big"]
        indices = {show(binder.args[0]) for binder in self._binders}
        self._sequences = {part.text for part in parts if part.kind == "name" and labels(*part.args) & indices}
        self._members = indices | {show(arg) for part in parts if part.kind == "apply" for arg in part.args[1:]}
        self._finite = {show(binder.args[1]) for binder in self._binders if binder.text in ("sum", "product", "exists")}
        self._sources = {letter: self._source(letter) for letter in cast.actors}

    # Unknowns

    def unknown(self, label: str, arguments: Sequence[Term], sort: Sort = REAL, *, indexed: bool = False) -> Term:
        sorts = [REAL if arg.sort == INT and not indexed else arg.sort for arg in arguments]
        variable = notation.function(label, *sorts, sort)
        if not indexed:
            self.unknowns.add(variable)
        return variable(*arguments)

    def _opaque(self, node: Node, sort: Sort = REAL) -> Term:
        running = list(dict.fromkeys(label for label in map(show, free_names(node)) if label in self.bound))
        drawn = [source for letter, source in self._sources.items() if node.kind == "opaque" or letter in bases(node)]
        if node.kind == "chance" and not any(part.kind == "opaque" for part in node.walk()) and not node.args[1:]:
            drawn = []
        elif node.kind in ("chance", "opaque") and self._averaging:
            drawn = list(self._sources.values()) or [OUTCOME]
        label = show(renamed(node, {old: name(f"#{place}") for place, old in enumerate(running, 1)}))
        result = self.unknown(label, [*(self.bound[old] for old in running), *dict.fromkeys(drawn)], sort)
        self.written.setdefault(result, show(node))
        return result

    def _or_opaque(self, node: Node, translate: Callable[[Node], Term]) -> Term:
        try:
            result = translate(node)
        except (FormulaError, SortError):
            return self._opaque(node)
        self.written.setdefault(result, show(node))
        return result

    def _refuse(self, node: Node) -> Term:
        raise FormulaError(f"`{show(node)}` is not a number", node.at)

    _list = _set = _dots = _span = _drawn = _range = _everything = _refuse

    # Names

    def _name(self, node: Node, sort: Sort = REAL) -> Term:
        label = show(node)
        if label in self.bound:
            return self.bound[label] if sort == REAL else self.unknown("vector", [self.bound[label]], sort)
        if label in ("e", "pi") and label not in self.kinds["variable"]:
            return super()._name(node)
        if sort == REAL and (label in self.kinds["vector"] or "_bf" in label) and not self._in_argument:
            raise FormulaError(f"`{label}` is a vector or a matrix", node.at)
        if node.text in self._sources:
            result = self._random(node, sort)
        elif node.args and node.text in self.bound:  # a coordinate of the member that a sum or supremum runs over
            result = self.unknown("coordinate", [self.bound[node.text], *map(self._argument, node.args)], sort)
        elif node.args and (node.text in self._sequences or bases(*node.args) & {*self._sources, *self.bound}):
            indices = [self._argument(arg) for arg in node.args]
            result = self.unknown(node.text, indices, sort, indexed=all(index.sort == INT for index in indices))
        else:
            return n.Var(label, INT if label in self.integers and sort == REAL else sort)
        self.written.setdefault(result, label)
        return result

    _in_argument = False

    def _argument(self, node: Node) -> Term:
        """An argument may be anything: a point, a class, a tuple."""
        outer, self._in_argument = self._in_argument, True
        try:
            result = self.term(node)
            return result if result.sort in (REAL, INT) else self._opaque(node)
        except FormulaError:
            return self._opaque(node)
        finally:
            self._in_argument = outer

    def _apply(self, node: Node, sort: Sort = REAL) -> Term:
        head, label = node.args[0], show(node.args[0])
        if head.kind != "name":
            return self._opaque(node, sort)
        arguments = [self._argument(arg) for arg in node.args[1:]]
        if label in self.bound or (label in self._members and head.text not in self._sources):
            label, arguments = "value", [self._argument(head), *arguments]
        elif head.text in self._sequences or bases(*head.args) & {*self._sources, *self.bound}:
            label, arguments = head.text, [*map(self._argument, head.args), *arguments]
        drawn = [self._sources[head.text]] if head.text in self._sources else []
        result = self.unknown(label, [*arguments, *drawn], sort)
        self.written.setdefault(result, show(node))
        return result

    def _call(self, node: Node) -> Term:
        first = node.args[0]
        if node.text == "abs" and self._is_set(first):
            return self._size(first)
        if node.text == "indicator":
            return self._or_opaque(node, lambda _: n.Indicator(self._event(first)))
        if node.text == "log" and len(node.args) == 1 and self.log_base.isdigit():
            node = Node("call", (first, Node("number", text=self.log_base)), "log", at=node.at)
        return super()._call(node)

    def _is_set(self, node: Node) -> bool:
        if node.kind in ("set", "and", "or"):
            return True
        is_named_so = (
            re.fullmatch(r"[HFGCQ]'*|[A-Z]_cal'*", node.text) and show(node) not in self.kinds["number"]
        ) or node.text in self.kinds["set"]
        return (
            node.kind == "name" and node.text not in self._sources and bool(is_named_so or show(node) in self._finite)
        )

    def _size(self, among: Node) -> Term:
        size = self._opaque(Node("call", (among,), "abs"), INT)
        self.unknowns.discard(size)
        self.sizes.add(size)
        return size

    def _derivative(self, node: Node) -> Term:
        variable = n.Var(show(node.args[0]))
        body = self.under(variable.name, variable, node.args[1])
        others = {free.name for free in body.free} - {variable.name}
        if variable not in body.free or others & self.kinds["defined"]:
            raise FormulaError(f"it is not clear what depends on `{variable}`", node.at)
        return n.Derivative(variable, self.term(node.args[2]), body)

    # Vectors

    def _vector(self, node: Node) -> Term:
        match node.kind:
            case "name":
                return self._name(node, VECTOR)
            case "apply":
                return self._apply(node, VECTOR)
            case "negative":
                return -self._vector(node.args[0])
            case "terms":
                parts = [self._vector(arg) for arg in node.args]
                return reduce(
                    lambda total, pair: total + pair[1] if pair[0] == "+" else total - pair[1],
                    zip(node.signs, parts[1:], strict=True),
                    parts[0],
                )
            case "factors":
                place = max(place for place, sign in enumerate(("*", *node.signs)) if sign == "*")
                one = Node("number", text="1")
                scale = Node("factors", (*node.args[:place], one, *node.args[place + 1 :]), signs=node.signs)
                if not any(letter[0].isupper() and letter not in self.integers for letter in bases(scale)):
                    return self.term(scale) * self._vector(node.args[place])
            case "big" if node.text == "sum":
                return self._binder(node, self._vector)
        return self._opaque(node, VECTOR)

    def _norm(self, node: Node) -> Term:
        return self._or_opaque(node, lambda _: notation.norm(self._vector(node.args[0])))

    def _inner(self, node: Node) -> Term:
        return self._or_opaque(node, lambda _: n.Inner(*map(self._vector, node.args)))

    # Sums, suprema and quantifiers

    @contextmanager
    def _binding(self, values: dict[str, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | values
        try:
            yield
        finally:
            self.bound = outer

    def _big(self, node: Node) -> Term:
        if node.text in ("exists", "forall"):
            return self._binder(node, self._event)
        return self._or_opaque(node, lambda _: self._binder(node, self.term))

    def _binder(self, node: Node, inside: Callable[[Node], Term]) -> Term:
        index, among, body = node.args
        label = show(index)
        if among == EVERYTHING:
            told = [other.args[1] for other in self._binders if other.args[0] == index and other.args[1] != EVERYTHING]
            if label in INDICES:
                told += [
                    Node("range", actor.limits)
                    for letter, actor in self.cast.actors.items()
                    if actor.limits and letter in bases(body)
                ]
                told += [
                    other.args[1]
                    for other in self._binders
                    if other.args[1].kind == "range" and label not in labels(other.args[1])
                ]
            among = told[0] if told else among
        is_fold = node.text in ("sum", "product")
        is_listed = among.kind != "chain" and (is_fold or show(among) in self._finite)
        taken = [free for value in self.bound.values() for free in value.free]
        variable = value = fresh(n.Var(label, INT if among.kind == "range" or is_listed else REAL), taken)
        scope: Term
        if among.kind == "range":
            if any(part.kind == "opaque" for part in among.walk()):
                raise FormulaError("an infinite range is not read", node.at)
            scope = n.Range(*map(self.term, among.args))
            self._ranges[variable] = scope
            if scope.low is n.ZERO and any(actor.limits == among.args for actor in self.cast.actors.values()):
                # A sample that starts at 0 is counted from 1 here.
                value = variable - 1
                self._ranges[value], scope = scope, n.Range(1, successor(scope.high))
        elif among.kind == "chain":
            scope = n.Lambda(variable, self.under(label, variable, among))
        elif among == EVERYTHING and is_listed:
            scope = n.Range(
                1, self.unknown("number of terms" if label in INDICES else f"number of values of {label}", [], INT)
            )
        elif is_listed:
            scope, value = n.Range(1, self._size(among)), self._opaque(Node("set", (among,)), Fun(INT, REAL))(variable)
        else:
            scope = self._opaque(among if among != EVERYTHING else name("range"), Fun(REAL, BOOL))
        if (other := self._other_of_pair(node, scope)) is not None:
            with self._binding({label: value}):
                whole = notation.total[variable, scope](inside(body.args[1]))
            return n.Sub(whole, self.under(label, other, body.args[1]))
        with self._binding({label: value}):
            term = inside(body)
        binding = {"sum": notation.total, "product": notation.product, "sup": notation.sup, "inf": notation.inf}
        if is_fold and not isinstance(scope, n.Range):
            raise FormulaError(f"the range of this {node.text} is not read", node.at)
        if node.text == "forall" and not self._averaging:
            term = self.surely(term)
        return (binding | {"exists": notation.exists, "forall": notation.forall})[node.text][variable, scope](term)

    def _other_of_pair(self, node: Node, scope: Term) -> Term | None:
        """For a sum of moments over j != i, with i in the same range: i. It is the whole sum less one term."""
        index, _, body = node.args
        if node.text != "sum" or body.kind != "factors" or body.args[0].text != "indicator" or len(body.args) != 2:
            return None
        pair = body.args[0].args[0]
        others = [self.bound.get(show(side)) for side in pair.args if side != index]
        is_pair = pair.signs == ("!=",) and len(others) == 1 and body.args[1].kind == "chance"
        return others[0] if is_pair and others[0] is not None and self._ranges.get(others[0]) is scope else None

    def _in(self, node: Node) -> Term:
        value, among = self._argument(node.args[0]), node.args[1]
        if among.kind == "set" and not labels(among):
            return reduce(n.Or, [n.Eq(value, self.term(option)) for option in among.args])
        return self._opaque(among, Fun(REAL, BOOL))(value)

    # What the subclass gives

    def _source(self, letter: str) -> n.Var:
        """The draw that a random letter takes its value from."""
        raise NotImplementedError

    def _random(self, node: Node, sort: Sort) -> Term:
        raise NotImplementedError

    def _event(self, node: Node) -> Term:
        raise NotImplementedError

    def surely(self, condition: Term) -> Term:
        """The condition at every outcome."""
        raise NotImplementedError


def successor(term: Term) -> Term:
    return term.left if isinstance(term, n.Sub) and term.right is n.ONE else term + 1
