"""Real JupyterLab in Chromium, on this machine only. The benchmarks use it too."""

import ast
import contextlib
import json
import secrets
import shutil
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.servers import mlcourse_server

expect.set_options(timeout=20_000)

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
WINDOW = {"width": 1366, "height": 768}
SETTINGS = {"docmanager-extension/plugin": {"autosave": False}}
# Whatever in a lab is clipped, reaches past its sides, or has too little room to be used.
CUT_OFF = """lab => { const room = lab.getBoundingClientRect();
    const isCut = el => { const box = el.getBoundingClientRect();
        return box.width && (box.left < room.left - 1 || box.right > room.right + 1
        || el.scrollWidth > el.clientWidth + 1 && !el.matches('select, .slider')
        || el.matches('.mlcourse-text, .widget-label') && el.scrollHeight > el.clientHeight + 2
        || el.matches('.slider, select') && box.width < 60) };
    return [...lab.querySelectorAll(`label, button, select, img, .slider, .widget-label,
        .widget-readout, .mlcourse-text`)].filter(isCut).map(el => el.outerHTML.slice(0, 200))
}"""


@contextlib.contextmanager
def chromium():
    """The Chromium on the PATH or, if there is none, the one that Playwright installed."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        )
        yield browser
        browser.close()


@contextlib.contextmanager
def jupyterlab(browser, settings=None):
    """`mlcourse start`, with a folder and settings of its own. Yields a `JupyterLab`."""
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        folder = home / "Práctica 1 (año 2)"
        for plugin, values in (SETTINGS | (settings or {})).items():
            file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        app = {"expose_app_in_browser": True, "extension_manager": "readonly"}
        (home / "jupyter_lab_config.json").write_text(json.dumps({"LabApp": app}))
        with mlcourse_server(["start", str(folder)], home) as address:
            yield JupyterLab(browser, folder, address.split("/lab/")[0], address.split("=")[1])


class JupyterLab:
    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token

    def address_of(self, source):
        """Store a copy of a notebook, or a new one made of these code cells, and link to it."""
        name = f"{secrets.token_hex(3)}.ipynb"
        if isinstance(source, Path):
            shutil.copy(source, self.folder / (name := source.name))
        else:
            notebook = nbformat.v4.new_notebook(
                cells=list(map(nbformat.v4.new_code_cell, source))
            )
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.folder / name)
        return f"{self.url}/lab/tree/{name}?reset&token={self.token}"

    @contextlib.contextmanager
    def open(self, source, run=True, **device):
        """Yield the page that shows this notebook."""
        with self.browser.new_context(viewport=WINDOW, **device) as context:
            page = context.new_page()
            page.goto(self.address_of(source))
            page.wait_for_function(
                f"{SESSION}?.session?.kernel?.status === 'idle'", timeout=90_000
            )
            if run:
                run_all(page)
            yield page
            page.evaluate(f"{SESSION}.shutdown()")


SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def run_all(page):
    command(page, "notebook:run-all-cells")


def run_in_first_cell(page, source):
    page.evaluate(
        """source => { const notebook = jupyterapp.shell.currentWidget.content;
        notebook.widgets[0].model.sharedModel.source = source;
        notebook.activeCellIndex = 0 }""",
        source,
    )
    command(page, "notebook:run-cell")


def ask(page, expression):
    """The value of a Python expression in the notebook's kernel. It travels as JSON."""
    reply = page.evaluate(
        f"""async value => (await {SESSION}.session.kernel.requestExecute(
            {{code: '', silent: true, user_expressions: {{value}}}}).done).content""",
        f"__import__('json').dumps({expression})",
    )["user_expressions"]["value"]
    assert reply["status"] == "ok", reply
    return json.loads(ast.literal_eval(reply["data"]["text/plain"]))


def traffic(page):
    """Count the widgets' messages, and the values among them that the page has sent.

    It counts from its first call, and waits until the kernel has dealt with those sent so far.
    """
    return page.evaluate(
        f"""async () => {{
        if (!window.counts) {{
            window.counts = {{messages: 0, values: 0}}, window.unanswered = new Map();
            {SESSION}.session.kernel.anyMessage.connect((_, {{msg, direction}}) => {{
                if (msg.content.execution_state === 'idle')
                    unanswered.get(msg.parent_header.msg_id)?.resolve();
                if (msg.header.msg_type !== 'comm_msg') return;
                counts.messages++;
                if (direction === 'recv') return;
                counts.values += msg.content.data.method === 'update';
                unanswered.set(msg.header.msg_id, Promise.withResolvers());
            }});
        }}
        const now = {{...counts}};
        await Promise.all(unanswered.values().map(answer => answer.promise));
        return now;
    }}"""
    )


def settled(page):
    """Wait until the labs have rested, and neither side has had more to say for a while."""
    before = None
    while before != (before := traffic(page)):
        page.wait_for_timeout(400)


def resize(page, width, height):
    """On a phone, a student would close the list of files."""
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate(f"jupyterapp.shell.{'collapseLeft' if width < 600 else 'expandLeft'}()")


def each_output(page, selector=".mlcourse"):
    """Scroll to each cell that holds a widget, and yield the element in it."""
    numbers = page.evaluate(
        """() => jupyterapp.shell.currentWidget.content.widgets.flatMap((cell, i) =>
            cell.model.outputs?.toJSON().some(output =>
                output.data?.['application/vnd.jupyter.widget-view+json']) ? [i] : [])"""
    )
    for number in numbers:
        page.evaluate(
            "i => jupyterapp.shell.currentWidget.content.scrollToItem(i, 'end')", number
        )
        cell = page.locator(f".jp-Cell[data-windowed-list-index='{number}']")
        cell.locator(".jupyter-widgets, .jp-OutputArea img").first.wait_for()
        if cell.locator(".mlcourse-lab, .mlcourse-figure").count():
            cell.locator(".mlcourse img").first.wait_for()
        for element in cell.locator(selector).all():
            element.evaluate("el => el.scrollIntoView({block: 'center'})")
            yield element


def drag(page, handle, steps=10):
    """Drag a slider's handle to whichever end is farther."""
    handle.hover()
    box = handle.bounding_box()
    track = handle.locator("xpath=../..").bounding_box()
    far_end = max(
        track["x"] - 5, track["x"] + track["width"] + 5, key=lambda x: abs(x - box["x"])
    )
    page.mouse.down()
    page.mouse.move(far_end, box["y"] + box["height"] / 2, steps=steps)
    page.mouse.up()


@contextlib.contextmanager
def changing_picture(lab):
    before = lab.locator("img").get_attribute("src")
    yield
    expect(lab.locator("img")).not_to_have_attribute("src", before)
