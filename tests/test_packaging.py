"""The wheel, used from an empty folder."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder


def test_the_wheel_holds_the_catalogue_under_its_own_name(tmp_path):
    [wheel] = WheelBuilder(str(Path(__file__).parents[1])).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    assert {path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"} == {"symbound"}

    # A folder of the user's own with that name must not get in the way.
    (tmp_path / "derivations").mkdir()
    (tmp_path / "derivations" / "__init__.py").write_text("raise RuntimeError")
    script = "import sys; sys.path.insert(0, 'site'); import symbound; print(symbound.check('markov')[0])"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "PROVED" in done.stdout
    assert str(Path("site", "symbound", "derivations", "concentration", "probability.py")) in done.stdout
