"""The model-labelled claims in `cases/`. One with a `source` restates a fact from that source."""

import json
from pathlib import Path

import pytest

from symbound.prover.decide import decide
from symbound.prover.question import read_all
from symbound.support.budget import Limits, metered

VERDICTS = {"true": "proved", "false": "refuted", "undefined": "undefined"}


def load(*names, truths=tuple(VERDICTS)):
    texts = [(Path(__file__).parent / "cases" / f"{name}.jsonl").read_text(encoding="utf-8") for name in names]
    cases = [json.loads(line) for text in texts for line in text.splitlines()]
    return [case for case in cases if case["truth"] in truths]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case["id"] for case in cases])


def terms(claim, given=(), integers=(), **_):
    statement, *conditions = read_all([claim, *given], integers)
    return statement, conditions


def effort_for(*case):
    with metered(Limits(10)) as budget:
        return decide(*terms(*case), budget).verdict, budget.spent
