"""Settings, comments that skip, the baseline, SARIF, watching and completion."""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

import symbound
from symbound.cli import main

WRONG = "We have \\[ (x+1)^2 = x^2 + 3x + 1. \\]\n"
RIGHT = WRONG.replace("3x", "2x")
OTHER = "We have \\[ (y-1)^2 = y^2 + 2y + 1. \\]\n"


def check(*arguments):
    return CliRunner().invoke(main, ["check", "--jobs", "1", *arguments])


def verdicts(*targets):
    return [step.verdict for report in symbound.check(*targets, jobs=1) for step in report.steps]


@pytest.mark.parametrize(("file", "head"), [("symbound.toml", ""), ("pyproject.toml", "[tool.symbound]\n")])
def test_settings_hold_below_their_folder_from_anywhere(write, file, head):
    settings = "macros = 'tex/macros.tex'\ngiven = ['0 < \\alpha < 1']\nletters = {'j, z' = 'integer'}\n"
    notes = "We have $$ \\rate^2 \\le \\rate $$ and $$ z \\le z^2. $$\n"
    write({f"book/{file}": head + settings, "book/tex/macros.tex": "\\def\\rate{\\alpha}", "book/a/b.md": notes})
    write({"book/a/pyproject.toml": "[tool.other", "elsewhere.md": notes})
    [report] = symbound.check("book/a/b.md")
    assert [step.verdict for step in report.steps] == ["proved", "proved"]
    assert f"alpha < 1 ({file})" in report.steps[0].assumed
    assert "proved" not in verdicts("elsewhere.md")


@pytest.mark.parametrize(("meaning", "holds"), [("real", True), ("function", False)])
def test_what_a_letter_means_settles_its_reading(write, meaning, holds):
    write({"symbound.toml": f"letters.m = '{meaning}'", "a.tex": "We have \\[ m(x + y) = m(x) + m(y). \\]"})
    assert (verdicts("a.tex") == ["proved"]) == holds


def test_the_root_is_the_usual_target_and_lends_its_macros(write):
    root = "\\documentclass{book}\\def\\two{2}\\begin{document}\\input{parts/one}\\end{document}"
    write({"symbound.toml": "root = 'main.tex'", "main.tex": root, "stray.tex": WRONG})
    write({"parts/one.tex": RIGHT.replace("2x", "\\two x"), "slides.tex": root.replace("{2}", "{3}")})
    assert verdicts() == verdicts("parts/one.tex") == ["proved"]


def test_what_is_excluded_is_neither_checked_nor_run(write):
    write(
        {"symbound.toml": "exclude = ['drafts/', '*-old.tex']", "a.tex": RIGHT + "\\input{b-old}", "b-old.tex": WRONG}
    )
    write({"drafts/c.tex": WRONG, "drafts/d.py": "from symbound import theorem\n@theorem(1 / 0)\ndef t(step): ..."})
    assert verdicts() == ["proved", "skipped"]
    assert check("drafts/c.tex").output == "drafts/c.tex: excluded by the settings\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("macro = 'a.tex'", "`macro` is not a setting; did you mean macros?"),
        ("macros = 'lost.tex'", "macros: there is no file lost.tex"),
        ("given = 3", "given takes text in quotes"),
        ('given = "\\theta > 0"', "single quotes"),
        ('given = "\\delta > 0"', "single quotes"),
        ("given = 'x +'", "symbound.toml: given:"),
        ("letters = {n = 'whole'}", "`whole` is not a meaning for n; use integer"),
        ("[letters]\nn = 'integer'\nroot = 'a.tex'", "put it above the line [letters]"),
        ("root = ['a.tex', 'a.tex']", "root takes one file"),
        ("version = 2", "this symbound reads version 1"),
        ("root", "symbound.toml: Expected '='"),
    ],
)
def test_faulty_settings_are_refused_with_their_cause(write, text, words):
    write({"symbound.toml": text, "a.tex": RIGHT})
    done = check("a.tex")
    assert done.exit_code == 2 and words in done.stderr and "internal" not in done.stderr


def test_comments_skip_a_region_or_a_file(write):
    rows = "\\begin{align} 1 &= 2 \\\\ % symbound: off\n 3 &= 4 \\\\ % symbound: on\n 5 &= 5 \\end{align}"
    write({"a.tex": f"{RIGHT}% symbound: off, a student's answer\n{OTHER}\\input{{b}}\n% symbound: on\n\n{rows}"})
    write({"b.tex": WRONG, "c.tex": f"\\input{{d}}\\input{{e}}\n\n{RIGHT}", "d.tex": WRONG + "% symbound: skip-file"})
    write({"e.tex": "% symbound: off\n" + OTHER, "f.md": "$$1 = 1$$\n\n<!-- symbound: off -->\n\n$$1 = 2$$"})
    assert verdicts("a.tex") == ["proved", "skipped", "skipped", "refuted", "skipped", "proved"]
    assert verdicts("c.tex") == ["skipped", "skipped", "proved"]
    assert verdicts("f.md") == ["proved", "skipped"]


