"""What a search reports when a claim fails."""

from dataclasses import dataclass

from symbound.support.verdict import Verdict


@dataclass(frozen=True)
class Counterexample:
    """A point or a finite world, certified to meet the hypotheses and to break the claim."""

    verdict: Verdict  # refuted or undefined
    values: dict[str, str]  # every free variable: a number in plain syntax, or a table written on one line
    explanation: str  # one line: the values of both sides, or which part has none
