"""A lab joins controls, a function that draws, and the screen that shows the result."""

import asyncio
import inspect
import time
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..checks import require_count
from ..errors import InputError
from ..plots.internals import LOCK
from . import registry
from .canvas import WIDTH, Canvas
from .clicks import Clicks
from .controls import button, parts_of, prepare, require_setting
from .frame import Frame, draw_frame
from .screen import Screen
from .timeline import Timeline

type Draw = Callable[..., object]

DRAG_SECONDS = 0.06  # a change that comes this soon after a frame is part of a drag
TRAINING_SECONDS = 0.03  # a longer run is shown as it goes, in frames this far apart


class Lab:
    """A live figure. `frame` is what it shows now; `set`, `choose` and `reset` change it."""

    def __init__(
        self,
        draw: Draw,
        controls: Mapping[str, widgets.Widget],
        panels: int | Sequence[float] = 1,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        height: int = 360,
        lines: int = 2,
    ) -> None:
        widths = [1] * panels if isinstance(panels, int) else panels
        for option, count in dict(panels=len(widths), height=height, lines=lines).items():
            require_count(f"The lab's option {option}", count)
        self.draw, self.controls, self.presets = draw, dict(controls), dict(presets or {})
        self.name = draw.__name__
        self.alt = " ".join((draw.__doc__ or self.name.replace("_", " ")).split())
        self.canvas = Canvas(widths, height)
        self.timeline = next((c for c in controls.values() if isinstance(c, Timeline)), None)
        self._clicks = [c for c in controls.values() if isinstance(c, Clicks)]
        self._arguments = list(inspect.signature(draw).parameters)[len(self.canvas.widths) :]
        trained_on = [] if self.timeline is None else self.timeline.inputs
        self._check_controls(trained_on)
        if self.timeline is not None:
            self.timeline.forget()  # it may come from a lab that ran on other values
        self._training_controls = [controls[name] for name in trained_on]
        self.defaults = {
            name: control.value
            for name, control in controls.items()
            if not getattr(control, "outlasts_reset", False)
        }
        self.frames_drawn, self._outdated, self._holding = 0, True, False
        self.frame = Frame(image=b"")
        setup = dict(name=self.name, alt=self.alt, width=WIDTH, height=height, lines=lines)
        self.screen = Screen(setup=setup | {"clickable": bool(self._clicks)})
        self.screen.on_msg(self._on_message)
        self.widget = self._lay_out()
        self._refresh()
        for control in controls.values():
            control.observe(self._on_change, self._watched_traits(control))

    def set(self, **values: Any) -> None:
        """Move these controls, then draw once. A timeline's value is a step number."""
        self._check_values(values)
        with self._holding_frames():
            # The timeline goes last, because other controls may send it back to step 0.
            for name in sorted(values, key=lambda name: self.controls[name] is self.timeline):
                self.controls[name].value = values[name]
        self._refresh()

    def choose(self, preset: str) -> None:
        """Apply a preset. The controls that it does not name go back to their defaults."""
        usual = {
            name: value
            for name, value in self.defaults.items()
            if not getattr(self.controls[name], "outlasts_presets", False)
        }
        self._stop_and_set({**usual, **self.presets[preset]})

    def reset(self) -> None:
        self._stop_and_set(self.defaults)

    def close(self) -> None:
        """Stop, and free the widgets. The controls stay: another lab may share them."""
        with LOCK:
            self._outdated = False
            for control in self.controls.values():
                control.unobserve(self._on_change, self._watched_traits(control))
            if self.timeline is not None:
                self.timeline.playing = False
            controls = set(parts_of(*self.controls.values()))
            for part in reversed([*parts_of(self.widget)]):
                if part not in controls:
                    part.close()

    def __repr__(self) -> str:
        return f"Lab {self.name}: {self.alt}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget and, for readers without a kernel, the same frame as a PNG."""
        with LOCK:
            bundle = self.widget._repr_mimebundle_() | {"text/plain": repr(self)}
            if not self.frame.stale:
                bundle["image/png"] = b64encode(self.canvas.encode("PNG")).decode()
        about = {"width": WIDTH, "alt": self.alt, "readout": self.frame.readout}
        return bundle, {"image/png": about}

    @contextmanager
    def _holding_frames(self) -> Iterator[None]:
        """Controls that change in here ask for no frame of their own."""
        with LOCK:
            before, self._holding = self._holding, True
            try:
                yield
            finally:
                self._holding = before

    def _stop_and_set(self, values: Mapping[str, Any]) -> None:
        if self.timeline is not None:
            with self._holding_frames():
                self.timeline.playing = False
        for control in self._clicks:
            control.choose_first_class()
        self.set(**values)

    def _on_change(self, change: Any) -> None:
        with LOCK:
            self._outdated = True
            if self.timeline is not None and change.owner in self._training_controls:
                with self._holding_frames():
                    self.timeline.forget()
            if not self._holding:
                self._refresh_soon()

    def _refresh_soon(self) -> None:
        """Draw at once or, in a drag, after the waiting events, so that the last value wins."""
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            self._refresh()
        else:
            if time.monotonic() - self._drawn_at > DRAG_SECONDS:
                self._refresh(TRAINING_SECONDS)
            else:
                loop.call_later(0, self._refresh, TRAINING_SECONDS)

    def _refresh(self, seconds: float = float("inf")) -> None:
        with self._holding_frames():
            if not self._outdated:
                return
            self.frame = draw_frame(self.canvas, partial(self._draw, seconds), self.frame)
            self.frames_drawn += 1
            next_in = None if self.timeline is None else self.timeline.next_frame_in()
            self._outdated, self._drawn_at = False, time.monotonic()
            self.screen.frame = self.frame.for_browser(self.frames_drawn, next_in)
            if self.timeline is not None:  # after the picture, which must not wait for it
                self.timeline.show_position()

    def _draw(self, seconds: float, axes: Sequence[Any]) -> object:
        self.values = {name: control.value for name, control in self.controls.items()}
        for name, control in self.controls.items():
            if isinstance(control.value, InputError):  # the control has no usable value now
                raise control.value.with_traceback(None)
            if isinstance(control, Timeline):
                self.values[name] = control.states(self.values, seconds)
        given = {name: self.values[name] for name in self._arguments if name in self.values}
        return self.draw(*axes, **given)

    def _on_message(self, _: Screen, message: dict[str, Any], __: object) -> None:
        with self._holding_frames():
            if "click" in message:
                for control in self._clicks:
                    if point := self.canvas.locate(control.panel, *message["click"]):
                        control.add(*point)
            elif "save" in message:
                self.screen.send({}, [self.canvas.slide()])
            elif self.timeline is not None and message["tick"] == self.frames_drawn:
                self.timeline.advance()
                self._outdated = True
            self._refresh(TRAINING_SECONDS)

    def _watched_traits(self, control: widgets.Widget) -> list[str]:
        return ["value", "playing"] if control is self.timeline else ["value"]

    def _check_controls(self, trained_on: Sequence[str]) -> None:
        if sum(isinstance(control, Timeline) for control in self.controls.values()) > 1:
            raise InputError("A lab can have only one timeline.")
        for name, control in self.controls.items():
            prepare(name, control)
            if name not in [*self._arguments, *trained_on]:
                raise InputError(
                    f"{self.name} has no argument for the control {name!r}. It should take "
                    f"{len(self.canvas.widths)} axes (one for each panel), then the controls."
                )
        for name in trained_on:
            if name not in self.controls:
                raise InputError(f"The timeline needs a control named {name!r}.")
        for values in self.presets.values():
            self._check_values(values)

    def _check_values(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if name not in self.controls:
                raise InputError(f"There is no control {name!r}, only {list(self.controls)}.")
            require_setting(name, self.controls[name], value)

    def _lay_out(self) -> widgets.Widget:
        if not self.controls:
            return (
                widgets.VBox([self.screen]).add_class("mlcourse").add_class("mlcourse-figure")
            )
        buttons = [button(name, partial(self.choose, name)) for name in self.presets]
        buttons.append(button("Reset", self.reset, "undo"))
        others = [c for c in self.controls.values() if c is not self.timeline]
        rows = [
            widgets.HBox(buttons).add_class("mlcourse-presets"),
            widgets.Box(others).add_class("mlcourse-controls"),
            *([] if self.timeline is None else [self.timeline]),
        ]
        for row in rows:  # until controls.js has taken charge of their keys
            row.layout.visibility = "hidden"
        return (
            widgets.VBox([*rows, self.screen]).add_class("mlcourse").add_class("mlcourse-lab")
        )


def lab(
    *,
    panels: int | Sequence[float] = 1,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    height: int = 360,
    lines: int = 2,
    **controls: widgets.Widget,
) -> Callable[[Draw], Lab]:
    """Turn a function that draws into a live figure, and show it.

    The function takes an Axes for each panel, then the controls by name. The text that it
    returns is the readout, which has room for so many `lines`; its docstring is the alt text.
    `panels` is a count, or a list of relative widths. `presets` maps a name to control values.
    """

    def show(draw: Draw) -> Lab:
        with LOCK:
            made = Lab(draw, controls, panels, presets, height, lines)
            registry.register(made)
        display(made)
        return made

    return show


def figure(
    *, panels: int | Sequence[float] = 1, height: int = 320, lines: int = 1
) -> Callable[[Draw], Lab]:
    """A still picture in the style of the labs: a lab with no controls."""
    return lab(panels=panels, height=height, lines=lines)
