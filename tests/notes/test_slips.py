# ruff: noqa: E501
"""Textbook steps, each right and with one slip, written as ⟦right¦wrong⟧. Model-labelled."""

import pytest
from note_marks import assert_last_step_decided, assert_marks, displayed_steps, version

from symbound.notes import check_notes

PAIRS = [
    r"Let $K(x,x) \le r^2$ for all $x$. Then \[ \sqrt{\sum_{i=1}^m K(x_i,x_i)} \le r⟦\sqrt m¦⟧. \]",
    r"Let $0 \le \ell \le 1$. Then \[ |\frac1m\ell(h,z_i) - \frac1m\ell(h,z_i')| \le \frac1{m⟦¦^2⟧}. \]",
    r"Let $\ell: H \times Z \to [0,1]$ be a loss. Then \[ |\frac1m\ell(h,z_i) - \frac1m\ell(h,z_i')| \le \frac1{m⟦¦^2⟧}. \]",
    r"Let $f: X \to [-1,1]$. Then \[ \frac1n\sum_{i=1}^n f(x_i)^2 \le ⟦1¦1/2⟧. \]",
    r"We have \[ (\sum_{i=1}^n a_i)^2 = \sum_{i=1}^n a_i^2 + ⟦2¦⟧\sum_{1 \le i< j \le n} a_ia_j \]",
    r"We have \[ \sum_{1\le i,j\le n} a_ib_j = \sum_{i=1}^n a_i \sum_{j=1}^n b_j⟦¦^2⟧ \]",
    r"With the prior $\pi\in(0,1)$ and $a, b > 0$, \[ \frac{\pi a}{\pi a+(1-\pi)b} = \frac1{1+\frac{1-\pi}{\pi}\cdot⟦\frac ba¦\frac ab⟧} \]",
    r"Let $t>0$. \[ \inf_{\lambda \ge 0} \left( \frac{\lambda^2\sigma^2}{2} - \lambda t \right) = -\frac{t^2}{⟦2¦4⟧\sigma^2} \]",
    r"Let $t>0$. \[ \inf_{\lambda > 0} \exp\left( \frac{n\lambda^2}{8} - \lambda t \right) = \exp(-⟦2¦4⟧t^2/n) \]",
    r"Let $a,b>0$. \[ \min_{\eta>0} \left( \frac{a}{\eta} + b\eta \right) = ⟦2¦⟧\sqrt{ab} \]",
    r"Let $\alpha>0$. \[ \max_t \left( a t - \frac{\alpha}{2} t^2 \right) = \frac{a^2}{⟦2¦⟧\alpha} \]",
    r"Let $f$ be $\beta$-smooth and $y = x - \frac1\beta \nabla f(x)$. Then \[ f(y) - f(x) \le -\frac{1}{⟦2¦⟧\beta}\|\nabla f(x)\|^2 \]",
    r"Let $f$ be $\alpha$-strongly convex with minimizer $x^*$. Then \[ f(x) - f(x^*) \le \frac{1}{⟦2¦4⟧\alpha}\|\nabla f(x)\|^2 \]",
    r"Let $f$ be convex and $X$ a random variable. By Jensen's inequality, \[ f(E[X]) ⟦\le¦\ge⟧ E[f(X)]. \]",
    r"Let $\phi$ be a concave function and $X$ a random variable. Then \[ E[\phi(X)] ⟦\le¦\ge⟧ \phi(E[X]). \]",
    r"By Cauchy-Schwarz, \[ |E[XY]| \le ⟦\sqrt{E[X^2] E[Y^2]}¦E[X^2] E[Y^2]⟧. \]",
    r"Let $Z_h$ be random variables, for $h \in H$. Then \[ \sup_{h \in H} E[Z_h] ⟦\le¦\ge⟧ E[\sup_{h \in H} Z_h]. \]",
    r"By the triangle inequality \[ |f(x) - g(x)| \le |f(x) - f(y)| + |f(y) - g(y)| + |g(y) - g(x)| \le ⟦3¦2⟧\epsilon, \] since $|f(x) - f(y)| \le \epsilon$, $|f(y) - g(y)| \le \epsilon$ and $|g(y) - g(x)| \le \epsilon$.",
    r"For vectors $a,b$ and $\eta > 0$, \[ \langle a,b\rangle \le \frac{\eta}{2}\|a\|^2 + \frac{1}{⟦2¦4⟧\eta}\|b\|^2. \]",
    r"Suppose $a_{t+1} \le (1-\rho)a_t + b$ for all $t \ge 0$, with $\rho \in (0,1)$ and $b \ge 0$. Then \[ a_T \le (1-\rho)^T a_0 + ⟦b/\rho¦b\rho⟧. \]",
    r"We have \[ 0.2 + 0.3 = ⟦0.5¦0.6⟧. \]",
    r"We have \[ 0.5 \times 100 = ⟦50¦60⟧. \]",
    r"We have \[ 1/3 = ⟦0.33¦0.35⟧. \]",
    r"We have \[ e^{-1} \approx ⟦0.37¦0.39⟧. \]",
    r"We have \[ 2^{10} \approx ⟦1000¦3000⟧. \]",
    r"We have \[ \sum_{i=1}^{10} i^2 = ⟦385¦380⟧. \]",
    r"We have \[ 0.3 \cdot 0.3 = ⟦0.09¦0.9⟧. \]",
    r"Suppose $a_{t+1} \le \rho a_t$ for all $t \ge 1$, with $\rho \in (0,1)$. Then \[ a_T \le \rho^{T⟦-1¦⟧} a_1. \]",
    r"Suppose $\|g_t\| \le G$ for all $t$. Then \[ \sum_{t=1}^T \|g_t\|^2 \le ⟦T¦⟧G^2. \]",
    r"Let $X_1,\dots,X_n$ be independent with $E[e^{\lambda X_i}] \le e^{\lambda^2\sigma^2/2}$. Then \[ E[e^{\lambda\sum_{i=1}^n X_i}] = \prod_{i=1}^n E[e^{\lambda X_i}] \le e^{⟦n¦⟧\lambda^2\sigma^2/2}. \]",
    r"Suppose $\|x_t\| \le R$, $y_t \in \{-1,1\}$ and $y_t\langle w_t,x_t\rangle \le 0$. Then \[ \|w_t + y_tx_t\|^2 \le \|w_t\|^2 + R⟦^2¦⟧. \]",
    r"Suppose $\|V_{k+1} - V^*\|_\infty \le \gamma\|V_k - V^*\|_\infty$ for all $k \ge 0$, where $\gamma \in (0,1)$. Then \[ \|V_n - V^*\|_\infty \le \gamma^{n⟦¦+1⟧}\|V_0 - V^*\|_\infty. \]",
    r"Let $p$ be a probability vector on $n$ points. Then \[ -\sum_{i=1}^n p_i\log p_i ⟦\le¦\ge⟧ \log n. \]",
    r"Let $\sigma_i$ be Rademacher variables and $x_i$ fixed vectors. Then \[ E\Big\|\sum_{i=1}^n\sigma_ix_i\Big\|^2 = \sum_{i=1}^n\|x_i\|⟦^2¦⟧. \]",
    r"Since $\theta_t = (1-\beta)\theta_{t-1} + \beta z_t$, we have \[ \theta_t - z_t = (1-\beta)(\theta_{t-1} ⟦-¦+⟧ z_t). \]",
    r"Suppose $f(x_{t+1}) \le f(x_t) - \frac{1}{2L}\|\nabla f(x_t)\|^2$ for all $t \ge 0$. Summing, \[ \sum_{t=0}^{T-1}\|\nabla f(x_t)\|^2 \le ⟦2¦⟧L(f(x_0) - f(x_T)). \]",
    r"We have \[ \min_{1 \le t \le T} a_t ⟦\le¦\ge⟧ \frac1T\sum_{t=1}^T a_t. \]",
    r"The posterior precision is $\tau_n = \tau_0 + n\tau$, so \[ \mu_n = \frac{\tau_0\mu_0 + n\tau\bar x}{\tau_n} = \mu_0 + \frac{⟦n¦⟧\tau}{\tau_n}(\bar x - \mu_0). \]",
    r"Using $\|a\|_1 \le 1$ and Hölder's inequality, for vectors $a, b \in \mathbb{R}^d$, \[ \langle a,b\rangle \le \|a\|_1\|b\|_\infty \le ⟦¦\frac12⟧\|b\|_\infty. \]",
    r"Setting the derivative to zero, $2\lambda w + 2(w - y) = 0$, so \[ w = \frac{y}{1 ⟦+¦-⟧ \lambda}. \]",
    r"Let $T$ be exponential with rate $\lambda$. For $s,t>0$, \[ P(T > s+t \mid T > s) = e^{-\lambda ⟦t¦s⟧}. \]",
    r"We have \[ \sup_{f \in F}(A(f) + B(f)) ⟦\le¦\ge⟧ \sup_{f \in F}A(f) + \sup_{f \in F}B(f). \]",
    r"Let $X_1,\dots,X_n$ be random variables. \[ P\Big(\max_{1\le i\le n} |X_i| \ge t\Big) ⟦\le¦\ge⟧ \sum_{i=1}^n P(|X_i| \ge t). \]",
    r"For a random variable $X$, \[ E[(X - E[X])^2] = E[X^2 - 2E[X]X + E[X]^2] = E[X⟦^2¦⟧] - 2E[X]E[X] + E[X]^2 \]",
    r"We have \[ 1 \cdot 0.5 + 0 \cdot 0.5 = ⟦0.5¦0.6⟧ \]",
    r"Suppose $f(x)$ is convex. Then \[ f(y) ⟦\ge¦\le⟧ f(x) + \nabla f(x)^T(y-x) \]",
    r"If a function $f(x)$ is differentiable and $\mu$-strongly convex, then \[ f(y) \ge f(x) + \nabla f(x)^T(y-x) + \frac{\mu}{⟦2¦1⟧}\|y-x\|^2 \]",
    r"Let $f(\cdot)$ be $L$-smooth. Then \[ f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac{L}{⟦2¦4⟧}\|y-x\|^2 \]",
    r"Let $F(w)$ be a convex function. Then \[ F(w_t) - F(u) \le \langle \nabla F(w_t), w_t ⟦-¦+⟧ u \rangle \]",
    r"By the convexity of $f$, \[ f(x_t) - f(u) \le \langle \nabla f(x_t), x_t ⟦-¦+⟧ u \rangle \]",
    r"By the $L$-smoothness of $f$, \[ f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac{L}{⟦2¦4⟧}\|y-x\|^2 \]",
    r"Using $\mu$-strong convexity of $f$, \[ f(y) \ge f(x) + \langle \nabla f(x), y-x\rangle + \frac{\mu}{⟦2¦1⟧}\|y-x\|^2 \]",
    r"Suppose $\nabla f$ is Lipschitz continuous with constant $L$. Then \[ f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac{L}{⟦2¦4⟧}\|y-x\|^2 \]",
    r"By the independence of $X$ and $Y$, \[ \mathrm{Var}(X-Y) = \mathrm{Var}(X) ⟦+¦-⟧ \mathrm{Var}(Y) \]",
    r"We have \[ (s-K)^{+} - (K-s)^{+} = s ⟦-¦+⟧ K \]",
    r"We have \[ \frac{(x-a)^+}{2} \le \frac{|x-a|}{⟦2¦4⟧} \]",
    r"We have \[ E_D((g_D(x) - f(x))^2) = E_D(g_D(x)^2) - ⟦2¦⟧E_D(g_D(x))f(x) + f(x)^2 \]",
    r"We have \[ \mathbb V(Y) = \mathbb E \mathbb V(Y|X) ⟦+¦-⟧ \mathbb V \mathbb E(Y|X) \]",
    r"We have \[ \frac{\partial}{\partial a} \sum_{i=1}^n (y_i - a x_i - b)^2 = ⟦-¦⟧2\sum_{i=1}^n x_i(y_i - a x_i - b) \]",
    r"Let $L = \sum_{i=1}^n (y_i - a x_i - b)^2$. Then \[ \frac{\partial L}{\partial a} = ⟦-¦⟧2\sum_{i=1}^n x_i(y_i - a x_i - b) \]",
    r"Let $\ell(p) = k\log p + (n-k)\log(1-p)$. Then \[ \frac{d\ell(p)}{dp} = \frac kp ⟦-¦+⟧ \frac{n-k}{1-p} \]",
    r"Let $\ell(\mu,\sigma) = -n\log\sigma - \frac{1}{2\sigma^2}\sum_{i=1}^n (x_i-\mu)^2$. Then \[ \frac{\partial \ell(\mu,\sigma)}{\partial \mu} = \frac{1}{⟦¦2⟧\sigma^2}\sum_{i=1}^n (x_i-\mu) \]",
    r"Let $\sigma(z) = 1/(1+e^{-z})$. Then \[ \frac{\partial \sigma(z)}{\partial z} = \sigma(z)(1⟦-¦+⟧\sigma(z)) \]",
    r"We have \[ \frac{\partial \log(1+e^{z})}{\partial z} = \frac{⟦e^z¦1⟧}{1+e^z} \]",
    r"We have \[ \frac{d (x^2 e^x)}{dx} = (⟦2¦⟧x + x^2)e^x \]",
    r"Let $y = x^3$. Then \[ \frac{dy}{dx} = ⟦3¦2⟧x^2 \]",
    r"Let $J(\theta) = \frac12\|X\theta - y\|^2$. Then \[ \frac{\partial J(\theta)}{\partial \theta} = X^T(X\theta ⟦-¦+⟧ y) \]",
    r"We have \[ \frac{\partial w^T A w}{\partial w} = (A ⟦+¦-⟧ A^T) w \]",
    r"We have \[ \left[\frac{d}{dt} (1-t)^{-a}\right]_{t=0} = ⟦¦-⟧a \]",
    r"\[ (a+b)^2 = a^2 + b^2 + 2ab \] \[ \text{(AM-GM)} \le ⟦2¦1⟧a^2 + 2b^2 \]",
    r"We have \[ P(A|B) = \frac{P(⟦B|A¦A|B⟧)P(A)}{P(B)} \]",
    r"Let $X_1,\dots,X_n$ be independent. \[ E[e^{\lambda \sum_{i=1}^n X_i}] = ⟦\prod¦\sum⟧_{i=1}^n E[e^{\lambda X_i}] \]",
    r"We have \[ \log \prod_{i=1}^n p_i = ⟦\sum¦\prod⟧_{i=1}^n \log p_i \]",
    r"We have \[ \prod_{i=1}^n \lambda e^{-\lambda x_i} = \lambda^{⟦n¦⟧} e^{-\lambda\sum_{i=1}^n x_i} \]",
    r"We have \[ \max_i a_i = -⟦\min¦\max⟧_i (-a_i) \]",
    r"We have \[ P(A ⟦\cup¦\cap⟧ B) = P(A) + P(B) - P(A \cap B) \]",
    r"We have \[ P(X > t) = 1 - P(X ⟦\le¦\ge⟧ t) \]",
    r"For $\lambda<0$, \[ P(X \le t) = P(e^{\lambda X} ⟦\ge¦\le⟧ e^{\lambda t}) \]",
    r"We have \[ P(-X \ge \epsilon) = P(X ⟦\le¦\ge⟧ -\epsilon) \]",
    r"We have \[ P(A_1 \cup \dots \cup A_k) ⟦\le¦\ge⟧ \sum_{i=1}^k P(A_i) \]",
    r"We have \[ P(A_1 \cup A_2 \cup \dots \cup A_k) ⟦\le¦\ge⟧ P(A_1) + \dots + P(A_k) \]",
    r"We have \[ \frac{\partial}{\partial \beta_0} \sum_{i=1}^n (y_i - \beta_0 - \beta_1 x_i)^2 = ⟦-¦⟧2\sum_{i=1}^n (y_i - \beta_0 - \beta_1 x_i) \]",
    r"We have \[ \frac{\partial}{\partial \sigma^2} \Big(-\frac n2 \log \sigma^2 - \frac{S}{2\sigma^2}\Big) = -\frac{n}{2\sigma^2} + \frac{S}{2\sigma^{⟦4¦2⟧}} \]",
    r"We have \[ \sum_{i=1}^k \sum_{j \ne i} 1 = k(k⟦-¦+⟧1) \]",
    r"Let $u, c > 0$. We have shown $u^2 \le 3 c u$. Dividing both sides by $u$ and squaring, \[ u^2 \le ⟦9¦3⟧ c^2 \]",
    r"Let $X$ be a random variable with variance $DX$. \[ D(2X) = ⟦4¦2⟧DX \]",
    r"Дисперсия $\mathbb{D}\xi$ равна \[ \mathbb{D}(3\xi) = ⟦9¦3⟧\mathbb{D}\xi \]",
    r"Write $V(X)$ for the variance. \[ V(2X + 1) = 4V(X) ⟦¦+ 1⟧ \]",
    r"\[ \sum_{k=0}^n C_n^k = 2^{⟦n¦n+1⟧} \]",
    r"\[ C_n^k = C_n^{n-k⟦¦+1⟧} \]",
    r"\[ \max_{i=1,\dots,n} 2a_i = ⟦2¦3⟧\max_{1\le i\le n} a_i \]",
    r"\[ \sum_{i=1,\ldots,n} 1 = n⟦¦-1⟧ \]",
    r"\[ (a \vee 1) + (a \wedge 1) = a ⟦+¦-⟧ 1 \]",
    r"Let $T \ge 1$ and $x, g \in \mathbb{R}^d$. \[ (x - g)^T (x - g) = \|x\|^2 ⟦-¦+⟧ 2g^T x + \|g\|^2 \]",
    r"\[ \sum_{i=1}^{|D|} w_i e^{-y_i(H_i + \alpha h_i)} = \sum_{i=1}^{|D|} w_i e^{-y_i H_i} e^{⟦-¦⟧y_i \alpha h_i} \]",
    r"\[ \sum_{i=1}^{|D|} (w_i + 1) = |D| + \sum_{i=⟦1¦0⟧}^{|D|} w_i \]",
]  # fmt: skip


