"""`prove`: a claim is answered in a worker that can be stopped. The mathematics loads there, never here."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from symbound.api.arguments import several
from symbound.prover.answer import Answer
from symbound.run.workers import Task, run_all
from symbound.support.budget import Limits
from symbound.support.errors import InputError, within
from symbound.support.verdict import Verdict

USUAL_LIMITS = Limits(effort=10)


@dataclass
class Claim:
    statement: object
    given: tuple[object, ...] = ()
    integers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        formulas = (self.statement, *self.given)
        if not all(isinstance(formula, str) for formula in formulas):
            # SymPy would evaluate its expressions afresh on the way to a worker, and cancel x/x.
            from symbound.theories.sympy_bridge import require_distinct

            require_distinct(formulas)
            self.statement, *given = (_built(formula, place) for place, formula in enumerate(formulas))
            self.given = tuple(given)


def _built(formula: object, place: int) -> object:
    from symbound.theories.operators import Truth
    from symbound.theories.sympy_bridge import as_term

    with within(place):
        built = formula if isinstance(formula, str) else as_term(formula)
        if isinstance(built, Truth) and built is not formula:
            raise InputError(f"SymPy has already turned the formula into {formula}: write it as text")
    return built


def prove(
    claim: object, given: object = (), integers: object = (), *, timeout: float | None = None, repair: bool = True
) -> Answer:
    """Prove a claim wherever the hypotheses in `given` hold, or find values at which it is false or undefined.

    A formula is plain text, LaTeX, a SymPy relation or a term. `integers` names the variables that are integers.
    The answer is true only if the claim was proved. Bad input, such as contradictory hypotheses, raises `InputError`.
    """
    [answer] = answer_all(
        [Claim(claim, several(given), split_names(several(integers)))], timeout, jobs=1, repair=repair
    )
    if answer.verdict == Verdict.ERROR:
        raise InputError(answer.reason)
    return answer


def answer_all(
    claims: Iterable[Claim], timeout: float | None, jobs: int, repair: bool
) -> Generator[Answer, None, None]:
    """An answer for each claim, in order. Bad input in one gives it the verdict `error`."""
    limits = USUAL_LIMITS.with_timeout(timeout)
    calls = [(claim.statement, claim.given, claim.integers, limits, repair) for claim in claims]
    tasks = [Task("symbound.prover.question:answer", call, limits.seconds) for call in calls]
    with closing(run_all(tasks, jobs)) as outcomes:
        for outcome in outcomes:
            stopped = outcome.partial[-1] if outcome.partial else Answer(outcome.verdict, reason=outcome.failure)
            yield replace(stopped if outcome.failure else outcome.value, seconds=outcome.seconds)


def split_names(entries: Iterable[object]) -> tuple[str, ...]:
    """`n,k` is two names, but `c_{i,j}` is one."""
    names = (name.strip() for text in map(str, entries) for name in ([text] if "{" in text else text.split(",")))
    return tuple(filter(None, names))
