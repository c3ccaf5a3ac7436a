"""Write CSV files that overwrite nothing, and that a spreadsheet cannot run as formulas."""

import re
from itertools import count
from pathlib import Path
from typing import TextIO


def as_text(cell: str) -> str:
    """A leading apostrophe tells a spreadsheet that this is text, whatever follows."""
    is_formula = re.match(r"\s*([=@]|[-+](?![-\d\s.,%€$£]*$))", cell)  # +34 600 is not one
    return f"'{cell}" if is_formula else cell


def new_csv(path: Path) -> TextIO:
    """Create this file or, if it exists, name-2.csv, name-3.csv, ... Its `name` says which."""
    stem, numbers = path.stem, count(2)
    while True:
        try:
            # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
            return path.open("x", encoding="utf-8-sig", newline="")
        except FileExistsError:
            path = path.with_stem(f"{stem}-{next(numbers)}")
