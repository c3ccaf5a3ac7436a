"""The estimator around the perceptron."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Seed
from ..algorithms.features import learn_scaler, with_intercept
from ..algorithms.neuron import weighted_sum
from ..algorithms.perceptron import Progress, learn, pocket
from ..checks import as_generator, require_count, require_positive
from .estimator import Classifier, fits
from .targets import as_two_classes
from .terms import no_scaler

POCKET_ROWS = 1000  # the pocket counts errors on every row, so above this it skips updates


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(Classifier):
    """Separate two classes with a line, starting from small random weights.

    `history_` counts the mistakes of each epoch. If no line separates the classes, training
    stops with `status_` "max_iter", and keeps the best weights or, without `pocket`, the last.
    `coef_` and `intercept_` are in the data's own units.
    """

    _many_classes = False
    learning_rate: float = 0.1
    max_epochs: int = 100
    pocket: bool = True
    shuffle: bool = True
    standardize: bool = True
    random_state: Seed = 0

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        require_positive("learning_rate", self.learning_rate)
        require_count("max_epochs", self.max_epochs)
        self.classes_, codes = as_two_classes(y, len(X), "Perceptron")
        rng = as_generator(self.random_state)
        start = rng.normal(scale=0.01, size=1 + X.shape[1])
        order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
        scaler = learn_scaler(X) if self.standardize else no_scaler(X.shape[1])
        X, y = with_intercept(scaler.apply(X[order])), 2.0 * codes[order] - 1
        mistakes = Counter[int]()
        run = tallied(learn(X, y, start, self.learning_rate, self.max_epochs), mistakes)
        every = 1 if len(X) <= POCKET_ROWS else len(X) // 100
        run = (state for state in run if state.updates % every == 0 or state.mistake is None)
        for last in pocket(run, X, y) if self.pocket else run:
            self.status_ = last.status
        self.history_ = np.array(list(mistakes.values()))
        self.coef_ = last.weights[1:] / scaler.deviation
        self.intercept_ = float(last.weights[0] - self.coef_ @ scaler.mean)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The weighted sum z. It is positive on the side of the second of `classes_`."""
        return weighted_sum(self._new_examples(X), self.coef_, self.intercept_)


def tallied(run: Iterable[Progress], mistakes: Counter[int]) -> Iterator[Progress]:
    """The same run, counting each epoch's mistakes as it goes."""
    for state in run:
        mistakes[state.epoch] += state.mistake is not None
        yield state
