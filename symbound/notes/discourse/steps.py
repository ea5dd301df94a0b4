"""From a document to its steps. Each formula gets a role, which never depends on whether a proof is found."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symbound.notes.discourse import roles
from symbound.notes.discourse.chains import asserted, steps_of, usage_in, with_reasons
from symbound.notes.discourse.chance import with_chance
from symbound.notes.discourse.clauses import describing
from symbound.notes.discourse.confidence import (
    accuracy_asked_of,
    as_solving,
    asked_of,
    confidence_in,
    is_set_below_the_risk,
)
from symbound.notes.discourse.descent import Descent
from symbound.notes.discourse.descriptions import described
from symbound.notes.discourse.directives import HELP, given_facts, integer_facts
from symbound.notes.discourse.endings import end_asides, end_examples, end_item, end_rival_values, is_case, renewed_by
from symbound.notes.discourse.facts import RELATIONS, Fact, Kind, Role, Step
from symbound.notes.discourse.formulas import OF_NO_REALS, Formula, general
from symbound.notes.discourse.generality import replaced, with_replaced
from symbound.notes.discourse.linear import with_linear
from symbound.notes.discourse.named_functions import USUAL_MOMENTS, NamedFunctions
from symbound.notes.discourse.optima import optima
from symbound.notes.discourse.ranges import at_indices, at_known_points, conditions_in, for_all
from symbound.notes.discourse.rates import with_rates
from symbound.notes.discourse.restrictions import narrows
from symbound.notes.discourse.said import Said, read_said
from symbound.notes.discourse.scope import Frame, Scope, kind_of
from symbound.notes.discourse.sentences import PROOF_OF, Sentence, sentences
from symbound.notes.discourse.skipping import WORDS, without_skipped, word_of
from symbound.notes.discourse.tails import tails
from symbound.notes.discourse.tuning import at_the_best, last_side, purpose, tuned
from symbound.notes.source import Block, Document
from symbound.support.errors import InputError
from symbound.syntax.extended.display import Chain, Parts
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.primes import has_prime_transposes
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import spell

_NEXT_TO = 120  # characters
_RUN_IN = 9  # the level of a title such as "Proof."


@dataclass
class _Reader:
    document: Document
    given: Sequence[Fact]
    has_prime_transposes: bool
    scope: Scope = field(default_factory=Scope)
    steps: list[Step] = field(default_factory=list)
    labelled: dict[str, list[Fact]] = field(default_factory=dict)
    random: list[Node] = field(default_factory=list)  # the random variables last spoken of
    log_base: str = ""
    functions: NamedFunctions = field(default_factory=NamedFunctions)
    recent: int = 0  # the first step that the next sentence may still qualify
    last: Fact | None = None  # the relation that a rearrangement would start from
    last_side: tuple[Token, ...] = ()
    displayed: Sequence[Said] = ()  # the last display, if its section is still open
    shown: int = 0  # the first step of the last display
    caveat: str = ""
    is_announced: bool = False  # the last sentence spoke of a likely event, and left it to the next to say what holds
    descent: Descent = field(default_factory=Descent)
    spoken_of: Sequence[Fact] = ()  # the letters of which the last sentence said something that was not understood
    supposed: list[Fact] = field(default_factory=list)  # last, and so what an "otherwise" ends
    added: list[Fact] = field(default_factory=list)  # by comments, since the last sentence

    def structure(self, block: Block) -> None:
        kind, scope = kind_of(block.text), self.scope
        if block.kind == "label":
            scope.frames[-1].labels.append(block.text)
        elif block.kind == "reference":  # in the title of a proof
            if theorem := scope.labelled(block.text):
                scope.prove(theorem)
        elif block.kind == "item":
            end_item(block, scope)
        elif block.kind == "directive":
            self._directive(block)
        elif block.kind == "paragraph" and not kind:
            scope.lapse(lambda fact: fact.brief and bool(self.steps) and fact.at <= self.steps[-1].at)
        elif block.kind == "heading" or kind:
            self.descent.read(block.text.lower(), [])
            if scope.kind == "proof" and scope.theorem:
                self._conclude(scope.theorem)
            if block.kind == "end":
                scope.end_environment()
            else:
                level = {"heading": block.level, "begin": -1}.get(block.kind, _RUN_IN)
                scope.open(kind, level, block.at, is_deferred=bool(PROOF_OF.search(block.text)))
            self.recent = self.shown = len(self.steps)
            self.last, self.last_side, self.displayed, self.caveat = None, (), (), ""

    def _conclude(self, theorem: Frame) -> None:
        """A theorem's statement is held against the last line of its proof."""
        stated = [place for place, step in enumerate(self.steps) if theorem.start <= step.at <= theorem.end]
        if stated and self.last and self.last.kind == "claim" and self.last.at > self.scope.frames[-1].start:
            step = self.steps[stated[-1]]
            self.steps[stated[-1]] = replace(step, facts=(*step.facts, self.last))
        bounds = [tail.fact for tail in tails(self.scope.facts) if tail.fact.at > self.scope.frames[-1].start]
        for place in (place for place in stated if self.steps[place].confidence):
            self.steps[place] = replace(self.steps[place], recalled=(*self.steps[place].recalled, *bounds))

    def _directive(self, block: Block) -> None:
        word, _, rest = block.text.partition(" ")
        place = str(self.document.place(block.at))
        if word in ("given", "integer") and rest:
            facts = (given_facts if word == "given" else integer_facts)(rest.strip(), block.at, place)
            self.added += self._placed(facts)
            self.scope.add(self._placed(facts))
        elif base := re.fullmatch(r"log\s+base\s+(\d+|e)", block.text):
            self.log_base = base[1]
        elif word_of(block) not in WORDS:
            raise InputError(f"{place}: `{block.text}` is not a comment that symbound knows: write {HELP}")

    def _placed(self, facts: Sequence[Fact]) -> list[Fact]:
        return [replace(fact, origin=f"line {self.document.place(fact.at).line}") for fact in facts]

    def sentence(self, sentence: Sentence) -> None:
        words = sentence.words
        self.log_base = next((base for base, cue in roles.LOG_BASES.items() if cue.search(words)), self.log_base)
        self.functions.read(sentence)
        if "norm" in words:
            self._read_norm(words, [spell(formula.tokens) for formula in sentence.formulas])
        said = [read_said(x, words, place, self.scope, self._usage) for place, x in enumerate(sentence.formulas)]
        self.descent.read(words, [each.stated for each in said])
        descriptions = self._descriptions(words, said)
        displays = [each.parts for each in said if each.block.kind == "display"]
        self.scope.wording.read(words, [x.stated if x.block.kind == "inline" else Formula() for x in said], displays)
        if roles.OTHER_CASE.search(words) or any(self._is_case(each) for each in said):
            self.scope.end_case(for_good=bool(roles.GENERAL_CASE.search(words)))
        if roles.OPPOSITE_CASE.search(words):
            self.scope.lapse(lambda fact: any((fact.at, fact.node) == (x.at, x.node) for x in self.supposed))
        if supposed := [each for each in said if each.rule and each.rule.id == "suppose" and each.role == "assume"]:
            self.supposed = self._facts(supposed[-1], words) * (self.scope.kind != "theorem")
        elif any(map(self._is_case, said)):
            self.supposed = []
        if roles.SUPPOSES_AFRESH.search(words) and self.scope.kind != "proof":
            self.scope.supersede([*descriptions, *[fact for each in said for fact in self._facts(each, words)]])
        if roles.GENERIC_CONSTANTS.search(words):
            self.scope.generic |= {show(item) for each in said for item in each.stated.items} or {"C", "c"}
        if roles.RETRACTS.search(words):
            self.scope.retract()
        explained = ["independence"] * any(fact.joint for fact in self.scope.facts)
        explained += ["otherwise"] * any(fact.node.kind == "drawn" for fact in descriptions)
        is_elsewhere = any(OF_NO_REALS.fullmatch(show(item)) for each in said for item in each.stated.items)
        if is_elsewhere or roles.CAVEAT.search(re.sub("|".join(explained), "", words)):
            self.caveat = words
        if roles.DISOWNS.search(words) and not said:
            self.steps[self.shown :] = [replace(step, role="hedge") for step in self.steps[self.shown :]]
        for each, following in pairwise(said):
            each.role = "hedge" if roles.SOME_ONLY.search(following.lead) and each.block.kind == "inline" else each.role
        end_examples(said, self.scope)
        self.scope.add(descriptions, renewed=renewed_by(said), lasting=bool(roles.LASTING.search(words)))
        for theorem in filter(None, map(self.scope.labelled, sentence.references)) if roles.AS_IN.search(words) else ():
            self.scope.add([fact for fact in theorem.facts if fact.kind not in ("claim", "mention")])
        # A comment is read before its sentence, but outlasts the `let` that it follows there.
        self.scope.add([fact for fact in self.added if said and fact.at > said[0].block.at])
        self.added = []
        spoken_of = _spoken_of(
            said, [*descriptions, *self.scope.facts, *[fact for each in said for fact in each.stated.facts]]
        )
        self._qualify(words, said, descriptions, spoken_of)
        nearby, self.spoken_of = [*self.spoken_of, *spoken_of], spoken_of
        nearby += self._revised(words, said)
        for place, each in enumerate(said):
            later = [other for other in said[place + 1 :] if other.block.kind == "inline" or other.role != "claim"]
            reach = next((k for k, other in enumerate(later) if not (other.rule and other.rule.qualifies)), len(later))
            reach = next((k for k, other in enumerate(later[:reach]) if roles.NEW_CLAUSE.search(other.lead)), reach)
            beside = [fact for other in later[:reach] for fact in self._facts(other, words)] + nearby
            each.confidence = confidence_in(words, said, place, self.scope)
            self._take(each, words, beside + self._cited(sentence.references), said[:place])
            if each.block.kind == "inline" and not (each.rule and each.rule.id == "let"):
                self._restrict(each, words, said[0].block.at)
            if each.role in ("assume", "claim") and not self._is_case(each):
                self.scope.add(self._placed([*optima(each.parts, self.scope.facts)]))
        end_asides(words, said, self.scope)
        end_rival_values(said, self.scope)
        self.is_announced = roles.is_only_likely(words) and all(each.role != "claim" for each in said)
        if any(each.block.kind == "display" for each in said) and not roles.CAVEAT_LASTS.search(self.caveat):
            self.caveat = ""

    def _read_norm(self, words: str, formulas: Sequence[str]) -> None:
        """Once the text names a norm of its own, one with no subscript is not Euclid's."""
        if any(map(roles.NAMES_THE_NORM.fullmatch, formulas)):
            is_usual = roles.EUCLIDEAN.search(" ".join([words, *formulas]))
            self.scope.set_norm("2" if is_usual else "any", lasting=bool(roles.LASTING.search(words)))

    def _restrict(self, each: Said, words: str, start: int) -> None:
        """A relation in running text may be a condition on its sentence, or on the display before."""
        is_afresh = each.rule and each.rule.renews
        shown = [step.at for step in self.steps[self.shown : self.shown + 1] if not is_afresh]
        self.scope.restrict(min([start, *shown]), self._facts(each, words))

    def _revised(self, words: str, said: Sequence[Said]) -> list[Fact]:
        """The sentence may say where the last claim holds, or take it at another value."""
        if narrows(words) and self.steps[self.shown :]:
            self.scope.narrow(self.steps[self.shown].at)
        if not (change := replaced(words, [each.stated for each in said])):
            return []
        last = [fact for fact in self.scope.facts if self.last and fact.at == self.last.at][-1:]
        last = [fact for fact in last if not self.scope.wording.singles_out(show(change[0]), fact.at)]
        cases = [case for fact in last for case in with_replaced(fact, *change, self.scope.facts)]
        if show(change[0]) in labels(change[1]):
            self.scope.redefine(change[0])
        return cases

    def _descriptions(self, words: str, said: Sequence[Said]) -> list[Fact]:
        """What an "if" supposes ends with its case."""
        formulas = [each.stated for each in said]
        words = describing(words, formulas)
        found = with_chance(words, formulas, [*described(words, formulas, self.random)])
        cases = {each.block.tokens[0].at for each in said if each.block.tokens and self._is_case(each)}
        if roles.LEAVES_THE_JOINT_LAW.search(words):
            found = [replace(fact, joint="") for fact in found]
        found = [replace(x, brief=True) if (x.joint or x.kind == "hypothesis") and x.at in cases else x for x in found]
        if any(each.rule and each.rule.id == "to-show" for each in said):
            found = [replace(x, kind="mention") if x.node.kind == "drawn" else x for x in found]
        if self.scope.kind != "theorem" and roles.OPENS_A_CASE.match(words):
            found = [replace(x, brief=True) if x.node.kind == "drawn" else x for x in found]
        return self._placed(with_linear(words, formulas, found, self.scope.facts))

    def _usage(self, parts: Parts) -> Usage:
        usage = usage_in(parts.chains, self.functions.put_in([*self.given, *self.scope.facts]))
        usage = replace(usage, plain_norm=self.scope.frames[-1].norm)
        usage = replace(usage, variance=self.functions.variance)
        return replace(usage, own=self.functions.own_operators, has_prime_transposes=self.has_prime_transposes)

    def _is_case(self, each: Said) -> bool:
        return is_case(each, self.scope)

    def _facts(self, each: Said, words: str) -> list[Fact]:
        """What the formula adds to what is known."""
        is_brief = self._is_case(each) or bool(each.rule and each.rule.role == "claim" and self.scope.is_in_case)
        is_likely = roles.is_only_likely(words) and not (each.rule and each.rule.renews)
        kind: Kind | None = None if each.role == "assume" else "claim" if each.role == "claim" else "mention"
        in_passing = each.block.kind == "inline" and not (each.rule and each.rule.role == "assume")

        def said(fact: Fact) -> Fact:
            is_instance = in_passing and fact.kind == "definition" and not labels(fact.node.args[1])  # as in: at m = 1
            return replace(
                fact, kind=kind or fact.kind, brief=is_brief or is_instance, in_passing=in_passing, likely=is_likely
            )

        return self._placed([said(fact) if fact.kind in RELATIONS else fact for fact in each.stated.facts])

    def _qualify(self, words: str, said: Sequence[Said], descriptions: Sequence[Fact], unread: Sequence[Fact]) -> None:
        """The words after a display may hold what it depends on, so a counterexample must meet them too."""
        explains = re.match(r"(here|where|the (\w+ ){1,2}(inequalit|equalit|step|line))", words)
        inline = [each for each in said if each.block.kind == "inline" and not (each.rule and each.rule.id == "let")]
        facts = [fact for each in inline for fact in self._facts(each, words)]
        facts = [fact if explains or fact.kind not in RELATIONS else replace(fact, kind="mention") for fact in facts]
        facts += [*unread, *descriptions] if explains else unread
        is_loose = roles.LOOSE.search(words) and (explains or re.match("(which|this|but)", words))
        for place, step in enumerate(self.steps[self.recent :], self.recent):
            if is_loose:  # of a chain, it is not known which link is meant
                step = replace(step, role="hedge") if step.links == 1 else replace(step, caveat=words)
            self.steps[place] = replace(step, facts=(*step.facts, *facts))
        self.recent = len(self.steps)

    def _cited(self, names: Sequence[str]) -> list[Fact]:
        """What the labels stand for."""
        named = self.scope.named
        return self.scope.citable([fact for label in names for fact in self.labelled.get(label, named.get(label, []))])

    def _take(self, each: Said, words: str, beside: list[Fact], earlier: Sequence[Said]) -> None:
        is_inline, first = each.block.kind == "inline", len(self.steps)
        lasting = bool(roles.LASTING.search(words))
        special = [
            x for other in earlier if self._is_case(other) and not other.stated.facts for x in other.stated.items
        ]
        best = self._best_value(each, earlier)
        asked = next((asked_of(tail, each, earlier) for tail in tails(self.scope.facts)[-1:]), None)
        asked = asked or (accuracy_asked_of(self.last, each, earlier) if self.last else None)
        if is_inline and (each.role != "claim" or each.is_plain) and not asked:
            self.steps += [best] if best else []
            before = earlier[-1:] if roles.RANGE_FIRST.search(each.lead) else ()
            ranges = [*beside, *[fact for other in before for fact in other.stated.relations]]
            facts = [at_indices(fact, ranges, words) for fact in self._facts(each, words)]
            chosen = earlier[-1].stated.items if earlier and roles.CHOSEN_FOR.search(each.lead) else ()
            self.scope.add(at_known_points(facts, self.scope.facts, [*chosen, *special]), lasting=lasting)
            self.last = next((fact for fact in facts[-1:] if _is_equation_to_solve(fact, each.role)), self.last)
            self.last = next((replace(x, kind="mention") for x in facts if is_set_below_the_risk(x, each)), self.last)
            return
        self.scope.lapse(lambda fact: _is_spent_instance(fact, each.block.at))
        usage = self._usage(each.parts)
        chains = [chain for chain in each.parts.chains if chain.role != "condition" and chain.signs]
        for chain in chains[:1] if not is_inline else ():
            chain.sides[0] = chain.sides[0] or list(self.last_side)
        conditions = self._placed([*conditions_in(each.parts, usage)])
        remarks = " ".join(map(spell, each.parts.remarks))
        beside += self._cited(re.findall(r"ref\{([^{}]*)\}", remarks))
        if self.last and self.last.kind == "claim" and not self.last.likely and roles.AVERAGES.search(each.lead):
            beside.append(replace(self.last, surely=True))
        is_loose = roles.LOOSE.search(words) or roles.LOOSE_REMARK.search(remarks)
        is_likely = bool(roles.is_only_likely(words) or re.search(r"w\.?h?\.?p|prob", remarks)) or self.is_announced
        caveat = words if is_loose or (each.rule and each.rule.id == "doubt") else self.caveat
        is_conditional = roles.CONDITION_IN_WORDS.search(spell(each.block.tokens))  # and so it is no general law
        made: list[Fact] = []
        for chain, following in zip(chains, [*chains[1:], Chain()], strict=False):
            is_source = following.role in ("implies", "iff") and len(chain.signs) == 1
            role: Role = "goal" if chain.role == "if" or (is_source and not chain.role) else each.role
            known = self.functions.put_in([*self.given, *self.scope.results, *self.scope.facts, *beside])
            is_hedged = is_loose and role == "claim" and len(chain.signs) == 1
            model = Step(0, "", ((), ()), role, "", known, usage, self.log_base, is_inline, caveat=caveat)
            model = replace(model, recalled=(*USUAL_MOMENTS, *self.descent.rules(chain, usage), *self.scope.recalled()))
            is_said = bool(each.rule and each.rule.role == "claim") or self.scope.kind == "theorem"
            model = self._tied(model, chain, each.lead if chain is chains[0] else "")
            if asked and not (model.source and model.source.kind != "claim"):
                model = as_solving(model, *self._placed([asked]))
            elif role == "claim":
                model = replace(model, confidence=each.confidence)
            steps = with_reasons(steps_of(chain, replace(model, is_asserted=is_said), conditions), each.parts.remarks)
            if is_hedged and not (
                steps[0].role == "define" and "\\sum" in spell(chain.sides[1])
            ):  # as of a sample mean
                steps = [replace(step, role="hedge") for step in steps]
            steps[0] = tuned(steps[0], each.lead, self.last, self.last_side)
            self.steps += [best] if best and steps[0].role in ("define", "goal") else steps
            bounded = {fact.node.args[0] for fact in self.scope.facts if fact.likely and fact.kind == "claim"}
            made = [replace(x, likely=is_likely or _bounds_one_of(x, bounded)) for x in self._placed(asserted(steps))]
            is_in_case = self.scope.is_in_case or bool(roles.IN_A_CASE.search(each.lead))
            made = [replace(fact, brief=is_in_case and fact.kind == "claim") for fact in made]
            made = [replace(x, kind="mention") if is_conditional and x.kind == "claim" else x for x in made]
            made = [for_all(fact, conditions, beside, _quantified(each, earlier)) for fact in made]
            made = at_known_points(made, self.scope.facts, special)
            self.scope.add(made)
            made = [*map(self.scope.as_kept, made)]
            self.last = made[-1] if made else None
            self.last_side = self.last_side if is_inline else tuple(chain.sides[-1])
        own = [
            fact
            for fact in conditions
            if fact.kind != "claim" and fact.at > max((s.at for s in self.steps[first:]), default=0)
        ]
        self.scope.add([*own, *[fact for fact in self._facts(each, words) if fact.kind not in RELATIONS or not chains]])
        for label in re.findall(r"\\label\{([^{}]*)\}", spell(each.block.tokens)):
            self.labelled[label] = made[-1:]
        if not is_inline:
            self.recent = self.shown = first
            self.displayed = [each]

    def _tied(self, step: Step, chain: Chain, lead: str) -> Step:
        """A lone relation may be the one before it in another form."""
        last = self.last
        if not last or last.node.kind != "chain" or len(chain.signs) > 1:
            return step
        if chain.role:
            return replace(step, source=last, direction="both" if chain.role == "iff" else "forwards", role="claim")
        if last.kind == "mention" and roles.SUFFICES.search(lead):
            return replace(step, source=last, direction="backwards", role="claim")
        if roles.REARRANGES.search(lead):
            step = replace(step, source=last, role="claim")
            if last.kind == "mention" and last.node.signs != ("=",):  # a goal, which this must be enough for
                return replace(step, direction="both" if "equivalent" in lead else "backwards")
            return step if last.kind == "definition" else replace(step, direction="either")
        return step

    def _best_value(self, each: Said, earlier: Sequence[Said]) -> Step | None:
        """As in: the bound is smallest at eta = ..."""
        chains, before = each.parts.chains, [fact for other in earlier[-1:] for fact in other.stated.relations]
        if [len(chain.signs) for chain in chains] != [1] or not (said := purpose(each.lead, each.rest, before)):
            return None
        usage = self._usage(each.parts)
        led = [(chain, other.lead) for other in (*self.displayed, *earlier) for chain in other.parts.chains]
        formulas = [x for chain, cue in led if chain.role != "condition" for x in last_side(chain, cue, usage)]
        is_inline = each.block.kind == "inline"
        model = Step(0, "", ((), ()), "claim", "", tuple(self.scope.facts), usage, self.log_base, is_inline)
        return at_the_best(steps_of(chains[0], model, [])[0], said, formulas)


