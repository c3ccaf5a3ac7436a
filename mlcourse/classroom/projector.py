"""A lesson cut down to what a room can read: headings, equations, questions and labs."""

import re
from pathlib import Path

import nbformat

KEPT = re.compile(r"^#+ .*?$|^\$\$.*?\$\$|^\*\*Predict first\.\*\*.*?(?=\n\n|\Z)", re.M | re.S)
LARGE_TYPE = """<style>
body { --jp-content-font-size1: 24px; --jp-code-font-size: 20px; }
.jp-Cell { width: min(96vw, 146vh); margin: auto !important; }
.jp-Cell:has(mjx-container[display]) { width: 96vw; --jp-content-font-size1: 21px; }
.mlcourse-switch { display: none !important; }
.jp-Cell { --mlcourse-type: 17px; --mlcourse-width: none; }
</style>"""


def for_projector(lesson: nbformat.NotebookNode, folder: Path) -> nbformat.NotebookNode:
    """Voilà hides the code of what is left. The kernel works in `folder`."""
    cells: list[nbformat.NotebookNode] = []
    for cell in lesson.cells:
        if "exercise" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "markdown":
            cells += map(nbformat.v4.new_markdown_cell, KEPT.findall(cell.source))
        elif cell.cell_type == "code" and not cell.source.startswith("show_source("):
            cells.append(nbformat.v4.new_code_cell(cell.source))
    first = [
        nbformat.v4.new_markdown_cell(LARGE_TYPE),
        nbformat.v4.new_code_cell(f"import os; os.chdir({str(folder)!r})"),
    ]
    notebook: nbformat.NotebookNode = nbformat.v4.new_notebook(
        cells=first + without_bare_headings(cells), metadata=lesson.metadata
    )
    return notebook


def without_bare_headings(cells: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Drop each heading whose section was all prose."""
    kept: list[nbformat.NotebookNode] = []
    next_level = 1  # of what follows: a heading's number of #, or 9 for content
    for cell in reversed(cells):
        heading = re.match("#+", cell.source) if cell.cell_type == "markdown" else None
        level = len(heading[0]) if heading else 9
        if not heading or level < next_level:
            kept.insert(0, cell)
            next_level = level
    return kept
