"""A lesson stays short to read: its scenery is folded, and tags say what each cell is for."""

import re
from itertools import pairwise

import pytest

from mlcourse.plots import style
from tests.notebooks import LESSONS, cells_of, tags_of

pytestmark = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)

TAGS = {
    *["exercise", "raises-exception", "question", "prediction", "try"],
    *["scenery", "further", "scikit-learn"],
}
WORDS_IN_A_SITTING = 2500
SITTINGS = {"06": 2}
NOT_READ_THROUGH = re.compile(r"<details>.*?</details>|\$\$.*?\$\$|## Key terms.*", re.S)


def shown_code(path):
    cells = [cell for cell in cells_of(path) if cell.cell_type == "code"]
    return [cell for cell in cells if "scenery" not in tags_of(cell)]


def test_scenery_is_folded_under_a_comment_that_names_it(path):
    for cell in cells_of(path):
        is_folded = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        assert is_folded == ("scenery" in tags_of(cell)), cell.source
        assert not is_folded or re.match(r"# \S.{5,70}\n", cell.source), cell.source


def test_little_code_shows(path):
    cells = shown_code(path)
    assert [cell.source for cell in cells if len(cell.source.splitlines()) > 15] == []
    lessons_own = [cell for cell in cells if "exercise" not in tags_of(cell)]
    lines = sum(len(cell.source.splitlines()) for cell in lessons_own)
    assert lines <= 130


def test_the_required_path_fits_its_time(path):
    prose = [c for c in cells_of(path) if c.cell_type == "markdown"]
    text = [NOT_READ_THROUGH.sub("", c.source) for c in prose if "further" not in tags_of(c)]
    words = [word for word in " ".join(text).split() if re.search(r"\w", word)]
    assert len(words) <= WORDS_IN_A_SITTING * SITTINGS.get(path.stem[:2], 1)


def test_tags_say_what_the_cells_are_for(path):
    depth = None  # of the "Going further" heading that a cell is under
    for cell in cells_of(path):
        tags, text = tags_of(cell), cell.source if cell.cell_type == "markdown" else ""
        assert tags <= TAGS
        for tag, start in [("prediction", "Predict"), ("question", "Question"), ("try", "Try")]:
            assert (
                (tag in tags)
                == (f"\n**{start}" in f"\n{text}")
                == text.startswith(f"**{start}")
            ), text
        for marks, title in re.findall(r"^(#{2,}) (.*)", text, re.M):
            if depth is None or len(marks) <= depth:
                depth = len(marks) if title.startswith("Going further") else None
        assert ("further" in tags) == (depth is not None), cell.source


def test_a_labs_cell_is_all_that_shows_between_the_prediction_and_the_picture(path):
    cells = [cell for cell in cells_of(path) if "scenery" not in tags_of(cell)]
    for before, cell in pairwise(cells):
        is_lab = cell.cell_type == "code" and "@lab(" in cell.source
        assert ("prediction" in tags_of(before)) == is_lab, cell.source


def test_a_formulas_colours_are_those_of_the_pictures(path):
    colours = re.findall(r"\\color\{(.*?)\}", "".join(cell.source for cell in cells_of(path)))
    assert set(colours) <= {*style.CLASS_COLOURS, style.ERROR}
