"""Expanding macros, in the groups that they were defined in, and reading included files in."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from symbound.notes.source.conditionals import CHOICES, DECIDED, branch, choose, opens_branch, skip_branch
from symbound.notes.source.definitions import DEFINER, Macro, Parameter, Processor, define, is_same
from symbound.notes.source.document import Document
from symbound.notes.source.packages import PACKAGES, USUAL
from symbound.notes.source.tokens import END, PARAGRAPH, tokenize
from symbound.support.decoding import read_text
from symbound.support.errors import InputError
from symbound.support.files import is_same_file, note_input
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import spell

DISPLAYS = r"(?:equation|x{0,2}alignat|align|flalign|eqnarray|IEEEeqnarray|gather|multline|displaymath|dmath)\*?"
_MOST_EXPANSIONS = 20_000  # for one macro as it stands in the file
_MOST_FILES = 2_000
_MOST_OPEN = 50  # groups that one closing mark may look past
_FORMULA = re.compile(rf"\$\$?|\\[\[(]|\\begin\{{(?:{DISPLAYS}|math)\}}")
_OPENING = {"}": "{", r"\endgroup": r"\begingroup", r"\]": r"\[", r"\)": r"\("}
_INCLUDE = re.compile(
    r"\\(?:input|include|subfile(?:include)?|(?P<folder>(?:sub)?(?:import|inputfrom|includefrom))"
    r"|(?P<sty>usepackage|RequirePackage)|(?P<cls>documentclass|LoadClass(?:WithOptions)?))(?![A-Za-z])"
)
# However a class sets these, they mean the same.
_FIXED = re.compile(
    r"\\(?:chapter|(?:sub)*(?:section|paragraph)|item|par|label|tag|(?:eq|auto|c|C)?ref|cite[pt]?|caption|footnote|emph"
    rf"|(?:short)?intertext|\\|begin|end|begin\{{(?:{DISPLAYS}|proof|document)\}})|{_INCLUDE.pattern}|\\newtheorem"
)


class _File(NamedTuple):
    path: Path
    folder: Path  # where its own includes are looked for first
    is_package: bool  # then only its definitions count
    before: tuple[int, int, int]  # how many groups, branches and warnings there were


class Expander(Processor):
    def __init__(self) -> None:
        super().__init__(Document())
        self.titles: dict[str, str] = {}  # of theorem-like environments
        self.branches: list[bool] = []  # the open conditionals, and whether each was decided
        self.files: list[_File] = []
        self.is_tex = False  # elsewhere, what a formula defines outlasts it
        self.last_built = ""  # by \csname, which makes an undefined name mean \relax
        self._usual: dict[str, Macro | str] = {}
        self._macros: dict[str, Macro | str] = {}  # a string is the built-in command that a name was made to mean
        self._groups: list[tuple[str, dict[str, Macro | str]]] = []  # the opening mark, and the meanings to restore
        self._opened: list[Path] = []
        self._sought: Path | None = None
        self._unread = self._expansions = 0  # how many pending tokens are the file's own
        self.expand(tokenize(USUAL, at_is_letter=True))
        self._usual, self._macros = self._macros, {}

    def read(self, path: Path) -> list[Token]:
        self._open(path, self.files[-1].folder if self.files else path.parent)
        return list(self._run())

    def expand(self, tokens: list[Token], *, is_formula: bool = False) -> list[Token]:
        self.pending, self._unread = tokens[::-1], len(tokens)
        self._groups = [("$$", {})] * is_formula
        result = list(self._run())
        self._groups, self.branches = [], []
        return result

    def read_up_to(self, root: Path, chapter: Path) -> bool:
        """Take on the definitions in force where the root includes the chapter, and say whether it does."""
        self._sought, warnings = chapter, list(self.document.warnings)
        self.read(root)
        found, self._sought, self.document.warnings = self._sought is None, None, warnings
        self.files = self.files or [_File(root, root.parent, False, (0, 0, 0))]
        return found

    # Meanings

    def meaning(self, name: str) -> Macro | str:
        return self._macros.get(name) or self._usual.get(name, name)

    def is_defined(self, name: str) -> bool:
        return self._macros.get(name, "") not in ("", r"\relax", r"\undefined", r"\@undefined")

    def assign(self, name: str, meaning: Macro | str, *, is_global: bool = False) -> None:
        if not name.startswith("\\") or _FIXED.fullmatch(name):
            return
        if not all(self.branches[-_MOST_OPEN:]) and self.is_defined(name) and not is_same(self._macros[name], meaning):
            meaning = name  # either may hold, so it is not expanded
        scopes = [saved for mark, saved in self._groups[-_MOST_OPEN:] if self.is_tex or mark in ("{", r"\begingroup")]
        if is_global:
            for saved in scopes:
                saved.pop(name, None)
        elif scopes:
            scopes[-1].setdefault(name, self._macros.get(name, ""))
        self._macros[name] = meaning

    @property
    def in_formula(self) -> bool:
        return any(_FORMULA.fullmatch(mark) for mark, _ in self._groups[-_MOST_OPEN:])

    def _close(self, mark: str) -> None:
        for depth in range(len(self._groups))[:-_MOST_OPEN:-1]:
            if self._groups[depth][0] == mark:
                return self._leave(depth)
            if mark == "{" and self._groups[depth][0].startswith(r"\begin"):
                break

    def _leave(self, depth: int) -> None:
        while len(self._groups) > depth:
            self._macros |= self._groups.pop()[1]

    # Carrying out commands

    def _run(self) -> Iterator[Token]:
        while self.pending:
            text, at = token = self.pending.pop()
            if len(self.pending) < self._unread:
                self._unread, self._expansions = len(self.pending), 0
            in_package = bool(self.files) and self.files[-1].is_package
            if text == END:
                groups, branches, warnings = self.files.pop().before
                del self.branches[branches:]
                if in_package:
                    self._leave(groups)
                    del self.document.warnings[warnings:]
                continue
            try:
                name = self._expand(token) if text[0] == "\\" else text
                result = self._obey(name, at) if name and name[0] in "\\{}$" else [name]
            except RecursionError:
                if not in_package:
                    raise InputError(f"{self.document.place(at)}: the macro {text} never stops expanding") from None
                del self.pending[self._unread :]  # a package may rely on more of TeX than is known here
                self._expansions = 0
            else:
                yield from (Token(text, at) for text in result if text and not in_package)

    def _obey(self, name: str, at: int) -> list[str]:
        """Do what an unexpandable command does to definitions and groups. What is left of it is returned."""
        innermost = self._groups[-1][0] if self._groups else ""
        if name == "$":
            is_double = innermost != "$" and self.has_more() and self.pending[-1].text == "$" and bool(self.take())
            name += "$" * is_double
            self._close(name) if innermost == name else self._groups.append((name, {}))
        elif name == PARAGRAPH and innermost in ("$", "$$") and self.is_tex:
            self._close(innermost)
        elif name in _OPENING:
            self._close(_OPENING[name])
        elif name in _OPENING.values():
            self._groups.append((name, {}))
        elif name in (r"\begin", r"\end"):
            return self._environment(name, spell(self.expanded_apart(self.argument())).strip(), at)
        elif name == r"\global" or DEFINER.fullmatch(name):
            while name in (r"\global", r"\long") and self.has_more():
                name, innermost = self._expand(self.take()) or r"\global", r"\global"
            if found := DEFINER.fullmatch(name):
                define(self, found, is_global=innermost == r"\global")
            return []
        elif found := _INCLUDE.fullmatch(name):
            self._include(found, at)
            return [name] if found["cls"] else []
        elif name == r"\endinput":
            self._end_file()
        return [] if name in (r"\relax", r"\long", r"\begingroup", r"\endgroup", r"\endinput") else [name]

    def _environment(self, command: str, name: str, at: int) -> list[str]:
        opening, closing = rf"\begin{{{name}}}", rf"\end{{{name}}}"
        if name == "document":
            if command == r"\end":
                self._end_file()
        elif command == r"\end":
            if isinstance(macro := self._macros.get(closing), Macro):
                self._macros[closing] = ""
                self._call(Macro([*macro.body, Token(r"\end@", at), *tokenize(f"{{{name}}}")]), at)
                return []
            self._close(opening)
        else:
            macro = self._usual.get(opening.replace("*", "")) or self.meaning(opening)
            is_wrapper = isinstance(macro, Macro) and self._is_wrapper(macro)
            self._groups.append((opening, {closing: self._macros.get(closing, "")}))
            self._macros[closing] = ""
            if isinstance(macro, Macro) and is_wrapper:
                self._macros[closing] = Macro(_filled(macro.closing, self._call(macro, at, closing), at))
                return []
        return [opening if command == r"\begin" else closing]

    def _is_wrapper(self, macro: Macro) -> bool:
        """Whether an environment stands for a formula or for another that matters. The rest keep their names."""
        text = spell(macro.body)
        inner = re.findall(r"\\begin\{(.*?)\}", text)
        return self._is_known(macro) and (
            self.in_formula
            or text.count("$") % 2 == 1
            or any(mark not in ("$", r"\(") for mark in _FORMULA.findall(text))
            or any(
                name in (*self.titles, "proof") or "#" in name or self.is_defined(rf"\begin{{{name}}}")
                for name in inner
            )
            or any(parameter.kind == "b" for parameter in macro.parameters)
        )

    # Expanding

    def _is_known(self, macro: Macro) -> bool:
        return all(name in DECIDED or self.meaning(name) != name for name in macro.needs)

    def _expand(self, token: Token) -> str:
        """Expand the token once. If it cannot be, return the command that it means."""
        name, at = self.meaning(token.text), token.at
        if isinstance(name, Macro):
            if not self._is_known(name) or not all(map(self.accept, name.prefix)):
                return token.text
            self._call(name, at)
        elif name == r"\expandafter":
            first, second = self.take(), self.take()
            self.push([first, second] if self._expand(second) else [first])
        elif name == r"\csname":
            self.last_built = self.command_name(at)
            self.push([Token(self.last_built, at)])
        elif name == r"\end@":
            self._close(rf"\begin{{{self.name()}}}")
        elif name in CHOICES:
            return "" if choose(self, name, at) else name
        elif name in (r"\else", r"\fi"):
            is_decided = bool(self.branches) and (self.branches.pop() if name == r"\fi" else self.branches[-1])
            if not is_decided:
                return name
            if name == r"\else":
                skip_branch(self, at)
        elif not (opens_branch(self, name) and branch(self, name, at)):
            return name
        return ""

    def expanded_apart(self, tokens: Sequence[Token]) -> list[Token]:
        """As `\\edef` expands them: nothing is carried out."""
        result, end = [], Token(END, tokens[0].at if tokens else 0)
        self._unread = min(self._unread, len(self.pending))
        self.push([*tokens, end])
        while (token := self.pending.pop()) is not end:
            if token.text in (r"\noexpand", r"\unexpanded"):
                result += self.argument()
            elif self._expand(token):
                result.append(token)
        return result

    def command_name(self, at: int) -> str:
        return "\\" + spell(self.expanded_apart(self.until([r"\endcsname"], at)))

    def _call(self, macro: Macro, at: int, closing: str = "") -> list[Sequence[Token]]:
        self._expansions += 1
        if self._expansions > _MOST_EXPANSIONS:
            raise RecursionError
        arguments = [self._value(parameter, at, closing) for parameter in macro.parameters]
        self._unread = min(self._unread, len(self.pending))
        self.push(_filled(macro.body, arguments, at))
        return arguments

    def _value(self, parameter: Parameter, at: int, closing: str) -> Sequence[Token]:
        kind, marks, default = parameter
        given: list[Token] | None
        if kind == "t":
            given = [Token(r"\BooleanTrue" if self.accept(marks[0]) else r"\BooleanFalse", at)]
        elif kind in ("o", "d"):
            given = self.optional(marks[0], marks[1], nests=kind == "d" and marks[0] != "{")
        elif kind == "u":
            given = self.until(marks, at)
        elif kind == "b":
            end = [Token(text, at) for text, _ in tokenize(closing or r"\end")]
            given = self.until([text for text, _ in end], at)
            self.push(end)
        else:
            given = self.argument() if kind == "m" or self.accept(marks[0]) else None
        return [Token(text, at) for text, _ in default] if given is None else given

    # Files

    def _include(self, command: re.Match[str], at: int) -> None:
        self.accept("*")
        self.optional()
        braced, written = self.peek() == "{", self.argument()
        while not braced and self.has_more() and re.fullmatch(r"[\w./-]", self.pending[-1].text):
            written.append(self.take())
        name, folder = spell(token for token in self.expanded_apart(written) if token.text[0] != "%").strip(' "'), ""
        if command["folder"]:
            folder, name = name, spell(self.expanded_apart(self.argument()))
        kind = "sty" if command["sty"] else "cls" if command["cls"] else ""
        folders = [file.folder for file in self.files[-1:] + self.files[:1]]
        folders += [*(file.path.parent for file in self.files[-1:]), Path()]
        for part in map(str.strip, reversed(name.split(",") if kind else [name])):
            endings = [f".{kind}"] if kind else [".tex", ""]
            choices = ((base / folder / (part + ending), base / folder) for base in folders for ending in endings)
            path, base = next((choice for choice in choices if os.path.isfile(choice[0])), (None, Path()))
            if kind and part in PACKAGES and not self.is_defined(rf"\ver@{part}"):
                self.push(
                    [
                        Token(text, at)
                        for text, _ in tokenize(rf"\def\ver@{part}{{}}" + PACKAGES[part], at_is_letter=True)
                    ]
                )
            elif path is None:
                if not kind:
                    self.document.warn(at, f"cannot find the included file {os.path.join(folder, name)}")
            elif self._sought and is_same_file(path, self._sought):
                self.files.append(_File(self.files[-1].path, base, False, (0, 0, 0)))
                self.pending, self._sought = [], None
            elif not kind or path.resolve() not in self._opened:
                self.check_inclusion(path, [file.path for file in self.files], at)
                self._open(path, path.parent if "subfile" in command[0] else base, is_package=bool(kind))

    def check_inclusion(self, path: Path, including: Sequence[Path], at: int) -> None:
        if any(is_same_file(path, file) for file in including):
            route = " -> ".join(map(str, [*including, path]))
            raise InputError(f"{self.document.place(at)}: files include each other in a cycle: {route}")
        self._opened.append(path.resolve())
        if len(self._opened) > _MOST_FILES:
            raise InputError(f"{self.document.place(at)}: more than {_MOST_FILES:,} files are included")

    def _open(self, path: Path, folder: Path, *, is_package: bool = False) -> None:
        note_input(path)
        text = read_text(path)
        if self._sought and self.files and not (DEFINER.search(text) or _INCLUDE.search(text)):
            return  # an earlier chapter, with no bearing on the one that is sought
        start = self.document.add_text(str(path), text)
        is_package = is_package or any(file.is_package for file in self.files[-1:])
        before = len(self._groups), len(self.branches), len(self.document.warnings)
        self.files.append(_File(path, folder, is_package, before))
        self.push(
            [*tokenize(text, start, at_is_letter=is_package or path.suffix in (".sty", ".cls")), Token(END, start)]
        )
        self._unread = len(self.pending)

    def _end_file(self) -> None:
        while self.has_more():
            self.pending.pop()


def _filled(body: Sequence[Token], arguments: Sequence[Sequence[Token]], at: int) -> list[Token]:
    result, rest = list[Token](), iter(body)
    for text, _ in rest:
        if text == "#" and (text := next(rest, Token("#", at)).text).isdecimal() and 0 < int(text) <= len(arguments):
            result += arguments[int(text) - 1]
        else:
            result.append(Token(text, at))
        if len(result) > 1_000_000:
            raise RecursionError
    return result
