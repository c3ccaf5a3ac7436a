"""Wrap a panel's title and legend where they are too wide for it."""

from functools import lru_cache

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from ..plots.artists import KEY_ROW, Key, outline

EDGE = 3  # points that stay free at each side
OFF_CENTRE = 20  # points by which tick labels push the axes to the right
LINE_SPACING = 1.2


def fit_heading(axes: Axes, strip: Bbox, dpi: float, was_wrapped: bool) -> float:
    """Returns how many more pixels they then need above the axes."""
    room, key_rows = strip.width * 72 / dpi - 2 * EDGE, 1
    for key in (artist for artist in axes.artists if isinstance(artist, Key)):
        key.room, key.leftmost = room, strip.x0 + EDGE * dpi / 72
        key_rows = max(len(key.rows()), 1)
    size, rise = rcParams["axes.titlesize"], (key_rows - 1) * KEY_ROW
    lines = wrapped(axes.get_title(), (room - 2 * OFF_CENTRE * axes.axison) / size)
    if was_wrapped or rise or len(lines) > 1:
        axes.set_title("\n".join(lines), pad=rcParams["axes.titlepad"] + rise)
    return float(rise + (len(lines) - 1) * LINE_SPACING * size) * dpi / 72


@lru_cache(maxsize=256)
def wrapped(title: str, room: float) -> list[str]:
    """`room` is in units of the type's size. A formula stays whole."""
    lines: list[str] = []
    if "$" in title.replace(r"\$", ""):
        return [title]
    for word in title.replace("\n", " ").split(" "):
        if lines and outline(f"{lines[-1]} {word}", "bold")[1] <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
