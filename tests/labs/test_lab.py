import asyncio
import gc
import itertools
import threading
import weakref

import ipywidgets as widgets
import pytest
from threadpoolctl import threadpool_limits

from mlcourse import InputError, LinearRegression, LogisticRegression, plots
from mlcourse.exercises import whose_code
from mlcourse.labs import choice, clicks, lab, log_slider, slider, timeline
from mlcourse.labs.frame import THREADS
from tests.sweep import send


def line_lab(**controls):
    @lab(**controls or {"k": slider(0, 600)})
    def line(axes, k):
        axes.set_ylim(0, 600)
        axes.plot([0, k])
        return f"k = {k}"

    return line


def counting_lab(steps=10, length=None, **options):
    """A lab with a timeline, and the list of every state that was ever computed."""
    computed = []

    def train(rate):
        for step in itertools.islice(itertools.count(), length):
            computed.append(step)
            yield rate * step

    @lab(rate=slider(1, 9), width=slider(1, 5), run=timeline(train, steps, **options))
    def counting(axes, width, run):
        axes.plot(run, lw=width)
        return run[-1]

    return counting, computed


def press(live, text):
    (button,) = [b for b in live.timeline.children if b.description == text]
    button.click()


def test_lambda_includes_exactly_zero_and_small_values_stay_readable():
    control = log_slider(1e-6, 100, zero=True)
    assert (control.value, control.options[1], control.options[-1]) == (
        0,
        ("1e-06", 1e-6),
        ("100", 100),
    )
    assert slider(0.001, 0.01).readout_format == ".4f"


def test_any_ipywidgets_control_works():
    again = widgets.Button()

    @lab(title=widgets.Text("a"), again=again, size=choice({"small": 1, "large": 9}))
    def anything(axes, title, again, size):
        return f"{title} {again} {size}"

    again.click()
    anything.controls["size"].label = "large"
    assert anything.frame.readout == "a 1 9"


@pytest.mark.parametrize(
    ("control", "other"),
    [
        (widgets.FloatLogSlider(0.01, min=-4, max=0), 0.5),
        (widgets.Dropdown(options={"one": 1, "two": 2}), 2),
        (widgets.RadioButtons(options=["a", "b"]), "b"),
        (widgets.IntRangeSlider(), (1, 2)),
        (widgets.SelectMultiple(options=[1, 2]), (1, 2)),
        (choice([(4,), (4, 4)]), (4, 4)),
    ],
)
def test_presets_and_reset_work_on_any_control(control, other):
    @lab(k=control, presets={"other": {"k": other}})
    def anything(axes, k):
        return k

    first = anything.frame.readout
    anything.choose("other")
    assert anything.frame.readout == str(other)
    anything.reset()
    assert anything.frame.readout == first


def test_a_preset_sets_everything_in_one_frame_and_reset_undoes_it():
    @lab(a=slider(0, 5), b=slider(0, 5), presets={"high a": {"a": 5}})
    def two(axes, a, b):
        axes.plot([a, b])
        return f"{a} {b}"

    first = two.frame
    two.set(b=3)
    two.widget.children[0].children[0].click()
    assert (two.frame.readout, two.frames_drawn) == ("5 0", 3)
    two.widget.children[0].children[-1].click()
    assert two.frame == first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": slider(0, 5), "presets": {"p": {"k": 2.5}}}, "not 2.5"),
        ({"k": slider(0, 5), "height": slider(0, 5)}, "option height"),
        ({"k": 3}, "must be a control"),
        ({"k": slider(0, 5), "j": slider(0, 5)}, "no argument for the control 'j'"),
        ({"k": slider(0, 5), "presets": {"p": {"k": 6}}}, "from 0 to 5, not 6"),
        ({"k": slider(0, 5), "presets": {"p": {"j": 1}}}, "no control 'j'"),
        ({"k": log_slider(1, 10), "presets": {"p": {"k": 7}}}, "cannot be set to 7"),
    ],
)
def test_mistakes_in_declaring_a_lab_are_named(options, message):
    with pytest.raises(InputError, match=message):
        line_lab(**options)


def test_a_burst_of_changes_draws_once_with_the_last_value(monkeypatch):
    live = line_lab()
    monkeypatch.setitem(live.set.__globals__, "DRAG_SECONDS", 1e9)  # on a machine of any speed

    async def drag():
        for k in range(1, 51):
            live.controls["k"].value = k
        await asyncio.sleep(0.001)

    asyncio.run(drag())
    assert (live.frames_drawn, live.frame.readout) == (2, "k = 50")


def test_an_error_keeps_the_picture_and_clears_on_the_next_good_value():
    @lab(k=slider(0, 2))
    def fragile(axes, k):
        axes.plot([0, 1 / (1 - k)])

    good = fragile.frame
    fragile.set(k=1)
    shown = fragile.screen.frame
    assert shown["message"].startswith("ZeroDivisionError")
    assert "1 / (1 - k)" in shown["traceback"]
    assert (fragile.frame.image, shown["stale"]) == (good.image, True)
    fragile.set(k=0)
    assert fragile.frame == good


