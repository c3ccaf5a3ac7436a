"""Three light artists. Matplotlib's own text, legend and image take most of a frame's time."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform
from PIL import Image

from ..algorithms.arrays import Labels
from .night import NightRenderer, pixels_for
from .style import MODEL, course_style

ALIGN = {"left": 0.0, "bottom": 0.0, "center": 0.5, "right": 1.0, "top": 1.0}
CAPITAL_HEIGHT = 0.73  # as a fraction of the type size


@lru_cache(maxsize=1024)
@course_style()
def glyph(letter: str, weight: str) -> tuple[Path | None, float]:
    """A letter's outline at size 1, and how far it moves the pen."""
    font = FontProperties(size=100, weight=weight)

    def width(text: str) -> float:
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100

    advance = width(f"|{letter}|") - width("||")
    if letter.isspace():
        return None, advance
    return TextPath((0, 0), letter, prop=font).transformed(Affine2D().scale(0.01)), advance


@lru_cache(maxsize=512)
def outline(text: str, weight: str = "normal") -> tuple[Path, float]:
    """One line of text as a path at size 1, and its width."""
    corners, codes, pen = [np.empty((0, 2))], [np.empty(0, np.uint8)], 0.0
    for letter in text:
        shape, advance = glyph(letter, weight)
        if shape is not None:
            corners.append(np.add(shape.vertices, (pen, 0)))
            codes.append(np.asarray(shape.codes))
        pen += advance
    return Path(np.concatenate(corners), np.concatenate(codes)), pen


def placed(left: float, bottom: float, width: float, height: float) -> Transform:
    """The transform that stretches the unit square over this box."""
    return Affine2D.from_values(width, 0, 0, height, left, bottom)


def fill(renderer: Any, path: Path, transform: Transform, colour: Any) -> None:
    context = renderer.new_gc()
    context.set_linewidth(0)
    renderer.draw_path(context, path, transform, to_rgba(colour))


class Words(Artist):
    """A line of literal text, drawn from cached outlines."""

    zorder = 6

    def __init__(
        self,
        at: tuple[float, float],
        text: str,
        size: float,
        colour: Any,
        align: tuple[str, str],
        weight: str,
        backing: bool,
        rise: float,
        room: float | None,
    ) -> None:
        super().__init__()
        self.at, self.text, self.size, self.colour = at, text, size, colour
        self.align, self.backing, self.rise, self.room = align, backing, rise, room
        self.path, self.width = outline(text, weight)

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        """Words may reach outside the axes, so they need no clip box, which is slow to make."""

    def bounds(self, renderer: Any) -> tuple[float, float, float, float]:
        size = renderer.points_to_pixels(self.size)
        x, y = self.get_transform().transform(self.at).tolist()
        if self.room and self.width:
            end = self.get_transform().transform((self.at[0] + self.room, self.at[1]))[0]
            size = min(size, abs(end - x) / self.width)
        width, height = size * self.width, size * CAPITAL_HEIGHT
        y += renderer.points_to_pixels(self.rise)
        return (
            x - ALIGN[self.align[0]] * width,
            y - ALIGN[self.align[1]] * height,
            width,
            height,
        )

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        return Bbox.from_bounds(*self.bounds(renderer))

    def draw(self, renderer: Any) -> None:
        left, bottom, width, height = self.bounds(renderer)
        if not math.isfinite(left + bottom):
            return
        size = height / CAPITAL_HEIGHT
        if self.backing and self.text:
            pad = size / 5
            box = placed(left - pad, bottom - pad, width + 2 * pad, height + 2 * pad)
            fill(renderer, Path.unit_rectangle(), box, (1, 1, 1, 0.85))
        fill(renderer, self.path, placed(left, bottom, size, size), self.colour)


KEY_SIZE = 10.5
KEY_ROW = 1.4 * KEY_SIZE
LINE_STYLE = "color linestyle linewidth alpha marker markersize mfc mec mew".split()  # noqa: SIM905
STYLE_GETTERS = [getattr(Line2D, f"get_{name}") for name in LINE_STYLE]
LISTS = (list, np.ndarray)


type Entry = tuple[str, tuple[Any, ...]]  # a text, and its line's style


def swatch_length(look: tuple[Any, ...]) -> float:
    return 0.8 if look[LINE_STYLE.index("linestyle")] == "None" else 1.5


@lru_cache(maxsize=64)
def key_rows(entries: tuple[Entry, ...], room: float) -> list[tuple[Entry, ...]]:
    """The entries, in rows that are at most `room` times as wide as the type is high."""
    rows: list[tuple[Entry, ...]] = []
    pen = math.inf
    for text, look in entries:
        width = swatch_length(look) + outline(text)[1] + 1.1
        if not pen + width - 0.7 < room:
            rows, pen = [*rows, ()], 0
        rows[-1], pen = (*rows[-1], (text, look)), pen + width
    return rows


