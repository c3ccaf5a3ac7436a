"""What only a browser can show about the lab engine."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import jupyter
from tests.browser.jupyter import command, each_output, run_all

IMPORTS = "import itertools, time\nfrom mlcourse.labs import *\n"
LINE = """
@lab(k=slider(0, 50), spot=clicks(keep=1))
def line(axes, k, spot):
    axes.set(xlim=(0, 10), ylim=(0, 50))
    axes.plot([0, 10], [0, k])
    1 / (k - 2)
    return f"<b>k</b> = {k} " + " ".join(f"{value:.0f}" for value in spot.X.ravel())
"""
SLOW = """
trained = []
def train():
    for step in itertools.count():
        trained.append(step)
        yield step

@lab(run=timeline(train, steps=1000, per_second=60, restart=True))
def slow(axes, run):
    time.sleep(0.15)
    axes.plot(run)
    return f"{run[-1]} {len(trained)}"
"""
STEP = "parseInt(document.querySelector('.mlcourse-readout').innerText)"


def numbers(lab):
    return [int(word) for word in lab.locator(".mlcourse-readout").inner_text().split()]


def test_keyboard_clicks_errors_and_saving(jupyterlab, tmp_path):
    with jupyterlab.open([IMPORTS + LINE, "1"]) as page:
        (lab,) = each_output(page)
        readout, handle = lab.locator(".mlcourse-readout"), lab.get_by_role("slider", name="k")
        handle.press("ArrowRight")
        expect(readout).to_have_text("<b>k</b> = 1")
        handle.press("ArrowUp")  # which the notebook would take as "go to the cell above"
        expect(lab.locator(".mlcourse-message")).to_contain_text("ZeroDivisionError")
        lab.get_by_text("Traceback", exact=True).click()
        expect(lab.locator("pre")).to_be_visible()
        handle.press("ArrowRight")
        expect(lab.locator("details")).to_be_hidden()

        lab.get_by_role("application").click(
            position={"x": 72 + 812 * 0.7, "y": 52 + 256 * 0.2}
        )
        expect(readout).to_have_text("<b>k</b> = 3 7 40")
        for key in ["ArrowLeft"] * 18 + ["ArrowDown"] * 4 + ["Enter"]:
            page.keyboard.press(key)
        expect(readout).to_have_text("<b>k</b> = 3 3 18")

        with page.expect_download() as download:
            lab.get_by_role("button", name="Save PNG").press("Enter")
        assert download.value.suggested_filename == "line.png"
        download.value.save_as(tmp_path / "line.png")
        assert Image.open(tmp_path / "line.png").size == (2700, 1080 + 85)  # with its caption
        lab.get_by_role("button", name="Reset").press("Enter")
        expect(readout).to_have_text("<b>k</b> = 0")


def test_a_drag_never_blanks_or_resizes_and_ends_on_the_last_value(jupyterlab):
    with jupyterlab.open([IMPORTS + LINE.replace("1 / (k - 2)", "")]) as page:
        (lab,) = each_output(page)
        lab.evaluate(
            """lab => { window.seen = new Set(); const look = () => {
                seen.add(`${lab.offsetHeight} ${lab.querySelector('img').naturalWidth}`);
                requestAnimationFrame(look) }; look() }"""
        )
        jupyter.drag(page, lab.get_by_role("slider"), steps=50)
        expect(lab.locator(".mlcourse-readout")).to_have_text("<b>k</b> = 50")
        assert page.evaluate("seen.size") == 1


def test_only_a_slow_frame_or_a_cell_shows_the_kernel_as_busy(jupyterlab):
    with jupyterlab.open([IMPORTS + LINE.replace("1 / (k - 2)", "time.sleep(k == 2)")]) as page:
        (lab,) = each_output(page)
        page.evaluate(
            f"""window.seen = []; {jupyter.SESSION}.session.kernel.iopubMessage.connect(
                (_, {{content: c}}) =>
                    seen.push(c.execution_state ?? c.data?.state?.frame?.number)
            )"""
        )

        def signals():
            page.wait_for_function("seen.at(-1) === 'idle' && seen.some(Number.isInteger)")
            return [s for s in page.evaluate("seen.splice(0)") if s is not None]

        lab.get_by_role("slider").press("ArrowRight")
        assert "busy" not in signals()
        page.wait_for_timeout(500)
        assert page.evaluate("seen") == []  # and it does not come late
        lab.get_by_role("slider").press("ArrowRight")
        assert signals() == ["busy", 3, "idle"]
        command(page, "notebook:run-all-cells")
        assert "busy" in page.evaluate("seen")


def test_pause_stops_within_two_frames_and_back_does_not_retrain(jupyterlab):
    with jupyterlab.open([IMPORTS + SLOW]) as page:
        (lab,) = each_output(page)
        lab.get_by_role("button", name="Play").click()
        page.wait_for_function(f"{STEP} > 3")
        at_pause = lab.get_by_role("button", name="Pause").evaluate(
            "b => { b.click(); return " + STEP + " }"
        )
        expect(lab.get_by_role("button", name="Play")).to_be_visible()
        page.wait_for_timeout(1000)
        step, trained = numbers(lab)
        assert step - at_pause <= 2
        lab.get_by_role("button", name="Back").click()
        expect(lab.locator(".mlcourse-readout")).to_have_text(f"{step - 1} {trained}")


def test_running_a_cell_again_stops_its_lab_but_not_a_copy_in_another_cell(jupyterlab):
    with jupyterlab.open([IMPORTS + SLOW, SLOW.replace("trained", "copied")]) as page:
        first, _ = each_output(page)
        first.get_by_role("button", name="Play").click()
        expect(first.get_by_role("button", name="Pause")).to_be_visible()
        run_all(page)
        page.wait_for_timeout(1000)
        for lab in each_output(page):
            lab.get_by_role("button", name="Next").click()
            expect(lab.locator(".mlcourse-readout")).to_have_text("1 2")


@pytest.mark.parametrize("theme", ["JupyterLab Light", "JupyterLab Dark"])
def test_text_contrasts_with_the_theme(browser, theme):
    # On a server of its own, because JupyterLab remembers the theme.
    with jupyter.jupyterlab(browser) as server, server.open([IMPORTS + LINE]) as page:
        command(page, "apputils:change-theme", theme=theme)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        (lab,) = each_output(page)
        brightness = "el => +getComputedStyle(el).{}.match(/\\d+/)[0]".format
        paper = page.locator(".jp-Notebook").first.evaluate(brightness("backgroundColor"))
        for text in lab.locator("label, button, .widget-readout, .mlcourse-readout").all():
            assert abs(text.evaluate(brightness("color")) - paper) > 150


def test_dragging_while_later_cells_run_on_a_subshell(browser):
    settings = {"apputils-extension/kernels-settings": {"commsOverSubshells": "perCommTarget"}}
    busy = """
