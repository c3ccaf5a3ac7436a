"""The installed lessons, and each student's own copies of them."""

import os
import shutil
import tempfile
from pathlib import Path

import nbformat

from ..errors import InputError

PACKAGE = Path(__file__).parent.parent


def installed() -> list[Path]:
    """A wheel carries them inside the package. A checkout keeps them beside it."""
    inside = PACKAGE / "notebooks"
    return sorted(
        (inside if inside.is_dir() else PACKAGE.parent / "notebooks").glob("0*.ipynb")
    )


def find(lesson: str) -> Path:
    """A lesson by its number, by a part of its name, or as the path of any notebook."""
    if lesson.endswith(".ipynb") and Path(lesson).is_file():
        return Path(lesson)
    matches = [path for path in installed() if lesson.lower().zfill(2) in path.name]
    if len(matches) != 1:
        names = ", ".join(path.stem for path in matches or installed())
        raise InputError(f"{lesson!r} does not name one lesson. Choose from: {names}.")
    return matches[0]


def read(path: Path) -> nbformat.NotebookNode:
    try:
        notebook: nbformat.NotebookNode = nbformat.reads(
            path.read_text("utf-8-sig"), as_version=4
        )
        for cell in notebook.cells:  # other editors add fields, so ask only for what is used
            cell.update(source="".join(cell.source), cell_type=str(cell.cell_type))
    except Exception as error:  # nbformat raises many kinds, depending on what is wrong
        reason = str(error).partition("\n")[0][:80]
        raise InputError(f"{path.name} is not a valid notebook: {reason}") from None
    return notebook


def same_text(one: Path, other: Path) -> bool:
    """Whether the cells say the same. Running a lesson changes only its outputs."""
    try:
        return [c.source for c in read(one).cells] == [c.source for c in read(other).cells]
    except InputError:
        return False


def copy_to(folder: Path) -> tuple[list[str], list[str]]:
    """Copy the lessons that the folder lacks. Returns those, and the ones there that differ."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, different = [], []
    for lesson in installed():
        target = folder / lesson.name
        if not os.path.lexists(target):
            # Copy, then rename, so that an interruption never leaves half a lesson.
            with tempfile.TemporaryDirectory(dir=folder, prefix=".copying-") as scratch:
                Path(shutil.copyfile(lesson, Path(scratch) / "lesson")).rename(target)
            copied.append(lesson.name)
        elif not same_text(lesson, target):
            different.append(lesson.name)
    return copied, different
