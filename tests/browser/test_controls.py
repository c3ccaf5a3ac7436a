"""A lab's ipywidgets controls in the page: what they send, typed numbers, and their keys."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import jupyter
from tests.browser.jupyter import ask, each_output, traffic
from tests.notebooks import ROOT

LAB = """
import ipywidgets as widgets
from mlcourse.labs import *

def train(rate):
    return range(4 if rate > 0.3 else 99)

@lab(
    rate=log_slider(0.001, 1, value=0.16, zero=True),
    weight=slider(-2, 2, value=-1.5, step=0.05),
    count=slider(5, 100, value=22, step=5),
    fine=widgets.FloatSlider(0.15, min=-0.3, max=0.7, step=0.01),
    power=widgets.FloatLogSlider(3, min=-2, max=2, step=1),
    span=widgets.IntRangeSlider(value=(-6, 2), min=-9, max=9, continuous_update=False),
    size=widgets.SelectionSlider(options=["small", "large"]),
    run=timeline(train, 60),
    presets={"cut": dict(rate=1, weight=0.123), "whole": dict(count=33, fine=0.07, power=7)},
    height=100,
)
def every(axes, rate, weight, count, fine, power, span, size, run):
    return f"{rate} {weight} {count} {fine} {power} {span} {size} {run[-1]}"
"""
FIRST = "0.16 -1.5 22 0.15 3.0 (-6, 2) small 60"


@pytest.fixture(scope="module")
def page(jupyterlab):
    with jupyterlab.open([LAB, "1"]) as page:
        yield page


@pytest.fixture
def lab(page):
    (lab,) = each_output(page)
    yield lab
    lab.get_by_role("button", name="Reset").click()
    expect(lab.locator(".mlcourse-readout")).to_have_text(FIRST)


def number_beside(lab, name):
    return lab.locator(f".widget-slider:has(label:text-is('{name}')) [contenteditable]")


def cells(page):
    return page.evaluate("jupyterapp.shell.currentWidget.model.cells.length")


def test_nothing_that_the_kernel_sets_comes_back(page, lab):
    readout, sent = lab.locator(".mlcourse-readout"), traffic(page)["values"]
    expect(readout).to_have_text(FIRST)  # some of these lie between two steps
    lab.get_by_role("button", name="cut").click()
    expect(readout).to_have_text("1.0 0.123 22 0.15 3.0 (-6, 2) small 3")
    expect(number_beside(lab, "weight")).to_have_text("0.123")
    lab.get_by_role("button", name="whole").click()
    expect(readout).to_have_text("0.16 -1.5 33 0.07 7.0 (-6, 2) small 60")
    expect(number_beside(lab, "step")).to_have_text("60")
    # A new end and a value beyond the old one, in one message and in the worse order.
    update = dict(method="update", state=dict(value=150, max=200))
    ask(page, f"every.controls['count'].comm.send({update})")
    expect(lab.get_by_role("slider", name="count")).to_have_attribute("aria-valuenow", "150.0")
    ask(page, "every.controls['count'].send_state()")
    assert traffic(page)["values"] == sent


def test_a_move_sends_a_round_number(page, lab):
    for step in range(1, 8):
        lab.get_by_role("slider", name="fine").press("ArrowLeft")
        expect(lab.locator(".mlcourse-readout")).to_contain_text(f" {(15 - step) / 100} ")


@pytest.mark.parametrize(("name", "sends"), [("weight", True), ("span", False)])
def test_only_a_continuous_slider_sends_while_it_is_held(page, lab, name, sends):
    handle, before = lab.get_by_role("slider", name=name).last, traffic(page)["values"]
    handle.hover()
    page.mouse.down()
    page.mouse.move(1300, 300, steps=3)
    assert (traffic(page)["values"] > before) == sends
    page.mouse.up()
    expect(lab.locator(".mlcourse-readout")).to_contain_text(" 2.0 " if sends else "(-6, 9)")


def test_a_drags_last_value_is_not_overtaken_while_the_kernel_is_busy(page, lab):
    sleep = "{code: '__import__(\"time\").sleep(3)', silent: true}"
    page.evaluate(f"void {jupyter.SESSION}.session.kernel.requestExecute({sleep})")
    jupyter.drag(page, lab.get_by_role("slider", name="weight"))
    lab.get_by_role("button", name="Reset").click()
    jupyter.settled(page)
    expect(lab.locator(".mlcourse-readout")).to_have_text(FIRST)


@pytest.mark.parametrize("key", ["Enter", "Tab"])
@pytest.mark.parametrize(
    ("name", "typed", "shown", "held", "note"),
    [
        ("rate", "0.5", "0.5", 0.5, ""),
        ("rate", "1e-2", "0.01", 0.01, ""),
        ("rate", "0", "0", 0, ""),
        ("rate", "0,3", "0.32", 0.32, "Nearest to 0,3 is"),
        ("rate", "10", "1", 1, "Nearest to 10 is"),
        ("rate", "", "0.16", 0.16, "Cannot read “”"),
        ("weight", "−0.5", "−0.50", -0.5, ""),
        ("weight", " -0,15 ", "−0.15", -0.15, ""),
        ("weight", "0.33", "0.35", 0.35, "Nearest to 0.33 is"),
        ("weight", "-1e999", "−2.00", -2, "Nearest to -1e999 is"),
        ("weight", "1.2.3", "−1.50", -1.5, "Cannot read “1.2.3”"),
        ("weight", "<b>1</b>", "−1.50", -1.5, "Cannot read “<b>1</b>”"),
        ("count", "22", "22", 22, ""),
        ("count", "48.9", "50", 50, "Nearest to 48.9 is"),
        ("count", "1,000", "22", 22, "Cannot read “1,000”"),
        ("power", "0,1", "0.100", 0.1, ""),
        ("power", "-4", "0.0100", 0.01, "Nearest to -4 is"),
        ("span", "−5 – −3", "−5 – −3", [-5, -3], ""),
        ("span", "4 - 7", "4 – 7", [4, 7], ""),
        ("span", "4", "−6 – 2", [-6, 2], "Cannot read “4”"),
        ("size", "large", "large", "large", ""),
        ("size", "3", "small", "small", "Cannot read “3”"),
    ],
)
def test_a_typed_number_is_used_or_visibly_refused(
    page, lab, key, name, typed, shown, held, note
):
    lab.evaluate("lab => lab.querySelectorAll('.mlcourse-note').forEach(note => note.remove())")
    number = number_beside(lab, name)
    # The note goes after a while, so read it as it comes.
    number.evaluate(
        """number => { window.noted = ''; new MutationObserver(() => { noted ||=
        number.parentElement.querySelector('[role=alert]')?.innerText ?? '' }
        ).observe(number.parentElement, {childList: true}) }"""
    )
    number.fill(typed)
    number.press(key)
    expect(number).to_have_text(shown)
    assert page.evaluate("noted") == note
    traffic(page)
    assert ask(page, f"every.controls[{name!r}].value") == held


def test_shortcuts_reach_the_notebook_and_other_keys_do_not(page, lab):
    saved = "!jupyterapp.shell.currentWidget.model.dirty"
    controls = [lab.get_by_role("button", name="Reset"), lab.get_by_role("slider", name="rate")]
    for control in [*controls, number_beside(lab, "rate")]:
        for key in ["b", "a", "x", "Shift+M", "Shift+ArrowDown", "ArrowDown", "Escape"]:
            control.press(key)
        expect(control).to_be_focused()
        page.evaluate("jupyterapp.shell.currentWidget.model.dirty = true")
        control.press("ControlOrMeta+s")
        page.wait_for_function(saved)
        assert cells(page) == 2


def test_every_class_of_ipywidgets_that_we_name_is_still_in_use(jupyterlab):
    files = (ROOT / "mlcourse" / "labs" / "page").iterdir()
    text = "".join(file.read_text() for file in files)
    named = set(re.findall(r"\.((?:widget|jupyter|noUi)-[\w-]+)", text))
    named.remove("jupyter-widgets-disconnected")  # see test_day.py
    assert {"noUi-handle", "widget-readout"} <= named
    others = """
