from pathlib import Path

import pytest

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"


def test_the_example_notebook_runs_and_displays_mathematics(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=900, startup_timeout=300)
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]

    def shown(kind):
        return [data[kind] for data in outputs if kind in data]

    assert shown("text/latex") == [r"$\displaystyle \sqrt{\frac{\ln(1/\delta)}{2 m}}$"]
    refuted, proved, derivation, statement = shown("text/markdown")
    assert refuted.startswith("**refuted**. Take $a = ") and proved.startswith("**proved**")
    assert derivation.startswith("**Theorem 1** (Enough slack).") and r"\text{(the tail falls)}" in derivation
    assert r"\le \frac{b - a}{m}" in statement and "Proof" not in statement
    assert len(shown("image/png")) == 1
