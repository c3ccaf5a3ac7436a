"""Short ways to declare the usual controls. Any other ipywidgets control works too."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any

import ipywidgets as widgets
import traitlets

from ..errors import InputError
from .internals import reopen

# Ten round numbers to a decade, each about 1.26 times the one before.
LOG_STOPS = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)


def slider(
    low: float,
    high: float,
    value: float | None = None,
    step: float | None = None,
    label: str = "",
) -> widgets.Widget:
    """Whole numbers if all that you give are whole, otherwise decimals. Starts at `low`."""
    if not (low < high and low <= (low if value is None else value) <= high):
        raise InputError(
            f"A slider needs low < high, with its value between: {low, high, value}."
        )
    options = dict(min=low, max=high, value=low if value is None else value, description=label)
    if all(isinstance(number, Integral | None) for number in (low, high, value, step)):
        return widgets.IntSlider(step=step or 1, **options)
    step = step or 10.0 ** math.floor(math.log10((high - low) / 20))
    made = widgets.FloatSlider(step=step, **options)
    usual = decimals(step)

    def show_whole_value(_: object = None) -> None:
        """A preset or the default may lie between two steps."""
        made.readout_format = f".{max(usual, min(decimals(made.value), usual + 3))}f"

    show_whole_value()
    made.observe(show_whole_value, "value")
    return made


def decimals(number: float) -> int:
    return len(f"{number:.12f}".rstrip("0").partition(".")[2])


def log_slider(
    low: float,
    high: float,
    value: float | None = None,
    zero: bool = False,
    label: str = "",
    also: Iterable[float] = (),
) -> widgets.Widget:
    """Round numbers on a log scale. With `zero=True` the far left is exactly 0.

    `also` adds stops between the round numbers, for a preset that needs them.
    """
    if not 0 < low < high:
        raise InputError(
            f"A log scale needs 0 < low < high, not {low} and {high}. For 0, use zero=True."
        )
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    round_numbers = (float(f"{stop}e{decade}") for decade in decades for stop in LOG_STOPS)
    stops = {low, high, *also, *(number for number in round_numbers if low < number < high)}
    if zero:
        stops.add(0)
    if value is not None:
        stops.add(value)
    options = [(f"{stop:g}", float(stop)) for stop in sorted(stops)]
    start = min(stops) if value is None else value
    return widgets.SelectionSlider(options=options, value=start, description=label)


def choice(options: Iterable[Any], value: Any = None, label: str = "") -> widgets.Widget:
    """A menu. For a dict, it shows the keys and gives their values to the lab."""
    named = options if isinstance(options, Mapping) else {str(o): o for o in options}
    start = {} if value is None else {"value": value}
    return widgets.Dropdown(options=list(named.items()), description=label, **start)


def toggle(value: bool = False, label: str = "") -> widgets.Widget:
    """A box to tick."""
    return widgets.Checkbox(value, description=label, indent=False)


def button(
    text: str, action: Callable[[], object], icon: str = "", tip: str = ""
) -> widgets.Button:
    made = widgets.Button(description=text, icon=icon, tooltip=tip or text)
    made.on_click(lambda _: action())
    return made


def prepare(name: str, control: Any) -> None:
    """Check that a lab can use this control, and label it with its name if it has no label."""
    if isinstance(control, widgets.Button) and not control.has_trait("value"):
        control.add_traits(value=traitlets.Int())  # a button's value counts its presses
        control.on_click(lambda _: setattr(control, "value", control.value + 1))
    if not (isinstance(control, widgets.Widget) and control.has_trait("value")):
        raise InputError(f"{name} must be a control, such as slider(1, 10), not {control!r}.")
    if control.has_trait("description") and not control.description:
        control.description = "λ" if name == "l2" else name.replace("_", " ")
    for part in parts_of(control):
        if part.comm is None:  # it was freed with a lab that had it before
            reopen(part)
        if part.has_trait("readout") and part.has_trait("continuous_update"):
            hand_to_page(part)


def hand_to_page(slider: widgets.Widget) -> None:
    """Let slider.js find this slider, and send its moves.

    Left continuous, ipywidgets would also send back whatever the kernel sets, clamped or
    rounded, as if the user had moved it there.
    """
    slider.add_class(f"mlcourse-slider-{slider.model_id}")
    if slider.continuous_update:
        slider.add_class("mlcourse-continuous").continuous_update = False


def parts_of(*wholes: widgets.Widget) -> Iterator[widgets.Widget]:
    """These widgets and all the widgets that they are made of, each after its own parts."""
    for whole in wholes:
        yield from parts_of(*getattr(whole, "children", ()))
        yield from (getattr(whole, n) for n in ("layout", "style") if whole.has_trait(n))
        yield whole
