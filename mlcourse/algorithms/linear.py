"""Linear regression. X starts with the column x₀ = 1."""

import numpy as np

from .arrays import Array
from .penalty import penalty, penalty_gradient, penalty_matrix


def hypothesis(theta: Array, X: Array) -> Array:
    """h(x) = θᵀx, for each row of X."""
    return X @ theta


def cost(theta: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J = (1/2m) Σ (h(x) − y)², plus the penalty."""
    m = len(y)
    errors = hypothesis(theta, X) - y
    return (errors**2).sum() / (2 * m) + penalty(theta, l2, m)


def gradient(theta: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h(x) − y) xⱼ, plus the penalty's slope."""
    m = len(y)
    errors = hypothesis(theta, X) - y
    return X.T @ errors / m + penalty_gradient(theta, l2, m)


def normal_equation(X: Array, y: Array, l2: float = 0.0) -> Array:
    """The θ of least cost, which solves (XᵀX + λL) θ = Xᵀy."""
    L = penalty_matrix(X.shape[1])
    return np.linalg.solve(X.T @ X + l2 * L, X.T @ y)
