"""Play, pause, step and scrub through any training run. Going back never retrains."""

import inspect
import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import ipywidgets as widgets
import traitlets

from ..checks import require_count, require_positive
from ..errors import InputError
from .controls import button

FRAMES_PER_SECOND = 60  # beyond this, playing covers several steps in each frame
SCRUBBER_SECONDS = 0.06  # each move lays the page out again, so in quick play it skips some
TIPS = {"Play": "Play from here or, at the end, from the start", "Pause": "Stop here"}


class Timeline(widgets.HBox):
    """`value` is the step that is wanted. A run that ends sooner shows its last step."""

    value = traitlets.Int()
    playing = traitlets.Bool()

    def __init__(
        self,
        train: Callable[..., Iterable[Any]],
        steps: int,
        per_second: float,
        restart: bool,
        label: str,
    ) -> None:
        require_count("steps", steps)
        require_positive("per_second", per_second)
        self.train, self.steps, self.restart = train, steps, restart
        self.inputs = list(inspect.signature(train).parameters)
        self._stride = math.ceil(per_second / FRAMES_PER_SECOND)
        self._frame_seconds = self._stride / per_second
        self._states: list[Any] = []
        self._run: Iterator[Any] | None = None
        self._last, self._shown = steps, 0
        self._play = button("Play", self._toggle, "play", TIPS["Play"])
        self._play.add_class("mlcourse-play")
        self._scrubber = widgets.IntSlider(max=steps, description=label)
        parts = [
            self._play,
            button("Start", lambda: self.go_to(0), "fast-backward", f"Go to {label} 0"),
            button("Back", lambda: self._step(-1), "step-backward", f"One {label} back"),
            button("Next", lambda: self._step(1), "step-forward", f"One {label} forward"),
            self._scrubber,
        ]
        super().__init__(parts, value=0 if restart else steps)
        self._scrubber.observe(self._scrubbed, "value")
        self.add_class("mlcourse-timeline")

    def forget(self) -> None:
        """Drop the run, because a control that it depends on has changed."""
        self._states, self._run, self._last = [], None, self.steps
        if self.restart:
            self.value = 0

    def states(self, values: dict[str, Any], seconds: float = math.inf) -> tuple[Any, ...]:
        """The states up to the wanted step, or as many as `seconds` of training reach."""
        deadline = time.perf_counter() + seconds
        run, self._run = self._run, None  # a run that raises is not resumed
        if run is None:
            self._states = []
            run = iter(self.train(**{name: values[name] for name in self.inputs}))
        while len(self._states) <= self._position:
            try:
                self._states.append(next(run))
            except StopIteration:
                self._last = len(self._states) - 1
            if time.perf_counter() > deadline:
                break
        if not self._states:
            raise InputError(f"{self.train.__name__} yielded no state to draw.")
        self._run = run
        return tuple(self._states[: self._position + 1])

    def next_frame_in(self) -> float | None:
        """The seconds until another frame is due, if one is. At the end, stop playing."""
        behind = self._run is not None and len(self._states) <= self._position
        if self._run is None or (self._position == self._last and not behind):
            self.playing = False
        return 0 if behind else self._frame_seconds if self.playing else None

    def show_position(self) -> None:
        frames = (self._position - self._shown) / self._stride
        if self.playing and 0 < frames * self._frame_seconds < SCRUBBER_SECONDS:
            return
        self._shown = self._position
        # A run of one state leaves nothing to scrub, and a slider cannot have no length.
        scrubber, length = self._scrubber, max(self._last, 1)
        # The value never lies beyond the end, not even between two messages to the page.
        scrubber.max = max(scrubber.max, length)
        scrubber.value = self._shown
        scrubber.max, scrubber.disabled = length, self._last == 0

    def advance(self) -> None:
        if self.playing and len(self._states) > self._position:
            self._move(self._position + self._stride)

    def go_to(self, step: int) -> None:
        with self.hold_trait_notifications():  # or pausing would show the old step first
            self.playing = False
            self._move(step)

    def shows(self, step: int) -> bool:
        return self._position == min(step, self._last)

    def words(self, step: int) -> str:
        return f"{self._scrubber.description} {min(step, self._last)}"

    def _step(self, by: int) -> None:
        self.go_to(self._position + by)

    @property
    def _position(self) -> int:
        return min(self.value, self._last)

    def _move(self, step: int) -> None:
        # The end stays the end, even if the next run is a longer one.
        self.value = self.steps if step >= self._last else max(step, 0)

    def _scrubbed(self, change: Any) -> None:
        if change.new > self._last:  # a run of one state still has a track, of length 1
            self.show_position()
        elif change.new != self._shown:
            self._shown = change.new
            self.go_to(change.new)

    def _toggle(self) -> None:
        if not self.playing and self._position == self._last:
            self.value = 0
        self.playing = not self.playing

    @traitlets.observe("playing")
    def _relabel(self, change: Any) -> None:
        with self._play.hold_sync():
            self._play.description = "Pause" if self.playing else "Play"
            self._play.icon = self._play.description.lower()
            self._play.tooltip = TIPS[self._play.description]


def timeline(
    train: Callable[..., Iterable[Any]],
    steps: int,
    per_second: float = 10,
    restart: bool = False,
    label: str = "step",
) -> Timeline:
    """A control that gives the lab the states of a run, from the start to the current step.

    `train` takes the controls that it names and returns a generator of states, which is read
    only as far as needed, and never past `steps`. The timeline opens at the last step and
    keeps its place when a control moves; with `restart`, it goes back to step 0 instead.
    """
    return Timeline(train, steps, per_second, restart, label)
