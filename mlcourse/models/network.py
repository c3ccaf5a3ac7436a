"""The estimator around backpropagation: it turns labels into targets and back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.activations import sigmoid
from ..algorithms.arrays import Array, Labels, Seed
from ..algorithms.backpropagation import Epoch, cost, forward, random_network, train
from ..algorithms.features import learn_scaler
from ..algorithms.metrics import r_squared
from ..algorithms.training import warn_if_diverged
from ..checks import (
    as_generator,
    as_table,
    require_choice,
    require_count,
    require_positive,
    require_rows,
)
from ..errors import InputError
from .batches import quick_update
from .blocks import blocks
from .estimator import Classifier, fits
from .one_vs_rest import probabilities
from .runs import finish
from .targets import as_classes, holds_classes
from .terms import no_scaler

TRIAL_ROWS = (16, 1000)  # the fewest that can spare some, and the most that are worth it
LEAST_NOISE = 0.05


@dataclass(eq=False, repr=False, kw_only=True)
class NeuralNetwork(Classifier):
    """A network with the given sizes of `hidden` layers, for class labels or for targets.

    Labels, and targets of 0s and 1s, get sigmoid outputs and by default cross-entropy.
    Quantities get linear outputs and squared error. Training ends when J is below `tol`.
    Unless you give `l2`, standardized data gets a penalty to suit it, `l2_`.
    `task`, "classify" or "regress", settles what y holds where the data does not.
    """

    hidden: int | Sequence[int] = (16,)
    activation: str = "tanh"
    loss: str | None = None
    learning_rate: float = 0.1
    l2: float | None = None
    batch_size: int | None = 32
    max_epochs: int = 500
    tol: float = 1e-5
    standardize: bool = True
    task: str | None = None
    random_state: Seed = 0

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        hidden = self._check_options()
        Y, rng = self._learn_targets(X, y), as_generator(self.random_state)
        output = "sigmoid" if self._target_scaler is None else "linear"
        loss = self.loss or ("cross_entropy" if output == "sigmoid" else "squared_error")
        self.scaler_ = learn_scaler(X) if self.standardize else no_scaler(X.shape[1])
        start = random_network([X.shape[1], *hidden, Y.shape[1]], self.activation, output, rng)
        X = self.scaler_.apply(X)
        run = partial(
            train,
            start,
            learning_rate=self.learning_rate,
            loss=loss,
            batch_size=self.batch_size,
            max_epochs=self.max_epochs,
            tol=self.tol,
            update=quick_update,
        )
        self.l2_ = self._usual_l2(X, Y, run) if self.l2 is None else self.l2
        last, self.history_ = finish(run(X, Y, l2=self.l2_, random_state=rng))
        self.layers_, self.status_ = last.layers, last.status
        self.weights_ = [layer.weights for layer in last.layers]
        self.biases_ = [layer.biases for layer in last.layers]
        warn_if_diverged(last, self.learning_rate)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The sums z of the output neurons."""
        examples = self._new_examples(X)
        parts = (self.scaler_.apply(examples[rows]) for rows in blocks(examples))
        z = np.concatenate([forward(self.layers_, part)[0][-1] for part in parts])
        return z[:, 0] if z.shape[1] == 1 else z

    def predict_proba(self, X: ArrayLike) -> Array:
        """A probability for each of `classes_` or, for targets, each sigmoid output."""
        z = self.decision_function(X)
        if self._target_scaler is not None:
            raise InputError("This network predicts quantities, not classes. Use predict.")
        if self._kind != "labels":
            return sigmoid(z)
        return probabilities(np.column_stack([-z, z]) if z.ndim == 1 else z)

    def predict(self, X: ArrayLike) -> Labels:
        """Values of the kind that it was fitted on: labels, 0s and 1s, or quantities."""
        if getattr(self, "_kind", "labels") == "labels":
            return super().predict(X)
        z = self.decision_function(X)
        if self._target_scaler is not None:
            return self._target_scaler.undo(z)
        return (z > 0).astype(int) if self._kind == "bits" else sigmoid(z)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of the rows that are wholly right or, for quantities, the mean R²."""
        y_hat = self.predict(X)
        if self._kind == "labels":
            return super().score(X, y)
        Y, Y_hat = as_table(y, "y"), as_table(y_hat)
        if Y.shape != Y_hat.shape:
            raise InputError(f"y has shape {Y.shape}, but the outputs have {Y_hat.shape}.")
        if self._kind == "bits":
            return float((Y_hat == Y).all(axis=1).mean())
        return float(np.mean([r_squared(*pair) for pair in zip(Y.T, Y_hat.T, strict=True)]))

    def _usual_l2(self, X: Array, Y: Array, run: Callable[..., Iterator[Epoch]]) -> float:
        """With no penalty, a network learns the noise: the more inputs, the sooner."""
        if not self.standardize:
            return 0
        if self._target_scaler is None:
            return 0.05 * min(X.shape[1], 20)
        return min(X.shape[1], 20) * noise_of(X, Y, run)

    def _kind_of_model(self) -> str:
        quantities = self.task == "regress" or getattr(self, "_kind", None) == "quantities"
        return "regressor" if quantities else "classifier"

    def _check_options(self) -> list[int]:
        require_choice("activation", self.activation, ["linear", "relu", "sigmoid", "tanh"])
        require_choice("loss", self.loss, [None, "cross_entropy", "squared_error"])
        require_choice("task", self.task, [None, "classify", "regress"])
        require_positive("learning_rate", self.learning_rate)
        require_positive("l2 (λ)", self.l2 or 0, or_zero=True)
        require_positive("tol", self.tol, or_zero=True)
        require_count("max_epochs", self.max_epochs)
        if self.batch_size is not None:
            require_count("batch_size", self.batch_size)
        hidden: list[int] = np.ravel(np.array(self.hidden, dtype=object)).tolist()
        for size in hidden:
            require_count("The size of each hidden layer", size)
        return hidden

    def _learn_targets(self, X: Array, y: ArrayLike) -> Array:
        """Y, with a column for each output neuron."""
        self._target_scaler = None
        one_column = np.asarray(y, dtype=object).shape[1:] in [(), (1,)]
        if one_column and (self.task == "classify" or (not self.task and holds_classes(X, y))):
            self._kind = "labels"
            self.classes_, codes = as_classes(y, len(X), any_values=True)
            one_hot = np.equal.outer(codes, range(len(self.classes_))).astype(float)
            return one_hot[:, 1:] if len(self.classes_) == 2 else one_hot
        Y = as_table(y, "y")
        require_rows(Y, len(X), "y")
        bits = self.task != "regress" and np.isin(Y, [0, 1]).all()
        if self.task == "classify" and not bits:
            raise InputError("To classify, y must be one column of labels, or 0s and 1s.")
        self._kind = "bits" if bits else "quantities"
        if self._kind == "bits":
            self.classes_ = np.array([0, 1])
            return Y
        if self.loss == "cross_entropy":
            if Y.min() >= 0 and Y.max() <= 1:
                return Y
            raise InputError(
                f"Cross-entropy needs targets from 0 to 1, but y runs from {Y.min():g} to "
                f'{Y.max():g}. Use loss="squared_error".'
            )
        self._target_scaler = learn_scaler(Y) if self.standardize else no_scaler(Y.shape[1])
        return self._target_scaler.apply(Y)


def noise_of(X: Array, Y: Array, run: Callable[..., Iterator[Epoch]]) -> float:
    """The share of Y's variance that a short trial run cannot predict on held-out rows."""
    if len(X) < TRIAL_ROWS[0]:
        return LEAST_NOISE
    rows = np.random.default_rng(0).permutation(len(X))[: TRIAL_ROWS[1]]
    held, kept = np.split(rows, [len(rows) // 4])
    epochs = islice(run(X[kept], Y[kept]), 30_000 // len(kept))
    error = min(2 * cost(now.layers, X[held], Y[held], "squared_error") for now in epochs)
    return float(np.clip(error / (np.sum(Y[held] ** 2) / len(held) or 1), LEAST_NOISE, 1))
