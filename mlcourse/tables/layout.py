"""From the first rows of a file: where the table starts, and whether it starts with names."""

import re
from itertools import pairwise, zip_longest
from statistics import multimode

from .cells import Row, as_number, filled, has_number, kind_of, numbers_in, words_in

YEAR = re.compile(r"(19|20)\d\d")


def numeric_columns(rows: list[Row]) -> set[int]:
    """The columns that mostly hold numbers, in the rows that have any."""
    columns = enumerate(zip_longest(*(map(kind_of, row) for row in rows if has_number(row))))
    return {j for j, kinds in columns if kinds.count("number") >= max(kinds.count("text"), 1)}


def find_start(rows: list[Row], numeric: set[int]) -> int:
    """The first row after any titles: the fullest row of words over the numbers, if any."""
    used = [i for i, row in enumerate(rows) if any(row)]
    if not numeric:
        reach = {i: max(j for j, cell in enumerate(rows[i]) if cell) for i in used}
        usual = max(multimode(reach[i] for i in used if filled(rows[i]) > 1), default=0)
        return next((i for i in used if reach[i] >= usual), 0)
    body = [i for i in used if has_number(rows[i])]
    worded = [i for i in used if words_in(rows[i], numeric)]
    width = max(filled(rows[i]) for i in body)
    # A column of row names often has no name of its own.
    size = {
        i: min(filled(rows[i]) + (rows[i][0] == "" != rows[body[-1]][0]), width) for i in used
    }
    full = [i for i in used if 2 * size[i] > width]
    names = [i for i in full if i in worded and i not in body and i < body[-1]]
    # "Serial | 12345" is a note, not data, if a fuller row of words comes after it.
    fullest = max(used, key=lambda i: size[i])
    clean = [i for i in full if i in body and i not in worded]
    first = next((i for i in clean if i > fullest or fullest not in names), body[-1])
    if names := [i for i in names if i < first]:
        # Of equally full rows, the one that opens a block after a gap, or else the first.
        opens = [i for i in names if i and i - 1 not in used and i + 1 in used]
        return max(names, key=lambda i: (size[i], i in opens, -i))
    if holds_names(rows[full[0]], [rows[i] for i in body if i > full[0]], numeric):  # years
        return full[0]
    # With no header, all that has room for the table's cells may be a row of it.
    roomy = [i for i in used if len(rows[i]) >= len(rows[first]) and i not in worded]
    divided = [first - 1] if first and filled(rows[first - 1]) > 1 else []
    return min([*full, *roomy, *divided])


def are_years(row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Whether all of the row's numbers are years, and that is true of no row below it."""
    numbers = (numbers_in(one, numeric) for one in [row, *below])
    years = (bool(one) and all(map(YEAR.fullmatch, one)) for one in numbers)
    return next(years) and not any(years)


def recurring(row: Row, below: list[Row]) -> Row:
    """The row's cells that turn up again in their own columns, as names do not."""
    others = [one for one in below if one != row or len(row) == 1]  # not a repeated header
    return [
        c if any(one[j : j + 1] == [c] for one in others) else "" for j, c in enumerate(row)
    ]


def holds_names(row: Row, below: list[Row], numeric: set[int]) -> bool | None:
    """Whether the table's first row is its header. None if the file does not settle it."""
    words, numbers = words_in(row, numeric or set(range(len(row)))), numbers_in(row, numeric)
    if len(set(words)) > len(numbers):
        again = words_in(recurring(row, below), numeric or set(range(len(row))))
        return None if 2 * len(again) >= len(words) else True
    if not (numbers and below):
        return None if below and 2 * filled(row) > len(row) else False
    under = [cell for one in below for cell in numbers_in(one, numeric)]
    values, others = ([abs(n.value) for n in map(as_number, c) if n] for c in (numbers, under))
    steps, corner = (
        {b - a for a, b in pairwise(values)},
        not row[0] and all(r[0] for r in below),
    )
    rising, several = min(steps, default=0) > 0, len(values) > 2
    counts = numbers == [str(j) for j in range(len(numbers))]
    if are_years(row, below, numeric):
        unlike = any(steps) and not any(1000 <= value < 3000 for value in others)
        return True if corner or unlike or (rising and several) else None
    indexed = len(below) > 1 and all(
        one[0] == str(i) for i, one in enumerate(below)
    )  # by pandas
    if counts and ((corner and indexed) or (several and (corner or words))):
        return True
    whole = [sum(map(str.isdigit, cells)) / max(len(cells), 1) for cells in (numbers, under)]
    over_decimals = whole[0] == 1 and whole[1] < 0.1 and (several or counts)
    stands_out = (
        over_decimals or (counts and several) or values[0] > 10 * max(others, default=0)
    )
    return None if words or (counts and corner) or (rising and stands_out) else False
