"""A cost of two parameters, as a map or a landscape. Make it outside the lab, then `draw`."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels
from .artists import Bitmap
from .basics import line, segments, write
from .night import pixels_for
from .planes import grid, tint
from .style import GUIDE

DARKEST = 0.55  # of GUIDE, so that a path stays plain to see on it
HEIGHT = 0.693  # of a landscape whose floor is 1 wide


class CostMap:
    """Contours, shaded a stronger grey where the cost is higher.

    `levels` is a number of equal steps, or else a list of heights, which are then labelled.
    With `at_once`, `cost` takes a row for each θ. That, and fewer `cells` along each side, make
    a map quick enough to build in a frame.
    """

    def __init__(
        self,
        cost: Callable[[Array], Any],
        xlim: Sequence[float],
        ylim: Sequence[float],
        names: Sequence[str] = ("θ₀", "θ₁"),
        levels: int | Sequence[float] = 12,
        at_once: bool = False,
        cells: int = 100,
    ) -> None:
        self.frame = dict(xlim=xlim, ylim=ylim, xlabel=names[0], ylabel=names[1])
        self.extent = (*xlim, *ylim)
        thetas = grid(self.extent, cells)
        costs = np.reshape(cost(thetas) if at_once else list(map(cost, thetas)), (cells, cells))
        named = [] if isinstance(levels, int) else list(levels)
        steps = levels if isinstance(levels, int) else 0
        heights = named or np.linspace(costs.min(), costs.max(), steps + 2)[1:-1].tolist()
        tracer: Any = contour_generator(thetas[:cells, 0], thetas[::cells, 1], costs)
        rings = [joined(tracer.lines(height)) for height in heights]
        self.lines = np.vstack(rings)
        self.labels = spread_labels(dict(zip(named, rings, strict=False)), self.extent, costs)
        rank = np.interp(costs, [min(costs.min(), 0), *heights], range(len(heights) + 1))
        self.shades = tint(GUIDE, DARKEST * rank / len(heights)).astype(np.uint8)

    def draw(self, axes: Axes, title: str = "Cost contours") -> None:
        axes.set(title=title, **self.frame)
        axes.add_artist(Bitmap(self.shades, self.extent, smooth=True))
        line(axes, *self.lines.T, color=GUIDE, lw=0.9, zorder=1)
        for text, (x, y) in self.labels.items():
            write(axes, x, y, text, size=9.5, colour="#555555", backing=True)


def joined(pieces: Sequence[Array]) -> Array:
    """One path, with NaN after each piece, so that they plot as separate lines."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for piece in pieces for part in (piece, gap))])


def spread_labels(
    rings: dict[float, Array], extent: Sequence[float], costs: Array
) -> dict[str, Array]:
    """A place on each ring that is clear of the frame and the other labels, if any is.

    Where the cost is flattest the rings are farthest apart, so a label there touches only its
    own. The right side is preferred, because most paths come from the left.
    """
    low, high = np.reshape(extent, (2, 2)).T
    steepness = np.hypot(*np.gradient(costs[::-1])).T
    places: dict[str, Array] = {}
    for height, ring in rings.items():
        clear = (abs((ring - low) / (high - low) - 0.5) < 0.42).all(axis=1)
        for other in places.values():
            clear &= (abs(ring - other) / (high - low) > (0.16, 0.1)).any(axis=1)
        if clear.any():
            spots = (ring[clear] - low) / (high - low)
            cells = np.rint(spots * (len(costs) - 1)).astype(int)
            crowding = steepness[*cells.T] * np.exp(-spots @ (4, 1))
            places[f"{height:g}"] = ring[clear][crowding.argmin()]
    return places


class Tiles(PolyCollection):
    """Their shades are no colour map, so a dark page turns them over like any other grey."""

    def __init__(self, corners: Any, shades: Labels, widths: Any) -> None:
        super().__init__(corners, edgecolor=GUIDE, linewidth=widths, zorder=1)
        self.shades = shades

    def draw(self, renderer: Any) -> None:
        self.set_facecolor((pixels_for(renderer, self.shades) / 255).tolist())
        super().draw(renderer)


