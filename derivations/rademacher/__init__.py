"""Generalization by Rademacher complexity, and the complexity of particular classes."""
