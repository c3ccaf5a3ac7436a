"""Look for the lowest J of K-means: a careful start, then swaps, on a sample if X is large."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..algorithms.arrays import Array
from ..algorithms.lloyd import HalfStep, alternate, cost, plus_plus_start
from ..algorithms.swaps import swap
from ..algorithms.training import Status
from .distances import Distance
from .runs import finish

SAMPLE_ROWS = 2000
STILL = 0.002  # on large data, a move this small beside a cluster's radius counts as none
MOVES_TO_CATCH_UP = 20
WORTHWHILE = 0.999  # a swap must bring J below this share of what it was


class Run(NamedTuple):
    """Where a whole run ended, with J after each of its half-steps."""

    centroids: Array
    cost: float
    status: Status
    history: Array


@dataclass
class Search:
    distance: Distance
    patience: int
    max_iter: int
    tol: float
    rng: np.random.Generator

    def run(self, X: Array, start: Array, goal: float = np.inf) -> Run:
        """Lloyd's algorithm. It gives up early if it will not bring J below `goal`."""
        rules = self.distance.assign, self.distance.move, self.distance.cost
        steps = alternate(*rules, X, start, self.max_iter, self.tol)
        last, history = finish(while_promising(steps, goal))
        return Run(last.centroids, last.cost, last.status, history)

    def best(self, X: Array, K: int) -> Run:
        sample_size = max(SAMPLE_ROWS, 40 * K)
        if len(X) <= 2 * sample_size:
            start = plus_plus_start(X, K, self.rng, self.distance.table)
            return self.improve(X, self.run(X, start))
        sample = X[self.rng.choice(len(X), sample_size, replace=False)]
        centroids = self.best(sample, K).centroids
        distances = self.distance.nearest(X, centroids)
        # Every row gets a brief look if the sample may have missed small, distant groups, or
        # has too few rows for each cluster to choose between close rivals.
        beyond = np.maximum(distances - 2 * np.quantile(distances, 0.99), 0)
        if sample_size < 100 * K or beyond.sum() > (1 - WORTHWHILE) * distances.sum():
            brief = replace(self, max_iter=1, patience=(self.patience + 1) // 2)
            sketch = brief.reach_outliers(X, brief.run(X, centroids))
            centroids = brief.improve(X, sketch).centroids
        radius = cost(sample, self.distance.assign(sample, centroids), centroids) ** 0.5
        return replace(self, tol=self.tol or STILL * radius).run(X, centroids)

    def improve(self, X: Array, best: Run) -> Run:
        """Swap, run again, and keep the result if J fell, until `patience` in a row fail."""
        failures, K = 0, len(best.centroids)
        while failures < self.patience and K > 1:
            if failures < K - 1:
                top = 1 + failures
                start = swap(X, best.centroids, self.rng, top, self.distance.two_nearest)
            else:  # few centroids have few swaps, and those have been tried
                start = plus_plus_start(X, K, self.rng, self.distance.table)
            trial = self.run(X, start, goal=best.cost)
            failures = 0 if trial.cost < WORTHWHILE * best.cost else failures + 1
            best = min(best, trial, key=lambda run: run.cost)
        return best

    def reach_outliers(self, X: Array, best: Run) -> Run:
        """Send the least useful centroid to the farthest example, for as long as J falls."""
        while self.patience and len(best.centroids) > 1:
            labels, first, second = self.distance.two_nearest(X, best.centroids)
            start = best.centroids.copy()
            start[np.bincount(labels, second - first, len(start)).argmin()] = X[first.argmax()]
            trial = self.run(X, start)
            if not trial.cost < WORTHWHILE * best.cost:
                break
            best = trial
        return best


def while_promising(steps: Iterable[HalfStep], goal: float) -> Iterator[HalfStep]:
    """Cut a run short once, at its present pace, it is too far from the cost it must beat."""
    before = np.inf
    for step in steps:
        yield step
        if step.phase == "move":
            if step.cost - goal > MOVES_TO_CATCH_UP * max(before - step.cost, 0):
                return
            before = step.cost
