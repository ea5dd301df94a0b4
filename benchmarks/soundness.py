"""Random claims, each answer checked with mpmath. Run: python benchmarks/soundness.py [COUNT [FIRST_SEED]]"""

import sys
from collections import Counter
from pathlib import Path

from symbound.cli.progress import Progress
from symbound.run.workers import Task, run_all

EFFORT = 0.25


def main(count=1000, first=0):
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    seeds, tally, faults = range(first, first + count), Counter(), 0
    with Progress("checking", count) as bar:
        outcomes = run_all([Task("random_claims:check", (seed, EFFORT), 20) for seed in seeds])
        for seed, outcome in bar.each(zip(seeds, outcomes, strict=True)):
            verdict, fault = outcome.value or ("stopped", f"seed {seed}: {outcome.failure}")
            tally[str(verdict)] += 1
            if fault:
                faults += 1
                bar.echo(fault)
    print(f"{count} claims: {', '.join(f'{number} {verdict}' for verdict, number in tally.most_common())}")
    print(f"faults: {faults}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
