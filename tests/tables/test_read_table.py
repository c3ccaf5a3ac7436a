"""One table, saved in the many ways that people and spreadsheets save it."""

import contextlib
import datetime
import io
import re
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcourse import AmbiguousTableError, InputError, read_table
from mlcourse.tables import parsing, reading

N = None
TABLE = {
    "río": ["Ebro", "Miño", "Júcar"],
    "caudal €": [1426.5, 340.25, -49],
    "años": [12, 7, 3],
}
COMMAS = "río,caudal €,años\nEbro,1426.5,12\nMiño,340.25,7\nJúcar,-49,3\n"
SPANISH = "río;caudal €;años\nEbro;1.426,5;12\nMiño;340,25;7\nJúcar;-49;3\n"
HEADER, *ROWS = COMMAS.splitlines(keepends=True)
BODY = "".join(ROWS)


def read(text, saved_as="utf-8", **overrides):
    """Read it as a file on disk and as an upload, which must agree."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table.csv")).write_bytes(text.encode(saved_as))
        try:
            table = read_table(io.BytesIO(path.read_bytes()), **overrides)
        except InputError as error:
            with pytest.raises(type(error), match=re.escape(str(error))):
                read_table(path, **overrides)
            raise
        pd.testing.assert_frame_equal(read_table(path, **overrides), table)
    return table


def values(table):
    return {name: [None if pd.isna(v) else v for v in table[name]] for name in table}


def column(text, **overrides):
    return list(values(read(text, **overrides)).values())[-1]


SAME = {
    "commas": COMMAS,
    "semicolons": SPANISH,
    "tabs": SPANISH.replace(";", "\t"),
    "bars": COMMAS.replace(",", "|"),
    "spaces": '  río  "caudal €" años\n Ebro  1426.5\t12\n Miño  340.25  7 \nJúcar -49 3\n\n',
    "padded": COMMAS.replace(",", " , "),
    "all quoted": "".join(
        '"' + '","'.join(row.split(",")) + '"\n' for row in COMMAS.splitlines()
    ),
    "quoted thousands": COMMAS.replace("1426.5", '"1,426.5"'),
    "quoted decimal commas": COMMAS.replace("1426.5", '"1426,5"').replace("340.25", '"340,25"'),
    "spaced thousands": SPANISH.replace("1.426", "1\u00a0426"),
    "Swiss thousands": COMMAS.replace("1426", "1'426"),
    "money": SPANISH.replace(",5;", ",50 €;").replace("-49", "-49,00 €"),
    "accounting": COMMAS.replace("-49", "($49.00)").replace("340.25", "$340.25"),
    "exponents": SPANISH.replace("1.426,5", "1,4265E+03"),
    "Windows lines": SPANISH.replace("\n", "\r\n"),
    "doubled returns": SPANISH.replace("\n", "\r\r\n"),
    "old Mac lines": SPANISH.replace("\n", "\r"),
    "no last newline": COMMAS.strip(),
    "sep line": "sep=;\r\n" + SPANISH,
    "title": "Ríos, 2024; resumen\n\n" + SPANISH,
    "padded title": "Ríos;;\nAño:;2024;\n;;\n" + SPANISH,
    "comments": "# rivers, 3, measured\n#\n" + COMMAS,
    "commented header": "# " + COMMAS,
    "group headings": ",medidas,\n" + COMMAS,
    "empty rows": "\n" + COMMAS.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{row.replace(',', ',,')},,\n" for row in COMMAS.splitlines()),
    "trailing separators": HEADER + BODY.replace("\n", ",\n"),
    "header again": HEADER + ROWS[0] + HEADER + "".join(ROWS[1:]),
    "header on two lines": COMMAS.replace("caudal €", '"caudal\n€"'),
    "units": HEADER + ",m³/s,a\n" + BODY,
    "pasted from a chat": f"```csv\n{COMMAS}```\n",
    "logger notes": "Serial,12345\nInterval,10\n\n" + COMMAS,
    "comment inside": HEADER + ROWS[0] + "# a pause\n" + "".join(ROWS[1:]) + "# end\n",
    "footnotes": SPANISH + "\nNotas:\n1) Algo\n2) Otro\nFuente:\nAforos\n",
    "total and mean": SPANISH + "Total;1.717,75;22\nMedia;572,58;7,33\n",
    "totals": SPANISH + "Total;1.717,75;22\n",
    "notes below": SPANISH + ";;\nFuente: aforos;;\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("way", SAME)
def test_the_same_table(way, encoding):
    pd.testing.assert_frame_equal(read(SAME[way], encoding), pd.DataFrame(TABLE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1;2\n3\n5;6\n", {"a": [1, 3, 5], "b": [2, N, 6]}),
        ("1.5,2\n3,4\n", {"column 1": [1.5, 3], "column 2": [2, 4]}),
        ("1,5;2,5\n3,5;4\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4]}),
        (
            "Title\n\n1,x,2\n3,y,4\n",
            {"column 1": [1, 3], "column 2": ["x", "y"], "column 3": [2, 4]},
        ),
        ("peso neto\n0,5\n12\n3,75\n", {"peso neto": [0.5, 12, 3.75]}),
        ("name\nAna Gil\nLuz Paz\n", {"name": ["Ana Gil", "Luz Paz"]}),
        ("a b\n1,5 2,5\n3,5 4,5\n", {"a": [1.5, 3.5], "b": [2.5, 4.5]}),
        (",x\n0,5\n1,6\n", {"column 1": [0, 1], "x": [5, 6]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "column 3": [3]}),
        (
            "place,2019,2020\nA,1,2\nB,3,4\n",
            {"place": ["A", "B"], "2019": [1, 3], "2020": [2, 4]},
        ),
        ("n,tags\n1,a;b\n2,c;d\n", {"n": [1, 2], "tags": ["a;b", "c;d"]}),
        (
            "street,n\nCalle 5 Sur,3\nCalle 6 Sur,4\n",
            {"street": ["Calle 5 Sur", "Calle 6 Sur"], "n": [3, 4]},
        ),
        (";2022;2021\nA;1;2\n\nNotas:\nx\n", {"column 1": ["A"], "2022": [1], "2021": [2]}),
        (",0\n0,1.5\n1,2.5\n", {"column 1": [0, 1], "0": [1.5, 2.5]}),
        (
            '1.0  8\t"a b"\n2.0  6\t"c"\n',
            {"column 1": [1, 2], "column 2": [8, 6], "column 3": ["a b", "c"]},
        ),
        ("1,5 2,5\n3,5 4,5\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("61,5\n70\n80,25\n", {"column 1": [61.5, 70, 80.25]}),
        (
            "n;a;b\nAna;NP;NP\nLuz;5;6\n",
            {"n": ["Ana", "Luz"], "a": ["NP", "5"], "b": ["NP", "6"]},
        ),
        (
            ",c,a\nAna,M,NP\nLuz,L,2\n",
            {"column 1": ["Ana", "Luz"], "c": ["M", "L"], "a": ["NP", "2"]},
        ),
        (
            "t,s\nUp,8\nThe Lord of the Rings,\n",
            {"t": ["Up", "The Lord of the Rings"], "s": [8, N]},
        ),
        (
            '"x" "y"\n"a" 1.5 2\n"b" 2.5 3\n',
            {"column 1": ["a", "b"], "x": [1.5, 2.5], "y": [2, 3]},
        ),
        (
            "|1x3 two words\n25, a b, 6\n38, c d, 8\n",
            {"column 1": [25, 38], "column 2": ["a b", "c d"], "column 3": [6, 8]},
        ),
        ("#,x\n1,2\n3,4\n", {"#": [1, 3], "x": [2, 4]}),
        ("a,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}),
        ("Yields,,\n,,\nfarm,2019,2020\nA,1,2\n", {"farm": ["A"], "2019": [1], "2020": [2]}),
        ("an\u0303o,n\nLeo\u0301n,1\n", {"año": ["León"], "n": [1]}),
        ("x,1\n,2\n", {"column 1": ["x", N], "column 2": [1, 2]}),
        ("1,5;4,25\n2;6,5\n", {"column 1": [1.5, 2], "column 2": [4.25, 6.5]}),
        ("a,b\n1,2\nNA,NA\n\n3,4\n", {"a": [1, N, 3], "b": [2, N, 4]}),
        ("a,,c\nx,y,z\n", {"a": ["x"], "column 2": ["y"], "c": ["z"]}),
        ("who,n\n\nAna,NA\nBo,1\n\nCy,\n", {"who": ["Ana", "Bo", "Cy"], "n": [N, 1, N]}),
        ('a,b\n1,"x\n# y\nz"\n', {"a": [1], "b": ["x\n# y\nz"]}),
        ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [N, N]}),
        (
            "who,n\nAna,1\nTotal,9\nLuz,2\nTotal,7\n",
            {"who": ["Ana", "Total", "Luz", "Total"], "n": [1, 9, 2, 7]},
        ),
    ],
)
def test_layouts(text, expected):
    assert values(read(text)) == expected


@pytest.mark.parametrize(
    "mark", ["", " ", "NA", "n/a", "?", "-", "..", "***", "#N/D", "#¡DIV/0!", "None"]
)
def test_marks_for_a_missing_number(mark):
    assert column(f"a;b\n1;{mark}\n2;0,5\n3;{mark}\n") == [N, 0.5, N]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1;None\n2;Na\n3;-\n4;NA\n5;+\n", ["None", "Na", "-", "NA", "+"]),
        ("a;b\n0,5;1.250\n1;2.500\n", [1250, 2500]),
        ("a;b\n0.5;1.250\n1;2.500\n", [1.25, 2.5]),
        ("a;b\n1;0.250\n2;2.500\n", [0.25, 2.5]),
        ("a,b\n1,1.250\n2,2.500\n", [1.25, 2.5]),
        ("a;b\n1,5;1.5\n2,5;2.25\n", [1.5, 2.25]),
        ('a,b\nx," $1,250.00 "\ny," $-   "\nz," $(3.50)"\n', [1250, 0, -3.5]),
        ("a,b\n1,Inf\n2,-Inf\n3,4\n", [np.inf, -np.inf, 4]),
        ("a,b\n1,NA\n2,EU\nNA,AS\n", ["NA", "EU", "AS"]),
        ("a,b\n1,NA\n2,male\nNA,female\n", [N, "male", "female"]),
        ("a,b\n1,-\n2,-\n", ["-", "-"]),
        ("a\tb\nx\t7.5 p\ny\t: c\nz\t8.5 \n", [7.5, N, 8.5]),
        ("a\tb\n:\t120 e\n1\t130\n", [120, 130]),
        ("a,b\nx,12 b\ny,14\nz,15\n", ["12 b", "14", "15"]),
        ("a;b\n1;12,5 %\n2;−3%\n", [0.125, -0.03]),
        ("a;b\n1.000,5;01.02.2020\n2,5;03.04.2021\n", ["01.02.2020", "03.04.2021"]),
    ],
)
def test_cells(text, expected):
    assert column(text) == expected


@pytest.mark.parametrize(
    "text",
    ["a;b\nx;1.250\ny;300\n", 'a,b\nx,"1,250"\ny,300\n', "b\n1,250\n300\n", "a\tb\nx\t1.250\n"],
)
def test_an_ambiguous_number_is_never_guessed(text):
    with pytest.raises(
        AmbiguousTableError, match=r"'b'.*1\.25.*1250|'b'.*1250.*1\.25"
    ) as caught:
        read(text)
    assert "decimal=','" in str(caught.value)
    assert {column(text, decimal=mark)[0] for mark in caught.value.readings} == {1.25, 1250}


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n5.5,6,7\n",
        "0,1,label\n1.5,2.5,a\n",
        "Provincia;2023\nSoria;88,5\nLeón;45,1\n",
        "sample,400,410,420\na,0.1,0.2,0.3\n",
        "sample,400,450,520,610\na,0.1,0.2,0.3,0.4\n",
        "400,450,520\n512.5,499.5,620.5\n",
        "absent,5,6\n3,4,5\n4,4,4\n",
        "Autor;Juan\nx;y\n1;2\n3;4\n",
        "sunny,hot,no\nrainy,hot,yes\nsunny,mild,yes\n",
    ],
)
def test_a_doubtful_header_is_asked_about(text):
    with pytest.raises(AmbiguousTableError) as caught:
        read(text)
    one, other = (read(text, **{caught.value.option: way}) for way in caught.value.readings)
    assert abs(len(one) - len(other)) == 1


def test_one_column_of_labels_loses_no_rows():
    with pytest.raises(AmbiguousTableError, match="header"):
        read("yes\nno\nyes\n")
    assert column("yes\nno\nyes\n", header=False) == ["yes", "no", "yes"]
    assert column("answer\nyes\nno\nyes\n") == ["yes", "no", "yes"]


@pytest.mark.parametrize(
    "rows",
    [
        ["Ana,2004,9", "Bo,2001,7", "Cy,2003,8", "Max,2005,1"],
        ["low,1,1", "high,3,3", "average,2,2"],
        ["Shell,1,5", "BP,2,6", "Total,3,4"],
        [f"{level},{i % 3},{i % 5}" for level in ("Alta", "Baja", "Media") for i in range(30)],
    ],
)
def test_a_row_that_only_resembles_a_summary_stays(rows):
    assert read("\n".join(["a,b,c", *rows])).to_csv(index=False).split()[1:] == rows


@pytest.mark.parametrize(
    ("text", "note", "option", "other"),
    [
        ("lat;price\n40.41;125.000\n", "125.000 is read as 125.", {"decimal": ","}, [125000]),
        ("lat,price\n40.41,125.000\n", "125.000 is read as 125.", {"decimal": ","}, [125000]),
        ("n,sex\n1,NA\n2,male\n", "NA is kept", {"missing": "NA"}, [N, "male"]),
        ("x,7\ny,8\n", "is read as data", {"header": True}, [8]),
        ("x,y\nz,w\n", "is read as names", {"header": False}, ["y", "w"]),
    ],
)
def test_what_was_assumed_is_said_and_can_be_undone(text, note, option, other):
    table = read(text)
    assert note in table.attrs["notes"][0]
    assert list(table.attrs["alternatives"].values()) == [option]
    assert column(text, **option) == other


def test_one_number_or_two_is_asked_about():
    with pytest.raises(AmbiguousTableError) as caught:
        read("61,5\n70,25\n")
    both = [column("61,5\n70,25\n", separator=way) for way in caught.value.readings]
    assert both == [[5, 25], [61.5, 70.25]]


def test_an_assumed_encoding_is_named():
    text = "city,n\nŁódź,1\n"
    (note,) = read(text, "windows-1250").attrs["notes"]
    assert re.search("windows-1252.*encoding", note)
    assert read(text, "windows-1250", encoding="windows-1250").attrs["notes"] == []


def test_flags_and_odd_marks_are_named():
    notes = " ".join(read("a,b\nx,1.5 p\ny,***\nz,2.5\n").attrs["notes"])
    assert ("'***'" in notes, "'1.5 p'" in notes) == (True, True)


@pytest.mark.parametrize("above", [0, 500])
@pytest.mark.parametrize("code", ["01005", "+34600000000", "1234567890123456789"])
def test_a_code_keeps_every_character(code, above):
    assert column("a,b\n" + "1,28001\n" * above + f"1,\n2,{code}\n")[-2:] == [N, code]


def test_a_surprise_far_below_the_first_rows():
    assert column("a;b\n" + "1;2\n" * 500 + "1;2,5\n1;1.250\n")[-2:] == [2.5, 1250]
    assert column("a;b\n" + "1;1.200,5\n" * 500 + "1;-\n")[-2:] == [1200.5, N]
    with pytest.raises(AmbiguousTableError):
        read("a;b\n" + "1;2\n" * 500 + "1;1.250\n")
    for text, message in [
        ("a;b\n" + "1;1.200,5\n" * 500 + "1;1.5\n", "one style"),
        ("a;b\n" + "1;2,5\n" * 500 + "1;2;3\n", "line 502"),
        ("a b\n" + "1 2\n" * 500 + "1\n", "Line 502"),
    ]:
        with pytest.raises(InputError, match=message):
            read(text)


@pytest.mark.parametrize("odd", ["1.5", "0.250", "1234.567", "1.2345", ".250"])
@pytest.mark.parametrize("shift", range(0, 8))
def test_a_decimal_point_is_never_taken_for_a_thousands_mark(odd, shift, monkeypatch):
    monkeypatch.setattr(parsing, "BLOCK", 8)  # so that it meets the edge of a block
    start = b"1.200,5;" + b" " * shift
    assert parsing.only_groups(memoryview(start + b"10.000.000"), ".")
    assert not parsing.only_groups(memoryview(start + odd.encode()), ".")


def test_a_stray_word_is_named():
    table = read("a,b\n1,about 4\n2,5\n3,6\n4,7\n")
    assert (len(table), list(table)) == (4, ["a", "b"])
    assert "'b' is read as text, because of 'about 4'" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cells"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "cells"),
        ('a,b\n1,"2\n3,4\n', "quote"),
        ("a b c\n1 2 3\n4 5\n", "Line 3 has 2 cells"),
        ("a;b\n1;1,5\n2;2.5\n", "one style"),
        ("<!DOCTYPE html><p>1,2", "not a table"),
        ("% a, b\n" * 200 + "@RELATION r\n@data\n1,2\n", "ARFF"),
        ("\0\1\2", "not a table"),
        ("PK\3\4 broken", "workbook cannot be read"),
        ("," * 6000 + "1\n" + "1," * 6000, "5,000 columns"),
    ],
)
def test_what_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_overrides():
    assert values(read("x:y\n1:2\n", separator=":")) == {"x": [1], "y": [2]}
    assert values(read("a,b\n1,2\nx,y\n3,4\n", skip_rows=2)) == {"x": [3], "y": [4]}
    assert list(read("λ,x\n1,2\n", "windows-1253", encoding="windows-1253")) == ["λ", "x"]
    with pytest.raises(InputError, match="skip_rows"):
        read(COMMAS, header=0)


def test_paths_and_the_size_limit(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path)
    with (path := tmp_path / "año.csv").open("wb") as file:
        file.truncate(reading.LARGEST_MB * 10**6 + 10**6)
    with pytest.raises(InputError, match=r"501 MB.*500 MB"):
        read_table(path)
    path.write_text(COMMAS)
    assert values(read_table(str(path))) == TABLE


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return io.BytesIO(file.getvalue())


FARMS = [["Vega", 11, 12, 13, 14], ["Loma", 21, 22, 23, 24]]
CROPS = ["Farm", "2015 Oats", "2015 Rye", "2016 Oats", "2016 Rye"]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (["Farm,2015,2015,2016,2016", "Farm,Oats,Rye,Oats,Rye"], CROPS),
        (["Yields,,,,", "Farm,2015,,2016,", ",Oats,Rye,Oats,Rye"], CROPS),
        ([",2015,,2016,", "Farm,Oats,Rye,Oats,Rye"], CROPS),
        (["Farm,a,a,b,b", "Farm,2015,2016,2015,2016"], "Farm,a 2015,a 2016,b 2015,b 2016"),
        ([",a,b,c,d", ",x,x,x,x", ",y,y,y,y"], "column 1,a x y,b x y,c x y,d x y"),
        (["Farm,a,b,c,d", "Farm,,,,"], "Farm,a,b,c,d"),
        (["Farm,a,b,c,d", ",kg,kg,%,(t)"], "Farm,a,b,c,d"),
    ],
)
def test_a_header_of_several_rows(header, names):
    rows = [*(line.split(",") for line in header), *FARMS]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    for table in (read(text), read_table(workbook(one=rows))):
        assert list(table) == (names.split(",") if isinstance(names, str) else names)
        assert table.to_numpy().tolist() == FARMS


@pytest.mark.filterwarnings("error")
def test_the_data_is_found_after_a_sheet_about_it_and_above_its_legend():
    about = [["Field", "Value"], ["Crop", "Rye"], ["From", "2015"], ["To", "2016"]]
    data = [["Farm", "Rye"], ["Vega", ":"], ["Loma", 2.5], ["Soto", 3.5]]
    legend = [[], ["Legend"], [":", "not known"]]
    table = read_table(workbook(About=about, Data=data + legend))
    assert values(table) == {"Farm": ["Vega", "Loma", "Soto"], "Rye": [N, 2.5, 3.5]}


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["Z1048576"] = 1
    book.save(file)
    with pytest.raises(InputError, match="Z1048576"):
        read_table(io.BytesIO(file.getvalue()))


def test_a_workbook_with_a_cover_a_title_and_numbers_stored_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these rivers"])
    sheet = book.create_sheet("Datos")
    for row in [
        ["Ríos"],
        [],
        [N, *TABLE, "día"],
        [N, "Ebro", 1426.5, 12, datetime.date(2024, 1, 2)],
        [N, " Miño", "340,25", "7", N],
        [],
        [N, "Júcar", -49, 3, "#N/A"],
    ]:
        sheet.append(row)
    book.create_sheet("Otra").append([1.125])
    book.save(path := tmp_path / "ríos.xlsx")
    assert values(read_table(path)) == TABLE | {"día": ["2024-01-02", N, N]}
    assert "'Datos'" in read_table(path).attrs["notes"][0]
    assert values(read_table(path, sheet="Otra")) == {"column 1": [1.125]}
    with pytest.raises(InputError, match="'Datos'"):
        read_table(path, sheet="Hoja1")


@pytest.mark.parametrize(
    "style", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}, {"sep": " "}]
)
@pytest.mark.parametrize("seed", range(10))
def test_random_tables_survive_a_round_trip(seed, style):
    rng = np.random.default_rng(seed)
    m = rng.integers(5, 300)
    table = pd.DataFrame(
        {
            f"x {j}": rng.normal(size=m) * 10.0 ** rng.integers(-6, 9)
            for j in range(seed % 4 + 1)
        }
    )
    table["kind"] = rng.choice(["a, b", "c;d", 'say "e"', "f g"], m)
    table = table.mask(rng.random(table.shape) < 0.1).dropna(how="all").reset_index(drop=True)
    pd.testing.assert_frame_equal(read(table.to_csv(index=False, na_rep="NA", **style)), table)


PIECES = ["a", "b c", "1", "0", "2020", "1,5", "1.250", "-", "NA", "Total", "# ", '"', "€", " "]
PIECES += [",", ",", ";", ";", "\t", "\n", "\n", "\n", "\r\n", "\r", "sep=;\n"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_table_or_a_message(text):
    with contextlib.suppress(InputError):
        table = read(text)
        assert table.columns.is_unique
        assert 0 < len(table) <= len(text.splitlines())
