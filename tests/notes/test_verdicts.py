# ruff: noqa: E501
"""Small documents, model-labelled with the verdict that each step must get.

P proved, R refuted, D undefined, U unknown, S skipped, ? suspect; `-` neither proved nor an alarm; `.` anything but an alarm.
"""

import pytest

from symbound.notes import check_notes

LETTERS = {"proved": "P", "refuted": "R", "undefined": "D", "unknown": "U", "skipped": "S"}
ALLOWED = {"-": "US?", ".": "PUS?"}

ERRORS = {
    "matrices": (r"Let $A, B \in \R^{d \times d}$. \[ AB = BA \]", "R"),
    "square": (r"Let $a, b \in \mathbb{R}$. Expanding, \[ (a+b)^2 = a^2 + ab + b^2 \]", "R"),
    "no prose at all": (r"\[ (x+1)^2 = x^2 + 2x + 1 = x(x+1) + 1 \]", "PR"),
    "wrong direction": (r"For $x \in (0,1)$ and $n \ge 1$ we have \[ (1-x)^n \ge e^{-nx} \]", "R"),
    "chosen value": (r"Let $t, \sigma > 0$. With $\lambda = t/\sigma^2$ we get \[ -\lambda t + \frac{\lambda^2\sigma^2}{2} = -\frac{t^2}{\sigma^2} \]", "R"),
    "value after the display": (r"Let $t > 0$. Then \[ \lambda^2 - 2\lambda t = -2t^2, \] where $\lambda = t$.", "R"),
    "badly solved": (r"Let $\delta \in (0,1)$, $\epsilon > 0$, $m \ge 1$. Set $\delta = 2e^{-2m\epsilon^2}$. Solving for $\epsilon$ gives \[ \epsilon = \sqrt{\frac{\ln(2/\delta)}{m}} \]", "R"),
    "bad implication": (r"Let $\delta \in (0,1)$, $\epsilon > 0$, $m \ge 1$. Then \[ e^{-m\epsilon} \le \delta \iff m \le \frac{1}{\epsilon}\ln\frac1\delta \]", "SR"),
    "sum": (r"Let $n \ge 1$ be an integer. Then \[ \sum_{i=1}^n i = \frac{n(n-1)}{2} \]", "R"),
    "dots": (r"Let $n \ge 1$ be an integer. Then \[ 1 + 2 + \dots + n = \frac{n^2}{2} \]", "R"),
    "prime": (r"Let $u > 0$ and define $\phi(u) = u\ln u$. Then \[ \phi'(u) = \ln u \] and \[ \phi''(u) = \frac1u \]", "RP"),
    "size of a class": (r"Let $\delta \in (0,1)$ and let $\mathcal H$ be finite. Then \[ \ln\frac{2|\mathcal H|}{\delta} = \ln|\mathcal H| + \ln\frac1\delta \]", "R"),
    "named quantity": (r"Hence \[ d(h) = R(h)(1-\eta) + (1-R(h))\eta = \eta + R(h)(1-\eta) \]", "SR"),
    "never defined": (r"Let $\delta \in (0,1)$. Then \[ \sqrt{4\ln\delta} = 2\sqrt{\ln\delta} \]", "D"),
    "spanish": (r"Sea $x \in (0,1)$ y sea $y = 2x$. Entonces \[ x + y = 3x \le 2 \]", "PR"),
    "one case is not every case": (r"If $x \ge 1$ then $x^2 \ge x$. For all $x > 0$, \[ x^3 \ge x^2 \]", "R"),
    "the same case again": (r"If $x \ge 1$ then $x^2 \ge x$. For all $x \ge 1$, \[ x^3 \ge x^2 \ge 2x \]", "PR"),
    "eventually is not always": (r"We have $n^2 \le 2^n$ once $n \ge 4$. So for every integer $n \ge 1$, \[ n^2/2^n \le 1 \]", "R"),
    "a range belongs to its claim": (r"We have $n^2 \le 2^n$ for all $n \ge 4$. For all $n \ge 1$, \[ n^2/2^n \le 1 \]", "R"),
    "letters reused": (r"\section{A} Let $x \ge 1$. Then \[ x \le x^2 \] \section{B} Let $x \in (0,1)$. Then \[ x \le x^2 \]", "PR"),
    "letters reused at once": ("Let $x \\ge 1$. Then \\[ x \\le x^2. \\]\n\nNow let $x \\in (0,1)$. Then \\[ x \\le x^2 \\]", "PR"),
    "hypotheses of the theorem": (r"\begin{lemma} Let $x \ge 2$. Then $f$ is good. \end{lemma} \begin{proof} \[ x^2 \ge 2x \ge 5 \] \end{proof}", "PR"),
    "variance": (r"Let $X$ be a random variable with mean $\mu$ and variance $\sigma^2$. Then \[ \E[X^2] = \sigma^2 - \mu^2 \]", "R"),
    "scaled variance": (r"Let $X$ be a random variable with finite variance and $a \in \R$. Then \[ \Var(aX) = a\Var(X) \]", "R"),
    "jensen reversed": (r"Let $X$ be a bounded random variable. By Jensen's inequality, \[ \E[e^{X}] \le e^{\E[X]} \]", "R"),
    "markov without a sign": (r"Let $X$ be a random variable with finite mean and let $t>0$. Then \[ \Pr[X \ge t] \le \frac{\E[X]}{t} \]", "R"),
    "dependent product": (r"Let $X$ and $Y$ be bounded random variables. Then \[ \E[XY] = \E[X]\,\E[Y] \]", "R"),
    "union": (r"Let $A$ and $B$ be events. Then \[ \Pr(A \cup B) = \Pr(A) + \Pr(B) \]", "R"),
    "variance of a mean": (r"Let $X_1,\dots,X_n$ be i.i.d.\ with variance $\sigma^2$ and let $\bar X = \frac1n\sum_{i=1}^n X_i$. Then \[ \Var(\bar X) = \frac{\sigma^2}{n^2} \]", "R"),
    "coin": (r"Let $p \in (0,1)$, $\lambda \in \R$ and $X \sim \mathrm{Bernoulli}(p)$. Then \[ \E[e^{\lambda X}] = 1 + pe^\lambda \]", "R"),
    "signs": (r"Let $\sigma_1,\dots,\sigma_n$ be independent Rademacher variables. Then \[ \E\Big[\Big(\sum_{i=1}^n \sigma_i\Big)^2\Big] = n^2 \]", "R"),
    "sequence": (r"Let $a_1,\dots,a_n$ be real numbers and $c \in \R$. Then \[ \sum_{i=1}^n (a_i + c) = c + \sum_{i=1}^n a_i \]", "R"),
    "vectors": (r"Let $u, v \in \R^d$. Then \[ \|u - v\|^2 = \|u\|^2 + \|v\|^2 - \langle u, v\rangle \]", "R"),
    "telescoping": (r"\[ L(g) - L(h) = (L(g) - \hat L(g)) + (\hat L(g) + L(h)) \]", "R"),
    "ambiguous hypothesis": (r"Let $N \ge 2$, $T \ge 1$ and $\eta = \sqrt{8\ln N / T}$. Then \[ \frac{\ln N}{\eta} + \frac{\eta T}{8} = \sqrt{2T\ln N} \]", "R"),
    "their sum": (r"Let $X_1,\dots,X_m$ be independent random variables in $[0,1]$ and let $M$ be their sum. Then \[ \E M \le 1 \]", "R"),
    "wider range": (r"Let $X_1,\dots,X_m$ be independent random variables with values in $[0,2]$ and common mean $\mu$, and let $t>0$. Then \[ \Pr\left( \frac1m\sum_{i=1}^m X_i - \mu \ge t \right) \le e^{-2mt^2} \]", "R"),
    "every reading fails": (r"Let $m \ge 3$. Then \[ 1/2m = m^2 \]", "R"),
    "tuned rate": (r"There are $N \ge 2$ experts. Choosing $\eta = \sqrt{2\ln N / T}$, \[ \frac{\ln N}{\eta} + \frac{\eta T}{2} = \sqrt{T \ln N} \]", "R"),
    "a reading with no value": (r"Let $K \ge 2$ and set $\eta=\sqrt{2\log K/(nK)}$. Then \[ \frac{\log K}{\eta}+\frac{\eta nK}{2} = \sqrt{2n\log K} \]", "R"),
    "at the optimum": (r"Let $t>0$. The exponent is least at $s = 4t/n$, where \[ -st + ns^2/8 = -4t^2/n \]", "R"),
    "among unexplained quantities": (r"Let $r = \max_a \|a\|$ and $N \ge 2$. Then \[ e^{\lambda \E Z} \le N e^{\lambda^2 r^2/2}. \] Choosing $\lambda = \sqrt{2\ln N}/r$, \[ \frac{\ln N}{\lambda} + \frac{\lambda r}{2} = r\sqrt{2\ln N} \]", "-R"),
    "solved with no ranges": (r"\[ 2e^{-2m\epsilon^2} = \delta \iff \epsilon = \sqrt{\frac{\ln(2/\delta)}{m}} \]", "SR"),
    "solved quadratic": (r"Let $a,b,x>0$ and suppose that $x^2 \le ax + b$. Solving the quadratic, \[ x \le \frac{a+\sqrt{a^2+b}}{2} \]", "R"),
    "only one direction holds": (r"Let $\epsilon,\delta \in (0,1)$. Then \[ e^{-m\epsilon^2} \le \delta \iff m \ge \frac{\ln(1/\delta)}{\epsilon} \]", "SR"),
    "a probability in a display": (r"Let $t \ge 2$, $s \ge 1$ and $c = \sqrt{2\ln(t)/s}$. It fails with probability at most \[ e^{-2sc^2} = t^{-2} \]", "R"),
    "cross term": (r"We update $w' = w + yx$. Then \[ \|w'\|^2 = \|w\|^2 + y\langle w,x\rangle + y^2\|x\|^2 \]", "R"),
    "defined in passing": (r"The loss is $f(p) = p\ln p$ for $0<p<1$. Differentiating, \[ f'(p) = \ln p \]", "R"),
    "binomial moments": (r"Let $S\sim\mathrm{Bin}(n,p)$. Then \[ \Var(S)+(\E S)^2 = np(1-p)+np^2 \]", "R"),
    "independence that was stated": (r"Let $X_1,\dots,X_n$ be i.i.d.\ with variance $\sigma^2$. By independence, \[ \Var\Big(\sum_{i=1}^n X_i\Big) = \sigma^2 \]", "?"),
    "covariance": (r"Let $X$ and $Y$ be random variables, not necessarily independent. Then \[ \Var(X+Y) = \Var(X)+\Var(Y)+\mathrm{Cov}(X,Y) \]", "R"),
    "a count of independent draws": (r"An error $\epsilon\in(0,1)$ survives $m\ge 1$ independent draws with probability \[ (1-\epsilon)^m \le e^{-2\epsilon m} \]", "R"),
    "sides that cross": (r"For $p,q\in(0,1)$ the divergence is \[ \frac{(p-q)^2}{q}+\frac{(p-q)^2}{1-q} = \frac{(p-q)^2}{p(1-p)} \]", "R"),
    "a stated variance on one side": (r"Let $X$ have mean $\mu$ and variance $\sigma^2$. Then \[ \E[(cX-\mu)^2] = c\sigma^2+(1-c)^2\mu^2 \]", "R"),
    "too small a sample": (r"Let $\epsilon,\delta\in(0,1)$. We want \[ e^{-2m\epsilon^2}\le\delta. \] It suffices to take \[ m\ge\frac{\ln(1/\delta)}{2\epsilon} \]", "SR"),
    "solved the wrong way round": (r"Let $\epsilon,\delta\in(0,1)$. We want \[ e^{-m\epsilon}\le\delta, \] which is equivalent to \[ m\le\frac{\ln(1/\delta)}{\epsilon} \]", "SR"),
    "terms collected": (r"The variance is \[ V=\frac{B+B(B-1)\rho}{B^2}. \] Collecting terms, \[ V=\rho+\frac{1+\rho}B \]", "S?"),
    "second derivative": (r"For $p\in[0,1]$ consider \[ \psi(h)=\ln(1-p+pe^h). \] Then \begin{align} \psi'(h)&=\frac{pe^h}{1-p+pe^h},\\ \psi''(h)&=\frac{p(1-p)e^h}{1-p+pe^h} \end{align}", "SP?"),
    "first-order condition solved": (r"Let $\lambda>0$. The condition reads \[ -x(y-wx)+\lambda w=0, \] whence \[ w=\frac{xy}{x^2+2\lambda} \]", "-R"),
    "leibniz": (r"For $\theta\in(0,1)$ put $L(\theta)=\ln\theta+\ln(1-\theta)$. Then \[ \frac{dL}{d\theta}=\frac1\theta+\frac1{1-\theta} \]", "R"),
    "after a mean was evaluated": (r"Let $\sigma$ be a Rademacher variable. For real $\lambda$, \[ \E e^{\lambda\sigma}=\frac{e^\lambda+e^{-\lambda}}2. \] Also \[ \frac{e^\lambda+e^{-\lambda}}2\le e^{\lambda^2/4} \]", "PR"),
}  # fmt: skip

