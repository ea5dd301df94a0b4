"""`export`: closed forms as a Python module that needs only NumPy."""

from collections.abc import Iterable
from typing import Any

from symbound.api.arguments import FilePath
from symbound.api.numeric_function import numeric_functions
from symbound.numeric.export import module_text
from symbound.support.files import sparing_inputs, write_file


@sparing_inputs()
def export(*what: Any, output: FilePath | None = None, given: Iterable[Any] = (), integers: Iterable[str] = ()) -> str:
    """The text of a module of NumPy functions, also written to `output` if given. With no argument, the catalogue's."""
    text = module_text(numeric_functions(what, given, integers))
    if output is not None:
        write_file(output, text)
    return text
