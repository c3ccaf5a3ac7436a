"""A lab beside the user's own matplotlib: their settings, pyplot, and their kinds of plot."""

import threading

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from mlcourse import plots
from mlcourse.labs import Lab, slider
from mlcourse.labs.slide import slide
from mlcourse.plots import artists, basics
from mlcourse.plots.artists import Key

ODD = {
    "text.usetex": True,
    "font.family": "serif",
    "font.size": 30,
    "axes.grid": True,
    "axes.facecolor": "black",
    "lines.linewidth": 9,
    "lines.dashed_pattern": (1, 9),
    "figure.constrained_layout.use": True,
    "savefig.bbox": "tight",
}


@pytest.fixture(autouse=True)
def pyplot_without_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def drawing(axes, k=0):
    axes.set(xlim=(0, 2), ylim=(0, 9), title="Title", xlabel="x")
    axes.plot([0, k])
    plots.line(axes, [0, 2], [5, 7], ls="--", label="dashes")
    plots.write(axes, 1, 3, "words")
    plots.legend(axes)


def test_the_users_settings_do_not_show_in_a_lab():
    def pictures():
        live = Lab(drawing, {"k": slider(0, 9)})
        live.set(k=4)
        assert live.canvas.panels[0].axes.lines[0].get_linewidth() == 2.2
        return live.frame, slide(live.canvas.figure, live.caption())

    usual = pictures()
    for cached in (artists.glyph, artists.outline, artists.key_pixels, basics.styled_line):
        cached.cache_clear()
    with matplotlib.rc_context(ODD):
        drawing(Figure().add_subplot())  # the user's own plot is the first to fill the caches
        assert pictures() == usual
        assert matplotlib.rcParams["font.size"] == 30


@pytest.mark.parametrize("has_figure", [False, True])
@pytest.mark.parametrize(
    "call", [lambda: plt.plot([1, 2]), lambda: plt.title("T"), plt.subplots]
)
def test_pyplot_in_a_lab_gets_a_hint_and_draws_nowhere(call, has_figure):
    figures = [plt.figure()] if has_figure else []
    live = Lab(lambda axes, k: k and call(), {"k": slider(0, 1)})
    live.set(k=1)
    assert "axes.plot(…) for plt.plot(…)" in live.frame.message
    assert live.screen.frame["traceback"] == ""
    assert [plt.figure(number).axes for number in plt.get_fignums()] == [[]] * len(figures)
    assert plt.plot([1, 2])


def test_a_cell_may_use_pyplot_while_a_lab_draws():
    def draw(axes):
        (cell := threading.Thread(target=plt.plot, args=([1, 2],))).start()
        cell.join()
        axes.plot([1, 2], color=plt.cm.viridis(0.5))

    assert Lab(draw, {}).frame.message == ""
    (line,) = plt.gca().lines
    assert line.get_linewidth() == matplotlib.rcParams["lines.linewidth"] != 2.2


@pytest.mark.parametrize(
    "add",
    [
        lambda axes, **look: axes.scatter([1], [1], **look),
        lambda axes, **look: axes.bar([1], [1], **look),
        lambda axes, **look: axes.hist([1, 2], **look),
        lambda axes, **look: axes.fill_between([0, 1], [1, 1], **look),
        lambda axes, **look: axes.axvspan(0, 1, **look),
        lambda axes, **look: axes.errorbar([1, 2], [1, 2], [1, 1], **look),
        lambda axes, **look: axes.plot([1, 2], **look),
    ],
)
def test_the_legend_names_anything_that_has_a_label(add):
    def draw(axes):
        axes.plot([0, 1], color="blue", label="line")
        add(axes, color=np.array([1.0, 0, 0]), label=r"$\cost$")
        axes.set_title("Title")
        plots.legend(axes)

    live = Lab(draw, {})
    assert live.frame.message == ""
    axes, renderer = live.canvas.panels[0].axes, live.canvas.figure.canvas.get_renderer()
    (key,) = [artist for artist in axes.artists if isinstance(artist, Key)]
    box = key.get_window_extent(renderer)
    assert axes.bbox.y1 <= box.y0 < box.y1 <= axes.title.get_window_extent(renderer).y0
    left, bottom, right, top = box.extents.astype(int)
    colours = {*map(tuple, live.canvas.pixels[::-1][bottom:top, left:right, :3].reshape(-1, 3))}
    assert {(255, 0, 0), (0, 0, 255)} <= colours
