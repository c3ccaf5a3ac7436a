"""Drive every control of a lab, as nbval cannot, and list whatever goes wrong."""

import random
import re
from itertools import combinations

import ipywidgets as widgets
import numpy as np

from mlcourse import DivergenceWarning
from mlcourse.exercises.switch import Switch
from mlcourse.labs import Timeline
from mlcourse.labs.room import Room
from mlcourse.labs.touch import Clicks, Handles, OnPicture, Pad, Pointer
from mlcourse.own_data.picker import Picker
from mlcourse.plots.artists import Key, Words

COMBINATIONS = 8
# A phone, a tablet beside JupyterLab's file list, the narrowest row, and a projector.
ROOMS = [Room(274, density=3), Room(430, dark=True), Room(675), Room(1880, 700)]


def settings_of(lab, control):
    """The ends and the middle of a control; for a short menu, all of it."""
    if isinstance(control, Timeline):
        return [0, 1, control.steps // 2, control.steps]
    if isinstance(control, OnPicture):
        axes = lab.canvas.panels[control.panel].axes
        to_data = (axes.transAxes + axes.transData.inverted()).transform
        spots = to_data([(0.02, 0.02), (0.5, 0.5), (0.98, 0.98)])
        return marks_for(control, spots.tolist())
    if isinstance(control, widgets.Button):
        return [0, 1, 2]
    if hasattr(control, "options"):
        values = [o[1] if isinstance(o, tuple) else o for o in control.options]
        return values if len(values) <= 8 else [values[0], values[len(values) // 2], values[-1]]
    if isinstance(control.value, bool):
        return [False, True]
    middle = control.min + (control.max - control.min) / 2 // control.step * control.step
    return [control.min, type(control.value)(middle), control.max]


def marks_for(control, spots):
    match control:
        case Pointer():
            return [None, *spots]
        case Pad():
            return [[], [spots[:1]], [spots], [spots[:2], spots[1:]]]
        case Clicks(classes=classes, keep=keep):
            points = [(*spot, i % max(len(classes), 1)) for i, spot in enumerate(spots)]
            return [[point] for point in points] + ([] if keep == 1 else [points, []])
        case Handles(value=points):
            return [[spot, *points[1:]] for spot in spots]


def send(lab, **message):
    """As if from the page."""
    lab.screen._handle_custom_msg(message, [])


def faults_of_frame(lab):
    frame = lab.frame
    if frame.error is not None:
        return [f"raised {frame.error!r}"]
    faults = [f"warned {w!r}" for w in frame.warnings if not isinstance(w, DivergenceWarning)]
    if re.search(r"\bnan\b", frame.readout):
        faults.append(f"the readout has a NaN: {frame.readout}")
    if len(frame.readout.splitlines()) + bool(frame.message) > lab.screen.setup["lines"]:
        faults.append("the text needs more lines than the lab has")
    renderer = lab.canvas.figure.canvas.get_renderer()
    for number, panel in enumerate(lab.canvas.panels):
        axes = panel.axes
        left, bottom, right, top = np.round(axes.bbox.padded(-4).extents).astype(int)
        inside = lab.canvas.pixels[::-1][bottom:top:2, left:right:2]
        if (inside == lab.canvas.pixels[0, 0]).all():
            faults.append(f"panel {number} is blank")
        labels = [axes.title, *([axes.xaxis.label, axes.yaxis.label] if axes.axison else [])]
        labels += [a for a in axes.artists if isinstance(a, Key | Words)]
        boxes = [(label, label.get_window_extent(renderer)) for label in labels]
        boxes = [(label, box) for label, box in boxes if box.width > 0]
        room = panel.strip.padded(1)
        for label, box in boxes:
            if not (room.contains(*box.p0) and room.contains(*box.p1)):
                faults.append(f"{name_of(label)} is cut off in panel {number}")
        for (one, its_box), (other, box) in combinations(boxes, 2):
            if its_box.padded(-1).overlaps(box):
                faults.append(f"{name_of(one)} overlaps {name_of(other)}")
    return faults


def faults_of_dragging(lab):
    """Drag the first grip of each kind to the middle and to the corners of its panel."""
    lab.reset()
    kinds = {name.rstrip("0123456789"): name for name in reversed(lab.hand.grips)}
    for name in kinds.values():
        lab.reset()
        left, bottom, right, top = (place := lab.hand.grips[name][1]).spots(
            place.box.get_points()
        )
        middle, pictures = ((left + right) / 2, (bottom + top) / 2), set()
        for at in [middle, (left, bottom), (right, top), (left, top)]:
            send(lab, do="drag", name=name, at=at, first=at is middle)
            lab.set()  # a long run may not be whole yet
            pictures.add(lab.frame.image)
            yield from (f"{lab.name}, {name} at {at}: {f}" for f in faults_of_frame(lab))
        if len(pictures) == 1:
            yield f"{lab.name}: dragging {name} changes nothing"


def faults_in_other_rooms(lab):
    for room in ROOMS:
        send(lab, do="fit", **vars(room))
        for preset in [None, *lab.presets]:
            lab.choose(preset) if preset else lab.reset()
            yield from (
                f"{lab.name} at {preset!r} in {room}: {f}" for f in faults_of_frame(lab)
            )
    send(lab, do="fit", **vars(Room()))


def name_of(label):
    text = label.get_text() if hasattr(label, "get_text") else getattr(label, "text", None)
    return "the legend" if text is None else repr(text)


def sweep(lab, first_frame):
    """Every fault found, each with the control values that show it."""
    faults = []

    def show(base, **values):
        if lab.timeline is not None and lab.timeline.restart:
            # At step 0 the training options have had no effect yet.
            (name,) = [name for name, c in lab.controls.items() if c is lab.timeline]
            values = {name: 3, **values}
        lab.set(**{**lab.defaults, **base, **values})
        faults.extend(f"{lab.name} at {base | values}: {f}" for f in faults_of_frame(lab))
        return lab.frame.image

    lab.reset()
    faults.extend(f"{lab.name} as it opens: {fault}" for fault in faults_of_frame(lab))
    # These need a student's code or table, which their own tests supply.
    swept = {n: c for n, c in lab.controls.items() if not isinstance(c, Switch | Picker)}
    settings = {name: settings_of(lab, control) for name, control in swept.items()}
    for name, values in settings.items():
        # A control may matter only in some situations, so the presets get their turn too.
        bases = [{}, *lab.presets.values()]
        if not any(len({show(base, **{name: v}) for v in values}) > 1 for base in bases):
            faults.append(f"{lab.name}: the control {name} changes nothing")
    for preset in lab.presets:
        lab.choose(preset)
        faults.extend(f"{lab.name} at {preset!r}: {fault}" for fault in faults_of_frame(lab))
    chance = random.Random(lab.name)
    for _ in range(COMBINATIONS if settings else 0):
        show({}, **{name: chance.choice(values) for name, values in settings.items()})
    faults += [*faults_of_dragging(lab), *faults_in_other_rooms(lab)]
    lab.reset()
    if (lab.frame.image, lab.frame.readout) != (first_frame.image, first_frame.readout):
        faults.append(f"{lab.name}: Reset does not bring back the first picture")
    return faults
