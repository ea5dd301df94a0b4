"""Finite sums and products."""
