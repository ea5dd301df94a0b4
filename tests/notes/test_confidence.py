# ruff: noqa: E501
"""From a tail bound to what holds with probability 1 - delta. A slip is written as ⟦right¦wrong⟧. Model-labelled."""

import pytest
from note_marks import assert_last_step_decided, assert_marks, displayed_steps, passages, version


@pytest.mark.parametrize(
    "pair",
    [
        r"For all $\epsilon > 0$ we have \[ \Pr[\exists h \in H: |\hat R(h) - R(h)| \ge \epsilon] \le 2|H|e^{-2m\epsilon^2}. \] Hence with probability at least $1-\delta$, for all $h \in H$, \[ R(h) \le \hat R(h) + \sqrt{\frac{\ln|H| + \ln(2/\delta)}{⟦2¦4⟧m}}. \]",
        r"We have \[ \Pr[\sup_{h \in H} |\hat L(h) - L(h)| > t] \le 2|H|e^{-2nt^2}. \] Thus, with probability at least $1-\delta$, \[ \sup_{h\in H} |\hat L(h) - L(h)| \le \sqrt{\frac{\ln(2|H|/\delta)}{⟦2n¦2n^2⟧}}. \]",
        r"We have \[ \Pr[|\bar X - \mu| > t] \le \frac{\sigma^2}{nt^2}. \] Thus, with probability at least $1-\delta$, \[ |\bar X - \mu| \le ⟦\frac{\sigma}{\sqrt{n\delta}}¦\frac{\sigma}{n\sqrt{\delta}}⟧. \]",
        r"We have \[ \Pr[|\bar X - \mu| > \epsilon] \le 2e^{-2n\epsilon^2}. \] So to have error at most $\epsilon$ with probability at least $1-\delta$, it suffices that \[ n \ge \frac{\ln(2/\delta)}{⟦2\epsilon^2¦2\epsilon⟧}. \]",
        r"We have \[ \Pr[|\bar X - \mu| > \epsilon] \le 2e^{-2n\epsilon^2}. \] Setting the right-hand side equal to $\delta$ gives \[ \epsilon = \sqrt{\frac{\ln(⟦2¦1⟧/\delta)}{2n}}. \]",
        r"We have \[ \Pr[Z \ge t] \le \exp\left(-\frac{t^2}{2(v + bt/3)}\right). \] Thus, with probability at least $1-\delta$, \[ Z \le \sqrt{⟦2¦⟧v\ln(1/\delta)} + \frac{2b}{3}\ln(1/\delta). \]",
        r"Hoeffding's inequality gives \[ P\left(\left|\frac1n\sum_{i=1}^n X_i - \mu\right| \ge t\right) \le 2\exp\left(-\frac{2nt^2}{(b-a)^2}\right), \] where $a < b$. In other words, with probability at least $1 - \delta$, \[ \left|\frac1n\sum_{i=1}^n X_i - \mu\right| \le (b-a)\sqrt{\frac{\log(2/\delta)}{⟦2¦8⟧n}}. \]",
        r"By McDiarmid's inequality, \[ P(\Phi(S) - E[\Phi(S)] \ge \epsilon) \le e^{-2m\epsilon^2}. \] So with probability at least $1-\delta/2$, the following holds: \[ \Phi(S) \le E[\Phi(S)] + \sqrt{\frac{\log\frac{⟦2¦1⟧}{\delta}}{2m}}. \]",
        r"For any $\epsilon>0$, \[ P(S_n - n\mu \ge n\epsilon) \le e^{-2n\epsilon^2}. \] Hence, w.p. $\ge 1-\delta$, \[ S_n \le n\mu + \sqrt{\frac{n \log(1/\delta)}{⟦2¦8⟧}}. \]",
        r"We have \[ P(R(\hat h) > \epsilon) \le |H| e^{-\epsilon m}. \] With probability at least $1-\delta$, \[ R(\hat h) \le \frac1m\left(\ln|H| ⟦+¦-⟧ \ln\frac1\delta\right). \]",
        r"We have \[ P(|\hat p - p| \le t) \ge 1 - 2e^{-2nt^2}. \] So \[ |\hat p - p| \le \sqrt{\frac{\log(2/\alpha)}{⟦2¦8⟧n}} \] holds with probability at least $1-\alpha$.",
        r"We have \[ P(|\hat p - p| > \epsilon) \le 2e^{-2n\epsilon^2}. \] If $n \ge \frac{\ln(2/\delta)}{⟦2¦4⟧\epsilon^2}$, then with probability at least $1-\delta$, \[ |\hat p - p| \le \epsilon. \]",
        r"We have \[ P(\max_i X_i > t) \le n e^{-t^2/(2\sigma^2)}. \] So with probability at least $1-1/n$, \[ \max_i X_i \le ⟦2¦⟧\sigma\sqrt{\ln n}. \]",
        r"We have \[ P(\hat\mu_a \le \mu_a - \epsilon) \le e^{-n\epsilon^2/2}. \] So with probability at least $1-\delta$, \[ \mu_a \le \hat\mu_a + \sqrt{\frac{⟦2¦⟧\ln(1/\delta)}{n}}. \]",
        r"我们有 \[ P(|\hat E(h) - E(h)| \ge \epsilon) \le 2\exp(-2m\epsilon^2). \] 因此下式以至少 $1-\delta$ 的概率成立： \[ |\hat E(h) - E(h)| \le \sqrt{\frac{\ln(2/\delta)}{⟦2¦4⟧m}} \]",
        r"We have \[ P(|\hat p - p| > \epsilon) \le 2e^{-2n\epsilon^2}. \] For this to be at most $\delta$ we need \[ n \ge \frac{\ln(⟦2¦1⟧/\delta)}{2\epsilon^2}. \]",
        r"Setting $|H|e^{-\epsilon m} \le \delta$ and solving for $m$ gives \[ m \ge \frac{1}{\epsilon}(\ln|H| ⟦+¦-⟧ \ln(1/\delta)). \]",
        r"We have \[ P(S \ge t) \le e^{-2t^2/n}. \] Hence \[ P(S/n \ge \epsilon) \le e^{-2n⟦¦^2⟧\epsilon^2}. \]",
        r"We have \[ P(|X| \ge t) \le 2e^{-t^2}. \] Equivalently, \[ P(|X| < t) \ge 1 - ⟦2¦⟧e^{-t^2}. \]",
        r"For each $h$, \[ P(|Z_h| > \epsilon) \le 2e^{-2m\epsilon^2}. \] By the union bound over the finite class $H$, \[ P(\exists h \in H: |Z_h| > \epsilon) \le 2⟦|H|¦⟧e^{-2m\epsilon^2}. \]",
        r"For each $i$, \[ P(X_i > t) \le e^{-t^2/2}. \] By the union bound, \[ P(\max_{1\le i\le n} X_i > t) \le ⟦n¦⟧e^{-t^2/2}. \]",
        r"We have \[ P(M > t) \le ne^{-t^2/2}. \] Setting $t = \sqrt{2\log(n/\delta)}$, \[ P(M > \sqrt{2\log(n/\delta)}) \le \delta⟦¦/n⟧. \]",
        r"We have \[ P(M > t) \le ne^{-t^2/2}. \] Hence \[ P(M > \sqrt{⟦2¦⟧\log(n/\delta)}) \le \delta. \]",
        r"We have \[ P(|\hat\mu - \mu| > t) \le 2e^{-2nt^2}. \] Hence \[ P(|\hat\mu - \mu| \le \sqrt{\frac{\log(2/\delta)}{⟦2¦4⟧n}}) \ge 1 - \delta. \]",
        r"We have \[ P(|\hat\mu - \mu| > t) \le 2e^{-2nt^2}. \] Hence \[ P(|\hat\mu - \mu| > \sqrt{2\log T/n}) \le 2T^{-⟦4¦8⟧}. \]",
        r"With probability at least $1-\delta/2$, \[ \Phi \le E[\Phi] + \epsilon. \] With probability at least $1-\delta/2$, \[ E[\Phi] \le 2\hat R + 2\epsilon. \] So with probability at least $1-\delta$, \[ \Phi \le 2\hat R + ⟦3¦2⟧\epsilon. \]",
    ],
)
def test_a_tail_bound_is_turned_round(pair, tmp_path):
    assert_last_step_decided(pair, tmp_path)


