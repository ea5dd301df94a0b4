"""How long `symbound check` takes on notes of 250 steps, and on ten times as many.

    python benchmarks/notes.py [STEPS ...]

The notes repeat one lecture with other constants each time, so that no step is met twice. Of its 25 steps 15 are true
algebra or probability, one is wrong, one has no proof from what the text says, and eight are no claims.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

LECTURE = r"""
\section{Lecture @}
Let $X$ be a random variable with mean $\mu$, and let $t > 0$ and $\lambda > 0$. Define
\[ \psi(s) := \ln \E e^{s(X - \mu)}. \]
By Markov's inequality,
\begin{align*}
  \Pr[X - \mu \ge @t] &= \Pr[e^{\lambda(X - \mu)} \ge e^{@\lambda t}] \\
    &\le e^{-@\lambda t}\, \E[e^{\lambda(X - \mu)}].
\end{align*}
Choosing $\lambda = @t$, the exponent is
\[ \frac{\lambda^2}{2} - @\lambda t = \frac{@^2t^2}{2} - @^2t^2 = -\frac{(@t)^2}{2}. \]

Let $\delta \in (0,1)$, $\epsilon \in (0,1)$ and $m \ge \frac{@}{\epsilon}\ln\frac{|H|}{\delta}$. Then
\begin{align*}
  \Pr[\exists h \in H: R(h) > \epsilon] &\le \sum_{h \in H} (1 - \epsilon/@)^m \\
    &= |H|(1 - \epsilon/@)^m \\
    &\le |H|e^{-\epsilon m/@} \\
    &\le \delta.
\end{align*}
With probability at least $1 - \delta$,
\begin{align*}
  R(h) &\le \hat R(h) + \sqrt{\frac{\ln(@|H|/\delta)}{2m}} \\
    &= \hat R(h) + \sqrt{\frac{\ln|H| + \ln(@/\delta)}{2m}} \\
    &\le \hat R(h) + \sqrt{\frac{\ln|H|}{2m}} + \sqrt{\frac{\ln(@/\delta)}{2m}} \\
    &= O(1/\sqrt m).
\end{align*}
The excess risk splits into three parts:
\begin{align*}
  @R(\hat h) - @R(h^*) &= @[R(\hat h) - \hat R(\hat h)] + @[\hat R(\hat h) - \hat R(h^*)] + @[\hat R(h^*) - R(h^*)] \\
    &\le 2 \cdot @ \sup_{h \in H} |R(h) - \hat R(h)|.
\end{align*}

Let $p \in (0,1)$ and $u \ge 0$. Then
\[ \ln(1 - p + pe^{@u}) \le p(e^{@u} - 1), \qquad \frac{p}{@} \approx 0 \]
and
\[ (p + @u)^2 = p^2 + @pu + @^2u^2. \]
Let $Y$ and $Z$ be random variables. By linearity,
\[ \E[@Y + Z] = @\E[Y] + \E[Z] \]
and
\[ \Var(@Y) = @^2\Var(Y) = @^2(\E[Y^2] - \E[Y]^2). \]
\begin{theorem}
For all $n \ge @$,
\[ \Pi_H(n) \le \left(\frac{en}{d}\right)^d \quad \text{for } d \ge 1 \]
and
\[ \Pi_H(n) \lesssim n^d, \qquad 2^{n + @} = 2^{@}2^n. \]
\end{theorem}
"""


def timed(*command: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=False).stdout
    return time.perf_counter() - start, output


def main() -> None:
    unit = min(timed("-c", "import sympy")[0] for _ in range(5))
    print(f"import sympy: {unit:.2f} s")
    for size in map(int, sys.argv[1:] or ["250", "2500"]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "notes.tex")
            path.write_text("".join(LECTURE.replace("@", f"{{{number + 2}}}") for number in range(size // 25)))
            seconds, output = timed("-m", "symbound", "check", str(path), "--json")
        verdicts = Counter(json.loads(line)["verdict"] for line in output.splitlines())
        ratio = seconds / unit * 250 / verdicts.total()
        print(f"{verdicts.total()} steps: {seconds:.1f} s, {ratio:.0f} imports for each 250 steps")
        print("  " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
