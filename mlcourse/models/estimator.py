"""What all models share: scikit-learn's conventions, and checks on the data they are given."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike
lazy from sklearn import exceptions, utils  # only ever used if the caller has scikit-learn

from ..algorithms.arrays import Array, Labels
from ..algorithms.metrics import accuracy
from ..checks import as_table
from ..errors import InputError, NotFittedError


def fits[Fit: Callable[..., Any]](fit: Fit) -> Fit:
    """Check X for a `fit` method and note its columns. A fit that fails changes nothing."""

    @wraps(fit)
    def checked_fit(self: Estimator, X: ArrayLike, *args: Any, **kwargs: Any) -> Any:
        trial = type(self)(**self.get_params(deep=False))
        table = as_table(X)
        fit(trial, table, *args, **kwargs)
        trial.n_features_in_ = table.shape[1]
        trial._columns = list(getattr(X, "columns", []))
        if trial._columns and all(isinstance(name, str) for name in trial._columns):
            trial.feature_names_in_ = np.array(trial._columns, dtype=object)
        kept = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        self.__dict__ = kept | vars(trial)
        return self

    return cast(Fit, checked_fit)


def not_fitted(message: str) -> Exception:
    """Our error and, where scikit-learn is in use, its error of that name too."""
    if "sklearn" not in sys.modules:
        return NotFittedError(message)
    picklable = {"__reduce__": lambda error: (not_fitted, error.args)}
    both = type("NotFittedError", (NotFittedError, exceptions.NotFittedError), picklable)
    return cast(Exception, both(message))


@dataclass(eq=False, repr=False)
class Estimator:
    """A model's options are its dataclass fields. What `fit` learns has a name ending in _."""

    _estimator_type: ClassVar[str]
    _many_classes: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._columns: list[Any] = []
        self.n_features_in_: int
        self.feature_names_in_: Labels

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, inner in list(params.items()):
            if deep and hasattr(inner, "get_params"):
                params |= {f"{name}__{key}": v for key, v in inner.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        for key in sorted(params):  # sorted, so that a model is set before its own options
            if key not in self.get_params():
                known = ", ".join(self.get_params())
                raise InputError(f"{type(self).__name__} has no {key!r}. It has: {known}.")
            name, _, inner_name = key.partition("__")
            if inner_name:
                getattr(self, name).set_params(**{inner_name: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        """The call that makes this model, without the options left at their defaults."""
        options = ((f.name, repr(getattr(self, f.name)), repr(f.default)) for f in fields(self))
        changed = [f"{name}={value}" for name, value, default in options if value != default]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        kind = self._kind_of_model()
        classifier = utils.ClassifierTags(multi_class=self._many_classes)
        return utils.Tags(
            estimator_type=kind,
            target_tags=utils.TargetTags(required=kind != "clusterer"),
            classifier_tags=classifier if kind == "classifier" else None,
            regressor_tags=utils.RegressorTags() if kind == "regressor" else None,
        )

    def _kind_of_model(self) -> str:
        return self._estimator_type

    def _new_examples(self, X: ArrayLike) -> Array:
        """X as a matrix with the columns that the model was fitted on, in their order."""
        if not hasattr(self, "n_features_in_"):
            raise not_fitted(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        table = as_table(X)
        if table.shape[1] != self.n_features_in_:
            advice = " Write a single example as [[x1, x2, ...]]." if np.ndim(X) < 2 else ""
            raise InputError(
                f"X has {table.shape[1]} column(s), but the model was fitted on "
                f"{self.n_features_in_}.{advice}"
            )
        names = list(getattr(X, "columns", []))
        if not names or not self._columns:
            return table
        if names == self._columns:  # laid out as below, so that even the rounding is the same
            return np.ascontiguousarray(table)
        if set(names) != set(self._columns) or len(set(names)) < len(names):
            raise InputError(
                f"X has the columns {names}, but the model was fitted on {self._columns}."
            )
        return np.ascontiguousarray(table[:, [names.index(name) for name in self._columns]])


class Classifier(Estimator):
    """A model that gives each example a score for each class, and picks the largest."""

    _estimator_type = "classifier"
    classes_: Labels

    def decision_function(self, X: ArrayLike) -> Array:
        """A column of scores for each class or, for two classes, the second one's score."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Labels:
        scores = self.decision_function(X)
        winners = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of the examples that are classified correctly."""
        return accuracy(y, self.predict(X))
