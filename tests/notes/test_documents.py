# ruff: noqa: E501
"""Finding the steps in each kind of file, without judging them."""

import random
from contextlib import suppress

import pytest

from symbound.notes.discourse.definitions import Definitions
from symbound.notes.discourse.steps import find_steps
from symbound.notes.elaborate.obligation import Obligation
from symbound.notes.source import read_document
from symbound.notes.verdict.judge import trees_of
from symbound.support.errors import InputError
from symbound.syntax.extended.trees import show


def steps(path, text=None, **options):
    """Each step's line, and the step as it is read, or else why it is not."""
    if text is not None:
        path.write_text(text, encoding="utf-8")
    document = read_document(path, **options)
    return [(document.place(step.at).line, read(step)) for step in find_steps(document) if not step.inline]


def read(step):
    try:
        return step.excuse or show(trees_of(step)[0])
    except InputError as error:
        return f"unread: {error}"


DISPLAYS = [
    (r"\begin{equation}\label{a} a = b \tag{1}. \end{equation}", ["a = b"]),
    (r"\begin{eqnarray*} a & \leq & b \nonumber \\ & = & c, \end{eqnarray*}", ["a <= b", "b = c"]),
    (r"\begin{gather} a = b \\[2pt] c < d \end{gather}", ["a = b", "c < d"]),
    (r"\begin{multline} a = b \\ + c \\ \ge d \end{multline}", ["a = b + c", "b + c >= d"]),
    (r"\[ \begin{split} a &= b \\ &\quad - c \\ &\overset{(i)}{\le} d \end{split} \]", ["a = b - c", "b - c <= d"]),
    (r"\begin{align} a &= b & 2c &= d \\ x &= y && \text{(by $p = q$)} \end{align}", ["a = b", "2*c = d", "x = y"]),
    (r"\begin{alignat}{2} a &= b \quad && (\text{Jensen}) \\ &\stackrel{!}{=} c \end{alignat}", ["a = b", "an approximation"]),
    (r"$$ a = \left( b \right. \\ \left. + c \right) $$", ["a = b + c"]),
    (r"\[ a = \underbrace{b + c}_{= d} \boxed{+ 1} \quad\text{and}\quad x {}={} y \]", ["a = b + c + 1", "x = y"]),
    (r"\[ a \le b, \quad \forall t > 0 \]", ["a <= b"]),
    (r"\[ a = b \] so \[ \le c \]", ["a = b", "b <= c"]),
    (r"\[ \Pr[X = 1] = \sum_{i=1}^n a_i + b_i - c \]", ["P(X = 1) = sum[i in 1..n](a_i + b_i) - c"]),
    (r"\[ x_1 + x_2 + \cdots + x_n = \hat R_S(h) \]", ["sum[i in 1..n](x_i) = R_hat_S(h)"]),
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), DISPLAYS)
def test_latex(tmp_path, text, expected):
    assert [step for _, step in steps(tmp_path / "a.tex", text)] == expected


def test_a_comment_beside_a_line_skips_that_line(tmp_path):
    text = "\\begin{align} a &= b \\\\\n &= c % symbound: skip\n \\end{align}\n\\[ x = y \\] % symbound: skip\n\\[ u = v \\]"
    skipped = "a comment says to skip it"
    assert [step for _, step in steps(tmp_path / "a.tex", text)] == ["a = b", skipped, skipped, "u = v"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tex", "% symbound: givn x", "a.tex:1: .* `given COND`"),
        ("a.md", "\n<!-- symbound: given x > -->", "a.md:2: column 4"),
        ("a.tex", "% symbound: given x + 1", "not a condition"),
    ],
)
def test_bad_input_names_the_place(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        steps(tmp_path / name, text)


@pytest.mark.parametrize("opening", ["(", "a(1+", r"\E[", "{", r"\sum_i ", r"\frac1{", "x_{"])
def test_deep_nesting_spoils_one_step_only(tmp_path, opening):
    closing = {"(": ")", "a": ")", "[": "]", "{": "}"}.get(opening[0] if opening[0] in "(a" else opening[-1], "")
    found = steps(tmp_path / "a.tex", rf"\[ {opening * 500} x {closing * 500} = 1 \] \[ a = b \]")
    assert found[0][1].startswith("unread") and found[1] == (1, "a = b")


def test_mutated_notes_never_crash(tmp_path):
    rng = random.Random(3)
    prose = [
        r"Let $X_1, \dots, X_n$ be i.i.d. in $[0,1]$ with mean $\mu$, and $f(x) = x^2$ for $\delta \in (0,1)$, $i = 1, \dots, n$.",
        r"\[ \E_{z \sim D}\sup_{h \in H} |\hat R(h)| \le \Var(\sum_{i \ne j} X_i) + \frac{d}{dx} f'(x) \|u\|_2 \langle u, v\rangle \]",
        r"\[ \Pr[\exists i \in \{1, \dots, n\}: X_i > t] = \max_{1 \le i \le n} \mathbf 1\{X_i = 0\} \int_0^1 x\,dx \iff a < b \]",
    ]  # fmt: skip
    pieces = [*"{}[]()$&^_=,|. ", r"\\", r"\text{", r"\dots", r"\in", r"\E", r"\sum", r"\quad", r"\def", r"\left"]
    translated = 0
    for _ in range(150):
        text = " ".join([*prose, rng.choice(DISPLAYS)[0]])
        for _ in range(rng.randint(1, 5)):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice(["", *pieces]) + text[place + rng.choice([0, 1, 4]) :]
        path = tmp_path / rng.choice(["a.tex", "a.md"])
        path.write_text(text)
        for step in find_steps(read_document(path)):
            with suppress(InputError):
                translated += not step.excuse and bool(Obligation(trees_of(step)[0], step, Definitions(step.facts), ""))
    assert translated > 150
