"""A newcomer's usual mistakes get a message that says what to do."""

import pytest
from click.testing import CliRunner

from symbound.cli import main

HEAD = "import math, numpy\nfrom symbound import *\nx, A, u = real('x'), matrix('A', 2, 2), vector('u', 2)\n"


def output_of(*arguments):
    return CliRunner().invoke(main, arguments).output


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["minimize", "x**2"], "Did you mean minimise?"),
        (["prove", "ln x <= x - 1"], "write `ln(x)`"),
        (["prove", "gamma x <= x"], "write a product"),
        (["prove", r"\mathbb{E}[X^2] \ge \mathbb{E}[X]^2"], "put this in notes"),
        (["check", "lec"], "did you mean the file lec.tex?"),
    ],
)
def test_on_the_command_line(arguments, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lec.tex").write_text("Nothing yet.")
    assert advice in output_of(*arguments)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("math.exp(x)", "from symbound, not math"),
        ("numpy.exp(x)", "from symbound, not math"),
        ("A * A", "A @ B"),
        ("u * 2", "2 * u"),
        ("misprint('m', x >= 0, right=None)", "`right` must be the theorem"),
    ],
)
def test_in_a_derivation_file(line, advice, tmp_path):
    (path := tmp_path / "mine.py").write_text(HEAD + line)
    assert "mine.py:4" in (output := output_of("check", str(path))) and advice in output
