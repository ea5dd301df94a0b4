"""From a tree to a term: numbers, sums and suprema.

What has no term of its own, such as `R(h)`, becomes a variable, or an arbitrary function of
whatever it depends on. A proof then holds for every meaning of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property, partial, reduce

from symbound.kernel.solver import arithmetic
from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.generality import REALS
from symbound.notes.elaborate.analysis import LINE, analysis_term, is_analysis, is_explicit, signed_within
from symbound.notes.elaborate.symbols import Symbols
from symbound.syntax.extended.trees import (
    EVERYTHING,
    bases,
    free_names,
    labels,
    name,
    number,
    renamed,
    shifted,
    show,
    stands_alone,
)
from symbound.syntax.grammar import FormulaError, Node
from symbound.syntax.meaning import Meaning
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, MATRIX, REAL, VECTOR, Fun, Law, Sort, SortError, is_number
from symbound.terms.substitution import fresh
from symbound.theories import notation
from symbound.theories import operators as n

_DEGREES = {str(angle) for angle in range(15, 361, 15)}
_BINDINGS = {"sum": notation.total, "product": notation.product, "sup": notation.sup, "inf": notation.inf}
_BINDINGS |= {"exists": notation.exists, "forall": notation.forall}


class Algebra(Meaning):
    """All but linear algebra and chance, which subclasses add."""

    def __init__(self, symbols: Symbols, log_base: str) -> None:
        super().__init__(symbols.integers)
        self.symbols, self.log_base = symbols, log_base
        self.written: dict[Term, str] = {}  # how the text spells a term that is not plain algebra
        self.unknowns: set[Term] = set()  # variables that stand for something with a meaning that was not read
        self.sizes: set[Term] = set()  # of sets
        self.over_reals: set[str] = set()  # the letters of extrema that are taken to be over all the reals
        self.counted: dict[str, None] = {}  # the letters that are taken for the number of a sum's terms
        self.ranges: dict[Term, Term] = {}  # of the indices
        self.needs: dict[Term, None] = {}  # that indices lie within their samples, and that means exist
        self.from_zero: set[str] = set()  # the samples whose first point has index 0. A term's has index 1
        parts = symbols.parts
        self._binders = [part for part in parts if part.kind == "big"]
        self._sequences = {part.text for part in parts if part.kind == "name" and labels(*part.args) & symbols.indices}
        self._members = symbols.indices | {show(arg) for part in parts if part.kind == "apply" for arg in part.args[1:]}
        self._listed = {show(big.args[1]) for big in self._binders if big.text in ("sum", "product", "exists")}

    def drawn_for(self, node: Node) -> list[Term]:
        """The draws that the node's own name, or else anything in it, may depend on here."""
        raise NotImplementedError

    def varying(self, value: Term, letters: set[str]) -> AbstractContextManager[object]:
        """Within it, these letters are functions of the value."""
        raise NotImplementedError

    def surely(self, node: Node) -> Term:
        """The condition at every outcome."""
        raise NotImplementedError

    def event(self, node: Node) -> Term:
        if node.kind in ("and", "or", "list"):
            return reduce(n.Or if node.kind == "or" else n.And, map(self.event, node.args))
        if node.kind == "not" or (node.kind == "power" and show(node.args[1]) == "c"):
            return ~self.event(node.args[0])
        if node.kind == "set" and len(node.args) == 1:
            return self.event(node.args[0])
        try:
            result = self.term(node)
        except FormulaError:
            return self.opaque(node, BOOL)
        return result if result.sort == BOOL else result > 0 if node.kind == "name" else self.opaque(node, BOOL)

    # Unknowns

    def sort_of(self, node: Node) -> Sort:
        return {"number": REAL, "matrix": MATRIX}.get(self.symbols.shape(node), VECTOR)

    def unknown(self, label: str, arguments: Sequence[Term], sort: Sort = REAL, *, is_plain: bool = False) -> Term:
        """`is_plain` says that it is any sequence or random variable, and has no meaning beyond that."""
        sorts = [REAL if arg.sort == INT and not is_plain else arg.sort for arg in arguments]
        variable = notation.function(label, *sorts, sort)
        self.unknowns |= set() if is_plain else {variable}
        return variable(*arguments)

    def opaque(self, node: Node, sort: Sort | None = None) -> Term:
        running = list(dict.fromkeys(label for label in map(show, free_names(node)) if label in self.bound))
        label = show(renamed(node, {old: name(f"#{place}") for place, old in enumerate(running, 1)}))
        arguments = [*(self.bound[old] for old in running), *self.drawn_for(Node("opaque", (node,)))]
        return self._spelled(self.unknown(label, arguments, sort or self.sort_of(node)), node)

    _opaque = _matrix = _chances = opaque

    def _spelled(self, term: Term, node: Node) -> Term:
        self.written.setdefault(term, show(node))
        return term

    def or_opaque(self, node: Node, translate: Callable[[Node], Term]) -> Term:
        try:
            return self._spelled(translate(node), node)
        except (FormulaError, SortError):
            return self.opaque(node)

    def _refuse(self, node: Node) -> Term:
        raise FormulaError(f"`{show(node)}` is not a number", node.at)

    _list = _set = _dots = _span = _drawn = _range = _interval = _approach = _everything = _given = _refuse

    # Names

    def _name(self, node: Node) -> Term:
        label, sort = show(node), self.sort_of(node)
        if label in self.bound:
            value = self.bound[label]
            return value if sort in (REAL, value.sort) else self.unknown("vector", [value], sort)
        if label in ("e", "pi") and self.symbols.is_constant(label):
            return super()._name(node)
        drawn = self.drawn_for(node) + self._moving(node, node)
        if node.args and node.text in self.bound:  # a coordinate of the member that a sum or supremum runs over
            result = self.unknown("coordinate", [self.bound[node.text], *map(self.argument, node.args)], sort)
        elif drawn or (node.args and (node.text in self._sequences or self._varies(*node.args))):
            indices = [self.argument(arg) for arg in node.args]
            sort = INT if label in self.symbols.counts and not node.args and sort == REAL else sort
            result = self.unknown(node.text, indices + drawn, sort, is_plain=all(x.sort == INT for x in indices))
        else:
            return n.Var(label, INT if label in self.integers and sort == REAL else sort)
        return self._spelled(result, node)

    def _moving(self, head: Node, node: Node) -> list[Term]:
        """The bound letters that it varies with, and does not show."""
        hidden = self.symbols.varies_with.get(show(head), set()) - labels(node)
        return [value for label, value in self.bound.items() if label in hidden and show(head) not in self.bound]

    def _varies(self, *nodes: Node) -> bool:
        return bool(bases(*nodes) & {*self.bound}) or any(
            self.drawn_for(part) for node in nodes for part in free_names(node)
        )

    def argument(self, node: Node) -> Term:
        """An argument may be anything: a point, a class, a tuple."""
        result = self.or_opaque(node, self.term)
        return self.opaque(node) if result.sort == BOOL else result

    def _apply(self, node: Node) -> Term:
        head, label = node.args[0], show(node.args[0])
        arguments = [self.argument(arg) for arg in node.args[1:]]
        hidden = self.drawn_for(head) + self._moving(head, node)
        if label in self.bound or label in self._members:
            label, arguments = "value", [self.argument(head), *arguments]
        elif head.args != node.args[1:] and (head.text in self._sequences or self._varies(*head.args)):  # not f_x(x)
            label, arguments = head.text, [*map(self.argument, head.args), *arguments]
        return self._spelled(self.unknown(label, [*arguments, *hidden], self.sort_of(node)), node)

    def _call(self, node: Node) -> Term:
        first = node.args[0]
        if node.text == "abs" and self.symbols.is_set(first):
            return self._size(first)
        if node.text == "abs" and self.symbols.shape(first) == "vector":
            return self.term(Node("norm", (first,)))
        if node.text == "indicator":
            return self._spelled(n.Indicator(self.event(first.args[0] if first.text == "indicator" else first)), node)
        may_be_degrees = node.text in ("sin", "cos", "tan") and first.text in _DEGREES
        if self.symbols.shape(first) != "number" or may_be_degrees:
            return self.opaque(node)
        if node.text == "log" and len(node.args) == 1 and self.log_base.isdigit():
            node = Node("call", (first, Node("number", text=self.log_base)), "log", at=node.at)
        return super()._call(node)

    def _size(self, among: Node) -> Term:
        size = self.opaque(Node("call", (among,), "abs"), INT)
        self.unknowns.discard(size)
        self.sizes.add(size)
        return size

    def _derivative(self, node: Node) -> Term:
        variable = n.Var(show(node.args[0]))
        body = self.under(variable.name, variable, node.args[1])
        is_entangled = bool(node.args[0].args) and not stands_alone(*node.args[:2])
        if variable not in body.free or not is_number(body.sort) or is_entangled:
            raise FormulaError(f"it is not clear what depends on `{variable}`", node.at)
        return n.Derivative(variable, self.term(node.args[2]), body)

    def _cases(self, node: Node) -> Term:
        return self.or_opaque(node, self._by_cases)

    def _by_cases(self, node: Node) -> Term:
        """With no "otherwise", it has a value only where one of its conditions holds."""
        values, conditions = [*map(self.term, node.args[::2])], [*map(self.term, node.args[1::2])]
        if len(conditions) == len(values) and not arithmetic(reduce(n.Or, conditions)):
            if self.bound or self.drawn_for(node):
                raise FormulaError("its cases leave a gap", node.at)
            values.append(n.ONE / n.ZERO)
        result = values[-1]
        for condition, value in [*zip(conditions, values[:-1], strict=False)][::-1]:
            result = n.If(condition, value, result)
        return result

    def _in(self, node: Node) -> Term:
        value, among = self.argument(node.args[0]), node.args[1]
        if isinstance(value, n.App) and str(value.function) == show(Node("set", (among,))):
            return n.TRUE  # a sum runs over its members
        if among.kind == "set" and not labels(among):
            return reduce(n.Or, [n.Eq(value, self.term(option)) for option in among.args])
        return self.opaque(among, Fun(REAL if value.sort == INT else value.sort, BOOL))(value)

    # Sums, integrals, suprema and quantifiers

    @contextmanager
    def binding(self, values: dict[str, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | values
        try:
            yield
        finally:
            self.bound = outer

    def _big(self, node: Node) -> Term:
        return self._binder(node) if node.text in ("exists", "forall") else self.or_opaque(node, self._binder)

    def _binder(self, node: Node) -> Term:
        index, among, body = node.args
        # Where no body is a formula, an integral is better modelled as a weighted mean: a finite world can break that.
        has_formula = any(is_analysis(big) and big.text == node.text and is_explicit(big) for big in self._binders)
        if is_analysis(node) and (has_formula or is_explicit(node) or node.text in ("limit", "change")):
            return analysis_term(node, self.term, partial(self._bound_body, node), show(index) in self.integers)
        if node.text == "forall" and among == REALS:
            return n.ForAll(*self._bound_body(node, REAL))
        label, is_fold = show(index), node.text in ("sum", "product")
        among = self._usual_range(index, body, is_sum=node.text in ("sum", "forall")) if among == EVERYTHING else among
        is_listed = among.kind != "chain" and (is_fold or show(among) in self._listed)
        taken = [free for value in self.bound.values() for free in value.free]
        sort = INT if among.kind == "range" or is_listed else self.sort_of(index)
        variable = value = fresh(n.Var(label, sort), taken)
        if node.text == "integral" and among.kind == "interval" and self._compares_intervals:
            weighted = self.under(label, variable, body) * n.Exp(self.unknown("log of weight", [variable]))
            return n.Expect(variable, notation.law(LINE), weighted * signed_within(variable, among, self.term))
        if node.text == "sum" and self._has_later_start(among):  # so that both are the same series
            first, rest = among.args[0], replace(among, args=(shifted(among.args[0], 1), among.args[1]))
            return self.under(label, self.term(first), body) + self._binder(replace(node, args=(index, rest, body)))
        if node.text == "integral" or (among.kind == "range" and among.args[1].kind == "opaque" and node.text == "sum"):
            # It is linear in its body, and that is all that is used of it.
            weighted = self.under(label, variable, body) * self.opaque(among, Fun(sort, REAL))(variable)
            return n.Expect(variable, self.opaque(among, Law(sort)), weighted)
        scope: Term
        if among.kind == "range" and among.args[0] == number(0) and bases(body) & self.from_zero:
            value, among = variable - 1, Node("range", (number(1), shifted(among.args[1], 1)))
        if among.kind == "range":
            scope = self.ranges[variable] = n.Range(*map(self.term, among.args))
        elif among.kind == "chain":
            scope = n.Lambda(variable, self.under(label, variable, among))
        elif among == EVERYTHING and is_listed:
            count = self.unknown("number of terms" if label in INDICES else f"number of {label}", [], INT)
            scope = self.ranges[variable] = n.Range(1, count)
        elif (among == EVERYTHING or show(among) == "R_bb") and self._is_over_numbers(node):
            scope = n.Lambda(variable, n.TRUE)
            self.over_reals.add(label)
        elif is_listed:
            members = self.opaque(Node("set", (among,)), Fun(INT, self.sort_of(index)))
            scope, value = n.Range(1, self._size(among)), members(variable)
        else:
            scope = self.opaque(among if among != EVERYTHING else name("range"), Fun(sort, BOOL))
        if is_fold and not isinstance(scope, n.Range):
            raise FormulaError(f"the range of this {node.text} is not read", node.at)
        other = self._other_of_pair(node, scope)
        with self.binding({label: value}), self.varying(value, self.symbols.moved_by(node)):
            inside = {"exists": self.event, "forall": self.surely}.get(node.text, self.term)
            whole = _BINDINGS[node.text][variable, scope](inside(body if other is None else body.args[1]))
        return whole if other is None else whole - self.under(label, other, body.args[1])

    def _has_later_start(self, among: Node) -> bool:
        """Whether it runs to infinity, and another sum of the step does so from the next place."""
        ranges = [x.args[1] for x in self._binders if x.args[1].kind == "range" and x.args[1].args[1].text == "∞"]
        is_plain = among in ranges and among.args[0].kind == "number"
        return is_plain and shifted(among.args[0], 1) in [x.args[0] for x in ranges]

    @cached_property
    def _compares_intervals(self) -> bool:
        """Whether it matters where the step's integrals run, and not only that each is linear."""
        step = self.symbols.parts[0]
        intervals = {
            part.args[1] for part in step.walk() if part.text == "integral" and part.args[1].kind == "interval"
        }
        return len(intervals) > 1 or (bool(intervals) and step.signs != ("=",))

    def _is_over_numbers(self, node: Node) -> bool:
        """Whether it is the extremum of a formula that is quadratic in its letter, and so may be over all the reals."""
        index, _, body = node.args
        uses = [x for x in body.walk() if index in x.args]
        is_plain = all(x.kind in ("terms", "factors", "negative", "power") for x in uses)
        is_squared = any(x.kind == "power" and show(x.args[1]) == "2" for x in uses)
        return node.text in ("sup", "inf") and self.sort_of(index) == REAL and is_plain and is_squared

    def _bound_body(self, node: Node, sort: Sort) -> tuple[n.Var, Term]:
        label = show(node.args[0])
        x = fresh(n.Var(label, sort), [free for value in self.bound.values() for free in value.free])
        return x, self.under(label, x, node.args[2])

    def _usual_range(self, index: Node, body: Node, *, is_sum: bool) -> Node:
        """For a sum that does not say what it runs over: what the others do."""
        told = [other.args[1] for other in self._binders if other.args[0] == index and other.args[1] != EVERYTHING]
        if show(index) in INDICES:
            told += [
                Node("range", law.limits) for x, law in self.symbols.laws.items() if law.limits and x in bases(body)
            ]
            told += [
                big.args[1]
                for big in self._binders
                if big.args[1].kind == "range" and not labels(big.args[1]) & self.symbols.indices
            ]
        if not told and show(index) in ("i", "j") and is_sum and (count := self.symbols.unsaid_count):
            self.counted[show(count)] = None
            return Node("range", (number(1), count))
        return told[0] if told else EVERYTHING

    def _other_of_pair(self, node: Node, scope: Term) -> Term | None:
        """For a sum over j != i, with i in the same range: i. It is the whole sum less one term."""
        index, _, body = node.args
        if node.text != "sum" or body.kind != "factors" or body.args[0].text != "indicator" or len(body.args) != 2:
            return None
        pair = body.args[0].args[0]
        others = [self.bound.get(show(side)) for side in pair.args if side != index]
        is_pair = pair.signs == ("!=",) and len(others) == 1 and _is_always_defined(body.args[1])
        return others[0] if is_pair and others[0] is not None and self.ranges.get(others[0]) is scope else None


def _is_always_defined(term: Node) -> bool:
    """A term is often left out of a sum because it would have no value."""
    kinds = ("name", "number", "terms", "factors", "inner", "norm", "transpose")
    is_polynomial = all(x.kind in kinds and "/" not in x.signs for x in term.walk())
    return is_polynomial or term.kind == "chance"
