"""The K-means algorithm (Lloyd's): choose a start, then assign and move until nothing moves."""

from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_generator
from .arrays import Array, Labels, Seed, blocks, frozen
from .distances import DISTANCES, argmin, squared_length
from .training import Status


class HalfStep(NamedTuple):
    """The state after one phase. The clusters are `assign(X, assigned_to)`."""

    iteration: int
    phase: Literal["assign", "move"]
    centroids: Array
    assigned_to: Array
    cost: float
    status: Status


class Run(NamedTuple):
    """Where a whole run ended, with J after each of its half-steps."""

    centroids: Array
    cost: float
    status: Status
    history: Array


def assign(X: Array, centroids: Array, distance: str = "euclidean") -> Labels:
    """c: for each example, the number of its nearest centroid."""
    table = DISTANCES[distance].table
    return np.concatenate([argmin(table(X[rows], centroids)) for rows in blocks(X)])


def move(X: Array, labels: Labels, centroids: Array, distance: str = "euclidean") -> Array:
    """μₖ ← the centre of cluster k."""
    sizes = np.bincount(labels, minlength=len(centroids))
    moved, placed = DISTANCES[distance].centres(X, labels, sizes), sizes > 0
    while not placed.all():  # an empty cluster has no centre: it restarts where it is needed
        empty = placed.argmin()
        moved[empty], placed[empty] = farthest_point(X, moved[placed], distance), True
    return moved


def cost(X: Array, labels: Labels, centroids: Array, distance: str = "euclidean") -> float:
    """J = (1/m) Σ ‖x − μ‖², where μ is the centroid that x is assigned to."""
    total = 0.0
    for rows in blocks(X):
        differences = centroids.take(labels[rows], axis=0).astype(float, copy=False)
        differences -= X[rows]
        total += DISTANCES[distance].total(differences)
    return total / len(X)


def lloyd(
    X: Array,
    start: ArrayLike,
    distance: str = "euclidean",
    max_iter: int = 300,
    tol: float = 0.0,
) -> Iterator[HalfStep]:
    """Yield each half-step, until the clusters settle or `max_iter` moves have been made."""
    centroids, shift, labels = frozen(np.asarray(start)), np.inf, np.full(len(X), -1)
    for iteration in count():
        old_labels, labels = labels, assign(X, centroids, distance)
        settled = shift <= tol or np.array_equal(labels, old_labels)
        status: Status = (
            "converged" if settled else "max_iter" if iteration == max_iter else "running"
        )
        J = cost(X, labels, centroids, distance)
        yield HalfStep(iteration, "assign", centroids, centroids, J, status)
        if status != "running":
            return
        before, centroids = centroids, frozen(move(X, labels, centroids, distance))
        shift = max(squared_length(centroids - before).tolist()) ** 0.5
        J = cost(X, labels, centroids, distance)
        yield HalfStep(iteration + 1, "move", centroids, before, J, "running")


def farthest_point(X: Array, centroids: Array, distance: str = "euclidean") -> Array:
    """The example that is farthest from every centroid."""
    nearest = [DISTANCES[distance].table(X[rows], centroids).min(axis=1) for rows in blocks(X)]
    return np.asarray(X[np.concatenate(nearest).argmax()])


def far_draws(distances: Array, how_many: int, rng: np.random.Generator) -> Labels:
    """Random row numbers, each row with a chance in proportion to its distance."""
    running_total = distances.cumsum()
    draws = rng.random(how_many) * running_total[-1]
    return np.asarray(running_total[:-1].searchsorted(draws, side="right"))


def random_start(X: Array, n_clusters: int, random_state: Seed = 0) -> Array:
    """K examples, picked at random."""
    return X[as_generator(random_state).choice(len(X), n_clusters, replace=False)]


def plus_plus_start(
    X: Array, n_clusters: int, random_state: Seed = 0, distance: str = "euclidean"
) -> Array:
    """k-means++: the farther an example is from every centroid, the likelier it is next."""
    rng, table = as_generator(random_state), DISTANCES[distance].table
    chosen = [rng.integers(len(X))]
    nearest = table(X, X[chosen])[:, 0]
    while len(chosen) < n_clusters:
        # Draw a few candidates, and keep the one that lowers J the most.
        candidates = far_draws(nearest, 2 + int(np.log(n_clusters)), rng)
        outcomes = np.minimum(table(X, X[candidates]).T, nearest)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = outcomes[best]
    return X[chosen]
