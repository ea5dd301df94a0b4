"""What a theorem has to say for a statement to count as proved. Trusted."""

from collections.abc import Sequence

from symbound.kernel import Theorem
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.theories import operators as n


def with_definedness(given: Sequence[Term]) -> list[Term]:
    """A point at which a hypothesis is undefined does not meet it, so its definedness may be assumed too."""
    return list(dict.fromkeys(form for each in given for form in (each, defined(each)) if form is not n.TRUE))


def establishes(theorem: Theorem, statement: Term, given: Sequence[Term]) -> bool:
    """Whether the theorem says, assuming nothing, that the statement is defined and true wherever `given` holds."""
    wanted = all_of(with_definedness(given)) >> (defined(statement) & statement)
    return type(theorem) is Theorem and not theorem.hypotheses and theorem.conclusion is wanted
