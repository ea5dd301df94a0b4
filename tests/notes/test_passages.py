"""A seeded sample of the model-labelled passages. `benchmarks/passages.py` measures them all."""

import json
import random
from pathlib import Path

import pytest

import symbound

LINES = (Path(__file__).parents[1] / "cases" / "passages.jsonl").read_text(encoding="utf-8").splitlines()
SAMPLE = random.Random(0).sample([json.loads(line) for line in LINES], 40)


def steps_of(passage, version, folder):
    path = folder / f"notes{passage['suffix']}"
    path.write_text(passage[version], encoding="utf-8")
    [report] = symbound.check(path, jobs=1)
    return report.steps


@pytest.mark.parametrize("passage", SAMPLE, ids=lambda passage: passage["id"])
def test_a_right_passage_raises_no_alarm(passage, tmp_path):
    assert [step for step in steps_of(passage, "right", tmp_path) if step.verdict.is_alarm] == []


def test_most_slips_are_caught_and_none_is_proved(tmp_path):
    verdicts = {
        passage["id"]: [step for step in steps_of(passage, "wrong", tmp_path) if step.line == passage["line"]]
        for passage in SAMPLE
        if passage["wrong"]
    }
    assert [name for name, found in verdicts.items() if found and all(step.verdict.holds for step in found)] == []
    missed = [name for name, found in verdicts.items() if not any(step.is_flagged for step in found)]
    assert len(missed) <= len(verdicts) / 3, missed
