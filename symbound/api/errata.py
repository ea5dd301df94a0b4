"""`errata`: the catalogue's misprints, refuted."""

from symbound import catalogue
from symbound.derive.misprint import Erratum


def errata(*names: str) -> list[Erratum]:
    """The named misprints, or all of them, each with its verdict and counterexample."""
    return [each.check() for each in [*map(catalogue.misprint, names)] or catalogue.misprints()]
