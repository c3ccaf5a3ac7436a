import json
import os
import re
import sys
from copy import deepcopy
from itertools import count

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlcourse.classroom import editions, lessons, updating
from mlcourse.cli import main
from mlcourse.exercises import checker
from tests.commands.students import ANSWERS, STUB, cell_with, contents, first_edition, publish
from tests.notebooks import run_alone

NAME = "03_regression.ipynb"


@pytest.fixture
def new(tmp_path, monkeypatch):
    return publish(tmp_path / "installed", monkeypatch)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Práctica 1 (año 2)").mkdir()
    return tmp_path / "Práctica 1 (año 2)"


@pytest.fixture
def update(new, folder, capsys):
    """Store a copy and update it, with the checks that must hold whatever is in it."""

    def run(mine, name=NAME):
        (folder / name).write_text(json.dumps(mine))
        before = (folder / name).read_bytes()
        main(["update", str(folder)])
        notes = [line.strip() for line in capsys.readouterr().out.splitlines()[1:]]
        assert before in contents(folder / "before-update").values()
        once = contents(folder)
        main(["update", str(folder)])
        assert contents(folder) == once
        assert capsys.readouterr().out.startswith("No lesson")
        stored = json.loads((folder / name).read_text())
        assert len({cell["id"] for cell in stored["cells"]}) == len(stored["cells"])
        assert list(nbformat.validator.iter_validate(stored)) == []
        return lessons.read(folder / name), [
            note for note in notes if "descent_step" not in note
        ]

    return run


def sources(notebook):
    return [cell.source for cell in notebook.cells]


def own_cells(notebook, lesson):
    """Those that are not the lesson's, nor an answer, nor put there by the update."""
    ours = ("def my_", "**This lesson was updated", "# From the earlier edition")
    return [s for s in sources(notebook) if s not in sources(lesson) and not s.startswith(ours)]


def add_after(text, notebook, *cells):
    position = notebook.cells.index(cell_with(text, notebook)) + 1
    notebook.cells[position:position] = cells


def keep_ids(notebook):
    pass


def drop_ids(notebook):
    notebook.nbformat_minor = 0
    for cell in notebook.cells:
        del cell["id"]
        if cell.get("outputs") == []:
            del cell["outputs"], cell["execution_count"]
        cell.source = (
            cell.source.replace("\n", "\r\n") if cell.source[0] == "#" else cell.source
        )


def renumber_ids(notebook):
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number // 2}"


EDITORS = pytest.mark.parametrize("editor", [keep_ids, drop_ids, renumber_ids])


@pytest.mark.parametrize("name", ANSWERS)
def test_the_first_edition_comes_to_the_installed_one(name, folder, capsys, monkeypatch):
    mine, lesson = first_edition(name), lessons.read(lessons.find(name))
    add_after("def my_", mine, new_markdown_cell("My note."), new_code_cell("mine = 1"))
    nbformat.write(mine, path := folder / f"{name}.ipynb")
    before = path.read_bytes()
    has_changed = editions.origin(mine, path.name).name != editions.name_of(lesson)

    main(["start", str(folder), "--copy-only"])
    assert path.read_bytes() == before
    assert ("mlcourse update" in capsys.readouterr().out) == has_changed
    main(["update", str(folder)])

    now = lessons.read(path)
    assert (
        folder / "before-update" / path.name if has_changed else path
    ).read_bytes() == before
    assert own_cells(now, lesson) == ["My note.", "mine = 1"]
    assert all(STUB in source for source in sources(lesson) if source not in sources(now))
    monkeypatch.setattr(checker.WORK, "functions", {})
    ran = run_alone(cell.source for cell in now.cells if cell.cell_type == "code")
    for exercise, (verdict, _) in ANSWERS[name].items():
        assert checker.check(exercise, getattr(ran, f"my_{exercise}")).verdict == verdict


