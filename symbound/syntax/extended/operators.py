"""The second layer of the parser of notes: expectations, probabilities, sums, suprema and quantifiers."""

from __future__ import annotations

import re
from dataclasses import replace

from symbound.syntax.extended.display import depths, split
from symbound.syntax.extended.lists import ROUND, ListParser
from symbound.syntax.extended.runs import OPEN, opaque
from symbound.syntax.extended.trees import EVERYTHING, chance, free_names, labels, name, number, relation, show
from symbound.syntax.grammar import RELATIONS, FormulaError, Node, Token, call, run
from symbound.syntax.latex_tokens import TEXT, group_end, is_letter, spell

BIG = {r"\sum": "sum", r"\prod": "product", r"\sup": "sup", r"\max": "sup", r"\inf": "inf", r"\min": "inf"}
BIG |= {r"\bigcup": "exists", r"\bigcap": "forall"}
_OPERATORS = {word: word for word in ("E", "P", "Var", "Cov", "sd")} | {
    "Pr": "P",
    "Prob": "P",
    "Exp": "E",
    "cov": "Cov",
    "V": "Var",
    "D": "Var",
    "var": "Var",
    "SD": "sd",
}
_BEGINS_A_MEAN = (r"\exp", r"\sup", r"\max", r"\sum", r"\prod", r"\|", r"\lVert")
_COUNTS_UP_TO = re.compile(r"[ijkst] <=? [ijkmndtNT]")
_VARIABLE = re.compile(r"[XYZ]|\\(?:xi|eta|(?:var)?epsilon|hat|bar|mathbb\{?E)|[(\[](?![^)\]]*(?:[|,]|\\mid))")
_RUN = re.compile(r"\\?[a-z]+=(?:0(?:,1(?:,2)?)?|1(?:,2(?:,3)?)?|[^,]+),(?:\\dots|\.\.\.),[^,]+")  # as in i = 1, ..., n
_PLAIN_ARGUMENT = r"\((?![^)]*(?:[XYZ<>=|]|\\mid))"
_SUBTRACTED = re.compile(r"-(?:\\[a-z]+)?\{?E\}?$")
_BARS = ("|", r"\mid")
_FONT = r"\\(?:operatorname|text[a-z]*|mbox|math(?:bb|bf|rm|sf|cal)|rm|bf)"
_OPERATOR = re.compile(rf"\{{*(?:{_FONT}\{{*)+([A-Za-z]+|1)\}}*|\\?(Pr|[Vv]ar|Cov|SD|[DEPV1I])")
_OPENS_OPERATOR = re.compile(rf"{_FONT}|\\Pr|[{{PVvCDSE1I]")


def _index_of(body: Node, high: Node | None, at: int) -> Node:
    """The letter that a sum runs over, where it does not say. With limits, it need not be a subscript."""
    indices = {arg for part in body.walk() if part.kind == "name" for arg in part.args if show(arg) in "ijk"}
    letters = {name(letter) for letter in labels(body) - labels(high) if letter in "ijknr"} if high else set()
    if len(found := indices or letters) != 1:
        raise FormulaError("this sum does not say what it runs over", at)
    return found.pop()


def _counts_rounds(word: str, limits: Node, body: Node) -> bool:
    """Whether the t of `1 <= t <= T` numbers iterates. A supremum from 0, or of a B_t, may be in continuous time."""
    first, letter, last = limits.args
    uses = [part for part in body.walk() if part.kind == "name" and letter in part.args]
    is_discrete = bool(labels(last)) and (word == "inf" or show(first) == "1")
    return is_discrete and bool(uses) and not any(part.text[0].isupper() for part in uses)


def _taken_apart(items: list[Node]) -> list[Node]:
    """`ij`, `1 <= i, j <= n` or `1 <= i < j <= n`, as a range for each index and then their order."""
    text = ", ".join(map(show, items))
    if re.fullmatch(r"i\*j(\*k)?", text):
        return [*items[0].args]
    if not re.fullmatch(r"[01] <= [i-l](,| <| !=) [i-l] <= [^<=,]+", text):
        return items
    low, first, second, high = (arg for item in items for arg in item.args)
    ranges = [Node("chain", (low, index, high), signs=("<=", "<=")) for index in (first, second)]
    return ranges + [relation(first, sign, second) for sign in items[0].signs[1:2]]


