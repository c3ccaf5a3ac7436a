"""What must hold in every notebook. Lessons and labs are found, never listed."""

import importlib
import re
from itertools import pairwise

import nbformat
import pytest

from tests.notebooks import LESSONS, run_lesson
from tests.sweep import settings_of, sweep

pytestmark = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def test_sweep(path):
    lesson = run_lesson(path)
    assert lesson.labs
    faults = [f for lab, first in lesson.first_frames.items() for f in sweep(lab, first)]
    assert not faults, "\n".join(faults[:25])


def test_a_test_asserts_what_each_preset_shows(path):
    labs = [lab for lab in run_lesson(path).labs if lab.controls]
    assert [lab.name for lab in labs if len(lab.presets) < 2] == []
    module = importlib.import_module(f"tests.lessons.test_{path.stem}")
    marks = [
        mark
        for name, test in vars(module).items()
        if name.startswith("test_")
        for mark in getattr(test, "pytestmark", [])
    ]
    tested = {mark.args for mark in marks if mark.name == "preset"}
    assert tested == {(lab.name, preset) for lab in labs for preset in lab.presets}


def test_every_picture_has_alt_text(path):
    assert [lab.name for lab in run_lesson(path).labs if len(lab.alt.split()) < 6] == []


def test_stored_with_pictures_and_without_widgets(path):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert len(pictures) == len(run_lesson(path).labs)
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    assert "widgets" not in notebook.metadata
    assert "vnd.jupyter.widget" not in path.read_text()


def test_no_answer_can_stop_run_all(path):
    cells = nbformat.read(path, as_version=4).cells
    answers = [c for c in cells if c.cell_type == "code" and "\ncheck(" in c.source]
    assert answers == [c for c in cells if "raises-exception" in c.metadata.get("tags", [])]


def test_has_the_parts_of_a_lesson(path):
    cells = nbformat.read(path, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for part in ("You will be able to", "## Recap", r"## Key terms[\s\S]*Spanish"):
        assert re.search(part, prose), part


def test_the_prose_before_the_packages_code_quotes_only_what_is_on_the_page(path):
    cells = nbformat.read(path, as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    shown = [o.data.get("text/markdown", "") for c in code for o in c.outputs if "data" in o]
    page = "\n".join([*(cell.source for cell in code), *shown])
    before_source = [
        a.source for a, b in pairwise(cells) if b.source.startswith("show_source(")
    ]
    last_parts = [text.rpartition("\n#")[2] for text in before_source]
    quoted = [quote for text in last_parts for quote in re.findall(r"`(.+?)`", text)]
    assert [quote for quote in quoted if quote not in page] == []


def test_a_labs_first_slider_changes_the_picture_that_it_opens_with(path):
    """Even before a run has begun, or the lab would seem to be broken."""
    idle = []
    for lab in run_lesson(path).labs:
        for name in [n for n, c in lab.controls.items() if c.has_trait("readout")][:1]:
            ends = settings_of(lab, lab.controls[name])
            if len({lab.set(**{name: end}) or lab.frame.image for end in ends}) == 1:
                idle.append(f"{lab.name}: {name}")
            lab.reset()
    assert idle == []
