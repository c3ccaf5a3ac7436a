"""What the linear and the logistic estimator share: both compute θᵀx on polynomial terms."""

from collections.abc import Iterator
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..checks import require_count, require_positive
from .arrays import Array
from .descent import Step
from .estimator import Estimator
from .features import learn_features
from .training import finish, warn_if_diverged


@dataclass(eq=False, repr=False, kw_only=True)
class Regression(Estimator):
    """`theta_` weighs the standardized terms and makes the predictions.

    `coef_` and `intercept_` are the same model in the data's own units and powers. They are
    for reading: at a high degree, predicting from them would lose every digit.
    """

    degree: int = 1
    l2: float = 0.0
    learning_rate: float = 0.1
    max_iter: int = 5000
    standardize: bool = True

    def _weigh(self, X: ArrayLike) -> Array:
        examples = self._new_examples(X)
        return self.features_.weigh(examples, self.theta_)

    @property
    def intercept_(self) -> float:
        return float(self.features_.in_data_units(self.theta_)[0])

    @property
    def coef_(self) -> Array:
        return self.features_.in_data_units(self.theta_)[1:]

    def _learn_terms(self, X: Array) -> Array:
        require_positive("l2 (λ)", self.l2, or_zero=True)
        require_positive("learning_rate", self.learning_rate)
        require_count("max_iter", self.max_iter)
        self.features_, terms = learn_features(X, self.degree, self.standardize)
        return terms

    def _train(self, steps: Iterator[Step]) -> None:
        last, self.history_ = finish(steps)
        self.theta_, self.status_ = last.theta.copy(), last.status
        warn_if_diverged(last, self.learning_rate, stacklevel=5)
