"""Students' copies of the first edition, and a later edition to bring them to."""

import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlcourse.classroom import editions, lessons

SAMPLES = Path(__file__).parent / "first_edition"
STUB = "raise NotImplementedError"
ANSWERS = {
    "03_regression": {
        "linear_cost": ("passed", "return np.mean((X @ theta - y) ** 2) / 2"),
        "linear_gradient": ("passed", "return partial(np.dot, X.T)(X @ theta - y) / len(y)"),
        "descent_step": ("failed", "return theta + 1"),
        "standardize": ("not attempted", STUB),
        "normal_equation": ("passed", "return np.linalg.solve(X.T @ X, X.T @ y)"),
    },
    "07_kmeans": {
        "kmeans_cost": ("failed", "return -1"),
        "assign": ("passed", "return ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(1)"),
        "move": ("not attempted", STUB),
    },
}


def first_edition(name="03_regression"):
    notebook = nbformat.read(SAMPLES / f"{name}.ipynb", as_version=4)
    for exercise, (_, answer) in ANSWERS[name].items():
        stub = cell_with(f"def my_{exercise}(", notebook)
        stub.source = stub.source.replace(STUB, answer)
    return notebook


def cell_with(text, notebook):
    return next(cell for cell in notebook.cells if text in cell.source)


def contents(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def rewrite(lesson):
    """Cells added, removed, split, reordered, reworded and folded, and stubs changed."""
    cells = lesson.cells
    for cell in cells:
        cell.source = cell.source.replace("### ", "### ¡Nuevo! ").replace('"""J, ', '"""Cost, ')
    imports = cell_with("import numpy", lesson)
    imports.source = imports.source.replace("from functools import partial", "import functools")
    imports.metadata.jupyter = {"source_hidden": True}
    cell_with("def my_linear_cost", lesson).id = "new-id"
    for gone in ("def my_descent_step", "Check one step by hand", "twice = np.column_stack"):
        cells.remove(cell_with(gone, lesson))
    whole = cell_with("def describe", lesson)
    whole.source, mark, rest = whole.source.partition("def describe")
    cells.insert(cells.index(whole) + 1, new_code_cell(mark + rest))
    cells.remove(last := cell_with("def my_normal_equation", lesson))
    cells[2:2] = [new_markdown_cell("A new section."), last]


def publish(folder, monkeypatch, change=rewrite):
    """Install an edition of lesson 03 alone, made by changing the one before it."""
    path = folder / "03_regression.ipynb"
    if not folder.exists():
        shutil.copytree(editions.RECORD, folder / "record")
        shutil.copyfile(SAMPLES / path.name, path)
        monkeypatch.setattr(editions, "RECORD", folder / "record")
        monkeypatch.setattr(lessons, "installed", lambda: [path])
    change(lesson := lessons.read(path))
    editions.add(path, lesson)
    nbformat.write(lesson, path)
    return lesson
