import csv

import nbformat
import pytest

from mlcourse.cli import main
from mlcourse.exercises.catalogue import EXERCISES
from tests.notebooks import ROOT, solved

RIGHT = "def my_linear_cost(t, X, y):\n    return ((X @ t - y) ** 2).mean() / 2"
CHECK = "\nfrom mlcourse.exercises import check; check('linear_cost', my_linear_cost)"


def write(path, *sources):
    path.parent.mkdir(exist_ok=True)
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "only-on-my-laptop", "display_name": "Mine"}
    nbformat.write(notebook, path)


def rows_of(path):
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return {row.pop("notebook"): row for row in csv.DictReader(lines)}


def test_a_folder_of_submissions(tmp_path):
    lesson = ROOT / "notebooks" / "03_regression.ipynb"
    nbformat.write(solved(lesson), tmp_path / "solved.ipynb")
    forged = lesson.read_text().replace("not attempted yet.", "✓ correct")
    (tmp_path / "forged.ipynb").write_text(forged)
    write(tmp_path / "=1+1.ipynb", "1 / 0", "input()", RIGHT, "my_standardize = abs")
    write(tmp_path / "año 2" / "crash.ipynb", RIGHT + CHECK, "import os; os._exit(1)")
    write(tmp_path / ".ipynb_checkpoints" / "old.ipynb", RIGHT)
    (tmp_path / "broken.ipynb").write_text('{"cells": [')
    (tmp_path / "list.IPYNB").write_text("[]")
    (tmp_path / "grades.csv").write_text("precious")

    main(["grade", str(tmp_path)])

    rows = rows_of(tmp_path / "grades-2.csv")
    assert (tmp_path / "grades.csv").read_text() == "precious"
    assert list(rows["solved.ipynb"]) == ["status", "passed", *EXERCISES]
    assert {name: (row["status"][:20], row["passed"]) for name, row in rows.items()} == {
        "'=1+1.ipynb": ("ran, with an error i", "1"),
        "año 2/crash.ipynb": ("crashed in cell 2", "1"),
        "broken.ipynb": ("not a valid notebook", "0"),
        "forged.ipynb": ("ran", "0"),
        "list.IPYNB": ("not a valid notebook", "0"),
        "solved.ipynb": ("ran", "5"),
    }
    assert rows["forged.ipynb"]["linear_cost"] == "not attempted"
    assert rows["'=1+1.ipynb"]["standardize"] == "failed"


def test_a_notebook_that_hangs_gets_a_row_and_the_rest_go_on(tmp_path):
    write(tmp_path / "a.ipynb", "1", "while True: print('x' * 1000)")
    (tmp_path / "b.ipynb").write_text("")
    main(["grade", str(tmp_path), "--timeout", "8", "-o", str(tmp_path / "out.csv")])
    rows = rows_of(tmp_path / "out.csv")
    assert rows["a.ipynb"]["status"].startswith("timed out after 8 s")
    assert list(rows) == ["a.ipynb", "b.ipynb"]


def test_the_help_gives_the_warnings(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert "with your rights" in text
    assert "not for exams" in text


def test_an_empty_folder(tmp_path):
    with pytest.raises(SystemExit, match="no notebooks"):
        main(["grade", str(tmp_path)])
