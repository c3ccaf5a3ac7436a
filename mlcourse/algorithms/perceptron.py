"""The perceptron. X starts with the column x₀ = 1, and y is −1 or +1."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .activations import sign
from .arrays import Array
from .training import Status


class Progress(NamedTuple):
    """The weights after so many `updates`, and the row that they get wrong next, if any."""

    updates: int
    epoch: int
    weights: Array
    mistake: int | None
    status: Status


def predict(weights: Array, X: Array) -> Array:
    """ŷ = sign(wᵀx), with sign(0) = −1."""
    return sign(X @ weights)


def update(weights: Array, x: Array, y: float, learning_rate: float) -> Array:
    """w ← w + η (y − ŷ) x"""
    y_hat = predict(weights, x)
    return weights + learning_rate * (y - y_hat) * x


def count_errors(weights: Array, X: Array, y: Array) -> int:
    return int(np.count_nonzero(predict(weights, X) != y))


def learn(
    X: Array, y: Array, start: ArrayLike, learning_rate: float, max_epochs: int = 100
) -> Iterator[Progress]:
    """Go through the examples, again and again, and yield the weights before each update."""
    weights, updates = np.array(start, dtype=float), 0
    for epoch in range(1, max_epochs + 1):
        if count_errors(weights, X, y) == 0:
            break
        for i, x in enumerate(X):  # for each example
            if predict(weights, x) != y[i]:
                yield Progress(updates, epoch, weights, i, "running")
                weights = update(weights, x, y[i], learning_rate)
                updates += 1
    status: Status = "max_iter" if count_errors(weights, X, y) else "converged"
    yield Progress(updates, epoch, weights, None, status)


def pocket(run: Iterable[Progress], X: Array, y: Array) -> Iterator[Progress]:
    """The same run, with each state's weights replaced by the best seen so far."""
    fewest = len(y) + 1
    for state in run:
        errors = count_errors(state.weights, X, y)
        if errors < fewest:
            fewest, best = errors, state.weights
        yield state._replace(weights=best)
