"""From raw cells to a clean table, in which each column holds either numbers or text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .columns import Column
from .extras import without_notes, without_repeats, without_summary


def unique_names(header: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = base = " ".join(cell.split()) or f"column {position}"
        copies = 1
        while name in names:
            name = f"{base} ({(copies := copies + 1)})"
        names[name] = None
    return list(names)


def tidy(
    raw: pd.DataFrame,
    header: list[str],
    decimal: str | None,
    usual: str | None,
    notes: list[str],
) -> pd.DataFrame:
    """Choose each column's decimal mark: the `decimal` that was asked for, the one that its
    numbers prove, the one that the other columns prove, or else the `usual` one for the file.
    """
    raw = without_summary(without_notes(without_repeats(raw, header, notes), notes), notes)
    kept = [j for j in range(raw.shape[1]) if any(header[j : j + 1]) or raw[j].notna().any()]
    names = unique_names(header[j] if j < len(header) else "" for j in kept)
    table = raw[kept].set_axis(names, axis=1)
    columns = [
        Column(name, table[name]) for name in names if table[name].dtype.kind not in "iuf"
    ]
    proven = {mark for column in columns for mark in column.marks}
    shared = next(iter(proven)) if len(proven) == 1 else None if proven else usual
    for column in columns:
        if column.numeric:
            table[column.name] = column.as_numbers(decimal or next(iter(column.marks), shared))
        else:
            table[column.name] = column.as_text()
            notes += filter(None, [column.why_text()])
    empty = table.index
    for name in names:  # each column leaves fewer rows to look at
        empty = empty[table[name].loc[empty].isna()]
    table = (table.drop(empty) if len(empty) else table).reset_index(drop=True)
    if table.empty:
        raise InputError("The file has no rows of data.")
    for name in names:  # the same whole numbers are integers, however they were written
        values = table[name].to_numpy()
        if values.dtype.kind == "f" and all(is_whole(part) for part in (values[:100], values)):
            table[name] = values.astype(np.int64)
    table.attrs = {"notes": notes, "decimal": decimal or shared}
    return table


def is_whole(values: Any) -> bool:
    return bool(((values == np.round(values)) & (np.abs(values) < 2**53)).all())
