"""How long a fact lasts: to the end of its section, theorem or proof, or until its letter is used afresh."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from symbound.notes.discourse.definitions import is_update_rule
from symbound.notes.discourse.facts import RELATIONS, Fact
from symbound.notes.discourse.generality import arguments, indices_of, with_arbitrary, with_later
from symbound.notes.discourse.restrictions import Wording
from symbound.syntax.extended.trees import bases, labels, show, symbols
from symbound.syntax.grammar import Node

_KINDS = {
    "proof": r"proof|solution|beweis|preuve|d[ée]monstra|dimostra|доказ|证明|証明|증명|พิสูจน์",
    "definition": r"d[eé]f|assum|notation|定义|定義|정의|определ|นิยาม",
    "example": r"examp|exer|problem|question|remark|quiz|homework"
    r"|例|习题|пример|задач|beispiel|aufgabe|exempl|ejempl",
    "theorem": r"theor[eè]m|thm|lem|prop(?!er|ort|ag)|cor(?![renp])|claim|fact(?!or)|satz|teorema|numbered"
    r"|теор|лемм|定理|引理|ทฤษฎี",
}
_ARITHMETIC = ("chain", "terms", "factors", "negative", "number")
_MOST_SAID = {"claim": 16, "mention": 12}
_MOST_CLAIMS, _MOST_ENDED, _LONGEST_WAIT = 16, 60, 4


def kind_of(title: str) -> str:
    """What an environment or a title opens: a proof, definition, example or theorem; or nothing."""
    words = title.lower().partition(":")[0]
    return next((kind for kind, cue in _KINDS.items() if re.search(rf"(?:\b|^)(?:{cue})", words)), "")


_OPPOSITE = {"<=": ">", ">": "<=", ">=": "<", "<": ">="}
_OPPOSITE_TURNED = {"<=": "<", "<": "<=", ">=": ">", ">": ">="}


@dataclass
class Frame:
    kind: str
    level: int  # of its heading. A run-in title is deeper than any, and an environment has none: -1
    start: int
    facts: list[Fact] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    end: int = -1  # of a theorem: where its last fact stands
    has_proof: bool = False
    norm: str = "2"  # the subscript of a norm that has none

    def holds(self, fact: Fact) -> bool:
        return self.start <= fact.at <= self.end


class Scope:
    def __init__(self) -> None:
        self.frames = [Frame("", -1, -1)]
        self.theorem: Frame | None = None  # the one that is being proved, or else was just stated
        self.theorems: list[Frame] = []
        self._results: list[Fact] = []  # of earlier theorems, each for all values of its letters
        self.ended: list[Fact] = []  # the definitions and claims of the sections and proofs that have closed
        self.named: dict[str, list[Fact]] = {}  # the same, by their labels
        self.wording = Wording()
        self.generic: set[str] = set()  # the constants that may differ from one line to the next
        self._pending: list[Fact] = []

    @property
    def facts(self) -> list[Fact]:
        return self.frames[-1].facts

    @property
    def results(self) -> list[Fact]:
        return self.citable(self._results)

    def citable(self, facts: Sequence[Fact]) -> list[Fact]:
        """A proof may not use what it is to prove."""
        return [fact for fact in facts if not (self.theorem and self.theorem.holds(fact))]

    def labelled(self, label: str) -> Frame | None:
        return next((frame for frame in reversed(self.theorems) if label in frame.labels), None)

    @property
    def kind(self) -> str:
        return next((frame.kind for frame in reversed(self.frames) if frame.kind), "")

    @property
    def is_in_case(self) -> bool:
        return any(fact.brief and fact.kind in ("hypothesis", "definition") for fact in self.facts)

    def open(self, kind: str, level: int, at: int, *, is_deferred: bool = False) -> None:
        """A deferred proof, as of "the theorem", is of the last one that has none."""
        case = [replace(fact, brief=False) for fact in self.facts if fact.brief and fact.kind == "hypothesis"]
        while 0 <= level <= self.frames[-1].level:
            self.close()
        if kind != "proof":
            self._publish()
        self.frames.append(Frame(kind, level, at, list(self.facts), norm=self.frames[-1].norm))
        if kind == "proof":
            waiting = [frame for frame in self.theorems[-_LONGEST_WAIT:] if not frame.has_proof]
            self.prove(self.theorem or (waiting[-1] if waiting and is_deferred else None))
            self.add(case * (not self.theorem))  # the "if" of a statement with no title lasts through its proof

    def prove(self, theorem: Frame | None) -> None:
        """Make the proof that has just opened that theorem's. What is to be proved is no fact, wherever it stands."""
        if self.theorem and self.theorem is not theorem:
            self._publish()
        self.theorem, stated = theorem, theorem or self.frames[-2]
        self.frames[-1].norm = stated.norm
        facts = dict.fromkeys([*self.frames[-2].facts, *stated.facts])
        self.frames[-1].facts = [f for f in facts if f.kind not in ("claim", "mention") or f.at < stated.start]

    def close(self) -> None:
        frame = self.frames.pop()
        own = [fact for fact in frame.facts if fact.at >= frame.start]
        if frame.kind == "theorem":
            self.theorem, self._pending = frame, [_general(fact, frame) for fact in own if fact.kind == "claim"]
            self.named |= dict.fromkeys(frame.labels, self._pending)
            frame.end = max([fact.at for fact in own], default=-1)
            self.theorems.append(frame)
        elif frame.kind == "proof":
            if self.theorem:
                self.theorem.has_proof = True
            self._publish()
        if frame.kind != "example":
            ended = [*self.ended, *_lasting(own, frame)]
            rules = [fact for fact in ended[:-_MOST_ENDED] if fact.kind == "definition" and is_update_rule(fact)]
            self.ended = rules[-_MOST_CLAIMS:] + ended[-_MOST_ENDED:]
        # A name that is more than a letter keeps its meaning.
        names = [fact for fact in own if fact.kind == "definition" and not fact.brief and _is_notation(fact)]
        if frame.kind == "proof":  # an indexed letter may be meant in the next proof too, so it is not free there
            indexed = [fact for fact in own if fact.kind == "definition" and any("_" in x for x in fact.subjects)]
            names += [Fact("unread", fact.node.args[0], fact.at) for fact in indexed if fact not in names]
        self.add(own if frame.kind == "definition" and frame.level < 0 else names * (frame.kind != "example"))

    def recalled(self) -> list[Fact]:
        """What has ended and may yet be meant: the update rules, and of each letter the last definition."""
        afresh = {x: f.at for f in self.facts if not f.in_passing or f.kind == "definition" for x in f.subjects}
        ended = [fact for fact in self.ended if fact.kind == "definition"]
        definitions = {fact.node if is_update_rule(fact) else fact.subjects: fact for fact in ended}
        kept = [fact for fact in definitions.values() if all(afresh.get(x, -1) < fact.at for x in fact.subjects)]
        claims = [fact for fact in (*self.ended, *self._results) if fact.kind == "claim" and fact.node.signs != ("=",)]
        # An equation for what the text has already bounded is of one case, and defines nothing.
        kept = [f for f in kept if not any(old.at < f.at and f.node.args[0] == old.node.args[0] for old in claims)]
        said = self.citable([fact for fact in self.ended if fact.kind == "claim"])
        bounds = [fact for fact in claims if fact.node.kind == "chain" and fact.node.args[0].kind == "name"]
        found = said + [fact for fact in kept if fact not in self.facts]
        return [x for x in found if x.node.signs != ("=",) or not any(_solves(new, x) for new in bounds)]

    def end_environment(self) -> None:
        while len(self.frames) > 1:
            is_environment = self.frames[-1].level < 0
            self.close()
            if is_environment:
                break

    def _publish(self) -> None:
        self._results = [*self._results, *self._pending][-_MOST_CLAIMS:]
        self.theorem, self._pending = None, []

    def add(self, facts: Sequence[Fact], *, renewed: frozenset[str] = frozenset(), lasting: bool = False) -> None:
        """`renewed` are letters that start afresh, so that what was known of them is void."""
        if not (facts or renewed):
            return
        changed = {show(fact.node) for fact in facts if fact.kind == "assigned"}
        self.lapse(lambda old: not changed.isdisjoint(old.labels - old.general) and not _outlives(old, changed))
        facts = [replace(fact, kind="unread") if fact.kind == "assigned" else fact for fact in facts]
        facts = [replace(x, kind="mention") if x.kind == "claim" and x.labels & self.generic else x for x in facts]
        cases = [old.at for old in self.facts if any(_is_other_case(old, new) for new in facts)]
        self.lapse(lambda old: old.kind in ("definition", "claim") and bool(cases) and 0 <= max(cases) < old.at)
        defined = {subject for fact in facts if fact.kind == "definition" for subject in fact.subjects}
        again = {subject for old in self.facts if old.kind == "definition" for subject in old.subjects} & defined
        redrawn = {x for new in facts for old in self.facts if _is_other_law(old, new) for x in bases(new.node.args[0])}
        self.frames[-1].facts = [old for old in self.facts if not _is_of_the_law(old, redrawn)]
        void = renewed | again

        def survives(old: Fact) -> bool:
            if any(_is_denied(old, new) for new in facts):
                return False
            if old.kind in ("claim", "mention"):
                return not old.labels & (void - old.general - old.arbitrary)
            return not old.subjects & (void if old.kind in RELATIONS else renewed) or old.kind in ("vector", "matrix")

        for frame in self.frames if lasting else self.frames[-1:]:
            kept = [_outlasting(old, void) for old in frame.facts if survives(old)]
            kept += [with_arbitrary(fact, kept, self.wording) for fact in facts]
            old_claims = {x for kind, most in _MOST_SAID.items() for x in [f for f in kept if f.kind == kind][:-most]}
            frame.facts = [fact for fact in dict.fromkeys(kept) if fact not in old_claims]
        start = min((fact.at for fact in facts), default=math.inf)
        self.lapse(lambda old: old.at < start and _is_only_about(old, renewed))

    def forget_passing(self, letters: Sequence[Node]) -> None:
        """These are introduced anew, so a value that one had in a remark is void."""
        passing = {fact for fact in self.facts if fact.kind == "definition" and fact.in_passing} if letters else ()
        self.frames[-1].facts = [fact for fact in self.facts if not (fact in passing and fact.node.args[0] in letters)]

    def forget_formulas(self, functions: Sequence[Node]) -> None:
        """These are now supposed to be of some kind, so a formula that one had in an earlier passage was an example."""

        def is_void(fact: Fact) -> bool:
            is_earlier = fact.kind == "definition" and (
                fact.brief or (fact.in_passing and fact.at < self.frames[-1].start)
            )
            return is_earlier and fact.node.args[0].kind == "apply" and fact.node.args[0].args[0] in functions

        for facts in (self.ended, *[frame.facts for frame in self.frames]) if functions else ():
            facts[:] = [fact for fact in facts if not is_void(fact)]

    def forget_laws(self, letters: Sequence[Node]) -> None:
        drawn = {x.node.args[0].text for x in self.facts if x.node.kind == "drawn"} & {x.text for x in letters}
        self.frames[-1].facts = [old for old in self.facts if not _is_of_the_law(old, drawn)]

    def forget_since(self, at: int) -> None:
        """What led to a contradiction is false, so not even a counterexample need meet it."""
        self.frames[-1].facts = [old for old in self.facts if old.at <= at or old.kind not in RELATIONS]

    def set_norm(self, subscript: str, *, lasting: bool) -> None:
        for frame in self.frames if lasting else self.frames[-1:]:
            frame.norm = subscript

    def supersede(self, supposed: Sequence[Fact]) -> None:
        """To suppose something of the same kind again is to start another case."""
        topics = {_topic(fact) for fact in supposed if fact.kind == "hypothesis"} - {None}
        start = min((fact.at for fact in supposed), default=0)
        same = {fact.node for fact in supposed}
        self.lapse(lambda old: old.at < start and _is_special(old) and _topic(old) in topics and old.node not in same)

    def narrow(self, start: int) -> None:
        """The text says where its last claims hold."""
        self._revise(start, lambda fact: replace(fact, pinned=fact.arbitrary | indices_of(fact.node), is_limited=True))

    def restrict(self, start: int, conditions: Sequence[Fact]) -> None:
        self._revise(start, lambda fact: with_later(fact, [x for x in conditions if x.at > fact.at]))

    def _revise(self, start: int, revised: Callable[[Fact], Fact]) -> None:
        self.frames[-1].facts = [revised(x) if x.at >= start and x.node.kind == "chain" else x for x in self.facts]

    def as_kept(self, fact: Fact) -> Fact:
        """With all that has since been found of its letters."""
        return next((kept for kept in reversed(self.facts) if (kept.at, kept.node) == (fact.at, fact.node)), fact)

    def redefine(self, letter: Node) -> None:
        """Once it has been replaced, a formula in it may be the old one or the new."""
        stale = [x for x in self.facts if x.kind == "definition" and x.node.args[0].kind == "name"]
        stale = [x for x in stale if show(letter) in labels(x.node.args[1])]
        self.frames[-1].facts = [Fact("unread", x.node.args[0], x.at) if x in stale else x for x in self.facts]

    def retract(self) -> None:
        """The text gives up an assumption, and does not say in symbols which."""
        self.lapse(lambda fact: fact.kind != "definition")
        self.frames[-1].facts = [replace(fact, joint="") for fact in self.facts]

    def end_case(self, *, for_good: bool) -> None:
        """Independence is often supposed by an "if" and used long after, so only the text's word ends that."""
        self.lapse(lambda fact: fact.brief)
        self.end_independence([fact for fact in self.facts if for_good and fact.brief])

    def end_independence(self, facts: Sequence[Fact]) -> None:
        ended = [fact for fact in facts if fact.joint]
        self.frames[-1].facts = [replace(fact, joint="") if fact in ended else fact for fact in self.facts]
        self.add([Fact("unread", fact.node, fact.at) for fact in ended])

    def lapse(self, has_ended: Callable[[Fact], bool]) -> None:
        """A case that has ended may yet be meant, so it stays as a mention."""
        self.frames[-1].facts = [
            replace(fact, kind="mention") if fact.kind in RELATIONS and has_ended(fact) else fact for fact in self.facts
        ]


