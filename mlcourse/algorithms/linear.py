"""Linear and polynomial regression. In the functions, X starts with the column x₀ = 1."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_targets, require_choice
from .arrays import Array
from .descent import gradient_descent
from .estimator import fits
from .metrics import r_squared
from .penalty import penalty, penalty_gradient, penalty_matrix
from .regression import Regression


def hypothesis(theta: Array, X: Array) -> Array:
    """h(x) = θᵀx, for each row of X."""
    return X @ theta


def cost(theta: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J = (1/2m) Σ (h(x) − y)², plus the penalty."""
    m = len(y)
    errors = hypothesis(theta, X) - y
    return float(errors @ errors) / (2 * m) + penalty(theta, l2, m)


def gradient(theta: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h(x) − y) xⱼ, plus the penalty's slope."""
    m = len(y)
    errors = hypothesis(theta, X) - y
    return X.T @ errors / m + penalty_gradient(theta, l2, m)


def normal_equation(X: Array, y: Array, l2: float = 0.0) -> Array:
    """The θ of least cost, which solves (XᵀX + λL) θ = Xᵀy."""
    if X.shape[1] > len(X):
        return least_squares(X, y, l2)
    A = X.T @ X + l2 * penalty_matrix(X.shape[1])
    if nearly_singular(A):
        return least_squares(X, y, l2)
    theta = np.asarray(np.linalg.solve(A, X.T @ y), dtype=float)
    # Rounding leaves a little slope. One correction wins back the digits that it cost.
    theta -= np.linalg.solve(A, len(y) * gradient(theta, X, y, l2))
    return theta


def nearly_singular(A: Array) -> bool:
    """Whether solving with this symmetric matrix would lose more than 8 of the 16 digits."""
    size = np.sqrt(A.diagonal())
    if not size.all():
        return True
    eigenvalues = np.linalg.eigvalsh(A / size / size[:, None])  # whatever the columns' units
    return bool(eigenvalues[0] < 1e-8 * eigenvalues[-1])


def least_squares(X: Array, y: Array, l2: float = 0.0) -> Array:
    """The same θ by the pseudo-inverse: slower, but it never forms XᵀX.

    Where many θ fit equally well, this is the smallest.
    """
    x_mean, y_mean = X[:, 1:].mean(axis=0), y.mean()  # centring leaves θ₀ out of the penalty
    centred = X[:, 1:] - x_mean
    sizes = np.linalg.norm(centred, axis=0)
    # Beside a huge column, a tiny one would pass for rounding: put such columns on one scale.
    uneven = not l2 and sizes.max(initial=0) > 1e6 * sizes[sizes > 0].min(initial=np.inf)
    scale = np.maximum(sizes, 1e-9 * np.abs(x_mean) + 1e-300) if uneven else 1
    U, s, Vt = np.linalg.svd(centred / scale, full_matrices=False)
    real = s > s.max(initial=0) * np.finfo(float).eps * max(X.shape)  # the rest is rounding
    U, s, Vt = U[:, real], s[real], Vt[real]
    slopes = Vt.T @ (s / (s**2 + l2) * (U.T @ (y - y_mean))) / scale
    return np.concatenate([[y_mean - x_mean @ slopes], slopes])


@dataclass(eq=False, repr=False, kw_only=True)
class LinearRegression(Regression):
    """Fit a polynomial by least squares, with solver "exact" or "descent"."""

    _estimator_type = "regressor"
    solver: str = "exact"

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        require_choice("solver", self.solver, ["exact", "descent"])
        y = as_targets(y, len(X))
        X = self._learn_terms(X)
        if self.solver == "exact":
            self.theta_ = normal_equation(X, y, self.l2)
            self.history_ = np.array([cost(self.theta_, X, y, self.l2)])
            self.status_ = "converged"
        else:
            J, slope = partial(cost, l2=self.l2), partial(gradient, l2=self.l2)
            self._train(gradient_descent(J, slope, X, y, self.learning_rate, self.max_iter))
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._weigh(X)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R²: 1 for a perfect fit, 0 for always predicting the mean."""
        return r_squared(y, self.predict(X))
