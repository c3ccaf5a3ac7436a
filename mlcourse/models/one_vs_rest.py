"""The estimator around one-vs-rest: it takes any two-class model, and any labels."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels
from ..algorithms.one_vs_rest import decide, fit_each_class
from ..errors import InputError
from .estimator import Classifier, fits
from .logistic import LogisticRegression
from .targets import as_classes


def score_of(model: Any, X: Array) -> Array:
    """The score z of each row. Unlike σ(z), large scores never round to a tie."""
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(X))
    p: Array = np.clip(model.predict_proba(X)[:, 1], 1e-300, 1 - 1e-16)
    return np.log(p) - np.log1p(-p)  # the z for which σ(z) = p


def probabilities(scores: Array) -> Array:
    """Each σ(z), divided by the sum of its row. Logarithms keep it from being 0 / 0."""
    log_sigmoid = -np.logaddexp(0, -scores)
    shares: Array = np.exp(log_sigmoid - log_sigmoid.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


@dataclass(eq=False)
class OneVsRest(Classifier):
    """Wrap any two-class model that has `decision_function` or `predict_proba`."""

    estimator: Any

    @fits
    def fit(self, X: Array, y: ArrayLike) -> Self:
        scores = any(hasattr(self.estimator, n) for n in ("decision_function", "predict_proba"))
        if isinstance(self.estimator, type) or not scores:
            raise InputError(
                "OneVsRest needs a two-class model, brackets included, as in "
                f"OneVsRest(LogisticRegression()), not {self.estimator!r}."
            )
        self.classes_, codes = as_classes(y, len(X))
        shares_terms = type(self.estimator) is LogisticRegression
        fit_each = LogisticRegression._fit_each_class if shares_terms else fit_each_class
        self.estimators_: list[Any] = fit_each(self.estimator, X, codes, len(self.classes_))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Labels:
        winners = decide(self._scores(X))
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: ArrayLike) -> Array:
        """A column of probabilities for each of `classes_`. Each row adds up to 1."""
        return probabilities(self._scores(X))

    def _scores(self, X: ArrayLike) -> Array:
        examples = self._new_examples(X)
        return np.column_stack([score_of(model, examples) for model in self.estimators_])