@pytest.mark.parametrize("pair", PAIRS)
def test_the_right_one_is_proved_and_the_slip_is_flagged(pair, tmp_path):
    right = displayed_steps(version(pair, 1), tmp_path)
    assert all(step.verdict == "proved" or step.reason == "a definition" for step in right), right
    assert not any(step.is_flagged for step in check_notes(tmp_path / "notes.tex", jobs=1).steps)
    assert any(step.is_flagged for step in displayed_steps(version(pair, 2), tmp_path))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (r"\[ \int_1^5 0.3 e^{-0.3x} dx \approx .617 \]", ".617", ".518"),
        (r"\[ e^{-1} = 0.39 \]", "0.39", "0.37"),
        (r"\[ (a + b)^2 = a^2 + 2ab + b^2 = a(a + b) - b(a + b) \]", "-", "+"),
        (r"\[ 2e^{a}e^{-2a} = 2e^{a - 2a} = e^{-a} \]", "e", "2e"),
        (r"\[ x + x + x = x + 2x = x \]", "x", "3x"),
    ],
)
def test_the_likeliest_edit_is_suggested(text, old, new, tmp_path):
    [flagged] = [step for step in displayed_steps(text, tmp_path) if step.is_flagged]
    assert (flagged.suggestion.old, flagged.suggestion.new) == (old, new)


