"""The runtime, cut down to the functions, classes and methods that some code uses."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from symbound.numeric.runtime import arguments, calls, floats, intervals, operations, quadrature, special
from symbound.support import errors

_WIDTH = 120
_MODULES = (errors, intervals, floats, operations, special, quadrature, arguments, calls)
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.USub: "neg"}
# An array's method for an operator is needed if a formula has that operator.
_ARRAYS = ("Floats", "Argument")
_METHODS = {f"__{side}{name}__": name for name in ("add", "sub", "mul", "truediv", "neg", "abs") for side in ("", "r")}
_METHODS |= dict.fromkeys(("__lt__", "__le__", "__gt__", "__ge__", "__eq__"), "order")
# These apply no operator to an array of `Floats`. Any other that a formula calls is taken to apply them all.
_OWN_WAY = {"Formula", "IntegerFormula", "SampleSize", "Integers", "Numbers", "Reals", "euler", "pi", "is_integer"}
_OWN_WAY |= {"sqrt", "square", "power", "exp", "expm1", "log", "log1p", "log2", "maximum", "floor", "ceil"}


@dataclass(frozen=True)
class _Piece:
    """A definition, a class without its methods, or a method. A use is a name, `.attribute` or `#operator`."""

    names: frozenset[str]  # it is needed if one of these is used
    uses: frozenset[str]
    text: str
    owner: str = ""  # the class of a method


def runtime_names() -> set[str]:
    pieces, imports = _runtime()
    imported = {alias.asname or alias.name for line in imports for alias in line.names}
    return imported.union(*[piece.names for piece in pieces if not piece.owner])


def support_for(code: str) -> tuple[str, str]:
    """The imports and the definitions that the code needs."""
    (pieces, imports), tree = _runtime(), ast.parse(code)
    used = _uses(tree) | {"#" + name for _, name in _operators(tree)}
    if any(piece.names & used - _OWN_WAY for piece in pieces if not piece.owner):
        used |= {"#" + name for name in _METHODS.values()}

    def is_needed(piece: _Piece) -> bool:
        return bool(piece.names & used) and (not piece.owner or piece.owner in used)

    while more := {use for piece in pieces if is_needed(piece) for use in piece.uses} - used:
        used |= more
    text, after_block = "", False
    for piece in filter(is_needed, pieces):
        is_block = "\n" in piece.text or bool(piece.owner)
        text += ("\n\n" if piece.owner else "\n\n\n" if is_block or after_block else "\n") + piece.text
        after_block = is_block
    return _import_lines(imports, used), text.lstrip("\n")


@cache
def _runtime() -> tuple[list[_Piece], list[ast.Import | ast.ImportFrom]]:
    pieces, imports = list[_Piece](), []
    for module in _MODULES:
        source = inspect.getsource(module)
        lines = source.split("\n")
        for statement in ast.parse(source).body[1:]:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports += [] if getattr(statement, "module", "").startswith("symbound") else [statement]
            elif isinstance(statement, ast.ClassDef):
                pieces += _of_class(statement, lines)
            else:
                pieces.append(_Piece(_defines(statement), frozenset(_uses(statement)), _text(statement, lines)))
    return pieces, imports


def _of_class(kind: ast.ClassDef, lines: list[str]) -> Iterator[_Piece]:
    first = next((k for k, part in enumerate(kind.body) if isinstance(part, ast.FunctionDef)), len(kind.body))
    first = first or len(kind.body)  # without a docstring or a field, the class could be left empty
    head = _uses(*kind.bases, *kind.decorator_list, *kind.body[:first])
    yield _Piece(_defines(kind), frozenset(head), _text(kind, lines, kind.body[first - 1]))
    for method in kind.body[first:]:
        names, uses = set(), _uses(method)
        for name in _defines(method):
            is_operator = kind.name in _ARRAYS and name in _METHODS
            names.add("#" + _METHODS[name] if is_operator else kind.name if name.startswith("__") else "." + name)
        if kind.name in _ARRAYS:
            uses |= {"#" + name for operand, name in _operators(method) if operand in ("self", "self.like(other)")}
        yield _Piece(frozenset(names), frozenset(uses), _text(method, lines), kind.name)


def _text(statement: ast.stmt, lines: list[str], last: ast.stmt | None = None) -> str:
    start = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return "\n".join(lines[start - 1 : (last or statement).end_lineno])


def _defines(statement: ast.stmt) -> frozenset[str]:
    return (
        frozenset([statement.name]) if isinstance(statement, ast.FunctionDef | ast.ClassDef) else _assigned(statement)
    )


def _assigned(statement: ast.stmt) -> frozenset[str]:
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))


def _uses(*trees: ast.AST) -> set[str]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    for function in [tree for tree in trees if isinstance(tree, ast.FunctionDef)]:
        names -= {*_assigned(function), *(parameter.arg for parameter in function.args.args)}
    return names | {"." + node.attr for node in nodes if isinstance(node, ast.Attribute)}


def _operators(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each operator, after its first operand."""
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(operand, sign) | ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                yield ast.unparse(operand), _OPERATORS[type(sign)]
            case ast.Compare(operand):
                yield ast.unparse(operand), "order"
            case ast.Name("abs"):
                yield "", "abs"


def _import_lines(imports: list[ast.Import | ast.ImportFrom], used: set[str]) -> str:
    plain: set[str] = set()
    taken: dict[str, set[str]] = {}
    for statement in imports:
        for alias in statement.names:
            if (alias.asname or alias.name) in used:
                if isinstance(statement, ast.Import):
                    plain.add(ast.unparse(ast.Import([alias])))
                else:
                    taken.setdefault(statement.module or "", set()).add(alias.name)
    lines = sorted(plain)
    for module, names in sorted(taken.items()):
        ordered = sorted(names, key=lambda name: (not name.isupper(), name))
        line = f"from {module} import {', '.join(ordered)}"
        lines.append(
            line if len(line) <= _WIDTH else f"from {module} import (\n    " + ",\n    ".join(ordered) + ",\n)"
        )
    groups = [[line for line in lines if ("numpy" in line) == outside] for outside in (False, True)]
    return "\n\n".join(["from __future__ import annotations", *map("\n".join, groups)])
