"""The bridge to Z3, which decides quantifier-free arithmetic. Only `unsat` counts.

Z3 sees +, *, division, comparisons, connectives, and what a theory spells out in `smt` or `smt_definition`. All else
is an atom of which it knows nothing. Points, functions and laws are coded as reals, which is sound as finitely
many occur.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from symbound.kernel.normal import normal
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.support import budget
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.sorts import BOOL, INT

# "smt" knows that equal arguments give equal values. "nlsat" is complete for reals, and takes integers for reals.
Method = Literal["smt", "nlsat"]

_OPERATORS: dict[type[Term], str] = {
    n.Add: "(+ {0} {1})", n.Mul: "(* {0} {1})", n.Le: "(<= {0} {1})", n.Eq: "(= {0} {1})", n.If: "(ite {0} {1} {2})",
    n.Not: "(not {0})", n.And: "(and {0} {1})", n.Or: "(or {0} {1})", n.Implies: "(=> {0} {1})",
}  # fmt: skip
_QUOTIENT = "(ite (= {2} 0.0) (= {0} 0.0) (= (* {0} {2}) {1}))"


class Script:
    """Formulas in normal form, written out as SMT-LIB."""

    def __init__(self, method: Method) -> None:
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}
        self._functions: set[str] = set()
        self._smt = method == "smt"

    def text(self, term: Term) -> str:
        if term not in self.names:
            self.names[term] = self._encode(term)
        return self.names[term]

    def _encode(self, term: Term) -> str:
        match term:
            case n.Truth(value):
                return "true" if value else "false"
            case n.Num(value):
                size = str(Decimal(abs(value.numerator)))  # str() refuses long integers
                size = size if self._sort(term) == "Int" else f"(/ {size}.0 {Decimal(value.denominator)}.0)"
                return size if value >= 0 else f"(- {size})"
        if template := _OPERATORS.get(type(term), term.smt):
            return self._shared(term, template.format(*map(self.text, term.args)))
        return self._atom(term)

    def _shared(self, term: Term, text: str) -> str:
        if len(text) < 200:
            return text
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {self._sort(term)} {text})")
        return name

    def _sort(self, term: Term) -> str:
        """Z3 turns an integer into a real wherever the two meet."""
        return "Bool" if term.sort == BOOL else "Int" if term.sort == INT and self._smt else "Real"

    def _atom(self, term: Term) -> str:
        sort, definition = self._sort(term), _QUOTIENT if isinstance(term, n.Div) else term.smt_definition
        applied = self._smt and term.args and not isinstance(term, n.Binder) and not definition
        args = [self.text(arg) for arg in term.args] if applied or definition else []
        if applied:
            sources = ["Bool" if arg.sort == BOOL else "Real" for arg in term.args]
            function = "_".join([type(term).__name__, *sources, sort])
            if function not in self._functions:
                self._functions.add(function)
                self.lines.append(f"(declare-fun {function} ({' '.join(sources)}) {sort})")
            text = f"({function} {' '.join(args)})"
        else:
            text = f"a{len(self.lines)}"
            self.lines.append(f"(declare-const {text} {sort})")
        text = self._shared(term, text)
        if definition:
            self.lines.append(f"(assert {definition.format(text, *args)})")
        return text


def new_solver(method: Method, effort: int) -> Any:
    import z3

    context = budget.solver_context()
    if method == "smt":  # setting up for strings would take a sixth of its time
        return budget.limited(z3.SimpleSolver(ctx=context), effort, "smt.string_solver", "none")
    return budget.limited(z3.Tactic("qfnra-nlsat", ctx=context).solver(), effort)


@rule
def arithmetic(
    goal: Term, premises: Sequence[Theorem] = (), method: Method = "smt", effort: int = 200_000
) -> Theorem | None:
    """The goal, if Z3 finds that it follows from the premises, within `effort` of its resource units."""
    require(goal.sort == BOOL, "{} is not a condition", goal)
    require(isinstance(premises, list | tuple), "the premises are not a list")
    script = Script(method)
    for formula in (*[premise.conclusion for premise in premises], ~goal):
        script.lines.append(f"(assert {script.text(normal(formula))})")
    text, work = "\n".join(script.lines), budget.Budget()
    if (answer := work.notes.get((method, text))) is None:  # goals of one shape are one script
        (solver := new_solver(method, effort)).from_string(text)
        if (answer := budget.solve(solver)) != "unknown":
            work.notes[method, text] = answer
    budget.spend(len(text) // 4)
    return _conclude(goal, *premises) if answer == "unsat" else None
