"""Read a sheet of an Excel or OpenDocument workbook."""

import io
import zipfile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..checks import require_choice
from ..errors import InputError
from .cells import as_number
from .options import HEAD_LINES, Options, locate, require_size
from .tidy import tidy


def read_workbook(data: bytes, options: Options) -> pd.DataFrame:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            require_size(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist)
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        require_choice("sheet", options.sheet, [None, *book.sheet_names])
        visible = [
            s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
        ]
        # The first sheet that holds a table. If all are empty or covers, the first of them.
        for name in [options.sheet] if options.sheet else [*visible, *visible[:1]]:
            cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            rows = [
                [spelt(cell) for cell in row]
                for row in cells[: HEAD_LINES + (options.skip_rows or 0)]
            ]
            if sum(any(map(as_number, row)) for row in rows) > 1:
                break
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The workbook cannot be read ({error}). Save it again as .xlsx, with no password."
        ) from None
    notes = [f"Read the sheet {name!r} of {book.sheet_names}."] if book.sheet_names[1:] else []
    header, first_row, _ = locate(rows, options, notes)
    raw = pd.DataFrame(cells[first_row:], columns=range(len(rows[0])), dtype=object)
    raw = raw.mask(raw == "").apply(
        lambda c: c.astype(float) if pd.api.types.infer_dtype(c) == "floating" else c
    )
    table = tidy(raw, header, options.decimal, None, notes)
    table.attrs["sheets"] = book.sheet_names
    return table


def spelt(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
