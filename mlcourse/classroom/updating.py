"""Bring a folder's lessons to the installed edition, and keep each earlier file."""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path
from textwrap import indent

from jupyter_core.paths import jupyter_runtime_dir
lazy import nbformat
lazy from jupyter_server.serverapp import list_running_servers

from ..errors import InputError
from . import editions, lessons
lazy from .merge import merge


def notebooks_in(folder: Path) -> list[Path]:
    found = (path for path in folder.iterdir() if path.suffix.lower() == ".ipynb")
    return sorted(path for path in found if path.is_file() and not path.name.startswith("."))


def outdated(folder: Path) -> Iterator[Path]:
    for path in filterfalse(editions.is_current, notebooks_in(folder)):
        with suppress(InputError):
            edition = editions.origin(lessons.read(path), path.name)
            if edition and edition.is_outdated:
                yield path


def update(path: Path) -> list[str]:
    """Returns what to tell the student, which is nothing if there was nothing to do."""
    if editions.is_current(path):
        return []
    before = path.read_bytes()
    mine = lessons.read(path)
    if editions.is_from_the_future(mine):
        raise InputError("It is from a newer edition than the installed one. Upgrade mlcourse.")
    edition = editions.origin(mine, path.name)
    if edition is None or not edition.is_outdated:
        return []
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError("It is read-only.")
    if is_running(path):
        raise InputError(
            "It is running in JupyterLab. Save it, and stop JupyterLab or choose "
            "File > Close and Shut Down Notebook. Then update again."
        )
    merged, notes = merge(mine, edition.cells, lessons.read(edition.lesson))
    kept = keep(path, before).relative_to(path.parent).as_posix()
    if notes:  # on a hub, nobody sees what is printed
        merged.cells.insert(0, notice([*notes, f"Your earlier file is {kept}"]))
    after = (nbformat.writes(merged) + "\n").encode(errors="backslashreplace")
    if path.read_bytes() != before:
        raise InputError("It was saved during the update. Update again.")
    lessons.write_whole(path.resolve(), after, like=path)
    return [f"Updated {path.name}. The earlier file is {kept}", *(f"  {n}" for n in notes)]


def keep(path: Path, content: bytes) -> Path:
    """Store these bytes under the file's name, or with a number if that holds other bytes."""
    folder = path.parent / lessons.EARLIER
    folder.mkdir(exist_ok=True)
    kept, numbers = folder / path.name, count(2)
    while os.path.lexists(kept):
        if kept.is_file() and not kept.is_symlink() and kept.read_bytes() == content:
            return kept
        kept = kept.with_stem(f"{path.stem}-{next(numbers)}")
    lessons.write_whole(kept, content, like=path)
    return kept


def notice(lines: list[str]) -> nbformat.NotebookNode:
    text = "**This lesson was updated.** You can delete this note once you have read it.\n\n"
    # As a block of code, so that the student's words are not read as Markdown.
    cell: nbformat.NotebookNode = nbformat.v4.new_markdown_cell(
        text + indent("\n".join(lines), "    ")
    )
    return cell


def is_running(path: Path) -> bool:
    """Whether a live Jupyter server has a kernel for it, and so maybe unsaved work."""
    runtime = Path(jupyter_runtime_dir())
    for server in list_running_servers():
        for kernel in runtime.glob("kernel-*.json"):
            with suppress(OSError, ValueError, KeyError):  # files here come and go
                started = (runtime / f"jpserver-{server['pid']}.json").stat().st_mtime
                notebook = Path(
                    server["root_dir"], json.loads(kernel.read_bytes())["jupyter_session"]
                )
                # A crash leaves its kernels' files behind, but they are older than this server.
                if kernel.stat().st_mtime >= started and notebook.samefile(path):
                    return True
    return False
