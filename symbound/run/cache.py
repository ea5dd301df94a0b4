"""What earlier runs found, in the user's own cache folder. An entry that is missing, damaged or foreign is a miss."""

from __future__ import annotations

import dataclasses
import io
import os
import pickle
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from enum import Enum
from fractions import Fraction
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from symbound.run.workers import IMPORTS

_FILE = "cache-1.sqlite"  # with the version of its format
_MOST_BYTES = 128 << 20
_PATIENCE = 2.0  # seconds to wait for another run's write
_LIBRARIES = ("mpmath-", "python_flint-", "sympy-", "z3_solver-")
_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
_PLAIN = {type(None), bool, int, float, str, bytes, Fraction}
_in_use: ContextVar[Cache | None] = ContextVar("cache", default=None)


@dataclasses.dataclass(frozen=True)
class Cache:
    folder: Path
    most_bytes: int = _MOST_BYTES

    @staticmethod
    def usual() -> Cache | None:
        from platformdirs import user_cache_path

        if os.environ.get("SYMBOUND_NO_CACHE"):
            return None
        return Cache(Path(os.environ.get("SYMBOUND_CACHE_DIR") or user_cache_path("symbound", False)).absolute())

    def get(self, key: bytes) -> Any:
        return self.get_all([key]).get(key)

    def get_all(self, keys: Iterable[bytes]) -> dict[bytes, Any]:
        found = {}
        with suppress(sqlite3.Error, OSError), self._opened() as database:
            for key in keys:
                name = _name(key)
                row = database.execute("SELECT seal, value FROM entries WHERE name = ?", [name]).fetchone()
                if row and type(row[1]) is bytes and row[0] == sha256(name + row[1]).digest():
                    with suppress(Exception):  # it names something that is no data, or that this process lacks
                        found[key] = _DataUnpickler(io.BytesIO(zlib.decompress(row[1]))).load()
        return found

    def put(self, key: bytes, value: object) -> None:
        name, data = _name(key), zlib.compress(pickle.dumps(value), 1)
        with suppress(sqlite3.Error, OSError), self._opened() as database, database:
            database.execute("REPLACE INTO entries VALUES (?, ?, ?)", [name, sha256(name + data).digest(), data])
            while _bytes_used(database) > self.most_bytes and database.execute(_DROP_OLDEST).rowcount:
                pass

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.folder / _FILE, _PATIENCE)) as database:
                database.execute("PRAGMA synchronous = OFF")  # a power cut may cost the cache, but a kill cannot
                database.execute("CREATE TABLE IF NOT EXISTS entries (name BLOB PRIMARY KEY, seal BLOB, value BLOB)")
                yield database
        except (sqlite3.Error, UnicodeError, MemoryError) as error:  # a damaged file can give each of these
            if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
                (self.folder / _FILE).unlink(missing_ok=True)
            raise sqlite3.Error from error


_DROP_OLDEST = "DELETE FROM entries WHERE rowid <= (SELECT (7 * min(rowid) + max(rowid)) / 8 FROM entries)"


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


class _DataUnpickler(pickle.Unpickler):
    """Builds symbound's records and terms, and so neither runs a stranger's code nor makes a theorem."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "getattr"):  # how a term names its constructor, and some Pythons a verdict
            return lambda kind, part: kind[part] if issubclass(kind, Enum) else {"_make": kind._make}[part]
        kind = super().find_class(module, name) if module.startswith(("symbound.", "fractions")) else None
        if isinstance(kind, type) and (
            dataclasses.is_dataclass(kind) or issubclass(kind, Enum | Fraction) or hasattr(kind, "_make")
        ):
            return kind
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


@contextmanager
def using(store: Cache | None) -> Iterator[None]:
    """Within this, theorems are replayed from that cache, and recorded in it."""
    token = _in_use.set(store)
    try:
        yield
    finally:
        _in_use.reset(token)


def in_use() -> Cache | None:
    """None if the user has added operators, whose meaning no key holds."""
    return _in_use.get() if all(module.startswith("symbound.") for module in IMPORTS) else None


def _name(key: bytes) -> bytes:
    return sha256(_fingerprint() + key).digest()


@cache
def _fingerprint() -> bytes:
    """Of all that a verdict comes from: our own source, edited or not, and the versions of the libraries."""
    package = Path(__file__).parents[1]
    shipped = [] if (package / "derivations").is_dir() else sorted(package.with_name("derivations").rglob("*.py"))
    whole = sha256(sys.version.encode())
    for path in [*sorted(package.rglob("*.py")), *shipped]:
        with suppress(OSError):
            whole.update(sha256(path.read_bytes()).digest())
    # The names of their folders of metadata hold the versions, and are read far sooner than `importlib.metadata` is.
    for folder in filter(os.path.isdir, sys.path):
        with suppress(OSError):
            whole.update("".join(sorted(x for x in os.listdir(folder) if x.startswith(_LIBRARIES))).encode())
    return whole.digest()


class Keys:
    """Digests that are the same in every process for equal values: records, terms, and collections of them."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}  # the value is kept, so that nothing else takes its id

    def of(self, *values: object) -> bytes:
        return self._text(values).encode()

    def _text(self, value: Any) -> str:
        kind: Any = type(value)
        if kind in _PLAIN:
            return ascii(value)
        if known := self._known.get(id(value)):
            return known[1]
        if isinstance(value, tuple | list):
            parts = [ascii(item) if type(item) in _PLAIN else self._text(item) for item in value]
        elif isinstance(value, frozenset | set):
            parts = sorted(map(self._text, value))
        elif isinstance(value, dict):
            parts = [*map(self._text, value.items())]
        elif (defaults := _defaults(kind)) is not None:
            fields = ((name, getattr(value, name), usual) for name, usual in defaults)
            parts = [f"{name}={self._text(item)}" for name, item, usual in fields if item != usual]
        elif isinstance(value, Enum):
            parts = [value.name]
        else:
            parts = [self._text(value.data), self._text(value.args)]
        text = f"{kind.__name__}({','.join(parts)})"
        text = text if len(text) < 64 else sha256(text.encode()).hexdigest()
        self._known[id(value)] = value, text
        return text


@cache
def _defaults(kind: Any) -> list[tuple[str, object]] | None:
    """Of a record: the fields that equality looks at."""
    is_record = dataclasses.is_dataclass(kind)
    return [(field.name, field.default) for field in dataclasses.fields(kind) if field.compare] if is_record else None
