"""The kinds of array that the algorithms pass around, and two ways to handle them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Labels = NDArray[Any]  # class labels or row numbers: integers, text, ...
type Seed = int | np.random.Generator | None

ALL_ROWS = slice(None)


def frozen(values: Array) -> Array:
    """A read-only copy, so that a state which was yielded can never change."""
    copy = np.array(values, dtype=float)
    copy.setflags(write=False)
    return copy


def blocks(X: Array) -> list[slice]:
    """The rows, a few thousand at a time, so that work on them stays in the fast cache."""
    if len(X) <= 1024:
        return [ALL_ROWS]
    size = 4096 if X.shape[1] <= 20 else 1024
    return [slice(first, first + size) for first in range(0, len(X), size)]
