"""From the first rows of a file: where the table starts, and whether it has a header."""

import re
from itertools import pairwise, zip_longest
from typing import NamedTuple

from .cells import kind_of

Row = list[str]
YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°º€$£/²³].*|[kmcµn]?[gmslL]|h|min|[kM]?(W|Wh|Hz|Pa|V)|years?|años"
)


class Layout(NamedTuple):
    start: int  # the table's first row
    has_header: bool
    numeric: set[int]  # the columns that mostly hold numbers


def filled(row: Row) -> int:
    return sum(map(bool, row))


def labels(row: Row, numeric: set[int]) -> list[str]:
    """The words that stand where the table has numbers."""
    return [cell for j, cell in enumerate(row) if j in numeric and kind_of(cell) == "text"]


def has_number(row: Row) -> bool:
    return any(kind_of(cell) == "number" for cell in row)


def find_layout(rows: list[Row]) -> Layout:
    """Titles, notes and empty rows may come first. The header is the fullest row of words."""
    used = [i for i, row in enumerate(rows) if any(row)]
    body = [i for i in used if has_number(rows[i])]
    # Judge the columns from the first number on, without the notes that follow the last one.
    span = [i for i in used if body and body[0] <= i <= body[-1]]
    span += [i for i in used if body and i > body[-1] and filled(rows[i]) > 1]
    columns = enumerate(zip_longest(*(map(kind_of, rows[i]) for i in span)))
    numeric = {
        j for j, kinds in columns if kinds.count("number") >= max(kinds.count("text"), 1)
    }

    def names_in(i: int) -> int:  # a column of row names often has no name of its own
        return filled(rows[i]) + (not rows[i][0] and any(rows[k][0] for k in used if k > i))

    if not numeric:
        return Layout(max(used[:20], key=names_in, default=0), bool(used), numeric)
    width = max(filled(rows[i]) for i in body)
    full = [i for i in used if 2 * filled(rows[i]) > width or width == 2 == names_in(i)]
    clean = [i for i in full if i in body and not labels(rows[i], numeric)]
    # "Serial | 12345" is a note, not data, if a fuller row of words comes after it.
    words = [i for i in used if i not in body and labels(rows[i], numeric) and i < body[-1]]
    fullest = max(used, key=lambda i: filled(rows[i]))
    first = next((i for i in clean if i > fullest or fullest not in words), body[-1])
    above = [i for i in full if i < first]
    if names := [i for i in above if i not in body and any(map(str.isalnum, "".join(rows[i])))]:

        def merit(i: int) -> tuple[int, int, int]:
            """Of equally full rows, the first after the last gap: units may follow it."""
            return min(names_in(i), width), i - used.index(i), i if width == 1 else -i

        return Layout(max(names, key=merit), True, numeric)
    if is_numbered_header(rows[first], [rows[i] for i in body if i > first], numeric):
        return Layout(first, True, numeric)
    if above:  # such as "id | 1 | 2"
        return Layout(above[-1] if len(above) == 1 else above[0], True, numeric)
    if first - 1 in used and filled(rows[first - 1]) > 1 and first - 1 not in body:
        return Layout(first - 1, True, numeric)  # too few names: are the rows wrongly divided?
    return Layout(
        next((i for i in body if not labels(rows[i], numeric)), first), False, numeric
    )


def numbers_of(row: Row, numeric: set[int]) -> list[str]:
    return [cell for j, cell in enumerate(row) if j in numeric and cell]


def are_years(row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Whether all of the row's numbers are years, and that is true of no row below it."""
    cells = [numbers_of(one, numeric) for one in [row, *below]]
    first, *others = [bool(one) and all(map(YEAR.fullmatch, one)) for one in cells]
    return first and not any(others)


def is_numbered_header(row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Like "country | 2019 | 2020", or " | 0 | 1" over a column of row names."""
    cells = numbers_of(row, numeric)
    if not row[0] and all(one[0] for one in below):
        return are_years(row, below, numeric) or cells == [str(j) for j in range(len(cells))]
    return len(set(cells)) > 1 and are_years(row, below, numeric) and bool(below)


def might_be_header(row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Whether a first row of whole numbers looks as much like names as like data."""
    cells = numbers_of(row, numeric)
    if not (cells and below and all(cell.isascii() and cell.isdigit() for cell in cells)):
        return False
    steps = {b - a for a, b in pairwise(map(int, cells))}
    counts = cells[0] == "0" and steps == {1}
    regular = len(cells) > 2 and len(steps) == 1 and min(steps) > 0
    unlike = all(
        re.search("[.,]", "".join(one[j] for one in below if one[j:])) for j in numeric
    )
    return (
        are_years(row, below, numeric)
        or (counts and regular)
        or (unlike and (counts or regular))
    )


def might_be_data(row: Row, below: list[Row]) -> bool:
    """Whether at least half of a first row of words turn up again in their own columns."""
    others = [one for one in below if one != row or len(row) == 1]  # not a repeated header
    seen = {(j, cell) for one in others for j, cell in enumerate(one) if cell}
    return 2 * len(seen.intersection(enumerate(row))) >= filled(row)


def is_units(row: Row, numeric: set[int]) -> bool:
    """Whether this row, just under the header, is one like " | cm | kg"."""
    words = labels(row, numeric)
    if not words or has_number(row):
        return False
    has_gap = any(not cell for j, cell in enumerate(row) if j not in numeric)
    return all(map(UNIT.fullmatch, words)) or (has_gap and len(words) == filled(row))


def might_be_real_header(row: Row, below: list[Row], numeric: set[int]) -> bool:
    """Whether this row, just under the header, is all different words, with none under it."""
    words = labels(row, numeric)
    varied = len(set(words)) == len(numeric) > 1 and all(word[0].isalpha() for word in words)
    return varied and not any(labels(one, numeric) for one in below if has_number(one))
