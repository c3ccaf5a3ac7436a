"""Rows among or under the data that the file shows not to be data. In doubt, a row stays."""

import re

import numpy as np
import pandas as pd

from .cells import Row, filled, has_number, words_in
from .header import Head
from .reading import Reading, shown

TOTAL = re.compile(r"(grand |suma )?(total(s|es)?( general)?|suma?):?", re.IGNORECASE)
SUMMARY = re.compile(rf"{TOTAL.pattern}|(mean|average|media|promedio):?", re.IGNORECASE)
NOTE = re.compile(r"```|(sources?|fuentes?|not[ae]s?|key|legend|leyenda)\s*(:|$)", re.I)


def without_repeats(raw: pd.DataFrame, head: Head, reading: Reading) -> pd.DataFrame:
    repeats = raw if words_in(head.names, head.numeric) else raw[:0]
    for j in sorted(range(len(head.names)), key=lambda j: raw[j].dtype.kind == "O"):
        if head.names[j]:  # columns of numbers come first, and leave no rows to look at
            repeats = repeats[repeats[j].eq(head.names[j])]
    reading.skip(
        f"{len(repeats)} repeat(s) of the header", [head.names] if len(repeats) else []
    )
    return raw.drop(repeats.index) if len(repeats) else raw


def last_rows(raw: pd.DataFrame, count: int) -> list[Row]:
    rows = raw[-count:].to_numpy(object)
    return [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in rows]


def without_notes(raw: pd.DataFrame, head: Head, reading: Reading) -> pd.DataFrame:
    """Notes have no numbers, and say what they are or stand apart from the table."""
    tail = last_rows(raw, 40)
    end = 1 + max((i for i, row in enumerate(tail) if has_number(row)), default=0)
    for i, row in enumerate(tail[end:], start=end):
        text, apart = next(filter(None, row), ""), not any(tail[i - 1])
        declared = NOTE.match(text) and (apart or not text.isalpha())
        sentence = len(text) > max(20, *(2 * len(cell) for one in tail[:i] for cell in one))
        misfit = apart and len(row) > 1 and (sentence or words_in(row, head.numeric))
        if filled(row) < max(2, *map(filled, tail[:i])) and (declared or misfit):
            reading.skip("under the table", tail[i:])
            return raw[: i - len(tail)]
    return raw


def without_totals(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Without a last "Total" whose every number is its column's sum, or the means under it."""
    tail = last_rows(table, 3)
    while tail and not all(any(map(SUMMARY.fullmatch, row)) for row in tail):
        del tail[0]
    for i, row in enumerate(tail, start=-len(tail)):
        label = next(filter(SUMMARY.fullmatch, row))
        if label not in table.iloc[:i, row.index(label)].tolist():  # or else it is a category
            numbers = table.select_dtypes("number").astype(float)
            claimed = numbers.iloc[i].dropna()
            parts = numbers[:i][claimed.index]
            adds_up = np.allclose(parts.sum(), claimed, rtol=1e-3, atol=0)
            if TOTAL.fullmatch(label) and adds_up and (parts.abs() > 0).sum().max() > 1:
                reading.skip("a summary", tail[i:])
                return table[:i]
            reading.notes.append(
                f"Kept {shown(row)}. If it is a summary, delete it in the file."
            )
    return table