@EDITORS
def test_answers_take_their_stubs_places_and_added_cells_follow_theirs(editor, update, new):
    mine = first_edition()
    picture = new_markdown_cell("![mine](attachment:a.png)")
    picture.attachments = {"a.png": {"image/png": "AAAA"}}
    printed = new_code_cell("print('ñ')", outputs=[nbformat.v4.new_output("stream", text="ñ")])
    mine.cells.insert(0, new_markdown_cell("My name"))
    add_after("def my_linear_cost", mine, picture, printed)
    add_after("Check one step by hand", mine, new_markdown_cell("After a cell that has gone"))
    editor(mine)

    now, notes = update(mine)

    def answer(start):
        return cell_with(start, mine).source

    expected = sources(new)
    for stub in ("def my_linear_cost", "def my_linear_gradient", "def my_normal_equation"):
        expected[expected.index(cell_with(stub, new).source)] = answer(stub)
    for text, added in {
        "def my_linear_cost": [picture.source, printed.source],
        "show_source(linear.gradient": ["After a cell that has gone"],
        "Exercise: one step downhill": [answer("def my_descent_step")],
    }.items():
        position = next(i for i, source in enumerate(expected) if text in source) + 1
        expected[position:position] = added
    expected.insert(
        expected.index(answer("def my_linear_gradient")),
        "# From the earlier edition, for your cell below\nfrom functools import partial",
    )
    assert sources(now)[1:] == ["My name", *expected]
    assert "my_descent_step is gone" in now.cells[0].source
    assert notes == []
    assert cell_with("![mine]", now).attachments == picture.attachments
    assert cell_with("print('ñ')", now).outputs == printed.outputs
    assert cell_with("import numpy", now).metadata.jupyter.source_hidden


@EDITORS
def test_an_edit_is_carried_if_the_lesson_kept_that_cell_and_named_if_not(editor, update, new):
    mine = first_edition()
    kept, lost = cell_with("def degree_lab", mine), cell_with("### Lab: fit by hand", mine)
    kept.source = kept.source.replace("noise=0.15", "noise=0.5") + "\nmy_degree = 4"
    lost.source += "\n\nI guess a bowl."
    editor(mine)
    now, notes = update(mine)
    assert own_cells(now, new) == [kept.source]
    assert sum("def degree_lab" in source for source in sources(now)) == 1
    assert len(notes) == 1
    assert notes[0].startswith('Your edit to cell 6 ("### Lab: fit by hand')
    assert notes[0] in now.cells[0].source


def test_a_lessons_cell_that_was_written_over_is_the_students_own(update, new):
    mine = first_edition()
    cell_with("### Lab: fit by hand", mine).source = "Ask on Tuesday why we halve it."
    now, _ = update(mine)
    assert own_cells(now, new) == ["Ask on Tuesday why we halve it."]


@EDITORS
def test_split_and_duplicated_cells(editor, update, new):
    mine = first_edition()
    prose, answer = cell_with("### Lab: fit by", mine), cell_with("def my_linear_cost", mine)
    prose.source, rest = prose.source.split("\n\n", 1)
    add_after("### Lab: fit by", mine, new_code_cell("between = 1"), new_markdown_cell(rest))
    definition, answer.source = answer.source.split("\n\n\n")  # the id stays with the check
    mine.cells.insert(mine.cells.index(answer), new_code_cell(definition))
    second_try = "def my_normal_equation(X, y):\n    return np.linalg.pinv(X) @ y"
    add_after("def my_normal_equation", mine, new_code_cell(second_try))
    add_after("def degree_lab", mine, new_code_cell(cell_with("def degree_lab", mine).source))
    editor(mine)
    now, notes = update(mine)
    assert own_cells(now, new) == ["between = 1", answer.source]
    assert f"{definition}|{answer.source}" in "|".join(sources(now))
    assert f"my_normal_equation)|{second_try}" in "|".join(sources(now))
    assert sum("def my_linear_cost" in source for source in sources(now)) == 1
    assert notes == []


def test_moved_and_deleted_cells(update, new):
    mine = first_edition()
    mine.cells.remove(answer := cell_with("def my_linear_cost", mine))
    mine.cells.append(answer)
    mine.cells.remove(cell_with("def degree_lab", mine))
    now, notes = update(mine)
    before = now.cells[sources(now).index(answer.source) - 1]
    assert "Exercise: the cost" in before.source
    assert cell_with("def degree_lab", now) == cell_with("def degree_lab", new)
    assert [re.search("deleted|moved", note)[0] for note in notes] == ["deleted", "moved"]


def test_answers_keep_what_they_use(update):
    mine = first_edition()
    imports = cell_with("import numpy", mine)
    imports.source += (
        "\nimport math\nfrom mlcourse import gone\ndef root(x): return math.sqrt(x)"
    )
    add_after("def my_linear_cost", mine, new_code_cell("def gram(X): return X.T @ X"))
    cell_with(
        "def my_normal_equation", mine
    ).source = "def my_normal_equation(X, y):\n    return gram(X) * root(4)"
    mine.cells.append(new_code_cell("def later(): return gone"))
    mine.cells.append(new_code_cell("def moved(): return linear.Gone(linear.cost(1, 2, 3))"))
    now, notes = update(mine)
    end = now.cells.index(cell_with("def my_normal_equation", now)) + 1
    ran = run_alone(
        cell.source
        for cell in now.cells[:end]
        if cell.cell_type == "code" and "import functools" not in cell.source
    )
    assert ran.my_normal_equation(np.ones((3, 1)), None) == 6
    assert notes[1:] == [
        f"Your code uses {name}, which this edition no longer has."
        for name in ("gone", "linear.Gone")
    ]