RIGHT = {
    "gaussian": (r"Let $X$ be a standard Gaussian random variable and $t>0$. Then \[ \Pr[X \ge t] \le e^{-t^2/2} \]", "P"),
    "linearity": (r"\[ \mathbb{E}[2X + Y] = 2\mathbb{E}[X] + \mathbb{E}[Y] \]", "P"),
    "variance": (r"Let $X$ be a random variable with mean $\mu$. \[ \Var(X) = \E(X-\mu)^2 = \E[X^2] - \mu^2 \]", "PP"),
    "markov": (r"Let $X \ge 0$ be a random variable and $t > 0$. Then \[ P(X \ge t) \le \frac{E[X]}{t} \]", "P"),
    "chebyshev": (r"Let $X$ be a random variable with mean $\mu$ and variance $\sigma^2$. For $t>0$, \[ \Pr[|X-\mu| \ge t] \le \frac{\sigma^2}{t^2} \]", "P"),
    "jensen": (r"Let $X$ be a bounded random variable. Then \[ e^{\E X} \le \E e^X \]", "P"),
    "two events": (r"\[ \Pr(A \cup B) \le \Pr(A) + \Pr(B) \]", "P"),
    "union bound": (r"\[ \Pr[\exists h \in H: |\hat R(h) - R(h)| > \epsilon] \le \sum_{h \in H} \Pr[|\hat R(h) - R(h)| > \epsilon] \]", "P"),
    "union of events": (r"\[ \Pr\Big(\bigcup_{i=1}^n A_i\Big) \le \sum_{i=1}^n \Pr(A_i) \]", "P"),
    "hoeffding": (r"Let $X_1,\dots,X_n$ be i.i.d.\ with values in $[0,1]$ and mean $\mu$, and let $\epsilon>0$. Then \[ \Pr\Big[\frac1n\sum_{i=1}^n X_i - \mu \ge \epsilon\Big] \le e^{-2n\epsilon^2} \]", "P"),
    "independent pair": (r"Let $X$ and $Y$ be independent random variables. Then \[ \E[XY] = \E[X]\E[Y] \]", "P"),
    "mean of a mean": (r"Let $X_1,\dots,X_n$ be i.i.d.\ with mean $\mu$. Then \[ \E\Big[\frac{X_1 + \dots + X_n}{n}\Big] = \frac1n\sum_i \E X_i = \mu \]", "PP"),
    "coin": (r"Let $X \sim \mathrm{Bernoulli}(p)$. Then \[ \E[e^{\lambda X}] = 1 - p + pe^\lambda \le e^{p(e^\lambda - 1)} \]", "PP"),
    "supremum": (r"\[ \sup_{f \in \mathcal F} A(f) + B(f) \le \sup_{f \in \mathcal F} A(f) + \sup_{f \in \mathcal F} B(f) \]", "P"),
    "vectors": (r"\[ \|u - v\|_2^2 = \|u\|^2 + \|v\|^2 - 2u^\top v \]", "P"),
    "derivative": (r"For $x > 0$, \[ \frac{\mathrm d}{\mathrm dx} x\ln x = 1 + \ln x \]", "P"),
    "side condition": (r"\[ \ln(1+x) \le x \quad \text{for all } x > -1. \]", "P"),
    "reason column": (r"\begin{align} x^2 &\ge x && (x \ge 1) \\ &\overset{(a)}{\ge} 0 && \text{since $x \ge 1$} \end{align}", "PP"),
    "one reading holds": (r"Let $\delta \in (0,1)$. Then \[ \log 1/\delta = -\log\delta \]", "P"),
    "thai": (r"ให้ $m \ge 2/\epsilon^2$ จะได้ว่า \[ \frac{1}{\epsilon^2 m} \le \frac12 \]", "P"),
    "given in a comment": ("% symbound: given x > 1\n\\[ x^3 > x \\]", "P"),
    "base in a comment": ("% symbound: log base 2\n\\[ \\log 8 = 3 \\]", "P"),
    "cited equation": (r"\begin{definition} It is tame if \begin{equation}\label{t} \E e^{sX} \le e^{s^2} \end{equation} \end{definition} \begin{align} 2\E e^{sX} &\le 2e^{s^2} && \text{by \eqref{t}} \end{align}", "SP"),
    "implication": (r"\[ e^{-m\epsilon} \le \delta \iff m \ge \frac{1}{\epsilon}\ln\frac1\delta \]", "SP"),
    "a subclass": (r"Let $\mathcal G \subseteq \mathcal H$. Then \[ |\mathcal G| e^{-m} \le |\mathcal H| e^{-m} \]", "P"),
    "coordinates of a member": (r"\[ \sum_{a\in A} \frac{e^{a_1}+e^{-a_1}}{2} \le \sum_{a\in A} e^{a_1^2/2} \]", "P"),
    "a vector update": (r"Put $w' = w + yx$. Then \[ \langle w', u\rangle = \langle w,u\rangle + y\langle x,u\rangle \]", "P"),
    "non-negative in one word": (r"For nonnegative $a$ and $b$, \[ \sqrt{ab} \le \frac{a+b}{2} \]", "P"),
    "non-positive": (r"Let $a$ be a non-positive number. Then \[ 2a \le a \]", "P"),
    "two of one law": (r"Let $X$ and $Y$ be i.i.d.\ with variance $\sigma^2$. Then \[ \E[X] = \E[Y] \]", "P"),
    "an index in brackets": (r"\[ \sum_{i \in [n]} (a_i + 1) = n + \sum_{i=1}^n a_i \]", "P"),
    "positive parts": (r"\[ (x-y)_+ - [y-x]_{+} = x - y \]", "P"),
    "chebyshev for a mean": (r"Let $X_1,\dots,X_n$ be i.i.d.\ with mean $\mu$ and variance $\sigma^2$, and let $\bar X = \frac1n\sum_{i=1}^n X_i$. For $t>0$, \[ \Pr(|\bar X-\mu|\ge t) \le \frac{\Var(\bar X)}{t^2} \]", "P"),
    "the weak law": (r"Let $X_1,\dots,X_n$ be i.i.d.\ with mean $\mu$ and variance $\sigma^2$. For $t>0$, \[ \Pr\Big(\Big|\frac1n\sum_{i=1}^n X_i-\mu\Big|\ge t\Big) \le \frac{\sigma^2}{nt^2} \]", "P"),
    "cauchy-schwarz for means": (r"Let $X$ and $Y$ be random variables. \[ \E[XY]^2 \le \E[X^2]\E[Y^2] \]", "P"),
    "cauchy-schwarz for sums": (r"\[ \Big(\sum_{i=1}^n a_ib_i\Big)^2 \le \Big(\sum_{i=1}^n a_i^2\Big) \Big(\sum_{i=1}^n b_i^2\Big) \]", "P"),
    "a sum of roots": (r"Let $n_i \ge 0$. \[ \sum_{i=1}^K \sqrt{n_i} \le \sqrt{K\sum_{i=1}^K n_i} \]", "P"),
    "a maximum below a sum": (r"\[ \max_{1\le i\le n} e^{a_i} \le \sum_{i=1}^n e^{a_i} \]", "P"),
    "for every member": (r"Suppose $|A(h) - B(h)| \le \epsilon$ for all $h \in H$. Then \[ B(\hat h) \le A(\hat h) + \epsilon \]", "P"),
    "signs are sub-gaussian": (r"Let $\sigma_1,\dots,\sigma_n$ be independent Rademacher variables. \[ \E e^{\lambda \sum_{i=1}^n \sigma_i a_i} = \prod_{i=1}^n \cosh(\lambda a_i) \le e^{\lambda^2 \sum_{i=1}^n a_i^2/2} \]", "PP"),
    "a mean maximum below a sum": (r"\[ \E \max_{1\le i\le n} e^{X_i} \le \sum_{i=1}^n \E e^{X_i} \]", "P"),
    "binary logarithms": (r"All logarithms are binary. Then \[ \log 8 = 3 \]", "P"),
    "a sample that suffices": (r"Let $\epsilon,\delta\in(0,1)$. We want \[ e^{-2m\epsilon^2}\le\delta. \] It suffices to take \[ m\ge\frac{\ln(1/\delta)}{\epsilon^2} \]", "SP"),
    "solved with room to spare": (r"Let $\epsilon,\delta\in(0,1)$. We want \[ e^{-2m\epsilon^2}\le\delta. \] Solving, we get \[ m\ge\frac{\ln(1/\delta)}{\epsilon^2} \]", "SP"),
    "a gradient": (r"Let $L > 0$. \[ -\frac1L\|\nabla f(x)\|^2+\frac1{2L}\|\nabla f(x)\|^2 \le 0 \]", "P"),
}  # fmt: skip

