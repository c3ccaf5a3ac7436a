"""Exercises that check themselves, with no network and no server."""

from .checker import check
from .help import by_hand, hint, solution
from .my_code import whose_code
from .overview import progress

__all__ = ["by_hand", "check", "hint", "progress", "solution", "whose_code"]
