"""Notes on vectors, matrices and convex functions. In a passage, «wrong¦right» marks the slip."""

import re

import pytest

from symbound.notes.check import check_notes
from symbound.notes.discourse.formulas import read_formula
from symbound.notes.discourse.linear import TRAITS, Subject, traits_in
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import name
from symbound.syntax.latex_tokens import tokenize

SLIP = re.compile("«(.*?)¦(.*?)»")
PASSAGES = {
    "order": r"Let $A$ and $B$ be square matrices. Then $$ (AB)^T = «A^TB^T¦B^TA^T» $$",
    "orthogonal": r"Suppose $Q$ is an orthogonal $n\times n$ matrix and $A\in\mathbb{R}^{n\times n}$. Then"
    r" $$ (Q^\top AQ)^2 = «QA^2Q^\top¦Q^\top A^2Q» $$",
    "sizes": r"Let $X\in\mathbb{R}^{n\times d}$ have full column rank. Then"
    r" $$ \operatorname{tr}(X(X^TX)^{-1}X^T) = \operatorname{tr}(«I_n¦I_d») $$",
    "definite": r"Take a positive definite matrix $S$ and two vectors $x$ and $m$. Then"
    r" $$ (x-m)^TS^{-1}(x-m) = x^TS^{-1}x - 2m^T«S¦S^{-1}»x + m^TS^{-1}m $$",
    "semidefinite": r"Let $A\in\mathbb{R}^{m\times n}$ and $c>0$. Then $$ A^TA + cI «\preceq¦\succeq» cI $$",
    "iterates": r"Let $f:\mathbb{R}^d\to\mathbb{R}$ be $L$-smooth and let $x^{k+1}=x^k-\frac1L\nabla f(x^k)$. Then"
    r" $$ f(x^{k+1}) \le f(x^k) - \frac{1}{«¦2»L}\|\nabla f(x^k)\|^2 $$",
    "gradient": r"For $A\in\mathbb R^{m\times n}$ and $b\in\mathbb R^m$, let $f(x)=\|Ax-b\|^2$. Then"
    r" $$ \nabla f(x) = «¦2»A^\top(Ax-b) $$",
    "young": r"For $a,b\in\mathbb{R}^d$ and any $c>0$ we have"
    r" $$ 2\langle a,b\rangle \le c\|a\|^2 + \frac{1}{«2¦»c}\|b\|^2 $$",
}
# Right, for a reason that is not read.
UNREAD = [
    r"Write the SVD $X=U\Sigma V^T$. Then $$ V\Sigma U^TU\Sigma V^T = V\Sigma^2V^T $$",
    r"Let $A, B\in\mathbb{R}^{n\times n}$. Because the two commute, $$ A^2+AB+BA+B^2 = A^2+2AB+B^2 $$",
    r"Let $K\in\mathbb{R}^{n\times n}$ be the kernel matrix. Then $$ \|y-Ka\|^2 = y^Ty-2a^TKy+a^TK^2a $$",
    r"Let $X\in\mathbb{R}^{n\times d}$, and let $\hat w\in\mathbb R^d$ solve the normal equations. Then"
    r" $$ \|X\hat w\|^2 = \hat w^TX^TX\hat w = \hat w^TX^Ty $$",
    r"Let $A\in\mathbb{R}^{n\times n}$. Then $$ \|A\|^2 = \operatorname{tr}(A^TA) $$",
]
# What is only to be shown, denied or true of a subset gives no proof.
UNSAID = [
    r"We show that $A$ is symmetric, for $A\in\mathbb{R}^{n\times n}$: $$ u^TAv = v^TAu $$",
    r"Let $f:\mathbb{R}^d\to\mathbb{R}$ be not convex. Then $$ f(y) \ge f(x)+\nabla f(x)^T(y-x) $$",
    r"Let $f:\mathbb{R}^d\to\mathbb{R}$ be convex, and let $x^*$ be a minimiser of $f$ over the ball. Then"
    r" $$ \|\nabla f(x^*)\| \le 0 $$",
]


def steps(text, folder):
    (path := folder / "notes.md").write_text(text, encoding="utf-8")
    return [step for step in check_notes(path, jobs=1).steps if not step.inline]


@pytest.mark.parametrize("kind", PASSAGES)
def test_the_slip_is_flagged_and_the_right_step_proved(kind, tmp_path):
    wrong, right = (SLIP.sub(rf"\{group}", PASSAGES[kind]) for group in (1, 2))
    first, second = steps(f"# One\n\n{wrong}\n\n# Two\n\n{right}\n", tmp_path)
    assert first.is_flagged and first.counterexample and second.verdict == "proved"


def test_what_went_unread_raises_no_flag(tmp_path):
    found = steps("".join(f"# Part\n\n{text}\n\n" for text in UNREAD), tmp_path)
    assert len(found) == len(UNREAD) + 1 and not [step for step in found if step.is_flagged]


def test_what_is_not_assumed_gives_no_proof(tmp_path):
    found = steps("".join(f"# Part\n\n{text}\n\n" for text in UNSAID), tmp_path)
    assert len(found) == len(UNSAID) and not [step for step in found if step.verdict == "proved"]


@pytest.mark.parametrize("trait", TRAITS, ids=lambda trait: trait.id)
def test_each_trait_reads_its_example(trait):
    formulas = [read_formula(list(tokenize("L")), Usage())] * 2
    assert re.search(trait.cue, trait.example.lower())
    assert traits_in(Subject(name("A"), (), formulas, 0), trait.example.lower())[1]