def _outlives(fact: Fact, changed: set[str]) -> bool:
    """A formula for f(x) is about no one x."""
    side = fact.node.args[0] if fact.kind == "definition" else fact.node
    return side.kind == "apply" and fact.labels & changed <= labels(*side.args[1:])


def _is_only_about(fact: Fact, letters: frozenset[str]) -> bool:
    """As E X = 0 is about X, and as it is about A that it is orthogonal."""
    is_measured = fact.kind == "hypothesis" and fact.node.kind == "chain"
    about = labels(fact.node.args[0]) if is_measured and letters else set()
    return {"I"} < fact.labels <= {"I", *letters} or (bool(about) and about <= letters)


def _outlasting(fact: Fact, void: frozenset[str] | set[str]) -> Fact:
    """What was assumed of a claim's letters is void once they start afresh, so the claim takes it along."""
    if fact.kind != "claim" or fact.arbitrary.isdisjoint(void):
        return fact
    return replace(fact, conditions=tuple(dict.fromkeys([*fact.conditions, *fact.provided])))


def _topic(fact: Fact) -> tuple[str, Node] | None:
    """The property that it gives a letter, the mean that it sets, or what it bounds from above."""
    node = fact.node
    if node.kind == "property" or node.signs == ("<=",) or (node.signs == ("=",) and node.args[0].kind == "chance"):
        return node.text or node.signs[0], node.args[0]
    return None


