"""The estimator around linear regression."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array
from ..algorithms.linear import cost, gradient
from ..algorithms.metrics import r_squared
from ..checks import as_targets, require_choice
from .estimator import fits
from .least_squares import least_squares
from .polynomial import PolynomialModel


@dataclass(eq=False, repr=False, kw_only=True)
class LinearRegression(PolynomialModel):
    """Fit a polynomial by least squares, with solver "exact" or "descent"."""

    _estimator_type = "regressor"
    solver: str = "exact"

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        require_choice("solver", self.solver, ["exact", "descent"])
        y = as_targets(y, len(X))
        X = self._learn_terms(X)
        if self.solver == "exact":
            theta = least_squares(X, y, self.l2, self.recipe_.rounding)
            self.history_, self.status_ = np.array([cost(theta, X, y, self.l2)]), "converged"
            self._keep(theta)
        else:
            self._descend(cost, gradient, X, y)
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._weigh(X)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R²: 1 for a perfect fit, 0 for always predicting the mean."""
        return r_squared(y, self.predict(X))
