"""Every lesson in real JupyterLab, copied alone to a folder with accents in its name."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import (
    CUT_OFF,
    changing_picture,
    command,
    drag,
    each_output,
    resize,
    settled,
)
from tests.notebooks import LESSONS

ROOM = 640  # the height that JupyterLab leaves for a notebook in a window of 1366 × 768


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_run_all_then_use_every_lab(jupyterlab, path):
    with jupyterlab.open(path) as page:
        used = 0
        for lab in each_output(page, ".mlcourse-lab"):
            use(page, lab)
            used += 1
        assert used > 0
        for width in (820, 390):
            resize(page, width, 1180)
            for lab in each_output(page):
                settled(page)
                assert lab.evaluate(CUT_OFF) == []
        outputs = page.evaluate(
            "jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap(c => c.outputs ?? [])"
        )
        assert [
            o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"
        ] == []


def use(page, lab):
    picture, size = lab.locator("img"), lab.bounding_box()
    first = picture.get_attribute("src")
    assert size["height"] <= ROOM
    assert picture.get_attribute("alt")

    def check():
        expect(lab.locator("details")).to_be_hidden()
        expect(lab.locator(".mlcourse-stale")).to_have_count(0)
        assert lab.evaluate(CUT_OFF) == []
        assert lab.bounding_box()["height"] == size["height"]

    def reset():
        lab.get_by_role("button", name="Reset").click()
        expect(picture).to_have_attribute("src", first)

    if lab.get_by_role("slider").count():
        with changing_picture(lab):
            drag(page, lab.get_by_role("slider").first)
        check()
        reset()
    for preset in lab.locator(".mlcourse-presets button").all()[:-1]:
        preset.click()
        page.wait_for_timeout(150)
        check()
    reset()
    if lab.locator("[data-takes=click]").count():
        zone = lab.locator("[data-takes=click]").first
        box = zone.bounding_box()
        with changing_picture(lab):  # by its element, because the notebook may have scrolled
            zone.click(position={"x": 0.9 * box["width"], "y": 0.9 * box["height"]}, force=True)
        check()
        reset()
    if lab.locator(".mlcourse-timeline").count():
        lab.locator(".mlcourse-timeline").get_by_role("button", name="Play").click()
        page.wait_for_timeout(100)
        with changing_picture(lab):
            pass
        check()
        reset()


def run_edited(page, start, old, new):
    page.evaluate(
        """([start, old, text]) => { const notebook = jupyterapp.shell.currentWidget.content;
        const i = notebook.widgets.findIndex(c => c.model.sharedModel.source.startsWith(start));
        const cell = notebook.widgets[i].model.sharedModel;
        cell.source = cell.source.replace(old, text);
        notebook.activeCellIndex = i }""",
        [start, old, new],
    )
    command(page, "notebook:run-cell")


def lab_with(page, preset):
    for lab in each_output(page, ".mlcourse-lab"):
        if (button := lab.get_by_role("button", name=preset)).count():
            return lab, button
    raise AssertionError(f"no lab has the preset {preset}")


def test_an_exercise_is_diagnosed_and_then_drives_its_lab(jupyterlab):
    with jupyterlab.open(LESSONS[3]) as page:
        wrong = "return X.T @ (y - X @ theta) / len(y)"
        run_edited(page, "def my_linear_gradient", "raise NotImplementedError", wrong)
        expect(page.get_by_text("The sign is flipped.")).to_have_count(1)
        lab, _ = lab_with(page, "α = 0.002")
        with changing_picture(lab):
            lab.get_by_role("button", name="my code").click()
        expect(lab).to_contain_text("Running YOUR linear_gradient")
        expect(lab.locator(".mlcourse-message")).to_contain_text("diverged")
