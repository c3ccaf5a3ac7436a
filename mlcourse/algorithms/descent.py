"""Gradient descent. Linear and logistic regression share it, each with its own cost."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, frozen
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
    theta = frozen(np.zeros(X.shape[1]) if start is None else np.asarray(start))
    first_cost, flat = cost(theta, X, y), flat_slope(X, y, tol)
    for iteration in count():
        with np.errstate(over="ignore", invalid="ignore"):  # the status reports an overflow
            J, slope = cost(theta, X, y), gradient(theta, X, y)
            next_theta = update(theta, slope, learning_rate)
        settled = bool((np.abs(slope) <= flat).all())
        status = status_of(J, first_cost, settled, iteration == max_iter)
        if not np.isfinite(next_theta).all():
            status = "diverged"
        yield Step(iteration, theta, J, frozen(slope), status)
        if status != "running":
            return
        theta = frozen(next_theta)


def flat_slope(X: Array, y: Array, tol: float) -> Array:
    """How small each ∂J/∂θⱼ must be to count as zero, in the units of xⱼ and y.

    The slope decides, not the change in J: θ can bounce between two points of equal cost.
    """
    rounding = 1e-14 * np.abs(y).max()
    sizes: Array = np.sqrt(np.mean(X**2, axis=0))
    return sizes * float(tol * np.std(y) + rounding)
