"""Read a sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..checks import require_choice
from ..errors import AmbiguousTableError, InputError
from .cells import Row, has_number, numbers_in, spelt, words_in
from .header import locate
from .layout import YEAR, numeric_columns
from .reading import HEAD_LINES, Reading, require_size
from .tidy import empty_rows, tidy


def read_workbook(data: bytes, reading: Reading) -> pd.DataFrame:
    try:
        if data.startswith(b"PK"):
            require_compact(zipfile.ZipFile(io.BytesIO(data)))
        book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
        require_choice("sheet", reading.sheet, [None, *book.sheet_names])
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in [reading.sheet] if reading.sheet else shown or book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            cells = sheet.to_python(False, nrows=HEAD_LINES + (reading.skip_rows or 0))
            sheets.append((sheet, rows := [list(map(spelt, row)) for row in cells]))
            if all(promise(rows)):
                break
    except (CalamineError, zipfile.BadZipFile) as error:
        advice = "Save it again as .xlsx, with no password."
        raise InputError(f"The workbook cannot be read ({error}). {advice}") from None
    sheet, rows = max(sheets, key=lambda one: promise(one[1]))
    if others := {name: f"sheet {name}" for name in book.sheet_names if name != sheet.name}:
        reading.notes.append(f"Read the sheet {sheet.name!r} of {book.sheet_names}.")
        reading.alternatives |= {text: {"sheet": name} for name, text in others.items()}
    if others and sum(map(any, rows)) < 2 and not any(map(has_number, rows)):
        problem = f"The sheet {sheet.name!r} has no data, so the table must be on another."
        raise AmbiguousTableError(problem, "sheet", others)
    head = locate(rows, reading)
    raw = pd.DataFrame(sheet.to_python(False, empty_as_none=True)[head.start :], dtype=object)
    raw = raw.apply(
        lambda c: c.astype(float) if pd.api.types.infer_dtype(c) == "floating" else c
    )
    return tidy(raw, head, empty_rows(raw), None, reading)


def promise(rows: list[Row]) -> tuple[bool, ...]:
    """Whether it has a column of measurements, rows of numbers, and any rows at all."""
    body = [row for row in rows if has_number(row)]
    pure = {j for j in numeric_columns(body) if not any(words_in(r, {j}) for r in body[1:])}
    measured = sum(not all(map(YEAR.fullmatch, numbers_in(row, pure))) for row in body)
    return measured > 1, len(body) > 1, sum(map(any, rows)) > 1


def require_compact(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can take gigabytes."""
    require_size(sum(part.file_size for part in archive.filelist))
    for part in archive.filelist:
        is_small_sheet = part.filename.startswith("xl/worksheets/") and part.file_size < 20e6
        xml = archive.read(part) if is_small_sheet else b""
        if cells := re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', xml):
            right = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
            width = sum((letter - 64) * 26**k for k, letter in enumerate(right[0][::-1]))
            if width * int(cells[-1][1]) > max(1e6, 100 * len(cells)):
                far = (right[0] + cells[-1][1]).decode()
                raise InputError(f"A nearly empty sheet reaches {far}. Delete its stray cells.")
