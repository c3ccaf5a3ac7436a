"""Hand the body of a text file to pandas, in the form that it reads quickest."""

import re
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .cells import CODE, MISSING, OTHER_MARK, Row, as_number, is_missing, kind_of, numbers_in
from .header import Head
from .tidy import empty_rows

COMMENT = r"(?m)^# [^,;|\t\n]*$"  # with no separator, since a cell could start with # too
BLOCK = 250_000


def plain_lines(utf8: bytes, start: int, has_comments: bool) -> memoryview:
    """The bytes from `start` on, without comments or odd line ends."""
    comments = has_comments and utf8.find(b"#", start) >= 0 and b"\n# " in utf8
    if comments or utf8.find(b"\n", start) < 0:
        lines = re.sub(rb"\r(?!\r*\n)", b"\n", utf8[start:])
        return memoryview(re.sub(COMMENT.encode() + b'|("[^"]*")', rb"\1", lines))
    return memoryview(utf8)[start:]


def parse(
    data: memoryview,
    file: Path | None,
    first_line: int,
    head: Head,
    separator: str,
    decimal: str | None,
    padded: bool,
) -> tuple[pd.DataFrame, str | None]:
    """The cells, and the decimal mark. Only numbers that leave no doubt are converted."""
    width = max(map(len, [head.names, *head.rows]))
    plain = {
        j: [row[j] for row in head.rows if any(row[j : j + 1])]
        for j in head.numeric
        if j < width
    }
    plain = {
        j: cells
        for j, cells in plain.items()
        if not any(kind_of(c) == "text" or CODE.fullmatch(c) for c in cells)
    }
    numbers = {c: n for cells in plain.values() for c in cells if (n := as_number(c))}
    proven = {number.mark for number in numbers.values() if number.mark}
    has_commas = any("," in cell for row in head.rows for cell in numbers_in(row, head.numeric))
    if not proven and separator in ", " and not has_commas:
        proven = {"."}  # as programs write
    mark = decimal or (proven.pop() if len(proven) == 1 else None)
    other = OTHER_MARK.get(mark or "")
    with (
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning),
    ):
        if not file:  # pandas uses several cores only on a file
            with (file := Path(folder, "body.csv")).open("wb") as body:
                body.writelines([b"skipped\n" * first_line, data])  # so line numbers stay true
        options: dict[str, Any] = dict(
            sep=r"\s+" if separator == " " else separator,
            skipinitialspace=padded,  # only if needed: it slows pandas down
            skiprows=first_line,
            names=range(width),
            compression=None,
            keep_default_na=False,
            skip_blank_lines=False,
        )
        read: Any = partial(pd.read_csv, file.resolve(), **options)
        raw = read(
            dtype={j: object for j in range(width) if j not in plain},
            na_values={j: ["", *MISSING] if j in plain else [""] for j in range(width)},
            decimal=mark or "\x1f",
            thousands=other
            if other and other in "".join(numbers) and only_groups(data, other)
            else None,
        )
        if again := [j for j, cells in plain.items() if may_be_changed(raw[j], cells, data)]:
            raw[again] = read(dtype=dict.fromkeys(again, object), na_values=[""])[again]
    return raw, mark


def may_be_changed(cells: pd.Series[Any], first: Row, data: memoryview) -> bool:
    """Whether a word or a code, far below the `first` cells, calls for them as written."""
    if cells.dtype.kind not in "iuf":
        return not all(
            is_missing(v) if isinstance(v, str) else type(v) in (int, float)
            for v in cells.unique()
        )
    if not (widths := {len(cell) for cell in first if cell.isdigit()}):
        return False
    lost_zero = len(widths) == 1 and min(widths) > 2 and cells.min() < 10 ** (min(widths) - 1)
    lost_plus = cells.max() >= 1e7 and re.search(rb"\+\d{8}", data)
    return bool(lost_zero or lost_plus or cells.max() >= 1e15)


def blank_rows(raw: pd.DataFrame, data: memoryview) -> pd.Index[int]:
    """The empty rows. pandas gives the same for a row of NAs, which is data."""
    empty = empty_rows(raw)
    ending = bytes(data[-1000:])
    if len(empty) < max(1, ending[len(ending.rstrip()) :].count(b"\n")):  # all are at the end
        return empty
    lines = bytes(data).splitlines()
    aligned = len(lines) == len(raw)  # unless a cell spans several lines
    return empty[[not (aligned and re.search(rb"[A-Za-z?.]", lines[i])) for i in empty]]


def only_groups(data: memoryview, mark: str) -> bool:
    """Whether the mark only ever groups thousands. pandas would read 1.5 as 15 unasked."""
    for start in range(0, len(data), BLOCK):
        part = b" " * 4 * (start == 0) + data[max(start - 4, 0) : start + BLOCK + 4]
        letters = np.frombuffer(part.ljust(BLOCK + 8), np.uint8)
        # at[k] and digit[k] describe the letter k places after each one of the block.
        at = {k: letters[4 + k : 4 + k + BLOCK] for k in range(-4, 5)}
        digits = (letters >= ord("0")) & (letters <= ord("9"))
        digit = {k: digits[4 + k : 4 + k + BLOCK] for k in at}
        three_after = digit[2] & digit[3] & ~digit[4]
        too_many_before = digit[-2] & digit[-3] & digit[-4]
        lone_zero_before = (at[-1] == ord("0")) & ~digit[-2]
        groups = three_after & digit[-1] & ~too_many_before & ~lone_zero_before
        if ((at[0] == ord(mark)) & digit[1] & ~groups).any():
            return False
    return True
