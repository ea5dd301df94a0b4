"""The proof search alone, on the true claims of tests/cases/textbook.txt: python benchmarks/scalar.py [SECONDS]"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from scalar_cases import prove, read, textbook


def main(seconds: float) -> None:
    times, missed = [], []
    for line in textbook():
        claim, start = read(line), time.process_time()
        if prove(*claim, seconds):
            times.append(time.process_time() - start)
        else:
            missed.append(line)
            print("not proved:", line)
    total = len(times) + len(missed)
    print(f"proved {len(times)} of {total} within {seconds:g} s each: {len(times) / total:.1%} (target 97%)")
    print(
        f"CPU seconds a proof: median {statistics.median(times):.3f}, 95% under {statistics.quantiles(times, n=20)[-1]:.2f}"
    )


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 3)
