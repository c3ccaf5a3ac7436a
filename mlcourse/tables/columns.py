"""One column of raw cells, read as either numbers or text."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..errors import AmbiguousTableError, InputError
from .cells import CODE, FLAG, MISSING, OTHER_MARK, as_number, is_missing, spelt
from .reading import Reading

PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?")  # quick to tell from a word
NO_WORDS = {"", "N/A", "n/a", "#N/A", "#N/D", "<NA>", r"\N"}  # these could not be a category


class Column:
    """A column's distinct values, each looked at once, however many rows there are."""

    def __init__(self, name: str, cells: Any, has_flags: bool, reading: Reading) -> None:
        self.name, self.start, self.reading = name, f"In the column {name!r},", reading
        self.codes, found = pd.factorize(np.asarray(cells, dtype=object))
        self.values = [v if type(v) in (int, float) else str(v).strip() for v in found]
        self.texts = [v for v in self.values if isinstance(v, str) and v != reading.missing]
        odd = (text for text in self.texts if not (PLAIN.fullmatch(text) or is_missing(text)))
        self.word = next((text for text in odd if not is_amount(text, has_flags)), None)
        self.numbers = {} if self.word else {t: n for t in self.texts if (n := as_number(t))}
        units = {number.unit for number in self.numbers.values()}
        # "5 €" beside "5" is the same number, but "5 %" or "5 $" may not be.
        if len(units - {""}) > 1 or units == {"", "%"}:
            self.word, self.numbers = next(t for t, n in self.numbers.items() if n.unit), {}
        only_marks = any(self.texts) and not self.numbers and self.texts == self.values
        self.numeric = not (self.word or only_marks)
        self.marks = {number.mark: text for text, number in self.numbers.items() if number.mark}

    def decimal_mark(self, shared: str | None) -> str:
        """The one that its numbers prove, or else the one that is `shared` by the file."""
        if len(self.marks) > 1:
            both = " and ".join(self.marks.values())
            raise InputError(f"{self.start} {both} differ. Write its numbers in one style.")
        text = next((text for text, number in self.numbers.items() if number.ambiguous), None)
        if text and not self.marks and not self.reading.decimal:
            values = {m: spelt(value) for m, value in self.numbers[text].readings.items()}
            ways = {mark: f"{text} is {value}" for mark, value in values.items()}
            if not shared:
                problem = f"{self.start} {text} could be {' or '.join(values.values())}."
                raise AmbiguousTableError(problem, "decimal", ways)
            taken, other = (
                f"{self.start} {text} is read as {values[shared]}.",
                OTHER_MARK[shared],
            )
            self.reading.assume(taken, ways[other], "decimal", other)
        return next(iter(self.marks), shared or ".")

    def as_numbers(self, mark: str) -> Any:
        if odd := sorted(set(self.texts) - self.numbers.keys() - MISSING - {""}):
            self.reading.notes.append(f"{self.start} these count as missing: {odd[:5]}.")
        if flagged := next(filter(FLAG.search, self.numbers), None):
            self.reading.notes.append(f"{self.start} flags are left out, as in {flagged!r}.")
        read = {text: number.readings[mark] for text, number in self.numbers.items()}
        values = [read.get(v, np.nan) if isinstance(v, str) else v for v in self.values]
        return np.array([*values, np.nan])[self.codes]

    def as_text(self, used: set[str]) -> Any:
        """NA could be a region, so it is missing only if it is `used` so among the numbers."""
        texts = [value if isinstance(value, str) else spelt(value) for value in self.values]
        has_codes = any(re.fullmatch("(?!NA)[A-Z]{2}", text) for text in texts[:50])
        missing = {*NO_WORDS, self.reading.missing, *(set() if has_codes else used & MISSING)}
        for mark in sorted(MISSING.intersection(texts) - missing):
            taken = f"{self.start} {mark} is kept as a value."
            self.reading.assume(taken, f"{mark} means missing", "missing", mark)
        if self.word and 2 * sum(bool(as_number(t)) for t in texts[:40]) >= len(texts[:40]):
            self.reading.notes.append(
                f"{self.name!r} is read as text, because of {self.word!r}."
            )
        values = [np.nan if text in missing else normalize("NFC", text) for text in texts]
        return np.array([*values, np.nan], dtype=object)[self.codes]


def is_amount(text: str, has_flags: bool) -> bool:
    """01005 is a code. 12 b is a house number, unless a statistics office flags its figures."""
    lettered = FLAG.search(text) and not has_flags and "." not in text
    return bool(as_number(text)) and not (lettered or CODE.fullmatch(text))
