"""One folder a subject. Its `definition.py` is trusted, and the rest of the folder is not."""

import importlib

# Whoever uses one theory gets them all, with their printing and their conversions.
for _module in ("operators", "text", "sympy_bridge"):
    importlib.import_module(f"{__name__}.{_module}")
