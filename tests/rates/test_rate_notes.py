"""Rates in notes. For each step: P proved, R refuted, ? suspect, U unknown, S skipped."""

import pytest

from symbound.notes.check import Reading
from symbound.notes.findings import USUAL_LIMITS
from symbound.notes.verdict.judge import judge
from symbound.notes.verdict.sequence import note_steps

PASSAGES = {
    "merge sort": (r"The cost is \[ n \log_2 n - n + 1 = O(n \log n) \]", "P"),
    "lost logarithm": (r"Adding up, \[ \sum_{k=1}^n \frac{n}{k} \le n (1 + \ln n) = O(n) \]", "PR"),
    "tuned regret": (r"Let $\eta = 1/\sqrt{T}$. Then \[ \frac{1}{\eta} + \eta T = 2\sqrt{T} = O(\sqrt{T}) \]", "PP"),
    "explore": (r"Take $m = T^{2/3}$. Then \[ m + T \sqrt{\frac{\ln T}{m}} = O(T^{2/3}) \]", "R"),
    "tilde": (r"Take $m = T^{2/3}$. Then \[ m + T \sqrt{\frac{\ln T}{m}} = \tilde{O}(T^{2/3}) \]", "P"),
    "wrong tilde": (r"Take $m = T^{2/3}$. Then \[ m + T \sqrt{\frac{\ln T}{m}} = \tilde{O}(\sqrt{T}) \]", "R"),
    "tilde with letters": (r"Thus \[ 2\sqrt{2 K T \ln(2TK/\delta)} = \widetilde{O}(\sqrt{KT}) \]", "P"),
    "hidden logs": (r"We hide logarithmic factors throughout. Thus \[ \sqrt{n \log n} + 1 \lesssim \sqrt{n} \]", "U"),
    "taylor": (r"As $h \to 0$, we have \[ \frac{e^h - e^{-h}}{2h} = 1 + O(h^2) \]", "P"),
    "one order too many": (r"As $h \to 0$, we have \[ \frac{e^h - 1}{h} = 1 + O(h^2) \]", "R"),
    "no direction": (r"We have \[ \ln(1+x) = x - \frac{x^2}{2} + O(x^3) \]", "P"),
    "wrong coefficient": (r"We have \[ \sqrt{1+\epsilon} = 1 + \epsilon + O(\epsilon^2) \]", "R"),
    "either way": (r"We have \[ x^2 + x = O(x) \]", "U"),
    "a height": (r"A tree of height $h$ then costs \[ 2h + 1 = h + h + 1 = O(h) \]", "PU"),
    "near one": (r"We have \[ \ln x = x - 1 + O((x-1)^2) \]", "P"),
    "chain": (r"So \[ (n+1)^3 - n^3 = 3n^2 + O(n) = \Theta(n^2) \]", "PP"),
    "chain that shrinks": (r"So \[ (n+1)^3 = n^3 + O(n^2) = O(n^2) \]", "PR"),
    "carried along": (r"So \[ 2(f(n) + n) + \Theta(n) = 2f(n) + 2n + \Theta(n) \]", "P"),
    "little": (
        r"Hence \[ \frac{\log n}{\sqrt n} = o(1) \] and so \[ \frac{n}{2n+1} = \frac{1}{2 + 1/n} = o(1) \]",
        "PPR",
    ),
    "lower bound": (r"Hence \[ \binom{n}{2} = \frac{n(n-1)}{2} \ge \Omega(n^2) \]", "PP"),
    "two letters": (
        r"Let $1 \le d \le n$. Then \[ \frac{d}{n} + \sqrt{\frac{d}{n}} \lesssim \sqrt{\frac{d}{n}} \]",
        "P",
    ),
    "the wrong term kept": (
        r"Let $1 \le d \le n$. Then \[ \frac{d}{n} + \sqrt{\frac{d}{n}} \lesssim \frac{d}{n} \]",
        "R",
    ),
    "no regime": (r"Then \[ \frac{d}{n} + \sqrt{\frac{d}{n}} \lesssim \frac{d}{n} \]", "?"),
    "a dropped dimension": (r"Then \[ \sqrt{\frac{d \log n}{n}} = O\left(\sqrt{\frac{\log n}{n}}\right) \]", "U"),
    "an untold step size": (r"Then \[ \eta T + \sqrt{T} = O(\sqrt{T}) \]", "U"),
    "vertices and edges": (r"So the time is \[ n(n + m) = n^2 + nm = O(nm) \]", "PU"),
    "stirling": (r"As $n \to \infty$, we get \[ \binom{2n}{n} \sim \frac{4^n}{\sqrt{\pi n}} \]", "P"),
    "a lost two": (r"As $n \to \infty$, we get \[ \binom{2n}{n} \sim \frac{4^n}{\sqrt{2 \pi n}} \]", "?"),
    "of the order of": (r"We get \[ \frac{n(n+1)}{2} \sim n^2 \]", "U"),
    "an assumption": (r"Then \[ d = O(1) \] and \[ S = O(n) \]", "SS"),
    "an example's value": (r"Let $n = 10$. Then \[ n^2 + 1 = O(n) \]", "R"),
    "a counterfactual": (r"Dann müsste \[ n \log n \in O(n) \] gelten.", "U"),
    "a regulariser": (r"Then \[ \Omega(w) = \frac{1}{2} w^2 \]", "S"),
    "membership": (r"So \[ \frac{n(n-1)}{2} = \frac{n^2}{2} - \frac{n}{2} \in \mathcal{O}(n^2) \]", "PP"),
    "constants": (r"Therefore \[ c n^2 + 3n = \Theta(n^2) \]", "P"),
}
_MARKS = {"proved": "P", "refuted": "R", "suspect": "?", "unknown": "U", "skipped": "S"}


def steps_of(text, folder):
    (path := folder / "notes.tex").write_text(text, encoding="utf-8")
    reading = Reading(path)
    steps = [step for step in reading.steps() if not step.excuse]
    return list(note_steps(reading.document, steps, [judge(step, USUAL_LIMITS) for step in steps]))


@pytest.mark.parametrize("name", PASSAGES)
def test_passages(name, tmp_path):
    text, expected = PASSAGES[name]
    assert "".join(_MARKS[step.label] for step in steps_of(text, tmp_path)) == expected


def test_a_proof_names_its_reading(tmp_path):
    [step] = steps_of(r"We have \[ (x+h)^3 = x^3 + 3x^2 h + O(h^2) \]", tmp_path)
    assert {"as h -> 0+ (convention)", "the constant may depend on x"} <= {*step.assumed}
