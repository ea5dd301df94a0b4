"""Floors, factorials and binomials."""
