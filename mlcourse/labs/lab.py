"""A lab joins controls, a function that draws, and the screen that shows the result."""

import asyncio
import inspect
import time
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from ..checks import require_count
from ..errors import InputError
from ..plots.internals import LOCK
from . import presets as named
from .canvas import Canvas
from .controls import button, parts_of, prepare
from .encoding import lossless, sharp
from .frame import Frame, draw_frame
from .grips import Settings, collecting_grips
from .hand import Hand
from .layout import Declared, lay_out, ungrouped
from .room import WIDTH, Room
from .screen import Screen
from .settings import in_words, require_setting
from .slide import slide
from .timeline import Timeline

type Draw = Callable[..., object]

DRAG_SECONDS = 0.06  # a change that comes this soon after a frame is part of a drag
TRAINING_SECONDS = 0.03  # a longer run is shown as it goes, in frames this far apart


class Lab:
    """A live figure. `frame` is what it shows now; `set`, `choose` and `reset` change it."""

    def __init__(
        self,
        draw: Draw,
        declared: Declared,
        panels: int | Sequence[float] = 1,
        presets: Mapping[str, Settings] | None = None,
        height: int = 360,
        lines: int = 2,
    ) -> None:
        widths = [1] * panels if isinstance(panels, int) else panels
        for option, count in dict(panels=len(widths), height=height, lines=lines).items():
            require_count(f"The lab's option {option}", count)
        controls = dict(ungrouped(declared))
        if len(controls) < len(ungrouped(declared)):
            raise InputError("Two groups have a control of the same name.")
        self.draw, self.controls, self.presets = draw, controls, dict(presets or {})
        self.name = draw.__name__
        self.alt = " ".join((draw.__doc__ or self.name.replace("_", " ")).split())
        self.canvas = Canvas(widths, height)
        self.timeline = next((c for c in controls.values() if isinstance(c, Timeline)), None)
        self.hand = Hand(controls, self.canvas, self._move)
        self._arguments = list(inspect.signature(draw).parameters)[len(self.canvas.widths) :]
        trained_on = [] if self.timeline is None else self.timeline.inputs
        self._check_controls(trained_on)
        if self.timeline is not None:
            self.timeline.forget()  # it may come from a lab that ran on other values
        self._training_controls = [controls[name] for name in trained_on]
        self.defaults = named.defaults_of(controls)
        self.frames_drawn, self._outdated, self._holding = 0, True, False
        self.frame = Frame(image=b"")
        self._room, self._fault = Room(), list[Exception]()
        self.screen = Screen(setup=dict(name=self.name, alt=self.alt, lines=lines))
        self.screen.on_msg(self._on_message)
        self.widget = lay_out(declared, self._buttons() if controls else [], self.screen)
        self._refresh()
        for control in controls.values():
            control.observe(self._on_change, self._watched_traits(control))

    def set(self, **values: Any) -> None:
        """Move these controls, then draw once. A timeline's value is a step number."""
        self._move(values)
        self._refresh()

    def choose(self, preset: str) -> None:
        """Apply a preset. The controls that it does not name go back to their defaults."""
        self._stop_and_set(named.completed(self.presets[preset], self.defaults, self.controls))

    def reset(self) -> None:
        self._stop_and_set(self.defaults)

    def caption(self) -> str:
        """The settings and the step, in words."""
        values = {name: control.value for name, control in self.controls.items()}
        return " · ".join(in_words(self.controls, values))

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
                bundle["image/png"] = b64encode(lossless(self.canvas.image)).decode()
        about = {"width": WIDTH, "alt": self.alt, "readout": self.frame.readout}
        return bundle, {"image/png": about, "mlcourse": "lab" if self.controls else "figure"}

    @contextmanager
    def _holding_frames(self) -> Iterator[None]:
        """Controls that change in here ask for no frame of their own."""
        with LOCK:
            before, self._holding = self._holding, True
            try:
                yield
            finally:
                self._holding = before

    def _move(self, values: Settings) -> None:
        self._check_values(values)
        with self._holding_frames():
            # The timeline goes last, because other controls may send it back to step 0.
            for name in sorted(values, key=lambda name: self.controls[name] is self.timeline):
                self.controls[name].value = values[name]

    def _stop_and_set(self, values: Settings) -> None:
        if self.timeline is not None:
            with self._holding_frames():
                self.timeline.playing = False
        for control in self.hand.touched.values():
            control.start_afresh()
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
            with collecting_grips() as self.hand.declared:
                self.frame = draw_frame(self.canvas, partial(self._draw, seconds), self.frame)
            self._show()  # which stops a timeline at its end, and that needs no other frame
            self._outdated = False

    def _fit(self, room: Room) -> None:
        """If it can, without calling the function again: its variables may have changed."""
        self._room = room
        if not self.canvas.can_rearrange_for(room):
            if self.controls:
                self._outdated = True
            else:
                room = Room(dark=room.dark)
        if self.canvas.fit(room) and not (self._outdated or self.frame.stale):
            self.canvas.render()
            self.frame = replace(self.frame, image=sharp(self.canvas.image))
            self._show()

    def _show(self) -> None:
        if self.frame.stale:
            self.hand.declared.clear()
        self.hand.find_targets()
        self.frames_drawn += 1
        self._drawn_at = time.monotonic()
        next_in = None if self.timeline is None else self.timeline.next_frame_in()
        preset = named.current(self.presets, self.defaults, self.controls)
        self.screen.show(
            self.frame,
            self.canvas.image,
            number=self.frames_drawn,
            next_in=next_in,
            size=list(self.canvas.plan.size),
            room=vars(self._room),
            preset=None if preset is None else list(self.presets).index(preset),
            **self.hand.targets,
        )
        if self.timeline is not None:  # after the picture, which must not wait for it
            self.timeline.show_position()

    def _draw(self, seconds: float, axes: Sequence[Any]) -> object:
        if self._fault:
            raise self._fault.pop()
        self.values = {name: control.value for name, control in self.controls.items()}
        for name, control in self.controls.items():
            if isinstance(control.value, InputError):  # the control has no usable value now
                raise control.value.with_traceback(None)
            if isinstance(control, Timeline):
                self.values[name] = control.states(self.values, seconds)
        given = {name: self.values[name] for name in self._arguments if name in self.values}
        return self.draw(*axes, **given)

    def _on_message(self, _: Screen, message: dict[str, Any], __: object) -> None:
        with LOCK:
            with self._holding_frames():
                self._answer(**message)
            if self._outdated and message["do"] == "drag":
                self._refresh_soon()
            else:
                self._refresh(TRAINING_SECONDS)

    def _answer(self, do: str, **given: Any) -> None:
        match do:
            case "click" | "point" | "drag" | "remove" | "stroke":
                try:
                    getattr(self.hand, do)(**given)
                except Exception as error:  # in a `move` of the lab's, so its frame shows it
                    self._fault, self._outdated = [error], True
            case "sharpen" | "probe" | "allow":
                getattr(self.screen, do)(**given)
            case "fit":
                self._fit(Room(**given))
            case "save":
                self.screen.send({"saved": True}, [slide(self.canvas.figure, self.caption())])
            case "tick" if self.timeline is not None and given["after"] == self.frames_drawn:
                if self.screen.frame["next_in"] is not None:
                    self.timeline.advance()
                    self._outdated = True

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

    def _check_values(self, values: Settings) -> None:
        for name, value in values.items():
            if name not in self.controls:
                raise InputError(f"There is no control {name!r}, only {list(self.controls)}.")
            require_setting(name, self.controls[name], value)

    def _buttons(self) -> list[widgets.Button]:
        def button_for(name: str) -> widgets.Button:
            tip = ", ".join(in_words(self.controls, self.presets[name])) or "The defaults"
            return button(name, partial(self.choose, name), tip=tip)

        reset = button("Reset", self.reset, "undo", "Put everything back as it was at first")
        return [*map(button_for, self.presets), reset]
