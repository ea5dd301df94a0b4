"""The words that keep a relation in running text from being a lasting hypothesis.

A plain relation such as x > 0 is assumed unless something says otherwise, since most are. These rules say otherwise.
What they set aside is still mentioned, so a counterexample meets it. A rule is about its example's last relation.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.facts import Fact
from symbound.notes.source import Block
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.latex_tokens import spell

Reach = Literal["named", "nowhere", "sentence", "case"]  # how far it is assumed. What is named is not claimed either


def _is_value(fact: Fact) -> bool:
    return fact.kind == "definition" and not labels(fact.node.args[1])


def _is_start(fact: Fact) -> bool:
    """A value of a letter that has no index to say when it had it."""
    return _is_value(fact) and fact.node.args[0].kind == "name" and not fact.node.args[0].args


def _is_degenerate(fact: Fact) -> bool:
    """With such a value terms drop out, and so a wrong step may hold. With any other, that would be a rare chance."""
    return _is_start(fact) and show(fact.node.args[1]) in ("0", "1", "-1", "2", "1/2")


def _is_indexed(fact: Fact) -> bool:
    return any(labels(*part.args) & INDICES for part in fact.node.walk() if part.kind == "name")


def _is_equation(fact: Fact) -> bool:
    return fact.node.signs == ("=",)


def _is_function_value(fact: Fact) -> bool:
    return fact.kind == "definition" and fact.node.args[0].kind == "apply"


def _is_no_formula(fact: Fact) -> bool:
    """A formula for a letter, as where a bound is least, is put in afterwards."""
    return fact.kind != "definition" or _is_value(fact) or fact.node.args[1].kind == "name"


@dataclass(frozen=True)
class Aside:
    id: str
    reach: Reach
    before: str  # matches the end of the words before it, with § for each formula
    after: str  # matches the start of those after it
    example: str
    applies: Callable[[Fact], bool] = lambda _: True
    unless: str = "(?!)"  # anywhere before it


_THAT = r"(?: (?:that|of|where|when|in which|at which|such that))?[,:]? ?(?:§(?:,|,? and|,? or) )*"
_SUCH = r"(?:with|such that|where|for which|satisfying) "
_HARMLESS = (
    r"all|any|every|each|simpl|conven|brev|now|short|the (?:rest|remainder|moment)|notat|clar|concr|ex|inst|ease"
)
_PLAIN_ROUND = r"(?:single|given|fixed|time|particular|generic|gradient|descent|update) "
_MEMBERS = r"(?:terms|points|indices|rounds|steps|examples|coordinates|entries|arms|ones|items|elements|pairs|those)"
_COMMITS = (  # the text to a value
    r"\b(?:let|suppos|assum|set\b|setting|tak|cho[ois]|pick|put|fix|given|consider|defin|plug|substitut|without loss"
    r"|since|because|recall|so\b|then|hence|thus|therefore|ha(?:ve|s)\b(?! an?\b)|get|g[ai]ve|obtain|yield|impl|find)"
    r"|\b(?:where|with|if|when|here) (?:[a-z]+ ){0,3}(?:§,? (?:and )?)*$|^(?:(?:in|for) )?the (?:[a-z]+ )?case\b"
    r"|\b(?:seie?n?|setze\w*|wähle\w*|soit|soient|posons|prenons|sean?|sia|seja|пусть|положим|возьм[её]м)\b|[设令取置]|ให้"
)
# fmt: off
ASIDES = (  # the first that applies decides
    Aside("event", "named", r"(?:events?|chance|indicator(?: function| variable)? of|regions?|regimes?"
          rf"|(?:two|three|both) cases|(?:first|last) (?:time|step|round|iteration)(?: §)?){_THAT}", "",
          "let $I$ be the indicator of the event $x > 1$",
          unless=r"\b(?:on|in|under|given|conditi\w+|consider\w*|assum\w+|suppos\w+)(?: \w+){0,3} (?:event|regi)"),
    Aside("equivalent", "named", "", r",? (?:if and only if|iff)\b", "note that $x = 1$ if and only if it rains",
          _is_value),
    Aside("explained", "nowhere", "",
          r" (?:corresponds? to|mean(?:s|ing)|(?:indicat|signifi|encod)(?:es|ing)|stands for|occurs|happens)\b",
          "where $x = 0$ means failure"),
    Aside("to-show", "nowhere", r"\b(?:show|prove|verify|is it (?:true|the case)) that ", "",
          "prove that $x > 1$", unless=r"\b(?:can|could|easy to|to) (?:show|prove|verify) that $"),
    Aside("unsure", "nowhere",
          r"\b(?:(?:hope|expects?|happen|possible|(?:un)?likely) that|expects?|(?:ideal|approximate|rough)ly,?"
          r"|without (?:the )?(?:assum\w+|condition)(?: that)?|(?:null|alternative) hypothesis(?: that| is)?|against"
          r"|sometimes,?) ", "", "it can happen that $x > 1$"),
    Aside("excluded", "nowhere",
          r"\b(?:exclud\w+|except|apart from|other than|rul\w+ out|avoid\w*|prevent\w*|contradict(?:s|ing)|violat\w+"
          r"|unlike|compared? (?:with|to)|impossible|none of|no(?! (?:more|less|longer|matter)))"
          r"(?: (?:the|case|for|at|that|when|[a-z]+ with|fact|assumption))* ", "", "we exclude the case $x = 0$"),
    Aside("denied", "nowhere", "",
          r" (?:fails|(?:is|being) (?:violated|false|wrong|impossible|dropped|excluded|trivial|rare\w*|never"
          r"|clear|obvious|immediate)"
          r"|(?:need|does|may|can) ?not (?:always )?(?:hold|happen|occur|be true))\b", "the bound $x > 1$ fails"),
    Aside("centre", "nowhere", r"\b(?:near|around|integrating from"
          r"|(?:expan\w+|series|approximation|pole|root|zero|tangent(?: line)?|lineari[sz]\w+|touch) (?:at|about)"
          r"|(?:agree|coincide) (?:at|when|for)|as (?:in the case|for)|generali[sz]ing [a-z ]+|worst case is) ", "",
          "we expand around $x = 0$", _is_equation),
    Aside("selected", "nowhere", rf"(?:^|\b(?:the|of|all|over) )(?:[a-z]+ )?{_MEMBERS} (?:§ )?{_SUCH}", "",
          "the terms with $x_i > 1$ are dropped", _is_indexed, unless=r"\b(?:sequence|sample|list|data ?set) of\b"),
    Aside("counted", "nowhere", rf"\bcounts? (?:[a-z]+ )+(?:§ )?{_SUCH}", "", "we count the pairs with $x > y$"),
    Aside("bracketed", "nowhere", r"\((?:e\.g\.|for (?:example|instance)|which|such as|resp)[^)]*", "",
          "the bound (e.g. at $x = 2$)"),
    Aside("qualified", "nowhere", "", r" \(?(?:mod\b|modulo|in (?:distribution|law|expectation)|up to (?!§))",
          "let $x = y$ in distribution"),
    Aside("in-the-limit", "nowhere", "", r",? (?:as §|in the limit|asymptotically)", "$x = y$ in the limit",
          _is_equation),
    Aside("either", "nowhere", "", r"(?:, §)*,? or §(?! (?:be|is))", "let $x > 1$ or $y$",
          unless=r"\b(?:if|when(?:ever)?) $"),
    Aside("first-value", "nowhere", "", r" (?:(?:up |down ?)?to|through|until|till) (?:§|\d|infinity)",
          "sum from $x = 1$ to $y$", _is_equation),
    Aside("one-of", "nowhere", r"\bone of (?:§(?:,|,? and) )*", "", "one of $x > 1$ and its opposite"),
    Aside("habit", "nowhere", r"\b(?:typical\w*|usually|often|in practice|experiments?|some authors|default"
          r"|(?:common|popular) choice|figure|plot|(?:previous|last) (?:section|lecture|chapter)|so far|until now"
          r"|we had)\b[^§]*", "", "typically $x = 2$", _is_value),
    Aside("typical", "nowhere", r"(?:\b(?:typically|usually|in practice|such as|think of|and in particular for"
          r"|many \w+ assume(?: that)?|interesting \w+ is)|e\.g\."
          r"|(?:\blater we|eventually|next lecture)\b[^§]*)\W*", "", "it is a constant, usually $x > 1$",
          _is_no_formula),
    Aside("start", "nowhere", r"\b(?:initial\w*|start\w*|begin\w*)\b[^§]*", "", "initially $x = 0$", _is_start,
          unless=r"\bcase\b"),
    Aside("one-value", "nowhere", "", rf",? (?:.*\botherwise|(?:if|when) |for (?!§|{_HARMLESS}))",
          "let $x = 1$ for heads", _is_value),
    Aside("other-value", "nowhere", r"§.*\b(?:otherwise|else),? ", "", "let $x = 1$ on heads, otherwise $x = 0$",
          _is_value),
    Aside("by-chance", "nowhere", "", r",? (?:with prob|w\.p|otherwise\b)", "let $x = y$ with probability one half",
          _is_equation),
    Aside("other-chance", "nowhere", r"§,? (?:with prob|w\.p).*\b(?:otherwise|else),? ", "",
          "let $x = 1$ with probability one half, and if not, or else, $x = y$", _is_equation),
    Aside("some-indices", "nowhere", "", r" for (?:half|most|even|odd|(?:all )?(?:sufficiently )?large|all but"
          r"|the (?:first|last|remaining|other))\b", "suppose that $x_i > 1$ for most indices", _is_indexed),
    Aside("one-index", "nowhere",
          rf"(?:\b(?:there (?:is|are)|some|pick|choose|select)\b[^§]*§ {_SUCH}|(?<!for )\bsome )",
          "", "pick $j$ such that $x_j > 1$", _is_indexed),
    Aside("some-rounds", "nowhere", rf"\b(?:on|in|at) (?:an?|each|every|any|such an?) (?!{_PLAIN_ROUND})[a-z-]+ "
          r"(?:round|step|iteration)(?: §)?,? (?:we have )?", "", "on a mistake round, $x_t > 1$", _is_indexed),
    Aside("named-index", "nowhere", "", r",? where § is the (?:best|worst|first|last|optimal|chosen|index of)\b",
          "$x_j > 1$, where $j$ is the best arm", _is_indexed),
    Aside("kind-of-point", "nowhere", r"^an? (?!function|map)(?:[a-z-]+ ){1,2}(?:§ )?(?:has|satisfies) ", "",
          "a fixed point has $f(x) = x$", _is_function_value),
    Aside("place", "nowhere", r"(?<!evaluated)(?<!\band)(?<!\bso)(?<!\bthen)(?<!\bthat)(?<=[a-z§]) (?:at|when) ",
          r",? (?:and (?!§)|so|hence|thus|therefore|we |the )", "it is least at $x = 0$, so we are done", _is_value,
          unless=r"^(?:(?:now|then|so|but|hence|thus),? )?(?:at|when|evaluat|consider|look)\w*\b"),
    Aside("special", "nowhere", r"§.*\b(?:where|with|and) ",
          r" (?:(?:giv|yield|recover|reduc|lead|result|produc)\w+|as an? (?:special|limiting))",
          "it is $y$, where $x = 3$ gives the old bound", _is_value),
    Aside("named-value", "nowhere", r"§.*\b(?:where|with|and) ", r" (?:is|being) (?!the (?:number|dimension))",
          "it is $y$, where $x = 1$ is the lasso", _is_degenerate),
    Aside("instance", "nowhere", r"§.*\b(?:for (?:instance|example)|say),? ", "",
          "it is $y$, where, for instance, $x = 3$", _is_value),
    Aside("in-words", "sentence", r"\b(?:if|when|whenever) § (?:is|are|has|have|were)\b.*\bthen ", "",
          "if $g$ is simple, then $x > 1$"),
    Aside("remark", "sentence", r"\b(?:fails?|vacuous|trivial|false|tight|obvious|clear|use(?:less|ful)|interesting"
          r"|better|worse|reduces to [a-z ]+|(?:in|de)creasing|positive|negative) (?:only )?for \w* ?",
          r"[^§]*$|(?= and \w+ for §)", "the bound is vacuous for $x > 1$"),
    Aside("afterthought", "sentence",
          r"(?:[^\W\d]|§),? (?:if|when(?:ever)?|while|(?:vanishes|attained|achieved|zero) at) ",
          r"(?:(?:,|,? and) §)*\W*$", "equality holds if $x = y$", _is_no_formula,
          unless=r"\b(?:cases?|consider\w*|suppos\w+|assum\w+|situation|setting|happens)\b"),
    Aside("extreme", "nowhere", r"\b(?:occurs|peaks) (?:at|as|when) ", "",
          "the maximum occurs at $x = y$, and is one", _is_no_formula),
    Aside("recovered", "sentence", "", r",? (?:we |one )?(?:recover|reduce|retrieve)[^§]*$",
          "setting $x = 0$ recovers the old bound", _is_value),
    Aside("tested", "case", r"\bunder the (?:null|alternative)\b[^§]*", "", "under the null, $x = 0$"),
    Aside("example", "case", r"(?:^(?:take )?(?:for|as an?) (?:example|instance|illustration)\b.*|\bfor )", "",
          "for example, take $x = 2$", _is_value),
    Aside("example-law", "case", r"^(?:for|as an?) (?:example|instance|illustration)\b.*", "",
          "for example, take $f(x) = x$", lambda fact: _is_function_value(fact) or fact.kind == "hypothesis"),
    Aside("uncommitted", "sentence", r"[^\W\d].*", "", "the line crosses the axis at $x = 1$", _is_degenerate,
          unless=_COMMITS),
)
# fmt: on
_PATTERNS = [(aside, re.compile(f"(?:{aside.before})$"), re.compile(aside.after)) for aside in ASIDES]


def aside_for(lead: str, rest: str, relations: Sequence[Fact]) -> Aside | None:
    """`lead` and `rest` are the words of its sentence before the formula and after it."""
    for aside, before, after in _PATTERNS if relations else ():
        is_said = after.match(rest) and before.search(lead) and not re.search(aside.unless, lead)
        if is_said and all(map(aside.applies, relations)):
            return aside
    return None


def reach_of(block: Block, lead: str, rest: str, relations: Sequence[Fact]) -> Reach | None:
    """How far a formula is assumed, if something sets it aside. In braces, a relation is an event or a set."""
    if block.kind != "inline" or not relations:
        return None
    if block.is_aside:
        return "nowhere"
    is_braced = (
        re.fullmatch(r"(?:\\left)?\\\{.*\\\}\W*", spell(block.tokens)) and relations[0].node.args[0].kind != "set"
    )
    lead = re.sub(r"\bconsider\w*", "", lead) + "event " if is_braced else lead
    aside = aside_for(lead, rest, relations)
    return aside.reach if aside else None
