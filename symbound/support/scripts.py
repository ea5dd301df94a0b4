"""What the syntax tree of a user's Python file says of it. Nothing is run."""

import ast
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

_STATING, _DERIVING = {"theorem", "cite"}, {"best", "compare", "maximise", "minimise", "solve"}
_LOOKS_LIKE_THEOREMS = re.compile(rb"^\s*(@[\w.]*theorem\b|(from|import)\s+symbound\b)", re.MULTILINE)
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_Name = tuple[str, ...]  # a dotted one
_Import = tuple[int, _Name]  # how many dots lead it, and the rest


def package_of(path: Path) -> Path:
    """The outermost folder of the package that a file lies in, or else the file's own folder."""
    folder = path.resolve().parent
    while folder != folder.parent and (folder.parent / "__init__.py").is_file():
        folder = folder.parent
    return folder


def import_folders(path: Path) -> list[Path]:
    """Where a file may import from, besides `sys.path`: beside itself, and beside its package."""
    package = package_of(path)
    return [path.resolve().parent, *[package.parent] * (package / "__init__.py").is_file()]


class Script:
    """A file's imports, and what it binds to each name. Scopes are not told apart."""

    def __init__(self, path: Path) -> None:
        self.path, self.source, self.tree = path, path.read_bytes(), None
        self.imports: dict[str, list[_Import]] = defaultdict(list)  # by the name that they bind, or *
        self.modules: list[_Import] = []
        self.values: dict[str, list[ast.AST]] = defaultdict(list)
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return
        for node in ast.walk(self.tree):
            match node:
                case ast.Import(names):
                    for alias in names:
                        parts = tuple(alias.name.split("."))
                        self.imports[alias.asname or parts[0]].append((0, parts if alias.asname else parts[:1]))
                        self.modules.append((0, parts))
                case ast.ImportFrom(module, names, level):
                    for alias in names:
                        parts = (*(module.split(".") if module else ()), *[alias.name] * (alias.name != "*"))
                        self.imports[alias.asname or alias.name].append((level, parts))
                        self.modules.append((level, parts))
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    self.values[name].append(node)
                case ast.Assign([ast.Name(name), *_], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    self.values[name].append(value)


class Scripts:
    """Follows names from one file through the user's other modules. Installed libraries are not entered."""

    def __init__(self, path: Path) -> None:
        self._start = Script(path.resolve())
        self._read = {self._start.path: self._start}
        own = [Path(entry) for entry in sys.path if not re.search(r"(site|dist)-packages", str(entry))]
        self._folders = [*import_folders(path), *own]

    def states_theorem(self) -> bool:
        """Whether importing the file would. One that does not parse counts if it looks so, for its error to be seen."""
        script = self._start
        if script.tree is None:
            return bool(_LOOKS_LIKE_THEOREMS.search(script.source))
        nodes = list(_run_on_import(script.tree))
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        called += [each for node in nodes if isinstance(node, ast.FunctionDef) for each in node.decorator_list]
        named = [node.value for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)]
        return bool(self._meanings(script, called, set()) & _STATING) or bool(
            self._meanings(script, _callees(named), set()) & _DERIVING
        )

    def imported(self) -> list[Path]:
        """The user's files that it imports, directly or not."""
        found = [self._start]
        for script in found:
            for module in script.modules:
                found += [other for other, _ in self._along(script, module) if other not in found]
        return [script.path for script in found[1:]]

    def _meanings(self, script: Script, nodes: Iterable[ast.AST], seen: set[object]) -> set[str]:
        """The functions of symbound that calling these stands for."""
        found: set[str] = set()
        for node in nodes:
            if name := _dotted(node):
                found |= self._meaning(script, name, seen)
            elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.Call):  # it may wrap one
                body = node.body if isinstance(node, ast.FunctionDef | ast.ClassDef) else [node]
                inside = [part for each in body for part in ast.walk(each)]
                results = _callees(part.value for part in inside if isinstance(part, ast.Return))
                found |= self._meanings(script, filter(_dotted, results), seen)
                found |= self._meanings(script, filter(_dotted, inside), seen) & _STATING
        return found

    def _meaning(self, script: Script, name: _Name, seen: set[object]) -> set[str]:
        if (script, name) in seen or len(name) > 8:  # as after `node = node.parent`
            return set()
        seen.add((script, name))
        head, rest, found = name[0], name[1:], set[str]()
        targets = [(level, parts + rest) for level, parts in script.imports.get(head, ())]
        if not targets and head not in script.values:
            targets = [(level, parts + name) for level, parts in script.imports.get("*", ())]
        for value in script.values.get(head, ()):
            if alias := _dotted(value):
                found |= self._meaning(script, alias + rest, seen)
            elif not rest or isinstance(value, ast.ClassDef):
                found |= self._meanings(script, [value], seen)
        for level, parts in targets:
            modules = list(self._along(script, (level, parts)))
            if not level and parts[0] == "symbound":
                found |= {parts[-1]} if len(parts) == 2 or "derive" in parts else set()
            elif modules and modules[-1][0].tree:
                found |= self._meaning(*modules[-1], seen) if modules[-1][1] else set()
            else:  # a helper that is missing or broken must not hide the file
                found |= {"theorem"} & {parts[-1]}
        return found

    def _along(self, script: Script, target: _Import) -> Iterator[tuple[Script, _Name]]:
        """Each of the user's modules on the way to a dotted name, with what is left of the name."""
        level, parts = target
        if not level and (parts[0] == "symbound" or parts[0] in sys.stdlib_module_names):
            return
        for folder in script.path.parents[level - 1 : level] if level else self._folders:
            files = [(folder / "__init__.py", parts)] * bool(level)
            for count in range(1, len(parts) + 1):
                stem = folder.joinpath(*parts[:count])
                files += [(stem.with_suffix(".py"), parts[count:]), (stem / "__init__.py", parts[count:])]
            if files := [(file, rest) for file, rest in files if os.path.isfile(file) and os.access(file, os.R_OK)]:
                for file, rest in files:
                    real = file.resolve()
                    yield self._read.get(real) or self._read.setdefault(real, Script(real)), rest
                return


def _run_on_import(tree: ast.AST) -> Iterator[ast.AST]:
    nodes = [tree]
    for node in nodes:
        yield node
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            nodes += node.decorator_list
        elif isinstance(node, ast.If) and ast.unparse(node.test) in _MAIN_GUARDS:
            nodes += node.orelse
        elif not isinstance(node, ast.Lambda):
            nodes += ast.iter_child_nodes(node)


def _callees(values: Iterable[ast.AST | None]) -> list[ast.expr]:
    parts = [part for value in values for part in (value.elts if isinstance(value, ast.Tuple) else [value])]
    return [part.func for part in parts if isinstance(part, ast.Call)]


def _dotted(node: ast.AST) -> _Name:
    if isinstance(node, ast.Attribute) and (start := _dotted(node.value)):
        return (*start, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()
