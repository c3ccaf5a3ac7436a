"""Find the ★ labs, build them, and read their state. The walk's kernel uses this too."""

import functools
import json
import re
from typing import NamedTuple
from unittest import mock

import ipywidgets as widgets
import nbformat
from IPython.utils.capture import capture_output

from mlcourse.labs import Lab, Timeline, registry
from mlcourse.labs.room import Room
from mlcourse.labs.touch import OnPicture
from tests.notebooks import LESSONS, ROOT

SETUP = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from tests.browser import stars"


class Star(NamedTuple):
    name: str
    before: tuple[str, ...]  # the code above it, without the other labs
    source: str


def stars_of(path):
    before, starred = [], False
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown":
            starred |= bool(re.search(r"^#+ ★", cell.source, re.M))
            continue
        if starred and (lab := re.search(r"^@lab\(.*?^def (\w+)", cell.source, re.S | re.M)):
            yield Star(f"{path.stem[:2]}-{lab[1]}", tuple(before), cell.source)
            starred = False
        elif cell.source.startswith("@lab("):
            continue
        before.append(cell.source)


STARS = {star.name: star for path in LESSONS for star in stars_of(path)}


def run(sources, names):
    with capture_output(), mock.patch.object(registry, "_made_by", {}):
        for source in sources:
            exec(source, names)
    return names


@functools.cache
def names_above(name):
    return run(STARS[name].before, {"__name__": "__main__"})


def fresh(name) -> Lab:
    """Its scenery runs again too, because that makes some of its controls."""
    cells = [STARS[name].before[-1], STARS[name].source]
    return run(cells, dict(names_above(name)))[name.partition("-")[2]]


def inputs_of(widget):
    """The sliders, menus and boxes in it, in the order of the page."""
    if widget.has_trait("index") or widget.has_trait("readout"):
        return [widget]
    if isinstance(widget, widgets.Checkbox):
        return [widget]
    return [found for child in getattr(widget, "children", ()) for found in inputs_of(child)]


def setting_of(widget):
    return "index" if widget.has_trait("index") else "value"


def should_show(widget):
    held = getattr(widget, setting_of(widget))
    if isinstance(widget, widgets.SelectionSlider):
        text = widget.options[held][0]
        return {"number": text, "place": held, "end": len(widget.options) - 1}
    if widget.has_trait("readout"):
        return {"number": held, "place": held, "end": widget.max}
    if isinstance(widget, widgets.Checkbox):
        return held
    return sorted(held) if isinstance(held, tuple) else [held]


def state_of(lab):
    """What the kernel holds, as it is after a trip through JSON."""
    line, frame = lab.timeline, lab.screen.frame
    state = {
        "playing": line is not None and line.playing,
        "drawing": lab._outdated or frame["next_in"] is not None,
        "room": frame["room"],
        "controls": [should_show(widget) for widget in inputs_of(lab.widget)],
        "inputs": {
            name: [getattr(widget, setting_of(widget)) for widget in inputs_of(control)]
            for name, control in lab.controls.items()
            if control is not line
        },
        "values": {
            name: control.value
            for name, control in lab.controls.items()
            if isinstance(control, OnPicture | Timeline)
        },
    }
    return json.loads(json.dumps(state))


def set_to(lab, state):
    lab.canvas.fit(Room(**state["room"]))
    for name, settings in state["inputs"].items():
        for widget, setting in zip(inputs_of(lab.controls[name]), settings, strict=True):
            setattr(widget, setting_of(widget), setting)
    lab.set(**state["values"])
    return lab
