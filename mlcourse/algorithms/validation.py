"""Judge a model on rows that it has not seen.

You call these on your own data, so each checks it first. `take` picks rows, from an array or a
DataFrame alike.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from ..checks import as_generator, matching_rows, require_folds, require_model, rows_in_share
from .arrays import Array, Labels, Seed


def train_test_split(
    X: Any, y: Any, test_size: float = 0.25, random_state: Seed = 0
) -> tuple[Any, Any, Any, Any]:
    """Shuffle the rows and set a fraction aside. Returns X_train, X_test, y_train, y_test."""
    X, y = matching_rows(X, y)
    shuffled = as_generator(random_state).permutation(len(X))
    test, train = np.split(shuffled, [rows_in_share(test_size, len(X))])
    X_train, y_train = X.take(train, axis=0), y.take(train, axis=0)
    X_test, y_test = X.take(test, axis=0), y.take(test, axis=0)
    return X_train, X_test, y_train, y_test


def k_folds(m: int, folds: int = 5, random_state: Seed = 0) -> list[tuple[Labels, Labels]]:
    """(training rows, validation rows) for each fold. Each row is validated exactly once."""
    require_folds(folds, m)
    parts = np.array_split(as_generator(random_state).permutation(m), folds)
    return [(np.concatenate(parts[:k] + parts[k + 1 :]), parts[k]) for k in range(folds)]


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    metric: Callable[[Array, Array], float],
    folds: int = 5,
    random_state: Seed = 0,
) -> Array:
    """For each fold, fit a copy of the model on the other folds and measure it on that one."""
    X, y = matching_rows(X, y)
    require_model(model, metric)
    results = []
    for train, valid in k_folds(len(X), folds, random_state):
        fitted = deepcopy(model).fit(X.take(train, axis=0), y.take(train, axis=0))
        results.append(metric(y.take(valid, axis=0), fitted.predict(X.take(valid, axis=0))))
    return np.array(results)
