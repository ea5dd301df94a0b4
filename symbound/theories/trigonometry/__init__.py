"""Sine, cosine, their inverses, and pi."""
