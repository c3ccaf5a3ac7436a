"""From raw columns to the terms that a model multiplies by θ: scaling, powers and x₀ = 1."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from .arrays import Array


def with_intercept(X: Array) -> Array:
    """X with a first column of ones: x₀ = 1, which carries the intercept or bias."""
    return np.column_stack([np.ones(len(X)), X])


class Scaler(NamedTuple):
    """The mean μ and the deviation s of each column of the training rows."""

    mean: Array
    deviation: Array

    def apply(self, X: Array) -> Array:
        """(x − μ) / s"""
        return (X - self.mean) / self.deviation

    def undo(self, scaled: Array) -> Array:
        return self.mean + scaled * np.nan_to_num(self.deviation, posinf=0)


def learn_scaler(X: Array) -> Scaler:
    """Measure μ and s. A constant column says nothing: it gets s = ∞, which makes it 0."""
    X = np.asarray(X, dtype=float)
    constant = np.isclose(X.min(axis=0), X.max(axis=0), rtol=1e-15, atol=0)
    return Scaler(X.mean(axis=0), np.where(constant, np.inf, X.std(axis=0)))


def standardize(X: Array) -> Array:
    """Each column with mean 0 and deviation 1. To scale new rows too, keep a `Scaler`."""
    return learn_scaler(X).apply(X)


def factors(n_features: int, degree: int) -> list[tuple[int, ...]]:
    """The columns that each term multiplies: (), (0,), (1,), (0, 0), (0, 1), (1, 1), ..."""
    return [
        term
        for power in range(degree + 1)
        for term in combinations_with_replacement(range(n_features), power)
    ]


def polynomial_terms(X: Array, degree: int) -> Array:
    """The columns 1, x₁, x₂, x₁², x₁x₂, x₂², ... up to the given degree."""
    columns: dict[tuple[int, ...], Array] = {(): np.ones(len(X))}
    for term in factors(X.shape[1], degree)[1:]:
        columns[term] = columns[term[:-1]] * X[:, term[-1]]  # an earlier term, times a factor
    return np.transpose(list(columns.values()))
