"""What single sentences are taken to say. A misread hypothesis makes a false proof, so doubt reads nothing."""

import re

import pytest

from symbound.notes.discourse.asides import ASIDES, aside_for
from symbound.notes.discourse.descriptions import TRAITS
from symbound.notes.discourse.formulas import read_formula
from symbound.notes.discourse.roles import RULES, rule_for
from symbound.notes.discourse.steps import find_steps
from symbound.notes.source import read_document
from symbound.syntax.extended.lists import Usage
from symbound.syntax.latex_tokens import tokenize

SAMPLE = r"Let $X_1,\dots,X_n$ be "
READ = {
    "Let $x$ be strictly positive.": "x > 0",
    "Let $x$ be a positive step size.": "x > 0",
    "Fix a small positive constant $x$.": "x > 0",
    "It is bounded in terms of nonnegative $x$.": "x >= 0",
    "Let $x$ be a nonpositive real.": "x <= 0",
    "Let $x$ be nonzero.": "x != 0",
    "Let $x$ be a non-zero number.": "x != 0",
    "Suppose $x$ is never negative.": "x >= 0",
    "Let $k$ be a natural number.": "k >= 0",
    "Let $k$ be an even positive integer.": "k > 0",
    "Let $k$ be odd.": "k - 2*floor(k/2) = 1",
    "Let $x$ be at most 1/2.": "x <= 1/2",
    "Let $x$ be at most 0.5, and go on.": "x <= 0.5",
    "Here $x$ is at most one half.": "x <= 1/2",
    "Let $x$ be no greater than $y$.": "x <= y",
    "Let $x$ be greater than or equal to $y$.": "x >= y",
    "Let $x$ be less than 2 in absolute value.": "|x| < 2",
    "Let $0 < a, b < 1$.": "0 < a; b < 1; 0 < b; a < 1",
    r"Let $i \in [n]$.": "1 <= i; i <= n",
    r"Let $i = 1, 2, \dots, n$.": "1 <= i; i <= n",
    r"Let $a = 1, 0 < b$.": "a = 1; 0 < b",
    r"Let $\delta = 1e-5$.": "delta = 1*10**(-5)",
    "The case $y = 0$ is trivial, so assume $x > 0$.": "x > 0",
    "Let $X$ be a random variable with mean 1/2.": "E(X) = 1/2",
    r"Let $X$ be a random variable with mean at least $\mu$.": "E(X) >= mu",
    "Let $X$ be a mean zero random variable.": "E(X) = 0",
    "Let $X$ be a zero-mean random variable with unit variance.": "E(X) = 0; Var(X) = 1",
    "Let $X$ be a non-negative random variable.": "X >= 0",
    "Let $X$ be a random variable taking values in $[0,1]$.": "0 <= X; X <= 1",
    "Let $X$ be a random variable between 0 and 1.": "X >= 0; X <= 1",
    SAMPLE + r"independent with means $\mu_1,\dots,\mu_n$.": "E(X_i) = mu_i; X_i are independent",
    SAMPLE + "independent and identically distributed.": "X_i are i.i.d.",
    SAMPLE + "independent, identically distributed random variables.": "X_i are i.i.d.",
    SAMPLE + "independent copies of $X$.": "X_i are i.i.d.",
    SAMPLE + "independent but not identically distributed random variables.": "X_i are independent",
    r"Let $X \sim \mathcal N(\mu, \sigma^2)$.": "X ~ Normal(mu, sigma**2); E(X) = mu; Var(X) = sigma**2",
    r"Let $X \sim \mathcal N(\mu, \sigma)$.": "X ~ Normal(mu, sigma); sigma > 0; E(X) = mu",
}
NOTHING_READ = [
    *[f"Let $x$ be {words}." for words in (
        "positive or zero", "a possibly negative number", "not positive", "positive definite",
        "the negative log-likelihood", "the false positive rate", "the positive part of $y$",
        "the natural logarithm of $y$", "even smaller", "a non-integer", "at least $y$ times $z$",
        "at most 10 percent", "rarely larger than $y$", "less than $y$ away from $z$",
    )],
    *[f"Let ${formula}$." for formula in (
        "x = 1, 2, 3", "x = 0,5", r"x = 1, 2, \dots", "x = x + y", r"\exists i: x_i > 0", r"x > 0 \lor y > 0",
        r"x > 0 \text{ or } y > 0", r"x \in \{1, 2, \dots\}",
    )],
    "Let $N$ be the number of indices with $x_i > 0$.",
    "We bound the probability of $x > t$.",
    "Unless $x > 0$, nothing happens.",
    "The case $x = 0$ is trivial.",
    r"If $x \ge 1$ there is nothing to prove.",
    r"The bound is vacuous for $x \ge 1$.",
    "The inequality fails for $x < 0$.",
    "Equality holds iff $x = 0$.",
    "We cannot have $x > 1$.",
    "Even if $x < 0$, the following holds.",
    *[f"Let $X$ be a random variable {words}." for words in (
        "with non-zero mean", "with nonnegative mean", "with mean in $[0,1]$", "with mean between 0 and 1",
        "that is not centered", r"with conditional mean $\mu$", "whose square lies in $[0,1]$",
        "that lies in $[0,1]$ with high probability",
    )],
    r"Let $X$ and $Y$ be random variables with means $\mu$ and $\nu$.",
    "Let $X$ be a centered Bernoulli random variable.",
    *[f"{SAMPLE}{words} random variables." for words in (
        "non-independent", "non-i.i.d.", "almost independent", "pairwise independent", "identically distributed",
    )],
    SAMPLE + "biased random signs.",
]  # fmt: skip


def assumed(tmp_path, sentence):
    """The relations, whole numbers apart from a sample's size, and joint laws that a proof could use."""
    (tmp_path / "notes.tex").write_text(sentence + r" Next, \[ 1 = 1 \]")
    (*_, step) = find_steps(read_document(tmp_path / "notes.tex"), [])
    facts = [
        fact
        for fact in step.facts
        if fact.kind in ("hypothesis", "definition")
        or (fact.kind == "random" and fact.joint)
        or (fact.kind == "integer" and fact.node.text == "x")
    ]
    return "; ".join(dict.fromkeys(str(fact).removesuffix(" (line 1)") for fact in facts))


@pytest.mark.parametrize(("sentence", "expected"), READ.items())
def test_what_a_sentence_says_is_read(tmp_path, sentence, expected):
    assert assumed(tmp_path, sentence) == expected


@pytest.mark.parametrize("sentence", NOTHING_READ)
def test_what_a_sentence_does_not_say_is_not_assumed(tmp_path, sentence):
    assert assumed(tmp_path, sentence) == ""


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_each_rule_decides_its_example(rule):
    assert rule_for(rule.example.rpartition("§")[0]) is rule


@pytest.mark.parametrize("aside", ASIDES, ids=lambda aside: aside.id)
def test_each_aside_decides_its_example(aside):
    lead, formula, rest = re.fullmatch(r"(.*)\$([^$]*[=>][^$]*)\$(.*)", aside.example).groups()
    lead, rest = (re.sub(r"\$[^$]+\$", "§", words) for words in (lead, rest))
    assert aside_for(lead, rest, read_formula(tokenize(formula), Usage()).relations) is aside


@pytest.mark.parametrize("trait", TRAITS, ids=lambda trait: trait.id)
def test_each_trait_is_the_first_to_take_its_example(trait):
    assert next(each for each in TRAITS if re.search(rf"\b(?:{each.cue})", trait.example.lower())) is trait
