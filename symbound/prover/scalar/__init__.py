"""Proof search for claims about numbers. It is untrusted: whatever it finds, the kernel has checked.

`search` tries the ways that `connectives` and `comparisons` offer. A comparison is brought to a standard form
(`hypotheses`, `simplify`, `signs`). What Z3 does not then settle (`solving`, `atom_facts`) is reduced by the `moves`,
with `samples` to rule out the false subgoals.
"""

from symbound.prover.scalar.search import prove_scalar

__all__ = ["prove_scalar"]
