"""Choose a file, settle any doubt about it, and see what was read."""

import io
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import traitlets
from IPython.display import display

from ..datasets.real import DATA
from ..errors import AmbiguousTableError, InputError
from ..labs.controls import button
from ..labs.registry import running_cell
from ..tables import read_table
from .problem import is_numeric

EXAMPLE = DATA / "penguins.csv"
SHOWN_COLUMNS, SHOWN_ROWS = 40, 5


def paragraphs(*texts: str) -> str:
    return "".join(f'<p style="margin: 0; line-height: 1.5">{escape(t)}</p>' for t in texts)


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
        "<tr>" + "".join(f"<{tag}>{escape(str(cell)[:60])}</{tag}>" for cell in row) + "</tr>"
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
        self.path = widgets.Text(
            description="Path",
            placeholder="data/my_table.csv, then Enter",
            continuous_update=False,
        )
        self.upload = widgets.FileUpload(description="Upload")
        self.choices, self.report, self.trouble = widgets.HBox(), widgets.HTML(), widgets.HTML()
        limit = widgets.Label("Uploads near 10 MB fail silently: above 5 MB, use a path.")
        row = widgets.HBox([self.path, self.upload, limit], layout={"flex_flow": "row wrap"})
        super().__init__([row, self.trouble, self.choices, self.report])
        self.add_class("mlcourse").add_class("mlcourse-source")
        self.path.observe(self._typed, "value")
        self.upload.observe(self._uploaded, "value")
        self.load(EXAMPLE)

    def __repr__(self) -> str:
        return f"Table: {self.file.name}"

    def load(self, file: Path, content: bytes | None = None, **options: Any) -> None:
        """Read the file, or uploaded content of that name. A failure keeps the old table."""

        def offer(option: str, readings: dict[Any, str]) -> list[widgets.Widget]:
            return [
                button(text, partial(self.load, file, content, **options | {option: value}))
                for value, text in readings.items()
            ]

        self.trouble.value = paragraphs(f"Reading {file.name} ...")
        try:
            table = read_table(file if content is None else io.BytesIO(content), **options)
        except InputError as error:
            doubt = error if isinstance(error, AmbiguousTableError) else None
            self.choices.children = offer(doubt.option, doubt.readings) if doubt else []
            problem = f"{doubt.problem} Which is it?" if doubt else str(error)
            self.trouble.value = (
                f"<b>{paragraphs(f'⚠ {file.name} was not loaded. {problem}')}</b>"
            )
            return
        sheets = table.attrs.get("sheets", [])
        self.choices.children = (
            offer("sheet", {s: f"sheet {s}" for s in sheets}) if sheets[1:] else []
        )
        place = 'DATA / "penguins.csv"' if file == EXAMPLE else repr(str(file))
        self.call = (
            f"read_table({', '.join([place, *(f'{k}={v!r}' for k, v in options.items())])})"
        )
        self.file, self.uploaded = file, content is not None
        size = f"{file.name}: {len(table):,} rows and {table.shape[1]:,} columns."
        self.report.value = paragraphs(size, *table.attrs["notes"][:8]) + preview(table)
        self.table = table
        self.trouble.value = ""

    def _typed(self, _: object) -> None:
        # "Copy as path" in Windows adds the quotes.
        if typed := self.path.value.strip().strip("\"'"):
            self.load(Path(typed))

    def _uploaded(self, _: object) -> None:
        for file in self.upload.value:
            self.load(Path(Path(file["name"]).name), bytes(file["content"]))


_sources: dict[object, Source] = {}


def choose_table(path: str | Path = EXAMPLE, **options: Any) -> Source:
    """Show the controls for choosing a file. It starts with this one, read with `options`."""
    # A cell that is run again keeps its controls, so that the labs below it follow.
    cell = running_cell()[0] or object()
    source = _sources[cell] = _sources.get(cell) or Source()
    display(source)
    source.load(Path(path), **options)
    return source