def test_work_lasts_through_a_second_new_edition(update, tmp_path, monkeypatch, folder):
    mine = first_edition()
    mine.cells.append(new_markdown_cell("My summary"))
    once, _ = update(mine)
    publish(tmp_path / "installed", monkeypatch, lambda lesson: lesson.cells.pop(2))
    twice, notes = update(once)
    assert sources(twice) == [source for source in sources(once) if source != "A new section."]
    assert notes == []
    assert sorted(os.listdir(folder / "before-update")) == ["03_regression-2.ipynb", NAME]


def test_a_renamed_copy_is_updated_and_a_notebook_of_your_own_is_not(update, folder):
    borrowed = nbformat.v4.new_notebook(cells=first_edition().cells[:5])
    nbformat.write(borrowed, folder / "scratch.ipynb")
    now, _ = update(first_edition(), "Ana, homework 3.ipynb")
    assert "A new section." in sources(now)
    assert os.listdir(folder / "before-update") == ["Ana, homework 3.ipynb"]


def test_start_speaks_only_of_outdated_lessons_and_changes_nothing(new, folder, capsys):
    worked = deepcopy(new)
    worked.cells[0].source += " My notes."
    worked.cells.append(new_code_cell("mine = 1"))
    nbformat.write(worked, folder / NAME)
    nbformat.write(first_edition(), folder / "old.ipynb")
    worked.metadata[editions.MARK] = "not yet known"
    nbformat.write(worked, folder / "newer.ipynb")
    del worked.metadata[editions.MARK]
    nbformat.write(worked, folder / "unmarked.ipynb")
    before = contents(folder)
    main(["start", str(folder), "--copy-only"])
    printed = capsys.readouterr().out
    assert contents(folder) == before
    assert re.findall(r"\w+\.ipynb", printed) == ["old.ipynb"]
    assert f'mlcourse update "{folder}"' in printed


def test_what_cannot_be_updated_is_left_and_the_rest_goes_on(new, folder, capsys):
    mine = first_edition()
    for name in ("read-only", "usual"):
        nbformat.write(mine, folder / f"{name}.ipynb")
    (folder / "read-only.ipynb").chmod(0o444)
    (folder / "not a valid.ipynb").write_text('{"cells": [')
    mine.metadata[editions.MARK] = "not yet known"
    nbformat.write(mine, folder / "newer.ipynb")
    before = contents(folder)
    with pytest.raises(SystemExit, match="3 notebook"):
        main(["update", str(folder)])
    reasons = re.findall(r"Left (.+?)\.ipynb as it is\. (.*)", capsys.readouterr().out)
    assert [name in reason for name, reason in reasons] == [True] * 3
    after = contents(folder)
    assert [path.name for path in before if before[path] != after[path]] == ["usual.ipynb"]


def test_a_folder_without_lessons(folder):
    for path, reason in {folder: "no notebooks", folder / "typo": "no folder"}.items():
        with pytest.raises(SystemExit, match=reason):
            main(["update", str(path)])


def test_a_save_during_the_update_is_not_overwritten(new, folder, monkeypatch):
    nbformat.write(first_edition(), path := folder / NAME)
    monkeypatch.setattr(updating, "is_running", lambda path: not path.write_text("saved"))
    with pytest.raises(SystemExit):
        main(["update", str(folder)])
    assert path.read_text() == "saved"


def test_an_interruption_at_any_point_of_the_writing_loses_nothing(new, folder, monkeypatch):
    path, before = folder / NAME, nbformat.writes(first_edition()).encode()
    merged = updating.merge(first_edition(), editions.known()[0].cells, new)
    monkeypatch.setattr(updating, "merge", lambda *_: deepcopy(merged))

    def interrupt(frame, event, _):
        if frame.f_code not in (updating.keep.__code__, lessons.write_whole.__code__):
            return None
        if event == "line" and next(lines) == stop:
            raise KeyboardInterrupt
        return interrupt

    for stop in count():  # noqa: B007 (`interrupt` reads it)
        path.write_bytes(before)
        lines, tracer = count(), sys.gettrace()
        sys.settrace(interrupt)
        try:
            updating.update(path)
            break
        except KeyboardInterrupt:
            assert before in (path.read_bytes(), *contents(folder / "before-update").values())
        finally:
            sys.settrace(tracer)
        updating.update(path)
        assert "A new section." in sources(lessons.read(path))
        kept = list((folder / "before-update").glob("*.ipynb"))
        assert [file.read_bytes() for file in kept] == [before]
        kept[0].unlink()
    assert stop > 20
