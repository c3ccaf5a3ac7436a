"""The picture for each room, theme and link; the lit preset; the caption."""

import io
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

from mlcourse import InputError, datasets, plots
from mlcourse.exercises import whose_code
from mlcourse.labs import choice, clicks, figure, lab, log_slider, slider, timeline, toggle
from mlcourse.labs.canvas import Canvas
from mlcourse.labs.encoding import address_of
from mlcourse.labs.room import SMALLEST, Room, plan_for
from mlcourse.labs.slide import slide
from tests.labs.test_canvas import QUICK, SLOW
from tests.sweep import faults_of_frame, send

PHONE, DARK = Room(274, density=3), Room(dark=True)


def fit(live, room):
    send(live, do="fit", **vars(room))
    return np.asarray(Image.open(io.BytesIO(live.frame.image)))


@pytest.mark.parametrize("widths", [[1], [1, 1], [35, 32, 23]])
def test_type_stays_legible_and_the_picture_sharp_at_every_width(widths):
    for width in range(250, 2000, 7):
        plan = plan_for(Room(width), widths, 360)
        fineness = plan.pixels[0] / width
        assert fineness >= (1.49 if width <= 900 else 1)
        assert plan.dpi / 100 / fineness >= SMALLEST - 0.01
        assert sum(map(len, plan.rows)) == len(widths)
    assert len(plan_for(PHONE, widths, 360).rows) == len(widths)


@pytest.mark.parametrize("size", [(1880, 760), (1880, 560), (1250, 400)])
def test_a_full_screen_is_filled_pixel_for_pixel(size):
    width, height = plan_for(Room(*size), [1, 1], 360).pixels
    assert width >= size[0]
    assert width / height == pytest.approx(size[0] / size[1], abs=0.01)


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("room", [PHONE, DARK])
def test_a_picture_that_is_refitted_is_as_if_drawn_there(name, room):
    def drawn(first, *later):
        canvas = Canvas([1, 1], 240)
        canvas.fit(first)
        with canvas.frame() as (left, right):
            QUICK[name](left)
            right.set_title("A title that is too long for a phone")
        for room in later:
            canvas.fit(room)
            canvas.render()
        return canvas.pixels

    assert (drawn(Room(), room) == drawn(room)).all()
    assert (drawn(room, Room()) == drawn(Room())).all()


@pytest.mark.parametrize("call", ["colorbar", "twinx", "grid"])
def test_a_figure_is_refitted_without_calling_its_function_again(call):
    calls = []

    @figure(panels=2)
    def once(left, right):
        calls.append(SLOW[call](left))

    assert fit(once, Room(274, dark=True)).mean() < 100
    assert (len(calls), once.frame.error) == (1, None)


def test_a_lab_with_a_colorbar_stacks_too():
    @lab(k=slider(0, 1), panels=2)
    def mapped(left, right, k):
        SLOW["colorbar"](left)
        right.plot([0, k])

    fit(mapped, PHONE)
    upper, lower = (place.box for place in mapped.canvas.places)
    assert (upper.y0 > lower.y1, mapped.frame.message) == (True, "")


@pytest.mark.parametrize("mark", [plots.data, lambda a, *xy, **o: a.scatter(*xy, **o)])
def test_a_long_title_and_legend_wrap(mark):
    @figure()
    def wordy(axes):
        axes.set_title("A title that is far too long for the width of a phone")
        for k in range(5):
            mark(axes, k, k, label=f"the group number {k}")
        plots.legend(axes)

    fit(wordy, PHONE)
    assert faults_of_frame(wordy) == []


def test_on_a_dark_page_all_text_and_black_marks_are_light_and_a_photograph_is_itself():
    @figure(panels=3)
    def mixed(marks, words, photo):
        marks.scatter([1, 2], [1, 2], s=[900, 1000], c="k")
        words.set(title="Title")
        words.set_axis_off()
        plots.image(photo, datasets.photograph())

    light = mixed.canvas.pixels[..., :3].copy()
    fit(mixed, DARK)
    dark = mixed.canvas.pixels[..., :3]
    assert dark[0, 0].tolist() == [17] * 3
    for part in (np.s_[:, :450], np.s_[:, 450:900]):
        black = (light[part] == 0).all(axis=2)
        assert black.sum() > 50
        assert dark[part][black].min() > 240
    assert (dark[220:300, 1000:1250] == light[220:300, 1000:1250]).all()
    assert Image.open(io.BytesIO(slide(mixed.canvas.figure, ""))).getpixel((0, 0)) == (255,) * 3


