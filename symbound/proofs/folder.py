"""The folder that `check --proofs` writes to."""

import os
import re
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from symbound.support.errors import InputError
from symbound.support.files import write_file

_LONGEST_STEM = 50  # characters, of up to four bytes each
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file on Windows can have these names


class ProofFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._written: set[Path] = set()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {path}: {error.strerror}") from None

    def heading(self, name: str, file: str) -> dict[str, str]:
        """What tells one theorem's proof from another's. The place of its file is hashed, as it may be private."""
        place = os.path.realpath(file)
        with suppress(ValueError):  # on another drive
            place = os.path.relpath(place, self.path.resolve())
        return {"name": name, "source": sha256(os.fsencode(Path(place).as_posix())).hexdigest()[:16]}

    def save(self, name: str, text: str) -> None:
        """Write NAME.json, or else NAME-2.json and so on. Only an earlier proof of the same theorem is replaced."""
        stem = re.sub(r"[^\w-]+", "-", name.lower())[:_LONGEST_STEM].strip("-") or "theorem"
        stem += "-theorem" * bool(_DEVICE.fullmatch(stem))
        heading = text[: text.index("\n")].encode()
        paths = (self.path / (f"{stem}.json" if number == 1 else f"{stem}-{number}.json") for number in count(1))
        path = next(path for path in paths if path not in self._written and _is_free(path, heading))
        write_file(path, text)
        self._written.add(path)


def _is_free(path: Path, heading: bytes) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)) or path.is_symlink():
        return not os.path.lexists(path)
    with path.open("rb") as file:
        return file.read(len(heading)) == heading
