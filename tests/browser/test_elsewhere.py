"""The labs in Firefox, and in Notebook 7."""

import sys

import nbformat
from playwright.sync_api import expect

from tests.browser import jupyter
from tests.browser.firefox import firefox_tab
from tests.browser.jupyter import CUT_OFF, SESSION
from tests.notebooks import LESSONS
from tests.servers import free_port, serving, settings_in

ARROW_RIGHT = "\ue014"


def test_firefox(jupyterlab):
    with firefox_tab() as tab:
        tab.goto(jupyterlab.address_of(LESSONS[3]))
        tab.wait_for(f"{SESSION}?.session?.kernel?.status === 'idle'")
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        tab.wait_for("document.querySelectorAll('.mlcourse img').length === 10")
        assert tab.evaluate(f"{jupyter.NOTEBOOK}.outerNode.scrollTop") < 50
        tab.evaluate("void (document.querySelectorAll('.mlcourse-lab')[2].id = 'star')")
        for _ in range(2):  # the cells around it take their true height once they are near
            tab.evaluate("star.scrollIntoView({block: 'center'})")
            tab.evaluate("new Promise(done => setTimeout(done, 1000))")

        def says(text):
            tab.wait_for(f"star.querySelector('.mlcourse-text').innerText.includes({text!r})")

        assert tab.evaluate("star.querySelector('img').naturalWidth") == 1350
        assert tab.evaluate(f"({CUT_OFF})(star)") == []
        tab.drag("#star [role=slider]")
        tab.press(ARROW_RIGHT)
        says("− 0.125 ×")
        tab.drag("#star [role=slider]", across=300)
        says("diverged")
        tab.drag("#star .mlcourse-presets > :last-child")
        says("J = 0.158")
        tab.drag("#star [data-name='examples 3']", down=-60)
        tab.wait_for("!star.querySelector('.mlcourse-text').innerText.includes('J = 0.158')")
        tab.drag("#star .mlcourse-play")
        says("Step 5:")
        tab.drag("#star .mlcourse-tools button")
        tab.wait_for("document.fullscreenElement === star")
        tab.evaluate(f"{SESSION}.shutdown()")


def test_notebook_7(browser, tmp_path):
    lesson = nbformat.read(LESSONS[7], as_version=4)
    (answer,) = [c for c in lesson.cells if c.source.startswith("def my_assign")]
    answer.source = answer.source.replace("raise NotImplementedError", "return X -")
    nbformat.write(lesson, path := tmp_path / LESSONS[7].name)
    port, token = free_port(), "only-for-this-test"
    command = [
        sys.executable,
        "-m",
        "notebook",
        "--no-browser",
        "--allow-root",
        f"--port={port}",
    ]
    command += [
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--expose-app-in-browser",
    ]
    with (
        serving(command, port, cwd=tmp_path, env=settings_in(tmp_path)),
        browser.new_context(viewport=jupyter.WINDOW) as context,
    ):
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}/notebooks/{path.name}?token={token}")
        page.wait_for_function(f"{SESSION}?.session?.kernel?.status === 'idle'", timeout=90_000)
        jupyter.run_all(page)
        expect(page.get_by_role("heading", name="07 · K-means")).to_be_in_viewport()
        page.get_by_role("button", name="Go to my_assign").click()
        expect(page.get_by_text("SyntaxError").last).to_be_in_viewport()

        lab = next(jupyter.each_output(page, ".mlcourse-lab"))
        jupyter.settled(page)
        assert lab.evaluate(CUT_OFF) == []
        with jupyter.changing_picture(lab):
            lab.get_by_role("slider", name="clusters K").press("ArrowUp")
        lab.locator("[data-name='centroid 0']").drag_to(
            lab.locator("[data-takes=click]"), force=True
        )
        expect(lab.locator(".mlcourse-readout")).to_contain_text("every example joins")
        with jupyter.changing_picture(lab):
            for key in ["Space", "Shift+ArrowUp"]:
                lab.get_by_role("application").press(key)
        jupyter.command(page, "docmanager:save")
        assert len(nbformat.read(path, as_version=4).cells) == len(lesson.cells)
        assert "To wake it" in path.read_text()