def test_divergence_is_the_labs_message():
    @lab(learning_rate=log_slider(0.1, 10))
    def fit(axes, learning_rate):
        model = LinearRegression(solver="descent", learning_rate=learning_rate)
        axes.plot(model.fit([0, 1], [1, 3]).history_)

    for _ in range(2):
        fit.set(learning_rate=10)
        assert "diverged" in fit.screen.frame["message"]
        fit.reset()
        assert fit.screen.frame["message"] == ""


def test_clicks_arrive_in_data_coordinates_and_too_few_give_a_hint():
    @lab(points=clicks(classes=["a", "b"], panel=1), panels=2)
    def classify(unused, axes, points):
        axes.set(xlim=(10, 20), ylim=(1, 100), yscale="log")
        plots.points(axes, points.X, points.y)
        LogisticRegression().fit(points.X, points.y)

    def click_at(*point):
        to_picture = (
            classify.canvas.panels[1].axes.transData - classify.canvas.figure.transFigure
        )
        send(classify, do="click", at=to_picture.transform(point).tolist())

    send(classify, do="click", at=[0.25, 0.5])  # the other panel
    assert "empty" in classify.screen.frame["message"]
    click_at(12, 10)
    shown = classify.screen.frame
    assert ("another class" in shown["message"], shown["traceback"], shown["stale"]) == (
        True,
        "",
        False,
    )
    classify.controls["points"].children[1].value = "b"
    click_at(19, 50)
    assert list(classify.values["points"]) == [
        pytest.approx(p) for p in [(12, 10, 0), (19, 50, 1)]
    ]
    assert classify.frame.message == ""
    classify.controls["points"].children[2].click()
    assert len(classify.values["points"]) == 1


def test_a_timeline_opens_at_the_end_keeps_its_place_and_never_retrains_to_go_back():
    live, computed = counting_lab()
    assert live.frame.readout == "10"
    for text in ("Back", "Back", "Start", "Next", "Next", "Next"):
        press(live, text)
    live.set(width=3)
    assert (live.frame.readout, len(computed)) == ("3", 11)
    live.set(rate=2)
    assert (live.frame.readout, len(computed)) == ("6", 15)
    live.timeline.children[-1].value = 7
    assert live.frame.readout == "14"


def test_a_restarting_timeline_trains_only_as_it_plays():
    live, computed = counting_lab(steps=7, restart=True, per_second=120)
    assert computed == [0]
    press(live, "Play")
    seen = []
    while live.screen.frame["next_in"] is not None:
        send(live, do="tick", after=live.frames_drawn - 1)  # a late request is ignored
        send(live, do="tick", after=live.frames_drawn)
        seen.append((live.frame.readout, len(computed)))
    assert seen == [("2", 3), ("4", 5), ("6", 7), ("7", 8)]
    live.set(rate=5)
    assert live.frame.readout == "0"


def test_pause_ignores_a_request_that_was_on_its_way():
    live, _ = counting_lab()
    press(live, "Play")
    asked = live.frames_drawn
    press(live, "Pause")
    send(live, do="tick", after=asked)
    assert (live.frame.readout, live.screen.frame["next_in"]) == ("0", None)


def test_a_short_run_ends_the_timeline_early():
    live, _ = counting_lab(length=4)
    assert live.timeline.children[-1].max == 3
    press(live, "Back")
    assert live.frame.readout == "2"


def test_a_run_of_one_state_can_be_played_and_scrubbed_and_stays_at_rest():
    @lab(run=timeline(lambda: ["only"], 5))
    def still(axes, run):
        return run[-1]

    play, *_, scrubber = still.timeline.children
    play.click()
    drawn = still.frames_drawn
    scrubber.value = 1
    still.set()  # which draws if anything is left to draw
    assert (scrubber.value, still.timeline.playing, still.frames_drawn) == (0, False, drawn)


def test_a_long_run_is_shown_while_it_catches_up(monkeypatch):
    live, _ = counting_lab(restart=True)
    monkeypatch.setitem(live.set.__globals__, "TRAINING_SECONDS", -1)  # one state a frame
    live.timeline.forget()

    async def scrub():
        live.timeline.children[-1].value = 3
        await asyncio.sleep(0.001)

    asyncio.run(scrub())
    seen = [live.frame.readout]
    while live.screen.frame["next_in"] == 0:
        send(live, do="tick", after=live.frames_drawn)
        seen.append(live.frame.readout)
    assert seen == ["0", "1", "2", "3"]


def test_a_run_that_raises_stops_playing_and_recovers():
    def train():
        yield from (0, 1)
        raise RuntimeError("broken")

    @lab(run=timeline(train, 5, restart=True))
    def broken(axes, run):
        return run[-1]

    press(broken, "Play")
    for _ in range(2):
        send(broken, do="tick", after=broken.frames_drawn)
    assert (broken.frame.message, broken.timeline.playing) == ("RuntimeError: broken", False)
    press(broken, "Back")
    assert (broken.frame.readout, broken.frame.message) == ("1", "")


