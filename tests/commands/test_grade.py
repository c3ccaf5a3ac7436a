import csv
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from subprocess import PIPE, Popen

import nbformat
import pytest

from mlcourse import exercises
from mlcourse.classroom import lessons, python
from mlcourse.classroom.grading import grade_notebook
from mlcourse.cli import main
from mlcourse.exercises import checker
from mlcourse.exercises.catalogue import EXERCISES
from tests.commands.students import ANSWERS, contents, first_edition
from tests.notebooks import LESSONS, run_alone, solved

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
    write(tmp_path / "solved.ipynb", RIGHT + CHECK)
    write(tmp_path / "before-update" / "solved.ipynb", RIGHT)
    forged = LESSONS[3].read_text().replace("not attempted yet.", "✓ correct")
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
        "solved.ipynb": ("ran", "1"),
    }
    assert rows["forged.ipynb"]["linear_cost"] == "not attempted"
    assert rows["'=1+1.ipynb"]["standardize"] == "failed"


def test_what_never_ends_costs_only_itself(tmp_path):
    stubborn = "def my_relu(z):\n  while True:\n    try: print('x' * 1000)\n    except: pass"
    write(
        tmp_path / "a.ipynb",
        f"from mlcourse.exercises import check\n{stubborn}\ncheck('relu', my_relu)\n{RIGHT}",
        "check('relu', my_relu)",
        "import os\ndef my_standardize(X): os._exit(1)",
        "exit()\nos._exit(1)\nmy_sigmoid = lambda z: 1 / (1 + 2.718281828 ** -z)",
    )
    status, verdicts = grade_notebook(tmp_path / "a.ipynb", 8)
    assert status.startswith(
        "timed out after 8 s, in cell 1; crashed in cell 3; crashed in cell 4"
    )
    assert verdicts == {
        "relu": "did not finish",
        "linear_cost": "passed",
        "standardize": "did not finish",
        "sigmoid": "passed",
    }


def test_the_ways_in_which_answers_are_written(tmp_path):
    stub = "def my_{0}(*_):\n    raise NotImplementedError\ncheck('{0}', my_{0})".format
    write(
        tmp_path / "a.ipynb",
        "from mlcourse.exercises import no_such_name, check",
        "def my_standardize(X:\n    return X",
        RIGHT + CHECK,
        stub("linear_cost"),  # the answer went in a cell above its stub
        "def my_relu(z): return later(z)\ncheck('relu', my_relu)",
        "def later(z): return z.clip(0)",
        "later = None\ncheck('relu', abs)",
        "%%time\ndef my_sigmoid(z): return nowhere(z)",
        stub("penalty"),
        "def my_penalty(theta, l2, m):\n    cost = 0\nreturn cost",
        stub("mean_squared_error"),
        "check('mean_squared_error', lambda y, y_hat: ((y - y_hat) ** 2).mean())",
        "import mlcourse\ndef my_assign(X, centroids): return mlcourse.gone(X)",
        "!echo pip install > ran\nimport os; assert not os.path.exists('ran')",
    )
    status, verdicts = grade_notebook(tmp_path / "a.ipynb", 60)
    assert verdicts == {
        **dict.fromkeys(["linear_cost", "relu", "mean_squared_error"], "passed"),
        **dict.fromkeys(["standardize", "sigmoid", "penalty", "assign"], "failed"),
    }
    assert status == (
        "ran, with an error in cell 1, cell 2, cell 10; "
        "sigmoid uses nowhere, which is not defined; "
        "assign uses mlcourse.gone, which is not defined"
    )