@pytest.mark.parametrize("paint", ["imshow", "pcolormesh", "contourf"])
def test_on_a_dark_page_a_colour_map_keeps_all_that_is_drawn_on_it(paint):
    @figure(panels=2)
    def heat(mapped, lines):
        getattr(mapped, paint)(np.eye(3), cmap="Blues")
        mapped.text(1, 1, "white", color="w")
        mapped.text(0.3, 1, "boxed", bbox=dict(fc="w"))
        mapped.plot([0.5, 1.5], [0.5, 0.5], "ko-", label="line")
        mapped.legend()
        lines.contour(np.eye(3), colors="k", linewidths=4)
        lines.scatter([1, 1, 1], [0.2, 0.5, 1.8], c=["k", "k", "navy"], s=200)

    def insides():
        boxes = (place.box.padded(-6).extents.astype(int) for place in heat.canvas.places)
        return [heat.canvas.pixels[::-1][b:t, le:r, :3].copy() for le, b, r, t in boxes]

    by_day = insides()
    fit(heat, DARK)
    mapped, lines = insides()
    assert (mapped == by_day[0]).all()
    assert lines[(by_day[1] == 0).all(axis=2)].min() > 240


def busy_lab(**timing):
    X, y = datasets.moons()

    @lab(size=slider(5, 9), run=timeline(lambda: range(9), 8, **timing))
    def busy(axes, size, run):
        plots.points(axes, X, y, size=size)

    return busy


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6])
def test_a_slow_link_gets_a_draft_and_then_the_very_picture_that_a_quick_one_gets(share):
    live = busy_lab()
    budget = share * len(live.frame.image)
    send(live, do="allow", budget=budget)
    live.set(size=6)
    shown = live.screen.frame
    assert shown["draft"]
    assert len(b64decode(shown["image"].partition(",")[2])) < 1.3 * budget
    send(live, do="sharpen")
    assert live.screen.frame == shown | {"image": address_of(live.frame.image), "draft": False}
    send(live, do="allow", budget=None)
    live.set(size=7)
    assert live.screen.frame["image"] == address_of(live.frame.image)


@pytest.mark.parametrize(("per_second", "is_draft"), [(2, False), (30, True)])
def test_a_slow_timeline_plays_sharp(per_second, is_draft):
    live = busy_lab(per_second=per_second)
    send(live, do="allow", budget=5000)
    live.timeline.children[0].click()
    assert (live.timeline.playing, live.screen.frame["draft"]) == (True, is_draft)


def full_lab():
    @lab(
        data=dict(shape=choice({"two $moons$": 1, "rings": 2}), noisy=toggle()),
        model=dict(l2=log_slider(1e-3, 1), start=clicks(value=[(0, 1)], keep=1)),
        code=whose_code("assign"),
        run=timeline(lambda: range(6), 20, label="epoch"),
        presets={"plain": {}, "early": dict(run=2), "moved": dict(l2=0.5, start=[(1, 2)])},
    )
    def full(axes, shape, noisy, l2, start, code, run):
        axes.plot(run)

    return full


def test_the_preset_that_the_controls_are_set_to_is_lit():
    live, lit = full_lab(), []
    for values in [{}, dict(run=2), dict(run=3), dict(l2=0.5), dict(start=[(1, 2)])]:
        live.set(**values)
        lit.append(live.screen.frame["preset"])
    assert lit == [0, 1, 0, None, 2]


def test_a_saved_picture_has_its_settings_and_step_below_it():
    live = full_lab()
    live.choose("moved")
    assert live.caption() == (
        "shape = two $moons$ · noisy: no · λ = 0.5 · start = (1, 2) · epoch 5"
    )
    saved = np.asarray(Image.open(io.BytesIO(slide(live.canvas.figure, live.caption() * 3))))
    below = saved[1080:].min(axis=(0, 2))
    assert below.min() < 128
    assert below[0] == below[-1] == 255  # it is wrapped, and not cut off


def test_groups_have_titles_and_buttons_have_tooltips():
    presets, controls, line, _ = full_lab().widget.children
    groups = controls.children[0].children
    assert [
        [getattr(part, "description", "row") or part.value for part in g.children]
        for g in groups
    ] == [
        ["data", "shape", "noisy"],
        ["model", "λ", "row"],
    ]
    assert presets.children[2].tooltip == "λ = 0.5, start = (1, 2)"
    assert line.children[2].tooltip == "One epoch back"
    with pytest.raises(InputError, match="same name"):
        lab(a=dict(k=toggle()), b=dict(k=toggle()))(lambda axes, k: None)
