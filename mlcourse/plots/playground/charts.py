"""A run's history: its two costs, above one of its weights."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...algorithms.arrays import Array
from ..pen import Pen, sketch
from ..style import HELD_OUT, MODEL, TRAIN
from .looks import FAINT, KEY_RISE, TITLE_RISE

# The history's x is log₁₀(1 + epoch). Its y is the weight, and the cost is drawn above that.
LAST_EPOCH, LARGEST_WEIGHT, COST_FLOOR, COST_HEIGHT = 1000, 5, 11.5, 12


def across(epochs: ArrayLike) -> Array:
    """Where these epochs are in `history`."""
    return np.asarray(np.log10(1 + np.asarray(epochs).clip(0, LAST_EPOCH)))


def history(
    axes: Axes, rows: Array, top_cost: float, name: str, marked: Sequence[float] = ()
) -> None:
    """Two charts of `rows`: the epoch, the training cost, the test cost, and a weight.

    `name` is the title of the weight's chart, which has a mark at each `marked` epoch.
    """
    middle = sum(axes.set_xlim(-0.85, 3.35)) / 2
    axes.set_ylim(-LARGEST_WEIGHT - 4.3, COST_FLOOR + COST_HEIGHT)
    axes.set_axis_off()
    x, end = across(rows[:, 0]), float(across(LAST_EPOCH))
    costs = COST_FLOOR + COST_HEIGHT * (rows[:, 1:3] / top_cost).clip(0, 1)
    weights = rows[:, 3].clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    ticks = {COST_FLOOR + COST_HEIGHT * part: f"{top_cost * part:g}" for part in (0, 0.5, 1)}
    ticks |= {
        -LARGEST_WEIGHT: f"−{LARGEST_WEIGHT}",
        0: "0",
        LARGEST_WEIGHT: f"{LARGEST_WEIGHT}",
    }

    def paint(pen: Pen) -> None:
        pen.lines(pen.at([[(0, y), (end, y)] for y in ticks]), FAINT, 0.7)
        for y, text in ticks.items():
            pen.text((0, y), text, (-5, 0), ha="right")
        for floor in (COST_FLOOR, -LARGEST_WEIGHT):
            for epoch in (0, 10, 100, LAST_EPOCH):
                pen.text((math.log10(1 + epoch), floor), f"{epoch}", (0, -9))
        pen.text((end / 2, -LARGEST_WEIGHT), "epoch (log scale)", (0, -22))
        pen.text((middle, LARGEST_WEIGHT), name, (0, 14), title=True)
        top = middle, COST_FLOOR + COST_HEIGHT
        pen.text(top, "Cost", (0, TITLE_RISE), title=True)
        pen.text(top, "● training", (8, KEY_RISE), TRAIN, "right")
        pen.text(top, "■ test", (16, KEY_RISE), HELD_OUT, "left")
        marks = np.column_stack([across(marked), np.full(len(marked), -LARGEST_WEIGHT)])
        pen.marks(pen.at(marks), "^", 6, MODEL, MODEL, 0)
        curves = [
            (costs[:, 1], HELD_OUT, "s"),
            (costs[:, 0], TRAIN, "o"),
            (weights, MODEL, "o"),
        ]
        for heights, colour, shape in curves:
            curve = pen.at(np.column_stack([x, heights]))
            pen.lines(curve, colour, 1.5)
            pen.marks(curve[-1], shape, 6, colour, colour, 0)

    sketch(axes, paint)
