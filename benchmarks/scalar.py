"""The proof search alone, on the true claims of tests/cases/textbook.txt: python benchmarks/scalar.py [EFFORT]"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from scalar_cases import prove, read, textbook


def time_to_prove(line: str, limit: float) -> float | None:
    claim, start = read(line), time.process_time()

    return time.process_time() - start if prove(*claim, limit) else None


def main(limit: float) -> None:
    lines, times = textbook(), []
    for line in lines:
        if (seconds := time_to_prove(line, limit)) is None:
            print("not proved:", line, flush=True)
        else:
            times.append(seconds)
    print(f"proved {len(times)} of {len(lines)} with {limit:g} units of effort each: {len(times) / len(lines):.1%}")
    print(f"CPU seconds: median {statistics.median(times):.3f}, 95% under {statistics.quantiles(times, n=20)[-1]:.2f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 3)
