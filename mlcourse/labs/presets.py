"""A lab's defaults, and the named settings that start from them."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

from .grips import Settings
from .marks import Points, Strokes
from .timeline import Timeline
from .touch import Pointer


def defaults_of(controls: Mapping[str, widgets.Widget]) -> dict[str, Any]:
    """The value that each had in its first lab: one that is used again may have been moved."""
    return {
        name: vars(control).setdefault("_first_value", control.value)
        for name, control in controls.items()
        if not getattr(control, "outlasts_reset", False)
    }


def completed(
    preset: Settings, defaults: Settings, controls: Mapping[str, widgets.Widget]
) -> dict[str, Any]:
    """The controls that it does not name go back to their defaults."""
    lasting = [
        n for n, control in controls.items() if getattr(control, "outlasts_presets", False)
    ]
    return {name: value for name, value in defaults.items() if name not in lasting} | {**preset}


def current(
    presets: Mapping[str, Settings], defaults: Settings, controls: Mapping[str, widgets.Widget]
) -> str | None:
    """The one that the controls are set to. Playing it, or pointing, does not leave it."""

    def is_set(preset: Settings) -> bool:
        return all(
            holds(controls[name], value)
            for name, value in completed(preset, defaults, controls).items()
            if name in preset or not isinstance(controls[name], Timeline | Pointer)
        )

    fullest_first = sorted(presets, key=lambda name: -len(presets[name]))
    return next((name for name in fullest_first if is_set(presets[name])), None)


def holds(control: widgets.Widget, value: Any) -> bool:
    held = control.value
    if isinstance(control, Timeline):
        return control.shows(value)
    if isinstance(held, Points | Strokes):
        return held == held.of(value)
    try:
        return held is value or bool(held == value)
    except ValueError:  # a control whose value is an array
        return False
