"""Best constants, optima, thresholds and comparisons. Numbers and SymPy propose answers, and the kernel proves them."""