@lab(a=toggle(), b=clicks(classes="xy"), c=widgets.Button(), d=slider(0, 1),
     e=widgets.SelectMultiple(), f=widgets.HTML(), g=widgets.Text(), h=choice("xy"))
def others(axes, a, b, c, d, e, f, g, h): pass"""
    with jupyterlab.open([LAB.partition("def")[0] + others]) as page:
        for name in named:
            expect(
                page.locator(f".mlcourse-lab.{name}, .mlcourse-lab .{name}")
            ).not_to_have_count(0)


def test_a_control_has_its_name_and_its_keys_from_the_moment_it_shows(jupyterlab):
    """Timers are slowed, and the notebook takes keys on their way down, as Notebook 7 does."""
    with jupyterlab.open([LAB, "1"], run=False) as page:
        page.evaluate(
            """() => {
            const takeShortcut = event => jupyterapp.commands.processKeydownEvent(event);
            document.addEventListener('keydown', takeShortcut, true);
            const later = setTimeout;
            window.setTimeout = (action, ms = 0, ...rest) => later(action, ms + 300, ...rest);
            const controls = '.mlcourse :is(button, [role=slider])';
            window.nameless = 0;
            const look = () => {
                for (const el of document.querySelectorAll(controls)) {
                    if (!el.checkVisibility({visibilityProperty: true})) continue;
                    nameless += !el.textContent && !el.ariaLabel;
                    if (el.textContent !== 'Reset') continue;
                    el.focus();
                    el.dispatchEvent(new KeyboardEvent('keydown',
                        {key: 'b', keyCode: 66, bubbles: true, cancelable: true}));
                    window.pressed = (window.pressed ?? 0) + 1;
                }
                if (!(window.pressed > 30)) requestAnimationFrame(look);
            };
            look();
            }"""
        )
        jupyter.command(page, "notebook:run-cell")
        page.wait_for_function("window.pressed > 30", timeout=90_000)
        assert (cells(page), page.evaluate("nameless")) == (2, 0)
        handle = page.get_by_role("slider", name="count")
        for key in ["ArrowDown", "ArrowDown", "ArrowUp"]:
            handle.press(key)
        expect(page.locator(".mlcourse-readout")).to_contain_text(" 15 ")
        expect(handle).to_be_focused()


def test_controls_from_an_earlier_cell_outlive_their_labs(jupyterlab):
    earlier = "from mlcourse.labs import *\nkept = dict(a=slider(0, 9), b=slider(0, 9))"
    labs = "".join(f"@lab(k=kept['{k}'])\ndef {k}(axes, k): return k\n" for k in "ab")
    with jupyterlab.open([earlier, labs]) as page:
        for count in "12":
            page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
            jupyter.command(page, "notebook:run-cell")
            expect(page.locator(".mlcourse-lab img")).to_have_count(2)
            for lab in each_output(page):
                lab.get_by_role("slider", name="k").press("ArrowRight")
                expect(lab.locator(".mlcourse-readout")).to_have_text(count)
