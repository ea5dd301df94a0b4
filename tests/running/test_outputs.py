"""What is written, where, and with what status."""

import json
import os
import pty
import runpy
from pathlib import Path

import pytest

import symbound

TAIL = """from symbound import theorem
from setting import x
@theorem(x <= x**2 + 1)
def tail(step): pass
"""
FILES = {
    "proofs/tail.py": TAIL,
    "proofs/setting.py": "from deeper import x",
    "proofs/deeper.py": "from symbound import real\nx = real('x')",
    "main.tex": "\\usepackage{own}\\input{ch1}",
    "ch1.tex": "Let $x > 0$. Then \\[ x < 2x \\]",
    "own.sty": "\\def\\a{b}",
    "macros.tex": "\\input{own.sty}",
}
ONE = "from symbound import *\nx = real('x')\n@theorem(x**2 >= 0)\ndef square(step):\n    "


@pytest.mark.parametrize(
    ("command", "what", "output", "options"),
    [
        ("export", "proofs", "proofs/tail.py", {}),
        ("export", "proofs/tail.py", "proofs/deeper.py", {}),
        ("latex", "proofs", "proofs/setting.py", {}),
        ("report", "main.tex", "ch1.tex", {}),
        ("report", "main.tex", "own.sty", {}),
        ("report", ".", "main.tex", {}),
        ("report", "ch1.tex", "own.sty", {"macros": "macros.tex"}),
        ("plot", "proofs", "link.svg", {"over": "x"}),
    ],
)
def test_no_input_is_overwritten(write, command, what, output, options):
    write(FILES)
    Path("link.svg").symlink_to("proofs/tail.py")
    with pytest.raises(symbound.InputError, match="is also an input"):
        getattr(symbound, command)(what, output=output, **options)
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_the_file_of_a_theorem_object_is_an_input_but_an_earlier_export_is_not(write):
    write(
        {
            "mine.py": ONE.replace(">= 0", "<= x**2 + 1") + "pass\ndef later():\n    import bounds, helper",
            "helper.py": "",
        }
    )
    square = runpy.run_path("mine.py")["square"]
    for command, what in ((symbound.export, square), (symbound.latex, square), (symbound.report, square.check())):
        for output in ("mine.py", "helper.py"):
            with pytest.raises(symbound.InputError, match="is also an input"):
                command(what, output=output)
    assert symbound.export(square, output="bounds.py") == symbound.export(".", output="bounds.py")


def test_standard_output_is_appended_to(write, run):
    write({"log": "before\n"})
    with open("log", "a") as log:
        assert run("latex", "x", "-o", "/dev/stdout", stdout=log).returncode == 0
    assert Path("log").read_text() == "before\nx\n"


def test_what_a_proof_prints_stays_out_of_the_output(write, run):
    write({"mine.py": ONE + "print('ε')"})
    assert json.loads(run("show", "mine.py", "--json").stdout)["verdict"] == "proved"
    assert run("check", "mine.py", env={"PYTHONIOENCODING": "cp1252"}).returncode == 0


def test_the_name_of_the_output_is_read_alike_everywhere(write, run):
    write({"mine.py": ONE + "pass"})
    assert "**Theorem" in symbound.latex("mine.py", output="out.md")
    assert "<html" in run("report", "mine.py", "-o", "-").stdout and not Path("-").exists()


