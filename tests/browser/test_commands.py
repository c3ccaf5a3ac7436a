"""The projector view and the exported pages, in a browser that can reach no other machine."""

import json
import re
import time

import nbformat
import pytest
from playwright.sync_api import expect

from mlcourse.classroom import updating
from mlcourse.cli import main
from tests.browser.jupyter import changing_picture, drag, jupyterlab
from tests.commands.students import SAMPLES, publish
from tests.notebooks import LESSONS
from tests.servers import mlcourse_server, status_of

ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1)")
EQUATIONS_CUT_OFF = """[...document.querySelectorAll('mjx-container[display]')]
    .filter(el => el.firstChild.offsetWidth > el.offsetWidth).length"""


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.route(ELSEWHERE, lambda route: route.abort())
        yield context.new_page()


def test_present(page, tmp_path):
    with mlcourse_server(["present", "3"], tmp_path) as address:
        page.goto(address, timeout=120_000)
        lab = page.locator(".mlcourse-lab").nth(1)
        expect(lab.locator("img")).to_be_visible(timeout=60_000)
        expect(page.locator("mjx-container").first).to_be_visible()
        assert 1000 < lab.bounding_box()["width"] < 1366
        assert lab.bounding_box()["height"] <= 768
        assert page.evaluate(EQUATIONS_CUT_OFF) == 0
        with changing_picture(lab):
            drag(page, lab.get_by_role("slider").first)
        assert not re.search(r"import |def |Exercise|\$\$", page.locator("body").inner_text())


def test_present_a_notebook_of_your_own(browser, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "marks.csv").write_text("found beside it")
    cell = nbformat.v4.new_code_cell("print(open('marks.csv').read())")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "class" / "mine.ipynb")
    with (
        mlcourse_server(["present", "class/mine.ipynb"], tmp_path) as address,
        browser.new_context() as context,
    ):
        remote, page = [], context.new_page()
        context.route(
            ELSEWHERE, lambda route: (remote.append(route.request.url), route.abort())
        )
        page.goto(address, timeout=120_000)
        expect(page.get_by_text("found beside it")).to_be_visible(timeout=60_000)
        kernel = json.loads(page.locator("#jupyter-config-data").text_content())["kernelId"]
        state = address.replace("?", f"api/kernels/{kernel}?")
        assert status_of(state) == 200

        page.reload(timeout=120_000)

        expect(page.get_by_text("found beside it")).to_be_visible(timeout=60_000)
        assert any(status_of(state) == 404 or time.sleep(0.2) for _ in range(150))
        assert remote == []


def test_update_waits_for_a_lesson_that_is_open(browser, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    with jupyterlab(browser) as server:
        publish(tmp_path / "installed", monkeypatch)
        path = server.folder / "03_regression.ipynb"
        with server.open(SAMPLES / path.name, run=False):
            with pytest.raises(SystemExit):
                main(["update", str(server.folder)])
            assert f"Left {path.name} as it is. It is running" in capsys.readouterr().out
            assert path.read_bytes() == (SAMPLES / path.name).read_bytes()
        assert updating.update(path)


def test_export_renders_its_equations_offline(page, tmp_path):
    main(["export", str(tmp_path)])
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.get_by_role("listitem")).to_have_count(len(LESSONS))
    page.get_by_role("link", name="03 · Regression").click()
    for lesson in LESSONS:
        page.goto((tmp_path / f"{lesson.stem}.html").as_uri())
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        prose = "".join(page.locator(".jp-RenderedMarkdown").all_inner_texts())
        assert not re.search(r"\$\$|\\frac|\\theta|Math Processing Error", prose), lesson.name
        assert page.locator(".MathJax .math").count() > 0
        assert page.locator(".merror, .noError").count() == 0
