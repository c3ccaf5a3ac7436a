"""The estimator around K-means."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels, Seed
from ..algorithms.lloyd import random_start
from ..checks import as_generator, as_table, require_choice, require_count, require_positive
from ..errors import InputError
from .blocks import blocks
from .distances import DISTANCES
from .estimator import Estimator, fits
from .search import Run, Search


def require_distinct_points(X: Array, n_clusters: int) -> None:
    require_count("n_clusters (K)", n_clusters)
    distinct: set[tuple[float, ...]] = set()
    for rows in [slice(4 * n_clusters), *blocks(X)]:  # the first few nearly always settle it
        distinct.update(map(tuple, X[rows].tolist()))
        if len(distinct) >= n_clusters:
            return
    raise InputError(
        f"K = {n_clusters} clusters are too many: X has only {len(distinct)} distinct points. "
        f"Use K = {len(distinct)} or fewer."
    )


@dataclass(eq=False, repr=False)
class KMeans(Estimator):
    """Find K clusters. Of `n_init` tries, it keeps the one with the lowest J.

    With init="k-means++", a try is a careful start and then swaps, until `patience` of them
    fail in a row; one try is usually enough. With init="random" (10 tries unless you say), or
    from given centroids (one), a try is plain Lloyd. A run of Lloyd stops when no example
    changes cluster, after `max_iter` moves, or when no centroid moves farther than `tol`, in
    the units of X. On large data, a k-means++ try with no `tol` ends when the moves are tiny.

    `history_` is J after each half-step of the best run, and `inertia_` is m · J.
    """

    _estimator_type = "clusterer"
    n_clusters: int = 8
    _: KW_ONLY
    init: str | ArrayLike = "k-means++"
    n_init: int | None = None
    patience: int = 8
    max_iter: int = 300
    tol: float = 0.0
    distance: str = "euclidean"
    random_state: Seed = 0

    @fits
    def fit(self, X: Array, y: object = None) -> Self:
        require_distinct_points(X, self.n_clusters)
        require_count("n_init", 1 if self.n_init is None else self.n_init)
        require_count("patience", self.patience, least=0)
        require_count("max_iter", self.max_iter)
        require_positive("tol", self.tol, or_zero=True)
        require_choice("distance", self.distance, DISTANCES)
        X = np.ascontiguousarray(X)  # each row's values side by side, as they are used
        best = min(self._tries(X), key=lambda run: run.cost)
        self.cluster_centers_, self.status_ = best.centroids.copy(), best.status
        self.labels_ = DISTANCES[self.distance].assign(X, best.centroids)
        self.inertia_, self.history_ = len(X) * best.cost, best.history
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The number of the nearest centroid, for each row of X."""
        return DISTANCES[self.distance].assign(self._new_examples(X), self.cluster_centers_)

    def fit_predict(self, X: Array, y: object = None) -> Labels:
        return self.fit(X).labels_

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the inertia of these rows, so that a higher score is a better one."""
        rows = self._new_examples(X)
        J = DISTANCES[self.distance].cost(rows, self.predict(rows), self.cluster_centers_)
        return -len(rows) * J

    def _tries(self, X: Array) -> list[Run]:
        rng = as_generator(self.random_state)
        search = Search(DISTANCES[self.distance], self.patience, self.max_iter, self.tol, rng)
        if isinstance(self.init, str):
            require_choice("init", self.init, ["k-means++", "random"])
            if self.init == "k-means++":
                return [search.best(X, self.n_clusters) for _ in range(self.n_init or 1)]
            starts = [random_start(X, self.n_clusters, rng) for _ in range(self.n_init or 10)]
            return [search.run(X, start) for start in starts]
        centroids = as_table(self.init, "init")
        if centroids.shape != (self.n_clusters, X.shape[1]):
            raise InputError(
                f"init has {len(centroids)} centroids of {centroids.shape[1]} value(s), "
                f"but n_clusters is {self.n_clusters} and X has {X.shape[1]} column(s)."
            )
        return [search.run(X, centroids)]