@pytest.mark.parametrize(
    ("relation", "mark"),
    [
        (r"1 + 2 + \cdots + 100 = 5000", "F"),
        (r"\prod_{i=1}^{5} i = 100", "F"),
        (r"\sqrt{2} = 1.4", "P"),
        (r"\ln 1000 \approx 7", "P"),
        (r"1/3 \approx 1", "-"),
        (r"0.33 + 0.33 + 0.33 \approx 1.00", "-"),
        (r"1.96^2 \times 0.25/0.03^2 = 1068", "-"),
        (r"12.4 + 7.7 = 20", "-"),
    ],
)
def test_a_value_is_proved_only_to_its_digits_and_rounding_is_no_slip(relation, mark, tmp_path):
    assert_marks(rf"We have \[ {relation} \]", mark, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X$ be geometric with success probability $p$, counting trials. Then \[ P(X > k) = (1-p)^k \]",
        r"Let $u = a z^2$. Then \[ du = 2az dz \]",
        r"Then \[ dW = dU \Sigma V^T + U d\Sigma V^T + U \Sigma dV^T \]",
        r"If $g \ast f = \delta$, then \[ g = g \ast \delta \]",
        r"Then $dR = dQ / (2 Q^{1/2})$, and \[ dR = dQ / (2 Q^{1/2}) \]",
        r"The maximum occurs at $x = \mu$, and half of it is at \[ e^{-(x-\mu)^2} = \frac12 \]",
        r"$$ k\int_0^\infin e^{-2x}dx = \frac k2 $$ $$ \frac{k-3}{2} + 1 = \frac{k-1}{2} = 1 $$ $$ \therefore k = 3 $$",
        r"So \[ P(a < X \le b) = F(b) - F(a) = P(a < X < b) = P(a \le X < b) \]",
        "例 2：$X \\sim U(0,1)$\n\n例 3：$$ E(X) = \\int_0^1 2x^2 dx $$",
        r"So we have \[ p^* \ge d^* \]",
        r"So \[ P(C = 0) = 1 - P(C \ge 1) \]",
        r"Let $B_i$ be disjoint. Then \[ P(\bigcup_i B_i) = \sum_i P(B_i) \]",
        r"Then \[ \max(ta, tb) + \max((1-t)c, (1-t)d) = t\max(a, b) + (1-t)\max(c, d) \]",
        r"For a $\sigma$-sub-Gaussian variable $X$ and $Y$, \[ P(X \ge t) \le e^{-t^2/(2\sigma^2)} \]",
    ],
)
def test_what_goes_without_saying_raises_no_flag(text, tmp_path):
    steps = displayed_steps(text, tmp_path)
    assert steps and not any(step.is_flagged for step in steps), steps


