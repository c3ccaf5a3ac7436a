"""Gestures on the picture, sent as the page sends them."""

import numpy as np
import pytest

from mlcourse import InputError, plots
from mlcourse.labs import (
    choice,
    clicks,
    draggable,
    handles,
    lab,
    log_slider,
    pad,
    pointer,
    slider,
)
from mlcourse.labs.room import Room
from tests.sweep import send, sweep


def spot(live, *point, panel=0):
    place = live.canvas.places[panel]
    return (place.to_pixels.transform(point) / place.pixels).tolist()


def drag(live, name, *points):
    for i, point in enumerate(points):
        send(live, do="drag", name=name, at=spot(live, *point), first=i == 0)


def press(control, text):
    (button,) = [part for part in control.children if part.description == text]
    button.click()


def grips_of(live):
    return {grip["name"]: grip["at"] for grip in live.screen.frame["grips"]}


def points_lab(control):
    @lab(points=control)
    def some_points(axes, points):
        axes.set(xlim=(0, 10), ylim=(0, 10))
        plots.points(axes, points.X, points.y)

    return some_points


def places(live):
    return [tuple(np.round(point, 2).tolist()) for point in live.values["points"]]


def test_a_point_is_dragged_added_and_removed_and_each_is_undone():
    live = points_lab(clicks(value=[(1, 1, 1), (2, 2)], classes="ab"))
    seen = [places(live)]
    drag(live, "points 1", (3, 3), (4, 5))
    seen.append(places(live))
    send(live, do="click", at=spot(live, 8, 9))
    seen.append(places(live))
    send(live, do="remove", name="points 2")
    seen.append(places(live))
    press(live.controls["points"], "Clear")
    assert seen[1:] == [
        [(4, 5, 1), (2, 2, 0)],
        [(4, 5, 1), (2, 2, 0), (8, 9, 0)],
        [(4, 5, 1), (8, 9, 0)],
    ]
    assert places(live) == []
    for earlier in reversed(seen):
        press(live.controls["points"], "Undo")
        assert places(live) == earlier
    press(live.controls["points"], "Undo")
    assert places(live) == seen[0]


def test_undo_brings_back_the_points_that_a_reset_took():
    live = points_lab(clicks(value=[(1, 1)]))
    drag(live, "points 1", (4, 5))
    for _ in range(2):
        live.reset()
    press(live.controls["points"], "Undo")
    assert places(live) == [(4, 5, 0)]


def test_a_lab_that_fails_without_points_takes_clicks_and_keeps_no_rings():
    @lab(points=clicks())
    def needy(axes, points):
        axes.set(xlim=(0, 10), ylim=(0, 10))
        draggable(axes, "the top", dict, y=5)
        return points.X.max()

    assert [zone["takes"] for zone in needy.screen.frame["zones"]] == ["click"]
    send(needy, do="click", at=spot(needy, 2, 3))
    assert (places(needy), needy.frame.error) == ([(2, 3, 0)], None)
    press(needy.controls["points"], "Clear")
    assert (needy.frame.stale, grips_of(needy)) == (True, {})


def test_a_point_cannot_be_lost_outside_its_panel():
    live = points_lab(clicks(value=[(1, 1)]))
    drag(live, "points 1", (-50, 50))
    assert places(live) == [(0, 10, 0)]
    assert list(grips_of(live)) == ["points 1"]


@pytest.mark.parametrize(
    "control", [lambda v: clicks(value=v, keep=1), lambda v: handles(value=v)]
)
def test_a_point_that_the_lab_needs_cannot_be_removed(control):
    live = points_lab(control([(1, 1)]))
    send(live, do="remove", name="points 1")
    drag(live, "points 1", (5, 6))
    assert places(live) == [(5, 6, 0)]


def test_handles_take_no_clicks():
    live = points_lab(handles(value=[(1, 1)]))
    send(live, do="click", at=spot(live, 5, 5))
    assert (places(live), live.screen.frame["zones"]) == ([(1, 1, 0)], [])


def test_a_gesture_on_something_that_has_gone_does_nothing():
    live = points_lab(clicks(value=[(1, 1)]))
    drag(live, "points 2", (5, 5), (6, 6))
    send(live, do="remove", name="points 2")
    assert (places(live), live.frames_drawn) == ([(1, 1, 0)], 1)


@pytest.mark.parametrize(
    ("control", "to", "value"),
    [
        (lambda: slider(1, 8), 3.6, 4),
        (lambda: slider(1, 8), 9.5, 8),
        (lambda: slider(0.1, 9, step=0.1), 0.33, 0.3),
        (lambda: log_slider(0.1, 10), 5.2, 5),
        (lambda: choice([2, 5, 7]), 5.9, 5),
    ],
)
def test_a_threshold_moves_its_control_to_the_nearest_value(control, to, value):
    @lab(limit=control())
    def threshold(axes, limit):
        axes.set(xlim=(0, 10), ylim=(1, 100), yscale="log")
        axes.axvline(limit)
        draggable(axes, "the limit", lambda x, y: dict(limit=x), x=limit)

    drag(threshold, "the limit", (to, 10))
    assert (threshold.values["limit"], threshold.frame.error) == (value, None)
    ends = [*spot(threshold, value, 1), *spot(threshold, value, 100)]
    assert grips_of(threshold)["the limit"] == pytest.approx(ends, abs=0.002)


