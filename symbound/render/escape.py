"""Users' text as LaTeX that shows it and does nothing else."""

import re
import unicodedata

from symbound.render import atoms as tex
from symbound.render.terminal import safe

_SPECIAL = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''", "[": "{[}", "]": "{]}", "\t": " ",
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "\xa0": "~", "§": r"\S{}",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ı": r"\i{}",
}  # fmt: skip
_SYMBOLS = {
    "ε": r"\varepsilon", "ϵ": r"\epsilon", "λ": r"\lambda", "Λ": r"\Lambda", "φ": r"\varphi", "ℓ": r"\ell",
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∼": r"\sim", "−": "-", "±": r"\pm", "×": r"\times",
    "·": r"\cdot", "∘": r"\circ", "√": r"\surd", "∞": r"\infty", "∈": r"\in", "⊆": r"\subseteq", "→": r"\to",
    "↦": r"\mapsto", "∀": r"\forall", "∃": r"\exists", "∑": r"\sum", "∏": r"\prod", "‖": r"\|", "⟨": r"\langle",
    "⟩": r"\rangle", "′": "'", "½": r"\tfrac{1}{2}", "¼": r"\tfrac{1}{4}", "¾": r"\tfrac{3}{4}", "ℝ": r"\mathbb{R}",
    "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_LONG_WORD = re.compile(r"(\S{24,})")
_HARMLESS = set().union(
    tex.GREEK, tex.RELATIONS, tex.OPERATIONS, tex.OPENING, tex.CLOSING, tex.LARGE, tex.FUNCTIONS, tex.ARITY, tex.SPACES,
    tex.commands("dots ldots cdots infty forall exists emptyset partial nabla top colon |"),
)  # fmt: skip


def symbol_for(character: str) -> str | None:
    """The LaTeX for a Greek letter, a script or a mathematical sign."""
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if greek:
        command = "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())
        return command if command in tex.GREEK else None
    mark = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(character).split(" ")[0])
    base = unicodedata.normalize("NFKC", character)
    return f"{{}}{mark}{{{base}}}" if mark and base.isascii() else None


def escape(text: str) -> str:
    """For running text. A long word, such as a path, may break anywhere."""
    text = re.sub(r'(?<![^\s(])"(?=\w)', "“", unicodedata.normalize("NFC", safe(text)))
    pieces = _LONG_WORD.split(text)
    joined = ((r"\allowbreak{}" * (place % 2)).join(map(_character, piece)) for place, piece in enumerate(pieces))
    return re.sub(r"(?<=[!?])`", "{}`", "".join(joined))


def word(text: str) -> str:
    """For a name inside a formula, where KaTeX, MathJax and LaTeX agree on few escapes."""
    return "".join(c if c.isascii() and c.isalnum() else _in_formula(c) for c in text)


def _in_formula(character: str) -> str:
    known = {"\\": r"\backslash", " ": r"\;", "-": r"\text{-}", ".": ".", "*": "*"}
    sign = "\\" + character if character in "#$%&_{}" else known.get(character) or symbol_for(character)
    return f"{{{sign}}}" if sign else rf"\text{{{_code(character)}}}"


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isascii():
        return character
    if sign := symbol_for(character):
        return rf"\ensuremath{{{sign}}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return _code(character)


def _code(character: str) -> str:
    """What stands for a character that pdflatex has no glyph for."""
    return f"(U+{ord(character):04X})"


def is_mathematics(source: str) -> bool:
    """Whether the text is a well-formed formula made only of symbols, so that typesetting it can do no harm."""
    import math_core

    tokens = tex.TOKEN.findall(source)
    if "^^" in source or not source.isascii() or not source.isprintable():  # TeX reads ^^5c as a backslash
        return False
    if not all(token in _HARMLESS or token[0] not in "\\#$%&`" for token in tokens):
        return False
    try:
        math_core.LatexToMathML().convert_with_local_state(source, displaystyle=False)
    except math_core.LatexError:
        return False
    words = [atom.text for atom in tex.walk(tex.parse(source)) if atom.token.startswith(r"\text")]
    return not any(set(text) & set("\\^_") for text in words)
