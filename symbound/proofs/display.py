"""Formulas from a stranger, as text that cannot mislead: every name is plain, is explained, and means one thing."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count

from symbound.kernel.normal import same
from symbound.proofs import schema
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import Fun, Law, Sort, Space
from symbound.theories import operators as n
from symbound.theories.inspection import variables

_WORDS = """all and condition e E false for iff implies in integer integrable is law not of or P points real signs there
true vector with"""
_NOT_PLAIN = re.compile("[^A-Za-z0-9_'αβγδεζηθλμξστφχψωΓΔΘΛΞΦΨΩ]")  # no Greek letter that passes for something else
_LONGEST = 40


def unspoken(given: Sequence[Term]) -> list[Term]:
    """What it takes for a hypothesis to be defined, where that depends on a declared range, which is not printed."""
    serial = count()

    @cache
    def bare(term: Term) -> Term:
        return n.Var(f"v{next(serial)}", term.sort) if isinstance(term, n.Var) else term.rebuild(*map(bare, term.args))

    return [defined(each) for each in given if not same(bare(defined(each)), defined(bare(each)))]


class Display:
    """Prints some formulas. Afterwards, `variables`, `bound` and `definitions` explain each name that it used."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        self.variables: dict[str, str] = {}  # the sort of each free variable
        self.bound: dict[str, str] = {}  # and of each bound one
        self.definitions: list[str] = []
        self._taken = {*_WORDS.split(), *[word for kind in schema.kinds(Term) for word in (kind, kind.lower())]}
        self._spaces: dict[Sort, str] = {}
        self._shown: dict[Term, Term] = {}
        for variable in variables(*formulas):
            name = self._new_name(variable.name)
            self._shown[variable], self.variables[name] = n.Var(name, variable.sort), self._sort(variable.sort)

    def text(self, formula: Term) -> str:
        return str(self._plain(formula, {}))

    def _plain(self, term: Term, scope: Mapping[Term, n.Var]) -> Term:
        match term:
            case n.Var():
                return scope[term] if term in scope else self._shown[term]
            case n.Named(_, _, value) if not term.free.isdisjoint(scope):
                return self._plain(value, scope)  # the name would hide a variable that is bound here
            case n.Named():
                return self._shown[term] if term in self._shown else self._define(term)
            case n.Binder():
                var = self._bind(term.var, {scope[x].name for x in term.free if x in scope})
                outer = [self._plain(arg, scope) for arg in term.outer]
                return term.rebuild(var, *outer, self._plain(term.body, {**scope, term.var: var}))
            case n.Support(law):  # plain text writes a law for its points, and leaves out the sort of a default
                return n.Var(f"points({self._plain(law, scope)})", term.sort)
            case n.Default(sort):
                return n.Var(f"default({self._sort(sort)})", sort)
        return term.rebuild(*[self._plain(arg, scope) for arg in term.args])

    def _define(self, named: n.Named) -> Term:
        value = self._plain(named.value, {})
        head = self._shown[named] = n.Named(self._new_name(named.name), named.latex, value)
        parameters: list[Term] = []
        while isinstance(value, n.Lambda) and value.var not in parameters:
            parameters, value = [*parameters, value.var], value.body
        self.definitions.append(f"{head(*parameters)} := {value}")
        return head

    def _bind(self, variable: n.Var, in_use: set[str]) -> n.Var:
        """Binders may share a name, if it has one sort throughout and hides no other variable."""
        sort = self._sort(variable.sort)
        name = self._new_name(variable.name, lambda name: self.bound.get(name) == sort and name not in in_use)
        self.bound[name] = sort
        return n.Var(name, variable.sort)

    def _new_name(self, wish: str, may_share: Callable[[str], bool] = lambda name: False) -> str:
        stem = _NOT_PLAIN.sub("_", wish[:_LONGEST])
        stem = stem if stem[:1].isalpha() else f"v{stem}"
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name not in self._taken or may_share(name))
        self._taken.add(name)
        return name

    def _sort(self, sort: Sort) -> str:
        match sort:
            case Space(name):
                if sort not in self._spaces:
                    self._spaces[sort] = self._new_name(name)
                    self.variables[self._spaces[sort]] = "any non-empty set"
                return self._spaces[sort]
            case Fun(source, target):
                return f"({self._sort(source)} -> {self._sort(target)})"
            case Law(point):
                return f"law({self._sort(point)})"
        return str(sort)
