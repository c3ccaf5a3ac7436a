"""Logistic regression. X starts with the column x₀ = 1, and y is 0 or 1."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from .activations import sigmoid
from .arrays import Array
from .descent import Step
from .penalty import penalty, penalty_gradient, penalty_matrix
from .training import status_of


def hypothesis(theta: Array, X: Array) -> Array:
    """h(x) = σ(θᵀx): the probability that y = 1."""
    return sigmoid(X @ theta)


def cross_entropy(z: Array, y: Array) -> Array:
    """−y log σ(z) − (1 − y) log(1 − σ(z)) = log(1 + eᶻ) − y z, for each score z."""
    return np.logaddexp(0, z) - y * z


def cost(theta: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J = the mean cross-entropy, plus the penalty."""
    m = len(y)
    return cross_entropy(X @ theta, y).sum() / m + penalty(theta, l2, m)


def gradient(theta: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h(x) − y) xⱼ, plus the penalty's slope."""
    m = len(y)
    return X.T @ (hypothesis(theta, X) - y) / m + penalty_gradient(theta, l2, m)


def squared_cost(theta: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J = (1/2m) Σ (h(x) − y)², plus the penalty. It is here for comparison."""
    m = len(y)
    return ((hypothesis(theta, X) - y) ** 2).sum() / (2 * m) + penalty(theta, l2, m)


def squared_gradient(theta: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h − y) h (1 − h) xⱼ, plus the penalty's slope."""
    m, h = len(y), hypothesis(theta, X)
    return X.T @ ((h - y) * h * (1 - h)) / m + penalty_gradient(theta, l2, m)


def hessian(theta: Array, X: Array, l2: float = 0.0) -> Array:
    """The curvature of J: H = (1/m) [ Σ h (1 − h) x xᵀ + λL ]."""
    m, h = len(X), hypothesis(theta, X)
    return ((X.T * (h * (1 - h))) @ X + l2 * penalty_matrix(len(theta))) / m


def newton(
    X: Array, y: Array, l2: float = 0.0, max_iter: int = 100, tol: float = 1e-10
) -> Iterator[Step]:
    """Newton's method, θ ← θ − H⁻¹ ∂J/∂θ, until a jump promises to gain less than `tol`."""
    theta = np.zeros(X.shape[1])
    first_cost = cost(theta, X, y, l2)
    for iteration in count():
        J, slope = cost(theta, X, y, l2), gradient(theta, X, y, l2)
        jump = np.linalg.pinv(hessian(theta, X, l2)) @ slope
        status = status_of(J, first_cost, slope @ jump <= tol, iteration == max_iter)
        yield Step(iteration, theta, J, slope, status)
        if status != "running":
            return
        while cost(theta - jump, X, y, l2) > J:  # far from the minimum, it can overshoot
            jump = jump / 2
        theta = theta - jump
