"""The LaTeX of notes: the claims' parser, extended to probability, suprema, norms and functions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count

from symbound.syntax.extended.display import CLOSING, OPENING, split
from symbound.syntax.extended.lists import ASYMPTOTIC, ROUND, Usage
from symbound.syntax.extended.operators import BIG
from symbound.syntax.extended.primes import with_transposes
from symbound.syntax.extended.runs import opaque
from symbound.syntax.extended.tables import CHOICES, TableParser, with_tables
from symbound.syntax.extended.trees import DOTS, TUPLE, labels, name, number, show
from symbound.syntax.extended.typography import as_known
from symbound.syntax.grammar import MAX_LENGTH, ORDER_NAMES, RELATIONS, FormulaError, Node, Token, call, run
from symbound.syntax.latex import LatexParser
from symbound.syntax.latex_tokens import TEXT, group_end, is_digit, is_letter, spell, tokenize
from symbound.syntax.names import LETTER_WORDS, canonical

MOST_READINGS = 16
CARRIED = ("rate",)  # the signs of an O(...) that is taken for a number
_OTHER_FUNCTIONS = {rf"\{word}" for word in ("det", "dim", "gcd", "deg")}
_NAMED_LIMIT = re.compile(r"(?:\\[a-z]+\{|[{\\])*(?:arg[}{\\]*(?:min|max)|ess\\?(?:sup|inf)|plim|lim(?:sup|inf))")
_GREEK_BIG = {r"\Pi": "product", r"\Sigma": "sum"}
_FUNCTION_LETTERS = ("f", "g", "h", "F", "phi", "psi", "Phi", "Psi")
_ENGLISH = r"(?=.*[aeiou].*[aeiou])[A-Z]?[a-z]{5,}"  # too long for a product of letters
_GRADIENT = re.compile(r"\\nabla|\\mathbf\{\\nabla\}|\\mathbf\\nabla")

_TURNED_IN_TIME = re.compile(r"(\^(?:T|\\top|\{(?:T|\\top)\}))\(t(?:[-+]1)?\)")  # as in w^T(t)
_ORDERS = re.compile(r"(O|o|Omega|Theta|omega|poly)(_cal|_tilde|_p)*")


def readings(tokens: Sequence[Token], usage: Usage, *, usual: bool = False) -> list[Node]:
    """Each way to read a formula, the usual one first. More than `MOST_READINGS` means that some are missing.

    With `usual`, the first alone.
    """
    if not 0 < len(tokens) <= MAX_LENGTH:
        raise FormulaError("the formula is too long" if tokens else "a side is missing", tokens[0].at if tokens else 0)
    tokens, found = as_known(with_tables(tokens)), dict[Node, None]()
    tokens = with_transposes(tokens, usage.functions) if usage.has_prime_transposes else tokens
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
        pending += [
            more for doubt in dict.fromkeys(() if usual else doubts) if (more := unusual | {doubt}) not in pending
        ]
        if len(found) > MOST_READINGS or len(pending) > 8 * MOST_READINGS:
            return [*found, *[next(iter(found))] * MOST_READINGS]
    return list(found)


def _kind_of_norm(subscript: str) -> str:
    """Euclid's has none."""
    kind = found[1] if (found := re.fullmatch(r"\\ell[_^]\{?([12p∞])\}?", subscript)) else subscript
    return "" if kind == "2" else canonical(kind)


def _is_function_of_x(node: Node) -> bool:
    """Whether a prime after it is a derivative in x. After a product or a sum of letters it may be a transpose."""
    is_curved = any(part.kind in ("power", "call") or "/" in part.signs for part in node.walk())
    return (
        is_curved and "x" in labels(node) and all(x.islower() for x in labels(node)) and not labels(node) & {"y", "t"}
    )


