"""What one cell holds: nothing, a number in one of the two styles, or text."""

import re
from functools import lru_cache
from typing import NamedTuple

type Row = list[str]

# What programs write for "missing". People have more marks, which count only among numbers.
MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "..", "...", "…", "<NA>"}
MISSING |= {"#N/A", "#N/D", "N/D", "n/d", "n.d.", "n.a.", "s/d", "S/D", r"\N"}
MISSING_NUMBER = {mark.casefold() for mark in MISSING}
MISSING_NUMBER |= {"nd", "none", "nil", "missing"}
NO_FIGURE = re.compile(r"[-–—.:*]*|: [a-z]{1,3}|#[¡¿]?[A-Z/0]+[!?]")  # ***, : c, #DIV/0!, ...
FLAG = re.compile(r"(?<=\d) [bcdefprsu]{1,3}$")  # 7.1 p is provisional, and 7.1 e an estimate
CODE = re.compile(r"0\d+|\+\d[\d ]{7,}|\d{16,}")  # a postcode, a telephone, a long id
NARROW = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
ACCOUNTING_ZERO = re.compile(r"^([$€£¥]\s*-|-\s*[$€£¥])$")
OTHER_MARK = {".": ",", ",": "."}

NUMBER = re.compile(
    r"""(?P<open>\()? (?P<sign>[-+−–])? \s? (?P<before>[$€£¥])? \s? (?P<late_sign>[-−])?
    (?P<digits>[.,]?\d (?:[\d.,]|[\s'’](?=\d{3}))*) (?P<exponent>[eE][-+]?\d+)?
    \s? (?P<after>[$€£¥%])? (?(open)\)|(?P<last_sign>-)?)""",
    re.VERBOSE,
)
STYLES = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+)(?:[{mark}]\d*)?")
    for mark, group in OTHER_MARK.items()
}


class Number(NamedTuple):
    readings: dict[str, float]  # its value under each decimal mark that it allows
    unit: str

    @property
    def mark(self) -> str | None:
        """The decimal mark that it proves, if any: 1,5 and 1.034.566 do, but 1.250 does not."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    @property
    def value(self) -> float:
        return min(self.readings.values())

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def is_missing(cell: str) -> bool:
    """In a column of numbers."""
    return cell.strip().casefold() in MISSING_NUMBER or bool(NO_FIGURE.fullmatch(cell))


@lru_cache(maxsize=4096)  # the first rows are looked at many times
def as_number(cell: str) -> Number | None:
    if re.fullmatch(r"[-+]?inf(inity)?", cell, re.IGNORECASE):
        return Number(dict.fromkeys(OTHER_MARK, float(cell)), "")
    # Accounting formats write 0 as $- and −3 as $(3).
    cell = re.sub(r"^([$€£¥])\s*\(", r"(\1", ACCOUNTING_ZERO.sub("0", cell))
    cell = FLAG.sub("", cell).removeprefix("'")  # which marks text in a spreadsheet
    parts = NUMBER.fullmatch(cell.translate(NARROW).strip())
    if parts is None:
        return None
    signs = [parts[name] for name in ("open", "sign", "late_sign", "last_sign")]
    sign = "-" if any(one not in (None, "+") for one in signs) else ""
    unit, readings = parts["before"] or parts["after"] or "", {}
    for mark, style in STYLES.items():
        if style.fullmatch(parts["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(",", ".")
            value = float(sign + plain + (parts["exponent"] or ""))
            readings[mark] = value / 100 if unit == "%" else value  # as a spreadsheet stores it
    if parts["exponent"] and len(set(readings.values())) > 1:  # 1.250E+03 groups no thousands
        readings.pop("," if "." in parts["digits"] else ".")
    return Number(readings, unit) if readings else None


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str:
    return "missing" if is_missing(cell) else "number" if as_number(cell) else "text"


def words_in(row: Row, columns: set[int]) -> Row:
    return [cell for j, cell in enumerate(row) if j in columns and kind_of(cell) == "text"]


def numbers_in(row: Row, columns: set[int]) -> Row:
    return [cell for j, cell in enumerate(row) if j in columns and kind_of(cell) == "number"]


def has_number(row: Row) -> bool:
    return "number" in map(kind_of, row)


def filled(row: Row) -> int:
    return sum(map(bool, row))


def spelt(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
