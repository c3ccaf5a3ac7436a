"""Pictures of fits and costs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array
from .basics import line, segments
from .style import ERROR, MODEL, TRAIN


def curve(axes: Axes, function: Callable[[Array], Any], **style: Any) -> None:
    """A function of x, such as a model's `predict`, across the axes' current width."""
    x = np.linspace(*axes.get_xlim(), 240)
    line(axes, x, function(x), **{"color": MODEL, **style})


def data(axes: Axes, x: ArrayLike, y: ArrayLike, colour: str = TRAIN, **style: Any) -> None:
    """Examples with one feature and a numeric target."""
    line(
        axes,
        x,
        y,
        **{
            "marker": "o",
            "ls": "",
            "color": colour,
            "mec": "white",
            "mew": 0.6,
            "zorder": 3,
            **style,
        },
    )


def residuals(axes: Axes, x: Array, y: Array, y_hat: Array, label: str | None = None) -> None:
    """A vertical line from each example to its prediction."""
    starts, ends = np.column_stack([x, y]), np.column_stack([x, y_hat])
    segments(axes, starts, ends, color=ERROR, lw=1.4, label=label)


def log_axis(axes: Axes, bottom: float, top: float, name: str) -> None:
    """A logarithmic y axis, whose ticks are plain numbers: 0.1, 1, 10."""
    powers = np.arange(np.ceil(np.log10(bottom)), np.floor(np.log10(top)) + 1)
    ticks = 10 ** powers[:: len(powers) // 7 + 1]
    axes.set(yscale="log", ylim=(bottom, top), ylabel=f"{name} (log scale)")
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])


def cost_curve(
    axes: Axes,
    costs: Sequence[float] | Array,
    steps: int,
    top: float,
    bottom: float = 0,
    **style: Any,
) -> None:
    """The cost so far, on axes that stay fixed: a diverging curve leaves the frame.

    `top` is doubled until the start fits. With a `bottom`, the scale is logarithmic.
    """
    while len(costs) and top < costs[0] < 1e100:
        top *= 2
    axes.set(xlim=(-0.02 * steps, 1.02 * steps), xlabel="step", ylabel="cost J")
    if bottom:
        log_axis(axes, bottom, top, "cost J")
    else:
        axes.set_ylim(-0.02 * top, top)
    # So that an infinite cost still points upwards, and a cost of 0 downwards.
    heights = np.clip(costs, bottom / 1000 or None, 1000 * top)
    last = (len(heights) - 1, 1)  # a marker on the latest step only
    style = {"color": TRAIN, "marker": "o", "markevery": last, **style}
    line(axes, np.arange(len(heights)), heights, **style)


def path(axes: Axes, thetas: ArrayLike, colour: str = MODEL, label: str | None = None) -> None:
    """The places that two parameters, or a centroid, have been. The last one is large."""
    visited = np.reshape(thetas, (-1, 2))
    if not axes.get_autoscale_on():  # a diverging path would black the panel out: cut it short
        low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
        gone = (np.abs(visited - (low + high) / 2) > 1.5 * np.abs(high - low)).any(axis=1)
        if gone[-1]:
            visited = visited[: gone.argmax() + 1]
    line(axes, *visited.T, marker="o", color=colour, lw=1.3, ms=3.5, label=label, zorder=4)
    data(axes, visited[-1, 0], visited[-1, 1], colour, ms=9, zorder=4)
