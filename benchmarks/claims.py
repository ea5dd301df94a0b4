"""symbound beside SymPy on the same claims, at 3 s each; then the cold start. Run: python benchmarks/claims.py [FILE]

SymPy gets the signs that the hypotheses give its symbols, and tries `simplify` and then `ask`. Both run one claim at a
time in a worker process, and neither is charged for its imports.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import sympy

import symbound
from symbound.run.workers import Task, close_idle, run_all
from symbound.syntax.formula import read_formula
from symbound.theories.sympy_bridge import to_sympy

SECONDS = 3
RIGHT = {"true": "proved", "false": "refuted", "undefined": "undefined"}


def _signed(symbol, given):
    """The symbol with the sign that a hypothesis such as `x >= 1` gives it."""
    signs = {}
    for condition in given:
        if getattr(condition, "rel_op", None) in ("<", "<=", ">", ">="):
            low, high, strict = condition.lts, condition.gts, "=" not in condition.rel_op
            if high == symbol and low.is_number and low >= 0:
                signs["positive" if strict or low > 0 else "nonnegative"] = True
            if low == symbol and high.is_number and high <= 0:
                signs["negative" if strict or high < 0 else "nonpositive"] = True
    return sympy.Symbol(symbol.name, real=True, integer=symbol.is_integer, **signs)


def ask_sympy(case):
    claim, *given = (to_sympy(read_formula(text, case["integers"])) for text in [case["claim"], *case["given"]])
    signed = {symbol: _signed(symbol, given) for symbol in sympy.Tuple(claim, *given).free_symbols}
    claim, given = claim.subs(signed), [condition.subs(signed) for condition in given]
    answer = sympy.simplify(claim)
    if answer not in (sympy.true, sympy.false):
        answer = sympy.ask(claim, sympy.And(*given))
    return "unknown" if answer is None else "proved" if answer else "refuted"


def report(name, cases, results):
    """Prints one tool's score. Gives its total time, and its median on the claims that it decided rightly."""
    pairs = list(zip(cases, results, strict=True))
    right = [(case["truth"], seconds) for case, (verdict, seconds) in pairs if verdict == RIGHT[case["truth"]]]
    wrong = sum(
        (verdict == "proved") != (case["truth"] == "true") for case, (verdict, _) in pairs if verdict != "unknown"
    )
    got, asked = Counter(truth for truth, _ in right), Counter(case["truth"] for case in cases)
    total, median = sum(seconds for _, seconds in results), statistics.median(seconds for _, seconds in right)
    shares = ", ".join(f"{RIGHT[truth]} {got[truth]}/{count}" for truth, count in asked.items())
    print(f"{name:9} {shares}, wrong {wrong}; {total:.1f} s in all, median {1000 * median:.0f} ms")
    return total, median


def cold_start(*arguments):
    def once():
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def main(path):
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    answers = symbound.prove_batch(cases, timeout=SECONDS, jobs=1)
    close_idle()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    total, median = report("symbound", cases, [(answer.verdict, answer.seconds) for answer in answers])
    outcomes = run_all([Task("claims:ask_sympy", (case,), SECONDS) for case in cases], fresh=True)
    their_total, their_median = report("SymPy", cases, [(o.value or "unknown", o.seconds) for o in outcomes])
    base = cold_start("-c", "import sympy")
    print(f"total time   {total / their_total:.2f} of SymPy's")
    print(f"median       {median / their_median:.2f} of SymPy's")
    print(f"peak memory  {peak:.0f} MB in the worker")
    proving = cold_start("-m", "symbound", "prove", "exp(x) >= 1 + x")
    print(f"cold start   {proving / base:.2f} of `import sympy`, which takes {base:.2f} s")
    print(f"--help       {cold_start('-m', 'symbound', '--help') / base:.2f} of `import sympy`")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "tests" / "cases" / "claims.jsonl")
