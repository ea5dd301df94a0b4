"""Slips caught and false alarms on the model-written passages of tests/cases/passages.jsonl.

Run it with `python benchmarks/passages.py`. Each passage is right; most also have a copy with one faulty step.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import symbound

PASSAGES = Path(__file__).parents[1] / "tests" / "cases" / "passages.jsonl"


def steps_of(passage, version, folder):
    path = Path(folder) / f"notes{passage['suffix']}"
    path.write_text(passage[version], encoding="utf-8")
    (report,) = symbound.check(path, jobs=1)
    return report.steps


def flag(steps):
    return "alarm" if any(step.verdict.is_alarm for step in steps) else "suspect" * any(step.suspect for step in steps)


def outcomes(passage, folder):
    yield {"alarm": "false alarm", "suspect": "false suspect", "": "quiet"}[flag(steps_of(passage, "right", folder))]
    if passage["wrong"]:
        steps = [step for step in steps_of(passage, "wrong", folder) if step.line == passage["line"]]
        is_proved = steps and all(step.verdict.holds for step in steps)
        yield f"caught: {flag(steps)}" if flag(steps) else "faulty line proved" if is_proved else "missed"


def main():
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for passage in map(json.loads, PASSAGES.read_text(encoding="utf-8").splitlines()):
            for outcome in outcomes(passage, folder):
                counts[passage["kind"], outcome] += 1
                if outcome in ("false alarm", "faulty line proved"):
                    print(f"{outcome}: {passage['id']}", flush=True)
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind:12}{outcome:20}{count:4}")


if __name__ == "__main__":
    main()