# ipykernel 7.4 sends a widget's messages back to the main shell. Act as earlier versions do.
import ipykernel.comm.comm
ipykernel.comm.comm.BaseComm._reply_subshell_for = None

@lab(k=slider(0, 50))
def later(axes, k):
    axes.bar([0, 1], [1, k])
while line.controls["k"].value < 50 and later.frames_drawn < 3000:
    later.set(k=later.frames_drawn % 50)
later.set(k=0)
assert line.controls["k"].value == 50
"""
    with (
        jupyter.jupyterlab(browser, settings) as server,
        server.open([IMPORTS + LINE.replace("1 / (k - 2)", ""), busy], run=False) as page,
    ):
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        first = page.locator(".mlcourse-lab").first
        expect(page.locator(".mlcourse-lab img")).to_have_count(2, timeout=60_000)
        first.scroll_into_view_if_needed()
        jupyter.drag(page, first.get_by_role("slider"), steps=50)
        expect(first.locator(".mlcourse-readout")).to_have_text("<b>k</b> = 50", timeout=20_000)
        expect(page.locator(".jp-InputPrompt").last).to_have_text("[2]:")
        overlapped = first.locator("img").get_attribute("src")
        for key, k in (("ArrowLeft", 49), ("ArrowRight", 50)):
            first.get_by_role("slider").press(key)
            expect(first.locator(".mlcourse-readout")).to_have_text(f"<b>k</b> = {k}")
        assert first.locator("img").get_attribute("src") == overlapped
        expect(page.locator(".jp-OutputArea-output")).to_have_count(2)
