"""From the tree of a step, or of a fact beside it, to a term.

What has no term of its own, such as `R(h)` or a conditional expectation, becomes a variable, or an arbitrary
function of whatever it depends on. A proof then holds for every meaning of it, but a witness means nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce

from symbound.notes.cast import Cast, averaged_over, own_draw
from symbound.notes.context import INDICES
from symbound.notes.trees import EVERYTHING, bases, free_names, labels, name, renamed, show, symbols
from symbound.read.meaning import Meaning
from symbound.read.syntax import FormulaError, Node
from symbound.terms import Term, notation
from symbound.terms import nodes as n
from symbound.terms.domain import belongs
from symbound.terms.inspection import subterms
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Law, Sort, SortError
from symbound.terms.substitution import fresh, replace, substitute

_OUTCOME = notation.draw("outcome", notation.law("law of the outcome"))


class Translator(Meaning):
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
            drawn = list(self._sources.values()) or [_OUTCOME]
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
        is_named_so = re.fullmatch(r"[HF]'*|[A-Z]_cal'*", node.text) or node.text in self.kinds["set"]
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
                self._ranges[value], scope = scope, n.Range(1, _successor(scope.high))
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
        with self._binding({label: value}):
            term = inside(body)
        binding = {"sum": notation.total, "product": notation.product, "sup": notation.sup, "inf": notation.inf}
        if is_fold and not isinstance(scope, n.Range):
            raise FormulaError(f"the range of this {node.text} is not read", node.at)
        if node.text == "forall" and not self._averaging:
            term = self.surely(term)
        return (binding | {"exists": notation.exists, "forall": notation.forall})[node.text][variable, scope](term)

    def _in(self, node: Node) -> Term:
        value, among = self._argument(node.args[0]), node.args[1]
        if among.kind == "set" and not labels(among):
            return reduce(n.Or, [n.Eq(value, self.term(option)) for option in among.args])
        return self._opaque(among, Fun(REAL, BOOL))(value)

    # Chance

    def _source(self, letter: str) -> n.Var:
        actor = self.cast.actors[letter]
        if not self.cast.are_apart:
            return _OUTCOME
        title = f"law of {letter}"
        if not actor.is_sequence:
            return notation.draw(letter, n.FairSign() if actor.joint == "signs" else notation.law(title))
        if not actor.joint:
            return notation.draw(letter, notation.law(title, Fun(INT, REAL)))
        laws = {"signs": n.FairSign(), "iid": notation.law(title), "independent": notation.sequence(title, Law(REAL))}
        low, high = actor.limits or (Node("number", text="1"), name(f"number of the {letter}"))
        last = Meaning(labels(high)).term(renamed(high, {}))
        if show(low) not in "01" or last.sort != INT:
            raise FormulaError(f"the range of the `{letter}` is not read", high.at)
        size = last if show(low) == "1" else _successor(last)
        return notation.sample(letter, laws[actor.joint], size)

    def _random(self, node: Node, sort: Sort) -> Term:
        source, actor = self._sources[node.text], self.cast.actors[node.text]
        indices = [self._argument(arg) for arg in node.args]
        if source is _OUTCOME or sort != REAL or len(indices) != actor.is_sequence:
            label = node.text if source is _OUTCOME and sort == REAL else f"the {node.text}"
            return self.unknown(label, [*indices, source], sort, indexed=source is _OUTCOME)
        if not indices:
            return source
        index = indices[0]
        if isinstance(source.over, n.Independent):
            low, high = (self.term(end) for end in actor.limits) if actor.limits else (n.ONE, source.over.size)
            if self._ranges.get(index) is not n.Range(low, high):
                self.needs[notation.between(low, index, high)] = None
            index = index if low is n.ONE else _successor(index)
        return source[index]

    def _event(self, node: Node) -> Term:
        if node.kind in ("and", "or", "list"):
            return reduce(n.Or if node.kind == "or" else n.And, map(self._event, node.args))
        if node.kind == "power" and show(node.args[1]) == "c":
            return ~self._event(node.args[0])
        if node.kind == "set" and len(node.args) == 1:
            return self._event(node.args[0])
        result = self.term(node)
        if result.sort != BOOL and node.kind != "name":
            raise FormulaError(f"`{show(node)}` is not an event", node.at)
        return result if result.sort == BOOL else result > 0

    def _chance(self, node: Node) -> Term:
        self._averaging += 1
        try:
            return self._or_opaque(node, self._average)
        finally:
            self._averaging -= 1

    def _average(self, node: Node) -> Term:
        body, drawn = node.args[0], own_draw(node)
        if body.kind == "opaque" or bases(body) & self.cast.others:
            raise FormulaError("not read", node.at)
        values: dict[str, Term] = {}
        sources = list(dict.fromkeys([*self._sources.values(), _OUTCOME]))
        if drawn:
            letters = [item.text for item in averaged_over(node)]
            sources = [notation.draw("_".join(letters), self._opaque(drawn.args[1], Law(REAL)))]
            parts = [self.unknown(f"part {place}", sources) for place in range(len(letters))]
            values = dict(zip(letters, parts if len(parts) > 1 else sources, strict=True))
        elif node.args[1:] and self.cast.is_listed:
            sources = [self._sources[letter] for letter in self._sources if letter in bases(*averaged_over(node))]
        elif node.args[1:] and self.cast.has_subscripts_of_two_kinds:
            raise FormulaError("not read", node.at)

        is_vague = any(part.kind == "apply" or show(part) in self.bound for part in symbols(body))

        def mean(term: Term) -> Term:
            if term.free.isdisjoint(sources) and (is_vague or not self._sources):
                raise FormulaError("nothing in it is known to be random", node.at)
            return reduce(
                lambda inner, source: _bind(partial(self._expect, source), source, inner), reversed(sources), term
            )

        with self._binding(values):
            if node.text == "P":
                return mean(n.Indicator(self._event(body)))
            if node.text == "E":
                return mean(self.term(body))
            terms = [self.term(arg) for arg in (body.args if body.kind == "list" else [body])]
        if len(terms) != 1 + (node.text == "Cov"):
            raise FormulaError("not read", node.at)
        centred = [term - mean(term) for term in terms]
        moment = mean(centred[0] * centred[1] if node.text == "Cov" else centred[0] ** 2)
        return n.Sqrt(moment) if node.text == "sd" else moment

    def _expect(self, source: n.Var, point: n.Var, law: Term, body: Term) -> Term:
        """A function of a variable with two values is affine in it, so its mean follows from the variable's."""
        actor = self.cast.actors.get(source.name)
        if actor is None or actor.two_values is None or point.sort != REAL or body is point:
            return n.Expect(point, law, body)
        low, high = (self.term(option.args[1]) for option in actor.two_values.node.args)
        mean = n.Expect(point, law, point)
        self.written.setdefault(mean, f"E({point})")
        share = mean if (low, high) == (n.ZERO, n.ONE) else (mean - low) / (high - low)
        return (1 - share) * substitute(body, {point: low}) + share * substitute(body, {point: high})

    def surely(self, condition: Term) -> Term:
        """The condition at every outcome."""
        return reduce(lambda inner, source: _bind(_always, source, inner), set(self._sources.values()), condition)


def _successor(term: Term) -> Term:
    return term.left if isinstance(term, n.Sub) and term.right is n.ONE else term + 1


def _always(point: n.Var, law: Term, condition: Term) -> Term:
    return n.ForAll(point, n.Implies(belongs(point, law), condition))


def _bind(binder: Callable[[n.Var, Term, Term], Term], source: n.Var, body: Term) -> Term:
    """Draw `source` for `body`, if that uses it. Of a sample, only the one point that is used is drawn."""
    law = source.over
    if source not in body.free or law is None:
        return body
    entries = [part for part in subterms(body) if isinstance(part, n.App) and part.function is source]
    if isinstance(law, n.Independent) and len(entries) == 1:
        one = law.laws.body if isinstance(law.laws, n.Lambda) else law.laws[entries[0].arg]
        point = notation.draw(f"{source.name}_{entries[0].arg}", one)
        alone = replace(body, {entries[0]: point})
        if source not in alone.free:
            return binder(point, one, alone)
    return binder(source, law, body)
