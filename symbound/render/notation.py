"""Which symbol stands for what: the usual ones, and the user's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from symbound.render import atoms as tex
from symbound.render.escape import symbol_for, word
from symbound.support.errors import InputError
from symbound.syntax.names import canonical
from symbound.terms.sorts import BOOL, Fun, Law, Sort
from symbound.theories import operators as n

_OPERATORS = {
    "log": r"\ln", "exp": r"\exp", "expectation": r"\mathbb{E}", "probability": r"\mathbb{P}",
    "indicator": r"\mathbf{1}", "le": r"\le", "ge": r"\ge",
}  # fmt: skip
_SPELLINGS = {"epsilon": r"\varepsilon", "lamda": r"\lambda"}
_DECORATIONS = {accent: f"\\{accent}" for accent in ("hat", "bar", "tilde")}
_DECORATIONS |= {font: rf"\math{font}" for font in ("cal", "bb", "frak", "bf")}
_NAME = re.compile(r"(?P<stem>[^_']+?)(?P<digits>\d*)(?:_(?P<index>[^']+))?(?P<primes>'*)")


@dataclass(frozen=True)
class Notation:
    """`choices` maps a variable, a definition or an operator, by name, to another name or to LaTeX."""

    choices: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, value in self.choices.items():
            bare = re.sub(r"\\.", "", value) if isinstance(value, str) else ""
            if not value or not isinstance(value, str) or bare.count("{") != bare.count("}") or set(bare) & set("$%\\"):
                raise InputError(f"the notation for {name} must be a name or LaTeX without dollars, not {value!r}")

    def operator(self, name: str) -> str:
        chosen = self.choices.get(name, _OPERATORS[name])
        return f"\\{chosen}" if f"\\{chosen}" in tex.FUNCTIONS | tex.RELATIONS else _as_latex(chosen)

    def chosen(self, name: str) -> str | None:
        """The user's symbol for a name. It carries over to the name with primes."""
        stem, choices = name.rstrip("'"), {canonical(key): value for key, value in self.choices.items()}
        if canonical(name) in choices:
            return _as_latex(choices[canonical(name)])
        return _as_latex(choices[canonical(stem)]) + name[len(stem) :] if canonical(stem) in choices else None

    def symbol(self, variable: n.Var) -> str:
        return self.chosen(variable.name) or usual_symbol(variable.name, variable.sort)

    def template(self, named: n.Named) -> str:
        """The LaTeX of a definition, with #1, #2, ... for its arguments."""
        places = re.fullmatch(re.escape(named.name) + r"(\((#\d(, )?)+\))?", named.latex)
        chosen = self.chosen(named.name)
        if chosen and "#" in chosen:
            if arity(chosen) > arity(named.latex):
                raise InputError(f"the notation for {named.name} has more arguments than its {arity(named.latex)}")
            return chosen
        if chosen:
            shown = ", ".join(f"#{place + 1}" for place in range(arity(named.latex)))
            return f"{chosen}({shown})" if shown else chosen
        return usual_symbol(named.name, named.sort) + (places[1] or "") if places else named.latex

    def renamed(self, source: str, symbols: Mapping[str, str]) -> str:
        """LaTeX that someone wrote in the usual notation, in this one. `symbols` maps old symbols to new ones."""
        changes = {usual: self.operator(name) for name, usual in _OPERATORS.items()} | dict(symbols)
        return replace_symbols(source, {old: new for old, new in changes.items() if old != new})


def arity(template: str) -> int:
    return max(map(int, re.findall(r"(?<!\\)#(\d)", template)), default=0)


def usual_symbol(name: str, sort: Sort | None = None) -> str:
    """`delta_k'` as a Greek letter with a subscript and a prime; a class or a law in calligraphic capitals."""
    parts = _NAME.fullmatch(name)
    if not parts:
        return rf"\mathrm{{{word(name)}}}"
    stem = _letter(parts["stem"])
    indices = [index for index in [parts["digits"], *re.split("[_,]", parts["index"] or "")] if index]
    if re.fullmatch("[A-Z]", stem) and _is_collection(sort) and not {"cal", "bb", "frak", "bf"} & {*indices}:
        stem = rf"\mathcal{{{stem}}}"
    for index in indices:
        stem = f"{_DECORATIONS[index]}{{{stem}}}" if index in _DECORATIONS else stem
    below = ",".join(_letter(index) for index in indices if index not in (*_DECORATIONS, "star"))
    return stem + (below and script("_", below)) + parts["primes"] + "^*" * ("star" in indices)


def _is_collection(sort: Sort | None) -> bool:
    while isinstance(sort, Fun):
        sort = sort.target
    return sort == BOOL or isinstance(sort, Law)


def _letter(name: str) -> str:
    if name.isascii() and (name.isdigit() or (name.isalpha() and len(name) == 1)):
        return name
    if name in _SPELLINGS or f"\\{name}" in tex.GREEK:
        return _SPELLINGS.get(name, f"\\{name}")
    return (len(name) == 1 and symbol_for(name)) or rf"\mathrm{{{word(name)}}}"


def _as_latex(choice: str) -> str:
    return choice if set(choice) & set("\\{#^|") else usual_symbol(choice)


def script(mark: str, content: str) -> str:
    bare = re.fullmatch(r"[A-Za-z0-9]", content) or content in tex.GREEK
    return mark + (content if bare else f"{{{content}}}")


def replace_symbols(source: str, changes: Mapping[str, str]) -> str:
    """Replace symbols such as `m` or `\\mathbb{E}`, the longest first, but not the letters of a word or of a font."""
    if not changes:
        return source
    protected = "|".join(re.escape(command) for command in tex.WORDS | tex.FONTS)
    wanted = "|".join(_pattern(old) for old in sorted(changes, key=len, reverse=True))
    by_tokens = {tuple(tex.TOKEN.findall(old)): new for old, new in changes.items()}

    def change(found: re.Match[str]) -> str:
        if found["old"] is None:
            return found[0]
        new, before = by_tokens[tuple(tex.TOKEN.findall(found[0]))], source[: found.start()].rstrip()
        after = source[found.end() :]
        is_argument = before.endswith(("_", "^", *tex.ARITY))
        if (is_argument and not re.fullmatch(r"\w", new)) or (set(new) & set("_^'") and after.startswith(("_", "^"))):
            return f"{{{new}}}"
        gap = " " if re.search(r"\\[A-Za-z]+$", source[: found.start()]) and new[0].isalpha() else ""
        return gap + new + (" " if re.search(r"\\[A-Za-z]+$", new) and after[:1].isalpha() else "")

    others = rf"(?:{protected})(?![A-Za-z])\s*(?:\{{[^{{}}]*\}}|\w)|{tex.TOKEN.pattern}"
    return re.sub(rf"(?P<old>{wanted})|{others}", change, source)


def _pattern(symbol: str) -> str:
    tokens = tex.TOKEN.findall(symbol)
    return r"\s*".join(re.escape(token) + "(?![A-Za-z])" * (token[1:].isalpha()) for token in tokens)
