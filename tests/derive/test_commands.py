"""`check`, `show` and `list`, as a user runs them."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

import symbound
from symbound.cli import main

GOOD = """
from symbound import exp, real, theorem
print("loading")
x = real("x")

@theorem(1 + x <= exp(x) + 1)
def tangent(step):
    step.le(exp(x))
    step.le(exp(x) + 1)
"""


@pytest.fixture
def run(tmp_path):
    def command(*arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_text(text)
        line = [sys.executable, "-m", "symbound", *arguments]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)

    return command


def test_json_is_alone_on_standard_output(run):
    done = run("check", "mine.py", "markov", "--json", "--jobs", "2", mine=GOOD)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["name"], first["cites"], second["name"]) == (0, "tangent", [], "markov")
    assert [(s["file"], s["line"], s["verdict"]) for s in first["steps"]] == [
        ("mine.py", 8, "proved"),
        ("mine.py", 9, "proved"),
    ]
    assert done.stderr == "loading\n"


def test_a_false_step_is_shown_with_its_source(run):
    done = run("check", ".", mine=GOOD.replace("step.le(exp(x))", "step.le(exp(x) - 1)"), other="raise SystemExit")
    assert done.returncode == 1
    assert "mine.py:8: refuted" in done.stdout
    assert "8 | step.le(exp(x) - 1)" in done.stdout


def test_a_file_can_use_the_one_beside_it(run):
    user = "from symbound import *\nfrom mine import tangent, x\n"
    user += "@theorem(x <= exp(x))\ndef later(step):\n    step.by(tangent)\n"
    done = run("check", "user.py", mine=GOOD, user=user)
    assert (done.returncode, done.stdout.split()) == (0, ["proved", "later"])


def test_a_proof_that_never_ends_is_stopped(tmp_path):
    (tmp_path / "mine.py").write_text(GOOD + "    while True: pass\n")
    [report] = symbound.check(tmp_path / "mine.py", timeout=1)
    assert (report.verdict, report.reason) == ("unknown", "the time limit was reached")


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (["check", "missing.py"], "", "missing.py: no such file"),
        (["check", "missing/"], "", "missing: no such file or folder"),
        (["check", "mcdiarmit"], "", "did you mean mcdiarmid?"),
        (["show", "mine.py:tangnt"], GOOD, "did you mean tangent?"),
        (["check", "mine.py"], "x = 1\n1 / 0\n", "mine.py:2: ZeroDivisionError"),
        (["check", "mine.py"], "def (", "mine.py:1: SyntaxError"),
        (["check", "mine.py"], "x = 1", "holds no theorem"),
        (["show", "telescop"], "", "`symbound show telescope`"),
        (["check", "mine.py"], GOOD + "x^2", "mine.py:10: `^` is not a power in Python: write `**`"),
        (["check", "markov", "--timeout", "0"], "", "must be a positive"),
        (["check", "markov", "--given", "x > 0"], "", "are for notes"),
    ],
)
def test_bad_input_gets_a_short_message(run, arguments, text, message):
    done = run(*arguments, mine=text)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_show_gives_all_that_a_theorem_rests_on(run):
    shown = run("show", "chernoff-bound").stdout
    for part in ("chernoff-bound: proved", "lambda > 0", "markov: Markov's inequality", "measurable", "for example"):
        assert part in shown


def test_list_names_the_catalogue(run):
    assert "zero-one-reduction" in [json.loads(line)["name"] for line in run("list", "--json").stdout.splitlines()]


def test_list_is_searched_by_subject_and_by_word(run):
    def listed(*options):
        return [json.loads(line)["name"] for line in run("list", "--json", *options).stdout.splitlines()]

    assert {"ucb", "exp3"} <= {*listed("--subject", "Bandits")} and "markov" not in listed("--subject", "bandits")
    assert listed("--search", "subgaussian MAXIMUM") == ["subgaussian-maximum"]
    assert listed("--search", "commit regret", "--subject", "bandits") == ["explore-then-commit"]
    assert listed("--search", "zebra") == []
    wrong = run("list", "--subject", "zebra")
    assert wrong.returncode == 2 and "bandits, concentration" in wrong.stderr


def test_a_plain_check_is_of_the_lectures_and_an_option_gives_the_course(monkeypatch, tmp_path):
    asked = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symbound.api.check._in_workers", lambda declared, *rest: asked.append(declared) or [])
    for options in ([], ["--course"]):
        assert CliRunner().invoke(main, ["check", *options]).exit_code == 0
    lectures, course = ([theorem.name for _, _, theorem in declared] for declared in asked)
    assert "vc-bound" in lectures and "ucb" not in lectures and course == symbound.catalogue.names()


@pytest.mark.parametrize("name", symbound.lemmas.__all__)
def test_show_states_a_lemma_with_the_variables_that_it_takes(name):
    shown = CliRunner().invoke(main, ["show", name])
    record = json.loads(CliRunner().invoke(main, ["show", name, "--json"]).stdout)
    assert shown.exit_code == 0
    for part in (record["statement"], *record["given"], *[f"{variable}=..." for variable in record["variables"]]):
        assert part in shown.stdout
    proof = symbound.theorem(symbound.Eq(1, 1))(lambda step: step.by(getattr(symbound.lemmas, name)(nothing=1)))
    assert proof.check().reason.endswith(f"it has {', '.join(record['variables'])}")


def test_a_file_of_another_kind_is_told_all_the_formats(run, tmp_path):
    (tmp_path / "paper.pdf").write_text("")
    assert "(.py) nor notes (.tex, " in run("check", "paper.pdf").stderr


@pytest.mark.parametrize("target", ["mine.py", "mine.py:peak"])
def test_a_constant_bound_has_a_value(run, target):
    text = "from symbound import *\nz = draw('z', law('D'))\n"
    text += "@theorem(E[z](z * (1 - z)) <= 1 / 4, forall[z](between(0, z, 1)))\ndef peak(step): pass\n"
    assert float(run("eval", target, mine=text).stdout.split()[0]) == 0.25


@pytest.mark.parametrize("arguments", [["eval", "mine.py", "x=1"], ["export", "mine.py"]], ids=["eval", "export"])
def test_a_slow_check_shows_progress_on_a_terminal(tmp_path, arguments):
    (tmp_path / "mine.py").write_text(GOOD.replace('print("loading")', "import time") + "    time.sleep(1)\n")
    screen, terminal = pty.openpty()
    line, shown = [sys.executable, "-m", "symbound", *arguments], b""
    settings = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(line, cwd=tmp_path, env=settings, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # on Linux, the end of a terminal's output
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"0:00:0" in shown
