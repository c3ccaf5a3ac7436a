"""The installed lessons, and each student's own copies of them."""

import os
import shutil
import tempfile
from pathlib import Path

lazy import nbformat

from ..errors import InputError

PACKAGE = Path(__file__).parent.parent
EARLIER = "before-update"  # the folder in which `update` keeps each file that it replaces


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
    """Other editors add fields and drop others, so this asks only for what is used."""
    try:
        stored = nbformat.reader.reads(path.read_text("utf-8-sig"))
        notebook: nbformat.NotebookNode = nbformat.convert(stored, 4)
        for cell in notebook.cells:
            cell.update(source="".join(cell.source), cell_type=str(cell.cell_type))
            cell.id = str(cell.get("id", ""))
            if cell.cell_type == "code":
                cell.setdefault("outputs", [])
                cell.setdefault("execution_count", None)
    except Exception as error:  # nbformat raises many kinds, depending on what is wrong
        reason = str(error).partition("\n")[0][:80]
        raise InputError(f"{path.name} is not a valid notebook: {reason}") from None
    return notebook


def write_whole(path: Path, content: bytes, like: Path | None = None) -> None:
    """Write, then rename, so that an interruption never leaves half a lesson."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch) / "draft"
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if like:
            shutil.copymode(like, draft)
        draft.replace(path)


def copy_to(folder: Path) -> list[Path]:
    """Copy the lessons that the folder lacks, and return them."""
    folder.mkdir(parents=True, exist_ok=True)
    lacking = [lesson for lesson in installed() if not os.path.lexists(folder / lesson.name)]
    for lesson in lacking:
        write_whole(folder / lesson.name, lesson.read_bytes())
    return lacking