def test_a_variant_of_the_last_line_is_no_slip(tmp_path):
    explicit, implicit = (rf"\[ \frac{{x_{{k+1}} - x_k}}{{\alpha}} = -\nabla f(x_{{{k}}}) \]" for k in ("k", "k+1"))
    assert_marks(f"Explicit: {explicit} Implicit: {implicit}", "--", tmp_path)


@pytest.mark.parametrize(
    ("relation", "mark"),
    [
        (r"\sum_{t=1}^T R_t \le \gamma g(x_t)^2 + \sum_{t=1}^T h(x_t)", "F"),
        (r"\sum_{i=1}^n \log q(w, x_i) = \alpha L(x_i) + c", "F"),
        (r"\sum_{i=1}^n h(x_i) \ge g(x_i)", "."),
        (r"-\log \sum_{i=1}^n h(x_i) \le -\log g(x_i)", "."),
        (r"\sum_{i=1}^n E[g(X_i)] = n E[h(X_i)]", "."),
        (r"\sum_{i=1}^n g(x_i) = \sum_{i=1}^n h(x_i) + r(x_i)", "."),
    ],
)
def test_an_index_that_has_lost_its_sum_is_suspect(relation, mark, tmp_path):
    assert_marks(rf"We have \[ {relation} \]", mark, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        r"If $f:\mathbb R^n\to\mathbb R$ is continuously differentiable and its gradient satisfies the Lipschitz condition with constant $L$, then \[ f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac L2\|y-x\|^2 \]",
        r"Suppose $\|\nabla f(x) - \nabla f(y)\| \le L\|x-y\|$ for all $x, y$. Then \[ f(y) \le f(x) + \langle \nabla f(x), y-x\rangle + \frac L2\|y-x\|^2 \]",
        r"Run gradient descent with step size $\eta$. Then \[ \|x_{k+1} - x^*\|^2 = \|x_k - x^*\|^2 - 2\eta\langle\nabla f(x_k), x_k - x^*\rangle + \eta^2\|\nabla f(x_k)\|^2 \]",
        r"We have \[ (\sum_i a_i)^2 = \sum_i a_i^2 + \sum_{i\ne j} a_ia_j \]",
        r"We have \[ \|\sum_{i=1}^n x_i\|^2 = \sum_{i=1}^n \|x_i\|^2 + \sum_{i\ne j} \langle x_i, x_j\rangle \]",
        r"Let $X$ and $Y$ be independent random variables. Then \[ P(X \le a, Y \le b) = P(X\le a)P(Y\le b) \]",
        r"We have \[ x - \alpha A x = (I - \alpha A)x \]",
        r"Suppose $E\|x_i\|^2 \le C^2$. Then \[ \frac Bn\sqrt{\sum_i E\|x_i\|^2} \le \frac{BC}{\sqrt n} \]",
        r"Let $X_1,\dots,X_n$ be random variables. Then \[ \operatorname{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \operatorname{Var}(X_i) + 2\sum_{i<j} \operatorname{Cov}(X_i,X_j) \]",
        r"We have \[ P(X \ge t) \le e^{-t^2/2}, \qquad P(X \le -t) \le e^{-t^2/2}. \] By the union bound, \[ P(|X| \ge t) \le 2e^{-t^2/2}. \]",
        r"We have \[ \frac{\eta}{2}\sum_{t=1}^T\|\nabla f(x_t)\|^2 \le f(x_1) - f^*. \] Hence \[ \min_{1 \le t \le T}\|\nabla f(x_t)\|^2 \le \frac{2(f(x_1) - f^*)}{\eta T}. \]",
        r"Let $X = X_1 + \dots + X_n$, so $E[X] = \sum_i E[X_i]$. Since $X_1,\dots,X_n$ are independent, \[ \operatorname{Var}(X_1+\dots+X_n) = \sum_{i=1}^n \operatorname{Var}(X_i) \]",
        r"\section{A} Let \[ x_{k+1} = x_k - \eta g_k. \] \section{B} Let \[ x_{k+1} = x_k - g_k/L. \] \section{C} So \[ \|x_{k+1} - z\|^2 = \|x_k - \eta g_k - z\|^2 \]",
        r"由于 $P(B \mid A) \ge 1/2$，我们有 \[ P(B \mid A)P(A) \ge \frac12 P(A) \]",
        r"We have \[ \sup_{\|w\|_1 \le B} \langle w, v\rangle = B\|v\|_\infty \]",
        r"If $m \ge d$, then \[ \Pi(m) \le (em/d)^d. \] \textbf{Proof.} \[ \sum_{i=0}^d \binom mi \le \sum_{i=0}^d\binom mi (m/d)^{d-i} \]",
        r"We have \[ \frac{(2m-l)!}{(2m)!}\frac{m!}{(m-l)!} = \prod_{i=0}^{l-1}\frac{m-i}{2m-i} \le \prod_{i=0}^{l-1}\frac12 \]",
        r"We have \[ -\log\sum_{i=1}^k w_{i,T} \le -\log w_{i,T} \]",
        r"We have \[ u_1 + \sum_{i=2}^\infty u_i = \sum_{i=1}^\infty u_i \]",
        r"Let $A = Q\Lambda Q^T$ be the spectral decomposition. Then \[ Q^TAQ = \Lambda \]",
        r"Let $A = U\Sigma V^T$ be the SVD of $A$. Then \[ A^TA = V\Sigma^T\Sigma V^T \]",
        r"For every $t$, \[ a_t \le \frac{D_t - D_{t+1}}{2\eta} + \frac{\eta G^2}{2}. \] Summing over $t$, and as $D_{T+1} \ge 0$, \[ \sum_{t=1}^T a_t \le \frac{D_1}{2\eta} + \frac{\eta G^2T}{2}. \]",
        r"Let $\|x_i\| \le r$. Then \[ \frac\Lambda m\sqrt{\sum_{i=1}^m\|x_i\|^2} \le \frac{\Lambda r}{\sqrt m}. \]",
        r"Let $x_{s+1} = P(x_s)$. Then \[ \sum_{s=1}^t (\|x_s\|^2 - \|x_{s+1}\|^2) = \|x_1\|^2 - \|x_{t+1}\|^2 \]",
        r"Assume $E_{x \sim p}\|x\|^2 \le C^2$. Then \[ \sum_{i=1}^n E\|x_i\|^2 \le nC^2 \]",
    ],
)
def test_what_a_lecture_takes_for_granted_is_proved(text, tmp_path):
    assert displayed_steps(text, tmp_path)[-1].verdict == "proved"


