"""A seeded random walk over every ★ lab. Whenever it rests, the page must tell the truth.

WALK_RESTS=40 WALK_SEEDS=4,5 walks further, and elsewhere. A seed is the kernel's hash seed too.
"""

import json
import os
import random

import pytest
from playwright.sync_api import expect

from tests.browser import jupyter, stars

RESTS = int(os.environ.get("WALK_RESTS", 6))
SEEDS = os.environ.get("WALK_SEEDS", "1,2,3").split(",")
SHOWN = """lab => [...lab.querySelectorAll(
    '.widget-slider, select, input[type=checkbox], .widget-toggle-buttons')].map(el => {
    const handle = el.querySelector('[role=slider]');
    const chosen = (all, test) => [...all].flatMap((one, i) => test(one) ? [i] : []);
    if (handle) return { number: el.querySelector('[contenteditable]').textContent,
        place: +handle.ariaValueNow, end: +handle.ariaValueMax };
    if (el.matches('input')) return el.checked;
    if (el.matches('select')) return chosen(el.options, option => option.selected);
    return chosen(el.querySelectorAll('button'), button => button.matches('.mod-active'));
})"""


@pytest.fixture(scope="module", params=SEEDS)
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def page(browser, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONHASHSEED", seed)
        with jupyter.jupyterlab(browser) as server, server.open([stars.SETUP]) as page:
            assert jupyter.ask(page, "__import__('os').environ['PYTHONHASHSEED']") == seed
            yield page


class Walker:
    """Each move returns what it did, or None if the lab has nothing to do it with."""

    def __init__(self, page, lab, chance):
        self.page, self.lab, self.chance = page, lab, chance

    def one_of(self, selector):
        found = self.lab.locator(selector).all()
        return self.chance.choice(found) if found else None

    def drag(self):
        if handle := self.one_of(".slider:not([disabled]) [role=slider]"):
            box, track = handle.bounding_box(), handle.locator("xpath=../..").bounding_box()
            places = [self.chance.uniform(-0.2, 1.2) for _ in range(self.chance.randint(1, 3))]
            y = box["y"] + box["height"] / 2
            self.page.mouse.move(box["x"] + box["width"] / 2, y)
            self.page.mouse.down()
            for place in places:
                self.page.mouse.move(track["x"] + place * track["width"], y, steps=3)
            self.page.mouse.up()
            return f"drag {handle.get_attribute('aria-label')} through {places}"

    def arrows(self):
        if handle := self.one_of("[role=slider]"):
            keys = self.chance.choices(["ArrowLeft", "ArrowRight", "Home", "End"], k=3)
            handle.focus()
            for key in keys:
                self.page.keyboard.press(key)
            return f"{keys} on {handle.get_attribute('aria-label')}"

    def type(self):
        if number := self.one_of("[contenteditable=true]"):
            text = self.chance.choice(["0", "3", "10", "0.3", "0,25", "−0.5", "1e9", "", "x"])
            key = self.chance.choice(["Enter", "Tab"])
            number.focus()
            for stroke in ["ControlOrMeta+a", "Backspace"]:
                self.page.keyboard.press(stroke)
            self.page.keyboard.insert_text(text)
            self.page.keyboard.press(key)
            return f"type {text!r} and {key}"

    def menu(self):
        if menu := self.one_of("select"):
            index = self.chance.randrange(menu.locator("option").count())
            menu.select_option(index=index)
            return f"option {index} of a menu"

    def press(self, selector):
        if button := self.one_of(selector):
            button.click()
            return f"press {button.inner_text().strip()}"

    def option(self):
        return self.press(".mlcourse-controls :is(button, input[type=checkbox])")

    def preset(self):
        return self.press(".mlcourse-presets button:not(:last-child)")

    def reset(self):
        return self.press(".mlcourse-presets button:last-child")

    def timeline(self):
        return self.press(".mlcourse-timeline button")

    def play(self):
        return self.press(".mlcourse-timeline button:text-matches('Play|Pause')")

    def click(self):
        if picture := self.one_of("[role=application]"):
            box, at = picture.bounding_box(), [self.chance.uniform(0.15, 0.8) for _ in "xy"]
            picture.click(position={"x": at[0] * box["width"], "y": at[1] * box["height"]})
            return f"click at {at}"

    def take_hold(self):
        self.rest()  # or the ring may be gone before it is reached
        if grip := self.one_of(".mlcourse-grip"):
            box = self.lab.locator("img").bounding_box()
            places = [[self.chance.uniform(-0.1, 1.1) for _ in "xy"] for _ in range(2)]
            grip.hover(force=True)
            self.page.mouse.down()
            for x, y in places:
                at = box["x"] + x * box["width"], box["y"] + y * box["height"]
                self.page.mouse.move(*at, steps=3)
            self.page.mouse.up()
            return f"drag a ring through {places}"

    def remove(self):
        self.rest()
        if grip := self.one_of(".mlcourse-grip[title*=remove]"):
            grip.dblclick(force=True)
            return "double-click a ring"

    def keys_on_picture(self):
        if picture := self.one_of("[role=application]"):
            usual = ["Space", "Space", "Shift+ArrowLeft", "ArrowUp", "Enter", "Delete"]
            keys = self.chance.choices(usual, k=4)
            picture.focus()
            for key in keys:
                self.page.keyboard.press(key)
            return f"{keys} on the picture"

    ON_PICTURE = (click, take_hold, take_hold, remove, keys_on_picture)
    BUTTONS = (preset, preset, preset, reset, timeline, play, *ON_PICTURE)
    MOVES = (*BUTTONS, drag, drag, arrows, type, type, menu, option)

    def do(self, moves):
        while not (done := self.chance.choice(moves)(self)):
            pass
        return done

    def rest(self):
        """Pause, and wait until neither side has more to say. Returns what the kernel holds."""
        for _ in range(500):
            before = jupyter.traffic(self.page)
            state = jupyter.ask(self.page, "stars.state_of(walked)")
            if state["playing"]:
                self.play()
            elif not state["drawing"] and jupyter.traffic(self.page) == before:
                return state
        raise AssertionError(f"the lab never rests: {state}")


def check(lab, state, name):
    for shown, held in zip(lab.evaluate(SHOWN), state["controls"], strict=True):
        if isinstance(held, dict):
            if not isinstance(held["number"], str):
                shown["number"] = json.loads(shown["number"].replace("−", "-") or "null")
            # A screen reader is told a slider's place to one decimal.
            held = held | {key: pytest.approx(held[key], abs=0.051) for key in ("place", "end")}
        assert shown == held
    assert lab.get_by_role("button", name="Pause").count() == 0

    fresh = stars.set_to(stars.fresh(name), state)
    assert lab.locator(".mlcourse-readout").text_content() == fresh.frame.readout
    assert lab.locator(".mlcourse-message").text_content() == fresh.frame.message
    assert fresh.screen.frame["traceback"] == ""
    lit = [text.strip() for text in lab.get_by_role("button", pressed=True).all_inner_texts()]
    assert lit == [p for i, p in enumerate(fresh.presets) if i == fresh.screen.frame["preset"]]
    if not fresh.frame.stale:
        expect(lab.locator("[data-draft]")).to_have_count(0)
        source = lab.locator("img").get_attribute("src")
        same_picture = source == fresh.screen.frame["image"]
        assert same_picture
        names = lab.locator(".mlcourse-grip").evaluate_all(
            "all => all.map(g => g.dataset.name)"
        )
        assert names == list(fresh.hand.grips)
        if fresh.timeline is not None:  # its slider comes last
            assert state["controls"][-1]["place"] == fresh.timeline.children[-1].value


@pytest.mark.parametrize("name", stars.STARS)
def test_walk(page, seed, name):
    jupyter.run_in_first_cell(page, f"walked = stars.fresh({name!r})\nwalked")
    lab = page.locator(".mlcourse-lab")
    expect(lab.get_by_role("button", name="Reset")).to_be_visible()
    walker = Walker(page, lab, random.Random(f"{name} {seed}"))
    first = walker.rest()
    assert first == stars.state_of(stars.fresh(name))
    for _ in range(RESTS):
        moves = walker.chance.choice([Walker.BUTTONS, Walker.MOVES, Walker.MOVES])
        before = jupyter.traffic(page)
        for _ in range(walker.chance.randint(1, 4)):
            print(walker.do(moves))  # shown if the test fails
        state = walker.rest()
        print("rest")
        check(lab, state, name)
        if moves is Walker.BUTTONS:  # no control was touched, so a value sent is an echo
            assert jupyter.traffic(page)["values"] == before["values"]

    walker.reset()
    state = walker.rest()
    check(lab, state, name)
    for control in stars.fresh(name).defaults:
        for kind in ("inputs", "values"):
            assert state[kind].get(control) == first[kind].get(control)


def test_every_lesson_has_a_lab_to_walk():
    assert {name[:2] for name in stars.STARS} == {path.stem[:2] for path in stars.LESSONS}
