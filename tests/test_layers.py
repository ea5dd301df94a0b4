"""Imports point down only, and the catalogue uses nothing but the public API."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import symbound

ROOT = Path(__file__).parents[1]
EVERYWHERE = {"support"}
BELOW = {
    "support": set(),
    "run": set(),
    "terms": set(),
    "kernel": {"terms"},
    "theories": {"kernel", "run"},
    "syntax": {"theories"},
    "refute": {"theories"},
    "proofs": {"theories"},
    "laws": {"theories"},
    "lemmas": {"theories"},
    "prover": {"refute", "syntax", "proofs", "run"},
    "questions": {"prover"},
    "derive": {"questions"},
    "notes": {"questions"},
    "numeric": {"derive"},
    "render": {"derive", "notes"},
    "simulation": {"numeric"},
    "catalogue": {"derive", "lemmas"},
    "bounds": {"catalogue", "numeric"},
    "api": {"catalogue", "render", "simulation"},
    "lsp": {"render"},
    "cli": {"api", "lsp"},
    "__main__": {"cli"},
    "__init__": set(),
}


def reachable(layer):
    return BELOW[layer].union(*map(reachable, BELOW[layer]))


@cache
def nodes(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", sorted(BELOW))
def test_a_layer_imports_only_those_below_it(layer):
    allowed = reachable(layer) | EVERYWHERE | {layer}
    for path in [*ROOT.glob(f"symbound/{layer}.py"), *ROOT.glob(f"symbound/{layer}/**/*.py")]:
        used = {name.split(".")[1] for name in imports(path) if name.startswith(("symbound.", "."))}
        assert used <= allowed, path


def test_every_module_has_a_layer():
    found = {path.relative_to(ROOT).parts[1].removesuffix(".py") for path in ROOT.glob("symbound/**/*.py")}
    assert found == set(BELOW)


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and for type checkers count too."""
    paths = ROOT.glob("symbound/**/*.py")
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in paths}
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)} - {module}
        for module, path in modules.items()
    }
    assert "symbound.catalogue" in graph["symbound.api.errata"]
    TopologicalSorter(graph).prepare()  # raises CycleError, which lists the circle


def test_the_clock_is_read_in_few_files():
    clock = re.compile(r"time\.(monotonic|process_time|perf_counter|thread_time|time)(_ns)?|datetime\.(now|today)")

    def reads_clock(path):
        used = [node for node in nodes(path) if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)]
        return any(map(clock.fullmatch, [*imports(path), *map(ast.unparse, used)]))

    readers = list(filter(reads_clock, ROOT.glob("symbound/**/*.py")))
    assert 0 < len(readers) <= 6, readers


def test_each_function_of_the_api_has_a_module_of_its_name():
    homes = {name: getattr(getattr(symbound, name), "__module__", "") for name in dir(symbound)}
    functions = {name: home for name, home in homes.items() if home.startswith("symbound.api.")}
    assert {"prove", "eval", "errata"} <= functions.keys()
    assert all(home in (f"symbound.api.{name}", "symbound.api.language") for name, home in functions.items())


def test_only_the_kernel_makes_theorems():
    for path in [*ROOT.glob("symbound/**/*.py"), *ROOT.glob("derivations/**/*.py")]:
        if path.parent.name != "kernel" and path.name != "definition.py":
            assert not [name for name in imports(path) if name.startswith("symbound.kernel") and "._" in name], path


def test_the_catalogue_uses_the_public_api_alone():
    public = {f"symbound.{name}" for name in (*symbound.__all__, "Phi", "gamma")}
    public |= {f"symbound.lemmas.{name}" for name in symbound.lemmas.__all__}
    public |= {f"symbound.laws.{name}" for name in symbound.laws.__all__}
    for path in ROOT.glob("derivations/**/*.py"):
        assert {name for name in imports(path) if name.startswith("symbound")} <= public, path
