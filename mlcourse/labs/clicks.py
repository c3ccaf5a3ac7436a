"""Clicks on the picture, as a control whose value is the points that were clicked."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import NDArray

from .controls import button

type Array = NDArray[np.float64]
type Labels = NDArray[np.integer]


class Points(tuple[tuple[float, float, int], ...]):
    """Points as (horizontal, vertical, class number), in the units of the data."""

    @property
    def X(self) -> Array:
        """A row of two coordinates for each point."""
        return np.array([point[:2] for point in self], dtype=float).reshape(-1, 2)

    @property
    def y(self) -> Labels:
        """The class number of each point."""
        return np.array([point[2] for point in self], dtype=int)

    def added_to(self, X: Array, y: Labels) -> tuple[Array, Labels]:
        """A dataset of two features, with these points after its own."""
        return np.vstack([X, self.X]), np.concatenate([y, self.y])


class Clicks(widgets.HBox):
    """A line that says what a click does, with the buttons that go with it."""

    value = traitlets.Any(Points())

    def __init__(
        self, label: str, value: Any, panel: int, classes: Sequence[str], keep: int | None
    ) -> None:
        self.panel, self.keep, self.classes = panel, keep, classes
        parts = [widgets.Label(label)]
        if classes:
            parts.append(widgets.ToggleButtons(options=classes))
        if keep != 1:
            parts.append(button("Undo", lambda: setattr(self, "value", self.value[:-1])))
            parts.append(button("Clear", lambda: setattr(self, "value", ())))
        super().__init__(parts, value=value)
        self.add_class("mlcourse-row").add_class("mlcourse-clicks")

    @traitlets.validate("value")
    def _as_points(self, proposal: Any) -> Points:
        return Points((float(a), float(b), int(*k)) for a, b, *k in proposal["value"])

    def choose_first_class(self) -> None:
        if self.classes:
            self.children[1].index = 0

    def add(self, horizontal: float, vertical: float) -> None:
        chosen_class = self.children[1].index if self.classes else 0
        points = (*self.value, (horizontal, vertical, chosen_class))
        self.value = points[-self.keep :] if self.keep else points


def clicks(
    label: str = "Click the picture to add a point",
    value: Iterable[Sequence[float]] = (),
    panel: int = 0,
    classes: Sequence[str] = (),
    keep: int | None = None,
) -> Clicks:
    """Collect the clicks on one panel as `Points`, starting from `value`.

    With `classes`, buttons choose the class of the next point. With `keep`, only that many of
    the latest clicks count.
    """
    return Clicks(label, value, panel, classes, keep)
