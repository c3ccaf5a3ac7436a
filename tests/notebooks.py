"""Run a lesson in this process, so that tests can reach its labs and its variables."""

import contextlib
import functools
import io
import re
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import nbformat

from mlcourse.exercises import solution
from mlcourse.exercises.checker import WORK
from mlcourse.labs import registry

ROOT = Path(__file__).parent.parent
STUB = re.compile(r"def my_(\w+)\(.*raise NotImplementedError.*?\n", re.S)
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def tags_of(cell):
    return set(cell.metadata.get("tags", []))


def run_cells(sources):
    """Returns the names that the cells define, with `labs` and each lab's `first_frames`."""
    names, first_frames = {"__name__": "__main__"}, {}
    earlier = set(registry.open_labs())
    for source in sources:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(source, names)
        for lab in registry.open_labs():
            if lab not in earlier:
                first_frames.setdefault(lab, lab.frame)
    return SimpleNamespace(**names, labs=list(first_frames), first_frames=first_frames)


def run_alone(sources):
    """As if in a kernel of its own: two lessons may give their labs the same name."""
    with mock.patch.object(registry, "_made_by", {}):
        return run_cells(sources)


@functools.cache
def run_lesson(path):
    cells = nbformat.read(path, as_version=4).cells
    return run_alone(cell.source for cell in cells if cell.cell_type == "code")


def solved(path):
    """As handed in by a student who had passed nothing, and pasted in every solution."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if stub := STUB.match(cell.source):
            with mock.patch.dict(WORK.verdicts, clear=True):
                cell.source = solution(stub[1]).code + cell.source[stub.end() :]
    return notebook
