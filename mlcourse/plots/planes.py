"""Pictures of the plane of two features: what a model says at every point of it.

These fill the axes' current limits, so set those first, with `plane`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from ..algorithms.activations import sigmoid
from ..algorithms.arrays import Array, Labels
from .artists import Bitmap
from .basics import line
from .style import CLASS_COLOURS, CLASS_MARKERS, MODEL, NEGATIVE, POSITIVE

type Extent = Sequence[float]  # left, right, bottom, top


def tint(colour: str, strength: Array | float) -> Array:
    """RGB bytes from white (strength 0) to the full colour (strength 1)."""
    return np.asarray(255 - np.multiply.outer(strength, 255 - 255 * np.array(to_rgb(colour))))


def two_tone(strength: float) -> Labels:
    """256 colours, from class 0's through white to class 1's."""
    ramp = np.linspace(0, strength, 128)
    return np.vstack([tint(NEGATIVE, ramp[::-1]), tint(POSITIVE, ramp)]).astype(np.uint8)


PALE = two_tone(0.32)
CLASS_TINTS = np.array([tint(colour, 0.22) for colour in CLASS_COLOURS], dtype=np.uint8)


def plane(
    axes: Axes,
    title: str = "",
    xlim: Sequence[float] = (-2.7, 2.7),
    ylim: Sequence[float] = (-2.0, 2.0),
    names: Sequence[str] = ("x₁", "x₂"),
    equal: bool = True,
) -> None:
    """Fix the limits and names. With `equal`, both axes have one scale, so angles are true."""
    axes.set(title=title, xlim=xlim, ylim=ylim, xlabel=names[0], ylabel=names[1])
    if equal:
        axes.set_aspect("equal")


def grid(extent: Extent, size: int) -> Array:
    """The centres of size × size cells, as rows of (x₁, x₂), starting from the top left."""
    left, right, bottom, top = extent
    steps = (np.arange(size) + 0.5) / size
    across, down = left + (right - left) * steps, top + (bottom - top) * steps
    return np.array([np.tile(across, size), np.repeat(down, size)]).T


def extent_of(axes: Axes) -> Extent:
    return (*axes.get_xlim(), *axes.get_ylim())


def sample(axes: Axes, function: Callable[[Array], Any], size: int) -> Array:
    return np.asarray(function(grid(extent_of(axes), size))).reshape(size, size)


def shades(probability: Array, palette: Labels = PALE) -> Labels:
    levels = (255 * np.clip(np.nan_to_num(probability, nan=0.5), 0, 1)).astype(np.uint8)
    return np.asarray(palette.take(levels, axis=0))


def level_lines(values: Array, extent: Extent, levels: Sequence[float]) -> Array:
    """The contours of values on a `grid`, as one path with NaN between its pieces."""
    size = len(values)
    cells = grid(extent, size)
    tracer = contour_generator(
        cells[:size, 0], cells[::size, 1], values, line_type="ChunkCombinedNan"
    )
    pieces: list[Any] = [np.empty((0, 2))]
    for level in levels:
        if (path := tracer.lines(level)[0][0]) is not None:
            pieces += [path, [(np.nan, np.nan)]]
    return np.vstack(pieces)


def probability_map(
    axes: Axes | Sequence[Axes],
    score: Callable[[Array], Array],
    threshold: float = 0.5,
    size: int = 64,
) -> None:
    """Shade the plane by P(class 1) = σ(z), and draw the line where that is `threshold`.

    `score` gives z for each row of X, as a model's `decision_function` does. Several panels
    with the same limits can share one map.
    """
    panels = axes if isinstance(axes, Sequence) else [axes]
    z, extent = sample(panels[0], score, size), extent_of(panels[0])
    p = min(max(threshold, 1e-15), 1 - 1e-15)
    colours, boundary = shades(sigmoid(z)), level_lines(z, extent, [np.log(p / (1 - p))])
    for panel in panels:
        panel.add_artist(Bitmap(colours, extent, smooth=True))
        line(panel, *boundary.T, color=MODEL, lw=2)


def regions(axes: Axes, class_number: Callable[[Array], Labels], size: int = 160) -> None:
    """Tint the plane by class or cluster number, a function of X. −1 is blank, −2 is grey."""
    numbers = sample(axes, class_number, size).astype(int)
    palette = np.vstack([CLASS_TINTS, [[190] * 3, [255] * 3]]).astype(np.uint8)
    numbers = np.where(numbers < 0, numbers, numbers % len(CLASS_TINTS))
    axes.add_artist(Bitmap(palette.take(numbers, axis=0), extent_of(axes), smooth=True))


def dividing_line(axes: Axes, weights: ArrayLike, shade: bool = True, **style: Any) -> None:
    """The line w₀ + w₁x₁ + w₂x₂ = 0, with class 1's tint on its positive side."""
    w, (left, right, bottom, top) = np.asarray(weights, dtype=float), extent_of(axes)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    z = w[0] + corners @ w[1:]
    negative: list[Array] = []
    positive: list[Array] = []
    crossings = []
    for i in range(4):  # walk around the frame, and note where z changes sign
        (positive if z[i] >= 0 else negative).append(corners[i])
        j = (i + 1) % 4
        if (z[i] >= 0) != (z[j] >= 0):
            crossings.append(corners[i] + z[i] / (z[i] - z[j]) * (corners[j] - corners[i]))
            negative.append(crossings[-1])
            positive.append(crossings[-1])
    for side, colour in zip((negative, positive), CLASS_TINTS / 255, strict=False):
        if shade and side:
            axes.add_artist(Polygon(side, facecolor=colour, linewidth=0, zorder=0))
    line(axes, *np.reshape(crossings, (-1, 2)).T, **{"color": MODEL, **style})


def centroids(axes: Axes, centres: Array) -> None:
    """Each cluster's own marker, large and outlined."""
    for k, (x1, x2) in enumerate(centres):
        k %= len(CLASS_COLOURS)
        colour = CLASS_COLOURS[k]
        line(
            axes, x1, x2, marker=CLASS_MARKERS[k], ms=13, mfc=colour, mec=MODEL, mew=2, zorder=5
        )
