"""The lab in a narrow window, on a full screen, on a dark page, and over Wi-Fi."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import jupyter, stars
from tests.browser.jupyter import CUT_OFF, ask, command, each_output, settled
from tests.relay import wifi_to

PLAYGROUND = [stars.SETUP, "lab = stars.fresh('06-playground')\nlab"]
PIXELS = "img => [img.naturalWidth, img.clientWidth, img.clientHeight]"


@pytest.fixture(scope="module")
def page(jupyterlab):
    with jupyterlab.open(PLAYGROUND) as page:
        yield page


@pytest.mark.parametrize(("width", "rows"), [(390, 3), (820, 3), (1100, 2), (1920, 1)])
def test_panels_stack_and_the_page_stands_still_in_a_drag(page, width, rows):
    jupyter.resize(page, width, 1080)
    (lab,) = each_output(page)
    settled(page)
    assert ask(page, "len(lab.canvas.plan.rows)") == rows
    assert lab.evaluate(CUT_OFF) == []
    pixels, shown, _ = lab.locator("img").evaluate(PIXELS)
    assert pixels >= shown
    lab.evaluate(
        """lab => { window.heights = new Set();
        new ResizeObserver(() => heights.add(lab.offsetHeight)).observe(lab) }"""
    )
    with jupyter.changing_picture(lab):
        jupyter.drag(page, lab.get_by_role("slider", name="epoch"))
    assert page.evaluate("heights.size") == 1
    lab.get_by_role("button", name="Reset").click()


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720)])
def test_full_screen(page, size):
    jupyter.resize(page, *size)
    (lab,) = each_output(page)
    settled(page)
    before = lab.bounding_box()["height"]
    lab.get_by_role("button", name="Full screen").click()
    expect(lab.get_by_role("button", name="Back to page")).to_be_in_viewport(ratio=1)
    settled(page)
    pixels, width, height = lab.locator("img").evaluate(PIXELS)
    assert pixels >= width > 0.95 * size[0]
    assert height > 0.55 * size[1]
    assert lab.evaluate(CUT_OFF) == []
    assert lab.evaluate("lab => lab.scrollHeight - lab.clientHeight") == 0
    lab.get_by_role("button", name="Back to page").click()
    expect(lab.get_by_role("button", name="Full screen")).to_be_visible()
    settled(page)
    assert lab.bounding_box()["height"] == before


def test_on_a_phones_full_screen_no_panel_is_hidden(page):
    jupyter.resize(page, 390, 800)
    (lab,) = each_output(page)
    lab.get_by_role("button", name="Full screen").click()
    settled(page)
    assert (
        lab.locator(".mlcourse-stage").evaluate("el => el.scrollHeight - el.clientHeight") <= 1
    )
    lab.get_by_role("button", name="Back to page").click()
    jupyter.resize(page, 1366, 768)
    settled(page)


def test_the_picture_follows_the_theme_and_the_preset_is_lit(page):
    (lab,) = each_output(page)
    for theme in ("Dark", "Light"):
        with jupyter.changing_picture(lab):
            command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        shot = np.asarray(Image.open(io.BytesIO(lab.locator("img").screenshot())))
        assert (np.median(shot) < 128) == (theme == "Dark")
    lab.get_by_role("button", name="four inputs").click()
    expect(lab.get_by_role("button", pressed=True)).to_have_text("four inputs")
    lab.get_by_role("slider", name="seed").press("ArrowRight")
    expect(lab.get_by_role("button", pressed=True)).to_have_count(0)
    assert lab.locator("button:not([title]), button[title='']").count() == 0


def test_a_quick_run_has_the_screens_own_pixels_and_rests_with_more(page):
    (lab,) = each_output(page)
    lab.get_by_role("button", name="Reset").click()
    settled(page)
    picture = lab.locator("img")
    at_rest, width, height = picture.evaluate(PIXELS)
    assert at_rest > 1.4 * width
    lab.get_by_role("button", name="Play").click()
    expect(picture).to_have_js_property("naturalWidth", width)
    assert picture.evaluate("img => img.clientHeight") == height
    lab.get_by_role("button", name="Pause").click()
    expect(picture).to_have_js_property("naturalWidth", at_rest)
    settled(page)
    epoch = lab.locator(".mlcourse-timeline .widget-readout").inner_text()
    expect(lab.locator(".mlcourse-readout")).to_contain_text(f"Epoch {epoch}.")


def test_over_wifi_a_drag_is_in_drafts_and_ends_sharp_on_its_last_value(jupyterlab):
    with wifi_to(jupyterlab.url) as url:
        far = jupyter.JupyterLab(jupyterlab.browser, jupyterlab.folder, url, jupyterlab.token)
        with far.open(PLAYGROUND) as page:
            (lab,) = each_output(page)
            page.wait_for_function("globalThis[Symbol.for('mlcourse.network')].isFar")
            picture = lab.locator("img")
            picture.evaluate(
                "img => { window.sizes = []; img.onload = () => sizes.push(img.src.length) }"
            )
            jupyter.drag(page, lab.get_by_role("slider", name="seed"), steps=30)
            settled(page)
            expect(lab.locator("[data-draft]")).to_have_count(0)
            assert ask(page, "lab.values['seed']") == 19
            fresh = stars.fresh("06-playground")
            fresh.set(seed=19)
            assert picture.get_attribute("src") == fresh.screen.frame["image"]
            *drafts, sharp = page.evaluate("sizes")
            assert np.median(drafts) < sharp / 2

            lab.get_by_role("button", name="Play").click()
            expect(lab.locator(".mlcourse-readout")).to_contain_text(
                "Epoch 1000.", timeout=90_000
            )
