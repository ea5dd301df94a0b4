# ruff: noqa: E501
"""What an earlier statement gives at other values, and where that must stop. Model-labelled."""

import pytest
from note_marks import assert_marks, displayed_steps, passages

FOLLOWING = [
    (
        r"We have \[ f(y) \ge f(x) + \nabla f(x)^T(y-x) + \frac{\mu}{2}\|y-x\|^2 \; \forall x, y \in \mathbb{R}^n \] So \[ f(x^*) \ge f(x) + \nabla f(x)^T(x^*-x) + \frac{\mu}{2}\|x^*-x\|^2 \]",
        ".P",
    ),
    (
        r"We have \[ \|\nabla f(x)\|^2 \ge 2\mu (f(x) - f^*) \] So \[ f(x_k) - f^* \le \frac{1}{2\mu}\|\nabla f(x_k)\|^2 \]",
        ".P",
    ),
    (
        r"We have \[ P(\hat R(h) - R(h) \ge \epsilon) \le e^{-2m\epsilon^2} \] and \[ P(\hat R(h) - R(h) \le -\epsilon) \le e^{-2m\epsilon^2} \] So \[ P(|\hat R(h) - R(h)| \ge \epsilon) \le 2e^{-2m\epsilon^2} \]",
        "..P",
    ),
    (
        r"We have \[ P(|\hat R(h) - R(h)| \ge \epsilon) \le 2e^{-2m\epsilon^2} \] To have it for all $h \in H$, we use the union bound: \[ \sum_{h \in H} P(|\hat R(h) - R(h)| \ge \epsilon) \le 2|H| e^{-2m\epsilon^2} \]",
        ".P",
    ),
    (r"We have \[ P(X \ge t) \le e^{-t^2/2} \] Hence \[ P(X \ge \sqrt{2\ln(1/\delta)}) \le \delta \]", ".P"),
    (
        r"We have \[ P(\sup_h |L(h) - \hat L(h)| \ge \epsilon) \le 2|H|e^{-2n\epsilon^2} \] Hence \[ P(2\sup_h |L(h) - \hat L(h)| \ge \epsilon) \le 2|H|e^{-n\epsilon^2/2} \]",
        ".P",
    ),
    (r"We know \[ E[Z] = np \] So \[ P(|Z - E[Z]| \ge t) = P(|Z - np| \ge t) \]", ".P"),
    (
        r"We know \[ \sum_{t=1}^T (\Phi_{t+1} - \Phi_t) \ge \eta A - T\eta^2/8 \] and \[ \Phi_{T+1} - \Phi_1 \le \eta B + \log k \] So \[ \eta B + \log k \ge \eta A - T\eta^2/8 \]",
        "..P",
    ),
    (
        r"We have \[ P(\frac1n\langle\sigma, v\rangle \ge t) \le e^{-nt^2/2} \] So \[ P(\exists v \in Q: \frac1n\langle\sigma,v\rangle\ge t) \le |Q| e^{-nt^2/2} \]",
        ".P",
    ),
    (r"We have \[ P(E_1) \le e^{-T} \] and \[ P(E_2) \le e^{-T} \] So \[ P(E_1 \cup E_2) \le 2e^{-T} \]", "..P"),
    (
        r"We have \[ \|x_{t+1} - x^*\|^2 \le (1-\frac\alpha\beta)\|x_t - x^*\|^2 \] So \[ \|x_{t+1} - x^*\|^2 \le (1-\frac\alpha\beta)^t\|x_1 - x^*\|^2 \]",
        ".P",
    ),
    (
        r"Let $0<\alpha<\beta$ and $a_{t+1} = (1-\frac\alpha\beta) a_t$ with $a_t \ge 0$. We have \[ a_{t+1} \le (1-\frac\alpha\beta) a_t \le (1-\frac\alpha\beta)^t a_1 \le e^{-t\alpha/\beta} a_1 \]",
        "PP.",
    ),
    (
        r"Let $0<\alpha<\beta$. We have \[ \|x_{t+1} - x^*\|^2 \le (1-\frac\alpha\beta)\|x_t - x^*\|^2 \le (1-\frac\alpha\beta)^t\|x_1 - x^*\|^2 \]",
        ".P",
    ),
    (
        r"We have \[ f(x_{k+1}) \le f(x^*) + \frac L2(\|x_k-x^*\|^2 - \|x_{k+1}-x^*\|^2) \] Summing, \[ \sum_{i=1}^k (f(x_i) - f(x^*)) \le \frac L2(\|x_0-x^*\|^2 - \|x_k-x^*\|^2) \]",
        ".P",
    ),
    (
        r"We have \[ E[e^{\lambda Z}] \le e^{\lambda^2 \sigma^2/2} \] So for $t > 0$ \[ P(Z \ge t) \le e^{-t^2/(2\sigma^2)} \]",
        ".P",
    ),
    (
        r"We have \[ |L(h) - \hat L(h)| \le \epsilon \quad \forall h \in H \] Let $\hat h = \arg\min_{h\in H} \hat L(h)$ and $h^* \in H$. Then \[ L(\hat h) - L(h^*) \le 2\epsilon \]",
        ".P",
    ),
    (
        r"We have \[ |L(h) - \hat L(h)| \le \epsilon \quad \forall h \in H \] Then \[ L(\hat h) - \hat L(\hat h) + \hat L(h^*) - L(h^*) \le 2\epsilon \]",
        ".P",
    ),
    (
        r"We have \[ P(X \ge \sqrt{\ln(1/\delta)}) \le \delta \] Replacing $\delta$ by $\delta/2$, we get \[ P(X \ge \sqrt{\ln(2/\delta)}) \le \delta/2 \]",
        ".P",
    ),
    (
        r"We have \[ P(X \ge \sqrt{\ln(1/\delta)}) \le \delta \] Replacing $\delta$ by $\delta/2$, we get \[ P(X \ge \sqrt{\ln(2/\delta)}) \le \delta/4 \]",
        ".F",
    ),
    (
        r"We have \[ R \le \hat R + \sqrt{\ln(1/\delta)/(2n)} \] Replacing $\delta$ with $\delta/|H|$, we get \[ R \le \hat R + \sqrt{\ln(|H|/\delta)/(2n)} \]",
        ".P",
    ),
    (r"We have \[ g(x) \le x^2 + c \] Substituting $a + b$ for $x$, we get \[ g(a+b) \le (a+b)^2 + c \]", ".P"),
    (
        r"For $\lambda > 0$ we have \[ E[e^{\lambda X}] \le e^{\lambda^2/2} \] So for $t>0$ \[ P(X \ge t) \le e^{-t^2/2} \]",
        ".P",
    ),
]
NOT_FOLLOWING = [
    r"我们希望 $X - Y \le \epsilon$ 成立。 \[ P(X - Y > \epsilon) \le e^{-n\epsilon} \]",
    r"\subsection{a} An example is \[ f(x) = x^2 \] \subsection{b} Assume that $f$ is smooth. Then \[ f(y) \le 2f(y) \]",
    r"For every $x$ in the ball, \[ f(x) \le g(x) \] So \[ f(x_0) \le g(x_0) \]",
    r"For every feasible $x$, \[ f(x) \le g(x) \] So \[ f(x_0) \le g(x_0) \]",
    r"For interior points, \[ f(x) \le g(x) \] So \[ f(x_0) \le g(x_0) \]",
    r"If the point is misclassified, \[ f(x) \le g(x) \] So \[ f(x_0) \le g(x_0) \]",
    r"Near the optimum, \[ \|\nabla f(x)\|^2 \ge 2\mu (f(x) - f^*) \] So \[ f(x_0) - f^* \le \frac{1}{2\mu}\|\nabla f(x_0)\|^2 \]",
    r"Locally, \[ \|\nabla f(x)\|^2 \ge 2\mu (f(x) - f^*) \] So \[ f(x_0) - f^* \le \frac{1}{2\mu}\|\nabla f(x_0)\|^2 \]",
    r"For every $x$ close to $x^*$, \[ \|\nabla f(x)\|^2 \ge 2\mu (f(x) - f^*) \] So \[ f(x_0) - f^* \le \frac{1}{2\mu}\|\nabla f(x_0)\|^2 \]",
    r"At a stationary point, \[ f(x) \le g(x) \] So \[ f(x_0) \le g(x_0) \]",
    r"We have \[ f(x) \le g(x) \] on the boundary. So \[ f(x_0) \le g(x_0) \]",
    r"We have \[ P(X \ge t) \le e^{-t^2/2} \] as $t \to \infty$. Hence \[ P(X \ge 1) \le e^{-1/2} \]",
    r"\begin{theorem} For any $h \in H$ and $\epsilon > 0$, \[ P(|\hat L(h) - L(h)| \ge \epsilon) \le 2e^{-2n\epsilon^2} \] \end{theorem} \section{b} Let $\hat h \in H$ and $\epsilon>0$. Then \[ P(|\hat L(\hat h) - L(\hat h)| \ge \epsilon) \le 2e^{-2n\epsilon^2} \]",
    r"\begin{algorithmic} \State $w = 0$ \For{$t=1$ to $T$} \State update $w$ \EndFor \end{algorithmic} Then \[ \|w\|^2 \le 0 \]",
    r"\begin{algorithm} \caption{Perceptron} $M = 0$\; run\; \end{algorithm} Then \[ M\gamma^2 \le 0 \]",
    r"Let $\epsilon = \sqrt{\ln(1/\delta)/(2n)}$. Replacing $\delta$ by $\delta/2$, we get \[ 2n\epsilon^2 = \ln(1/\delta) \]",
    r"Let $f$ be concave on $[0,1]$. Then \[ f(\frac{3+5}{2}) \ge \frac{f(3)+f(5)}{2} \]",
    r"Let $f$ be convex on $[0,1]$. Then \[ f(4) \le \frac{f(3)+f(5)}{2} \]",
    r"Consider the event $\{x \ge a\}$. Then \[ x + 1 \ge a \]",
    r"Then \[ d(xy) = y\,dx \]",
    r"So \[ d(x^2) = x\,dx \]",
    r"Let $x$ be the minimiser of $g$. We have \[ g(x) \le c \] So \[ g(x_k) \le c \]",
    r"At the final point $x$ we have \[ g(x) \le c \] So \[ g(x_0) \le c \]",
    r"The algorithm returns $x$. We have \[ g(x) \le c \] So \[ g(x_0) \le c \]",
    r"There is a $h$ such that \[ L(h) \le \epsilon \] So \[ L(h') \le \epsilon \]",
    r"There exists $x \in C$ with \[ g(x) \le c \] So \[ g(x_0) \le c \]",
    r"For some $x$ we have \[ g(x) \le c \] So \[ g(x_0) \le c \]",
    r"Pick $x$ so that \[ g(x) \le c \] So \[ g(x_0) \le c \]",
    r"We have \[ |L(h) - \hat L(h)| \le \epsilon \] So \[ |L(\hat h) - \hat L(\hat h)| \le \epsilon \]",
    r"Fix $h \in H$. We have \[ P(|L(h) - \hat L(h)| \ge \epsilon) \le 2e^{-2n\epsilon^2} \] So \[ P(|L(h_S) - \hat L(h_S)| \ge \epsilon) \le 2e^{-2n\epsilon^2} \]",
    r"For $0 < t \le 1$ we have \[ P(X \ge t) \le e^{-t^2} \] So \[ P(X \ge 5) \le e^{-25} \]",
    r"For $t$ close to zero we have \[ P(X \ge t) \le e^{-t^2} \] So \[ P(X \ge 5) \le e^{-25} \]",
    r"We have \[ P(X \ge t) \le e^{-t^2} \] for $t \le \sigma$. So \[ P(X \ge 5) \le e^{-25} \]",
    r"We have \[ P(X \ge t) \le e^{-t^2}. \] This holds for $t \le \sigma$. So \[ P(X \ge 5) \le e^{-25} \]",
    r"We have \[ P(X \ge t) \le e^{-t^2} \] So \[ P(X \ge -5) \le e^{-25} \]",
    r"We have \[ E e^{\lambda X} \le e^{\lambda^2/2} \] for $|\lambda| < 1/b$. So for $t>0$ \[ P(X \ge t) \le e^{-t^2/2} \]",
    r"For $\lambda > 0$ we have \[ E[e^{\lambda X}] \le e^{\lambda^2/2} \] So for $t>0$ \[ P(-X \ge t) \le e^{-t^2/2} \]",
    r"Suppose that $f(x) < 0$. Then \[ f(x_0) < 0 \]",
    r"Suppose that $f(x) \le f(y)$. Then \[ f(x') \le f(y) \]",
    r"Let $g(a) > 0$ and $g(b) < 0$. Then \[ g(a_n) > 0 \]",
    r"Suppose $w_i > 0$ for the chosen $i$. Then \[ \sum_{i=1}^n w_i \ge w_i \]",
    r"We have \[ f(x) \ge f(x^*) + c \] So \[ f(x^*) \ge f(x^*) + c \]",
    r"We have \[ f(x^+) \le f(x) \] So \[ f(x^+) \le f(x^*) \]",
    r"We have \[ f(y) \le f(x) \] So \[ f(y) \le f(x_0) \]",
    r"We have \[ \mu(a) \le \mu^* - \Delta \] So \[ \mu(a^*) \le \mu^* - \Delta \]",
    r"We have \[ f(x) - f^* \le \epsilon \] So \[ f(x_0) - f^* \le \epsilon \]",
    r"Let $N_0 = 0$ and $1 \le a_t \le K$. Then \[ \sum_{t=0}^{T-1} (N_t^{a_t})^{-1/2} = \sum_{t=0}^{T-1} \sum_{k=1}^K \mathbf{1}\{a_t = k\} (N_t^k)^{-1/3} \]",
]
ALONE = [
    (
        r"So \begin{align} \frac1n \|z\|\|s\| &\le \epsilon. &&\text{(since $\|z\|\le \sqrt{n}\epsilon$ and $\|s\| \le \sqrt{n}$)} \end{align}",
        "P",
    ),
    (r"So \begin{align} ab &\le 6 &&\text{(since $0 \le a\le 2$ and $0 \le b \le 3$)} \end{align}", "P"),
    (
        r"So \begin{align} \langle a - b, s\rangle &\le \|z\|\|s\| &&\text{($z := a - b$, Cauchy-Schwarz)} \end{align}",
        "P",
    ),
    (r"Let $X \in \mathbb R^{n\times d}$ and $w \in \mathbb R^d$. So \[ |Xw|^2 = w^TX^TXw \]", "P"),
    (r"Let $x, y \in \mathbb R^d$. So \[ |x+y| \le |x|+|y| \]", "P"),
    (r"Let $x, y \in \mathbb R^d$. So \[ |x+y|^2 = |x|^2 - 2x^Ty + |y|^2 \]", "F"),
    (
        r"Let $f$ be convex, $x_i \in \Omega$ and $\gamma_i>0$. Then \[ f(\frac1n\sum_{i=1}^n x_i) \le \frac1n\sum_{i=1}^n f(x_i) \]",
        "P",
    ),
    (r"Let $X$ be a Bernoulli random variable with probability of success $p$. Then \[ 1 - P(X = 0) = p \]", "P"),
    (r"Let $t > 0$. So \[ \int_0^\infty x f_x(x) dx \ge \int_t^\infty x f_x(x) dx \]", "P"),
    (r"So \[ E_{S \sim D^m}[\frac1m\sum_{i=1}^m \ell(x_i)] = \frac1m\sum_{i=1}^m E_{x_i \sim D^m}[\ell(x_i)] \]", "."),
    (
        r"So \[ \exp(-2n^2 \epsilon^2/\sum_{i=1}^n (b_i-a_i)^2) = \exp(-2n\epsilon^2) \] since we can set $a_i = 0, b_i = 1$.",
        "P",
    ),
    (
        r"Let $Z$ be a random variable and $0<\delta\le 1$. Then \[ P(|Z - E[Z]| \le \mathrm{sd}(Z)/\sqrt{\delta}) \ge 1 - \delta \]",
        "P",
    ),
    (r"Let $X$ be a random variable and $t>0$. Then \[ P(|X - E[X]| \ge t \sigma_X) \le 1/t^2 \]", "P"),
    (
        r"Let $f$ be convex. Then \[ f\left(\sum_{s=1}^t \frac{2s}{t(t+1)} x_s\right) \le \sum_{s=1}^t \frac{2s}{t(t+1)} f(x_s) \]",
        "P",
    ),
    (
        r"Let $f$ be $\alpha$-strongly convex. Then \[ f\left(\frac1t\sum_{s=1}^t x_s\right) \le \frac1t\sum_{s=1}^t f(x_s) \]",
        "P",
    ),
    (
        r"Let $f$ be convex and $\gamma_i>0$. Then \[ f\left(\frac{\sum_{i=1}^n \gamma_i x_i}{\sum_{i=1}^n \gamma_i}\right) \le \frac{\sum_{i=1}^n \gamma_i f(x_i)}{\sum_{i=1}^n\gamma_i} \]",
        "P",
    ),
    (
        r"Let $f$ be $\alpha$-strongly convex and $\beta$-smooth with minimizer $x^*$. Then \[ \|x-x^*\|^2 - \frac2\beta \nabla f(x)^T(x-x^*) + \frac{1}{\beta^2}\|\nabla f(x)\|^2 \le (1-\frac\alpha\beta)\|x-x^*\|^2 \]",
        "P",
    ),
    (r"So \[ \sum_{s=1}^t (s(s-1) a_s - s(s+1) a_{s+1}) = -t(t+1) a_{t+1} \]", "P"),
    (
        r"So \[ \frac{2}{t(t+1)}\sum_{s=1}^{t}\left(sf(x^{*}) + \frac{L^{2}}{\alpha} +  \frac{\alpha}{4}(s(s-1)\|x_{s}-x^{*}\|^{2} - s(s+1)\|x_{s+1} - x^{*}\|^{2}) \right) = \frac{2}{t(t+1)}\sum_{s=1}^{t}sf(x^{*}) + \frac{2L^{2}}{\alpha(t+1)} - \frac{\alpha}{2}\|x_{t+1} - x^{*}\|^{2} \]",
        "P",
    ),
    (
        r"Let $|x_i - y_i| \le \epsilon/\sqrt p$ for each $i$. Then \[ \sqrt{\sum_{i=1}^p |x_i - y_i|^2} \le \sqrt{p \frac{\epsilon^2}{p}} \]",
        "P",
    ),
    (
        r"So \[ \sum_{i=0}^d \binom{m-1}{i} + \sum_{i=0}^{d-1}\binom{m-1}{i} = \sum_{i=0}^d \left(\binom{m-1}{i} + \binom{m-1}{i-1}\right) \]",
        "P",
    ),
    (r"So \[ \sum_{i=0}^d \left(\binom{m-1}{i} + \binom{m-1}{i-1}\right) = \sum_{i=0}^d \binom{m}{i} \]", "P"),
    (r"Let $1 \le l \le m$. So \[ \prod_{i=0}^{l-1}\frac{m-i}{2m-i} \le \prod_{i=0}^{l-1} \frac12 \]", "P"),
    (r"Let $X_0, \ldots, X_{n-1}$ be independent. Then \[ E[\prod_{i=0}^{n-1} X_i] = \prod_{i=0}^{n-1} E[X_i] \]", "P"),
    (
        r"Let $X_1, \ldots, X_{n}$ be independent with $a_i \le X_i \le b_i$. Then \[ \frac{1}{n^2}\sum_{i=1}^n Var(X_i) \le \frac{1}{n^2}\sum_{i=1}^{n} (b_i-a_i)^2 \]",
        "P",
    ),
    (
        r"Let $X_1, \ldots, X_{n}$ be independent with $a_i \le X_i \le b_i$, and $S = \sum_{i=1}^n X_i$. Then \[ P(S - E[S] \ge \epsilon) \le e^{-2\epsilon^2/\sum_{i=1}^n (b_i-a_i)^2} \]",
        "P",
    ),
    (
        r"So \[ \frac1n \langle v, \sigma\rangle + \frac1n\langle z,\sigma\rangle \le \frac1n \langle v, \sigma\rangle + \frac1n\|z\|\|\sigma\| \]",
        "P",
    ),
    (
        r"So \[ E_\sigma[\sup_{h \in H} \frac1n\sum_{i=1}^n \frac{1 - h(x_i)y_i}{2}\sigma_i] = \frac12 E_\sigma[\frac1n\sum_{i=1}^n\sigma_i + \sup_{h\in H}\frac1n\sum_{i=1}^n -h(x_i)y_i\sigma_i] \]",
        "P",
    ),
    (
        r"So \[ E_{z,z',\sigma}[\sup_{f\in F}\frac1n\sum_{i=1}^n\sigma_i(f(z_i)-f(z_i'))] \le E_{z,z',\sigma}[\sup_{f\in F}\frac1n\sum_{i=1}^n\sigma_i f(z_i) + \sup_{f\in F}\frac1n\sum_{i=1}^n-\sigma_i f(z'_i)] \]",
        "P",
    ),
    (
        r"So \[ E_{z,z'}E_\sigma[\sup_{f\in F}\frac1n\sum_{i=1}^n\sigma_i(f(z_i)-f(z_i'))] \le E_{z,z',\sigma}[\sup_{f\in F}\frac1n\sum_{i=1}^n\sigma_i f(z_i) + \sup_{f\in F}\frac1n\sum_{i=1}^n-\sigma_i f(z'_i)] \]",
        "P",
    ),
    (
        r"So \[ \sup_{f\in F}\left(\frac1n\sum_{j=1}^n f(z_j) - \frac1n\sum_{j=1, j\ne i}^n f(z_j) - \frac{f(z_i')}{n}\right) = \sup_{f\in F}\frac1n(f(z_i) - f(z_i')) \]",
        "P",
    ),
    (
        r"Suppose that $0 \le f(z) \le 1$ for all $f \in F$. Then \[ \sup_{f\in F}\frac1n(f(z_i) - f(z_i')) \le \frac1n \]",
        "P",
    ),
    (r"So \[ \sup_{\|w\|_2 \le B} w^T v = B\|v\|_2 \]", "P"),
    (r"Let $E\|x_i\|^2 \le C^2$. Then \[ \frac Bn\sqrt{\sum_{i=1}^n E\|x_i\|^2} \le \frac{BC}{\sqrt n} \]", "P"),
    (r"Let $f$ be a density. Then \[ \int_0^\infty x f(x) dx = \int_0^t x f(x) dx + \int_t^\infty x f(x) dx \]", "P"),
    (
        r"So \[ E[\sum_{t=1}^T\sum_{a=1}^N \Delta_a 1[a_t = a]] = \sum_{a=1}^N \Delta_a E[\sum_{t=1}^T 1[a_t = a]] \]",
        "P",
    ),
    (
        r"Let $v \in \mathbb{R}^n$. So \[ P(\frac1n\langle\sigma, v\rangle \ge t) \le P(\exists u \in Q: \frac1n\langle\sigma,u\rangle\ge t) + P(\frac1n\langle\sigma, v\rangle \ge t) \]",
        "P",
    ),
    (r"Let $w_i > 0$ and $1 \le i \le k$. So \[ -\log(\sum_{i=1}^k w_i) \le -\log w_i \]", "P"),
    (r"So \[ \sum_{q=1}^n (T(q-1) + T(n-q)) = 2\sum_{q=0}^{n-1} T(q) \]", "P"),
    (r"So \[ E[((a - \bar a) x)^2] = x^2 E[(a-\bar a)^2] \]", "P"),
    (r"So \[ \|Xw\|^2 = \mathrm{Tr}(X w w^T X^T) \]", "P"),
    (r"Let $X$ be Bernoulli with parameter $p$. Then \[ 1 - P(X = 0) = p \]", "P"),
    (r"So \[ P(A) = P(A \cap B) + P(A \cap B^c) \]", "P"),
    (r"Let $A \subseteq B$. Then \[ P(A) \le P(B) \]", "P"),
    (r"Let $X \in [0,1]$ be a random variable. Then \[ -\log E[e^{-\eta X}] \ge \eta E[X] - \eta^2/8 \]", "P"),
    (r"Let $A$ be symmetric. Then \[ \frac12 (Qx + z)^T A (Qx+z) = \frac12 x^TQ^TAQx + \frac12 z^TAz + z^TAQx \]", "P"),
    (
        r"Let $A \in \mathbb{S}^d_{++}$. Then \[ \frac12 (x + z)^T A (x+z) = \frac12 x^TAx + \frac12 z^TAz + z^TAx \]",
        "P",
    ),
    (
        r"\begin{algorithmic} \State $w_{t+1} = w_t - \eta g_t$ \end{algorithmic} Then \[ w_{t+1} - w_t = -\eta g_t \]",
        "P",
    ),
    (
        r"Let $\epsilon = \sqrt{\ln(1/\delta)/(2n)}$. Replacing $\delta$ by $\delta/2$, we get \[ 2n\epsilon^2 = \ln(2/\delta) \]",
        ".",
    ),
    (r"Assume that $\|\nabla f(x)\| \le G$. Then \[ \eta^2 \|\nabla f(x_t)\|^2 \le \eta^2 G^2 \]", "P"),
    (r"So \[ |{\cal F}| + |{\cal F}| = 2|{\cal F}| \]", "P"),
    (r"So \[ \Bbb E[2X] = 2\Bbb E[X] \]", "P"),
    (r"So \[ \sup_{f\in\cal F} 2 g(f) = 2 \sup_{f \in \cal F} g(f) \]", "P"),
    (r"So \[ \cal V(n) + \it L(n) = \it L(n) + \cal V(n) \]", "P"),
    (r"So \[ 2\mleft(a + b\mright) = 2a+2b \]", "P"),
    (r"So \[ {\operatorname{d}_{\rm TV}^{}\mleft({p,q}\mright)}^2 \ge 0 \]", "P"),
    (r"So \[ {\lVert p-q{\rVert}}_2 \le {\lVert p{\rVert}}_2 + {\lVert q{\rVert}}_2 \]", "P"),
    (r"So \[ |xy| = |x||y| \]", "P"),
    (r"So \[ E[(|X|+|Y|)|X+Y|^{2}] = E[|X||X+Y|^{2}] + E[|Y||X+Y|^{2}] \]", "P"),
    (r"So \[ \pr(A \cup B) \le \pr(A) + \pr(B) \]", "P"),
    (r"So \[ E[\mathbb{1}_{[X > 0]}] = P(X > 0) \]", "P"),
    (r"So \[ f(E[X]) + f'(E[X])(E[X] - E[X]) + f'(E[X]) = f(E[X]) + f'(E[X]) \]", "P"),
    (r"So \[ E[|XY|] \le \sqrt{E[X^2]E[Y^2]} \]", "P"),
    (r"So \[ \max_{i \in [T]} a_i \ge \frac1T\sum_{i=1}^T a_i \]", "P"),
    (r"So \[ \frac1T\sum_{i=1}^T a_i \ge \min_{i \in [T]} a_i \]", "P"),
    (r"So \[ \frac12\sum_{i=1}^k E[|X_i|] \le \frac12\sum_{i=1}^k \sqrt{E[X_i^2]} \]", "P"),
    (
        r"Let $X_1,\dots,X_n$ be independent with $a_i \le X_i \le b_i$. So \[ e^{-\lambda t}\prod_{i=1}^n E[e^{\lambda (X_i - E[X_i])}] \le e^{-\lambda t}\prod_{i=1}^n e^{\lambda^2(b_i-a_i)^2/8} \]",
        "P",
    ),
    (
        r"Let $X_1, \ldots, X_{n}$ be independent with $a_i \le X_i \le b_i$. Then \[ \frac{1}{n^2}\sum_{i=1}^n Var(X_i) \le \frac{1}{n^2}\sum_{i=1}^{n} (b_i-a_i)^2 \]",
        "P",
    ),
    (r"So \[ \ln(1+t) = t - \frac12 t^2 + \frac13 t^3 - \cdots \]", "P"),
    (r"So \[ \ln(1+t) = t - \frac12 t^2 + \frac16 t^3 - \cdots \]", "F"),
    (r"So \[ e^x = 1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \dots \]", "P"),
    (r"So \[ \cosh x = 1 + \frac{x^2}{2!} + \frac{x^4}{4!} + \ldots \]", "P"),
    (r"So \[ \cosh x = 1 + \frac{x^2}{2!} - \frac{x^4}{4!} + \ldots \]", "F"),
    (r"So \[ \frac1{1+t} = 1 - t + t^2 - t^3 + \cdots \]", "P"),
    (r"So \[ \sum_{t=1}^{T} t^{-2} \le 1 + \int_1^{T} \frac1{x^2} dx \]", "P"),
    (r"So \[ \int_0^\infty x p(x) dx \ge \int_\epsilon^\infty x p(x) dx \]", "P"),
    (r"So \[ \int_\epsilon^\infty x p(x) dx \ge \epsilon\int_\epsilon^\infty p(x) dx \]", "P"),
    (r"So \[ \int_0^\infty x f(x) dx = \int_0^t x f(x) dx + \int_t^\infty x f(x) dx \]", "P"),
    (r"So \[ \int_0^\infty x f(x) dx = \int_0^t x f(x) dx - \int_t^\infty x f(x) dx \]", "F"),
    (
        r"Let $X$ be a random variable with $E[X] = 0$ and $a \le X \le b$. Then \[ E[e^{\lambda X}] \ge e^{\lambda^2(b-a)^2/8} \]",
        "F",
    ),
]


@pytest.mark.parametrize(("text", "marks"), FOLLOWING)
def test_an_earlier_claim_is_used_at_the_values_of_a_step(text, marks, tmp_path):
    assert_marks(text, marks, tmp_path)


@pytest.mark.parametrize("text", passages("general"))
def test_a_verdict_says_that_it_took_a_line_at_other_values(text, tmp_path):
    last = displayed_steps(text, tmp_path)[-1]
    assert last.verdict == "proved"
    assert any(cue in fact for fact in last.assumed for cue in (", for every ", ", at ", ", with ")), last.assumed


@pytest.mark.parametrize("text", NOT_FOLLOWING + passages("particular"))
def test_what_is_said_of_one_value_proves_nothing_of_another(text, tmp_path):
    assert displayed_steps(text, tmp_path)[-1].verdict != "proved"


@pytest.mark.parametrize(("text", "marks"), ALONE)
def test_a_usual_step_is_judged_in_its_usual_notation(text, marks, tmp_path):
    assert_marks(text, marks, tmp_path)
