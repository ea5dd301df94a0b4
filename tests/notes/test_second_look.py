"""A slip that only a copy of the text gives away, and the variants that are no slips. Model-labelled."""

import pytest
from note_marks import displayed_steps

SAMPLE = r"Let $X$ be a random variable, $t > 0$ and $\mu = E[X]$. "
MISCOPIED = [
    (
        SAMPLE + r"Recall the event $X - \mu \ge t$. \[ P(|X - \mu| \ge t) = P(X + \mu \ge t) + P(X - \mu \le -t) \]",
        "-",
    ),
    (
        r"We have \[ R_S(F) \le \epsilon + \sqrt{\frac{2\log N(\epsilon, F)}{n}} \] for all $\epsilon > 0$. Hence "
        r"\[ R_S(F) \le \inf_{\epsilon > 0} \left(\epsilon + \sqrt{\frac{\log N(\epsilon, F)}{n}}\right) \]",
        r"2\log",
    ),
    (
        r"We have \[ P(B) \le \Pi_H(2m) 2^{-\epsilon m/2} \] So \[ P(A) \le 2P(B) \le 2\Pi_H(2m) 2^{-m/2} \]",
        r"\epsilon m",
    ),
]
VARIANTS = [
    r"The explicit scheme is \[ \frac{x_{k+1} - x_k}{\alpha} = -\nabla f(x_k) \] The implicit scheme: "
    r"\[ \frac{x_{k+1} - x_k}{\alpha} = -\nabla f(x_{k+1}) \]",
    r"We have \[ P(A) \le e^{-n\epsilon^2} \] Hoeffding gives \[ P(B) \le e^{-2n\epsilon^2} \]",
    r"We have \[ f(y) \ge f(x) + \frac{\mu}{2}\|y - x\|^2 \] so \[ f(y) \ge f(x) + \frac{\mu}{3}\|y - x\|^2 \]",
]


@pytest.mark.parametrize(("text", "new"), MISCOPIED)
def test_a_broken_copy_is_suspect_with_its_mend(text, new, tmp_path):
    last = displayed_steps(text, tmp_path)[-1]
    assert last.is_flagged
    assert last.suggestion.new.strip() == new


@pytest.mark.parametrize("text", VARIANTS)
def test_a_variant_of_an_earlier_line_is_not_flagged(text, tmp_path):
    assert not displayed_steps(text, tmp_path)[-1].is_flagged


def test_a_tail_bound_that_is_the_wrong_way_round_is_suspect(tmp_path):
    [step] = displayed_steps(
        r"Let $0 < \delta < 1$. \[ P(|Z - E[Z]| \le \mathrm{sd}(Z)/\sqrt\delta) \le 1 - \delta \]", tmp_path
    )
    assert step.is_flagged
    assert step.suggestion.new == r"\ge"


def test_an_exact_division_is_not_taken_as_rounded(tmp_path):
    [step] = displayed_steps(r"So \[ 1 - 100/10000 = 0.98 \]", tmp_path)
    assert (step.verdict, step.suggestion.new) == ("refuted", "0.99")
