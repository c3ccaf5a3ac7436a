"""Draw for a dark page: white and black change places, and a colour keeps its hue."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike, NDArray

PAPER = 17 / 255  # what white becomes: the grey of JupyterLab's dark theme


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
    def set_foreground(self, fg: Any, isRGBA: bool = False) -> None:
        super().set_foreground(darkened_one(to_rgba(fg)), isRGBA=True)

    def set_alpha(self, alpha: Any) -> None:
        colour = self.get_rgb()  # which this sets again, and so would turn back
        super().set_alpha(alpha)
        super().set_foreground(colour, isRGBA=True)


class NightRenderer(RendererAgg):
    """Images, and collections of many colours, stay as they are, to match their colour bars."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        RendererAgg.__init__(self, width, height, dpi)
        # Agg binds these to each renderer, so a method of this class would not be called.
        markers, collection = self.draw_markers, self.draw_path_collection

        def draw_markers(
            gc: Any, mark: Any, size: Any, path: Any, to: Any, face: Any = None
        ) -> None:
            markers(gc, mark, size, path, to, darkened_one(face))

        def draw_path_collection(*args: Any, **options: Any) -> None:
            faces_and_edges = [darkened(c) if len(c) == 1 else c for c in args[6:8]]
            collection(*args[:6], *faces_and_edges, *args[8:], **options)

        vars(self).update(draw_markers=draw_markers, draw_path_collection=draw_path_collection)

    def new_gc(self) -> NightPen:
        return NightPen()

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        RendererAgg.draw_path(self, gc, path, transform, darkened_one(rgbFace))
