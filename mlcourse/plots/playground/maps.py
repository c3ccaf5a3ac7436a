"""One map enlarged, and the examples on it.

A map holds a value for each row of GRID. Its colours run from −1, through white, to 1.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from ...algorithms.arrays import Array, Labels
from ..pen import Pen, sketch
from ..planes import grid, level_lines, plane, two_tone
from ..style import CLASS_MARKERS, GUIDE, MODEL
from .looks import KEY_RISE

REACH, CELLS = 2.2, 42  # of the plane from its middle, and along each side of a map
EXTENT = (-REACH, REACH, -REACH, REACH)
GRID = grid(EXTENT, CELLS)
VIVID, SOFT = (
    np.column_stack([two_tone(strength), np.full(256, 255)]).astype(np.uint8)
    for strength in (0.95, 0.4)
)
BAR_LENGTH = 70  # in points


def levels_of(values: Array) -> Labels:
    return np.asarray((127.5 * values.clip(-1, 1) + 127.9).astype(np.uint8))


def enlarged(
    axes: Axes,
    title: str,
    values: Array,
    scale: Sequence[str] = ("−1", "1"),
    discrete: bool = False,
    boundary: Array | None = None,
) -> None:
    """One map, under a colour bar with `scale` at its ends. `discrete` shows only its sign.

    A line is drawn where `boundary`, another map, is 0.
    """
    plane(axes, title, EXTENT[:2], EXTENT[2:], equal=False)
    axes.set_aspect("equal", anchor="N")
    square = values.reshape(CELLS, CELLS)[::-1]
    if boundary is not None:
        boundary = level_lines(boundary.reshape(CELLS, CELLS), EXTENT, [0])

    def paint(pen: Pen) -> None:
        (left, bottom), (right, top) = pen.at([(-REACH, -REACH), (REACH, REACH)]).round()
        size, smooth = (int(right - left), int(top - bottom)), Image.Resampling.BILINEAR
        ramp = np.linspace(-1, 1, round(BAR_LENGTH * pen.point))
        if discrete:  # the sign is taken after smoothing, so that its edge is sharp
            fine = Image.fromarray(square.clip(-1e9, 1e9).astype(np.float32)).resize(
                size, smooth
            )
            levels, ramp = np.uint8(255) * (np.asarray(fine) > 0), np.sign(ramp)
        else:
            levels = np.asarray(Image.fromarray(levels_of(square)).resize(size, smooth))
        pen.image(left, bottom, pen.coloured(levels, SOFT))
        if boundary is not None:
            pen.lines(pen.at(boundary), MODEL, 1.5)
        bar = pen.coloured(np.tile(levels_of(ramp), (round(7 * pen.point), 1)), SOFT)
        y = top + KEY_RISE * pen.point
        pen.image((left + right - len(ramp)) / 2, y - len(bar) / 2, bar)
        pen.text((0, REACH), scale[0], (-BAR_LENGTH / 2 - 3, KEY_RISE), ha="right")
        pen.text((0, REACH), scale[1], (BAR_LENGTH / 2 + 3, KEY_RISE), ha="left")

    sketch(axes, paint)


def examples(axes: Axes, X: Array, y: Array, classes: bool, held_out: bool = False) -> None:
    """Points in their class's colour, or in their value's. Held-out points have a dark edge."""
    is_inside = np.abs(X).max(axis=1, initial=0) <= REACH
    X, y = X[is_inside], y[is_inside]
    shades = 255 * y if classes else levels_of(np.round(4 * y) / 4)  # a few draw quicker
    edge = MODEL if held_out else "white" if classes else GUIDE

    def paint(pen: Pen) -> None:
        places = pen.at(X)
        for shade in np.unique(shades).astype(int).tolist():
            shape = CLASS_MARKERS[classes and shade > 0]
            face, width = tuple(VIVID[shade] / 255), 1 if held_out else 0.5
            pen.marks(places[shades == shade], shape, 5.2, face, edge, width)

    sketch(axes, paint)
