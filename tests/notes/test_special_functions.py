# ruff: noqa: E501
"""Notes with trigonometry, Γ and Φ, model-labelled: P proved, R refuted, D undefined; `-` neither proved nor an alarm."""

import pytest
from note_marks import assert_marks

from symbound.notes import check_notes

VERDICTS = {"P": {"proved"}, "R": {"refuted"}, "D": {"undefined"}, "-": {"unknown", "skipped"}}
DOCUMENTS = {
    "half angle": (r"For real $\theta$, \[ 1 - \cos\theta = 2\sin^2\frac{\theta}{2} \le \frac{\theta^2}{2} \]", "PP"),
    "a lost two": (r"For real $x$ and $y$, \[ \cos(x-y) + \cos(x+y) = \cos x\cos y \]", "R"),
    "double angle": (r"Hence \[ 2\sin x\cos x = \sin 2x \le 1 \]", "PP"),
    "inverse": (r"Let $t > 0$. Then \[ \frac{\pi}{2} - \tan^{-1} t = \arctan\frac1t \le \frac1t \]", "PP"),
    "secant": (r"Let $0 < x < \pi/2$. Then \[ \frac{d}{dx}\tan x = \sec^2 x = 1 + \tan^2 x \]", "PP"),
    "an unknown angle": (r"Then \[ \langle u, v\rangle = \|u\|\|v\|\cos\theta \le \|u\|\|v\| \]", "-P"),
    "complex": (r"By Euler, \[ e^{i\theta} = \cos\theta + i\sin\theta \]", "-"),
    "degrees": (r"Hence \[ \cos 60^\circ = \frac12 \] and \[ \sin(90) = 1 \]", "--"),
    "erf": (r"For $x \ge 0$, \[ 1 - \operatorname{erf}(x) = \mathrm{erfc}(x) \le e^{-x^2} \]", "PP"),
    "normal": (r"Let $\Phi$ be the standard normal distribution function and $t \ge 0$. Then \[ \Phi(-t) = 1 - \Phi(t) \le e^{-t^2/2} \]", "PP"),
    "normal, wrong": (r"Let $t \ge 0$. Then \[ 1 - \Phi(t) \le e^{-t^2}, \] where $\Phi$ is the cdf of $N(0,1)$.", "R"),
    "by its company": (r"Let $t > 0$. Then \[ 1 - \Phi(t) \le \frac{1}{t\sqrt{2\pi}} e^{-t^2/2} \]", "P"),
    "a potential": (r"Let $\Phi$ be the potential. Then \[ \Phi(t) \le 1 \] and \[ \Phi(t) + \Phi(-t) = 2 \]", "--"),
    "unexplained": (r"Hence \[ \Phi(t) \le 1 \] and \[ \Gamma(m) \le 2^m \]", "--"),
    "taken back": (r"Let $\Phi$ be the standard normal cdf. \[ \Phi(t) \le 1 \] \section{Boosting} Now let $\Phi$ denote the potential. Then \[ \Phi(s) \le 1 \]", "P-"),
    "redefined": (r"Let $\Phi$ be the standard normal cdf. Now define $\Phi(x) = x^2 + 1$. Then \[ \Phi(s) \ge 1 \]", "P"),
    "another normal": (r"Let $\Phi$ be the normal cdf with mean $\mu$. Then \[ \Phi(0) = \frac12 \]", "-"),
    "gamma": (r"Let $\Gamma$ denote the gamma function, and $a > 0$. Then \[ \Gamma(a+2) = (a+1)\Gamma(a+1) = a^2\Gamma(a) \]", "PR"),
    "moments": (r"Let $p \ge 2$. Then \[ p\,\Gamma(p/2) = 2\Gamma\left(\frac{p}{2}+1\right) \le p (p/2)^{p/2} \]", "PP"),
    "growth function": (r"Let $\Gamma$ be the growth function, and $m \ge 2$. Then \[ \Gamma(m/2) \le 2^{m/2} \]", "-"),
    "stirling": (r"Let $n \ge 1$ be an integer. By Stirling, \[ n! \ge \sqrt{2\pi n}\left(\frac ne\right)^n \]", "P"),
}  # fmt: skip


@pytest.mark.parametrize("name", DOCUMENTS)
def test_each_displayed_step_has_its_verdict(name, tmp_path):
    text, wanted = DOCUMENTS[name]
    (tmp_path / "notes.tex").write_text(text, encoding="utf-8")
    found = [str(step.verdict) for step in check_notes(tmp_path / "notes.tex", jobs=1).steps if not step.inline]
    assert len(found) == len(wanted), found
    assert all(verdict in VERDICTS[letter] for verdict, letter in zip(found, wanted, strict=True)), found


def test_a_known_function_before_a_sum_is_no_factor(tmp_path):
    text = r"Let $k > 0$. We have \[ \int_0^\infty x^{k/2-1}e^{-x}dx = \Gamma\left(\frac{k}{2}+1\right) \]"
    assert_marks(text, "F", tmp_path)
