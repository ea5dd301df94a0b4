"""From a document to its steps. Each formula gets a role, which never depends on whether a proof is found."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbound.notes.discourse import roles
from symbound.notes.discourse.chance import with_chance
from symbound.notes.discourse.clauses import describing
from symbound.notes.discourse.confidence import (
    confidence_in,
)
from symbound.notes.discourse.descriptions import described
from symbound.notes.discourse.directives import HELP, given_facts, integer_facts
from symbound.notes.discourse.endings import (
    end_afterthought,
    end_asides,
    end_examples,
    end_item,
    end_rival_values,
    is_special_value,
    renewed_by,
)
from symbound.notes.discourse.facts import RELATIONS, Fact, Step
from symbound.notes.discourse.formulas import OF_NO_REALS, Formula, general
from symbound.notes.discourse.generality import replaced, with_replaced
from symbound.notes.discourse.laws import is_listed
from symbound.notes.discourse.linear import with_linear
from symbound.notes.discourse.optima import optima
from symbound.notes.discourse.progress import Progress
from symbound.notes.discourse.rates import with_rates
from symbound.notes.discourse.restrictions import narrows
from symbound.notes.discourse.said import Said, is_case_of_equality, opens_a_clause, read_said
from symbound.notes.discourse.scope import Frame, kind_of
from symbound.notes.discourse.sentences import PROOF_OF, Sentence, sentences
from symbound.notes.discourse.skipping import WORDS, without_skipped, word_of
from symbound.notes.discourse.tails import tails
from symbound.notes.discourse.taking import take
from symbound.notes.source import Block, Document
from symbound.support.errors import InputError
from symbound.syntax.extended.primes import has_prime_transposes
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.latex_tokens import spell

_RUN_IN = 9  # the level of a title such as "Proof."


class _Reader(Progress):
    def structure(self, block: Block) -> None:
        kind, scope = kind_of(block.text), self.scope
        if block.kind in ("paragraph", "begin") and block.text and not kind:
            self._read_title(block)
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
            self.before_supposing = None

    def _read_title(self, title: Block) -> None:
        """A paragraph or a slide that is headed as a case ends what the one before it supposed."""
        if roles.CASE_TITLE.search(title.text) and self.titled is not None:
            start = self.titled
            self.scope.lapse(lambda fact: fact.at >= start and (fact.kind == "hypothesis" or is_special_value(fact)))
        if title.kind == "paragraph" or title.text.startswith("frame"):
            self.titled = title.at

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
            self.added += self.placed(facts)
            self.scope.add(self.placed(facts))
        elif base := re.fullmatch(r"log\s+base\s+(\d+|e)", block.text):
            self.log_base = base[1]
        elif word_of(block) not in WORDS:
            raise InputError(f"{place}: `{block.text}` is not a comment that symbound knows: write {HELP}")

    def sentence(self, sentence: Sentence) -> None:
        words = sentence.words
        self.log_base = next((base for base, cue in roles.LOG_BASES.items() if cue.search(words)), self.log_base)
        self.functions.read(sentence)
        if "norm" in words or "banach" in words:
            self._read_norm(words, [spell(formula.tokens) for formula in sentence.formulas])
        said = [read_said(x, words, place, self.scope, self.usage) for place, x in enumerate(sentence.formulas)]
        self.descent.read(words, [each.stated for each in said])
        descriptions = self._descriptions(words, said)
        displays = [each.parts for each in said if each.block.kind == "display"]
        self.scope.wording.read(words, [x.stated if x.block.kind == "inline" else Formula() for x in said], displays)
        self._end_cases(words, said, descriptions)
        self._read_caveat(words, said, descriptions)
        if roles.GENERIC_CONSTANTS.search(words):
            self.scope.generic |= {show(item) for each in said for item in each.stated.items} or {"C", "c"}
        if roles.DISOWNS.search(words) and not any(each.stated.facts or each.block.kind == "display" for each in said):
            self.steps[self.shown :] = [replace(step, role="hedge") for step in self.steps[self.shown :]]
        for each, following in pairwise(said):
            each.role = "hedge" if roles.SOME_ONLY.search(following.lead) and each.block.kind == "inline" else each.role
        end_examples(said, self.scope)
        descriptions, deferred = _apart_from_display(descriptions, said)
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
            reach = next((k for k, other in enumerate(later[:reach]) if opens_a_clause(other, each)), reach)
            self.scope.add([fact for fact in deferred for first in each.block.tokens[:1] if fact.at == first.at])
            beside = [
                replace(fact, kind="mention") if is_case_of_equality(fact, other, each) else fact
                for other in later[:reach]
                for fact in self.facts_of(other, words)
            ] + nearby
            each.confidence = confidence_in(words, said, place, self.scope)
            take(self, each, words, beside + self.cited(sentence.references), said[:place])
            if each.block.kind == "inline" and not (each.rule and each.rule.id == "let"):
                self._restrict(each, words, said[0].block.at)
            if each.role in ("assume", "claim") and not self.is_case(each):
                self.scope.add(self.placed([*optima(each.parts, self.scope.facts)]))
        end_asides(words, said, self.scope)
        end_afterthought(words, said, self.scope)
        end_rival_values(said, self.scope)
        if self.before_supposing is not None and roles.CONTRADICTS.search(words):
            self.scope.forget_since(self.before_supposing)
            self.before_supposing, self.caveat = None, "contradiction"  # too much may have been forgotten
        self.is_announced = roles.is_only_likely(words) and all(each.role != "claim" for each in said)
        if any(each.block.kind == "display" for each in said) and not roles.CAVEAT_LASTS.search(self.caveat):
            self.caveat = ""

    def _end_cases(self, words: str, said: Sequence[Said], descriptions: Sequence[Fact]) -> None:
        if roles.OTHER_CASE.search(words) or any(self.is_case(each) for each in said):
            self.scope.end_case(for_good=bool(roles.GENERAL_CASE.search(words)))
        if roles.GENERAL_CASE.search(words) and "otherwise" not in words:
            self.scope.lapse(is_special_value)
        if roles.OTHER_LAW.search(words):
            listed = [x.node.args[0] for x in self.scope.facts if is_listed(x)]
            self.scope.forget_laws(listed)
        if roles.REPLACES_A_LAW.search(words):
            self.scope.forget_laws([item for each in said for item in each.stated.items])
        if roles.OPPOSITE_SETTING.search(words):
            shown = {step.at for step in self.steps[self.shown :]}
            self.scope.lapse(lambda fact: fact.at in shown)
        if roles.SUPPOSES.search(words):
            self.before_supposing = max((fact.at for fact in self.scope.facts), default=-1)
        if roles.OPPOSITE_CASE.search(words):
            self.scope.lapse(lambda fact: any((fact.at, fact.node) == (x.at, x.node) for x in self.supposed))
        if supposed := [each for each in said if each.rule and each.rule.id == "suppose" and each.role == "assume"]:
            self.supposed = self.facts_of(supposed[-1], words) * (self.scope.kind != "theorem")
        elif any(map(self.is_case, said)):
            self.supposed = []
        if roles.SUPPOSES_AFRESH.search(words) and self.scope.kind != "proof":
            self.scope.supersede([*descriptions, *[fact for each in said for fact in self.facts_of(each, words)]])
        if roles.RETRACTS.search(words):
            self.scope.retract()

    def _read_caveat(self, words: str, said: Sequence[Said], descriptions: Sequence[Fact]) -> None:
        explained = ["independence"] * any(fact.joint for fact in self.scope.facts)
        explained += ["otherwise"] * any(fact.node.kind == "drawn" for fact in descriptions)
        is_elsewhere = any(OF_NO_REALS.fullmatch(show(item)) for each in said for item in each.stated.items)
        if is_elsewhere or roles.CAVEAT.search(re.sub("|".join(explained), "", words)):
            self.caveat = words

    def _read_norm(self, words: str, formulas: Sequence[str]) -> None:
        """Once the text names a norm of its own, one with no subscript is not Euclid's."""
        if any(map(roles.NAMES_THE_NORM.fullmatch, formulas)) or roles.NAMES_ANOTHER_NORM.search(words):
            is_usual = roles.EUCLIDEAN.search(" ".join([words, *formulas]))
            self.scope.set_norm("2" if is_usual else "any", lasting=bool(roles.LASTING.search(words)))

    def _restrict(self, each: Said, words: str, start: int) -> None:
        """A relation in running text may be a condition on its sentence, or on the display before."""
        is_afresh = each.rule and each.rule.renews
        shown = [step.at for step in self.steps[self.shown : self.shown + 1] if not is_afresh]
        self.scope.restrict(min([start, *shown]), self.facts_of(each, words))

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
        cases = {each.block.tokens[0].at for each in said if each.block.tokens and self.is_case(each)}
        if roles.LEAVES_THE_JOINT_LAW.search(words):
            found = [replace(fact, joint="") for fact in found]
        found = [replace(x, brief=True) if (x.joint or x.kind == "hypothesis") and x.at in cases else x for x in found]
        if any(each.rule and each.rule.id == "to-show" for each in said):
            found = [replace(x, kind="mention") if x.node.kind == "drawn" else x for x in found]
        if self.scope.kind != "theorem" and roles.OPENS_A_CASE.match(words):
            found = [replace(x, brief=True) if x.node.kind == "drawn" else x for x in found]
        return self.placed(with_linear(words, formulas, found, self.scope.facts))

    def _qualify(self, words: str, said: Sequence[Said], descriptions: Sequence[Fact], unread: Sequence[Fact]) -> None:
        """The words after a display may hold what it depends on, so a counterexample must meet them too."""
        explains = roles.EXPLAINS.match(words)
        inline = [each for each in said if each.block.kind == "inline" and not (each.rule and each.rule.id == "let")]
        facts = [fact for each in inline for fact in self.facts_of(each, words)]
        facts = [fact if explains or fact.kind not in RELATIONS else replace(fact, kind="mention") for fact in facts]
        facts += [*unread, *descriptions] if explains else unread
        is_loose = roles.LOOSE.search(words) and (explains or re.match("(which|this|but)", words))
        for place, step in enumerate(self.steps[self.recent :], self.recent):
            if is_loose:  # of a chain, it is not known which link is meant
                step = replace(step, role="hedge") if step.links == 1 else replace(step, caveat=words)
            elif step.links == 1 and roles.GIVES_A_REASON.match(words):
                step = replace(step, caveat=words)
            self.steps[place] = replace(step, facts=(*step.facts, *facts))
        self.recent = len(self.steps)


def find_steps(document: Document, given: Sequence[Fact] = ()) -> list[Step]:
    reader = _Reader(document, given, has_prime_transposes(block.tokens for block in document.blocks))
    for item in sentences(document.blocks):
        reader.sentence(item) if isinstance(item, Sentence) else reader.structure(item)
    reader.structure(Block("heading", 0))
    return without_skipped(with_rates(reader.steps, document), document)


def _apart_from_display(descriptions: Sequence[Fact], said: Sequence[Said]) -> tuple[list[Fact], list[Fact]]:
    """What holds of the whole sentence, and what only a later clause of it supposes."""
    clauses = [y for x, y in pairwise(said) if x.block.kind == "display" and opens_a_clause(y, x)]
    start = min((token.at for each in clauses for token in each.block.tokens[:1]), default=math.inf)
    later = [fact for fact in descriptions if fact.at >= start and (fact.joint or fact.kind == "hypothesis")]
    return [fact for fact in descriptions if fact not in later], later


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
