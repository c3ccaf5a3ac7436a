"""Arrange a lab's buttons and controls above its screen. page/lab.css does the rest."""

from collections.abc import Mapping, Sequence

import ipywidgets as widgets

from .timeline import Timeline

type Controls = Mapping[str, widgets.Widget]
type Declared = Mapping[str, widgets.Widget | Controls]  # a dict is a group, with a title

MOST_COLUMNS = 3


def styled(widget: widgets.Widget, *names: str) -> widgets.Widget:
    for name in names:
        widget.add_class(f"mlcourse-{name}")
    return widget


def ungrouped(declared: Declared) -> list[tuple[str, widgets.Widget]]:
    return [
        pair
        for name, entry in declared.items()
        for pair in (entry.items() if isinstance(entry, Mapping) else [(name, entry)])
    ]


def is_a_row(control: widgets.Widget) -> bool:
    """Whether it lays out parts of its own, and so takes no place in the grid."""
    return isinstance(control, widgets.Box)


def grid_of(declared: Declared) -> list[widgets.Widget]:
    """Labels, tracks and values in aligned columns. A group has a column to itself."""
    cells = []
    for name, entry in declared.items():
        if isinstance(entry, Mapping):
            title = styled(widgets.Label(name.replace("_", " ")), "title")
            members = [
                control for control in entry.values() if not isinstance(control, Timeline)
            ]
            cells += [styled(widgets.Box([title, *members]), "group")] if members else []
        elif not is_a_row(entry):
            cells.append(entry)
    columns = 2 if len(cells) == 4 else min(len(cells), MOST_COLUMNS)
    return [styled(widgets.Box(cells), "grid", f"columns-{columns}")] if cells else []


def lay_out(
    declared: Declared, buttons: Sequence[widgets.Button], screen: widgets.Widget
) -> widgets.Widget:
    if not declared:
        return styled(widgets.VBox([screen]), "figure").add_class("mlcourse")
    timelines = [control for _, control in ungrouped(declared) if isinstance(control, Timeline)]
    others = [
        entry for entry in declared.values() if is_a_row(entry) and entry not in timelines
    ]
    rows = [
        styled(widgets.HBox(buttons), "presets"),
        styled(widgets.Box([*grid_of(declared), *others]), "controls"),
        *timelines,
    ]
    for row in rows:  # until controls.js has taken charge of their keys
        row.layout.visibility = "hidden"
    return styled(widgets.VBox([*rows, screen]), "lab").add_class("mlcourse")
