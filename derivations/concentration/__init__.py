"""Tail bounds for sums and for functions of independent draws."""