def test_a_letter_that_the_output_cannot_hold_is_spelled_out(write, run):
    write({"δ.tex": "Nothing."})
    done = run("check", "δ.tex", env={"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and done.stdout.startswith("\\u03b4.tex")


@pytest.mark.parametrize(
    "arguments", [["--help"], ["prove", "1 < 2"], ["latex", "x"], ["latex", "x", "-o", "/dev/stdout"]]
)
def test_a_full_disk_and_a_closed_pipe_are_no_verdicts(run, arguments):
    with open("/dev/full", "w") as full:
        done = run(*arguments, stdout=full)
    assert done.returncode == 2 and "No space left" in done.stderr and len(done.stderr.splitlines()) == 1
    reading, writing = os.pipe()
    os.close(reading)
    done = run(*arguments, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize(("setting", "coloured"), [("1", False), ("", True)])
def test_no_color(run, setting, coloured):
    screen, terminal = pty.openpty()
    run("prove", "1 < 2", stdout=terminal, env={"NO_COLOR": setting})
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert b"proved" in shown and (b"\x1b" in shown) == coloured


@pytest.mark.parametrize(
    "text", ["Only words.", r"\[ x \approx y \]", r"\input{gone} \[ 1 + 1 = 2 \]", r"\[ 1 < 2 \] \[ x"]
)
def test_strict_fails_if_nothing_or_not_all_was_read(write, run, text):
    write({"a.tex": text})
    assert run("check", "a.tex", "--strict", "--timeout", "60").returncode == 3


def test_github_is_told_of_derivations_and_of_nothing_that_a_name_says(write, run):
    false = ONE.replace("0)", "0, name='a%\\n::b ##[c]')") + "step.ge(1)\n    step.ge(0)"
    write({"a,b.py": false, "broken.py": ONE + "1 / 0", "c.py": ONE + "(", "::error::.tex": r"\input{gone}"})
    lines = run("check", ".", "--format", "github").stdout.splitlines()
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert [line.split("::")[1] for line in commands] == [
        "error file=a%2Cb.py,title=symbound%3A refuted,line=5",
        "error file=broken.py,title=symbound%3A error,line=3",
        "error file=c.py,title=symbound%3A error,line=5",
        "warning file=%3A%3Aerror%3A%3A.tex,title=symbound%3A warning,line=1",
    ]
    assert "::a%25\\n" in commands[0] and not [line for line in lines if "##[" in line and line not in commands]


@pytest.mark.parametrize(
    ("arguments", "broken"),
    [
        (["check", "a.tex"], "symbound.notes.verdict.judge._judged"),
        (["prove", "x**2 >= 0"], "symbound.prover.question.decide"),
        (["latex", "x"], "symbound.api.latex.as_formula"),
    ],
)
def test_an_internal_error_is_an_error(write, run, arguments, broken):
    module = broken.rpartition(".")[0]
    write({"a.tex": r"\[ 1 + 1 = 2 \]", "site/sitecustomize.py": f"import {module}\n{broken} = lambda *_: 1 / 0"})
    done = run(*arguments, env={"PYTHONPATH": os.pathsep.join(["site", str(Path(symbound.__file__).parents[1])])})
    assert done.returncode == 2 and "an internal error occurred (ZeroDivisionError" in done.stdout + done.stderr


@pytest.mark.parametrize(("command", "end"), [("check", "import os; os.abort()"), ("show", "raise SystemExit")])
def test_a_proof_that_ends_its_process_is_an_error(write, run, command, end):
    write({"mine.py": ONE + end})
    assert run(command, "mine.py").returncode == 2


def test_the_memory_limit_counts_what_is_used_and_is_named(write, monkeypatch):
    write({"reserves.py": ONE + "import mmap; mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE)"})
    write({"uses.py": ONE + "held = [b'x' * (1 << 20) for _ in range(1500)]"})
    monkeypatch.setenv("SYMBOUND_MEMORY_GB", "0.5")
    uses, reserves = symbound.check("uses.py", "reserves.py")
    assert (uses.verdict, reserves.verdict) == ("unknown", "proved") and "memory limit of 0.5 GB" in uses.reason


def test_a_batch_loses_no_hypothesis_under_another_key(write, run):
    keys = {"integer": ["n"], "Given": "n >= 1", "gievn": ["n >= 1"], "assumptions": ["n >= 1"], "topic": "squares"}
    lines = [json.dumps({"claim": "n**2 >= n", key: value}) for key, value in keys.items()]
    lines += ['{"claim": "n > 0", "given": "n > 1", "given": "n < 2"}', '{"claim": "n**2 >= 0", "Given": "anything"}']
    write({"claims.jsonl": "\n".join(lines)})
    answers = [json.loads(line) for line in run("prove", "--batch", "claims.jsonl", "--json").stdout.splitlines()]
    assert [answer["verdict"] for answer in answers] == ["error"] * 4 + ["refuted", "error", "proved"]
    assert 'the key "integer"' in answers[0]["reason"] and 'write "integers"' in answers[0]["reason"]
