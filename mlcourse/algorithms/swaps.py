"""Escape a poor clustering with the one move that Lloyd's algorithm cannot make: a jump."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .arrays import Array, Labels, blocks
from .distances import DISTANCES, argmin
from .lloyd import HalfStep, Run, far_draws

MOVES_TO_CATCH_UP = 20


def two_nearest(X: Array, centroids: Array, distance: str) -> tuple[Labels, Array, Array]:
    """For each example: its cluster, its distance to that centroid, and to the next nearest."""
    parts = []
    for rows in blocks(X):
        table = DISTANCES[distance].table(X[rows], centroids)
        each, labels = np.arange(len(table)), argmin(table)
        first, table[each, labels] = table[each, labels], np.inf
        parts.append((labels, first, table.min(axis=1)))
    labels, first, second = map(np.concatenate, zip(*parts, strict=True))
    return labels, first, second


def one_of(clusters: list[int], rng: np.random.Generator) -> int:
    return clusters[rng.integers(len(clusters))]


def swap(
    X: Array,
    centroids: Array,
    rng: np.random.Generator,
    rank: int = 0,
    distance: str = "euclidean",
) -> Array:
    """Move the least useful centroid into the costliest cluster.

    With `rank` 1 each of the two may also be the runner-up, with 2 one of the top three, ...
    """
    labels, first, second = two_nearest(X, centroids, distance)
    usefulness = np.bincount(labels, second - first, len(centroids))  # J's rise without it
    costs = np.bincount(labels, first, len(centroids))
    least_useful_first = usefulness.argsort()
    spare = one_of(least_useful_first[: rank + 1].tolist(), rng)
    costliest_first = [k for k in (-costs).argsort().tolist() if k != spare]
    crowded = one_of(costliest_first[: rank + 1], rng)
    swapped = centroids.copy()
    (row,) = far_draws(first * (labels == crowded), 1, rng)  # one of that cluster's examples
    swapped[spare] = X[row]
    return swapped


def while_promising(steps: Iterable[HalfStep], goal: float) -> Iterator[HalfStep]:
    """Cut a run short once, at its present pace, it is too far from the cost it must beat."""
    before = np.inf
    for step in steps:
        yield step
        if step.phase == "move":
            if step.cost - goal > MOVES_TO_CATCH_UP * max(before - step.cost, 0):
                return
            before = step.cost


def improve(
    X: Array,
    best: Run,
    run_from: Callable[[Array, float], Run],
    patience: int,
    rng: np.random.Generator,
    distance: str = "euclidean",
) -> Run:
    """Swap, rerun Lloyd, and keep the result if J fell, until `patience` in a row fail."""
    failures = 0
    while failures < patience and len(best.centroids) > 1:
        start = swap(X, best.centroids, rng, failures, distance)
        trial = run_from(start, best.cost)  # it gives up early if it will not beat this cost
        failures = 0 if trial.cost < 0.999 * best.cost else failures + 1
        best = min(best, trial, key=lambda run: run.cost)
    return best
