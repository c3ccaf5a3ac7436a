"""A student's day: running a lesson, leaving an answer half written, and coming back."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import jupyter, stars
from tests.browser.jupyter import NOTEBOOK, command, each_output, run_all, settled
from tests.notebooks import LESSONS

PICTURES = 10  # the labs and figures of lesson 03


def cell_with(page, text):
    return page.locator(".jp-Cell", has_text=text).first


@pytest.mark.parametrize("how", ["menu", "restart"])
def test_run_all_leaves_the_student_where_they_were(jupyterlab, how):
    with jupyterlab.open(LESSONS[3], run=False) as page:
        heading = page.get_by_role("heading", name="Curves from a linear method")
        for _ in range(2):  # the cells around it take their true height once they are near
            heading.evaluate("el => el.scrollIntoView()")
            page.wait_for_timeout(500)
        before = heading.bounding_box()["y"]
        if how == "menu":
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        else:
            page.get_by_title("Restart the kernel and run all cells").first.click()
            page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(page.locator(".mlcourse img")).to_have_count(PICTURES, timeout=90_000)
        page.wait_for_timeout(2500)
        assert heading.bounding_box()["y"] == pytest.approx(before, abs=3)
        assert page.evaluate(f"{NOTEBOOK}.activeCellIndex") == 0
        expect(page.get_by_text("Not working yet")).to_have_count(0)


def test_half_written_answers_stop_nothing_and_are_pointed_out(jupyterlab, tmp_path):
    lesson = nbformat.read(LESSONS[3], as_version=4)
    for name, body in [("linear_cost", "return X @"), ("standardize", "return X")]:
        (cell,) = [c for c in lesson.cells if c.source.startswith(f"def my_{name}")]
        cell.source = cell.source.replace("raise NotImplementedError", body)
    nbformat.write(lesson, tmp_path / "half.ipynb")
    with jupyterlab.open(tmp_path / "half.ipynb") as page:
        expect(page.locator(".mlcourse img")).to_have_count(PICTURES)
        expect(
            page.get_by_text("Not working yet: my_linear_cost, my_standardize")
        ).to_be_visible()
        for name, shown in [("standardize", "✗ standardize"), ("linear_cost", "SyntaxError")]:
            page.get_by_role("button", name=f"Go to my_{name}").last.click()
            expect(cell_with(page, shown)).to_be_in_viewport()


@pytest.mark.parametrize("lesson", [LESSONS[3], LESSONS[8]], ids=lambda path: path.stem)
def test_a_saved_lesson_reopens_with_its_pictures(jupyterlab, lesson, tmp_path):
    with jupyterlab.open(lesson) as page:
        count = len(list(each_output(page, ".mlcourse-picture")))
        command(page, "docmanager:save")
        assert page.locator(".mlcourse-picture").count() == count
    saved = (jupyterlab.folder / lesson.name).copy(tmp_path / "tomorrow.ipynb")
    assert "vnd.jupyter.widget" not in saved.read_text()
    with jupyterlab.open(saved, run=False) as page:
        expect(page.locator(".jp-RenderedImage img")).to_have_count(count)
        expect(page.get_by_text("To wake it").first).to_be_attached()
        run_all(page)
        expect(page.locator(".mlcourse-picture")).to_have_count(count)
        expect(page.get_by_text("To wake it")).to_have_count(0)


def test_shift_enter_shows_each_lab_as_it_comes_to_life(jupyterlab):
    with jupyterlab.open(LESSONS[3], run=False) as page:
        page.get_by_role("heading", name="03 · Regression").click()
        cells = nbformat.read(LESSONS[3], as_version=4).cells
        last = next(n for n, cell in enumerate(cells) if "def scaling_lab" in cell.source)
        for number, cell in enumerate(cells[: last + 1]):
            page.keyboard.press("Shift+Enter")
            page.wait_for_function(f"{NOTEBOOK}.activeCellIndex === {number + 1}")
            if "@lab(" in cell.source:
                lab = page.locator(".mlcourse-lab").last
                expect(lab.locator("img")).to_be_attached()
                settled(page)
                expect(lab).to_be_in_viewport(ratio=0.99)
                with jupyter.changing_picture(lab):
                    lab.get_by_role("slider").first.press("ArrowLeft")
                page.evaluate(f"{NOTEBOOK}.activeCellIndex = {number + 1}")
        assert page.locator(".mlcourse-lab").count() == 5
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_the_notice_says_where_run_all_stopped_and_goes_once_that_is_mended(
    jupyterlab, tmp_path
):
    lesson = nbformat.read(LESSONS[3], as_version=4)
    lesson.cells.insert(0, nbformat.v4.new_code_cell("1 / 0"))
    nbformat.write(lesson, tmp_path / "stopped.ipynb")
    with jupyterlab.open(tmp_path / "stopped.ipynb") as page:
        expect(page.get_by_text("Run All stops at cell [1]")).to_be_visible()
        jupyter.run_in_first_cell(page, "1")
        expect(page.get_by_text("Not working yet")).to_have_count(0)


def test_a_lab_says_when_its_kernel_has_gone(jupyterlab):
    with jupyterlab.open([stars.SETUP, "stars.fresh('07-kmeans_lab')"]) as page:
        (lab,) = each_output(page)
        settled(page)
        size = lab.bounding_box()
        page.evaluate(f"{jupyter.SESSION}.restartKernel()")
        says = "lab => getComputedStyle(lab, '::before').content.includes('To wake it')"
        page.wait_for_function(says, arg=lab.element_handle())
        assert lab.bounding_box() == size


def test_it_opens_with_no_question(jupyterlab):
    with jupyterlab.open(["1"]) as page:
        page.wait_for_timeout(2000)
        assert page.locator(".jp-Dialog, .Toastify__toast").count() == 0
