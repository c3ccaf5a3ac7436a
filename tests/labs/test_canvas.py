"""Any matplotlib call must draw correctly, and leave no trace in the next frame."""

import datetime
import io

import numpy as np
import pytest
from matplotlib.axes import Axes
from PIL import Image

from mlcourse import plots
from mlcourse.labs.canvas import Canvas
from mlcourse.labs.slide import slide
from mlcourse.plots.artists import Bitmap
from mlcourse.plots.style import course_style

Z = np.arange(12.0).reshape(3, 4)
QUICK = {
    "plot": lambda a: (a.plot([3, 1, 2]), a.plot([0, 9], label="up"), a.legend()),
    "scatter": lambda a: a.scatter([10, 20], [5, 7], c=[0, 1]),
    "bar": lambda a: (a.bar([1, 2], [3, 4], tick_label=["p", "q"], label="bars"), a.legend()),
    "hist": lambda a: a.hist(Z.ravel(), log=True),
    "errorbar": lambda a: a.errorbar([1, 2], [3, 4], [1, 2]),
    "imshow": lambda a: a.imshow(Z),
    "contour": lambda a: (a.contourf(Z), a.contour(Z)),
    "mesh": lambda a: a.pcolormesh(Z),
    "fill": lambda a: (a.fill_between([0, 4], [1, 2]), a.axhline(5), a.axvspan(1, 2)),
    "text": lambda a: (
        a.text(0.2, 0.2, "t"),
        a.annotate("a", (0, 0), (0.5, 0.5), arrowprops={}),
    ),
    "labels": lambda a: a.set(title="T", xlabel="X", ylabel="Y", xlim=(5, 2)),
    "title": lambda a: a.set_title("Another"),
    "log": lambda a: (a.plot([1, 10], [1, 100]), a.set_xscale("log")),
    "ticks": lambda a: (a.set_xticks([0, 1], ["no", "yes"]), a.set_yticks([])),
    "other ticks": lambda a: (a.set_xticks([0, 1], ["off", "on"]), a.set_yticks([])),
    "long ticks": lambda a: a.set(ylim=(-900000, 0), ylabel="far"),
    "off": lambda a: (a.plot([1, 2]), a.axis("off")),
    "equal": lambda a: (a.plot([1, 20]), a.axis("equal")),
    "scaled": lambda a: (a.plot([1, 3]), a.axis("scaled")),
    "restyled line": lambda a: a.plot([1, 2])[0].set_color("red"),
    "key": lambda a: (a.scatter([1], [2], label="dots"), plots.legend(a)),
    "inverted": lambda a: (a.plot([1, 2]), a.invert_yaxis()),
}
SLOW = {
    "colorbar through an artist": lambda a: (image := a.imshow(Z)).figure.colorbar(image),
    "grid through an artist": lambda a: a.plot([1, 2])[0].axes.grid(True),
    "legend outside": lambda a: (a.plot([1], label="p"), a.legend(bbox_to_anchor=(1.3, 1))),
    "tall title": lambda a: a.set_title("1\n2\n3"),
    "clabel": lambda a: a.clabel(a.contour(Z)),
    "clabel through the contours": lambda a: a.contour(Z).clabel(),
    "face through an artist": lambda a: a.plot([1, 2])[0].axes.set_facecolor("k"),
    "ticks through an artist": lambda a: a.text(0, 0, "t").axes.tick_params(colors="red"),
    "margins through a list": lambda a: (a.plot([1, 2]), a.lines[0].axes.margins(1)),
    "paper through an artist": lambda a: a.plot([1, 2])[0].figure.set_facecolor("k"),
    "spine through a legend": lambda a: a.legend([], []).axes.spines["top"].set_visible(True),
    "restyled tick": lambda a: a.set_xticks([0, 1])[0].label1.set_color("red"),
    "colorbar": lambda a: a.figure.colorbar(a.imshow(Z), ax=a),
    "twinx": lambda a: a.twinx().plot([1, 5]),
    "grid": lambda a: a.grid(True),
    "spines": lambda a: a.spines["left"].set_color("red"),
    "styled label": lambda a: a.set_xlabel("X", color="red"),
    "restyled title": lambda a: a.set_title("T").set_color("red"),
    "face": lambda a: a.set(facecolor="yellow"),
    "categories": lambda a: a.bar(["a", "b"], [1, 2]),
    "dates": lambda a: a.plot([datetime.date(2020, 1, d) for d in (1, 9)], [1, 2]),
    "pie": lambda a: a.pie([1, 2]),
    "inset": lambda a: a.inset_axes((0.5, 0.5, 0.3, 0.3)),
    "suptitle": lambda a: a.figure.suptitle("S"),
    "clear": lambda a: (a.clear(), a.plot([1, 2])),
}
CALLS = QUICK | SLOW


