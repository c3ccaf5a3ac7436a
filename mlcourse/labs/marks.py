"""What the user has put on a picture, in the units of the data."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

type Array = NDArray[np.float64]
type Labels = NDArray[np.integer]


class Points(tuple[tuple[float, float, int], ...]):
    """Points as (horizontal, vertical, class number), in the units of the data."""

    @classmethod
    def of(cls, points: Iterable[Sequence[float]]) -> Self:
        try:
            return cls((float(a), float(b), int(*k)) for a, b, *k in points)
        except TypeError, ValueError:
            raise InputError(f"Give a list of points, like [(1, 2)], not {points!r}.") from None

    @property
    def X(self) -> Array:
        """A row of two coordinates for each point."""
        return np.array([point[:2] for point in self], dtype=float).reshape(-1, 2)

    @property
    def y(self) -> Labels:
        """The class number of each point."""
        return np.array([point[2] for point in self], dtype=int)

    def added_to(self, X: Array, y: Labels) -> tuple[Array, Labels]:
        """A dataset of two features, with these points after its own."""
        return np.vstack([X, self.X]), np.concatenate([y, self.y])


class Strokes(tuple[tuple[tuple[float, float], ...], ...]):
    """Freehand lines, each a sequence of (horizontal, vertical)."""

    @classmethod
    def of(cls, strokes: Iterable[Iterable[Sequence[float]]]) -> Self:
        return cls(tuple(point[:2] for point in Points.of(stroke)) for stroke in strokes)

    @property
    def X(self) -> Array:
        """A row of two coordinates for each point of every stroke."""
        return np.array([point for stroke in self for point in stroke]).reshape(-1, 2)

    @property
    def path(self) -> Array:
        """The same, with a row of NaN after each stroke, so that it plots as separate lines."""
        gap = (np.nan, np.nan)
        return np.array([point for stroke in self for point in (*stroke, gap)]).reshape(-1, 2)
