import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_example_prints_what_the_manual_shows(capsys):
    runpy.run_path(str(ROOT / "examples" / "structural_risk.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert printed in (ROOT / "docs" / "simulation.md").read_text(encoding="utf-8")
    rows = [[float(cell) for cell in line.split()[-4:]] for line in printed.splitlines()[1:-1]]
    assert len(rows) == 5
    assert all(held_out < min(bounds) for held_out, *bounds in rows)
