"""What the course raises, and warns of."""

from typing import Any


class InputError(ValueError):
    """The data or an option cannot be used. The message says what to change."""


class NotFittedError(InputError, AttributeError):
    """A model was asked to predict before it had learnt anything."""


class AmbiguousTableError(InputError):
    """The file has two readings. `readings` describes each value of the `option` to choose."""

    def __init__(self, problem: str, option: str, readings: dict[Any, str]) -> None:
        ways = " or ".join(f"{option}={value!r} ({text})" for value, text in readings.items())
        super().__init__(f"{problem} Say which with read_table's option {ways}.")
        self.problem, self.option, self.readings = problem, option, readings


class DivergenceWarning(UserWarning):
    """Training made the cost grow instead of fall."""
