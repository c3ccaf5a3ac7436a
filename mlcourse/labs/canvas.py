"""The picture: a matplotlib figure that is kept, wiped and redrawn. It never uses pyplot."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from ..plots.style import course_style
from .panel import Panel
from .watch import Watch

WIDTH = 900  # on the page, in CSS pixels, of which 100 make an inch of the figure
DPI = 150  # finer than the page, so that it stays sharp on a projector
SLIDE_DPI = 300


class Canvas:
    """Draw each frame inside `with canvas.frame() as axes`."""

    _altered: bool  # the last frame did what wiping cannot undo

    def __init__(self, widths: Sequence[float], height: int) -> None:
        self.widths, self.height = widths, height
        self._shown: list[tuple[Bbox, Any]] = []  # where each panel's data is on screen
        self._build()

    @contextmanager
    def frame(self) -> Iterator[list[Axes]]:
        """Blank axes, one for each panel. What the block draws on them becomes `pixels`."""
        with course_style():
            if self._altered:
                self._build()
            else:
                for panel in self.panels:
                    panel.wipe()
            axes = [panel.axes for panel in self.panels]
            try:
                with self._watch.over(self.figure, *axes):
                    yield axes
            finally:
                self._altered = self._needs_new_figure()
            self._render()

    def is_blank(self) -> bool:
        """Whether no panel has been given data or limits."""
        return all(p.axes.get_autoscale_on() and not p.axes.has_data() for p in self.panels)

    def encode(self, kind: str) -> bytes:
        """The last frame as a "JPEG", which is quick to make, or as a lossless "PNG"."""
        size, file = self.pixels.shape[1::-1], io.BytesIO()
        image = Image.frombuffer("RGBX", size, self.pixels, "raw", "RGBX", 0, 1)
        if kind == "JPEG":
            image.save(file, kind, quality=88)
        else:
            image.convert("RGB").save(file, kind)
        return file.getvalue()

    def white(self) -> bytes:
        """An empty JPEG, for a lab that fails before it has drawn anything."""
        file = io.BytesIO()
        Image.new("RGB", (WIDTH, self.height), "white").save(file, "JPEG")
        return file.getvalue()

    def slide(self) -> bytes:
        """The last frame as a sharp PNG."""
        file = io.BytesIO()
        with course_style():
            self.figure.savefig(file, format="png", dpi=SLIDE_DPI)
        return file.getvalue()

    def locate(self, panel: int, across: float, up: float) -> tuple[float, float] | None:
        """The data coordinates at these fractions of the picture, if they are in the panel."""
        pixel = self.figure.transFigure.transform((across, up))
        if not self._shown or not self._shown[panel][0].contains(*pixel):
            return None
        horizontal, vertical = self._shown[panel][1].inverted().transform(pixel)
        return float(horizontal), float(vertical)

    @course_style()
    def _build(self) -> None:
        self.figure = Figure((WIDTH / 100, self.height / 100), dpi=DPI)
        self._agg = FigureCanvasAgg(self.figure)
        places = self.figure.add_gridspec(1, len(self.widths), width_ratios=self.widths)
        edges = [edge / sum(self.widths) for edge in accumulate([0, *self.widths])]
        self.panels = [
            Panel(self.figure, places[i], *strip) for i, strip in enumerate(pairwise(edges))
        ]
        self._watch, self._altered = Watch(), False

    def _render(self) -> None:
        renderer = self._agg.get_renderer()
        if self._altered:
            self.figure.subplots_adjust()  # the layout measures from the panels' usual places
            self.figure.set_layout_engine("tight")
            self._agg.draw()
        else:
            for panel in self.panels:
                panel.refresh_background(renderer)
            for panel in self.panels:
                panel.restore_background(renderer)
            for panel in self.panels:
                panel.draw_contents(renderer)
        self.pixels = np.asarray(renderer.buffer_rgba())  # a view, until the next frame
        self._shown = [(p.axes.bbox.frozen(), p.axes.transData.frozen()) for p in self.panels]

    def _needs_new_figure(self) -> bool:
        """Whether it holds what wiping cannot undo: a colorbar, a twin axis, dates, ..."""
        grew = len(self.figure.get_children()) != 1 + len(self.panels)  # beyond its background
        return (
            self._watch.saw_lasting_change
            or grew
            or any(panel.is_unusual() for panel in self.panels)
        )