def find_steps(document: Document, given: Sequence[Fact] = ()) -> list[Step]:
    reader = _Reader(document, given, has_prime_transposes(block.tokens for block in document.blocks))
    for item in sentences(document.blocks):
        reader.sentence(item) if isinstance(item, Sentence) else reader.structure(item)
    reader.structure(Block("heading", 0))
    return without_skipped(with_rates(reader.steps, document), document)


def _spoken_of(said: Sequence[Said], facts: Sequence[Fact]) -> list[Fact]:
    """The letters that a sentence names, and that have no range. Its words may say anything of them."""
    bare = [each.stated for each in said if each.block.kind == "inline" and not each.stated.facts]
    known = {label for fact in facts if fact.kind not in ("claim", "mention") for label in fact.subjects}
    named = [(general(item)[0], formula.tokens[0].at) for formula in bare for item in formula.items]
    return [
        Fact("unread", node, at, in_passing=True)
        for node, at in named
        if node.kind == "name" and show(node) not in known
    ]


def _quantified(each: Said, earlier: Sequence[Said]) -> set[str]:
    """The letters of a plain "for all x, y" that leads straight to it."""
    is_led = earlier and roles.FOR_ALL_THEN.search(each.lead) and not earlier[-1].stated.facts
    return {show(item) for item in earlier[-1].stated.items if item.kind == "name"} if is_led else set()


def _bounds_one_of(fact: Fact, quantities: set[Node]) -> bool:
    return fact.kind == "claim" and fact.node.args[0] in quantities


def _is_spent_instance(fact: Fact, at: int) -> bool:
    """A value named in passing, as in the base of an induction, bears only on what stands next to it."""
    return fact.brief and fact.in_passing and not labels(*fact.node.args[1:]) and at - fact.at > _NEXT_TO


def _is_equation_to_solve(fact: Fact, role: Role) -> bool:
    return fact.kind in RELATIONS and len(fact.labels) > 1 and (role == "goal" or fact.kind == "definition")
