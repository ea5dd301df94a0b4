"""The outcome of checking a derivation. Plain data: it can cross between processes, and it proves nothing."""

from dataclasses import dataclass, field
from typing import Literal

from symbound.prover.answer import Suggestion
from symbound.refute.counterexample import Counterexample
from symbound.support.verdict import Verdict
from symbound.terms import Term

StepKind = Literal[
    "link",  # one line of a chain; `formula` relates the previous line to this one
    "have",  # a fact on the way, proved at once
    "claim",  # a fact on the way, proved by the deeper steps that follow
    "obtain",  # names something that exists; `formula` is what is known of it
    "witness",  # says what an existence claim is met by; `formula` is what remains to show
    "case",  # the deeper steps that follow assume `formula`
    "induction",  # the base case `formula` is proved; the steps that follow go from `variable` to its successor
    "likely",  # the steps that follow assume the event `formula`, which fails rarely enough
    "suffices",  # the steps that follow prove `formula`, which gives the goal
    "conclusion",  # the goal `formula` itself, proved from what came before
    "statement",  # the statement has a value wherever its hypotheses hold
]


@dataclass(frozen=True)
class Citation:
    """A result taken from the literature."""

    name: str
    reference: str
    statement: Term
    given: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Step:
    kind: StepKind
    formula: Term
    verdict: Verdict
    file: str
    line: int
    source: str
    depth: int = 0
    variable: Term | None = None
    by: tuple[str, ...] = ()  # the names of the theorems offered for it
    titles: tuple[tuple[str, str], ...] = ()  # of those that the author named, by name
    why: str = ""  # the author's words, which are printed and never checked
    counterexample: Counterexample | None = None
    remaining: str = ""  # for a step that is not proved: what was left to show
    is_inherited: bool = False  # it would be proved, if only what it uses were
    suggestion: Suggestion | None = None  # for a refuted relation


@dataclass(frozen=True)
class Report:
    """A theorem, its verdict and its steps."""

    name: str
    verdict: Verdict
    statement: Term
    given: tuple[Term, ...]
    steps: tuple[Step, ...]
    title: str = ""
    description: str = ""
    reference: str = ""
    file: str = ""
    line: int = 0
    uses: tuple[str, ...] = ()  # every theorem that it rests on, those needed first coming first
    cites: tuple[Citation, ...] = ()
    measurable: tuple[str, ...] = ()  # what it assumes to be so, beyond the declared functions
    reason: str = ""  # why it does not hold, where no single step says so
    seconds: float = 0.0
    proof: str = field(default="", repr=False)  # the text of its proof file, if one was asked for
