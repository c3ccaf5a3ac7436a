"""Text, legends, points, arrows and images: the pieces of every other plot."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels
from .artists import Bitmap, Key, Words
from .internals import copy_of_line
from .style import CLASS_COLOURS, CLASS_MARKERS, ERROR, MODEL, course_style


def write(
    axes: Axes,
    x: float,
    y: float,
    text: str,
    size: float = 11,
    colour: Any = MODEL,
    ha: str = "center",
    va: str = "center",
    bold: bool = False,
    backing: bool = False,
    rise: float = 0,
    room: float | None = None,
) -> None:
    """One line of literal text, many times quicker than `axes.text`.

    `backing` puts white behind it, and `rise` lifts it by so many points. It shrinks
    where it would be wider than `room`, in the units of x.
    """
    weight = "bold" if bold else "normal"
    axes.add_artist(Words((x, y), text, size, colour, (ha, va), weight, backing, rise, room))


def shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"


def literal(text: str, room: int = 28) -> str:
    """Someone's own text, for a title or an axis: it fits, and its $ signs start no formula."""
    return shortened(text, room).replace("$", r"\$")


def legend(axes: Axes) -> None:
    """Name everything that has a label, in a row above the axes."""
    if not any(isinstance(artist, Key) for artist in axes.artists):
        axes.add_artist(Key())


@lru_cache(maxsize=256)
def styled_line(**style: Any) -> Line2D:
    with course_style():  # labs will use it too, whoever asks first
        return Line2D([], [], **style)


def line(axes: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """`axes.plot`, but on fixed axes it saves time by copying a line of the same style."""
    style["label"] = style.get("label") or "_"  # a leading _ keeps it out of the legend
    fixed = not (axes.get_autoscalex_on() or axes.get_autoscaley_on())
    if fixed and all(isinstance(value, Hashable) for value in style.values()):
        drawn = copy_of_line(styled_line(**style))
        drawn.set_data(np.atleast_1d(x), np.atleast_1d(y))
        axes.add_artist(drawn)
    else:
        axes.plot(x, y, **style)


def points(
    axes: Axes,
    X: Array,
    y: Labels | None = None,
    names: Sequence[str] = (),
    size: float = 7,
    hollow: bool = False,
) -> None:
    """Examples with two features. y numbers the classes from 0, and `names` labels them."""
    y = np.zeros(len(X), dtype=int) if y is None else np.asarray(y)
    if y.dtype.kind in "OU":  # the labels are the names
        classes, y = np.unique(y, return_inverse=True)
        names = names or classes.tolist()
    for k in range(max(len(names), int(y.max(initial=-1)) + 1)):
        colour = CLASS_COLOURS[k % len(CLASS_COLOURS)]
        line(
            axes,
            *X[y == k].T,
            color=colour,
            linestyle="",
            marker=CLASS_MARKERS[k % len(CLASS_MARKERS)],
            markersize=size,
            markerfacecolor="white" if hollow else colour,
            markeredgecolor=colour if hollow else "white",
            markeredgewidth=1.2 if hollow else 0.6,
            # matplotlib leaves out of the legend any label that starts with _.
            label=re.sub("^_", " _", names[k]) if k < len(names) else None,
            zorder=3,
        )
    if names:
        legend(axes)


def ring(
    axes: Axes, X: ArrayLike, label: str | None = None, colour: str = ERROR, size: float = 14
) -> None:
    """Circle one point or several, to single them out."""
    x1, x2 = np.reshape(X, (-1, 2)).T
    line(
        axes,
        x1,
        x2,
        marker="o",
        ls="",
        ms=size,
        mfc="none",
        mec=colour,
        mew=2,
        label=label,
        zorder=4,
    )


def arrow(axes: Axes, start: ArrayLike, end: ArrayLike, colour: str = MODEL) -> None:
    (x0, y0), (x1, y1) = np.asarray(start), np.asarray(end)
    style: dict[str, Any] = dict(mutation_scale=16, lw=2, shrinkA=0, shrinkB=0, zorder=5)
    axes.add_artist(
        FancyArrowPatch((x0, y0), (x1, y1), arrowstyle="-|>", color=colour, **style)
    )


def segments(axes: Axes, starts: ArrayLike, ends: ArrayLike, **style: Any) -> None:
    """A straight line from each start to its end, all as one quick artist."""
    starts, ends = np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))
    path = np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1)
    line(axes, *path.reshape(-1, 2).T, **{"color": MODEL, **style})


def bars(axes: Axes, x: ArrayLike, heights: ArrayLike, base: float = 0, **style: Any) -> None:
    """A bar chart made of thick lines, which draw many times quicker than `axes.bar`."""
    x, heights = np.asarray(x), np.asarray(heights)
    feet, tops = np.column_stack([x, np.full(len(x), base)]), np.column_stack([x, heights])
    segments(axes, feet, tops, **{"lw": 10, "solid_capstyle": "butt", **style})


def image(axes: Axes, pixels: Array) -> None:
    """Fill the panel with a picture: rows of (red, green, blue), or of greys, from 0 to 1."""
    scaled = np.multiply(pixels, 255, dtype=np.float32)
    levels = scaled.clip(0, 255, out=scaled).astype(np.uint8)
    colours = levels if levels.ndim == 3 else np.dstack([levels] * 3)
    height, width = colours.shape[:2]
    axes.set(xlim=(0, width), ylim=(0, height), aspect="equal")
    axes.set_axis_off()
    axes.add_artist(
        Bitmap(colours, (0, width, 0, height), smooth=False, photo=levels.ndim == 3)
    )
