"""Running a user's derivation file, and leaving the process as it was."""

import importlib
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from symbound.derive.derivation import UNNAMED, Derivation, recording
from symbound.run.workers import IMPORTS
from symbound.support.errors import InputError, describe_failure
from symbound.support.files import note_input
from symbound.support.scripts import Script, import_folders, package_of

_STAND_IN = "_symbound_package_"  # for a folder whose own name is taken, or is no name for a package


def execute(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        # Compiled here, as cached bytecode misses an edit that keeps the file's size and comes within the second.
        exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


class Loader:
    """The files that one loader runs share the modules that they import, so a theorem there is proved once."""

    def __init__(self) -> None:
        self._modules: dict[Path, dict[str, ModuleType]] = defaultdict(dict)  # by the folder of the importing file
        self._packages: dict[Path, dict[str, ModuleType]] = defaultdict(dict)  # which all their folders share
        self._theorems: dict[Path, list[Derivation]] = {}

    def load(self, path: Path) -> list[Derivation]:
        """The theorems that a file states."""
        note_input(path)
        real = path.resolve()
        if real not in self._theorems:
            try:
                with self.beside(path):
                    self._theorems[real] = _stated_in(path)
            except BrokenPipeError:
                raise
            except (Exception, SystemExit) as error:
                cause = describe_failure(error, str(path))
                raise InputError(cause if cause.startswith(str(path)) else f"{path}: {cause}") from None
        return self._theorems[real]

    @contextmanager
    def beside(self, path: Path) -> Iterator[None]:
        """Let code import the files beside this one, and its package. Another folder may use the same names."""
        folder, package, before = path.resolve().parent, package_of(path), set(sys.modules)
        added, kept, shared = list(map(str, import_folders(path))), self._modules[folder], self._packages[package]
        sys.path += added
        sys.modules.update(kept | shared | sys.modules)
        importlib.invalidate_caches()
        was_set, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            with redirect_stdout(sys.stderr), chdir(Path.cwd()):
                yield
        finally:
            sys.dont_write_bytecode = was_set
            new = {name: sys.modules[name] for name in set(sys.modules) - before}
            places = {name: _place(module) for name, module in new.items() if "." not in name}
            packaged = {name for name, at in places.items() if _STAND_IN in name or at == package}
            loose = {name for name, at in places.items() if at.parent == folder} - packaged
            shared |= {name: module for name, module in new.items() if name.partition(".")[0] in packaged}
            kept |= {name: module for name, module in new.items() if name.partition(".")[0] in loose}
            for name, module in (kept | shared).items():  # also those that no import statement names
                if name in new and name not in IMPORTS:  # an operator can be defined only once
                    del sys.modules[name]
                note_input(_place(module))
            for entry in added:
                if entry in sys.path:
                    del sys.path[-1 - sys.path[::-1].index(entry)]


def _place(module: object) -> Path:
    """A package's folder, or a module's file."""
    found = getattr(module, "__dict__", {})
    return Path(next(iter(found.get("__path__") or ()), None) or found.get("__file__") or "/").resolve()


def _stated_in(path: Path) -> list[Derivation]:
    dots = max((level for level, _ in Script(path).modules), default=0)
    name = ".".join([*(_package_name(path, dots) if dots else ()), f"_symbound_file_{path.stem.replace('.', '_')}"])
    with recording(name) as stated:
        module = execute(name, path)
    variables = {value: key for key, value in reversed(vars(module).items()) if isinstance(value, Derivation)}
    for each in stated:
        if each.name == UNNAMED and each in variables:
            each.name = variables[each].replace("_", "-")
    # What `solve`, `best` or the like gave on the way is proved already, and has no name to be listed under.
    return [each for each in stated if each.name != UNNAMED or each in variables]


def _package_name(path: Path, dots: int) -> list[str]:
    """The dotted name of a file's folder, long enough for a relative import with so many dots."""
    folders = path.resolve().parents
    top = min(package_of(path), folders[min(dots, len(folders)) - 1], key=lambda folder: len(folder.parts))
    name, start = top.name, top / "__init__.py"
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    if not (spec and spec.origin and Path(spec.origin).resolve() == start.resolve()):
        name = f"{_STAND_IN}{len(top.parts)}"
        if name not in sys.modules and start.is_file():
            execute(name, start)
        elif name not in sys.modules:
            sys.modules[name] = importlib.util.module_from_spec(ModuleSpec(name, None, is_package=True))
            sys.modules[name].__path__.append(str(top))
    return [name, *folders[0].relative_to(top).parts]
