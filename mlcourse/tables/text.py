"""Read delimited text. Its first lines give the layout, and pandas parses the rest."""

import io
import re
from collections.abc import Iterable
from itertools import count, islice, takewhile
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd

from ..errors import InputError
from .cells import OTHER_MARK, Number, as_number
from .header import Row, find_layout
from .options import HEAD_LINES, Options, locate
from .parsing import COMMENT, only_groups, parse, plain_lines
from .separator import NO_SEPARATOR, find_separator, split
from .tidy import tidy

EXCEL_DECLARATION = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)


def read_text(head: str, utf8: bytes, file: Path | None, options: Options) -> pd.DataFrame:
    """`head` is the start of the text, and `utf8` is all of it, as is `file` if given."""
    lines = list(islice(io.StringIO(head, newline=""), HEAD_LINES + (options.skip_rows or 0)))
    ends = np.cumsum([0, *(len(line.encode()) for line in lines)])
    separator = options.separator
    if declared := EXCEL_DECLARATION.fullmatch(lines[0]):
        separator, lines[0] = separator or declared[1], "\n"
    lines = uncommented(lines)
    separator = separator or find_separator(lines[options.skip_rows :])
    rows, starts = split(lines, separator)
    notes: list[str] = []
    header, first_row, numeric = locate(rows, options, notes)
    body = rows[first_row:]
    if not any(map(any, body)):
        raise InputError("The file has no rows of data.")
    quoted = all(lines[line].startswith('"') for line in starts[first_row - 1 : first_row + 1])
    if (
        header
        and quoted
        and all(len(row) == len(header) + 1 and row[-1] for row in body if row)
    ):
        header = ["", *header]  # R writes no name over its column of row names
    width = max(map(len, [header, *body]))
    usual_width = len(header) or mode(len(row) for row in body if any(row))
    require_alignment(body, starts[first_row:], usual_width, separator)

    # Let pandas convert the numbers that the first rows leave no doubt about. Any others
    # come back as text, for `tidy` to look at.
    cells = [cell for row in body for j, cell in enumerate(row) if j in numeric]
    numbers = {cell: number for cell in cells if (number := as_number(cell))}
    usual = usual_mark(numbers, separator)
    mark, first_line = options.decimal or usual, starts[first_row]
    data = plain_lines(utf8, ends[first_line])
    other = OTHER_MARK.get(mark or "")
    grouped = other and other in "".join(numbers) and only_groups(data, other)
    above = utf8[: ends[first_line]]  # pandas can skip these lines only if they are plain
    skippable = above.count(b"\n") == first_line and b'"' not in above
    padded = any(f"{before} " in head for before in (separator, "\n", "\r"))
    raw = parse(
        file if file and skippable and data.obj is utf8 else data,
        first_line,
        skipinitialspace=padded or b'"' in utf8,  # only if needed: it slows pandas down
        sep=r"\s+" if separator == " " else separator,
        names=range(width),
        dtype={j: object for j in range(width) if j not in numeric},
        decimal=mark or NO_SEPARATOR,
        thousands=other if grouped else None,
    )
    if separator == " ":  # a row past the first few may be short too
        for row in raw.index[raw[width - 1].isna() & raw[0].notna()][:1].tolist():
            rest = str(data, "utf-8").splitlines()[row:]
            require_alignment(split(rest, " ")[0], count(first_line + row), width, " ")
    table = tidy(raw, header, options.decimal, usual, notes)
    table.attrs["separator"] = separator
    return table


def usual_mark(numbers: dict[str, Number], separator: str) -> str | None:
    """The decimal mark that these numbers prove, or that programs use with this separator."""
    if proven := {number.mark for number in numbers.values()} - {None}:
        return proven.pop() if len(proven) == 1 else None
    return "." if separator in ", " and "," not in "".join(numbers) else None


def uncommented(lines: list[str]) -> list[str]:
    """Blank out the # comments at the top. The last may hold the names, as NumPy's does."""
    comments = len(list(takewhile(lambda line: re.match(r"#( |$|#)|\s*$", line), lines)))
    rest = [re.sub(COMMENT, "", line) for line in lines[comments:]]
    last = "".join(lines[comments - 1 : comments])
    if not (last.startswith("#") and rest):
        return ["\n"] * comments + rest
    separator = find_separator(rest)
    names, rows = split([last.lstrip("# ")], separator)[0][0], split(rest, separator)[0]
    names_them = len(names) == len(rows[0]) > 1 and not find_layout(rows).has_header
    return ["\n"] * (comments - 1) + [last.lstrip("# ") if names_them else "\n", *rest]


def require_alignment(
    rows: list[Row], lines: Iterable[int], width: int, separator: str
) -> None:
    """Refuse a row whose cells would land in the wrong columns."""
    for row, line in zip(rows, lines, strict=False):
        # With spaces, nothing shows which of a short row's cells is the missing one.
        if any(row[width:]) or (separator == " " and 0 < len(row) < width):
            raise InputError(
                f"Line {line + 1} has {len(row)} cells, but the table has {width} columns. Put "
                f"quotes around a cell that contains {separator!r}, and NA in an empty one."
            )
