"""Whether the words round a statement leave its letters free to take other values.

No list could hold each way of saying "only here". So a point or a threshold is free only where the words are all known
to be harmless. An index is free by custom, until words single it out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symbound.notes.discourse.formulas import Formula
from symbound.syntax.extended.display import Parts
from symbound.syntax.extended.trees import show
from symbound.syntax.latex_tokens import spell

_REACH = 800  # characters, for which a description of a letter is remembered
_CLAUSE, _LONGEST = 120, 1000  # characters that can introduce a letter; and of a sentence that may be all harmless
_ROUND = r"(?:round|step|iteration|time(?: ?step)?|epoch|trial|stage|phase)s?"
_NOUN = (
    r"(?:(?:arbitrary|fixed|given|single|real|positive|non-?negative|two)\b ?)*"
    rf"(?:(?:{_ROUND}|hypothes[ie]s|ind(?:ex|ices)|(?:point|vector|number|integer|function|constant|parameter"
    r"|threshold|value|arm|expert|coordinate|action)s?)\b ?)?"
)
_EVERY = (
    r"(?:for|over|at|in|on|that|then|and|^|[,;:]) ?(?:all|any|every|each)|pour (?:tout|tous|chaque)"
    r"|für (?:alle|jede[ns]?)|para (?:todo|cada)|per ogni|для (?:всех|любого)|对于?(?:任意|所有|每个|任何)的?|任取"
)
_OPENING = rf"(?:{_EVERY}|\b(?:let|fix|consider|given|for|soit|sei|sea|pour|für|para)|[设令对]) ?(?:an? )?{_NOUN}"
_INTRODUCES = re.compile(rf"{_OPENING}(?:§,? (?:and )?)*$")
_IN_PASSING = re.compile(
    r"(?:^|[,;:(]|\b(?:and|with|where|here|since|as|if|when|that|over|of|to|from|using|replacing|substituting"
    rf"|(?:at|in|on|after) (?:the )?(?={_ROUND}))) ?(?:an? )?{_NOUN}$"
)
_ASSERTING = (
    r"we|one|it|then|and|ha(?:ve|s)|gets?|gives?|obtains?|yields?|impl(?:y|ies)|follows|holds?"
    r"|es|gilt|dann|folgt|nous|avons|on a|alors|donc|se|tiene|entonces|我们有?|则|有|因此|所以|可得|得到"
)
_SAYS_NO_MORE = re.compile(
    rf" ?(?:(?:be|is|are) (?:an? |any )?{_NOUN})? ?(?:$|[^\w\s]|(?:{_ASSERTING}|let|(?:by|for)(?= §))\b)"
)
_HARMLESS = re.compile(
    rf"^.*:(?= ?(?:{_EVERY}))"  # a summary of what is then said in full
    rf"|{_OPENING}(?=§)(?!§ (?:be|is|are))"
    r"|(?:let )?§ (?:is|are|be|has|denotes?) [^,;:]*?(?=[,;:]|$| then | we )"  # it describes something by name
    r"|(?:\b(?:by|using|from|via)|(?:^|[,;] |and |then |now )\w{3,}ing(?<!during))\b"  # a reason
    r"[^,;:]*?(?=[,;:§]|$| we | gives| yields)"
    r"|(?:[^\s,;:§]+ ){1,3}(?:inequalit(?:y|ies)|lemma|theorem|bound|method|criterion|property|(?:is|are) bounded)\b"
    rf"|\b(?:{_ASSERTING}|this|that|these|which|also|so|hence|thus|therefore|consequently|now|next|first|finally"
    r"|moreover|again|further(?:more)?|similarly|likewise|indeed|clearly|but|where|here|with|for|can|will|to|is|as|an?"
    r"|the|following|conclude|deduce|know|see|find|says?|states?|shows?|shown|proved|note|notice|observe|recall"
    r"|satisf(?:y|ies)|guarantees?|becomes|leads|means|write|tells|us|suppose|assume|since|because|if|i\.e"
    r"|in (?:particular|other words|addition|fact|general|summary)|on the (?:other|one) hand)\b"
)
_NEAR = (
    r"\b(?:local(?:ly)?|near(?:by)?|close (?:enough )?to|far (?:enough )?from|away from|neighbou?rhood|vicinity|around"
    r"|eventually|in the limit|restrict\w*)\b"
)
_SOMEWHERE = re.compile(
    rf"{_NEAR}|\b(?:at|on|along|inside|outside|within|in) (?:an?|the|this|that|these|such|some|its)\b"
    r"(?! (?:other|one|same|end|following|last|first|previous|proof|above|next|second)\b)"
)
_SOME_ROUNDS = re.compile(
    rf"{_NEAR}|\b(?:on|in|at|for|during) (?:an?|each|every|any|all|such|these|those) (?!{_NOUN}(?:§|\W|$|we))"
    rf"[\w-]+ {_ROUND}|\b(?:large|small|some)(?: \w+)? §|\bwhen(?:ever)? [a-z]"
    r"|\b(?:after|during) the [\w-]+ (?:phase|period)|^once the|support vector|classified|\bfor the (?:optimal|best) "
)
_SOME_THRESHOLDS = re.compile(
    rf"{_NEAR}|small|large|moderate|regime|range|suitabl|appropriat"
    r"|\b(?:some|exists?|(?:for|at|with) (?:this|that|such)|choice of) §|\bfor (?:these|those)\b"
    r"|存在|존재|существ|\bexist[ei]|\besiste|es gibt"
    r"|充分|足够|十分|충분|достаточно|hinreichend|genügend|assez|suffisamment|suficiente"
)
_SUPPOSES = re.compile(rf"\b(?:suppose|assume|if|when(?:ever)?)\b[^,;]*{_ROUND} $")
_NARROWS = re.compile(r"^(?:this|it|which|the \w+)\b.{0,20}\b(?:only|holds|valid|true|requires)\b")
_MOVES = re.compile(r"(?:\w|\\[a-z]+?)\\(?:to(?!p)|rightarrow|gg|ll)")
# These two are for the words beside a display, which have no spaces.
_LIMIT = re.compile(r"\\(?:to(?!p)|rightarrow|gg|ll)|~~")
_NO_CONDITION = re.compile(
    r"(?i)by|since|using|def|ref|inequ|lemma|convex|jensen|cauchy|where|^(?:and|a\.s\.|for(?:all|any|each|every)?)(?:$|\$)"
)


@dataclass
class Wording:
    """What the text so far has said in words of the values that letters may take."""

    described: dict[str, int] = field(default_factory=dict)  # where words last singled each letter out
    introduced: dict[str, int] = field(default_factory=dict)  # where it last started afresh
    confined: dict[str, int] = field(default_factory=dict)  # where words last added to the range of each letter
    binds_points: bool = False  # the present sentence may be about some points or thresholds only
    binds_indices: bool = False
    binds_thresholds: bool = False  # its words are of a kind that confines one
    _is_after_a_place: bool = False

    def read(self, words: str, formulas: Sequence[Formula], displays: Sequence[Parts]) -> None:
        """`formulas` are in the order of the sentence; a display has an empty one."""
        pieces = re.split(r"§\d+§", words)
        for place, formula in enumerate(formulas):
            self._name(formula, "§".join(pieces[: place + 1])[-_CLAUSE:], "§".join(pieces[place + 1 :])[:_CLAUSE])
        words, asides = "§".join(pieces), [aside for parts in displays for aside in _asides(parts)]
        asides += [text for text in (spell(formula.tokens) for formula in formulas) if _MOVES.match(text)]
        is_odd = len(words) > _LONGEST or _SOMEWHERE.search(words) or re.search(r"[^\W\d]", _HARMLESS.sub(" ", words))
        self.binds_points = bool(is_odd) or self._is_after_a_place or any(map(_may_restrict, asides))
        self.binds_indices = bool(_SOME_ROUNDS.search(words)) or any(map(_LIMIT.search, asides))
        self.binds_thresholds = bool(_SOME_THRESHOLDS.search(words)) or any(map(_may_restrict, asides))
        self._is_after_a_place = bool(re.search(_NEAR, words))

    def _name(self, formula: Formula, lead: str, rest: str) -> None:
        is_alone = bool(_SAYS_NO_MORE.match(rest))
        is_supposed = not formula.facts and _SUPPOSES.search(lead)
        for letter in (show(item) for item in formula.items if item.kind == "name" and not item.args):
            if is_alone and _INTRODUCES.search(lead):
                self.introduced[letter] = formula.tokens[0].at
                self.described.pop(letter, None)
                self.confined.pop(letter, None)
            elif is_supposed or not (is_alone and _IN_PASSING.search(lead)):
                self.described[letter] = formula.tokens[0].at
                if (formula.facts and not is_alone) or _SOME_THRESHOLDS.search(f"{lead}§{rest}"):
                    self.confined[letter] = formula.tokens[0].at

    def confines(self, letter: str, at: int) -> bool:
        return letter in self.confined and at - self.confined[letter] < _REACH

    def singles_out(self, letter: str, at: int) -> bool:
        return letter in self.described and at - self.described[letter] < _REACH


def narrows(words: str) -> bool:
    """Whether the sentence says where the last claim holds."""
    return bool(_NARROWS.search(words))


def _asides(parts: Parts) -> Iterator[str]:
    yield from map(spell, parts.remarks)
    for chain in parts.chains[1:]:
        if not chain.signs or spell(chain.signs) == "~~":
            yield "~~".join(map(spell, chain.sides))


def _may_restrict(aside: str) -> bool:
    words = re.sub(r"\\[A-Za-z]+(?![A-Za-z])(?<!\\ref)", "", re.sub(r"\\in(?!f)", "", aside))
    has_words = re.search(r"[^\W\d_]{3}|\w\.\w\.|[^\0-\x7f]", words)
    return bool(_LIMIT.search(aside) or (has_words and not _NO_CONDITION.search(words)))
