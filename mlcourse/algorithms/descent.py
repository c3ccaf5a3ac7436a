"""Gradient descent. Linear and logistic regression share it, each with its own cost."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .training import Status, status_of

type Cost = Callable[[Array, Array, Array], float]  # J(θ, X, y)
type Gradient = Callable[[Array, Array, Array], Array]  # ∂J/∂θ at (θ, X, y)


class Step(NamedTuple):
    """Where training stands after `iteration` updates."""

    iteration: int
    theta: Array
    cost: float
    gradient: Array
    status: Status


def update(theta: Array, slope: Array, learning_rate: float) -> Array:
    """θ ← θ − α ∂J/∂θ, for every θⱼ at once."""
    return theta - learning_rate * slope


def gradient_descent(
    cost: Cost,
    gradient: Gradient,
    X: Array,
    y: Array,
    learning_rate: float,
    max_iter: int = 1000,
    start: ArrayLike | None = None,
    tol: float = 1e-8,
) -> Iterator[Step]:
    """Yield the start (zeros unless given), then the state after each step downhill."""
    theta = np.zeros(X.shape[1]) if start is None else np.array(start, dtype=float)
    first_cost = cost(theta, X, y)
    # The slope says when to stop, not J: θ can bounce between two points of equal cost.
    flat = tol * np.sqrt(np.mean(X**2, axis=0)) * (np.std(y) or 1)  # in the units of xⱼ and y
    for iteration in count():
        J, slope = cost(theta, X, y), gradient(theta, X, y)
        status = status_of(J, first_cost, all(abs(slope) <= flat), iteration == max_iter)
        yield Step(iteration, theta, J, slope, status)
        if status != "running":
            return
        theta = update(theta, slope, learning_rate)
