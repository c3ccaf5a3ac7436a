"""What separates the cells of a text file."""

import csv
from statistics import mode

from .cells import kind_of
from .header import Row, filled, find_layout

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
    start, has_header, numeric = find_layout(rows)
    table = [row for row in rows[start:] if any(row)]
    kinds = [kind_of(cell) for row in table for cell in row]
    if separator == NO_SEPARATOR:
        # 4,25 is one number if every row is one, and a name or a lone 7 shows a single column.
        named = has_header and any(map(str.isalpha, "".join(table[0])))
        whole = not has_header and any(row[0].isdigit() for row in table)
        return (1,) if numeric and "text" not in kinds[1:] and (named or whole) else ()
    while table and len(table[-1]) == 1 and kind_of(table[-1][0]) == "text" and numeric:
        table.pop()  # a note under the table
    if not table or (separator == " " and not numeric):  # words with spaces are just text
        return ()
    width = len(table[0]) if has_header else mode(map(len, table))
    if width < 2 or 2 * sum(len(row) > 1 for row in table) <= len(table):
        return ()
    fits = sum(filled(row[width:]) == 0 for row in table) > 0.7 * len(table)
    headed = fits and has_header and bool(numeric)
    numbers = kinds.count("number") / len(kinds)
    return 2 * headed, headed and separator != " ", fits, -start, numbers


def find_separator(lines: list[str]) -> str:
    """Best is a header over numbers; then the fewest rows skipped; then the most numbers."""
    merits = {separator: merit(lines, separator) for separator in [NO_SEPARATOR, *SEPARATORS]}
    return max(merits, key=lambda separator: merits[separator])
