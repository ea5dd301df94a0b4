"""The LaTeX of notes: the claims' parser, extended to probability, suprema, norms and functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from symbound.notes.display import CLOSING, OPENING
from symbound.notes.runs import OPEN, closed, extended, opaque, with_spans, without_dots
from symbound.notes.trees import DOTS, EVERYTHING, chance, labels, name, number, show
from symbound.read.latex import LatexParser
from symbound.read.latex_tokens import TEXT, group_end, is_letter, normalize, spell
from symbound.read.names import LETTER_WORDS, canonical
from symbound.read.syntax import MAX_LENGTH, RELATIONS, FormulaError, Node, Token, call, run

ASYMPTOTIC = "an asymptotic"
MOST_READINGS = 16
_BIG = {r"\sum": "sum", r"\prod": "product", r"\sup": "sup", r"\max": "sup", r"\inf": "inf", r"\min": "inf"}
_BIG |= {r"\bigcup": "exists", r"\bigcap": "forall"}
_OTHER_FUNCTIONS = {rf"\{word}" for word in ("sin", "cos", "tan", "arctan", "det", "dim", "lg", "gcd", "deg")}
_OPERATORS = {
    "E": "E",
    "P": "P",
    "Pr": "P",
    "Prob": "P",
    "V": "Var",
    "Var": "Var",
    "var": "Var",
    "Cov": "Cov",
    "sd": "sd",
}
_OPERATOR = re.compile(
    r"\{*(?:\\(?:operatorname|text[a-z]*|mbox|math(?:bb|bf|rm|sf)|rm|bf)\{*)+([A-Za-z]+|1)\}*|\\?(Pr|[Vv]ar|Cov|E|P|1|I)"
)
_ORDERS = re.compile(r"(O|o|Omega|Theta|omega|poly)(_cal|_tilde|_p)*")
_EVENT_SIGNS = {r"\wedge": "and", r"\cap": "and", r"\vee": "or", r"\cup": "or"}
_ROUND = ("(", "[", r"\{")


@dataclass(frozen=True)
class Usage:
    """What the surrounding text shows of its letters."""

    numbers: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()


def readings(tokens: Sequence[Token], usage: Usage) -> list[Node]:
    """Each way to read a formula, the usual one first. More than `MOST_READINGS` means that some are missing."""
    if len(tokens) > MAX_LENGTH:
        raise FormulaError("the formula is too long", tokens[0].at)
    tokens, found = normalize(tokens), dict[Node, None]()
    pending: list[frozenset[object]] = [frozenset()]
    for unusual in pending:
        doubts: list[object] = []

        def choose(doubt: object, unusual: frozenset[object] = unusual, doubts: list[object] = doubts) -> bool:
            doubts.append(doubt)
            return doubt in unusual

        try:
            found[NotesParser(tokens, usage, choose).listed()] = None
        except FormulaError:
            if not unusual:
                raise
        pending += [more for doubt in dict.fromkeys(doubts) if (more := unusual | {doubt}) not in pending]
        if len(found) > MOST_READINGS or len(pending) > 8 * MOST_READINGS:
            return [*found, *[next(iter(found))] * MOST_READINGS]
    return list(found)


class NotesParser(LatexParser):
    ends = LatexParser.ends | {r"\rangle", r"\rVert", r"\rrbracket", r"\sim", r"\iid", r"\mid", *_EVENT_SIGNS}
    functions = LatexParser.functions | {*_BIG, r"\Pr", r"\mathbb", *_OTHER_FUNCTIONS}

    def __init__(self, tokens: Sequence[Token], usage: Usage, choose: Callable[[object], bool]) -> None:
        super().__init__(tokens, tokens[-1].at if tokens else 0)
        self.usage, self.choose = usage, choose

    def other_reading(self, doubt: str, *, refuse: bool) -> bool:
        return self.choose((doubt, self.at))

    def part(self, tokens: Sequence[Token]) -> Node:
        """Some tokens parsed on their own; or, if they cannot be, kept as they are written."""
        parser = NotesParser(tokens, self.usage, self.choose)
        parser.nesting = self.nesting + 1
        try:
            return closed(parser.listed())
        except FormulaError as error:
            if str(error) == ASYMPTOTIC or "nested" in str(error):
                raise
            return opaque(tokens)

    def enclosed(self) -> list[Token]:
        """The tokens inside the bracket at hand, which is passed."""
        depth = 0
        for end in range(self.place, len(self.tokens)):
            depth += (self.tokens[end].text in OPENING) - (self.tokens[end].text in CLOSING)
            if depth == 0:
                inside, self.place = self.tokens[self.place + 1 : end], end + 1
                return inside
        raise FormulaError(f"this `{self.peek()}` is never closed", self.at)

    # Lists and conditions

    def listed(self) -> Node:
        items = [self.formula()]
        while self.accept(",", ";"):
            items.append(self.formula())
        if self.peek():
            raise self.unexpected("an operator or the end")
        return run("list", with_spans(items))

    def comparison(self) -> Node:
        at = self.at
        if self.peek() in (r"\exists", r"\forall"):
            return self._quantified(self.take()[1:], at)
        node = super().comparison()
        if self.peek() in (r"\sim", r"\iid"):
            how = self.take()[1:]
            return Node("drawn", (node, self.expression()), how, at=at)
        if self.peek() in _EVENT_SIGNS:
            word = _EVENT_SIGNS[self.take()]
            with self.nested():
                return Node(word, (node, self.comparison()), at=at)
        return node

    def membership(self, value: Node) -> Node:
        start = self.place
        if self.peek() in ("(", "["):
            try:
                return super().membership(value)
            except FormulaError:
                self.place = start
        return Node("in", (value, self.term()), at=value.at)

    def _quantified(self, word: str, at: int) -> Node:
        if self.accept("_"):
            head = self.script()
        else:
            start = self.place
            while self.peek() not in ("", ":", ",", *TEXT):
                self.take()
            head = self.tokens[start : self.place]
        if self.peek() in TEXT and re.search(
            r"s\.?t|such|with|where", spell(self.tokens[self.place + 1 : self.place + 12])
        ):
            self.place = group_end(self.tokens, self.place + 1)
        self.accept(":", ",")
        with self.nested():
            return self._bound(word, self.part(head), None, self.formula(), at)

    # Runs

    def expression(self) -> Node:
        node = super().expression()
        if node.kind != "terms":
            return node
        terms, signs = list(node.args), list(node.signs)
        for place in reversed(range(len(terms) - 1)):
            for last in reversed(range(place + 1, len(terms))):
                if wider := extended(terms[place], terms[place + 1 : last + 1], signs[place:last]):
                    terms[place : last + 1], signs[place:last] = [wider], []
                    break
        return without_dots("terms", terms, signs)

    def term(self) -> Node:
        node = super().term()
        return without_dots("factors", list(node.args), list(node.signs)) if node.kind == "factors" else node

    def bracketed(self, *, several: bool = False, closing: str = "") -> list[Node]:
        return [closed(item) for item in super().bracketed(several=several, closing=closing)]

    def postfix(self, node: Node) -> Node:
        if node.kind == "number" and is_letter(self.peek()) and self.peek(1) == "!" and self.choose(("2m!", self.at)):
            node = run("factors", [node, name(self.take())], "*")
        if self._is_transposed(node):
            return self._transposed(node)
        return super().postfix(node)

    def _is_transposed(self, node: Node) -> bool:
        if self.peek() != "^":
            return False
        mark = spell(self.tokens[self.place + 1 : group_end(self.tokens, self.place + 1)])
        mark = re.sub(r"\\math[a-z]+|\\text|[{}]", "", mark)
        is_number = "T" in self.usage.numbers or any(part.kind == "number" for part in node.walk())
        return mark in (r"\top", r"\intercal") or (mark == "T" and not is_number and show(node) != "e")

    def _transposed(self, node: Node) -> Node:
        self.place = group_end(self.tokens, self.place + 1)
        other = self.factor() if self.starts_factor() else None
        if (
            other is None
            or self.starts_factor()
            or any(part.text[:1].isupper() for x in (node, other) for part in x.walk())
        ):
            raise FormulaError("matrix algebra is not read", node.at)
        return Node("inner", (node, other), at=node.at)

    # Factors

    def primary(self) -> Node:
        at, text = self.at, self.peek()
        if node := self._operator() or self._derivative() or self._norm():
            return node
        if self.accept(r"\dots"):
            return DOTS
        if text == "." == self.peek(1) == self.peek(2):
            self.place += 3
            return DOTS
        if text in _BIG and (text not in (r"\max", r"\min") or self.peek(1) == "_"):
            return self._big(_BIG[self.take()], at)
        if text == r"\Pi" and re.match(r"_\{[a-z]=", spell(self.tokens[self.place + 1 : self.place + 5])):
            return self._big(self.take() and "product", at)
        if text in _OTHER_FUNCTIONS:
            return Node("apply", (name(self.take()[1:]), self.operand()), at=at)
        if text == r"\llbracket":
            return call("indicator", self.part(self.enclosed()), at=at)
        if text == r"\langle":
            inner = self.part(self.enclosed())
            if inner.kind != "list" or len(inner.args) != 2:
                raise FormulaError("an inner product needs two vectors", at)
            return Node("inner", inner.args, at=at)
        if text in (r"\{", "("):
            return self._group(at)
        if text in (r"\int", r"\arg", r"\argmin", r"\argmax"):
            return self._unparsed(text == r"\int")
        if word := self._word():
            return word
        if text == "∞":
            raise FormulaError("infinity is not a number", at)
        return super().primary()

    def _unparsed(self, is_integral: bool) -> Node:
        """An integral, up to its differential; or an arg min, up to the end of its bracket."""
        start, depth = self.place, 0
        while self.peek() and (depth or self.peek() not in (*CLOSING, *RELATIONS, ",")):
            text = self.take()
            depth += (text in OPENING) - (text in CLOSING)
            if (
                is_integral
                and not depth
                and text == "d"
                and self.tokens[self.place - 2].text not in "_^"
                and self.symbol()
            ):
                if self.peek() == "(":
                    self.enclosed()
                break
        return opaque(self.tokens[start : self.place])

    def _word(self) -> Node | None:
        """A function with a name of several letters, set as if it were a product: `err(h)`."""
        length = next(ahead for ahead in count() if not is_letter(self.peek(ahead)) or ahead > 20)
        letters = self.tokens[self.place : self.place + length]
        is_word = length > 2 and letters[-1].at - letters[0].at == length - 1 and self.peek(length) in ("(", "_")
        if (
            not is_word
            or all(token.text in self.usage.numbers for token in letters[:-1])
            or not re.search("[aeiouAEIOUV]", spell(letters)[:-1])
        ):
            return None
        self.place += length
        return self.variable(spell(letters), [], letters[0].at)

    def _group(self, at: int) -> Node:
        """Brackets that only group; or a tuple or a set."""
        start, opening = self.place, self.peek()
        inside = self.enclosed()
        depth, is_list = 0, inside[:1] and inside[0].text == r"\pm"
        for token in inside:
            depth += (token.text in OPENING) - (token.text in CLOSING)
            is_list = is_list or (depth == 0 and token.text in (",", ":", r"\mid"))
        if not is_list:
            self.place = start
            return super().primary()
        if spell(inside) == r"\pm1":
            return Node("set", (number(-1), number(1)), at=at)
        inner = self.part(inside)
        return Node("list" if opening == "(" else "set", inner.args if inner.kind == "list" else (inner,), at=at)

    def _norm(self) -> Node | None:
        at, start = self.at, self.place
        if self.peek() == "|" == self.peek(1) and re.search(r"\|\|_|^\|\|[^|]+\|\|", spell(self.tokens[start:])):
            self.take()
            inner = self.bracketed(closing="|")[0]
            self.expect("|")
        elif self.peek() in (r"\|", r"\lVert"):
            inner = self.bracketed(closing=self.peek().replace(r"\l", r"\r"))[0]
        else:
            return None
        if self.accept("^"):
            power, kind = self.argument(), spell(self.script()) if self.accept("_") else "2"
        else:
            power, kind = None, spell(self.script()) if self.accept("_") else "2"
        head = name("norm", name(canonical(kind)))
        node = Node("norm", (inner,), at=at) if kind == "2" else Node("apply", (head, inner), at=at)
        return Node("power", (node, power), at=at) if power else node

    def _derivative(self) -> Node | None:
        ahead = self.tokens[self.place : self.place + 40]
        if self.peek() != r"\frac" or not re.match(r"\\frac\{?(d|\\partial|\\[a-z]+\{?d)", spell(ahead)):
            return None
        start, at = self.place, self.at
        middle = group_end(self.tokens, start + 1)
        end = group_end(self.tokens, middle)
        sign = r"\{?(?:d|\\partial|\\[a-z]+\{?d\}?)"
        above = re.fullmatch(sign + r"(?:\^\{?(2)\}?)?(.*?)\}?", spell(self.tokens[start + 1 : middle]))
        below = re.fullmatch(sign + r"(\\?[A-Za-z]+)(?:\^\{?(2)\}?)?\}", spell(self.tokens[middle:end]))
        if not (above and below and above[1] == below[2]) or (len(below[1]) > 1 and below[1][1:] not in LETTER_WORDS):
            return None
        if above[2]:
            raise FormulaError("the derivative of a named quantity is not read", at)
        self.place = end
        if not self.starts_factor():
            self.place = start
            return None
        node, variable = self.term(), name(canonical(below[1]))
        for _ in range(int(above[1] or 1)):
            node = Node("derivative", (variable, node, variable), at=at)
        return node

    # Expectations, probabilities and indicators

    def _operator_word(self) -> tuple[str, bool, int] | None:
        """The operator at hand, whether its type makes it one for certain, and the place after it."""
        for end in range(min(self.place + 14, len(self.tokens)), self.place, -1):
            written = spell(self.tokens[self.place : end])
            found = _OPERATOR.fullmatch(written)
            if (
                found
                and written.count("{") == written.count("}")
                and (found[2] or "{" in written or end - self.place == 2)
            ):
                word, is_sure = found[1] or found[2], bool(found[1]) or written == r"\Pr"
                if word in ("1", "I") or word in _OPERATORS:
                    return (
                        word,
                        is_sure and (word == "1" or r"\mathbf" not in written) and word not in ("I", "var"),
                        end,
                    )
        return None

    def _operator(self) -> Node | None:
        start, at = self.place, self.at
        if not (found := self._operator_word()):
            return None
        word, is_sure, self.place = found
        below = self.script() if self.accept("_") else []
        if word in ("1", "I"):
            event = below or (self.enclosed() if self.peek() in _ROUND and found[2] - start + (word == "I") > 1 else [])
            if is_sure and event or any(token.text in ("=", "!=", "<", "<=", ">", ">=", "in") for token in event):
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
        if word == "var":
            return self.peek() in _ROUND and self.peek(1)[:1].isupper()
        has_law = any(token.text in (r"\sim", r"\iid") for token in below)
        return has_law or self.peek() == "[" or (self.peek() in _ROUND and not below and word not in self.usage.numbers)

    def _chance_operand(self, operator: str) -> Node:
        if self.peek() == "{" and self.peek(1) in _ROUND:
            self.take()
            body = self._chance_operand(operator)
            self.expect("}")
            return body
        if self.peek() in _ROUND:
            start, opening = self.place, self.peek()
            body = self.part(self.enclosed())
            may_go_on = self.peek() == "^" and body.kind == "terms" or self.peek() == opening == "("
            if operator != "E" or not may_go_on:
                return body
            if self.choose(("E(...)^2", self.at)) == (opening == "("):
                return body
            self.place = start
        elif operator != "E":
            raise self.unexpected("a bracket")
        factors = [self.factor()]
        while self.starts_factor() and not (self._operator_word() or ("", False))[1]:
            factors.append(self.factor())
        return run("factors", factors, "*" * (len(factors) - 1))

    # Sums and suprema

    def _big(self, word: str, at: int) -> Node:
        scripts: dict[str, list[Token]] = {}
        while self.peek() in ("_", "^"):
            mark = self.take()
            scripts[mark] = self.script()
        below, above = (self.part(scripts[mark]) if mark in scripts else None for mark in "_^")
        body = self.term()
        node = self._bound(word, below, above, body, at)
        if word == "product" and body.kind == "factors" and node.args[2] is body and body.signs[-1] == "*":
            kept = max(place for place, arg in enumerate(body.args) if not place or show(node.args[0]) in labels(arg))
            if kept + 1 < len(body.args) and self.choose(("the end of a product", at)):
                inside = run("factors", body.args[: kept + 1], body.signs[:kept])
                rest = [self._bound(word, below, above, inside, at), *body.args[kept + 1 :]]
                return run("factors", rest, body.signs[kept:])
        return node

    def _bound(self, word: str, below: Node | None, above: Node | None, body: Node, at: int) -> Node:
        if below is None:
            indices = [arg for part in body.walk() if part.kind == "name" for arg in part.args if show(arg) in "ijk"]
            if len(set(indices)) != 1:
                raise FormulaError(f"this {word} does not say what it runs over", at)
            below = indices[0]
        among, items = EVERYTHING, list(below.args if below.kind == "list" else [below])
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
            elif item.kind == "chain" and item.signs == ("<=", "<=") and word in ("sum", "product"):
                index, among = item.args[1], Node("range", (item.args[0], item.args[2]))
            elif item.kind == "in":
                index, among = item.args
                if among.kind == "set" and among.args[0].kind == "span" and len(among.args) == 1:
                    among = Node("range", among.args[0].args[:2])
            elif item.kind == "chain" and "=" not in item.signs and "!=" not in item.signs:
                index, among = item.args[len(item.args) == 3], item
            elif above and among == EVERYTHING:
                among = Node("range", (number(1), above))
            if index.kind != "name":
                raise FormulaError(f"the range of this {word} is not read", at)
            body = Node("big", (index, among, body), word, OPEN, at)
        return body

    # Names

    def variable(self, base: str, subscript: list[Token], at: int) -> Node:
        exponent, upper = None, list[Token]()
        while True:
            if mark := self.superscript_mark():
                base += mark
            elif not subscript and self.accept("_"):
                subscript = self.script()
            elif self.peek() == "^" and not exponent and not self._is_transposed(name(base)):
                self.take()
                written = spell(self.tokens[self.place : group_end(self.tokens, self.place)])
                if re.fullmatch(r"\{\([^()]*\)\}", written) and base != "e" and not self._is_power(written):
                    upper = self.script()[1:-1]
                elif re.fullmatch(r"\{?([-+]|\*\*|\\(text|mathrm)\w*\{[A-Za-z]{2,}\})\}?", written) or written in TEXT:
                    base += "^" + re.sub(r"\\[a-z]+|[{}]", "", spell(self.script()))
                else:
                    exponent = self.argument()
            else:
                break
        node = self.named(base, subscript + [Token(",", at)] * bool(subscript and upper) + upper, at)
        if _ORDERS.fullmatch(base) and self.peek() in _ROUND and base not in self.usage.numbers:
            raise FormulaError(ASYMPTOTIC, at)
        applied = self.applied(node, raised=exponent is not None)
        if exponent and applied is not node and exponent.kind == "negative":
            return replace(applied, args=(replace(node, text=f"{base}^-1"), *applied.args[1:]))
        return Node("power", (applied, exponent), at=at) if exponent else applied

    def _is_power(self, written: str) -> bool:
        """Whether a superscript in brackets is an exponent, and not an index as in x^{(i)}."""
        return not re.fullmatch(r"\{\((\d|[a-z]([-+]1)?)\)\}", written)

    def named(self, base: str, subscript: list[Token], at: int) -> Node:
        if not subscript:
            return Node("name", text=base, at=at)
        written = re.sub(r"\\(math(rm|sf|it)|text[a-z]*|rm)|[{}]", "", spell(subscript))
        is_word = re.fullmatch(r"[A-Za-z]{3,}|\\(max|min|sup|inf)", written)
        if is_word and written.lstrip("\\") not in LETTER_WORDS:
            return Node("name", text=f"{base}_{canonical(written)}", at=at)
        inner = self.part(subscript)
        is_pair = inner.kind == "factors" and all(arg.kind == "name" and arg.text.islower() for arg in inner.args)
        return Node("name", inner.args if inner.kind == "list" or is_pair else (inner,), base, at=at)

    def applied(self, name: Node, *, raised: bool) -> Node:
        start, label = self.place, show(name)
        if self.peek() not in ("(", "[") or label in ("e", "pi") and label not in self.usage.functions:
            return name
        inside = self.part(self.enclosed())
        is_number = label in self.usage.numbers
        is_simple = inside.kind in ("name", "number", "apply", "list", "span", "opaque", "chain", "set")
        is_product = is_number or len(name.text) == 1 and name.text.islower() and name.text not in "fgh"
        if inside.kind == "factors" and "/" not in inside.signs and not is_product:
            is_function = True  # nobody puts brackets round a product to multiply it
        elif is_simple and not (is_number and inside.kind in ("name", "number", "apply")):
            is_function = True
        elif is_simple or (is_number == (label in self.usage.functions) and not raised):
            is_function = self.choose(label) != is_simple
        else:
            is_function = label in self.usage.functions and not (is_number and raised)
        if is_function:
            return Node("apply", (name, *(inside.args if inside.kind == "list" else [inside])), at=name.at)
        self.place = start
        return name
