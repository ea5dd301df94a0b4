"""Recording proofs and replaying them, as a user would, and with files that were made to deceive."""

import json
import random
import sys
from fractions import Fraction

import pytest
from click.testing import CliRunner

import symbound
from symbound import InputError, define, exists, forall, integer, real, sample, theorem
from symbound.cli import main
from symbound.kernel import logic, solver
from symbound.proofs import replay, schema, second_solver
from symbound.proofs.claim import with_definedness
from symbound.proofs.reading import Reader
from symbound.proofs.writing import proof_text
from symbound.prover.general import fault_in_hypotheses
from symbound.prover.measurable import assumed_measurable
from symbound.support import budget
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.terms.sorts import INT, REAL, Fun, Sort, Space
from symbound.theories import operators as n

x, y, k = real("x"), real("y"), integer("k")
HOMEWORK = """
from pathlib import Path
from symbound import cite, exp, real, theorem
Path("ran").touch()
x = real("x")

@theorem(exp(x) >= x, given=x > 0)
def right(step): pass

@theorem(exp(x) <= x, given=x > 0)
def wrong(step): pass

@theorem(exp(x) <= x + 1, given=x > 0)
def on_wrong(step): step.le(x, by=wrong)

borrowed = cite("haussler", x**2 >= 0, reference="a book")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result


def by_hand(statement, given=(), premises=()):
    """The document of a proof by one call of Z3, with none of the checks that `@theorem` makes."""
    hypotheses = all_of(with_definedness(given))
    shown = solver.arithmetic(defined(statement) & statement, [logic.assume(hypotheses), *premises])
    return json.loads(proof_text({"name": "p", "source": ""}, logic.discharge(hypotheses, shown), statement, given))


@pytest.fixture
def judge(folder):
    def verdict_on(document):
        path = folder / "p.json"
        path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        return replay.replay(path, False, lambda formula: None, fault_in_hypotheses, assumed_measurable)

    return verdict_on


def test_only_what_holds_is_written_and_it_replays_without_its_author(folder):
    (folder / "homework.py").write_text(HOMEWORK)
    assert run("check", "homework.py", "--proofs", "out/proofs").exit_code == 1
    assert sorted(path.name for path in folder.glob("out/proofs/*")) == ["haussler.json", "right.json"]
    (folder / "ran").unlink()
    result = run("verify", "out/proofs/right.json")
    assert result.exit_code == 0 and "given   x > 0\n  then    exp(x) >= x" in result.output
    result = run("verify", "out", "--json")
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert [(line["name"], line["verdict"]) for line in lines] == [("haussler", "cited"), ("right", "proved")]
    assert result.exit_code == 3 and lines[0]["cites"] == [{"formula": "true implies x**2 >= 0", "name": None}]
    assert not (folder / "ran").exists()


def test_a_citation_of_the_catalogue_is_accepted():
    symbound.check("haussler", proofs="out")
    result = run("verify", "out")
    assert result.exit_code == 0 and "cites   haussler: m >= 1" in result.output


def test_two_citations_under_one_label_are_both_shown(judge):
    result = judge(by_hand(x > y, premises=[logic.cite(x > 0, "book"), logic.cite(y < 0, "book")]))
    assert result.verdict == "cited" and not result.accepted
    assert {cited.formula for cited in result.cites} == {"x > 0", "y < 0"}


def test_names_become_files_safely_and_overwrite_nothing_else(folder):
    (folder / "out").mkdir()
    (folder / "out/package.json").write_text("{}")
    names = ["../../up", "Twin", "twin", "twin", "package", "nul", "\x1b", "a" * 300]
    theorems = [theorem(x + place > x, name=name)(lambda step: None) for place, name in enumerate(names, 1)]
    for _ in range(2):
        symbound.check(*theorems, proofs="out")
    stems = ["up", "twin", "twin-2", "twin-3", "package", "package-2", "nul-theorem", "theorem", "a" * 50]
    assert {path.name for path in folder.glob("out/*")} == {f"{stem}.json" for stem in stems}
    assert (folder / "out/package.json").read_text() == "{}"


def test_theorems_of_one_name_from_two_runs_are_both_kept(folder):
    for student in ("first", "second"):
        (folder / student).mkdir()
        (folder / student / "homework.py").write_text(HOMEWORK)
        symbound.check(f"{student}/homework.py:right", proofs="out")
    assert [result.verdict for result in symbound.verify("out")] == ["proved", "proved"]


def test_bad_targets_and_options_are_named(folder, monkeypatch):
    (folder / "notes.md").write_text("$1 < 2$")
    for arguments, words in [
        (["verify", "none.json"], "no such file"),
        (["verify", "."], "holds no proof file"),
        (["verify", "notes.md"], "not valid JSON"),
        (["verify", "notes.md", "--timeout", "0"], "must be positive"),
        (["check", "notes.md", "--proofs", "out"], "not for notes"),
        (["check", "markov", "--proofs", "notes.md"], "cannot make the folder"),
    ]:
        result = run(*arguments)
        assert result.exit_code == 2 and words in result.output, arguments
    monkeypatch.setitem(sys.modules, "cvc5", None)
    with pytest.raises(InputError, match="cvc5 is not installed"):
        symbound.verify("notes.md", solver="cvc5")


def test_every_rule_and_every_class_can_be_read():
    kinds = [*schema.kinds(Term).values(), *schema.kinds(Sort).values()]
    for hints in [*map(schema.parameters, schema.rules()), *map(schema.fields, kinds)]:
        assert all(callable(Reader().decoder(hint)) for hint in hints.values())


def test_a_rule_keeps_its_arguments_as_they_were():
    values = {x: y}
    instance = logic.instantiate(logic.assume(x > 0), values)
    values.clear()
    assert instance.origin[1][1] == {x: y}


def test_long_numbers_are_kept_exactly(judge):
    assert judge(by_hand(n.Num(Fraction(1, 7**6000)) > 0)).verdict == "proved"


def test_a_family_of_terms_is_no_term():
    with pytest.raises(InputError, match="family"):  # empty, it would be both 0 and 1
        n.Fold(k, 1, 0, 1)


def _doubling(document, times):
    start = len(document["terms"])
    document["terms"] += [["Num", "1/1"], *[["Add", start + place, start + place] for place in range(times)]]


def _nesting(document):
    start = len(document["terms"])
    document["terms"] += [["Pi"], *[["Neg", start + place] for place in range(schema.MAX_DEPTH)]]


def _adding(table, row):
    return lambda document: document[table].append(row(document) if callable(row) else row)


def _without_last_step(document):
    document["proof"] -= 1


FAULTS = {
    "version 2": lambda document: document.update(version=2),
    "not a proof file": lambda document: document.pop("format"),
    '"given" is missing': lambda document: document.pop("given"),
    '"verdict" is unknown': lambda document: document.update(verdict="proved"),
    "do not prove": lambda document: document.update(given=[]),
    "not prove the statement": lambda document: document.update(statement=document["given"][0]),
    "steps do not": _without_last_step,
    "must be conditions": lambda document: document.update(statement=0),
    "-1 is not the number of an earlier row": lambda document: document.update(proof=-1),
    "true is not the number": _adding("terms", ["Neg", True]),
    "earlier row of steps": _adding("steps", lambda document: ["label", len(document["steps"]), ""]),
    '"_conclude" is not a rule': _adding("steps", ["_conclude", 0]),
    '"Fold" is not a kind of term': _adding("terms", ["Fold", 0, 0, 0, 0]),
    '"_Real" is not a kind': _adding("terms", ["_Real"]),
    '"Sort" is not a kind of sort': _adding("sorts", ["Sort"]),
    "no built-in sort": _adding("sorts", ["Builtin", "natural"]),
    "takes 2 arguments, not 1": _adding("terms", ["Add", 0]),
    "where Var is needed": _adding("steps", lambda document: ["generalise", document["statement"], 0]),
    "where condition is needed": _adding("terms", ["Not", 0]),
    "7 is not a text": _adding("terms", ["Var", 7, 0, None]),
    "at most 1,000 characters": _adding("terms", ["Var", "x" * 1001, 0, None]),
    "0.5 is not a fraction": _adding("terms", ["Num", 0.5]),
    '"1/0" is not a fraction': _adding("terms", ["Num", "1/0"]),
    "40,000 digits": _adding("terms", ["Num", "1" * 40_001 + "/1"]),
    '"sat" is not one of': _adding("steps", ["arithmetic", 0, [], "sat", 1]),
    "0 is not an effort": _adding("steps", ["arithmetic", 0, [], "smt", 0]),
    "from 1 to 20,000,000": _adding("steps", ["arithmetic", 0, [], "smt", 10**12]),
    "does not confirm": _adding("steps", lambda document: ["arithmetic", document["statement"], [], "smt", 999]),
    "2 is not one of [0, 1]": _adding("steps", ["split", 0, 2]),
    "begins with a name": _adding("steps", []),
    "more than 1,000,000 parts": lambda document: _doubling(document, 100),
    "more than 500 deep": _nesting,
    "at most 500,000 rows": lambda document: document.update(steps=[0] * 500_001),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_faulty_file_is_rejected_with_its_cause(words, judge):
    document = by_hand(x > 0, [x > 1])
    assert judge(document).verdict == "proved"
    FAULTS[words](document)
    result = judge(document)
    assert result.verdict == "error" and words in result.reason and not result.statement


def test_what_is_not_the_json_of_a_proof_is_rejected(judge):
    whole = json.dumps(by_hand(x > 0, [x > 1])).encode()
    assert judge(b"\xef\xbb\xbf" + whole).accepted
    assert "larger than 32 MiB" in judge(whole + b" " * schema.MAX_BYTES).reason
    assert "nested too deeply" in judge(b"[" * 1_000_000).reason
    assert all("not valid JSON" in judge(data).reason for data in (b"", b"\xff\xff", whole[:-9], b"1" * 9999))


def test_a_step_on_which_z3_is_unlucky_is_tried_again(judge, monkeypatch):
    with budget.metered(budget.Limits()):  # or the replay would get this answer
        document, limited, efforts = by_hand(x * y > 3, [x > 2, y > 5]), budget.limited, iter([1] * 5)
    monkeypatch.setattr(budget, "limited", lambda z3, effort, *more: limited(z3, next(efforts, effort), *more))
    assert judge(document).accepted and next(efforts, None) is None


def test_contradictory_hypotheses_are_rejected(judge):
    assert "contradict" in judge(by_hand(x > x, [y > 1, y < 0])).reason


@pytest.mark.parametrize(
    ("hypothesis", "words"),
    [
        (forall[k](1 / k <= y), "is undefined at k = 0"),
        (n.Exp(y) < 0, "contradict"),
    ],
)
def test_hypotheses_that_check_refuses_are_rejected(hypothesis, words, folder):
    (folder / "p.json").write_text(json.dumps(by_hand(x > 0, [x > 1, hypothesis])))
    [result] = symbound.verify(folder)
    assert result.verdict == "error" and words in result.reason
    assert words in theorem(x > 0, [x > 1, hypothesis])(lambda step: None).check().reason


def test_a_term_that_unfolds_without_end_is_stopped_and_spoils_no_other_file(folder):
    document = by_hand(x > 0, [x > 1])
    (folder / "b.json").write_text(json.dumps(document))
    f, body = n.Var("f", Fun(REAL, REAL)), n.Lambda(x, n.Exp(x) + n.Log(x))
    for _ in range(40):
        body = n.Lambda(f, n.Lambda(x, f(f(x))))(body)
    formula = body(y) > 0
    document = json.loads(proof_text({"name": "a", "source": ""}, logic.assume(formula), formula, []))
    document["steps"].append(["evident", document["statement"]])
    (folder / "a.json").write_text(json.dumps(document))
    first, second = symbound.verify(folder, timeout=8)
    assert not first.accepted and ("limit" in first.reason or "memory" in first.reason) and second.accepted


def test_no_mutant_is_accepted_as_the_proof_of_something_false(judge, folder):
    from symbound.refute.worlds import find_world  # it shares no code with the kernel

    symbound.check(symbound.catalogue.get("markov"), proofs="out")
    text, rng, rejected = (folder / "out/markov.json").read_text(), random.Random(0), 0
    original = judge(text.encode())
    for _ in range(300):
        document = json.loads(text)
        rows = document[rng.choice(["sorts", "terms", "terms", "steps", "steps"])]
        row, other = rng.choice(rows), rng.choice(rows)
        place = rng.randrange(len(row))
        row[place] = rng.choice([other[min(place, len(other) - 1)]] * 5 + [None, [], -1, 0, 1.5, "1/3", {}, [[0, 0]]])
        result = judge(document)
        assert result.verdict in ("proved", "error") and bool(result.reason) != result.accepted
        rejected += not result.accepted
        if result.accepted and (result.statement, result.given) != (original.statement, original.given):
            proof = Reader().replay(document)
            assert not find_world(proof.statement, proof.given, budget.Budget(1))
    assert rejected > 200
    assert judge(text.encode()) == original


def test_cvc5_confirms_z3_and_its_contradiction_rejects(folder, monkeypatch):
    pytest.importorskip("cvc5")
    path = folder / "p.json"
    path.write_text(json.dumps(by_hand(n.If(x > 0, k, x) <= k, [2 * k > 1])))
    assert "1 confirmed, 0 undecided, 0 contradicted" in run("verify", path, "--solver", "cvc5").output
    monkeypatch.setattr(second_solver, "question", lambda step: "(declare-const a Real) (assert (> a 0))")
    result = replay.replay(path, True, lambda formula: None, fault_in_hypotheses, assumed_measurable)
    assert result.verdict == "error" and "cvc5 contradicts" in result.reason


# What is printed


def test_two_variables_of_one_name_are_told_apart(judge):
    result = judge(by_hand(n.Var("x", INT) >= 1, [x > 0, n.Var("x", INT) > 0]))
    assert (result.statement, result.given) == ("x >= 1", ("x_2 > 0", "x > 0"))
    assert result.variables == {"x": "integer", "x_2": "real"}


@pytest.mark.parametrize("name", ["pi", "e", "2", "1 + 1", "\x1b[2K", "", "\u0445", "exp", "true", "π"])
def test_a_name_cannot_pass_for_a_formula(name, judge):
    result = judge(by_hand(n.Named(name, name, n.Num(3)) > n.Var(name), [n.Var(name) < 0]))
    constant, variable = result.statement.split(" > ")
    assert constant.isidentifier() and constant.isascii() and name not in (constant, variable)
    assert result.definitions == (f"{constant} := 3",) and result.variables == {variable: "real"}


def test_a_name_cannot_hide_a_bound_variable(judge):
    formula = exists[x](define("c", [], x) < 0)
    result = judge(by_hand(formula, [x > 0, formula]))
    assert result.statement == "there is x_2: x_2 < 0" and not result.definitions


def test_bound_integers_and_spaces_are_shown_for_what_they_are(judge):
    point = n.Var("n", Space("integer"))
    formula = forall[k](n.Eq(point, point) & (k * k >= k))
    result = judge(by_hand(formula, [formula]))
    assert result.bound == {"k": "integer"}
    assert result.variables == {"integer_2": "any non-empty set", "n": "integer_2"}


def test_a_declared_range_cannot_bring_in_a_hidden_hypothesis(judge):
    S = sample("S", n.FairSign(), 1)
    assert "range that is not among" in judge(by_hand(n.Eq(k, 1), [S[k] > 0])).reason
    assert "1..1" in judge(by_hand(n.Eq(k, 1), [S[k] > 0, n.Support(S.over)(S)])).given[-1]


def test_a_theorem_name_cannot_forge_a_line(folder):
    (folder / "p.json").write_text(json.dumps({**by_hand(x >= x), "name": "p\n  then    1 > 2"}))
    assert run("verify", "p.json").output.count("\n  then") == 1
