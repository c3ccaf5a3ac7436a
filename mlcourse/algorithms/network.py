"""The estimator around backpropagation: it turns labels into targets and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..checks import (
    are_quantities,
    as_classes,
    as_generator,
    as_table,
    require_choice,
    require_count,
    require_positive,
    require_rows,
)
from ..errors import InputError
from .activations import sigmoid
from .arrays import Array, Labels, Seed, blocks
from .backpropagation import forward, random_network, train
from .estimator import Classifier, fits
from .features import learn_scaler, no_scaler
from .metrics import r_squared
from .one_vs_rest import probabilities
from .training import finish, warn_if_diverged


def holds_labels(y: ArrayLike) -> bool:
    """One column of text or of a few whole numbers is labels. Anything else is targets."""
    values = np.asarray(y, dtype=object if isinstance(y, list) else None)
    if values.shape[1:] not in [(), (1,)]:
        return False
    try:
        return not are_quantities(np.unique(values), values.size)
    except TypeError, ValueError:  # missing or mixed labels, which the checks will explain
        return True


@dataclass(eq=False, repr=False, kw_only=True)
class NeuralNetwork(Classifier):
    """A network with the given sizes of `hidden` layers, for class labels or for targets.

    Labels, and targets of 0s and 1s, get sigmoid outputs and by default cross-entropy.
    Quantities get linear outputs and squared error. Training ends when J is below `tol`.
    """

    hidden: int | Sequence[int] = (16,)
    activation: str = "tanh"
    loss: str | None = None
    learning_rate: float = 0.1
    l2: float = 0.0
    batch_size: int | None = 32
    max_epochs: int = 500
    tol: float = 1e-5
    standardize: bool = True
    random_state: Seed = 0

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        hidden = self._check_options()
        Y, rng = self._learn_targets(y, len(X)), as_generator(self.random_state)
        output = "sigmoid" if self._target_scaler is None else "linear"
        loss = self.loss or ("cross_entropy" if output == "sigmoid" else "squared_error")
        self.scaler_ = learn_scaler(X) if self.standardize else no_scaler(X.shape[1])
        start = random_network([X.shape[1], *hidden, Y.shape[1]], self.activation, output, rng)
        epochs = train(
            start,
            self.scaler_.apply(X),
            Y,
            self.learning_rate,
            loss=loss,
            l2=self.l2,
            batch_size=self.batch_size,
            max_epochs=self.max_epochs,
            tol=self.tol,
            random_state=rng,
        )
        last, self.history_ = finish(epochs)
        self.layers_, self.status_ = last.layers, last.status
        self.weights_ = [layer.weights for layer in last.layers]
        self.biases_ = [layer.biases for layer in last.layers]
        warn_if_diverged(last, self.learning_rate, stacklevel=4)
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if getattr(self, "_kind", None) == "quantities":
            tags.estimator_type = "regressor"
        return tags

    def _check_options(self) -> list[int]:
        require_choice("activation", self.activation, ["linear", "relu", "sigmoid", "tanh"])
        require_choice("loss", self.loss, [None, "cross_entropy", "squared_error"])
        require_positive("learning_rate", self.learning_rate)
        require_positive("l2 (λ)", self.l2, or_zero=True)
        require_positive("tol", self.tol, or_zero=True)
        require_count("max_epochs", self.max_epochs)
        if self.batch_size is not None:
            require_count("batch_size", self.batch_size)
        hidden: list[int] = np.ravel(np.array(self.hidden, dtype=object)).tolist()
        for size in hidden:
            require_count("The size of each hidden layer", size)
        return hidden

    def _learn_targets(self, y: ArrayLike, rows: int) -> Array:
        """Y, with a column for each output neuron."""
        self._target_scaler = None
        if holds_labels(y):
            self._kind = "labels"
            self.classes_, codes = as_classes(y, rows)
            one_hot = np.equal.outer(codes, range(len(self.classes_))).astype(float)
            return one_hot[:, 1:] if len(self.classes_) == 2 else one_hot
        Y = as_table(y, "y")
        require_rows(Y, rows, "y")
        self._kind = "bits" if np.isin(Y, [0, 1]).all() else "quantities"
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
