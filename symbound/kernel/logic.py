"""The rules of logic. Wherever two formulas must agree, it is enough that their normal forms do."""

from collections.abc import Callable, Hashable, Sequence

from symbound.kernel.normal import same
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import opened
from symbound.terms.sorts import INT, Sort, Space, fits
from symbound.terms.substitution import body_at, substitute, unfold

AXIOMS: dict[str, tuple[Term, str | None]] = {}


@rule
def assume(formula: Term) -> Theorem:
    return _conclude(formula, hypotheses=frozenset([formula]))


@rule
def discharge(hypothesis: Term, theorem: Theorem) -> Theorem:
    return _conclude(n.Implies(hypothesis, theorem.conclusion), theorem, hypotheses=theorem.hypotheses - {hypothesis})


@rule
def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    formula = unfold(implication.conclusion)
    require(isinstance(formula, n.Implies), "{} is not an implication", formula)
    require(same(formula.left, premise.conclusion), "{} is needed, not {}", formula.left, premise.conclusion)
    return _conclude(formula.right, implication, premise)


@rule
def conjoin(first: Theorem, second: Theorem) -> Theorem:
    return _conclude(n.And(first.conclusion, second.conclusion), first, second)


@rule
def split(theorem: Theorem) -> tuple[Theorem, Theorem]:
    formula = unfold(theorem.conclusion)
    require(isinstance(formula, n.And), "{} is not a conjunction", formula)
    return _conclude(formula.left, theorem), _conclude(formula.right, theorem)


@rule
def restate(theorem: Theorem, formula: Term) -> Theorem:
    require(same(theorem.conclusion, formula), "{} is not a way to write {}", formula, theorem.conclusion)
    return _conclude(formula, theorem)


@rule
def evident(formula: Term) -> Theorem:
    require(same(formula, n.TRUE), "{} does not hold by normal forms alone", formula)
    return _conclude(formula)


@rule
def generalise(variable: n.Var, theorem: Theorem) -> Theorem:
    for hypothesis in theorem.hypotheses:
        require(variable not in hypothesis.free, "{} is not arbitrary: {} is assumed", variable, hypothesis)
    return _conclude(n.ForAll(variable, theorem.conclusion), theorem)


@rule
def specialise(theorem: Theorem, value: Term) -> Theorem:
    formula = unfold(theorem.conclusion)
    require(isinstance(formula, n.ForAll), "{} does not begin with 'for all'", formula)
    return _conclude(body_at(formula, value), theorem)


@rule
def instantiate(theorem: Theorem, values: dict[n.Var, Term], spaces: dict[Space, Sort] | None = None) -> Theorem:
    """Put terms for free variables and sorts for spaces, in the hypotheses too."""
    require(type(values) is dict and type(spaces := spaces or {}) is dict, "the values are not a dict")
    hypotheses = frozenset(substitute(hypothesis, values, spaces) for hypothesis in theorem.hypotheses)
    return _conclude(substitute(theorem.conclusion, values, spaces), theorem, hypotheses=hypotheses)


@rule
def exists_introduction(formula: n.Exists, witness: Term) -> Theorem:
    require(isinstance(formula, n.Exists), "{} does not begin with 'there is'", formula)
    return _conclude(n.Implies(body_at(formula, witness), formula))


@rule
def exists_elimination(existence: Theorem, variable: n.Var, theorem: Theorem) -> Theorem:
    """From 'there is x with p', and from a theorem that assumes p of `variable` and nothing else of it."""
    formula = unfold(existence.conclusion)
    require(isinstance(formula, n.Exists), "{} does not begin with 'there is'", formula)
    require(isinstance(variable, n.Var) and variable.sort == formula.var.sort, "{} cannot name the witness", variable)
    others = theorem.hypotheses - {body_at(formula, variable)}
    for other in (formula, theorem.conclusion, *others):
        require(variable not in other.free, "the witness {} occurs in {}", variable, other)
    return _conclude(theorem.conclusion, existence, theorem, hypotheses=existence.hypotheses | others)


@rule
def replace_equals(left: Term, right: Term, hole: n.Var, context: Term) -> Theorem:
    """left = right gives context[left] = context[right]."""
    filled = n.Eq(substitute(context, {hole: left}), substitute(context, {hole: right}))
    return _conclude(n.Implies(n.Eq(left, right), filled))


@rule
def equal_bodies(first: n.Binder, second: n.Binder) -> Theorem:
    """Binders of one kind over one range are equal if their bodies agree there. For functions: extensionality."""
    require(isinstance(first, n.Binder) and type(first) is type(second), "{} and {} differ in kind", first, second)
    alike = first.var.sort == second.var.sort and all(map(same, first.outer, second.outer))
    require(alike, "{} and {} differ in range", first, second)
    variable, inside, body = opened(first, second.free)
    agree = n.ForAll(variable, n.Implies(inside, n.Eq(body, body_at(second, variable))))
    return _conclude(n.Implies(agree, n.Eq(first, second)))


@rule
def induction(variable: n.Var, start: Term, claim: Term) -> Theorem:
    require(variable.sort == INT and start.sort == INT, "induction runs over integers, not {} from {}", variable, start)
    require(variable not in start.free, "the start {} depends on {}", start, variable)
    first, following = (substitute(claim, {variable: value}) for value in (start, variable + 1))
    step = n.ForAll(variable, n.Implies(variable >= start, n.Implies(claim, following)))
    return _conclude(n.Implies(first & step, n.ForAll(variable, n.Implies(variable >= start, claim))), fact="induction")


@rule
def use_axiom(name: str, values: Sequence[Term]) -> Theorem:
    """The values are for the axiom's variables, in alphabetical order."""
    require(name in AXIOMS, "there is no axiom {}", name)
    formula, words = AXIOMS[name]
    variables = sorted(formula.free, key=lambda variable: variable.name)
    fitting = [isinstance(v, Term) and fits(v.sort, x.sort) for x, v in zip(variables, values, strict=False)]
    require(len(values) == len(variables) and all(fitting), "{} is about other sorts of things", name)
    return _conclude(substitute(formula, dict(zip(variables, values, strict=True))), fact=words)


def axiom(name: str, formula: Term, words: str | None = None) -> Callable[..., Theorem]:
    """For a theory's `definition.py` alone: a formula that holds for all values of its variables."""
    AXIOMS[name] = formula, words
    return lambda *values: use_axiom(name, values)


@rule
def cite(formula: Term, source: Hashable) -> Theorem:
    """Take a formula on trust. Everything proved from it carries `source`, for good."""
    require(source is not None, "a citation needs a source")
    return _conclude(formula, citation=source)


@rule
def label(theorem: Theorem, words: str) -> Theorem:
    """The same theorem, described by `words` in place of the facts that went into it."""
    return _conclude(theorem.conclusion, theorem, fact=words)
