"""The distances that K-means can use. Each has its own idea of a group's centre."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Array, Labels, blocks


def squared_length(differences: Array) -> Array:
    """‖d‖² = Σ dⱼ², for each row."""
    return np.asarray(np.vecdot(differences, differences))


def squared_distances(X: Array, centroids: Array) -> Array:
    """‖x − μ‖², with a row for each example and a column for each centroid."""
    # As ‖x‖² − 2 x·μ + ‖μ‖², it is mostly one matrix product. NumPy is quickest along long
    # rows, so the table is built with a row for each centroid, and turned at the end.
    sizes = squared_length(centroids)
    table: Array = (-2.0 * centroids).dot(X.T)  # dot is @, but quicker on small arrays
    table += squared_length(X)
    table += sizes[:, None]
    # Where the answer is tiny beside ‖μ‖², that sum has lost its digits: measure directly.
    (doubtful,) = (table.ravel() <= 1e-8 * max(sizes.tolist())).nonzero()
    if len(doubtful):
        k, i = np.divmod(doubtful, len(X))
        table[k, i] = squared_length(X[i] - centroids[k])
    return table.T


def manhattan_distances(X: Array, centroids: Array) -> Array:
    """Σ |xⱼ − μⱼ|, with a row for each example and a column for each centroid."""
    table = np.zeros((len(centroids), len(X)))
    for j in range(X.shape[1]):
        table += np.abs(X[:, j] - centroids[:, j, None])
    return table.T


def argmin(table: Array) -> Labels:
    """For each row, the number of the first column that holds its smallest value."""
    rows, columns = table.shape
    if rows < 500:
        return np.asarray(table.argmin(axis=1))
    # The same, but several times quicker on a tall table, as it works on whole columns.
    countdown = np.arange(columns, 0, -1, dtype=np.min_scalar_type(columns))
    is_smallest = ~(table > table.min(axis=1, keepdims=True))
    return np.asarray(columns - (is_smallest * countdown).max(axis=1), dtype=int)


def means(X: Array, labels: Labels, sizes: Labels) -> Array:
    """The mean of each cluster, given the number of examples in each."""
    clusters = np.arange(len(sizes))[:, None]
    # Row k of (labels == clusters) marks the members of cluster k, so the product adds them.
    totals = sum((labels[rows] == clusters).astype(float).dot(X[rows]) for rows in blocks(X))
    return np.asarray(totals / np.maximum(sizes, 1)[:, None])


def medians(X: Array, labels: Labels, sizes: Labels) -> Array:
    """The median of each column, in each cluster."""
    members = [X[labels == k] if size else X[:1] for k, size in enumerate(sizes)]
    return np.array([np.median(points, axis=0) for points in members])


class Distance(NamedTuple):
    total: Callable[[Array], float]  # of a table of differences x − μ
    table: Callable[[Array, Array], Array]
    centres: Callable[[Array, Labels, Labels], Array]  # with the least total distance


DISTANCES = {
    "euclidean": Distance(lambda d: float(np.vdot(d, d)), squared_distances, means),
    "manhattan": Distance(lambda d: float(np.abs(d).sum()), manhattan_distances, medians),
}
