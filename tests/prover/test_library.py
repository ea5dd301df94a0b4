"""What needs no `by=`: the theories' lemmas, the catalogue's bounds, and a user's own theorems."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import symbound
from symbound import (
    REAL,
    E,
    Eq,
    P,
    Space,
    between,
    catalogue,
    cite,
    draw,
    exists,
    exp,
    family,
    forall,
    function,
    index,
    inner,
    integer,
    integrable,
    law,
    log,
    mean,
    norm,
    product,
    reals,
    sample,
    sequence,
    sqrt,
    theorem,
    total,
    vector,
)  # fmt: skip
from symbound.prover.decide import decide
from symbound.prover.general import LibraryProver, prove_general
from symbound.prover.index import LEMMAS
from symbound.prover.script import theorem_of
from symbound.support.budget import Budget

m, (t, mu, s) = integer("m"), reals("t mu s")
z, x, i = draw("z", law("D", Space("Z"))), draw("x", law("Q")), index("i", 1, m)
X, Y, S = function("X", z.sort, REAL), function("Y", z.sort, REAL), sample("S", x.over, m)
a, b, A = sequence("a"), sequence("b"), sequence("A", family("A", z.sort).sort)
u, v = vector("u"), vector("v")
squares = [integrable[z](X(z) ** 2), integrable[z](Y(z) ** 2)]
positive = [forall[z](between(1, X(z), 9))]
bits = [m >= 1, t > 0, forall[x](between(0, x, 1)), Eq(E[x](x), mu)]
spread = [m >= 1, t > 0, integrable[x](x**2), Eq(E[x](x), mu), Eq(E[x]((x - mu) ** 2), s**2)]

# A smaller side, a larger side, and the hypotheses.
BOUNDS = {
    "jensen for exp": (exp(E[z](X(z))), E[z](exp(X(z))), positive),
    "jensen for log": (E[z](log(X(z))), log(E[z](X(z))), [*positive, integrable[z](log(X(z))), E[z](X(z)) > 0]),
    "jensen for roots": (E[z](sqrt(X(z))), sqrt(E[z](X(z))), positive),
    "jensen for squares": (E[z](X(z)) ** 2, E[z](X(z) ** 2), squares),
    "jensen in a sum": (total[i](E[z](a[i] + X(z)) ** 2), total[i](E[z]((a[i] + X(z)) ** 2)), positive),
    "vectors": (inner(u, v), norm(u) * norm(v), []),
    "sums": (total[i](a[i] * b[i]) ** 2, total[i](a[i] ** 2) * total[i](b[i] ** 2), []),
    "means": (E[z](X(z) * Y(z)) ** 2, E[z](X(z) ** 2) * E[z](Y(z) ** 2), squares),
    "markov": (P[z](X(z) > t), mu / t, [t > 0, forall[z](X(z) >= 0), integrable[z](X(z)), Eq(E[z](X(z)), mu)]),
    "chebyshev": (P[S](abs(mean[i](S[i]) - mu) >= t), s**2 / (m * t**2), spread),
    "union": (P[z](exists[i](A[i](z))), m * t, [m >= 1, forall[i](P[z](A[i](z)) <= t)]),
    "hoeffding's lemma": (E[x](exp(t * (x - mu))), exp(t**2 / 8), bits),
    "hoeffding": (P[S](mean[i](S[i]) >= mu + t), exp(-2 * m * t**2), bits),
    "variance of a sum": (E[S](total[i](S[i]) ** 2), m * s**2 + m**2 * mu**2, spread),
    "independent factors": (E[S](exp(total[i](S[i]))), product[i](E[x](exp(x))), bits),
}


def checked(claim, given=()):
    return theorem(claim, given)(lambda step: None).check()


@pytest.mark.parametrize("name", BOUNDS)
def test_a_textbook_bound_needs_no_hint(name):
    small, large, given = BOUNDS[name]
    assert decide(small <= large, given, Budget(10)).verdict == "proved"
    assert checked(small <= large, given).verdict == "proved"


@pytest.mark.parametrize("name", ["jensen for squares", "means", "markov", "union"])
def test_half_the_bound_is_not_proved(name):
    small, large, given = BOUNDS[name]
    assert not prove_general(small <= large / 2, given, Budget(2))


def test_what_was_used_unasked_is_reported():
    small, large, given = BOUNDS["union"]
    assert "The union bound" in symbound.prove(small <= large, given).facts
    report = checked(small <= large, given)
    assert "union-bound" in report.uses and "union-bound" in report.steps[-1].by


def test_the_catalogue_is_used_only_as_far_as_the_theorem_being_proved():
    known = LibraryProver(proving=catalogue.get("hoeffding"))._catalogue
    assert "markov" in known and not {"hoeffding", "hoeffding-two-sided"} & set(known)


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_a_registered_lemma_rests_on_nothing(lemma):
    assert not theorem_of(lemma).hypotheses and not theorem_of(lemma).citations


def fourth(value):
    return E[z](value) ** 4 <= E[z](value**4)


@pytest.mark.parametrize("use", ["bound", "sign"])
def test_a_theorem_that_is_only_cited_or_is_unproved_is_not_used_unasked(use):
    quoted = cite("quoted", fourth(X(z)), positive, reference="A textbook")
    resting = theorem(fourth(X(z)), positive, use=use)(lambda step: step.by(quoted))
    circular = theorem(fourth(X(z)), positive, use=use)(lambda step: None)
    reports = symbound.check(resting, circular, theorem(fourth(X(z)), positive)(lambda step: None), timeout=3)
    assert [report.verdict for report in reports] == ["cited", "unknown", "unknown"]


def test_a_hurried_check_is_not_held_against_a_theorem():
    bound = theorem(symbound.cosh(t) >= 1, use="bound")(lambda step: None)
    assert [symbound.check(bound, timeout=limit)[0].verdict for limit in (1e-6, None)] == ["unknown", "proved"]


def test_an_unknown_use_is_refused():
    with pytest.raises(symbound.InputError, match="use= takes one of sign, monotone, rewrite, convex, bound"):
        theorem(t <= t, use="always")


@pytest.mark.parametrize("use", ["convex", "sign"])
def test_adding_a_lemma_as_the_manual_says(tmp_path, use):
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text(encoding="utf-8")
    example = re.search(r"(?s)## Add a lemma.*?```python\n(.*?)assert ", page)[1]
    # The file without the option is checked second, in the same process: it must not gain from the first.
    (tmp_path / "with_use.py").write_text(example.replace('use="convex"', f'use="{use}"'))
    (tmp_path / "without.py").write_text(example.replace('use="convex"', "use=None"))
    command = [sys.executable, "-m", "symbound", "check", "--json", "--jobs", "1", "with_use.py", "without.py"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout.splitlines()
    reports = list(map(json.loads, lines))
    assert [report["verdict"] for report in reports] == ["proved", "proved", "proved", "unknown"]
    assert reports[0]["name"] in reports[1]["uses"]