@lru_cache(maxsize=64)
@course_style()
def key_pixels(entries: tuple[Entry, ...], dpi: float, dark: bool) -> Labels:
    """A row of entries, drawn once and for all as RGBA."""
    size, pen, parts = KEY_SIZE * dpi / 72, 0.0, []
    for text, look in entries:
        style = dict(zip(LINE_STYLE, look, strict=True))
        style["markersize"] = min(max(style["markersize"], 6), 9)
        length = size * swatch_length(look)
        swatch = Line2D(pen + length * np.array([0.1, 0.55, 1]), [0.7 * size] * 3, **style)
        swatch.set_markevery([1])
        path, width = outline(text)
        parts.append((swatch, path, pen + length + 0.3 * size))
        pen += length + size * (width + 1.1)
    kind = NightRenderer if dark else RendererAgg
    renderer = kind(max(int(pen - 0.7 * size), 1), int(KEY_ROW * dpi / 72), dpi)
    for swatch, path, left in parts:
        swatch.draw(renderer)
        fill(renderer, path, placed(left, 0.33 * size, size, size), MODEL)
    return np.asarray(renderer.buffer_rgba())[::-1].copy()


def has_label(artist: Any) -> bool:
    return str(artist.get_label() or "_")[0] != "_"


def look_of(line: Line2D) -> tuple[Any, ...]:
    """Its style, as a key for the cache: a colour may have been given as a list or an array."""
    return tuple([tuple(v) if type(v := get(line)) in LISTS else v for get in STYLE_GETTERS])


class Key(Artist):
    """A legend of everything that has a label, in a row above the axes, or in several."""

    room = math.inf  # for a row, in points
    leftmost = 0.0  # in pixels

    def rows(self) -> list[tuple[Entry, ...]]:
        assert isinstance(self.axes, Axes)
        if self._names_more_than_lines():
            labels = self.axes.get_legend_handles_labels()[1]
            entries = dict.fromkeys(labels, ("", "-"))
        else:
            lines = filter(has_label, self.axes.lines)
            entries = {str(line.get_label()): look_of(line) for line in lines}
        return key_rows(tuple(entries.items()), self.room / KEY_SIZE)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        if self._names_more_than_lines():
            return self._stock_legend().get_window_extent(renderer)
        images = self._images(renderer)
        boxes = [Bbox.from_bounds(x, y, *pixels.shape[1::-1]) for x, y, pixels in images]
        return Bbox.union(boxes) if boxes else Bbox.null()

    def draw(self, renderer: Any) -> None:
        if self._names_more_than_lines():
            self._stock_legend().draw(renderer)
        else:
            for image in self._images(renderer):
                renderer.draw_image(renderer.new_gc(), *image)

    def _names_more_than_lines(self) -> bool:
        """A scatter, bars or a band, which need matplotlib's own legend."""
        assert isinstance(self.axes, Axes)
        named = [*self.axes.collections, *self.axes.patches, *self.axes.containers]
        return any(map(has_label, named))

    def _stock_legend(self) -> Legend:
        assert isinstance(self.axes, Axes)
        handles, labels = self.axes.get_legend_handles_labels()
        place: dict[str, Any] = dict(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
        gaps: dict[str, Any] = dict(borderpad=0, borderaxespad=0.3, columnspacing=0.8)
        gaps["labelspacing"] = 0.35  # which makes its rows as high as ours
        sizes: dict[str, Any] = dict(fontsize=KEY_SIZE, handlelength=1.3, handletextpad=0.3)
        labels = [label.replace("$", r"\$") for label in labels]
        place["ncols"] = math.ceil(len(labels) / len(self.rows()))
        return Legend(self.axes, handles, labels, **place, **gaps, **sizes)

    def _images(self, renderer: Any) -> list[tuple[float, float, Labels]]:
        assert isinstance(self.axes, Axes)
        left, _, right, top = self.axes.bbox.extents
        images, bottom = [], round(top + renderer.points_to_pixels(2))
        for row in reversed(self.rows()):
            pixels = key_pixels(row, renderer.dpi, isinstance(renderer, NightRenderer))
            height, width = pixels.shape[:2]
            # A row wider than the axes grows left, above the tick labels, if there is room.
            start = min((left + right - width) / 2, max(right - width, self.leftmost))
            images.append((round(start), bottom, pixels))
            bottom += height
        return images


class Bitmap(Artist):
    """Rows of RGB bytes, the first row on top, stretched over a box in data coordinates."""

    def __init__(
        self, colours: Labels, extent: Sequence[float], smooth: bool, photo: bool = False
    ) -> None:
        super().__init__()
        self.colours, self.extent, self.smooth = colours, extent, smooth
        self.photo = photo  # it keeps its colours on a dark page

    def draw(self, renderer: Any) -> None:
        colours = self.colours if self.photo else pixels_for(renderer, self.colours)
        image = Image.fromarray(colours[::-1]).convert("RGBX")  # X: always opaque
        x0, x1, y0, y1 = self.extent
        corners = self.get_transform().transform([(x0, y0), (x1, y1)])
        (left, bottom), (right, top) = corners.round().astype(int)
        width, height = max(right - left, 1), max(top - bottom, 1)
        # Repeating a row is much quicker than blending one, so only every other is blended.
        if self.smooth:
            rows = image.resize((width, height // 2 + 1), Image.Resampling.BILINEAR)
        else:
            rows = image.resize((width, image.height), Image.Resampling.NEAREST)
        nearest_row = (2 * np.arange(height) + 1) * rows.height // (2 * height)
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        renderer.draw_image(context, left, bottom, np.asarray(rows)[nearest_row])
