"""The curve of J against K, for your own data."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Seed
from ..algorithms.elbow import sharpest_bend
from ..checks import as_table, require_count
from ..errors import InputError
from .distances import DISTANCES
from .kmeans import KMeans, require_distinct_points


class Elbow(NamedTuple):
    costs: Array
    suggested_k: int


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
                start = np.vstack([start, DISTANCES["euclidean"].farthest(X, start)])
            best[k] = KMeans(k, init=start).fit(X)
    J = {k: model.inertia_ / len(X) for k, model in best.items()}
    suggested = sharpest_bend(rising, np.maximum(list(J.values()), 1e-300))  # J can be 0
    return Elbow(np.array([J[k] for k in wanted]), suggested)
