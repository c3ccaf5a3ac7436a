"""Open the file, and hand it to the reader of workbooks or of text."""

import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import BinaryIO

import pandas as pd
from bs4 import UnicodeDammit

from ..errors import InputError
from .reading import HEAD_CHARACTERS, LARGEST_MB, Reading, require_size
from .text import read_text
from .workbook import read_workbook

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_A_TABLE = re.compile(r'\s*(<!doctype|<html|<table|<\?xml|%PDF|\{\\rtf|\[?\s*\{\s*")', re.I)


def read(source: str | Path | BinaryIO, reading: Reading) -> pd.DataFrame:
    file = Path(source).expanduser() if isinstance(source, str | Path) else source
    data = contents(file) if isinstance(file, Path) else file.read(LARGEST_MB * 10**6 + 1)
    require_size(len(data))
    if data.startswith(WORKBOOK_STARTS):
        return read_workbook(data, reading)
    known = [reading.encoding.lower()] if reading.encoding else []
    decoded = UnicodeDammit(data or b" ", known, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding
    head = text[:HEAD_CHARACTERS]
    if not head.strip():
        raise InputError("The file is empty.")
    if "\0" in head or NOT_A_TABLE.match(head):
        raise InputError("This is not a table: it has binary data, HTML or JSON. Use CSV.")
    if re.match(r"(\s*%.*\n)*\s*@relation\b", head, re.IGNORECASE):
        raise InputError("This is an ARFF file. Open it in Weka, and save it as CSV.")
    if encoding not in ["utf-8", *known]:
        advice = "If letters look wrong, save it as CSV UTF-8, or use the option encoding."
        reading.notes.append(f"The text is read as {encoding}. {advice}")
    utf8 = data.removeprefix(BOM_UTF8) if encoding == "utf-8" else text.encode()
    del decoded, text
    return read_text(
        head, utf8, file if isinstance(file, Path) and utf8 is data else None, reading
    )


def contents(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"There is no file {str(path)!r}, looking from {Path.cwd()}.")
        require_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
