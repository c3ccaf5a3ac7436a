"""What linear and logistic regression share: both compute θᵀx on polynomial terms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array
from ..algorithms.descent import gradient_descent
from ..algorithms.training import warn_if_diverged
from ..checks import require_count, require_positive
from .estimator import Estimator
from .runs import finish
from .terms import Recipe, learn_terms, no_scaler


@dataclass(eq=False, repr=False, kw_only=True)
class PolynomialModel(Estimator):
    """`theta_` weighs the standardized terms and makes the predictions.

    `coef_` and `intercept_` are the same model in the data's own units and powers. They are
    for reading: at a high degree, predicting from them would lose every digit.
    """

    degree: int = 1
    l2: float = 0.0
    solver: str = ""
    learning_rate: float = 0.1
    max_iter: int = 5000
    standardize: bool = True

    @property
    def intercept_(self) -> float:
        return float(self.recipe_.in_data_units(self.theta_)[0])

    @property
    def coef_(self) -> Array:
        return self.recipe_.in_data_units(self.theta_)[1:]

    def terms(self, X: ArrayLike) -> Array:
        """The columns that `theta_` weighs, for these rows. The first is x₀ = 1."""
        examples = self._new_examples(X)
        return self.recipe_.apply(examples)

    def _weigh(self, X: ArrayLike) -> Array:
        examples = self._new_examples(X)
        recipe, theta = self._scaled or (self.recipe_, self.theta_)
        return recipe.weigh(examples, theta)

    def _learn_terms(self, X: Array) -> Array:
        require_positive("l2 (λ)", self.l2, or_zero=True)
        require_positive("learning_rate", self.learning_rate)
        require_count("max_iter", self.max_iter)
        # Without a penalty, the units cannot change the best fit. They can only hide it.
        scale = self.standardize or (self.solver != "descent" and not self.l2)
        self._scaled: tuple[Recipe, Array] | None = None
        self.recipe_, terms = learn_terms(X, self.degree, scale)
        return terms

    def _keep(self, theta: Array) -> None:
        """Take this θ of the terms that `_learn_terms` gave."""
        self.theta_ = theta
        if not self.standardize:
            self._scaled = self.recipe_, theta  # it predicts, because raw powers lose digits
            self.theta_ = self.recipe_.in_data_units(theta)
            self.recipe_ = Recipe(self.degree, no_scaler(len(self.recipe_.inputs.mean)))

    def _descend(
        self, cost: Callable[..., float], gradient: Callable[..., Array], X: Array, y: Array
    ) -> None:
        J, slope = partial(cost, l2=float(self.l2)), partial(gradient, l2=float(self.l2))
        # Large targets that differ little leave a slope of rounding alone.
        tol = 1e-8 + 1e-14 * np.abs(y).max() / (np.std(y) or 1)
        steps = gradient_descent(J, slope, X, y, self.learning_rate, self.max_iter, tol=tol)
        with np.errstate(over="ignore", invalid="ignore"):  # the status reports an overflow
            last, self.history_ = finish(takewhile(lambda s: np.isfinite(s.cost), steps))
        if last.status == "running":
            last = last._replace(status="diverged")
        self.theta_, self.status_ = last.theta, last.status
        warn_if_diverged(last, self.learning_rate)
