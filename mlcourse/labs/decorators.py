"""`@lab` and `@figure`, which make a lab of a function and show it."""

from collections.abc import Callable, Mapping, Sequence

import ipywidgets as widgets
from IPython.display import display

from ..plots.internals import LOCK
from . import registry
from .grips import Settings
from .lab import Draw, Lab
from .layout import Controls


def lab(
    *,
    panels: int | Sequence[float] = 1,
    presets: Mapping[str, Settings] | None = None,
    height: int = 360,
    lines: int = 2,
    **controls: widgets.Widget | Controls,
) -> Callable[[Draw], Lab]:
    """Turn a function that draws into a live figure, and show it.

    The function takes an Axes for each panel, then the controls by name. The text that it
    returns is the readout, which has room for so many `lines`; its docstring is the alt text.
    `panels` is a count, or a list of relative widths. `presets` maps a name to control values.
    A dict of controls is shown as a group, under its name.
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
