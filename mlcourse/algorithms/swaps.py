"""Escape a poor clustering with the one move that Lloyd's algorithm cannot make: a jump."""

from collections.abc import Callable

import numpy as np

from .arrays import Array, Labels
from .lloyd import far_draws, squared_distances


def two_nearest(X: Array, centroids: Array) -> tuple[Labels, Array, Array]:
    """For each example: its cluster, then d₁² and d₂², to its two nearest centroids."""
    distances = squared_distances(X, centroids)
    first, second = np.sort(distances, axis=1)[:, :2].T
    return distances.argmin(axis=1), first, second


def swap(
    X: Array,
    centroids: Array,
    rng: np.random.Generator,
    top: int = 1,
    measure: Callable[[Array, Array], tuple[Labels, Array, Array]] = two_nearest,
) -> Array:
    """Move the least useful centroid into the costliest cluster, or any of the `top` such."""
    labels, first, second = measure(X, centroids)
    usefulness = np.bincount(labels, second - first, len(centroids))
    costs = np.bincount(labels, first, len(centroids))
    spare = rng.choice(np.argsort(usefulness)[:top])
    crowded = rng.choice([k for k in np.argsort(-costs) if k != spare][:top])
    (row,) = far_draws(first * (labels == crowded), 1, rng)  # one of that cluster's examples
    swapped = centroids.copy()
    swapped[spare] = X[row]
    return swapped
