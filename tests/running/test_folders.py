"""Which files are run and read, and that nothing in them is lost."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import symbound
from symbound.cli import main

X = "from symbound import real\nx = real('x')\n"
TRUE, FALSE = "(x**2 >= 0)\ndef square(step): pass\n", "(x**2 > 0)\ndef square(step): pass\n"
GOOD = X + "from symbound import theorem\n@theorem" + TRUE
BAD = X + "from symbound import theorem\n@theorem" + FALSE
WRONG = "Let $x > 0$. Then\n\\[ (x+1)^2 = x^2 + 1 \\]\n"


def listed(*paths):
    result = CliRunner().invoke(main, ["list", "--json", *paths])
    assert result.exit_code == 0, result.output
    return [json.loads(line)["name"] for line in result.stdout.splitlines()]


def named(name):
    return GOOD.replace("square", name)


@pytest.mark.parametrize(
    "script",
    [
        "# uses symbound's numbers",
        "import symbound\nimport no_such_module",
        "import symbound\nfrom good import square\nprint(square.name)",
        "import symbound\nfrom sympy import solve\nroots = solve(1)",
        "from symbound import *\ndef cite(paper): pass\ncite('Vapnik')",
        "from symbound import *\ndef main():\n    m = solve(real('m') >= 1, real('m'))\nresult = main()",
        "from symbound import theorem\ndef test_it():\n    @theorem(True)\n    def local(step): pass",
        "from symbound import cite\nif __name__ == '__main__':\n    cite('a', True, reference='b')",
        "print 'symbound, in Python 2'",
    ],
)
def test_a_script_that_states_no_theorem_is_not_run(write, script):
    write({"good.py": GOOD, "script.py": f"open('results', 'w')\n{script}\n"})
    assert listed(".") == ["square"]
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("helper", "use"),
    [
        ("from symbound import theorem", "from helper import theorem, x\n@theorem"),
        ("from symbound import *", "from helper import *\n@theorem"),
        ("import symbound as sb", "import helper\nx = helper.x\n@helper.sb.theorem"),
        ("import symbound\nlemma = symbound.theorem", "from helper import lemma as fact, x\n@fact"),
        ("import functools, symbound\nlemma = functools.partial(symbound.theorem)", "from helper import *\n@lemma"),
        ("from symbound import theorem\ndef lemma(p): return theorem(p, x > 0)", "from helper import *\n@lemma"),
        ("from symbound import theorem as lemma", "from .helper import lemma, x\n@lemma"),
    ],
)
def test_a_theorem_is_found_through_a_helper(write, helper, use):
    write({"proofs/helper.py": X + helper, "proofs/mine.py": use + TRUE})
    assert listed("proofs") == ["square"]


def test_what_a_helper_states_for_a_file_belongs_to_that_file(write):
    helper = X + "from symbound import cite\ndef known(name): return cite(name, x**2 >= 0, reference='folklore')"
    derived = X + "from symbound import solve\nhalf = solve(2 * x <= 1, x)"
    write({"helper.py": helper, "a.py": "from helper import known\nknown('first')", "b.py": derived})
    assert listed(".") == ["first", "half"]


def test_git_ignores_are_honoured_from_above_and_below(write):
    write({".git/info/exclude": "mine.py", ".gitignore": "old/\n*_draft.py\n!\n/proofs/top.py\nscratch/"})
    write({"proofs/deep/.gitignore": "!kept_draft.py\nlocal.py", "proofs/old/notes.tex": WRONG})
    files = ["mine", "top", "a_draft", "old/a", "deep/local", "deep/kept_draft", "deep/top", "local", "scratch/b"]
    write({f"proofs/{file}.py": named(file.replace("/", "_")) for file in files})
    assert listed("proofs") == ["deep-kept-draft", "deep-top", "local"]
    assert listed("proofs/top.py", "proofs/scratch") == ["top", "scratch-b"]
    assert [report.verdict for report in symbound.check("proofs")] == ["proved"] * 3


def test_two_theorems_of_one_name_are_both_checked(write):
    write({"mine.py": BAD + GOOD})
    assert [report.verdict for report in symbound.check("mine.py")] == ["refuted", "proved"]
    assert listed("mine.py:square") == ["square", "square"]
    write({"mine.py": GOOD + GOOD.replace("x**2", "x**4")})
    labels = [line.partition("label")[2] for line in symbound.latex("mine.py").splitlines() if "\\label" in line]
    assert len(set(labels)) == len(labels) == 2


@pytest.mark.parametrize("folder", ["derivations", "my proofs", "json"])
def test_a_copy_of_the_catalogue_is_a_package_like_any_other(write, folder):
    shutil.copytree(Path(__file__).parents[2] / "derivations", folder)
    assert sorted(listed(folder)) == sorted(symbound.catalogue.names())
    assert [report.verdict for report in symbound.check(f"{folder}/concentration/chernoff.py")] == ["proved"]


def test_a_package_is_imported_in_any_way_and_left_as_it_was(write):
    proof = "(x**2 >= 0)\ndef late(step):\n    from ..setting import x\n"
    write({"pack/__init__.py": "from .a import square", "pack/setting.py": X + "from symbound import theorem"})
    write({"pack/a.py": "from pack.setting import *\n@theorem" + TRUE})
    write({"pack/more/b.py": "from ..setting import *\nimport os\nos.chdir('pack')\n@theorem" + proof})
    assert [(r.name, r.verdict) for r in symbound.check("pack")] == [("square", "proved"), ("late", "proved")]
    assert Path("pack").is_dir() and not list(Path().rglob("__pycache__"))


def test_a_bad_file_is_reported_and_the_rest_are_checked(write, run):
    no_answer = X + "from symbound import *\n@theorem(minimum(x, over=x))\ndef least(step): pass"
    write({"a.py": GOOD + "1 / 0", "b.py": GOOD + "def (", "c.py": no_answer, "d.py": GOOD})
    write({"e.ipynb": "{", "f.tex": WRONG})
    done = run("check", ".", "missing.py")
    assert done.returncode == 2 and "proved    square" in done.stdout and "f.tex: 1 step" in done.stdout
    for cause in ("a.py:6: ZeroDivisionError", "b.py:6: SyntaxError", "c.py:4: least", "e.ipynb:1", "missing.py"):
        assert cause in done.stderr
    done = run("list", ".")
    assert done.returncode == 2 and "square" in done.stdout
    assert run("report", "a.py", "d.py", "-o", "out.html").returncode == 2
    assert "ZeroDivisionError" in Path("out.html").read_text() and "square" in Path("out.html").read_text()
    with pytest.raises(symbound.InputError, match="ZeroDivisionError") as caught:
        symbound.check("a.py", "d.py")
    assert [report.verdict for report in caught.value.reports] == ["proved"]


@pytest.mark.parametrize("targets", [["."], ["ch/one.tex", "main.tex", "./main.tex"]])
def test_an_included_chapter_is_checked_once(write, targets):
    write({"main.tex": r"\input{ch/one}", "slides.tex": r"\input{ch/one}", "ch/one.tex": WRONG})
    steps = [step for report in symbound.check(*targets, jobs=1, timeout=60) for step in report.steps]
    assert [(step.file, step.verdict) for step in steps] == [("ch/one.tex", "refuted")]


def test_a_chapter_after_the_end_is_checked_alone_and_an_imported_one_is_read(write):
    write({"main.tex": r"\import{ch/}{one}\end{document}\input{two}", "ch/one.tex": WRONG, "two.tex": WRONG})
    found = [(report.file, len(report.steps)) for report in symbound.check(".", jobs=1, timeout=60)]
    assert found == [("main.tex", 1), ("two.tex", 1)]


def test_a_folder_with_the_name_of_a_theorem_is_not_passed_over_in_silence(write, run):
    write({"markov/mine.py": BAD})
    assert "write ./markov" in run("check", "markov").stderr
    assert [report.verdict for report in symbound.check(Path("markov"))] == ["refuted"]
