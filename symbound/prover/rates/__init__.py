"""Proof search for rates of growth. It is untrusted: whatever it finds, the kernel has checked.

`comparing` bounds one term by a multiple of another, `proofs` proves or refutes a statement whose meaning is definite,
and `readings` decides a relation that leaves open which variable grows.
"""
