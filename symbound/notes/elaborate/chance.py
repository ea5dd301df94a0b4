"""Expectations and probabilities as terms.

A random letter is a function of one outcome, so nothing is assumed of how letters hang together. It gets a law of its
own only if it is the only one, or if the text says that it is independent of the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from contextlib import AbstractContextManager, contextmanager
from functools import reduce

from symbound.kernel.normal import normal
from symbound.notes.discourse.facts import Fact, Joint
from symbound.notes.elaborate.conditions import Stage, Stages
from symbound.notes.elaborate.events import Events
from symbound.notes.elaborate.laws import NamedLaws, NotClosed
from symbound.notes.elaborate.linear import DIRECTION, Linear
from symbound.notes.elaborate.symbols import Symbols, averaged_over, parameters_of
from symbound.syntax.extended.trees import bases, chance, labels, name, number, offset, shifted, show
from symbound.syntax.grammar import FormulaError, Node, call, run
from symbound.syntax.meaning import Meaning
from symbound.terms import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import INT, REAL, VECTOR, Fun, Law, SortError
from symbound.terms.substitution import substitute
from symbound.theories import notation
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms
from symbound.theories.laws.closed_forms import NoClosedForm
from symbound.theories.laws.means import Means

_OUTCOME = notation.draw("outcome", notation.law("law of the outcome"))
_Draw = tuple[n.Var, set[str]]  # with the letters that depend on it


class Translator(Linear):
    def __init__(self, symbols: Symbols, log_base: str, two_valued: dict[str, Fact], stages: Stages) -> None:
        super().__init__(symbols, log_base)
        self.stages, self.events = stages, Events(symbols.parts[0], symbols.parts, symbols.indices, symbols.laws)
        self.named = NamedLaws((), self, lambda node: node)
        self._itself: dict[str, n.Var] = {}  # the letters that are drawn themselves, and are no function of an outcome
        self.two_valued = two_valued
        self._open: list[_Draw] = []  # those in force
        averages = [part for part in symbols.parts if part.kind == "chance"]
        self._kinds = {_kind(average) for average in averages} - {""}
        conditional = [average for average in averages if average.args[0].kind == "given"]
        self._is_conditional = any(stages.depth(one) is None or not stages.is_apart for one in conditional)
        self._has_plain_average = len(conditional) < len(averages)
        random = stages.rest if stages.known else symbols.random
        self.limits = {letter: limits for letter in symbols.random if (limits := self._limits(letter))}
        self.joints = {letter: self._joint(letter) for letter in sorted(random)}
        self.own = {letter: source for letter in self._with_own_laws() if (source := self._source(letter))}
        self._signs = {letter for letter in self.own if self.joints[letter] == "signs"}

    # The laws

    def _uses(self, letter: str) -> list[Node]:
        """A bare letter under an E, as in E_sigma, stands for the whole of its sequence."""
        uses = [part for part in self.symbols.parts if part.kind == "name" and part.text == letter]
        below = sum(part.args[1:].count(name(letter)) for part in self.symbols.parts if part.kind == "chance")
        return [use for use in uses if use.args or uses.count(use) > below] or uses

    def _joint(self, letter: str) -> Joint:
        if declared := self.symbols.laws.get(letter):
            return declared.joint
        for part in self.symbols.parts:
            if (
                part.kind == "drawn"
                and letter in bases(part.args[0])
                and (part.text == "iid" or "{-1, 1}" in show(part))
            ):
                return "signs" if "{-1, 1}" in show(part) else "iid"
        return (
            "signs"
            if letter == "sigma"
            and not self.symbols.is_described(letter)
            and any(use.args and not show(use.args[0])[0].isupper() for use in self._uses(letter))
            else ""
        )

    def _limits(self, letter: str) -> tuple[Node, Node] | None:
        sums = [
            big.args[1].args for big in self._binders if big.args[1].kind == "range" and letter in bases(big.args[2])
        ]
        declared = self.symbols.laws.get(letter)
        if (declared and declared.limits) or not sums:
            return declared.limits if declared else None
        low, high = sums[0]
        places = [high, *[end for _, end in sums], *[arg for use in self._uses(letter) for arg in use.args]]
        return low, max((x for x in places if offset(x)[0] == offset(high)[0]), key=lambda x: offset(x)[1])

    def _with_own_laws(self) -> list[str]:
        heads = {part.args[0].text for part in self.symbols.parts if part.kind == "apply"}
        classes = [big for big in self._binders if big.text in ("sup", "inf") and big.args[1].kind == "name"]
        members = {big.args[0] for big in classes if show(big.args[1]) not in self._listed}  # they index no sample
        simple = [
            letter
            for letter in self.joints
            if letter not in heads and not any(members & {*use.args} for use in self._uses(letter))
            if len({len(use.args) for use in self._uses(letter)}) == 1
            if all(len(use.args) < 2 and self.symbols.shape(use) == "number" for use in self._uses(letter))
        ]
        if any("_hat" in head and head not in self.symbols.indices for head in self._averaged_heads()):
            simple = [letter for letter in simple if self.joints[letter] != "signs"]  # it may be fitted to them
        others = [letter for letter, joint in self.joints.items() if joint != "signs"]
        groups = {self.symbols.laws[x].at if self.joints[x] and x in self.symbols.laws else x for x in others}
        are_apart = len(groups) <= 1 and {*others} <= {*simple} and len(self._kinds) <= 1 + (others != [*self.joints])
        return [] if self._is_conditional else [x for x in simple if are_apart or self.joints[x] == "signs"]

    def _averaged_heads(self) -> set[str]:
        """The functions under a mean that also has signs."""
        signs = {letter for letter, joint in self.joints.items() if joint == "signs"}
        bodies = [x.args[0] for x in self.symbols.parts if x.kind == "chance" and bases(x.args[0]) & signs]
        return {part.args[0].text for body in bodies for part in body.walk() if part.kind == "apply"}

    def _source(self, letter: str) -> n.Var | None:
        joint = self.joints[letter]
        title = "law of " + " and ".join([x for x in self.joints if self.joints[x] == joint == "iid"] or [letter])
        if not self._uses(letter)[0].args:
            return notation.draw(letter, n.FairSign() if joint == "signs" else notation.law(title))
        if not joint:
            return notation.draw(letter, notation.law(title, Fun(INT, REAL)))
        laws = {"signs": n.FairSign(), "iid": notation.law(title), "independent": notation.sequence(title, Law(REAL))}
        low, high = self.limits.get(letter) or (number(1), self.symbols.unsaid_count or name("number of terms"))
        is_from_one = low == number(1) and all(use.args[:1] != (number(0),) for use in self._uses(letter))
        if low == number(0) and offset(high)[1] == -1:
            is_from_one, high = True, shifted(high, 1)
            self.from_zero.add(letter)
        if not is_from_one or any(part.kind not in ("name", "number", "terms", "factors") for part in high.walk()):
            return None
        self.integers = {*self.integers, *labels(high)}
        size = Meaning(labels(high)).term(high)
        return notation.sample(letter, laws[joint], size) if size.sort == INT else None

    def drawn_for(self, node: Node) -> list[Term]:
        letters = {node.text} if node.kind == "name" else bases(node)
        is_unread = any(part.kind == "opaque" for part in node.walk() if part is not node) and node.kind != "name"
        return list(dict.fromkeys(draw for draw, varying in self._open if letters & varying or is_unread))

    def varying(self, value: Term, letters: set[str]) -> AbstractContextManager[object]:
        return self._opening([*self._open, *[(value, letters)] * bool(letters)], [], {})

    def _name(self, node: Node) -> Term:
        source = self._itself.get(node.text, self.own.get(node.text))
        if source is None or source not in self.drawn_for(node) or show(node) in self.bound:
            return super()._name(node)
        if not node.args:
            return source
        index = self.argument(node.args[0])
        index = normal(index + 1) if node.text in self.from_zero else index
        if isinstance(source.over, n.Independent) and self.ranges.get(index) is not n.Range(1, source.over.size):
            self.needs[notation.between(1, index, source.over.size)] = None
        return self._spelled(source[index], node)

    # Averages

    @contextmanager
    def _drawing(self, average: Node | None) -> Iterator[list[n.Var]]:
        """The draws that an E or a P makes; or every draw, for a condition that holds surely."""
        varying, outcome, depth = self.symbols.random, _OUTCOME, self.stages.depth(average)
        if depth is not None:
            with self._in_stages(depth) as staged:
                yield staged
            return
        if average:
            named, body = {item.text for item in averaged_over(average)}, average.args[0]
            varying = named if named and named <= bases(body) else varying
            label = _kind(average, self._signs) if len(self._kinds) > 1 else ""
            if body.kind == "given":
                varying, label = varying - bases(body.args[1]) or varying, f"{label} given {show(body.args[1])}"
            if label:
                about = Node("opaque", body.args[1].args if body.kind == "given" else (), f"law of {label}")
                outcome = notation.draw(f"outcome of {label}", self.opaque(about, Law(REAL)))
        with self._opening(self._open, self._draws(varying, outcome), {}) as draws:
            yield draws

    def _draws(self, varying: Set[str], outcome: n.Var) -> list[_Draw]:
        draws = [(source, {letter}) for letter, source in self.own.items() if letter in varying]
        draws.append((outcome, {*varying} - {*self.own}))
        return sorted(draws, key=lambda draw: draw[1] <= self._signs)  # so E_{z, sigma} is E_z E_sigma

    @contextmanager
    def _opening(self, kept: list[_Draw], new: list[_Draw], itself: dict[str, n.Var]) -> Iterator[list[n.Var]]:
        outer, self._open, self._itself = (self._open, self._itself), [*kept, *new], self._itself | itself
        try:
            yield [draw for draw, _ in new]
        finally:
            self._open, self._itself = outer

    def _in_stages(self, depth: int) -> AbstractContextManager[list[n.Var]]:
        """Draw what the first `depth` stages leave open, each stage from a law that may depend on those before."""
        stages, new, itself = self.stages, list[_Draw](), dict[str, n.Var]()
        again = stages.rest.union(*[stage.letters for stage in stages.known[depth:]])
        kept = [(draw, letters - again) for draw, letters in self._open]
        rest = sorted(stages.rest)
        is_letter = len(rest) == 1 and self._is_plain_number(rest[0])
        last = Stage(" and ".join(rest), stages.rest, is_letter)
        order, earlier = [*stages.known, *([] if stages.is_apart else [last])], list[Term]()
        for place, stage in enumerate(order):
            is_number = stage.is_letter and self._is_plain_number(stage.label)
            sort = INT if is_number and stage.label in self.integers else REAL
            if place < depth:
                drawn = [draw for draw, letters in kept if stage.label in letters]
                earlier += drawn[-1:] or [n.Var(stage.label, sort)] * self._has_plain_average
                continue
            given = f" given {', '.join(other.label for other in order[:place])}" * bool(place)
            law = notation.function(f"law of {stage.label}{given}", *[x.sort for x in earlier], Law(sort))(*earlier)
            draw = notation.draw(stage.label if is_number or stage is not last else "outcome", law)
            new.append((draw, {*stage.letters}))
            earlier.append(draw)
            itself |= {stage.label: draw} if is_number else {}
        return self._opening(kept, new + (self._draws(stages.rest, _OUTCOME) if stages.is_apart else []), itself)

    def _is_plain_number(self, letter: str) -> bool:
        heads = {part.args[0].text for part in self.symbols.parts if part.kind == "apply"}
        return letter not in heads and all(not x.args and self.sort_of(x) == REAL for x in self._uses(letter))

    def _chance(self, node: Node) -> Term:
        if self.events.covers(node):
            return self.events.probability(node.args[0])
        if (node.text == "P" and self._is_no_event(node.args[0])) or labels(*parameters_of(node)) & {*self.bound}:
            return self.opaque(node)
        if not self.named.letters & bases(node.args[0]):
            return self.or_opaque(node, self._average)
        try:
            return self._in_closed_form(node)
        except (NoClosedForm, FormulaError, SortError):
            if not self.named.is_settled:
                raise NotClosed from None
            return self.opaque(node)

    def _is_no_event(self, body: Node) -> bool:
        """Then P is a mass function, as in a sum of P(s' | s) over s', or a polynomial."""
        if body.kind in ("given", "list", "and"):
            return any(map(self._is_no_event, body.args))
        is_arithmetic = body.kind in ("terms", "factors", "number") and not any(x[0].isupper() for x in bases(body))
        return is_arithmetic or (body.kind == "name" and show(body) in self.bound)

    def _in_closed_form(self, node: Node) -> Term:
        is_given, laws = node.args[0].kind == "given", self.symbols.laws
        body = node.args[0].args[0] if is_given else node.args[0]
        letters = bases(body) & (self.stages.rest if is_given else self.symbols.random | self.stages.letters)
        is_of_all = {item.text for item in averaged_over(node)} in (set(), letters)
        if not (letters <= self.named.letters and is_of_all) or (is_given and self._is_conditional):
            raise NoClosedForm
        points = {x: n.Var(x, Fun(INT, REAL) if self._uses(x)[0].args else REAL) for x in sorted(letters)}
        are_apart = all(self.joints.get(x) for x in letters) and len({laws[x].at for x in letters if x in laws}) == 1
        means = Means(points.values(), self.named.of, are_apart=are_apart)
        with self._opening(self._open, [(point, {letter}) for letter, point in points.items()], points):
            terms = self._operands(node, body)
        value = means.mean(terms[0])
        if node.text not in ("P", "E"):
            value = means.mean(terms[0] * terms[-1]) - value * means.mean(terms[-1])
        self.needs |= {need: None for need in means.needs if need.free}
        self.named.of_sums |= means.of_sums
        value = self.named.values[show(node)] = n.Sqrt(value) if node.text == "sd" else value
        return value

    def _operands(self, node: Node, body: Node) -> list[Term]:
        parts = body.args if body.kind == "list" and node.text == "Cov" else [body]
        terms = [self._indicator(self.event(body))] if node.text == "P" else [self.term(part) for part in parts]
        if len(terms) != 1 + (node.text == "Cov"):
            raise FormulaError("not read", node.at)
        return terms

    def _indicator(self, event: Term) -> Term:
        """Of events about variables that are drawn apart, it is a product, whose factors have their own means."""
        draws = {*self.own.values()}
        first, second = [side.free & draws for side in event.args] if isinstance(event, n.And) else (draws, draws)
        if first and second and not first & second:
            return self._indicator(event.left) * self._indicator(event.right)
        return n.Indicator(event)

    def _average(self, node: Node) -> Term:
        body = node.args[0].args[0] if node.args[0].kind == "given" else node.args[0]
        with self._drawing(node) as draws:
            terms = self._operands(node, body)

        def mean(term: Term) -> Term:
            return reduce(lambda inner, draw: _bind(self._expect, draw, inner), reversed(draws), term)

        if node.text == "E" and terms[0].sort == VECTOR:
            self._by_products[stand_in := self.opaque(node)] = mean(n.Inner(terms[0], DIRECTION))
            return stand_in
        if node.text in ("P", "E"):
            return mean(terms[0])
        centred = [term - mean(term) for term in terms]
        moment = mean(centred[0] * centred[1] if node.text == "Cov" else centred[0] ** 2)
        return n.Sqrt(moment) if node.text == "sd" else moment

    def term(self, node: Node) -> Term:
        """The mean of a vector is known by its inner products."""
        result = super().term(node)
        inner = [part for part in subterms(result) if isinstance(part, n.Inner)] if self._by_products else []
        return replace(result, {part: new for part in inner if (new := self._paired(*part.args)) is not part})

    def _paired(self, left: Term, right: Term) -> Term:
        if self._by_products.keys().isdisjoint(subterms(left, right)):
            return n.Inner(left, right)
        for one, other in ((left, right), (right, left)):
            match one:
                case _ if one in self._by_products:
                    return self._inside(substitute(self._by_products[one], {DIRECTION: other}), other)
                case _ if self._by_products.keys().isdisjoint(subterms(one)):
                    continue
                case n.Add() | n.Sub() | n.Neg():
                    return one.rebuild(*[self._paired(arg, other) for arg in one.args])
                case n.Mul(scale, vector):
                    return scale * self._paired(vector, other)
                case n.Div(vector, scale):
                    return self._paired(vector, other) / scale
        return n.Inner(left, right)

    def _inside(self, term: Term, direction: Term) -> Term:
        """A mean of inner products, whose direction may hold another mean."""
        if isinstance(term, n.Inner):
            is_once = direction in term.args and sum(direction in subterms(arg) for arg in term.args) == 1
            return self._paired(*term.args) if is_once else term
        return term.rebuild(*[self._inside(arg, direction) for arg in term.args]) if term.args else term

    def _expect(self, source: n.Var, point: n.Var, law: Term, body: Term) -> Term:
        """A function of a variable with two values is affine in it, so its mean follows from the variable's."""
        is_letter = source in self.own.values() or self.stages.rest == {source.name}
        values = self.two_valued.get(source.name) if is_letter else None
        if values is None or point.sort != REAL or body is point:
            return n.Expect(point, law, body)
        low, high = (self.term(option.args[1]) for option in values.node.args)
        mean = n.Expect(point, law, point)
        self.written.setdefault(mean, f"E({point})")
        share = mean if (low, high) == (n.ZERO, n.ONE) else (mean - low) / (high - low)
        return n.Add((1 - share) * substitute(body, {point: low}), share * substitute(body, {point: high}))

    def _property(self, node: Node) -> Term:
        if node.text != "subgaussian":
            return super()._property(node)
        (value, square), rate = node.args, n.Var("lamda''")
        tails = [run("terms", [value, chance("E", value)][::way], "-") for way in (1, -1)]
        moments = [chance("E", call("exp", run("factors", [name("%rate"), x], "*"), at=node.at)) for x in tails]
        bound = n.Exp(rate**2 * self.term(square) / 2)
        return n.And(*[n.ForAll(rate, self.under("%rate", rate, moment) <= bound) for moment in moments])

    def surely(self, node: Node) -> Term:
        if self._open or node.kind == "big":
            return self.event(node)
        with self._drawing(None) as draws:
            condition = self.term(node)
        return reduce(lambda inner, draw: _bind(_always, draw, inner), draws, condition)


def _kind(average: Node, apart: Set[str] = frozenset()) -> str:
    """What its subscript says that it averages over, other than the letters that are drawn `apart`."""
    laws = [show(item.args[1]) for item in average.args[1:] if item.kind == "drawn"]
    laws += map(show, parameters_of(average))
    letters = {item.text for item in averaged_over(average)} - apart
    return ", ".join(sorted(letters)) + "".join(f" ~ {law}" for law in laws)


def _always(source: n.Var, point: n.Var, law: Term, condition: Term) -> Term:
    return n.ForAll(point, n.Implies(belongs(point, law), condition))


def _bind(binder: Callable[[n.Var, n.Var, Term, Term], Term], source: n.Var, body: Term) -> Term:
    """Draw `source` for `body`, if that uses it. Of a sample, only the one point that is used is drawn."""
    law = source.over
    if source not in body.free or law is None:
        return body
    entries = [part for part in subterms(body) if isinstance(part, n.App) and part.function is source]
    if isinstance(law, n.Independent) and len(entries) == 1:
        one = law.laws.body if isinstance(law.laws, n.Lambda) else law.laws[entries[0].arg]
        point = notation.draw(f"{source.name}_{entries[0].arg}", one)
        if source not in (alone := replace(body, {entries[0]: point})).free:
            return binder(source, point, one, alone)
    return binder(source, source, law, body)
