"""What labs/internals.py and plots/internals.py assume of other libraries' private parts."""

import ast
import threading

import ipywidgets as widgets
import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mlcourse.labs.internals import labels_of, reopen, values_of
from mlcourse.plots.internals import copy_of_line, own_settings, trim_for_speed
from tests.notebooks import ROOT

ENGINE = [
    path for room in ("labs", "plots") for path in (ROOT / "mlcourse" / room).glob("*.py")
]


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text()))


def test_no_other_file_uses_a_private_name_of_another_object():
    found = {
        (path.name, node.attr if isinstance(node, ast.Attribute) else node.arg)
        for path in ENGINE
        for node in nodes_of(path)
        if path.name != "internals.py"
        and (
            (isinstance(node, ast.keyword) and (node.arg or "").startswith("_"))
            or (
                isinstance(node, ast.Attribute)
                and node.attr.startswith("_")
                and not node.attr.endswith("_")
                and ast.unparse(node.value) != "self"
            )
        )
    }
    assert found == set()


def test_the_labs_import_no_algorithm():
    imports = [
        ast.unparse(node)
        for path in ENGINE
        for node in nodes_of(path)
        if path.parent.name == "labs" and isinstance(node, ast.Import | ast.ImportFrom)
    ]
    assert imports
    assert [line for line in imports if "algorithms" in line or "models" in line] == []


@pytest.mark.parametrize("options", [[1, 2], [("a", 1), ("b", 2)], {"a": 1, "b": 2}])
def test_the_values_of_a_menu(options):
    assert values_of(widgets.Dropdown(options=options)) == [1, 2]
    assert labels_of(widgets.Dropdown(options=options)) in (["1", "2"], ["a", "b"])


def test_a_reopened_widget_displays_as_before():
    control = widgets.IntSlider()
    before = control._repr_mimebundle_()
    control.close()
    reopen(control)
    assert control.comm is not None
    assert control._repr_mimebundle_() == before


def test_own_settings_are_one_threads_alone():
    settings, seen = matplotlib.rcParams, []

    def cell():
        seen.append(Line2D([], []).get_linewidth())
        settings["lines.linewidth"] = 5

    with matplotlib.rc_context({"lines.linewidth": 3}):
        with own_settings({"lines.linewidth": 9, "font.size": 1}):
            (thread := threading.Thread(target=cell)).start()
            thread.join()
            with matplotlib.rc_context({"lines.linewidth": 7}):
                seen.append(Line2D([], []).get_linewidth())
            seen.append(Line2D([], []).get_linewidth())
            settings["font.size"] = 2
        assert seen == [3, 7, 9]
        assert settings["lines.linewidth"] == 5
        assert settings["font.size"] > 2
    assert vars(settings) == {}


def test_a_trimmed_axes_clips_as_any_other_and_asks_our_transform():
    def clip_box(prepare):
        axes = Figure().add_subplot()
        prepare(axes)
        (line,) = axes.plot([0, 1])
        axes.set_position((0.2, 0.3, 0.4, 0.5))
        return line.get_clip_box().extents

    def misled(axes):
        axes.patch.get_transform = lambda: axes.figure.transFigure

    assert clip_box(trim_for_speed) == pytest.approx(clip_box(lambda axes: None))
    assert clip_box(misled) != pytest.approx(clip_box(trim_for_speed))


def test_using_a_copied_line_leaves_the_original_as_it_was():
    def picture(line, y):
        axes = Figure((1, 1)).add_subplot()
        line.set_data([0, 1], y)
        axes.add_artist(line)
        FigureCanvasAgg(axes.figure).draw()
        return np.array(axes.figure.canvas.buffer_rgba())

    style = dict(marker="s", ls="--", color="red")
    original = Line2D([], [], **style)
    used = copy_of_line(original)
    picture(used, [1, 0])
    used.set(marker="o", ls=":", color="blue", fillstyle="left")
    assert original.axes is None
    assert np.array_equal(
        picture(copy_of_line(original), [0, 1]), picture(Line2D([], [], **style), [0, 1])
    )