@pytest.mark.parametrize(
    "pair",
    [
        r"Let $X_1,\dots,X_n$ be i.i.d. random variables in $[0,1]$ with mean $\mu$, and $\bar X = \frac1n\sum_{i=1}^n X_i$. With probability at least $1-\delta$, \[ |\bar X - \mu| \le \sqrt{\frac{\ln(2/\delta)}{⟦2¦8⟧n}}. \]",
        r"By Hoeffding's inequality, with probability at least $1-\delta$, \[ |\bar X - \mu| \le \sqrt{\frac{\ln(⟦2¦1⟧/\delta)}{2n}}. \]",
        r"With probability at least $1-\delta$, for all $h \in H$, \[ R(h) \le \hat R(h) + \sqrt{\frac{\log|H| ⟦+¦-⟧ \log(2/\delta)}{2m}}. \]",
        r"With probability at least $1-\delta$, for all $h \in H$, \[ R(h) \le \hat R_S(h) + \sqrt{\frac{\log|H| + \log(2/\delta)}{2m⟦¦^2⟧}}. \]",
    ],
)
def test_with_no_tail_in_the_text_a_mean_is_held_against_hoeffding_and_is_not_proved(pair, tmp_path):
    assert_marks(version(pair, 1), "-", tmp_path)
    assert_marks(version(pair, 2), "F", tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        r"With probability at least $1-\delta$, for all consistent $h \in H$, \[ R(h) \le \hat R(h) + \frac{\log|H| + \log(1/\delta)}{m}. \]",
        r"With probability at least $1-\delta$, \[ R(\hat h) - R(h^*) \le \frac{2\log(|H|/\delta)}{m}. \]",
        r"With probability at least $1-\delta$, \[ \theta - \hat\theta \le \frac{\log(1/\delta)}{n}. \]",
        r"For all $\epsilon > 0$ we have \[ \Pr[|\hat R(h) - R(h)| \ge \epsilon] \le 2e^{-2m\epsilon^2}. \] Hence with probability at least $1-\delta$, \[ R(h) \le \hat R(h) + \sqrt{\frac{\ln(1/\delta)}{2m}}. \]",
    ],
)
def test_a_fast_rate_or_one_side_of_the_event_is_no_slip(text, tmp_path):
    assert not displayed_steps(text, tmp_path)[-1].is_flagged


