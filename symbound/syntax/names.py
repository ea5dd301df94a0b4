"""One spelling for each variable, however it was written."""

from __future__ import annotations

import re

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau"
_WORDS = f"{_LOWER} upsilon phi chi psi omega".split()
GREEK = {chr(ord("α") + place): word for place, word in enumerate(_WORDS)}
GREEK |= {letter.upper(): word.title() for letter, word in GREEK.items() if word != "varsigma"}
GREEK |= {"ϵ": "epsilon", "ϕ": "phi", "ϑ": "vartheta", "ϱ": "varrho", "µ": "mu", "ℓ": "ell", "∆": "Delta"}
LETTER_WORDS = {*GREEK.values(), "varepsilon", "varphi", "varpi", "varkappa", "lamda"}

_SYNONYMS = {"varepsilon": "epsilon", "lambda": "lamda"}  # as in SymPy, so that a name can be a Python keyword argument
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def canonical(name: str) -> str:
    """The name that a variable goes by: `ε`, `\\varepsilon` and `epsilon` are all `epsilon`; `c_{i}` is `c_i`."""
    name = re.sub("_?([₀-₉]+)", lambda digits: "_" + digits[1].translate(_SUBSCRIPTS), name)
    name = "".join(GREEK.get(letter, letter) for letter in name if letter not in "\\{}$ ")
    return re.sub("[A-Za-z]+", lambda word: _SYNONYMS.get(word[0], word[0]), name)
