"""Dragging, pointing and drawing, by mouse, finger and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import ask, each_output

LAB = """
from mlcourse.labs import *

@lab(points=clicks(value=[(2, 2)]), limit=slider(0, 10, value=8), ink=pad(panel=1),
     at=pointer(), panels=2, height=300)
def board(left, right, points, limit, ink, at):
    for axes in (left, right):
        axes.set(xlim=(0, 10), ylim=(0, 10))
    left.plot(*points.X.T, "o")
    left.axvline(limit)
    draggable(left, "the limit", lambda x, y: dict(limit=x), x=limit)
    right.plot(*ink.path.T)
    whole = lambda X: " ".join(f"{x:.0f},{y:.0f}" for x, y in X)
    ends = whole(point for stroke in ink for point in (stroke[0], stroke[-1]))
    return f"points {whole(points.X)}; limit {limit}; ink {ends}; at {whole([at] * bool(at))}."
"""


@pytest.fixture(scope="module")
def page(jupyterlab):
    with jupyterlab.open([LAB, "print('\\n' * 99)"], has_touch=True) as page:
        yield page


@pytest.fixture
def lab(page):
    (lab,) = each_output(page)
    yield lab
    page.mouse.move(0, 0)
    lab.get_by_role("button", name="Reset").click()
    says(lab, "points 2,2; limit 8; ink ; at .")


def says(lab, text):
    expect(lab.locator(".mlcourse-readout")).to_contain_text(text)


def pixel(lab, x, y, takes="click"):
    box = lab.locator(f"[data-takes={takes}]").bounding_box()
    return box["x"] + x / 10 * box["width"], box["y"] + (1 - y / 10) * box["height"]


def by_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=8)
    page.mouse.up()


def by_finger(page, start, end):
    session = page.context.new_cdp_session(page)
    for i, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        x, y = (a + (b - a) * i / 8 for a, b in zip(start, end, strict=True))
        session.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [dict(x=x, y=y)]}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("move", [by_mouse, by_finger])
def test_drag_add_remove_and_draw(page, lab, move):
    top = lab.bounding_box()["y"]
    move(page, pixel(lab, 2, 2), pixel(lab, 4, 9))
    says(lab, "points 4,9;")
    move(page, pixel(lab, 8, 1), pixel(lab, 6.2, 3))
    says(lab, "limit 6;")
    by_mouse(page, pixel(lab, 1, 5), pixel(lab, 3, 5))  # it misses every ring, and adds nothing
    move(page, pixel(lab, 1, 9, "stroke"), pixel(lab, 7, 2, "stroke"))
    says(lab, "ink 1,9 7,2;")
    assert lab.bounding_box()["y"] == top
    tap = page.mouse.click if move is by_mouse else page.touchscreen.tap
    tap(*pixel(lab, 1, 1))
    says(lab, "points 4,9 1,1;")
    says(lab, "at 1,1.")
    first = pixel(lab, 4, 9)
    tap(*first)
    tap(*first)
    says(lab, "points 1,1;")


def test_a_finger_beside_the_rings_scrolls_the_page(page, lab):
    top = lab.bounding_box()["y"]
    by_finger(page, pixel(lab, 5, 1), pixel(lab, 5, 9))
    page.wait_for_function("([lab, top]) => lab.getBoundingClientRect().y < top - 50",
                           arg=[lab.element_handle(), top])  # fmt: skip
    assert ask(page, "board.values['points']") == [[2, 2, 0]]


def test_the_cursor_says_what_can_be_done_and_pointing_ends_on_leaving(page, lab):
    cursor = "([x, y]) => getComputedStyle(document.elementFromPoint(x, y)).cursor"
    spots = [pixel(lab, *point) for point in [(2, 2), (8, 1), (5, 8)]]
    assert [page.evaluate(cursor, at) for at in spots] == ["grab", "ew-resize", "crosshair"]
    page.mouse.move(*spots[2])
    says(lab, "at 5,8.")
    page.mouse.move(*pixel(lab, 5, 5, "stroke"))
    says(lab, "at .")


def test_the_keyboard_does_it_all(page, lab):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    lab.get_by_role("slider").press("Home")
    lab.get_by_role("application").focus()
    keys("Space", "Shift+ArrowUp")
    expect(lab.get_by_text("Arrows move points 1")).to_be_visible()
    says(lab, "points 2,4;")
    keys("Space", *["Shift+ArrowRight"] * 4, "Escape")
    says(lab, "limit 5;")
    keys("ArrowUp", "Enter")
    says(lab, "points 2,4 5,5; limit 5; ink ; at 5,5.")
    keys("Space", "Delete")
    says(lab, "points 5,5;")
    keys(*["Shift+ArrowRight"] * 10, "Enter", "Shift+ArrowUp", "Enter")
    says(lab, "ink 2,4 2,7;")
    assert page.locator(".jp-Cell").count() == 2
