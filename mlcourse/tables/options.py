"""The reader's limits and options, and the table's place once those are applied."""

from typing import NamedTuple

from ..errors import AmbiguousTableError, InputError
from .header import (
    Row,
    find_layout,
    is_units,
    might_be_data,
    might_be_header,
    might_be_real_header,
)

LARGEST_MB = 500  # for a workbook, once it is unpacked
MOST_COLUMNS = 5_000
HEAD_LINES, HEAD_CHARACTERS = 120, 2_000_000


class Options(NamedTuple):
    separator: str | None
    decimal: str | None
    header: bool | None
    skip_rows: int | None
    sheet: str | None
    encoding: str | None


def require_size(size: int) -> None:
    if size > LARGEST_MB * 1e6:
        raise InputError(
            f"The table takes {size / 1e6:,.0f} MB, and the limit is {LARGEST_MB} MB. "
            "Save fewer rows or columns."
        )


def locate(rows: list[Row], options: Options, notes: list[str]) -> tuple[Row, int, set[int]]:
    """The header, the number of the first row of data, and the columns of numbers."""
    if max(map(len, rows), default=0) > MOST_COLUMNS:
        raise InputError(
            f"The table has more than {MOST_COLUMNS:,} columns, which is the limit."
        )
    skipped = options.skip_rows or 0
    start, has_header, numeric = find_layout(rows[skipped:])
    if options.skip_rows is not None:
        start = next((i for i, row in enumerate(rows[skipped:]) if any(row)), 0)
    start += skipped
    if not any(map(any, rows[start:])):
        raise InputError("The file has no rows of data.")
    top, *below = [row for row in rows[start:] if any(row)]
    if numeric:
        doubtful = not has_header and might_be_header(top, below, numeric)
    else:
        doubtful = might_be_data(top, below)
    if options.header is None and doubtful:
        raise AmbiguousTableError(
            f"The first row, {shown(top)}, could be the columns' names or data.",
            "header",
            {True: "it holds the names", False: "it is data"},
        )
    notes += [f"Skipped above the table: {shown(row)}." for row in rows[:start] if any(row)]
    if not (has_header if options.header is None else options.header):
        return [], start, numeric
    if below and is_units(below[0], numeric):
        notes.append(f"Skipped the units under the header: {shown(below[0])}.")
        return top, rows.index(below[0], start + 1) + 1, numeric
    if (
        options.skip_rows is None
        and below
        and below[0] != top
        and might_be_real_header(below[0], below[1:], numeric)
    ):
        raise AmbiguousTableError(
            f"The columns' names could be {shown(top)} or {shown(below[0])}.",
            "skip_rows",
            {start: "the first of those rows", start + 1: "the second"},
        )
    return top, start + 1, numeric


def shown(row: Row) -> str:
    return repr(" | ".join(filter(None, row))[:80])
