"""tests/lessons/test_03_regression.py checks the claims of notebooks/03_regression.ipynb."""

import re
from types import SimpleNamespace

import pytest

from tests.notebooks import ROOT, cells_of, run_lesson, tags_of


@pytest.fixture
def path(request):
    return ROOT / "notebooks" / f"{request.path.stem.removeprefix('test_')}.ipynb"


@pytest.fixture
def lesson(path):
    """The lesson's variables after Run All, with every lab at its defaults."""
    names = run_lesson(path)
    yield names
    for lab in names.labs:
        lab.reset()


@pytest.fixture
def lab(request, lesson):
    """The lab that the test's `preset` mark names, set to that preset."""
    name, preset = request.node.get_closest_marker("preset").args
    chosen = getattr(lesson, name)
    chosen.choose(preset)
    assert chosen.frame.error is None
    return chosen


@pytest.fixture
def snippet(path, lesson):
    """The variables after the lesson's scikit-learn example has been pasted at its end."""
    (text,) = [cell.source for cell in cells_of(path) if "scikit-learn" in tags_of(cell)]
    names = dict(vars(lesson))
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names)
    return SimpleNamespace(**names)
