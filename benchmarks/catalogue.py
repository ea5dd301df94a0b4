"""The whole catalogue from a cold start, against the CPU time that importing SymPy takes."""

import json
import resource
import statistics
import subprocess
import sys
from collections import Counter


def used():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*arguments):
    start = used()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    return used() - start, done.stdout


unit = statistics.median(timed("-c", "import sympy")[0] for _ in range(9))
seconds, output = timed("-m", "symbound", "check", "--json")
reports = [json.loads(line) for line in output.splitlines()]
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(dict(Counter(report["verdict"] for report in reports)), sum(len(report["steps"]) for report in reports), "steps")
print(f"import sympy: {unit:.2f} CPU s; symbound check: {seconds:.1f} CPU s = {seconds / unit:.0f} imports")
print(f"largest process: {megabytes:.0f} MB")
