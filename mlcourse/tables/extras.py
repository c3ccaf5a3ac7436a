"""Rows among or under the data that are not data: repeated headers, totals and notes."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from .cells import as_number
from .columns import Column

SUMMARY = re.compile(
    r"(grand |sub)?(total(s|es)?|suma?|mean|average|media|promedio|desv\w*|std"
    r"|m[ií]n(imum|imo)?|m[aá]x(imum|imo)?)\b",
    re.IGNORECASE,
)
NOTE = re.compile(r"[#*`]|(sources?|fuentes?|not[ae]s?)\b", re.IGNORECASE)


def without_repeats(raw: pd.DataFrame, header: list[str], notes: list[str]) -> pd.DataFrame:
    named = [j for j, name in enumerate(header) if name]
    if not named or any(raw[j].dtype.kind != "O" for j in named):
        return raw
    alike = raw[raw[named[0]].isin([header[named[0]]])]
    repeats = alike[(alike[named].astype(str) == [header[j] for j in named]).all(axis=1)]
    if len(repeats):
        notes.append(f"Skipped {len(repeats)} repeat(s) of the header.")
        return raw.drop(repeats.index)
    return raw


def last_rows(raw: pd.DataFrame) -> list[list[str]]:
    """The filled cells of the last few rows, as text."""
    rows = raw[-30:].to_numpy(object)
    return [[text for v in row if not pd.isna(v) and (text := str(v).strip())] for row in rows]


def without_notes(raw: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    tail = last_rows(raw)
    end, several = len(tail), any(len(row) > 1 for row in tail)
    while end and len(tail[end - 1]) <= several and not any(map(as_number, tail[end - 1])):
        end -= 1
    # Lone words right under the table may be a row that has only its name. Notes stand apart.
    while end < len(tail) and tail[end] and not NOTE.match(tail[end][0]):
        end += 1
    notes += [f"Skipped a note under the table: {row[0]!r}." for row in tail[end:] if row]
    return raw[: len(raw) - len(tail) + end]


def without_summary(raw: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Without last rows such as "Total", if one really is the sum or the mean of a column."""
    count = len(list(takewhile(lambda row: any(map(SUMMARY.match, row)), last_rows(raw)[::-1])))
    for _, cells in raw.items() if 0 < count < len(raw) - 1 else ():
        column = Column("", cells)
        if column.numeric and len(column.marks) < 2:
            values = column.as_numbers(next(iter(column.marks), ".")).dropna()
            data, claimed = (
                values[values.index < raw.index[-count]],
                values[values.index >= raw.index[-count]],
            )
            if (
                data.any()
                and np.isclose([[data.sum()], [data.mean()]], claimed, rtol=2e-3).any()
            ):
                notes.append(f"Skipped {count} row(s) of totals or means under the table.")
                return raw[:-count]
    return raw
