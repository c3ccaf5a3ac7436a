"""One column of raw cells, read as either numbers or text."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import AmbiguousTableError, InputError
from .cells import MISSING, Number, as_number, is_missing


class Column:
    """A column's distinct values, each looked at once, however many rows there are."""

    def __init__(self, name: str, cells: pd.Series[Any]) -> None:
        self.name, self.index = name, cells.index
        self.codes, distinct = pd.factorize(cells)
        self.values = [v if is_plain_number(v) else str(v).strip() for v in distinct]
        self.numbers: dict[str, Number] = {}
        self.words: list[str] = []
        for value in self.values:
            if isinstance(value, str) and not is_missing(value):
                if number := as_number(value):
                    self.numbers[value] = number
                else:
                    self.words.append(value)
                    if len(self.words) > 20:  # surely text: no need to look at the rest
                        break
        units = {number.unit for number in self.numbers.values()}
        # "5 €" beside "5" is the same number, but "5 %" or "5 $" may not be.
        self.mixed_units = len(units - {""}) > 1 or units == {"", "%"}
        self.numeric = not self.words and not self.mixed_units
        self.marks = {
            n.mark: text for text, n in self.numbers.items() if n.mark and self.numeric
        }

    def as_numbers(self, mark: str | None) -> pd.Series[float]:
        for text, number in self.numbers.items():
            if mark is None and number.ambiguous:
                readings = {m: f"{text} is {value:g}" for m, value in number.readings.items()}
                both = " or ".join(f"{value:g}" for value in number.readings.values())
                problem = f"In the column {self.name!r}, {text} could be {both}."
                raise AmbiguousTableError(problem, "decimal", readings)
            if mark is not None and mark not in number.readings:
                raise InputError(
                    f"The column {self.name!r} has the decimal mark {mark!r}, but also the "
                    f"value {text}. Write all of its numbers in one style."
                )
        read = {text: number.readings[mark or "."] for text, number in self.numbers.items()}
        return self._spread(
            [read.get(v, np.nan) if isinstance(v, str) else v for v in self.values], float
        )

    def as_text(self) -> pd.Series[Any]:
        texts = [v if isinstance(v, str) else f"{v:.15g}" for v in self.values]
        return self._spread([np.nan if text in MISSING else text for text in texts], object)

    def why_text(self) -> str | None:
        """For a column that looks meant to be numbers, what stopped it from being read so."""
        if self.mixed_units and not self.words:
            return f"The column {self.name!r} is read as text, because it mixes units."
        if self.words and len(self.words) <= min(20, len(self.values) / 2):
            return f"The column {self.name!r} is read as text, because of {self.words[0]!r}."
        return None

    def _spread(self, values: list[Any], kind: type) -> pd.Series[Any]:
        return pd.Series(np.array([*values, np.nan], dtype=kind)[self.codes], self.index)


def is_plain_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer) and not isinstance(value, bool)
