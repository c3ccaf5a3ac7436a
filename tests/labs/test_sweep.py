"""The sweep must be able to fail: each of these lessons has one planted fault."""

import pytest

from tests.notebooks import run_cells
from tests.sweep import sweep

LESSON = """
import warnings
from mlcourse import KMeans, datasets, plots
from mlcourse.labs import lab, slider
X = datasets.blobs(40)[0]

@lab(k=slider(1, 8, value=2), size=slider(4, 9))
def clusters(axes, k, size):
    model = KMeans(k, n_init=1).fit(X)
    plots.points(axes, X, model.labels_, size=size)
"""
DRAW = "plots.points(axes, X, model.labels_, size=size)"


def faults_of(*cells):
    ((lab, first_frame),) = run_cells(cells).first_frames.items()
    return sweep(lab, first_frame)


def test_a_sound_lab_passes():
    assert faults_of(LESSON) == []


@pytest.mark.parametrize(
    ("planted", "found"),
    [
        (f"{DRAW}; [0] * 8 == [0][k // 8]", "at {'k': 8}: raised IndexError"),
        ("axes.set_title(f'{k} {size}')", "panel 0 is blank"),
        (DRAW.replace("size=size", "size=5"), "the control size changes nothing"),
        (f"{DRAW}; k > 1 or warnings.warn('odd')", "at {'k': 1}: warned UserWarning"),
        (f"{DRAW}; axes.set_title('long' * 5 * k)", "is cut off"),
    ],
)
def test_a_planted_fault_is_found(planted, found):
    assert any(found in fault for fault in faults_of(LESSON.replace(DRAW, planted)))


def test_a_later_cell_that_changes_a_labs_data_is_found():
    assert faults_of(LESSON, "X = X[:30]") == [
        "clusters: Reset does not bring back the first picture"
    ]
