import numpy as np
import pytest
from click.testing import CliRunner

import symbound
from symbound.cli import main

MINE = """
from symbound import reals, theorem

x, y = reals("x y")

@theorem(2 * x * y <= x**2 + y**2, title="Squares")
def squares(step):
    step.le(2 * x * y + (x - y) ** 2, why="a square is not negative")
    step.eq(x**2 + y**2)

@theorem((x + 1) ** 2 <= x**2 + 1, given=x > 0)
def slip(step):
    step.le(x**2 + 1)
"""
NOTES = r"""Let $x > 0$. Then
$$ (x + 1)^2 = x^2 + 2x + 1 \le x^2 + 1. $$
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "notes.md").write_text(NOTES)
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


def test_a_formula_may_begin_with_a_minus(run):
    result = run("latex", "-log(delta)/m", "--notation", "m=n")
    assert (result.exit_code, result.stdout) == (0, "\\frac{-\\ln \\delta}{n}\n")


def test_a_file_is_written_with_its_failures_marked_and_the_status_says_so(run, tmp_path):
    result = run("latex", "mine.py", "-o", "out.md")
    assert (result.exit_code, result.stderr) == (1, "slip: refuted\nwrote out.md\n")
    text = (tmp_path / "out.md").read_text(encoding="utf-8")
    assert "**Theorem 1** (Squares)" in text and "**Claim 2**" in text and r"\text{(refuted)}" in text


def test_a_report_shows_derivations_and_notes(run, tmp_path, browse):
    assert run("report", "mine.py:squares", "notes.md", "-o", "out.html").exit_code == 1
    page = browse((tmp_path / "out.html").read_text(encoding="utf-8"))
    assert page.locator("section h3 .badge").all_text_contents() == ["proved", "refuted", "proved"]
    assert "notes.md, line 2" in page.inner_text("section.refuted") and "Take" in page.inner_text("section.refuted")
    assert page.locator("code.source").count() == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("latex mcdiarmd", "did you mean mcdiarmid?"),
        ("latex missing.py", "missing.py: no such file"),
        ("latex notes.md", "for notes, use check or report"),
        ("latex x+", "column"),
        ("latex x --notation m", "NAME=SYMBOL"),
        ("latex x --macros missing.tex", "missing.tex"),
        ("latex x --width nan", "the width is in em"),
        ("latex x -o nowhere/x.tex", "there is no folder nowhere"),
        ("latex mine.py:squares -o mine.py", "is also an input"),
        ("report notes.md -o notes.md", "is also an input"),
        ("plot vc-bound --over m d=3 delta=0.1 -o a.gif", ".png, .svg or .pdf"),
        ("plot vc-bound --over n d=3 delta=0.1 -o a.png", "n is not a variable of vc-bound"),
        ("plot vc-bound --over m d=3 -o a.png", "needs a value for delta"),
        ("plot vc-bound --over m d=3 delta=2 -o a.png", "applies nowhere"),
        ("plot vc-bound --over m d=3 delta=0.1 m=5 -o a.png", "takes a range"),
        ("plot vc-bound --over m=9..1 d=3 delta=0.1 -o a.png", "must run upwards"),
        ("plot markov --over m -o a.png", "no closed form"),
        ("plot m=3 --over m -o a.png", "say what to plot"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(run, tmp_path, line, message):
    result = run(*line.split())
    assert result.exit_code == 2 and message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.glob("*.*")} == {"mine.py": MINE, "notes.md": NOTES}


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_a_plot_is_the_same_file_in_every_run(run, tmp_path, kind, start):
    for name in "ab":
        assert run("plot", "gap = sqrt(d/m)", "--over", "m=1..50", "d=3", "-o", f"{name}.{kind}").exit_code == 0
    first, second = (path.read_bytes() for path in tmp_path.glob(f"?.{kind}"))
    assert first.startswith(start) and first == second


def test_a_curve_is_the_theorems_function_where_its_hypotheses_hold():
    figure = symbound.plot("vc-bound", "1/m", over="m", m=(1, 1000), d=20, delta=0.05, simulated=False)
    bound, other = figure.axes[0].get_lines()
    m, y = bound.get_data()
    expected = np.sqrt(40 * np.log(np.e * m[m >= 20] / 20) / m[m >= 20]) + 3 * np.sqrt(np.log(40) / (2 * m[m >= 20]))
    assert np.isnan(y[m < 20]).all() and np.allclose(y[m >= 20], expected)
    assert np.allclose(other.get_ydata(), 1 / other.get_xdata()) and figure.axes[0].get_xscale() == "log"


def test_simulated_values_lie_under_the_bound():
    _, markers = symbound.plot("mcdiarmid", over="epsilon", m=100, c="1/m").axes[0].get_lines()
    epsilon, seen = map(np.array, markers.get_data())
    assert len(seen) == 6 and seen[0] > 0.2 and (seen <= np.exp(-200 * epsilon**2)).all()


def test_a_report_on_notes_is_their_document_with_each_step_marked(browse, tmp_path):
    (notes := tmp_path / "notes.tex").write_text(
        r"""\section{Squares}\begin{lemma}Let $x > 0$; <script>alert(1)</script> \end{lemma}
        \begin{align*} (x+1)^2 &= x(x + 2) + 1 && \text{by \eqref{a_b} for $x$} \label{c} \\
        &= x^2 + 3x + 1 \end{align*}
        Also \[ 1 = 1 \quad \mystery{<b>} \]"""
    )
    page = browse(symbound.report(notes))
    assert page.locator("h4").inner_text() == "Squares"
    assert page.locator("p", has_text="Lemma. Let").inner_text().endswith("<script>alert(1)</script>")
    assert page.locator("span.display math .mark").all_inner_texts() == ["✓", "✗"]
    assert "<b>" in page.locator("span.display .source").inner_text()
    assert "write 2 for 3" in page.locator("section.refuted").inner_text()
    assert not page.locator("section.proved").first.is_visible()
    page.locator("math .mark.proved").click()
    assert page.locator("section.proved").first.is_visible()