class NotesParser(TableParser):
    functions = LatexParser.functions | {*BIG, r"\int", r"\lim", r"\Pr", r"\mathbb", *_OTHER_FUNCTIONS}

    # Postfixes

    def postfix(self, node: Node) -> Node:
        if node.kind == "number" and is_letter(self.peek()) and self.peek(1) == "!" and self.choose(("2m!", self.at)):
            node = run("factors", [node, name(self.take())], "*")
        if node.kind == "number" and self.peek() == r"\%" and not is_digit(self.peek(1)):
            self.take()
            return replace(node, text=f"{Decimal(node.text).scaleb(-2):f}")
        if node == number(1) and self._is_transposed(name("ones_bf"), may_be_power=False):
            node = name("ones_bf")  # nobody raises 1 to a power
        if self._is_transposed(node, may_be_power=node != name("ones_bf")):
            start, self.place = self.place, group_end(self.tokens, self.place + 1)
            node = Node("power", (node, number(-1))) if "-" in spell(self.tokens[start : self.place]) else node
            return Node("transpose", (node,), at=node.at)
        ahead = spell(self.tokens[self.place : self.place + 6])
        if self.peek(-1) in (")", "]") and (mark := re.match(self._plus(node), ahead)):
            self.place += len(mark[0])
            node = call("max", node, number(0), at=node.at)
        elif (
            self.peek(-1) == ")" and self.peek() == "_" and node.kind in ("factors", "terms") and not self._is_at_ends()
        ):
            self.take()
            node = Node("apply", (name("entry"), node, self.part(self.script())), at=node.at)
        elif (
            self.peek(-1) == "}"
            and self.peek() == "_"
            and node.kind == "norm"
            and node.text in ("", self.usage.plain_norm)
        ):
            self.take()
            node = replace(node, text=_kind_of_norm(spell(self.script())))
        elif self.peek(-1) == ")" and self.peek() == "'" and _is_function_of_x(node):
            self.take()
            node = Node("derivative", (name("x"), node, name("x")), at=node.at)
        if node.kind == "number" and (scale := re.match(r"e-(\d+)", ahead)) and not self.choose(("1e-3", self.at)):
            self.place += len(scale[0])
            return run("factors", [node, Node("power", (number(10), number(-int(scale[1]))))], "*")
        return super().postfix(node)

    @staticmethod
    def _plus(node: Node) -> str:
        """The marks of a positive part. Above a product or a letter, it may be a pseudo-inverse."""
        is_of_numbers = node.kind in ("terms", "negative") and all(x.kind != "transpose" for x in node.walk())
        return rf"[_{'^' * is_of_numbers}](\+|\{{\+\}})"

    def _is_transposed(self, node: Node, *, may_be_power: bool = True) -> bool:
        if self.peek() != "^":
            return False
        mark = spell(self.tokens[self.place + 1 : group_end(self.tokens, self.place + 1)])
        mark, fonts = re.subn(r"\\(?:math[a-z]+|text[a-z]*|mbox|operatorname|rm|sf)", "", re.sub("[{}]", " ", mark))
        mark = mark.replace(" ", "")
        is_number = node.kind == "number" or show(node) == "e"
        is_counted = "T" in self.usage.numbers and not fonts
        is_number |= is_counted and (mark != "T" or not self._may_be_turned(node))
        is_number |= node.kind == "terms" and any(arg.kind == "number" for arg in node.args)
        is_number |= mark == "-T" and not node.text[:1].isupper()
        return mark.removeprefix("-") in (r"\top", r"\intercal", *"T" * (not (is_number and may_be_power)))

    def _may_be_turned(self, node: Node) -> bool:
        """In a text that counts up to T, a vector or a matrix before another factor may still be transposed."""
        letters = {part.text for part in node.walk() if part.kind == "name"}
        start, self.place = self.place, group_end(self.tokens, self.place + 1)
        is_followed, self.place = self.starts_factor(), start
        if letters & self.usage.matrices:
            return not self.choose("the power T")
        return is_followed and bool(letters & self.usage.vectors)

    # Factors

    def primary(self) -> Node:
        at, text = self.at, self.peek()
        if node := self.operator() or self.derivative() or self._norm() or self.table():
            return node
        if self.accept(r"\dots"):
            return DOTS
        if text == "." == self.peek(1) == self.peek(2):
            self.place += 3
            return DOTS
        if text in BIG and (text not in (r"\max", r"\min") or self.peek(1) not in (*ROUND, "{")):
            return self.big(BIG[self.take()], at)
        if text in (r"\cup", r"\cap") and self.peek(1) == "_":
            return self.big(BIG[rf"\big{self.take()[1:]}"], at)
        if text in _GREEK_BIG and self._is_at_greek_big():
            return self.big(_GREEK_BIG[self.take()], at)
        if text in _OTHER_FUNCTIONS:
            self.take()
            power, argument = self.scripts()[1], self.operand()
            node = Node("apply", (name(text[1:]), argument), at=at)
            return Node("power", (node, power), at=at) if power else node
        if text == r"\llbracket" or self._is_at_iverson():
            return call("indicator", self.part(self.enclosed()), at=at)
        if text == r"\langle":
            inner = self.part(self.enclosed())
            if inner.kind != "list" or len(inner.args) != 2:
                raise FormulaError("an inner product needs two vectors", at)
            return Node("inner", inner.args, at=at)
        if text in (r"\{", "("):
            return self._group(at)
        if text == r"\int":
            return self.integral(at)
        if text == r"\lim":
            return self.limit(at)
        if text in (r"\arg", r"\limsup", r"\liminf") or text.startswith(r"\begin") or self._is_at_named_limit():
            return opaque(self.up_to(lambda: False))
        if text == r"\operatorname":
            return self._named_operator()
        if gradient := _GRADIENT.match(spell(self.tokens[self.place : self.place + 6])):
            self.place += len(tokenize(gradient[0]))
            scripts, operand = [*filter(None, self.scripts())][::-1], self.postfix(self.primary())
            if operand.kind == "transpose":
                return replace(operand, args=(Node("gradient", (*operand.args, *scripts), at=at),))
            return Node("gradient", (operand, *scripts), at=at)
        if text == r"\partial" or re.match(r"\\frac\{?\\partial", spell(self.tokens[self.place : self.place + 3])):
            return self.partial()
        if bold := re.match(r"\\mathbf(?:\{([01])\}|([01]))", spell(self.tokens[self.place : self.place + 4])):
            self.place += len(tokenize(bold[0]))
            return number(0) if "0" in bold[0] else self.variable("ones_bf", [], at)
        if word := self._word():
            return word
        if text == "∞":
            raise FormulaError("infinity is not a number", at)
        return super().primary()

    def _is_at_named_limit(self) -> bool:
        """An argmax, say, takes in the rest of its side, and is no factor of it."""
        is_word = self.peek() in (*TEXT, "{", "a", r"\argmin", r"\argmax")
        return is_word and bool(_NAMED_LIMIT.match(spell(self.tokens[self.place : self.place + 16])))

    def _named_operator(self) -> Node:
        """What is set as an operator acts on what follows it, with brackets or without."""
        node = super().primary()
        if node.kind != "name" or len(node.text) < 3 or not self.starts_factor():
            return node
        return Node("apply", (node, self.operand()), at=node.at)

    def _is_at_greek_big(self) -> bool:
        """A capital Pi or Sigma with limits is a product or a sum. With a bare index it may be a letter too."""
        ahead = spell(self.tokens[self.place + 1 :])
        if re.match(r"_\{[a-z]=", ahead):
            return True
        found = re.match(r"_(?:([ijk])|\{([ijk])\})(?![-+^_])", ahead)
        is_used = found and re.search(rf"_\{{?{found[1] or found[2]}", ahead[found.end() :])
        return bool(is_used) and self.choose(("a Greek sum", self.at)) == (self.peek() == r"\Sigma")

    def _is_at_iverson(self) -> bool:
        """Whether square brackets open here round one comparison, which then stands for its indicator."""
        if self.peek() != "[":
            return False
        start = self.place
        try:
            inside = self.enclosed()
        finally:
            self.place = start
        return len(split(inside, *RELATIONS)) == 2 and len(split(inside, ",", "|", r"\mid")) == 1

    def _word(self) -> Node | None:
        """A function with a name of several letters, set as if it were a product: `err(h)`."""
        length = next(ahead for ahead in count() if not is_letter(self.peek(ahead)) or ahead > 20)
        letters = self.tokens[self.place : self.place + length]
        is_short = spell(letters) in ("KL", "TV") and self.peek(length) == "("
        is_word = (length > 2 or is_short) and letters[-1].at - letters[0].at == length - 1
        is_word = is_word and (self.peek(length) in ("(", "_") or bool(re.fullmatch(_ENGLISH, spell(letters))))
        if (
            not is_word
            or all(token.text in self.usage.numbers for token in letters[:-1])
            or not (is_short or re.search("[aeiouAEIOUV]", spell(letters)[:-1]))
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
        members = inner.args if inner.kind == "list" else (inner,)
        return Node("list", members, signs=TUPLE, at=at) if opening == "(" else Node("set", members, at=at)

    def operand(self) -> Node:
        """A root after a number, as in `\\log 2\\sqrt{ab}`, may belong to the argument."""
        is_bare, node = self.peek() not in (*ROUND, "{"), super().operand()
        if is_bare and self.peek() == r"\sqrt" and self.choose(("a root in the argument", self.at)):
            return run("factors", [node, self.factor()], "*")
        return node

    def _norm(self) -> Node | None:
        at, start = self.at, self.place
        if self.peek() == "|" and re.match(
            r"\|{3}(?!\|)(?!.*[^|]\|{3}(?!\|*$))[^|]+\|\|(?!\|)", spell(self.tokens[start:])
        ):
            return None  # an absolute value that begins with a norm
        if self.peek() == "|" == self.peek(1) and re.search(r"\|\|_|^\|\|[^|]+\|\|", spell(self.tokens[start:])):
            self.take()
            inner = self.bracketed(closing="|")[0]
            self.expect("|")
        elif self.peek() in (r"\|", r"\lVert"):
            inner = self.bracketed(closing=self.peek().replace(r"\l", r"\r"))[0]
        else:
            return None
        power = self.argument() if self.accept("^") else None
        kind = spell(self.script()) if self.accept("_") else self.usage.plain_norm
        node = Node("norm", (inner,), _kind_of_norm(kind), at=at)
        return Node("power", (node, power), at=at) if power else node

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
                elif (
                    base in self.usage.vectors and re.fullmatch(r"\{?([01]|[ijkmnstKNT]([-+][12])?)\}?", written)
                ) or (
                    written[:1] == "{"
                    and len(split(self.tokens[self.place + 1 : group_end(self.tokens, self.place) - 1], ",")) > 1
                ):
                    upper = self.script()
                elif re.fullmatch(r"\{?([-+]|\*\*|\\(text|mathrm)\w*\{[A-Za-z]{2,}\})\}?", written) or written in TEXT:
                    base += "^" + re.sub(r"\\[a-z]+|[{}]", "", spell(self.script()))
                else:
                    exponent = self.argument()
            else:
                break
        may_choose = base == "C" and exponent and CHOICES.fullmatch(f"{spell(subscript)} {show(exponent)}")
        if may_choose and exponent and not self.choose("a power of C"):
            return call("binomial", self.part(subscript), exponent, at=at)
        node = self.named(base, subscript + [Token(",", at)] * bool(subscript and upper) + upper, at)
        if not exponent and (turned := _TURNED_IN_TIME.match(spell(self.tokens[self.place : self.place + 14]))):
            self.place += len(tokenize(turned[1]))
            return Node("transpose", (Node("apply", (node, self.part(self.enclosed())), at=at),), at=at)
        if _ORDERS.fullmatch(base) and self.peek() in ROUND and base not in self.usage.numbers:
            if self.usage.carries_rates and not exponent:
                inside = opaque(self.enclosed())
                return replace(inside, text=f"{show(node)}({inside.text})", signs=CARRIED)
            if not self.usage.has_rates or subscript or exponent or base not in (*ORDER_NAMES, "omega"):
                raise FormulaError(ASYMPTOTIC, at)
            return call(ORDER_NAMES.get(base, base), self.part(self.enclosed()), at=at)
        applied = self.applied(node, raised=exponent is not None)
        if exponent and applied is not node and exponent.kind == "negative":
            return replace(applied, args=(replace(node, text=f"{base}^-1"), *applied.args[1:]))
        return Node("power", (applied, exponent), at=at) if exponent else applied

    def _is_power(self, written: str) -> bool:
        """Whether a superscript in brackets is an exponent, and not an index as in x^{(i)}."""
        return not re.fullmatch(r"\{\((\d|[a-zTN]([-+]1)?)\)\}", written)

    def named(self, base: str, subscript: list[Token], at: int) -> Node:
        if not subscript:
            return Node("name", text=base, at=at)
        written = re.sub(r"\\(math(rm|sf|it)|text[a-z]*|rm)|[{}]", "", spell(subscript))
        is_word = re.fullmatch(r"[A-Za-z]{3,}|\\(max|min|sup|inf)", written)
        if is_word and written.lstrip("\\") not in LETTER_WORDS:
            return Node("name", text=f"{base}_{canonical(written)}", at=at)
        if written in ("*", r"\star"):
            return Node("name", text=f"{base}_star", at=at)
        if written in ("+", "-"):
            return Node("name", text=f"{base}_{'plus' if written == '+' else 'minus'}", at=at)
        inner = self.part(subscript)
        if base in ("X", "Y", "U") and re.fullmatch(r"\([^()]+\)", written):  # an order statistic is no X_i
            base += "_sorted"
        is_pair = inner.kind == "factors" and all(arg.kind == "name" and arg.text.islower() for arg in inner.args)
        return Node("name", inner.args if inner.kind == "list" or is_pair else (inner,), base, at=at)

    def applied(self, name: Node, *, raised: bool) -> Node:
        start, label = self.place, show(name)
        if label in ("tr", "Tr", "trace") and self.peek() not in ROUND and self.starts_factor():
            return Node("apply", (name, self.operand()), at=name.at)
        if self.peek() not in ("(", "[") or (label in "ijkn" and self._is_at_iverson()):
            return name
        inside = self._arguments(self.enclosed(), label)
        is_constant = (
            label in ("e", "pi") and label not in self.usage.functions and inside.kind not in ("list", "given")
        )
        if not is_constant and self._is_function(name, inside, raised=raised):
            return Node("apply", (name, *(inside.args if inside.kind == "list" else [inside])), at=name.at)
        self.place = start
        return name

    def _arguments(self, tokens: list[Token], head: str) -> Node:
        """Also as in KL(p || q), H(X | Y) and I(X; Y, Z)."""
        inside = self.part(tokens)
        if inside.kind != "opaque" and head != "I":
            return inside
        is_lone = all(token.text != r"\rVert" for token in tokens)
        halves = split(tokens, ";" if head == "I" else r"\|", r"\parallel", *[r"\lVert"] * is_lone)
        if len(doubled := split(tokens, "|")) == 3 and not doubled[1]:
            halves = doubled[::2]
        if len(halves) == 2 and all(halves):
            return Node("list", (self.part(halves[0]), self._conditioned(halves[1])))
        return self._conditioned(tokens) if tokens else inside

    def _is_function(self, head: Node, inside: Node, *, raised: bool) -> bool:
        """Whether a name before a bracket is applied to it, and does not multiply it."""
        label = show(head)
        is_number, is_function = label in self.usage.numbers, label in self.usage.functions
        if inside.kind in ("name", "number", "apply"):
            return not (is_number and self.choose(label))
        if inside.kind in ("list", "span", "opaque", "chain", "set", "given"):
            return True
        if re.fullmatch(r"[u-z](_bf)?", head.text) and re.fullmatch(r"t [-+] 1", show(inside)) and not is_number:
            return is_function or not self.choose(label)  # an iterate
        # Nobody puts brackets round a product to multiply it; and a capital in the subscript, as in R_S, names a set.
        is_product = inside.kind == "factors" and "/" not in inside.signs
        has_class = any(part.text[:1].isupper() for arg in head.args for part in arg.walk())
        if (is_product or has_class) and not (is_number or re.fullmatch("[a-ei-z]", head.text)):
            return True
        if head.text in (*_FUNCTION_LETTERS, *self.usage.own) and not is_number and not raised:
            return True  # so that Jensen's inequality for f is not proved by taking f for a factor
        if is_number == is_function and not raised:
            return self.choose(label)
        return is_function and not is_number