class Landscape:
    """The cost as a height over the plane of θ, cut off at `top`, with rings at `levels`.

    It is seen turned by `turn` degrees, from `tilt` degrees above its floor. A turn of 0 and a
    tilt of 90 show it as a `CostMap` does.
    """

    def __init__(
        self,
        cost: Callable[[Array], Any],
        xlim: Sequence[float],
        ylim: Sequence[float],
        top: float,
        names: Sequence[str] = ("θ₀", "θ₁"),
        tiles: int = 24,
        levels: Sequence[float] = (),
    ) -> None:
        self.names, self.tile_size = names, 1 / tiles
        self.low, self.high = np.transpose([xlim, ylim, (0, top)])
        across, along = (np.linspace(lim[0], lim[1], tiles + 1) for lim in (xlim, ylim))
        mesh = np.array([[(a, b, cost(np.array([a, b]))) for a in across] for b in along])
        corners = [mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]]
        faces = np.stack(corners, axis=2).reshape(-1, 4, 3)
        surface = [cut_at(face, top) for face in faces if face[:, 2].min() < top]
        rings = ring_pieces(mesh, [level for level in levels if level <= top])
        self.faces = np.array([*surface, *rings])
        self.is_ring = np.arange(len(self.faces)) >= len(surface)
        shades = tint(GUIDE, DARKEST * np.sqrt(self.faces[..., 2].mean(axis=1) / top))
        self.shades = shades.astype(np.uint8)

    def seen(self, places: ArrayLike, turn: float, tilt: float = 30) -> Array:
        """Rows of (θ₀, θ₁, J) as (across, up, nearness)."""
        unit = (np.asarray(places) - self.low) / (self.high - self.low) - (0.5, 0.5, 0)
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        level, steep = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
        turned = unit @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, HEIGHT]]
        tilted = turned @ [[1, 0, 0], [0, steep, -level], [0, level, steep]]
        # At any tilt, the box around it has the same middle, and is no taller than the panel.
        zoom = min(1, 1.32 / (np.sqrt(2) * steep + HEIGHT * level))
        return np.asarray(zoom * (tilted - (0, HEIGHT * level / 2, 0)) + (0, 0.3, 0))

    def draw(
        self,
        axes: Axes,
        turn: float = 30,
        title: str = "The cost as a height",
        tilt: float = 30,
    ) -> None:
        """Draw on it afterwards at `seen(places, turn, tilt)[:, :2]`."""
        axes.set(title=title, xlim=(-0.85, 0.85), ylim=(-0.45, 1.02), aspect="equal")
        axes.set_axis_off()
        self._draw_frame(axes, turn, tilt)
        faces = self.seen(self.faces, turn, tilt)
        # A piece of a ring is brought forward, so that its own tile does not cover it.
        far_first = (faces[..., 2].mean(axis=1) + 2 * self.tile_size * self.is_ring).argsort()
        widths = np.where(self.is_ring[far_first], 1.5, 0.3)
        axes.add_artist(Tiles(faces[far_first, :, :2], self.shades[far_first], widths))

    def _draw_frame(self, axes: Axes, turn: float, tilt: float) -> None:
        (x0, y0, _), (x1, y1, top) = self.low, self.high
        floor = np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)])
        corners = self.seen(floor, turn, tilt)[:, :2]
        following = np.roll(corners, -1, axis=0)
        foot = corners[leftmost := corners[:, 0].argmin()]
        tip = self.seen(np.add(floor[leftmost], (0, 0, top)), turn, tilt)[:2]
        segments(axes, [*corners, foot], [*following, tip], color=GUIDE, lw=1, zorder=0)
        if tip[1] - foot[1] > 0.1:  # from straight above, there is no height to name
            write(axes, tip[0], tip[1], "J", rise=9)
        middles, centre = (corners + following) / 2, corners.mean(axis=0)
        for name, sides in zip(self.names, (middles[::2], middles[1::2]), strict=True):
            nearest = min(sides, key=lambda middle: (middle[1].round(9), middle[0]))
            x, y = centre + 1.2 * (nearest - centre)
            write(axes, x, y, name, rise=-5)


def ring_pieces(mesh: Array, levels: Sequence[float]) -> list[Array]:
    """The contours on a mesh of (θ₀, θ₁, J), in short pieces with the six corners of a tile."""
    tracer: Any = contour_generator(*np.moveaxis(mesh, -1, 0))
    return [
        np.array([(*start, J), *[(*end, J)] * 5])
        for J in levels
        for ring in tracer.lines(J)
        for start, end in pairwise(ring)
    ]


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
