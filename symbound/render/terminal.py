"""What all commands share when they write to a terminal."""

import re

from symbound.refute.counterexample import Counterexample

# Control characters, those that reorder or break a line, and the surrogates that stand for bytes in a file name.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ONE_LINE = 100


def safe(text: object, *, lines: bool = False) -> str:
    """`text` with each character that could steer a terminal spelled out, as in `\\x1b`. `lines` keeps line ends."""
    if lines:
        return "\n".join(map(safe, re.split(r"\r?\n", str(text))))
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def counterexample_lines(counterexample: Counterexample) -> list[str]:
    """Where a claim fails and why, as safe lines for the caller to indent."""
    values = [f"{name} = {value}" for name, value in counterexample.values.items()]
    together = "at " + ", ".join(values)
    place = [together] if len(together) <= _ONE_LINE else ["at", *[f"  {value}" for value in values]]
    return [safe(line) for line in [*(place if values else []), counterexample.explanation] if line]
