"""The verdict on one proof file. It has no limit of time or memory of its own: call it in a worker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from symbound.kernel import Theorem
from symbound.proofs import schema, second_solver
from symbound.proofs.claim import establishes
from symbound.proofs.display import Display, unspoken
from symbound.proofs.reading import Reader, Recorded, Rejected, parse
from symbound.proofs.verification import Cited, Opinion, Verification
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.theories.inspection import declared_conditions, variables

Measurable = Callable[[Theorem, Term, Callable[[Term], str]], tuple[str, ...]]
_reader = Reader()


def replay(
    path: Path,
    use_cvc5: bool,
    name_of_citation: Callable[[Term], str | None],
    fault_in_hypotheses: Callable[[Sequence[Term]], str],
    assumed_measurable: Measurable,
) -> Verification:
    result = Verification(str(path), path.stem, Verdict.ERROR)
    try:
        with path.open("rb") as file:
            document = parse(file.read(schema.MAX_BYTES + 1))
        result = replace(result, name=document["name"])
        proof = _reader.replay(document)
        _require_established(proof)
        if fault := fault_in_hypotheses(proof.given):
            raise Rejected(fault)
    except OSError as error:
        return replace(result, reason=f"the file cannot be read: {error.strerror}")
    except (Rejected, InputError) as error:
        return replace(result, reason=str(error))
    opinions = _opinions(proof.steps) if use_cvc5 else {}
    if "contradicted" in opinions.values():
        return replace(result, reason="cvc5 contradicts Z3 on a step", opinions=opinions)
    return _described(replace(result, opinions=opinions), proof, name_of_citation, assumed_measurable)


def _require_established(proof: Recorded) -> None:
    if not establishes(proof.theorem, proof.statement, proof.given):
        raise Rejected("the steps do not prove the statement from its hypotheses")
    if not {*declared_conditions([proof.statement, *proof.given])} <= {*proof.given}:
        raise Rejected("a variable is declared with a range that is not among the hypotheses")


def _opinions(steps: Sequence[Theorem]) -> dict[str, Opinion]:
    questions = filter(None, map(second_solver.question, steps))
    return {sha256(question.encode()).hexdigest(): second_solver.opinion(question) for question in questions}


def _described(
    result: Verification,
    proof: Recorded,
    name_of_citation: Callable[[Term], str | None],
    assumed_measurable: Measurable,
) -> Verification:
    trusted = _taken_on_trust(proof.theorem)
    hypotheses = [*proof.given, *unspoken(proof.given)]
    display = Display([proof.statement, *hypotheses, *trusted])
    statement, given = display.text(proof.statement), tuple(map(display.text, hypotheses))
    cites = tuple(Cited(display.text(formula), name_of_citation(formula)) for formula in trusted)
    free = {*variables(proof.statement, *hypotheses, *trusted)}
    measurable = assumed_measurable(
        proof.theorem, proof.statement, lambda term: display.text(term) if term.free <= free else "a term of the proof"
    )
    return replace(
        result,
        verdict=Verdict.CITED if proof.theorem.citations else Verdict.PROVED,
        reason="" if all(cited.name for cited in cites) else "it rests on a citation that is not the catalogue's",
        statement=statement,
        given=given,
        variables=display.variables,
        bound=display.bound,
        definitions=tuple(display.definitions),
        cites=cites,
        measurable=measurable,
        steps=len(proof.steps),
    )


def _taken_on_trust(theorem: Theorem) -> list[Term]:
    """The conclusions of the steps at which citations enter. Their labels are the author's, and are not looked at."""
    formulas, seen, pending = [], {theorem}, [theorem] if theorem.citations else []
    while pending:
        step = pending.pop()
        premises = [x for x in schema.entries([*step.origin[2].values()]) if isinstance(x, Theorem) and x.citations]
        formulas += [] if premises else [step.conclusion]
        pending += [premise for premise in premises if premise not in seen]
        seen.update(premises)
    return list(dict.fromkeys(formulas))
