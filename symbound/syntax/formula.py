"""One formula, in plain text or LaTeX, read whole or refused with the column marked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce

from symbound.support.errors import InputError
from symbound.syntax.claim import ClaimParser
from symbound.syntax.grammar import LETTER_FUNCTIONS, MAX_LENGTH, ORDER_NAMES, FormulaError, Node, Parser, Token
from symbound.syntax.latex_tokens import normalize, tokenize
from symbound.syntax.meaning import Meaning, check_depth
from symbound.syntax.plain import PlainParser
from symbound.syntax.rates import MAY_BE_RATE, RateClaim, is_about_rates, relations_in, without_clause
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.limits.notation import Infinity, counts
from symbound.theories.rates.notation import Tendency

_DELIMITERS = {"$": "$", r"\(": r"\)", r"\[": r"\]"}
_SHOWN = 50  # characters on each side of a marked column


def read_formula(text: str, integers: Iterable[str] = (), functions: Collection[str] | None = None) -> Term:
    """An expression, a relation, or a chain of relations as their conjunction. Variables not named are real.

    A letter before a bracket multiplies it, unless it is among `functions`.
    """
    whole = {read_name(name) for name in ([integers] if isinstance(integers, str) else integers)}
    rates = read_rates(text, whole)
    with _marking(text):
        return rates.statement() if rates else check_depth(Meaning(whole).term(_tree(text, whole, functions)))


def _tree(text: str, whole: set[str], functions: Collection[str] | None) -> Node:
    if functions is None:
        applied, alone = _names(_parser(text, ()))
        functions = (applied - alone - whole) & {*ORDER_NAMES, *LETTER_FUNCTIONS}
    return _parser(text, functions).whole()


def read_rates(text: str, integers: Iterable[str] = ()) -> RateClaim | None:
    """The relations of a claim about rates, if it is one."""
    if not MAY_BE_RATE.search(text):
        return None
    (body, clause), whole = without_clause(text), set(map(read_name, integers))
    with _marking(text):
        if not is_about_rates(tree := _tree(body, whole, None)):
            return None
        relations = relations_in(tree, whole)
        if clause is None:
            return RateClaim(relations, None)
        name, at = read_name(clause["letter"]), read_point(clause["at"], whole)
        sides = [side for relation in relations for side in (relation.left, relation.right)]
        if not (x := next((x for side in sides for x in side.free if x.name == name), None)):
            raise FormulaError(f"{name} is said to tend to a limit, but is not in the claim", len(body))
        if isinstance(at, Infinity) and x.sort != INT and counts(x, reduce(n.Add, sides)):
            x, relations = n.Var(name, INT), relations_in(tree, whole | {name})
        side = 0 if isinstance(at, Infinity) else ("+" in (clause["side"] or "")) - ("-" in (clause["side"] or ""))
        return RateClaim(relations, Tendency(x, at, side))


def read_point(text: str, integers: Collection[str] = ()) -> Term | Infinity:
    """What a variable may tend to."""
    return Meaning(integers).end(_parser(text, ()).whole())


def names_in(text: str) -> tuple[set[str], set[str]]:
    """The names that stand before a bracket, and those that stand anywhere else."""
    with _marking(text):
        return _names(_parser(without_clause(text)[0] if MAY_BE_RATE.search(text) else text, ()))


def _names(parser: Parser) -> tuple[set[str], set[str]]:
    names = [node for node in parser.whole().walk() if node.kind == "name"]
    places = parser.before_brackets if isinstance(parser, ClaimParser) else set()
    return {name.text for name in names if name.at in places}, {name.text for name in names if name.at not in places}


@contextmanager
def _marking(text: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise FormulaError(_marked(text, str(error), error.at), error.at) from None
    except RecursionError:
        raise FormulaError(_marked(text, "the formula is nested too deeply", 0)) from None


def read_name(text: str) -> str:
    """The name of the variable that `text` spells: `epsilon` for `ε`."""
    variable = read_formula(text)
    if not isinstance(variable, n.Var):
        raise InputError(f"`{text}` is not a variable")
    return variable.name


def is_latex(text: str) -> bool:
    return re.search(r"[$\\{}]", text) is not None


def _parser(text: str, functions: Collection[str]) -> Parser:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula may have at most {MAX_LENGTH:,} characters", MAX_LENGTH)
    if not text.strip("$ \t\r\n"):
        raise FormulaError("the formula is empty")
    if eaten := re.search("[\a\b\f\v]|\t(?=frac|imes|anh|heta|au|ext)|\r(?=ight|ho|floor|ceil|vert)", text):
        raise FormulaError("a backslash became a control character: use a raw string, or double it", eaten.start())
    if not is_latex(text):
        return PlainParser(text)
    tokens = _bare(tokenize(text))
    return ClaimParser(normalize(tokens), tokens[-1].at + len(tokens[-1].text) if tokens else 0, functions)


def _bare(tokens: list[Token]) -> list[Token]:
    """Without the delimiters of mathematics and the punctuation of the sentence."""
    start, end = 0, len(tokens)
    while start < end:
        if tokens[end - 1].text in (".", ",", ";") and tokens[end - 2].text != r"\right":
            end -= 1
        elif end - start > 1 and _DELIMITERS.get(tokens[start].text) == tokens[end - 1].text:
            start, end = start + 1, end - 1
        else:
            break
    return tokens[start:end]


def _marked(text: str, message: str, at: int) -> str:
    start, end = max(0, at - _SHOWN), at + _SHOWN
    lead = "..." * (start > 0)
    shown = "".join(letter if letter.isprintable() else " " for letter in text[start:end])
    pointer = " " * (len(lead) + at - start)
    return f"column {at + 1}: {message}\n  {lead}{shown}{'...' * (end < len(text))}\n  {pointer}^"