def test_only_what_shows_of_a_line_or_a_point_can_be_dragged():
    @lab(b=slider(-20, 20, value=5))
    def line(axes, b):
        axes.set(xlim=(0, 10), ylim=(0, 10))
        draggable(axes, "line", lambda x, y: dict(b=y - x), x=[-30, 30], y=[b - 30, b + 30])
        draggable(axes, "level", lambda x, y: dict(b=y), y=b)
        draggable(axes, "dot", lambda x, y: dict(b=y), x=1, y=b)
        draggable(axes, "nowhere", lambda x, y: {}, x=np.nan, y=1)

    assert grips_of(line) == {
        "line": pytest.approx([*spot(line, 0, 5), *spot(line, 5, 10)], abs=0.002),
        "level": pytest.approx([*spot(line, 0, 5), *spot(line, 10, 5)], abs=0.002),
        "dot": pytest.approx(spot(line, 1, 5), abs=0.002),
    }
    drag(line, "line", (8, 1))
    assert (line.values["b"], list(grips_of(line))) == (-7, ["line"])
    line.set(b=15)
    assert grips_of(line) == {}


def test_axes_that_rescale_do_not_run_away_from_a_drag():
    @lab(points=clicks(value=[(0, 0), (10, 10)]))
    def rescaling(axes, points):
        axes.plot(*points.X.T, "o")

    at = spot(rescaling, 5, 5)
    for first in (True, False, False):
        send(rescaling, do="drag", name="points 2", at=at, first=first)
    assert places(rescaling)[1] == (5, 5, 0)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (lambda x, y: 1 / 0, "ZeroDivisionError"),
        (lambda x, y: x, "must return a dict"),
        (lambda x, y: dict(j=x), "no control 'j'"),
    ],
)
def test_a_fault_in_a_move_is_the_labs_message(move, message):
    @lab(k=slider(0, 9))
    def faulty(axes, k):
        draggable(axes, "it", move, 0.5, 0.5)

    drag(faulty, "it", (0.2, 0.2))
    assert message in faulty.frame.message
    faulty.set(k=1)
    assert faulty.frame.message == ""


def test_mistakes_in_declaring_are_named():
    @lab(k=slider(0, 1))
    def careless(axes, k):
        draggable(axes, "it", dict, x=[1, 2, 3] if k else 1)
        draggable(axes, "it", dict, x=2)

    assert "Two things to drag are named 'it'" in careless.frame.message
    careless.set(k=1)
    assert "give x, or y, or both" in careless.frame.message
    with pytest.raises(InputError, match="on panel 2, but the lab has 1"):
        points_lab(clicks(panel=2))
    with pytest.raises(InputError, match="The label comes first"):
        handles([(1, 1)])
    with pytest.raises(InputError, match="a list of points"):
        handles(value=(1, 1))


def sketch_lab():
    @lab(ink=pad(), at=pointer(panel=1), panels=2, presets={"dot": dict(ink=[[(1, 1)]])})
    def sketch(left, right, ink, at):
        for axes in (left, right):
            axes.set(xlim=(0, 10), ylim=(0, 10))
            axes.plot(5, 5, "x")
        left.plot(*ink.path.T, marker=".")
        plots.ring(right, at or [])

    return sketch


def test_a_pad_keeps_each_stroke_whole():
    live = sketch_lab()
    for stroke in ([(1, 1), (2, 3), (20, 4)], [(7, 7)]):
        spots = [spot(live, *point) for point in stroke]
        for length in range(1, len(spots) + 1):
            send(live, do="stroke", spots=spots[:length], first=length == 1)
    send(live, do="stroke", spots=[spot(live, 5, 5, panel=1)], first=True)
    assert live.values["ink"].X.round(2).tolist() == [[1, 1], [2, 3], [10, 4], [7, 7]]
    assert np.isnan(live.values["ink"].path[:, 0]).nonzero()[0].tolist() == [3, 5]
    press(live.controls["ink"], "Undo")
    assert [len(stroke) for stroke in live.values["ink"]] == [3]


@pytest.mark.parametrize("room", [Room(), Room(300, dark=True)])
def test_pointing_changes_the_picture_and_leaves_the_preset_lit(room):
    live = sketch_lab()
    send(live, do="fit", **vars(room))
    live.choose("dot")
    before = live.frame
    send(live, do="point", at=spot(live, 2, 8, panel=1))
    assert live.values["at"] == pytest.approx((2, 8))
    assert (live.frame != before, live.screen.frame["preset"]) == (True, 0)
    send(live, do="point", at=spot(live, 2, 8))
    assert live.frame == before


def test_the_sweep_drives_them_and_finds_a_grip_that_does_nothing():
    for live in (sketch_lab(), points_lab(handles(value=[(1, 1), (2, 2)]))):
        assert sweep(live, live.frame) == []

    @lab(k=slider(0, 9))
    def stuck(axes, k):
        axes.plot([0, k, 3])
        draggable(axes, "it", lambda x, y: {}, 1, k)

    assert sweep(stuck, stuck.frame) == ["stuck: dragging it changes nothing"]
