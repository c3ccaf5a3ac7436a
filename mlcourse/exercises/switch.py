"""A lab control that runs an algorithm with the student's functions in it."""

import importlib.util
import sys
import weakref
from types import ModuleType, SimpleNamespace
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from ..errors import InputError
from .attempt import attempt
from .checker import WORK
from .exercise import Exercise, Function
from .runs import live_run

COURSE, MINE = "the course's code", "my code"


def stand_in(exercise: Exercise, function: Function) -> Function:
    """The student's function, callable as the package calls its own. Faults become hints."""

    def guarded(*args: Any, **options: Any) -> Any:
        try:
            right = np.asarray(exercise.counterpart(*args, **options))
        except np.linalg.LinAlgError:
            raise InputError("The matrix is singular here: no answer can work.") from None
        # Arguments beyond the exercise's are options that the lab leaves at their defaults.
        made = attempt(function, dict(zip(exercise.trials[0], args, strict=False)), right)
        is_whole = made.value is not None and made.value.shape == right.shape
        fault = (exercise.unusable(made.value, *args) if is_whole else "") or made.fault
        if made.value is None or fault:
            raise InputError(f"Your {exercise.name} cannot run here. {fault}")
        return made.value.astype(right.dtype)[()]

    return guarded


def copy_of(module: ModuleType) -> ModuleType:
    """The module, loaded a second time, so that changing it disturbs no other lab."""
    spec = module.__spec__
    assert spec is not None
    assert spec.loader is not None
    copy = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(copy)
    return copy


class Switch(widgets.HBox):
    """`value` is the algorithm's module: the package's own, or a copy with your functions."""

    value = traitlets.Any()
    outlasts_presets = True

    def __init__(self, exercises: list[Exercise]) -> None:
        self.exercises = exercises
        (name,) = {exercise.counterpart.__module__ for exercise in exercises}
        self._original = sys.modules[name]
        own = " and ".join(f"my_{exercise.name}" for exercise in exercises)
        tips = ["Run the package's own functions", f"Run {own}, as last checked"]
        self.buttons = widgets.ToggleButtons(options=[COURSE, MINE], tooltips=tips)
        self.label = widgets.Label()
        super().__init__([self.buttons, self.label], value=self._original)
        self.add_class("mlcourse-row").add_class("mlcourse-switch")
        # A capstone's lab is there for the student's loop, so it starts and stays on that.
        self.outlasts_reset = any(exercise.state for exercise in exercises)
        self.buttons.value = MINE if self.outlasts_reset else COURSE
        self.buttons.observe(self.update, "value")
        _switches.add(self)
        self.update()

    def update(self, _: object = None) -> None:
        wanted = self.exercises if self.buttons.value == MINE else []
        written = [exercise for exercise in wanted if exercise.name in WORK.functions]
        module: object = self._original
        if wanted:  # with nothing written yet, it holds the package's very functions
            module = copy_of(self._original) if written else SimpleNamespace(**vars(module))
        for exercise in written:
            guard = live_run if exercise.state else stand_in
            own = guard(exercise, WORK.functions[exercise.name])
            setattr(module, exercise.counterpart.__name__, own)
        if written:
            self.label.value = "Running YOUR " + " and ".join(e.name for e in written)
        elif wanted:
            self.label.value = f"Still the course's: do the exercise {wanted[0].name} first"
        else:
            self.label.value = "Running the course's code"
        self.value = module

    def words(self, module: object) -> str:
        return "" if module is self._original else str(self.label.value)

    @traitlets.observe("value")
    def _follow_reset(self, change: Any) -> None:
        if change.new is self._original:
            self.buttons.value = COURSE


_switches: weakref.WeakSet[Switch] = weakref.WeakSet()


def _run_new_work(change: Any) -> None:
    for switch in list(_switches):
        names = [exercise.name for exercise in switch.exercises]
        if any(change.old.get(name) is not change.new.get(name) for name in names):
            switch.update()


WORK.observe(_run_new_work, "functions")
