"""The whole catalogue from a cold start, against the time that importing SymPy takes."""

import json
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter


def timed(*arguments):
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


unit = statistics.median(timed("-c", "import sympy")[0] for _ in range(9))
seconds, output = timed("-m", "symbound", "check", "--json")
reports = [json.loads(line) for line in output.splitlines()]
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(dict(Counter(report["verdict"] for report in reports)), sum(len(report["steps"]) for report in reports), "steps")
print(f"import sympy: {unit:.2f} s; symbound check: {seconds:.1f} s = {seconds / unit:.0f} imports")
print(f"largest process: {megabytes:.0f} MB")
