"""Hand the body of a text file to pandas, in the form that it reads quickest."""

import re
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .cells import MISSING

COMMENT = r"(?m)^# [^,;|\t\n]*$"  # with no separator, since a cell could start with # too
BLOCK = 250_000


def plain_lines(utf8: bytes, start: int) -> memoryview:
    """The bytes from `start` on, without comments or old Mac line ends."""
    if utf8.find(b"\n", start) < 0 or (utf8.find(b"#", start) >= 0 and b"\n# " in utf8):
        lines = re.sub(rb"\r(?!\r*\n)", b"\n", utf8[start:])
        return memoryview(re.sub(COMMENT.encode(), b"", lines))
    return memoryview(utf8)[start:]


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


def parse(source: Path | memoryview, first_line: int, **options: Any) -> pd.DataFrame:
    """Parse a file from `first_line` on, or the bytes that start at that line."""
    if isinstance(source, memoryview):  # pandas uses several cores only on a file
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "body.csv")).open("wb") as file:
                file.write(b"skipped\n" * first_line)  # keeps line numbers in errors true
                file.write(source)
            return parse(path, first_line, **options)
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        raw: pd.DataFrame = pd.read_csv(
            source.resolve(),
            compression=None,
            header=None,
            skiprows=first_line,
            na_values=list(MISSING),
            keep_default_na=False,
            skip_blank_lines=False,
            **options,
        )
    return raw
