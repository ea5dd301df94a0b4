"""Conditions and variables in words, as they would be said in a lecture."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise

from symbound.render import atoms as tex
from symbound.render import shapes
from symbound.render.document import Inline, Math, Words, listed, prose
from symbound.render.formula import Printer
from symbound.render.notation import Notation
from symbound.render.tidy import tidied
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of
from symbound.terms.inspection import conjuncts
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Law, Sort

_NOUNS = {REAL: "real number", INT: "integer", BOOL: "condition", VECTOR: "vector"}
_MIRRORED = {n.Gt: n.Lt, n.Ge: n.Le}


class Voice:
    """Speaks of terms that belong together, on a page of the given width."""

    def __init__(
        self, notation: Notation, width: float, terms: Sequence[Term], laws: Mapping[n.Var, Term] | None = None
    ) -> None:
        self.printer, self._width = Printer(notation, terms, laws or {}), width

    def latex(self, term: Term) -> str:
        return self.printer(tidied(term, lambda part: tex.width(self.printer(part)) <= self._width - 6))

    def math(self, term: Term, *, display: bool = False) -> Math:
        return Math(self.latex(term), display)

    def prose(self, text: str) -> list[Inline]:
        return prose(text, self.printer.renamed)

    def clause(self, term: Term, *, leading: bool = False) -> list[Inline]:
        """The condition as part of a sentence. A `leading` one displays its formula, and so ends with it."""
        if (among := shapes.inhabited(term)) is not None:
            return [self.math(among), " is not empty"]
        if found := shapes.boundedness(term):
            value, scope, both_sides = found
            return [self.math(value), " is bounded" + " above" * (not both_sides), " over ", *self._ranges(scope)]
        if likely := shapes.likely(term):
            chance, event, level = likely
            words = ["with probability at least ", self.math(level), " over ", self._drawn(chance), ", "]
            return [*words, *self.clause(event, leading=leading)]
        match term:
            case n.Quantifier():
                return self._quantified(term, leading)
            case n.Integrable(_, _, body):
                return [self.math(body), " is integrable over ", self._drawn(term)]
            case n.Implies(condition, claim):
                return ["if ", *self.clause(condition), ", then ", *self.clause(claim, leading=leading)]
            case n.Iff(left, right):
                return [*self.clause(left, leading=leading), " if and only if ", *self.clause(right, leading=leading)]
            case n.And() if not shapes.is_chain(term):
                return listed(self.clause(part, leading=leading) for part in grouped(conjuncts(term)))
            case n.Or(left, right):
                return ["either ", *self.clause(left), " or ", *self.clause(right)]
        return [self.math(term, display=leading)]

    def _drawn(self, draw: n.Draw) -> Math:
        known = self.printer.laws and self.printer.laws.get(draw.var) is draw.law
        return Math(self.latex(draw.var) + ("" if known else rf" \sim {self.latex(draw.law)}"))

    def _quantified(self, term: n.Quantifier, leading: bool) -> list[Inline]:
        scope, claim = shapes.prefix(term)
        if isinstance(term, n.Exists):
            opening = ["there is " if len(scope) == 1 else "there are ", *self._ranges(scope)]
            return opening if claim is n.TRUE else [*opening, " such that ", *self.clause(claim, leading=leading)]
        if leading or not (shapes.is_chain(claim) or isinstance(claim, n.App)):
            return ["for all ", *self._ranges(scope), ", ", *self.clause(claim, leading=leading)]
        return [*self.clause(claim), " for all ", *self._ranges(scope)]

    def _ranges(self, scope: Sequence[tuple[n.Var, Term | None]]) -> list[Inline]:
        """As in "x, y in A and k >= 1"."""
        ranges: list[Words] = []
        for _, run in groupby(scope, key=lambda entry: entry[1].args[0] if isinstance(entry[1], n.App) else entry[0]):
            *others, (variable, guard) = run
            names = "".join(f"{self.latex(other)}, " for other, _ in others)
            whole = variable.sort == INT and not isinstance(guard, n.And | n.App)
            ranges.append(["integers " * whole, Math(names + self.printer.ranging(variable, guard))])
        return listed(ranges)

    def setting(self, free: Sequence[n.Var], given: Iterable[Term]) -> list[Inline]:
        """The sentences "Let ..." and "Suppose ..."."""
        conditions = _paired([part for condition in given for part in conjuncts(condition)])
        declared = [self._declared(variable, conditions) for variable in sorted(free, key=_rank)]
        phrases: list[Words] = []
        for (noun, after), run in groupby(declared, key=lambda entry: entry[1:]):
            symbols = [[Math(symbol)] for symbol, _, _ in run]
            verb = " " if phrases else " be "
            phrases.append([*listed(symbols), verb + _counted(noun, len(symbols)) + after])
        words: list[Inline] = ["Let ", *listed(phrases, ", and "), ". "] if phrases else []
        simple = [condition for condition in conditions if shapes.is_chain(condition) or isinstance(condition, n.App)]
        groups = [listed(map(self.clause, simple))] if simple else []
        groups += [self.clause(condition) for condition in conditions if condition not in simple]
        return words + (["Suppose that ", *listed(groups, ", and that ", ", that "), ". "] if groups else [])

    def _declared(self, variable: n.Var, conditions: list[Term]) -> tuple[str, str, str]:
        """A variable's symbol, what it is, and words to follow that. Takes out the conditions that this states."""
        noun, after = _noun(variable.sort)
        for condition in conditions:
            if shapes.inhabited(condition) is variable:
                conditions.remove(condition)
                return self.latex(variable), f"non-empty {noun}", after
            match condition:
                case n.App(n.Support(n.Independent())) if shapes.is_range(condition, variable):
                    noun, after = "sample", ""
                case n.Ge(left, n.Num()) if left is variable and variable.sort == INT:
                    pass
                case _:
                    continue
            conditions.remove(condition)
            return self.latex(condition), noun, after
        return self.latex(variable), noun, after

    def draws(self, laws: Mapping[n.Var, Term]) -> list[Inline]:
        """A sentence that says where the variables of expectations are drawn from."""
        phrases: list[Words] = []
        for law in dict.fromkeys(laws.values()):
            names = [self.latex(variable) for variable in laws if laws[variable] is law]
            if isinstance(shapes.common_law(law) or law, n.FairSign):
                source = ["uniformly from ", self.math(law)]
            else:
                source = ["from ", self.math(law)]
            verb = "" if phrases else "is drawn " if len(names) == 1 else "are drawn "
            phrases.append([*listed([Math(name)] for name in names), " ", verb, *source])
        return ["Here ", *listed(phrases, ", and "), ". "] if phrases else []


