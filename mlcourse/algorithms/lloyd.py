"""K-means, by Lloyd's algorithm: choose a start, then assign and move until nothing moves."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Labels, Seed
from .training import Status


class HalfStep(NamedTuple):
    """The state after one phase. The clusters are `assign(X, assigned_to)`."""

    iteration: int
    phase: Literal["assign", "move"]
    centroids: Array
    assigned_to: Array
    cost: float
    status: Status


def squared_distances(X: Array, centroids: Array) -> Array:
    """‖x − μ‖², with a row for each example and a column for each centroid."""
    return np.transpose([((X - mu) ** 2).sum(axis=1) for mu in centroids])


def assign(X: Array, centroids: Array) -> Labels:
    """c ← argminₖ ‖x − μₖ‖²: for each example, the number of its nearest centroid."""
    distances = [((X - mu) ** 2).sum(axis=1) for mu in centroids]
    return np.argmin(distances, axis=0)


def move(X: Array, labels: Labels, centroids: Array) -> Array:
    """μₖ ← the mean of the examples in cluster k. An empty cluster keeps its centroid."""
    moved = np.array(centroids, dtype=float)
    for k in np.unique(labels):
        moved[k] = X[labels == k].mean(axis=0)
    return moved


def cost(X: Array, labels: Labels, centroids: Array) -> float:
    """J = (1/m) Σ ‖x − μ‖², where μ is the centroid that x is assigned to."""
    return ((X - centroids[labels]) ** 2).sum() / len(X)


def alternate(
    assign: Callable[[Array, Array], Labels],
    move: Callable[[Array, Labels, Array], Array],
    cost: Callable[[Array, Labels, Array], float],
    X: Array,
    centroids: Array,
    max_iter: int,
    tol: float,
) -> Iterator[HalfStep]:
    """Yield each half-step, until the clusters settle or `max_iter` moves have been made."""
    labels, shift = np.full(len(X), -1), np.inf
    for iteration in count():
        old_labels, labels = labels, assign(X, centroids)
        status: Status = "max_iter" if iteration == max_iter else "running"
        if shift <= tol or np.array_equal(labels, old_labels):
            status = "converged"
        J = cost(X, labels, centroids)
        yield HalfStep(iteration, "assign", centroids, centroids, J, status)
        if status != "running":
            return
        before, centroids = centroids, move(X, labels, centroids)
        shift = np.linalg.norm(centroids - before, axis=1).max()
        J = cost(X, labels, centroids)
        yield HalfStep(iteration + 1, "move", centroids, before, J, "running")


def lloyd(
    X: Array, start: ArrayLike, *, max_iter: int = 300, tol: float = 0.0
) -> Iterator[HalfStep]:
    """K-means from these centroids, with the three functions above."""
    return alternate(assign, move, cost, X, np.array(start, dtype=float), max_iter, tol)


def random_start(X: Array, n_clusters: int, random_state: Seed = 0) -> Array:
    """K examples, picked at random."""
    return X[np.random.default_rng(random_state).choice(len(X), n_clusters, replace=False)]


def far_draws(distances: Array, how_many: int, rng: np.random.Generator) -> Labels:
    """Random row numbers, each row with a chance in proportion to its distance."""
    running_total = distances.cumsum()
    draws = rng.random(how_many) * running_total[-1]
    return running_total[:-1].searchsorted(draws, side="right")


def plus_plus_start(
    X: Array,
    n_clusters: int,
    random_state: Seed = 0,
    distances: Callable[[Array, Array], Array] = squared_distances,
) -> Array:
    """k-means++: the farther an example is from every centroid, the likelier it is next."""
    rng = np.random.default_rng(random_state)
    chosen = [rng.integers(len(X))]
    nearest = distances(X, X[chosen])[:, 0]  # D(x)²
    while len(chosen) < n_clusters:
        # Draw a few candidates, and keep the one that lowers J the most.
        candidates = far_draws(nearest, 2 + int(np.log(n_clusters)), rng)
        outcomes = np.minimum(distances(X, X[candidates]).T, nearest)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = outcomes[best]
    return X[chosen]
