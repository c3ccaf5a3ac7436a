"""Fit on the training rows, and judge on the held-out rows beside a trivial baseline."""

from math import comb
from typing import Any

import numpy as np

from ..algorithms.arrays import Array
from ..algorithms.metrics import accuracy, root_mean_squared_error
from ..errors import InputError
from .numbers import side_by_side, written
from .problem import Problem

QUICK_TERMS = 250


def inputs(problem: Problem, X: Array) -> Array:
    """Rows as the model takes them: K-means needs them standardized."""
    return problem.scaler.apply(X) if problem.task == "cluster" else X


def fit(model: Any, problem: Problem) -> Any:
    return model.fit(inputs(problem, problem.X_train), problem.y_train)


def require_quick(problem: Problem, degree: int) -> None:
    """Refuse a degree at which a slider would freeze the notebook."""
    terms = comb(len(problem.names) + degree, degree)
    if degree > 1 and terms > QUICK_TERMS:
        raise InputError(
            f"Degree {degree} on {len(problem.names)} columns needs {terms:,} terms, and a lab "
            f"takes {QUICK_TERMS}. Lower the degree, or choose fewer features."
        )


def compare(model: Any, problem: Problem) -> str:
    """The model's result on the held-out rows, and the baseline's, in a sentence or two."""
    X, y = inputs(problem, problem.X_test), problem.y_test
    start = f"On {len(y):,} held-out row{'s' * (len(y) > 1)}"
    if problem.task == "regress":
        error = root_mean_squared_error(y, model.predict(X))
        baseline = root_mean_squared_error(y, np.full(len(y), problem.y_train.mean()))
        ours, theirs = side_by_side(error, baseline)
        return f"{start}, a typical error is {ours}. Always guessing the mean: {theirs}."
    if problem.task == "classify":
        usual = np.bincount(problem.y_train).argmax()
        right, baseline = accuracy(y, model.predict(X)), accuracy(y, np.full(len(y), usual))
        guess = problem.classes[usual][:30]
        return f"{start}, {right:.1%} right. Always guessing {guess}: {baseline:.1%}."
    # The single centroid of the standardized training rows is the origin.
    J, baseline = -model.score(X) / len(X), np.sum(X**2) / len(X)
    ours, theirs = written([J, baseline], step=0.001)
    return f"{start}, J = {ours}. With everything in one cluster: {theirs}."
