import json
import re
from pathlib import Path
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from symbound.cli import main
from symbound.notes import check as notes

CASES = Path(__file__).parent / "cases"
NOTES = "Let $x \\in (0,1)$. Then\n\\[ x^2 \\le x \\]\nand\n\\[ (x+1)^2 = x^2 + 1, \\quad 1 + x \\approx 1 \\]\n"
SUSPECT = (
    r"Let $\sigma > 0$ and $t > 0$. The bound $\sigma^2\lambda^2/2 - \lambda t$ is minimised at $\lambda = t/\sigma^3$."
)
RESTING = "Let $t > 0$. One can show that\n$$ f(t) \\le t^2 + K. $$\nTherefore\n$$ 2 f(t) \\le 2t^2 + 2K. $$\n"


def check(*arguments):
    return CliRunner().invoke(main, ["check", "--jobs", "1", "--timeout", "60", *map(str, arguments)])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("folder", sorted(CASES.iterdir()), ids=lambda folder: folder.name)
def test_each_error_is_found_on_its_line_and_its_correction_is_proved(folder):
    expected = json.loads((folder / "expect.json").read_text())
    wrong, right = (
        [json.loads(line) for line in check(next(folder.glob(f"{name}.*")), "--json").stdout.splitlines()]
        for name in ("wrong", "right")
    )
    assert [step["line"] for step in wrong if "witness" in step] == [expected["wrong_line"]]
    assert [step["verdict"] for step in right] == ["proved"] * expected["right_steps"]


def test_diagnostics_and_summary():
    Path("a.tex").write_text(NOTES)
    result = check("a.tex")
    lines = result.stdout.splitlines()
    assert result.exit_code == 1
    assert lines[0] == "a.tex:4:12: refuted: (x + 1)**2 = x**2 + 1"
    assert lines[1][lines[2].index("^")] == "="
    assert "0 < x (line 1)" in result.stdout
    assert lines[-1] == "a.tex: 3 steps: 1 proved, 1 refuted, 0 unknown, 1 skipped"


def test_github_annotations():
    Path("a,b.tex").write_text(NOTES)
    annotation, _ = check("a,b.tex", "--format", "github").stdout.splitlines()
    assert annotation.startswith(
        "::error file=a%2Cb.tex,title=symbound%3A refuted,line=4,col=12::(x + 1)**2 = x**2 + 1%0A"
    )


def test_unknown_steps_fail_only_when_strict_and_a_given_settles_them():
    Path("a.md").write_text(r"$$ \sqrt{x^2} = x $$")
    assert check("a.md").exit_code == 0
    strict = check("a.md", "--strict")
    assert strict.exit_code == 3 and "it holds if x >" in strict.stdout
    step = json.loads(check("a.md", "--given", "x >= 0", "--json").stdout)
    assert (step["verdict"], step["assumed"]) == ("proved", ["x >= 0 (given)"])
    assert check("a.md", "--given", "x < 0").exit_code == 1
    assert check("a.md", "--given", "x >").exit_code == 2


def test_what_follows_from_a_wrong_step_is_not_proved():
    Path("a.tex").write_text(
        r"Let $x > 0$ and $y = 2x$. Then we have \[ x = y. \] Hence \[ x^2 = y^2 \]",
    )
    verdicts = [json.loads(line)["verdict"] for line in check("a.tex", "--json").stdout.splitlines()]
    assert verdicts[0] == "refuted" and verdicts[1] != "proved"


def test_a_suspect_step_is_a_warning_that_fails_only_when_strict():
    Path("a.md").write_text(SUSPECT)
    result = check("a.md")
    lines = result.stdout.splitlines()
    assert (result.exit_code, check("a.md", "--strict").exit_code) == (0, 3)
    assert ": suspect: " in lines[0] and lines[3].startswith("  at ")
    assert f"  suggestion (proved): at line 1, column {SUSPECT.index('3') + 1}, write `2` for `3`" in lines
    assert lines[-1] == "a.md: 1 step (1 inline): 0 proved, 0 refuted, 1 unknown (1 suspect), 0 skipped"
    annotated = check("a.md", "--format", "github")
    assert annotated.exit_code == 0 and "write `2` for `3`" in annotated.stdout
    assert annotated.stdout.startswith("::warning file=a.md,title=symbound%3A suspect,line=1,")
    step = json.loads(check("a.md", "--json").stdout)
    assert (step["verdict"], step["suspect"], step["inline"], step["suggestion"]["new"]) == ("unknown", True, True, "2")


def test_a_proof_from_an_unproved_claim_is_counted_apart():
    Path("a.md").write_text(RESTING)
    assert check("a.md").stdout == "a.md: 2 steps: 1 proved (1 from unproved claims), 0 refuted, 1 unknown, 0 skipped\n"
    assert "\n  rests on the unproved claim at line 2\n" in check("a.md", "--verbose").stdout


def test_what_was_passed_over_is_counted_even_with_no_step():
    Path("a.tex").write_text("Hence $g(x) \\le h(x)$.\n\\input{lost}\n")
    assert check("a.tex").stdout.endswith("; passed over: 1 unread passage, 1 inline relation\n")


def test_the_report_shows_each_step_in_its_place_with_its_suggestion():
    Path("a.md").write_text(f"{RESTING}\n# Next\n{SUSPECT}")
    assert CliRunner().invoke(main, ["report", "a.md", "--timeout", "60", "-o", "a.html"]).exit_code == 0
    page = Path("a.html").read_text(encoding="utf-8")
    assert re.findall(r'<section class="(\w+)"', page) == ["unknown", "proved", "suspect"]
    assert "write <code>2</code> for <code>3</code>" in page
    assert "It rests on the unproved claim at line 2." in page
    assert "</a>proved" in page  # in the legend
    assert "1 proved (1 from unproved claims), 0 refuted, 2 unknown (1 suspect)" in page


def test_a_chapter_is_read_once_with_its_root(monkeypatch):
    Path("a.tex").write_text("$$ 1 + 1 = 2 $$")
    Path("z.tex").write_text("\\documentclass{book}\\begin{document}\\input{a}\\end{document}")
    read = Mock(wraps=notes.read_document)
    monkeypatch.setattr(notes, "read_document", read)
    assert check(".").stdout == "z.tex: 1 step: 1 proved, 0 refuted, 0 unknown, 0 skipped\n"
    assert read.call_count == 1
