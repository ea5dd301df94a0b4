"""Linear algebra: vectors, matrices, and their norms."""