NO_CLAIMS = {
    "definition": (r"Define \[ \epsilon = \sqrt{\frac{\ln(2/\delta)}{2m}} \] and \[ g(x) := x^2. \]", "SS"),
    "new definition": (r"Let $t>0$ and $\lambda = t$. Then we have a bound. A better one has \[ \lambda = 2t \]", "-"),
    "goal": (r"Let $m \ge 1$, $\epsilon > 0$. We want \[ 2e^{-2m\epsilon^2} \le 0.05 \]", "S"),
    "untied sides": (r"Let $m \ge 1$, $\epsilon, \delta \in (0,1)$. Then \[ 2e^{-2m\epsilon^2} \le \delta \]", "-"),
    "sample size": (r"Let $m \ge 1$, $\epsilon, \delta \in (0,1)$. The bound is useful for \[ m \ge \frac{\ln(1/\delta)}{\epsilon} \]", "-"),
    "equation to solve": (r"Let $x \in \R$. The fixed points solve \[ x^2 = 2x \]", "-"),
    "stationary point": (r"Let $\lambda, t>0$. At the optimum \[ \frac{d}{d\lambda}(\lambda^2 - \lambda t) = 2\lambda - t = 0 \]", "P-"),
    "supposition": (r"Let $x > 0$. Suppose that \[ x^2 \le x. \] Then \[ x^3 \le 1 \]", "SP"),
    "asymptotic": (r"\[ \frac{\ln n}{n} = O(1/\sqrt n), \qquad 1 + x \approx e^x \]", "PS"),
    "large enough": (r"Let $n \ge 1$. Then \[ 10\ln n \le n \] for $n$ large enough.", "-"),
    "some constant": (r"Let $n \ge 1$. For some constant $C > 0$ we have \[ 3n + 5 \le Cn \]", "-"),
    "known to be false": (r"Let $a, b > 0$. It is a common mistake to write \[ \sqrt{a+b} = \sqrt a + \sqrt b \]", "-"),
    "assumes itself": (r"Assume that $x + y \le 1$. Then \[ x + y \le 1 \]", "S"),
    "statement in its own proof": (r"\begin{theorem} \[ R(h) \le \epsilon \] \end{theorem} \begin{proof} \[ 2R(h) \le 2\epsilon \] \end{proof}", ".-"),
    "unread range": (r"\[ x^2 \le x \]", "-"),
    "range in words": (r"As $x$ is a probability, \[ x^2 + x \le 2x \]", "-"),
    "bits": (r"The labels are bits, so \[ y^2 + y = 2y \]", "-"),
    "related moments": (r"By assumption on the noise, \[ \E[X^2] + \E[X] \le 2\E[X]^2 + 3\E[X^2] \]", "-"),
    "symmetric": (r"Let $X$ be a bounded random variable. Assume that it is symmetric. Then \[ \E[X^3] = 0 \]", "-"),
    "mean of a bounded variable": (r"Let $X$ be a random variable with values in $[0,1]$ and mean $\mu$. Then \[ \mu^2 \le \mu \]", "."),
    "function or product": (r"Let $t \in (0,1)$. By symmetry \[ h(1-t) + h(2-t) = h(t+1) + h(t+2) \]", "-"),
    "another base": (r"Let $n \ge 1$. Then \[ \log 2^n = n \]", "U"),
    "other case": (r"Let $x > 0$. If $x \ge 1$ then \[ x \le x^2. \] Otherwise \[ x^2 \le x \]", "P-"),
    "value from another section": (r"\section{A} Let $\lambda = t$. \section{B} \[ \lambda t = t^2 \]", "-"),
    "optimal value": (r"Let $t>0$ and let $\lambda > 0$ be the minimiser. Then \[ \lambda^2 - 2\lambda t = -t^2 \]", "-"),
    "unread relation": (r"Let $t > 0$, $\lambda > 0$ and $\lambda = \operatorname*{arg\,min}_s g(s)$. Then \[ \lambda^2 - 2\lambda t = -t^2 \]", "-"),
    "an index does not renew its limit": (r"Let $1 \le d \le m$. \[ d = d \] Fix $i \in \{1, \dots, m\}$. Then \[ d \le m^2 \]", "P."),
    "a pair is not two values": (r"Let $z = (x, y)$. Then \[ z - x = 0 \]", "-"),
    "what one case showed": (r"Case 1: suppose $d = 0$. Then $s = 1$. Case 2: suppose $d > 0$. \[ 2s = 2 \]", "-"),
    "the reason for another line": (r"\begin{align} x^3 &\ge x^2 \\ &\ge x && (x \ge 1) \end{align}", "-P"),
    "inline conclusion": (r"\begin{lemma} If $h$ is good then $R(h) \le 1$. \end{lemma} \begin{proof} \[ 2R(h) \le 2 \] \end{proof}", "-"),
    "skipped by a comment": ("% symbound: skip\n\\[ 1 = 2 \\] \\[ 1 = 1 \\]", "SP"),
    "rounded": (r"Numerically, \[ \ln 2 = 0.693 \] and \[ \frac13 = 0.33 \]", "PP"),
    "modular": (r"Over the field with two elements, \[ 1 + 1 = 0 \pmod 2 \]", "-"),
    "unreadable beside readable": (r"\[ \frac{1}{ = \oint \] \[ x \star y = 1 \] \[ 2x = x + x \]", "SP"),
    "identical but not independent": (r"Let $X_1,\dots,X_n$ be identically distributed random variables with variance $\sigma^2$. Then \[ \Var\Big(\sum_{i=1}^n X_i\Big) = n\sigma^2 \]", "-"),
    "identical": (r"Let $X_1,\dots,X_n$ be identically distributed random variables. Then \[ \E[X_1] = \E[X_n] \]", "."),
    "dependent signs": (r"Let $\sigma_1,\dots,\sigma_n$ be dependent Rademacher variables. Then \[ \E\Big[\Big(\sum_{i=1}^n \sigma_i\Big)^2\Big] = n \]", "-"),
    "independence given up": (r"Let $X$ and $Y$ be independent random variables. Now suppose that they are not independent. \[ \E[XY] = \E[X]\E[Y] \]", "-"),
    "independence in passing": (r"Let $X$ and $Y$ be random variables. By independence, \[ \Var(X+Y) = \Var(X) + \Var(Y) \]", "."),
    "independence as a reason": (r"Let $X$ and $Y$ be random variables. \begin{align} \E[XY] &= \E[X]\E[Y] && \text{(independence)} \end{align}", "."),
    "said of every variable": (r"Throughout, all random variables are non-negative. Let $X$ be a random variable and $t>0$. Then \[ \Pr(X \ge t) \le \frac{\E X}{t} \]", "."),
    "normalised vectors": (r"Let $w, x \in \R^d$. We normalise all examples. Then \[ \|w+x\|^2 = \|w\|^2 + 2\langle w,x\rangle + 1 \]", "."),
    "unexplained signs": (r"\[ \|w+yx\|^2 = \|w\|^2 + 2y\langle w,x\rangle + \|x\|^2 \]", "-"),
    "a count among the variables": (r"Let $X_1,\dots,X_n$, $n\ge2$, be i.i.d.\ with mean $\mu$. Then \[ \E\Big[\frac1n\sum_{i=1}^n X_i\Big] = \mu \]", "."),
    "a false inline formula": (r"Let $x > 0$. Recall that $1 - x \ge e^{-x}$. Therefore \[ (1-x) e^{x} \ge 1 \]", "R"),
    "an equation that is only mentioned": (r"Let $a, x > 0$. We solve $x^2 = a$ by iteration. \[ x - \sqrt a \le 0 \]", "-"),
    "a superset": (r"Let $\mathcal G \supseteq \mathcal H$. Then \[ 2|\mathcal G| \le 2|\mathcal H| \]", "-"),
    "nested events": (r"Let $A$ and $B$ be events with $A \subseteq B$. Then \[ \Pr(A) \le \Pr(B) \]", "."),
    "a crossing point": (r"We look for the size at which \[ \frac{100}{n} = \frac{1}{\sqrt n} \]", "-"),
    "first-order condition": (r"Let $\epsilon \in (0,1)$. The first-order condition gives \[ \epsilon e^{\alpha} = (1-\epsilon)e^{-\alpha} \]", "-"),
    "an assignment": (r"The code then executes \[ n = n+1 \]", "S"),
    "another field": (r"We work over the field with two elements. Then \[ (a+b)^2 = a^2+b^2 \]", "-"),
    "a constant that changes": (r"Here $C$ denotes an absolute constant. For $n\ge1$, \[ \frac{C}{\sqrt n}+\frac Cn \le \frac C{\sqrt n} \]", "-"),
    "the other regime": (r"Let $t, v > 0$. For small deviations, meaning $t \le v$, \[ t + v \le 2v. \] In the opposite regime, \[ t + v \le 2t \]", "P-"),
    "a function is no factor": (r"Let $X$ be a bounded random variable. Then \[ f(\E[X]) \le \E[f(X)] \]", "-"),
    "independent of a third": (r"Assume that $X$ is independent of $Z$ and that $Y$ is independent of $Z$. Then \[ \E[XY] = \E[X]\E[Y] \]", "-"),
    "two independent groups": (r"Let $X$ and $U$ be independent random variables, and let $Y$ and $V$ be independent random variables. Then \[ \E[XY] = \E[X]\E[Y] \]", "-"),
    "independent given a third": (r"The features $X$ and $Y$ are independent given $Z$. Then \[ \E[XY] = \E[X]\E[Y] \]", "-"),
    "one of two alternatives": (r"Let $a, b > 0$. We know that $a \le 1$ or $b \le 1$. Hence \[ a + b \le 2 \]", "-"),
    "for some index": (r"Suppose that $a_i \le 1$ for at least one $i$. Then \[ \sum_{i=1}^n a_i \le n \]", "-"),
    "for the first index": (r"We have $a_t \le 1$ for $t=1$. Then \[ \sum_{t=1}^T a_t \le T \]", "-"),
    "not to be assumed": (r"We may not assume that $a \ge b$. The gap is \[ |a - b| = a - b \]", "-"),
    "an assumption dropped": (r"We assumed $0 \le x \le 1$. Today we drop that assumption. \[ x^2 \le x \]", "-"),
    "a value that is changed": (r"Let $T \ge 1$. Choosing $\eta = 1/T$ gives \[ \eta T = 1. \] After halving the step, \[ 2\eta T = 1 \]", "P-"),
    "a quiz": (r"Which of the following hold for positive $x, y$? \[ \ln(x+y) = \ln x + \ln y \] \[ \frac1{x+y} = \frac1x+\frac1y \]", "--"),
    "disowned afterwards": (r"Let $a, b > 0$. Here is a formula: \[ \sqrt{a^2+b^2} = a+b. \] It looks good. Of course it is false.", "-"),
    "without loss of generality": (r"Let $a, b \in \R$. Without loss of generality the first is larger. Then \[ \max(a,b) = a \]", "-"),
    "weights that add up to one": (r"Call the chances of the two sides $p$ and $q$. The variance is \[ 1-(p-q)^2 = 4pq \]", "-"),
    "another use of pi": (r"Let $\pi$ be the prior weight. In our example \[ 4\pi = 1 \]", "-"),
    "solved in the next display": (r"This leaves \[ 2x^2 = x. \] Hence \[ x = \frac12 \]", "-."),
    "a mixed number": (r"\[ 5\cdot\frac12 = 2\tfrac12 \]", "-"),
    "a convention": (r"We use the convention \[ 0\log 0 = 0 \]", "S"),
    "one point is not every point": (r"Let $L>0$. A step gives \[ f(x^+)\le f(x)-L. \] Hence \[ f(x) + L \le f(x) \]", "-R"),
    "a derivative in another letter": (r"Put $L(\theta)=k\theta^2$. Then \[ \frac{\partial L}{\partial k}=\theta^2 \]", "-"),
    "a design": (r"The vote is designed so that, after reweighting, both halves agree: \[ \epsilon e^{\alpha}=(1-\epsilon)e^{-\alpha} \]", "-"),
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(*case, id=f"{kind}: {name}")
        for kind, cases in (("error", ERRORS), ("right", RIGHT), ("no claim", NO_CLAIMS))
        for name, case in cases.items()
    ],
)
def test_verdicts(tmp_path, text, expected):
    path = tmp_path / "notes.tex"
    path.write_text(text, encoding="utf-8")
    # A step that must be proved gets all the effort that it may need.
    report = check_notes(path, timeout=60 if set(expected) == {"P"} else None, jobs=1)
    steps = [step for step in report.steps if not step.inline]
    found = "".join("?" if step.suspect else LETTERS[step.verdict] for step in steps)
    assert len(found) == len(expected), steps
    assert all(got in ALLOWED.get(wanted, wanted) for got, wanted in zip(found, expected, strict=True)), steps


