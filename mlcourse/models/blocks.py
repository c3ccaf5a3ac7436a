"""Work through a large table in parts, which stay in the processor's fast cache."""

from ..algorithms.arrays import Array


def blocks(X: Array) -> list[slice]:
    size = 8192 if X.shape[1] <= 8 else 4096 if X.shape[1] <= 32 else 1024
    return [slice(first, first + size) for first in range(0, len(X), size)]
