"""The estimator around logistic regression."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.activations import sigmoid
from ..algorithms.arrays import Array, Labels
from ..algorithms.logistic import cost, gradient, squared_cost, squared_gradient
from ..checks import require_choice
from ..errors import InputError
from .estimator import Classifier, fits
from .newton import least_cross_entropy
from .polynomial import PolynomialModel
from .targets import as_two_classes

LOSSES = {"cross_entropy": (cost, gradient), "squared_error": (squared_cost, squared_gradient)}


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(PolynomialModel, Classifier):
    """Separate two classes, with solver "newton" or "descent".

    Descent can also minimize loss="squared_error", to compare it with the cross-entropy.
    """

    _many_classes = False
    solver: str = "newton"
    loss: str = "cross_entropy"
    learning_rate: float = 0.5

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        self._check_options()
        self.classes_, codes = as_two_classes(y, len(X), "LogisticRegression")
        return self._solve(self._learn_terms(X), codes.astype(float))

    def decision_function(self, X: ArrayLike) -> Array:
        """The score θᵀx. It is positive where the second of `classes_` is more probable."""
        return self._weigh(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        """A column of probabilities for each of `classes_`."""
        z = self.decision_function(X)
        return np.column_stack([sigmoid(-z), sigmoid(z)])

    def _fit_each_class(self, X: Array, codes: Labels, n_classes: int) -> list[Self]:
        """The models of `one_vs_rest.fit_each_class`, from terms that are made only once."""
        self._check_options()
        model = replace(self)
        model.classes_, model.n_features_in_ = np.array([0, 1]), X.shape[1]
        terms = model._learn_terms(X)
        return [copy(model)._solve(terms, (codes == k).astype(float)) for k in range(n_classes)]

    def _check_options(self) -> None:
        require_choice("solver", self.solver, ["newton", "descent"])
        require_choice("loss", self.loss, LOSSES)
        if self.solver == "newton" and self.loss != "cross_entropy":
            raise InputError('Squared error is not convex here, so it needs solver="descent".')

    def _solve(self, terms: Array, y: Array) -> Self:
        if self.solver == "newton":
            # At the least, a penalty that keeps θ from weighing the terms' rounding errors.
            l2 = max(float(self.l2), len(y) * self.recipe_.rounding)
            last, self.history_ = least_cross_entropy(terms, y, l2, self.max_iter)
            self.status_ = last.status
            self._keep(last.theta)
        else:
            self._descend(*LOSSES[self.loss], terms, y)
        return self
