"""A control's value: whether it can take one, the nearest that it can, and that in words."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import ipywidgets as widgets

from ..errors import InputError
from .internals import labels_of, values_of
from .marks import Points, Strokes

MOST_POINTS = 8  # more than these are counted, and not listed


def selects_one(control: widgets.Widget) -> bool:
    return isinstance(getattr(control, "index", None), int)


def require_setting(name: str, control: widgets.Widget, value: Any) -> None:
    """Refuse a value that the control would clamp, round or reject."""
    if hasattr(control, "min") and isinstance(value, Real):
        low, high = control.min, control.max
        if hasattr(control, "base"):  # the ends of a FloatLogSlider are exponents
            low, high = control.base**low, control.base**high
        if not low <= value <= high or (isinstance(control.value, int) and value % 1):
            raise InputError(f"{name} runs from {low} to {high}, not {value}.")
    if selects_one(control) and value not in (values := values_of(control)):
        raise InputError(f"{name} cannot be set to {value!r}. Its values are {values}.")


def nearest_setting(control: widgets.Widget, value: Any) -> Any:
    """Where a slider or a menu of numbers comes closest to this number."""
    if not isinstance(value, Real):
        return value
    if selects_one(control) and all(isinstance(v, Real) for v in values_of(control)):
        values = values_of(control)
        within = min(max(value, min(values)), max(values))
        return min(values, key=lambda stop: abs(stop - within))
    if not hasattr(control, "min"):
        return value
    base = getattr(control, "base", None)
    place = math.log(max(float(value), 1e-300), base) if base else float(value)
    place = min(max(place, control.min), control.max)
    if control.step:
        steps = round((place - control.min) / control.step)
        place = min(round(control.min + steps * control.step, 12), control.max)
    return base**place if base else place


def in_words(controls: Mapping[str, widgets.Widget], values: Mapping[str, Any]) -> list[str]:
    """Each label with its value, or else what the control's own `words` say."""
    said = (setting_in_words(name, controls[name], value) for name, value in values.items())
    return [words for words in said if words]


def setting_in_words(name: str, control: widgets.Widget, value: Any) -> str:
    if hasattr(control, "words"):
        return str(control.words(value))
    label = getattr(control, "description", "") or name.replace("_", " ")
    if selects_one(control):
        return f"{label} = {labels_of(control)[values_of(control).index(value)]}"
    if isinstance(control.value, Strokes):
        return f"{label}: {len(value)} stroke(s)"
    if isinstance(control.value, Points):
        places = [f"({round(x, 12):z.3g}, {round(y, 12):z.3g})" for x, y, *_ in value]
        if len(places) > MOST_POINTS:
            return f"{label}: {len(places)} points"
        return f"{label} = {', '.join(places)}" if places else ""
    if isinstance(value, bool):
        return f"{label}: {'yes' if value else 'no'}"
    if value is None:
        return ""
    return f"{label} = {value:zg}" if isinstance(value, float) else f"{label} = {value}"