def steps_in(tmp_path, text):
    (tmp_path / "notes.tex").write_text(text, encoding="utf-8")
    return check_notes(tmp_path / "notes.tex", jobs=1).steps


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (r"\[ \frac{1}{m} \cdot 2m \cdot R(h) = 3 R(h) = R(h) + 2R(h) \]", "3", "2"),
        (r"Let $u, v \in \mathbb{R}^d$. Then \[ \|u - v\|^2 = \|u\|^2 + 2 u^\top v + \|v\|^2 \]", "+", "-"),
        (r"For $x > 0$, \[ \ln x \geq x - 1 \]", r"\geq", r"\leq"),
    ],
)  # fmt: skip
def test_a_suggestion_mends_the_source(tmp_path, text, old, new):
    [fix] = [step.suggestion for step in steps_in(tmp_path, text) if step.is_flagged]
    assert (fix.old, fix.new) == (old, new)
    mended = text[: fix.column - 1] + new + text[fix.column - 1 + len(old) :]
    assert steps_in(tmp_path, mended)[0].verdict == "proved"


def test_a_proof_names_the_unproved_claim_that_it_rests_on(tmp_path):
    claim, step = steps_in(tmp_path, "We have\n\\[ R(h) \\le B. \\]\nHence\n\\[ 2R(h) + 1 \\le 2B + 1. \\]")
    assert (claim.verdict, step.verdict, step.rests_on) == ("unknown", "proved", (2,))


