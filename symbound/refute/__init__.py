"""Counterexamples: points and finite worlds. Shares no code with the kernel, so that each tests the other."""
