# ruff: noqa: E501
"""Passages on conditioning, named laws and information, model-labelled with the verdict that each step must get.

P proved, F flagged, `-` neither proved nor flagged, `.` not flagged, `x` not proved.
"""

import pytest

from symbound.notes import check_notes
from symbound.notes.discourse.chance import PHRASES
from symbound.notes.discourse.formulas import read_formula
from symbound.syntax.extended.lists import Usage
from symbound.syntax.latex_tokens import tokenize

ALLOWED = {".": "P-", "x": "F-"}
TWO = r"Let $X$ and $Y$ be random variables. "
WALK = r"Let $X_1, X_2, \dots$ be i.i.d. with mean zero and variance $\sigma^2$, and put $S_n = \sum_{i=1}^n X_i$. "
LAWS = r"Let $p$ and $q$ be probability vectors on $\{1, \dots, n\}$ with positive entries. "
PASSAGES = {
    "tower": (TWO + r"Then \[ E[XY] = E[E[XY \mid X]] = E[X E[Y \mid X]] = E[X] E[Y] \]", "PPx"),
    "total variance": (TWO + r"Then \[ \mathrm{Var}(Y) = E[\mathrm{Var}(Y \mid X)] - \mathrm{Var}(E[Y \mid X]) \]", "F"),
    "the unknown stays inside": (TWO + r"Then \[ E[XY \mid X] = Y E[X \mid X] \]", "x"),
    "a condition matters": (TWO + r"Then \[ E[Y \mid X] = E[Y] \]", "x"),
    "unless it is independent": (r"Let $X$ and $Y$ be independent random variables. Then \[ E[XY \mid X] = X E[Y] \]", "P"),
    "the coarser condition wins": (r"Let $X$, $Y$ and $Z$ be random variables. Then \[ E[E[Y \mid X, Z] \mid X] = E[Y \mid X] \] and \[ E[E[Y \mid X] \mid X, Z] = E[Y \mid X, Z] \]", "Px"),
    "conditions do not commute": (r"Let $X$, $Y$ and $Z$ be random variables. Then \[ E[E[Y \mid X] \mid Z] = E[E[Y \mid Z] \mid X] \]", "x"),
    "walk": (WALK + r"Then \[ E[S_{n+1}^2 \mid \mathcal F_n] = S_n^2 + E[X_{n+1}^2] = S_n^2 + 2\sigma^2 \]", "PF"),
    "the future is not known": (WALK + r"Then \[ E[S_{n+1} \mid \mathcal F_n] = S_{n+1} \]", "x"),
    "nor is the gradient": (r"Let $g_t$ be random. Then \[ E[g_t \mid \mathcal F_t] = g_t \]", "x"),
    "mean vector": (r"Let $g \in \mathbb R^d$ be a random vector with $E[g] = v$. Then \[ \mathbb E\|g - v\|^2 = \mathbb E\|g\|^2 - 2\langle E[g], v\rangle + \|v\|^2 = \mathbb E\|g\|^2 - \|v\|^2 \]", "PP"),
    "bayes": (r"Suppose $P(D) = 0.1$, $P(T \mid D) = 0.8$ and $P(T \mid D^c) = 0.2$. Then \[ P(D \mid T) = \frac{P(T \mid D) P(D)}{P(T)} = \frac{0.08}{0.28} \]", "PF"),
    "union": (r"Let $A$ and $B$ be events. Then \[ P(A \cup B) = 1 - P(A^c \cap B^c) = P(A) + P(B) + P(A \cap B) \]", "PF"),
    "disjoint": (r"Let $A$ and $B$ be disjoint events. Then \[ P(A \cup B) = P(A) + P(B) \]", "P"),
    "independent events": (r"Let $A$ and $B$ be independent events. Then \[ P(A \mid B^c) = P(A) \]", "P"),
    "events in words": (r"Let $A$ be the event that the die shows 1 and $B$ the event that it shows 2. Then \[ P(A \cup B) = P(A) + P(B) \]", "-"),
    "exponential": (r"Let $T \sim \mathrm{Exp}(\lambda)$ and $s, t > 0$. Then \[ P(T > s + t \mid T > s) = e^{-\lambda t} \] and \[ \mathrm{Var}(T) = E[T^2] - E[T]^2 = 2/\lambda^2 \]", "PPF"),
    "rate or mean": (r"Let $T \sim \mathrm{Exp}(\theta)$. Then \[ E[T^2] = 2\theta^2 \]", "."),
    "trials or failures": (r"Let $N \sim \mathrm{Geom}(p)$. Then \[ E[N] = \frac{1-p}{p} \] and \[ \mathrm{Var}(N) = \frac{1+p}{p^2} \]", ".F"),
    "normal": (r"Let $X$ be normal with mean $\mu$ and variance $\sigma^2$. Then \[ E[X^3] = \mu^3 + 3\mu\sigma^2 \] and \[ E[e^{tX}] = e^{\mu t + \sigma^2 t^2} \]", "PF"),
    "chi-squared": (r"Let $Z_1, \dots, Z_k$ be independent standard normal variables. Then \[ \mathrm{Var}\left(\sum_{i=1}^k Z_i^2\right) = 3k \]", "F"),
    "not said to be independent": (r"Let $X \sim N(0,1)$ and $Y \sim N(0,1)$. Then \[ E[XY] = 0 \]", "x"),
    "only roughly normal": (r"The error $X$ is approximately normal with mean 0 and variance 1. Then \[ E[X^4] = 3 \]", "-"),
    "a random parameter": (r"Let $N \sim \mathrm{Poisson}(\lambda)$ and $X \sim \mathrm{Bin}(N, p)$. Then \[ \mathrm{Var}(X) = \lambda p \]", "."),
    "no closed form": (r"Let $X \sim N(0,1)$. Then \[ E[\log(1 + X^2)] \le E[X^2] \]", "P"),
    "a law by its masses": (r"Let $N$ be the number of tosses, so that $P(N = k) = (1-p)^{k-1} p$. Then \[ E[N^2] - E[N]^2 = \frac{1+p}{p^2} \]", "F"),
    "a law as a noun": (r"Let $X_1, \dots, X_n$ be independent $\mathrm{Bernoulli}(p)$ variables. Then \[ \prod_{i=1}^n E[e^{t X_i}] = (p + (1-p) e^t)^n \]", "F"),
    "martingale": (r"Let $M_t$ be a martingale. Then \[ E[(M_{t+1} - M_t) M_t \mid \mathcal F_t] = 0 \]", "P"),
    "a stated conditional mean": (r"Let $N$ and $S$ be random variables with $E[S \mid N] = \mu N$. Then \[ \mathrm{Var}(E[S \mid N]) = \mu^2 \mathrm{Var}(N) \]", "P"),
    "its mean": (r"Let $N$ and $S$ be random variables with $E[S \mid N] = \mu N$. Then \[ E[S] = \mu E[N] \]", "P"),
    "divergence": (LAWS + r"Then \[ D(p \| q) = \sum_{i=1}^n p_i \log p_i - \sum_{i=1}^n p_i \log q_i = H(p) - \sum_{i=1}^n p_i \log q_i \]", "PF"),
    "weights add up to 1": (LAWS + r"Then \[ \sum_{i=1}^n p_i \log(n p_i) = \log n - H(p) \]", "P"),
    "but a part of them need not": (LAWS + r"For $k < n$, \[ \sum_{i=1}^k p_i = 1 \]", "x"),
    "chain rule": (TWO + r"Then \[ I(X;Y) = H(X) - H(X \mid Y) = H(X) + H(Y) + H(X,Y) \]", "PF"),
    "a function of the other": (r"Let $X$ be a random variable and let $Y$ be its parity. Then \[ H(X) + H(Y \mid X) = H(X) \]", "."),
}  # fmt: skip


