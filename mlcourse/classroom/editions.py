"""What each lesson has looked like, so that a student's work can be told from its text.

`record/` has a file for each lesson, with the hashes of every cell that it has ever had.
scripts/refresh.py adds to it, and marks the lesson with the name of its edition.
"""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

lazy from nbformat import NotebookNode

from . import lessons

RECORD = Path(__file__).parent / "record"
MARK = "mlcourse_edition"  # in a notebook's metadata


class Trace(NamedTuple):
    """A cell without its text."""

    id: str
    kind: str  # "markdown", "code", or the my_NAME that an exercise's cell defines
    digest: str
    sketch: str

    @classmethod
    def of(cls, cell: NotebookNode) -> Self:
        kind = next(iter(answers_in(cell)), cell.cell_type)
        return cls(cell.id, kind, digest(cell.source), sketch(cell.source))

    @property
    def is_exercise(self) -> bool:
        return self.kind.startswith("my_")

    def distance(self, other: Trace) -> int:
        """About 32 for unrelated texts, and near 0 for texts that share most of their words."""
        return (int(self.sketch, 16) ^ int(other.sketch, 16)).bit_count()


class Edition(NamedTuple):
    lesson: Path  # as it is installed now
    name: str
    cells: list[Trace]

    @property
    def is_outdated(self) -> bool:
        return self.name != mark_of(self.lesson)

    def shared_with(self, cells: list[Trace]) -> float:
        """How many of its cells are among these. One that was edited counts as half."""
        digests, ids = {cell.digest for cell in cells}, {cell.id for cell in cells}
        return sum(max(own.digest in digests, (own.id in ids) / 2) for own in self.cells)


def answers_in(cell: NotebookNode) -> list[str]:
    """Each my_NAME that the cell defines, even if its code does not parse."""
    found = re.findall(r"^(?:def +(my_\w+)|(my_\w+) *=)", cell.source, re.M)
    return ["".join(groups) for groups in found] if cell.cell_type == "code" else []


def digest(text: str, size: int = 6) -> str:
    """White space is left out, because editors change it."""
    words = "".join(text.split()).encode(errors="replace")
    return hashlib.blake2b(words, digest_size=size).hexdigest()


def sketch(text: str) -> str:
    """A SimHash: each of 64 bits is the one that most of the words' hashes have."""
    hashes = [int(digest(word, 8), 16) for word in set(re.findall(r"\w+", text))]
    bits = (1 << i for i in range(64) if 2 * sum(h >> i & 1 for h in hashes) > len(hashes))
    return f"{sum(bits):016x}"


def name_of(lesson: NotebookNode) -> str:
    """It changes with the cells' text, order, tags and folding, but not with their outputs."""
    cells = [[cell.id, cell.cell_type, cell.source, cell.metadata] for cell in lesson.cells]
    return hashlib.blake2b(
        json.dumps(cells, sort_keys=True).encode(), digest_size=6
    ).hexdigest()


def record_of(lesson: Path) -> dict[str, Any]:
    """Each cell is listed once. An edition is the positions of its cells in that list."""
    path = RECORD / f"{lesson.stem}.json"
    return json.loads(path.read_text()) if path.exists() else {"cells": [], "editions": {}}


def add(path: Path, lesson: NotebookNode) -> None:
    """Put the lesson on record as it stands, and mark it."""
    record, traces = record_of(path), [" ".join(Trace.of(cell)) for cell in lesson.cells]
    record["cells"] = cells = list(dict.fromkeys(record["cells"] + traces))
    lesson.metadata[MARK] = name = name_of(lesson)
    record["editions"][name] = " ".join(str(cells.index(trace)) for trace in traces)
    (RECORD / f"{path.stem}.json").write_text(json.dumps(record, indent=1) + "\n", newline="\n")


def known() -> list[Edition]:
    """Every edition of every lesson, from the oldest."""
    editions = []
    for lesson in lessons.installed():
        record = record_of(lesson)
        for name, positions in record["editions"].items():
            cells = [Trace(*record["cells"][int(i)].split()) for i in positions.split()]
            editions.append(Edition(lesson, name, cells))
    return editions


def mark_of(path: Path) -> object:
    """Without nbformat, which takes a second to import: a hub asks at every login."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return json.loads(path.read_bytes())["metadata"][MARK]
    return None


def is_current(path: Path) -> bool:
    """Whether it has the name and the mark of an installed lesson."""
    marks = [mark_of(lesson) for lesson in lessons.installed() if lesson.name == path.name]
    mark = mark_of(path)
    return mark is not None and mark in marks


def is_from_the_future(notebook: NotebookNode) -> bool:
    return notebook.metadata.get(MARK) not in [None, *(edition.name for edition in known())]


def origin(notebook: NotebookNode, file_name: str) -> Edition | None:
    """The edition that this notebook is a copy of, under whatever name.

    The first edition had no mark, and some editors drop it. Then the cells decide.
    """
    mark, cells = notebook.metadata.get(MARK), [Trace.of(cell) for cell in notebook.cells]
    possible = [
        edition
        for edition in known()
        if mark in (None, edition.name)
        # A notebook of the student's own may have borrowed a few cells.
        and edition.shared_with(cells)
        > (0 if edition.lesson.name == file_name else len(edition.cells) / 3)
    ]
    return max(possible, key=lambda edition: edition.shared_with(cells), default=None)