def test_running_text_is_checked(tmp_path):
    [step] = steps_in(tmp_path, r"Let $x > 0$. Recall that $1 - x \ge e^{-x}$.")
    assert step.inline and step.verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $0<p<1$ and $f(p) = p - p^2$. Then \[ f'(p) = 2p - 1, \] which vanishes at $p = 1/2$.",
        r"Newton's method for $x^2 = a$, with $x > 0$, has the error \[ x^2 - a = 2(x^2 - a) \]",
        r"Let $n, d > 0$. We have \[ d \le \sqrt{8/n}. \] Rearranging, \[ n \le 4/d^2 \]",
        r"Let $X_1, \dots, X_m$ be random variables and $S = \sum_{i=1}^m X_i$. Then \[ \mathbb{E}[S^2] = \mathbb{E}[S]^2 \]",
        r"For $x \in (0, 1)$, \[ 1 + x \approx 1 \]",
    ],
)  # fmt: skip
def test_the_context_proves_nothing_false(tmp_path, text):
    assert steps_in(tmp_path, text)[-1].verdict != "proved"


def test_equivalent_events_have_one_probability(tmp_path):
    [step] = steps_in(tmp_path, r"Let $Y$ be a random variable and $b > 1$. Then \[ P(Y \ge c) = P(b^Y \ge b^c) \]")
    assert step.verdict == "proved"


def test_the_base_of_an_induction_proves_nothing_of_its_step(tmp_path):
    words = "Der Fall $d = 0$ ist klar. " + "Danach betrachten wir den allgemeinen Schritt der Induktion. " * 3
    assert steps_in(tmp_path, words + r"\[ (d + 1)^2 = d^2 + 1 \]")[-1].verdict != "proved"


def test_the_answer_to_a_question_is_checked(tmp_path):
    [step] = steps_in(tmp_path, r"How many draws are needed? We get \[ \frac{\ln 0.1}{\ln 0.9} \approx 32 \]")
    assert step.verdict == "refuted"
