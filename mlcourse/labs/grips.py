"""What can be taken hold of in a picture. The page draws a ring on each."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from ..errors import InputError

type Settings = Mapping[str, Any]  # a value for each of some controls
type Point = tuple[float, float]


class Grip(NamedTuple):
    axes: Axes
    name: str
    move: Callable[[float, float], Settings]
    x: ArrayLike | None
    y: ArrayLike | None
    without: Callable[[], Settings] | None = None  # what removing it does, if it can go


class Place(NamedTuple):
    """Where a panel's data was in a frame. A spot is a pair of fractions of the picture."""

    box: Bbox
    to_pixels: Any  # a frozen transform
    pixels: tuple[int, int]

    def holds(self, spot: Point) -> bool:
        return self.box.contains(*np.multiply(spot, self.pixels))

    def point_at(self, spot: Point) -> Point:
        """In the units of the data. A spot outside the panel counts as on its edge."""
        pixel = np.clip(np.multiply(spot, self.pixels), *self.box.padded(-0.01).get_points())
        x, y = self.to_pixels.inverted().transform(pixel).tolist()
        return x, y

    def spots(self, pixels: ArrayLike) -> list[float]:
        return list((np.reshape(pixels, (-1, 2)) / self.pixels).round(4).ravel().tolist())

    def spots_of(self, grip: Grip) -> list[float]:
        """A point's one spot, or the ends of what shows of a line. None, if nothing shows."""
        low, high = self.box.padded(0.5).get_points()
        x, y = np.broadcast_arrays(*(1 if v is None else v for v in (grip.x, grip.y)))
        ends = self.to_pixels.transform(np.column_stack([x, y]))
        if grip.x is None or grip.y is None:  # it goes right across, or right up
            ends, along = ends.repeat(2, axis=0), int(grip.y is None)
            ends[:, along] = low[along], high[along]
        if len(ends) == 1:
            return self.spots(ends) if ((low <= ends) & (ends <= high)).all() else []
        start, way = ends[0], ends[-1] - ends[0]
        with np.errstate(all="ignore"):  # how far along it meets each side
            enters, leaves = np.sort([(low - start) / way, (high - start) / way], axis=0)
        first, last = np.maximum(enters.max(), 0), np.minimum(leaves.min(), 1)
        return self.spots([start + first * way, start + last * way]) if first < last else []


_declared: ContextVar[list[Grip]] = ContextVar("grips")


@contextmanager
def collecting_grips() -> Iterator[list[Grip]]:
    grips: list[Grip] = []
    with _declared.set(grips):
        yield grips


def declare(grip: Grip) -> None:
    _declared.get([]).append(grip)


def draggable(
    axes: Axes,
    name: str,
    move: Callable[[float, float], Settings],
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> None:
    """In a lab's function, let the user drag something that it has drawn.

    That is the point (x, y); or, given two of each, the line between them; or, given only x or
    only y, a line right through the panel. `move` gets the place that it was dragged to, and
    returns new values for some of the controls. A slider takes its nearest value.
    """
    if any(grip.name == name for grip in _declared.get([])):
        raise InputError(f"Two things to drag are named {name!r}. Give each a name of its own.")
    if [np.size(v) for v in (x, y) if v is not None] not in ([1], [1, 1], [2, 2]):
        raise InputError(f"To drag {name}, give x, or y, or both, or two of each for a line.")
    declare(Grip(axes, name, move, x, y))
