"""benchmarks/edits.py, as it is run."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "edits.py"
TEXT = r"""Let $a > 0$ and $b > 0$. Then
$$ (a + b)^2 = a^2 + 2ab + b^2 $$
and
$$ 4ab \le (a + b)^2. $$
"""
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": TEXT.splitlines(True)}], "nbformat": 4})


def benchmark(path, *options):
    command = [sys.executable, SCRIPT, path, "--jobs", "1", "--verbose", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(("name", "text"), [("notes.tex", TEXT), ("notes.ipynb", NOTEBOOK)], ids=["tex", "notebook"])
def test_each_proved_step_is_made_false_in_a_copy(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    output = benchmark(path)
    assert "2 proved, 2 edited\nflagged: 2 (100%)" in output
    assert "shown false 2/2" in output
    assert ", mended)" in output
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], text)


def test_an_edit_that_leaves_the_step_true_is_no_slip(tmp_path):
    """Of all the edits of this step, only the one that turns it round is false."""
    (path := tmp_path / "notes.tex").write_text("Then\n$$ 3 \\le 7 $$\n")
    assert all("alarm notes.tex:2 (direction" in benchmark(path, "--seed", seed) for seed in "01")
