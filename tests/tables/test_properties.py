"""A random table, saved in each way that people save one, comes back whole."""

import csv
import io

import openpyxl
import pandas as pd
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mlcourse import AmbiguousTableError, read_table

# Words that look like a summary, a note, a unit, a missing value, a separator or a code.
WORDS = ["Total", "Max", "Media", "average", "Source", "Key", "Nota", "NA", "None", "null", "-"]
WORDS += ["m", "kg", "a, b", "c;d", 'say "e"', "f|g", "two\nlines", "#1", "Calle 5 Sur", "año"]
WORDS += ["The Lord of the Rings", "01005", "+34600000000", "12 b", "2024-01-02", "True", "€"]
NAMES = ["name", "total", "mean", "Source", "price €", "weight, kg", "x1", "m", "2 doors", "#"]

letters = st.text("abcxyzñÉ", min_size=2, max_size=5)
words = st.sampled_from(WORDS) | letters
small = st.integers(0, 9)
NUMBERS = [
    small,
    st.integers(1990, 2030),
    st.integers(-(10**9), 10**9),
    st.integers(-400, 400).map(lambda n: n / 4),
    st.integers(1000, 99999).map(lambda n: n / 1000),
    st.floats(-1e7, 1e7).map(lambda x: round(x, 4)),
]
codes = st.integers(0, 9999).map("{:05}".format) | st.integers(10**18, 10**19).map(str)


@st.composite
def tables(draw):
    """Columns by name. Each has a value that shows whether it is numbers or text."""
    m, table = draw(st.integers(2, 12)), {}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True)):
        kind = draw(st.sampled_from([*NUMBERS, words, words, words, codes]))
        cells = draw(st.lists(kind | kind | st.none(), min_size=m, max_size=m))
        cells[draw(st.integers(0, m - 1))] = draw(letters if kind is words else kind)
        table[name] = cells
    rows = list(zip(*table.values(), strict=True))
    assume(all(any(cell is not None for cell in row) for row in rows))
    assume("Total" not in rows[-1] or not is_sum(rows))
    return table


def is_sum(rows):
    return all(
        abs(sum(cell or 0 for cell in above) - last) <= 1e-3 * abs(last)
        for *above, last in zip(*rows, strict=True)
        if isinstance(last, int | float)
    )


def written(cell, decimal, grouped):
    if not isinstance(cell, int | float):
        return cell
    text = f"{cell:,}" if grouped else str(cell)
    return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text


def read_asking(data, given=(), **truth):
    """Read it. A question must offer the true answer, and gets it."""
    answers = dict(given)
    while True:
        try:
            return read_table(io.BytesIO(data), **answers), answers
        except AmbiguousTableError as doubt:
            option, offered = doubt.option, doubt.readings
        assert option not in answers
        assert truth[option] in offered
        answers[option] = truth[option]


def columns_of(table):
    return [[None if pd.isna(cell) else cell for cell in table[name]] for name in table]


@settings(max_examples=200, deadline=None)
@given(
    table=tables(),
    style=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|.", ",,"]),
    grouped=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "windows-1252"]),
    titled=st.booleans(),
    noted=st.booleans(),
)
def test_text_with_a_header(table, style, grouped, quoting, ending, encoding, titled, noted):
    (separator, decimal), file = style, io.StringIO()
    assume(len(table) > 1)
    rows = [
        [written(c, decimal, grouped) for c in r] for r in zip(*table.values(), strict=True)
    ]
    above, below = [["Survey of 2024"], []] * titled, [[], ["Source: a survey"]] * noted
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows([*above, list(table), *rows, *below])
    data = file.getvalue().encode(encoding)
    read, _ = read_asking(data, decimal=decimal, header=True, skip_rows=len(above))
    if style == ",," and {"decimal": ","} in read.attrs["alternatives"].values():
        # Between commas, a lone 4.622 is taken as programs mean it, and a note says so.
        read, _ = read_asking(data, header=True, skip_rows=len(above), given=dict(decimal=","))
    assert (list(read), columns_of(read)) == (list(table), list(table.values()))


@settings(max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(NUMBERS[:1] + NUMBERS[2:]), min_size=1, max_size=4).flatmap(
        lambda kinds: st.lists(st.tuples(*kinds), min_size=2, max_size=9)
    ),
    st.sampled_from([",.", ";,", "\t.", "\t,", " .", " ,"]),
)
def test_numbers_with_no_header(rows, style):
    separator, decimal = style
    separator = separator if len(rows[0]) > 1 else ";"
    text = "\n".join(separator.join(written(c, decimal, False) for c in row) for row in rows)
    read, _ = read_asking(text.encode(), decimal=decimal, header=False, separator=separator)
    assert list(zip(*columns_of(read), strict=True)) == rows


@settings(max_examples=100, deadline=None)
@given(tables(), st.sampled_from([",.", ";,", "\t."]))
def test_words_and_numbers_with_no_header(table, style):
    (separator, decimal), file = style, io.StringIO()
    rows = list(zip(*table.values(), strict=True))
    # With no number in the first row, or only years, it would pass for a header with anyone.
    assume(len(table) > 1)
    assume(any(isinstance(cell, int | float) and not 1900 <= cell < 2100 for cell in rows[0]))
    writer = csv.writer(file, delimiter=separator)
    writer.writerows([written(cell, decimal, False) for cell in row] for row in rows)
    truth = dict(decimal=decimal, header=False, separator=separator)
    read, _ = read_asking(file.getvalue().encode(), **truth)
    assert columns_of(read) == list(table.values())


@settings(max_examples=100, deadline=None)
@given(tables(), st.booleans())
def test_a_workbook(table, titled):
    assume(len(table) > 1 or not titled)
    book, file, above = openpyxl.Workbook(), io.BytesIO(), [["Survey of 2024"], []] * titled
    for row in [*above, list(table), *zip(*table.values(), strict=True)]:
        book.active.append(row)
    book.save(file)
    read, answers = read_asking(file.getvalue(), header=True, skip_rows=len(above))
    assert (list(read), columns_of(read)) == (list(table), list(table.values()))
    assert not answers or any(isinstance(c, str) for cells in table.values() for c in cells)