def _is_special(fact: Fact) -> bool:
    """Two bounds in letters are more likely meant together."""
    node = fact.node
    return fact.kind == "hypothesis" and (node.signs != ("<=",) or (show(node.args[1]) == "1" and bool(fact.labels)))


def _is_other_case(old: Fact, new: Fact) -> bool:
    """`m > d` after `m <= d`: what was found in the first case does not hold in the second."""
    if new.kind != "hypothesis" or old.kind not in ("hypothesis", "mention") or not old.node.signs:
        return False
    is_turned = old.node.args == new.node.args[::-1]
    opposite = (_OPPOSITE_TURNED if is_turned else _OPPOSITE).get(old.node.signs[0])
    return (is_turned or old.node.args == new.node.args) and new.node.signs == (opposite,)


def _is_other_law(old: Fact, new: Fact) -> bool:
    is_law = old.node.kind == new.node.kind == "drawn" and old.kind == new.kind == "hypothesis"
    return is_law and old.node.args[0] == new.node.args[0] and old.node.args[1].text != new.node.args[1].text


def _is_of_the_law(fact: Fact, letters: set[str]) -> bool:
    """Whether it holds of random letters by their law. What is defined by them keeps its meaning under another."""
    is_parameter = fact.kind == "definition" and fact.in_passing and fact.node.args[1].kind == "chance"
    return bool(fact.bases & letters) and (is_parameter or fact.kind in ("hypothesis", "claim", "mention"))


