"""Proof search. Untrusted: it can only combine the rules of the kernel."""
