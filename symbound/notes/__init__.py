"""Checking lecture notes as they are: finding their steps and hypotheses, and judging each step."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbound.notes.check import Baselines, Documents, check_notes

__all__ = ["Baselines", "Documents", "check_notes"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from symbound.notes import check

    return getattr(check, name)
