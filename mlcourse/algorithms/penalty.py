"""The L2 penalty that regularizes linear and logistic regression. θ₀ is never penalized."""

import numpy as np

from .arrays import Array


def penalty(theta: Array, l2: float, m: int) -> float:
    """(λ/2m) Σ θⱼ², over j ≥ 1"""
    return (theta[1:] ** 2).sum() * l2 / (2 * m)


def penalty_gradient(theta: Array, l2: float, m: int) -> Array:
    """(λ/m) θⱼ, and 0 for j = 0"""
    slope = l2 / m * theta
    slope[0] = 0
    return slope


def penalty_matrix(size: int) -> Array:
    """L: the identity matrix, with a 0 in the place of θ₀."""
    L = np.eye(size)
    L[0, 0] = 0
    return L
