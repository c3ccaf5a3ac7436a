"""The columns' names, which may take several rows, and the row at which the data starts."""

import re
from itertools import zip_longest
from typing import NamedTuple

from ..errors import AmbiguousTableError, InputError
from .cells import Row, has_number, numbers_in, words_in
from .layout import are_years, find_start, holds_names, numeric_columns, recurring
from .reading import Reading, shown

MOST_COLUMNS = 5_000
UNIT = re.compile(r"[(\[].*[)\]]|\S*([%°º€$£²³]|/[hslLm])\S*|[kmcµn]?[gmsl]|min|years|años")


class Head(NamedTuple):
    names: Row
    start: int  # the number of the first row of data
    rows: list[Row]  # the first rows of data, as they were written
    numeric: set[int]  # the columns that mostly hold numbers there


def locate(rows: list[Row], reading: Reading) -> Head:
    if max(map(len, rows), default=0) > MOST_COLUMNS:
        raise InputError(f"The table has more than the limit of {MOST_COLUMNS:,} columns.")
    numeric, free = numeric_columns(rows[reading.skip_rows :]), reading.skip_rows is None
    start = find_start(rows, numeric) if reading.skip_rows is None else reading.skip_rows
    used = [i for i in range(start, len(rows)) if any(rows[i])]
    top, *below = [rows[i] for i in used] or [[]]
    if (named := reading.header) is None and (
        named := holds_names(top, below, numeric)
    ) is None:
        problem = f"The first row, {shown(top)}, could be the columns' names or data."
        raise AmbiguousTableError(
            problem, "header", {True: "it holds the names", False: "it is data"}
        )
    if reading.header is None and not words_in(top, numeric):
        taken = f"The first row, {shown(top)}, is read as {'names' if named else 'data'}."
        reading.assume(
            taken, f"that row is {'data' if named else 'names'}", "header", not named
        )
    names, end = top if named else [], int(named)
    while names and below[end:] and goes_on(names, row := below[end - 1], below[end:], numeric):
        if tells_apart(names, numeric) and are_units(row, numeric):
            reading.skip("the units under the header", [row])
        else:
            names = joined(names, row)
        end += 1
    if not used[end:]:
        raise InputError("There are no rows of data.")
    if free and named and end == 1 and are_distinct(below[0], numeric) and below[0] != top:
        problem = f"The columns' names could be {shown(top)} or {shown(below[0])}."
        rivals = {start: "the first of those rows", used[1]: "the second"}
        raise AmbiguousTableError(problem, "skip_rows", rivals)
    while free and start and not tells_apart(names, numeric) and any(rows[start - 1][1:]):
        names, start = joined(rows[start - 1], names), start - 1
    reading.skip("above the table", rows[:start])
    return Head(names, used[end], rows[used[end] :], numeric)


def tells_apart(names: Row, numeric: set[int]) -> bool:
    """Whether each column of numbers has a name of its own. Row numbers need none."""
    needed = [name for j, name in enumerate(names) if j in numeric and (name or j)]
    return len(set(needed) - {""}) == len(needed)


def are_units(row: Row, numeric: set[int]) -> bool:
    words = words_in(row, numeric)
    return 2 * sum(bool(UNIT.fullmatch(word)) for word in words) >= max(len(words), 1)


def are_distinct(row: Row, numeric: set[int]) -> bool:
    return len(set(words_in(row, numeric))) == len(numeric) > 1


def goes_on(names: Row, row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Whether this row belongs to the header over it. A row with a name of its own is data."""
    words, years = words_in(row, numeric), are_years(row, below, numeric)
    again = recurring(row, below)
    if row == names or (not years and numbers_in(row, numeric)) or words_in(again, numeric):
        return False
    stubs = [pair for j, pair in enumerate(zip(names, row, strict=False)) if j not in numeric]
    nameless = bool(numeric) and all(cell in ("", name) for name, cell in stubs)
    if not tells_apart(names, numeric):
        return (
            (nameless and years) or len(words) == len(numeric) > 1 or (nameless and bool(words))
        )
    echoes = row[0] == names[0] != again[0]  # "Town" twice, for a cell that was merged
    pure = {
        j for j in numeric if not any(words_in(one, {j}) for one in below if has_number(one))
    }
    described = are_units(row, pure) or (bool(stubs) and len(words_in(row, pure)) > 1)
    return nameless and not years and (echoes or described)


def joined(upper: Row, lower: Row) -> Row:
    """Names such as "2010 Men". A merged cell over several columns is empty after its first."""
    names, group = [], ""
    for above, name in zip_longest(upper, lower, fillvalue=""):
        over = above or (group if name else "")
        names.append(over if name == over else f"{over} {name}".strip())
        group = over if name else ""
    return names
