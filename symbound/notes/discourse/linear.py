"""What a sentence says of matrices, vectors and functions of them: "symmetric", "of full column rank", "L-smooth".

A matrix or function of which it says anything else that may matter is marked as unread.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbound.notes.discourse import roles
from symbound.notes.discourse.descriptions import SLOTS
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.formulas import Formula, array_in, general, sized
from symbound.notes.discourse.qualifiers import own_words
from symbound.syntax.extended.trees import name, number, relation, show
from symbound.syntax.grammar import Node, run

_IDENTITY, _ZERO = name("I"), number(0)


@dataclass(frozen=True)
class Subject:
    node: Node
    others: Sequence[Node]  # those that are described with it, and named after it
    formulas: Sequence[Formula]
    at: int

    @property
    def is_capital(self) -> bool:
        return self.node.kind != "name" or self.node.text[0].isupper()

    def slot(self, place: str) -> Node | None:
        return next(iter(self.formulas[int(place)].items), None)

    def says(self, left: Node, sign: str, right: Node) -> list[Fact]:
        return [Fact("hypothesis", relation(left, sign, right), self.at)]

    def is_a(self, condition: str, *args: Node) -> list[Fact]:
        return [Fact("hypothesis", Node("property", (self.node, *args), condition), self.at)]

    @property
    def unread(self) -> list[Fact]:
        return [Fact("unread", part, self.at) for part in self.node.walk() if part.kind == "name"]

    def matrix(self, *facts: list[Fact]) -> list[Fact]:
        if not self.is_capital:
            return self.unread
        return [Fact("matrix", self.node, self.at)] * (self.node.kind == "name") + [f for some in facts for f in some]

    def array(self, before: str | None, word: str, after: str | None) -> list[Fact]:
        kind, written = "vector" if word.startswith("v") else "matrix", self.slot(before or after or "0")
        if self.node.kind != "name":
            return []
        if written is None or not (before or after):
            return [Fact("vector" if kind == "vector" else "matrix", self.node, self.at)]
        found = array_in(self.node, written, self.at)
        return found or (sized(self.node, written, self.at) if before else self.unread)

    def curved(self, condition: str, *places: str | None) -> list[Fact]:
        """No counterexample may take the constant for zero, though a proof must allow it."""
        node = self.node.args[0] if self.node.kind == "gradient" else self.node
        if node.kind != "name" or (constant := self.slot(next(filter(None, places)))) is None:
            return self.unread
        facts = replace(self, node=node).is_a(condition, constant)
        facts += self.unread * (condition == "lipschitz")  # it is used at a few points only, and in whichever norm
        if constant.kind == "name":
            facts += [*self.says(constant, ">=", _ZERO), Fact("mention", relation(constant, ">", _ZERO), self.at)]
        return facts

    def orthogonal(self, word: str, part: str | None) -> list[Fact]:
        A = self.node
        if not self.is_capital:
            pairs = [fact for v in self.others for fact in self.says(Node("inner", (A, v)), "=", _ZERO)]
            return self.unread if A.args else pairs + self.unit() * (word == "orthonormal")
        is_apart = any(fact.node.args[1:] == (_ZERO,) for formula in self.formulas for fact in formula.relations)
        if (part and word != "orthonormal") or (is_apart and self.others):  # it may be said of them as a pair
            return self.matrix(self.unread)
        products = [_times(_turned(A), A)] * (part != "rows") + [_times(A, _turned(A))] * (part != "columns")
        is_loose = word == "orthonormal" and not part  # it may be said of the columns alone
        return self.matrix(
            *[self.says(product, "=", _IDENTITY) for product in products[: 2 - is_loose]], self.unread * is_loose
        )

    def unit(self) -> list[Fact]:
        return [Fact("vector", self.node, self.at), *self.says(Node("norm", (self.node,)), "=", number(1))]

    def symmetric(self) -> list[Fact]:
        return self.says(_turned(self.node), "=", self.node)

    def idempotent(self) -> list[Fact]:
        return self.says(_times(self.node, self.node), "=", self.node)

    def full_rank(self, part: str) -> list[Fact]:
        gram = _times(*(_turned(self.node), self.node)[:: 1 if part == "column" else -1])
        return self.matrix(replace(self, node=gram).is_a("invertible"))

    def minimiser(self, place: str | None) -> list[Fact]:
        function = self.slot(place) if place else None
        return self.is_a("minimiser", *[function] if function else [])


def _turned(node: Node) -> Node:
    return Node("transpose", (node,))


def _times(*nodes: Node) -> Node:
    return run("factors", nodes, "*" * (len(nodes) - 1))


@dataclass(frozen=True)
class Trait:
    id: str
    cue: str
    facts: Callable[..., list[Fact]]  # of the subject, and of the cue's groups
    example: str


_SLOT = r"§(\d+)§"
_CONSTANT = r",? with (?:the |a )?(?:parameter|constant|modulus|coefficient) "
_LIPSCHITZ = r"(?:an? |the )?lipschitz(?:[- ]continuous| conditions?)?"
_MINIMISER = r"(?:global |unique )*(?:minimi[sz]er|optimi[sz]er|minimum point)"
# fmt: off
TRAITS = (  # the earlier takes its words first
    Trait("waived", r"(?:not necessarily|need not be|possibly) (?:non-?)?[a-z]+", lambda x: [],
          "not necessarily symmetric"),
    Trait("denied", r"(?:not |non-?)(?!singular)[a-z]+|skew(?:-?symm\w+)?|anti-?\w*"
          r"|(?:quasi|weakly|locally|strictly)[- ]?convex"
          r"|(?:quasi|weakly|locally|log|exp|§\d+§)[- ]?(?:strongly )?concave|concave(?: function)? on §\d+§",
          lambda x: x.unread, "not convex"),
    Trait("strongly-convex", rf"{_SLOT}[- ]+strongly[- ]convex|strongly[- ]convex{_CONSTANT}{_SLOT}",
          lambda x, *at: x.curved("convex", *at), "§1§-strongly convex"),
    Trait("smooth", rf"{_SLOT}[- ]+(?:lipschitz[- ])?smooth|smooth{_CONSTANT}{_SLOT}"
          rf"|{_SLOT}[- ]+lipschitz(?:[- ]continuous)? gradients?"
          rf"|lipschitz(?:[- ]continuous)? gradients?{_CONSTANT}{_SLOT}"
          rf"|its gradient (?:is {_SLOT}[- ]+{_LIPSCHITZ}|(?:is|satisfies) {_LIPSCHITZ}{_CONSTANT}{_SLOT})",
          lambda x, *at: x.curved("smooth", *at), "§1§-smooth"),
    Trait("lipschitz", rf"{_SLOT}[- ]+{_LIPSCHITZ}|{_LIPSCHITZ}{_CONSTANT}{_SLOT}",
          lambda x, *at: x.curved("smooth" if x.node.kind == "gradient" else "lipschitz", *at), "§1§-Lipschitz"),
    Trait("convex", r"convex", lambda x: x.is_a("convex"), "convex"),
    Trait("concave", r"concave", lambda x: x.is_a("concave") + x.unread, "concave"),
    Trait("differentiable", r"(?:twice |continuously )*differentiable", lambda x: x.is_a("differentiable"),
          "differentiable"),
    Trait("has-minimiser", rf"(?:with|has|having) (?:an? |the )?{_MINIMISER} {_SLOT}",
          lambda x, at: replace(x, node=point).is_a("minimiser", x.node) if (point := x.slot(at)) else x.unread,
          "with a minimiser §1§"),
    Trait("minimiser", rf"{_MINIMISER}(?: of {_SLOT})?", Subject.minimiser, "a minimiser of §1§"),
    Trait("semidefinite", r"positive[- ]semi-?\s?definite|psd|non-?negative[- ]definite|(?:covariance|gram)(?= matri)",
          lambda x: x.matrix(x.says(_ZERO, "⪯", x.node)), "positive semidefinite"),
    Trait("definite", r"positive[- ]definite|spd", lambda x: x.matrix(x.says(_ZERO, "≺", x.node)), "positive definite"),
    Trait("symmetric", r"symmetric(?! about| around| random| bern| distr)", lambda x: x.matrix(x.symmetric()),
          "symmetric"),
    Trait("invertible", r"invertible|non-?singular", lambda x: x.matrix(x.is_a("invertible")), "invertible"),
    Trait("full-rank", r"(?:of )?full[- ](column|row)[- ]rank|linearly independent (column|row)s",
          lambda x, one, other: x.full_rank(one or other), "of full column rank"),
    Trait("projection", r"orthogonal project(?:ion|or)s?(?= matri|\W*$)",
          lambda x: x.matrix(x.symmetric(), x.idempotent()), "an orthogonal projection"),
    Trait("idempotent", r"idempotent", lambda x: x.matrix(x.idempotent()), "idempotent"),
    Trait("orthogonal", r"(orthogonal|orthonormal)(?: (columns|rows))?(?! to| proj| basis| compl)", Subject.orthogonal,
          "orthogonal"),
    Trait("unit", r"unit(?= vector)|(?:of )?unit (?:norm|length)", Subject.unit, "a unit vector"),
    Trait("operator", r"hessians?|jacobians?|preconditioners?|linear (?:operator|map)s?|transition kernels?"
          r"|(?:sample|true|empirical|population) covariance",
          lambda x: x.matrix(x.unread), "the hessian"),
    Trait("square", r"square(?= (?:[a-z]+ )?matri)", lambda x: [], "a square matrix"),
    Trait("array", rf"(?:{_SLOT} (?:[a-z]+ )?)?(matri(?:x|ces)|vectors?)(?: (?:in|of size|of) {_SLOT})?", Subject.array,
          "an §1§ matrix"),
)
# fmt: on
_HARMLESS = re.compile(
    r"\b(?:an?|the|its|some|any|two|three|all|both|each|every|and|with|of|be|is|are|ha(?:s|ve|ving)|for|let|consider|take"
    r"|fix(?:ed)?|given|arbitrary|general|real|valued|same|size|shape|compatible|sizes|dimensions?|rectangular|also"
    r"|again|now|functions?|objective|loss|data|design|features?|weights?|parameters?|input|response|target|coefficients?"
    r"|noise|column(?= vec)|another|continuous|on §\d+§ *$)\b|[^a-z§]"
)
_END = (
    r"\b(?:then|where|such|which|whose|that|so|let|assume|suppose|if|since|we|by|pick|fix|consider|define|write)\b|[;:]"
    r"|,? and (?:put|set|take|call|denote) "
    r"|,? and (?:the|its(?! gradient (?:is|satisfies))|that) "
    rf"|with (?=§\d+§(?![- ]+(?:lip|smooth|strong)))|(?:,|and) {SLOTS} (?:be|is|are|an?)\b"
    r"|(?:,|and) (?=§\d+§(?![- ]+[lsm]))"
)
_AFTER = re.compile(
    rf"(?<!of )(?<!§ and )(?P<slots>{SLOTS}),? (?:both |all )?(?:be|is|are|has|have|denotes?|(?=an? )"
    r"|for(?= its| the| an? )|(?=solv|m..imi[sz]es? |satisf\w+ [a-z]))"
)
_BEFORE = re.compile(
    r"\b(?:an?|the|any|two|three|some|every|each|all|for|given|with|and|of|its) "
    r"(?P<words>(?:(?!(?:an?|the|of|for|is|be|whose) )"
    rf"[a-z§\d-]+,? ){{0,6}}?(?:matri(?:x|ces)|vectors?|functions?|{_MINIMISER})) "
    rf"(?P<slots>{SLOTS})(?![- ]*(?:smooth|str))"
)
_GOES_ON = re.compile(r"(?:whose|such that|which|that)\b(?! (?:gram matrix )?§\d+§(?: |$|,))")
_NARROWED = re.compile(
    r"\b(?:over|within|among|constrain\w*|subject to|feasible|local|regulari\w+|penali\w+)\b"
    r"|mi[sz]er of §\d+§ (?:in|on) §"
)
_DECOMPOSITION = re.compile(r"\bsvd\b|(?:spectral|singular.value|eigen(?:value)?)[ -]?decomposition")
_TELLING = re.compile(
    r"eigen|rank|ortho|symm|definite|diag|commut|column|\brows?\b|singular|project|stochastic|triang|lipschitz|smooth"
    r"|convex|decompos|svd|isometr|whiten|normali[sz]"
)


_OF_EARLIER = re.compile(  # matrices that it does not name
    r"\b(?:its|their|they|it is|the two|these|both|the matri\w+)\b(?!.*\bnot\b)[^§]*"
    r"(?:ortho|symm|definite|diagonal|commute|idempot|stochastic|triang|eigen)"
)


def traits_in(subject: Subject, text: str) -> tuple[list[Fact], bool]:
    """What the words say, and whether that is all that they say."""
    facts, text = [], own_words(text)
    for trait in TRAITS:
        while found := re.search(rf"(?<![a-z-])(?:{trait.cue})(?![a-z])", text):
            facts += trait.facts(subject, *found.groups())
            text = text[: found.start()] + " " + text[found.end() :]
    return facts, not _HARMLESS.sub("", text)


def _descriptions(words: str) -> Iterator[tuple[re.Match[str], str, bool]]:
    """Each run of formulas, the words about it, and whether more is said after those."""
    for found in (*_AFTER.finditer(words), *_BEFORE.finditer(words)):
        rest = words[found.end() :]
        end = next((stop.start() for stop in re.finditer(_END, rest)), len(rest))
        before = found.groupdict().get("words")
        is_about_it = before is None or re.match(r",? (?:with|of|having|not nec|possibly|in §)", rest)
        text = f"{before or ''} {rest[:end] if is_about_it else ''}"
        yield found, text, bool(_GOES_ON.match(rest[end:])) and (bool(is_about_it) or not rest[:end].strip(" ,"))


def with_linear(
    words: str, formulas: Sequence[Formula], described: Sequence[Fact], known: Sequence[Fact]
) -> list[Fact]:
    """What was `described`, with what these traits add; less what they explain."""
    found: list[Fact] = []
    explained, open_ended = set[str](), set[str]()
    for match, text, goes_on in _descriptions(words):
        named = [formulas[int(slot)] for slot in re.findall(r"\d+", match["slots"])]
        is_array = re.search("vector|matri", text)  # and so no number, as one with a range is
        ranged = [x for x in named[1:] if is_array and any(f.node.signs[:1] in ((">",), ("<",)) for f in x.facts)]
        nodes = [_described(item, text) for formula in named if formula not in ranged for item in formula.items]
        rule = roles.rule_for(re.sub(r"§\d+§", "§", words[: match.start("slots")]))
        for place, node in enumerate(nodes):
            subject = Subject(node, nodes[place + 1 :], formulas, named[0].tokens[0].at)
            facts, is_all = traits_in(subject, text)
            if any(_may_be_constrained(fact, words, named, known) for fact in facts):
                facts, is_all = [fact for fact in facts if fact.node.text != "minimiser"], False
            is_declared = any(fact.kind in ("matrix", "vector", "objective") for one in named for fact in one.facts)
            if facts or is_declared:
                (explained if is_all and not goes_on else open_ended).add(show(node))
                found += [_in_role(fact, rule) for fact in facts] + subject.unread * (goes_on or not is_all)
    found += _factors_of_decomposition(words, formulas)
    arrays = {show(fact.node) for fact in (*known, *found) if fact.kind in ("matrix", "objective")}
    if _TELLING.search(words):
        bare = [(item, one.tokens[0].at) for one in formulas if not one.facts for item in one.items]
        spoken = {label for fact in found for label in fact.labels} | explained
        found += [Fact("unread", item, at) for item, at in bare if show(item) in arrays - spoken]
    if _OF_EARLIER.search(words):
        at = formulas[0].tokens[0].at if formulas and formulas[0].tokens else -1
        found += [Fact("unread", fact.node, max(at, fact.at)) for fact in known if fact.kind == "matrix"]
    shaped = {show(fact.node) for fact in found if fact.kind in ("matrix", "vector")}
    understood = {label for fact in found if fact.kind != "unread" for label in fact.labels} | explained
    kept = [
        fact
        for fact in described
        if not (fact.kind == "unread" and explained and show(fact.node) in understood - open_ended)
        if not (fact.kind in ("real", "matrix", "vector") and show(fact.node) in shaped)
    ]
    return kept + found


def _factors_of_decomposition(words: str, formulas: Sequence[Formula]) -> Iterator[Fact]:
    """The outer factors of A = U S V^T have orthonormal columns. In Q L Q^T, L is symmetric."""
    products = [(x.node.args[1], x.at) for formula in formulas for x in formula.relations if x.node.signs == ("=",)]
    for product, at in products if _DECOMPOSITION.search(words) else ():
        if product.signs == ("*", "*") and product.args[2].kind == "transpose":
            left, middle, right = (Subject(x, (), formulas, at) for x in (*product.args[:2], product.args[2].args[0]))
            if all(x.node.kind == "name" and x.is_capital for x in (left, middle, right)):
                yield from (
                    fact for x in (left, right) for fact in (*x.orthogonal("orthonormal", "columns"), *x.unread)
                )
                yield from middle.matrix(middle.unread, middle.symmetric() * (left.node == right.node))


def _described(item: Node, text: str) -> Node:
    """In "f(x) is convex" it is f. The same words say less of f(x, y), or of f(Ax)."""
    node = general(item)[0]
    is_plain = node.kind == "apply" and len(node.args) == 2 and re.fullmatch(r"\w+|\*", show(node.args[1]))
    return node.args[0] if is_plain and re.search("convex|concave|smooth|lipschitz", text) else node


def _may_be_constrained(fact: Fact, words: str, named: Sequence[Formula], known: Sequence[Fact]) -> bool:
    """Whether a minimiser may be one within a set, or of another objective, so that the gradient need not vanish."""
    if fact.node.text != "minimiser":
        return False
    is_member = any(said.node.kind == "in" for formula in named for said in formula.facts)
    has_more = any(x.kind == "set" or (x.kind == "definition" and len(x.functions) > 1) for x in known)
    return bool(_NARROWED.search(words)) or is_member or (has_more and len(fact.node.args) == 1)


def _in_role(fact: Fact, rule: roles.Rule | None) -> Fact:
    """What is to be shown, or has only been said to follow, is no hypothesis."""
    if fact.kind != "hypothesis" or rule is None or rule.id == "reason":
        return fact
    return replace(fact, brief=rule.is_brief) if rule.role == "assume" else replace(fact, kind="mention")