@pytest.mark.parametrize("text", passages("unlikely"))
def test_what_the_tail_does_not_give_is_not_proved(text, tmp_path):
    assert displayed_steps(text, tmp_path)[-1].verdict != "proved"


def test_a_theorem_rests_on_the_tail_bound_in_its_proof(tmp_path):
    pair = r"\begin{theorem} With probability at least $1-\delta$, for every $h \in H$, \[ |L(h) - \hat L(h)| \le \sqrt{\frac{\ln(2|H|/\delta)}{⟦2¦4⟧n}}. \] \end{theorem} \begin{proof} By the union bound, $P(\exists h \in H: |\hat L(h) - L(h)| > \epsilon) \le 2|H|e^{-2n\epsilon^2}$. Now solve. \end{proof}"
    [step] = displayed_steps(version(pair, 1), tmp_path)
    assert step.verdict == "proved" and step.rests_on and "for every epsilon" in step.assumed[0]


def test_the_edit_that_gives_exactly_the_risk_is_suggested(tmp_path):
    text = r"So \[ P(X > t) \le e^{-2nt^2}. \] With probability at least $1-\delta$, \[ X \le \sqrt{\frac{\ln(1/\delta)}{4n}}. \]"
    suggestion = displayed_steps(text, tmp_path)[-1].suggestion
    assert (suggestion.old, suggestion.new) == ("4", "2")
