"""Choose a file, settle any doubt about it, and see what was read."""

import io
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import traitlets
from IPython.display import display

from ..datasets.real import DATA
from ..errors import AmbiguousTableError, InputError
from ..labs.controls import button, parts_of
from ..labs.registry import running_cell
from ..tables import read_table
from ..tables.cells import spelt
from .file_box import FileBox
from .problem import is_numeric

EXAMPLE = DATA / "penguins.csv"
SHOWN_COLUMNS, SHOWN_ROWS, SHOWN_NOTES = 40, 5, 6


def paragraphs(*texts: str) -> str:
    return "".join(f'<p style="margin: 0; line-height: 1.5">{escape(t)}</p>' for t in texts)


def close_tree(widget: widgets.Widget) -> None:
    for part in reversed(list(parts_of(widget))):
        part.close()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(notes: list[str]) -> str:
    """HTML for the first notes, with the rest folded away."""
    first, rest = paragraphs(*notes[:SHOWN_NOTES]), notes[SHOWN_NOTES:]
    summary = f"<summary>{counted(len(rest), 'more note')}</summary>"
    return f"{first}<details>{summary}{paragraphs(*rest)}</details>" if rest else first


def preview(table: Any) -> str:
    """HTML for the first rows, with each column's kind and its count of missing values."""
    shown = table.iloc[:, :SHOWN_COLUMNS]
    kinds = ["numbers" if is_numeric(shown[name]) else "text" for name in shown]
    rows = [
        ("th", list(shown)),
        ("th", kinds),
        ("th", [f"{count:,} missing" for count in shown.isna().sum()]),
        *(("td", row) for row in shown.head(SHOWN_ROWS).astype(object).to_numpy(na_value="")),
    ]
    cells = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(spelt(cell)[:60])}</{tag}>" for cell in row) + "</tr>"
        for tag, row in rows
    )
    return (
        '<div class="jp-RenderedHTMLCommon" style="overflow-x: auto; padding: 0">'
        f'<table style="margin: 4px 0; line-height: 1.3">{cells}</table></div>'
    )


class Source(widgets.VBox):
    """`table` is the last file that could be read, and `call` is the code that reads it."""

    table = traitlets.Any()

    def __init__(self) -> None:
        self.box = FileBox(self.load, self.refuse)
        self.choices = widgets.HBox(layout={"flex_flow": "row wrap"})
        self.report, self.trouble = widgets.HTML(), widgets.HTML()
        super().__init__([self.box, self.trouble, self.choices, self.report])
        self.add_class("mlcourse").add_class("mlcourse-source")
        self.file = EXAMPLE
        self.load(EXAMPLE)

    def __repr__(self) -> str:
        return f"Table: {self.file.name}"

    def load(self, file: Path, content: bytes | None = None, **options: Any) -> None:
        """Read the file, or uploaded content of that name. A failure keeps the old table."""

        def again(**change: Any) -> None:
            # What was settled for one sheet does not hold for another.
            self.load(file, content, **({} if "sheet" in change else options) | change)

        self.trouble.value = paragraphs(f"Reading {file.name} ...")
        try:
            table = read_table(file if content is None else io.BytesIO(content), **options)
        except AmbiguousTableError as doubt:
            self.refuse(file, f"{doubt.problem} Which is it?")
            self._offer({text: {doubt.option: v} for v, text in doubt.readings.items()}, again)
            return
        except InputError as error:
            self.refuse(file, str(error))
            return
        self._offer(table.attrs["alternatives"], again)
        place = 'DATA / "penguins.csv"' if file == EXAMPLE else repr(str(file))
        arguments = [place, *(f"{name}={value!r}" for name, value in options.items())]
        self.call = f"read_table({', '.join(arguments)})"
        self.file, self.uploaded = file, content is not None
        rows, columns = counted(len(table), "row"), counted(table.shape[1], "column")
        size = f"{file.name}: {rows} and {columns}."
        self.report.value = paragraphs(size) + listed(table.attrs["notes"]) + preview(table)
        self.table = table
        self.trouble.value = ""

    def refuse(self, file: Path, reason: str) -> None:
        self.trouble.value = f"<b>{paragraphs(f'⚠ {file.name} was not loaded. {reason}')}</b>"
        if file != self.file:  # or else its buttons are the way back from a wrong choice
            self._offer({}, self.load)

    def _offer(self, choices: dict[str, dict[str, Any]], choose: Callable[..., None]) -> None:
        earlier = self.choices.children
        self.choices.children = [
            button(text, partial(choose, **o)) for text, o in choices.items()
        ]
        for old in earlier:
            close_tree(old)


_sources: dict[object, Source] = {}


def choose_table(path: str | Path = EXAMPLE, **options: Any) -> Source:
    """Show the controls for choosing a file. It starts with this one, read with `options`."""
    # A cell that is run again keeps its controls, so that the labs below it follow.
    cell = running_cell()[0] or object()
    source = _sources[cell] = _sources.get(cell) or Source()
    display(source, metadata={"mlcourse": "controls"})
    source.load(Path(path), **options)
    return source
