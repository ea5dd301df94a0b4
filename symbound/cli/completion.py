"""What a shell offers for a theorem's name."""

from __future__ import annotations

import glob
import os

import click
from click.shell_completion import CompletionItem

_KEY = b"the names of the catalogue"


def names(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    """The catalogue's theorems, and files. A shell takes either our words or its own files, so we list both."""
    found = [name for name in _names() if name.startswith(start)]
    if not found:
        return [CompletionItem(start, type="file")]
    paths = [path + os.sep * os.path.isdir(path) for path in sorted(glob.glob(glob.escape(start) + "*"))]
    return [CompletionItem(word) for word in [*found, *paths] if word.isprintable() and " " not in word]


def _names() -> list[str]:
    """Loading the catalogue is too slow for a key press."""
    from symbound.run.cache import Cache

    store = Cache.usual()
    if known := store and store.get(_KEY):
        return list(known)
    from symbound import catalogue

    if store:
        store.put(_KEY, catalogue.names())
    return catalogue.names()
