"""The parser of LaTeX formulas. Notes subclass it for further notation, and to follow every reading of a spelling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbound.syntax.grammar import FormulaError, Node, Parser, Token, call, run
from symbound.syntax.latex_tokens import TEXT, group_end, is_digit, is_letter, spell
from symbound.syntax.names import LETTER_WORDS, canonical
from symbound.theories.registry import COMMANDS, FUNCTIONS

BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}"}
_FENCES = {
    "|": ("|", "abs"), r"\lvert": (r"\rvert", "abs"), r"\lfloor": (r"\rfloor", "floor"), r"\lceil": (r"\rceil", "ceil"),
}  # fmt: skip
_FOLDS = {r"\sum": "sum", r"\prod": "product"}
_MARKS = {f"\\{mark}": f"_{mark}" for mark in ("hat", "bar", "tilde", "check", "dot", "vec", "underline")}
_MARKS |= {f"\\math{font}": f"_{font}" for font in ("cal", "bf", "bb", "frak", "scr")}
_MARKS |= dict.fromkeys((*TEXT, r"\mathit", r"\mathsf", r"\mathtt", r"\textsf", r"\textsc", r"\texttt"), "")
_SWITCHES = {r"\cal": "_cal", r"\bf": "_bf", r"\rm": "", r"\it": "", r"\sf": ""}
_IN_NAMES = {"+": "_plus_", "-": "_minus_", ",": "_", "*": "star", "'": "_prime", "∞": "infinity", "/": "_over_"}
_SUPERSCRIPT_MARKS = {"*": "_star", r"\star": "_star", "'": "'", "''": "''", r"\dagger": "_dagger"}
_MINUS_ONE = Node("negative", (Node("number", text="1"),))
_ENDS = {
    "", "+", "-", "*", "/", ",", ".", ";", ":", "<", "<=", ">", ">=", "=", "!=", "in", "and", "or", "implies", "iff",
    r"\over", r"\choose", r"\rvert", r"\rfloor", r"\rceil", *BRACKETS.values(),
}  # fmt: skip


def _is_function(text: str) -> bool:
    return text[:1] == "\\" and text[1:] in COMMANDS


class LatexParser(Parser):
    ends: frozenset[str] = frozenset(_ENDS)  # the tokens that no factor begins with
    functions: frozenset[str] = frozenset({*_FOLDS, r"\sqrt"})  # besides the named ones

    def __init__(self, tokens: Sequence[Token], end: int) -> None:
        super().__init__(tokens, end)
        self.closing = ""  # what closes the innermost open bracket

    def other_reading(self, doubt: str, *, refuse: bool) -> bool:
        """Whether to take the less usual reading of the spelling at hand. A claim never does."""
        if refuse:
            raise FormulaError(f"this is ambiguous: {doubt}", self.at)
        return False

    # Products

    def starts_factor(self) -> bool:
        return self.peek() not in self.ends and self.peek() != self.closing

    def term(self) -> Node:
        factors, signs = [self.factor()], []
        while self.peek() in ("*", "/") or self.starts_factor():
            if self.peek() == "|" and self.peek(1) in ("+", "-") and any(f.text == "abs" for f in factors):
                raise FormulaError(r"these bars pair up in two ways: write \left| and \right|", self.at)
            signs.append(self.take() if self.peek() in ("*", "/") else "*")
            factors.append(self.factor())
            doubt = r"put the divisor in brackets, or use \frac"
            if signs[-1] == "/" and self.starts_factor() and not self.other_reading(doubt, refuse=True):
                divisor = [factors.pop()]
                while self.starts_factor():
                    divisor.append(self.factor())
                factors.append(run("factors", divisor, "*" * (len(divisor) - 1)))
        return run("factors", factors, signs)

    def factor(self) -> Node:
        with self.nested():
            at = self.at
            if self.accept("+"):
                return self.factor()
            if self.accept("-"):
                return Node("negative", (self.factor(),), at=at)
            return self.postfix(self.primary())

    def postfix(self, node: Node) -> Node:
        if self.accept("!"):
            node = call("factorial", node, at=node.at)
        if self.accept("^"):
            node = Node("power", (node, self.argument()), at=node.at)
            if self.accept("!"):
                node = call("factorial", node, at=node.at)
        return node

    def argument(self, *, last: bool = True) -> Node:
        """What a command or a script takes: a group in braces, or one token."""
        at, text = self.at, self.peek()
        with self.nested():
            if is_digit(text):
                self.take()
                if last:
                    self._refuse_split_number()
                return Node("number", text=text, at=at)
            if text == "{":
                return self.bracketed()[0]
            if text in (r"\frac", r"\sqrt", r"\binom"):
                return self.primary()
            if symbol := self.symbol():
                return self.named(*symbol, at)
        raise self.unexpected("an argument in braces")

    def _refuse_split_number(self) -> None:
        continues = is_digit(self.peek()) or (self.peek() == "." and is_digit(self.peek(1)))
        if continues and self.at == self.tokens[self.place - 1].at + 1:
            raise FormulaError("only one digit counts here: put the number in braces", self.at)

    def bracketed(self, *, several: bool = False, closing: str = "") -> list[Node]:
        """What stands between the bracket at hand and its partner."""
        opening = self.take()
        outer, self.closing = self.closing, closing or BRACKETS[opening]
        items = [self.formula()]
        if self.peek() in (r"\over", r"\choose"):
            kind, parts = self.take(), (items[0], self.formula())
            items = [run("factors", parts, "/") if kind == r"\over" else call("binomial", *parts, at=parts[0].at)]
        while several and self.accept(","):
            items.append(self.formula())
        self.expect(self.closing)
        self.closing = outer
        return items

    def primary(self) -> Node:
        at, text = self.at, self.peek()
        if is_digit(text) or (text == "." and is_digit(self.peek(1))):
            return self._number()
        if symbol := self.symbol():
            return self.variable(*symbol, at)
        if text in BRACKETS:
            return self.bracketed()[0]
        if text in _FENCES:
            closing, function = _FENCES[text]
            return call(function, *self.bracketed(closing=closing), at=at)
        if _is_function(text):
            return self.function()
        if text in _FOLDS:
            return self.fold(_FOLDS[self.take()], at)
        if self.accept(r"\frac", r"\binom"):
            parts = self.argument(last=False), self.argument()
            return Node("factors", parts, signs=("/",), at=at) if text == r"\frac" else call("binomial", *parts, at=at)
        if self.accept(r"\sqrt"):
            degree = self.bracketed() if self.peek() == "[" else []
            radicand = self.bracketed()[0] if self.peek() == "(" else self.argument()
            return call("root" if degree else "sqrt", radicand, *degree, at=at)
        if text[1:].isalpha() and text[0] == "\\" and text not in self.ends:
            raise FormulaError(f"`{text}` cannot be read here", at)
        raise self.unexpected("a number, a letter or a bracket")

    def _number(self) -> Node:
        at, digits = self.at, ""
        while True:
            if is_digit(self.peek()) or (self.peek() == "." and "." not in digits and is_digit(self.peek(1))):
                digits += self.take()
            elif spell(self.tokens[self.place : self.place + 3]) == "{,}":
                if [is_digit(self.peek(ahead)) for ahead in range(3, 7)] != [True, True, True, False] or digits == "0":
                    raise FormulaError("write a decimal with a point", self.at)
                self.place += 3
            else:
                return Node("number", text=digits, at=at)

    # Variables

    def symbol(self) -> tuple[str, list[Token]] | None:
        """A letter with its accents and fonts, and any subscript written inside them; or nothing, without moving."""
        start, text = self.place, self.take()
        if is_letter(text) or (text[:1] == "\\" and text[1:] in LETTER_WORDS):
            return canonical(text), []
        if text in _MARKS or text == "{":
            braced = text == "{" or self.accept("{")
            switch = self.take() if braced and self.peek() in _SWITCHES else ""
            with self.nested():
                found = self.symbol()
            if found:
                base, subscript = found
                is_word = braced and (_MARKS.get(text) == "" or _SWITCHES.get(switch) == "")
                while is_word and is_letter(self.peek()):
                    base += self.take()
                if braced and not subscript and self.accept("_"):
                    subscript = self.script()
                if not braced or self.accept("}"):
                    return base + _SWITCHES.get(switch, "") + _MARKS.get(text, ""), subscript
        self.place = start
        return None

    def script(self) -> list[Token]:
        """The tokens of a subscript or a superscript."""
        start = self.place + (self.peek() in _MARKS)
        if self.peek() in ("", "}", "(", "[", "^", "_"):
            raise self.unexpected("a script in braces")
        first, self.place = self.place, group_end(self.tokens, start)
        if is_digit(self.tokens[self.place - 1].text):
            self._refuse_split_number()
        tokens = self.tokens[first : self.place]
        return tokens[1:-1] if tokens[0].text == "{" else tokens

    def superscript_mark(self) -> str:
        """The star or prime at hand, which belongs to the name before it."""
        if self.accept("'"):
            return "'"
        if self.peek() == "^":
            end = group_end(self.tokens, self.place + 1)
            if mark := _SUPERSCRIPT_MARKS.get(spell(self.tokens[self.place + 1 : end]).strip("{}")):
                self.place = end
                return mark
        return ""

    def variable(self, base: str, subscript: list[Token], at: int) -> Node:
        exponent = None
        while True:
            if mark := self.superscript_mark():
                base += mark
            elif not subscript and self.accept("_"):
                subscript = self.script()
            elif not exponent and self.accept("^"):
                exponent = self.argument()
            else:
                break
        node = self.applied(self.named(base, subscript, at), raised=exponent is not None)
        if exponent and self.peek() == "^":
            raise FormulaError("a second superscript needs braces", self.at)
        return Node("power", (node, exponent), at=at) if exponent else node

    def named(self, base: str, subscript: list[Token], at: int) -> Node:
        """A variable. Its `signs` are the tokens of its subscript."""
        parts = []
        for text, where in subscript:
            if text not in (*_MARKS, *_SWITCHES, "{", "}") or _MARKS.get(text):
                parts.append(_IN_NAMES.get(text, text.removeprefix("\\")))
                if not (parts[-1].isascii() and parts[-1].replace("_", "a").isalnum()):
                    raise FormulaError(f"`{text}` cannot stand in the subscript of a variable", where)
        name = base.replace("'", "") + "_" * bool(parts) + canonical("".join(parts)) + "'" * base.count("'")
        return Node("name", text=name, signs=tuple(canonical(token.text) for token in subscript), at=at)

    def applied(self, name: Node, *, raised: bool) -> Node:
        """The name, applied to the bracket at hand if it is a function."""
        raise NotImplementedError

    # Functions and sums

    def scripts(self) -> tuple[Node | None, Node | None]:
        """The subscript and the superscript at hand, in either order."""
        found: dict[str, Node] = {}
        while self.peek() in ("_", "^") and self.peek() not in found:
            mark = self.take()
            found[mark] = self.argument(last=False)
        return found.get("_"), found.get("^")

    def function(self) -> Node:
        at, name = self.at, self.take()[1:]
        base, exponent = self.scripts()
        if base and name != "log":
            raise FormulaError(f"`\\{name}` with a subscript cannot be read here", at)
        if exponent == _MINUS_ONE and "a" + name in COMMANDS:
            name, exponent = "a" + name, None
        if exponent and exponent.kind == "negative":
            raise FormulaError("this is ambiguous: an inverse function, or a reciprocal", exponent.at)
        args = self.arguments() if FUNCTIONS[name][0] > 1 else [self.operand()]
        node = call(name, *args, *([base] if base else []), at=at)
        return Node("power", (node, exponent), at=at) if exponent else node

    def arguments(self) -> list[Node]:
        if self.peek() == "{" and self.peek(1) in BRACKETS:
            self.take()
            items = self.bracketed(several=True)
            self.expect("}")
            return items
        if self.peek() not in BRACKETS:
            raise self.unexpected("arguments in brackets")
        return self.bracketed(several=True)

    def is_function(self, text: str) -> bool:
        """Whether the token ends an unbracketed argument."""
        return text in self.functions or _is_function(text)

    def operand(self) -> Node:
        """The argument of a function. Without brackets it ends at the next operator or function."""
        if self.peek() in BRACKETS:
            inner = self.bracketed()[0]
            raised = self.peek() in ("^", "!") and self.other_reading("a power of the argument", refuse=False)
            return self.postfix(inner) if raised else inner
        factors, signs = [self.factor()], []
        while self.starts_factor() and not self.is_function(self.peek()):
            if self.other_reading("put the function's argument in brackets", refuse=self.peek() == r"\frac"):
                break
            factors.append(self.factor())
            signs.append("*")
        is_doubtful = factors[-1].kind == "number" and not is_digit(self.peek(1)) and not self.is_function(self.peek(1))
        if self.peek() == "/" and self.other_reading("put the function's argument in brackets", refuse=is_doubtful):
            signs.append(self.take())
            factors.append(self.factor())
        return run("factors", factors, signs)

    def fold(self, kind: str, at: int) -> Node:
        below, high = self.scripts()
        if below and below.kind == "chain" and below.signs == ("=",) and high:
            index, low = below.args
        elif below and below.kind == "chain" and below.signs == ("<=", "<=") and not high:
            low, index, high = below.args
        else:
            raise FormulaError(f"a {kind} needs its limits, as in _{{i=1}}^{{n}}", at)
        body = self.term()
        for part in body.walk():
            if part.kind == "name" and index.text in part.signs:
                raise FormulaError(f"`{part.text}` changes with `{index.text}`, but a claim has no sequences", part.at)
        return Node(kind, (replace(index, signs=()), low, high, body), at=at)
