"""The θ of the normal equation, for data on which that one `solve` would fail or mislead."""

import numpy as np

from ..algorithms.arrays import Array
from ..algorithms.linear import gradient
from ..algorithms.penalty import penalty_matrix


def least_squares(X: Array, y: Array, l2: float, rounding: float) -> Array:
    """Where many θ fit equally well, the smallest. `rounding` is X's own relative error."""
    if X.shape[1] > len(X):
        return by_pseudo_inverse(X, y, l2, rounding)
    A = X.T @ X + l2 * penalty_matrix(X.shape[1])
    if nearly_singular(A):
        return by_pseudo_inverse(X, y, l2, rounding)
    theta = np.linalg.solve(A, X.T @ y)
    # Rounding leaves a little slope. One correction wins back the digits that it cost.
    return theta - np.linalg.solve(A, len(y) * gradient(theta, X, y, l2))


def nearly_singular(A: Array) -> bool:
    """Whether solving with this symmetric matrix would lose more than 8 of the 16 digits."""
    size = np.sqrt(A.diagonal())
    if not size.all():
        return True
    eigenvalues = np.linalg.eigvalsh(A / size / size[:, None])  # whatever the columns' units
    return bool(eigenvalues[0] < 1e-8 * eigenvalues[-1])


def by_pseudo_inverse(X: Array, y: Array, l2: float, rounding: float) -> Array:
    """Slower, but it never forms XᵀX."""
    x_mean, y_mean = X[:, 1:].mean(axis=0), y.mean()  # centring leaves θ₀ out of the penalty
    U, s, Vt = np.linalg.svd(X[:, 1:] - x_mean, full_matrices=False)
    # Columns that differ only by rounding are one column: that difference predicts nothing.
    real = s > s.max(initial=0) * max(rounding, np.finfo(float).eps * max(X.shape))
    U, s, Vt = U[:, real], s[real], Vt[real]
    slopes = Vt.T @ (s / (s**2 + l2) * (U.T @ (y - y_mean)))
    return np.concatenate([[y_mean - x_mean @ slopes], slopes])
