"""The update rule that a text means by "gradient descent", where it leans on that and has not written it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.formulas import Formula, parse
from symbound.syntax.extended.display import Chain
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import bases, relation, shifted
from symbound.syntax.grammar import Node, run

_METHOD = re.compile(r"\bdescent|\bmethod|\bsgd\b|\balgorithm\b(?<!of the algorithm)|step[ -]?size §")
_PLAIN = re.compile(r"gradient descent|gradient method")
_VARIANT = re.compile(
    r"project|proxim|stochast|accelerat|mirror|momentum|sub-?grad|coordinate|online|conjugate|conditional|natural"
    r"|precondition|normali[sz]ed|clipp|nois|ascent|batch|constrain|unlike|instead|variant|modif|inexact|delay"
)
_SIZE = re.compile(r"(?:step[ -]?(?:size|length)s?|learning rate)(?: satisfying| of)? §(\d+)§")
_OBJECTIVE = re.compile(r"descent (?:on|for|to) (?:the function )?§(\d+)§")


class Descent:
    """It holds from a sentence that names the plain method and its step size, until the text names another method."""

    def __init__(self) -> None:
        self._size: Node | None = None
        self._objective: set[str] = set()

    def read(self, words: str, formulas: Sequence[Formula]) -> None:
        if _METHOD.search(words) or _VARIANT.search(words):
            size, objective = (cue.search(words) for cue in (_SIZE, _OBJECTIVE))
            is_plain = _PLAIN.search(words) and not _VARIANT.search(words)
            self._size = next(iter(formulas[int(size[1])].items), None) if is_plain and size else None
            self._objective = bases(*formulas[int(objective[1])].items) if objective else set()

    def rules(self, chain: Chain, usage: Usage) -> Iterator[Fact]:
        """In the letters of a chain that has x_k, x_{k+1} and the gradient at x_k."""
        if not self._size:
            return
        parts = dict.fromkeys(part for side in chain.sides for tree in parse(side, usage)[:1] for part in tree.walk())
        gradients = [x for x in parts if x.kind == "gradient" and len(x.args) == 1 and x.args[0].kind == "apply"]
        for gradient in gradients if len(gradients) == 1 and self._objective <= bases(*gradients) else ():
            _, x, *others = gradient.args[0].args
            if x.kind == "name" and len(x.args) == 1 and not others:
                following = replace(x, args=(shifted(x.args[0], 1),))
                value = run("terms", [x, run("factors", [self._size, gradient], "*")], "-")
                rule = Fact("definition", relation(following, "=", value), origin="gradient descent")
                yield from [rule] * (following in parts)