def steps_of(text, folder):
    (path := folder / "notes.tex").write_text(text, encoding="utf-8")
    return [step for step in check_notes(path, jobs=1).steps if not step.inline]


@pytest.mark.parametrize("name", PASSAGES)
def test_verdicts(tmp_path, name):
    text, expected = PASSAGES[name]
    steps = steps_of(text, tmp_path)
    found = "".join("F" if step.is_flagged else "P" if step.verdict.holds else "-" for step in steps)
    assert len(found) == len(expected), steps
    assert all(got in ALLOWED.get(wanted, wanted) for got, wanted in zip(found, expected, strict=True)), found


def test_a_closed_form_is_listed_as_assumed(tmp_path):
    [step] = steps_of(r"Let $N \sim \mathrm{Poisson}(\mu)$. Then \[ E[N^3] = \mu^3 + 3\mu^2 + \mu \]", tmp_path)
    assert step.verdict.holds
    assert [text for text in step.assumed if text.startswith("E(N**3) = ")]


def test_a_counterexample_gives_the_joint_law(tmp_path):
    [step] = steps_of(PASSAGES["total variance"][0], tmp_path)
    assert step.counterexample.values.keys() == {"law of X", "law of Y given X"}


@pytest.mark.parametrize("phrase", PHRASES, ids=lambda phrase: phrase.id)
def test_each_phrase_reads_its_example(phrase):
    formulas = [read_formula(tokenize(text), Usage()) for text in ("X", "c", "[0, 1]", r"\mathrm{Poisson}(c)", "X_t")]
    assert [fact for fact in phrase.read(phrase.example, formulas) if "X" in fact.bases]
