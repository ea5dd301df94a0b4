"""Slips put into the catalogue's statements and steps on purpose. Each is given to the prover and to the refuter."""

import dataclasses
import traceback
from collections import defaultdict
from contextlib import suppress
from random import Random
from typing import NamedTuple
from unittest import mock

from symbound.derive.derivation import limited
from symbound.derive.steps import Steps, gaps
from symbound.prover.general import LibraryProver
from symbound.refute.points import PointSearch
from symbound.refute.worlds import find_world
from symbound.support.budget import Budget, Limits
from symbound.support.errors import InputError
from symbound.terms.domain import defined
from symbound.terms.sorts import Law
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar

_OPPOSITE = {n.Le: n.Ge, n.Ge: n.Le, n.Lt: n.Gt, n.Gt: n.Lt, n.Sup: n.Inf, n.Inf: n.Sup, n.Min: n.Max, n.Max: n.Min}


class Trial(NamedTuple):
    theorem: str
    where: str  # "statement", or the line of a step
    kind: str
    claim: str
    proved: bool
    refuted: bool


def _slips_at(term):
    """Changes to the outermost operation, each with its kind."""
    match term:
        case n.Div(n.Var("delta") as delta, n.Num(2)):
            yield "delta/2 to delta", delta
        case n.Div(n.Num(2), n.Var("delta") as delta):
            yield "delta/2 to delta", 1 / delta
        case n.Num(value):
            yield from (("constant", n.Num(other)) for other in {value + 1, value - 1, 2 * value} - {value})
        case n.Add(a, b) | n.Sub(a, b):
            yield "sign", a - b if isinstance(term, n.Add) else a + b
            yield "dropped term", a
        case n.Neg(a):
            yield "sign", a
        case n.Expect(x, law, body) | n.Sup(x, law, body):
            inner = unfold(body)
            if {type(term), type(inner)} == {n.Expect, n.Sup} and x not in inner.outer[0].free:
                yield "sup and E swapped", inner.rebuild(*inner.args[:2], term.rebuild(x, law, inner.body))
            laws = [D for D in law.free if isinstance(D.sort, Law) and isinstance(term, n.Expect)]
            for D in laws:
                yield "another law", n.Expect(x, substitute(law, {D: n.Var(f"{D}_other", D.sort)}), body)
    if type(term) in _OPPOSITE:
        yield "direction", _OPPOSITE[type(term)](*term.args)


def slips(term):
    """The term with one change anywhere in it, definitions included."""
    yield from _slips_at(term)
    for place, part in enumerate(term.args):
        for kind, changed in slips(part):
            with suppress(InputError):  # the change does not fit the sort of its place
                yield kind, term.rebuild(*term.args[:place], changed, *term.args[place + 1 :])


def _sample(candidates, count, random):
    """The kinds take turns, so that the rare ones are not drowned by the constants."""
    by_kind = defaultdict(list)
    for candidate in candidates:
        by_kind[candidate[0]].append(candidate)
    turns = [(turn, random.random(), x) for xs in by_kind.values() for turn, x in enumerate(random.sample(xs, len(xs)))]
    return [candidate for _, _, candidate in sorted(turns, key=lambda entry: entry[:2])[:count]]


def _is_refuted(claim, given, model):
    """By a fixed amount of search, so that the outcome is the same on any machine."""
    given = [part for condition in given for part in conjuncts(condition)]
    if all(map(is_scalar, [claim, *given])):
        return PointSearch(claim, given).run(Budget(), 300) is not None
    return find_world(claim, given, Budget(), model, attempts=32) is not None


def _stop_at_a_failure(steps):
    if not all(step.verdict.holds for step in steps.steps):
        raise InputError("a step has failed, so the rest need not be tried")


def statement_trials(derivation, count, seconds, seed=0, watch=_stop_at_a_failure):
    """The theorem's own proof, offered for a changed statement or for fewer hypotheses."""
    if derivation._proof is None:  # a citation is taken as it is written
        return
    derivation.check()
    statement, given = derivation.statement, derivation.given
    candidates = [(kind, changed, given) for kind, changed in slips(statement)]
    candidates += [("dropped hypothesis", statement, tuple(h for h in given if h is not gone)) for gone in given]
    for kind, claim, hypotheses in _sample(candidates, count, Random(f"{derivation.name} {seed}")):
        mutant = dataclasses.replace(derivation, _stated=claim, _hypotheses=hypotheses)
        if (mutant.statement, set(mutant.given)) != (statement, set(given)):  # a declared range comes back
            with limited(Limits(seconds), watch):
                proved = mutant.check().verdict.holds
            refuted = _is_refuted(claim, mutant.given, derivation.model)
            yield Trial(derivation.name, "statement", kind, f"{claim} given {mutant.given}", proved, refuted)


def _steps_of(derivation):
    """Each goal that the proof sets the prover, with what is known there and the theorems offered."""
    derivation.check()
    asked, show = [], Steps._show

    def record(steps, kind, formula, by, *rest, **options):
        if kind in ("link", "have", "conclusion") and not options.get("silent"):
            lines = [frame.lineno for frame in traceback.extract_stack() if frame.filename == derivation.file]
            asked.append(([derivation.line, *lines][-1], steps._top.context, formula, by))
        return show(steps, kind, formula, by, *rest, **options)

    with mock.patch.object(Steps, "_show", record):
        dataclasses.replace(derivation).check()
    return asked


def step_trials(derivation, count, seconds, seed=0):
    """A changed step, in the context and with the hints of the real one."""
    candidates = [(kind, changed, step) for step in _steps_of(derivation) for kind, changed in slips(step[2])]
    for kind, claim, (line, context, _, by) in _sample(candidates, count, Random(f"{derivation.name} {seed}")):
        goals = ((claim, by), (defined(claim), None))
        proofs = (
            LibraryProver().prove(context.mentioning(claim), goal, hints, Budget(seconds)) for goal, hints in goals
        )
        proved = all(theorem is not None and not gaps(theorem) for theorem in proofs)
        refuted = _is_refuted(claim, context.assumptions, derivation.model)
        yield Trial(derivation.name, f"line {line}", kind, str(claim), proved, refuted)
