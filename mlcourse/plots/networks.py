"""Diagrams of networks. An edge's width is the size of its weight, and its colour the sign."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from PIL import Image

from ..algorithms.arrays import Array, Labels
from .basics import line, write
from .night import pixels_for
from .planes import Extent, grid, shades, two_tone
from .style import GUIDE, MODEL, NEGATIVE, POSITIVE

EDGE_WIDTHS = np.array([0.9, 1.5, 2.2, 3.0, 4.2])  # a few widths draw quicker than many
EDGE_LIMITS = [0.3, 0.7, 1.3, 2.2]  # the sizes of weight at which the next width starts
EDGE_COLOURS = {-1: NEGATIVE, 0: GUIDE, 1: POSITIVE}
VIVID = np.column_stack([two_tone(0.9), np.full(256, 255)]).astype(np.uint8)  # opaque RGBA
MAP_CELLS = 22  # along each side of a neuron's map
NAME_ROOM = 0.15  # the share of the panel's width that is kept for the names of the inputs
PIXELS = IdentityTransform()


def stroke(renderer: Any, lines: Array, colour: str, width: float, alpha: float = 1) -> None:
    """Draw lines[line, corner], each corner an (x, y) in pixels, as one path."""
    codes = np.full(lines.shape[:2], Path.LINETO)
    codes[:, 0] = Path.MOVETO
    context = renderer.new_gc()
    context.set_foreground(colour)
    context.set_alpha(alpha)
    context.set_linewidth(width)
    renderer.draw_path(context, Path(lines.reshape(-1, 2), codes.ravel()), PIXELS)


def stroke_edges(
    renderer: Any,
    places: Sequence[Array],
    weights: Sequence[Array],
    inset: float = 0,
    thickness: float = 1,
) -> None:
    """Join each layer's places (in pixels) to the next's, stopping `inset` short of both."""
    pairs = [
        np.stack(np.broadcast_arrays(left[:, None], right), axis=2).reshape(-1, 2, 2)
        for left, right in pairwise(places)
    ]
    lines = np.concatenate(pairs) + np.array([(inset, 0), (-inset, 0)])
    values = np.nan_to_num(np.concatenate([np.ravel(w) for w in weights]))
    sizes, signs = np.digitize(np.abs(values), EDGE_LIMITS), np.sign(values).astype(int)
    for size, sign in sorted({*zip(sizes.tolist(), signs.tolist(), strict=True)}):
        alike = lines[(sizes == size) & (signs == sign)]
        stroke(renderer, alike, EDGE_COLOURS[sign], thickness * EDGE_WIDTHS[size], alpha=0.75)


class Edges(Artist):
    """All the weights of a network, between places in data coordinates."""

    zorder = 1

    def __init__(self, places: Sequence[Array], weights: Sequence[Array]) -> None:
        super().__init__()
        self.places, self.weights = places, weights

    def draw(self, renderer: Any) -> None:
        to_pixels = self.get_transform().transform
        stroke_edges(renderer, [to_pixels(layer) for layer in self.places], self.weights)


class Maps(Artist):
    """Square pictures in columns, joined by weights, as large as the panel allows."""

    def __init__(
        self, pictures: Labels, heights: Sequence[Array], weights: Sequence[Array]
    ) -> None:
        super().__init__()
        self.pictures, self.heights, self.weights = pictures, heights, weights

    def draw(self, renderer: Any) -> None:
        corners = self.get_transform().transform([(NAME_ROOM, 0), (1, 1)])
        (left, bottom), (width, height) = corners[0], corners[1] - corners[0]
        rows, columns = max(map(len, self.heights)), len(self.heights)
        half = max(int(min(0.86 * height / rows, 0.54 * width / columns) / 2), 1)
        across = np.linspace(left + half, left + width - half - 1, columns)
        places = [
            np.column_stack([np.full(len(up), x), bottom + height * up]).round()
            for x, up in zip(across, self.heights, strict=True)
        ]
        stroke_edges(renderer, places, self.weights, half, thickness=min(2.8 / rows, 1))
        centres, context = np.vstack(places), renderer.new_gc()
        pictures = pixels_for(renderer, self.pictures)
        for (x, y), colours in zip(centres - half, pictures, strict=True):
            picture = Image.fromarray(colours[::-1])
            picture = picture.resize((2 * half, 2 * half), Image.Resampling.NEAREST)
            renderer.draw_image(context, x, y, np.array(picture))
        square = half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
        stroke(renderer, centres[:, None] + square, MODEL, 0.7)


def network(
    axes: Axes,
    weights: Sequence[Array],
    inside: Sequence[Sequence[str]] = (),
    above: Sequence[Sequence[str]] = (),
    below: Sequence[Sequence[str]] = (),
    on_edges: Sequence[Sequence[Sequence[str]]] = (),
    size: float = 40,
) -> list[Array]:
    """Draw layers of circles, where weights[l][i, j] joins neuron i to the next layer's j.

    `inside`, `above` and `below` hold a text for each neuron of each layer, the inputs first;
    `on_edges` is shaped like `weights`. Returns the neurons' places, to draw more around them.
    """
    counts = [len(weights[0]), *(w.shape[1] for w in weights)]
    places = [
        np.column_stack([np.full(n, float(layer)), 1 - (np.arange(n) + 0.5) / n])
        for layer, n in enumerate(counts)
    ]
    axes.set(xlim=(-0.35, len(weights) + 0.35), ylim=(0, 1))
    axes.set_axis_off()
    axes.add_artist(Edges(places, weights))
    line(
        axes,
        *np.vstack(places).T,
        marker="o",
        ls="",
        ms=size,
        mfc="white",
        mec=MODEL,
        mew=1.5,
        zorder=3,
    )
    for texts, rise in ((inside, 0), (above, size / 2 + 9), (below, -size / 2 - 9)):
        for layer, column in zip(places, texts, strict=False):
            for (x, y), text in zip(layer, column, strict=False):
                write(axes, x, y, text, backing=bool(rise), rise=rise)
    for left, right, labels in zip(places, places[1:], on_edges, strict=False):
        for (i, j), text in np.ndenumerate(np.array(labels)):
            # Off centre, so that the labels of two crossing edges do not meet.
            along = 0.5 if left[i, 1] == right[j, 1] else 0.39
            x, y = (1 - along) * left[i] + along * right[j]
            write(axes, x, y, str(text), backing=True)
    return places


def neuron_maps(
    axes: Axes,
    signals: Callable[[Array], Sequence[Array]],
    weights: Sequence[Array],
    input_names: Sequence[str],
    extent: Extent = (-2, 2, -2, 2),
) -> None:
    """A network in which each neuron is drawn as a map of its output on the plane.

    `signals` takes X and returns each layer's outputs: the inputs first, and last P(class 1).
    """
    layers = signals(grid(extent, MAP_CELLS))
    inner = np.hstack(layers[:-1])  # zero is white, and each neuron uses the whole palette
    levels = np.hstack([0.5 + inner / (2 * np.abs(inner).max(axis=0) + 1e-12), layers[-1]])
    pictures = shades(levels.T.reshape(-1, MAP_CELLS, MAP_CELLS), VIVID)
    counts = [outputs.shape[1] for outputs in layers]
    heights = [0.5 + ((n - 1) / 2 - np.arange(n)) / max(counts) for n in counts]
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    axes.add_artist(Maps(pictures, heights, weights))
    for y, name in zip(heights[0], input_names, strict=True):
        write(axes, NAME_ROOM - 0.015, y, name, size=10.5, ha="right")
