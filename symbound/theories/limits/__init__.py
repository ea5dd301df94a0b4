"""Limits and infinite series."""
