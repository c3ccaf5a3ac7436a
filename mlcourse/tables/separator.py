"""What separates the cells of a text file."""

import csv
import re
from statistics import mode

from ..errors import AmbiguousTableError
from .cells import Row, filled, has_number, kind_of, words_in
from .layout import find_start, holds_names, numeric_columns

SEPARATORS = ["\t", ";", "|", ",", " "]  # the rarer in ordinary text, the earlier
NO_SEPARATOR = "\x1f"  # for a table of one column


def split(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """The rows, and the line at which each starts: a quoted cell can span several lines."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    for row in reader:
        rows.append([cell.strip() for cell in row])
        starts.append(reader.line_num)
    return rows, starts


def merit(lines: list[str], separator: str) -> tuple[float, ...]:
    """How like a table the lines look when split by it. An empty result means not at all."""
    rows, _ = split(lines, separator)
    numeric = numeric_columns(rows)
    start = find_start(rows, numeric)
    table = [row for row in rows[start:] if any(row)]
    while numeric and len(table[-1]) == 1 and not has_number(table[-1]) and len(table[0]) > 1:
        table.pop()  # a note under the table
    if not table or (separator == " " and 2 * sum(map(has_number, table[1:])) < len(table)):
        return ()  # words with spaces are just text
    has_header = bool(numeric) and bool(holds_names(table[0], table[1:], numeric))
    if separator == NO_SEPARATOR:
        # 4,25 is one number if every row is one, and a name or a lone 7 shows a single column.
        lone = any(re.fullmatch(r"-?\d+", row[0]) for row in table)
        named = has_header and not re.search(r",-?\d", table[0][0])
        divided = any("\t" in line or line.startswith(",") for line in lines)
        mixed = divided or any(words_in(row, {0}) for row in table[named:])
        return (1,) if numeric and not mixed and (named or lone) else ()
    width = len(table[0]) if has_header else mode(map(len, table))
    if width < 2 or 2 * sum(len(row) > 1 for row in table) <= len(table):
        return ()
    fits = sum(filled(row[width:]) == 0 for row in table) > 0.7 * len(table)
    headed = fits and has_header
    words = "".join(cell for row in table for cell in row if kind_of(cell) == "text")
    debris = len(re.findall(r'[\d"\t]', words))
    even = bool(numeric) and separator not in ", " and {len(r) for r in rows if r} == {width}
    return 3 if even else 2 * headed, headed and separator != " ", fits, -start, -debris


def find_separator(lines: list[str]) -> str:
    """Best is a rare one in every row; then a header over numbers; then the least left over."""
    used = [line.strip() for line in lines if line.strip()]
    if used and all(re.fullmatch(r"-?\d+,\d+", line) for line in used):
        readings = {",": "two columns", ";": "one column, with decimal commas"}
        problem = f"A line such as {used[0]} could be two numbers or one."
        raise AmbiguousTableError(problem, "separator", readings)
    present = [separator for separator in SEPARATORS if separator in "".join(lines)]
    return max([NO_SEPARATOR, *present], key=lambda separator: merit(lines, separator))