def _is_denied(old: Fact, new: Fact) -> bool:
    """`d != 0` after `d = 0`, or the other way round; and `k <= 0` after `k >= 0`, which together would fix k."""
    is_opposite = {old.node.signs, new.node.signs} == {("=",), ("!=",)} and old.node.args == new.node.args
    is_weak = old.kind == "hypothesis" and {old.node.signs, new.node.signs} <= {("<=",), (">=",)}
    is_opposite |= is_weak and old.node.args == new.node.args[:: -1 if old.node.signs == new.node.signs else 1]
    if old.kind == "hypothesis" and old.node.signs == new.node.signs == ("=",):  # n is odd, after n is even
        is_opposite = (
            old.node.args[0] == new.node.args[0] and old.node.args[1].kind == new.node.args[1].kind == "number"
        )
    is_supposed = new.kind in ("hypothesis", "definition") or (new.kind == "mention" and new.brief)
    return is_supposed and (is_opposite or _is_next_stretch(old, new))


def _is_next_stretch(old: Fact, new: Fact) -> bool:
    """`m + 1 <= k` after `k <= m`, as where a sum is split."""
    if old.kind != "hypothesis" or not old.node.signs == new.node.signs == ("<=",):
        return False
    (index, end), (start, again) = old.node.args, new.node.args
    return index == again and (show(start) == f"{show(end)} + 1" or show(end) == f"{show(start)} - 1")


