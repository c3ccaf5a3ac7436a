"""Draw for a dark page: white and black change places, and a colour keeps its hue."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike, NDArray

PAPER = 17 / 255  # what white becomes: the grey of JupyterLab's dark theme
FEW = 3


def darkened(colours: ArrayLike) -> NDArray[np.float32]:
    """RGB or RGBA from 0 to 1. The white in a colour is taken out, and its black made white."""
    result = np.array(colours, dtype=np.float32)
    red, green, blue = np.moveaxis(rgb := result[..., :3], -1, 0)
    low, high = (
        np.minimum(np.minimum(red, green), blue),
        np.maximum(np.maximum(red, green), blue),
    )
    rgb += np.expand_dims((1 - high) * (1 - high + low) - low, -1)
    rgb[:] = PAPER + (1 - PAPER) * rgb
    return result.clip(0, 1)


def darkened_one(colour: Any) -> Any:
    return None if colour is None else remembered(tuple(colour))


@lru_cache(maxsize=1024)
def remembered(colour: tuple[float, ...]) -> tuple[float, ...]:
    low, high = min(colour[:3]), max(colour[:3])
    is_bright = high > 0.75 and high - low > 0.3  # and no tint: it shows well as it is
    return colour if is_bright else tuple(darkened(colour).tolist())


def pixels_for(renderer: Any, pixels: NDArray[Any]) -> NDArray[Any]:
    """Bytes of RGB or RGBA, in the colours of this renderer."""
    if not isinstance(renderer, NightRenderer):
        return pixels
    return (255 * darkened(pixels / np.float32(255))).round().astype(np.uint8)


class NightPen(GraphicsContextBase):
    by_day: Any = (0, 0, 0, 1)

    def set_foreground(self, fg: Any, isRGBA: bool = False) -> None:
        self.by_day = to_rgba(fg)
        super().set_foreground(darkened_one(self.by_day), isRGBA=True)

    def set_alpha(self, alpha: Any) -> None:
        colour = self.by_day
        super().set_alpha(alpha)  # which sets the darkened colour again, and so turns it back
        self.set_foreground(colour)


def has_colour_map(axes: Axes) -> bool:
    fills = (isinstance(c, QuadMesh) or getattr(c, "filled", False) for c in axes.collections)
    return bool(axes.images) or any(fills)


class NightRenderer(RendererAgg):
    """A colour map must match its bar, so it stays as by day, with all that is drawn on it."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        RendererAgg.__init__(self, width, height, dpi)
        self._spared: list[Bbox] = []
        # Agg binds these to each renderer, so a method of this class would not be called.
        self._markers, self._collection = self.draw_markers, self.draw_path_collection
        vars(self).update(draw_markers=self._mark, draw_path_collection=self._collect)

    def spare_colour_maps(self, panels: Iterable[Axes]) -> None:
        self._spared = [axes.bbox for axes in panels if has_colour_map(axes)]

    def new_gc(self) -> NightPen:
        return NightPen()

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        is_day = self._is_spared(gc, lambda: path.get_extents(transform))
        RendererAgg.draw_path(
            self, gc, path, transform, rgbFace if is_day else darkened_one(rgbFace)
        )

    def draw_text(self, gc: Any, x: float, y: float, *args: Any, **options: Any) -> None:
        self._is_spared(gc, lambda: Bbox.from_bounds(x, self.height - y, 0, 0))
        RendererAgg.draw_text(self, gc, x, y, *args, **options)

    def _mark(
        self, gc: Any, mark: Any, size: Any, path: Any, to: Any, face: Any = None
    ) -> None:
        is_day = self._is_spared(gc, lambda: path.get_extents(to))
        self._markers(gc, mark, size, path, to, face if is_day else darkened_one(face))

    def _collect(self, gc: Any, *args: Any, **options: Any) -> None:
        """Many colours in a collection come from a colour map too."""
        is_day = self._is_spared(gc, Bbox.unit)  # unclipped, it is in no panel
        faces_and_edges = [
            darkened(c) if 0 < len(np.unique(c, axis=0)) <= FEW and not is_day else c
            for c in args[5:7]
        ]
        self._collection(gc, *args[:5], *faces_and_edges, *args[7:], **options)

    def _is_spared(self, gc: Any, extent: Callable[[], Bbox]) -> bool:
        """Whether this is drawn on a colour map. If so, the pen gets its day colour back."""
        for box in self._spared:
            place = gc.get_clip_rectangle() or extent()
            middle = (place.x0 + place.x1) / 2, (place.y0 + place.y1) / 2
            if box.padded(-1).contains(*middle) and place.width <= box.width + 1:
                GraphicsContextBase.set_foreground(gc, gc.by_day, isRGBA=True)
                return True
        return False
