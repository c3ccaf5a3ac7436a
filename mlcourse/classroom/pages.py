"""The course as linked HTML pages that need neither Python nor a network."""

import re
import shutil
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH
from nbconvert import HTMLExporter

from ..errors import InputError
from . import lessons

MARK = "<!-- written by mlcourse export -->"
MATHJAX = "mlcourse-mathjax"
# This copy of MathJax has only one font, which is not its default.
SETTINGS = """<script type="text/x-mathjax-config">
MathJax.Hub.Config({"HTML-CSS": {availableFonts: [], webFont: "STIX-Web", imageFont: null}});
</script><style>
main { max-width: 1000px; margin: auto; }
.jp-OutputArea .highlight pre { font: 13px/1.35 monospace !important; }
</style>"""


def figure_for(png: str, details: dict[str, Any]) -> str:
    """A picture with its alt text and a lab's readout, both of which nbconvert would drop."""
    known = [name for name in ("alt", "width") if name in details]
    attributes = "".join(f' {name}="{escape(str(details[name]))}"' for name in known)
    picture = f'<img src="data:image/png;base64,{png}"{attributes}>'
    return f'{picture}<p style="white-space: pre-wrap">{escape(details.get("readout", ""))}</p>'


def with_folds(cells: list[nbformat.NotebookNode]) -> Iterator[nbformat.NotebookNode]:
    """nbconvert would show the code that JupyterLab folds."""
    for cell in cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            title, _, code = cell.source.partition("\n")
            summary = f"<summary><code>{escape(title)}</code></summary>"
            yield nbformat.v4.new_markdown_cell(
                f"<details>{summary}\n\n```python\n{code}\n```\n\n</details>"
            )
            cell.metadata.transient = {"remove_source": True}
        yield cell


def page_for(notebook: nbformat.NotebookNode, title: str) -> str:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\]\((\w+)\.ipynb", r"](\1.html", cell.source)
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                output.data = {
                    "text/html": figure_for(png, output.metadata.get("image/png", {}))
                }
    notebook.cells = list(with_folds(notebook.cells))
    exporter = HTMLExporter(
        mathjax_url=f"{MATHJAX}/MathJax.js?config=TeX-AMS-MML_HTMLorMML-full,Safe",
        require_js_url="",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": title}})
    return page.replace("<title>", SETTINGS + "<title>", 1) + MARK


def export(folder: Path) -> Path:
    """Write the pages, replacing only those of an earlier export. Returns the first page."""
    pages, contents = {}, ["# mlcourse\n"]
    for path in lessons.installed():
        notebook = lessons.read(path)
        title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
        contents.append(f"- [{title}]({path.name})")
        note = "[All lessons](index.html) · On this page each lab is a still picture."
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(note))
        pages[folder / f"{path.stem}.html"] = page_for(notebook, title)
    index = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("\n".join(contents))])
    pages[folder / "index.html"] = page_for(index, "mlcourse")
    for path in pages:
        if path.exists() and MARK.encode() not in path.read_bytes():
            raise InputError(
                f"{path} is not from an export, so it stays. Choose another folder."
            )
    shutil.copytree(STATIC_ASSETS_PATH, folder / MATHJAX, dirs_exist_ok=True)
    for path, page in pages.items():
        path.write_text(page)
    return folder / "index.html"
