"""Controls that are worked on the picture: by clicking, dragging, pointing and drawing."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
import traitlets
from matplotlib.axes import Axes

from ..errors import InputError
from .controls import button
from .grips import Grip, Point, Settings
from .marks import Points, Strokes


class OnPicture(widgets.HBox):
    """A line that says what to do on one panel, with the buttons that go with it."""

    takes = ""  # the gesture that the panel takes for it

    def __init__(self, label: str, panel: int, value: Any, *buttons: widgets.Widget) -> None:
        if not isinstance(label, str):
            raise InputError(f"The label comes first. Give the rest by name: value={label!r}.")
        self.panel = panel
        self.earlier: list[Any] = []  # its value before each change
        super().__init__([widgets.Label(label), *buttons], value=value)
        self.add_class("mlcourse-row").add_class("mlcourse-touch")

    def editing_buttons(self) -> list[widgets.Button]:
        return [
            button(
                "Undo", self.undo, tip="Take back the last change to these, even by a preset"
            ),
            button("Clear", self.clear, tip="Remove them all"),
        ]

    def remember(self) -> None:
        self.earlier.append(self.value)

    def undo(self) -> None:
        now = self.value
        while self.earlier and self.value == now:
            self.value: Any = self.earlier.pop()

    def clear(self) -> None:
        self.remember()
        self.value = ()

    def start_afresh(self) -> None:
        """Before a preset or Reset, which Undo can then take back."""
        self.remember()

    def grips(self, name: str, axes: Axes) -> Iterator[Grip]:
        yield from ()


class Handles(OnPicture):
    value = traitlets.Any(Points())
    can_remove = False

    @traitlets.validate("value")
    def _as_points(self, proposal: Any) -> Points:
        return Points.of(proposal["value"])

    def grips(self, name: str, axes: Axes) -> Iterator[Grip]:
        points = self.value

        def move(i: int, x: float, y: float) -> Settings:
            return {name: (*points[:i], (x, y, points[i][2]), *points[i + 1 :])}

        def without(i: int) -> Settings:
            return {name: points[:i] + points[i + 1 :]}

        for i, (x, y, _) in enumerate(points):
            removal = partial(without, i) if self.can_remove else None
            yield Grip(axes, f"{name} {i + 1}", partial(move, i), x, y, removal)


class Clicks(Handles):
    takes = "click"

    def __init__(
        self, label: str, value: Any, panel: int, classes: Sequence[str], keep: int | None
    ) -> None:
        self.keep, self.classes, self.can_remove = keep, classes, keep != 1
        tips = [f"The next point is of the class {name}" for name in classes]
        chooser = [widgets.ToggleButtons(options=classes, tooltips=tips)] if classes else []
        editing = self.editing_buttons() if self.can_remove else []
        super().__init__(label, panel, value, *chooser, *editing)

    def start_afresh(self) -> None:
        super().start_afresh()
        if self.classes:
            self.children[1].index = 0

    def add(self, point: Point) -> None:
        self.remember()
        points = (*self.value, (*point, self.children[1].index if self.classes else 0))
        self.value = points[-self.keep :] if self.keep else points


class Pad(OnPicture):
    takes = "stroke"
    value = traitlets.Any(Strokes())

    def __init__(self, label: str, value: Any, panel: int) -> None:
        super().__init__(label, panel, value, *self.editing_buttons())

    @traitlets.validate("value")
    def _as_strokes(self, proposal: Any) -> Strokes:
        return Strokes.of(proposal["value"])


class Pointer(OnPicture):
    takes = "point"
    value = traitlets.Any(None, allow_none=True)

    @traitlets.validate("value")
    def _as_point(self, proposal: Any) -> Point | None:
        if proposal["value"] is None:
            return None
        horizontal, vertical = proposal["value"]
        return float(horizontal), float(vertical)


def clicks(
    label: str = "Click the picture to add a point",
    value: Iterable[Sequence[float]] = (),
    panel: int = 0,
    classes: Sequence[str] = (),
    keep: int | None = None,
) -> Clicks:
    """`Points` on one panel, starting from `value`. They can be added, dragged and removed.

    With `classes`, buttons choose the class of the next point. With `keep`, only that many of
    the latest clicks count.
    """
    return Clicks(label, value, panel, classes, keep)


def handles(
    label: str = "Drag the ringed points", value: Iterable[Sequence[float]] = (), panel: int = 0
) -> Handles:
    """`Points` that can be dragged, but neither added nor removed."""
    return Handles(label, panel, value)


def pad(
    label: str = "Draw on the picture",
    value: Iterable[Iterable[Sequence[float]]] = (),
    panel: int = 0,
) -> Pad:
    """The `Strokes` that are drawn freehand on one panel, starting from `value`."""
    return Pad(label, value, panel)


def pointer(label: str = "Point at the picture", panel: int = 0) -> Pointer:
    """The place (horizontal, vertical) that is pointed at in one panel, or None."""
    return Pointer(label, panel, None)