def _is_notation(definition: Fact) -> bool:
    left = definition.node.args[0]
    return left.kind == "apply" and len(left.args[0].text.rstrip("'")) > 1 and bool(labels(*left.args[1:]))


def _general(claim: Fact, theorem: Frame) -> Fact:
    """A theorem's conclusion, for whatever meets its hypotheses, and what was said of its letters before it."""
    stated = [fact for fact in theorem.facts if fact.at >= theorem.start or fact.subjects & claim.labels]
    conditions = tuple(fact.node for fact in stated if fact.kind in ("hypothesis", "definition"))
    described = {subject for fact in stated if fact.kind in ("unread", "random") for subject in fact.bases}
    heads = {part.args[0].text for part in claim.node.walk() if part.kind == "apply"}
    # Plain arithmetic that held of any numbers would need no lemma, so it is about these ones.
    is_arithmetic = all(x.kind in _ARITHMETIC or (x.kind == "name" and not x.args) for x in claim.node.walk())
    general = frozenset[str]() if is_arithmetic else claim.labels - described - heads - claim.pinned
    if claim.likely:  # what holds for each h with high probability need not hold for all at once
        general -= {show(point) for _, point in arguments(claim.node)} - claim.general
    return replace(claim, general=general, conditions=conditions)


def _solves(claim: Fact, equation: Fact) -> bool:
    """As m >= g(epsilon) does epsilon = h(m). From there on, epsilon is chosen first."""
    if claim.at <= equation.at:
        return False
    (letter, bound), (side, value) = claim.node.args[:2], equation.node.args[:2]
    return show(letter) in labels(value) - labels(bound) and show(side) in labels(bound)


def _is_choice(definition: Fact) -> bool:
    """Whether it gives a plain letter a value in plain letters, as one does to tune a bound."""
    left, right = definition.node.args
    return left.kind == "name" and not left.args and all(x.kind == "name" and not x.args for x in symbols(right))


def _lasting(own: Sequence[Fact], frame: Frame) -> Iterator[Fact]:
    """The formulas that a frame defined, and its claims, each under what was assumed of its letters."""
    for fact in (fact for fact in own if not fact.brief):
        if fact.kind == "definition" and labels(fact.node.args[1]) and not _is_choice(fact):
            yield fact
        elif fact.kind == "claim" and frame.kind != "theorem":
            about = [f for f in frame.facts if f.kind == "hypothesis" and f.at < fact.at and f.labels <= fact.labels]
            yield replace(fact, conditions=tuple(dict.fromkeys([*fact.conditions, *[f.node for f in about]])))
