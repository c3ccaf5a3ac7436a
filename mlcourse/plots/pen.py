"""Draw many small things as one artist. Making an artist for each would cost more than it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels
from .artists import ALIGN, CAPITAL_HEIGHT, fill, outline, placed
from .night import NightRenderer, pixels_for
from .style import MODEL, STYLE

TEXT_SIZE, DASHES = 10, [3, 2.5]
PIXELS = IdentityTransform()
UNIT_LINE, NO_COLOURS = Path([(0, 0), (1, 0)]), np.empty((0, 4))


@lru_cache(maxsize=512)
def lettering(text: str, pixels: float, colour: str, bold: bool, dark: bool) -> Labels:
    """A line of text as RGBA, bottom row first, with its capitals half way up."""
    path, width = outline(text, "bold" if bold else "normal")
    height = 2 * round(0.8 * pixels)
    renderer = (NightRenderer if dark else RendererAgg)(int(width * pixels) + 2, height, 72)
    baseline = round((height - CAPITAL_HEIGHT * pixels) / 2)
    fill(renderer, path, placed(1, baseline, pixels, pixels), colour)
    return np.asarray(renderer.buffer_rgba())[::-1].copy()


@lru_cache(maxsize=64)
def marker_of(shape: str, pixels: float) -> tuple[Any, Any]:
    marker = MarkerStyle(shape)
    return marker.get_path(), (marker.get_transform() + Affine2D().scale(pixels)).frozen()


class Pen:
    """It takes places in pixels, which `at` gives, and sizes in points."""

    def __init__(self, renderer: Any, to_pixels: Array) -> None:
        self.renderer, self.point = renderer, renderer.points_to_pixels(1.0)
        self.scale, self._origin = to_pixels.diagonal()[:2], to_pixels[:2, 2]
        self._rows, self._plain = to_pixels[:2].tolist(), renderer.new_gc()

    def at(self, places: ArrayLike) -> Array:
        """From the units of the data to pixels."""
        return np.asarray(np.asarray(places) * self.scale + self._origin)

    def lines(self, lines: ArrayLike, colour: str, width: float, dashed: bool = False) -> None:
        """One line through these corners, or several lines with equally many corners."""
        lines = np.asarray(lines, dtype=float)
        if lines.size:
            codes = np.full(lines.shape[:-1], Path.LINETO)
            codes[..., 0] = Path.MOVETO
            path = Path(lines.reshape(-1, 2), codes.ravel())
            context = self._context(colour, width)
            context.set_dashes(0, DASHES if dashed else None)
            self.renderer.draw_path(context, path, PIXELS)

    def strokes(self, ends: Array, colour: str, widths: Array, alpha: float) -> None:
        """A straight line between each pair of ends. For long ones, it beats `lines`."""
        stretches = np.zeros((len(ends), 3, 3))
        stretches[:, :2, 0], stretches[:, 2, 2] = ends[:, 1] - ends[:, 0], 1
        shapes = self._plain, PIXELS, [UNIT_LINE], stretches, ends[:, 0], PIXELS
        looks = NO_COLOURS, np.array([to_rgba(colour, alpha)]), widths, [(0, None)], [True]
        self.renderer.draw_path_collection(
            *shapes, *looks, [None], "screen", hatchcolors=NO_COLOURS
        )

    def marks(
        self, places: ArrayLike, shape: str, size: float, face: Any, edge: str, width: float
    ) -> None:
        if np.size(places):
            marker, path = (
                marker_of(shape, size * self.point),
                Path(np.reshape(places, (-1, 2))),
            )
            context = self._context(edge, width)
            self.renderer.draw_markers(context, *marker, path, PIXELS, to_rgba(face))

    def text(
        self,
        place: Sequence[float],
        text: str,
        shift: Sequence[float] = (0, 0),
        colour: str = MODEL,
        ha: str = "center",
        title: bool = False,
    ) -> None:
        """Its `place` is in the units of the data, and its `shift` from there in points."""
        size = (STYLE["axes.titlesize"] if title else TEXT_SIZE) * self.point
        pixels = lettering(text, size, colour, title, isinstance(self.renderer, NightRenderer))
        (across, _, left), (_, up, bottom) = self._rows
        x = left + across * place[0] + self.point * shift[0]
        y = bottom + up * place[1] + self.point * shift[1]
        self.image(x - ALIGN[ha] * pixels.shape[1], y - len(pixels) / 2, pixels)

    def image(self, left: float, bottom: float, pixels: Labels) -> None:
        """Rows of RGBA, the bottom one first."""
        self.renderer.draw_image(self._plain, round(left), round(bottom), pixels)

    def coloured(self, levels: Labels, palette: Labels) -> Labels:
        """The RGBA of each level, in the colours of the page."""
        colours = pixels_for(self.renderer, palette).view(np.uint32).ravel()
        return np.asarray(colours.take(levels)[..., None].view(np.uint8))

    def _context(self, colour: str, width: float) -> Any:
        context = self.renderer.new_gc()
        context.set_foreground(to_rgba(colour), isRGBA=True)
        context.set_linewidth(width)
        return context


class Sketch(Artist):
    """It is given its pen only when it is drawn, so it suits any size of picture."""

    zorder = 2

    def __init__(self, paint: Callable[[Pen], None]) -> None:
        super().__init__()
        self.paint = paint

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        """It may reach outside the axes, so it needs no clip box, which is slow to make."""

    def draw(self, renderer: Any) -> None:
        self.paint(Pen(renderer, self.get_transform().get_affine().get_matrix()))


def sketch(axes: Axes, paint: Callable[[Pen], None]) -> None:
    """The axes must be linear, with fixed limits."""
    axes.add_artist(Sketch(paint))
