"""Logistic regression. In the functions, X starts with the column x₀ = 1, and y is 0 or 1."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_two_classes, require_choice
from ..errors import InputError
from .activations import sigmoid
from .arrays import Array, blocks, frozen
from .descent import Step, gradient_descent
from .estimator import Classifier, fits
from .penalty import penalty, penalty_gradient, penalty_matrix
from .regression import Regression
from .training import status_of


def hypothesis(theta: Array, X: Array) -> Array:
    """h(x) = σ(θᵀx): the probability that y = 1."""
    return sigmoid(X @ theta)


def cross_entropy(z: Array, y: Array) -> Array:
    """−y log σ(z) − (1 − y) log(1 − σ(z)), for each score z."""
    # Rearranged so that it never takes the log of a probability that was rounded to 0.
    return np.maximum(z, 0.0) - y * z + np.log1p(np.exp(-np.abs(z)))


def cost(theta: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J = the mean cross-entropy, plus the penalty."""
    m = len(y)
    return float(cross_entropy(X @ theta, y).sum()) / m + penalty(theta, l2, m)


def gradient(theta: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h(x) − y) xⱼ, plus the penalty's slope."""
    m = len(y)
    return X.T @ (hypothesis(theta, X) - y) / m + penalty_gradient(theta, l2, m)


def squared_cost(theta: Array, X: Array, y: Array, l2: float = 0.0) -> float:
    """J = (1/2m) Σ (h(x) − y)², plus the penalty. It is here for comparison."""
    m = len(y)
    return float(np.sum((hypothesis(theta, X) - y) ** 2)) / (2 * m) + penalty(theta, l2, m)


def squared_gradient(theta: Array, X: Array, y: Array, l2: float = 0.0) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h − y) h (1 − h) xⱼ, plus the penalty's slope."""
    m, h = len(y), hypothesis(theta, X)
    return X.T @ ((h - y) * h * (1 - h)) / m + penalty_gradient(theta, l2, m)


LOSSES = {"cross_entropy": (cost, gradient), "squared_error": (squared_cost, squared_gradient)}


def hessian(theta: Array, X: Array, l2: float = 0.0) -> Array:
    """The curvature of J: H = (1/m) [ Σ h (1 − h) x xᵀ + λL ]."""
    H = l2 * penalty_matrix(len(theta))
    for rows in blocks(X):
        h = hypothesis(theta, X[rows])
        H += (X[rows].T * (h * (1.0 - h))).dot(X[rows])
    return H / len(X)


def newton(
    X: Array, y: Array, l2: float = 0.0, max_iter: int = 100, tol: float = 1e-10
) -> Iterator[Step]:
    """Newton's method, θ ← θ − H⁻¹ ∂J/∂θ, until a step promises to gain less than `tol`."""
    theta = np.zeros(X.shape[1])
    J = first_cost = cost(theta, X, y, l2)
    for iteration in count():
        slope, H = gradient(theta, X, y, l2), hessian(theta, X, l2)
        # A hair more on the diagonal keeps H invertible when terms repeat or are constant.
        np.fill_diagonal(H, H.diagonal() * (1 + 1e-12) + 1e-200)
        jump = np.linalg.solve(H, slope)
        gain = float(slope.dot(jump))
        if iteration == 0:
            # J curves most at θ = 0, so the first jump falls short. For two normal clouds of
            # one shape and size, 1 − gain is the share of the way that it goes.
            jump /= max(1 - gain, 0.3)
        # Far from the minimum the full jump can overshoot: halve it until J falls.
        while gain > tol and (next_J := cost(theta - jump, X, y, l2)) >= J:
            jump, gain = jump / 2, gain / 2
        status = status_of(J, first_cost, not gain > tol, iteration == max_iter)
        yield Step(iteration, frozen(theta), J, frozen(slope), status)
        if status != "running":
            return
        theta, J = theta - jump, next_J


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(Regression, Classifier):
    """Separate two classes, with solver "newton" or "descent".

    Descent can also minimize loss="squared_error", to compare it with the cross-entropy.
    """

    solver: str = "newton"
    loss: str = "cross_entropy"
    learning_rate: float = 0.5

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        require_choice("solver", self.solver, ["newton", "descent"])
        require_choice("loss", self.loss, LOSSES)
        if self.solver == "newton" and self.loss != "cross_entropy":
            raise InputError('Squared error is not convex here, so it needs solver="descent".')
        self.classes_, codes = as_two_classes(y, len(X), "LogisticRegression")
        X, y = self._learn_terms(X), codes.astype(float)
        if self.solver == "newton":
            self._train(newton(X, y, self.l2, self.max_iter))
        else:
            loss, loss_gradient = LOSSES[self.loss]
            J, slope = partial(loss, l2=self.l2), partial(loss_gradient, l2=self.l2)
            self._train(gradient_descent(J, slope, X, y, self.learning_rate, self.max_iter))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The score θᵀx. It is positive where the second of `classes_` is more probable."""
        return self._weigh(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        """A column of probabilities for each of `classes_`."""
        z = self.decision_function(X)
        return np.column_stack([sigmoid(-z), sigmoid(z)])
