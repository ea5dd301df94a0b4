# ruff: noqa: E501
"""Best values, best bounds, and how many rounds are enough. A slip is written as ⟦right¦wrong⟧. Model-labelled."""

import pytest
from note_marks import assert_last_step_decided, displayed_steps


@pytest.mark.parametrize(
    "pair",
    [
        r"We have \[ f(x_T) - f^* \le \frac{LR^2}{2T}. \] So to reach accuracy $\epsilon$ it suffices to take \[ T \ge \frac{LR^2}{⟦2¦4⟧\epsilon}. \]",
        r"We have \[ f(\bar x) - f^* \le \frac{GD}{\sqrt T}. \] So to reach accuracy $\epsilon$ we need \[ T \ge \frac{G^2D^2}{\epsilon⟦^2¦⟧} \] iterations.",
        r"We have \[ \|x_t - x^*\|^2 \le e^{-t/\kappa} R^2. \] The right-hand side is at most $\epsilon$ as soon as \[ t \ge \kappa \log⟦\frac{R^2}{\epsilon}¦\frac{\epsilon}{R^2}⟧. \]",
        r"We have \[ R_T \le \frac{\ln N}{\eta} + \frac{\eta T}{8}. \] Optimizing over $\eta$ yields \[ R_T \le \sqrt{\frac{T \ln N}{⟦2¦4⟧}}. \]",
        r"We have \[ R_T \le \frac{\ln N}{\eta} + \frac{\eta T}{8}. \] The best choice is \[ \eta = \sqrt{\frac{⟦8¦2⟧\ln N}{T}}. \]",
        r"For all $\lambda > 0$, \[ P(X \ge t) \le e^{-\lambda t + \lambda^2\sigma^2/2}. \] Minimizing over $\lambda$, \[ P(X \ge t) \le e^{-t^2/(⟦2¦⟧\sigma^2)}. \]",
        r"For all $\lambda > 0$, \[ P(X \ge t) \le e^{-\lambda t + \lambda^2\sigma^2/2}. \] The exponent is minimized at \[ \lambda = \frac{t}{⟦¦2⟧\sigma^2}. \]",
        r"For all $s > 0$, \[ E[\max_i X_i] \le \frac{\log n}{s} + \frac{s\sigma^2}{2}. \] Optimizing in $s$, we conclude \[ E[\max_i X_i] \le \sigma\sqrt{⟦2¦⟧\log n}. \]",
        r"The log-likelihood is \[ \ell(p) = k\log p + (n-k)\log(1-p). \] Setting the derivative to zero gives \[ \hat p = \frac{k}{n⟦¦-k⟧}. \]",
        r"The log-likelihood is \[ \ell(\lambda) = n\log\lambda - \lambda S. \] Setting $\ell'(\lambda) = 0$ we get \[ \lambda = ⟦\frac nS¦\frac Sn⟧. \]",
        r"Let \[ g(\eta) = \frac{a}{\eta} + b\eta, \] with $a,b>0$. It is minimised by \[ \eta^* = \sqrt{⟦a/b¦b/a⟧}. \]",
        r"The log-likelihood is \[ \ell(\lambda) = n\log\lambda - \lambda \sum_{i=1}^n x_i. \] Setting $\ell'(\lambda) = 0$ we get \[ \hat\lambda = \frac{⟦n¦1⟧}{\sum_{i=1}^n x_i}. \]",
        r"We have \[ \frac{\partial \ell}{\partial \mu} = \frac1{\sigma^2}\sum_{i=1}^n (x_i - \mu). \] Setting this to zero, we obtain \[ \hat\mu = \frac1{n⟦¦-1⟧}\sum_{i=1}^n x_i. \]",
        r"We have \[ \frac{\partial Z}{\partial \alpha} = -(1-\epsilon)e^{-\alpha} + \epsilon e^{\alpha}. \] Setting it to $0$ gives \[ \alpha = ⟦\frac12¦⟧\ln\frac{1-\epsilon}{\epsilon}. \]",
        r"Let $\epsilon \in (0,1)$ and \[ Z = (1-\epsilon)e^{-\alpha} + \epsilon e^{\alpha}. \] This is minimised by \[ \alpha = \frac12\ln⟦\frac{1-\epsilon}{\epsilon}¦\frac{\epsilon}{1-\epsilon}⟧. \]",
        r"We have \[ \nabla J(w) = 2X^T(Xw - y) + 2\lambda w. \] Setting the gradient to zero gives \[ w = (X^TX ⟦+¦-⟧ \lambda I)^{-1}X^Ty. \]",
        r"Let \[ g(x) = x(1-x). \] The maximum is at \[ x = \frac1{⟦2¦3⟧}. \]",
        r"Let \[ f(w) = \sum_{i=1}^n (y_i - wx_i)^2. \] The first-order condition gives \[ w^* = \frac{\sum_{i=1}^n x_iy_i}{\sum_{i=1}^n x_i⟦^2¦⟧}. \]",
        r"We have \[ \mathrm{MSE} \le h^4 + \frac{1}{nh}. \] Taking $h = n^{-1/5}$, \[ \mathrm{MSE} \le 2n^{-⟦4¦6⟧/5}. \]",
    ],
)
def test_the_right_choice_is_proved_and_a_wrong_one_flagged(pair, tmp_path):
    assert_last_step_decided(pair, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        r"The Lagrangian is \[ L = \sum_k N_k \log\pi_k + \lambda(1 - \sum_k\pi_k). \] Setting the derivative to zero gives \[ \pi_k = N_k/N. \]",
        r"The Lagrangian is \[ L = x^2 + y^2 + \lambda(1 - x - y). \] Setting the derivatives to zero gives \[ x = 1/2. \]",
        r"Let \[ f(x,y) = x^2 + xy + y^2 - 3x. \] Setting the gradient to zero gives \[ x = 2. \]",
        r"Let \[ f(x,y) = x^2 + xy + y^2 - 3x. \] The minimum is at \[ x = 2. \]",
        r"The derivative is \[ U(p) = \frac kp - \frac{n-k}{1-p}. \] Setting the derivative to zero gives \[ \hat p = k/n. \]",
        r"We have \[ \frac{\partial \ell}{\partial \sigma} = -\frac n\sigma + \frac{S}{\sigma^3}. \] Setting it to zero gives \[ \sigma = \sqrt{S/n}. \]",
        r"Let \[ g(x) = x^2 - 4x. \] On $[0,1]$ the minimum is at \[ x = 1. \]",
        r"Let \[ g(x) = x^2 - 4x, \quad 0 \le x \le 1. \] The minimum is at \[ x = 1. \]",
        r"Let \[ g(x) = x^3 - 3x. \] There is a local minimum at \[ x = 1. \]",
        r"Let \[ g(x) = x^3 - 3x. \] The local maximum is at $x = -1$. \[ 1 = 1 \]",
        r"We have \[ R \le \frac{D^2}{2\eta} + \frac{\eta G^2T}{2}. \] The best we can do without knowing $G$ is \[ \eta = D/\sqrt T. \]",
        r"We have \[ R \le \frac{\ln N}{\eta} + \eta T/2. \] To minimise this up to constants, take \[ \eta = \sqrt{\ln N/T}. \]",
        r"We have \[ R \le \frac{\ln N}{\eta} + \eta T/2. \] Tuning $\eta$ gives \[ R \le 2\sqrt{T\ln N}. \]",
        r"Let \[ \ell(\theta) = n\log\theta - \theta S. \] The maximum value is \[ \ell = n\log(n/S) - n. \]",
        r"Let \[ f(x) = x^2 - 2x. \] We minimise it by gradient descent, starting from \[ x = 5. \]",
        r"Let \[ f(x) = x^2 - 2x. \] To find the minimum, first let $x = 0$. \[ 1 = 1 \]",
        r"Let \[ f(x) = x^2 - 2x. \] To minimise it we substitute \[ x = u + 1. \]",
        r"The loss is \[ L(w) = (w - 3)^2 + \lambda w^2. \] With no penalty the minimiser is \[ w = 3. \]",
        r"We have \[ L = \ln x + \ln(1 - x). \] The largest allowed value is \[ x = 0.9. \]",
    ],
)
def test_a_value_that_is_not_said_to_be_the_very_best_raises_no_flag(text, tmp_path):
    assert not any(step.is_flagged for step in displayed_steps(text, tmp_path))
