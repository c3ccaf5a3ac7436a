"""The steps of K-means for large tables, either distance, and a cluster that empties."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..algorithms.arrays import Array, Labels
from .blocks import blocks


def squared_distances(X: Array, centroids: Array) -> Array:
    """‖x − μ‖², with a row for each example and a column for each centroid."""
    # As ‖x‖² − 2 x·μ + ‖μ‖², it is mostly one matrix product. NumPy is quickest along long
    # rows, so the table is built with a row for each centroid, and turned at the end.
    sizes = np.vecdot(centroids, centroids)
    table: Array = -2.0 * centroids @ X.T
    table += np.vecdot(X, X)
    table += sizes[:, None]
    # Where the answer is tiny beside ‖μ‖², that sum has lost its digits: measure directly.
    (doubtful,) = (table.ravel() <= 1e-8 * max(sizes.tolist())).nonzero()
    if len(doubtful):
        k, i = np.divmod(doubtful, len(X))
        table[k, i] = ((X[i] - centroids[k]) ** 2).sum(axis=1)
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
    totals = sum((labels[rows] == clusters).astype(float) @ X[rows] for rows in blocks(X))
    return np.asarray(totals / np.maximum(sizes, 1)[:, None])


def medians(X: Array, labels: Labels, sizes: Labels) -> Array:
    """The median of each column, in each cluster."""
    members = [X[labels == k] if size else X[:1] for k, size in enumerate(sizes)]
    return np.array([np.median(points, axis=0) for points in members])


class Distance(NamedTuple):
    """A way to measure, with its own idea of a cluster's centre."""

    total: Callable[[Array], float]  # of a table of differences x − μ
    table: Callable[[Array, Array], Array]
    centres: Callable[[Array, Labels, Labels], Array]  # with the least total distance

    def assign(self, X: Array, centroids: Array) -> Labels:
        return np.concatenate([argmin(self.table(X[rows], centroids)) for rows in blocks(X)])

    def move(self, X: Array, labels: Labels, centroids: Array) -> Array:
        """An empty cluster has no centre: it starts again where it is most needed."""
        sizes = np.bincount(labels, minlength=len(centroids))
        moved, placed = self.centres(X, labels, sizes), sizes > 0
        while not placed.all():
            empty = placed.argmin()
            moved[empty], placed[empty] = self.farthest(X, moved[placed]), True
        return moved

    def cost(self, X: Array, labels: Labels, centroids: Array) -> float:
        parts = (centroids.take(labels[rows], axis=0) - X[rows] for rows in blocks(X))
        return sum(map(self.total, parts)) / len(X)

    def nearest(self, X: Array, centroids: Array) -> Array:
        """Each example's distance from its nearest centroid."""
        parts = [self.table(X[rows], centroids).min(axis=1) for rows in blocks(X)]
        return np.concatenate(parts)

    def farthest(self, X: Array, centroids: Array) -> Array:
        """The example that is farthest from every centroid."""
        return X[self.nearest(X, centroids).argmax()]

    def two_nearest(self, X: Array, centroids: Array) -> tuple[Labels, Array, Array]:
        parts = []
        for rows in blocks(X):
            table = self.table(X[rows], centroids)
            each, labels = np.arange(len(table)), argmin(table)
            first, table[each, labels] = table[each, labels], np.inf
            parts.append((labels, first, table.min(axis=1)))
        labels, first, second = map(np.concatenate, zip(*parts, strict=True))
        return labels, first, second


DISTANCES = {
    "euclidean": Distance(lambda d: float(np.vdot(d, d)), squared_distances, means),
    "manhattan": Distance(lambda d: float(np.abs(d).sum()), manhattan_distances, medians),
}
