"""The picture: a matplotlib figure that is kept, wiped and redrawn. It never uses pyplot."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from ..plots.night import NightRenderer
from ..plots.style import course_style
from .grips import Place
from .panel import Panel
from .room import Room, plan_for
from .watch import Watch


class Canvas:
    """Draw each frame inside `with canvas.frame() as axes`."""

    _altered: bool  # the last frame did what wiping cannot undo

    def __init__(self, widths: Sequence[float], height: int) -> None:
        self.widths, self.height = widths, height
        self.plan = plan_for(Room(), widths, height)
        self.places: list[Place] = []  # of the panels, in the last frame that was drawn
        self._build()

    def can_rearrange_for(self, room: Room) -> bool:
        """A colorbar or a twin axis would not follow its panel into another row."""
        return (
            not self._altered or plan_for(room, self.widths, self.height).rows == self.plan.rows
        )

    def fit(self, room: Room) -> bool:
        """Lay the figure out for this room. Returns whether that changes anything."""
        before, self.plan = self.plan, plan_for(room, self.widths, self.height)
        if self.plan != before:
            self._arrange(move_cells=self.plan.rows != before.rows)
        return self.plan != before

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
                # A lab that fails until it has points must still take clicks.
                self.places = self.places or [self._measure(one) for one in axes]
            self.render()

    def is_blank(self) -> bool:
        """Whether no panel has been given data or limits."""
        return all(p.axes.get_autoscale_on() and not p.axes.has_data() for p in self.panels)

    @property
    def pixels(self) -> np.ndarray:
        """RGBA. It is a view, which holds until the next frame."""
        return np.asarray(self._renderer.buffer_rgba())

    @property
    def image(self) -> Image.Image:
        return Image.frombuffer(
            "RGBX", self.pixels.shape[1::-1], self.pixels, "raw", "RGBX", 0, 1
        )

    def place_of(self, axes: Axes) -> Place:
        for panel, place in zip(self.panels, self.places, strict=True):
            if panel.axes is axes:
                return place
        return self._measure(axes)  # an inset or a twin

    def _measure(self, axes: Axes) -> Place:
        return Place(axes.bbox.frozen(), axes.transData.frozen(), self.plan.pixels)

    @course_style()
    def _build(self) -> None:
        self.figure = Figure()
        FigureCanvasAgg(self.figure)
        self.panels = [Panel(self.figure) for _ in self.widths]
        self._watch, self._altered = Watch(), False
        self._arrange(move_cells=True)

    def _arrange(self, move_cells: bool) -> None:
        (width, height), dpi, rows, dark, _ = self.plan
        self.figure.set_dpi(dpi)
        self.figure.set_size_inches(width / dpi, height / dpi)
        self._renderer = (NightRenderer if dark else RendererAgg)(width, height, dpi)
        # The grid is for matplotlib's own layout, which only an altered figure needs.
        shares = [right - left for left, _, right, _ in max(rows, key=len)]
        grid = self.figure.add_gridspec(len(rows), len(shares), width_ratios=shares)
        panels = iter(self.panels)
        for i, row in enumerate(rows):
            for (j, box), panel in zip(enumerate(row), panels, strict=False):
                if move_cells:
                    panel.axes.set_subplotspec(grid[i, j] if len(row) > 1 else grid[i, :])
                panel.move_to(box)

    @course_style()
    def render(self) -> None:
        """Turn what the axes hold into `pixels`."""
        renderer = self._renderer
        if isinstance(renderer, NightRenderer):
            renderer.spare_colour_maps(self.figure.axes)
        if self._altered:
            self.figure.subplots_adjust()  # the layout measures from the panels' usual places
            self.figure.set_layout_engine("tight")
            renderer.clear()
            self.figure.draw(renderer)
        else:
            for panel in self.panels:
                panel.refresh_background(renderer)
            for panel in self.panels:
                panel.restore_background(renderer)
            for panel in self.panels:
                panel.draw_contents(renderer)
        self.places = [self._measure(panel.axes) for panel in self.panels]

    def _needs_new_figure(self) -> bool:
        """Whether it holds what wiping cannot undo: a colorbar, a twin axis, dates, ..."""
        grew = len(self.figure.get_children()) != 1 + len(self.panels)  # beyond its background
        return (
            self._watch.saw_lasting_change
            or grew
            or any(panel.is_unusual() for panel in self.panels)
        )
