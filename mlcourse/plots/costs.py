"""A cost of two parameters, as a map or a landscape. Make it outside the lab, then `draw`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels
from .artists import Bitmap
from .basics import line, segments, write
from .night import pixels_for
from .planes import grid, level_lines, tint
from .style import GUIDE

CELLS = 100
DARKEST = 0.55  # of GUIDE, so that a path stays plain to see on it


class CostMap:
    """Contours, shaded darker where the cost is higher.

    `levels` is a number of equal steps, or else a list of heights, which are then labelled.
    With `at_once`, `cost` takes a row for each θ, and the map is quick enough for a frame.
    """

    def __init__(
        self,
        cost: Callable[[Array], Any],
        xlim: Sequence[float],
        ylim: Sequence[float],
        names: Sequence[str] = ("θ₀", "θ₁"),
        levels: int | Sequence[float] = 12,
        at_once: bool = False,
    ) -> None:
        self.frame = dict(xlim=xlim, ylim=ylim, xlabel=names[0], ylabel=names[1])
        self.extent = (*xlim, *ylim)
        thetas = grid(self.extent, CELLS)
        costs = np.reshape(cost(thetas) if at_once else list(map(cost, thetas)), (CELLS, CELLS))
        named = [] if isinstance(levels, int) else list(levels)
        steps = levels if isinstance(levels, int) else 0
        heights = named or np.linspace(costs.min(), costs.max(), steps + 2)[1:-1].tolist()
        rings = [level_lines(costs, self.extent, [height]) for height in heights]
        self.lines = np.vstack(rings)
        self.labels = spread_labels(dict(zip(named, rings, strict=False)), self.extent)
        rank = np.interp(costs, [min(costs.min(), 0), *heights], range(len(heights) + 1))
        self.shades = tint(GUIDE, DARKEST * rank / len(heights)).astype(np.uint8)

    def draw(self, axes: Axes, title: str = "Cost contours") -> None:
        axes.set(title=title, **self.frame)
        axes.add_artist(Bitmap(self.shades, self.extent, smooth=True))
        line(axes, *self.lines.T, color=GUIDE, lw=0.9, zorder=1)
        for text, (x, y) in self.labels.items():
            write(axes, x, y, text, size=9.5, colour="#555555", backing=True)


def spread_labels(rings: dict[float, Array], extent: Sequence[float]) -> dict[str, Array]:
    """A place on each ring that is clear of the frame and the other labels, if any is."""
    low, high = np.reshape(extent, (2, 2)).T
    places: dict[str, Array] = {}
    for height, ring in rings.items():
        clear = (abs((ring - low) / (high - low) - 0.5) < 0.42).all(axis=1)
        for other in places.values():
            clear &= (abs(ring - other) / (high - low) > (0.2, 0.13)).any(axis=1)
        if clear.any():
            places[f"{height:g}"] = max(ring[clear], key=lambda at: (at / (high - low)).sum())
    return places


class Tiles(PolyCollection):
    """Their shades are no colour map, so a dark page turns them over like any other grey."""

    def __init__(self, corners: Any, shades: Labels) -> None:
        super().__init__(corners, edgecolor=GUIDE, linewidth=0.3, zorder=1)
        self.shades = shades

    def draw(self, renderer: Any) -> None:
        self.set_facecolor((pixels_for(renderer, self.shades) / 255).tolist())
        super().draw(renderer)


class Landscape:
    """The cost as a height over the plane of θ, cut off at `top`, seen from above and aside."""

    def __init__(
        self,
        cost: Callable[[Array], Any],
        xlim: Sequence[float],
        ylim: Sequence[float],
        top: float,
        names: Sequence[str] = ("θ₀", "θ₁"),
        tiles: int = 24,
    ) -> None:
        self.names = names
        self.low, self.high = np.transpose([xlim, ylim, (0, top)])
        across, along = (np.linspace(lim[0], lim[1], tiles + 1) for lim in (xlim, ylim))
        mesh = np.array([[(a, b, cost(np.array([a, b]))) for a in across] for b in along])
        corners = [mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]]
        faces = np.stack(corners, axis=2).reshape(-1, 4, 3)
        self.faces = np.array([cut_at(face, top) for face in faces if face[:, 2].min() < top])
        shades = tint(GUIDE, DARKEST * np.sqrt(self.faces[..., 2].mean(axis=1) / top))
        self.shades = shades.astype(np.uint8)

    def seen(self, places: ArrayLike, turn: float) -> Array:
        """Rows of (θ₀, θ₁, J) as (across, up, nearness), when turned by so many degrees."""
        unit = (np.asarray(places) - self.low) / (self.high - self.low) - (0.5, 0.5, 0)
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        return np.asarray(unit @ [[cos, sin / 2, -sin], [-sin, cos / 2, -cos], [0, 0.6, 0.8]])

    def draw(self, axes: Axes, turn: float = 30, title: str = "The cost as a height") -> None:
        """Draw on it afterwards at `seen(places, turn)[:, :2]`."""
        axes.set(title=title, xlim=(-0.85, 0.85), ylim=(-0.45, 1.02), aspect="equal")
        axes.set_axis_off()
        (x0, y0, _), (x1, y1, top) = self.low, self.high
        floor = np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)])
        corners = self.seen(floor, turn)[:, :2]
        following = np.roll(corners, -1, axis=0)
        foot = corners[leftmost := corners[:, 0].argmin()]
        tip = self.seen(np.add(floor[leftmost], (0, 0, top)), turn)[:2]
        segments(axes, [*corners, foot], [*following, tip], color=GUIDE, lw=1, zorder=0)
        write(axes, tip[0], tip[1], "J", rise=9)
        middles = (corners + following) / 2
        for name, sides in zip(self.names, (middles[::2], middles[1::2]), strict=True):
            x, y = min(sides, key=lambda middle: middle[1])
            write(axes, 1.2 * x, 1.2 * y, name, rise=-5)
        faces = self.seen(self.faces, turn)
        far_first = faces[..., 2].mean(axis=1).argsort()
        axes.add_artist(Tiles(faces[far_first, :, :2], self.shades[far_first]))


def cut_at(face: Array, top: float) -> Array:
    """The part of a tile that is below `top`, as six corners, of which some may repeat."""
    kept = []
    for corner, following in zip(face, np.roll(face, -1, axis=0), strict=True):
        if corner[2] < top:
            kept.append(corner)
        if (corner[2] < top) != (following[2] < top):
            edge = following - corner
            kept.append(corner + (top - corner[2]) / edge[2] * edge)
    return np.array([*kept, *[kept[-1]] * (6 - len(kept))])
