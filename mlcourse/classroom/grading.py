"""Give a folder of submitted notebooks the verdicts that their students saw."""

import asyncio
import csv
from itertools import accumulate
from pathlib import Path

from nbformat import NotebookNode

from ..errors import InputError
from ..exercises.catalogue import EXERCISES
from ..tables.writing import as_text, new_csv
from . import editions, lessons, python
from .recorder import UNFINISHED
from .submission import Stopped, Submission

LARGEST_MB = 100
MOST_COPIED_MB = 500

type Numbered = dict[int, NotebookNode]  # code cells, by their position in the notebook


def files_in(folder: Path) -> list[Path]:
    """Relative paths, without what is hidden, installed, or kept from before an update."""
    found = []
    for parent, folders, names in folder.walk():
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and name not in ("__MACOSX", "__pycache__", lessons.EARLIER)
            and not (parent / name / "pyvenv.cfg").exists()
        ]
        found += [parent / name for name in names if not name.startswith(".")]
    return sorted(path.relative_to(folder) for path in found if path.is_file())


def files_beside(notebook: Path) -> list[Path]:
    """The smallest first, for as long as there is room."""
    sizes = {
        file: (notebook.parent / file).stat().st_size for file in files_in(notebook.parent)
    }
    files = sorted(sizes, key=sizes.__getitem__)
    totals = accumulate(sizes[file] for file in files)
    return [f for f, total in zip(files, totals, strict=True) if total <= MOST_COPIED_MB * 1e6]


def grade_notebook(path: Path, seconds: float) -> tuple[str, dict[str, str]]:
    """What happened when the notebook ran, and the verdict on each exercise that it has."""
    try:
        if path.stat().st_size > LARGEST_MB * 1e6:
            raise InputError(f"larger than {LARGEST_MB} MB")
        notebook = lessons.read(path)
        cells = {n: c for n, c in enumerate(notebook.cells, start=1) if c.cell_type == "code"}
        statements = {n: python.statements(cell.source) for n, cell in cells.items()}
        ran = Submission(statements, path.parent, files_beside(path), seconds)
        finished = asyncio.run(ran.run())
    except (InputError, OSError, Stopped) as error:
        return str(error).removeprefix(f"{path.name} is "), {}
    # An earlier edition's own cells may use what the package no longer has.
    edition = editions.origin(notebook, path.name)
    dated = {trace.digest for trace in edition.cells} if edition and edition.is_outdated else ()
    excused = {n for n, cell in cells.items() if editions.digest(cell.source) in dated}
    return status_of(ran, excused), verdicts_of(ran, cells, finished)


def verdicts_of(ran: Submission, cells: Numbered, finished: bool) -> dict[str, str]:
    """The recorder's, and those on answers that were written but never came to exist."""
    verdicts: dict[str, str] = ran.report.get("verdicts", {})
    for number, cell in cells.items():
        is_invalid = not python.names(cell.source).defined
        for name in (e for e in EXERCISES if f"my_{e}" in editions.answers_in(cell)):
            if name not in verdicts:
                verdicts[name] = UNFINISHED if number in ran.stops or not finished else "failed"
            elif is_invalid and verdicts[name] == "not attempted" and number in ran.errors:
                verdicts[name] = "failed"
    return verdicts


def status_of(ran: Submission, excused: set[int]) -> str:
    parts = list(ran.stops.values())
    if errors := sorted(ran.errors - ran.stops.keys() - excused):
        parts.append("ran, with an error in " + ", ".join(f"cell {n}" for n in errors))
    lacks = ran.report.get("lacks", {}).items()
    undefined = [f"{name} uses {what}, which is not defined" for name, what in lacks if what]
    return "; ".join((parts or ["ran"]) + undefined)


def grade(folder: Path, output: Path, seconds: float) -> Path:
    """Write a row for each notebook in the folder or below it. Returns the CSV's path."""
    names = [file for file in files_in(folder) if file.suffix.lower() == ".ipynb"]
    if not names:
        raise InputError(f"There are no notebooks (.ipynb) in {folder}.")
    with new_csv(output) as file:
        rows = csv.writer(file)
        rows.writerow(["notebook", "status", "passed", *EXERCISES])
        for done, name in enumerate(names):
            try:
                status, verdicts = grade_notebook(folder / name, seconds)
            except KeyboardInterrupt:
                print(f"\nStopped. {file.name} has the first {done} of {len(names)} notebooks.")
                raise
            passed = list(verdicts.values()).count("passed")
            cells = [verdicts.get(exercise, "") for exercise in EXERCISES]
            shown = name.as_posix().encode(errors="replace").decode()
            rows.writerow([as_text(shown), as_text(status), passed, *map(as_text, cells)])
            file.flush()  # so that a run that is killed keeps the rows that it finished
            print(f"{shown}: {status}; {passed} passed", flush=True)
        return Path(file.name)
