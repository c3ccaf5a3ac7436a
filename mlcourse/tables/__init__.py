"""Read a table as people save it. pandas and the rest load only when one is read."""

from pathlib import Path
from typing import BinaryIO

lazy import pandas

from .reading import Reading
lazy from .reader import read


def read_table(
    path: str | Path | BinaryIO,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: str | None = None,
) -> pandas.DataFrame:
    """Read CSV, TSV, text separated by spaces, or a workbook. Each column is numbers or text.

    The options settle the `separator` (" " for any white space), the `decimal` mark, whether
    there is a `header`, the rows to skip above it, the `sheet`, the `encoding`, and a word
    that means `missing`. The result's `attrs["notes"]` lists what was skipped or assumed.
    """
    return read(path, Reading(separator, decimal, header, skip_rows, sheet, encoding, missing))
