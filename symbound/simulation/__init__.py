"""Coverage experiments, and the Rademacher complexity of data. Theorems arrive as arguments."""