def _is_braced(tokens: list[Token]) -> bool:
    """By a group; or by the braces of an event, which name no point."""
    if (
        spell(tokens[:1]) == r"\{"
        and spell(tokens[-1:]) == r"\}"
        and all(depth for _, depth in [*depths(tokens)][1:-1])
    ):
        first = split(tokens[1:-1], ":", ",", *_BARS)[0]
        return any(token.text in RELATIONS for token in first)
    return spell(tokens[:1]) == "{" and len(tokens) == group_end(tokens, 0) > 2


class OperatorParser(ListParser):
    # Expectations, probabilities and indicators

    def _operator_word(self) -> tuple[str, bool, int] | None:
        """The operator at hand, whether its font makes it one for certain, and the place after it."""
        if not _OPENS_OPERATOR.match(self.peek()):
            return None
        for end in range(min(self.place + 14, len(self.tokens)), self.place, -1):
            written = spell(self.tokens[self.place : end])
            found = _OPERATOR.fullmatch(written) if written.count("{") == written.count("}") else None
            if found and (found[2] or "{" in written or end - self.place == 2):
                word = found[1] or found[2]
                is_set_apart = bool(found[1]) and (word == "1" or not re.search("mathbf|mathcal", written))
                if word == "D" or written == "V":  # more often a divergence, the data or a value
                    is_variance = "mathbb" in written or written == self.usage.variance
                    return (word, True, end) if is_variance and self._begins_a_variable(end) else None
                if word in ("1", "I", *_OPERATORS):
                    return word, written == r"\Pr" or (is_set_apart and word not in ("I", "var")), end
        return None

    def _begins_a_variable(self, place: int) -> bool:
        return bool(_VARIABLE.match(spell(self.tokens[place : place + 30])))

    def operator(self) -> Node | None:
        start, at = self.place, self.at
        if not (found := self._operator_word()):
            return None
        word, is_sure, self.place = found
        below = self.script() if self.accept("_") else []
        if word in ("1", "I"):
            event = below or (self.enclosed() if self.peek() in ROUND else [])
            if (is_sure and event) or any(token.text in ("=", "!=", "<", "<=", ">", ">=", "in") for token in event):
                return call("indicator", self.part(event), at=at)
        elif is_sure or self._is_operator(word, below):
            lists = self.part(below) if below else Node("list")
            over = lists.args if lists.kind == "list" else (lists,)
            power = self.argument() if self.accept("^") else None
            node = replace(chance(_OPERATORS[word], self._chance_operand(_OPERATORS[word]), *over), at=at)
            return Node("power", (node, power), at=at) if power else node
        self.place = start
        return None

    def _is_operator(self, word: str, below: list[Token]) -> bool:
        """Whether a plain `E`, `P` or `Var` is the operator."""
        if word in self.usage.own and re.match(_PLAIN_ARGUMENT, spell(self.tokens[self.place :])):
            return False
        if word == "var":
            return self.peek() in ROUND and self.peek(1)[:1].isupper()
        if word == "E" and not below and re.match(r"\^(2|\{2\})[(\[]", spell(self.tokens[self.place : self.place + 5])):
            return word not in self.usage.numbers
        if word in ("Var", "Cov", "Pr", "Prob") and below:
            return self.peek() in ROUND
        has_law = any(token.text in (r"\sim", r"\iid") for token in below)
        if word == "E" and self.starts_factor() and (spell(below) == r"\sigma" or (below and self._is_at_mean())):
            return True
        if word == "E" and not below and self.usage.has_bare_mean and self.starts_factor():
            return True
        if word == "E" and not below and (self.peek() in _BEGINS_A_MEAN or self._is_at_function()):
            return word not in self.usage.numbers
        if word == "E" and self.peek() in ("|", r"\lvert") and self.peek() != self.closing:
            return not below and self.peek(1) in ("X", "Y", "Z")
        if word == "E" and not below and self.peek() in ("X", "Y", "Z"):
            return self.peek(-2) == "-" and self.peek() in spell(self.tokens[: self.place])  # as in X - EX
        if word == "E" and self.peek() == "(" and self._is_over(below):
            return True
        return has_law or self.peek() == "[" or (self.peek() in ROUND and not below and word not in self.usage.numbers)

    def _is_over(self, below: list[Token]) -> bool:
        """Whether the one letter under an E occurs in the formula after it. In the error E_n(w) it does not."""
        letters = [token.text for token in below if is_letter(token.text)]
        start, inside = self.place, [token.text for token in self.enclosed()]
        self.place = start
        return len(letters) == 1 and letters[0] not in "ijknt" and letters[0] in inside and len(inside) > 3

    def _is_at_mean(self) -> bool:
        return self.peek() in (r"\sup", r"\inf") or (self.peek(), self.peek(1)) == ("E", "_")

    def _is_at_function(self) -> bool:
        return self.peek() in ("f", "F", "g") and self.peek(1) == "("

    def _chance_operand(self, operator: str) -> Node:
        if self.peek() == "{" and self.peek(1) in ROUND:
            self.take()
            body = self._chance_operand(operator)
            self.expect("}")
            return body
        if self.peek() in ROUND:
            start, opening = self.place, self.peek()
            body = self._conditioned(self.enclosed())
            may_go_on = (
                self.peek() == "^" and body.kind in ("terms", "factors", "big")
            ) or self.peek() == opening == "("
            if operator != "E" or not may_go_on:
                return body
            is_square = opening == "(" and self.peek() == "^" and body.kind == "terms"
            may_end = not is_square or _SUBTRACTED.search(spell(self.tokens[:start]))  # as in a variance
            if may_end and self.choose(("E(...)^2", self.at)) == (opening == "("):
                return body
            self.place = start
        elif operator == "Var" and self._begins_a_variable(self.place):
            return self.factor()
        elif operator != "E":
            raise self.unexpected("a bracket")
        factors = [self.factor()]
        while self.starts_factor() and not (self._operator_word() or ("", False))[1]:
            factors.append(self.factor())
        return run("factors", factors, "*" * (len(factors) - 1))

    def _conditioned(self, tokens: list[Token]) -> Node:
        """What stands in the brackets of an E or a P, with any condition after a bar."""
        while _is_braced(tokens):
            tokens = tokens[1:-1]
        if all(token.text != r"\rvert" for token in tokens):
            tokens = [Token(r"\mid", token.at) if token.text == r"\lvert" else token for token in tokens]
        bars = [place for place, (token, depth) in enumerate(depths(tokens)) if not depth and token.text in _BARS]
        if not (len(bars) % 2 or any(tokens[place].text == r"\mid" for place in bars)):
            return self.part(tokens)
        for bar in sorted(bars, key=lambda place: tokens[place].text != r"\mid"):
            if (body := self.part(tokens[:bar])).kind != "opaque":
                return Node("given", (body, self.part(tokens[bar + 1 :])), at=body.at)
        return opaque(tokens)

    # Sums and suprema

    def big(self, word: str, at: int) -> Node:
        scripts: dict[str, list[Token]] = {}
        start = self.place - 1
        while self.peek() in ("_", "^"):
            mark = self.take()
            scripts[mark] = self.script()
        if "^" not in scripts and _RUN.fullmatch(spell(scripts.get("_", []))):
            first, *_, last = split(scripts["_"], ",")
            scripts = {"_": first, "^": last}
        below, above = (self.part(scripts[mark]) if mark in scripts else None for mark in "_^")
        below = self._restricted(scripts["_"]) or below if below and not above else below
        body = self.term()
        try:
            node = self._bound(word, below, above, body, at)
        except FormulaError:
            if self.peek() in ("+", "-"):  # it may reach further
                raise
            return opaque(self.tokens[start : self.place])
        may_end = word == "product" or (word in ("sup", "inf") and body.args and body.args[-1].kind == "big")
        if may_end and body.kind == "factors" and node.args[2] is body and body.signs[-1] == "*":
            kept = max(place for place, arg in enumerate(body.args) if not place or show(node.args[0]) in labels(arg))
            if kept + 1 < len(body.args) and self.choose(("the end of a product", at)):
                inside = run("factors", body.args[: kept + 1], body.signs[:kept])
                rest = [self._bound(word, below, above, inside, at), *body.args[kept + 1 :]]
                return run("factors", rest, body.signs[kept:])
        return node

    def _restricted(self, script: list[Token]) -> Node | None:
        """An index with a condition, as in `a: D_a > 0` or `||w|| <= B`, runs over a set that is known by its text."""
        head, *conditions = split(script, ":", r"\mid", r"\colon", r"\notin")
        stated = self.part(head)
        if stated.kind == "opaque" and spell(head[1:2]) == "in" and (index := self.part(head[:1])).kind == "name":
            return Node("in", (index, opaque(script)))
        index = stated.args[0] if stated.kind == "in" or (stated.kind == "chain" and not conditions) else stated
        is_size = index.kind == "norm" or (index.kind == "call" and index.text == "abs")
        if is_size and not conditions and index.args[0].kind == "name":
            return Node("bounded", (index.args[0], stated))
        if stated.kind == "list" and not conditions:  # x in W, x != 0
            index, *others = (item.args[0] if item.kind in ("in", "chain") else item for item in stated.args)
            is_narrowed = all(other == index for other in others)
        else:
            is_narrowed = len(conditions) == 1 or (stated.signs == ("!=",) and show(stated.args[1]) not in "ijkl")
        return Node("in", (index, opaque(script))) if is_narrowed and index.kind == "name" else None

    def _bound(self, word: str, below: Node | None, above: Node | None, body: Node, at: int) -> Node:
        if below is None:
            below = _index_of(body, None, at)
        elif below.kind == "number" and above:
            below = relation(_index_of(body, above, at), "=", below)
        elif below.signs == ("=",) and show(below.args[1]) == "1" and not above:
            below = below.args[0]  # the upper limit was left out
        among, items = EVERYTHING, list(below.args if below.kind == "list" else [below])
        items = _taken_apart(items) if word == "sum" else items
        last = items[-1]
        is_pair = last.kind == "chain" and all(show(side) in "ijkl" for side in last.args) and len(last.args) == 2
        if word == "sum" and is_pair and last.signs[0] in ("!=", "<", ">"):
            # Under the sign, `i != j` runs over both letters, and `j != i` over the first alone.
            runs_both = (show(last.args[0]) < show(last.args[1])) != self.choose(("a sum over pairs", at))
            items = items[:-1] or list(last.args[: 1 + runs_both])
            body = run("factors", [call("indicator", last, at=at), body], "*")
        for item in reversed(items):
            index = item
            if item.kind == "chain" and item.signs == ("=",) and above:
                index, among = item.args[0], Node("range", (item.args[1], above))
            elif (
                item.kind == "chain"
                and item.signs == ("<=", "<=")
                and (word in ("sum", "product") or show(item.args[1]) in "ijk" or _counts_rounds(word, item, body))
            ):
                index, among = item.args[1], Node("range", (item.args[0], item.args[2]))
            elif word in ("sum", "product") and item.signs == (">=",) and not (above or labels(item.args[1])):
                index, among = item.args[0], Node("range", (item.args[1], Node("opaque", text="∞")))
            elif word in ("sum", "product") and not above and _COUNTS_UP_TO.fullmatch(show(item)):
                index, end = item.args
                high = end if item.signs == ("<=",) else run("terms", [end, number(1)], "-")
                is_from_zero = any(x.text in ("binomial", "factorial") for x in body.walk())
                among = Node("range", (number(int(is_from_zero == self.choose("the start of a sum"))), high))
            elif item.kind in ("in", "bounded"):
                index, among = item.args
                if among.kind == "set" and among.args[0].kind == "span" and len(among.args) == 1:
                    among = Node("range", among.args[0].args[:2])
            elif item.kind == "chain" and "=" not in item.signs and "!=" not in item.signs:
                index, among = item.args[len(item.args) == 3], item
                if word in ("sum", "product"):  # over a set that is known by its text
                    among = Node("opaque", tuple(x for x in free_names(item) if x != index), show(item))
            elif above and among == EVERYTHING:
                among = Node("range", (number(1), above))
            if index.kind != "name":
                raise FormulaError(f"the range of this {word} is not read", at)
            body = Node("big", (index, among, body), word, OPEN, at)
        return body

    def comparison(self) -> Node:
        at = self.at
        return (
            self._quantified(self.take()[1:], at) if self.peek() in (r"\exists", r"\forall") else super().comparison()
        )

    def _quantified(self, word: str, at: int) -> Node:
        if self.accept("_"):
            head = self.script()
        else:
            start = self.place
            while self.peek() not in ("", ":", ",", ".", *TEXT):
                self.enclosed() if self.peek() in ROUND else self.take()
            head = self.tokens[start : self.place]
        if self.peek() in TEXT and re.search(
            r"s\.?t|such|with|where", spell(self.tokens[self.place + 1 : self.place + 12])
        ):
            self.place = group_end(self.tokens, self.place + 1)
        self.accept(":", ",", ".")
        with self.nested():
            return self._bound(word, self.part(head), None, self.formula(), at)
