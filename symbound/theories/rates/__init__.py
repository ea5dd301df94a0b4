"""Rates of growth. They are notation for formulas about limits, so nothing here is trusted."""
