import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from symbound.cli import main

CASES = Path(__file__).parent / "cases"
NOTES = "Let $x \\in (0,1)$. Then\n\\[ x^2 \\le x \\]\nand\n\\[ (x+1)^2 = x^2 + 1, \\quad 1 + x \\approx 1 \\]\n"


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
