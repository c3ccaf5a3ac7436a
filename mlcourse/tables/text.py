"""Read delimited text. Its first lines give the layout, and pandas parses the rest."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import count, islice, takewhile
from pathlib import Path
from statistics import mode

import pandas as pd

from ..errors import InputError
from .cells import Row, has_number
from .header import locate
from .parsing import COMMENT, blank_rows, parse, plain_lines
from .reading import HEAD_LINES, Reading
from .separator import find_separator, split
from .tidy import tidy


def read_text(opening: str, utf8: bytes, file: Path | None, reading: Reading) -> pd.DataFrame:
    """`opening` is the start of the text, and `utf8` is all of it, as is `file` if given."""
    written = list(
        islice(io.StringIO(opening, newline=""), HEAD_LINES + (reading.skip_rows or 0))
    )
    try:
        lines, separator = without_comments(written, reading)
        rows, starts = split(lines, separator)
        head = locate(rows, reading)
        first_line, width = starts[head.start], len(head.names)
        quoted = all(line.startswith('"') for line in lines[first_line - 1 : first_line + 1])
        if width and quoted and all(len(r) == width + 1 and r[-1] for r in head.rows if r):
            head.names.insert(0, "")  # R writes no name over its column of row names
        width = len(head.names) or mode(len(row) for row in head.rows if any(row))
        require_alignment(head.rows, starts[head.start :], width, separator)
        above = "".join(written[:first_line]).encode()
        data = plain_lines(utf8, len(above), has_comments=bool(head.numeric))
        # pandas can skip the lines above only if they are plain.
        skippable = above.count(b"\n") == first_line and b'"' not in above and data.obj is utf8
        padded = any(f"{before} " in opening for before in (separator, "\n", "\r"))
        raw, mark = parse(
            data,
            file if skippable else None,
            first_line,
            head,
            separator,
            reading.decimal,
            padded or b'"' in utf8,
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise InputError(
            f"The rows do not line up ({str(error).rpartition('error: ')[2].strip()}). Look "
            "for a quote that is not closed, or a separator inside a cell that has no quotes."
        ) from None
    if separator == " ":  # a row past the first few may be short too
        for row in raw.index[raw[width - 1].isna() & raw[0].notna()][:1].tolist():
            rest = str(data, "utf-8").splitlines()[row:]
            require_alignment(split(rest, " ")[0], count(first_line + row), width, " ")
    table = tidy(raw, head, blank_rows(raw, data), mark, reading)
    table.attrs["separator"] = separator
    return table


def without_comments(lines: list[str], reading: Reading) -> tuple[list[str], str]:
    """The lines with # comments blanked, and the separator. NumPy's header is a comment."""
    declared = re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE)  # for Excel
    lines = ["\n", *lines[1:]] if declared else lines
    top = len(list(takewhile(lambda line: re.match(r"#( |$|#)|\s*$", line), lines)))
    has_digits = re.search(r"\d", "".join(lines[top:]))
    plain = ["\n"] * top + [
        re.sub(COMMENT, "", line) if has_digits else line for line in lines[top:]
    ]
    separator = reading.separator or (
        declared[1] if declared else find_separator(plain[reading.skip_rows :])
    )
    if 0 < top < len(lines):
        names, first = (
            split([line.lstrip("# ")], separator)[0][0] for line in lines[top - 1 : top + 1]
        )
        if len(names) == len(first) > 1 and has_number(first):
            plain[top - 1] = lines[top - 1].lstrip("# ")
    comments = [
        [line.strip()] for line, kept in zip(lines, plain, strict=True) if not kept.strip()
    ]
    reading.skip("comments, such as", [one for one in comments if any(one)][:1])
    return plain, separator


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
