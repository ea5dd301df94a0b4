"""One folder a subject. Its `definition.py` is trusted, and the rest of the folder is not."""

import importlib
from pathlib import Path

# Whoever uses one theory gets them all, with their printing and their conversions.
for _module in ("operators", "text", "sympy_bridge"):
    importlib.import_module(f"{__name__}.{_module}")
for _pattern in ("*/derived.py", "*/backends.py"):
    for _path in sorted(Path(__file__).parent.glob(_pattern)):
        importlib.import_module(f"{__name__}.{_path.parent.name}.{_path.stem}")
