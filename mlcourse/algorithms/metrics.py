"""Measures of how well predictions ŷ match targets y.

You call these on your own data, so each first checks that y and ŷ pair up.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_targets, paired, require_label
from .arrays import Array


def mean_squared_error(y: ArrayLike, y_hat: ArrayLike) -> float:
    """(1/m) Σ (ŷ − y)²: twice the cost J without its penalty."""
    y, y_hat = paired(as_targets(y), as_targets(y_hat, name="y_hat"))
    return float(np.mean((y_hat - y) ** 2))


def root_mean_squared_error(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The size of a typical error, in the units of y."""
    return float(np.sqrt(mean_squared_error(y, y_hat)))


def r_squared(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The share of the variance of y that the predictions explain."""
    error, y = mean_squared_error(y, y_hat), as_targets(y)
    if np.ptp(y) == 0:  # there is no variance to explain: the predictions are right or not
        return float(np.allclose(y, as_targets(y_hat), rtol=1e-12, atol=0))
    return 1 - error / float(np.var(y))


def accuracy(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The fraction of the predictions that are right."""
    y, y_hat = paired(y, y_hat)
    return float(np.mean(y == y_hat))


def confusion_matrix(y: ArrayLike, y_hat: ArrayLike, classes: ArrayLike | None = None) -> Array:
    """Counts, with a row for each true class and a column for each predicted one."""
    y, y_hat = paired(y, y_hat)
    labels = np.union1d(y, y_hat) if classes is None else np.asarray(classes)
    return np.array([[np.sum((y == a) & (y_hat == b)) for b in labels] for a in labels])


def precision(y: ArrayLike, y_hat: ArrayLike, positive: object = 1) -> float:
    """Of the examples predicted positive, the fraction that are. NaN if there are none."""
    y, y_hat = paired(y, y_hat)
    require_label(positive, y)
    found = y[y_hat == positive]
    return float(np.mean(found == positive)) if found.size else np.nan


def recall(y: ArrayLike, y_hat: ArrayLike, positive: object = 1) -> float:
    """Of the positive examples, the fraction that were found. NaN if there are none."""
    y, y_hat = paired(y, y_hat)
    require_label(positive, y)
    predicted = y_hat[y == positive]
    return float(np.mean(predicted == positive)) if predicted.size else np.nan
