"""Read a table as people save it. pandas and the rest load only when one is read."""

from pathlib import Path
from typing import BinaryIO

lazy import pandas

lazy from .options import Options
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
) -> pandas.DataFrame:
    """Read CSV, TSV, text separated by spaces, or a workbook. Each column is numbers or text.

    The options override what is detected: the `separator` (" " for any white space), the
    `decimal` mark ("." or ","), whether there is a `header`, how many rows to skip above the
    table, the workbook's `sheet`, and the text's `encoding`.

    The result's `attrs["notes"]` lists what was skipped, and why a column stayed text.
    """
    return read(path, Options(separator, decimal, header, skip_rows, sheet, encoding))
