"""Proof search for limits, series and integrals. It is untrusted: whatever it finds, the kernel has checked.

`search` puts a closed form for each of them (`growth`, `series`, `integrals`), bounds those that have none
(`bounds`), and hands the rest to the scalar search. SymPy only proposes, in `proposals`.
"""

from symbound.prover.analysis.search import closed_form, prove_analytic

__all__ = ["closed_form", "prove_analytic"]
