"""From a formula and its hypotheses to numbers: NumPy, mpmath and Arb evaluation, solving, and exported modules."""
