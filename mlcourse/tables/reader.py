"""Open the file, and hand it to the reader of workbooks or of text."""

import csv
import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import BinaryIO

import pandas as pd
from bs4 import UnicodeDammit

from ..checks import require_choice, require_count
from ..errors import InputError
from .options import HEAD_CHARACTERS, LARGEST_MB, Options, require_size
from .text import read_text
from .workbook import read_workbook

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_A_TABLE = re.compile(r'\s*(<!doctype|<html|<table|<\?xml|%PDF|\{\\rtf|\[?\s*\{\s*")', re.I)


def read(source: str | Path | BinaryIO, options: Options) -> pd.DataFrame:
    require_choice("decimal", options.decimal, [None, ".", ","])
    require_count("skip_rows", options.skip_rows or 0, least=0)
    if options.header is not None and not isinstance(options.header, bool):
        raise InputError("header is True or False. To say which row it is, use skip_rows.")
    if options.separator is not None and len(options.separator) != 1:
        raise InputError(f"separator must be one character, not {options.separator!r}.")
    data = contents(source)
    if data.startswith(WORKBOOK_STARTS):
        return read_workbook(data, options)
    head, utf8 = decode(data, options.encoding)
    file = (
        Path(source).expanduser() if utf8 is data and isinstance(source, str | Path) else None
    )
    try:
        return read_text(head, utf8, file, options)
    except (pd.errors.ParserError, csv.Error) as error:
        reason = str(error).rpartition("error: ")[2].strip()
        raise InputError(
            f"The rows do not line up ({reason}). Look for "
            "a quote that is not closed, or a separator inside a cell that has no quotes."
        ) from None


def decode(data: bytes, encoding: str | None) -> tuple[str, bytes]:
    """The start of the text, and all of it as UTF-8."""
    known = [encoding] if encoding else []
    decoded = UnicodeDammit(data, known, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if "\0" in text[:HEAD_CHARACTERS] or NOT_A_TABLE.match(text):
        raise InputError("This is not a table: it has binary data, HTML or JSON. Use CSV.")
    is_utf8 = decoded.original_encoding == "utf-8"
    return text[:HEAD_CHARACTERS], data.removeprefix(BOM_UTF8) if is_utf8 else text.encode()


def contents(source: str | Path | BinaryIO) -> bytes:
    if not isinstance(source, str | Path):
        data = source.read(int(LARGEST_MB * 1e6) + 1)
        require_size(len(data))
        return data
    path = Path(source).expanduser()
    try:
        if not path.is_file():
            raise InputError(f"There is no file {str(source)!r}, looking from {Path.cwd()}.")
        require_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