def frame(canvas, draw):
    with canvas.frame() as (left, right):
        draw(left)
        right.plot([2, 1])
    return canvas.pixels.copy()


def new_canvas():
    return Canvas([1, 1], 240)


@pytest.mark.parametrize("name", QUICK)
def test_the_quick_path_draws_what_matplotlib_draws(name):
    canvas = new_canvas()
    figure = canvas.figure
    frame(canvas, QUICK[name])
    pixels = frame(canvas, QUICK[name])
    assert canvas.figure is figure
    with course_style():
        figure.canvas.draw()
    assert np.array_equal(pixels, figure.canvas.buffer_rgba())


@pytest.mark.parametrize("name", CALLS)
def test_a_call_shows_and_leaves_no_trace(name):
    def plain(axes):
        axes.plot([1, 2], label="plain")
        axes.legend()

    canvas = new_canvas()
    before = frame(canvas, plain)
    during = frame(canvas, CALLS[name])
    assert np.array_equal(during, frame(new_canvas(), CALLS[name]))
    assert not np.array_equal(during, frame(new_canvas(), lambda axes: None))
    assert np.array_equal(frame(canvas, CALLS[name]), during)
    assert np.array_equal(frame(canvas, plain), before)


def test_quick_calls_in_any_order():
    canvas, expected = new_canvas(), {n: frame(new_canvas(), QUICK[n]) for n in QUICK}
    for name in [*QUICK, *np.random.default_rng(0).permutation(2 * list(QUICK))]:
        assert np.array_equal(frame(canvas, QUICK[name]), expected[name]), name


def test_a_new_figure_keeps_its_panels_and_their_labels_apart():
    canvas = new_canvas()
    frame(canvas, SLOW["grid"])
    left, right = (panel.axes.get_tightbbox() for panel in canvas.panels)
    assert 0 < left.x0 < left.x1 < right.x0
    assert right.x1 / canvas.figure.bbox.width == pytest.approx(0.98, abs=0.02)


def test_long_tick_labels_get_room():
    canvas = new_canvas()
    assert (frame(canvas, QUICK["long ticks"])[:, :2] == 255).all()
    assert canvas.panels[0].axes.yaxis.label.get_window_extent().x0 > 0


@pytest.mark.parametrize("smooth", [False, True])
def test_a_bitmap_puts_each_cell_in_its_place(smooth):
    canvas, colours = new_canvas(), np.random.default_rng(0).integers(99, size=(3, 4, 3))

    def draw(axes):
        axes.set(xlim=(0, 4), ylim=(0, 3))
        axes.add_artist(Bitmap(colours.astype(np.uint8), (0, 4, 0, 3), smooth))

    pixels = frame(canvas, draw)[::-1]
    for i, j in np.ndindex(3, 4):
        x, y = canvas.panels[0].axes.transData.transform((j + 0.5, 2.5 - i)).astype(int)
        assert pixels[y, x, :3] == pytest.approx(colours[i, j], abs=4 * smooth)


def test_labs_get_the_real_axes():
    with new_canvas().frame() as (axes, _):
        assert isinstance(axes, Axes)
        assert axes.plot([1, 2])[0].axes is axes


def test_a_slide_is_twice_as_sharp_and_disturbs_nothing():
    canvas = new_canvas()
    before = frame(canvas, QUICK["plot"])
    assert Image.open(io.BytesIO(slide(canvas.figure, ""))).size == (2700, 720)
    assert np.array_equal(frame(canvas, QUICK["plot"]), before)
