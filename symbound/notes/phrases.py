"""What the readers of descriptions share: values in words, and facts placed at a sentence."""

from __future__ import annotations

from collections.abc import Iterator

from symbound.notes.facts import Fact
from symbound.notes.formulas import about, general, parse
from symbound.notes.parsing import Usage
from symbound.notes.prose import Sentence
from symbound.notes.trees import name, relation
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import tokenize

_NUMERALS = {"zero": "0", "one": "1", "one half": "1/2", "a half": "1/2", "two": "2"}
# A value counts only if the phrase ends with it: "at most 10 percent" and "at least y times z" are not read.
VALUE = r"(§\d+§|\d{1,19}(?:\.\d{1,19})?(?:/\d{1,19})?|one half|a half|zero|one|two)"
END = (
    r"(?=\s*(?:$|[,;:)]|\.(?!\d)|(?:and|so|then|for|we|but|while|where|because|since|by|each|such|with|that|which"
    r"|almost surely|random|a\.s|it|the|§)\b))"
)


def value_of(sentence: Sentence, text: str) -> Node | None:
    """What `VALUE` matched."""
    if text.startswith("§"):
        return next((general(item)[0] for item in sentence.items(text)), None)
    tokens = [Token(token.text, sentence.at) for token in tokenize(_NUMERALS.get(text, text))]
    return next(iter(parse(tokens, Usage())), None) if tokens else None


def condition(sentence: Sentence, left: Node, sign: str, right: Node) -> Fact:
    return Fact("condition", relation(left, sign, right), sentence.at)


def unread(sentence: Sentence, items: list[Node]) -> list[Fact]:
    members = [member for item in items for member in (item.args if item.kind == "list" else [item])]
    return [Fact("unread", general(member)[0], sentence.at) for member in members]


def within(sentence: Sentence, subjects: list[Node], slot: str) -> Iterator[Fact]:
    """That each subject lies in the set or interval in that slot."""
    tokens = [Token("x", sentence.at), Token(r"\in", sentence.at), *sentence.slots(slot)[0].tokens]
    for template in parse(tokens, Usage())[:1]:
        if template.kind in ("chain", "in") and name("x") in template.args:
            for subject in subjects:
                yield from about(subject, template, template.args.index(name("x")), sentence.at)
