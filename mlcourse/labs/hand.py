"""Turn what the user does on the picture into values of the lab's controls."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from ..errors import InputError
from .canvas import Canvas
from .grips import Grip, Place, Point, Settings
from .settings import nearest_setting
from .touch import Clicks, OnPicture, Pad, Pointer


class Hand:
    """Each gesture is a method. `first` is true at the start of one that goes on."""

    def __init__(
        self,
        controls: Mapping[str, widgets.Widget],
        canvas: Canvas,
        apply: Callable[[Settings], None],
    ) -> None:
        self.controls, self.canvas, self.apply = controls, canvas, apply
        self.touched = {n: c for n, c in controls.items() if isinstance(c, OnPicture)}
        self.declared: list[Grip] = []  # by the lab's function, in the last frame
        self.grips: dict[str, tuple[Grip, Place]] = {}
        self.targets: dict[str, Any] = {"grips": [], "zones": []}  # for the page
        # Kept from the start of a drag, so that axes which rescale cannot run away from it.
        self._held: tuple[Grip, Place] | None = None
        self._pads: list[tuple[Pad, Place, Any]] = []
        for name, control in self.touched.items():
            if control.panel not in range(-len(canvas.widths), len(canvas.widths)):
                raise InputError(
                    f"{name} is on panel {control.panel}, but the lab has "
                    f"{len(canvas.widths)}, numbered from 0."
                )

    def find_targets(self) -> None:
        """After a frame, note what can be dragged in it. Of two at one spot, the first can."""
        axes = [panel.axes for panel in self.canvas.panels]
        own = [g for name, c in self.touched.items() for g in c.grips(name, axes[c.panel])]
        self.grips, shown = {}, dict[tuple[float, ...], dict[str, Any]]()
        for grip in [*own, *self.declared]:
            place = self.canvas.place_of(grip.axes)
            if (at := tuple(place.spots_of(grip))) and at not in shown:
                self.grips[grip.name] = grip, place
                shown[at] = {"name": grip.name, "at": at, "removable": bool(grip.without)}
        zones = [
            {"takes": control.takes, "at": place.spots(place.box.get_points())}
            for control, place in self._places(OnPicture)
            if control.takes
        ]
        self.targets = {"grips": [*shown.values()], "zones": zones}

    def click(self, at: Point) -> None:
        for control, place in self._places(Clicks):
            if place.holds(at):
                control.add(place.point_at(at))

    def point(self, at: Point | None) -> None:
        for control, place in self._places(Pointer):
            control.value = place.point_at(at) if at and place.holds(at) else None

    def drag(self, name: str, at: Point, first: bool = False) -> None:
        if first:
            self._held = self.grips.get(name)
        if self._held is not None:
            grip, place = self._held
            self._change(grip.move(*place.point_at(at)), remember=first)

    def remove(self, name: str) -> None:
        if name in self.grips and (without := self.grips[name][0].without):
            self._change(without(), remember=True)

    def stroke(self, spots: Sequence[Point], first: bool = False) -> None:
        """`spots` is the whole stroke so far."""
        if first:
            self._pads = [(c, p, c.value) for c, p in self._places(Pad) if p.holds(spots[0])]
        for control, place, before in self._pads:
            if first:
                control.remember()
            control.value = [*before, map(place.point_at, spots)]

    def _change(self, settings: Settings, remember: bool) -> None:
        if not isinstance(settings, Mapping):
            raise InputError(f"A move must return a dict of controls' values, not {settings}.")
        for name in self.touched.keys() & settings if remember else ():
            self.touched[name].remember()
        self.apply({n: nearest_setting(self.controls.get(n), v) for n, v in settings.items()})

    def _places[Kind: OnPicture](self, kind: type[Kind]) -> list[tuple[Kind, Place]]:
        found = [control for control in self.touched.values() if isinstance(control, kind)]
        return [(control, self.canvas.places[control.panel]) for control in found]
