"""One claim in, one verdict out, within a time limit."""
