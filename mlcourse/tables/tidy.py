"""From raw cells to a clean table, in which each column holds either numbers or text."""

from collections.abc import Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..errors import InputError
from .columns import Column
from .extras import without_notes, without_repeats, without_totals
from .header import Head
from .reading import Reading


def unique_names(header: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = base = " ".join(normalize("NFC", cell).split()) or f"column {position}"
        copies = 1
        while name in names:
            name = f"{base} ({(copies := copies + 1)})"
        names[name] = None
    return list(names)


def empty_rows(raw: pd.DataFrame) -> pd.Index[int]:
    empty = raw.index
    for _, cells in sorted(raw.items(), key=lambda column: column[1].dtype.kind == "O"):
        empty = (
            empty[cells.loc[empty].isna() | cells.loc[empty].eq("")] if len(empty) else empty
        )
    return empty


def tidy(
    raw: pd.DataFrame, head: Head, blank: pd.Index[int], usual: str | None, reading: Reading
) -> pd.DataFrame:
    """`blank` numbers the empty rows, and `usual` is the decimal mark that pandas was given."""
    raw = without_notes(without_repeats(raw, head, reading), head, reading)
    raw = raw.drop(blank, errors="ignore") if len(blank) else raw
    if raw.empty:
        raise InputError("There are no rows of data.")
    kept = [
        j for j in range(raw.shape[1]) if any(head.names[j : j + 1]) or raw[j].notna().any()
    ]
    names = unique_names("".join(head.names[j : j + 1]) for j in kept)
    table = raw[kept].set_axis(names, axis=1).reset_index(drop=True)
    has_flags = "\\" in names[0] or any(":" in row for row in head.rows)  # as Eurostat's do
    unread = {name for name in names if table[name].dtype.kind not in "iuf"}
    columns, used = {}, set()
    for j, name in zip(kept, names, strict=True):
        written = [row[j] for row in head.rows if row[j:]]
        cells = table[name] if name in unread else written if usual else []
        columns[name] = Column(name, cells, has_flags, reading)
        used |= set(written if columns[name].numeric else [])
    proven = {mark for column in columns.values() for mark in column.marks}
    shared = reading.decimal or usual or (proven.pop() if len(proven) == 1 else None)
    for name, column in columns.items():
        mark = column.decimal_mark(shared)
        if name in unread:
            table[name] = column.as_numbers(mark) if column.numeric else column.as_text(used)
    table = without_totals(table, reading)
    for name in table.select_dtypes(
        "float"
    ).columns:  # whole numbers, however they were written
        parts = (values := table[name].to_numpy())[:100], values
        if all(((part == part.round()) & (abs(part) < 2**53)).all() for part in parts):
            table[name] = values.astype(np.int64)
    table.attrs = dict(notes=reading.notes, alternatives=reading.alternatives, decimal=shared)
    return table