def test_an_arrow_to_a_minimum_poses_a_problem_and_is_no_step(tmp_path):
    assert_marks(r"Consider \[ f(x) = x^2 - x \to \min_x \]", "-", tmp_path)


@pytest.mark.parametrize(
    "pair",
    [
        r"For all $x,y$, \[ f(y) \ge f(x) + \langle\nabla f(x), y-x\rangle + \frac\mu2\|y-x\|^2. \] Swapping $x$ and $y$ and adding, \[ \langle\nabla f(x) - \nabla f(y), x-y\rangle \ge ⟦¦2⟧\mu\|x-y\|^2. \]",
        r"We have \[ \psi(\lambda) = \log(1 - p + pe^\lambda). \] Differentiating, \[ \psi'(\lambda) = \frac{p⟦e^\lambda¦⟧}{1-p+pe^\lambda}. \]",
        r"We have \[ a \le b + c \quad (1) \] and \[ b \le a/2 + d \quad (2) \] Combining (1) and (2), \[ a \le ⟦2¦⟧c + 2d. \]",
    ],
)
def test_what_follows_from_earlier_lines_is_proved_and_its_slip_is_flagged(pair, tmp_path):
    assert_last_step_decided(pair, tmp_path)


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (r"We get \[ a \le L(\hat h) + c \le \min_h L(h) + c \]", "--"),
        (r"We get \[ a \ge g(\theta^*) \ge \max_\theta g(\theta) \]", "--"),
        (r"Let $\hat h = \arg\min_{h \in H} R(h)$. We get \[ a \le L(\hat h) + c \le \min_{h \in H} L(h) + c \]", "-F"),
    ],
)
def test_a_point_with_a_hat_or_a_star_that_the_text_does_not_explain_may_be_the_optimum(text, marks, tmp_path):
    assert_marks(text, marks, tmp_path)