def test_running_a_cell_again_frees_the_old_lab():
    shared, old = slider(0, 600), []
    for _ in range(25):
        live = line_lab(k=shared)
        old.append(weakref.ref(live))
    gc.collect()
    assert [ref() for ref in old] == [None] * 24 + [live]
    shared.value = 5
    assert live.frames_drawn == 2


def test_a_control_from_another_cell_keeps_its_default_when_its_lab_is_run_again():
    control = slider(0, 600, value=7)
    line_lab(k=control).set(k=300)
    again = line_lab(k=control)
    assert again.values["k"] == 300
    again.reset()
    assert again.values["k"] == 7


def test_running_a_cell_again_leaves_no_widget_open():
    cell = """
named = slider(0, 5)
@lab(a=named, b=log_slider(1, 9), c=choice("xy"), d=widgets.Text(), e=widgets.Button(),
     f=clicks(classes="xy"), g=whose_code("assign"), h=timeline(lambda: [0], 5))
def first(axes, a, b, c, d, e, f, g, h): pass
named_later = slider(0, 5)
@lab(a=named, b=named_later)
def second(axes, a, b): pass
"""
    names, opened = globals() | {"whose_code": whose_code}, []
    for _ in range(4):
        exec(cell, names)
        opened.append(len(widgets.Widget.get_manager_state()["state"]))
    assert opened == opened[:1] * 4


def test_a_control_stays_open_for_as_long_as_anything_uses_it():
    kept, names = {"k": slider(0, 600)}, globals() | {"shown": widgets.HBox([slider(0, 9)])}
    cell = "@lab(k={})\ndef own(axes, k): return k".format
    exec(cell("shown.children[0]"), names)
    exec(cell("slider(0, 1)"), names)
    assert names["shown"].children[0].comm is not None
    line_lab(**kept)
    line_lab()
    assert kept["k"].comm is None
    assert line_lab(**kept).controls["k"].layout.comm is not None


def test_a_timeline_that_moves_to_a_new_lab_trains_again():
    run = timeline(lambda k: [k], 5)
    for k in (3, 4):

        @lab(k=slider(0, 9, value=k), run=run)
        def moved(axes, run):
            return run[-1]

        assert moved.frame.readout == str(k)


def test_reset_and_presets_put_back_the_class_and_reset_the_switch_too():
    @lab(added=clicks(classes="ab"), code=whose_code("assign"), presets={"any": {}})
    def choosy(axes, added, code):
        pass

    classes, switch = choosy.controls["added"].children[1], choosy.controls["code"].buttons
    for undo, whose in ((lambda: choosy.choose("any"), 1), (choosy.reset, 0)):
        classes.index = switch.index = 1
        undo()
        assert (classes.index, switch.index) == (0, whose)


def test_the_page_is_never_sent_a_step_beyond_the_end(monkeypatch):
    @lab(length=slider(1, 99, value=99), run=timeline(lambda length: range(length), 60))
    def cut(axes, run):
        pass

    scrubber, page = cut.timeline.children[-1], {"value": 60, "max": 60}

    def receive(data, buffers):
        for name, value in sorted(data["state"].items(), reverse=True):  # value before max
            page[name] = value
            beyond.append(page["value"] > page["max"])

    beyond = []
    monkeypatch.setattr(scrubber.comm, "send", receive)
    for length, end in ((4, 3), (99, 60), (1, 1), (30, 29)):
        cut.set(length=length)
        assert (page["max"], scrubber.disabled) == (end, length == 1)
    assert not any(beyond)


def test_a_slider_shows_a_value_between_its_steps():
    control = slider(0, 1, value=0.123, step=0.1)
    assert control.readout_format == ".3f"
    control.value = 0.1 + 0.2
    assert control.readout_format == ".1f"


def test_frames_leave_nothing_behind():
    live, counts = line_lab(), []
    for _ in range(2):
        for k in range(1, 251):
            live.set(k=k)
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert live.frames_drawn == 501
    assert counts[1] - counts[0] < 100


def test_an_old_timeline_stops_playing():
    old, _ = counting_lab()
    press(old, "Play")
    counting_lab()
    assert not old.timeline.playing


def test_two_threads_never_mix_their_frames():
    live, wrong = line_lab(), []
    expected = {}
    for k in (100, 500):
        live.set(k=k)
        expected[live.frame.readout] = live.frame.image
    live.screen.observe(
        lambda _: expected[live.frame.readout] == live.frame.image or wrong.append(1), "frame"
    )
    threads = [
        threading.Thread(target=lambda: [live.set(k=k) for k in [100, 500] * 15])
        for _ in range(2)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not wrong
    assert live.frames_drawn > 30


@pytest.mark.skipif(not THREADS.info(), reason="this NumPy has no threads to limit")
def test_a_frame_uses_one_thread_and_gives_the_others_back():
    def threads():
        return {library["num_threads"] for library in THREADS.info()}

    with threadpool_limits(2):

        @lab(k=slider(0, 1, value=1))
        def counting(axes, k):
            return threads(), 1 / k

        assert counting.frame.readout == "({1}, 1.0)"
        counting.set(k=0)
        assert counting.frame.error
        assert threads() == {2}
