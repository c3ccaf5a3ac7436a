"""Run submitted notebooks and put their functions through the checker."""

import csv
import json
import tempfile
import time
from functools import cache
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from ..errors import InputError
from ..exercises.catalogue import EXERCISES
from ..exercises.checker import WORK, judge
from ..tables.writing import as_text, new_csv
from . import lessons

LARGEST_MB = 100


class Recorder:
    """Lives in the student's kernel. It writes each verdict as it goes, in case of a hang."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self.verdicts: dict[str, str] = {}
        WORK.observe(lambda change: self.judge_all({}), "functions")

    def judge_all(self, names: dict[str, Any]) -> None:
        for name, exercise in EXERCISES.items():
            # The function as it stands now or, if untouched, one checked under another name.
            for function in filter(
                callable, [names.get(f"my_{name}"), WORK.functions.get(name)]
            ):
                self.write(name, "did not finish")
                self.write(name, judge(exercise, function).verdict)
                if self.verdicts[name] != "not attempted":
                    break

    def write(self, name: str, verdict: str) -> None:
        self.verdicts[name] = verdict
        draft = self.path.with_suffix(".draft")
        draft.write_text(json.dumps(self.verdicts))
        draft.replace(self.path)


recorder = cache(Recorder)


class SilentClient(NotebookClient):
    """Keeps no output, so that printing in an endless loop cannot fill the memory."""

    def output(self, *_: Any, **__: Any) -> None:
        return None


def code_cells(path: Path) -> dict[int, str]:
    """The code of a notebook, by the position of its cell."""
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise InputError(f"larger than {LARGEST_MB} MB")
    numbered = enumerate(lessons.read(path).cells, start=1)
    return {number: cell.source for number, cell in numbered if cell.cell_type == "code"}


def grade_notebook(path: Path, seconds: float) -> tuple[str, dict[str, str]]:
    """What happened when the notebook ran, and the verdict on each exercise that it defines."""
    try:
        sources = code_cells(path)
    except (InputError, OSError) as error:
        return str(error).removeprefix(f"{path.name} is "), {}
    places = ["the start", *(f"cell {number}" for number in sources), "the final check"]
    started, failed = [0], []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        verdicts = Path(scratch) / "verdicts.json"
        first = f"from {__name__} import recorder as _recorder; _recorder({str(verdicts)!r})"
        last = f"{first}.judge_all(globals())"
        cells = [
            nbformat.v4.new_code_cell(source) for source in [first, *sources.values(), last]
        ]
        deadline = time.monotonic() + seconds
        client = SilentClient(
            nbformat.v4.new_notebook(cells=cells),
            # With no folders of kernels to search, "python3" is the Python that runs this.
            AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
            timeout_func=lambda cell: max(deadline - time.monotonic(), 0.01),
            on_cell_execute=lambda cell, cell_index: started.append(cell_index),
            on_cell_error=lambda cell_index, **_: failed.append(places[cell_index]),
            allow_errors=True,
            shutdown_kernel="immediate",
            store_widget_state=False,
        )
        client.log.disabled = True  # the row says what went wrong
        try:
            client.execute(cwd=scratch, cleanup_kc=True, stdout=DEVNULL, stderr=DEVNULL)
            status = f"ran, with an error in {', '.join(failed)}" if failed else "ran"
        except CellTimeoutError:
            status = f"timed out after {seconds:g} s, in {places[started[-1]]}"
        except DeadKernelError, RuntimeError:
            status = f"crashed in {places[started[-1]]}"
        return status, json.loads(verdicts.read_bytes()) if verdicts.exists() else {}


def grade(folder: Path, output: Path, seconds: float) -> Path:
    """Write a row for each notebook in the folder or below it. Returns the CSV's path."""
    notebooks = (path for path in folder.rglob("*") if path.suffix.lower() == ".ipynb")
    found = sorted(path.relative_to(folder) for path in notebooks if path.is_file())
    names = [n for n in found if not any(p.startswith((".", "__MACOSX")) for p in n.parts)]
    if not names:
        raise InputError(f"There are no notebooks (.ipynb) in {folder}.")
    with new_csv(output) as file:
        rows = csv.writer(file)
        rows.writerow(["notebook", "status", "passed", *EXERCISES])
        for name in names:
            status, verdicts = grade_notebook(folder / name, seconds)
            passed = list(verdicts.values()).count("passed")
            cells = [verdicts.get(exercise, "") for exercise in EXERCISES]
            shown = name.as_posix().encode(errors="replace").decode()
            rows.writerow([as_text(shown), as_text(status), passed, *map(as_text, cells)])
            file.flush()  # so that an interrupted run keeps the rows that it finished
            print(f"{shown}: {status}; {passed} passed", flush=True)
        return Path(file.name)