def test_a_baseline_accepts_old_flags_wherever_they_move(write, monkeypatch):
    write({"symbound.toml": "baseline = 'old.json'", "one/a.tex": WRONG, "b.tex": OTHER})
    assert "--update-baseline" in check().stderr
    assert check("--update-baseline").exit_code == 0
    write({"one/a.tex": "A new paragraph.\n\n" + WRONG.replace(" + ", "+")})
    monkeypatch.chdir("one")
    assert (check("a.tex", "--strict").exit_code, json.loads(check("a.tex", "--json").stdout)["baseline"]) == (0, True)
    for text in (WRONG.replace("3x", "4x"), WRONG + "\\section{Again}" + WRONG):
        write({"one/a.tex": text})
        done = check("a.tex")
        assert done.exit_code == 1 and done.stdout.count(": refuted: ") == 1
    write({"one/a.tex": RIGHT})
    check("a.tex", "--update-baseline")
    assert [flag["file"] for flag in json.loads(Path("../old.json").read_text())["flags"]] == ["b.tex"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WRONG, "this is not a baseline"),
        ("{}", "is not a baseline"),
        ('{"format": "symbound baseline", "version": 2}', "reads version 1"),
        ('{"format": "symbound baseline", "version": 1, "flags": [1]}', '"flags" must be a list'),
    ],
)
def test_a_file_that_is_no_baseline_is_left_as_it_is(write, text, words):
    write({"a.tex": WRONG, "other": text})
    done = check("a.tex", "--baseline", "other", "--update-baseline")
    assert done.exit_code == 2 and words in done.stderr and Path("other").read_text() == text


def test_sarif_has_places_and_a_fix_that_mends_the_step(write):
    write({"my notes.tex": "\\input{lost}\n𝒳 " + WRONG})
    done = check("my notes.tex", "missing.tex", "--format", "sarif")
    [run] = json.loads(done.stdout)["runs"]
    assert done.exit_code == 2 and [each["ruleId"] for each in run["results"]] == ["unread", "refuted", "error"]
    flag = run["results"][1]
    assert flag["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20notes.tex"},
        "region": {"startLine": 2, "startColumn": 22, "endColumn": 23},
    }
    [change] = flag["fixes"][0]["artifactChanges"][0]["replacements"]
    line, region = "𝒳 " + WRONG, change["deletedRegion"]
    mended = line[: region["startColumn"] - 1] + change["insertedContent"]["text"] + line[region["endColumn"] - 1 :]
    assert mended == "𝒳 " + RIGHT


def test_sarif_for_a_theorem(write):
    write({"t.py": "from symbound import real, theorem\nx = real('x')\n@theorem(x > 0)\ndef t(step): ..."})
    [result] = json.loads(symbound.sarif(symbound.check("t.py")))["runs"][0]["results"]
    assert (result["ruleId"], result["locations"][0]["physicalLocation"]["region"]) == ("refuted", {"startLine": 3})


def test_watching_follows_included_files_and_outlives_faults(write):
    write({"book/a.tex": "\\input{../parts/b}", "parts/b.tex": WRONG, "saved": RIGHT})
    runs = symbound.watch("book/a.tex", jobs=1)
    assert next(runs)[0].steps[0].verdict == "refuted"
    os.replace("saved", "parts/b.tex")
    assert next(runs)[0].steps[0].verdict == "proved"
    write({"book/symbound.toml": "root ="})
    assert isinstance(next(runs)[0], symbound.InputError)
    write({"book/symbound.toml": ""})
    assert next(runs)[0].steps[0].verdict == "proved"
    runs.close()


def test_the_watch_command_ends_at_ctrl_c(write):
    write({"a.tex": WRONG})
    line = [sys.executable, "-m", "symbound", "check", "--watch", "--json", "a.tex"]
    # A shell's background job ignores the signal, and would pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            assert json.loads(process.stdout.readline())["verdict"] == "refuted"
            write({"a.tex": RIGHT})
            assert json.loads(process.stdout.readline())["verdict"] == "proved"
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1] and process.returncode == 130


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        ("show mcdi", ["plain,mcdiarmid", "plain,mcdi.tex"]),
        ("check ./", ["file,./"]),
        ("check --no", ["plain,--no-cache"]),
    ],
)
def test_completion(write, words, offers):
    write({"mcdi.tex": ""})
    env = {"_SYMBOUND_COMPLETE": "bash_complete", "COMP_WORDS": f"symbound {words}", "COMP_CWORD": "2"}
    for _ in ("cold", "warm"):
        assert {*offers} <= {*CliRunner().invoke(main, prog_name="symbound", env=env).stdout.split()}
