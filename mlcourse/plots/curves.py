"""Pictures of fits and costs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array
from .basics import line, segments
from .planes import grid, level_lines
from .style import ERROR, GUIDE, MODEL, TRAIN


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


def cost_curve(
    axes: Axes, costs: Sequence[float] | Array, steps: int, top: float, **style: Any
) -> None:
    """The cost so far, on axes that stay fixed: a diverging curve leaves the frame.

    `top` is doubled until the start fits.
    """
    while len(costs) and top < costs[0] < 1e100:
        top *= 2
    axes.set(
        xlim=(-0.02 * steps, 1.02 * steps),
        ylim=(-0.02 * top, top),
        xlabel="step",
        ylabel="cost J",
    )
    heights = np.minimum(costs, 1000 * top)  # so that an infinite cost still points upwards
    last = (len(heights) - 1, 1)  # a marker on the latest step only
    style = {"color": TRAIN, "marker": "o", "markevery": last, **style}
    line(axes, np.arange(len(heights)), heights, **style)


class CostMap:
    """The contours of a cost of two parameters. Make it once, outside the lab, then `draw`.

    With `at_once`, `cost` takes a row for each θ, and the map is quick enough for a frame.
    """

    def __init__(
        self,
        cost: Callable[[Array], Any],
        xlim: Sequence[float],
        ylim: Sequence[float],
        names: Sequence[str] = ("θ₀", "θ₁"),
        levels: int = 12,
        at_once: bool = False,
    ) -> None:
        self.frame = dict(xlim=xlim, ylim=ylim, xlabel=names[0], ylabel=names[1])
        extent, size = (*xlim, *ylim), 100
        thetas = grid(extent, size)
        costs = np.reshape(cost(thetas) if at_once else list(map(cost, thetas)), (size, size))
        # Each ring encloses a set share of the map, so steep and flat costs both show well.
        heights = np.quantile(costs, np.linspace(0.07, 0.97, levels) ** 2)
        self.lines = level_lines(costs, extent, heights.tolist())

    def draw(self, axes: Axes, title: str = "Cost contours") -> None:
        axes.set(title=title, **self.frame)
        line(axes, *self.lines.T, color=GUIDE, lw=0.9, alpha=0.7, zorder=1)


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