def test_a_notebook_works_on_copies_of_the_files_beside_it(tmp_path):
    (tmp_path / "helpers.py").write_text(RIGHT.replace("my_linear_cost", "cost"))
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "floor.csv").write_text("0")
    write(
        tmp_path / "a.ipynb",
        "from helpers import cost as my_linear_cost",
        "floor = int(open('data/floor.csv').read())\ndef my_relu(z): return z.clip(floor)",
        "import os; open('helpers.py', 'w'); os.remove('data/floor.csv'); open('new', 'w')",
    )
    before = contents(tmp_path)
    passed = {"linear_cost": "passed", "relu": "passed"}
    assert grade_notebook(tmp_path / "a.ipynb", 60) == ("ran", passed)
    assert contents(tmp_path) == before


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_quietly_and_keeps_the_finished_rows(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (tmp_path / "a.ipynb").write_text("")
    write(tmp_path / "b.ipynb", f"held = open({str(pipe)!r}, 'w')\nwhile True: pass")
    command = [sys.executable, "-m", "mlcourse", "grade", tmp_path]
    # A shell has its background jobs ignore Ctrl+C, and their children inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = dict(stdout=PIPE, stderr=PIPE, text=True, preexec_fn=listen)
    with Popen(command, **options) as grader, pipe.open() as held:
        grader.send_signal(signal.SIGINT)
        printed, errors = grader.communicate()
        assert held.read() == ""  # it ends when the kernel does
    assert (grader.returncode, errors) == (130, "")
    assert "the first 1 of 2" in printed
    assert list(rows_of(tmp_path / "grades.csv")) == ["a.ipynb"]


def through_a_helper(answer, name, notebook):
    """The answer, calling a helper under a name that the lesson will use for something else."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    split = [cell.id for cell in code].index(answer.id)
    before, after = (
        {n for cell in part for n in python.names(cell.source).defined if "my_" not in n}
        for part in (code[: split + 1], code[split + 1 :])
    )
    helper = min(after - before, default=f"{name}_helper")
    call = f"{helper} = my_{name}\nmy_{name} = lambda *given: {helper}(*given)\n"
    return re.sub(r"^(?=check\()", call, answer.source, flags=re.M)


@pytest.mark.parametrize("mixed", [False, True], ids=["solved", "mixed"])
@pytest.mark.parametrize(
    "path", [p for p in LESSONS if "def my_" in p.read_text()], ids=lambda path: path.stem
)
def test_grade_agrees_with_what_the_student_saw(path, mixed, tmp_path, monkeypatch):
    notebook, meant = solved(path), {}
    kinds = cycle(["passed", "failed", "not attempted"] if mixed else ["passed"])
    for cell, stub in zip(notebook.cells, lessons.read(path).cells, strict=True):
        if cell.source != stub.source:
            name = re.search(r"def my_(\w+)", stub.source)[1]
            meant[name] = next(kinds)
            cell.source = {
                "passed": through_a_helper(cell, name, notebook),
                "failed": stub.source.replace("raise NotImplementedError", "return 0.123"),
                "not attempted": stub.source,
            }[meant[name]]
    nbformat.write(notebook, tmp_path / path.name)
    shown = []
    monkeypatch.setattr(checker.WORK, "functions", {})
    monkeypatch.setattr(exercises, "check", lambda *given: shown.append(checker.check(*given)))

    with ThreadPoolExecutor() as pool:
        graded = pool.submit(grade_notebook, tmp_path / path.name, 120)
        run_alone(cell.source for cell in notebook.cells if cell.cell_type == "code")

    seen = {result.name: result.verdict for result in shown}
    assert graded.result() == ("ran", seen)
    assert seen.items() >= meant.items()
    assert meant


@pytest.mark.parametrize("name", ANSWERS)
def test_a_submission_from_the_first_edition(name, tmp_path):
    nbformat.write(first_edition(name), tmp_path / "Ana.ipynb")
    status, verdicts = grade_notebook(tmp_path / "Ana.ipynb", 120)
    assert verdicts == {exercise: verdict for exercise, (verdict, _) in ANSWERS[name].items()}
    assert status == "ran"


def test_the_help_gives_the_warnings(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert "with your rights" in text
    assert "not for exams" in text


def test_an_empty_folder(tmp_path):
    with pytest.raises(SystemExit, match="no notebooks"):
        main(["grade", str(tmp_path)])
