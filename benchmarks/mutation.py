"""Put slips into every theorem's statement and steps. No slip that a world or a point refutes may be proved.

python benchmarks/mutation.py [NAME ...] [--each 3] [--seconds 1] [--seed 0] [--list]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from symbound import catalogue

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from mutants import statement_trials, step_trials

OUTCOMES = {(True, False): "proved", (False, True): "refuted", (False, False): "unknown", (True, True): "both"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="theorems to mutate (default: all)")
    parser.add_argument("--each", type=int, default=3, help="mutants of each statement, and as many of its steps")
    parser.add_argument("--seconds", type=float, default=1, help="the limit for proving each step")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", action="store_true", help="print every mutant")
    options = parser.parse_args()

    counts: Counter[tuple[str, str]] = Counter()
    derivations = catalogue.select(options.names)
    for derivation in derivations:
        for trials in (statement_trials, step_trials):
            for trial in trials(derivation, options.each, options.seconds, options.seed):
                outcome = OUTCOMES[trial.proved, trial.refuted]
                rows = trial.kind, "~ statements" if trial.where == "statement" else "~ steps", "~~ all"
                counts.update((row, outcome) for row in rows)
                if options.list or outcome == "both":
                    print(outcome, *trial[:4], sep=" | ", flush=True)

    print(f"{len(derivations)} theorems\n{'':20}", *[f"{outcome:>8}" for outcome in OUTCOMES.values()])
    for row in sorted({row for row, _ in counts}):
        print(f"{row.lstrip('~ '):20}", *[f"{counts[row, outcome]:8}" for outcome in OUTCOMES.values()])
    print(f"both proved and refuted: {counts['~~ all', 'both']}")
    return int(counts["~~ all", "both"] > 0)


if __name__ == "__main__":
    sys.exit(main())
