"""Choosing K: find where adding a cluster stops paying."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_table, require_count
from ..errors import InputError
from .arrays import Array, Seed
from .kmeans import KMeans, require_distinct_points
from .lloyd import farthest_point


class Elbow(NamedTuple):
    costs: Array
    suggested_k: int


def sharpest_bend(ks: list[int], costs: Array) -> int:
    """The K where J's fall slows the most. Falls are compared as ratios, hence the log."""
    log_costs = np.log(np.maximum(costs, 1e-300))
    falls = -np.diff(log_costs) / np.diff(ks)
    return ks[1 + int(np.argmax(falls[:-1] - falls[1:]))]


def elbow(
    X: ArrayLike, ks: Iterable[int] = range(1, 11), n_init: int = 1, random_state: Seed = 0
) -> Elbow:
    """J for each of `ks`, and the K at the sharpest bend of that curve.

    There is always a sharpest bend, even in data with no groups: look at the curve too.
    """
    X, wanted = as_table(X), list(ks) if np.iterable(ks) else [ks]
    for k in wanted:
        require_count("Each K", k)
    rising = sorted({int(k) for k in wanted})
    if len(rising) < 3:
        raise InputError(f"A bend needs at least 3 values of K, as in range(1, 9), not {ks}.")
    require_distinct_points(X, rising[-1])
    best: dict[int, KMeans] = {}
    for previous, k in zip([None, *rising], rising, strict=False):
        best[k] = KMeans(k, n_init=n_init, random_state=random_state).fit(X)
        if previous is not None and best[k].inertia_ > best[previous].inertia_:
            # Unlucky starts. The previous centroids, with some added, cannot do worse.
            start = best[previous].cluster_centers_
            while len(start) < k:
                start = np.vstack([start, farthest_point(X, start)])
            best[k] = KMeans(k, init=start).fit(X)
    J = {k: model.inertia_ / len(X) for k, model in best.items()}
    suggested = sharpest_bend(rising, np.array(list(J.values())))
    return Elbow(np.array([J[k] for k in wanted]), suggested)
