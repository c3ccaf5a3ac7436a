"""One reading of a file: the options that were given, and notes on what was assumed."""

from dataclasses import dataclass, field
from typing import Any

from ..checks import require_choice, require_count
from ..errors import InputError

LARGEST_MB = 500  # for a workbook, once it is unpacked
HEAD_LINES, HEAD_CHARACTERS = 120, 2_000_000


@dataclass
class Reading:
    separator: str | None
    decimal: str | None
    header: bool | None
    skip_rows: int | None
    sheet: str | None
    encoding: str | None
    missing: str | None
    notes: list[str] = field(default_factory=list)
    alternatives: dict[str, dict[str, Any]] = field(default_factory=dict)  # each one's option

    def __post_init__(self) -> None:
        require_choice("decimal", self.decimal, [None, ".", ","])
        require_count("skip_rows", self.skip_rows or 0, least=0)
        if not isinstance(self.header, bool | None):
            raise InputError("header is True or False. To say which row it is, use skip_rows.")
        if self.separator is not None and len(self.separator) != 1:
            raise InputError(f"separator must be one character, not {self.separator!r}.")

    def assume(self, taken: str, alternative: str, option: str, value: object) -> None:
        self.notes.append(f"{taken} If {alternative}, use {option}={value!r}.")
        if {option: value} not in self.alternatives.values():
            self.alternatives[alternative] = {option: value}

    def skip(self, what: str, rows: list[list[str]]) -> None:
        self.notes += [f"Skipped {what}: {shown(row)}." for row in rows if any(row)]


def shown(row: list[str]) -> str:
    return repr(" | ".join(filter(None, row))[:80])


def require_size(size: int) -> None:
    if size > LARGEST_MB * 1e6:
        raise InputError(f"{size / 1e6:,.0f} MB is over the limit of {LARGEST_MB} MB.")
