"""Judge a model on rows that it has not seen."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from ..checks import as_generator, require_count, require_positive, require_rows
from ..errors import InputError
from .arrays import Array, Labels, Seed


def train_test_split(
    X: Any, y: Any, test_size: float = 0.25, random_state: Seed = 0
) -> tuple[Any, Any, Any, Any]:
    """Shuffle the rows and set a fraction aside. Returns X_train, X_test, y_train, y_test."""
    X, y = matching_rows(X, y)
    require_positive("test_size", test_size)
    n_test = round(test_size * len(X))
    if not 0 < n_test < len(X):
        raise InputError(
            f"test_size={test_size} sets aside {n_test} of {len(X)} rows. It is a fraction, "
            "and must leave at least one row on each side."
        )
    test, train = np.split(as_generator(random_state).permutation(len(X)), [n_test])
    return (
        X.take(train, axis=0),
        X.take(test, axis=0),
        y.take(train, axis=0),
        y.take(test, axis=0),
    )


def k_folds(m: int, folds: int = 5, random_state: Seed = 0) -> list[tuple[Labels, Labels]]:
    """(training rows, validation rows) for each fold. Each row is validated exactly once."""
    require_count("folds", folds, least=2)
    if folds > m:
        raise InputError(f"{folds} folds need at least {folds} rows, but there are {m}.")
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
    if isinstance(model, type) or not callable(metric):
        raise InputError("Give a model with its brackets, and a metric function without them.")
    results = []
    for train, valid in k_folds(len(X), folds, random_state):
        fitted = deepcopy(model).fit(X.take(train, axis=0), y.take(train, axis=0))
        results.append(metric(y.take(valid, axis=0), fitted.predict(X.take(valid, axis=0))))
    return np.array(results)


def matching_rows(X: Any, y: Any) -> tuple[Any, Any]:
    X, y = with_rows(X, "X"), with_rows(y, "y")
    require_rows(y, len(X), "y")
    return X, y


def with_rows(values: Any, name: str) -> Any:
    """An array, except that a DataFrame stays one: it keeps the names of its columns."""
    if hasattr(values, "iloc"):
        return values
    try:
        array = np.atleast_1d(values)
    except ValueError:
        raise InputError(f"The rows of {name} must be of equal length.") from None
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray) and "nan" in array:
        return np.array(values, dtype=object)  # or a missing label would become the word "nan"
    return array