def grouped(conditions: list[Term]) -> list[Term]:
    """The conditions, with those that form a chain joined."""
    return [all_of(run) for run in shapes.chains(conditions)]


def _paired(conditions: list[Term]) -> list[Term]:
    """`x > 0` and `x < 1` as `0 < x < 1`; and no condition twice."""
    conditions = list(dict.fromkeys(conditions))
    for place, (first, second) in enumerate(pairwise(conditions)):
        if type(first) in _MIRRORED and isinstance(second, n.Le | n.Lt) and first.args[0] is second.left:
            conditions[place] = _MIRRORED[type(first)](*reversed(first.args))
    return grouped(conditions)


def _rank(variable: n.Var) -> tuple[int, bool]:
    """Sizes come first, since laws and samples mention them; real parameters come last."""
    drawn = variable.over is not None
    return (
        0 if variable.sort == INT and not drawn else 4 if variable.sort == REAL else 3 if drawn else 1,
        not isinstance(variable.sort, Law),
    )


def _noun(sort: Sort) -> tuple[str, str]:
    """What a thing of the sort is called: the words that take a plural, and those after them."""
    if not isinstance(sort, Fun):
        return _NOUNS.get(sort, "distribution" if isinstance(sort, Law) else "point"), ""
    if sort.target == BOOL:
        noun, after = _noun(sort.source)
        return "class" if isinstance(sort.source, Fun) else "set", f" of {_counted(noun, 2)}{after}"
    if sort.source == INT:
        noun, after = _noun(sort.target)
        return "sequence", f" of {_counted(noun, 2)}{after}"
    if isinstance(sort.source, Fun) and sort.source.source == INT:
        return "function", " of the sample"
    return "feature map" if sort.target == VECTOR else "function", ""


def _counted(noun: str, count: int) -> str:
    if count > 1:
        return noun + ("es" if noun.endswith("s") else "s")
    return ("an " if noun[0] in "aeiou" else "a ") + noun
