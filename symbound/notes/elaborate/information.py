"""Probability vectors, joint mass functions, and the usual meanings of H, I, KL and total variation, as finite sums."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.discourse.definitions import Definitions
from symbound.notes.discourse.facts import Fact
from symbound.syntax.extended.trees import EVERYTHING, bases, labels, name, number, relation, show
from symbound.syntax.grammar import Node, call, run

_KL = re.compile(r"(D_)?(KL|kl)|D|RE")
_TV = re.compile(r"([dD]_|delta_)?(TV|tv)")
_VARIABLE = re.compile("[XYZUVW]")
_MOST_VARIABLES = 3


def _minus(first: Node, *others: Node) -> Node:
    return run("terms", [first, *others], "-" * len(others))


def _over(above: Node, below: Node) -> Node:
    return run("factors", [above, below], "/")


def _head(node: Node) -> str:
    """The name that is applied, with a subscript such as KL as part of it."""
    return re.sub(r"[(),*]", "", show(node.args[0])) if node.kind == "apply" else ""


def _may_be_a_measure(head: str) -> bool:
    return bool(head and (head in ("H", "I") or _KL.fullmatch(head) or _TV.fullmatch(head)))


def _members(node: Node) -> list[Node]:
    return [x for arg in node.args for x in _members(arg)] if node.kind in ("list", "and") else [node]


def _sides(arguments: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """Those before the bar, and those after it."""
    *first, last = arguments
    before, after = (last.args[0], _members(last.args[1])) if last.kind == "given" else (last, [])
    return [member for node in (*first, before) for member in _members(node)], after


class Information:
    """Rewrites the trees of one step. A name that the text defines keeps the text's meaning."""

    def __init__(self, step: Node, facts: Sequence[Fact], definitions: Definitions) -> None:
        self._facts, self._definitions = facts, definitions
        self._declared = {show(fact.node): fact for fact in facts if fact.kind == "distribution"}
        arguments = [arg for part in step.walk() if part.kind == "apply" for arg in part.args[1:]]
        self._is_p_a_law = "P" in self._declared or name("P") in arguments
        trees = [self._with_law_p(tree) for tree in (step, *[fact.node for fact in reversed(facts)])]
        self._parts = [part for tree in trees for part in tree.walk()]
        self._bigs = [part for part in self._parts if part.kind == "big"]
        logs = [part for part in self._parts if part.kind == "call" and part.text in ("log", "ln", "log2")]
        self._log = logs[0] if logs else call("log", number(1), at=0)
        self._has_log = any(part in logs for part in step.walk())
        self._laws: dict[str, Fact] = dict(self._declared)
        self._variables = list("uvwxyz")
        self._variables = self._in_joint_law(list(step.walk()))
        self._by_variable: dict[str, list[str]] = {}  # each mass function of the joint law, with its arguments

    def rewritten(self, node: Node) -> Node:
        node = self._with_law_p(node)
        is_of_information = self._variables or any(map(_may_be_a_measure, map(_head, node.walk())))
        return self._rewritten(node) if is_of_information else node

    def _with_law_p(self, node: Node) -> Node:
        """Where P is a law, P(x) is its entry."""
        if not self._is_p_a_law:
            return node
        if node.kind == "chance" and node.text == "P" and len(node.args) == 1 and show(node.args[0]).islower():
            return Node("apply", (name("P"), *node.args)) if node.args[0].kind == "name" else node
        return node.mapped(self._with_law_p)

    def _rewritten(self, node: Node) -> Node:
        if node in self._definitions.kept:
            return node
        if (cells := self._as_mass(node)) and cells[0]:
            mass = self._mass([*cells[0], *cells[1]])
            return _over(mass, self._mass(cells[1])) if cells[1] else mass
        if (value := self._meaning(node)) is not None:
            self._definitions.used[Fact("definition", relation(node, "=", value), origin="convention")] = None
            self._has_log |= not _TV.fullmatch(_head(node))
            return self._definitions.unfold(value)
        return node.mapped(self._rewritten)

    def _meaning(self, node: Node) -> Node | None:
        head, arguments = _head(node), node.args[1:]
        defined = (fact.node.args[0] for fact in self._facts if fact.kind == "definition")
        if not head or any(
            _head(side) == head and len(side.args) == len(node.args) and not self._entropies(side) for side in defined
        ):
            return None
        if parts := self._entropies(node):
            sums = [self._entropy(letters) for _, letters in parts]
            return run("terms", sums, [sign for sign, _ in parts[1:]])
        if not all(self._is_law(arg, is_sure=head not in ("H", "D")) for arg in arguments):
            return None
        is_pair = len(arguments) == 2
        if not (head == "H" and len(arguments) <= 2) and not (is_pair and (_KL.fullmatch(head) or _TV.fullmatch(head))):
            return None
        index, among, is_applied = self._form(*arguments)
        for law in arguments:
            if not self._is_defined(law):
                self._laws.setdefault(show(law), Fact("distribution", law, origin="convention"))
        p, q = (_entry(law, index, is_applied) for law in (arguments[0], arguments[-1]))
        if _TV.fullmatch(head):
            return _over(Node("big", (index, among, call("abs", _minus(p, q), at=0)), "sum"), number(2))
        total = Node("big", (index, among, self._weighted(p, q if head == "H" else _over(p, q))), "sum")
        return Node("negative", (total,)) if head == "H" else total

    def _weighted(self, weight: Node, value: Node) -> Node:
        return run("factors", [weight, replace(self._log, args=(value, *self._log.args[1:]))], "*")

    # Probability vectors

    def _uses(self, letter: str, parts: Sequence[Node]) -> list[tuple[Node, Node]]:
        """Each entry of it, with its place."""
        applied = [
            (x, x.args[1]) for x in parts if x.kind == "apply" and show(x.args[0]) == letter and len(x.args) == 2
        ]
        return applied + [(x, x.args[0]) for x in parts if x.kind == "name" and x.text == letter and len(x.args) == 1]

    def _is_defined(self, law: Node) -> bool:
        sides = [fact.node.args[0] for fact in self._facts if fact.kind == "definition"]
        return bool(self._uses(show(law), sides))

    def _is_law(self, node: Node, *, is_sure: bool) -> bool:
        if node.kind != "name" or node.args:
            return False
        return show(node) in self._declared or bool(self._uses(show(node), self._parts) and (is_sure or self._has_log))

    def _form(self, *laws: Node) -> tuple[Node, Node, bool]:
        """An index for them, what it runs over, and whether it stands in brackets."""
        letters = [show(law) for law in laws]
        uses = [use for letter in letters for use in self._uses(letter, self._parts)]
        sums = [
            big
            for big in self._bigs
            if big.text == "sum" and any(place == big.args[0] and x in big.args[2].walk() for x, place in uses)
        ]
        told = [among for letter in letters if letter in self._declared for among in self._declared[letter].conditions]
        whole = [big for big in sums if (big.args[1] in told if told else _may_be_whole(big.args[1]))]
        index = (whole or sums)[0].args[0] if sums else name("i")
        among = told[0] if told else whole[0].args[1] if len({big.args[1] for big in whole}) == 1 else EVERYTHING
        return index, among, bool(uses) and uses[0][0].kind == "apply"

    # Joint laws

    def _entropies(self, node: Node) -> list[tuple[str, list[str]]]:
        """H or I of random variables, as joint entropies with their signs."""
        if _head(node) not in ("H", "I"):
            return []
        before, after = _sides(node.args[1:])
        others = {show(fact.node) for fact in self._facts if fact.kind in ("distribution", "matrix", "vector")}
        if not all(_VARIABLE.fullmatch(show(x)) and show(x) not in others for x in (*before, *after)):
            return []
        every, known = ([x.text.lower() for x in some] for some in (before + after, after))
        if not set(every) <= set(self._variables):
            return []
        parts = [("+", every), ("-", known)]
        if _head(node) == "I":
            if len(node.args) != 3:
                return []
            first = [x.text.lower() for x in _members(node.args[1])]
            parts = [("+", first + known), ("+", every[len(first) :]), ("-", every), ("-", known)]
        return [(sign, letters) for sign, letters in parts if letters]

    def _cells(self, node: Node) -> tuple[list[str], list[str]] | None:
        """The letters of p(x, y | z), or of P(X = x, Y = y | Z = z)."""
        if node.kind == "apply" and node.args[0].text in ("p", "P"):
            sides = [[show(x) for x in side] for side in _sides(node.args[1:])]
            named = {x.lower() for x in bases(*node.args[0].args)}
            if named and named != {*sides[0], *sides[1]} and not re.search(r"\||mid", show(node.args[0])):
                return None
        elif node.kind == "chance" and node.text == "P" and len(node.args) == 1:
            pairs = [[show(x).split(" = ") for x in side] for side in _sides(node.args)]
            sides = [[x[-1] if x[0].lower() == x[-1] != x[0] or len(x) == 1 else "" for x in side] for side in pairs]
        else:
            return None
        is_plain = all(x.islower() and _VARIABLE.fullmatch(x.upper()) for side in sides for x in side)
        return (sides[0], sides[1]) if is_plain else None

    def _in_joint_law(self, parts: Sequence[Node]) -> list[str]:
        named = {x for part in parts for _, letters in self._entropies(part) for x in letters}
        cells = [found for part in parts if (found := self._cells(part))]
        letters = named | {x for before, after in cells for x in before + after}
        is_joint = self._has_log and any(len(before + after) > 1 for before, after in cells)
        is_own = "p" in self._declared and not is_joint and len(letters) > 1
        return sorted(letters) if (named or is_joint) and not is_own and len(letters) <= _MOST_VARIABLES else []

    def _as_mass(self, node: Node) -> tuple[list[str], list[str]] | None:
        cells = self._cells(node) if self._variables else None
        return cells if cells and {*cells[0], *cells[1]} <= {*self._variables} else None

    @property
    def _are_independent(self) -> bool:
        said = {fact.node.text.lower(): fact.at for fact in self._facts if fact.joint == "independent"}
        return len(self._variables) > 1 and len({said.get(x, x) for x in self._variables}) == 1

    def _range(self, letter: str) -> Node:
        told = [big.args[1] for big in self._bigs if show(big.args[0]) == letter and big.args[1] != EVERYTHING]
        return next(filter(_may_be_whole, told), EVERYTHING)

    def _summed(self, letters: Sequence[str], body: Node, word: str = "sum") -> Node:
        for letter in sorted(set(letters), reverse=True):
            body = Node("big", (name(letter), self._range(letter), body), word)
        return body

    def _table(self, head: str, letters: list[str]) -> Node:
        self._by_variable[head] = letters
        return Node("apply", (name(head), *map(name, letters)))

    def _mass(self, letters: Sequence[str]) -> Node:
        if self._are_independent:
            tables = [self._table(f"p_{x.upper()}", [x]) for x in sorted(set(letters))]
            return run("factors", tables, "*" * len(tables[1:]))
        return self._summed([x for x in self._variables if x not in letters], self._table("p", self._variables))

    def _entropy(self, letters: Sequence[str]) -> Node:
        """Over the whole table where the text has no sums of its own, so that all entropies merge into one sum."""
        has_sums = any(show(big.args[0]) in self._variables for big in self._bigs)
        every = letters if has_sums or self._are_independent else self._variables
        return Node("negative", (self._summed(every, self._weighted(self._mass(every), self._mass(letters))),))

    # What the rewritten step may assume

    def facts(self, step: Node) -> Iterator[Fact]:
        """That each law in the step has entries of at least 0, which add up to 1."""
        parts = list(step.walk())
        for head, letters in self._by_variable.items():
            table = self._table(head, letters)
            positive = relation(table, ">" if self._has_log else ">=", number(0))
            yield Fact("hypothesis", self._summed(letters, positive, "forall"), origin="convention")
            yield Fact("hypothesis", relation(self._summed(letters, table), "=", number(1)), origin="convention")
        for letter, fact in self._laws.items():
            if letter not in self._by_variable and self._uses(letter, parts):
                index, among, is_applied = self._form(fact.node)
                entry = _entry(fact.node, index, is_applied)
                is_said = any(other.kind == "positive" and other.node == fact.node for other in self._facts)
                sign = ">" if is_said or self._has_log else ">="
                said = replace(fact, kind="hypothesis", conditions=())
                every = Node("big", (index, among, relation(entry, sign, number(0))), "forall")
                yield replace(said, node=every, origin=fact.origin if is_said or sign == ">=" else "convention")
                yield replace(said, node=relation(Node("big", (index, among, entry), "sum"), "=", number(1)))

    def understood(self, step: Node) -> set[str]:
        """The names of the laws, if all that the step says of them is about their whole range."""
        found = set[str]()
        ranges = {letter: self._range(letter) for letter in self._variables}
        variables = {x.upper() for x in self._variables}
        is_told_more = any(
            fact.bases & variables and (fact.kind not in ("random", "claim") or fact.joint) and not fact.in_passing
            for fact in self._facts
            if not (fact.joint and self._are_independent)
        )
        is_whole = all(big.args[1] == ranges.get(show(big.args[0]), big.args[1]) for big in _bigs(step))
        if self._by_variable and is_whole and not is_told_more and not labels(step) & {*self._variables}:
            found |= {*self._by_variable, *self._variables}
            found |= {x for letter, among in ranges.items() for x in _names(letter, among)}
        for letter, fact in self._declared.items():
            among = self._form(fact.node)[1]
            places = {show(big.args[0]) for big in _bigs(step) if big.args[1] in (among, EVERYTHING)}
            places -= labels(step) | {
                show(big.args[0]) for big in _bigs(step) if big.args[1] not in (among, EVERYTHING)
            }
            uses = self._uses(letter, list(step.walk()))
            is_unread = any(x.kind == "unread" and not x.in_passing and x.node == fact.node for x in self._facts)
            if uses and not is_unread and all(show(place) in places for _, place in uses):
                found |= {
                    letter,
                    *places,
                    *[show(x) for x, _ in uses],
                    *[x for place in places for x in _names(place, among)],
                }
        return found


def _bigs(node: Node) -> list[Node]:
    return [part for part in node.walk() if part.kind == "big"]


def _names(index: str, among: Node) -> list[str]:
    """Those that a sum over the range brings into a term."""
    return ["number of terms", f"number of {index}"] if among == EVERYTHING else [*labels(among), f"{{{show(among)}}}"]


def _entry(law: Node, index: Node, is_applied: bool) -> Node:
    return Node("apply", (law, index)) if is_applied else replace(law, args=(index,))


def _may_be_whole(among: Node) -> bool:
    """Whether a sum over it is likely to be over all the values of a law whose range the text does not give."""
    if among.kind == "range":
        return show(among.args[0]) in ("0", "1") and bool(re.fullmatch("[nmNKMdk]", show(among.args[1])))
    return among == EVERYTHING or bool(re.fullmatch(r"[A-Z]_cal|Omega", show(among)))
