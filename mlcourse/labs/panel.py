"""One Axes, kept between frames. Its ticks and labels are drawn only when they change."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, FixedLocator, ScalarFormatter
from matplotlib.transforms import Bbox

from ..plots.internals import trim_for_speed
from .heading import fit_heading
from .room import Box

# Left, bottom, right and top, in inches. They are fixed so that nothing jumps during a drag.
MARGINS = (0.72, 0.52, 0.16, 0.52)
BARE_MARGINS = (0.08, 0.08, 0.08, 0.52)  # for a diagram, which has no ticks or labels


class Panel:
    def __init__(self, figure: Figure) -> None:
        self.axes = figure.add_subplot()
        trim_for_speed(self.axes)
        self._figure = figure
        self._frame = {*self.axes.get_children()}
        self._extra_left = self._extra_top = 0.0

    def move_to(self, box: Box) -> None:
        """Take this part of the figure, whose size may have changed."""
        self.strip = Bbox((np.reshape(box, (2, 2)) * self._figure.bbox.size).round())
        self._look: object = None
        self._title: str | None = None
        self._box: object = None
        self._place(0)

    def wipe(self) -> None:
        """Make the axes as new. This is many times quicker than `Axes.clear`."""
        axes = self.axes
        for artist in self._contents():
            artist.remove()
        axes.containers.clear()
        axes.set_prop_cycle(None)
        axes.relim()
        for axis, set_scale in ((axes.xaxis, axes.set_xscale), (axes.yaxis, axes.set_yscale)):
            if axis.get_scale() != "linear":
                set_scale("linear")  # which also brings back the automatic ticks
            elif isinstance(axis.get_major_locator(), FixedLocator):
                axis.set_major_locator(AutoLocator())
                axis.set_major_formatter(ScalarFormatter())
            axis.label.set_text("")
        axes.title.set_text("")
        axes.viewLim.set_points(np.array([[0.0, 0.0], [1.0, 1.0]]))
        axes.set_autoscale_on(True)
        axes.set_aspect("auto", adjustable="box", anchor="C")
        axes.set_axis_on()
        self._extra_top = 0
        self._place(0)

    def is_unusual(self) -> bool:
        """Whether it has dates, categories, a grid, or text too tall for the fixed margins."""
        both, texts = (self.axes.xaxis, self.axes.yaxis), [self.axes.get_title()]
        for axis in both:
            texts += [
                axis.get_label_text(),
                *(text for _, text in fixed_ticks(axis) or [] if text),
            ]
        gridded = any(axis.majorTicks[0].gridline.get_visible() for axis in both)
        return gridded or any(axis.have_units() for axis in both) or "\n" in "".join(texts)

    def refresh_background(self, renderer: RendererAgg) -> None:
        """Lay the axes out and, unless the last frame's still fit, draw ticks and labels."""
        axes = self.axes
        self._extra_top = fit_heading(axes, self.strip, self._figure.dpi, self._extra_top > 0)
        look: list[object] = [axes.axison, axes.get_xlim(), axes.get_ylim(), self._extra_top]
        look += [axes.get_aspect(), axes.get_adjustable(), axes.get_anchor()]
        for axis in (axes.xaxis, axes.yaxis):
            look += [axis.get_label_text(), axis.get_scale(), fixed_ticks(axis)]
        if look == self._look:
            self._place(self._extra_left)
        else:
            self._draw_ticks_and_labels(renderer)
            self._untitled, self._look, self._title = (
                renderer.copy_from_bbox(self.strip),
                look,
                None,
            )
        if axes.get_title() != self._title:
            renderer.restore_region(self._untitled)
            axes.title.draw(renderer)
            self._background, self._title = (
                renderer.copy_from_bbox(self.strip),
                axes.get_title(),
            )

    def _draw_ticks_and_labels(self, renderer: RendererAgg, extra_left: float = 0) -> None:
        axes, self._extra_left = self.axes, extra_left
        self._place(extra_left)
        frame = [axes.patch, axes.xaxis, axes.yaxis] if axes.axison else []
        for artist in [self._figure.patch, *frame]:
            artist.draw(renderer)
        if axes.axison and not extra_left:
            # The label sits just left of the tick labels, so it shows whether they fitted.
            shortfall = self.strip.x0 + 4 - axes.yaxis.label.get_window_extent(renderer).x0
            if shortfall > 0:
                self._draw_ticks_and_labels(renderer, shortfall)

    def restore_background(self, renderer: RendererAgg) -> None:
        renderer.restore_region(self._background)

    def draw_contents(self, renderer: RendererAgg) -> None:
        spines = self.axes.spines.values() if self.axes.axison else []
        for artist in sorted([*self._contents(), *spines], key=Artist.get_zorder):
            if artist.get_visible():
                artist.draw(renderer)

    def _contents(self) -> list[Artist]:
        return [artist for artist in self.axes.get_children() if artist not in self._frame]

    def _place(self, extra_left: float) -> None:
        margins = MARGINS if self.axes.axison else BARE_MARGINS
        left, bottom, right, top = (inches * self._figure.dpi for inches in margins)
        x0, y0, x1, y1 = self.strip.extents
        box = (x0 + left + extra_left, y0 + bottom, x1 - right, y1 - top - self._extra_top)
        if box != self._box:
            to_fractions = self._figure.transFigure.inverted()
            self.axes.set_position(Bbox.from_extents(*box).transformed(to_fractions))
            self.axes.set_in_layout(True)  # so that a frame with a colorbar can be laid out
            self._box = box
        self.axes.apply_aspect()


def fixed_ticks(axis: Axis) -> list[tuple[float, str | None]] | None:
    """The places and labels of the ticks, if they were set by hand."""
    locator = axis.get_major_locator()
    if not isinstance(locator, FixedLocator):
        return None
    places, formatter = list(locator()), axis.get_major_formatter()
    if isinstance(formatter, ScalarFormatter):  # slow, and its labels follow from the places
        return [(place, None) for place in places]
    return list(zip(places, formatter.format_ticks(places), strict=True))
