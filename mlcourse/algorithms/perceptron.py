"""The perceptron. In the functions, X starts with the column x₀ = 1, and y is −1 or +1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_generator, as_two_classes, require_count, require_positive
from .activations import sign
from .arrays import Array, Seed, frozen
from .estimator import Classifier, fits
from .features import with_intercept
from .neuron import weighted_sum
from .training import Status


class Step(NamedTuple):
    """The weights after so many `updates`, and the row that they get wrong next, if any."""

    updates: int
    epoch: int
    weights: Array
    mistake: int | None
    status: Status


def predict(weights: Array, X: Array) -> Array:
    """ŷ = sign(wᵀx), with sign(0) = −1."""
    return sign(X @ weights)


def update(weights: Array, x: Array, y: float, learning_rate: float) -> Array:
    """w ← w + η (y − ŷ) x"""
    y_hat = predict(weights, x)
    return weights + learning_rate * (y - y_hat) * x


def count_errors(weights: Array, X: Array, y: Array) -> int:
    return int(np.count_nonzero(predict(weights, X) != y))


def next_mistake(weights: Array, X: Array, y: Array, start: int) -> int | None:
    """The first row from `start` on that is misclassified. The others need no update."""
    size = 32  # test several rows together, and more the longer that all goes well
    while start < len(y):
        wrong = predict(weights, X[start : start + size]) != y[start : start + size]
        if wrong[offset := wrong.argmax()]:
            return start + int(offset)
        start, size = start + size, 2 * size
    return None


def learn(
    X: Array, y: Array, start: ArrayLike, learning_rate: float, max_epochs: int = 100
) -> Iterator[Step]:
    """Go through the examples in order, again and again, and yield before each update."""
    weights, updates = frozen(np.asarray(start)), 0
    for epoch in range(1, max_epochs + 1):
        i = next_mistake(weights, X, y, start=0)
        if i is None:
            break
        while i is not None:
            yield Step(updates, epoch, weights, i, "running")
            weights = frozen(update(weights, X[i], y[i], learning_rate))
            updates += 1
            i = next_mistake(weights, X, y, start=i + 1)
    status: Status = "max_iter" if count_errors(weights, X, y) else "converged"
    yield Step(updates, epoch, weights, None, status)


def pocket(steps: Iterable[Step], X: Array, y: Array) -> Iterator[Step]:
    """The same run, with each state's weights replaced by the best seen so far."""
    fewest = len(y) + 1
    for step in steps:
        errors = count_errors(step.weights, X, y)
        if errors < fewest:
            fewest, best = errors, step.weights
        yield step._replace(weights=best)


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(Classifier):
    """Separate two classes with a line, starting from small random weights.

    `history_` counts the mistakes of each epoch. If no line separates the classes, training
    stops with `status_` "max_iter"; `pocket=True` then keeps the best weights, not the last.
    """

    learning_rate: float = 0.1
    max_epochs: int = 100
    pocket: bool = False
    random_state: Seed = 0

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        require_positive("learning_rate", self.learning_rate)
        require_count("max_epochs", self.max_epochs)
        self.classes_, codes = as_two_classes(y, len(X), "Perceptron")
        X, y = with_intercept(X), 2.0 * codes - 1
        start = as_generator(self.random_state).normal(scale=0.01, size=X.shape[1])
        steps = learn(X, y, start, self.learning_rate, self.max_epochs)
        mistakes: dict[int, int] = {}
        for step in pocket(steps, X, y) if self.pocket else steps:
            mistakes[step.epoch] = mistakes.get(step.epoch, 0) + (step.mistake is not None)
        self.history_, self.status_ = np.array(list(mistakes.values())), step.status
        self.intercept_, self.coef_ = float(step.weights[0]), step.weights[1:].copy()
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The weighted sum z. It is positive on the side of the second of `classes_`."""
        return weighted_sum(self._new_examples(X), self.coef_, self.intercept_)
